"""Inequalities that come from convexity: Jensen's, and Cauchy and Schwarz's."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from rtree.proof._core.calculus import derivative
from rtree.proof._core.rules import Goal, Step
from rtree.proof._core.terms import (
    CHOICES,
    ONE,
    ZERO,
    Term,
    absolute,
    add,
    branches,
    fresh,
    ge,
    ite,
    mean,
    parts,
    substitute,
    subterms,
)
from rtree.proof._search.means.forms import span, visible
from rtree.proof._search.means.normal import normal
from rtree.proof._search.means.tactic import GUESS, LINEAR, SIDE, Solves, follows
from rtree.proof._search.path import Path


def _means(t: Term) -> list[Term]:
    return visible("mean", t)


def _slope(f: Term, x: Term) -> Term:
    """A derivative that picks a side at each kink."""
    choice = next((t for t in subterms(f) if t.op in CHOICES and t.has(x)), None)
    if choice is None:
        return derivative(f, x)
    condition, *values = branches(choice)
    return ite(condition, *(_slope(substitute(f, {choice: v}), x) for v in values))


def _curved(claim: Term) -> tuple[Term, list[tuple[Term, Term]]]:
    """The claim's gap as a part that is not linear in its means, and pairs (coefficient, mean)."""
    rest, weighted = ZERO, []
    for summand in parts(claim.gap, "add"):
        found = _means(summand)
        if len(found) == 1 and found[0] in parts(summand, "mul") and not _means(summand / found[0]):
            weighted.append((summand / found[0], found[0]))
        else:
            rest += summand
    return rest, weighted


def by_tangent(solver: Solves, goal: Goal, effort: int) -> Step | None:
    """Replace the curved part by its tangent at the means, and compare at each outcome."""
    rest, weighted = _curved(goal.claim)
    centres = _means(rest)
    if goal.claim.op == "eq" or not centres or not weighted:
        return None
    given, x = weighted[0][1].args[1:], fresh("x", goal.claim)
    rest += add(*(c * t for c, t in weighted if t.args[1:] != given))
    weighted = [(c, t) for c, t in weighted if t.args[1:] == given]
    level = rest
    for t in (t for t in centres if t.args[1:] == given):
        slope = substitute(_slope(substitute(rest, {t: x}, partly=True), x), {x: t})
        weighted.append((slope, t))
        level -= slope * t
    path = Path(solver, goal)
    if not path.use(LINEAR, goal.claim.op, level, *itertools.chain(*weighted), depth=effort):
        return None
    return path.finish(follows(path.goal, path.goal.facts[-1])) or path.close(GUESS)


def _functions(claim: Term, x: Term) -> Iterator[tuple[Term, Term]]:
    """Pairs of a mean and a function, such that the claim has the function at that mean."""
    for t in _means(claim):
        inside = [
            substitute(u.args[0], {t.args[0]: x}, partly=True) for u in _means(claim) if u is not t
        ]
        outside = [
            substitute(u, {t: x}, partly=True)
            for u in subterms(claim)
            if u.sort == "n" and u.op not in ("add", "mul", "mean") and _means(u) == [t]
        ]
        for f in dict.fromkeys([*inside, *reversed(outside)]):
            if f.has(x) and not f.random and f is not x and outside:
                yield t, f


def by_jensen(solver: Solves, goal: Goal, effort: int) -> Step | None:
    x = fresh("x", goal.claim, *goal.facts)
    for t, f in _functions(goal.claim, x) if goal.claim.op == "ge" else ():
        if (ends := span(t.args[0])) is None:
            continue
        for side in (1, -1):
            path = Path(solver, goal)
            used = path.use("Jensen's inequality", x, side * f, t, *ends, depth=SIDE)
            if used and (proof := solver.finish(path, effort)):
                return proof
    return None


def by_squares(solver: Solves, goal: Goal, effort: int) -> Step | None:
    """Add the means of squares that give E[u v]**2 <= E[u**2] E[v**2], if the claim has those."""
    found = _means(goal.claim)
    if goal.claim.op == "eq" or not _means(_curved(goal.claim)[0]):
        return None
    roots = [
        (t, t.args[0].args[0] ** (t.args[0].args[1] / 2)) for t in found if _is_square(t.args[0])
    ]
    for (first, u), (second, v) in itertools.combinations(roots, 2):
        given = first.args[1:]
        for a, b in ((u, v), (absolute(u), absolute(v))) if second.args[1:] == given else ():
            cross = next((t for t in found if normal(t) is normal(mean(a * b, *given))), None)
            cross = cross or next(
                (t for t in found if a is not u and t.args[0] is absolute(u * v)), None
            )
            if cross is not None and (
                proof := _discriminant(solver, goal, first, cross, second, effort)
            ):
                return proof
    return None


def by_second_moment(solver: Solves, goal: Goal, effort: int) -> Step | None:
    """Add E[v]**2 <= E[u**2] where v**2 <= u**2. A root has no tangent at 0, so Jensen fails."""
    if goal.claim.op == "eq" or not _means(_curved(goal.claim)[0]):
        return None
    for square, t in itertools.permutations(_means(goal.claim), 2):
        if _is_square(square.args[0]) and square.args[1:] == t.args[1:]:
            path = Path(solver, goal)
            used = path.use(LINEAR, "ge", t**2, ONE, square, -2 * t, t, depth=SIDE)
            if used and (proof := solver.finish(path, effort)):
                return proof
    return None


def _is_square(t: Term) -> bool:
    return (
        t.op == "pow" and t.args[1].is_whole and t.args[1].value > 0 and t.args[1].value.p % 2 == 0
    )


def _discriminant(
    solver: Solves, goal: Goal, first: Term, cross: Term, second: Term, effort: int
) -> Step | None:
    path = Path(solver, goal)
    # The mean of (p u - q v)**2, for the p and q at which it is least, and for two more.
    for p, q in (
        (second, cross),
        (cross, first),
        (ONE, ONE),
        (ONE, -ONE),
        (ONE, ZERO),
        (ZERO, ONE),
    ):
        weights = (p**2, first, -2 * p * q, cross, q**2, second)
        if not path.use(LINEAR, "ge", ZERO, *weights, depth=SIDE):
            return None
    if path.have(ge(first * second, cross**2)):
        path.keep((*goal.facts, path.goal.facts[-1]))
    return solver.finish(path, effort)
