"""Expressions and relations as a reader wrote them, in SymPy. Nothing here rebuilds one."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import sympy as sp
from sympy.core.relational import Relational

from rtree.proof._bad_input import InputTypeError, InputValueError, about_float
from rtree.proof._nodes import (
    PRINTERS,
    ForEvery,
    Hypothesis,
    Identical,
    Independent,
    Maximum,
    Named,
)

BINDERS = (sp.Sum, sp.Product, sp.Integral, Maximum)
MAX_NODES = 2_000
MAX_DEPTH = 60
MAX_NAMES = 200
_RELATIONALS = {"==": sp.Eq, "!=": sp.Ne, "<=": sp.Le, "<": sp.Lt, ">=": sp.Ge, ">": sp.Gt}
_HYPOTHESES = {kind.rel_op: kind for kind in (Independent, Identical, ForEvery)}


class Relation(NamedTuple):
    """A comparison that SymPy never gets to evaluate, or the two sides of a `Hypothesis`."""

    left: sp.Expr
    operator: str
    right: sp.Expr

    def map(self, function: Callable[[sp.Expr], sp.Expr]) -> Relation:
        return Relation(function(self.left), self.operator, function(self.right))

    def ascending(self) -> Relation:
        if self.operator in (">=", ">"):
            return Relation(self.right, self.operator.replace(">", "<"), self.left)
        return self

    @property
    def compares(self) -> bool:
        return self.operator in _RELATIONALS

    def relational(self) -> Any:
        if not self.compares:
            return _HYPOTHESES[self.operator](self.left, self.right)
        return _RELATIONALS[self.operator](self.left, self.right, evaluate=False)

    @property
    def sides(self) -> sp.Tuple:
        return sp.Tuple(self.left, self.right)

    def __str__(self) -> str:
        return PRINTERS["relation"](self)


def as_expression(value: Any, role: str) -> sp.Expr:
    """Accept exact SymPy expressions and integers; never parse text."""
    try:
        expression = sp.sympify(value, strict=True)
    except sp.SympifyError:
        expression = None
    if not isinstance(expression, sp.Expr):
        raise InputTypeError(f"{role} must be a SymPy expression or an integer, not {value!r}")
    _check_size(expression, role)
    for node in nodes(expression):
        if isinstance(node, sp.Float):
            raise InputTypeError(f"{role} holds {about_float(node)}")
        if isinstance(node, sp.Piecewise):
            raise InputTypeError(f"{role} holds a Piecewise: write it with indicator(...)")
        if isinstance(node, BINDERS) and any(len(limit) != 3 for limit in node.limits):
            raise InputValueError(f"{role} holds {node}, which lacks a limit")
    return expression


def _check_size(expression: sp.Basic, role: str) -> None:
    """A name counts as its meaning."""
    count, pending = 0, [(expression, 0, 0)]
    while pending:
        node, depth, names = pending.pop()
        if depth > MAX_DEPTH:
            raise InputValueError(f"{role} is nested more than {MAX_DEPTH} deep, the limit")
        if names > MAX_NAMES:
            raise InputValueError(f"{role} has names nested more than {MAX_NAMES} deep, the limit")
        if isinstance(node, Named):
            pending.append((node.meaning, depth, names + 1))
        elif (count := count + 1) > MAX_NODES:
            raise InputValueError(f"{role} has more than {MAX_NODES} nodes, the limit")
        else:
            pending += [(child, depth + 1, names) for child in node.args]


def check_text(text: Any, role: str) -> str:
    if not isinstance(text, str) or not text.strip():
        raise InputTypeError(f"{role} must be a non-empty string, not {text!r}")
    return text


def as_relation(value: Any, role: str) -> Relation:
    if isinstance(value, bool) or value is sp.true or value is sp.false:
        raise InputTypeError(
            f"{role} is a bare {value}: write Eq(a, b) rather than a == b, and pass "
            "evaluate=False where SymPy decides a comparison by itself"
        )
    if not isinstance(value, Relational):
        raise InputTypeError(f"{role} must be a SymPy equality or inequality, not {value!r}")
    return Relation(as_expression(value.lhs, role), value.rel_op, as_expression(value.rhs, role))


def as_statement(value: Any, role: str) -> Relation:
    if isinstance(value, Hypothesis):
        return Relation(value.lhs, value.rel_op, value.rhs)
    return as_relation(value, role)


def as_assumptions(values: Any) -> tuple[Relation, ...]:
    found: list[Relation] = []
    for value in values if isinstance(values, list | tuple) else [values]:
        if isinstance(value, sp.And | list | tuple):
            found += as_assumptions(value.args if isinstance(value, sp.And) else value)
        elif value is not sp.true:  # to drop an assumption is always safe
            found.append(as_statement(value, "an assumption"))
    return tuple(found)


def nodes(expression: sp.Basic) -> Iterator[sp.Basic]:
    """Every subexpression, those behind names included."""
    pending = [expression]
    while pending:
        yield (node := pending.pop())
        pending += (node.meaning,) if isinstance(node, Named) else reversed(node.args)
