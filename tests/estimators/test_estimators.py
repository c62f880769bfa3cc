"""What all four estimators share: conformance, rules, averaging and streaming."""

import pickle
import tracemalloc
import warnings
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.utils.estimator_checks import (
    check_dataframe_column_names_consistency,
    parametrize_with_checks,
)

from rtree import (
    PurelyRandomForestClassifier,
    PurelyRandomForestRegressor,
    PurelyRandomTreeClassifier,
    PurelyRandomTreeRegressor,
    workbench,
)
from rtree.partition import RULES, Partition

KINDS = [
    PurelyRandomTreeClassifier,
    PurelyRandomTreeRegressor,
    partial(PurelyRandomForestClassifier, 7),
    partial(PurelyRandomForestRegressor, 7),
]
each_kind = pytest.mark.parametrize("kind", KINDS)
GIVEN = {"n_cuts": 40, "box": (0, 1), "random_state": 0}


def sample(n_rows, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.random((n_rows, 2))
    return X, rng.binomial(2, X[:, 0])


def teach(model, X, y, **options):
    classes = {"classes": [0, 1, 2]} if is_classifier(model) else {}
    return model.partial_fit(X, y, **classes, **options)


def answer(model, X):
    return model.predict_proba(X) if is_classifier(model) else model.predict(X)


@dataclass(frozen=True)
class PythonRule:
    """A function's repr holds its address, so the parallel workers' test ids would differ."""

    def __call__(self, tree, rng):
        return workbench.midpoint(tree, rng)


@parametrize_with_checks(
    [
        PurelyRandomTreeClassifier(),
        PurelyRandomForestClassifier(),
        *(kind() for kind in KINDS[1::2]),
        *(kind(n_cuts=200, box=(-4, 4), rule="mondrian") for kind in KINDS[:2]),
        KINDS[2](n_cuts=200, box=(-4, 4), rule="mondrian", voting="soft"),
        KINDS[3](n_cuts=20, box=(-4, 4), rule=PythonRule()),
    ]
)
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


@each_kind
def test_column_names_are_checked_in_every_method(kind):
    check_dataframe_column_names_consistency("model", kind(**GIVEN))


@each_kind
@pytest.mark.parametrize("rule", [*RULES, partial(workbench.mondrian, lifetime=2)])
def test_each_tree_is_the_partition_of_its_rule_and_seed(kind, rule):
    X, y = sample(100)
    model = pickle.loads(pickle.dumps(kind(rule=rule, **GIVEN).fit(X, y)))
    trees = getattr(model, "estimators_", [model])
    for tree, cells in zip(trees, model.apply(X).reshape(100, -1).T, strict=True):
        partition = Partition(40, 2, rule=rule, seed=tree.random_state)
        assert np.array_equal(cells, partition.locate(X)) and tree.n_cuts_ == partition.n_cuts
        assert np.array_equal(tree.predict(X), tree.cells().prediction[cells])


def test_a_regression_tree_predicts_its_cells_mean_or_else_the_training_mean():
    tree = PurelyRandomTreeRegressor(3, box=(0, 4), rule=workbench.regular_grid)
    tree.fit([[0.5], [0.6], [2.5], [3.5]], [1, 5, 8, 99], sample_weight=[3, 1, 4, 0])
    assert tree.predict([[0.1], [1.5], [2.1], [3.5]]).tolist() == [2, 5, 8, 5]
    cells = tree.cells()
    order = cells.low[:, 0].argsort()
    assert cells.counts[order].tolist() == [4, 0, 4, 0]
    assert cells.prediction[order].tolist() == [2, 5, 8, 5]


def test_the_soft_vote_estimates_eta_as_the_regressor_does_and_the_hard_vote_does_not():
    rng = np.random.default_rng(0)
    X, y = rng.random((20_000, 2)), rng.random(20_000) < 0.4
    forest = PurelyRandomForestClassifier(20, random_state=0).fit(X, y)
    assert forest.predict_proba(X)[:, 1].mean() < 0.2
    soft = forest.set_params(voting="soft").predict_proba(X)
    assert soft[:, 1].mean() == pytest.approx(0.4, abs=0.02)
    assert np.array_equal(forest.predict(X), soft.argmax(axis=1))
    regressor = PurelyRandomForestRegressor(20, random_state=0).fit(X, y)
    np.testing.assert_allclose(regressor.predict(X), soft[:, 1])


def test_a_large_regression_matches_a_plain_sum_for_any_n_jobs():
    X, weights = sample(140_001)[0], np.random.default_rng(1).random(140_001)
    y = np.sin(9 * X[:, 0]) + weights
    one, three = (KINDS[3](n_jobs=n, **GIVEN).fit(X, y, weights) for n in (1, 3))
    means = []
    for tree in one.estimators_:
        cells = tree.partition_.locate(X)
        means.append(np.bincount(cells, weights * y)[cells] / np.bincount(cells, weights)[cells])
    np.testing.assert_allclose(one.predict(X), np.mean(means, axis=0), atol=1e-11)
    assert np.array_equal(one.predict(X), three.predict(X))


@each_kind
@pytest.mark.parametrize("weighted", [False, True])
def test_batches_give_what_one_fit_gives(kind, weighted):
    X, y = sample(500)
    weights = np.arange(1, 501) / 4 if weighted else None
    model = kind(**GIVEN)
    for rows in (slice(0, 1), slice(1, 200), slice(200, 500)):  # The first has one class.
        teach(model, X[rows], y[rows], sample_weight=weights[rows] if weighted else None)
        model = pickle.loads(pickle.dumps(model))
    whole = answer(clone(model).fit(X, y, weights), X)
    assert np.array_equal(answer(model, X), whole)
    assert np.array_equal(answer(model.fit(X, y, weights), X), whole)  # `fit` starts again.


@each_kind
def test_a_failed_batch_or_fit_loses_nothing(kind):
    X, y = sample(100)
    frame = pd.DataFrame(X, columns=["a", "b"])
    model = kind(**GIVEN)
    with pytest.raises(ValueError, match="sample_weight"):
        teach(model, frame, y, sample_weight=-np.ones(100))
    with pytest.raises(NotFittedError):
        model.predict(frame)
    heavy = np.full(100, 8e305 if is_classifier(model) else 4e305)
    teach(teach(model, frame, y, sample_weight=heavy), frame, y, sample_weight=heavy)
    before = pickle.dumps(model)
    for fail, cause in [
        (lambda: teach(model, frame * np.nan, y), "NaN"),
        (lambda: teach(model, frame[["b", "a"]], y), "feature names"),
        (lambda: teach(model, frame, ["x"] * 100), "'x'"),
        (lambda: teach(model, frame, y, sample_weight=heavy), "overflows"),
        (lambda: model.fit(X[:, :1], y + 5, sample_weight=np.zeros(100)), "weight"),
    ]:
        with pytest.raises(ValueError, match=cause):
            fail()
        assert pickle.dumps(model) == before


def test_the_classes_come_first_and_stay():
    X, model = [[0.1], [0.9]], PurelyRandomTreeClassifier(**GIVEN)
    with pytest.raises(ValueError, match="classes must list every label"):
        model.partial_fit(X, ["a", "b"])
    assert model.partial_fit(X, ["a", "c"], ["c", "b", "a"]).classes_.tolist() == ["a", "b", "c"]
    with pytest.raises(ValueError, match="not the same as before"):
        model.partial_fit(X, ["a", "b"], ["a", "b"])
    for labels in (["a", "z"], [0, 1], np.array([None, 1])):
        with pytest.raises(ValueError, match="not among the classes"):
            model.partial_fit(X, labels)


@each_kind
@pytest.mark.parametrize("given", [{}, {"n_cuts": 5}, {"box": (0, 1)}])
def test_partial_fit_says_what_it_needs(kind, given):
    with pytest.raises(AttributeError) as caught:
        kind(**given).partial_fit(*sample(5))
    assert "needs a given box and n_cuts" in str(caught.value.__cause__)


@each_kind
def test_memory_does_not_grow_with_the_batches(kind):
    X, y = sample(20_000)
    model = teach(kind(**GIVEN), X, y)

    def peak(n_batches):
        tracemalloc.start()
        try:
            for _ in range(n_batches):
                teach(model, X, y)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(22) - peak(2) < 20 * len(X) / 4  # Less than two bits for each further row.


@each_kind
@pytest.mark.parametrize(
    ("weight", "n_cuts", "warns"),
    [(10.5, "auto", True), (1e4, "auto", True), (10, "auto", False), (1.5, "auto", False)]
    + [(1e-3, "auto", False), (10.5, 9, False)],
)
def test_weights_that_inflate_the_cuts_are_pointed_out(kind, weight, n_cuts, warns):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        kind(n_cuts=n_cuts).fit(*sample(1000), sample_weight=np.full(1000, weight))
    assert len(caught) == warns
    if warns:
        assert "from 100 to" in str(caught[0].message) and caught[0].filename == __file__


def test_whole_floats_are_counts():
    forest = PurelyRandomForestRegressor(2.0, n_cuts=1e2).fit(*sample(10))
    assert (len(forest.estimators_), forest.n_cuts_) == (2, 100)
