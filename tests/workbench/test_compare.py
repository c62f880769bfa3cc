import numpy as np
import pytest
from scipy import stats

from rtree import laws, problems, simulate
from rtree.workbench import ImpossibleCutError, by_volume, compare, midpoint, regular_grid

BOOK = "book's tree"
M, K = 20, 7
SMALL = {"problem": problems.ramp(2), "n_train": 50, "n_cuts": 5, "n_repeats": 30, "seed": 0}


@pytest.fixture(scope="module")
def table():
    rules = {"grid": regular_grid, "volume": by_volume}
    return compare(rules, problems.ramp(1), n_train=M, n_cuts=K, n_repeats=2000, alpha=1e-6, seed=0)


def pins(estimate, exact, share=0.2):
    return exact in estimate and estimate.width < share * exact


def test_the_grid_has_binomial_voters_and_its_exact_risk(table):
    grid, bins = table["grid"], K + 1
    assert grid.diameter.low == grid.diameter.high == 1 / bins
    assert pins(grid.voters, M / bins)
    assert pins(grid.empty, (1 - 1 / bins) ** M, share=0.3)
    centres, n = (np.arange(bins) + 0.5) / bins, np.arange(M + 1)[:, None]
    says_one = (stats.binom.pmf(n, M, 1 / bins) * stats.binom.sf(n // 2, n, centres)).sum(axis=0)
    wrong = np.where(centres > 0.5, 1 - says_one, says_one)
    assert pins(grid.excess_risk, (abs(2 * centres - 1) * wrong).mean())


def test_by_volume_has_beta_volumes(table):
    assert pins(table["volume"].diameter, 2 / (K + 2))
    assert pins(table["volume"].empty, stats.betabinom.pmf(0, M, 2, K))


def test_the_first_row_is_the_books_tree(table):
    assert list(table) == [BOOK, "grid", "volume"]
    assert pins(table[BOOK].diameter, float(laws.mean_side(K, 1)))
    assert pins(table[BOOK].empty, float(laws.empty_cell_probability(K, M)))
    votes = simulate.sample_votes(problems.ramp(1), n_train=M, n_cuts=K, n_samples=10**5, seed=1)
    assert 0 in table[BOOK].excess_risk - simulate.mean(votes.excess, within=(0, 1))


@pytest.mark.parametrize(("n_trees", "lost"), [(1, 3 / 4), (2, 15 / 16), (3, 27 / 32)])
def test_forests_against_an_exact_example(n_trees, lost):
    # A tree is wrong at 0 when its cut, beyond 1/4, leaves both atoms together. Ties say 0.
    problem = problems.atoms([0, 0.25], [0.25, 0.75], [1, 0])
    size = {"n_train": 200, "n_cuts": 1, "n_trees": n_trees, "n_repeats": 1500}
    table = compare({"mine": by_volume}, problem, **size, alpha=1e-6, seed=1)
    for row in table.values():
        assert pins(row.excess_risk, lost / 4, share=0.16)
        assert pins(row.voters, 200 * (3 / 4 + 1 / 4 * (1 / 16 + 9 / 16)))


@pytest.mark.parametrize(
    ("voting", "empty_cells_err"), [("hard", True), ("half", True), ("soft", False)]
)
def test_the_ways_of_voting_with_three_classes(voting, empty_cells_err):
    # Every label is 2. Half of the time a tree's cell misses the one training point.
    problem = problems.atoms([0, 1], [0.5, 0.5], [[0, 0, 1]] * 2)
    size = {"n_train": 1, "n_cuts": 1, "n_trees": 2, "n_repeats": 100}
    row = compare({"halves": "midpoint"}, problem, **size, voting=voting, seed=2)["halves"]
    assert row.excess_risk.mean == pytest.approx(row.empty.mean if empty_cells_err else 0)
    assert row.empty.mean == pytest.approx(0.5, abs=0.01)


def test_new_points_follow_the_problem():
    table = compare({"grid": regular_grid}, problems.skewed_ramp(1), n_train=80, n_cuts=1, seed=0)
    assert pins(table["grid"].voters, 80 * (1 / 16 + 9 / 16))


def test_a_row_depends_on_the_seed_and_not_on_its_neighbours():
    alone = compare({"a": midpoint}, **SMALL)
    assert alone["a"] == compare({"b": by_volume, "a": midpoint}, **SMALL)["a"]
    assert alone["a"] != compare({"a": midpoint}, **SMALL | {"seed": 1})["a"]


def test_the_table_prints_and_a_name_stays_text():
    table = compare({"<b>grid": regular_grid}, **SMALL | {"n_cuts": 3})
    assert repr(table).splitlines()[2].split()[:4] == ["<b>grid", "0.707", "±", "0.000"]
    assert "&lt;b&gt;grid" in table._repr_html_() and "<b>" not in table._repr_html_()


def test_an_impossible_cut_is_reported():
    with pytest.raises(ImpossibleCutError, match="no axis 2"):
        compare({"mine": lambda tree, rng: (0, 2, 0.5)}, **SMALL)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("rules", midpoint),
        ("rules", {"a": 1}),
        ("rules", {BOOK: midpoint}),
        ("problem", problems.ramp),
        ("n_train", 0),
        ("n_train", 10**12),
        ("n_cuts", -1),
        ("rules", {"a": "median"}),
        ("n_trees", 0),
        ("n_trees", 10**9),
        ("voting", "mean"),
        ("n_repeats", 5),
        ("alpha", 0),
    ],
)
def test_a_bad_argument_is_named(name, value):
    with pytest.raises((TypeError, ValueError), match=f"^{name}"):
        compare(**{"rules": {}} | SMALL | {name: value})
