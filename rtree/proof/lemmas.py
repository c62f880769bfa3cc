"""Standard results, each proved here with nothing cited.

A lemma is a `Result`, proved when it is first asked for. Call it to get the special case that a
step needs.

Examples
--------
>>> import sympy as sp
>>> from rtree.proof import E, P, at_most, derive, lemmas, random_variable
>>> Y, a = random_variable("Y", -1, 1), sp.Symbol("a", positive=True)
>>> derive("Tail", P(Y**4 >= a), at_most(E(Y**4) / a, lemmas.markov(Y**4, a))).rests_on[0].name
"Markov's inequality"
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

import sympy as sp
from sympy import Abs, Lambda, Limit, Product, Sum, binomial, exp, log, oo

from rtree.proof._bad_input import InputTypeError, InputValueError
from rtree.proof._derive import at_least, at_most, derive, equals
from rtree.proof._hypotheses import for_every, iid, independent
from rtree.proof._lemma import SIZE, Lemma
from rtree.proof._notation import E, P, Var, indicator, maximum, random_variable

__all__ = [  # noqa: F822  (__getattr__ proves them)
    "binomial_mean",
    "binomial_reciprocal",
    "binomial_variance",
    "cauchy_schwarz",
    "chebyshev",
    "hoeffding",
    "hoeffding_lemma",
    "jensen",
    "markov",
    "mean_of_maximum",
    "union_bound",
    "variance_of_sum",
    "weak_law",
]

_i, _n = sp.symbols("i n", integer=True, positive=True)
_m, _v = sp.symbols("m v", integer=True, nonnegative=True)
_t, _lam, _eps = sp.symbols("t lambda varepsilon", positive=True)
_a, _b, _c, _h, _p, _s, _x = sp.symbols("a b c h p s x", real=True)
_X, _Y = (random_variable(label, -SIZE, SIZE) for label in "XY")
_members = random_variable("X", -SIZE, SIZE, index=_i)
_all = (_i, 1, _n)
_weight = binomial(_m, _v) * _p**_v * (1 - _p) ** (_m - _v)


def __getattr__(name: str) -> Lemma:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _proved(name)


def __dir__() -> list[str]:
    return __all__


@cache
def _proved(name: str) -> Lemma:
    prove: Callable[[], Lemma] = globals()[f"_{name}"]
    return prove()


def _over(term: Any, limits: Any) -> tuple[Lambda, Any]:
    """A term and its limits, written as for a Sum from 1, as a family and a count."""
    if not isinstance(limits, tuple | list) or len(limits) != 3 or limits[1] != 1:
        raise InputValueError(f"limits must be (index, 1, last), not {limits!r}")
    return Lambda(limits[0], term), limits[2]


def _markov() -> Lemma:
    Z = random_variable("Z", 0, SIZE)

    def values(quantity: Any, level: Any) -> dict[Any, Any]:
        """P(Z >= t) <= E[Z]/t, for Z >= 0 and t > 0."""
        return {Z: quantity, _t: level}

    steps = at_most(E(Z / _t), "compare at each outcome"), equals(E(Z) / _t, "linearity")
    return Lemma(derive("Markov's inequality", P(Z >= _t), *steps), values)


def _chebyshev() -> Lemma:
    def values(quantity: Any, distance: Any) -> dict[Any, Any]:
        """P(abs(X - E[X]) >= t) <= Var[X]/t**2, for t > 0."""
        return {_X: quantity, _t: distance}

    square = (_X - E(_X)) ** 2
    result = derive(
        "Chebyshev's inequality",
        P(Abs(_X - E(_X)) >= _t),
        equals(P(square >= _t**2), "the same event"),
        at_most(Var(_X) / _t**2, _proved("markov")(square, _t**2)),
    )
    return Lemma(result, values)


def _jensen() -> Lemma:
    phi = sp.Function("varphi")
    line = phi(E(_X)) + _c * (_X - E(_X))

    def values(function: Lambda, quantity: Any, slope: Any = None) -> dict[Any, Any]:
        """E[f(X)] >= f(E[X]), if f lies above a line through that point, by default a tangent."""
        if not isinstance(function, Lambda):
            raise InputTypeError(f"function must be a Lambda, not {function!r}")
        tangent = sp.diff(function(_x), _x).subs(_x, E(quantity)) if slope is None else slope
        return {phi: function, _X: quantity, _c: tangent}

    result = derive(
        "Jensen's inequality",
        E(phi(_X)),
        at_least(E(line), "the curve lies above the line"),
        equals(phi(E(_X)), "linearity"),
        assuming=[phi(_X) >= line],
    )
    return Lemma(result, values)


def _cauchy_schwarz() -> Lemma:
    def values(first: Any, second: Any) -> dict[Any, Any]:
        """E[X Y]**2 <= E[X**2] E[Y**2]."""
        return {_X: first, _Y: second}

    step = at_most(E(_X**2) * E(_Y**2), "no mean of a square (p X - q Y)^2 is negative")
    return Lemma(derive("The Cauchy-Schwarz inequality", E(_X * _Y) ** 2, step), values)


def _union_bound() -> Lemma:
    A = random_variable("A", 0, 1, integer=True, index=_i)

    def values(event: Any, limits: Any) -> dict[Any, Any]:
        """P(some event happens) <= the sum of their probabilities. A[i] is an indicator."""
        return dict(zip((A, _n), _over(indicator(event), limits), strict=True))

    result = derive(
        "The union bound",
        P(sp.Ge(maximum(A[_i], _all), 1, evaluate=False)),
        at_most(E(Sum(A[_i], _all)), "compare at each outcome"),
        equals(Sum(E(A[_i]), _all), "linearity"),
    )
    return Lemma(result, values)


def _of_members(term: Any, limits: Any) -> dict[Any, Any]:
    return dict(zip((_members, _n), _over(term, limits), strict=True))


def _variance_of_sum() -> Lemma:
    def values(term: Any, limits: Any) -> dict[Any, Any]:
        """The variance of a sum of independent terms is the sum of their variances."""
        return _of_members(term, limits)

    result = derive(
        "The variance of an independent sum",
        Var(Sum(_members[_i], _all)),
        equals(Sum(Var(_members[_i]), _all), "the terms off the diagonal cancel"),
        assuming=[independent(_members)],
    )
    return Lemma(result, values)


def _weak_law() -> Lemma:
    def values(term: Any, index: Any, distance: Any) -> dict[Any, Any]:
        """The chance that an average of i.i.d. terms is eps or more from their mean tends to 0."""
        return {_members: Lambda(index, term), _eps: distance}

    average, name = Sum(_members[_i], _all) / _n, "The weak law of large numbers"
    far = P(Abs(average - E(_members[1])) >= _eps)
    bound = derive(
        "The chance that a sample mean is far off",
        far,
        equals(P(Abs(average - E(average)) >= _eps), "the sample mean has the same mean"),
        at_most(Var(average) / _eps**2, _proved("chebyshev")(average, _eps)),
        equals(Var(_members[1]) / (_n * _eps**2), "the variance of an independent sum"),
        assuming=iid(_members),
    )
    result = derive(name, Limit(far, _n, oo), equals(0, "squeeze", bound), assuming=iid(_members))
    return Lemma(result, values)


def _hoeffding_lemma() -> Lemma:
    X, U = random_variable("X", _a, _b), random_variable("U", 0, 1)

    def values(quantity: Any, rate: Any, low: Any, high: Any) -> dict[Any, Any]:
        """E[exp(s (X - E[X]))] <= exp(s**2 (b - a)**2 / 8), for X in [a, b]."""
        return {X: quantity, _s: rate, _a: low, _b: high}

    chord = derive(
        "exp lies below its chord",
        exp(_h * _p),
        at_most(1 - _p + _p * exp(_h), "convexity"),
        assuming=[_p >= 0, _p <= 1],
    )
    coin = derive(
        "Hoeffding's lemma for a coin",
        log(1 - _p + _p * exp(_h)),
        at_most(_p * _h + _h**2 / 8, "the second derivative in h is at most 1/4"),
        assuming=[_p >= 0, _p <= 1],
    )
    unit = derive(
        "Hoeffding's lemma on the unit interval",
        E(exp(_h * (U - E(U)))),
        equals(exp(-_h * E(U)) * E(exp(_h * U))),
        at_most(exp(-_h * E(U)) * (1 - E(U) + E(U) * exp(_h)), chord.at({_p: U})),
        at_most(exp(_h**2 / 8), coin.at({_p: E(U)})),
    )
    scaled = (X - _a) / (_b - _a)
    result = derive(
        "Hoeffding's lemma",
        E(exp(_s * (X - E(X)))),
        equals(E(exp(_s * (_b - _a) * (scaled - E(scaled)))), "rescale to the unit interval"),
        at_most(exp(_s**2 * (_b - _a) ** 2 / 8), unit.at({U: scaled, _h: _s * (_b - _a)})),
        assuming=[_a < _b],
    )
    return Lemma(result, values)


def _hoeffding() -> Lemma:
    X = random_variable("X", _a, _b, index=_i)

    def values(term: Any, limits: Any, distance: Any, low: Any, high: Any) -> dict[Any, Any]:
        """For n independent terms in [a, b], their mean exceeds its own mean by t or more with a
        chance of at most exp(-2 n t**2 / (b - a)**2)."""
        members, count = _over(term, limits)
        return {X: members, _n: count, _t: distance, _a: low, _b: high}

    centred, width = X[_i] - E(X[_i]), (_b - _a) ** 2
    s, total = 4 * _t / width, Sum(centred, _all)
    result = derive(
        "Hoeffding's inequality",
        P(total / _n >= _t),
        at_most(exp(-s * _n * _t) * E(exp(s * total)), "compare at each outcome"),
        equals(exp(-s * _n * _t) * Product(E(exp(s * centred)), _all), "independence"),
        at_most(
            exp(-s * _n * _t) * Product(exp(s**2 * width / 8), _all),
            _proved("hoeffding_lemma")(X[_i], s, _a, _b),
        ),
        equals(exp(-2 * _n * _t**2 / width), "collect the exponents"),
        assuming=[_a < _b, independent(X)],
    )
    return Lemma(result, values)


def _mean_of_maximum() -> Lemma:
    def values(term: Any, limits: Any, rate: Any, level: Any) -> dict[Any, Any]:
        """E[max of n terms] <= (log n + c)/lambda, if each has E[exp(lambda X)] <= exp(c)."""
        return {**_of_members(term, limits), _lam: rate, _c: level}

    greatest, each = maximum(_members[_i], _all), exp(_lam * _members[_i])
    assuming = [for_every(_i, E(each) <= exp(_c))]
    exponential = derive(
        "The exponential of a mean maximum",
        exp(_lam * E(greatest)),
        at_most(E(exp(_lam * greatest)), "Jensen's inequality"),
        at_most(Sum(E(each), _all), "the greatest term is at most the sum"),
        at_most(_n * exp(_c), "term by term"),
        assuming=assuming,
    )
    result = derive(
        "The mean of a finite maximum",
        E(greatest),
        at_most((log(_n) + _c) / _lam, "take logarithms", exponential),
        assuming=assuming,
    )
    return Lemma(result, values)


def _binomial_values(trials: Any, chance: Any) -> dict[Any, Any]:
    """A moment of the binomial law, as a sum over its values. Both arguments may be random."""
    return {_m: trials, _p: chance}


def _binomial_mean() -> Lemma:
    step = equals(_m * _p, "binomial theorem")
    return Lemma(
        derive("The mean of a binomial", Sum(_weight * _v, (_v, 0, _m)), step), _binomial_values
    )


def _binomial_variance() -> Lemma:
    spread = Sum(_weight * (_v - _m * _p) ** 2, (_v, 0, _m))
    step = equals(_m * _p * (1 - _p), "binomial theorem")
    return Lemma(derive("The variance of a binomial", spread, step), _binomial_values)


def _binomial_reciprocal() -> Lemma:
    larger, scale = binomial(_m + 1, _v) * _p**_v * (1 - _p) ** (_m + 1 - _v), (_m + 1) * _p
    result = derive(
        "The mean of 1/(1 + N) for a binomial N",
        Sum(_weight / (_v + 1), (_v, 0, _m)),
        equals(Sum(larger.subs(_v, _v + 1), (_v, 0, _m)) / scale, "one more trial, term by term"),
        equals(Sum(larger, (_v, 1, _m + 1)) / scale, "shift the index"),
        equals((Sum(larger, (_v, 0, _m + 1)) - (1 - _p) ** (_m + 1)) / scale, "add the first term"),
        equals((1 - (1 - _p) ** (_m + 1)) / scale, "binomial theorem"),
        assuming=[_p > 0, _p <= 1],
    )
    return Lemma(result, _binomial_values)
