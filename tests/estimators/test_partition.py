"""The tree is the theorem's, and every way of finding a cell finds the same one."""

from collections import Counter
from itertools import product
from math import factorial

import numpy as np
import pytest
from scipy import stats

from rtree.partition import Partition, _batches, _kernels, _sieve

ALPHA = 1e-8


def cuts_by_definition(draws, dim):
    """The theorem's construction, with a box for each leaf."""
    low, high = [np.zeros(dim)], [np.ones(dim)]
    for leaf_draw, axis_draw, fraction in draws:
        leaf, axis = int(leaf_draw * len(low)), int(axis_draw * dim)
        point = low[leaf][axis] + fraction * (high[leaf][axis] - low[leaf][axis])
        low.append(low[leaf].copy())
        high.append(high[leaf].copy())
        high[leaf][axis] = low[-1][axis] = point
    return np.array(low), np.array(high)


def history(n_cuts, dim, seed):
    """(leaf, axis, fraction of the side) for each cut, read off the cells as the tree grows."""
    steps = []
    low, high = Partition(0, dim, seed=seed).corners()
    for k in range(1, n_cuts + 1):
        new_low, new_high = Partition(k, dim, seed=seed).corners()
        ((leaf, axis),) = np.argwhere(new_high[:-1] != high)
        side = high[leaf, axis] - low[leaf, axis]
        steps.append((leaf, axis, (new_high[leaf, axis] - low[leaf, axis]) / side))
        low, high = new_low, new_high
    return steps


def batch_of(X, box):
    regions, _ = _batches.divide(X, box, n_trees=1)
    return _sieve.gather(_sieve.encode(X, box, regions), np.arange(len(X)))


def sieved_cells(partition, X, box):
    order = np.arange(len(X))
    cells, edges, rows = _sieve.sieve(partition._tree, batch_of(X, box))
    assert np.array_equal(np.sort(rows), order)
    return np.repeat(cells, np.diff(edges))[np.argsort(rows)]


@pytest.mark.parametrize(("n_cuts", "dim"), [(0, 1), (1, 1), (7, 2), (300, 1), (300, 6)])
def test_the_kernel_follows_the_definition(n_cuts, dim):
    draws = np.random.default_rng(n_cuts).random((n_cuts, 3))
    box = np.zeros(dim), np.ones(dim)
    grown = _kernels.corners(_kernels.grow(draws, *box), *box)
    np.testing.assert_allclose(grown, cuts_by_definition(draws, dim), rtol=0, atol=1e-14)


def test_the_extreme_draws_stay_in_range():
    for draw in (0.0, np.nextafter(1, 0)):
        tree = _kernels.grow(np.full((1000, 3), draw), np.zeros(3), np.ones(3))
        assert _kernels.is_sound(tree, 3)


def test_tiny_trees_follow_the_enumerated_law():
    # Three cuts in the square have 3! 2^3 equally likely histories, with independent uniform cuts.
    histories = [history(3, 2, seed) for seed in range(2400)]
    seen = Counter(tuple(step[:2] for step in steps) for steps in histories)
    possible = list(product(*(product(range(k), range(2)) for k in (1, 2, 3))))
    assert set(seen) == set(possible)
    assert stats.chisquare([seen[each] for each in possible]).pvalue > ALPHA
    leaves, axes, fractions = np.transpose(histories)
    for fraction in fractions:
        assert stats.kstest(fraction, "uniform").pvalue > ALPHA
    for other in (*fractions[:2], leaves[2], axes[2]):
        assert stats.pearsonr(other, fractions[2]).pvalue > ALPHA


@pytest.mark.parametrize("x", [0.0, 0.5, 0.9])
def test_the_depth_of_any_point_follows_the_stirling_numbers(x):
    rng, depths = np.random.default_rng(1), Counter()
    for _ in range(6000):
        tree = _kernels.grow(rng.random((4, 3)), np.zeros(1), np.ones(1))
        node = depth = 0
        while tree.left[node] != node:
            node, depth = tree.left[node] + (x > tree.threshold[node]), depth + 1
        depths[depth] += 1
    expected = np.array([6, 11, 6, 1]) / factorial(4) * 6000
    assert stats.chisquare([depths[t] for t in (1, 2, 3, 4)], expected).pvalue > ALPHA


def test_more_cuts_continue_the_same_tree():
    X = np.random.default_rng(0).random((2000, 3))
    before = Partition(0, 3, seed=5).locate(X)
    for k in range(1, 60):
        after = Partition(k, 3, seed=5).locate(X)
        moved = after != before
        assert set(after[moved]) <= {k} and len(set(before[moved])) <= 1
        before = after
    assert len(set(before)) > 20


