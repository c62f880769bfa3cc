"""Proofs that a term equals its normal form."""

from __future__ import annotations

from rtree.proof._core.algebra import atoms, coefficients
from rtree.proof._core.rules import Goal, Step
from rtree.proof._core.terms import ONE, ZERO, Term
from rtree.proof._search.means.forms import outermost
from rtree.proof._search.means.normal import (
    has_normal_form,
    is_event,
    normal,
    spread_mean,
    spread_sum,
    sum_factor,
    sum_inside,
    total,
    tower_factors,
)
from rtree.proof._search.means.numbers import by_numbers
from rtree.proof._search.means.tactic import (
    LINEAR,
    TERMWISE,
    closes,
    follows,
    new_index,
    taken_apart,
)
from rtree.proof._search.path import Continuation, Path, Proves

_MAX_REWRITES = 300


def linearise(path: Path, *, facts: bool) -> None:
    """Bring the claim, and perhaps the facts, to normal form, as far as that can be proved."""
    stuck: set[Term] = set()
    for _ in range(_MAX_REWRITES):
        found = outermost(has_normal_form, path.goal.claim, *(path.goal.facts if facts else ()))
        # The largest goes first, since to replace a constant also alters the means around it.
        t = next((u for u in reversed(found) if u not in stuck and normal(u) is not u), None)
        if t is None:
            return
        if not replace(path, t, normal(t), lambda goal, t=t: _unfold(path.prover, goal, t)):  # type: ignore[misc]
            stuck.add(t)


def apart(prover: Proves, last: Continuation) -> Continuation:
    return lambda goal: taken_apart(prover, goal, last)


def replace(path: Path, old: Term, new: Term, by: Continuation) -> bool:
    before = path.goal
    return path.advance("substitute", old, new, by=apart(path.prover, by)) and path.goal != before


def by_normal_form(prover: Proves, goal: Goal) -> Step | None:
    """The two sides have one normal form."""
    if proof := closes(goal, "immediate") or closes(goal, "identity"):
        return proof
    path = Path(prover, goal)
    linearise(path, facts=False)
    return path.finish(by_identity(prover, path.goal))


def by_tower(prover: Proves, goal: Goal) -> Step | None:
    """Where the tower rule can open either of two factors, the normal form tries only one."""
    for outer in outermost(has_normal_form, goal.claim):
        for inner in tower_factors(outer) if outer.op == "mean" else ():
            path = Path(prover, goal)
            if path.rewrite("tower rule", outer, inner) and (
                proof := by_normal_form(prover, path.goal)
            ):
                return path.finish(proof)
    return None


def by_identity(prover: Proves, goal: Goal) -> Step | None:
    """By algebra, with an indicator equal to its square."""
    if proof := closes(goal, "immediate") or closes(goal, "identity"):
        return proof
    if not goal.claim.args:
        return None
    gap = goal.claim.gap
    squared = (t for t in sorted(atoms(gap)) if is_event(t) and len(coefficients(gap, t) or ()) > 2)
    if (event := next(squared, None)) is None:
        return None

    def branch(case: Goal, first: bool) -> Step | None:
        path = Path(prover, case)
        rewritten = path.rewrite("the branch that applies", event, first)
        return path.finish(by_identity(prover, path.goal)) if rewritten else None

    return Path(prover, goal).cases(
        event.args[0], lambda case: branch(case, True), lambda case: branch(case, False)
    )


def _unfold(prover: Proves, goal: Goal, t: Term) -> Step | None:
    """Prove that ``t`` is its normal form: take one step towards that, and compare the rest."""
    path = Path(prover, goal)
    if is_event(t):
        for inner in reversed(outermost(has_normal_form, t.args[0])):
            if normal(inner) is not inner:
                replace(path, inner, normal(inner), lambda g, u=inner: _unfold(prover, g, u))  # type: ignore[misc]
        return path.finish(by_numbers(path.goal, ()).proof)
    stepped = _spread_sum(path, t) if t.op == "sum" else _step_mean(path, t)
    return path.finish(by_normal_form(prover, path.goal)) if stepped else None


def equate(path: Path, t: Term, new: Term, law: str, *args: object, by: Continuation) -> bool:
    """Replace ``t`` by means of a law whose conclusion, rearranged, says that it is ``new``."""

    def by_law(goal: Goal) -> Step | None:
        inner = Path(path.prover, goal)
        if not inner.advance("use", law, args, by=apart(path.prover, by)):
            return None
        found = (follows(inner.goal, fact) for fact in inner.goal.facts[::-1] if fact.op == "eq")
        return inner.finish(next(filter(None, found), None))

    return replace(path, t, new, by_law)


def negated(weighted: list[tuple[Term, Term]]) -> list[Term]:
    return [each for c, u in weighted for each in (-c, u)]


def _spread_sum(path: Path, t: Term) -> bool:
    constant, weighted = spread_sum(t)
    i = new_index(path.goal)
    args = ("eq", i, constant * i, (), ONE, t, *negated(weighted))
    return equate(
        path, t, normal(t), TERMWISE, *args, by=lambda goal: by_normal_form(path.prover, goal)
    )


def _step_mean(path: Path, t: Term) -> bool:
    prover = path.prover
    constant, weighted = spread_mean(t)
    if (spread := total((constant, weighted))) is not t:
        args = ("eq", -constant, ONE, t, *negated(weighted))
        return equate(path, t, spread, LINEAR, *args, by=lambda goal: by_normal_form(prover, goal))
    for inner in tower_factors(t)[:1]:
        return path.rewrite("tower rule", t, inner)
    factor, inside = sum_factor(t), sum_inside(t)
    if factor is None or inside is None:
        return False

    def distributed(goal: Goal) -> Step | None:
        inner = Path(prover, goal)
        weights = (t.args[0] / factor, factor, -ONE, inside.args[0])
        if not inner.use(TERMWISE, "eq", new_index(goal), ZERO, (), *weights):
            return None
        return inner.finish(follows(inner.goal, inner.goal.facts[-1]))

    moved = inside is t or equate(
        path, t, inside, LINEAR, "eq", ZERO, ONE, t, -ONE, inside, by=distributed
    )
    return moved and path.rewrite("a mean commutes with a finite sum", inside)
