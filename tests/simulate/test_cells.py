from collections import Counter
from fractions import Fraction
from itertools import product

import mpmath
import numpy as np
import pytest
import sympy
from scipy import stats

from rtree.partition import Partition
from rtree.simulate import mean, probability, sample_cells, variance


def all_trees(n_cuts, dim):
    """Every equally likely list of leaves, each leaf as its number of cuts on each axis."""
    trees = [[(0,) * dim]]
    for size in range(1, n_cuts + 1):
        grown = []
        for leaves, chosen, axis in product(trees, range(size), range(dim)):
            child = tuple(cuts + (j == axis) for j, cuts in enumerate(leaves[chosen]))
            grown.append([*leaves[:chosen], child, child, *leaves[chosen + 1 :]])
        trees = grown
    return trees


@pytest.mark.parametrize(("n_cuts", "dim"), [(1, 1), (2, 3), (4, 2), (6, 1)])
def test_the_law_is_that_of_all_trees_enumerated(n_cuts, dim):
    trees = all_trees(n_cuts, dim)
    law = Counter()
    for leaves in trees:
        for cuts in leaves:
            law[cuts] += Fraction(1, 2 ** sum(cuts) * len(trees))  # a leaf's mean volume
    assert sum(law.values()) == 1

    cells = sample_cells(n_cuts, dim, 200_000, seed=0)
    for cuts, chance in law.items():
        assert chance in probability((cells.axis_cuts == cuts).all(axis=1))
    for power in (1, 2):
        moment = sum(chance * Fraction(2, power + 2) ** cuts[0] for cuts, chance in law.items())
        assert moment in mean(cells.sides[:, 0] ** power, within=(0, 1))


@pytest.mark.parametrize("x", [None, (0.5, 0.5), (0.0, 0.0), (1.0, 0.2), (0.03, 0.9)])
def test_cells_have_the_law_of_whole_trees(x):
    rng = np.random.default_rng(1)
    gaps = []
    for _ in range(4000):
        point = rng.random(2) if x is None else np.array(x)
        tree = Partition(30, 2, seed=rng)
        low, high = (corner[tree.locate([point])[0]] for corner in tree.corners())
        gaps.append((point - low, high - point))
    below, above = np.moveaxis(gaps, 1, 0)
    cells = sample_cells(30, 2, 40_000, x=x, seed=2)
    for whole, skipped in [
        (below[:, 0], cells.gap_below[:, 0]),
        (above[:, 1], cells.gap_above[:, 1]),
        ((below + above).prod(axis=1), cells.volume),
        (np.linalg.norm(below + above, axis=1), cells.diameter),
    ]:
        assert stats.ks_2samp(whole.round(12), skipped.round(12), method="asymp").pvalue > 1e-6


@pytest.mark.parametrize("n_cuts", [10**18, 10**100])
@pytest.mark.parametrize(("x", "loss_per_cut"), [(None, 0.5), (0, 1), (1, 1)])
def test_depth_and_log_sides_at_huge_sizes(n_cuts, x, loss_per_cut):
    cells = sample_cells(n_cuts, 2, 20_000, x=x, seed=3)
    harmonic = float(mpmath.harmonic(n_cuts))
    assert harmonic in mean(cells.depth)
    assert harmonic - np.pi**2 / 6 in variance(cells.depth)
    # Given its cuts, -log L is a sum of that many exponentials.
    ranks = stats.gamma.cdf(-cells.log_sides[:, 0] / loss_per_cut, cells.axis_cuts[:, 0])
    assert stats.kstest(ranks, "uniform").pvalue > 1e-6


@pytest.mark.parametrize("x", [0.5, 1 - 2**-53, 1e-100])
def test_each_cut_multiplies_the_product_of_the_gaps_by_a_uniform(x):
    cells = sample_cells(10**100, 1, 10_000, x=x, seed=4)
    shrinkage = np.log(x * (1 - x)) - np.log(cells.gap_below) - np.log(cells.gap_above)
    ranks = stats.gamma.cdf(shrinkage[:, 0], cells.depth)
    assert stats.kstest(ranks, "uniform").pvalue > 1e-6
    assert cells.sides.max() < 1e-20  # the two endpoints would be one float


def test_no_cuts_leave_the_cube():
    cells = sample_cells(0, 3, 5, seed=0)
    assert (cells.depth == 0).all() and (cells.log_sides == 0).all()
    assert cells.depth.shape == (5,) and cells.sides.shape == (5, 3)


def test_seeds():
    def draw(seed):
        return sample_cells(100, 2, 10, seed=seed).sides.tolist()

    assert draw(0) == draw(np.int64(0)) == draw(np.random.default_rng(0)) != draw(1)
    assert draw(2**200) == draw(2**200) != draw(2**200 + 1)
    assert draw(None) != draw(None)
    rng = np.random.default_rng(0)
    assert draw(rng) != draw(rng)


def test_whole_numbers_of_any_type():
    draws = [sample_cells(k, 1, 3, seed=0).sides for k in (10**100, 1e100, sympy.S(10) ** 100)]
    assert (draws[0] == draws[1]).all() and (draws[0] == draws[2]).all()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("n_cuts", k) for k in (-1, 2.5, np.nan, np.inf, True, "3", 10**100 + 1)),
        *(("dim", d) for d in (0, 10**9)),
        *(("n_samples", n) for n in (0, 10**15, 10**400)),
        *(("x", x) for x in (1.5, [0.5, -0.1], [0.5, np.nan], [0.5], "centre", 1j)),
        *(("seed", seed) for seed in (-1, 0.5, "a")),
        *(("n_jobs", n) for n in (0, 1.5)),
    ],
    ids=lambda value: str(value)[:12],
)
def test_bad_arguments_are_named(name, value):
    with pytest.raises((ValueError, TypeError, MemoryError), match=rf"\b{name}\b"):
        sample_cells(**{"n_cuts": 5, "dim": 2, "n_samples": 10, name: value})
