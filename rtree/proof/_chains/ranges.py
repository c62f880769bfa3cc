"""Rational bounds that the form of an expression guarantees, such as 0 <= P(A) <= 1."""

from __future__ import annotations

import sympy as sp

from rtree.proof._nodes import Expectation, Indicator, Member, Variable

from .syntax import Relation, is_known, open_binder, range_of

Bounds = tuple[sp.Expr, sp.Expr]
_ZERO, _ONE = sp.S.Zero, sp.S.One
_ANY: Bounds = (-sp.oo, sp.oo)


def range_facts(term: sp.Expr) -> list[Relation]:
    variable = term.body if isinstance(term, Expectation) else term
    declared = isinstance(variable, Variable | Member)
    if declared and (variable is term or is_known(sp.Tuple(*range_of(variable)))):
        low, high = range_of(variable)
    elif isinstance(term, sp.Sum) and not term.has(sp.oo, -sp.oo):
        body, _, first, last = open_binder(term)
        low, high = (end * (last - first + 1) if end.is_finite else end for end in bounds(body))
    else:
        low, high = bounds(term)
    facts = [Relation(low, "<=", term), Relation(term, "<=", high)]
    return [fact for fact in facts if fact.left != -sp.oo and fact.right != sp.oo]


def bounds(node: sp.Basic) -> Bounds:
    """Closed bounds on a well-defined expression; an end may be infinite."""
    if isinstance(node, sp.Rational):
        return node, node
    if isinstance(node, Variable | Member):
        low, high = range_of(node)
        return bounds(low)[0], bounds(high)[1]
    if isinstance(node, sp.Symbol) and node.is_integer and node.is_positive:
        return _ONE, sp.oo
    if isinstance(node, sp.Symbol):
        return (_ZERO if node.is_nonnegative else -sp.oo), (_ZERO if node.is_nonpositive else sp.oo)
    if isinstance(node, Indicator):
        return _ZERO, _ONE
    if isinstance(node, Expectation):
        return bounds(node.body)
    if isinstance(node, sp.Sum | sp.Product):
        return (_ZERO, sp.oo) if bounds(node.function)[0] >= 0 else _ANY
    if isinstance(node, sp.exp):
        return _ZERO, sp.oo
    if isinstance(node, sp.Pow):
        return _power(bounds(node.base), node.exp)
    if isinstance(node, sp.Abs):
        return _absolute(bounds(node.args[0]))
    if isinstance(node, sp.floor | sp.ceiling):
        low, high = bounds(node.args[0])
        return sp.floor(low), sp.ceiling(high)
    if isinstance(node, sp.Add | sp.Min | sp.Max):
        lows, highs = zip(*map(bounds, node.args), strict=True)
        return node.func(*lows), node.func(*highs)
    if isinstance(node, sp.Mul):
        result: Bounds = (_ONE, _ONE)
        for factor in node.args:
            corners = [a * b if a and b else _ZERO for a in result for b in bounds(factor)]
            result = min(corners), max(corners)
        return result
    return _ANY


def _absolute(inner: Bounds) -> Bounds:
    return _ZERO, max(abs(inner[0]), abs(inner[1]))


def _power(base: Bounds, exponent: sp.Expr) -> Bounds:
    if exponent.is_Integer and exponent % 2 == 0:
        base = _absolute(base)
    if base[0] < 0:
        return _ANY
    shrinks = base[1] <= 1 and bounds(exponent)[0] >= 0
    return _ZERO, (_ONE if shrinks else sp.oo)
