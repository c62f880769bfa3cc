"""Measure rules beside the book's tree: diameter, voters and excess risk."""

from __future__ import annotations

import html
import math
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

import numpy as np

from rtree._arguments import Floats, Seed, checked_alpha, choice, generator, whole_number
from rtree.partition import RULES, Partition, Rule, Tally
from rtree.problems import Problem
from rtree.simulate import Estimate, checked_voting, class_shares, excess_loss, normal_margin
from rtree.workbench._cells import diameters
from rtree.workbench._checks import MAX_NUMBERS, check_fits, check_rule, checked_shape

_BOOK = "book's tree"
_TEST_POINTS = 1000
_LEAST_REPEATS = 30


class Measures(NamedTuple):
    """What one rule does, on average over the tree, the training data and a new point X.

    For a forest, the first three are still those of one of its trees.

    Attributes
    ----------
    diameter : Estimate
        The mean diameter of the cell of X.
    voters : Estimate
        The mean number of training points in that cell.
    empty : Estimate
        The chance that it holds none. A mean of voters can be large while this is too.
    excess_risk : Estimate
        The risk of the vote, less the Bayes risk. Ties and empty cells predict 0.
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
    rules: Mapping[str, Rule | str],
    problem: Problem,
    *,
    n_train: int,
    n_cuts: int,
    n_trees: int = 1,
    voting: Literal["hard", "soft", "half"] = "hard",
    n_repeats: int = 200,
    alpha: float = 0.01,
    seed: Seed = None,
) -> Comparison:
    """Measure splitting rules on one problem, beside the book's tree.

    Each repeat draws a training set and 1,000 new points, which all the rules share, and grows
    `n_trees` trees with each rule. A rule's figures do not depend on which other rules are listed.

    Parameters
    ----------
    rules : mapping from str to callable or str
        Each rule under the name of its row. See `grow`. The names "uniform", "midpoint" and
        "mondrian" stand for the compiled rules of `rtree.partition.Partition`.
    problem : rtree.problems.Problem
    n_train, n_cuts : int
        The size of the training set, and the cuts in a tree.
    n_trees : int, default 1
        With more, every row is a forest of that rule's trees. Calls with the same seed share
        their data, whatever `n_trees` is.
    voting : {"hard", "soft", "half"}, default "hard"
        As in `rtree.simulate.excess_risk`.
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
    rules = _checked_rules(rules)
    if not isinstance(problem, Problem):
        raise TypeError(f"problem must be an rtree.problems.Problem, got {problem!r}")
    n_cuts, dim = checked_shape(n_cuts, problem.dim)
    n_train = whole_number("n_train", n_train, 1)
    check_fits("n_train", n_train, dim)
    n_trees = whole_number("n_trees", n_trees, 1, MAX_NUMBERS // max(n_cuts + 1, _TEST_POINTS))
    checked_voting(voting)
    n_repeats = whole_number("n_repeats", n_repeats, _LEAST_REPEATS, 10**5)
    alpha = checked_alpha(alpha)

    values = np.empty((len(rules), len(Measures._fields), n_repeats))
    for repeat, seeds in enumerate(generator(seed).integers(2**63, size=(n_repeats, 3)).tolist()):
        X, y = problem.sample(n_train, seed=seeds[0])
        new, _ = problem.sample(_TEST_POINTS, seed=seeds[1])
        eta = problem.eta(new)
        for row, rule in enumerate(rules.values()):
            rng = generator(seeds[2])
            trees = [Partition(n_cuts, dim, rule=rule, seed=rng) for _ in range(n_trees)]
            tally = Tally(trees, problem.n_classes, n_jobs=1).add(X, y)
            excess = excess_loss(eta, class_shares(tally, new, voting))
            values[row, :, repeat] = np.mean(
                [*_measure_cells(trees, rule, tally, new), excess], axis=1
            )
    rows = (Measures(*(_estimate(column, alpha) for column in row)) for row in values)
    return Comparison(dict(zip(rules, rows, strict=True)))


def _checked_rules(rules: Mapping[str, Rule | str]) -> dict[str, Rule | str]:
    if not isinstance(rules, Mapping) or not all(isinstance(name, str) for name in rules):
        raise TypeError(f'rules must map names to rules, as in {{"mine": rule}}, got {rules!r}')
    if _BOOK in rules:
        raise ValueError(f'rules must not use the name "{_BOOK}": that row is always there')
    for name, rule in rules.items():
        if isinstance(rule, str):
            choice(f"rules[{name!r}]", rule, RULES)
        else:
            check_rule(rule, f"rules[{name!r}]")
    return {_BOOK: "uniform", **rules}


def _measure_cells(trees: list[Partition], rule: Rule | str, tally: Tally, new: Floats) -> Floats:
    """The diameter, the voters and the emptiness of each point's cell, averaged over the trees."""
    total = np.zeros((3, len(new)))
    for tree, counts, home in zip(trees, tally.totals, tally.locate(new).T, strict=True):
        voters = counts.sum(axis=1)[home]
        # The two differ in the last bit, and a seed keeps its figures from release to release.
        sides = np.subtract(*tree.corners()[::-1]) if rule == "uniform" else tree.sides()
        total += [diameters(sides)[home], voters, voters == 0]
    return total / len(trees)


def _estimate(repeats: Floats, alpha: float) -> Estimate:
    centre, margin = float(repeats.mean()), normal_margin(repeats, alpha)
    return Estimate(centre, max(0.0, centre - margin), centre + margin, alpha, rigorous=False)


def _with_margin(estimate: Estimate, decimals: int) -> str:
    margin = max(estimate.high - estimate.mean, estimate.mean - estimate.low)
    margin = math.ceil(round(margin * 10**decimals, 6)) / 10**decimals  # 0 only if it is 0
    return f"{estimate.mean:.{decimals}f} ± {margin:.{decimals}f}"
