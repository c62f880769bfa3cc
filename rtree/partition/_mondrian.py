"""The cuts of the Mondrian process, in O(k (log k + d)) time."""

import math

import numpy as np

from rtree._memory import require_memory
from rtree.partition._checks import BYTES_PER_CUT, GROWING_BYTES_PER_CUT
from rtree.partition._compile import kernel
from rtree.partition._kernels import MAX_CUTS, Floats, Indices

_BYTES_OF_RATES = 32  # For each cut, in the tree of sums.


def mondrian_cuts(
    n_cuts: int | None, lifetime: float | None, box: Floats, rng: np.random.Generator
) -> tuple[Indices, Indices, Floats]:
    """Each cut's leaf, axis and fraction, until `n_cuts` or `lifetime`, whichever comes first."""
    # Sides in units of the longest, and time to match, so that no sum of them overflows.
    half_sides = box[1] / 2 - box[0] / 2
    longest = float(half_sides.max())
    sides = half_sides / longest if longest else half_sides
    end = math.inf if lifetime is None else 2 * (lifetime * longest)
    most = size = MAX_CUTS if n_cuts is None else n_cuts
    request = f"The Mondrian rule with n_cuts={n_cuts}, lifetime={lifetime} and dim={len(sides)}"
    if end < math.inf:
        mean_cells = math.prod(1 + end * side for side in sides.tolist())
        size = int(min(most, 2 * mean_cells + 16))
    draws = np.empty((0, 3))
    while True:
        per_cut = BYTES_PER_CUT + GROWING_BYTES_PER_CUT + _BYTES_OF_RATES + 8 * len(sides)
        require_memory(size * per_cut, request)
        # More draws continue the same process, so a run that uses them all up can start again.
        draws = np.concatenate([draws, rng.random((size - len(draws), 3))])
        leaves, axes = _run(draws, sides, end)
        if len(leaves) < size or size == n_cuts:
            return leaves, axes, draws[: len(leaves), 1].copy()
        if size == MAX_CUTS:
            raise ValueError(f"{request} makes more than the limit of {MAX_CUTS} cuts.")
        size = min(most, 2 * size)


@kernel
def _run(draws: Floats, box_sides: Floats, end: float) -> tuple[Indices, Indices]:
    """A row's three numbers in [0, 1) pick the side, the point on it and the wait before it."""
    n_draws, dim = len(draws), len(box_sides)
    leaves, axes = np.empty(n_draws, np.uint32), np.empty(n_draws, np.uint32)
    sides = np.empty((n_draws + 1, dim))
    # A binary tree of sums: rates[first + j] is leaf j's, and rates[v] adds those at 2v and 2v + 1.
    first = 1
    while first <= n_draws:
        first *= 2
    rates = np.zeros(2 * first)
    for axis in range(dim):
        sides[0, axis] = box_sides[axis]
    _set_rate(rates, sides, 0)
    time = 0.0
    for cut in range(n_draws):
        if not rates[1] > 0:  # The box is a point.
            return leaves[:cut], axes[:cut]
        if end < np.inf:
            time -= np.log1p(-draws[cut, 2]) / rates[1]
            if time >= end:
                return leaves[:cut], axes[:cut]
        # Whatever the rounding, neither search ends on a rate of 0.
        rest, node = draws[cut, 0] * rates[1], 1
        while node < first:
            lower = rates[2 * node]
            upper = (rest >= lower) & (rates[2 * node + 1] > 0)
            rest, node = rest - upper * lower, 2 * node + upper
        leaf, chosen = node - first, 0
        for axis in range(dim):
            side = sides[leaf, axis]
            chosen = axis if (rest >= 0) & (side > 0) else chosen
            rest -= side
            sides[cut + 1, axis] = side
        sides[leaf, chosen] *= draws[cut, 1]
        sides[cut + 1, chosen] *= 1 - draws[cut, 1]
        _set_rate(rates, sides, leaf)
        _set_rate(rates, sides, cut + 1)
        leaves[cut], axes[cut] = leaf, chosen
    return leaves, axes


@kernel
def _set_rate(rates: Floats, sides: Floats, leaf: int) -> None:
    """Add the sums up afresh: adding a difference would let errors pile up."""
    node, rate = len(rates) // 2 + leaf, 0.0
    for axis in range(sides.shape[1]):
        rate += sides[leaf, axis]
    while node:
        rates[node] = rate
        rate += rates[node ^ 1]
        node //= 2
