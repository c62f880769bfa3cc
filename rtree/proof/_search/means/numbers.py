"""Handing a goal to the search for numbers, with each unknown as a new variable."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rtree.proof._core.rules import Goal, Step, subgoals
from rtree.proof._core.terms import Invalid, Term, fresh
from rtree.proof._core.theorem import Statement
from rtree.proof._search.decide import Case, Witness
from rtree.proof._search.equations import connected
from rtree.proof._search.means.forms import is_statement_about_numbers, unknowns
from rtree.proof._search.means.tactic import HASTY, PATIENT, Failure
from rtree.proof._search.prover import Prover
from rtree.proof._text import text


class Answer(NamedTuple):
    proof: Step | None
    failure: Failure | None = None


@lru_cache(maxsize=5000)
def _label(t: Term) -> str:
    return text(t).replace("#", "♯")


def abstracted(goal: Goal, facts: Iterable[Term]) -> tuple[list[Step], Goal, dict[Term, Term]]:
    """The steps that leave a goal about numbers, that goal, and what its new variables mean."""
    kept = {f for f in facts if is_statement_about_numbers(f)}
    steps = [Step("forget", (tuple(f for f in goal.facts if f not in kept),))]
    goal = Goal(tuple(f for f in goal.facts if f in kept), goal.claim)
    meanings: dict[Term, Term] = {}
    for t in unknowns(goal.claim, *goal.facts):
        meanings[fresh(_label(t), goal.claim, *goal.facts, *meanings)] = t
    if meanings:
        steps.append(Step("name", tuple((t, x) for x, t in meanings.items())))
        (goal,) = subgoals(goal, "name", *steps[-1].args)
    if goal.claim.free:
        linked = connected(goal.facts, goal.claim.free)
        steps.append(Step("forget", (tuple(f for f in goal.facts if f not in linked),)))
        goal = Goal(linked, goal.claim)
    return steps, goal, meanings


def by_numbers(goal: Goal, facts: Iterable[Term], patience: int = HASTY) -> Answer:
    """Prove the claim from these of the goal's facts."""
    if not is_statement_about_numbers(goal.claim):
        return Answer(None, Failure(goal.claim))
    try:
        steps, plain, meanings = abstracted(goal, facts)
    except Invalid:
        return Answer(None, Failure(goal.claim))
    found = _decide(plain, patience)
    if isinstance(found, Witness):
        point = {meanings.get(x, x): value for x, value in found.point.items()}
        return Answer(None, Failure(goal.claim, point))
    if found is None:
        return Answer(None, Failure(goal.claim))
    for step in reversed(steps):
        found = step._replace(children=(found,))
    return Answer(found)


# Side conditions such as d != 0 recur on every line of a chapter.
@lru_cache(maxsize=10_000)
def _decide(goal: Goal, patience: int) -> Step | Witness | None:
    if patience > HASTY:
        return _decide(goal, patience - 1) or Case(Statement(goal.claim, goal.facts), goal).decide(
            at_length=patience == PATIENT
        )
    prover = Prover()
    return prover.attempt(goal, 0, 40) or prover.attempt(goal, 1, 150)
