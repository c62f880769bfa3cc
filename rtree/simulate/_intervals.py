"""Estimates of a probability, a mean and a variance from independent draws."""

import math

import numpy as np
from numpy.typing import ArrayLike

from rtree._arguments import Floats, checked_alpha, finite_array
from rtree.simulate._betting import betting_interval
from rtree.simulate._estimate import DEFAULT_ALPHA, Estimate
from rtree.simulate._quantiles import beta_lower, beta_upper, normal_upper, student_upper

_MIN_NORMAL_SAMPLE = 500
_DRAWS_PER_SQUARED_SKEW = 25  # Cochran's rule for when a sample mean is close to normal
_ROUNDING = 1e-12  # values may overstep `within` by this share of its length
_SAFE_EXPONENT = 200  # from 2**-200 to 2**200, squares and their sums are far from a float's limits
_USE_WITHIN = "or pass within=(low, high) if the values are bounded"


def probability(events: ArrayLike, *, alpha: float = DEFAULT_ALPHA) -> Estimate:
    """Estimate a probability, with the exact binomial (Clopper-Pearson) interval.

    Parameters
    ----------
    events : array of bool, shape (n,)
        Whether the event happened in each of n independent trials. Masked ones are left out.
    alpha : float, default=1e-8
        The chance that the interval misses.

    Examples
    --------
    >>> probability(np.zeros(1000, dtype=bool))
    Estimate(mean=0, low=0, high=0.0189, alpha=1e-08)
    """
    alpha = checked_alpha(alpha)
    trials = _draws("events", events, keep_booleans=True)
    if trials.dtype != bool and ((trials != 0) & (trials != 1)).any():
        raise ValueError("events must be booleans; use mean() for other values")
    n, hits = trials.size, int(np.count_nonzero(trials))
    low = beta_lower(hits, n - hits + 1, alpha / 2) if hits else 0.0
    high = beta_upper(hits + 1, n - hits, alpha / 2) if hits < n else 1.0
    return Estimate(hits / n, low, high, alpha)


def mean(
    values: ArrayLike,
    *,
    within: tuple[float, float] | None = None,
    alpha: float = DEFAULT_ALPHA,
) -> Estimate:
    """Estimate E Z from independent draws of Z.

    Parameters
    ----------
    values : array, shape (n,)
        The draws. Masked ones are left out.
    within : (float, float), optional
        Bounds that Z is known to obey, not read off the sample. With them the interval is a
        betting bound, valid at every n. Without them it is Student's interval, widened for
        skewness, which needs n >= 500 and n >= 25 skewness^2.
    alpha : float, default=1e-8
        The chance that the interval misses.

    Examples
    --------
    >>> uniforms = np.random.default_rng(0).random(100_000)
    >>> estimate = mean(uniforms, within=(0, 1))
    >>> 1 / 2 in estimate, estimate.width < 0.02
    (True, True)
    """
    alpha = checked_alpha(alpha)
    draws = _draws("values", values)
    draws, bounds, scale = _rescaled(draws, within)
    if bounds is not None:
        return _bounded_mean(draws, *bounds, alpha) * scale
    _require_near_normal(draws, draws)
    centre, margin = float(draws.mean()), normal_margin(draws, alpha)
    return Estimate(centre, centre - margin, centre + margin, alpha, rigorous=False) * scale


def variance(
    values: ArrayLike,
    *,
    within: tuple[float, float] | None = None,
    alpha: float = DEFAULT_ALPHA,
) -> Estimate:
    """Estimate Var Z from independent draws of Z, without assuming that Z is normal.

    Parameters
    ----------
    values : array, shape (n,)
        The draws. Masked ones are left out.
    within : (float, float), optional
        Bounds that Z is known to obey. With them the interval is valid at every n: it is that of
        `mean` for (Z - Z')^2 / 2 over disjoint pairs. Without them it is a normal interval for
        the squared deviations, under the conditions of `mean`.
    alpha : float, default=1e-8
        The chance that the interval misses.

    Examples
    --------
    >>> 1 / 12 in variance(np.random.default_rng(0).random(100_000))
    True
    """
    alpha = checked_alpha(alpha)
    draws = _draws("values", values)
    n = draws.size
    if n < 2:
        raise ValueError("values must hold at least 2 draws to estimate a variance")
    draws, bounds, scale = _rescaled(draws, within)
    if bounds is not None:
        low, high = bounds
        paired = np.clip(draws[: n - n % 2], low, high).reshape(-1, 2)
        halved_squares = (paired[:, 0] - paired[:, 1]) ** 2 / 2
        return _bounded_mean(halved_squares, 0, (high - low) ** 2 / 2, alpha) * scale * scale
    squares = (draws - draws.mean()) ** 2 * (n / (n - 1))
    _require_near_normal(draws, squares)
    centre = float(squares.mean())
    # The second term is the error of centring on the sample mean. For a fair coin it is all.
    margin = normal_margin(squares, alpha) + centre * normal_upper(alpha / 2) ** 2 / n
    estimate = Estimate(centre, max(0.0, centre - margin), centre + margin, alpha, rigorous=False)
    return estimate * scale * scale


