"""`Tally` against a plain version that shares none of its code: a loop over points and boxes."""

import numpy as np
import pytest

from rtree.partition import RULES, Partition, Tally, _counting


def cell_means(partition, X, values, weights, probes):
    """The weighted mean of the rows of `values` in each probe's cell, or None if it is empty."""
    low, high = partition.corners()
    for probe in probes:
        (cell,) = np.flatnonzero(((low < probe) & (probe <= high)).all(axis=1))
        inside = ((low[cell] < X) & (high[cell] >= X)).all(axis=1) & (weights > 0)
        yield np.average(values[inside], axis=0, weights=weights[inside]) if inside.any() else None


def answers(partitions, *data):
    """For each probe, what each tree says."""
    return list(zip(*(cell_means(partition, *data) for partition in partitions), strict=True))


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("n_classes", [None, 2, 3])
def test_every_way_to_combine_trees_matches_the_plain_version(n_classes, weighted, rule):
    rng = np.random.default_rng(0)
    X, probes = rng.random((80, 2)) / 3, rng.random((120, 2)) ** 2
    y = rng.normal(size=80) if n_classes is None else rng.integers(n_classes, size=80)
    weights = rng.integers(3, size=80) / 4 if weighted else np.ones(80)
    partitions = [Partition(k, 2, rule=rule, seed=rng) for k in (200, 250, 300, 200)]
    tally = Tally(partitions, n_classes).add(X, y, weights if weighted else None)

    values = y if n_classes is None else np.eye(n_classes)[y]
    said = answers(partitions, X, values, weights, probes)
    voiced = [[mean for mean in row if mean is not None] for row in said]
    assert {0, 2} <= set(map(len, voiced))
    overall = np.average(values, axis=0, weights=weights)
    abstaining = [np.mean(row, axis=0) if row else overall for row in voiced]
    np.testing.assert_allclose(tally.average(probes), abstaining, atol=1e-14)
    plain = [(sum(row, 0 * overall) + 0.5 * (4 - len(row))) / 4 for row in voiced]
    np.testing.assert_allclose(tally.average(probes, empty=0.5), plain, atol=1e-14)
    if n_classes:
        chosen = [[0 if mean is None else mean.argmax() for mean in row] for row in said]
        votes = np.array([np.bincount(row, minlength=n_classes) for row in chosen])
        assert np.array_equal(tally.vote_shares(probes), votes / 4)
        assert np.array_equal(tally.vote(probes), votes.argmax(axis=1))


@pytest.mark.parametrize("n_trees", [255, 256, 257])
def test_narrow_counters_do_not_wrap(n_trees):
    tally = Tally([Partition(0, 1)] * n_trees, 256).add([[0.5]], [255])
    assert tally.vote([[0.5]]).tolist() == [255] and tally.vote_shares([[0.5]])[0, 255] == 1


def test_no_rows():
    nothing = np.empty((0, 2))
    tally = Tally([Partition(3, 2)], 2).add(nothing, [])
    assert tally.vote([[0.5, 0.5]]).tolist() == [0] and tally.vote(nothing).shape == (0,)
    assert tally.average([[0.5, 0.5]], empty=0.5).tolist() == [[0.5, 0.5]]
    with pytest.raises(ValueError, match="holds no weight"):
        tally.average([[0.5, 0.5]])


@pytest.mark.parametrize(
    ("n_classes", "name", "value"),
    [(2, "y", y) for y in ([2], [-1], [0.5], ["a"], [0, 1])]
    + [(None, "y", y) for y in ([np.nan], [1e300], [[1]])]
    + [(2, "weights", weights) for weights in ([-1], [np.inf], [1, 1])]
    + [(2, "X", X) for X in ([[0.5]], [[0, np.nan]], None)],
)
def test_a_bad_argument_is_named(n_classes, name, value):
    with pytest.raises(ValueError, match=f"^{name} must"):
        Tally([Partition(3, 2)], n_classes).add(**{"X": [[0, 0]], "y": [1], name: value})


@pytest.mark.parametrize(
    "partitions", [[], Partition(1, 1), [3], [Partition(1, 1), Partition(1, 2)]]
)
def test_bad_partitions_are_named(partitions):
    with pytest.raises(ValueError, match="^partitions must"):
        Tally(partitions).add([[0]], [1])


def test_an_interrupt_halfway_loses_nothing(monkeypatch):
    tally = Tally([Partition(0, 1), Partition(0, 1)]).add([[0.5]], [3])
    add_targets = _counting.add_targets

    def add_then_stop(*arguments):
        add_targets(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(_counting, "add_targets", add_then_stop)
    with pytest.raises(KeyboardInterrupt):
        tally.add([[0.5]], [100])
    assert np.array_equal(tally.totals, [[[1, 3]], [[1, 3]]])
