"""Proving that things are independent, or have one law, from a hypothesis that says so."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from rtree.proof._core.independence import INDEX
from rtree.proof._core.rules import Goal, Step
from rtree.proof._core.terms import (
    BINDERS,
    HALF,
    ZERO,
    Invalid,
    Term,
    body_at,
    both,
    either,
    ge,
    is_known,
    ite,
    num,
    substitute,
    var,
)
from rtree.proof._search.means.reasons import Offer
from rtree.proof._search.means.tactic import GUESS, Solves, closes
from rtree.proof._search.path import Path


class Part(NamedTuple):
    """A block of a hypothesis, by its place; in a family, those from one index to another."""

    place: int
    first: Term = ZERO
    last: Term = ZERO


def support(t: Term, fact: Term, given: tuple[Term, ...]) -> frozenset[Part] | None:
    """The blocks of the fact that, with what is given, determine ``t``; None if none do."""
    if is_known(t, given):
        return frozenset()
    for place, source in enumerate(fact.args[1:], 1):
        if source.op == "block" and t in source.args:
            return frozenset([Part(place)])
        for k in t.args[3:] if source.op == "family" and t.op == "random" else ():
            if not k.random and t in body_at(source, k).args:
                return frozenset([Part(place, k, k)])
    if not t.args or t.op == "limit":
        return None
    found = [support(a, fact, given) for a in (t.args[1:] if t.op == "mean" else t.args)]
    if None in found:
        return None
    used = frozenset[Part]().union(*filter(None, found))
    if t.op not in BINDERS:
        return used
    x, _, low, high = t.args
    try:
        return frozenset(
            Part(p.place, substitute(p.first, {x: low}), substitute(p.last, {x: high}))
            for p in used
        )
    except Invalid:
        return None


def hypotheses(solver: Solves, goal: Goal, op: str) -> list[Offer]:
    return [offer for offer in solver.offers(goal) if offer.formula.op == op]


def by_hypothesis(solver: Solves, goal: Goal, effort: int) -> Step | None:
    claim = goal.claim
    for offer in hypotheses(solver, goal, claim.op):
        fact, path = offer.formula, Path(solver, goal)
        options: list[Sequence[object]]
        if claim.op == "identical":
            law = "one function of equal laws gives equal laws"
            options = [[p] for p in range(1, len(fact.args)) if claim.args[1].op == "family"]
        else:
            law = "functions of independent things are independent"
            options = [tags] if (tags := _tags(fact, claim)) else []
        if options and fact in solver.gather(path, [offer]):
            for args in options:
                if path.use(law, fact, claim, *args, depth=GUESS):
                    return path.finish(closes(path.goal, "immediate"))
    return None


def _tags(fact: Term, claim: Term) -> list[Term]:
    """An owner for each block of the fact: the first block of the claim that uses it."""
    given = claim.args[0]
    users = [(HALF, support(given, fact, fact.args[0].args))]
    if (family := claim.args[1]).op == "family":
        j = var("member")
        own = support(body_at(family, j), fact, given.args)
        if own is None:
            return []
        shifts = {p.place: INDEX - (p.first - j) for p in own if not (p.first - j).has(j)}
        tags = [shifts.get(place, HALF) for place in range(1, len(fact.args))]
    else:
        users += [(num(j), support(b, fact, given.args)) for j, b in enumerate(claim.args[1:])]
        tags = [HALF] * (len(fact.args) - 1)
    for tag, used in reversed(users):
        if used is None:
            return []
        for place in {p.place for p in used}:
            spans = sorted(p for p in used if p.place == place)
            inside = either(*(both(ge(INDEX, p.first), ge(p.last, INDEX)) for p in spans))
            is_family = fact.args[place].op == "family"
            tags[place - 1] = ite(inside, tag, tags[place - 1]) if is_family else tag
    return tags
