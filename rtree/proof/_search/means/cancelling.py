"""Taking off what both sides of a claim share, and conditioning as a reason does."""

from __future__ import annotations

from rtree.proof._core.rules import Goal, Step
from rtree.proof._core.terms import (
    JOINT,
    Term,
    coefficient,
    compare,
    ge,
    gt,
    is_known,
    mean,
    parts,
)
from rtree.proof._search.equations import factorise
from rtree.proof._search.means.descents import collect
from rtree.proof._search.means.forms import is_average, outermost
from rtree.proof._search.means.tactic import GUESS, LINEAR, Solves, follows
from rtree.proof._search.path import Path

_MONOTONE = ("exp", "log", "pow", "atan", "erf", "asin", "floor", "abs", "max", "min", "apply")


def by_cancelling(solver: Solves, goal: Goal, effort: int) -> Step | None:
    """Divide by common factors, and multiply by denominators."""
    op = goal.claim.op
    constant, factors = factorise(goal.claim.gap)
    cores = [
        f for f, e in factors if e > 0 and e % 2 and f.op == "add" and outermost(is_average, f)
    ]
    if len(factors) < 2 or not cores:
        return None
    path, side = Path(solver, goal), 1 if constant > 0 else -1
    for f, e in factors if op != "eq" else ():
        if f is not cores[-1] and e % 2:
            above = gt if op == "gt" else ge
            if not path.have(above(f, 0), GUESS):
                side = -side if path.have(above(0, f), GUESS) else side * path.have(above(f, 0))
    if not side or not path.have(compare(op, side * cores[-1], 0), effort):
        return None
    return solver.finish(path, effort)


def by_peeling(solver: Solves, goal: Goal, effort: int) -> Step | None:
    """To compare f(a) with f(b), compare a with b."""
    summands = parts(goal.claim.gap, "add")
    if len(summands) != 2:
        return None
    lower, upper = (
        set(parts(coefficient(s)[1], "mul"))
        for s in sorted(summands, key=lambda s: coefficient(s)[0])
    )
    if len(upper - lower) != 1 or len(lower - upper) != 1:
        return None
    (a,), (b,) = upper - lower, lower - upper
    if (a.op, a.value, len(a.args)) != (b.op, b.value, len(b.args)) or a.op not in _MONOTONE:
        return None
    differing = [(p, q) for p, q in zip(a.args, b.args, strict=True) if p is not q]
    if len(differing) != 1 or not outermost(is_average, *differing[0]):
        return None
    op = goal.claim.op
    for p, q in differing if op == "eq" else (differing[0], differing[0][::-1]):
        path = Path(solver, goal)
        if path.have(compare(op, p, q), effort):
            if op == "eq" and path.advance("substitute", p, q) and (proof := path.close(GUESS)):
                return proof
            return solver.finish(path, effort)
    return None


def by_conditioning(solver: Solves, goal: Goal, effort: int) -> Step | None:
    """Prove the claim given what a reason conditions on, and take the mean by the tower rule."""
    claim = goal.claim
    spoken_of = outermost(_is_mean, *(offer.formula for offer in solver.offers(goal)))
    spoken_of += outermost(_is_mean, *(u.args[0] for u in outermost(_is_mean, claim)))
    joint = [o.formula.args[0].args for o in solver.offers(goal) if o.formula.op in JOINT]
    for like in outermost(_is_mean, claim)[-1:]:
        rest, weighted = collect(claim, like)
        outer = like.args[1:]
        for given in dict.fromkeys([*(t.args[1:] for t in spoken_of), *joint]):
            if all(is_known(g, outer) for g in given) or not all(is_known(h, given) for h in outer):
                continue
            means = weighted[1::2]
            nested = [
                t if is_known(t.args[0], given) else mean(mean(t.args[0], *given), *outer)
                for t in means
            ]
            args = [each for pair in zip(weighted[::2], nested, strict=True) for each in pair]
            path = Path(solver, goal)
            if nested != means and path.use(LINEAR, claim.op, rest, *args, depth=effort):
                for t in (t for t in nested if t not in means):
                    path.rewrite("tower rule", t, t.args[0])
                return path.finish(follows(path.goal, path.goal.facts[-1])) or path.close(GUESS)
    return None


def _is_mean(t: Term) -> bool:
    return t.op == "mean"
