"""The cell of one point in a random tree."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rtree._arguments import MAX_DIM, Floats, Integers, Seed, in_unit_cube, whole_number
from rtree._memory import require_memory
from rtree.simulate._blocks import rows_per_block, run_blocks
from rtree.simulate._gaps import gaps_after_cuts, mondrian_gaps
from rtree.simulate._growth import Growth, Rule, checked_growth

_CUTS_OF_OVERHEAD = 30  # starting a whole tree costs about as much as this many cuts


@dataclass(frozen=True, eq=False, repr=False)
class CellSample:
    """Independent draws of the cell that holds a point, as `sample_cells` returns them.

    Attributes
    ----------
    x : array, shape (n, dim)
        The point.
    gap_below, gap_above : array, shape (n, dim)
        The distances from the point to the cell's two faces on each axis.
    axis_cuts : array of int, shape (n, dim)
        How many times the cell was cut on each axis.

    Examples
    --------
    >>> cells = sample_cells(0, 2, 1, x=[0.25, 1.0])
    >>> cells.gap_below, cells.sides
    (array([[0.25, 1.  ]]), array([[1., 1.]]))
    """

    x: Floats
    gap_below: Floats
    gap_above: Floats
    axis_cuts: Integers

    @cached_property
    def depth(self) -> Integers:
        """The number T of cuts that hit the cell, shape (n,)."""
        return self.axis_cuts.sum(axis=1)

    @cached_property
    def sides(self) -> Floats:
        """The side lengths L, shape (n, dim)."""
        return np.minimum(self.gap_below + self.gap_above, 1)

    @cached_property
    def log_sides(self) -> Floats:
        """The natural logarithms of the sides, shape (n, dim); accurate for any number of cuts."""
        return np.log(self.sides)

    @cached_property
    def diameter(self) -> Floats:
        """The length of the cell's diagonal, shape (n,)."""
        return np.hypot.reduce(self.sides, axis=1)

    @cached_property
    def volume(self) -> Floats:
        """The product of the sides, shape (n,)."""
        return self.sides.prod(axis=1)

    def __repr__(self) -> str:
        return f"<CellSample of {len(self.x)} cells in dimension {self.x.shape[1]}>"


@dataclass(frozen=True, eq=False, repr=False)
class _GrownSample(CellSample):
    """Cells of whole trees. A rule may shrink a side until only its logarithm is left."""

    _sides: Floats
    _log_sides: Floats

    @cached_property
    def sides(self) -> Floats:
        return self._sides

    @cached_property
    def log_sides(self) -> Floats:
        return self._log_sides


def sample_cells(
    n_cuts: int | None,
    dim: int,
    n_samples: int,
    *,
    x: ArrayLike | None = None,
    rule: Rule = "uniform",
    lifetime: float | None = None,
    seed: Seed = None,
    n_jobs: int | None = None,
) -> CellSample:
    """Draw the cell of a point in independent random trees, exactly.

    With "uniform" and "midpoint", step i cuts the point's cell with probability 1/i. After a cut
    at step i, the cell therefore survives through step j with probability i/j, and the sampler
    skips to the next cut: O(log n_cuts) for each cell. A Mondrian cell at a `lifetime` costs
    O(dim log lifetime). In the other cases a cut depends on every leaf, so whole trees are grown.

    Parameters
    ----------
    n_cuts : int or None
        The number k of cuts in each tree, from 0 to 10**100. None with a `lifetime`.
    dim : int
        The dimension of the cube.
    n_samples : int
        The number n of trees.
    x : float or array of shape (dim,), optional
        The point; a number stands for every coordinate. By default each tree gets its own
        uniform point.
    rule : {"uniform", "midpoint", "mondrian"} or callable, default="uniform"
        How cuts are chosen. A callable is a rule of `rtree.workbench`.
    lifetime : float, optional
        With "mondrian", the time at which the tree stops, from 0 to 1e100.
    seed : int or numpy.random.Generator, optional
        Makes the draws repeatable.
    n_jobs : int, optional
        The number of joblib workers. It does not change the result.

    Returns
    -------
    CellSample
        With ``depth`` of shape (n,), and ``sides`` and ``log_sides`` of shape (n, dim).

    Examples
    --------
    >>> cells = sample_cells(10**18, 2, 10_000, seed=0)
    >>> cells.sides.shape, round(cells.depth.mean())  # the harmonic number H_k is 42.02
    ((10000, 2), 42)
    >>> cells = sample_cells(None, 2, 10_000, rule="mondrian", lifetime=1e30, seed=0)
    >>> f"{cells.sides.mean():.0e}"  # two gaps, each of mean 1 / lifetime
    '2e-30'
    """
    growth = checked_growth(rule, n_cuts, lifetime, with_cells=True)
    dim = whole_number("dim", dim, 1, MAX_DIM)
    n_samples = whole_number("n_samples", n_samples, 1)
    point = None if x is None else in_unit_cube("x", x)
    if point is not None and point.shape not in {(), (dim,)}:
        raise ValueError(f"x must be a number or have shape ({dim},), got shape {point.shape}")
    require_memory(8 * n_samples * (6 * dim + 3), f"Drawing n_samples cells in dim={dim}")
    draw = partial(_draw_block, growth, dim, point)
    size = cells_per_block(growth, dim)
    arrays = run_blocks(draw, n_samples, size, seed=seed, n_jobs=n_jobs, description="cells")
    return CellSample(*arrays) if growth.follows_one_cell else _GrownSample(*arrays)


def _draw_block(
    growth: Growth, dim: int, point: Floats | None, size: int, rng: np.random.Generator
) -> tuple[np.ndarray, ...]:
    points = rng.random((size, dim)) if point is None else np.broadcast_to(point, (size, dim))
    cells = cells_of(points, growth, rng)
    return tuple(getattr(cells, field.name) for field in fields(cells))


def cells_per_block(growth: Growth, dim: int) -> int:
    """Return how many cells to draw at once."""
    if growth.follows_one_cell:
        return rows_per_block(dim)
    return max(1, rows_per_block(dim) // (growth.mean_cuts(dim) + _CUTS_OF_OVERHEAD))


def cells_of(points: Floats, growth: Growth, rng: np.random.Generator) -> CellSample:
    """Draw the cell of each row of `points`, each in a tree of its own."""
    rule, dim = growth.rule, points.shape[1]
    if growth.lifetime is not None:
        return CellSample(points, *mondrian_gaps(points, growth.lifetime, rng))
    n_cuts = growth.mean_cuts(dim)
    if growth.follows_one_cell:
        return CellSample(points, *gaps_after_cuts(points, n_cuts, rng, halving=rule == "midpoint"))
    if callable(rule):
        return cells_of_rule(rule, n_cuts, dim, points, rng)
    from rtree.simulate._grown_cells import mondrian_cell  # loads Numba

    return _stacked(mondrian_cell(n_cuts, x, rng) for x in points)


def cells_of_rule(
    rule: Callable[..., Any],
    n_cuts: int,
    dim: int,
    points: Iterable[Floats | None],
    rng: np.random.Generator,
) -> CellSample:
    """Grow a tree for each point and keep its cell. None stands for a new uniform point."""
    from rtree.simulate._grown_cells import asked_cell  # loads Numba

    return _stacked(asked_cell(rule, n_cuts, dim, x, rng) for x in points)


def _stacked(cells: Iterable[tuple[np.ndarray, ...]]) -> CellSample:
    return _GrownSample(*map(np.array, zip(*cells, strict=True)))
