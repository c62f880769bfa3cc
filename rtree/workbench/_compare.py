"""Measure rules beside the book's tree: diameter, voters and excess risk."""

from __future__ import annotations

import html
import math
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rtree._arguments import checked_alpha
from rtree.partition import Partition
from rtree.problems import Problem
from rtree._arguments import Seed, generator, whole_number
from rtree.simulate import Estimate
from rtree.simulate._intervals import normal_margin
from rtree.workbench._checks import check_fits, check_rule, checked_shape
from rtree.workbench._tree import Rule, grow_checked

_BOOK = "book's tree"
_TEST_POINTS = 1000
_LEAST_REPEATS = 30

_Floats: TypeAlias = NDArray[np.float64]
# A partition, reduced to what is measured: each cell's sides, and a map from points to cells.
_Cells: TypeAlias = tuple[_Floats, Callable[[_Floats], NDArray[np.intp]]]
_Grower: TypeAlias = Callable[[int, int, np.random.Generator], _Cells]


class Measures(NamedTuple):
    """What one rule does, on average over the tree, the training data and a new point X.

    Attributes
    ----------
    diameter : Estimate
        The mean diameter of the cell of X.
    voters : Estimate
        The mean number of training points in that cell.
    empty : Estimate
        The chance that it holds none. A mean of voters can be large while this is too.
    excess_risk : Estimate
        The risk of the majority vote, less the Bayes risk. Ties and empty cells predict 0.
    """

    diameter: Estimate
    voters: Estimate
    empty: Estimate
    excess_risk: Estimate


class Comparison(Mapping[str, Measures]):
    """A mapping from each rule's name to its `Measures`, which prints as a table."""

    def __init__(self, rows: Mapping[str, Measures]) -> None:
        self._rows = dict(rows)

    def __getitem__(self, name: str) -> Measures:
        return self._rows[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        table = self._table()
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in table)

    def _repr_html_(self) -> str:
        def line(row: list[str], tag: str) -> str:
            return f"<tr>{''.join(f'<{tag}>{html.escape(text)}</{tag}>' for text in row)}</tr>"

        head, *rows = self._table()
        body = "".join(line(row, "td") for row in rows)
        return f'<table class="rtree-table">{line(head, "th")}{body}</table>'

    def _table(self) -> list[list[str]]:
        head = ["rule", "diameter", "voters", "empty", "excess risk"]
        return [
            head,
            *([name, *map(_with_margin, row, (3, 1, 3, 4))] for name, row in self.items()),
        ]


def compare(
    rules: Mapping[str, Rule],
    problem: Problem,
    *,
    n_train: int,
    n_cuts: int,
    n_repeats: int = 200,
    alpha: float = 0.01,
    seed: Seed = None,
) -> Comparison:
    """Measure splitting rules on one problem, beside the book's tree.

    Each repeat draws a training set and 1,000 new points, which all the rules share, and grows one
    tree with each rule. The book's tree is `rtree.partition.Partition`. A rule's figures do not
    depend on which other rules are listed.

    Parameters
    ----------
    rules : mapping from str to callable
        Each rule under the name of its row. See `grow`.
    problem : rtree.problems.Problem
    n_train, n_cuts : int
        The size of the training set, and the cuts in a tree.
    n_repeats : int, default 200
        At least 30.
    alpha : float, default 0.01
        The nominal chance that one interval misses. The intervals are Student's over the repeats,
        widened for skewness, and marked ``rigorous=False``. They know nothing of trees too rare to
        have been drawn: if every repeat gives the same value, the interval is that one point.
    seed : int or numpy.random.Generator, optional

    Returns
    -------
    Comparison
        With the row ``"book's tree"`` first.

    Examples
    --------
    >>> from rtree.problems import ramp
    >>> from rtree.workbench import regular_grid
    >>> table = compare({"grid": regular_grid}, ramp(1), n_train=400, n_cuts=7, seed=0)
    >>> list(table), table["grid"].diameter.mean
    (["book's tree", 'grid'], 0.125)
    """
    growers = _growers(rules)
    if not isinstance(problem, Problem):
        raise TypeError(f"problem must be an rtree.problems.Problem, got {problem!r}")
    n_cuts, dim = checked_shape(n_cuts, problem.dim)
    n_train = whole_number("n_train", n_train, 1)
    check_fits("n_train", n_train, dim)
    n_repeats = whole_number("n_repeats", n_repeats, _LEAST_REPEATS, 10**5)
    alpha = checked_alpha(alpha)

    values = np.empty((len(growers), len(Measures._fields), n_repeats))
    for repeat, seeds in enumerate(generator(seed).integers(2**63, size=(n_repeats, 3)).tolist()):
        X, y = problem.sample(n_train, seed=seeds[0])
        new, _ = problem.sample(_TEST_POINTS, seed=seeds[1])
        eta = problem.eta(new)
        for row, grower in enumerate(growers.values()):
            cells = grower(n_cuts, dim, generator(seeds[2]))
            values[row, :, repeat] = _measure(cells, X, y, new, eta)
    rows = (Measures(*(_estimate(column, alpha) for column in row)) for row in values)
    return Comparison(dict(zip(growers, rows, strict=True)))


def _growers(rules: Mapping[str, Rule]) -> dict[str, _Grower]:
    if not isinstance(rules, Mapping) or not all(isinstance(name, str) for name in rules):
        raise TypeError(f'rules must map names to rules, as in {{"mine": rule}}, got {rules!r}')
    if _BOOK in rules:
        raise ValueError(f'rules must not use the name "{_BOOK}": that row is always there')
    for name, rule in rules.items():
        check_rule(rule, f"rules[{name!r}]")
    return {_BOOK: _book_cells} | {name: partial(_rule_cells, rule) for name, rule in rules.items()}


def _book_cells(n_cuts: int, dim: int, rng: np.random.Generator) -> _Cells:
    partition = Partition(n_cuts, dim, seed=rng)
    low, high = partition.corners()
    return high - low, partition.locate


def _rule_cells(rule: Rule, n_cuts: int, dim: int, rng: np.random.Generator) -> _Cells:
    tree = grow_checked(rule, n_cuts, dim, rng)
    return tree.sides, tree.apply


def _measure(cells: _Cells, X: _Floats, y: NDArray, new: _Floats, eta: _Floats) -> _Floats:
    sides, locate = cells
    trained, home = np.split(locate(np.concatenate([X, new])), [len(X)])
    voters = np.bincount(trained, minlength=len(sides))[home]
    positives = np.bincount(trained, weights=y, minlength=len(sides))[home]
    wrong = (2 * positives > voters) != (eta > 0.5)
    diameter = np.linalg.norm(sides, axis=1)[home]
    return np.mean([diameter, voters, voters == 0, abs(2 * eta - 1) * wrong], axis=1)


def _estimate(repeats: _Floats, alpha: float) -> Estimate:
    centre, margin = float(repeats.mean()), normal_margin(repeats, alpha)
    return Estimate(centre, max(0.0, centre - margin), centre + margin, alpha, rigorous=False)


def _with_margin(estimate: Estimate, decimals: int) -> str:
    margin = max(estimate.high - estimate.mean, estimate.mean - estimate.low)
    margin = math.ceil(round(margin * 10**decimals, 6)) / 10**decimals  # 0 only if it is 0
    return f"{estimate.mean:.{decimals}f} ± {margin:.{decimals}f}"
