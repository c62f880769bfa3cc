"""The numerical value of a result's side, as an interval if some of its terms were simulated."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import mpmath
import sympy as sp
from sympy.core.function import AppliedUndef

from rtree.proof._nodes import Expectation, Indicator, Member, Named, Variable
from rtree.proof._written import BINDERS, nodes
from rtree.simulate._estimate import Estimate

# Gamma(k + z) / k! needs the digits of k, and an alternating sum loses some more.
DIGITS = 250
MAX_TERMS = 10_000

_FUNCTIONS: dict[Any, Any] = {
    sp.Add: lambda *terms: mpmath.fsum(terms),
    sp.Mul: lambda *factors: mpmath.fprod(factors),
    sp.Pow: mpmath.power,
    sp.Abs: abs,
    sp.Min: min,
    sp.Max: max,
    sp.ceiling: mpmath.ceil,
    sp.harmonic: lambda k, order=1: (
        mpmath.harmonic(k) if order == 1 else mpmath.zeta(order) - mpmath.zeta(order, k + 1)
    ),
}


def enclose(
    expression: sp.Expr, at: Mapping[Any, Any], estimates: Mapping[Any, Estimate]
) -> tuple[float, float, float]:
    """The least, central and greatest value when each simulated term is within its interval."""
    with mpmath.workdps(DIGITS):
        exact = {symbol: sp.Rational(value) for symbol, value in at.items()}
        values = {symbol: mpmath.mpf(value.p) / value.q for symbol, value in exact.items()}
        centre = _value(expression, values | {term: e.mean for term, e in estimates.items()})
        low, high = _interval(expression, values, estimates)
        return float(low), float(centre), float(high)


def is_met(assumption: Any, at: Mapping[Any, Any], estimates: Mapping[Any, Estimate]) -> bool:
    """Whether it holds across the intervals. Sides that agree to 200 digits count as equal."""
    low, _, high = enclose(assumption.lhs - assumption.rhs, at, estimates)
    rounding = abs(enclose(assumption.rhs, at, estimates)[1]) * 1e-200
    low, high = (0 if abs(end) <= rounding else end for end in (low, high))
    if assumption.rel_op == "!=":
        return not low <= 0 <= high
    return holds(low, assumption.rel_op, 0) and holds(high, assumption.rel_op, 0)


def _interval(
    node: sp.Expr, values: dict[Any, Any], estimates: Mapping[Any, Estimate]
) -> tuple[Any, Any]:
    if node in estimates:
        return estimates[node].low, estimates[node].high
    if not any(each in estimates for each in nodes(node)):
        value = _value(node, values)
        return value, value
    if isinstance(node, Named):
        return _interval(node.meaning, values, estimates)
    if isinstance(node, sp.Add | sp.Min | sp.Max | sp.exp | sp.log):
        ends = zip(*(_interval(each, values, estimates) for each in node.args), strict=True)
        low, high = (_apply(node, arguments) for arguments in ends)
        return low, high
    if isinstance(node, sp.Mul):
        low = high = 1
        for factor in node.args:
            corners = [a * b for a in (low, high) for b in _interval(factor, values, estimates)]
            low, high = min(corners), max(corners)
        return low, high
    if isinstance(node, sp.Pow):
        (low, high), power = _interval(node.base, values, estimates), _value(node.exp, values)
        if low > 0 or (low == 0 and power > 0):
            return min(low**power, high**power), max(low**power, high**power)
    raise ValueError(f"cannot carry an interval through {node}: simulate that term as a whole")


def _apply(node: sp.Expr, arguments: Any) -> Any:
    function = _FUNCTIONS.get(node.func) or getattr(mpmath, node.func.__name__, None)
    if function is None:
        raise ValueError(f"cannot evaluate {node}")
    value = function(*arguments)
    if isinstance(value, mpmath.mpc) or not mpmath.isfinite(value):
        raise ValueError(f"{node} is not a real number at these values")
    return value


def _value(node: sp.Expr, values: dict[Any, Any]) -> Any:
    if node in values:
        return mpmath.mpf(values[node])
    if isinstance(node, Named):
        return _value(node.meaning, values)
    if isinstance(node, Expectation | Variable | Member | AppliedUndef):
        raise ValueError(f"measure must return a dict with an Estimate of {node}")
    if isinstance(node, sp.Symbol):
        raise ValueError(f"at gives no value for {node}")
    if isinstance(node, sp.Rational):
        return mpmath.mpf(node.p) / node.q
    if node.is_Atom:
        return mpmath.mpf(node.evalf(DIGITS))
    if isinstance(node, Indicator):
        return int(holds(_value(node.args[1], values), node.operator, _value(node.args[2], values)))
    if isinstance(node, BINDERS):
        return _binder(node, values)
    return _apply(node, [_value(each, values) for each in node.args])


def holds(left: Any, operator: str, right: Any) -> bool:
    sign = "<" if left < right else ">" if left > right else "="
    return sign != "=" if operator == "!=" else sign in operator


def _binder(node: sp.Expr, values: dict[Any, Any]) -> Any:
    *inner, (variable, low, high) = node.limits
    body = node.func(node.function, *inner) if inner else node.function
    low, high = _value(low, values), _value(high, values)

    def term(point: Any) -> Any:
        return _value(body, values | {variable: point})

    if isinstance(node, sp.Integral):
        with mpmath.workdps(20):
            return mpmath.quad(term, mpmath.linspace(low, high, 9))
    if isinstance(node, sp.Product) and (ratio := _linear_ratio(body, variable)):
        # The product of a (i + b) over i is a power of a times a rising factorial.
        count = high - low + 1
        factors = [(_value(a, values), _value(b, values), power) for a, b, power in ratio]
        return mpmath.fprod(
            (a**count * mpmath.rf(low + b / a, count) if a else b**count) ** power
            for a, b, power in factors
        )
    if math.isinf(high - low) or high - low >= MAX_TERMS:
        raise ValueError(f"{node} has more than {MAX_TERMS} terms, the limit: use a closed form")
    combine = mpmath.fsum if isinstance(node, sp.Sum) else mpmath.fprod
    return combine(map(term, range(int(low), int(high) + 1)))


def _linear_ratio(body: sp.Expr, variable: sp.Symbol) -> list[tuple[sp.Expr, sp.Expr, int]]:
    """Write the body as (a i + b) / (c i + d), if it is of that form."""
    parts = [each.as_poly(variable) for each in sp.fraction(sp.together(body))]
    if any(part is None or part.degree() > 1 for part in parts):
        return []
    return [(part.nth(1), part.nth(0), power) for part, power in zip(parts, (1, -1), strict=True)]
