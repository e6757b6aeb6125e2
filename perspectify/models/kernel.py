"""The recommended model: kernel ridge regression of the mean rating and the score, cut into classes afterwards."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from perspectify.memory import remembered
from perspectify.models.base import Ratings, TextClassifier
from perspectify.models.pretrained import MULTILINGUAL, NO_DOWNLOAD
from perspectify.models.texts import EMBEDDING, Standardiser, Texts, Vocabulary

# With more items than this, the kernel is taken against a sample of them (Nyström), and the cost grows linearly.
LANDMARKS = 1500
_PENALTIES = np.logspace(-2, 2, 13)
_ROWS_AT_ONCE = 2000


class Kernel:
    """Similarity to the landmark texts: in the encoder's space, in length and in character n-grams."""

    def __init__(self, encoder: str, seed: int) -> None:
        self.encoder = encoder
        self.seed = seed

    def fit(self, texts: Texts) -> Self:
        self.rows_ = np.sort(np.random.default_rng(self.seed).permutation(len(texts))[:LANDMARKS])
        landmarks = texts[self.rows_]
        self.vocabulary_ = Vocabulary("characters").fit(landmarks)
        self.scales_ = [Standardiser().fit(values) for values in self._dense(texts)]
        self.characters_ = self.vocabulary_.transform(landmarks).T.tocsr()
        self.points_ = self._points(landmarks)
        return self

    def _dense(self, texts: Texts) -> list[np.ndarray]:
        length = np.log1p(texts.feature("length"))[:, None]
        return [length] if self.encoder == NO_DOWNLOAD else [length, texts.feature(EMBEDDING + self.encoder)]

    def _points(self, texts: Texts) -> list[np.ndarray]:
        return [
            scale.transform(v) / np.sqrt(v.shape[1]) for scale, v in zip(self.scales_, self._dense(texts), strict=True)
        ]

    def transform(self, texts: Texts) -> np.ndarray:
        blocks = np.array_split(np.arange(len(texts)), max(1, len(texts) // _ROWS_AT_ONCE))
        return np.concatenate([self._block(texts[rows]) for rows in blocks])

    def _block(self, texts: Texts) -> np.ndarray:
        similarity = (self.vocabulary_.transform(texts) @ self.characters_).toarray().astype(float)
        similarity *= 1.0 if self.encoder == NO_DOWNLOAD else 0.3
        for weight, points, landmarks in zip((0.3, 1.0), self._points(texts), self.points_, strict=False):
            squared = (points**2).sum(axis=1)[:, None] + (landmarks**2).sum(axis=1) - 2 * points @ landmarks.T
            similarity += weight * np.exp(-0.25 * squared)
        return np.asarray(similarity)


@dataclass(frozen=True)
class _Spectrum:
    """The training kernel is `basis · diag(values) · basisᵀ`; `to_weights` turns coordinates into landmark weights."""

    kernel: Kernel
    basis: np.ndarray
    values: np.ndarray
    to_weights: np.ndarray
    leverage: np.ndarray

    def ridge(self, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Landmark weights and leave-one-out predictions of centred targets, at the penalty that predicts best."""
        coordinates = self.basis.T @ targets
        residuals = [
            (targets - self.basis @ (coordinates * (self.values / (self.values + penalty))[:, None]))
            / (1 - leverage[:, None])
            for penalty, leverage in zip(_PENALTIES, self.leverage.T, strict=True)
        ]
        best = int(np.argmin([(residual**2).mean() for residual in residuals]))
        return self.to_weights @ (coordinates / (self.values + _PENALTIES[best])[:, None]), targets - residuals[best]


@remembered
def _spectrum(texts: Texts, encoder: str, seed: int) -> _Spectrum:
    """The costly part, which does not depend on the labels: the three tasks of a fold share it."""
    kernel = Kernel(encoder, seed).fit(texts)
    similarity = kernel.transform(texts)
    values, vectors = _eigen(similarity[kernel.rows_])
    basis = to_weights = vectors
    if len(texts) > LANDMARKS:
        whitening = vectors / np.sqrt(values)
        values, rotation = _eigen(whitening.T @ (similarity.T @ similarity) @ whitening)
        basis = similarity @ (whitening @ rotation / np.sqrt(values))
        to_weights = whitening @ rotation * np.sqrt(values)
    return _Spectrum(kernel, basis, values, to_weights, basis**2 @ (values[:, None] / (values[:, None] + _PENALTIES)))


def _eigen(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    values, vectors = np.linalg.eigh(matrix)
    kept = values > 1e-7 * values[-1]
    return values[kept], vectors[:, kept]


class KernelClassifier(TextClassifier):
    """Its penalty is chosen by leave-one-out error, so it needs no validation part and learns from every seen item."""

    def __init__(self, encoder: str = MULTILINGUAL, random_state: int = 0) -> None:
        self.encoder = encoder
        self.random_state = random_state

    def features(self) -> list[str]:
        return ["length", "characters"] + [EMBEDDING + self.encoder] * (self.encoder != NO_DOWNLOAD)

    def _fit(self, texts: Texts, y: np.ndarray, validation: np.ndarray, ratings: Ratings | None) -> None:
        texts.compute(self.features())
        spectrum = _spectrum(texts, self.encoder, self.random_state)
        ratings = ratings or Ratings(np.eye(y.max() + 1)[y])
        centred = ratings.values - ratings.values.mean(axis=0)
        self.kernel_, (self.weights_, predicted) = spectrum.kernel, spectrum.ridge(centred)
        self.context_weights_ = None
        if ratings.context is not None:
            # People disagree most about items in the middle of the scale, so the predicted label tells of the score.
            self.context_weights_, context = spectrum.ridge(ratings.context - ratings.context.mean(axis=0))
            self.blend_ = np.linalg.lstsq(self._with_context(predicted, context), centred, rcond=None)[0]
            predicted = self._with_context(predicted, context) @ self.blend_
        self.slopes_, self.offsets_ = _match_shares(predicted, np.bincount(y) / len(y))

    @staticmethod
    def _with_context(predicted: np.ndarray, context: np.ndarray) -> np.ndarray:
        curved = [context, context**2, context**3] if context.shape[1] == 1 else [(context**2).sum(axis=1)]
        return np.column_stack([np.ones(len(predicted)), predicted, *curved])

    def _scores(self, texts: Texts) -> np.ndarray:
        similarity = self.kernel_.transform(texts.compute(self.features()))
        predicted = similarity @ self.weights_
        if self.context_weights_ is not None:
            predicted = self._with_context(predicted, similarity @ self.context_weights_) @ self.blend_
        return np.asarray(predicted * self.slopes_ + self.offsets_)


def _match_shares(predicted: np.ndarray, shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Slopes and offsets of class scores under which each class wins about as often as it occurs."""
    if predicted.shape[1] == 1:
        # Lines with rising slopes that cross at the cuts: the highest line is the class between two cuts.
        cuts = np.quantile(predicted, np.cumsum(shares)[:-1])
        return np.arange(len(shares), dtype=float), -np.append(0, np.cumsum(cuts))
    offsets = np.zeros(len(shares))
    for own in list(range(len(shares))) * 10:
        lead = predicted[:, own] - np.delete(predicted + offsets, own, axis=1).max(axis=1)
        offsets[own] = -np.quantile(lead, 1 - shares[own])
    return np.ones(len(shares)), offsets
