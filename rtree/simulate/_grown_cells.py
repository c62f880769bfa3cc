"""The cell of one point, read off a whole tree: for rules whose cuts depend on every leaf."""

import math
import reprlib
from copy import copy
from typing import Any, NamedTuple

import numpy as np

from rtree._arguments import Floats, Integers
from rtree.partition import Partition, Rule, Tree, ask_rule


class GrownCell(NamedTuple):
    """Each field has shape (dim,)."""

    x: Floats
    gap_below: Floats
    gap_above: Floats
    axis_cuts: Integers
    sides: Floats
    log_sides: Floats


def mondrian_cell(n_cuts: int, x: Floats, rng: np.random.Generator) -> GrownCell:
    """Grow a Mondrian tree of `n_cuts` cuts, and follow `x` down it."""
    dim = len(x)
    low, high, axis_cuts = np.zeros(dim), np.ones(dim), np.zeros(dim, np.int64)
    # Cut i makes cell i, whose lower corner never moves. So the cuts of a box are the corners
    # inside it, and the first of them differs from the box's own on the axis that it cut.
    corners = Partition(n_cuts, dim, rule="mondrian", seed=rng).corners()[0][1:]
    while len(corners):
        axis = (corners[0] - low).argmax()
        threshold, corners = corners[0, axis], corners[1:]
        upper = x[axis] > threshold
        (low if upper else high)[axis] = threshold
        corners = corners[(corners[:, axis] >= threshold) == upper]
        axis_cuts[axis] += 1
    return GrownCell(x, x - low, high - x, axis_cuts, high - low, np.log(high - low))


def asked_cell(
    rule: Rule, n_cuts: int, dim: int, x: Floats | None, rng: np.random.Generator
) -> GrownCell:
    """Grow a tree with a rule written in Python, and keep the cell of `x`, or of a uniform point.

    The sides come from the cuts' fractions, so they stay accurate where the corners have merged.
    """
    cuts: list[Any] = []

    def recording(tree: Tree, rng: np.random.Generator) -> Any:
        cuts.append(copy(rule(tree, rng)))
        return cuts[-1]

    recording.__name__ = getattr(rule, "__name__", None) or reprlib.repr(rule)  # for its errors
    tree = ask_rule(recording, n_cuts, dim, rng)
    x = rng.random(dim) if x is None else x
    home = int(tree.apply(x[None])[0])

    axis_cuts, logs, leaf = np.zeros(dim, np.int64), np.zeros(dim), home
    for upper in range(tree.n_leaves - 1, 0, -1):
        lower, axis, fraction = cuts[upper - 1]
        if leaf in (lower, upper):
            logs[axis] += math.log1p(-float(fraction)) if leaf == upper else math.log(fraction)
            axis_cuts[axis] += 1
            leaf = lower
    sides = tree.sides[home].copy()
    np.log(sides, out=logs, where=sides >= np.finfo(float).tiny)
    below = np.where(x < tree.high[home], np.clip(x - tree.low[home], 0, sides), sides)
    return GrownCell(x, below, sides - below, axis_cuts, sides, logs)
