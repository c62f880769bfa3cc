"""Comparing integrals, and showing that they converge or diverge."""

from __future__ import annotations

from rtree.proof._core.domain import between
from rtree.proof._core.rules import Goal, Step, instance
from rtree.proof._core.terms import (
    INFINITE,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    ZERO,
    Invalid,
    Term,
    body_at,
    compare,
    exp,
    fresh,
    substitute,
)
from rtree.proof._search.equations import occurrences, zeros
from rtree.proof._search.integral_forms import open_ends, opened, rewritings
from rtree.proof._search.linear import combination
from rtree.proof._search.method import Search
from rtree.proof._search.normal import normalise
from rtree.proof._search.path import Path
from rtree.proof._search.sampling import plausible, signs, verdict


def converges(prover: Search, goal: Goal, t: Term, depth: int) -> Step | None:
    path = Path(prover, goal)
    x = opened(goal, t)[0]
    depth = max(depth, 1)
    if path.use("continuous functions are integrable", t, x):
        return path.close()
    if _add_value(path, t, depth) and t in path.goal.known:
        return path.finish(Step("immediate"))
    for f in _dominating(t, x):
        if (ends := open_ends(goal, t, x, f)) and path.use(
            "comparison test for integrals", t, x, f, *ends, depth=depth + 1
        ):
            return path.close()
    return None


def _dominating(t: Term, x: Term) -> list[Term]:
    return [100 * f for f in (-exp(-x), -1 / x, Term("atan", (x,)))]


def _add_value(path: Path, t: Term, depth: int) -> bool:
    """Add to the facts what an integral equals, or that it diverges."""
    return any(
        path.use(r.law, *r.args, depth=r.depth) for r in rewritings(path, t, depth, normalise)
    )


def diverges(prover: Search, goal: Goal, t: Term, depth: int) -> Step | None:
    """Show that the integral does not converge, by an infinite limit of its antiderivative."""
    path = Path(prover, goal)
    _add_value(path, t, max(depth, 1))
    return path.finish(Step("immediate")) if goal.claim in path.goal.facts else None


def doubtful_pieces(t: Term) -> list[tuple[Term, Term]]:
    """Ranges over which a constant integral may diverge: the whole, and each side of a pole."""
    x, (low, high) = fresh("t", t), t.args[2:]
    if (
        verdict(between(high, low, INFINITY), {}) is False
        or low is INFINITY
        or high is MINUS_INFINITY
    ):
        low, high = high, low
    body = body_at(t, x)
    sources = [body, *(u.args[0] for u in occurrences(("pow",), body))]
    poles = [
        z for u in sources for z in zeros(u, x) if verdict(between(z, low, high), {}) is not False
    ]
    small = ONE / 1000
    pieces = [(low, high), *(piece for z in poles for piece in ((z, z + small), (z - small, z)))]
    pieces += (
        [(low + 1, high)]
        if high is INFINITY and low not in INFINITE
        else [(ONE, high), (low, -ONE)]
    )
    return list(dict.fromkeys(pieces))


def add_sign(path: Path, t: Term) -> None:
    x, body, inside = opened(path.goal, t)
    seen = signs(inside, body)
    side = -ONE if -1 in seen else ONE
    if not seen >= {-1, 1}:
        any(
            path.use("integrals keep order", op, x, ZERO, (False, False), (), side, t)
            for op in ("gt", "ge")
        )


def by_comparison(prover: Search, goal: Goal, depth: int) -> Step | None:
    """Compare the integrands of a claim with a derivative."""
    if (found := combination(goal.claim.gap, "integral")) is None:
        return None
    weighted, rest = found
    t, op = weighted[1], goal.claim.op
    low, high = t.args[2:]
    x, _, inside = opened(goal, t)
    guesses = [ZERO]
    guesses += [
        -substitute(rest, {end: x}) * side
        for end, side in ((high, 1), (low, -1))
        if end.op == "var"
    ]
    if low not in INFINITE and high not in INFINITE:
        guesses.append(-rest * x / (high - low))
    for f in dict.fromkeys(guesses):
        if (ends := open_ends(goal, t, x, f)) is None:
            continue
        for relation in dict.fromkeys((op, "ge" if op == "gt" else op)):
            args = (relation, x, f, *ends, *weighted)
            try:
                conclusion = instance("integrals keep order", args).conclusion
            except Invalid:
                continue
            left = (
                compare("ge" if relation == "gt" else op, conclusion.args[1] + rest, 0)
                if conclusion.args
                else goal.claim
            )
            path = Path(prover, goal)
            if (
                plausible(goal.asking(left))
                and path.use("integrals keep order", *args, depth=depth - 1)
                and path.have(left, depth - 1)
                and (proof := path.close())
            ):
                return proof
    return None
