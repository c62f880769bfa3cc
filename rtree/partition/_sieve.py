"""Sort a large batch of points into cells, a node at a time instead of a point at a time.

A node splits the list of the rows that reached it, eight rows a step, by comparing 16-bit codes
of their coordinates. Coding keeps order, so unequal codes decide a comparison exactly; equal codes
are settled by the coordinates themselves. The cells are those of `_kernels.locate`, for less work
once several trees share one batch. The tree must have passed `is_sound`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rtree.partition._compile import kernel
from rtree.partition._kernels import Floats, Indices, Nodes
from rtree.partition._lanes import LANES, SHUFFLES, compare, count_bits, pack

Rows = NDArray[np.uint16]

MAX_ROWS = 2**16  # Rows are numbered in 16 bits.
_u = np.uint64  # Unsigned indices spare Numba its test for negative ones.


class Regions(NamedTuple):
    """The region of each row, and the number of rows in each region."""

    of_row: NDArray[np.uint8]
    sizes: NDArray[np.intp]


class Coded(NamedTuple):
    """Points, and the codes of their coordinates, sorted by region: codes[i] is for X[order[i]]."""

    X: Floats
    order: NDArray[np.intp]
    codes: NDArray[np.int16]
    origin: Floats
    scale: Floats


class Batch(NamedTuple):
    """The 1 to MAX_ROWS points X[source], with their codes, one axis after another."""

    X: Floats
    source: NDArray[np.intp]
    codes: NDArray[np.int16]
    origin: Floats
    scale: Floats
    least_code: NDArray[np.int16]
    greatest_code: NDArray[np.int16]


# (cells, edges, rows): the cells that hold a point; cells[g] holds rows[edges[g] : edges[g + 1]].
# A plain tuple, because Numba is slow to return a named one.
Groups = tuple[Indices, Indices, Rows]


@kernel
def _code(value: float, origin: float, scale: float) -> np.int16:
    """A non-decreasing function of `value`, for any finite origin and finite, positive scale."""
    return np.int16(min(max((value - origin) * scale, -32768.0), 32767.0))


@kernel
def encode(X: Floats, box: Floats, regions: Regions) -> Coded:
    """Code the points. Any `box` gives the right cells; the box that was cut gives them fastest."""
    dim = X.shape[1]
    # Repeated for a run of rows, the origins and scales allow one long loop, which vectorises.
    rows_in_run = max(1, 512 // dim)
    run = dim * rows_in_run
    origin, scale = np.zeros(run), np.ones(run)
    for i in range(run):
        half_side = box[1, i % dim] / 2 - box[0, i % dim] / 2
        if 1e-300 < half_side < np.inf:
            origin[i], scale[i] = box[0, i % dim] + half_side, 32767 / half_side
    # Reading X in order and scattering its codes is far faster than picking rows out of it.
    order, codes = np.empty(len(X), np.intp), np.empty(X.shape, np.int16)
    next_place, coded = regions.sizes.cumsum() - regions.sizes, np.empty(run, np.int16)
    for start in range(0, len(X), rows_in_run):
        values = X[start : start + rows_in_run].ravel()
        for i in range(len(values)):
            coded[i] = _code(values[i], origin[i], scale[i])
        for row in range(_u(len(values) // dim)):
            region = regions.of_row[_u(start) + row]
            place = _u(next_place[region])
            next_place[region] += 1
            order[place] = _u(start) + row
            for axis in range(_u(dim)):
                codes[place, axis] = coded[row * _u(dim) + axis]
    return Coded(X, order, codes, origin, scale)


@kernel
def gather(coded: Coded, places: NDArray[np.intp]) -> Batch:
    """The batch of the rows coded.order[places]."""
    X, order, all_codes, origin, scale = coded
    source = np.empty(len(places), np.intp)
    for row in range(len(places)):
        source[row] = order[_u(places[row])]
    n_rows, dim = len(source), X.shape[1]
    codes = np.empty(dim * n_rows, np.int16)
    tile = max(32, 2048 // dim)  # Transposing in tiles keeps the rows in the cache.
    for start in range(0, n_rows, tile):
        for axis in range(dim):
            offset = _u(axis * n_rows)
            for row in range(_u(start), _u(min(start + tile, n_rows))):
                codes[offset + row] = all_codes[_u(places[row]), _u(axis)]
    least, greatest = np.empty(dim, np.int16), np.empty(dim, np.int16)
    for axis in range(dim):
        low = high = codes[axis * n_rows]
        for i in range(_u(axis * n_rows), _u((axis + 1) * n_rows)):
            low, high = min(low, codes[i]), max(high, codes[i])
        least[axis], greatest[axis] = low, high
    return Batch(X, source, codes, origin, scale, least, greatest)


@kernel
def sieve(tree: Nodes, batch: Batch) -> Groups:
    """Group the batch's rows, numbered from 0, by cell. Each group is in increasing order."""
    threshold, axes, left, cell = tree
    X, source, codes, origin, scale, least_code, greatest_code = batch
    n_rows, lanes = _u(len(source)), _u(LANES)
    # A list is split between the two halves of `rows`: the lower part stays, and the upper part
    # moves to the same place in the other half. Steps of eight overrun a list's end, which is
    # harmless: upper parts are finished first, each half is padded, and every entry is some row.
    half = n_rows + lanes
    rows = np.zeros(_u(2) * half, np.uint16)
    for i in range(n_rows):
        rows[i] = i
    masks = np.empty(half // lanes, np.uint8)
    most_groups = min(len(source), len(left))
    waiting = np.empty((most_groups + 1, 3), np.uint64)
    cells, edges = np.empty(most_groups, np.uint32), np.zeros(most_groups + 1, np.uint32)
    grouped = np.empty(half, np.uint16)

    node, start, size = _u(0), _u(0), n_rows
    n_waiting = n_groups = n_grouped = _u(0)
    while True:
        n_steps = (size + lanes - _u(1)) // lanes
        if size and left[node] != node:
            axis, point = axes[node], threshold[node]
            cut, column = _code(point, origin[axis], scale[axis]), axis * n_rows
            if (cut < least_code[axis]) | (cut > greatest_code[axis]):  # It misses the batch.
                node = left[node] + _u(cut < least_code[axis])
                continue
            n_upper = mask = _u(0)
            for step in range(n_steps):
                mask = compare(codes, column, rows, start + step * lanes, cut)
                if mask >> lanes:
                    tied, mask = mask >> lanes, mask & _u(255)
                    for lane in range(lanes):
                        if tied >> lane & _u(1):
                            row = _u(source[rows[start + step * lanes + lane]])
                            mask |= _u(X[row, axis] > point) << lane
                masks[step] = mask
                n_upper += count_bits(mask)
            # The lanes past the end count as upper rows, which puts them last.
            padded = (mask | _u(255) << (size + lanes - n_steps * lanes)) & _u(255)
            masks[n_steps - _u(1)] = padded
            n_lower = n_steps * lanes - (n_upper + count_bits(padded ^ mask))

            upper_start = (start + half if start < half else start - half) + n_lower
            lower, upper = start, upper_start
            for step in range(n_steps):
                mask, at = _u(masks[step]), start + step * lanes
                pack(rows, at, rows, upper, SHUFFLES, (mask ^ _u(255)) * _u(16))
                pack(rows, at, rows, lower, SHUFFLES, mask * _u(16))
                upper += count_bits(mask)
                lower += lanes - count_bits(mask)
            waiting[n_waiting, 0] = left[node]
            waiting[n_waiting, 1], waiting[n_waiting, 2] = start, n_lower
            n_waiting += _u(n_lower > 0)
            node, start, size = left[node] + _u(1), upper_start, size - n_lower
            continue
        if size:
            for step in range(n_steps):
                pack(rows, start + step * lanes, grouped, n_grouped + step * lanes, SHUFFLES, 0)
            n_grouped += size
            cells[n_groups], edges[n_groups + _u(1)] = cell[node], n_grouped
            n_groups += _u(1)
        if not n_waiting:
            return cells[:n_groups], edges[: n_groups + _u(1)], grouped[:n_rows]
        n_waiting -= _u(1)
        node, start, size = waiting[n_waiting, 0], waiting[n_waiting, 1], waiting[n_waiting, 2]
