"""Refusing input that the kernel could read, but perhaps not as its writer meant it.

SymPy simplifies the body of a sum with the flags of its index, for example. A verdict would be
about what SymPy built, and so still right, but not about what the reader typed.
"""

from __future__ import annotations

import hashlib
from typing import Any

import sympy as sp
from sympy.core.assumptions import failing_assumptions

from rtree.proof._core.flags import UNREAD, flag_names, flags_of
from rtree.proof._core.terms import (
    FALSE,
    JOINT,
    TRUE,
    UNDEFINED,
    ZERO,
    Term,
    subterms,
    var,
)
from rtree.proof._errors import Unsupported
from rtree.proof._nodes import Maximum, Named, Substituted
from rtree.proof._reader import Reader
from rtree.proof._written import BINDERS, nodes


def require_undecided(relation: Any) -> None:
    if isinstance(relation, bool) or relation is sp.true or relation is sp.false:
        raise Unsupported(
            f"the relation is a bare {relation}, which SymPy or Python has already decided, "
            "perhaps wrongly; build it with evaluate=False, as in Ge(a, b, evaluate=False)"
        )


def require_numbers(written: sp.Tuple, reader: Reader) -> None:
    """`prove` takes no randomness, no unknown function, and no index that breaks its flags."""
    if any(isinstance(node, sp.Limit | Maximum) for node in nodes(written)):
        raise Unsupported("it holds a limit or a maximum; use derive")
    for thing in reader.names:
        if not isinstance(thing, sp.Symbol):
            raise Unsupported(f"the function {thing} is unknown to the checker")
        if type(thing) not in (sp.Symbol, sp.Dummy):
            raise Unsupported(f"{thing} is random; use derive")
    if (index := _doubtful_in_a_range(written, may_reach_zero=True)) is not None:
        raise Unsupported(
            f"the flags of {index} may not hold over its range, and SymPy may have used them to "
            "simplify; use a symbol without those flags"
        )


def _doubtful_in_a_range(expression: sp.Basic, *, may_reach_zero: bool) -> Any:
    for binder in (node for node in nodes(expression) if isinstance(node, BINDERS)):
        for index, low, high in binder.limits:
            ends = _unfolded(low), _unfolded(high)
            if not _fits(index, *ends, isinstance(binder, sp.Integral), may_reach_zero):
                return index
    return None


def doubtful_index(expression: sp.Basic) -> Any:
    """A bound symbol whose flags do not evidently hold of all its values, or None."""
    if (index := _doubtful_in_a_range(expression, may_reach_zero=False)) is not None:
        return index
    for node in (node for node in nodes(expression) if isinstance(node, Substituted)):
        _, symbol, value = node.args
        if failing_assumptions(_unfolded(value), **symbol.assumptions0):
            return symbol
    return None


def _unfolded(end: sp.Expr) -> sp.Expr:
    return end.xreplace({name: _unfolded(name.meaning) for name in end.atoms(Named)})


def _fits(index: Any, low: Any, high: Any, continuous: bool, may_reach_zero: bool) -> bool:
    flags = index.assumptions0
    kinds = ("even", "odd", "prime", "composite", "irrational", "zero")
    if any(flags.get(kind) for kind in kinds):
        return False
    if flags.get("integer") and UNREAD in flag_names(Reader().term(index).value):
        return False
    if flags.get("algebraic") if continuous else flags.get("integer") is False:
        return False
    for strict, side, end in (("positive", 1, low), ("negative", -1, high)):
        if flags.get("nonnegative" if side > 0 else "nonpositive"):
            if continuous:
                return all((side * each).is_extended_nonnegative for each in (low, high))
            if flags.get(strict) and not may_reach_zero:
                return bool((side * end).is_extended_positive)
            return bool((side * end).is_extended_nonnegative)
    return continuous or not flags.get("nonzero")


class FlaggedReader(Reader):
    """Reads a body as undefined wherever its variable breaks its flags."""

    def bound(self, symbol: Any, binder: Term) -> Term:
        x, body, *limits = binder.args
        return Term(binder.op, (x, _where_flags_hold(symbol, x, body), *limits))

    def _build(self, e: Any, depth: int, scope: Any) -> Term:
        built = super()._build(e, depth, scope)
        if type(e) is not Substituted:
            return built
        return _where_flags_hold(e.args[1], self.term(e.args[2], depth, scope), built)


def _where_flags_hold(symbol: Any, value: Term, body: Term) -> Term:
    name = Reader().term(symbol).value
    fits = FALSE if UNREAD in flag_names(name) else flags_of(name, value)
    return Term("ite", (fits, body, UNDEFINED))


def parts_exist(claim: Term) -> Term:
    """A formula that holds if all of the claim is defined, but for the convergence of its limits.

    To the kernel, a hypothesis also says that its parts are defined: that a sum's limits are in
    order, or that what is averaged is bounded. Its writer may not have meant so much.
    """
    if claim.op in ("forall", "implies"):
        return Term(claim.op, (claim.args[0], parts_exist(claim.args[1])))
    sides = claim.args
    if claim.op in JOINT:
        things = (t for block in sides if block.op == "block" for t in block.args)
        sides = tuple(t for t in things if t.op not in ("random", "information"))
    return Term("and", (TRUE, *(Term("eq", (t, t)) for t in map(_any_limits, sides))))


def _any_limits(t: Term) -> Term:
    """Put an unknown number for each limit, defined if the sequence's terms eventually are."""
    if t.op in ("sum", "product", "integral", "maximum", "limit"):
        inside = subterms(t.args[1], inside_binders=True)
        if any(u.op == "limit" and u.has(t.args[0]) for u in inside):
            raise Unsupported(f"a limit changes with the variable of the {t.op} around it")
    args = tuple(map(_any_limits, t.args))
    if t.op != "limit":
        return Term(t.op, args, t.value)
    index, body = args
    value = var(f"limit {hashlib.sha256(repr(t).encode()).hexdigest()}")
    return Term("add", (value, Term("limit", (index, Term("mul", (ZERO, body))))))
