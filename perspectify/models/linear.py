"""MSWEEM's two quick encoders: logistic regression on TF-IDF, alone or beside a frozen encoder."""

import warnings
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from perspectify.memory import remembered
from perspectify.models.base import Ratings, TextClassifier, balanced_weights
from perspectify.models.pretrained import NO_DOWNLOAD
from perspectify.models.splits import deal, text_groups
from perspectify.models.texts import EMBEDDING, Standardiser, Texts, Vocabulary

_INNER_FOLDS = 4
_STRENGTHS = (0.012, 0.06, 0.3, 1.5, 8.0, 40.0)
Inputs = tuple[sparse.csr_array, np.ndarray]


class _Transformer:
    def __init__(self, texts: Texts, encoder: str) -> None:
        self.encoder = encoder
        self.vocabulary = Vocabulary("words").fit(texts)
        self.scale = None if encoder == NO_DOWNLOAD else Standardiser().fit(texts.feature(EMBEDDING + encoder))

    def transform(self, texts: Texts) -> Inputs:
        dense = np.zeros((len(texts), 0), np.float32)
        if self.scale is not None:
            dense = self.scale.transform(texts.feature(EMBEDDING + self.encoder))
            dense /= np.sqrt(dense.shape[1])
        return self.vocabulary.transform(texts), dense


@remembered
def _prepared(texts: Texts, encoder: str, held_out: bytes) -> tuple[_Transformer, Inputs]:
    transformer = _Transformer(texts[~np.frombuffer(held_out, bool)], encoder)
    return transformer, transformer.transform(texts)


def _rows(inputs: Inputs, rows: np.ndarray) -> Inputs:
    return inputs[0][rows], inputs[1][rows]


def _logits(inputs: Inputs, weights: np.ndarray) -> np.ndarray:
    """The first class is the reference, with logit 0."""
    words, dense = inputs
    weights = weights.astype(np.float32)
    rest = words @ weights[: words.shape[1]] + dense @ weights[words.shape[1] : -1] + weights[-1]
    return np.column_stack([np.zeros(len(rest), np.float32), rest])


def _train(inputs: Inputs, y: np.ndarray, classes: int, strength: float, start: np.ndarray | None = None) -> np.ndarray:
    """Class-weighted logistic regression. scikit-learn would need the dense part stored as sparse, which is slow."""
    words, dense = inputs
    shape, by_word = (words.shape[1] + dense.shape[1] + 1, classes - 1), words.T
    importance = balanced_weights(y, classes)[y].astype(np.float32)[:, None]
    wanted = np.eye(classes, dtype=np.float32)[y]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(shape)
        logs = log_softmax(_logits(inputs, weights), axis=1)
        errors = (importance * (np.exp(logs) - wanted))[:, 1:]
        gradient = np.concatenate([by_word @ errors, dense.T @ errors, errors.sum(axis=0, keepdims=True)]).astype(float)
        gradient[:-1] += weights[:-1] / strength
        return -(importance * wanted * logs).sum(dtype=float) + (weights[:-1] ** 2).sum() / (
            2 * strength
        ), gradient.ravel()

    options: Any = {"maxiter": 60, "ftol": 1e-5, "maxcor": 5}
    with warnings.catch_warnings(action="ignore"):
        found = minimize(
            loss,
            np.zeros(shape).ravel() if start is None else start.ravel(),
            jac=True,
            method="L-BFGS-B",
            options=options,
        )
    return np.asarray(found.x.reshape(shape))


def tune_logistic(
    inputs: Inputs, y: np.ndarray, classes: int, validation: np.ndarray, strengths: tuple[float, ...]
) -> tuple[float, np.ndarray]:
    """Loosen the penalty until the validation loss stops falling. Returns that strength and its weights."""
    train, held_out = _rows(inputs, ~validation), _rows(inputs, validation)
    importance, tried = balanced_weights(y, classes)[y[validation]], list[tuple[float, float, np.ndarray]]()
    for strength in strengths:
        weights = _train(train, y[~validation], classes, strength, tried[-1][2] if tried else None)
        loss = -importance @ log_softmax(_logits(held_out, weights), axis=1)[np.arange(validation.sum()), y[validation]]
        if tried and loss >= tried[-1][0]:
            break
        tried.append((loss, strength, weights))
    return tried[-1][1:]


class LinearEncoder(TextClassifier):
    def __init__(self, encoder: str = NO_DOWNLOAD, random_state: int = 0) -> None:
        self.encoder = encoder
        self.random_state = random_state

    def features(self) -> list[str]:
        return ["words"] + [EMBEDDING + self.encoder] * (self.encoder != NO_DOWNLOAD)

    def _fit(self, texts: Texts, y: np.ndarray, validation: np.ndarray, ratings: Ratings | None) -> None:
        texts.compute(self.features())
        self.transformer_, inputs = _prepared(texts, self.encoder, validation.tobytes())
        self.strength_, self.weights_ = tune_logistic(inputs, y, y.max() + 1, validation, _STRENGTHS)

    def _scores(self, texts: Texts) -> np.ndarray:
        return np.asarray(softmax(_logits(self.transformer_.transform(texts), self.weights_), axis=1))

    def out_of_fold(self, texts: Texts, y: np.ndarray) -> np.ndarray:
        """For the training texts, probabilities from fits that did not see them."""
        if len(self.classes_) == 1:
            return np.ones((len(y), 1))
        inputs, y = self.transformer_.transform(texts), np.searchsorted(self.classes_, y)
        part = deal(y, text_groups(texts.strings), _INNER_FOLDS, self.random_state)
        logits = np.zeros((len(y), len(self.classes_)))
        for fold in range(_INNER_FOLDS):
            weights = _train(_rows(inputs, part != fold), y[part != fold], len(self.classes_), self.strength_)
            logits[part == fold] = _logits(_rows(inputs, part == fold), weights)
        return np.asarray(softmax(logits, axis=1))
