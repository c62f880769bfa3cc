from fractions import Fraction
from itertools import product

import numpy as np
import pytest
import sympy as sp
from scipy import stats

from rtree import voting
from rtree.voting import enclose_constant, exact_constant, majority_error

p = sp.Symbol("p")


@pytest.mark.parametrize("n", range(1, 8))
def test_majority_error_is_the_sum_over_all_ballots(n):
    ballots = [sum(wrong) for wrong in product((0, 1), repeat=n)]
    total = sum(p**j * (1 - p) ** (n - j) for j in ballots if 2 * j >= n)
    assert sp.expand(majority_error(n, p) - total) == 0


def test_majority_error_at_the_ends_and_at_a_fraction():
    assert [majority_error(4, value) for value in (0, Fraction(1, 2), 1)] == [0, sp.S(11) / 16, 1]


def test_small_constants_match_calculus():
    four, five = (8 - sp.sqrt(10)) / 9, (45 - sp.sqrt(105)) / 48
    expected = [
        1,
        2,
        sp.Rational(9, 8),
        6 * four - 8 * four**2 + 3 * four**3,
        10 * five**2 - 15 * five**3 + 6 * five**4,
    ]
    assert [exact_constant(n) for n in range(1, 6)] == [sp.expand(c) for c in expected]


@pytest.mark.parametrize("n", range(1, 26))
def test_the_enclosure_holds_the_exact_constant(n):
    low, high, _ = enclose_constant(n)
    assert sp.Rational(low) <= exact_constant(n).evalf(60) <= sp.Rational(high)


@pytest.mark.parametrize("n", [3, 4, 26, 101, 1000, 1001, 30_001, 10**6])
def test_no_p_beats_the_enclosure_and_the_worst_p_reaches_it(n):
    low, high, worst = enclose_constant(n)
    grid = np.append(np.linspace(1e-4, 1, 10_000), worst)
    ratio = stats.binom.sf((n - 1) // 2, n, grid) / grid
    assert ratio.max() <= high + 1e-12
    assert ratio[-1] >= low - 1e-12
    assert 0 < high - low < 1e-11


def test_odd_constants_rise_and_stay_below_markov():
    sizes = range(3, 400, 2)
    found = [enclose_constant(n) for n in sizes]
    assert all(a.high < b.low for a, b in zip(found, found[1:], strict=False))
    assert all(c.high < 2 * n / (n + 1) for n, c in zip(sizes, found, strict=True))


@pytest.mark.parametrize("guess", [0.7, 0.75 + 1e-11])
def test_a_wrong_guess_is_caught(monkeypatch, guess):
    monkeypatch.setattr(voting, "_guess_worst_p", lambda n: guess)
    with pytest.raises(ArithmeticError, match="n_trees=3"):
        enclose_constant(3)


@pytest.mark.parametrize("call", [exact_constant, enclose_constant, lambda n: majority_error(n, p)])
@pytest.mark.parametrize(
    ("n", "error"),
    [(0, ValueError), (10**7, ValueError), (2.5, TypeError), (True, TypeError), ("3", TypeError)],
)
def test_a_bad_size_is_named(call, n, error):
    with pytest.raises(error, match="n_trees"):
        call(n)


@pytest.mark.parametrize("value", [-1, 1.5, float("nan"), sp.I, "p", None, [0.5]])
def test_a_bad_probability_is_named(value):
    with pytest.raises((TypeError, ValueError), match="p must"):
        majority_error(3, value)
