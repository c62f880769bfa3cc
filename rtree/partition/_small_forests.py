"""The hard vote of many small trees in one compiled loop, where Python would cost the most."""

import numpy as np

from rtree.partition._compile import kernel
from rtree.partition._counting import winners
from rtree.partition._kernels import Floats, grow, locate


@kernel
def poll_uniform_trees(draws: Floats, X: Floats, labels: np.ndarray, votes: Floats) -> None:
    """Grow a tree on the unit cube from each draws[t], as `Partition` does. It checks nothing.

    The first rows of X have `labels`. The tree adds its vote at the i-th of the rest to votes[i].
    """
    low, high = np.zeros(X.shape[1]), np.ones(X.shape[1])
    cells = np.empty(len(X), np.uint32)
    for t in range(len(draws)):
        locate(grow(draws[t], low, high), X, cells)
        counts = np.zeros((draws.shape[1] + 1, votes.shape[1]))
        for i in range(len(labels)):
            counts[cells[i], labels[i]] += 1
        chosen = winners(counts)
        for i in range(len(votes)):
            votes[i, chosen[cells[len(labels) + i]]] += 1
