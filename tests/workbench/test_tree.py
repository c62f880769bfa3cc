from fractions import Fraction

import numpy as np
import pytest

from rtree.workbench import (
    ImpossibleCutError,
    by_volume,
    grow,
    midpoint,
    mondrian,
    regular_grid,
    sample_cells,
)


@pytest.mark.parametrize("rule", [midpoint, by_volume, mondrian, regular_grid])
def test_the_leaves_partition_the_cube(rule):
    tree = grow(rule, 60, 3, seed=0)
    X = np.random.default_rng(1).random((500, 3))
    holds = ((tree.low < X[:, None]) & (X[:, None] <= tree.high)).all(axis=2)
    assert (holds.sum(axis=1) == 1).all()
    assert (holds.argmax(axis=1) == tree.apply(X)).all()
    np.testing.assert_allclose(tree.sides, tree.high - tree.low, atol=1e-15)
    np.testing.assert_allclose(tree.volumes, tree.sides.prod(axis=1))
    assert (0.5**tree.depth).sum() == 1


def test_sample_cells_keeps_the_cell_that_holds_the_point():
    x = [0.3, 0.8]
    tree, cells = grow(by_volume, 30, 2, seed=7), sample_cells(by_volume, 30, 2, 1, x=x, seed=7)
    assert (cells.sides == tree.sides[tree.apply([x])]).all()
    assert cells.depth == tree.depth[tree.apply([x])]
    np.testing.assert_allclose(np.exp(cells.log_sides), cells.sides)
    np.testing.assert_allclose(cells.diameter, np.hypot(*cells.sides.T))


def test_seeds():
    first, again, other = (grow(mondrian, 9, 2, seed=seed).low for seed in (3, 3, 4))
    assert (first == again).all() and (first != other).any()


def test_no_cuts_and_no_points():
    tree = grow(midpoint, 0, 2)
    assert tree.apply([[0, 1], [1, 0]]).tolist() == [0, 0]
    assert tree.apply(np.empty((0, 2))).shape == (0,)


def test_a_deep_cell_keeps_its_side():
    tree = grow(lambda tree, rng: (tree.n_leaves - 1, 0, Fraction(1, 2)), 200, 1)
    assert tree.sides[-1, 0] == 2.0**-200


def test_the_point_on_the_upper_face_stays_in_the_last_cell():
    cells = sample_cells(lambda tree, rng: (tree.n_leaves - 1, 0, 0.5), 80, 1, 1, x=[1])
    assert cells.log_sides[0, 0] == pytest.approx(-80 * np.log(2))


def test_memory_is_per_tree_and_none_stops():
    def two_cuts(tree, rng):
        tree.memory["calls"] = tree.memory.get("calls", 0) + 1
        return (0, 0, 0.5) if tree.memory["calls"] <= 2 else None

    assert sample_cells(two_cuts, 10, 1, 3, x=[0]).depth.tolist() == [2, 2, 2]


@pytest.mark.parametrize("name", ["low", "high", "sides", "volumes", "depth"])
def test_a_rule_cannot_write_to_the_leaves(name):
    with pytest.raises(ValueError, match="read-only"):
        grow(lambda tree, rng: getattr(tree, name).fill(0), 1, 2)


@pytest.mark.parametrize(
    ("cut", "cause"),
    [
        ((2, 0, 0.5), "there is no leaf 2; choose from 0 to 1"),
        ((-1, 0, 0.5), "there is no leaf -1"),
        ((0.0, 0, 0.5), "leaf must be an integer"),
        ((0, 3, 0.5), "there is no axis 3; choose from 0 to 2"),
        ((0, True, 0.5), "axis must be an integer"),
        ((0, 0, 0), "strictly between 0 and 1"),
        ((0, 0, 1.0), "strictly between 0 and 1"),
        ((0, 0, float("nan")), "strictly between 0 and 1, got nan"),
        ((0, 0, 10**400), "strictly between 0 and 1"),
        ((0, 0, "0.5"), "fraction must be a real number"),
        ((0, 0, np.array([0.5])), "fraction must be a real number"),
        ((0, 0), r"must return \(leaf, axis, fraction\)"),
        (0.5, r"must return \(leaf, axis, fraction\)"),
    ],
)
def test_an_impossible_cut_names_rule_step_and_cause(cut, cause):
    def clumsy(tree, rng):
        return (0, 0, 0.5) if tree.n_leaves == 1 else cut

    with pytest.raises(ImpossibleCutError, match=f"rule clumsy, cut 2: .*{cause}"):
        grow(clumsy, 5, 3)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("rule", "midpoint"),
        ("n_cuts", -1),
        ("n_cuts", 2.5),
        ("n_cuts", 10**18),
        ("dim", 0),
        ("n_samples", 0),
        ("n_samples", 10**7),
        ("x", [0.5]),
        ("x", [0.5, 1.5]),
        ("x", [0.5, float("nan")]),
        ("x", ["a", "b"]),
        ("seed", -1),
    ],
)
def test_a_bad_argument_is_named(name, value):
    arguments = {"rule": midpoint, "n_cuts": 3, "dim": 2, "n_samples": 5, name: value}
    with pytest.raises((TypeError, ValueError), match=f"^{name} "):
        sample_cells(**arguments)
