"""High powers, of which only the order matters: each becomes an unknown before z3 sees it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from rtree.proof._core.rules import Goal, Step, Use, instance, premise, subgoals
from rtree.proof._core.terms import (
    ONE,
    ZERO,
    Term,
    coefficient,
    fresh,
    ge,
    implies,
    num,
    substitute,
    subterms,
)
from rtree.proof._search.arithmetic import by_arithmetic
from rtree.proof._search.calculus import numeric_range
from rtree.proof._search.equations import variables
from rtree.proof._search.method import Search
from rtree.proof._search.moves import opening, taken_apart
from rtree.proof._search.path import Continuation, Path
from rtree.proof._search.sampling import signs

_HIGH = 9
_HIGH_IN_ONE_VARIABLE = 60  # z3 is quick with a polynomial in one variable
_MOST_POWERS = 8
_EFFORT = 400_000


def _powers(least: int, *formulas: Term) -> list[Term]:
    return [
        t
        for t in subterms(*formulas)
        if t.op == "pow" and t.free and t.args[1].is_whole and abs(t.args[1].value) >= least
    ]


def has_high_powers(goal: Goal) -> bool:
    least = _HIGH if len(goal.free) > 1 else _HIGH_IN_ONE_VARIABLE
    return 0 < len(_powers(least, goal.claim, *goal.facts)) <= _MOST_POWERS


def by_monotone_powers(prover: Search, goal: Goal, depth: int) -> Step | None:
    """State how the high powers are ordered, then forget that they are powers."""
    high = _powers(_HIGH, goal.claim, *goal.facts)
    bases = {t.args[0] for t in high}
    high += [t for t in _powers(3, goal.claim, *goal.facts) if t.args[0] in bases and t not in high]
    path = Path(prover, goal)
    mild = tuple(f for f in goal.facts if not _powers(_HIGH, f))
    for use in dict.fromkeys(_orderings(Goal(mild, goal.claim), high)):
        _add_law(prover, path, use, mild)
    formulas = (path.goal.claim, *path.goal.facts)
    named: list[tuple[Term, Term]] = []
    for t in dict.fromkeys([*high, *_powers(_HIGH, *formulas)]):
        named.append((t, fresh(f"p{len(named)}", *formulas)))
    if not path.advance("name", *named):
        return None
    return path.finish(taken_apart(path.goal, lambda g: by_arithmetic(prover, g, _EFFORT)))


def _orderings(goal: Goal, powers: list[Term]) -> Iterator[Use]:
    """The laws that compare each power with 0, with 1, with its base and with the others."""
    sized: list[tuple[Term, Term]] = []  # a base that may be nonnegative, and an exponent
    for b, e in (t.args for t in powers):
        seen = signs(goal, b)
        if seen != {-1}:
            sized.append((b, e))
        if -1 in seen or not seen:
            yield "power of a negative base", (b, e, e.value.p % 2 == 0)
            sized.append((-b, e))
    for b, e in sized:
        yield "sign of a power", (b, e)
        yield "powers are monotone in the exponent", (b, e, ZERO)
        yield "powers are monotone in the exponent", (b, e, ONE)
        for other in _landmarks(goal, b, e, [a for a, f in sized if f is e]):
            yield "powers are monotone in the base", (b, other, e)
    for (a, e), (b, f) in combinations(sized, 2):
        if a is b:
            yield "powers are monotone in the exponent", (a, e, f)
        elif a is not -b and e.value * f.value > 0:
            # The larger base takes the other's exponent.
            for (low, g), (high, h) in (((a, e), (b, f)), ((b, f), (a, e))):
                if g is h or -1 not in signs(goal.given(ge(low, 0), ge(high, 0)), high - low):
                    yield "powers are monotone in the base", (low, high, g)
                    if g is not h:
                        yield "sign of a power", (high, g)
                        yield "powers are monotone in the exponent", (high, g, h)
                    break


def _landmarks(goal: Goal, b: Term, e: Term, bases: list[Term]) -> Iterator[Term]:
    """More to compare a base with: its values at the ends of the ranges, and what was multiplied
    out, since (3*w)**30 arrives as a number times w**30."""
    ranges = {x: numeric_range(goal, x) for x in variables(b)}
    for ends in zip(*ranges.values(), strict=True):
        if None not in ends:
            corner = substitute(b, {x: num(end) for x, end in zip(ranges, ends, strict=True)})
            if corner.op == "num" and corner.value > 0 and corner is not ONE:
                yield corner
    for t in subterms(goal.claim):
        c, rest = coefficient(t)
        if abs(c) not in (0, 1) and (root := num(abs(c)) ** (1 / e)).op == "num":
            yield from (root * a for a in (ONE, *bases) if a is not b and a**e is rest)


def _add_law(prover: Search, path: Path, use: Use, mild: tuple[Term, ...]) -> None:
    """Add a law's conclusion or, if its premise does not follow, the implication."""
    if path.advance("use", *use, by=prover.from_facts(mild, 0)):
        return

    def supposing(part: Goal) -> Step | None:
        inner = Path(prover, part)
        known = tuple(f for f in part.facts if not _powers(_HIGH, f))
        if _powers(_HIGH, part.claim):
            inner.advance("use", *use, by=prover.from_facts(known, 0))
        return inner.finish(taken_apart(inner.goal, prover.from_facts(known, 0)))

    lemma = implies(premise(path.goal, use), instance(*use).conclusion)
    path.advance("have", lemma, by=lambda side: _supposed(side, supposing))


def _supposed(goal: Goal, then: Continuation) -> Step | None:
    """Prove a claim, with the premise of its last implication supposed."""
    if goal.claim.op not in ("and", "implies"):
        return then(goal)
    step = opening(goal)
    rest = then if step.rule == "suppose" else lambda part: _supposed(part, then)
    proofs = [rest(part) for part in subgoals(goal, step.rule)]
    return step._replace(children=tuple(filter(None, proofs))) if all(proofs) else None
