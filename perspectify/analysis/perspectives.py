"""Tells random answering from a consistent minority view.

Both disagree with the group. But random answers are unrelated to the item, so they neither follow the others'
answers, in any direction, nor coincide with anyone's. A minority view shows in one of the two.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import chdtrc, ndtr

from perspectify.analysis.breakdowns import label_bands
from perspectify.analysis.estimate import divide
from perspectify.analysis.memory import remembered
from perspectify.analysis.votes import Votes

IN_LINE, MINORITY, NOISY, UNRELIABLE, UNKNOWN = PROFILES = (
    "in line", "minority view", "noisy", "unreliable", "cannot tell",
)  # fmt: skip
FEWEST_JUDGMENTS = 15
_WEAKEST_CONSENSUS = 0.25


@dataclass(frozen=True)
class _Association:
    """Per annotator, between their answers and some other people's on the same items."""

    judgments: np.ndarray
    correlation: np.ndarray
    z: np.ndarray
    p_any: np.ndarray


def _associate(own: np.ndarray, others: np.ndarray, annotator: np.ndarray, people: int) -> _Association:
    """`z` is against shuffling the annotator's answers over their items; `p_any` is Pillai's test of any relation."""
    member = sparse.csr_array((np.ones(len(own)), (annotator, np.arange(len(own)))), shape=(people, len(own)))
    n = member.sum(axis=1)
    own, others = (values - (member @ values / np.maximum(n, 1)[:, None])[annotator] for values in (own, others))

    def scatter(left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return np.round(np.stack([member @ (right * column[:, None]) for column in left.T], axis=1), 9)

    mine, theirs, joint = scatter(own, own), scatter(others, others), scatter(own, others)
    match, freedom = np.einsum("aii->a", joint), np.maximum(n - 1, 1)
    inverses = [np.linalg.pinv(matrix, 1e-6, hermitian=True) for matrix in (mine, theirs)]
    pillai = np.einsum("aij,aij->a", inverses[0] @ joint, joint @ inverses[1])
    ranks = np.rint(np.einsum("aij,aji->a", inverses[0], mine)) * np.rint(np.einsum("aij,aji->a", inverses[1], theirs))
    return _Association(
        judgments=n,
        correlation=divide(match, np.sqrt(np.einsum("aii->a", mine) * np.einsum("aii->a", theirs)), 0),
        z=divide(match, np.sqrt(np.abs(np.einsum("aij,aij->a", mine, theirs)) / freedom), 0),
        p_any=np.where(ranks > 0, chdtrc(np.maximum(ranks, 1), freedom * np.abs(pillai)), 1),
    )


def _against(votes: Votes, points: np.ndarray, voice: np.ndarray) -> tuple[_Association, np.ndarray]:
    """Each annotator against the others' mean, in which each judgment has the weight `voice`; and that mean."""
    weight = votes.per_item(voice)[votes.item] - voice
    weighted = points * voice[:, None]
    heard = weight > 1e-9
    others = divide(np.add.reduceat(weighted, votes.starts)[votes.item] - weighted, np.where(heard, weight, 0)[:, None])
    return _associate(points[heard], others[heard], votes.annotator[heard], len(votes.dataset.annotators)), others


@remembered
def perspectives_of(votes: Votes) -> pd.DataFrame:
    """For each annotator of the dataset: `profile`, `why`, and `follows`, the correlation with the others."""
    bands, names = label_bands(votes)
    points = votes.values[:, None] if votes.question.kind == "ordinal" else np.eye(len(names))[bands[votes.label]]
    first, _ = _against(votes, points, np.ones(len(votes)))
    # Random answers blur the consensus, so the second pass listens less to those who did not follow it.
    trust = np.clip((first.correlation * first.judgments + 3) / (first.judgments + 5), 0.02, 1)
    group, consensus = _against(votes, points, trust[votes.annotator])
    enough = group.judgments >= FEWEST_JUDGMENTS
    typical = float(np.median(group.correlation[enough])) if enough.any() else 0.0
    shortfall = (np.arctanh(min(typical, 0.95)) - np.arctanh(np.clip(group.correlation, -0.99, 0.99))) * np.sqrt(np.maximum(group.judgments - 3, 0))
    departs = enough & (shortfall > 2.33) & (group.correlation < 0.7 * typical)

    allies, _ = _against(votes, points, departs[votes.annotator] * 1.0)
    has_allies = (ndtr(-allies.z) < 0.01) & (allies.correlation > np.maximum(group.correlation, 0) + 0.15)
    informative = group.p_any < 0.01
    # Related to the others' answers, but not by giving the same ones: reversed, or with labels swapped.
    reinterprets = informative & (group.z < 1.64)
    lean, leans = _leaning(votes, points, consensus)
    profile = np.select(
        [
            ~enough | (typical < _WEAKEST_CONSENSUS),
            departs & (has_allies | reinterprets),
            departs & ~informative & (group.correlation < typical / 2),
            departs,
            leans & informative,
        ],
        [UNKNOWN, MINORITY, UNRELIABLE, NOISY, MINORITY],
        IN_LINE,
    )

    def why(person: int) -> str:
        follows = f"correlation with the others {group.correlation[person]:.2f}, typically {typical:.2f}"
        if profile[person] == UNKNOWN:
            few = f"Fewer than {FEWEST_JUDGMENTS} judgments that others also made."
            return "The group has too little consensus to measure anyone against." if enough[person] else few
        if profile[person] == MINORITY and not departs[person]:
            return f"Ranks items as the others do, but {abs(lean[person]):.1f} {'higher' if lean[person] > 0 else 'lower'} on the scale."
        if profile[person] == MINORITY and has_allies[person]:
            return f"Departs from the group ({follows}) together with others who do ({allies.correlation[person]:.2f} with them)."
        return {
            MINORITY: f"Departs from the group in a predictable way ({follows}).",
            UNRELIABLE: f"No sign that the answers depend on the item ({follows}), and no one shares them.",
            NOISY: f"Follows the group, but loosely ({follows}).",
            IN_LINE: f"No clear departure from the group ({follows}).",
        }[str(profile[person])]

    follows = np.where(group.judgments > 2, group.correlation, np.nan)
    return pd.DataFrame({"profile": profile, "why": [why(person) for person in range(len(profile))], "follows": follows})


def _leaning(votes: Votes, points: np.ndarray, consensus: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean offset from the others, and whether it clearly exceeds a fifth of the scale."""
    offsets = pd.Series((points - consensus)[:, 0]).groupby(votes.annotator)
    summary = offsets.agg(["mean", "sem"]).reindex(range(len(votes.dataset.annotators)))
    clear = summary["mean"].abs() - 2 * summary["sem"] > 0.2 * votes.question.span
    return summary["mean"].to_numpy(), clear.to_numpy() & (votes.question.kind == "ordinal")
