"""Grow a tree by asking a rule that is written in Python for one cut at a time."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Callable
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rtree._arguments import ArgumentError, points
from rtree._memory import require_memory
from rtree.partition import _kernels
from rtree.partition._checks import frozen, read_only
from rtree.partition._kernels import Floats, Nodes

Cut: TypeAlias = tuple[int, int, float]
Rule: TypeAlias = Callable[["Tree", np.random.Generator], Cut | None]


class ImpossibleCutError(ValueError):
    """A rule returned something that is not a cut of the current tree."""


class Tree:
    """The leaves of a growing partition: what a rule sees, and what `workbench.grow` returns.

    The box is the unit cube, unless a `Partition` or an estimator has another one.

    Leaves are numbered from 0. When a leaf is cut, its lower part keeps the number and its upper
    part takes the next free one. The arrays are read-only views, which change as the tree grows.

    Attributes
    ----------
    dim : int
        The dimension of the box.
    n_leaves : int
        One more than the number of cuts so far.
    memory : dict
        Empty when the tree starts. A rule may keep anything in it from one cut to the next.
    """

    def __init__(self, dim: int, capacity: int, box: Floats | None = None) -> None:
        require_memory(capacity * (24 * dim + 200), f"A Python rule with n_cuts={capacity - 1}")
        self.dim = dim
        self.n_leaves = 1
        self.memory: dict[str, Any] = {}
        self._box = np.array([[0.0] * dim, [1.0] * dim]) if box is None else box
        self._low, self._high, self._sides = np.empty((3, capacity, dim))
        self._low[0], self._high[0] = self._box
        with np.errstate(over="ignore"):
            self._sides[0] = self._box[1] - self._box[0]
        if not np.isfinite(self._sides[0]).all():
            raise ArgumentError("box must have sides below 1.8e308 for a rule written in Python")
        self._volumes = np.ones(capacity)
        self._depth = np.zeros(capacity, dtype=np.int64)
        self._leaves, self._axes = np.empty((2, capacity), np.uint32)  # Of each cut, as below.
        self._fractions, self._thresholds = np.empty((2, capacity))

    def __repr__(self) -> str:
        return f"Tree(dim={self.dim}, n_leaves={self.n_leaves})"

    @property
    def low(self) -> NDArray[np.float64]:
        """Each leaf's lower corner, of shape (n_leaves, dim)."""
        return self._view(self._low)

    @property
    def high(self) -> NDArray[np.float64]:
        """Each leaf's upper corner, of shape (n_leaves, dim)."""
        return self._view(self._high)

    @property
    def sides(self) -> NDArray[np.float64]:
        """Each leaf's side lengths, of shape (n_leaves, dim)."""
        return self._view(self._sides)

    @property
    def volumes(self) -> NDArray[np.float64]:
        """Each leaf's share of the box's volume, of shape (n_leaves,). They add up to 1."""
        return self._view(self._volumes)

    @property
    def depth(self) -> NDArray[np.int64]:
        """The number of cuts that made each leaf, of shape (n_leaves,)."""
        return self._view(self._depth)

    def apply(self, X: ArrayLike) -> NDArray[np.intp]:
        """Return the leaf of each point. A point on a cut belongs to the lower part.

        Parameters
        ----------
        X : array-like of shape (n, dim)
            Points of the box.

        Returns
        -------
        ndarray of shape (n,)

        Examples
        --------
        >>> from rtree.workbench import grow
        >>> halves = grow(lambda tree, rng: (0, 0, 0.5), n_cuts=1, dim=1)
        >>> halves.apply([[0.2], [0.5], [0.9]]).tolist()
        [0, 0, 1]
        """
        on_unit_cube = self._box.tolist() == [[0] * self.dim, [1] * self.dim]
        checked = points("X", X, self.dim, unit_cube=on_unit_cube)
        leaves = np.empty(len(checked), np.uint32)
        _kernels.locate(frozen(self._nodes()), read_only(checked), leaves)
        return leaves.astype(np.intp)

    def _nodes(self) -> Nodes:
        made = slice(self.n_leaves - 1)
        return _kernels.link(self._leaves[made], self._axes[made], self._thresholds[made])

    def _view(self, array: NDArray[Any]) -> NDArray[Any]:
        view = array[: self.n_leaves]
        view.setflags(write=False)
        return view

    def _cut(self, leaf: int, axis: int, fraction: float) -> None:
        new, low, high, sides = self.n_leaves, self._low, self._high, self._sides
        side, volume = sides.item(leaf, axis), self._volumes.item(leaf)
        start, end = low.item(leaf, axis), high.item(leaf, axis)
        # A cut lies strictly below the upper face, so it must not round onto it: a point of that
        # face belongs to the upper part, however thin the part is.
        coordinate = min(start + fraction * side, math.nextafter(end, start))
        low[new], high[new], sides[new] = low[leaf], high[leaf], sides[leaf]
        high[leaf, axis] = low[new, axis] = coordinate
        # Products stay accurate in a deep cell, where high - low has rounded to 0.
        sides[leaf, axis], sides[new, axis] = fraction * side, (1 - fraction) * side
        self._volumes[leaf], self._volumes[new] = fraction * volume, (1 - fraction) * volume
        self._depth[leaf] = self._depth[new] = self._depth.item(leaf) + 1
        self._leaves[new - 1], self._axes[new - 1], self._fractions[new - 1] = leaf, axis, fraction
        # As in `place_cuts`, a cut of a constant feature separates nothing.
        self._thresholds[new - 1] = coordinate if coordinate < self._box.item(1, axis) else math.inf
        self.n_leaves += 1


def ask_rule(
    rule: Rule, n_cuts: int, dim: int, rng: np.random.Generator, box: Floats | None = None
) -> Tree:
    """Call `rule` until it stops or has made `n_cuts` cuts. Only its cuts are checked."""
    tree = Tree(dim, n_cuts + 1, box)
    for step in range(1, n_cuts + 1):
        cut = rule(tree, rng)
        if cut is None:
            break
        if cause := _why_impossible(cut, tree):
            name = getattr(rule, "__name__", None) or reprlib.repr(rule)
            raise ImpossibleCutError(f"rule {name}, cut {step}: {cause}")
        tree._cut(int(cut[0]), int(cut[1]), float(cut[2]))
    return tree


def _why_impossible(cut: Any, tree: Tree) -> str | None:
    if not isinstance(cut, (tuple, list)) or len(cut) != 3:
        return f"it must return (leaf, axis, fraction) or None, got {reprlib.repr(cut)}"
    leaf, axis, fraction = cut
    for name, index, size in (("leaf", leaf, tree.n_leaves), ("axis", axis, tree.dim)):
        if not isinstance(index, (int, np.integer)) or isinstance(index, bool):
            return f"{name} must be an integer, got {reprlib.repr(index)}"
        if not 0 <= index < size:
            return f"there is no {name} {index}; choose from 0 to {size - 1}"
    if not isinstance(fraction, (float, Real)):
        return f"fraction must be a real number, got {reprlib.repr(fraction)}"
    if fraction <= 0 or not (fraction < 1 and 0 < float(fraction) < 1):  # NaN fails too
        return (
            f"fraction must lie strictly between 0 and 1, got {fraction}; "
            "it is the position along the leaf's own side, not a coordinate"
        )
    return None
