"""The gaps from a point to its cell's faces, drawn without growing the rest of the tree.

Each sampler gives every row of `points` a tree of its own. It returns the gaps below, the gaps
above and the number of cuts on each axis, all in the shape of `points`.
"""

from collections.abc import Iterator

import numpy as np

from rtree._arguments import Floats, Integers
from rtree.simulate._growth import MAX_CUTS

_Gaps = tuple[Floats, Floats, Integers]


def gaps_after_cuts(
    points: Floats, n_cuts: int, rng: np.random.Generator, *, halving: bool
) -> _Gaps:
    """Cut uniform leaves on uniform axes: in the middle if `halving`, else at uniform points."""
    axis_cuts = spread_over_axes(_depths(n_cuts, len(points), rng), points.shape[1], rng)
    if halving:
        sides = 0.5**axis_cuts
        below = np.fmod(points, sides)  # exact
        # A point on a cut belongs to the lower cell, and so lies on that cell's upper face.
        below = np.where((below == 0) & (points > 0), sides, below)
        return below, sides - below, axis_cuts
    order = CutOrder(axis_cuts)
    below = order.arrange(points)
    above = 1 - below
    for n in order.rounds():
        cut_gaps(below[:n], above[:n], positive_uniforms(n, rng))
    return order.restore(below), order.restore(above), axis_cuts


def mondrian_gaps(points: Floats, lifetime: float, rng: np.random.Generator) -> _Gaps:
    """Cut each gap, independently, at a rate equal to its length: about log(lifetime) rounds."""
    gaps = np.concatenate([points.ravel(), 1 - points.ravel()])
    cuts = np.zeros(gaps.size, dtype=np.int64)
    active, time_left = np.arange(gaps.size), np.full(gaps.size, lifetime)
    while active.size:
        lengths, waits = gaps[active], rng.standard_exponential(active.size)
        in_time = waits < lengths * time_left  # no division, since a gap at a face is 0
        active, lengths = active[in_time], lengths[in_time]
        time_left = time_left[in_time] - waits[in_time] / lengths
        gaps[active] = lengths * positive_uniforms(active.size, rng)
        cuts[active] += 1
    below, above = gaps.reshape(2, *points.shape)
    return below, above, cuts.reshape(2, *points.shape).sum(axis=0)


def _depths(n_cuts: int, size: int, rng: np.random.Generator) -> Integers:
    depths = np.zeros(size, dtype=np.int64)
    step = np.ones(size)
    while (cut := step <= float(n_cuts)).any():
        depths += cut
        # The cap keeps finished draws finite while the others catch up.
        step = np.minimum(np.floor(step / positive_uniforms(size, rng)) + 1, 2.0 * MAX_CUTS)
    return depths


def spread_over_axes(depths: Integers, dim: int, rng: np.random.Generator) -> Integers:
    """Give each cut a uniform axis, and count the cuts on each axis."""
    if dim == 1:
        return depths[:, None]
    slots = np.repeat(np.arange(depths.size) * dim, depths)
    slots += rng.integers(dim, size=slots.size)
    return np.bincount(slots, minlength=depths.size * dim).reshape(-1, dim)


def positive_uniforms(n: int, rng: np.random.Generator) -> Floats:
    """Draw from (0, 1], so that no length becomes zero."""
    return 1 - rng.random(n)


def cut_gaps(below: Floats, above: Floats, fractions: Floats) -> None:
    """Cut each side once, in place. With uniform `fractions` the cut is uniform on the side.

    Lay the two gaps end to end, each starting from the point. The cut shortens the one it lands
    in. Only lengths appear, so their relative accuracy is the same at every scale.
    """
    position = fractions * (below + above)
    past_below = position - below
    np.minimum(below, position, out=below)
    above[:] = np.where(past_below > 0, past_below, above)


class CutOrder:
    """Sides sorted by their number of cuts, so that each round works on a leading slice."""

    def __init__(self, cuts: Integers) -> None:
        self._shape = cuts.shape
        # NumPy sorts 16-bit keys by radix; no depth comes near 2**15.
        self._order = np.argsort(-cuts.ravel().astype(np.int16), kind="stable")
        self._still_cut = cuts.size - np.cumsum(np.bincount(cuts.ravel()))[:-1]

    def rounds(self) -> Iterator[int]:
        """Yield the number of sides that get a first cut, a second, and so on."""
        return iter(self._still_cut.tolist())

    def arrange(self, values: Floats) -> Floats:
        """Return a flat, sorted copy."""
        return values.ravel()[self._order]

    def restore(self, arranged: Floats) -> Floats:
        """Undo `arrange`."""
        values = np.empty_like(arranged)
        values[self._order] = arranged
        return values.reshape(self._shape)
