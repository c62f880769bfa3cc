"""Pickles keep working, and a damaged fitted state never reaches a kernel."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone

from rtree.classifiers import PurelyRandomForestClassifier
from rtree.partition import Partition

# pickle.dumps(fitted()) in format 1. Never rewrite it: a new format gets a file of its own.
FORMAT_1 = Path(__file__).with_name("forest-format-1.pickle")
# A dict, in format 1 too: a fitted tree, two unfitted models, a partition, and what they gave.
OTHERS = Path(__file__).with_name("others-format-1.pickle")
X = np.random.RandomState(0).random_sample((60, 2))


def fitted():
    y = np.array(["a", "b", "c"])[(3 * X[:, 0]).astype(int)]
    return PurelyRandomForestClassifier(3, n_cuts=6, box=(0, 1), random_state=0).fit(X, y)


def test_a_format_1_pickle_still_opens_and_its_seed_still_gives_that_forest():
    stored, fresh = pickle.loads(FORMAT_1.read_bytes()), fitted()
    assert stored.get_params() == fresh.get_params()
    for method in ("apply", "predict", "predict_proba"):
        assert np.array_equal(getattr(stored, method)(X), getattr(fresh, method)(X))
    assert np.array_equal(stored.estimators_[0].cells().counts, fresh.estimators_[0].cells().counts)


def test_a_format_1_forest_can_be_cloned_saved_and_taught_more():
    stored, fresh = pickle.loads(FORMAT_1.read_bytes()), fitted()
    assert repr(stored) == repr(clone(stored)) == repr(fresh)
    assert vars(stored.estimators_[0]).keys() == vars(fresh.estimators_[0]).keys()
    again = pickle.loads(pickle.dumps(stored))
    for model in (again, fresh):
        model.partial_fit(X[:9], ["c"] * 9).set_params(voting="soft")
    assert np.array_equal(again.predict_proba(X), fresh.predict_proba(X))


def test_other_format_1_pickles_keep_their_behaviour():
    stored = pickle.loads(OTHERS.read_bytes())
    for name in ("tree", "unfitted tree", "unfitted forest"):
        assert repr(stored[name]) == repr(clone(stored[name])) == stored["reprs"][name]
        assert stored[name].get_params()["rule"] == "uniform"
    assert np.array_equal(stored["tree"].predict_proba(X), stored["tree's shares"])
    assert stored["unfitted forest"].fit(X, X[:, 0] > 0.5).predict([[0.9, 0.5]]).shape == (1,)
    old, new = pickle.loads(pickle.dumps(stored["partition"])), Partition(9, 2, box=(0, 2), seed=1)
    assert np.array_equal(old.corners(), new.corners())
    np.testing.assert_allclose(old.log_sides(), new.log_sides())


def test_fractions_that_do_not_match_the_cuts_are_refused():
    partition = Partition(5, 2)
    partition._fractions = partition._fractions[:2]
    with pytest.raises(ValueError, match="corrupt"):
        partition.sides()


@pytest.mark.parametrize("make", [fitted, lambda: fitted().estimators_[0], lambda: Partition(3, 2)])
def test_another_format_is_refused(make):
    original = make()
    with pytest.raises(ValueError, match="format 3.*reads up to format [12]"):
        object.__new__(type(original)).__setstate__(original.__getstate__() | {"format": 3})


def with_entry(array, index, value):
    array = array.copy()
    array[index] = value
    return array


DAMAGE = [
    ("left", lambda left: with_entry(left, 0, 10**9)),
    ("left", lambda left: with_entry(left, 0, len(left) - 1)),
    ("left", lambda left: with_entry(left, 0, 0)),
    ("left", lambda left: with_entry(left, -1, 0)),
    ("left", lambda left: left[:-2]),
    ("left", lambda left: left.astype(np.int8)),
    ("axis", lambda axis: with_entry(axis, 0, 2)),
    ("axis", lambda axis: with_entry(axis, -1, 2)),
    ("axis", lambda axis: axis[:, None]),
    ("cell", lambda cell: with_entry(cell, -1, 7)),
    ("cell", lambda cell: None),
    ("threshold", lambda threshold: with_entry(threshold, -1, 0.0)),
    ("threshold", lambda threshold: with_entry(threshold, 0, np.nan)),
    ("threshold", lambda threshold: threshold[:1]),
]


@pytest.mark.parametrize(("name", "damage"), DAMAGE)
def test_a_damaged_tree_is_refused_when_loaded_and_when_used(name, damage):
    forest = fitted()
    tree = forest.estimators_[-1]
    arrays = tree.partition_._tree
    tree.partition_._tree = arrays._replace(**{name: damage(getattr(arrays, name))})
    stored = pickle.dumps(forest)
    for use in (forest.predict, forest.apply, tree.predict_proba, tree.partition_.locate):
        with pytest.raises(ValueError, match="corrupt"):
            use(X)
    with pytest.raises(ValueError, match="corrupt"):
        tree.cells()
    with pytest.raises(ValueError, match="corrupt"):
        pickle.loads(stored)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("_totals", np.zeros((7, 2))),
        ("_totals", np.zeros((1, 3))),
        ("_totals", np.zeros((7, 3), int)),
        ("_totals", None),
        ("partition_", Partition(60, 2)),
        ("partition_", Partition(6, 50)),
    ],
)
def test_parts_that_do_not_match_are_refused(name, value):
    forest = fitted()
    setattr(forest.estimators_[1], name, value)
    for use in (forest.predict, forest.estimators_[1].predict_proba):
        with pytest.raises(ValueError, match="corrupt"):
            use(X)


@pytest.mark.parametrize(
    ("name", "value", "dim"),
    [("classes_", np.array(["a"]), 2), ("estimators_", [], 2), ("n_features_in_", 1, 1)],
)
def test_a_forest_that_does_not_match_its_trees_is_refused(name, value, dim):
    forest = fitted()
    setattr(forest, name, value)
    with pytest.raises(ValueError, match="corrupt"):
        forest.predict(X[:, :dim])


def test_whatever_passes_the_check_is_safe_to_walk():
    rng, n_passed = np.random.default_rng(0), 0
    stored = pickle.dumps(fitted().estimators_[0])
    for _ in range(500):
        tree = pickle.loads(stored)
        tree.partition_._tree[rng.integers(4)][rng.integers(13)] = rng.integers(15)
        try:
            cells = tree.apply(X)
        except ValueError:
            continue
        n_passed += 1
        assert np.array_equal(cells, tree.partition_.locate(X)) and cells.max() <= 6
    assert 50 < n_passed < 450
