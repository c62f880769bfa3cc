"""Every rule, way of voting and loss, against exact values and a plain forest."""

from fractions import Fraction
from functools import partial

import numpy as np
import pytest
from scipy import integrate, stats

from rtree import problems, workbench
from rtree.problems import ramp
from rtree.simulate import excess_risk, squared_error
from rtree.simulate._shifted_grid import pool_pieces, shifted_grid


def pins(estimate, exact, share):
    return exact in estimate and estimate.width < share * exact


def plain_shares(cells_by_tree, y, n_classes, voting):
    """The estimate at one point, in fractions. Each tree lists the rows in the point's cell."""
    answers = []
    for rows in cells_by_tree:
        counts = [sum(y[row] == label for row in rows) for label in range(n_classes)]
        if voting == "hard":
            answers.append([Fraction(c == counts.index(max(counts))) for c in range(n_classes)])
        elif voting == "half":
            answers.append([(n + Fraction(1, n_classes)) / (len(rows) + 1) for n in counts])
        elif rows:
            answers.append([Fraction(n, len(rows)) for n in counts])
    if not answers:
        return [Fraction(y.count(label), len(y)) for label in range(n_classes)]
    return [sum(column) / len(answers) for column in zip(*answers, strict=True)]


@pytest.mark.parametrize("voting", ["hard", "soft", "half"])
@pytest.mark.parametrize(
    "eta", [[[0.1, 0.9], [0.2, 0.8], [0.7, 0.3]], [[0.1, 0, 0.9], [0, 0.3, 0.7], [0.2, 0.8, 0]]]
)
def test_a_tiny_forest_against_every_sample_and_pair_of_trees(eta, voting):
    eta, chances = np.array(eta), [0.3, 0.3, 0.4]
    # One cut parts the atoms 0, 1/4 and 1 in one of two ways.
    cuts = [([0, 1, 1], 0.25), ([0, 0, 1], 0.75)]
    excess = squared = 0
    for x, x0, x1, y0, y1, *trees in np.ndindex(3, 3, 3, eta.shape[1], eta.shape[1], 2, 2):
        chance = chances[x] * chances[x0] * chances[x1] * eta[x0, y0] * eta[x1, y1]
        chance *= cuts[trees[0]][1] * cuts[trees[1]][1]
        sides = [cuts[tree][0] for tree in trees]
        cells = [[i for i, at in enumerate((x0, x1)) if side[at] == side[x]] for side in sides]
        shares = plain_shares(cells, [y0, y1], eta.shape[1], voting)
        excess += chance * (eta[x].max() - eta[x, shares.index(max(shares))])
        squared += chance * ((np.array(shares, dtype=float) - eta[x]) ** 2).sum() / 2
    problem = problems.atoms([0, 0.25, 1], chances, eta)
    size = {"n_train": 2, "n_cuts": 1, "n_trees": 2, "n_repeats": 5000, "n_test": 50, "seed": 0}
    assert pins(excess_risk(problem, voting=voting, **size), excess, 0.2)
    assert pins(squared_error(problem, voting=voting, **size), squared, 0.2)


def test_with_three_classes_a_forest_can_lose_more_than_twice_its_tree():
    eta = [[0.52, 0.48, 0], [0, 0.5, 0.5], [0, 0, 1]]
    problem = problems.atoms([0, 0.31, 0.62], [0.3, 0.2, 0.5], eta)
    # Only the point 0 pays. A tree says 0, 1 or 2 there with chances 0.31, 0.31 and 0.38.
    size = {"n_train": 20_000, "n_cuts": 1, "seed": 1}
    tree = excess_risk(problem, n_repeats=1500, **size)
    assert pins(tree, 0.3 * (0.31 * 0.04 + 0.38 * 0.52), 0.5)
    forest = excess_risk(problem, n_trees=1001, n_repeats=8, **size)
    assert 2 * tree.mean < forest.mean < 1.1 * 0.3 * 0.52


def error_of_a_ramp_cell(m, low, high):
    """The integral over the cell of E (e+ - x)^2."""
    n, side, centre = np.arange(m + 1), high - low, (low + high) / 2
    noise = (n * centre * (1 - centre) + (0.5 - centre) ** 2) / (n + 1) ** 2
    return side * (stats.binom.pmf(n, m, side) @ noise + side**2 / 12)


@pytest.mark.parametrize("method", ["cells", "data"])
@pytest.mark.parametrize("rule", ["uniform", "midpoint", "mondrian"])
def test_the_squared_error_of_one_cut(rule, method):
    def error(u):
        return error_of_a_ramp_cell(6, 0, u) + error_of_a_ramp_cell(6, u, 1)

    exact = error(0.5) if rule == "midpoint" else integrate.quad(error, 0, 1)[0]
    grown = rule == "mondrian" and method == "cells"
    size = {"n_train": 6, "n_cuts": 1, "n_repeats": 4000, "n_test": 2 if grown else 30}
    assert pins(squared_error(ramp(1), rule=rule, method=method, seed=2, **size), exact, 0.25)


def test_a_mondrian_tree_with_endless_data():
    # The ramp's error is E L^2 / 12, and the side L is two exponential gaps: E L^2 = 6 / tau^2.
    size = {"n_train": 10**18, "lifetime": 1e4, "n_repeats": 400}
    assert pins(squared_error(ramp(1), rule="mondrian", seed=3, **size), 0.5e-8, 0.2)
    # Its excess is E min(a, b)^2 for the gaps at 1/2, which the faces cut off.
    exact = integrate.quad(lambda t: 2 * t * np.exp(-6 * t), 0, 0.5)[0]
    assert pins(excess_risk(ramp(1), rule="mondrian", seed=3, **size | {"lifetime": 3}), exact, 0.2)


