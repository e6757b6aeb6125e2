"""MACE (Hovy et al. 2013): an annotator either knows the label or guesses by a habit of their own.

Fitted by variational Bayes with the paper's priors. All restarts run side by side, along the arrays' last axis.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import digamma

from perspectify.analysis.dawid_skene import answer_matrix
from perspectify.analysis.votes import Votes
from perspectify.memory import remembered

_COMPETENCE_PRIOR = 0.5
_HABIT_PRIOR = 10.0


@dataclass(frozen=True)
class Mace:
    """`posterior` is labels by items. Per annotator: the chance of knowing, and of each label when guessing."""

    posterior: np.ndarray
    competence: np.ndarray
    habit: np.ndarray


@remembered
def mace(votes: Votes, restarts: int = 10, iterations: int = 50, seed: int = 0) -> Mace:
    answers, labels, items = answer_matrix(votes, "MACE").tocoo(), len(votes.question.labels), len(votes.items)
    people = answers.shape[1] // labels
    # An answer speaks only for its own label, so only the (item, label) pairs that were given need computing.
    pairs, pair = np.unique(answers.row.astype(np.int64) * labels + answers.col % labels, return_inverse=True)
    pair_item = pairs // labels
    support = sparse.csr_array((answers.data, (pair, answers.col)), shape=(len(pairs), answers.shape[1]))
    by_answer = support.T.tocsr()
    of_item = sparse.csr_array((np.ones(len(pairs)), (pair_item, np.arange(len(pairs)))))
    given = by_answer.sum(axis=1).reshape(people, labels, 1)
    unchosen = (labels - np.bincount(pair_item))[:, None]
    crowded = votes.sizes.max() > 30

    def expect(knows: np.ndarray, guesses: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The posterior of each given pair and of each item's other labels, and the log likelihood."""
        logs = support @ np.log1p(knows / guesses).reshape(-1, restarts)
        # Only with many judgments of one item can the exponential overflow.
        shift = (
            np.maximum.reduceat(logs, np.flatnonzero(np.diff(pair_item, prepend=-1))) if crowded else np.zeros((1, 1))
        )
        weight, rest = np.exp(logs - shift[pair_item] if crowded else logs), np.exp(-shift)
        total = of_item @ weight + unchosen * rest
        likelihood = (np.log(total) + shift).sum(axis=0) + (given * np.log(guesses)).sum(axis=(0, 1))
        return weight / total[pair_item], rest / total, likelihood

    random = np.random.default_rng(seed)
    competence = random.uniform(0.4, 0.6, (people, 1, restarts))
    knows, guesses = competence, (1 - competence) / labels * np.ones((1, labels, 1))
    for _ in range(iterations):
        posterior, _, _ = expect(knows, guesses)
        known = (by_answer @ posterior).reshape(people, labels, restarts) * knows / (knows + guesses)
        guessed = given - known
        all_known, all_guessed = known.sum(axis=1, keepdims=True), guessed.sum(axis=1, keepdims=True)
        scale = digamma(all_known + all_guessed + 2 * _COMPETENCE_PRIOR)
        knows = np.exp(digamma(all_known + _COMPETENCE_PRIOR) - scale)
        habit = np.exp(digamma(guessed + _HABIT_PRIOR) - digamma(all_guessed + labels * _HABIT_PRIOR))
        guesses = np.exp(digamma(all_guessed + _COMPETENCE_PRIOR) - scale) * habit
    posterior, rest, likelihood = expect(knows, guesses)
    best = int(np.argmax(likelihood))
    full = np.broadcast_to(rest[:, best], (labels, items)).copy()
    full[pairs % labels, pair_item] = posterior[:, best]
    best_habit = habit[:-1, :, best]
    return Mace(full, knows[:-1, 0, best], best_habit / best_habit.sum(axis=1, keepdims=True))
