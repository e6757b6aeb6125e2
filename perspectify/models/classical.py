"""Romberg's (2022) baselines: the majority class, and LR, SVM and RF on length, bag of words or both.

As in her code, a grid is searched by accuracy on the validation part, and its winner refitted on all seen items.
"""

import warnings
from abc import abstractmethod
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.svm import SVC

from perspectify.memory import remembered
from perspectify.models.base import Ratings, TextClassifier
from perspectify.models.texts import Texts, Vocabulary

Settings = tuple[Any, ...]
_STRENGTHS = (0.001, 0.1, 1, 10, 100)
# Beyond this, a kernel matrix takes more memory than it saves time.
_MOST_FOR_A_KERNEL = 6000


class Majority(TextClassifier):
    def _fit(self, texts: Texts, y: np.ndarray, validation: np.ndarray, ratings: Ratings | None) -> None:
        self.shares_ = np.bincount(y) / len(y)

    def _scores(self, texts: Texts) -> np.ndarray:
        return np.tile(self.shares_, (len(texts), 1))


def _matrix(texts: Texts, inputs: str, vocabulary: Vocabulary | None) -> Any:
    parts = [vocabulary.transform(texts)] if vocabulary else []
    if "length" in inputs:
        parts.append(sparse.csr_array(texts.feature("length")[:, None]))
    matrix = sparse.csr_matrix(sparse.hstack(parts), dtype=np.float64)
    return matrix if vocabulary else matrix.toarray()


@remembered
def _prepared(texts: Texts, inputs: str, held_out: bytes) -> tuple[Vocabulary | None, Any]:
    """Every text's features, with a vocabulary from those not held out. The three tasks of a fold share it."""
    vocabulary = (
        Vocabulary("tokens", tf_idf=False).fit(texts[~np.frombuffer(held_out, bool)]) if "bow" in inputs else None
    )
    return vocabulary, _matrix(texts, inputs, vocabulary)


class _Searched(TextClassifier):
    """`inputs` is `length`, `bow` or `length+bow`. Without `full_grid`, only a few settings are tried."""

    def __init__(self, inputs: str = "length+bow", full_grid: bool = True, random_state: int = 0) -> None:
        self.inputs = inputs
        self.full_grid = full_grid
        self.random_state = random_state

    def features(self) -> list[str]:
        return ["length", "tokens"] if "bow" in self.inputs else ["length"]

    def _fit(self, texts: Texts, y: np.ndarray, validation: np.ndarray, ratings: Ratings | None) -> None:
        texts.compute(self.features())
        grid = self._grid()
        with warnings.catch_warnings(action="ignore"):
            self.settings_ = grid[0]
            if len(grid) > 1 and validation.any():
                matrix = _prepared(texts, self.inputs, validation.tobytes())[1]
                predictions = self._search(matrix[~validation], y[~validation], matrix[validation], grid)
                self.settings_ = grid[
                    int(np.argmax([(predicted == y[validation]).mean() for predicted in predictions]))
                ]
            self.vocabulary_, matrix = _prepared(texts, self.inputs, bytes(len(texts)))
            self.model_ = self._train(matrix, y, self.settings_)

    def _scores(self, texts: Texts) -> np.ndarray:
        return self._apply(self.model_, _matrix(texts, self.inputs, self.vocabulary_))

    def _search(self, train: Any, y: np.ndarray, held_out: Any, grid: list[Settings]) -> Iterator[np.ndarray]:
        return (self._apply(self._train(train, y, settings), held_out).argmax(axis=1) for settings in grid)

    @abstractmethod
    def _grid(self) -> list[Settings]: ...

    @abstractmethod
    def _train(self, matrix: Any, y: np.ndarray, settings: Settings) -> Any: ...

    @abstractmethod
    def _apply(self, model: Any, matrix: Any) -> np.ndarray: ...


