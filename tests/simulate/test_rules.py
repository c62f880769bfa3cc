"""A point's cell under the other rules, against exact laws and against whole trees."""

from functools import partial

import numpy as np
import pytest
from scipy import special, stats

from rtree import problems, workbench
from rtree.simulate import mean, probability, sample_cells, sample_votes

LEVEL = 1e-6


def same_law(a, b):
    return stats.ks_2samp(a, b, method="asymp").pvalue > LEVEL


def mondrian(lifetime, dim, n, **settings):
    return sample_cells(None, dim, n, rule="mondrian", lifetime=lifetime, **settings)


@pytest.mark.parametrize("lifetime", [0.7, 6, 1e18, 1e100])
def test_a_mondrian_gap_is_an_exponential_cut_off_at_the_face(lifetime):
    x = np.array([0.2, 0.5])
    cells = mondrian(lifetime, 2, 20_000, x=x, seed=0)
    gaps, rooms = np.hstack([cells.gap_below, cells.gap_above]), np.concatenate([x, 1 - x])
    for gap, room in zip(gaps.T, rooms, strict=True):
        assert np.exp(-lifetime * room) in probability(gap == room)
        ranks = np.expm1(-lifetime * gap[gap < room]) / np.expm1(-lifetime * room)
        assert stats.kstest(ranks, "uniform").pvalue > LEVEL
    assert stats.spearmanr(gaps).pvalue[np.triu_indices(4, 1)].min() > LEVEL
    # The cuts of a gap are the records of a Poisson process on [0, room] x [0, lifetime].
    areas = lifetime * rooms
    assert (special.exp1(areas) + np.log(areas) + np.euler_gamma).sum() in mean(cells.depth)


def test_a_mondrian_cell_at_a_corner_and_at_no_lifetime():
    cells = mondrian(1e50, 2, 2000, x=[0, 1], seed=1)
    assert not cells.gap_below[:, 0].any() and not cells.gap_above[:, 1].any()
    assert stats.kstest(1e50 * cells.sides.ravel(), "expon").pvalue > LEVEL
    assert (mondrian(0, 3, 5).sides == 1).all()


@pytest.mark.parametrize(
    ("lone", "rule", "n_cuts"),
    [
        (partial(mondrian, 2.0), partial(workbench.mondrian, lifetime=2.0), 300),
        (partial(sample_cells, 9, rule="midpoint"), workbench.midpoint, 9),
        (partial(sample_cells, 6, rule="mondrian"), workbench.mondrian, 6),
        (partial(sample_cells, 6, rule=workbench.by_volume), workbench.by_volume, 6),
    ],
    ids=["lifetime", "midpoint", "mondrian", "callable"],
)
def test_cells_agree_with_those_of_whole_trees(lone, rule, n_cuts):
    x, rng, found = np.array([0.25, 0.6]), np.random.default_rng(2), []
    for _ in range(1500):
        tree = workbench.grow(rule, n_cuts, 2, seed=rng)
        (leaf,) = tree.apply([x])
        gaps = [*(x - tree.low[leaf]), *(tree.high[leaf] - x)]
        found.append([*gaps, tree.depth[leaf], tree.depth[leaf] * tree.volumes[leaf]])
    cells = lone(2, 3000, x=x, seed=3)
    drawn = [*cells.gap_below.T, *cells.gap_above.T, cells.depth, cells.depth * cells.volume]
    for a, b in zip(drawn, np.transpose(found), strict=True):
        assert same_law(a.round(12), b.round(12))


@pytest.mark.parametrize("x", [0, 0.3, 0.5, 1])
def test_midpoint_sides_at_the_largest_size(x):
    cells = sample_cells(10**100, 2, 3000, x=x, rule="midpoint", seed=4)
    assert (cells.sides == 0.5**cells.axis_cuts).all() and cells.gap_below.min() >= 0
    harmonic = np.log(1e100) + np.euler_gamma
    assert -np.log(2) * harmonic / 2 in mean(cells.log_sides[:, 0])


@pytest.mark.parametrize(
    ("settings", "mean_volume"),
    [
        # The mean of min(E / 3, x) over a uniform x is 1/3 - (1 - exp(-3)) / 9.
        ({"rule": "mondrian", "lifetime": 3}, 2 / 3 - 2 * (1 - np.exp(-3)) / 9),
        ({"rule": "midpoint", "n_cuts": 2}, 3 / 8),
        ({"rule": "mondrian", "n_cuts": 8}, 1 / 5),
        ({"rule": workbench.regular_grid, "n_cuts": 3}, 1 / 4),
    ],
)
def test_voters_follow_the_rule(settings, mean_volume):
    votes = sample_votes(problems.ramp(1), n_train=10**6, n_samples=3000, seed=5, **settings)
    estimate = mean(votes.voters / 10**6)
    assert mean_volume in estimate and estimate.width < 0.15 * mean_volume


@pytest.mark.parametrize(
    ("n_cuts", "settings", "message"),
    [
        (5, {"rule": "median"}, "rule must be one of"),
        (5, {"rule": ["uniform"]}, "rule must be one of"),
        (5, {"rule": "shifted_grid"}, "not boxes"),
        (None, {}, "n_cuts alone .* got no size"),
        (None, {"lifetime": 2}, "rule='uniform', got lifetime"),
        (5, {"rule": "mondrian", "lifetime": 2}, "got n_cuts and lifetime"),
        (None, {"rule": "mondrian", "lifetime": -1}, "lifetime must lie"),
        (None, {"rule": "mondrian", "lifetime": np.inf}, "lifetime must be finite"),
        (10**50, {"rule": "mondrian"}, "n_cuts"),
        (5, {"rule": lambda tree, rng: (7, 0, 0.5)}, "no leaf 7"),
    ],
)
def test_bad_arguments_are_named(n_cuts, settings, message):
    with pytest.raises((ValueError, MemoryError), match=message):
        sample_cells(n_cuts, 2, 3, **settings)
