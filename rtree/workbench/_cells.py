"""Sample the cell of one point under any rule."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rtree._arguments import Seed, generator, whole_number
from rtree.workbench._checks import (
    check_fits,
    check_rule,
    checked_points,
    checked_shape,
)
from rtree.workbench._tree import Rule, grow_checked


@dataclass(frozen=True, eq=False)
class CellSample:
    """The cell of a point in each of ``n`` independent trees.

    Attributes
    ----------
    depth : ndarray of shape (n,)
        The number of cuts that made the cell.
    sides : ndarray of shape (n, dim)
        Its side lengths.
    """

    depth: NDArray[np.int64]
    sides: NDArray[np.float64]

    @property
    def log_sides(self) -> NDArray[np.float64]:
        """The natural logarithms of the sides, of shape (n, dim)."""
        return np.log(self.sides)

    @property
    def diameter(self) -> NDArray[np.float64]:
        """The length of the cell's diagonal, of shape (n,)."""
        return np.linalg.norm(self.sides, axis=1)


def sample_cells(
    rule: Rule,
    n_cuts: int,
    dim: int,
    n_samples: int,
    *,
    x: ArrayLike | None = None,
    seed: Seed = None,
) -> CellSample:
    """Grow independent trees with a rule, and keep the cell of one point in each.

    This is `rtree.simulate.sample_cells` with a rule in front. A rule may look at every leaf, so
    whole trees are grown: the rule is called ``n_cuts * n_samples`` times.

    Parameters
    ----------
    rule : callable
        See `grow`.
    n_cuts, dim, n_samples : int
        The cuts in a tree, the dimension of the cube and the number of trees.
    x : array-like of shape (dim,), optional
        The point. By default each tree gets a new uniform point.
    seed : int or numpy.random.Generator, optional

    Returns
    -------
    CellSample

    Examples
    --------
    >>> from rtree.workbench import regular_grid
    >>> cells = sample_cells(regular_grid, n_cuts=3, dim=2, n_samples=2, seed=0)
    >>> cells.depth.tolist(), cells.sides.tolist()
    ([2, 2], [[0.5, 0.5], [0.5, 0.5]])
    """
    check_rule(rule)
    n_cuts, dim = checked_shape(n_cuts, dim)
    n_samples = whole_number("n_samples", n_samples, 1)
    check_fits("n_samples", n_samples, dim)
    fixed = None if x is None else checked_points("x", x, dim, ndim=1)
    rng = generator(seed)
    depth, sides = np.empty(n_samples, dtype=np.int64), np.empty((n_samples, dim))
    for i in range(n_samples):
        tree = grow_checked(rule, n_cuts, dim, rng)
        leaf = tree._leaf_of((rng.random(dim) if fixed is None else fixed).tolist())
        depth[i], sides[i] = tree.depth[leaf], tree.sides[leaf]
    return CellSample(depth, sides)
