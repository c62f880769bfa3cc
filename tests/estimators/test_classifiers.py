"""The classifiers follow the book's rules and scikit-learn's conventions."""

import threading
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import stats
from sklearn.datasets import load_iris
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from rtree import _memory
from rtree.classifiers import PurelyRandomForestClassifier as Forest
from rtree.classifiers import PurelyRandomTreeClassifier as Tree
from rtree.partition import Partition, _passes

both = pytest.mark.parametrize("kind", [Tree, Forest])


def sample(n_rows, dim=2, n_classes=2, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.random((n_rows, dim))
    return X, rng.binomial(n_classes - 1, X[:, 0])


def excess_risks(n_rows, n_cuts, dim, n_seeds):
    """One tree's excess risk on the ramp, for each seed, computed exactly from its cells."""
    risks = []
    for seed in range(n_seeds):
        tree = Tree(n_cuts, box=(0, 1), random_state=seed)
        low, high, _, prediction = tree.fit(*sample(n_rows, dim, seed=10**6 + seed)).cells()
        eta = (low[:, 0] + high[:, 0]) / 2
        risks.append((high - low).prod(axis=1) @ np.where(prediction, 1 - eta, eta) - 1 / 4)
    return np.array(risks)


def test_one_cut_has_the_exact_excess_risk_over_many_seeds():
    risks = excess_risks(2000, 1, dim=1, n_seeds=600)
    assert 6 * stats.sem(risks) < 0.02
    assert abs(risks.mean() - 1 / 12) < 6 * stats.sem(risks)


def test_the_default_tree_improves_with_data_over_many_seeds():
    few, some, many = (excess_risks(m, "auto", dim=2, n_seeds=150) for m in (30, 1000, 30_000))
    for worse, better in [(few, some), (some, many)]:
        assert stats.ttest_rel(worse, better, alternative="greater").pvalue < 1e-8


@both
def test_the_partition_ignores_the_data(kind):
    probe, _ = sample(300, seed=9)
    first = kind(n_cuts=40, box=(0, 1), random_state=3).fit(*sample(50))
    X, y = sample(900, n_classes=3, seed=1)
    second = kind(n_cuts=40, box=(0, 1), random_state=3).fit(7 * X, y, sample_weight=X[:, 1])
    assert np.array_equal(first.apply(probe), second.apply(probe))


def test_an_integer_seed_gives_the_books_partition():
    cells = Tree(30, box=(0, 1), random_state=4).fit(*sample(10)).cells()
    assert np.array_equal((cells.low, cells.high), Partition(30, 2, seed=4).corners())


def test_a_larger_forest_starts_with_a_smaller_one():
    X, y = sample(200)
    small, large = (Forest(size, random_state=0).fit(X, y).apply(X) for size in (3, 8))
    assert np.array_equal(small, large[:, :3])
    assert len(np.unique(large, axis=1).T) == 8


def test_a_cell_says_one_iff_strictly_more_than_half_do():
    X, y = sample(150)
    tree = Tree(200, box=(0, 1), random_state=0).fit(X, y)
    cells = tree.cells()
    inside = ((cells.low[:, None] < X) & (cells.high[:, None] >= X)).all(axis=2)
    voters, ones = inside.sum(axis=1), inside @ y
    assert (voters == 0).any() and ((voters > 0) & (2 * ones == voters)).any()
    assert np.array_equal(cells.counts, np.column_stack([voters - ones, ones]))
    assert np.array_equal(cells.prediction, 2 * ones > voters)
    centres = (cells.low + cells.high) / 2
    assert np.array_equal(tree.predict(centres), cells.prediction)
    eta_hat = np.where(voters > 0, ones / np.maximum(voters, 1), 0.5)
    assert np.array_equal(tree.predict_proba(centres)[:, 1], eta_hat)


def test_a_forest_says_one_iff_strictly_more_than_half_of_its_trees_do():
    forest, (probe, _) = Forest(4, random_state=0).fit(*sample(100)), sample(1000, seed=1)
    ones = sum(tree.predict(probe) for tree in forest.estimators_)
    assert (ones == 2).any()
    assert np.array_equal(forest.predict(probe), ones > 2)
    assert np.array_equal(forest.predict_proba(probe)[:, 1], ones / 4)


@both
@pytest.mark.parametrize("n_classes", [1, 2, 5, 400])
def test_predict_is_the_argmax_of_predict_proba(kind, n_classes):
    X, y = sample(1000, n_classes=n_classes)
    weights = np.random.default_rng(0).choice([0.1, 0.2, 0.3], len(y))  # 0.1 + 0.2 nearly ties 0.3.
    model, (probe, _) = kind(n_cuts=500, random_state=0).fit(X, y, weights), sample(3000, seed=1)
    shares = model.predict_proba(probe)
    np.testing.assert_allclose(shares.sum(axis=1), 1)
    assert np.array_equal(model.predict(probe), model.classes_[shares.argmax(axis=1)])


@pytest.mark.parametrize(
    ("dim", "n_classes", "skew", "weighted"),
    [(1, 2, 1, False), (5, 3, 1, True), (3, 400, 8, False), (2, 2, 1000, True)],
)
def test_large_samples_match_a_plain_count_for_any_n_jobs(dim, n_classes, skew, weighted):
    X, y = sample(200_001, dim, n_classes)
    X **= skew
    weights = np.random.default_rng(1).random(len(y)) if weighted else None
    one, three = (Forest(7, n_cuts=900, n_jobs=n, random_state=0) for n in (1, 3))
    one.fit(X, y, weights), three.fit(X, y, weights)
    applied, votes = three.apply(X), np.zeros((5000, n_classes))
    for index, (tree, twin) in enumerate(zip(one.estimators_, three.estimators_, strict=True)):
        cells, counts = tree.partition_.locate(X), np.zeros((901, n_classes))
        np.add.at(counts, (cells, y), weights if weighted else 1)
        assert np.array_equal(applied[:, index], cells)
        np.testing.assert_allclose(tree.cells().counts, counts, rtol=1e-10)
        assert np.array_equal(tree.cells().counts, twin.cells().counts)
        votes[np.arange(5000), counts.argmax(axis=1)[cells[-5000:]]] += 1
    assert np.array_equal(three.predict(X)[-5000:], votes.argmax(axis=1))
    assert np.array_equal(one.predict(X), three.predict(X))
    if n_classes < 10:
        assert np.array_equal(three.predict_proba(X)[-5000:], votes / 7)


@both
@pytest.mark.parametrize(
    "names", [["no", "yes"], [False, True], [-5, 10**12], [2.0, 7.0], np.uint8([3, 9])]
)
def test_any_labels(kind, names):
    (X, y), names = sample(200), np.asarray(names)
    predicted = kind(random_state=0).fit(X, names[y]).predict(X)
    assert predicted.dtype == names.dtype
    assert np.array_equal(predicted, names[kind(random_state=0).fit(X, y).predict(X)])


@both
@pytest.mark.parametrize(("scale", "shift"), [(1e-200, 0), (1.7e308, 0), ([1, 1e6], [1e4, -3])])
def test_features_on_any_scale(kind, scale, shift):
    X, y = sample(300)
    moved = (2 * X - 1) * scale + shift
    expected = kind(random_state=0).fit(X, y).apply(X)
    assert np.array_equal(kind(random_state=0).fit(moved, y).apply(moved), expected)


def test_a_constant_feature_never_matters():
    X, y = sample(300)
    X[:, 1] = 2
    forest = Forest(10, random_state=0).fit(X, y)
    for offset in (-1, 1):
        assert np.array_equal(forest.apply(X + [0, offset]), forest.apply(X))


def test_any_memory_layout():
    X, y = sample(300, dim=3)
    X = X.astype(np.float32).astype(float)
    unaligned = np.frombuffer(b"\0" + X.tobytes(), offset=1).reshape(X.shape)
    expected = Forest(5, random_state=0).fit(X, y).apply(X)
    for same in (X.T.copy().T, X.repeat(2, 1)[:, ::2], X.astype("f4"), X.astype(">f8"), unaligned):
        assert np.array_equal(Forest(5, random_state=0).fit(same, y).apply(same), expected)


@pytest.mark.parametrize(
    ("n_rows", "weight", "n_cuts"), [(1, 1, 1), (999, 1, 99), (1000, 1, 100), (1000, 1e-3, 100)]
)
def test_auto_cuts(n_rows, weight, n_cuts):
    assert Tree().fit(*sample(n_rows), sample_weight=np.full(n_rows, weight)).n_cuts_ == n_cuts


def test_weights_act_as_repeats():
    X, y = sample(300)
    weights = np.random.default_rng(0).integers(0, 4, 300) * (X[:, 1] < 0.8)
    weighted = Tree(random_state=0).fit(X, y, weights).cells()
    repeated = Tree(random_state=0).fit(X.repeat(weights, axis=0), y.repeat(weights)).cells()
    assert all(map(np.array_equal, weighted, repeated))


def test_a_grid_search_over_a_pipeline_on_a_data_frame():
    iris = load_iris(as_frame=True)
    y = pd.Series(iris.target_names[iris.target], dtype="category")
    pipeline = make_pipeline(StandardScaler(), Forest(random_state=0))
    grid = {"purelyrandomforestclassifier__n_cuts": [0, 30]}
    search = GridSearchCV(pipeline, grid, cv=3).fit(iris.data, y)
    assert search.best_estimator_[-1].n_cuts_ == 30 and search.best_score_ > 0.83


@both
def test_decision_boundary_display(kind):
    X, y = sample(300)
    frame = pd.DataFrame(X, columns=["a", "b"])
    model = kind(random_state=0).fit(frame, y)
    display = DecisionBoundaryDisplay.from_estimator(model, frame, ax=Figure().subplots())
    assert display.response[:, :20].mean() < display.response[:, -20:].mean()
    with pytest.raises(ValueError, match="feature names"):
        model.predict(frame[["b", "a"]])


@pytest.mark.parametrize(
    ("name", "value"),
    [("n_cuts", value) for value in (-1, 1.5, "many", None)]
    + [("box", value) for value in (3, (1, 0), (0, np.inf), (0, [1, 1, 1]), "01")]
    + [("n_estimators", 0), ("n_jobs", 0), ("random_state", -1)]
    + [("rule", "Mondrian"), ("rule", 3), ("voting", "both"), ("voting", None)],
)
def test_a_bad_parameter_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        Forest(**{name: value}).fit(*sample(10))


@pytest.mark.parametrize("weight", [-1, np.nan, np.inf, 1e308])
def test_bad_weights_are_named(weight):
    for weights in (weight, np.full(10, weight)):
        with pytest.raises(ValueError, match="sample_weight"):
            Tree(3).fit(*sample(10), sample_weight=weights)


@pytest.mark.parametrize(
    "model", [Tree(10**15), Tree(np.int64(2**62)), Forest(10**13), Forest(10**6, n_cuts=10**7)]
)
def test_what_cannot_fit_is_refused(model):
    with pytest.raises(MemoryError, match=r"n_cuts=\d+.*the limit on this machine is"):
        model.fit(*sample(10))


def test_an_answer_that_cannot_fit_is_refused(monkeypatch):
    X, y = sample(20_000)
    forest = Forest(20, n_cuts=5).fit(X, y)
    monkeypatch.setattr(_memory, "memory_limit", lambda: 2**20)
    with pytest.raises(MemoryError, match="20000 rows x 20 trees"):
        forest.apply(X)


def test_memory_does_not_grow_as_trees_times_rows():
    X, y = sample(150_000)

    def peak(n_trees):
        tracemalloc.start()
        try:
            Forest(n_trees, n_cuts=10, random_state=0).fit(X, y).predict(X)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    Forest(10).fit(X, y).predict(X)  # Compile first.
    assert peak(110) - peak(10) < 100 * len(X) / 8  # Less than a bit for each tree and row.


def test_an_interrupt_stops_the_other_threads():
    started, stopped = threading.Event(), threading.Event()

    def work(share, stop):
        if share.start == 0:
            started.wait(30)
            raise KeyboardInterrupt
        started.set()
        if stop.wait(30):
            stopped.set()

    with pytest.raises(KeyboardInterrupt):
        _passes._in_threads(work, 2, n_jobs=2)
    assert stopped.wait(30)
