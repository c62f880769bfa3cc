"""Falling and rising factorials, and binomials with two indices."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from rtree.proof._core.algebra import canonical, polynomial_in
from rtree.proof._core.analysis import with_limits
from rtree.proof._core.rules import Goal, Step
from rtree.proof._core.terms import (
    INFINITY,
    ONE,
    ZERO,
    Term,
    gamma,
    ge,
    gt,
    integer,
    substitute,
)
from rtree.proof._search.equations import bounds, occurrences, zeros
from rtree.proof._search.induction import integers
from rtree.proof._search.method import Search
from rtree.proof._search.moves import introduce
from rtree.proof._search.path import Path
from rtree.proof._search.sampling import plausible, signs
from rtree.proof._search.sums import opened


def by_gamma(prover: Search, goal: Goal, depth: int) -> Step | None:
    """Write a product of consecutive numbers with gamma, or as 0 if it passes through 0."""
    for t in occurrences(("product",), goal.claim):
        i, body, _ = opened(goal, t)
        line = polynomial_in(body, i)
        if t.args[3] is not INFINITY and line and line[1:] in ([ONE], [-ONE]):
            return _consecutive(prover, goal, t, line[0], line[1] is ONE, depth)
    return None


def _consecutive(
    prover: Search, goal: Goal, t: Term, offset: Term, rising: bool, depth: int
) -> Step | None:
    i, (low, high) = opened(goal, t)[0], t.args[2:]
    positive = gt(offset + low if rising else offset - high, 0)
    naught = -offset if rising else offset  # the index of the factor 0

    def telescoped(case: Goal) -> Step | None:
        path = Path(prover, case)
        f = gamma(offset + i) if rising else 1 / gamma(offset - i + 1)
        return path.close(depth) if path.rewrite("telescoping product", t, i, f, depth=1) else None

    def vanishing(case: Goal) -> Step | None:
        path = Path(prover, case)
        head = with_limits(t, low, naught)
        split = (
            path.use("splitting the range", t, naught)
            and path.use("splitting the range", head, naught - 1)
            and path.use("writing out the terms", with_limits(t, naught, naught), ONE)
            and path.advance("substitute", t, ZERO)
        )
        path.keep(case.facts)
        return path.close(depth) if split else None

    if prover.shows(goal, positive):
        return telescoped(goal)
    if not prover.shows(goal, integer(naught)):
        return None
    return Path(prover, goal).cases(positive, telescoped, vanishing)


def _ties(goal: Goal, k: Term) -> Iterator[Term]:
    """Values of k, above its least, at which two factorials meet and the sides are equal."""
    arguments = [t.args[0] for t in occurrences(("gamma",), goal.claim)]
    least = {b.point + int(b.strict) for b in bounds(goal.facts, k)[0]}
    meetings = (z for u in arguments for v in arguments if u < v for z in zeros(u - v, k))
    for z in dict.fromkeys(meetings):
        if (
            z.free
            and z not in least
            and plausible(goal.asking(integer(z)))
            and signs(goal, substitute(goal.claim.gap, {k: z})) == {0}
        ):
            yield z


def by_induction_from_a_tie(prover: Search, goal: Goal, depth: int) -> Step | None:
    """Induction on the distance of an index from a value at which the sides are equal."""
    if prover.inductions or goal.claim.op != "ge":
        return None
    for k in integers(goal):
        for tie in _ties(goal, k):
            sides = [s for s in (1, -1) if s in signs(goal, k - tie)]
            if all(_rises(goal, k, tie, side) for side in sides):
                return Path(prover, goal).cases(
                    ge(k, tie),
                    partial(_away, prover, k, tie, 1, depth),
                    partial(_away, prover, k, tie, -1, depth),
                )
    return None


def _rises(goal: Goal, k: Term, tie: Term, side: int) -> bool:
    gap = goal.claim.gap
    step = ge(gap, substitute(gap, {k: k - side}))
    return plausible(goal.given(gt(side * (k - tie), 0)).asking(step))


def _away(prover: Search, k: Term, tie: Term, side: int, depth: int, goal: Goal) -> Step | None:
    path = Path(prover, goal)
    if proof := path.close():
        return proof
    distance = canonical(side * (k - tie))
    j = introduce(path, distance, "j", "ge", whole=True)
    if j is None or not path.advance("substitute", k, tie + side * j):
        return None
    with prover.inside_induction():
        used = path.use("induction", j, path.goal.claim, ZERO, depth=depth - 1)
    return path.close() if used else None
