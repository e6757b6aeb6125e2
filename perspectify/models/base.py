"""The contract that every text model keeps: scikit-learn's, with texts for X and class codes for y."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from perspectify.models.splits import validation_mask
from perspectify.models.texts import Texts, as_texts


@dataclass(frozen=True)
class Ratings:
    """What the classes were cut from, for models that can learn from it.

    `values` has one column for ordered classes, or each class's share of the votes. `context` is the label's
    own `values`, from which disagreement can partly be told.
    """

    values: np.ndarray
    context: np.ndarray | None = None

    def __getitem__(self, rows: np.ndarray) -> "Ratings":
        return Ratings(self.values[rows], None if self.context is None else self.context[rows])


class TextClassifier(ClassifierMixin, BaseEstimator, ABC):  # type: ignore[misc]
    """Subclasses see classes numbered from 0 without gaps, and at least two of them."""

    def features(self) -> list[str]:
        """The features of `Texts` that this model reads."""
        return []

    def fit(
        self,
        X: Texts | Iterable[str],
        y: np.ndarray,
        validation: np.ndarray | None = None,
        ratings: Ratings | None = None,
    ) -> Self:
        """`validation` marks the rows on which to choose settings; by default an eighth is drawn."""
        texts = as_texts(X)
        self.classes_, codes = np.unique(y, return_inverse=True)
        validation = validation_mask(codes, np.arange(len(codes)), 0) if validation is None else validation
        # A class must be trained on before it can be validated.
        validation = validation & np.isin(codes, codes[~validation])
        if ratings is not None and ratings.values.shape[1] > 1:
            ratings = Ratings(ratings.values[:, self.classes_], ratings.context)
        if len(self.classes_) > 1:
            self._fit(texts, codes, validation, ratings)
        return self

    def predict_with_scores(self, X: Texts | Iterable[str]) -> tuple[np.ndarray, np.ndarray]:
        """Each text's class, and a score per class. Scores are probabilities for MSWEEM's encoders."""
        texts = as_texts(X)
        scores = self._scores(texts) if len(self.classes_) > 1 else np.ones((len(texts), 1))
        return self.classes_[scores.argmax(axis=1)], scores

    def predict(self, X: Texts | Iterable[str]) -> np.ndarray:
        return self.predict_with_scores(X)[0]

    @abstractmethod
    def _fit(self, texts: Texts, y: np.ndarray, validation: np.ndarray, ratings: Ratings | None) -> None: ...

    @abstractmethod
    def _scores(self, texts: Texts) -> np.ndarray:
        """Texts by classes; the highest wins."""


def balanced_weights(y: np.ndarray, classes: int) -> np.ndarray:
    return np.asarray(len(y) / (classes * np.maximum(np.bincount(y, minlength=classes), 1)))
