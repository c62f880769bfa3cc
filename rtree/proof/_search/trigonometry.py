"""Trigonometric polynomials, turned into algebra."""

from __future__ import annotations

from math import lcm

from rtree.proof._core.algebra import atoms, canonical, polynomial_in
from rtree.proof._core.rules import Goal, Step
from rtree.proof._core.terms import (
    FALSE,
    ONE,
    PI,
    ZERO,
    Term,
    cos,
    eq,
    floor,
    ge,
    gt,
    ne,
    num,
    sin,
    substitute,
)
from rtree.proof._search import taylor
from rtree.proof._search.arithmetic import by_arithmetic
from rtree.proof._search.calculus import numeric_range
from rtree.proof._search.cases import use_equations
from rtree.proof._search.equations import occurrences, variables
from rtree.proof._search.lemmas import enclosure
from rtree.proof._search.method import Search
from rtree.proof._search.moves import introduce
from rtree.proof._search.normal import normalise
from rtree.proof._search.path import Path
from rtree.proof._search.sampling import plausible

_FINEST_ANGLE = 24
_EFFORT = 3_000_000


def _waves(*terms: Term) -> list[Term]:
    return occurrences(("sin", "cos"), *terms)


def _parts_of_pi(goal: Goal) -> int:
    """The least q for which each angle is a multiple of pi / q, or 0 if there is none."""
    multiples = [canonical(t.args[0] / PI) for t in _waves(goal.claim)]
    return lcm(*(int(m.value.q) if m.op == "num" else 0 for m in multiples))


def has_rational_angles(goal: Goal) -> bool:
    return not goal.claim.free and 4 < _parts_of_pi(goal) <= _FINEST_ANGLE


def by_common_angle(prover: Search, goal: Goal, depth: int) -> Step | None:
    """Expand in pi / q, whose cosine is the one root of a polynomial in a small interval."""
    q, path = _parts_of_pi(goal), Path(prover, goal)
    for wave in (sin, cos):
        path.use("exact angle", wave(PI), num(12))
        for law, args in enclosure(wave(PI / q), 6):
            path.use(law, *args)
    angle = introduce(path, PI / q, "t")
    if angle is None or not path.advance("substitute", PI, q * angle):
        return None
    path.use("Pythagoras", angle)
    normalise(path, 1)
    return path.finish(by_arithmetic(prover, path.goal, _EFFORT))


def _turns(goal: Goal) -> int:
    """After how many turns of its one variable the claim repeats, or 0 if it does not."""
    (x,) = variables(goal.claim)
    waves = [t for t in _waves(goal.claim) if t.free and not _waves(t.args[0])]
    lines = [polynomial_in(t.args[0], x) for t in waves]
    if substitute(goal.claim, dict.fromkeys(waves, PI)).free:
        return 0
    return lcm(*(int(c[1].value.q) if c and len(c) == 2 and c[1].op == "num" else 0 for c in lines))


def is_periodic(goal: Goal) -> bool:
    """Whether the claim is periodic in its one variable, whose range has no end."""
    if not taylor.suits(goal):
        return False
    return None in numeric_range(goal, *variables(goal.claim)) and 0 < _turns(goal) <= 6


def by_one_period(prover: Search, goal: Goal, depth: int) -> Step | None:
    """Move the variable into the first period, where subdivision can finish."""
    (x,), period, path = variables(goal.claim), 2 * _turns(goal) * PI, Path(prover, goal)
    shift = period * floor(x / period)
    y = introduce(path, x - shift, "y", "ge")
    if y is None or not path.have(gt(period, y)):
        return None
    for t in (t for t in _waves(goal.claim) if t.free and not _waves(t.args[0])):
        near = substitute(t.args[0], {x: y})
        turns = canonical(substitute(t.args[0] - near, {x: y + shift}))
        half_turns = canonical(turns / PI)
        if not (
            path.rewrite("addition formula", t, near, turns)
            and path.rewrite("multiple of pi", sin(turns), half_turns)
            and path.rewrite("multiple of pi", cos(turns), half_turns)
            and path.rewrite("power of a negative base", -ONE, half_turns, True)
        ):
            return None
    path.keep((ge(y, 0), gt(period, y)))
    return path.finish(taylor.by_subdivision(prover, path.goal, depth))


def is_polynomial(goal: Goal) -> bool:
    """Whether the claim's variables occur only in sines and cosines."""
    claim = goal.claim
    moving = [a for a in atoms(claim.gap) if a.free] if claim.op in ("ge", "gt") else []
    return bool(moving) and all(a.op in ("sin", "cos") for a in moving)


def by_half_angles(prover: Search, goal: Goal, depth: int) -> Step | None:
    """Weierstrass's substitution, which leaves one unknown for each angle instead of two."""
    path = Path(prover, goal)
    for u in dict.fromkeys(t.args[0] for t in _waves(goal.claim) if t.free):
        for sign in (f(wave(u), 0) for wave in (sin, cos) for f in (gt, ge)):
            if gt(*sign.args) not in path.goal.facts and plausible(goal.asking(sign)):
                path.advance("have", sign, by=prover.from_facts(goal.facts, 0))
    use_equations(path)
    normalise(path, 1)
    angles = list(dict.fromkeys(t.args[0] for t in _waves(path.goal.claim) if t.free))
    return path.finish(_rational_in(prover, path.goal, angles)) if len(angles) <= 3 else None


def _rational_in(prover: Search, goal: Goal, angles: list[Term]) -> Step | None:
    if not angles or FALSE in goal.facts:
        return _algebraic(prover, goal)
    u, *rest = angles

    def general(case: Goal) -> Step | None:
        path, tangent = Path(prover, case), sin(u) / (1 + cos(u))
        t = introduce(path, tangent, "t")
        if t is None:
            return None
        return put(path, 2 * t / (1 + t**2), (1 - t**2) / (1 + t**2), eq(t, tangent))

    def put(path: Path, sine: Term, cosine: Term, link: Term) -> Step | None:
        lean = prover.from_facts((link, ne(cos(u), -1)), 0)
        values = {sin(u): sine, cos(u): cosine}
        done = all(path.advance("have", eq(*pair), by=lean) for pair in values.items())
        path.advance("forget", (link, ne(cos(u), -1)))
        done = done and all(path.advance("substitute", *pair) for pair in values.items())
        return path.finish(_rational_in(prover, path.goal, rest)) if done else None

    def straight(case: Goal) -> Step | None:
        return put(Path(prover, case), ZERO, -ONE, eq(cos(u), -1))

    return Path(prover, goal).cases(ne(cos(u), -1), general, straight)


def _algebraic(prover: Search, goal: Goal) -> Step | None:
    path = Path(prover, goal)
    path.keep(tuple(f for f in goal.facts if f.free <= goal.claim.free and not _waves(f)))
    return path.finish(by_arithmetic(prover, path.goal, _EFFORT))
