"""Divide a sample into batches for the sieve. Any division gives the same cells."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from rtree.partition._compile import kernel
from rtree.partition._kernels import Floats
from rtree.partition._sieve import MAX_ROWS

Selection = slice | NDArray[np.intp]

_REGION_ROWS = 40_000  # The codes of a batch this size stay in a core's own cache.
_MOST_HALVINGS = 8
_TREES_TO_REPAY_SORTING = 6


def divide(X: Floats, box: Floats, n_trees: int, n_threads: int = 1) -> list[Selection]:
    """Batches that hold each row once, and that `n_threads` threads can share.

    Most cuts miss a batch of neighbours altogether, and pass it on at no cost. So a large sample
    that many trees will see is first sorted by region.
    """
    if not len(X):
        return []
    if len(X) <= 2 * MAX_ROWS or n_trees < _TREES_TO_REPAY_SORTING:
        return list(_even_slices(0, len(X), min(n_threads, len(X))))
    halvings = min((len(X) // _REGION_ROWS).bit_length(), _MOST_HALVINGS)
    order, ends = _sort_by_region(X, box, halvings)
    batches: list[Selection] = []
    start = 0
    for end in ends.tolist():
        # A thin region joins the next one.
        if end - start >= _REGION_ROWS // 4 or start < end == len(X):
            batches += [order[part] for part in _even_slices(start, end, 1)]
            start = end
    return batches


def _even_slices(start: int, end: int, at_least: int) -> list[slice]:
    n_parts = max(-(-(end - start) // MAX_ROWS), at_least)
    edges = [start + (end - start) * part // n_parts for part in range(n_parts + 1)]
    return [slice(*ends) for ends in pairwise(edges)]


@kernel
def _sort_by_region(
    X: Floats, box: Floats, halvings: int
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Halve the box along each axis in turn; give the rows region by region, and each one's end."""
    dim = X.shape[1]
    regions = np.zeros(len(X), np.uint8)
    for start in range(0, len(X), 512):
        for axis in range(min(dim, halvings)):
            n_slabs = 1 << (halvings - axis + dim - 1) // dim
            low, side = box[0, axis], box[1, axis] - box[0, axis]
            if not 1e-300 < side < np.inf:
                continue
            scale = n_slabs / side
            for row in range(np.uint64(start), np.uint64(min(start + 512, len(X)))):
                slab = min(max((X[row, np.uint64(axis)] - low) * scale, 0.0), n_slabs - 1.0)
                regions[row] = regions[row] * n_slabs + int(slab)
    position = np.zeros(2**_MOST_HALVINGS + 1, np.intp)
    for region in regions:
        position[region + 1] += 1
    for later in range(1, len(position)):
        position[later] += position[later - 1]
    order = np.empty(len(X), np.intp)
    for row, region in enumerate(regions):
        order[position[region]] = row
        position[region] += 1
    return order, position
