"""A regular grid on the torus, shifted at random: a partition of the cube, and bins that wrap."""

import numpy as np

from rtree._arguments import Floats
from rtree.partition import Cut, Partition, Tree


def shifted_grid(n_bins: int, dim: int, rng: np.random.Generator) -> Partition:
    """Cut each axis at (shift + i) / n_bins. A bin that wraps is in pieces: see `pool_pieces`."""
    shifts = rng.random((dim, 1))
    edges = np.pad((shifts + np.arange(n_bins)) / n_bins, [(0, 0), (1, 1)], constant_values=(0, 1))
    edges = edges.tolist()
    # An entry says: this leaf spans edges `first` to `last` of this axis, and all of later axes.
    uncut = [(0, 0, 0, n_bins + 1)]

    def at_the_middle_edge(tree: Tree, rng: np.random.Generator) -> Cut:
        leaf, axis, first, last = uncut.pop()
        middle, along = (first + last) // 2, edges[axis]
        for part, start, end in (leaf, first, middle), (tree.n_leaves, middle, last):
            if end - start > 1:
                uncut.append((part, axis, start, end))
            elif axis + 1 < dim:
                uncut.append((part, axis + 1, 0, n_bins + 1))
        return leaf, axis, (along[middle] - along[first]) / (along[last] - along[first])

    return Partition((n_bins + 1) ** dim - 1, dim, rule=at_the_middle_edge, seed=rng)


def pool_pieces(grid: Partition, totals: Floats, *, divide: bool) -> Floats:
    """Give each piece the totals of its whole bin, or if `divide` an equal share of them."""
    low, high = grid.corners()
    n_bins = round((grid.n_cuts + 1) ** (1 / grid.dim)) - 1
    first_edge = high[0]  # cell 0 holds the origin
    places = np.floor(((low + high) / 2 - first_edge) * n_bins).astype(np.intp) % n_bins
    bins = places @ n_bins ** np.arange(grid.dim)
    pooled = np.column_stack([np.bincount(bins, column)[bins] for column in totals.T])
    return pooled / np.bincount(bins)[bins, None] if divide else pooled
