"""The worker's jobs for a derivation: find a certificate, or say why there is none."""

from __future__ import annotations

from functools import partial
from typing import Any, NamedTuple

from rtree.proof._certificate import outline
from rtree.proof._core.domain import decided
from rtree.proof._core.rules import Goal, Schema, Step
from rtree.proof._core.terms import FALSE, TRUE, Term, parts, tidy
from rtree.proof._core.theorem import Statement
from rtree.proof._judge import why_no_example
from rtree.proof._search.decide import Case
from rtree.proof._search.hints import to_sympy
from rtree.proof._search.means import chains, ranges
from rtree.proof._search.means.forms import is_average, unknowns
from rtree.proof._search.means.limits import claimed_limits
from rtree.proof._search.means.numbers import abstracted
from rtree.proof._search.means.solver import Solver
from rtree.proof._search.means.tactic import MAIN, SIDE, Failure, Notes
from rtree.proof._search.path import Path
from rtree.proof._text import text


class Attempt(NamedTuple):
    """A certificate, for the caller to check, with its outline; or why there is none."""

    certificate: Step | None
    words: str
    witness: dict[str, Any] | None = None  # by the names of symbols and random variables
    obstacles: tuple[tuple[int, str], ...] = ()  # a reason's number, and why it does not apply


def _is_plain(schema: Schema) -> bool:
    return not (schema.every or unknowns(schema.conclusion))


def begin(goal: Goal, reasons: tuple[int, ...]) -> tuple[Solver, Path]:
    """Each standing schema that is no reason is an assumption. Those about numbers become facts."""
    assumed = [number for number in range(len(goal.standing)) if number not in reasons]
    plain = [number for number in assumed if _is_plain(goal.standing[number])]
    solver = Solver(tuple(number for number in assumed if number not in plain), reasons, Notes())
    solver.notes.limits = claimed_limits(goal.claim)
    path = Path(solver, goal)
    for number in plain:
        path.advance("recall", number)
    return solver, path


def attempt_step(goal: Goal, claim: Term, reasons: tuple[int, ...]) -> Attempt:
    """Prove the goal of a statement with this claim."""
    solver, path = begin(goal, reasons)
    domain = tidy(decided(claim))
    for part in parts(domain, "and"):
        if solver.persist(partial(solver.prove, path.goal.asking(part), SIDE)) is None:
            return _refusal(solver.notes, part, "a line may be undefined: ")
    last = parts(goal.claim, "and")[-1]
    effort = SIDE if last in parts(domain, "and") else MAIN
    if proof := solver.persist(partial(solver.prove, path.goal, effort)):
        return Attempt(path.finish(proof), outline(path.goal, proof))
    return _refusal(solver.notes, claim, "")


def attempt_chain(goal: Goal, turned: tuple[bool, ...], reasons: tuple[int, ...]) -> Attempt:
    solver, path = begin(goal, reasons)
    solver.reasons = reasons[len(turned) :]
    proof = path.finish(solver.persist(partial(chains.by_links, solver, path.goal, turned)))
    return Attempt(proof, "") if proof else _refusal(solver.notes, goal.claim, "")


def attempt_induction(
    goal: Goal, claim: Term, k: Term, first: Term, reasons: tuple[int, ...]
) -> Attempt:
    solver, path = begin(goal, reasons)
    attempt = partial(chains.by_induction, solver, path.goal, tidy(claim), k, first)
    proof = path.finish(solver.persist(attempt))
    return Attempt(proof, "") if proof else _refusal(solver.notes, goal.claim, "")


def _refusal(notes: Notes, claim: Term, preface: str) -> Attempt:
    failure = notes.failure or Failure(claim)
    if failure.claim is FALSE:
        failure = failure._replace(claim=claim, point={})
    obstacles = tuple((n, describe(f) if f else "") for n, f in sorted(notes.obstacles.items()))
    witness = None
    if failure.point is not None and not any(map(is_average, failure.point)):
        named = {t.value if len(t.args) in (0, 3) else text(t): v for t, v in failure.point.items()}
        witness = {name: to_sympy(value, {}) for name, value in named.items()}
    return Attempt(None, preface + describe(failure), witness, obstacles)


def describe(failure: Failure) -> str:
    claim, point, inside = failure
    where = "inside the expectation, sum or integral, " * inside
    if claim.op == "not" and claim.args[0].op == "forall":
        return "what is averaged was not shown to be bounded"
    if point is None:
        return f"{where}the checker could not decide {text(claim)}"
    place = ", ".join(sorted(f"{text(t)} = {text(value)}" for t, value in point.items()))
    if any(map(is_average, point)):
        return f"{where}what is known allows {place}, where {text(claim)} fails"
    return f"{where}{text(claim)} is false" + (f" at {place}" if place else "")


def why_inconsistent(goal: Goal) -> str | None:
    """Why the assumptions may not hold together, with each mean as a free number in its range."""
    path = Path(Solver((), (), Notes()), goal.asking(FALSE))
    for number in range(len(goal.standing)):
        if not goal.standing[number].every:
            path.advance("recall", number)
    stated = path.goal.facts
    ranges.add_declared(path, *stated)
    ranges.add_averaged(path, *stated)
    plain = abstracted(path.goal, path.goal.facts)[1]
    case = Case(Statement(TRUE, plain.facts), plain)
    return None if case.example() is not None else why_no_example(case)