@pytest.mark.parametrize("n_rows", [1, 7, 8, 9, 513, 2**16])
@pytest.mark.parametrize(("n_cuts", "dim"), [(0, 2), (1, 1), (50, 3), (5000, 1), (5000, 9)])
def test_each_point_lies_in_its_cell(n_cuts, dim, n_rows):
    partition = Partition(n_cuts, dim, box=(-2, 5), seed=n_rows)
    X = np.random.default_rng(0).uniform(-3, 6, (n_rows, dim))
    cells, (low, high) = partition.locate(X), partition.corners()
    nearest = X.clip(-2, 5)
    assert (low[cells] <= nearest).all() and (nearest <= high[cells]).all()
    assert np.array_equal(sieved_cells(partition, X, partition._box), cells)


@pytest.mark.parametrize(
    "box", [(0, 1), (1e9, 1e9 + 1), (-1.7e308, 1.7e308), (0, 1e-310), (3, 3), ([0, 4], [1, 4])]
)
def test_the_sieve_is_exact_on_the_cuts_and_beside_them(box):
    partition = Partition(2000, 2, box=box, seed=0)
    corners = np.concatenate(partition.corners())
    X = np.concatenate([corners, np.nextafter(corners, np.inf), np.nextafter(corners, -np.inf)])
    cells = partition.locate(X)
    assert np.array_equal(cells, partition.locate(X.clip(*partition._box)))
    for coding_box in (partition._box, np.array([[5.0, 5], [6, 7]]), np.full((2, 2), np.nan)):
        assert np.array_equal(sieved_cells(partition, X, coding_box), cells)


def test_the_sieves_steps_of_eight_stay_inside_their_arrays(monkeypatch):
    # Numba's bounds checks cannot see into the vector operations, so run checked Python ones.
    def compare(codes, offset, rows, start, cut):
        values = codes[int(offset) + rows[int(start) + np.arange(8)].astype(int)]
        return np.uint64(np.concatenate([values > cut, values == cut]) @ 2 ** np.arange(16))

    def pack(source, start, target, to, table, entry):
        order = table[int(entry) + np.arange(16)]
        moved = source[int(start) + np.arange(8)].view(np.uint8)[order].view(np.uint16)
        target[int(to) + np.arange(8)] = moved

    rng, box = np.random.default_rng(0), np.array([[0.0, 0], [1, 1]])
    cases = []
    for n_rows, n_cuts in product(range(1, 42), (0, 1, 2, 5, 300)):
        batch = batch_of(rng.random((n_rows, 2)), box)
        arguments = Partition(n_cuts, 2, seed=rng)._tree, batch
        cases.append((arguments, _sieve.sieve(*arguments)))
    monkeypatch.setattr(_sieve, "compare", compare)
    monkeypatch.setattr(_sieve, "pack", pack)
    monkeypatch.setattr(_sieve, "count_bits", lambda mask: np.uint64(int(mask).bit_count()))
    for arguments, compiled in cases:
        assert all(map(np.array_equal, _sieve.sieve.py_func(*arguments), compiled))


def test_a_point_on_a_cut_belongs_to_the_lower_cell():
    partition = Partition(100, 2, seed=0)
    assert partition.locate(partition.corners()[1]).tolist() == list(range(101))


@pytest.mark.parametrize("fraction", [0.001, 0.999])
@pytest.mark.parametrize("leaf_draw", [0.0, 0.999999])
def test_a_tree_as_deep_as_its_cuts(leaf_draw, fraction):
    partition = Partition(0, 1)
    draws = np.tile([leaf_draw, 0, fraction], (3000, 1))
    partition._tree = _kernels.grow(draws, np.zeros(1), np.ones(1))
    X = np.random.default_rng(0).random((500, 1))
    cells, (low, high) = partition.locate(X), partition.corners()
    assert ((low[cells] < X) & (high[cells] >= X)).all()
    assert np.array_equal(sieved_cells(partition, X, partition._box), cells)


@pytest.mark.parametrize(
    ("name", "value"),
    [("n_cuts", value) for value in (-1, 2.5, True, "3", None)]
    + [("rule", "gini"), ("rule", None), ("lifetime", 1)]
    + [("dim", 0), ("seed", -1), ("seed", "x")]
    + [("box", box) for box in (1, (1, 0), (0, np.nan), (0, 1j), "01", (0, [1, 2, 3]), (0, 1, 2))],
)
def test_a_bad_argument_is_named(name, value):
    with pytest.raises(ValueError, match=f"^{name} must"):
        Partition(**{"n_cuts": 3, "dim": 2, name: value})


@pytest.mark.parametrize("X", [[0, 1], [[0]], [[0, np.nan]], [[np.inf, 0]], [["a", "b"]], None])
def test_bad_points_are_refused(X):
    with pytest.raises(ValueError, match="^X must"):
        Partition(3, 2).locate(X)


@pytest.mark.parametrize(("n_cuts", "dim"), [(10**15, 2), (10**400, 2), (1, 10**15)])
def test_what_cannot_fit_is_refused(n_cuts, dim):
    with pytest.raises(MemoryError, match="the limit on this machine is"):
        Partition(n_cuts, dim)
