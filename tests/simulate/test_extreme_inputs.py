"""Intervals where floating point, SciPy or a mask could make them wrong without an error."""

import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from scipy import special

from rtree.simulate import Estimate, _quantiles, mean, probability, variance

UNIFORMS = np.random.default_rng(0).random(1000)


@pytest.fixture(autouse=True)
def forty_digits():
    with mpmath.workdps(40):
        yield


def at_most(hits, n, p):
    """P(Binomial(n, p) <= hits), term by term."""
    p = mpmath.mpf(p)
    term = total = (1 - p) ** n
    for j in range(hits):
        term *= (n - j) * p / ((j + 1) * (1 - p))
        total += term
    return total


def student_tail(degrees, t):
    share = degrees / (degrees + mpmath.mpf(t) ** 2)
    return mpmath.betainc(degrees / 2, 0.5, 0, share, regularized=True) / 2


def assert_tail(found, tail):
    assert float(found / tail) == pytest.approx(1, rel=2e-6)


@pytest.mark.parametrize("hits", [999, 1000, 1001])
def test_a_rare_event_in_many_trials(hits):
    events = np.zeros(n := 2 * 10**8, dtype=bool)
    events[:hits] = True
    estimate = probability(events)
    assert_tail(at_most(hits, n, estimate.high), 0.5e-8)
    assert_tail(1 - at_most(hits - 1, n, estimate.low), 0.5e-8)


@pytest.mark.parametrize("n", [10**7, 2 * 10**8, 10**10])
@pytest.mark.parametrize("tail", [0.25, 5e-9, 1e-25])
def test_beta_quantiles_with_either_parameter_1000(n, tail):
    few = 1000, n - 999
    assert_tail(1 - at_most(999, n, _quantiles.beta_lower(*few, tail)), tail)
    assert_tail(at_most(999, n, _quantiles.beta_upper(*few, tail)), tail)
    # Next to 1 a float holds fewer digits of the distance.
    for mirrored, quantile in [
        (_quantiles.beta_upper, _quantiles.beta_lower),
        (_quantiles.beta_lower, _quantiles.beta_upper),
    ]:
        assert 1 - mirrored(*few[::-1], tail) == pytest.approx(
            quantile(*few, tail), rel=1e-7, abs=0
        )


@pytest.mark.parametrize("fault", [1, 1.001, 0.5, -1, math.nan, math.inf])
@pytest.mark.parametrize("tail", [0.25, 5e-9, 5e-101])
def test_every_quantile_is_right_whatever_scipy_proposes(monkeypatch, fault, tail):
    for name in ("betaincinv", "betainccinv", "ndtri", "stdtrit"):
        inverse = getattr(special, name)
        monkeypatch.setattr(special, name, lambda *args, f=inverse: fault * f(*args))
    assert_tail(mpmath.ncdf(-_quantiles.normal_upper(tail)), tail)
    for degrees in (1, 19, 1000):
        assert_tail(student_tail(degrees, _quantiles.student_upper(degrees, tail)), tail)
    assert_tail(at_most(4, 1000, _quantiles.beta_upper(5, 996, tail)), tail)
    low = _quantiles.beta_lower(5, 996, tail)
    assert_tail(mpmath.betainc(5, 996, 0, low, regularized=True), tail)


@pytest.mark.parametrize(("hits", "n"), [(1, 10), (9, 10), (37, 200), (999, 1000), (3000, 10**5)])
def test_a_right_quantile_is_kept_to_the_last_bit(hits, n):
    estimate = probability(np.arange(n) < hits)
    assert estimate.low == special.betaincinv(hits, n - hits + 1, 0.5e-8)
    assert estimate.high == special.betainccinv(hits + 1, n - hits, 0.5e-8)


@pytest.mark.parametrize("hidden", [1e6, math.nan])
@pytest.mark.parametrize("within", [None, (0, 1)])
@pytest.mark.parametrize("estimator", [mean, variance])
def test_masked_values_are_left_out(estimator, within, hidden):
    values = np.ma.array(np.append([hidden] * 500, UNIFORMS), mask=np.arange(1500) < 500)
    assert estimator(values, within=within) == estimator(UNIFORMS, within=within)


@pytest.mark.parametrize("dtype", [bool, int])
def test_masked_events_are_left_out(dtype):
    estimate = probability(np.ma.array([1, 0, 0, 0, 1, 1], mask=[0, 0, 0, 0, 1, 1], dtype=dtype))
    assert estimate.mean == 1 / 4
    assert_tail(1 - at_most(0, 4, estimate.low), 0.5e-8)


@pytest.mark.parametrize("estimator", [probability, mean, variance])
def test_a_mask_that_leaves_no_list_of_draws_is_refused(estimator):
    with pytest.raises(ValueError, match="no draw that is not masked"):
        estimator(np.ma.masked_all(1000))
    with pytest.raises(ValueError, match=r"got shape \(2, 2\)"):
        estimator(np.ma.array(np.eye(2, dtype=bool), mask=np.eye(2)))


@pytest.mark.parametrize("bounded", [False, True])
@pytest.mark.parametrize("scale", [1e-320, 1e-200, 1e-161, 1e-158, 1e-150, 1e150, 3e154])
def test_a_variance_holds_the_truth_at_any_scale(scale, bounded):
    estimate = variance(scale * UNIFORMS, within=(0, scale) if bounded else None)
    plain = variance(UNIFORMS, within=(0, 1) if bounded else None)
    square, step = Fraction(scale) ** 2, Fraction(math.ulp(0))
    assert 0 <= Fraction(estimate.low) < square / 12 < Fraction(estimate.high)
    assert estimate.width < Fraction(1.001 * plain.width) * square + 4 * step


@pytest.mark.parametrize("within", [None, (0, 1e200)])
def test_a_variance_too_large_for_a_float_says_so(within):
    with pytest.raises(ValueError, match="too large for a float"):
        variance(1e200 * UNIFORMS, within=within)


@pytest.mark.parametrize("bounded", [False, True])
@pytest.mark.parametrize("scale", [1e-322, 1.7e308])
def test_a_mean_holds_the_truth_at_the_limits_of_a_float(scale, bounded):
    values = scale * (2 * UNIFORMS - 1)
    estimate = mean(values, within=(-scale, scale) if bounded else None)
    exact = sum(map(Fraction, values)) / len(values)
    assert abs(Fraction(estimate.mean) - exact) <= max(scale * 1e-15, math.ulp(0))
    assert -scale / 2 < estimate.low < 0 < estimate.high < scale / 2


@pytest.mark.parametrize("sign", [1, -1])
def test_scaling_an_estimate_never_shrinks_it_to_zero(sign):
    scaled = Estimate(2e-200, 1e-200, 3e-200) * (sign * 1e-200)
    assert Fraction(scaled.low) < sign * Fraction(2, 10**400) < Fraction(scaled.high)
    assert (Estimate(2, 1, 3) * 0).width == 0


def test_an_interval_wider_than_any_float_prints():
    assert str(Estimate(0, -1e308, 1e308)) == "0 [-1e+308, 1e+308]"
