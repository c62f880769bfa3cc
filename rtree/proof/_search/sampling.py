"""Seeded points that meet some facts. They steer the search and never prove anything."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from flint import arb, fmpq

from rtree.proof._core.numbers import Point, Unavailable, Undefined, Unsure, precision, sign
from rtree.proof._core.rules import Goal
from rtree.proof._core.terms import EXACT_BITS, RELATIONS, Term, integer
from rtree.proof._search.equations import connected, occurrences, variables, zeros

Numbers = dict[Term, Any]
BITS = 256
SAMPLES = 28
_MAX_TERMS = 400


def at(point: Numbers) -> Point:
    return Point(point, max_terms=_MAX_TERMS)


def value(t: Term, point: Numbers | None = None) -> Any:
    """The value of ``t``, or None if it is undefined or out of reach."""
    try:
        with precision(BITS):
            return at(point or {}).value(t)
    except (Undefined, Unsure):
        return None


def sign_at(t: Term, point: Numbers | None = None) -> int | None:
    """As ``value``, but only the sign, and 0 for a value too small to tell."""
    v = value(t, point)
    try:
        return None if v is None else sign(v)
    except Unsure:
        return 0


def verdict(f: Term, point: Numbers, bits: int = BITS) -> bool | None | str:
    """True, False, None for undefined, or "unsure"."""
    try:
        with precision(bits):
            return at(point).truth(f)
    except Unsure:
        return "unsure"


def rational(exact_ball: Any) -> Any:
    """An Arb number of radius zero, as a rational."""
    mantissa, exponent = exact_ball.man_exp()
    if abs(exponent) > EXACT_BITS:
        raise Unavailable
    return fmpq(mantissa) * fmpq(2) ** int(exponent)


def nearby(v: Any) -> Any:
    """A rational close to ``v``, or None."""
    if v is None or isinstance(v, fmpq):
        return v
    try:
        with precision(100):
            return rational((+v).mid())
    except Unsure:
        return None


def simplest(low: Any, high: Any) -> Any:
    """A rational of small denominator in a closed interval."""
    if low <= 0 <= high:
        return fmpq(0)
    if high < 0:
        return -simplest(-high, -low)
    denominator = 1
    while (candidate := fmpq((low * denominator).ceil(), denominator)) > high:
        if low == high:
            return low
        denominator = {1: 2, 2: 4, 4: 10}.get(denominator, denominator * 10)
    return candidate


@lru_cache(maxsize=5000)
def edges(facts: tuple[Term, ...], x: Term) -> tuple[Term, ...]:
    """Values of ``x`` at which one of the facts may change its truth."""
    relations = occurrences(RELATIONS, *(f for f in facts if f.has(x)))
    return tuple(dict.fromkeys(z for r in relations for z in zeros(r.gap, x)))


def _offset(rng: random.Random, whole: bool) -> Any:
    if whole:
        return fmpq(rng.choice((0, 1, 1, 2, 3, rng.randint(4, 9), rng.randint(4, 30))))
    scale = rng.choice((fmpq(1, 1000), fmpq(1, 10), 1, 1, 1, 3, 3, 10, 50))
    return fmpq(rng.randint(1, 64), 64) * scale


def draw(facts: tuple[Term, ...], names: Sequence[Term], rng: random.Random) -> Numbers | None:
    """Choose the variables one by one, near and between the edges that the facts set."""
    point: Numbers = {}
    order = rng.sample(names, len(names))
    for position, x in enumerate(order):
        chosen = frozenset(y.value for y in order[: position + 1])
        due = [f for f in facts if f.has(x) and f.free <= chosen]
        exact = [
            v for z in edges(facts, x) if z.free <= chosen and (v := value(z, point)) is not None
        ]
        marks = sorted({m for v in exact if (m := nearby(v)) is not None}) or [fmpq(0)]
        whole = integer(x) in facts
        for attempt in range(14):
            j, kind = rng.randrange(len(marks)), rng.random()
            if exact and (kind < 0.1 or attempt > 10):
                candidate = rng.choice(exact)
            elif kind < 0.55 and j:
                share = rng.choice(
                    (fmpq(1, 200), fmpq(199, 200), *(fmpq(rng.randint(1, 31), 32),) * 6)
                )
                candidate = marks[j - 1] + (marks[j] - marks[j - 1]) * share
            else:
                candidate = marks[j] + rng.choice((-1, 1)) * _offset(rng, whole)
            if whole and isinstance(candidate, fmpq):
                candidate = fmpq(candidate.ceil() if rng.random() < 0.5 else candidate.floor())
            point[x] = candidate
            if all(_passes(f, point) for f in due):
                break
        else:
            return None
    return point


def _passes(fact: Term, point: Numbers) -> bool:
    answer = verdict(fact, point)
    return answer is True or (answer == "unsure" and fact.op not in ("gt", "ne", "integer"))


@lru_cache(maxsize=2000)
def _component(facts: tuple[Term, ...], names: tuple[Term, ...]) -> list[Numbers]:
    rng = random.Random(" ".join(x.value for x in names))
    found: list[Numbers] = []
    for attempt in range(3 * SAMPLES):
        if len(found) == SAMPLES or (attempt > SAMPLES and not found):
            break
        if (point := draw(facts, names, rng)) is not None:
            found.append(point)
    return found


def samples(facts: tuple[Term, ...], *terms: Term) -> Iterator[Numbers]:
    """Points that meet the facts bearing on the terms."""
    groups, left = [], variables(*terms)
    while left:
        linked = tuple(f for f in connected(facts, left[0].free) if f.free)
        names = variables(left[0], *linked)
        groups.append(_component(linked, tuple(names)))
        left = [x for x in left if x not in names]
    if all(groups):
        for j in range(SAMPLES if groups else 1):
            yield {x: v for group in groups for x, v in group[j % len(group)].items()}


def failures(goal: Goal) -> Iterator[Numbers]:
    return (p for p in samples(goal.facts, goal.claim) if verdict(goal.claim, p) is False)


def plausible(goal: Goal) -> bool:
    return next(failures(goal), None) is None


def signs(goal: Goal, t: Term) -> set[int | None]:
    return {sign_at(t, p) for p in samples(goal.facts, t)}


def magnitude(v: Any) -> float:
    """An increasing function of ``v`` that fits in a float, however large or small ``v`` is."""
    ball = arb(v)
    if ball.contains(0):
        return 0.0
    size = min(max(float(abs(ball).log().mid()), -1e5), 1e12) + 1e5 + 1
    return size if ball > 0 else -size
