"""Exact points that may meet the assumptions and break the claim. The core rechecks each."""

from __future__ import annotations

import random
from collections.abc import Iterator
from itertools import islice
from typing import Any

from flint import arb, fmpq

from rtree.proof._core.calculus import derivative, smooth
from rtree.proof._core.numbers import precision
from rtree.proof._core.rules import Goal, query
from rtree.proof._core.terms import (
    CHOICES,
    FALSE,
    ONE,
    RELATIONS,
    ZERO,
    Invalid,
    Term,
    branches,
    integer,
    num,
    substitute,
    subterms,
)
from rtree.proof._search import sampling
from rtree.proof._search.equations import occurrences, special_values, variables, zeros
from rtree.proof._search.models import run
from rtree.proof._search.sampling import edges, nearby, simplest, value

Exact = dict[Term, Term]
_PLAIN = [
    num(p, q)
    for p, q in ((0, 1), (1, 1), (2, 1), (-1, 1), (1, 2), (3, 1), (-2, 1), (4, 1), (-1, 2), (10, 1))
]
_EXPONENTS = (
    1,
    2,
    3,
    4,
    5,
    6,
    8,
    10,
    12,
    15,
    20,
    25,
    30,
    40,
    50,
    70,
    100,
    150,
    200,
    300,
    500,
    1000,
)


def _passes(facts: list[Term], numbers: sampling.Numbers) -> bool:
    return all(sampling.verdict(f, numbers) in (True, "unsure") for f in facts)


class Hunter:
    """Proposes points for the ``facts`` at which the formula ``claim`` may fail."""

    def __init__(
        self, facts: tuple[Term, ...], claim: Term, names: list[Term], written: Term
    ) -> None:
        self.facts, self.claim, self.names = facts, claim, names
        self.gaps = [r.gap for r in occurrences(RELATIONS, claim)]
        self.constants = [
            t for t in subterms(written, *facts, inside_binders=True) if t.op == "num"
        ]
        self.rng = random.Random(0)
        self._marks: dict[Term, list[Term]] = {}

    def meets(self, point: Exact) -> bool:
        numbers = {x: value(v) for x, v in point.items()}
        due = [f for f in self.facts if f.free <= {x.value for x in point}]
        return None not in numbers.values() and _passes(due, numbers)

    def landmarks(self, x: Term, point: Exact) -> list[Term]:
        """Values of ``x`` at which something happens, given the values of the other variables."""
        others = {y: v for y, v in point.items() if y is not x}
        found = []
        if x not in self._marks:
            self._marks[x] = [*edges(self.facts, x), *self._critical(x)]
        for mark in self._marks[x]:
            if mark.free <= {y.value for y in others}:
                found.append(substitute(mark, others))
        values = {z: value(z) for z in found}
        exact = (num(v) if isinstance(v, fmpq) else z for z, v in values.items() if v is not None)
        # SymPy would rebuild a choice by its own comparisons, which are not to be trusted.
        return [z for z in dict.fromkeys(exact) if not occurrences((*CHOICES, "floor"), z)]

    def _critical(self, x: Term) -> list[Term]:
        sources = list(self.gaps)
        for t in subterms(*self.gaps):
            if t.has(x) and t.op in CHOICES:
                sources += [r.gap for r in occurrences(RELATIONS, branches(t)[0])]
            elif t.has(x) and t.op in ("log", "pow", "exp", "sin", "cos", "floor", "atan"):
                sources += [t.args[0], t.args[0] - 1]
            elif t.op == "add" and t.has(x):
                sources.append(t)
        for gap in self.gaps:
            if gap.size < 150 and smooth(gap, x) is not FALSE:
                sources.append(derivative(gap, x))
        found = [z for s in dict.fromkeys(sources) if s.has(x) for z in zeros(s, x)]
        return found + ([] if integer(x) in self.facts else special_values(self.claim))

    def simple_points(self) -> Iterator[Exact]:
        """Small values, ends of ranges and critical points, chosen one variable at a time."""
        seen = set()
        for attempt in range(12 if len(self.names) == 1 else 40):
            point: Exact = {}
            for x in (
                self.names if attempt % 2 == 0 else self.rng.sample(self.names, len(self.names))
            ):
                marks = self.landmarks(x, point)
                options = [*_PLAIN, *marks, *(self._beside(x, marks))]
                if attempt:
                    self.rng.shuffle(options)
                fitting = (v for v in options if self.meets({**point, x: v}))
                last = len(point) == len(self.names) - 1
                for v in islice(fitting, (40 if attempt < 2 else 3) if last else 1):
                    point[x] = v
                    if last and (key := tuple(sorted(point.items()))) not in seen:
                        seen.add(key)
                        yield dict(point)
                if x not in point:
                    break
            if len(self.names) == 1:
                return

    def _beside(self, x: Term, marks: list[Term]) -> list[Term]:
        values = sorted(v for m in marks if (v := nearby(value(m))) is not None)
        if integer(x) in self.facts:
            return [num(v.floor() + step) for v in values for step in (0, 1, -1, 2)]
        gaps = zip(values, values[1:], strict=False)
        inside = [simplest(a + (b - a) / 4, b - (b - a) / 4) for a, b in gaps if a < b]
        return [num(v) for v in (*inside, *(v.floor() + step for v in values for step in (1, -1)))]

    def random_points(self) -> Iterator[Exact]:
        for p in sampling.samples(self.facts, *self.names):
            if all(isinstance(v, fmpq) for v in p.values()):
                yield {x: num(p[x]) for x in self.names}

    def models(self, effort: int) -> Iterator[Exact]:
        """z3's counterexamples, which treat each transcendental term as unknown."""
        discrete = bool(occurrences(("integer", "floor"), *self.facts, self.claim))
        for strategy in ("integer", "real") if discrete else ("real",):
            try:
                problem = query(Goal(self.facts, self.claim), strategy, ())
            except Invalid:
                return
            answer, found = run(problem.text, strategy, effort)
            if answer == "unsat":
                return
            if answer == "sat":
                yield {x: _exact(found.get(problem.names.get(x, ""))) for x in self.names}

    def lines(self, bases: list[Exact]) -> Iterator[Exact]:
        """Vary one variable over many scales, then home in on each dip of the claim's gap."""
        for base in bases:
            for x in variables(self.claim):
                line = [{**base, x: num(v)} for v in self._grid(x, base, thorough=len(bases) == 1)]
                numbers = {y: value(v) for y, v in base.items()}
                due = [f for f in self.facts if f.has(x)]
                line = [p for p in line if _passes(due, {**numbers, x: p[x].value})]
                yield from sorted(line, key=lambda p: p[x].value.height_bits())
                yield from self._dips(x, line)

    def _grid(self, x: Term, base: Exact, thorough: bool) -> list[Any]:
        marks = {
            fmpq(0),
            *(v for m in self.landmarks(x, base) if (v := nearby(value(m))) is not None),
        }
        numbers, due = {y: value(v) for y, v in base.items()}, [f for f in self.facts if f.has(x)]
        exponents = _EXPONENTS if thorough else _EXPONENTS[:-4:3]
        steps = [fmpq(10) ** e for e in exponents]
        grid = {
            m + side * s
            for m in {fmpq(0), *(m for m in (min(marks), max(marks)) if abs(m) > 10)}
            for s in steps
            for side in (1, -1)
        }
        grid |= {
            c * scale + shift
            for t in self.constants
            for c in {t.value, 1 / (t.value or fmpq(1))}
            for scale in (1, -1, 2)
            for shift in (0, 1, -1)
        }
        if integer(x) in self.facts:
            grid |= {m + j for m in marks for j in range(-8, 130 if thorough else 20)}
            grid |= {fmpq(2) ** j for j in range(7, 40 if thorough else 14)}
            grid |= _near_right_angles() if occurrences(("sin", "cos"), self.claim) else set()
            return sorted({fmpq(v.floor()) for v in grid})
        few = sorted(
            marks, key=lambda m: (not _passes(due, {**numbers, x: m}), m.height_bits(), m)
        )[:3]
        few += [v for z in edges(self.facts, x) if (v := nearby(value(z, numbers))) is not None]
        grid |= {m + side / s for m in few for s in steps for side in (1, -1)}
        stride = 1 if thorough else 4
        grid |= {fmpq(j, 4) for j in range(-40, 41, stride)}
        grid |= {side * fmpq(3, 2) ** j for j in range(6, 20, stride) for side in (1, -1)}
        ordered, count = sorted(marks), 24 if thorough else 8
        grid |= {
            a + (b - a) * j / count
            for a, b in zip(ordered, ordered[1:], strict=False)
            for j in range(count + 1)
        }
        return sorted(grid)

    def _dips(self, x: Term, line: list[Exact]) -> Iterator[Exact]:
        if not line:
            return
        base = {y: value(v) for y, v in line[0].items()}
        for gap in (g for g in self.gaps[-2:] if g.has(x)):

            def height(t: Any, gap: Term = gap) -> Any:
                v = value(gap, {**base, x: t})
                return None if v is None else arb(v).mid() if not isinstance(v, fmpq) else v

            xs = [p[x].value for p in line]
            ys = [height(t) for t in xs]
            dips = [
                (ys[j], j)
                for j in range(1, len(xs) - 1)
                if None not in ys[j - 1 : j + 2] and ys[j - 1] > ys[j] <= ys[j + 1] and ys[j] > 0
            ]
            for _, j in sorted(dips)[:4]:
                for t in _descend(
                    height,
                    xs[j - 1],
                    xs[j],
                    xs[j + 1],
                    integer(x) in self.facts,
                    len(self.names) == 1,
                ):
                    yield {**line[0], x: num(t)}


