"""Closed forms and simpler forms of integrals."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from rtree.proof._core.calculus import continuous
from rtree.proof._core.domain import between
from rtree.proof._core.rules import Goal
from rtree.proof._core.terms import (
    CHOICES,
    INFINITE,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    RELATIONS,
    Term,
    body_at,
    branches,
    fresh,
    substitute,
)
from rtree.proof._search.equations import occurrences, zeros
from rtree.proof._search.hints import antiderivative
from rtree.proof._search.limits import find_limit
from rtree.proof._search.path import Path
from rtree.proof._search.sampling import plausible, samples, signs, verdict

Ends = tuple[tuple[bool, bool], tuple[Term, ...]]
Normalise = Callable[[Path, int], None]


class Rewriting(NamedTuple):
    law: str
    args: tuple[Any, ...]
    depth: int  # for the side goals


def opened(goal: Goal, t: Term) -> tuple[Term, Term, Goal]:
    """A fresh variable, the integrand in it, and the goal inside the range."""
    x = fresh("t", t, goal.claim, *goal.facts)
    return x, body_at(t, x), goal.given(between(x, *t.args[2:], strictly=True))


def open_ends(goal: Goal, t: Term, x: Term, f: Term) -> Ends | None:
    """Which ends need a limit of ``f``, and the signs that those limits rest on."""
    opens, assumed = [], ()
    for end, side in zip(t.args[2:], (1, -1), strict=True):
        is_open = end in INFINITE or not plausible(
            goal.asking(substitute(continuous(f, x), {x: end}))
        )
        if is_open:
            if (found := find_limit(goal, f, x, end, side)) is None:
                return None
            assumed += found[1]  # type: ignore[assignment]
        opens.append(is_open)
    return (opens[0], opens[1]), assumed


def _kinks(goal: Goal, t: Term) -> list[Term]:
    """Points strictly inside the range at which the integrand changes its formula."""
    x, body, _ = opened(goal, t)
    conditions = [branches(c)[0] for c in occurrences(CHOICES, body) if c.has(x)]
    gaps = [r.gap for r in occurrences(RELATIONS, *conditions)]
    gaps += [f.args[0] - j for f in occurrences(("floor",), body) if f.has(x) for j in range(-8, 9)]
    points = dict.fromkeys(z for gap in gaps for z in zeros(gap, x))
    return [
        z
        for z in points
        if plausible(goal.asking(between(z, *t.args[2:])))
        and any(
            verdict(between(z, *t.args[2:], strictly=True), p) is True
            for p in samples(goal.facts, z, t)
        )
    ]


def _plain_integrand(goal: Goal, t: Term) -> tuple[Term, Term]:
    """The integrand with its choices made, where they are the same over the whole range."""
    x, body, inside = opened(goal, t)
    for _ in range(12):
        choice = next((c for c in occurrences((*CHOICES, "floor"), body) if c.has(x)), None)
        if choice is None:
            break
        if choice.op == "floor":
            options = [j * ONE for j in range(-8, 9) if signs(inside, choice - j) == {0}]
        else:
            options = [b for b in branches(choice)[1:] if signs(inside, choice - b) == {0}]
        if not options:
            break
        body = substitute(body, {choice: options[0]})
    return x, body


def rewritings(path: Path, t: Term, depth: int, normalise: Normalise) -> Iterator[Rewriting]:
    """Laws that may equate an integral with its value, or with simpler integrals.

    An integrand may itself hold integrals, so the caller says how to normalise one.
    """
    goal, (low, high) = path.goal, t.args[2:]
    backwards = low is INFINITY or high is MINUS_INFINITY
    if backwards or (
        low not in INFINITE and high not in INFINITE and signs(goal, high - low) in ({-1}, {-1, 0})
    ):
        yield Rewriting("reversing an integral", (t,), depth)
        return
    if kinks := _kinks(goal, t):
        yield Rewriting("splitting an integral", (t, kinks[0]), depth)
        return
    x, body = _plain_integrand(goal, t)
    if body is not body_at(t, x):
        yield Rewriting("equal integrands", (t, x, body), depth)
        return
    yield from _by_antiderivative(goal, t, x, body, depth)
    if (simpler := _normal_integrand(path, t, normalise)) is not body:
        yield from _by_antiderivative(goal, t, x, simpler, max(depth, 1))


def _by_antiderivative(goal: Goal, t: Term, x: Term, body: Term, depth: int) -> Iterator[Rewriting]:
    if (f := antiderivative(body, x)) is not None:
        f = _real_form(goal, t, x, f)
        if (ends := open_ends(goal, t, x, f)) is not None:
            yield Rewriting("antiderivative", (t, x, f, *ends), depth)


def _normal_integrand(path: Path, t: Term, normalise: Normalise) -> Term:
    _, body, inside = opened(path.goal, t)
    plain = tuple(f for f in inside.facts if not f.height)
    scratch = Path(path.prover, Goal(plain, Term("ge", (body, fresh("y", t, *inside.facts)))))
    normalise(scratch, 0)
    return scratch.goal.claim.args[0]


def _real_form(goal: Goal, t: Term, x: Term, f: Term) -> Term:
    """``f`` with log(-u) for log(u) where u is negative, as SymPy leaves that to the reader."""
    inside = goal.given(between(x, *t.args[2:], strictly=True))
    flips = {
        u: Term("log", (-u.args[0],))
        for u in occurrences(("log",), f)
        if signs(inside, u.args[0]) == {-1}
    }
    return substitute(f, flips)
