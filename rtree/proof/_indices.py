"""Whether the variable of a sum or an integral keeps to its flags.

SymPy simplifies a body with those flags. The verdict is about what it built, and so is still
right, but it may not be about what the reader typed. This only ever refuses input.
"""

from __future__ import annotations

from typing import Any

import sympy as sp

from rtree.proof._core.flags import UNREAD, flag_names, flags_of
from rtree.proof._core.terms import FALSE, UNDEFINED, Term
from rtree.proof._nodes import Named
from rtree.proof._reader import Reader
from rtree.proof._written import BINDERS, nodes


def doubtful_index(expression: sp.Basic, *, may_reach_zero: bool = False) -> Any:
    """A bound symbol whose flags do not evidently hold over its range, or None."""
    for binder in (node for node in nodes(expression) if isinstance(node, BINDERS)):
        for index, low, high in binder.limits:
            ends = _unfolded(low), _unfolded(high)
            if not _fits(index, *ends, isinstance(binder, sp.Integral), may_reach_zero):
                return index
    return None


def _unfolded(end: sp.Expr) -> sp.Expr:
    return end.xreplace({name: _unfolded(name.meaning) for name in end.atoms(Named)})


def _fits(index: Any, low: Any, high: Any, continuous: bool, may_reach_zero: bool) -> bool:
    flags = index.assumptions0
    kinds = ("even", "odd", "prime", "composite", "irrational", "zero")
    if any(flags.get(kind) for kind in kinds):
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
        name = Reader().term(symbol).value
        fits = FALSE if UNREAD in flag_names(name) else flags_of(name, x)
        return Term(binder.op, (x, Term("ite", (fits, body, UNDEFINED)), *limits))
