"""Errors over annotators. One person's judgments are alike, so people, not rows, are the unit of evidence."""

from dataclasses import dataclass

import numpy as np

from perspectify.analysis.estimate import Estimate, divide


@dataclass(frozen=True)
class LeftOut:
    """A statistic, its value without each annotator of the dataset, and who has a part in it."""

    value: float
    without: np.ndarray
    involved: np.ndarray
    people: int

    @classmethod
    def ratio(cls, numerators: np.ndarray, denominators: np.ndarray) -> "LeftOut":
        """Of two sums, each given per annotator."""
        top, bottom, involved = numerators.sum(), denominators.sum(), denominators > 0
        return cls(float(divide(top, bottom)), divide(top - numerators, bottom - denominators), involved, int(involved.sum()))

    @classmethod
    def mean(cls, values: np.ndarray, annotator: np.ndarray, annotators: int) -> "LeftOut":
        known = ~np.isnan(values)
        return cls.ratio(np.bincount(annotator[known], values[known], annotators), np.bincount(annotator[known], minlength=annotators))

    def __sub__(self, other: "LeftOut") -> "LeftOut":
        involved = self.involved | other.involved
        return LeftOut(self.value - other.value, self.without - other.without, involved, min(self.people, other.people))

    def estimate(self, undefined: str = "there is nothing to measure") -> Estimate:
        if not np.isfinite(self.value):
            return Estimate(reason=undefined)
        without = self.without[self.involved]
        if self.people < 2 or not np.isfinite(without).all():
            return Estimate(self.value, reason="it rests on one annotator")
        return Estimate.from_error(self.value, float(np.sqrt((len(without) - 1) * without.var())), self.people - 1)


def one_step_covariance(design: np.ndarray, residuals: np.ndarray, weights: np.ndarray, annotator: np.ndarray) -> np.ndarray | None:
    """The jackknife covariance of regression coefficients, with one Newton step in place of each refit.

    None when some coefficient cannot be estimated without a particular annotator.
    """
    order = np.argsort(annotator, kind="stable")
    bounds = np.flatnonzero(np.diff(annotator[order])) + 1
    rows = np.split(design[order], bounds)
    own_weights, own_residuals = np.split(weights[order], bounds), np.split(residuals[order], bounds)
    information = np.array([(x.T * w) @ x for x, w in zip(rows, own_weights, strict=True)])
    scores = np.array([r @ x for x, r in zip(rows, own_residuals, strict=True)])
    remaining = information.sum(axis=0) - information
    eigenvalues = np.linalg.eigvalsh(remaining)
    if len(rows) < 2 or (eigenvalues[:, 0] <= 1e-10 * eigenvalues[:, -1]).any():
        return None
    shifts = np.linalg.solve(remaining, scores[..., None])[..., 0]
    return np.atleast_2d((len(rows) - 1) * np.cov(shifts.T, bias=True))
