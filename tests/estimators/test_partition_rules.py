"""Each compiled rule against an exact law of its own, and rules in Python against the same tree."""

import pickle
from functools import partial

import numpy as np
import pytest
from scipy import stats

from rtree import workbench
from rtree.partition import RULES, Partition, _mondrian

LEVEL = 1e-6


def trees(n_trees, n_cuts, dim, **options):
    rng = np.random.default_rng(0)
    return [Partition(n_cuts, dim, seed=rng, **options) for _ in range(n_trees)]


def sides_at(x, partitions):
    return np.array([each.sides()[each.locate([x])[0]] for each in partitions])


def follows_uniform_law(rule):
    """At a corner, cut i multiplies a side by a uniform number with chance 1 / (d i)."""
    side = sides_at([0, 0], trees(3000, 20, 2, rule=rule))[:, 0]
    return all(
        stats.ttest_1samp(side**p, np.prod(1 - p / (p + 1) / (2 * np.arange(1, 21)))).pvalue > LEVEL
        for p in (0.1, 1, 4)
    )


def follows_midpoint_law(rule):
    """The halvings of one side are a sum of independent Bernoulli(1 / (d i))."""
    law = np.ones(1)
    for i in range(1, 7):
        law = np.convolve(law, [1 - 1 / (2 * i), 1 / (2 * i)])
    side = sides_at([0.3, 0.9], trees(2000, 6, 2, rule=rule))[:, 1]
    return all(
        stats.binomtest(int((side == 0.5**j).sum()), len(side), chance).pvalue > LEVEL
        for j, chance in enumerate(law)
    )


def follows_mondrian_law(rule):
    """On a line, the cuts are independent and uniform, so the first cell is Beta(1, k)."""
    side = sides_at([0], trees(1000, 9, 1, rule=rule))[:, 0]
    return stats.kstest(side, stats.beta(1, 9).cdf).pvalue > LEVEL


LAWS = {
    "uniform": follows_uniform_law,
    "midpoint": follows_midpoint_law,
    "mondrian": follows_mondrian_law,
}


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("owner", RULES)
def test_a_law_holds_for_its_own_rule_alone(owner, rule):
    assert LAWS[owner](rule) == (rule == owner)


def test_a_mondrian_lifetime_is_in_the_units_of_the_box():
    lifetime, x, high = 1.5, np.array([0.2, 3.0]), np.array([0.5, 4.0])
    grown = trees(3000, None, 2, box=(0, high), rule="mondrian", lifetime=lifetime)
    n_cells = [each.n_cuts + 1 for each in grown]
    assert stats.ttest_1samp(n_cells, np.prod(1 + lifetime * high)).pvalue > LEVEL
    below, above = np.random.default_rng(1).exponential(1 / lifetime, (2, 50_000, 2))
    expected, sides = np.minimum(below, x) + np.minimum(above, high - x), sides_at(x, grown)
    for axis in range(2):
        assert stats.ks_2samp(sides[:, axis].round(9), expected[:, axis].round(9)).pvalue > LEVEL


def test_a_mondrian_tree_that_outgrows_its_first_draws_goes_on():
    grown = [Partition(None, 12, rule="mondrian", lifetime=0.3, seed=seed) for seed in range(400)]
    seed = int(np.argmax([each.n_cuts for each in grown]))
    assert grown[seed].n_cuts > 2 * 1.3**12 + 16
    by_count = Partition(grown[seed].n_cuts, 12, rule="mondrian", seed=seed)
    assert np.array_equal(grown[seed].corners(), by_count.corners())
    assert Partition(7, 12, rule="mondrian", lifetime=0.3, seed=seed).n_cuts == 7


def test_the_compiled_mondrian_rule_is_the_workbenchs():
    class Replay:  # The workbench's rule takes the first two of each cut's three numbers.
        random = iter(np.random.default_rng(3).random((300, 3))[:, :2].ravel()).__next__

    box = ([-1, 0, 5], [1, 0.1, 12])
    compiled = Partition(300, 3, box=box, rule="mondrian", seed=3)
    plain = Partition(300, 3, box=box, rule=lambda tree, rng: workbench.mondrian(tree, Replay))
    np.testing.assert_allclose(compiled.corners(), plain.corners(), rtol=0, atol=1e-13)
    np.testing.assert_allclose(compiled.sides(), plain.sides())