@pytest.mark.parametrize("measure", [excess_risk, squared_error])
@pytest.mark.parametrize(
    ("growth", "by_hand"),
    [
        ({"rule": "mondrian", "lifetime": 2}, partial(workbench.mondrian, lifetime=2)),
        ({"rule": "midpoint", "n_cuts": 12}, workbench.midpoint),
    ],
    ids=["mondrian", "midpoint"],
)
def test_cells_compiled_trees_and_a_rule_by_hand_agree(measure, growth, by_hand):
    run = partial(measure, problems.curved_boundary(), n_train=60, n_repeats=1200, seed=4)
    exact = run(**growth)
    for grown in run(method="data", **growth), run(rule=by_hand, n_cuts=growth.get("n_cuts", 300)):
        assert 0 in exact - grown and (exact - grown).width < 0.35 * exact.mean


@pytest.mark.parametrize(("dim", "n_trees"), [(1, 1), (1, 12), (2, 1), (2, 5)])
def test_shifted_grids_average_to_a_triangular_kernel(dim, n_trees):
    # A bin damps the wave, of mean square 1/8, by s. The mean over shifts damps it by s^2.
    bins, m = 3, 4000
    s = np.sinc(1 / bins) ** dim
    bias = ((1 - s**2) ** 2 + s**2 * (1 - s**2) / n_trees) / 8
    noise = bins**dim / (4 * m)
    size = {"n_train": m, "n_bins": bins, "n_trees": n_trees, "n_repeats": 500, "seed": 5}
    error = squared_error(problems.wave(dim), rule="shifted_grid", **size)
    assert error.low < bias + noise and bias < error.high and error.width < 0.25 * bias


def test_one_shifted_bin_is_the_whole_circle():
    size = {"n_train": 6, "n_bins": 1, "n_trees": 3, "n_repeats": 2000, "seed": 6}
    exact = error_of_a_ramp_cell(6, 0, 1)
    assert pins(squared_error(ramp(3), rule="shifted_grid", **size), exact, 0.2)


@pytest.mark.parametrize("voting", ["soft", "half"])
def test_without_data_every_class_has_an_equal_share(voting):
    problem = problems.atoms([0], [1], [[0, 0, 1]])
    error = squared_error(problem, n_train=0, n_cuts=2, n_trees=2, n_repeats=1, voting=voting)
    assert error.mean == pytest.approx(1 / 3)


def test_rare_cells_give_no_false_confidence():
    # The error is E L^2 / 12 or more, about k^(-1/2) / 21, and comes from cells too rare to draw.
    error = squared_error(ramp(1), n_train=10**18, n_cuts=10**12, n_repeats=8, seed=7)
    assert error.rigorous and error.high > 1e-6 / 22


@pytest.mark.parametrize("measure", [excess_risk, squared_error])
@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"n_cuts": 3, "voting": "mean"}, "voting must be one of"),
        ({"n_cuts": 3, "voting": "soft", "method": "cells"}, "soft"),
        ({"n_bins": 3}, "n_cuts alone"),
        ({"n_cuts": 3, "rule": "shifted_grid"}, "n_bins alone"),
        ({"n_bins": 0, "rule": "shifted_grid"}, "n_bins must be at least 1"),
        ({"n_bins": 3, "rule": "shifted_grid", "method": "cells"}, "not boxes"),
        ({"n_bins": 10**9, "rule": "shifted_grid"}, r"n_bins=1e\+09.* limit"),
        ({"lifetime": 1e90, "rule": "mondrian", "n_trees": 2}, r"lifetime=1e\+90.* limit"),
    ],
)
def test_bad_arguments_are_named(measure, changes, message):
    with pytest.raises((ValueError, MemoryError), match=message):
        measure(ramp(4), n_train=9, n_repeats=2, **changes)


def test_shifted_grids_fall_back_on_the_samples_own_shares():
    # The atoms are half a turn apart, so they never share one of two bins.
    problem = problems.atoms([0.01, 0.51], [0.5, 0.5], [0, 1])
    size = {"n_train": 2, "n_bins": 2, "n_repeats": 1500, "n_test": 50, "seed": 8}
    assert pins(squared_error(problem, rule="shifted_grid", voting="soft", **size), 1 / 4, 0.4)


def test_the_pieces_of_a_shifted_bin_share_its_rows_and_count_none_twice():
    grid, X = (
        shifted_grid(3, 2, np.random.default_rng(0)),
        np.random.default_rng(1).random((500, 2)),
    )
    bins = np.floor(3 * X - np.random.default_rng(0).random(2)) % 3
    cells = grid.locate(X)
    totals = np.bincount(cells, minlength=16)[:, None].astype(float)
    neighbours = (bins[:, None] == bins).all(axis=2).sum(axis=1)
    assert (pool_pieces(grid, totals, divide=False)[cells, 0] == neighbours).all()
    assert pool_pieces(grid, totals, divide=True).sum() == 500


@pytest.mark.parametrize("voting", ["hard", "half"])
def test_trees_taken_a_few_at_a_time_give_the_same_forest(monkeypatch, voting):
    size = {"n_train": 20, "n_cuts": 10, "n_trees": 10, "n_repeats": 30, "voting": voting}
    runs = [
        partial(each, ramp(2, n_classes=3), seed=9, **size) for each in (excess_risk, squared_error)
    ]
    at_once = [run().mean for run in runs]
    monkeypatch.setattr("rtree.simulate._forest._STEPS_OF_A_SMALL_TREE", 0)
    monkeypatch.setattr("rtree.simulate._forest._CELLS_AT_ONCE", 120)
    assert [run().mean for run in runs] == pytest.approx(at_once, rel=1e-12)
