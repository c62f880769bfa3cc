"""Every public function takes the same values for a count, and for a seed."""

from fractions import Fraction

import matplotlib.pyplot as plt
import numpy as np
import pytest
import sympy as sp

from rtree import (
    PurelyRandomForestClassifier,
    PurelyRandomTreeClassifier,
    PurelyRandomTreeRegressor,
    bounds,
    laws,
    plot,
    problems,
    simulate,
    voting,
    workbench,
)
from rtree._arguments import choice, whole_number
from rtree.partition import Partition

RAMP = problems.ramp(1)
X, Y = RAMP.sample(20, seed=0)


def panels(ncols):
    figure, _ = plot.figure(ncols)
    plt.close(figure)
    return len(figure.axes)


def fitted(estimator, **parameters):
    return estimator(random_state=0, **parameters).fit(X, Y).predict(X).tolist()


# The argument's name, a call, and whether a million is cheap enough to try.
COUNTS = {
    "laws": ("k", lambda n: float(laws.mean_depth(n)), True),
    "bounds": ("m", lambda n: bounds.few_voters(1, n, 1), True),
    "voting": ("n_trees", voting.enclose_constant, False),
    "plot": ("ncols", panels, False),
    "ramp": ("dim", lambda n: problems.ramp(n).dim, True),
    "sample": ("n", lambda n: RAMP.sample(n, seed=0)[0].sum(), True),
    "Partition": ("n_cuts", lambda n: Partition(n, 1, seed=0).locate(X).tolist(), True),
    "sample_cells": ("n_cuts", lambda n: simulate.sample_cells(n, 1, 5, seed=0).sides.sum(), True),
    "excess_risk": (
        "n_train",
        lambda n: simulate.excess_risk(RAMP, n_train=n, n_cuts=2, n_repeats=1, seed=0),
        True,
    ),
    "workbench": (
        "n_cuts",
        lambda n: workbench.grow(workbench.midpoint, n, 1, seed=0).sides.tolist(),
        False,
    ),
    "tree": ("n_cuts", lambda n: fitted(PurelyRandomTreeClassifier, n_cuts=n), True),
    "regressor": ("n_cuts", lambda n: fitted(PurelyRandomTreeRegressor, n_cuts=n), True),
    "forest": (
        "n_estimators",
        lambda n: fitted(PurelyRandomForestClassifier, n_estimators=n),
        False,
    ),
}
THREES = [3.0, np.int8(3), np.uint64(3), np.float32(3), sp.Integer(3), sp.Float(3), Fraction(3)]
NOT_COUNTS = [True, np.True_, 2.5, sp.Rational(5, 2), np.nan, np.inf, -1, "3", [3], 3j]


@pytest.mark.parametrize("function", COUNTS)
def test_a_whole_number_of_any_type_is_a_count(function):
    _, call, million_is_cheap = COUNTS[function]
    assert [call(three) for three in THREES] == [call(3)] * len(THREES)
    if million_is_cheap:
        assert call(1e6) == call(10**6)


@pytest.mark.parametrize("function", COUNTS)
def test_nothing_else_is_a_count(function):
    name, call, _ = COUNTS[function]
    for value in NOT_COUNTS:
        with pytest.raises((TypeError, ValueError), match=rf"\b{name}\b.* must"):
            call(value)


@pytest.mark.parametrize(
    ("function", "value", "error"),
    [
        ("voting", 2.5, TypeError),
        ("sample", 2.5, ValueError),
        ("sample", True, TypeError),
        ("Partition", True, ValueError),
        ("plot", "3", ValueError),
    ],
)
def test_an_error_can_be_caught_as_in_the_first_release(function, value, error):
    with pytest.raises(error):
        COUNTS[function][1](value)


@pytest.mark.parametrize(
    "call",
    [
        lambda seed: Partition(3, 1, seed=seed).corners()[0].tolist(),
        lambda seed: RAMP.sample(3, seed=seed)[0].tolist(),
        lambda seed: simulate.sample_cells(3, 1, 2, seed=seed).sides.tolist(),
        lambda seed: workbench.grow(workbench.midpoint, 3, 1, seed=seed).sides.tolist(),
    ],
)
def test_seeds_agree(call):
    for seed in [*THREES, np.random.SeedSequence(3), np.random.default_rng(3)]:
        assert call(seed) == call(3) != call(4)
    for seed in (-1, 2.5, np.nan, "3"):
        with pytest.raises(ValueError, match="seed must"):
            call(seed)


def test_a_large_count_is_read_exactly():
    assert whole_number("n", 1e100, 0) == 10**100
    assert whole_number("n", Fraction(10**30 + 1), 0) == 10**30 + 1
    with pytest.raises(ValueError, match="whole number"):
        whole_number("n", Fraction(10**30 + 1, 2), 0)


@pytest.mark.parametrize("value", ["Soft", None, ["soft"], np.array(["soft", "hard"])])
def test_a_wrong_choice_lists_the_right_ones(value):
    with pytest.raises(ValueError, match="voting must be one of 'hard', 'soft'"):
        choice("voting", value, {"hard": 0, "soft": 1})
