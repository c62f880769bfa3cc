"""Closing a goal with z3, adding only the facts and lemmas that its models violate."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Any

from rtree.proof._core.numbers import Point, Undefined, Unsure, precision, root_value
from rtree.proof._core.rules import Goal, Step, Use, instance, query
from rtree.proof._core.solver import integer_valued
from rtree.proof._core.terms import BINDERS, Invalid, Term, implies
from rtree.proof._search import lemmas
from rtree.proof._search.equations import connected, occurrences
from rtree.proof._search.method import Search
from rtree.proof._search.models import run

_ROUNDS = 12
_SMALL_FACT = 9
_HEAVY = 32
_LONGEST = 16_000


class _Model(Point):
    """z3's values for the atoms, with its reading of which terms are integers."""

    def __init__(self, values: dict[Term, Any], integers: set[Term]) -> None:
        super().__init__(values, max_terms=50)
        self.integers = integers

    def truth(self, f: Term) -> bool | None:
        if f.op == "integer" and integer_valued(f.args[0], self.integers):
            return True
        return super().truth(f)

    def satisfies(self, f: Term) -> bool:
        try:
            return self.truth(f) is True
        except Unsure:
            return False

    def needs(self, use: Use) -> bool:
        try:
            _, condition, conclusion = instance(*use)
            if any(
                t not in self.values
                for t in lemmas.opaque_terms(conclusion)
                if t.op in ("sin", "cos", "pi")
            ):
                return True
            return not self.satisfies(implies(condition, conclusion))
        except Invalid:
            return False


def by_arithmetic(prover: Search, goal: Goal, effort: int, wide: bool = False) -> Step | None:
    linked = connected(goal.facts, goal.claim.free) if goal.claim.free else goal.facts
    small = [f for f in linked if f.size <= _SMALL_FACT and not lemmas.opaque_terms(f)]
    kept = set(small)
    uses = next(lemmas.tiers(lemmas.opaque_terms(goal.claim), [], wide))
    strategy = "real"
    # Lemmas seldom close a claim with many large atoms, and each round on one is slow.
    heavy = (
        not wide
        and sum(t.size for t in lemmas.opaque_terms(goal.claim) if t.free and t.op not in BINDERS)
        > _HEAVY
    )
    for _ in range(3 if heavy else _ROUNDS):
        reduced = Goal(tuple(f for f in goal.facts if f in kept), goal.claim)
        problem = query(reduced, strategy, tuple(uses))
        if uses and len(problem.text) > _LONGEST and effort < 10**6:
            return None
        prover.spend(1 + len(problem.text) // 3000)
        answer, found = run(problem.text, strategy, effort if strategy == "real" else effort // 4)
        if answer == "unsat":
            step = Step(
                "arithmetic", (strategy, effort if strategy == "real" else effort // 4, tuple(uses))
            )
            dropped = tuple(f for f in goal.facts if f not in kept)
            return Step("forget", (dropped,), (step,)) if dropped else step
        if answer != "sat":
            prover.spend(effort // 40_000)
            if strategy == "integer":
                return None
            strategy = "integer"
            continue
        with precision(256):
            model = _Model(_values(problem.names, found), problem.integers)
            facts = [f for f in linked if f not in kept and not model.satisfies(f)]
            more = next(_violated(model, reduced, uses, wide, eager=heavy or bool(facts)), [])
        if not facts and not more:
            facts = [f for f in linked if f not in kept]
        if not facts and not more:
            discrete = occurrences(("integer", "floor"), reduced.claim, *reduced.facts)
            if strategy == "integer" or not discrete or _is_integral(model, discrete):
                return None
            strategy = "integer"
        kept.update(facts)
        uses += more
    return None


def _values(names: dict[Term, str], found: dict[str, Any]) -> dict[Term, Any]:
    values = {}
    for t, name in names.items():
        if (v := found.get(name)) is not None:
            try:
                values[t] = root_value(*v) if isinstance(v, tuple) else v
            except Undefined:
                continue
    return values


def _is_integral(model: _Model, discrete: list[Term]) -> bool:
    """Whether the model is already one that exact integers could not rule out."""
    plain = Point(model.values)
    try:
        return all(
            (t.op == "floor" or t.args[0] in model.integers)
            and plain.truth(t if t.op == "integer" else Term("integer", (t,)))
            for t in discrete
        )
    except Unsure:
        return False


def _violated(
    model: _Model, goal: Goal, uses: list[Use], wide: bool, eager: bool
) -> Iterator[list[Use]]:
    """Each tier's instances that the model violates. With facts still to add, only the first."""
    formulas = (*goal.facts, goal.claim)
    terms = lemmas.opaque_terms(*formulas)
    brought = lemmas.opaque_terms(*(instance(*use).conclusion for use in uses))
    constants = [t for t in brought if not t.free and t not in terms]
    relations = [f for f in formulas if f.op in ("ge", "gt", "eq")]
    for tier in islice(lemmas.tiers(terms + constants, relations, wide), 1 if eager else None):
        if new := [use for use in dict.fromkeys(tier) if use not in uses and model.needs(use)]:
            yield new[:10]