@pytest.mark.parametrize("draw", [0.0, np.nextafter(1, 0)])
def test_extreme_mondrian_draws_choose_a_leaf_that_exists_and_a_side_with_length(draw):
    draws = np.tile([draw, 0.3, draw], (200, 1))
    leaves, axes = _mondrian._run(draws, np.array([0, 0.1, 1, 0]), np.inf)
    assert (leaves <= np.arange(200)).all() and set(axes) <= {1, 2}


@pytest.mark.parametrize(("box", "n_cuts"), [((3, 3), 0), ((-1.7e308, 1.7e308), 50)])
def test_mondrian_on_the_least_box_and_the_greatest(box, n_cuts):
    partition = Partition(50, 4, box=box, rule="mondrian", seed=0)
    assert partition.locate(partition.corners()[1]).tolist() == list(range(n_cuts + 1))


@pytest.mark.parametrize("rule", [*RULES, workbench.by_volume])
def test_the_cells_measures_agree_and_more_cuts_continue_a_tree(rule):
    box, X = ([-1, 2], [3, 2.5]), np.random.default_rng(0).uniform(-1, 3, (2000, 2))
    fewer, partition = (Partition(k, 2, box=box, rule=rule, seed=1) for k in (63, 64))
    before, after = fewer.locate(X), partition.locate(X)
    assert set(after[after != before]) <= {64}
    partition = pickle.loads(pickle.dumps(partition))
    low, high = partition.corners()
    np.testing.assert_allclose(partition.sides(), high - low, atol=1e-14)
    np.testing.assert_allclose(partition.log_sides(), np.log(partition.sides()), atol=1e-13)
    assert partition.locate(high).tolist() == list(range(65))
    assert (0.5 ** partition.depths()).sum() == 1


@pytest.mark.parametrize("rule", [workbench.midpoint, partial(workbench.mondrian, lifetime=3)])
def test_the_workbench_shows_the_same_growth(rule):
    partition, tree = Partition(200, 2, rule=rule, seed=5), workbench.grow(rule, 200, 2, seed=5)
    assert np.array_equal(partition.corners(), (tree.low, tree.high))
    assert np.array_equal(partition.sides(), tree.sides)
    assert np.array_equal(partition.depths(), tree.depth)


@pytest.mark.parametrize("n_cuts", [80, 1500])
@pytest.mark.parametrize("x", [0, 0.5, 1])
def test_halvings_toward_a_point_keep_its_side(x, n_cuts):
    def toward_x(tree, rng):
        stays_low = x == 0 or (x == 0.5 and tree.n_leaves == 2)
        return 0 if stays_low else tree.n_leaves - 1, 0, 0.5

    partition = Partition(n_cuts, 1, rule=toward_x)
    (cell,) = partition.locate([[x]])
    assert partition.depths()[cell] == n_cuts
    assert partition.log_sides()[cell, 0] == pytest.approx(-n_cuts * np.log(2))
    assert workbench.grow(toward_x, n_cuts, 1).apply([[x]]) == cell


def test_a_python_rule_cuts_a_constant_feature_to_no_effect():
    partition = Partition(20, 2, box=([0, 4], [1, 4]), rule=workbench.by_volume, seed=0)
    X = np.random.default_rng(0).random((200, 2))
    assert np.array_equal(partition.locate(X), partition.locate(X + [0, 9]))


@pytest.mark.parametrize("lifetime", [-1, np.nan, np.inf, "1"])
def test_a_bad_lifetime_is_named(lifetime):
    with pytest.raises(ValueError, match="^lifetime must"):
        Partition(None, 2, rule="mondrian", lifetime=lifetime)


@pytest.mark.parametrize("lifetime", [1e3, 1e308])
def test_a_lifetime_that_cannot_fit_is_refused(lifetime):
    with pytest.raises(MemoryError, match="lifetime=.*the limit on this machine"):
        Partition(None, 1000, rule="mondrian", lifetime=lifetime)