def normal_margin(draws: Floats, alpha: float, least_skewness: float = 0.0) -> float:
    """Return Student's half-width plus the Cornish-Fisher term for the sample's skewness."""
    n = draws.size
    skewness = max(abs(_skewness(draws)), least_skewness)
    for_skew = skewness * (2 * normal_upper(alpha / 2) ** 2 + 1) / (6 * math.sqrt(n))
    return float(
        (for_skew + student_upper(n - 1, alpha / 2)) * _deviation(draws) / math.sqrt(n - 1)
    )


def _bounded_mean(draws: Floats, low: float, high: float, alpha: float) -> Estimate:
    unit = np.clip((draws - low) / (high - low), 0, 1)
    return low + (high - low) * Estimate(unit.mean(), *betting_interval(unit, alpha), alpha)


def _rescaled(
    draws: Floats, within: tuple[float, float] | None
) -> tuple[Floats, tuple[float, float] | None, float]:
    """The draws and bounds in units of a power of two, which rounds nothing, and that unit."""
    low, high = (draws.min(), draws.max()) if within is None else _bounds(within, draws)
    exponent = math.frexp(max(-low, high))[1] - 1
    scale = 2.0**exponent if abs(exponent) > _SAFE_EXPONENT else 1.0
    bounds = None if within is None else (low / scale, high / scale)
    return draws if scale == 1 else draws / scale, bounds, scale


def _deviation(draws: Floats) -> float:
    """The standard deviation, scaled first so that squares neither underflow nor overflow."""
    spread = float(np.ptp(draws))
    return spread * float((draws / spread).std()) if spread else 0.0


def _skewness(draws: Floats) -> float:
    deviation = _deviation(draws)
    if deviation == 0:
        return 0.0
    scores = (draws - draws.mean()) / deviation
    return float((scores * scores * scores).mean())


def _require_near_normal(draws: Floats, averaged: Floats) -> None:
    if draws.size < _MIN_NORMAL_SAMPLE:
        raise ValueError(
            f"values holds {draws.size} draws, but a normal interval needs at least "
            f"{_MIN_NORMAL_SAMPLE}: draw more, {_USE_WITHIN}"
        )
    if np.ptp(draws) == 0:
        raise ValueError(
            f"values are all equal, which says nothing about rarer ones: draw more, {_USE_WITHIN}"
        )
    skewness = _skewness(averaged)
    if draws.size < _DRAWS_PER_SQUARED_SKEW * skewness**2:
        raise ValueError(
            f"values are too skewed for a normal interval (skewness {skewness:.3g} in "
            f"{draws.size} draws): draw more, average their logarithms, {_USE_WITHIN}"
        )


def _draws(name: str, values: ArrayLike, *, keep_booleans: bool = False) -> np.ndarray:
    if isinstance(values, np.ma.MaskedArray) and values.ndim == 1:
        if values.size and not values.count():
            raise ValueError(f"{name} has no draw that is not masked")
        values = values.compressed()
    if keep_booleans and isinstance(values, np.ndarray) and values.dtype == bool:
        draws = values  # as floats they would take eight times the memory
    else:
        draws = finite_array(name, values)
    if draws.ndim != 1 or draws.size == 0:
        raise ValueError(
            f"{name} must be a non-empty list of independent draws, of shape (n,), "
            f"got shape {draws.shape}"
        )
    return draws


def _bounds(within: tuple[float, float], draws: Floats) -> tuple[float, float]:
    ends = finite_array("within", within)
    if ends.shape != (2,) or not ends[0] < ends[1]:
        raise ValueError(f"within must be a pair (low, high) with low < high, got {within}")
    low, high = float(ends[0]), float(ends[1])
    slack = _ROUNDING * high - _ROUNDING * low  # high - low may overflow
    if draws.min() < low - slack or draws.max() > high + slack:
        raise ValueError(
            f"values run from {draws.min():g} to {draws.max():g}, outside within={within}"
        )
    return low, high
