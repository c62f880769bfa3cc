"""A cell far smaller than the spacing of floats around its point."""

import math

import numpy as np
import pytest

from rtree import simulate, workbench


def on_the_workbench(rule, n_cuts, x):
    return workbench.sample_cells(rule, n_cuts, len(x), 2, x=x, seed=0)


def in_a_simulation(rule, n_cuts, x):
    return simulate.sample_cells(n_cuts, len(x), 2, x=x, rule=rule, seed=0)


each_sampler = pytest.mark.parametrize("sample", [on_the_workbench, in_a_simulation])


@each_sampler
@pytest.mark.parametrize("n_cuts", [80, 600, 1500])
@pytest.mark.parametrize("fraction", [0.5, 0.9, 0.3])
def test_cuts_toward_either_face(sample, n_cuts, fraction):
    up = sample(lambda tree, rng: (tree.n_leaves - 1, 0, fraction), n_cuts, [1])
    down = sample(lambda tree, rng: (0, 0, fraction), n_cuts, [0])
    for cells, kept in (up, 1 - fraction), (down, fraction):
        assert (cells.depth == n_cuts).all()
        np.testing.assert_allclose(cells.log_sides, n_cuts * math.log(kept))
        np.testing.assert_allclose(cells.diameter, kept**n_cuts, atol=1e-320)


@each_sampler
@pytest.mark.parametrize("x", [[0.3, 1], [0.5, 1 / 3], [1 - 2**-53, 1e-20]])
@pytest.mark.parametrize("halving", [True, False])
def test_cuts_toward_any_point(sample, x, halving):
    logs = []

    def toward_x(tree, rng):
        leaf = tree.apply([x])[0]
        if tree.n_leaves == 161:
            logs.append(np.log(tree.sides[leaf]))
            return None
        return leaf, tree.n_leaves % 2, 0.5 if halving else rng.uniform(0.4, 0.6)

    cells = sample(toward_x, 200, x)
    assert (cells.depth == 160).all() and (cells.log_sides < 80 * math.log(0.6)).all()
    np.testing.assert_allclose(cells.log_sides, -80 * math.log(2) if halving else logs)


def test_the_gaps_and_the_cuts_of_each_axis():
    cuts = iter([(0, 0, 0.5), (1, 1, 0.25), (0, 0, 0.5), (2, 1, 0.5)])
    cells = simulate.sample_cells(4, 2, 1, x=[0.625, 0.5], rule=lambda tree, rng: next(cuts))
    assert cells.axis_cuts.tolist() == [[1, 2]]
    assert cells.gap_below.tolist() == [[0.125, 0.25]]
    assert cells.gap_above.tolist() == [[0.375, 0.125]]
