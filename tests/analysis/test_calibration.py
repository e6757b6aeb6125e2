"""Small seeded versions of `benchmarks/calibration.py`. The bounds allow for the chance error of so few runs."""

from dataclasses import replace

import pytest

from benchmarks.calibration import LOUD, NO_EFFECT, PLANTED, covered, over_seeds, profiled, significant
from perspectify.simulate import Design

SMALL = replace(NO_EFFECT, masters=8, regular=8, per_cohort=2)


def test_equal_cohorts_are_rarely_called_different():
    rates = over_seeds(significant, SMALL, "helpfulness", runs=60).mean().drop("row-level cohort")
    assert rates.mean() <= 0.075
    assert rates.max() <= 0.15


def test_a_planted_difference_is_found():
    rates = over_seeds(significant, replace(PLANTED, masters=30, regular=60, noise=LOUD), "helpfulness", runs=10).mean()
    assert rates[["gap in time", "gap in alignment"]].min() >= 0.9


def test_agreement_intervals_cover_the_truth():
    design = Design(masters=8, regular=8, per_cohort=2, speeders=1, minority=1)
    assert 0.88 <= over_seeds(covered, design, "helpfulness", 100, runs=40).mean().mean() <= 0.995


@pytest.mark.parametrize("evidence", ["five questions", "one question"])
@pytest.mark.parametrize("design", [Design(), Design(items=300, masters=8, regular=8, speeders=2, minority=2)])
def test_random_answers_are_found_and_a_minority_is_spared(design, evidence):
    rates = over_seeds(profiled, design, evidence, runs=20).mean()
    assert rates["random found"] >= 0.9
    assert rates["minority called unreliable"] <= 0.05