class LogisticBaseline(_Searched):
    """One against the rest with liblinear, which weights a class only in its own contest."""

    def _grid(self) -> list[Settings]:
        if self.full_grid:
            return list(product(_STRENGTHS, ("balanced", None), (1.0, 0.0)))
        return list(product((0.1, 1), ("balanced", None), (0.0,)))

    def _train(self, matrix: Any, y: np.ndarray, settings: Settings) -> np.ndarray:
        strength, weighting, l1_ratio = settings
        counts = np.bincount(y)
        weights = len(y) / (len(counts) * counts) if weighting else np.ones(len(counts))
        rows = []
        for own in range(len(counts)) if len(counts) > 2 else [1]:
            class_weight = {1: weights[own], 0: 1.0 if len(counts) > 2 else weights[0]}
            model = LogisticRegression(
                C=strength,
                l1_ratio=l1_ratio,
                class_weight=class_weight,
                solver="liblinear",
                random_state=self.random_state,
            ).fit(matrix, (y == own).astype(int))
            rows.append(np.append(model.coef_[0], model.intercept_))
        return np.array(rows if len(rows) > 1 else [-rows[0], rows[0]])

    def _apply(self, model: np.ndarray, matrix: Any) -> np.ndarray:
        return np.asarray(matrix @ model[:, :-1].T + model[:, -1])


class SvmBaseline(_Searched):
    """RBF kernel with balanced classes. The distances are computed once for the whole grid."""

    def _grid(self) -> list[Settings]:
        return list(product(_STRENGTHS, (1, 0.1, 0.01, 0.001)) if self.full_grid else product((1, 10), (0.01, 0.001)))

    def _search(self, train: Any, y: np.ndarray, held_out: Any, grid: list[Settings]) -> Iterator[np.ndarray]:
        if len(y) > _MOST_FOR_A_KERNEL:
            return super()._search(train, y, held_out, grid)
        distances = [euclidean_distances(rows, train, squared=True) for rows in (train, held_out)]
        predictions = {}
        for gamma in {gamma for _, gamma in grid}:
            kernel, held_out_kernel = (np.exp(-gamma * squared) for squared in distances)
            for strength in {strength for strength, _ in grid}:
                model = SVC(C=strength, kernel="precomputed", class_weight="balanced").fit(kernel, y)
                predictions[strength, gamma] = model.predict(held_out_kernel)
        return (predictions[settings] for settings in grid)

    def _train(self, matrix: Any, y: np.ndarray, settings: Settings) -> tuple[SVC, Any]:
        strength, gamma = settings
        if len(y) > _MOST_FOR_A_KERNEL:
            return SVC(C=strength, gamma=gamma, class_weight="balanced", cache_size=1000).fit(matrix, y), None
        kernel = np.exp(-gamma * euclidean_distances(matrix, squared=True))
        return SVC(C=strength, gamma=gamma, kernel="precomputed", class_weight="balanced").fit(kernel, y), matrix

    def _apply(self, model: tuple[SVC, Any], matrix: Any) -> np.ndarray:
        machine, train = model
        inputs = matrix if train is None else np.exp(-machine.gamma * euclidean_distances(matrix, train, squared=True))
        margins = machine.decision_function(inputs)
        if margins.ndim == 1:
            return np.column_stack([-margins, margins])
        # libsvm breaks a tied vote in its own way; the margins only rank.
        return np.asarray(margins + np.eye(margins.shape[1])[machine.predict(inputs)])


class ForestBaseline(_Searched):
    def _grid(self) -> list[Settings]:
        return list(product(("balanced", None), ("gini", "entropy"))) if self.full_grid else [("balanced", "gini")]

    def _train(self, matrix: Any, y: np.ndarray, settings: Settings) -> RandomForestClassifier:
        weighting, criterion = settings
        return RandomForestClassifier(criterion=criterion, class_weight=weighting, random_state=self.random_state).fit(
            matrix, y
        )

    def _apply(self, model: RandomForestClassifier, matrix: Any) -> np.ndarray:
        return np.asarray(model.predict_proba(matrix))
