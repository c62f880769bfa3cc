"""From a statement about numbers to an outcome. It runs in the worker."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from flint import arb, fmpq

from rtree.proof._certificate import outline
from rtree.proof._core.domain import decided
from rtree.proof._core.flags import UNREAD, flag_names
from rtree.proof._core.numbers import Point, Undefined, Unsure, precision
from rtree.proof._core.rules import Goal, Step
from rtree.proof._core.terms import FALSE, Term, tidy
from rtree.proof._core.theorem import Statement
from rtree.proof._refutation import is_conventional
from rtree.proof._search.decide import Case, Witness
from rtree.proof._search.hints import to_sympy
from rtree.proof._search.path import Path
from rtree.proof._search.prover import Prover
from rtree.proof._search.witness import Exact
from rtree.proof._text import label, text

ADVICE = "Try splitting it into smaller steps, or stating the range of each symbol."


class Outcome(NamedTuple):
    """A certificate, for the caller to check; or why there is none, and perhaps a witness."""

    reason: str
    certificate: Step | None = None
    outline: str = ""
    witness: dict[str, Any] | None = None


def judge(statement: Statement, flags: Mapping[str, Mapping[str, bool]]) -> Outcome:
    """``flags`` holds all of SymPy's flags for each name, since a point must have them too."""
    root = statement.goal()
    path = Path(Prover(), root)
    for number in range(len(root.standing)):
        path.advance("recall", number)
    goal = Goal(path.goal.facts, path.goal.claim)
    case = Case(Statement(statement.claim, (*root.facts, *statement.assumptions)), goal)
    found = case.decide()
    if found is None:
        return Outcome(_why_undecided(case))
    point = found.point if isinstance(found, Witness) else case.example()
    if point is None:
        return Outcome(why_no_example(case))
    if objection := _unread_flag(point, flags):
        return Outcome(objection)
    if isinstance(found, Witness):
        witness = {x.value: to_sympy(value, {}) for x, value in point.items()}
        return Outcome(explain(statement.claim, found), witness=witness)
    if objection := _doubtful_assumption(statement):
        return Outcome(objection)
    reason = "It holds wherever the assumptions do."
    return Outcome(reason, path.finish(found), outline(goal, found))


def _unread_flag(point: Exact, flags: Mapping[str, Mapping[str, bool]]) -> str | None:
    for x in (x for x in point if UNREAD in flag_names(x.value)):
        value = to_sympy(point[x], {})
        for flag, truth in sorted(flags[x.value].items()):
            if getattr(value, f"is_{flag}", None) is not truth:
                return (
                    f"The checker cannot use the flag {flag!r} of {label(x.value)}. Try without it."
                )
    return None


def _doubtful_assumption(statement: Statement) -> str | None:
    """A reader may count as met an assumption with a reversed sum, which the kernel passes over."""
    plain = tuple(a for a in statement.assumptions if not is_conventional(a))
    for assumption in filter(is_conventional, statement.assumptions):
        root = Statement(assumption, plain).goal()
        goal = Goal(root.facts, tidy(decided(assumption)))
        goal = goal.given(*(schema.conclusion for schema in root.standing))
        if not isinstance(Case(Statement(goal.claim, goal.facts), goal).decide(), Step):
            return _needs("an assumption is", goal.claim)
    return None


def why_no_example(case: Case) -> str:
    if case.prover.attempt(Goal(case.facts, FALSE), 2, 300):
        return (
            "The assumptions contradict each other, so the statement says nothing. "
            "Check them and the flags of the symbols."
        )
    return (
        "No point that meets the assumptions was found, so they may contradict each other. "
        "Try simpler assumptions."
    )


def _why_undecided(case: Case) -> str:
    domain = case.goal.asking(tidy(decided(case.statement.claim)))
    if case.prover.attempt(domain, 1, 100) is None:
        return _needs("both sides are", domain.claim)
    return f"No proof and no counterexample was found. {ADVICE}"


def _needs(subject: str, condition: Term) -> str:
    return (
        f"It was not shown that {subject} defined, which needs: {text(condition)[:300]}. "
        "Try adding assumptions; the limits of a sum must be integers, with upper >= lower - 1."
    )


def explain(claim: Term, witness: Witness) -> str:
    point, truth = witness
    where = (
        "At " + ", ".join(f"{text(x)} = {text(v)}" for x, v in sorted(point.items())) + ", "
        if point
        else ""
    )
    what = (
        "the relation is false" if truth is False else "a side is undefined, divergent or not real"
    )
    with precision(512):
        try:
            at = Point({x: Point({}).value(v) for x, v in point.items()}, "empty")
            if truth is None:
                for side in claim.args if claim.op in ("ge", "gt", "eq", "ne") else ():
                    at.value(side)
            elif claim.op in ("ge", "gt", "eq", "ne"):
                what += f": {_sides(at, claim)}"
        except Undefined as error:
            if isinstance(error.args[0], Term):
                what = f"{text(error.args[0])} is undefined or not real"
        except Unsure:
            pass
    sentence = f"{where}{what}."
    return sentence if where or not what.startswith(("the ", "a ")) else sentence.capitalize()


def _sides(at: Point, claim: Term) -> str:
    a, b = (at.value(side) for side in claim.args)
    if arb(a - b).contains(0):
        return f"both sides are {_decimal(a)}"
    low, high = (a, b) if a < b else (b, a)
    if _decimal(low) == _decimal(high):
        return f"the sides are near {_decimal(a)} and differ by {_decimal(high - low)}"
    return f"it compares {_decimal(low)} with {_decimal(high)}"


def _decimal(v: Any) -> str:
    if isinstance(v, fmpq) and v.height_bits() < 30:
        return str(v)
    written = arb(v).str(6, radius=False)
    return written if len(written) < 40 else "a number of extreme size"
