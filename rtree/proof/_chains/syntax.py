"""Reading and rewriting expressions without changing what they mean."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import sympy as sp

from rtree.proof._nodes import Expectation, Indicator, Information, Member, Named, Variable
from rtree.proof._written import (  # noqa: F401
    BINDERS,
    SUBSCRIPTS,
    Relation,
    as_assumptions,
    as_expression,
    as_relation,
    nodes,
)


def rebuild(node: sp.Basic, arguments: Sequence[sp.Basic]) -> sp.Basic:
    if tuple(arguments) == node.args:
        return node
    # SymPy's signs of irrational constants cannot be trusted, so it must not simplify with them.
    if isinstance(node, sp.Function | sp.Min | sp.Max) and any(
        _is_irrational(part) for each in arguments for part in nodes(each)
    ):
        return node.func(*arguments, evaluate=False)
    if isinstance(node, sp.Pow) and not (arguments[1].is_Integer or arguments[0].is_Add):
        sums = arguments[0].atoms(sp.Add)
        if any(_is_irrational(term) for each in sums for term in each.args):
            raise ValueError(f"SymPy would guess a sign to simplify a power of {arguments[0]}")
    return node.func(*arguments)


def _is_irrational(node: sp.Basic) -> bool:
    return bool(node.is_number and not node.is_Rational)


def transform(expression: sp.Basic, rule: Callable[[sp.Basic], sp.Basic | None]) -> sp.Basic:
    """Replace the outermost subexpressions for which `rule` has an answer."""
    answer = rule(expression)
    if answer is not None:
        return answer
    if isinstance(expression, Expectation):
        # What is conditioned on stays a variable; only its indices may change.
        given = [
            rebuild(each, [transform(part, rule) for part in each.args])
            for each in expression.given
        ]
        return rebuild(expression, [transform(expression.body, rule), *given])
    return rebuild(expression, [transform(each, rule) for each in expression.args])


def replace(expression: sp.Basic, values: Mapping[Any, Any]) -> sp.Basic:
    """Substitute at once. Bound variables must have been renamed out of the way."""
    return transform(expression, values.get)


def unfold(expression: sp.Basic) -> sp.Basic:
    return transform(
        expression, lambda node: unfold(node.meaning) if isinstance(node, Named) else None
    )


def open_binder(node: sp.Expr) -> tuple[sp.Expr, sp.Symbol, sp.Expr, sp.Expr]:
    """The body, variable and limits of the outermost layer of a sum, product or integral."""
    *inner, (variable, low, high) = node.limits
    return (node.func(node.function, *inner) if inner else node.function), variable, low, high


def reserved_symbol(letter: str, number: int, binder: sp.Expr) -> sp.Symbol:
    name = letter + "".join(SUBSCRIPTS[int(digit)] for digit in str(number))
    if isinstance(binder, sp.Integral):
        return sp.Symbol(name, real=True)
    return sp.Symbol(name, integer=True)


def _height(expression: sp.Basic) -> int:
    layers = len(expression.limits) if isinstance(expression, BINDERS) else 0
    return layers + max(map(_height, expression.args), default=0)


def _rename_bound(
    expression: sp.Basic, name: Callable[[sp.Expr], sp.Symbol], outer: Mapping[Any, Any]
) -> sp.Basic:
    def rule(node: sp.Basic) -> sp.Basic | None:
        if not isinstance(node, BINDERS):
            return outer.get(node)
        body, variable, low, high = open_binder(node)
        new = name(node)
        limits = (new, transform(low, rule), transform(high, rule))
        return node.func(_rename_bound(body, name, {**outer, variable: new}), limits)

    return transform(expression, rule)


def canonical(expression: sp.Basic, free: Mapping[Any, Any] | None = None) -> sp.Basic:
    """Unfold names and name each bound variable by its height, so that equal terms look equal."""

    def name(binder: sp.Expr) -> sp.Symbol:
        letter = "u" if isinstance(binder, sp.Integral) else "i"
        return reserved_symbol(letter, _height(binder), binder)

    return _rename_bound(unfold(expression), name, free or {})


def freshen(expression: sp.Basic) -> sp.Basic:
    """Give every bound variable a name of its own, so that terms can move without capture."""
    return _rename_bound(expression, lambda binder: reserved_symbol("i", 0, binder).as_dummy(), {})


def is_known(expression: sp.Basic, given: Sequence[sp.Expr] = ()) -> bool:
    """Whether `given` determines the expression. With nothing given: whether it is not random."""
    if expression in given:
        return True
    if isinstance(expression, Named):
        return is_known(expression.meaning, given)
    if isinstance(expression, Variable | Information):
        return expression.known_to is not None and is_known(expression.known_to, given)
    if isinstance(expression, Expectation):
        return all(is_known(each, given) for each in expression.given)
    return all(is_known(each, given) for each in expression.args)


def is_whole(expression: sp.Basic) -> bool:
    """Whether the form of the expression makes it an integer."""
    if isinstance(expression, Named):
        return is_whole(expression.meaning)
    if isinstance(expression, Variable):
        return expression.whole
    if isinstance(expression, sp.Symbol):
        return bool(expression.is_integer)
    if isinstance(expression, Member | sp.Sum | sp.Product):
        finite = not expression.has(sp.oo, -sp.oo)
        return finite and is_whole(expression.args[0])
    if isinstance(expression, sp.Add | sp.Mul | sp.Min | sp.Max | sp.Abs):
        return all(map(is_whole, expression.args))
    if isinstance(expression, sp.Pow):
        return is_whole(expression.base) and expression.exp.is_Integer and expression.exp >= 0
    return isinstance(expression, sp.Integer | Indicator | sp.floor | sp.ceiling)


def bound_symbols(expression: sp.Basic) -> set[sp.Symbol]:
    binders = (each for each in nodes(expression) if isinstance(each, BINDERS))
    return {limit[0] for binder in binders for limit in binder.limits}


def is_opaque(node: sp.Basic) -> bool:
    """Whether `prove` must see the node as an unknown number."""
    if isinstance(node, BINDERS):
        bound = bound_symbols(node)
        return any(
            isinstance(part, Member | Expectation | Indicator) and part.has(*bound)
            for part in nodes(node)
        )
    return isinstance(node, Variable | Member | Expectation)


def opaque_terms(expression: sp.Basic) -> set[sp.Basic]:
    if is_opaque(expression):
        return {expression}
    return set().union(*map(opaque_terms, expression.args))


def range_of(variable: Variable | Member) -> tuple[sp.Expr, sp.Expr]:
    if isinstance(variable, Variable):
        return variable.low, variable.high
    family, *indices = variable.args
    values = dict(zip(family.index, indices, strict=True))
    return replace(family.low, values), replace(family.high, values)


def flag_conditions(symbol: sp.Symbol, value: sp.Expr) -> list[Relation]:
    """What `value` must satisfy to stand in for a symbol that has flags such as `positive`."""
    signs = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<="}
    signs["nonzero"] = "!="
    flags = {flag: True for flag in (*signs, "integer") if getattr(symbol, f"is_{flag}")}
    allowed = sp.Symbol("x", real=True, **flags).assumptions0
    if any(allowed.get(flag) != truth for flag, truth in symbol.assumptions0.items()):
        raise ValueError(f"{symbol} has flags other than its sign and `integer`")
    if symbol.is_integer and not is_whole(value):
        raise ValueError(f"{symbol} is an integer, and {value} may not be")
    return [Relation(value, signs[flag], sp.S.Zero) for flag in flags if flag in signs]
