"""Turning a question about random variables into one about numbers, for the checker."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import sympy as sp

from rtree.proof._nodes import Indicator, Member, Variable

from .._prove import Verdict, decide, prove
from .ranges import range_facts
from .syntax import BINDERS, Relation, is_opaque, is_whole, transform

_JUMPS = (Indicator, sp.floor, sp.ceiling)


class Query:
    """Each random variable and each expectation becomes an unknown number within its range.

    With `continuous`, so does each indicator, floor and ceiling: what is then proved holds on a
    compact set, on which a defined expression is bounded.
    """

    def __init__(self, goal: Relation, known: Iterable[Relation], continuous: bool = False) -> None:
        self._continuous = continuous
        self._ranges: list[Relation] = []
        self.unknowns: dict[sp.Basic, sp.Symbol] = {}
        known = list(known)
        sides = sp.Tuple(*(relation.sides for relation in (goal, *known)))
        ranges = [sp.Tuple(each.low, each.high) for each in sides.atoms(Variable)]
        symbols = sp.Tuple(sides, *ranges).atoms(sp.Symbol)
        self._names = {symbol.name for symbol in symbols if not isinstance(symbol, Variable)}
        self.goal = goal
        self._plain_goal = goal.map(self._plain)
        plain = [relation.map(self._plain) for relation in known]
        self.assumptions = list(dict.fromkeys([*self._ranges, *plain]))

    def _plain(self, expression: sp.Expr) -> sp.Expr:
        return transform(expression, self._rule)

    def _rule(self, node: sp.Basic) -> sp.Basic | None:
        jumps = isinstance(node, _JUMPS) or (isinstance(node, BINDERS) and node.has(*_JUMPS))
        if is_opaque(node) or (jumps and self._continuous):
            return self._unknown(node)
        if isinstance(node, Indicator):
            event = Relation(node.args[1], node.operator, node.args[2]).map(self._flat)
            return sp.Piecewise((1, event.relational()), (0, True), evaluate=False)
        return None

    def _flat(self, side: sp.Expr) -> sp.Expr:
        """Name the indicators inside an event, since SymPy would fold and evaluate them."""

        def rule(node: sp.Basic) -> sp.Basic | None:
            if not isinstance(node, Indicator):
                return self._rule(node)
            if node not in self.unknowns:
                self._ranges.append(Relation(self._unknown(node), "==", self._plain(node)))
            return self.unknowns[node]

        return transform(side, rule)

    def _unknown(self, term: sp.Basic) -> sp.Symbol:
        if term not in self.unknowns:
            name = str(term)
            while name in self._names:
                name += "'"
            self._names.add(name)
            flags = {"integer": True} if is_whole(term) else {"real": True}
            self.unknowns[term] = sp.Symbol(name, **flags)
            self._ranges += [fact.map(self._plain) for fact in range_facts(term)]
        return self.unknowns[term]

    @property
    def has_means(self) -> bool:
        """Whether a witness may be impossible, as it gives expectations values of its own."""
        return any(not isinstance(term, Variable | Member | Indicator) for term in self.unknowns)

    def _arguments(self) -> tuple[Any, tuple[Any, ...]]:
        return self._plain_goal.relational(), tuple(each.relational() for each in self.assumptions)

    def decide(self, timeout: float) -> Verdict:
        """Ask the checker; assumptions that cannot hold, as in an empty sum, prove anything."""
        key = self._arguments()
        if key not in _PROVED:
            verdict = decide(*key, timeout=timeout)
            if verdict.status != "proved":
                return verdict
            if len(_PROVED) >= _REMEMBERED:
                _PROVED.clear()
            _PROVED[key] = verdict
        return _PROVED[key]

    def prove(self, timeout: float) -> Verdict:
        """Ask the checker, which must also find that the assumptions can hold."""
        return prove(*self._arguments(), timeout=timeout)


# Side conditions such as d != 0 recur on every line of a chapter.
_PROVED: dict[Any, Verdict] = {}
_REMEMBERED = 10_000
