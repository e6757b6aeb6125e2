"""One repeat from start to finish: the quick encoders, the choice among all encoders, and the ensembles."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.base import clone

from perspectify.models.base import TextClassifier
from perspectify.models.baselines import BaselinePredictor
from perspectify.models.ensemble import Encoding, Ensemble, encode, fit_ensemble, probabilities_of
from perspectify.models.examples import Target
from perspectify.models.heads import Head
from perspectify.models.linear import LinearEncoder
from perspectify.models.metrics import decide
from perspectify.models.splits import Split
from perspectify.models.texts import Texts

# The target's key among the auxiliary questions' names, none of which can be empty.
DIRECT = ""
BEST = "best per question"


@dataclass(frozen=True)
class Repeat:
    """`targets` hold the seen items' labels only."""

    texts: Texts
    targets: dict[str, Target]
    raw: pd.DataFrame
    split: Split
    quick_encoders: dict[str, LinearEncoder]
    per_architecture: bool
    keep: bool
    seed: int


@dataclass(frozen=True)
class MsweemPredictor:
    """The base ensemble, or without a head the direct model. The weighted variants need an item's annotations."""

    classes: tuple[str, ...]
    encoders: list[tuple[TextClassifier, int]]
    head: Head | None
    shift: np.ndarray
    flag: BaselinePredictor | None = None

    def predict(self, texts: list[str]) -> pd.DataFrame:
        inputs = Texts(texts)
        encoded = np.hstack([probabilities_of(model, inputs, classes) for model, classes in self.encoders])
        labels = np.array(self.classes, object)[
            self.head.predict(encoded) if self.head else decide(encoded, self.shift)
        ]
        return (self.flag or BaselinePredictor({}, {})).predict(texts).assign(label=labels)


@dataclass(frozen=True)
class RepeatResult:
    """`encoder_predictions` is by question and architecture, on the test items. `best` is validation's choice."""

    ensembles: dict[str, Ensemble]
    encoder_predictions: dict[str, dict[str, np.ndarray]]
    best: dict[str, str]
    in_sample: list[str]
    predictors: dict[str, MsweemPredictor]


def finish_repeat(repeat: Repeat, slow_encodings: dict[tuple[str, str], Encoding] | None = None) -> RepeatResult:
    split, target = repeat.split, repeat.targets[DIRECT]
    encodings = {
        (architecture, name): encode(clone(model), repeat.texts, labels, split, repeat.keep)
        for architecture, model in repeat.quick_encoders.items()
        for name, labels in repeat.targets.items()
    } | (slow_encodings or {})
    architectures = list(dict.fromkeys(architecture for architecture, _ in encodings))
    best = {name: max(architectures, key=lambda a: encodings[a, name].validation_f1) for name in repeat.targets}
    choices = {BEST: best}
    if repeat.per_architecture:
        choices |= {architecture: dict.fromkeys(best, architecture) for architecture in architectures}
    raw, ensembles = repeat.raw.iloc[np.concatenate([split.seen, split.test])], {}
    for title, choice in choices.items():
        auxiliary = {name: encodings[choice[name], name].probabilities for name in choice if name != DIRECT}
        directs = [encodings[architecture, DIRECT] for architecture in (architectures if title == BEST else [title])]
        ensembles[title] = fit_ensemble(auxiliary, directs, raw, target, split.validation, repeat.seed)
    used = {(architecture, name) for choice in choices.values() for name, architecture in choice.items()}
    return RepeatResult(
        ensembles,
        {
            name: {
                a: decide(encodings[a, name].probabilities[len(split.seen) :], encodings[a, name].shift)
                for a in architectures
            }
            for name in repeat.targets
        },
        best,
        sorted({architecture for architecture, name in used if not encodings[architecture, name].out_of_fold}),
        (
            _predictors({name: encodings[a, name] for name, a in best.items()}, ensembles[BEST], target)
            if repeat.keep
            else {}
        ),
    )


def _predictors(encodings: dict[str, Encoding], ensemble: Ensemble, target: Target) -> dict[str, MsweemPredictor]:
    """The one with the better validation score first."""
    direct, *auxiliary = [(e.model, e.probabilities.shape[1]) for e in encodings.values() if e.model is not None]
    shift = encodings[DIRECT].shift
    predictors = {
        "base": MsweemPredictor(target.classes, auxiliary, ensemble.base_head, shift),
        "direct": MsweemPredictor(target.classes, [direct], None, shift),
    }
    return dict(sorted(predictors.items(), key=lambda entry: -ensemble.validation_f1[entry[0]]))
