"""Rough seconds for one fit on one laptop core. Good to a factor of about three, which is enough to plan by."""

import numpy as np

from perspectify.memory import remembered
from perspectify.models.base import TextClassifier
from perspectify.models.classical import ForestBaseline, LogisticBaseline, SvmBaseline
from perspectify.models.kernel import LANDMARKS, KernelClassifier
from perspectify.models.linear import LinearEncoder
from perspectify.models.neural import FineTuned, WordClassifier
from perspectify.models.texts import Texts

_COST_AGAINST_BERT = {"L-2": 0.01, "MiniLM": 0.2, "distil": 0.5}


@remembered
def _tokens(texts: Texts) -> float:
    return float(np.minimum([len(text) / 4.5 + 2 for text in texts.strings], 128).sum())


def fit_seconds(model: TextClassifier, texts: Texts) -> float:
    thousands, tokens = len(texts) / 1000, _tokens(texts)
    if isinstance(model, KernelClassifier):
        return 0.1 + 0.15 * thousands * min(thousands, LANDMARKS / 1000)
    if isinstance(model, LinearEncoder):
        return 0.03 + thousands * 0.04 * len(model.features())
    if isinstance(model, WordClassifier):
        return 3 + tokens * 1e-4
    if isinstance(model, FineTuned):
        size = next((cost for part, cost in _COST_AGAINST_BERT.items() if part in model.encoder), 1)
        return len(model.batch_sizes) * len(model.learning_rates) * (5 + min(model.epochs, 5) * tokens * 5e-3 * size)
    if isinstance(model, LogisticBaseline):
        return (0.02 + tokens * 1e-6 * ("bow" in model.inputs)) * (8 if model.full_grid else 1)
    if isinstance(model, SvmBaseline):
        return (0.02 + 0.08 * thousands**2) * (4 if model.full_grid else 1) * (4 if thousands > 7 else 1)
    if isinstance(model, ForestBaseline):
        return (0.15 + 0.3 * thousands**1.5 * ("bow" in model.inputs)) * (4 if model.full_grid else 1)
    return 0.001
