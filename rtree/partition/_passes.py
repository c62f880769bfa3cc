"""Pass a sample through many trees, in threads, without an array of size trees x rows.

Every tree sees one batch of rows before the next batch is read, so the trees share the work of
coding it, and X leaves main memory once. Python runs between the steps, so Ctrl-C works.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from threading import Event

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs

from rtree.partition._batches import Selection, divide
from rtree.partition._checks import read_only
from rtree.partition._kernels import Floats, Nodes
from rtree.partition._sieve import Batch, Groups, Rows, encode, sieve

# Each tree's index, and the groups into which it sorts one batch.
Sorted = Iterator[tuple[int, Groups]]


@dataclass(frozen=True)
class Pass:
    """Sound trees, the box that they cut, and points of their dimension."""

    trees: Sequence[Nodes]
    box: Floats
    X: Floats
    n_jobs: int | None = None

    def sharing_trees(
        self, use: Callable[[Selection, Sorted], None], sort_by: np.ndarray | None = None
    ) -> None:
        """Call `use(rows, found)` for each batch and thread; a thread has trees of its own.

        So a tree meets the rows in one order for any n_jobs. Each group is in order of `sort_by`.
        """
        batches = divide(self.X, read_only(self.box), len(self.trees))

        def run(share: slice, stop: Event) -> None:
            for rows in batches:
                order = None
                if sort_by is not None:
                    order = take(sort_by, rows).argsort(kind="stable").astype(np.uint16)
                use(rows, self._sieve_each(share, self._encode(rows), stop, order))

        _in_threads(run, len(self.trees), self.n_jobs)

    def sharing_rows(self, use: Callable[[Selection, int, Sorted], None]) -> None:
        """Call `use(rows, n_rows, found)` for each batch; a thread has batches of its own."""
        n_threads = effective_n_jobs(self.n_jobs)
        batches = divide(self.X, read_only(self.box), len(self.trees), n_threads)

        def run(share: slice, stop: Event) -> None:
            for rows in batches[share]:
                batch = self._encode(rows)
                use(rows, len(batch.X), self._sieve_each(slice(None), batch, stop))

        _in_threads(run, len(batches), self.n_jobs)

    def _encode(self, rows: Selection) -> Batch:
        return encode(take(self.X, rows), read_only(self.box))

    def _sieve_each(
        self, share: slice, batch: Batch, stop: Event, order: Rows | None = None
    ) -> Sorted:
        if order is None:
            order = np.arange(len(batch.X), dtype=np.uint16)
        for index in range(len(self.trees))[share]:
            if stop.is_set():
                raise InterruptedError
            yield index, sieve(self.trees[index], batch, order)


def take(array: np.ndarray, rows: Selection) -> np.ndarray:
    """`array[rows]`, by the fastest route."""
    return read_only(array[rows] if isinstance(rows, slice) else array.take(rows, axis=0))


def _in_threads(work: Callable[[slice, Event], None], n_items: int, n_jobs: int | None) -> None:
    """Deal out range(n_items). A thread cannot be killed, so an event tells `work` to stop."""
    n_threads, stop = min(effective_n_jobs(n_jobs), n_items), Event()
    if n_threads <= 1:
        return work(slice(None), stop)
    try:
        Parallel(n_threads, require="sharedmem")(
            delayed(work)(slice(thread, None, n_threads), stop) for thread in range(n_threads)
        )
    finally:
        stop.set()
