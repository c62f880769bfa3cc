"""The normal form that linearity gives: of sums, and of expectations with the tower rule."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable
from functools import lru_cache

import sympy as sp

from rtree.proof._nodes import Expectation, Indicator, Member, make_indicator

from .ranges import bounds
from .syntax import canonical, freshen, is_known, is_opaque, open_binder, transform

MAX_TERMS = 2_000


def terms(expression: sp.Expr, keep: Callable[[sp.Expr], bool] = lambda _: False) -> list[sp.Expr]:
    """Multiply out, leaving whole the factors that `keep` accepts."""
    if isinstance(expression, sp.Add):
        return [term for each in expression.args for term in terms(each, keep)]
    factors: list[list[sp.Expr]] = []
    for factor in sp.Mul.make_args(expression):
        base, power = factor.args if isinstance(factor, sp.Pow) else (factor, sp.S.One)
        if not (power.is_Integer and power > 0) or keep(base):
            factors.append([factor])
        elif isinstance(base, sp.Add) and power <= 6:
            factors += [terms(base, keep)] * int(power)
        else:
            factors.append([base if isinstance(base, Indicator) else factor])
    if math.prod(map(len, factors)) > MAX_TERMS:
        return [expression]
    products = (sp.Mul(*choice) for choice in itertools.product(*factors))
    return [sp.Mul(*map(_drop_indicator_power, sp.Mul.make_args(each))) for each in products]


def _drop_indicator_power(factor: sp.Expr) -> sp.Expr:
    repeated = isinstance(factor, sp.Pow) and factor.exp.is_Integer and factor.exp > 0
    return factor.base if repeated and isinstance(factor.base, Indicator) else factor


def is_zero(expression: sp.Expr) -> bool:
    return sp.Add(*terms(expression)) == 0


def split(term: sp.Expr, constant: Callable[[sp.Expr], bool]) -> tuple[sp.Expr, list[sp.Expr]]:
    outside, inside = sp.sift(
        sp.Mul.make_args(term), lambda each: bool(constant(each)), binary=True
    )
    return sp.Mul(*outside), inside


@lru_cache(maxsize=4096)
def normal_form(expression: sp.Expr) -> sp.Expr:
    """Pull sums and known factors out of every expectation. The expression must be well defined."""
    return canonical(_linear(freshen(expression)))


def _linear(expression: sp.Expr) -> sp.Expr:
    return transform(expression, _rule)


def _rule(node: sp.Basic) -> sp.Expr | None:
    if isinstance(node, Expectation):
        return _mean(_linear(node.body), node.given)
    if isinstance(node, Indicator):
        return _event(node.operator, _linear(node.args[1] - node.args[2]))
    if _is_finite_sum(node) and is_opaque(node):
        body, *limits = open_binder(node)
        return _sum(_linear(body), *limits)
    return None


def _is_finite_sum(node: sp.Basic) -> bool:
    return isinstance(node, sp.Sum) and not node.has(sp.oo, -sp.oo)


def _event(operator: str, difference: sp.Expr) -> sp.Expr:
    """Write every indicator with `<= 0` or `== 0`."""
    if operator in ("==", "!="):
        flip = difference.could_extract_minus_sign()
        equal = make_indicator("==", -difference if flip else difference, sp.S.Zero)
        return equal if operator == "==" else 1 - equal
    weak = make_indicator("<=", difference if operator in ("<=", ">") else -difference, sp.S.Zero)
    return weak if operator in ("<=", ">=") else 1 - weak


def _sum(body: sp.Expr, index: sp.Symbol, low: sp.Expr, high: sp.Expr) -> sp.Expr:
    never_empty = bool(bounds(high - low)[0] >= 0)

    def constant(factor: sp.Expr) -> bool:
        # Outside an empty sum, a factor such as 1/n may be undefined.
        return index not in factor.free_symbols and (never_empty or _is_total(factor))

    total = sp.S.Zero
    for term in terms(body, constant):
        outside, inside = split(term, constant)
        total += outside * (
            sp.Sum(sp.Mul(*inside), (index, low, high)) if inside else high - low + 1
        )
    return total


def _is_total(node: sp.Basic) -> bool:
    """Whether its form alone makes it defined."""
    if isinstance(node, sp.Pow):
        safe = (node.exp.is_Integer and node.exp >= 0) or (
            node.base.is_Atom and node.base.is_positive
        )
        return bool(safe) and all(map(_is_total, node.args))
    harmless = sp.Add | sp.Mul | sp.Abs | sp.Min | sp.Max | Expectation | Indicator | Member
    return node.is_Atom or (isinstance(node, harmless) and all(map(_is_total, node.args)))


def _mean(body: sp.Expr, given: tuple[sp.Expr, ...]) -> sp.Expr:
    def known(factor: sp.Expr) -> bool:
        return is_known(factor, given)

    total = sp.S.Zero
    for term in terms(body, known):
        outside, inside = split(term, known)
        total += outside * (_mean_of_product(inside, given) if inside else 1)
    return total


def _mean_of_product(factors: list[sp.Expr], given: tuple[sp.Expr, ...]) -> sp.Expr:
    for position, factor in enumerate(factors):
        rest = sp.Mul(*factors[:position], *factors[position + 1 :])
        if isinstance(factor, Expectation) and is_known(sp.Tuple(rest, *given), factor.given):
            return _mean(rest * factor.body, given)
        if _is_finite_sum(factor):
            body, index, low, high = open_binder(freshen(factor))
            if is_known(sp.Tuple(low, high), given):
                return _sum(_mean(rest * body, given), index, low, high)
    return Expectation(sp.Mul(*factors), *given)
