"""Four splitting rules, written as a reader would write them."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from rtree.partition import Cut, Tree


def midpoint(tree: Tree, rng: np.random.Generator) -> Cut:
    r"""Cut a uniform leaf on a uniform axis, in the middle.

    Each cut of a side halves it, so at every point the side ``L`` has

    .. math:: E L = \prod_{i=1}^k \Bigl(1 - \frac{1}{2 d i}\Bigr).

    Examples
    --------
    >>> from rtree.workbench import grow
    >>> sorted(grow(midpoint, n_cuts=2, dim=3, seed=0).volumes.tolist())
    [0.25, 0.25, 0.5]
    """
    return int(rng.integers(tree.n_leaves)), int(rng.integers(tree.dim)), 0.5


def by_volume(tree: Tree, rng: np.random.Generator) -> Cut:
    r"""Pick a leaf in proportion to its volume, then a uniform axis and a uniform point.

    In any dimension the volumes are distributed as the gaps between ``k`` uniform points of
    [0, 1], so the cell of a uniform point has mean volume and mean depth

    .. math:: E V = \frac{2}{k + 2}, \qquad E T = 2 (H_{k+1} - 1).

    Examples
    --------
    >>> from rtree.workbench import grow
    >>> grow(by_volume, n_cuts=9, dim=2, seed=0)
    Tree(dim=2, n_leaves=10)
    """
    return _pick(tree.volumes, rng), int(rng.integers(tree.dim)), rng.random()


def mondrian(tree: Tree, rng: np.random.Generator, lifetime: float = math.inf) -> Cut | None:
    r"""Run the Mondrian process: every side of every leaf is cut at a rate equal to its length.

    By default the process runs until the tree has its ``n_cuts`` cuts. With a ``lifetime``
    :math:`\lambda` it stops at that time, unless ``n_cuts`` comes first. The mean number of leaves
    is then :math:`(1 + \lambda)^d`, and the side at ``x`` is
    :math:`[x - E_1/\lambda,\ x + E_2/\lambda] \cap [0, 1]` with independent standard exponentials
    (Mourtada, Gaïffas and Scornet, "Minimax optimal rates for Mondrian trees and forests").

    Examples
    --------
    >>> from functools import partial
    >>> from rtree.workbench import grow
    >>> grow(mondrian, n_cuts=50, dim=2, seed=0).n_leaves
    51
    >>> grow(partial(mondrian, lifetime=0), n_cuts=50, dim=2, seed=0).n_leaves
    1
    """
    rates = tree.sides.ravel()
    if lifetime != math.inf:
        if not lifetime >= 0:
            raise ValueError(f"lifetime must be at least 0, got {lifetime}")
        tree.memory["time"] = tree.memory.get("time", 0.0) + rng.exponential(1 / rates.sum())
        if tree.memory["time"] >= lifetime:
            return None
    leaf, axis = divmod(_pick(rates, rng), tree.dim)
    return leaf, axis, rng.random()


def regular_grid(tree: Tree, rng: np.random.Generator) -> Cut:
    r"""Halve the longest side of the largest leaf; nothing is random.

    After :math:`k = 2^{jd} - 1` cuts the leaves are the cubes of side :math:`2^{-j}`. In between,
    some cells have had one cut more than the others.

    Examples
    --------
    >>> from rtree.workbench import grow
    >>> set(grow(regular_grid, n_cuts=15, dim=2).sides.ravel().tolist())
    {0.25}
    """
    leaf = int(tree.volumes.argmax())
    return leaf, int(tree.sides[leaf].argmax()), 0.5


def _pick(weights: NDArray[np.float64], rng: np.random.Generator) -> int:
    """Draw an index in proportion to its weight, without the checks that slow ``rng.choice``."""
    totals = weights.cumsum()
    return int(totals.searchsorted(rng.random() * totals[-1]))
