"""`Tally`: what the cells of some partitions hold, and the ways to combine their answers."""

from collections.abc import Callable, Iterable
from typing import Self

import numpy as np
from joblib import effective_n_jobs
from numpy.typing import ArrayLike, NDArray

from rtree._arguments import ArgumentError, finite_array, points, real_number, whole_number
from rtree._memory import require_memory
from rtree.partition import _counting
from rtree.partition._checks import is_array, read_only
from rtree.partition._counting import Votes
from rtree.partition._kernels import Floats
from rtree.partition._partition import Partition
from rtree.partition._passes import Pass, Selection, Sorted
from rtree.partition._sieve import MAX_ROWS

_MAX_TARGET = 1e290  # So that the means of any number of trees can be added.


class Tally:
    """The totals of a sample in each cell of each of some partitions: a forest, or one tree.

    Parameters
    ----------
    partitions : iterable of Partition
        At least one, all of one dimension.
    n_classes : int, optional
        With it, a cell holds the weight of each class 0..n_classes - 1. Without it, the targets
        are real, and a cell holds its weight and its weighted sum of them.
    totals : iterable of arrays, optional
        The `totals` of an earlier tally, to go on from. They are never written to.
    n_jobs : int, optional
        The number of threads. Results do not depend on it.
    check_input : bool, default True
        False skips the scan of each X for NaN and infinity, for a caller that has made it.

    Attributes
    ----------
    totals : list of ndarray
        For each partition, shape (k + 1, n_classes), or (k + 1, 2) for real targets.

    Examples
    --------
    >>> halves = Partition(1, 1, rule="midpoint")
    >>> tally = Tally([halves], n_classes=2).add([[0.1], [0.2], [0.3], [0.4]], [0, 1, 1, 1])
    >>> tally.totals[0].tolist(), tally.vote([[0.2], [0.8]]).tolist()
    ([[1.0, 3.0], [0.0, 0.0]], [1, 0])
    >>> tally.average([[0.8]]).tolist(), tally.average([[0.8]], empty=0.5).tolist()
    ([[0.25, 0.75]], [[0.5, 0.5]])
    """

    def __init__(
        self,
        partitions: Iterable[Partition],
        n_classes: int | None = None,
        *,
        totals: Iterable[Floats] | None = None,
        n_jobs: int | None = None,
        check_input: bool = True,
    ) -> None:
        self._partitions = list(partitions) if isinstance(partitions, Iterable) else []
        if not self._partitions or not all(isinstance(p, Partition) for p in self._partitions):
            raise ArgumentError("partitions must be a list of at least one Partition")
        self._n_classes = None if n_classes is None else whole_number("n_classes", n_classes, 1)
        self._n_jobs, self._check_input = n_jobs, check_input
        if totals is None:
            n_totals = sum(n_cells * width for n_cells, width in self._shapes())
            require_memory(16 * n_totals, f"Keeping {n_totals} totals")
            totals = map(np.zeros, self._shapes())
        self.totals = list(totals)

    def add(self, X: ArrayLike, y: ArrayLike, weights: ArrayLike | None = None) -> Self:
        """Add rows to their cells, and return the tally. If it fails, nothing has changed.

        Parameters
        ----------
        X : array of shape (m, d)
            It may have no rows.
        y : array of shape (m,)
            Class numbers, as integers or booleans, or real targets.
        weights : array of shape (m,), optional
            Non-negative.
        """
        through = self._pass(X)
        y, checked_weights = self._check_y(y, len(through.X)), _check_weights(weights, through.X)
        totals = [each.copy() for each in self.totals]
        of_classes = self._n_classes is not None
        if of_classes:
            add_rows = _counting.count_labels if weights is None else _counting.add_labels
        else:
            add_rows = _counting.add_targets if weights is None else _counting.add_weighted_targets
        columns = [y] if checked_weights is None else [y, checked_weights]

        def add_batch(rows: Selection, found: Sorted) -> None:
            values = [column.take(rows) for column in columns]
            for index, groups in found:
                add_rows(groups, *values, totals[index])

        through.sharing_trees(add_batch, sort_by=y if of_classes else None)
        with np.errstate(over="ignore"):
            if not all(abs(each).sum() < np.inf for each in totals):
                raise ArgumentError("y or the weights are so large that a total overflows")
        self.totals = totals
        return self

    def locate(self, X: ArrayLike) -> NDArray[np.intp]:
        """Each row's cell in each partition, of shape (n, n_partitions)."""
        through = self._pass(X)
        n_trees, n_rows = len(through.trees), len(through.X)
        require_memory(8 * n_trees * n_rows, f"Listing cells for {n_rows} rows x {n_trees} trees")
        located = np.empty((n_trees, n_rows), np.intp)

        def find(rows: Selection, found: Sorted) -> None:
            cells = np.empty(len(rows), np.intp)
            for index, groups in found:
                _counting.write_cells(groups, cells)
                located[index, rows] = cells

        through.sharing_rows(find)
        return located.T

    def winners(self) -> list[NDArray[np.intp]]:
        """For each partition, the class that each of its cells votes for, of shape (k + 1,)."""
        self._require_classes()
        return [_counting.winners(totals) for totals in self._sound_totals()]

    def means(self) -> list[Floats]:
        """For each partition, each cell's mean target; the whole sample's in an empty cell."""
        if self._n_classes is not None:
            raise ValueError("A mean needs real targets, but this tally was made with n_classes.")
        totals, mean = self._sound_totals(), self._sample_mean().item()
        return [
            np.divide(sums, weights, out=np.full(len(sums), mean), where=weights > 0)
            for weights, sums in map(np.transpose, totals)
        ]

    def vote(self, X: ArrayLike) -> NDArray[np.intp]:
        """The hard vote: the class that most trees choose at each row, of shape (n,).

        A tree chooses the heaviest class of the row's cell. An empty cell chooses class 0, and
        any tie goes to the first class.
        """
        through = self._pass(X)
        chosen = np.empty(len(through.X), np.min_scalar_type(self._require_classes()))

        def elect(rows: Selection, votes: Votes) -> None:
            chosen[rows] = _counting.most_voted(votes).astype(chosen.dtype)

        self._count_votes(through, elect)
        return chosen.astype(np.intp)

    def vote_shares(self, X: ArrayLike) -> Floats:
        """The share of the trees that choose each class, of shape (n, n_classes)."""
        through = self._pass(X)
        shares = _answer(len(through.X), self._require_classes())

        def share(rows: Selection, votes: Votes) -> None:
            shares[rows] = votes.T / len(through.trees)

        self._count_votes(through, share)
        return shares

    def average(self, X: ArrayLike, *, empty: float | None = None) -> Floats:
        """The mean over the trees of each row's cell's mean target, or of its class shares.

        Parameters
        ----------
        X : array of shape (n, d)
        empty : float, optional
            What an empty cell gives, to every class: the plain average. Without it, a tree whose
            cell is empty abstains, and if all do, the answer is the mean of the whole sample.

        Returns
        -------
        ndarray of shape (n, n_classes), or (n,) for real targets
        """
        through, totals = self._pass(X), self._sound_totals()
        of_classes, n_outputs, n_trees = bool(self._n_classes), self._n_classes or 1, len(totals)
        fill = self._sample_mean() if empty is None else real_number("empty", empty)
        means = _answer(len(through.X), n_outputs)
        self._require_room_for_batches(through, 16 * n_outputs)

        def combine(rows: Selection, found: Sorted) -> None:
            sums, n_empty = np.zeros((n_outputs, len(rows))), np.zeros(len(rows), np.uint32)
            for index, groups in found:
                _counting.add_estimates(groups, totals[index], of_classes, sums, n_empty)
            if empty is None:
                sums /= np.maximum(n_trees - n_empty, 1)
                sums[:, n_empty == n_trees] = fill
            else:
                sums += fill * n_empty
                sums /= n_trees
            for output, values in zip(means.T, sums, strict=True):
                output[rows] = values

        through.sharing_rows(combine)
        return means if of_classes else means.ravel()

    def _sample_mean(self) -> Floats:
        """The class shares or the mean target of all rows, as a column."""
        whole = np.einsum("ij->j", self.totals[0])[:, None]
        weight, sums = (whole.sum(), whole) if self._n_classes else (whole[0, 0], whole[1:])
        if not weight > 0:
            raise ValueError("This tally holds no weight: add rows, or say what `empty` gives.")
        return sums / weight

    def _count_votes(self, through: Pass, use: Callable[[Selection, Votes], None]) -> None:
        """Call `use(rows, votes)` for each batch; votes[c, i] trees choose class c at its row i."""
        counts, n_classes = self._sound_totals(), self._require_classes()
        self._require_room_for_batches(through, 4 * n_classes)

        def poll(rows: Selection, found: Sorted) -> None:
            votes = np.zeros((n_classes, len(rows)), np.min_scalar_type(len(counts)))
            for index, groups in found:
                _counting.add_votes(groups, counts[index], votes)
            votes[0] = len(counts) - votes.sum(axis=0, dtype=votes.dtype)
            use(rows, votes)

        through.sharing_rows(poll)

    def _pass(self, X: ArrayLike) -> Pass:
        """The points and the trees, once it is certain that no kernel can leave an array."""
        trees = [partition._sound_tree() for partition in self._partitions]
        self._sound_totals()
        first = self._partitions[0]
        if any(partition.dim != first.dim for partition in self._partitions):
            raise ArgumentError("partitions must all have the same dimension")
        if self._check_input or not is_array(X, np.float64, (*np.shape(X)[:1], first.dim)):
            X = points("X", X, first.dim)
        return Pass(trees, first._box, read_only(np.asarray(X)), self._n_jobs)

    def _shapes(self) -> list[tuple[int, int]]:
        return [(partition.n_cuts + 1, self._n_classes or 2) for partition in self._partitions]

    def _sound_totals(self) -> list[Floats]:
        shapes = self._shapes()
        if len(self.totals) != len(shapes) or not all(
            is_array(totals, np.float64, shape)
            for totals, shape in zip(self.totals, shapes, strict=True)
        ):
            raise ValueError("The totals are corrupt: they do not match the cells and the classes.")
        return [read_only(totals) for totals in self.totals]

    def _require_classes(self) -> int:
        if self._n_classes is None:
            raise ValueError("A vote needs classes, but this tally was made without n_classes.")
        return self._n_classes

    def _require_room_for_batches(self, through: Pass, bytes_per_row: int) -> None:
        n_rows = min(len(through.X), MAX_ROWS * effective_n_jobs(self._n_jobs))
        require_memory(n_rows * bytes_per_row, f"Combining the trees for {self._n_classes} classes")

    def _check_y(self, y: ArrayLike, n_rows: int) -> np.ndarray:
        array = finite_array("y", y) if self._n_classes is None else np.asarray(y)
        if array.shape != (n_rows,):
            raise ArgumentError(f"y must have shape ({n_rows},), got {array.shape}")
        if self._n_classes is None:
            if n_rows and max(array.max(), -array.min()) > _MAX_TARGET:
                raise ArgumentError(f"y must lie between -{_MAX_TARGET} and {_MAX_TARGET}")
            return array
        if n_rows and (
            array.dtype.kind not in "biu" or array.min() < 0 or int(array.max()) >= self._n_classes
        ):
            raise ArgumentError(f"y must hold integers from 0 to {self._n_classes - 1}")
        return array.astype(np.min_scalar_type(self._n_classes))  # Narrow, it sorts in linear time.


def _check_weights(weights: ArrayLike | None, X: Floats) -> Floats | None:
    if weights is None:
        return None
    array = finite_array("weights", weights)
    if array.shape != (len(X),) or (array < 0).any():
        raise ArgumentError(f"weights must be {len(X)} numbers, one for each row, none negative")
    return array


def _answer(n_rows: int, n_outputs: int) -> Floats:
    require_memory(8 * n_rows * n_outputs, f"Sharing {n_rows} rows among {n_outputs} classes")
    return np.empty((n_rows, n_outputs))
