"""Sample the cell of one point under any rule."""

from dataclasses import dataclass, field
from itertools import repeat

import numpy as np
from numpy.typing import ArrayLike

from rtree._arguments import Floats, Integers, Seed, generator, in_unit_cube, whole_number
from rtree.partition import Rule
from rtree.simulate import cells_of_rule
from rtree.workbench._checks import check_fits, check_rule, checked_shape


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

    depth: Integers
    sides: Floats
    _log_sides: Floats | None = field(default=None, repr=False)

    @property
    def log_sides(self) -> Floats:
        """The natural logarithms of the sides, of shape (n, dim); accurate where those are 0."""
        return np.log(self.sides) if self._log_sides is None else self._log_sides

    @property
    def diameter(self) -> Floats:
        """The length of the cell's diagonal, of shape (n,)."""
        return diameters(self.sides)


def diameters(sides: Floats) -> Floats:
    """The length of each row, scaled by a power of two so that the squares do not underflow."""
    _, exponents = np.frexp(sides.max(axis=1))
    return np.ldexp(np.linalg.norm(np.ldexp(sides, -exponents[:, None]), axis=1), exponents)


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

    This is `rtree.simulate.sample_cells` with a rule in front, on one worker and one random
    stream. A rule may look at every leaf, so whole trees are grown: the rule is called
    ``n_cuts * n_samples`` times.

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
    point = None if x is None else in_unit_cube("x", x)
    if point is not None and point.shape != (dim,):
        raise ValueError(f"x must have shape ({dim},), got {point.shape}")
    cells = cells_of_rule(rule, n_cuts, dim, repeat(point, n_samples), generator(seed))
    return CellSample(cells.depth, cells.sides, cells.log_sides)
