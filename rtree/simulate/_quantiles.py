"""Quantiles, each held to its own distribution function.

SciPy's inverses can be far out without a warning: in 1.17 the beta quantile is, when a parameter
is 1000 and the other is large. So an inverse only proposes, and bisection replaces a wrong one.
"""

import math
from bisect import bisect_left
from collections.abc import Callable

import numpy as np
from scipy import special

_TOLERANCE = 1e-6  # of the tail's probability, as a share of it


def beta_lower(a: int, b: int, tail: float) -> float:
    """The point with probability `tail` below it, under Beta(a, b)."""
    guess = special.betaincinv(a, b, tail)
    return _root(lambda x: special.betainc(a, b, x) / tail - 1, guess, 1.0)


def beta_upper(a: int, b: int, tail: float) -> float:
    """The point with probability `tail` above it, under Beta(a, b)."""
    guess = special.betainccinv(a, b, tail)
    return _root(lambda x: 1 - special.betaincc(a, b, x) / tail, guess, 1.0)


def normal_upper(tail: float) -> float:
    """The point with probability `tail` < 1/2 above it, under the standard normal law."""
    return _root(lambda x: 1 - special.ndtr(-x) / tail, -special.ndtri(tail), math.inf)


def student_upper(degrees: int, tail: float) -> float:
    """The point with probability `tail` < 1/2 above it, under Student's law."""
    guess = -special.stdtrit(degrees, tail)
    return _root(lambda x: 1 - special.stdtr(degrees, -x) / tail, guess, math.inf)


def _root(rising: Callable[[float], float], guess: float, end: float) -> float:
    """Where `rising` crosses zero in [0, end]; that is `guess`, if it is right up to rounding."""
    below, above = math.nextafter(guess, 0), math.nextafter(guess, end)
    if rising(below) <= _TOLERANCE and rising(above) >= -_TOLERANCE:  # False for NaN
        return float(guess)

    # Nonnegative floats are ordered as their bits are, so 63 halvings reach a single float.
    def from_bits(bits: int) -> float:
        return float(np.int64(bits).view(np.float64))

    every_float = range(np.float64(end).view(np.int64))
    return from_bits(bisect_left(every_float, 0.0, key=lambda bits: rising(from_bits(bits))))
