"""Induction on the length of a sample, for claims that tie a product to a sum or a maximum."""

from __future__ import annotations

from functools import partial

from rtree.proof._core.rules import Goal, Step, subgoals
from rtree.proof._core.terms import ONE, Term, bind, body_at, eq, fresh, ge
from rtree.proof._search.means.forms import outermost
from rtree.proof._search.means.reasons import open_indices
from rtree.proof._search.means.tactic import GUESS, SIDE, Solves, closes, taken_apart
from rtree.proof._search.path import Path

_BOUND, _ATTAINED = "a maximum is an upper bound", "a maximum is attained"


def _runs_over_a_sample(t: Term) -> bool:
    return t.op in ("sum", "product", "maximum") and t.random


def by_length(solver: Solves, goal: Goal, effort: int) -> Step | None:
    """As for "the largest is small only if all are", which no termwise comparison shows."""
    found = outermost(_runs_over_a_sample, goal.claim)
    kinds = {t.op for t in found}
    if "product" not in kinds or len(kinds) < 2 or len({t.args[2:] for t in found}) > 1:
        return None
    low, high = found[0].args[2:]
    if high.op != "var" or any(t.args[1].has(high) for t in found):
        return None
    path = Path(solver, goal)
    each_part = partial(_each_part, solver, effort)
    if not path.advance("use", "induction", (high, goal.claim, low), by=each_part):
        return None
    return path.finish(closes(path.goal, "immediate"))


def _each_part(solver: Solves, effort: int, goal: Goal) -> Step | None:
    if goal.claim.op == "and":
        parts = [_each_part(solver, effort, part) for part in subgoals(goal, "split")]
        return Step("split", (), tuple(parts)) if all(parts) else None
    return taken_apart(solver, goal, partial(_without_the_last, solver, effort))


def _without_the_last(solver: Solves, effort: int, goal: Goal) -> Step | None:
    """Split the last term off each sum, product and maximum, and let algebra do the rest."""
    path = Path(solver, goal)
    found = outermost(_runs_over_a_sample, goal.claim)
    for t in found:
        index, body, low, high = t.args
        if t.op == "maximum":
            split = _split_maximum(solver, path, t)
        else:
            split = low is high or path.rewrite("splitting the range", t, high - 1)
            end = bind(t.op, index, body, high, high)
            split = split and path.rewrite("writing out the terms", end, ONE)
        if not split:
            return None
    return solver.finish(path, effort) if found else path.close(SIDE)


def _split_maximum(solver: Solves, path: Path, whole: Term) -> bool:
    """Show that a maximum is the larger of its last term and the maximum of the others."""
    index, body, low, high = whole.args
    last = body_at(whole, high)
    if low is high:
        return path.have(eq(whole, last), SIDE) and path.advance("substitute", whole, last)
    head, x = bind("maximum", index, body, low, high - 1), fresh("term", path.goal.claim)
    larger = Term("max", (head, last))
    for smaller, bound, above in ((head, whole, whole), (whole, larger, head)):
        each_term = partial(taken_apart, solver, last=partial(_one_term, solver, above, high))
        if not path.advance("use", _ATTAINED, (smaller, x, ge(bound, x)), by=each_term):
            return False
    return path.use(_BOUND, whole, high, depth=GUESS) and path.advance(
        "substitute", whole, larger, depth=GUESS
    )


def _one_term(solver: Solves, above: Term, high: Term, goal: Goal) -> Step | None:
    """The goal is about a term that is the last, or else is below the maximum ``above``."""
    k = next((k for k in open_indices(goal.claim) if not above.has(k)), None)
    if k is None:
        return solver.prove(goal, SIDE)

    def after(step: Step, case: Goal) -> Step | None:
        path = Path(solver, case)
        return path.close(GUESS) if path.advance(step.rule, *step.args, depth=GUESS) else None

    earlier = partial(after, Step("use", (_BOUND, (above, k))))
    at_the_end = partial(after, Step("substitute", (k, high)))
    return Path(solver, goal).cases(ge(high - 1, k), earlier, at_the_end)
