"""Divide a sample into batches for the sieve. Any division gives the same cells."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from rtree.partition._compile import kernel
from rtree.partition._kernels import Floats
from rtree.partition._sieve import MAX_ROWS, Regions

_REGION_ROWS = 40_000  # The codes of a batch this size stay in a core's own cache.
_MOST_HALVINGS = 8
_TREES_TO_REPAY_SORTING = 6


def divide(X: Floats, box: Floats, n_trees: int, n_threads: int = 1) -> tuple[Regions, list[slice]]:
    """Each row's region, and slices of the rows in order of region that `n_threads` can share.

    Most cuts miss a batch of neighbours altogether, and pass it on at no cost. So a large sample
    that many trees will see is first sorted by region.
    """
    if len(X) <= 2 * MAX_ROWS or n_trees < _TREES_TO_REPAY_SORTING:
        batches = _even_slices(0, len(X), min(n_threads, len(X))) if len(X) else []
        return Regions(np.zeros(len(X), np.uint8), np.array([len(X)], np.intp)), batches
    halvings = min((len(X) // _REGION_ROWS).bit_length(), _MOST_HALVINGS)
    regions = Regions(*_find_regions(X, box, halvings))
    batches, start = [], 0
    for end in regions.sizes.cumsum().tolist():
        # A thin region joins the next one.
        if end - start >= _REGION_ROWS // 4 or start < end == len(X):
            batches += _even_slices(start, end, 1)
            start = end
    return regions, batches


def _even_slices(start: int, end: int, at_least: int) -> list[slice]:
    n_parts = max(-(-(end - start) // MAX_ROWS), at_least)
    edges = [start + (end - start) * part // n_parts for part in range(n_parts + 1)]
    return [slice(*ends) for ends in pairwise(edges)]


@kernel
def _find_regions(
    X: Floats, box: Floats, halvings: int
) -> tuple[NDArray[np.uint8], NDArray[np.intp]]:
    """Halve the box along each axis in turn; give each row's region, and each region's size."""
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
    sizes = np.zeros(2**_MOST_HALVINGS, np.intp)
    for region in regions:
        sizes[region] += 1
    return regions, sizes
