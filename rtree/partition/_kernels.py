"""The compiled kernels: grow a tree, and walk points down it.

They can be called from Python or from other compiled code, and they check nothing: a tree from
anywhere but `link` must pass `is_sound` first. They share one file because Numba's cache does not
notice when a function in another file changes.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rtree.partition._compile import kernel

Floats = NDArray[np.float64]
Indices = NDArray[np.uint32]

MAX_CUTS = 2**31 - 1  # Nodes are numbered in 32 bits.
_BLOCK = 512


class Nodes(NamedTuple):
    """A tree of k cuts as four arrays over its 2k + 1 nodes.

    A point at node v moves to ``left[v] + (x[axis[v]] > threshold[v])``, a later node. A leaf is
    its own left child and has an infinite threshold, so a point that has arrived stays where it
    is, and a step needs no branch. The lower part of a cut cell keeps the cell's number; the upper
    part of cut i = 1..k is cell i.
    """

    threshold: Floats
    axis: Indices
    left: Indices
    cell: Indices


@kernel
def grow(draws: Floats, low: Floats, high: Floats) -> Nodes:
    """Cut the box [low, high] once for each row of `draws`, in O(k + d) time and memory.

    A row holds three numbers in [0, 1), which pick the leaf, the axis and the point on the side.
    """
    leaves, axes = np.empty(len(draws), np.uint32), np.empty(len(draws), np.uint32)
    for cut in range(len(draws)):
        leaves[cut], axes[cut] = int(draws[cut, 0] * (cut + 1)), int(draws[cut, 1] * len(low))
    tree = link(leaves, axes, draws[:, 2].copy())
    place_cuts(tree, low, high)
    return tree


@kernel
def link(leaves: Indices, axes: Indices, thresholds: Floats) -> Nodes:
    """The tree in which cut i + 1 divides cell leaves[i] across axes[i] at thresholds[i]."""
    n_nodes = 2 * len(leaves) + 1
    tree = Nodes(
        np.full(n_nodes, np.inf),
        np.zeros(n_nodes, np.uint32),
        np.empty(n_nodes, np.uint32),
        np.zeros(n_nodes, np.uint32),
    )
    for node in range(n_nodes):
        tree.left[node] = node
    parents = _find_parents(leaves)
    # Renumber the nodes depth-first, upper side first, so that a walk reads memory in order.
    # That takes the number of cuts at or below each node.
    n_below = np.zeros(n_nodes, np.uint32)
    for cut in range(len(leaves), 0, -1):
        n_below[parents[cut]] = 1 + n_below[2 * cut - 1] + n_below[2 * cut]
    place = np.empty((n_nodes, 2), np.uint32)  # A node's number, and its left child's if it is cut.
    place[0, 0], place[0, 1] = 0, 1
    for cut in range(1, len(leaves) + 1):
        node, lower = place[parents[cut], 0], place[parents[cut], 1]
        place[2 * cut - 1, 0], place[2 * cut - 1, 1] = lower, lower + 2 + 2 * n_below[2 * cut]
        place[2 * cut, 0], place[2 * cut, 1] = lower + 1, lower + 2
        tree.axis[node] = axes[cut - 1]
        tree.threshold[node] = thresholds[cut - 1]
        tree.left[node] = lower
        tree.cell[lower], tree.cell[lower + 1] = leaves[cut - 1], cut
    return tree


@kernel
def _find_parents(leaves: Indices) -> Indices:
    """The node that each cut i = 1..k divides, if cut i makes the nodes 2i - 1 and 2i."""
    parents = np.zeros(len(leaves) + 1, np.uint32)
    leaf_of_cell = np.zeros(len(leaves) + 1, np.uint32)
    for cut in range(1, len(leaves) + 1):
        cell = leaves[cut - 1]
        parents[cut] = leaf_of_cell[cell]
        leaf_of_cell[cell], leaf_of_cell[cut] = 2 * cut - 1, 2 * cut
    return parents


@kernel
def place_cuts(tree: Nodes, box_low: Floats, box_high: Floats) -> None:
    """Turn each threshold from a fraction of its cell's side into a coordinate.

    A depth-first walk edits one box in place, where a box for each leaf would cost O(k d).
    """
    low, high = box_low.copy(), box_high.copy()
    restore_only = -1
    # An entry says: set this axis's side, then visit this node.
    stack: list[tuple[Any, float, float, Any]] = [(0, low[0], high[0], 0)]
    while stack:
        changed, start, end, node = stack.pop()
        low[changed], high[changed] = start, end
        if node == restore_only or tree.left[node] == node:
            continue
        axis, lower = np.int64(tree.axis[node]), np.int64(tree.left[node])
        start, end, fraction = low[axis], high[axis], tree.threshold[node]
        # Unlike end - start, this form cannot overflow.
        point = min(max((1 - fraction) * start + fraction * end, start), end)
        # A cut on the box's upper face, as on a constant feature, must not separate the points
        # beyond that face from the points on it.
        tree.threshold[node] = point if point < box_high[axis] else np.inf
        stack.append((axis, start, end, restore_only))
        stack.append((axis, start, point, lower))
        stack.append((axis, point, end, lower + 1))


@kernel
def is_sound(tree: Nodes, dim: int) -> bool:
    """Whether every walk stays within arrays of equal, odd length, and ends at a leaf."""
    n_nodes = len(tree.left)
    sound = True
    for node in range(n_nodes):
        left, threshold = tree.left[node], tree.threshold[node]
        stays = (left == node) & (threshold == np.inf)
        descends = (node < left) & (left < n_nodes - 1) & (threshold > -np.inf)
        sound &= (stays | descends) & (tree.axis[node] < dim) & (tree.cell[node] <= n_nodes // 2)
    return sound


@kernel
def corners(tree: Nodes, box_low: Floats, box_high: Floats) -> tuple[Floats, Floats]:
    """The lower and upper corners of all cells, each of shape (k + 1, d)."""
    shape = (len(tree.left) // 2 + 1, len(box_low))
    low, high = np.zeros(shape), np.zeros(shape)
    for axis in range(len(box_low)):
        low[0, axis], high[0, axis] = box_low[axis], box_high[axis]
    for node in range(len(tree.left)):
        if tree.left[node] != node:
            lower, upper = tree.cell[node], tree.cell[tree.left[node] + 1]
            for axis in range(len(box_low)):
                low[upper, axis], high[upper, axis] = low[lower, axis], high[lower, axis]
            cut = tree.axis[node]
            high[lower, cut] = low[upper, cut] = min(tree.threshold[node], box_high[cut])
    return low, high


@kernel
def sides(tree: Nodes, fractions: Floats, box_sides: Floats, in_logs: bool) -> Floats:
    """The sides of all cells, or their logarithms, if cut i fell at fractions[i - 1] of its side.

    Products stay accurate in a deep cell, where high - low has rounded to 0.
    """
    found = np.zeros((len(tree.left) // 2 + 1, len(box_sides)))
    for axis in range(len(box_sides)):
        found[0, axis] = np.log(box_sides[axis]) if in_logs else box_sides[axis]
    for node in range(len(tree.left)):
        if tree.left[node] != node:
            lower, upper = tree.cell[node], np.int64(tree.cell[tree.left[node] + 1])
            for axis in range(len(box_sides)):
                found[upper, axis] = found[lower, axis]
            cut, fraction = tree.axis[node], fractions[upper - 1]
            if in_logs:
                found[lower, cut] += np.log(fraction)
                found[upper, cut] += np.log1p(-fraction)
            else:
                found[lower, cut] *= fraction
                found[upper, cut] *= 1 - fraction
    return found


@kernel
def depths(tree: Nodes) -> NDArray[np.int64]:
    """The number of cuts that made each cell."""
    found = np.zeros(len(tree.left) // 2 + 1, np.int64)
    for node in range(len(tree.left)):
        if tree.left[node] != node:
            found[tree.cell[node]] += 1
            found[tree.cell[tree.left[node] + 1]] = found[tree.cell[node]]
    return found


@kernel
def locate(tree: Nodes, X: Floats, cells: Indices) -> None:
    """Write the cell of each row of the C-contiguous `X` into `cells`.

    A block of rows steps down together, so the processor overlaps their walks.
    """
    threshold, axis, left, cell = tree
    dim = np.uint64(X.shape[1])  # Unsigned indices spare Numba its test for negative ones.
    usual_depth = int(np.log(len(left)))
    walking = np.empty(_BLOCK, np.uint32)
    for start in range(0, len(X), _BLOCK):
        block, at = X[start : start + _BLOCK].ravel(), cells[start : start + _BLOCK]
        n_walking = np.uint64(len(at))
        for row in range(n_walking):
            walking[row], at[row] = row, 0
        for _ in range(usual_depth):
            for row in range(n_walking):
                node = at[row]
                at[row] = left[node] + (block[row * dim + axis[node]] > threshold[node])
        while n_walking:
            n_deeper = np.uint64(0)
            for i in range(n_walking):
                row = walking[i]
                walking[n_deeper] = row
                n_deeper += np.uint64(left[at[row]] != at[row])
            n_walking = n_deeper
            for _ in range(3):
                for i in range(n_walking):
                    row, node = walking[i], at[walking[i]]
                    at[row] = left[node] + (block[row * dim + axis[node]] > threshold[node])
        for row in range(len(at)):
            at[row] = cell[at[row]]