def _near_right_angles() -> set[Any]:
    """Integers very close to multiples of pi / 2, from its continued fraction."""
    found, previous, current = set(), 0, 1
    with precision(400):
        rest: Any = arb.pi() / 2
        for _ in range(60):
            quotient = int(rest.floor().unique_fmpz())
            previous, current, rest = current, quotient * current + previous, 1 / (rest - quotient)
            found |= {fmpq(current), fmpq(3 * current)}
    return found


def _descend(
    height: Any, low: Any, best: Any, high: Any, whole: bool, thorough: bool
) -> Iterator[Any]:
    """Narrow a bracket around a minimum; yield a point as soon as it is not above zero."""
    least = height(best)
    for _ in range(200 if thorough else 30):
        far = low if best - low > high - best else high
        probe = simplest(*sorted((best + (far - best) * 3 / 10, best + (far - best) / 2)))
        probe = fmpq(probe.floor()) if whole else probe
        if probe in (low, best, high) or (y := height(probe)) is None:
            break
        if y < least:
            low, high = (low, best) if probe < best else (best, high)
            best, least = probe, y
        else:
            low, high = (probe, high) if probe < best else (low, probe)
        if least <= 0:
            break
    yield best


def _exact(v: Any) -> Term:
    if not isinstance(v, tuple):
        return ONE if v is None else num(v)
    root = Term("root", tuple(map(num, v)))
    t = Term("var", (), "t")
    radicals = zeros(sum((num(c) * t**j for j, c in enumerate(v[1:])), ZERO), t)
    return next((z for z in radicals if sampling.sign_at(z - root) == 0), root)
