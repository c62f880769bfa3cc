"""Binomial draws for up to 10**18 trials.

NumPy's rejection test multiplies a rounded logarithm by the number of trials, which is meaningless
past about 10**15. Each law is therefore drawn by a method that suits it, and every method's
distribution function is within about 1e-6 of the binomial's.
"""

import numpy as np

from rtree._arguments import Floats, Integers

_NORMAL_FROM_VARIANCE = 1e6
_POISSON_FROM_TRIALS = 10**12  # with a variance below 1e6, the chance is then below 1e-6


def binomial(trials: Integers | int, chance: Floats | float, rng: np.random.Generator) -> Integers:
    """Draw the number of successes, elementwise."""
    n, p = np.broadcast_arrays(np.asarray(trials, dtype=np.int64), np.clip(chance, 0, 1))
    count_failures = p > 0.5
    p = np.minimum(p, 1 - p)
    normal = n * p * (1 - p) >= _NORMAL_FROM_VARIANCE
    poisson = ~normal & (n > _POISSON_FROM_TRIALS)
    direct = ~(normal | poisson)
    counts = np.empty(n.shape, dtype=np.int64)
    counts[direct] = rng.binomial(n[direct], p[direct])
    counts[poisson] = rng.poisson(n[poisson] * p[poisson])
    counts[normal] = _skewed_normal(n[normal], p[normal], rng)
    return np.where(count_failures, n - counts, counts)


def _skewed_normal(n: Integers, p: Floats, rng: np.random.Generator) -> Integers:
    """Round a normal draw with the Cornish-Fisher term for skewness; the error is O(1/variance)."""
    fraction, whole = np.modf(n * p)
    z = rng.standard_normal(n.size)
    offset = fraction + np.sqrt(n * p * (1 - p)) * z + (1 - 2 * p) * (z * z - 1) / 6
    # Added as integers: above 2**53 a float cannot hold an odd count.
    return whole.astype(np.int64) + np.rint(offset).astype(np.int64)
