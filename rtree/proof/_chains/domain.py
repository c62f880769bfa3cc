"""Checking that a line is defined, and that whatever is averaged in it is bounded."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef

from rtree.proof._nodes import Expectation, Indicator, Information, Member, Named, Variable

from .algebra import ask, by_algebra, relevant
from .queries import Query
from .scope import Evidence, Fact, Scope, Unproved
from .syntax import (
    BINDERS,
    Relation,
    bound_symbols,
    canonical,
    flag_conditions,
    is_known,
    is_whole,
    nodes,
    open_binder,
    range_of,
)

_ZERO = sp.S.Zero
_TOTAL: tuple[type, ...]
_TOTAL = (sp.Add, sp.Mul, sp.Abs, sp.Min, sp.Max, sp.floor, sp.ceiling, sp.exp, Indicator)
_TOTAL += (sp.sin, sp.cos, sp.sinh, sp.cosh, sp.tanh, AppliedUndef)
# Continuous wherever the checker finds them defined.
_CONTINUOUS = (sp.binomial, sp.factorial, sp.gamma, sp.harmonic, sp.tan, sp.asin, sp.acos, sp.atan)


def check_defined(
    expression: sp.Expr, scope: Scope, bound: Mapping[Any, Any] | None = None
) -> Evidence:
    """Walk the expression as it was written, before anything in it can cancel."""
    return _Walk(scope, bound or {}).visit(expression)


class _Walk:
    def __init__(self, scope: Scope, bound: Mapping[Any, Any]) -> None:
        self.scope = scope
        self.bound = bound

    def visit(self, node: sp.Basic) -> Evidence:
        if isinstance(node, Named):
            return self.visit(node.meaning)
        if isinstance(node, Variable | Member):
            return self._variable(node)
        if isinstance(node, Information):
            raise Unproved(f"{node} is information, not a number")
        if isinstance(node, sp.Rational | sp.NumberSymbol):
            return Evidence()
        if isinstance(node, sp.Symbol) and node.is_commutative and node.is_real is not False:
            return Evidence()
        if isinstance(node, Expectation):
            inner = _Walk(self.scope.almost_sure(), self.bound)
            return inner._all(each for each in node.args if not isinstance(each, Information))
        if isinstance(node, BINDERS):
            return self._binder(node)
        if not isinstance(node, sp.Function | sp.Pow) and not isinstance(node, _TOTAL):
            raise Unproved(f"{node} is not a real expression that the checker knows")
        evidence = self._all(node.args)
        if isinstance(node, _TOTAL):
            return evidence
        if isinstance(node, sp.Pow):
            return evidence + self._power(node)
        if isinstance(node, sp.log) and len(node.args) == 1:
            return evidence + self._require(node, node.args[0], ">", _ZERO)
        if not isinstance(node, _CONTINUOUS) and self._varies(node):
            raise Unproved(f"{node} may jump: write it with indicator(...)")
        return evidence + self._require(node, node, "==", node)

    def _all(self, expressions: Any) -> Evidence:
        return sum(map(self.visit, expressions), Evidence())

    def _variable(self, node: Variable | Member) -> Evidence:
        if isinstance(node, Variable) and node.index:
            raise Unproved(f"{node} is a family, and needs an index")
        evidence = self._all(node.args[1:])
        plain = canonical(node, self.bound)
        if not all(map(is_whole, plain.args[1:])):
            raise Unproved(f"an index of {node} may not be an integer")
        low, high = range_of(plain)
        ends = _Walk(self.scope, {})
        return evidence + ends._all([low, high]) + ends._require(node, low, "<=", high)

    def _power(self, node: sp.Pow) -> Evidence:
        base, exponent = node.args
        if exponent.is_Integer:
            return Evidence() if exponent >= 0 else self._require(node, base, "!=", _ZERO)
        if exponent.is_Rational:
            return self._require(node, base, ">=" if exponent > 0 else ">", _ZERO)
        if base.is_Atom and base.is_positive:
            return Evidence()
        try:
            if is_whole(canonical(exponent, self.bound)):
                return self._require(node, exponent, ">=", _ZERO)
            return self._require(node, exponent, ">", _ZERO) + self._require(
                node, base, ">=", _ZERO
            )
        except Unproved:
            return self._require(node, base, ">", _ZERO)

    def _binder(self, node: sp.Expr) -> Evidence:
        body, variable, low, high = open_binder(node)
        if isinstance(variable, Variable | Named | Information):
            raise Unproved(f"{variable} cannot be the variable of {node}")
        probability = (Variable, Expectation, Indicator, AppliedUndef)
        if not any(isinstance(each, probability) for each in nodes(node)) and not self._varies(
            node
        ):
            # The checker knows infinite sums and improper integrals, which the rule below does not.
            evidence = Evidence()
            if isinstance(node, sp.Integral) and not (low == -sp.oo or high == sp.oo):
                if low == sp.oo or high == -sp.oo:
                    raise Unproved(f"the limits of {node} are reversed")
                evidence += self._all([low, high]) + self._require(node, low, "<=", high)
            inner, flags = self._check_flags(node, variable, low, high)
            evidence += flags + self._require(node, node, "==", node)
            # Names and nested binders are rebuilt before the checker sees them, so look inside.
            parts = nodes(sp.Tuple(body, low, high))
            if any(isinstance(each, (Named, *BINDERS)) for each in parts):
                evidence += self._all([low, high]) + inner.visit(body)
            return evidence
        evidence = self._all([low, high])
        low, high = canonical(low, self.bound), canonical(high, self.bound)
        discrete = not isinstance(node, sp.Integral)
        if discrete and not (is_whole(low) and is_whole(high)):
            raise Unproved(f"a limit of {node} may not be an integer")
        evidence += _Walk(self.scope, {})._require(node, low, "<=", high + int(discrete))
        inner, flags = self._check_flags(node, variable, low, high)
        return evidence + flags + self._free_of_indices(node) + inner.visit(body)

    def _free_of_indices(self, node: sp.Expr) -> Evidence:
        """What does not depend on the index must make sense even if the sum is empty."""
        plain = canonical(node, self.bound)
        indices = bound_symbols(plain)
        found = dict.fromkeys(
            each
            for each in nodes(plain)
            if isinstance(each, Member | Indicator)
            or (isinstance(each, Variable) and not each.index)
            if not each.has(*indices)
        )
        return _Walk(self.scope, {})._all(found)

    def _check_flags(
        self, node: sp.Expr, variable: sp.Symbol, low: sp.Expr, high: sp.Expr
    ) -> tuple[_Walk, Evidence]:
        """SymPy has simplified the body with the variable's flags, so they must hold throughout."""
        scope, index = self.scope.under(
            node, canonical(low, self.bound), canonical(high, self.bound)
        )
        finite = tuple(each for each in scope.facts if not each.relation.sides.has(sp.oo, -sp.oo))
        inner = _Walk(
            Scope(scope.deadline, finite, indices=scope.indices), {**self.bound, variable: index}
        )
        try:
            conditions = flag_conditions(variable, index)
        except ValueError as error:
            raise Unproved(str(error)) from None
        checks = (_Walk(inner.scope, {})._require(node, *each) for each in conditions)
        return inner, sum(checks, Evidence())

    def _varies(self, expression: sp.Basic) -> bool:
        """Whether it is random or being integrated, so that being defined is not being bounded."""
        plain = canonical(expression, self.bound)
        continuous = [index for index in self.scope.indices if not index.is_integer]
        return not is_known(plain) or bool(plain.free_symbols & set(continuous))

    def _require(self, node: sp.Basic, left: sp.Expr, operator: str, right: sp.Expr) -> Evidence:
        goal = Relation(left, operator, right).map(lambda side: canonical(side, self.bound))
        if goal.left.is_Rational and goal.right.is_Rational and goal.relational().doit():
            return Evidence()
        facts = list(self.scope.facts)
        if varies := self._varies(sp.Tuple(left, right)):
            # Only closed conditions may restrict what varies: 1/X is unbounded on X > 0.
            facts = [fact for fact in facts if fact.local or not self._restricts(fact)]
        # The assumptions alone come first, so that a reason counts as used only if it is needed.
        assumed = [fact for fact in facts if not fact.used]
        if len(assumed) < len(facts):
            with suppress(Unproved):
                return self._ask(goal, assumed, varies)
        try:
            return self._ask(goal, facts, varies)
        except Unproved as failure:
            raise Unproved(f"{node} may be undefined: {failure}", failure.witness) from None

    def _restricts(self, fact: Fact) -> bool:
        """Whether the fact restricts something that varies, other than an index to its range."""
        sides = fact.relation.sides
        return self._varies(sides) if fact.used else not is_known(sides)

    def _ask(self, goal: Relation, facts: list[Fact], varies: bool) -> Evidence:
        # An equation asks whether its side is defined, which only the checker itself can tell.
        if not varies and goal.operator != "==":
            return Evidence(used=by_algebra(goal, facts, self.scope.timeout).used)
        facts = relevant(goal, facts)
        ask(Query(goal, [fact.relation for fact in facts], continuous=varies), self.scope.timeout)
        return Evidence(used=frozenset().union(*(fact.used for fact in facts)))
