"""Deriving a relation from the facts in force, with expectations as unknown numbers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace as with_fields

import sympy as sp

from rtree.proof._nodes import Expectation

from .linear import is_zero, normal_form
from .queries import Query
from .ranges import range_facts
from .scope import Evidence, Fact, Unproved
from .syntax import Relation, canonical, nodes, opaque_terms, replace

_IMPLIES = {"==": ("==", "<="), "<": ("<", "<=", "!="), "<=": ("<=",), "!=": ("!=",)}


def gap(relation: Relation) -> sp.Expr:
    left, _, right = relation.ascending()
    return right - left


def _uses(facts: Sequence[Fact]) -> frozenset[object]:
    return frozenset().union(*(fact.used for fact in facts))


def by_inspection(goal: Relation, facts: Sequence[Fact]) -> Evidence | None:
    """The goal is an identity, or one of the facts, once linearity has been applied."""
    operator = goal.ascending().operator
    if operator in _IMPLIES["=="] and is_zero(gap(goal)):
        return Evidence(("The two sides are equal when multiplied out.",))
    difference = normal_form(gap(goal))
    if operator in _IMPLIES["=="] and is_zero(difference):
        return Evidence(("The two sides are equal by linearity and the tower rule.",))
    for fact in facts:
        known = fact.relation.ascending()
        if operator not in _IMPLIES[known.operator]:
            continue
        signs = (1, -1) if known.operator == "==" else (1,)
        if any(is_zero(difference - sign * normal_form(gap(known))) for sign in signs):
            return Evidence((f"It is {fact.relation}, rearranged.",), fact.used)
    return None


def relevant(goal: Relation, facts: Sequence[Fact]) -> list[Fact]:
    """The facts linked to the goal by its unknowns or, for facts with none, by its symbols."""
    unknowns: set[sp.Basic] = set()
    symbols: set[sp.Basic] = set()
    chosen: list[Fact] = []

    def absorb(relation: Relation) -> None:
        own = opaque_terms(relation.sides)
        unknowns.update(own)
        symbols.update(_visible_symbols(relation.sides))
        for term in own:
            for limit in range_facts(term):
                symbols.update(_visible_symbols(limit.sides))

    def linked(relation: Relation) -> bool:
        own = opaque_terms(relation.sides)
        if own:
            # An index that runs up to a random limit is tied to that limit.
            return bool(own & unknowns or relation.left in symbols or relation.right in symbols)
        return bool(relation.sides.free_symbols & symbols) or not relation.sides.free_symbols

    absorb(goal)
    while new := [fact for fact in facts if fact not in chosen and linked(fact.relation)]:
        chosen += new
        for fact in new:
            absorb(fact.relation)
    return [fact for fact in facts if fact in chosen]


def _visible_symbols(expression: sp.Basic) -> set[sp.Basic]:
    return replace(expression, {term: sp.Dummy() for term in opaque_terms(expression)}).free_symbols


def _substitute_equations(
    goal: Relation, facts: list[Fact]
) -> tuple[Relation, list[Fact], Evidence]:
    evidence = Evidence()
    remaining = list(facts)
    while True:
        for fact in remaining:
            left, operator, right = fact.relation
            simple = left.is_Atom and not opaque_terms(left)
            if (
                operator == "=="
                and not simple
                and left in nodes(goal.sides)
                and not right.has(left)
            ):
                break
        else:
            return goal, remaining, evidence
        remaining.remove(fact)

        def rewrite(side: sp.Expr, left: sp.Expr = left, right: sp.Expr = right) -> sp.Expr:
            return canonical(replace(side, {left: right}))

        goal = goal.map(rewrite)
        remaining = [with_fields(each, relation=each.relation.map(rewrite)) for each in remaining]
        evidence += Evidence((f"Substitute {fact.relation}.",), fact.used)


def by_algebra(
    goal: Relation, facts: Sequence[Fact], timeout: float, *, linear: bool = False
) -> Evidence:
    """Hand the goal to the checker; with `linear`, in normal form."""
    facts = list(facts)
    if linear:
        # The normal form of E[(X - Y)^2] no longer shows its sign.
        means = {term for term in opaque_terms(goal.sides) if isinstance(term, Expectation)}
        facts += [Fact(each) for term in sorted(means, key=str) for each in range_facts(term)]
        goal = goal.map(normal_form)
        facts = [with_fields(fact, relation=fact.relation.map(normal_form)) for fact in facts]
    goal, facts, evidence = _substitute_equations(goal, relevant(goal, facts))
    if linear:
        evidence = Evidence(("Expand the expectations by linearity.",)) + evidence
    if evidence.lines and (quick := by_inspection(goal, facts)):
        return evidence + quick
    facts = relevant(goal, facts)
    query = Query(goal, [fact.relation for fact in facts])
    return evidence + ask(query, timeout) + Evidence(used=_uses(facts))


def ask(query: Query, timeout: float) -> Evidence:
    verdict = query.decide(timeout)
    if verdict.status == "proved":
        return Evidence(tuple(str(verdict.certificate).splitlines()))
    if verdict.status == "undecided":
        raise Unproved(f"the checker could not decide {query.goal}: {verdict.reason}")
    witness = dict(verdict.witness or {})
    place = ", ".join(f"{symbol} = {witness[symbol]}" for symbol in sorted(witness, key=str))
    if query.has_means:
        raise Unproved(f"what is known allows {place}, where {query.goal} fails")
    raise Unproved(f"{query.goal} is false" + (f" at {place}" if place else ""), witness)
