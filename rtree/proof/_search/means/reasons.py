"""Choosing the facts and the standing schemas that bear on a claim."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from rtree.proof._core.rules import Goal, Step
from rtree.proof._core.terms import BINDERS, TRUE, Invalid, Term, substitute, subterms, var
from rtree.proof._search.means.forms import declared_names, unknowns, visible_variables
from rtree.proof._search.means.matching import matches
from rtree.proof._text import label

_MAX_INSTANCES = 12


class Offer(NamedTuple):
    """A formula that is a fact already, or that one step would make a fact."""

    formula: Term
    step: Step | None = None
    is_reason: bool = False


def offers(goal: Goal, schemas: Iterable[int], reasons: Collection[int]) -> Iterator[Offer]:
    for fact in goal.facts:
        yield Offer(fact.args[0], Step("here", (fact,))) if fact.op == "surely" else Offer(fact)
    for number in schemas:
        every, _, conclusion = goal.standing[number]
        for values in _instances(conclusion, every, goal.claim):
            try:
                formula = substitute(conclusion, dict(zip(every, values, strict=True)))
            except Invalid:
                continue
            if formula is not TRUE:
                yield Offer(formula, Step("recall", (number, *values)), number in reasons)


def open_indices(t: Term) -> list[Term]:
    """The variables that the search has fixed, as the index of a sum. They have no fingerprint."""
    return [var(name) for name in sorted(t.free) if label(name) == name]


def _members_indices(claim: Term, families: frozenset[str]) -> list[Term]:
    """The indices at which the claim speaks of these families, outside every sum."""
    members = (t for t in subterms(claim) if t.op == "random" and t.value in families)
    return list(dict.fromkeys(k for t in members for k in t.args[3:] if not k.random))


@lru_cache(maxsize=5000)
def _instances(conclusion: Term, every: tuple[Term, ...], claim: Term) -> list[tuple[Term, ...]]:
    """Values that make the conclusion speak of an unknown of the claim; else the open indices."""
    if not every:
        return [()]
    indices = open_indices(claim) or _members_indices(claim, declared_names(conclusion))
    matched = [
        found
        for pattern in unknowns(conclusion)
        for target in unknowns(claim)
        for found in matches(pattern, target, every)
    ]
    most = max(map(len, matched), default=0)
    choices = [
        itertools.product(*([found[x]] if x in found else indices for x in every))
        for found in [each for each in matched if len(each) == most] or [{}]
    ]
    return list(dict.fromkeys(itertools.chain(*choices)))[:_MAX_INSTANCES]


def likeness(t: Term) -> object:
    """Unknowns that differ in this are not worth trying to prove equal."""
    if t.op in ("random", "apply"):
        return t.value
    names = declared_names(t.args[t.op in BINDERS])
    return t.op, t.args[2:] if t.op in BINDERS else t.args[1:], names


def relevant(
    claim: Term, offered: Iterable[Offer], marks: Callable[[Term], Iterable[object]] = unknowns
) -> list[Offer]:
    """The offers linked to the claim by the marks of their unknowns, or by their variables.

    A reason with unknowns is not linked by a variable alone, unless that is one of its sides.
    """
    offered = list(offered)
    shared, variables = set(marks(claim)), set(visible_variables(claim))
    chosen: set[Offer] = set()

    def linked(offer: Offer) -> bool:
        f = offer.formula
        if shared.intersection(marks(f)):
            return True
        if offer.is_reason and unknowns(f):
            return any(side.op == "var" and side.value in variables for side in f.args)
        own = visible_variables(f)
        return bool(own & variables) or not (own or unknowns(f)) or not (variables or shared)

    while new := [offer for offer in offered if offer not in chosen and linked(offer)]:
        chosen.update(new)
        for offer in new:
            shared.update(marks(offer.formula))
            variables.update(visible_variables(offer.formula))
    return [offer for offer in offered if offer in chosen]
