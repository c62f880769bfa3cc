"""A finite-sample interval for the mean of independent values in [0, 1].

If the mean is m, then for any stake s in [0, 1] the wealth prod(1 - s + s x_i / m) is nonnegative
with expectation 1, and so is its average over a fixed list of stakes. By Markov's inequality the
average exceeds 2/alpha with probability at most alpha/2. It falls as m grows, so the means that it
rules out are those below one root. Applying this to 1 - x gives the upper end.
"""

import math

import numpy as np
from scipy.special import expit

from rtree._arguments import Floats

_KNOTS = 128
_STAKE_STEP = 0.4  # in log odds
_BISECTIONS = 32


def betting_interval(values: Floats, alpha: float) -> tuple[float, float]:
    """Return the ends of a two-sided interval at level `alpha` for the mean of `values`."""
    knots, counts = _condense(values)
    stakes = np.append(expit(np.arange(-math.log(values.size), 4, _STAKE_STEP)), 1)
    threshold = math.log(2 * stakes.size / alpha)
    centre = float(values.mean())
    below = _margin(knots - centre, counts, centre, stakes, threshold)
    above = _margin(centre - knots, counts, 1 - centre, stakes, threshold)
    return centre - below, centre + above


def _condense(values: Floats) -> tuple[Floats, Floats]:
    """Share each value between two neighbouring knots, keeping its mean.

    Log wealth is concave in each value, so this can only lower it and widen the interval.
    """
    ordered = np.sort(values)
    quantiles = ordered[np.linspace(0, ordered.size - 1, _KNOTS).astype(np.intp)]
    knots = np.unique(np.append(quantiles, np.linspace(ordered[0], ordered[-1], _KNOTS)))
    starts = np.searchsorted(ordered, knots)
    counts = np.diff(starts, append=ordered.size).astype(np.float64)
    for left in range(knots.size - 1):
        between = ordered[starts[left] : starts[left + 1]]
        moved = (between - knots[left]).sum() / (knots[left + 1] - knots[left])
        counts[left] -= moved
        counts[left + 1] += moved
    return knots[counts > 0], counts[counts > 0]


def _margin(
    deviations: Floats, counts: Floats, room: float, stakes: Floats, threshold: float
) -> float:
    """How far below the sample mean, which is `room` above zero, a mean is first ruled out."""

    def ruled_out(margin: float) -> bool:
        returns = np.maximum((deviations + margin) / (room - margin), -1)
        with np.errstate(divide="ignore"):  # an all-in stake on a value of 0 loses everything
            log_wealth = (np.log1p(np.outer(stakes, returns)) * counts).sum(axis=1)
        return bool(np.logaddexp.reduce(log_wealth) >= threshold)

    kept, excluded = room * 1e-15, room
    if kept < np.finfo(np.float64).tiny:
        return room
    for _ in range(_BISECTIONS):
        middle = math.sqrt(kept) * math.sqrt(excluded)
        kept, excluded = (kept, middle) if ruled_out(middle) else (middle, excluded)
    return excluded
