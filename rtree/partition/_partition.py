"""`Partition`, the checked face of the kernels. Pickles name this module: do not move it."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rtree._arguments import generator, points, whole_number
from rtree._memory import require_memory
from rtree.partition import _checks, _kernels, _rules
from rtree.partition._asking import Rule
from rtree.partition._kernels import Floats, Nodes

_FORMAT = 1


class Partition:
    """A box cut k times by a rule, with no look at any data.

    With the same seed, a partition with more cuts or a longer lifetime continues one with less:
    cut i leaves the lower part of a cell its number and calls the upper part cell i.

    Parameters
    ----------
    n_cuts : int or None
        The number of cuts, k >= 0. They make k + 1 cells. A lifetime or a callable rule may stop
        sooner. None sets no limit, and needs a lifetime.
    dim : int
        The dimension, d >= 1.
    box : (low, high), default (0, 1)
        The box to cut. Each corner is a number, or an array of shape (d,).
    rule : str or callable, default "uniform"
        "uniform" picks a cell uniformly among the cells, an axis uniformly, and a point uniformly
        on that cell's side. "midpoint" picks the same cell and axis, and halves the side.
        "mondrian" picks a side among those of all cells in proportion to its length, in the box's
        own units, and a uniform point on it. A callable is a rule of `rtree.workbench`.
    lifetime : float, optional
        For "mondrian" only: stop at this time, where each side is cut at a rate of its length.
    seed : int, numpy.random.Generator or None
        Anything that `numpy.random.default_rng` takes.

    Examples
    --------
    >>> partition = Partition(10, 2, seed=0)
    >>> low, high = partition.corners()
    >>> low.shape, round(float((high - low).prod(axis=1).sum()), 12)
    ((11, 2), 1.0)
    >>> partition.locate((low + high) / 2).tolist()
    [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10]
    >>> Partition(1, 1, rule="midpoint").sides().tolist()
    [[0.5], [0.5]]
    >>> Partition(None, 2, rule="mondrian", lifetime=0).n_cuts
    0
    """

    def __init__(
        self,
        n_cuts: int | None,
        dim: int,
        *,
        box: Any = (0, 1),
        rule: str | Rule = "uniform",
        lifetime: float | None = None,
        seed: Any = None,
    ) -> None:
        rule, lifetime = _rules.check_rule(rule, lifetime)
        if n_cuts is not None or lifetime is None:
            n_cuts = _checks.check_n_cuts(n_cuts)
        dim = whole_number("dim", dim, 1)
        require_memory(32 * dim, f"dim={dim}")
        rng = generator(seed)
        self._box = _checks.check_box(box, dim)
        self._fractions: Floats | None  # The first pickles have none.
        self._tree, self._fractions = _rules.grow(rule, n_cuts, lifetime, self._box, rng)

    @property
    def n_cuts(self) -> int:
        """The number of cuts, k."""
        return len(self._tree.left) // 2

    @property
    def dim(self) -> int:
        """The dimension, d."""
        return self._box.shape[1]

    def locate(self, X: ArrayLike) -> NDArray[np.intp]:
        """Find each point's cell.

        A point on a cut belongs to the lower cell, and a point outside the box to the cell of
        the nearest point of the box.

        Parameters
        ----------
        X : array of shape (n, d)

        Returns
        -------
        ndarray of shape (n,)
            Cell numbers, from 0 to k.
        """
        tree = self._sound_tree()
        checked = _checks.read_only(points("X", X, self.dim))
        cells = np.empty(len(checked), np.uint32)
        _kernels.locate(tree, checked, cells)
        return cells.astype(np.intp)

    def corners(self) -> tuple[Floats, Floats]:
        """List the cells.

        Returns
        -------
        low, high : ndarray of shape (k + 1, d)
            Row j holds the lower, or the upper, corner of cell j.
        """
        return _kernels.corners(self._tree_to_list(), *_checks.read_only(self._box))

    def sides(self) -> Floats:
        """Each cell's side lengths, of shape (k + 1, d). Unlike high - low, they never cancel."""
        return self._sides(in_logs=False)

    def log_sides(self) -> Floats:
        """The natural logarithms of `sides`, accurate even where those underflow."""
        return self._sides(in_logs=True)

    def depths(self) -> NDArray[np.int64]:
        """The number of cuts that made each cell, of shape (k + 1,)."""
        return _kernels.depths(self._sound_tree())

    def _sides(self, in_logs: bool) -> Floats:
        tree = self._tree_to_list()
        if self._fractions is None:
            low, high = self.corners()
            return np.log(high - low) if in_logs else high - low
        if not _checks.is_array(self._fractions, np.float64, (self.n_cuts,)):
            raise ValueError("This partition is corrupt: its fractions do not match its cuts.")
        box_sides = self._box[1] - self._box[0]
        return _kernels.sides(tree, _checks.read_only(self._fractions), box_sides, in_logs)

    def _tree_to_list(self) -> Nodes:
        tree, n_cells = self._sound_tree(), self.n_cuts + 1
        require_memory(16 * n_cells * self.dim, f"Listing {n_cells} cells of dim={self.dim}")
        return tree

    def _sound_tree(self) -> Nodes:
        """The tree, checked at each use: a pickle or an edit may have put anything there."""
        tree, box = self._tree, self._box
        n_nodes = np.size(tree.left)
        if (
            n_nodes % 2 == 1
            and _checks.is_array(box, np.float64, (2, np.size(box) // 2))
            and _checks.is_array(tree.threshold, np.float64, (n_nodes,))
            and all(_checks.is_array(array, np.uint32, (n_nodes,)) for array in tree[1:])
        ):
            tree = _checks.frozen(tree)
            if _kernels.is_sound(tree, self.dim):
                return tree
        raise ValueError("This partition is corrupt: its arrays do not describe a tree.")

    def __repr__(self) -> str:
        return f"<Partition with {self.n_cuts} cuts in dimension {self.dim}>"

    def __getstate__(self) -> dict[str, Any]:
        arrays = {"box": self._box, "fractions": self._fractions, **self._tree._asdict()}
        return {"format": _FORMAT, **arrays}

    def __setstate__(self, state: dict[str, Any]) -> None:
        arrays: Any = _checks.check_format(state, _FORMAT, "partition")
        self._box, self._fractions = arrays.get("box"), arrays.get("fractions")
        self._tree = Nodes(*map(arrays.get, Nodes._fields))
        self._sound_tree()
