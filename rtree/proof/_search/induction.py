"""Induction, and the cases of an integer with few values."""

from __future__ import annotations

from rtree.proof._core.rules import Goal, Step
from rtree.proof._core.series import harmonic
from rtree.proof._core.terms import (
    ONE,
    ZERO,
    Term,
    absolute,
    ge,
    integer,
    num,
    substitute,
)
from rtree.proof._search.equations import bounds, occurrences, variables
from rtree.proof._search.linear import by_fact, line
from rtree.proof._search.method import Search
from rtree.proof._search.path import Path
from rtree.proof._search.sampling import nearby, plausible, value


def integer_range(goal: Goal, n: Term) -> tuple[int | None, int | None]:
    """The tightest constant bounds that the facts put on an integer."""
    below, above = bounds(goal.facts, n)
    lows = [v for b in below if (v := _least(b.point, b.strict)) is not None]
    highs = [-v for b in above if (v := _least(-b.point, b.strict)) is not None]
    return max(lows, default=None), min(highs, default=None)


def _least(point: Term, strict: bool) -> int | None:
    v = None if point.free else nearby(value(point))
    return None if v is None else int(v.floor()) + 1 if strict else int(v.ceil())


def integers(goal: Goal) -> list[Term]:
    return [n for n in variables(goal.claim) if integer(n) in goal.facts]


def _recursive_in(goal: Goal) -> list[Term]:
    """The integers on which a sum, a factorial or a power of the claim depends, in that order."""
    places = [a for t in occurrences(("sum", "product"), goal.claim) for a in t.args[:1:-1]]
    places += [a for t in occurrences(("gamma", "binomial"), goal.claim) for a in t.args]
    places += [t.args[-1] for t in occurrences(("pow", "exp", "sin", "cos"), goal.claim)]
    whole = integers(goal)
    return list(dict.fromkeys(n for place in places for n in variables(place) if n in whole))


def _carries_over(goal: Goal, n: Term, start: Term) -> bool:
    """Whether the samples show the difference, or the ratio, of the sides rising with ``n``."""
    left, right = goal.claim.args
    if goal.claim.op == "eq":
        return True
    later = goal.given(ge(n, start + 1))
    measures = [left - right, *([] if ZERO in (left, right) else [left / right])]
    for atom in [t for t in occurrences(("sum", "gamma", "product"), goal.claim) if t.has(n)][-1:]:
        if found := line(left - right, atom):
            measures = [(left - right) / absolute(found[1] * (ONE if atom.op == "sum" else atom))]
    return any(plausible(later.asking(ge(m, substitute(m, {n: n - 1})))) for m in measures)


def by_induction(prover: Search, goal: Goal, depth: int, promising: bool = True) -> Step | None:
    """Induction on each integer for which it looks promising, or else on each of the others."""
    if prover.inductions > int(
        promising and bool(occurrences(("sum", "product", "gamma"), goal.claim))
    ):
        return None
    for n in _recursive_in(goal):
        low = integer_range(goal, n)[0]
        starts = [b.point + int(b.strict) for b in bounds(goal.facts, n)[0] if b.point.free]
        for start in (starts + ([] if low is None else [num(low)]))[: 1 + (not promising)]:
            if _carries_over(goal, n, start) is not promising:
                continue
            path = Path(prover, goal)
            with prover.inside_induction():
                used = path.use("induction", n, goal.claim, start, depth=depth - 1)
            if used:
                return path.close()
    return None


def one_by_one(prover: Search, goal: Goal, n: Term, low: int, high: int, depth: int) -> Step | None:
    """Prove the goal for each value of ``n``, halving the range so that the proof stays shallow."""
    path = Path(prover, goal)
    if low >= high:
        return path.close(depth) if path.advance("substitute", n, num(low)) else None
    middle = (low + high + 1) // 2
    return path.cases(
        ge(n, middle),
        lambda upper: one_by_one(prover, upper, n, middle, high, depth),
        lambda lower: one_by_one(prover, lower, n, low, middle - 1, depth),
    )


def by_enumeration(prover: Search, goal: Goal, depth: int, most: int) -> Step | None:
    for n in integers(goal):
        low, high = integer_range(goal, n)
        if low is not None and high is not None and high - low < most:
            return one_by_one(prover, goal, n, low, high, depth)
    return None


def by_small_cases(prover: Search, goal: Goal, depth: int) -> Step | None:
    """Treat the first few values of an integer apart from the rest."""
    for n in _recursive_in(goal)[:2] or integers(goal)[:1]:
        low = integer_range(goal, n)[0]
        for count in () if low is None or abs(low) > 6 else (1, 8):
            assert low is not None
            proof = Path(prover, goal).cases(
                ge(n, low + count),
                prover.at_depth(depth - 1),
                lambda few, n=n, low=low, count=count: one_by_one(
                    prover, few, n, low, low + count - 1, depth - 1
                ),  # type: ignore[misc]
            )
            if proof:
                return proof
    return None


def by_parity(prover: Search, goal: Goal, depth: int) -> Step | None:
    for t in occurrences(("pow",), goal.claim):
        b, e = t.args
        if e.free and not plausible(goal.asking(ge(b, 0))) and prover.shows(goal, ge(0, b)):

            def signed(case: Goal, even: bool, t: Term = t) -> Step | None:
                path = Path(prover, case)
                path.use("even or odd", t.args[1])
                return (
                    path.close(depth - 1)
                    if path.rewrite("power of a negative base", *t.args, even)
                    else None
                )

            return Path(prover, goal).cases(
                integer(e / 2), lambda c: signed(c, True), lambda c: signed(c, False)
            )
    return None


def by_known_bounds(prover: Search, goal: Goal, depth: int) -> Step | None:
    """Replace gamma, a binomial or a harmonic number by one of its classical bounds."""
    if goal.claim.op == "eq":
        return None
    gammas = [t.args[0] for t in occurrences(("gamma",), goal.claim) if t.free]
    uses: list[tuple[str, tuple[Term, ...]]] = [
        ("gamma is log-convex", (u, v)) for u in gammas for v in gammas if u is not v
    ]
    for side in (ZERO, ONE):
        uses += [
            ("expansion of the harmonic numbers", (t.args[3], side))
            for t in occurrences(("sum",), goal.claim)
            if t is harmonic(t.args[3])
        ]
        uses += [("Stirling's series", (u - 1, side)) for u in gammas]
    for law, args in uses:
        path = Path(prover, goal)
        if path.use(law, *args):
            new = tuple(f for f in path.goal.facts if f not in goal.facts)
            if proof := path.finish(by_fact(prover, path.goal, depth, new)):
                return proof
    return None
