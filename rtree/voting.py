r"""How much worse than one voter a majority can be.

If each of ``M`` trees errs independently with probability ``p``, their majority errs with
probability at most ``F(p) = P(Binomial(M, p) >= M/2)``, a tie counting as an error. The smallest
constant with ``F(p) <= c p`` for every ``p`` is

.. math:: c_M = \sup_{0 < p \le 1} F(p) / p .

It replaces the 2 in "a forest has at most twice one tree's excess risk".
"""

from __future__ import annotations

import math
from typing import NamedTuple

import rtree_book
import sympy as sp
from flint import arb, ctx
from scipy import optimize, stats

from rtree._arguments import ArgumentError, whole_number

__all__ = ["Enclosure", "enclose_constant", "exact_constant", "majority_error"]

_MAX_EXACT = 25
_MAX_POLYNOMIAL = 2001
_MAX_ENCLOSED = 10**6
_BRACKET = 2.0**-42
_BITS = 128


class Enclosure(NamedTuple):
    """Two floats with ``low <= c_M <= high``, and where the supremum is found.

    Attributes
    ----------
    low, high : float
        Rigorous bounds, less than 1e-11 apart.
    worst_p : float
        Within 1e-12 of the ``p`` that maximises ``F(p) / p``. It is 0 for two trees, whose
        supremum is a limit, and 1 for one tree, where every ``p`` is as bad as any other.
    """

    low: float
    high: float
    worst_p: float


def majority_error(n_trees: int, p: sp.Expr | int) -> sp.Expr:
    r"""Return the chance that at least half of ``n_trees`` independent trees err.

    .. math:: F(p) = \sum_{j \ge M/2} \binom{M}{j} p^j (1 - p)^{M - j}

    Parameters
    ----------
    n_trees : int
        The number of trees ``M``, from 1 to 2001.
    p : number or SymPy expression
        The chance that one tree errs, in [0, 1]. An exact ``p`` gives an exact answer.

    Returns
    -------
    sympy.Expr

    Examples
    --------
    >>> from sympy import Rational, Symbol, expand
    >>> expand(majority_error(3, Symbol("p")))
    -2*p**3 + 3*p**2
    >>> majority_error(3, Rational(3, 4))
    27/32
    """
    n = _checked_size(n_trees, _MAX_POLYNOMIAL, "use scipy.stats.binom for a larger forest")
    p = _checked_probability(p)
    return sp.Add(*(math.comb(n, j) * p**j * (1 - p) ** (n - j) for j in range(_half(n), n + 1)))


def exact_constant(n_trees: int) -> sp.Expr:
    r"""Return :math:`c_M = \sup_p F(p)/p` as an exact algebraic number.

    ``F(p)/p`` is a polynomial, so its supremum is its value at an end of [0, 1] or at a root of
    its derivative.

    Parameters
    ----------
    n_trees : int
        The number of trees ``M``, from 1 to 25. See `enclose_constant` for more.

    Returns
    -------
    sympy.Expr
        In square roots up to five trees, then a polynomial in a ``CRootOf``.

    Examples
    --------
    >>> [exact_constant(n) for n in (1, 2, 3, 4)]
    [1, 2, 9/8, 20*sqrt(10)/243 + 272/243]
    """
    n = _checked_size(n_trees, _MAX_EXACT, "use enclose_constant for a larger forest")
    p = sp.Symbol("p")
    ratio = sp.Poly(majority_error(n, p), p, domain="QQ").exquo(sp.Poly(p, p))
    if n <= 2:  # 1 and 2 - p: largest at the left end
        return ratio.eval(0)
    # Remove the derivative's roots at 0. One root is left in (0, 1): see _rises.
    _, slope = ratio.diff().terms_gcd()
    worst = sp.rootof(slope, slope.count_roots(sup=0), radicals=slope.degree() <= 2)
    return sp.expand(ratio.rem(slope).as_expr().subs(p, worst))


def enclose_constant(n_trees: int) -> Enclosure:
    r"""Return rigorous bounds on :math:`c_M = \sup_p F(p)/p`.

    ``F(p)/p`` rises and then falls. Floating point proposes ``a < b`` around the turn, and ball
    arithmetic verifies that the ratio rises at ``a`` and falls at ``b``. As ``F`` increases,

    .. math:: F(a)/a \le c_M \le F(b)/a .

    Parameters
    ----------
    n_trees : int
        The number of trees ``M``, from 1 to a million. The work is linear in it.

    Returns
    -------
    Enclosure

    Examples
    --------
    >>> low, high, worst_p = enclose_constant(1001)
    >>> round(low, 9), round(high, 9), round(worst_p, 3)
    (1.844669484, 1.844669484, 0.536)
    """
    n = _checked_size(n_trees, _MAX_ENCLOSED, "c_M is at most 2 for every size")
    if n <= 2:
        return Enclosure(float(n), float(n), 2.0 - n)
    worst = _guess_worst_p(n)
    with ctx.workprec(_BITS):
        a, b = arb(worst - _BRACKET), arb(worst + _BRACKET)
        (tail_a, rise_a), (tail_b, rise_b) = _rises(n, a), _rises(n, b)
        if not (rise_a > 0 and rise_b < 0):  # a comparison of balls is False when unsure
            raise ArithmeticError(f"could not bracket the worst p for n_trees={n}")
        low, high = float((tail_a / a).lower()), float((tail_b / a).upper())
    return Enclosure(math.nextafter(low, 0), math.nextafter(high, math.inf), worst)


def _half(n: int) -> int:
    return (n + 1) // 2


def _rises(n: int, p: arb) -> tuple[arb, arb]:
    """Return F(p) and p F'(p) - F(p), which has the sign of the slope of F(p)/p.

    The second is 0 at p = 0 and -1 at p = 1, and its derivative p F''(p) changes sign once, from
    + to -, because F' is a Beta density. So for n >= 3 it has exactly one root in (0, 1).
    """
    half = _half(n)
    first = arb.bin_uiui(n, half) * p**half * (1 - p) ** (n - half)
    odds, term, tail = p / (1 - p), first, first
    for j in range(half, n):
        term = term * odds * (n - j) / (j + 1)
        tail += term
    return tail, half * first - tail


def _guess_worst_p(n: int) -> float:
    half = _half(n)

    def rise(p: float) -> float:
        return half * stats.binom.pmf(half, n, p) - stats.binom.sf(half - 1, n, p)

    return optimize.brentq(rise, (half - 1) / (n - 1), 1.0, xtol=1e-15)


def _checked_size(n_trees: int, limit: int, advice: str) -> int:
    n = whole_number("n_trees", n_trees, 1)
    if n > limit:
        raise ArgumentError(f"n_trees must be at most {limit:,}; {advice}")
    return n


def _checked_probability(p: sp.Expr | int) -> sp.Expr:
    try:
        value = sp.sympify(p, strict=True)
    except sp.SympifyError:
        value = None
    if not isinstance(value, sp.Expr):
        raise TypeError(f"p must be a number or a SymPy expression, got {p!r}")
    if value.is_number and not (value.is_real and 0 <= value <= 1):
        raise ValueError(f"p must lie in [0, 1], got {p}")
    return value
