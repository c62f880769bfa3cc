"""Pass a sample through many trees, in threads, without an array of size trees x rows.

Every tree sees one batch of rows before the next batch is read, so the trees share the work of
gathering it, and it stays in the cache. Python runs between the steps, so Ctrl-C works.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from threading import Event

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from numpy.typing import NDArray

from rtree.partition._batches import divide
from rtree.partition._checks import read_only
from rtree.partition._kernels import Floats, Nodes
from rtree.partition._sieve import Batch, Coded, Groups, encode, gather, sieve

Selection = NDArray[np.intp]  # The rows of X that make a batch, in the batch's order.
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
        batches, coded = self._prepare(n_threads=1)

        def run(share: slice, stop: Event) -> None:
            for part in batches:
                if sort_by is None:
                    places = np.arange(part.start, part.stop)
                else:
                    places = part.start + sort_by.take(coded.order[part]).argsort(kind="stable")
                batch = gather(coded, places)
                use(batch.source, self._sieve_each(share, batch, stop))

        _in_threads(run, len(self.trees), self.n_jobs)

    def sharing_rows(self, use: Callable[[Selection, Sorted], None]) -> None:
        """Call `use(rows, found)` for each batch; a thread has batches of its own."""
        batches, coded = self._prepare(effective_n_jobs(self.n_jobs))

        def run(share: slice, stop: Event) -> None:
            for part in batches[share]:
                batch = gather(coded, np.arange(part.start, part.stop))
                use(batch.source, self._sieve_each(slice(None), batch, stop))

        _in_threads(run, len(batches), self.n_jobs)

    def _prepare(self, n_threads: int) -> tuple[list[slice], Coded]:
        box = read_only(self.box)
        regions, batches = divide(self.X, box, len(self.trees), n_threads)
        return batches, encode(self.X, box, regions)

    def _sieve_each(self, share: slice, batch: Batch, stop: Event) -> Sorted:
        for index in range(len(self.trees))[share]:
            if stop.is_set():
                raise InterruptedError
            yield index, sieve(self.trees[index], batch)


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
