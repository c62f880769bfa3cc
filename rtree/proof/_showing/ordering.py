"""The order in which terms and factors are printed. Each is returned as it was given."""

from __future__ import annotations

from collections.abc import Sequence

import sympy as sp

from rtree.proof._written import BINDERS

_SMALL = 1000


def ordered_terms(total: sp.Add) -> list[sp.Expr]:
    if not _can_sort(total):
        return list(total.args)
    terms = total.as_ordered_terms()
    return terms if sorted(map(id, terms)) == sorted(map(id, total.args)) else list(total.args)


def ordered_factors(factors: Sequence[sp.Expr]) -> list[sp.Expr]:
    if not all(map(_can_sort, factors)):
        return list(factors)
    return sorted(factors, key=lambda factor: factor.sort_key())


def _can_sort(node: sp.Basic) -> bool:
    """To sort terms SymPy evaluates the constant ones, which can take minutes or raise."""
    if isinstance(node, sp.Symbol):
        return bool(node.is_commutative)
    if node.is_Rational:
        return max(abs(node.p), node.q).bit_length() < _SMALL
    if not node.args:
        return isinstance(node, sp.NumberSymbol) or node in (sp.oo, -sp.oo)
    if isinstance(node, sp.Function | sp.Pow | sp.Max | sp.Min) and node.is_number:
        small = all(x.is_NumberSymbol or (x.is_Rational and 0 < abs(x) < _SMALL) for x in node.args)
        return small and isinstance(node, sp.Pow | sp.log | sp.exp)
    if isinstance(node, BINDERS) and not node.free_symbols:
        return False
    return all(map(_can_sort, node.args))
