"""Inequalities by monotonicity from an anchor, by concavity, and by bisection."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from flint import fmpq

from rtree.proof._core.algebra import atoms, canonical, polynomial_in
from rtree.proof._core.analysis import open_end
from rtree.proof._core.calculus import continuous, derivative, smooth
from rtree.proof._core.rules import Goal, Step
from rtree.proof._core.terms import (
    FALSE,
    INFINITE,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    ZERO,
    Term,
    add,
    atan,
    compare,
    eq,
    ge,
    gt,
    log,
    ne,
    num,
    parts,
    substitute,
)
from rtree.proof._search.equations import (
    bounds,
    factorise,
    special_values,
    variables,
    zeros,
)
from rtree.proof._search.lemmas import opaque_terms
from rtree.proof._search.limits import find_limit
from rtree.proof._search.linear import line
from rtree.proof._search.method import Search
from rtree.proof._search.path import Path
from rtree.proof._search.sampling import (
    edges,
    nearby,
    plausible,
    samples,
    sign_at,
    signs,
    simplest,
    value,
)

_SHARES = (fmpq(1), fmpq(1, 2), fmpq(1, 50), fmpq(4, 5), fmpq(1, 5))
SLOPE = "the sign of the derivative"


def by_factors(prover: Search, goal: Goal, depth: int) -> Step | None:
    """Find the sign of each factor, splitting into cases on one that changes its sign."""
    op = goal.claim.op
    factors = factorise(goal.claim.gap)[1]
    if len(factors) == 1 and factors[0][1] == 1:
        return None
    if op == "eq":
        vanishing = [f for f, e in factors if e > 0 and signs(goal, f) <= {0, None}]
        path = Path(prover, goal)
        return path.close() if vanishing and path.have(eq(vanishing[0], 0), depth) else None
    needed = []
    for f, e in factors:
        seen = signs(goal, f)
        if e % 2 == 0:
            needed += [ne(f, 0)] if op == "gt" and e > 0 else []
        elif seen >= {-1, 1}:
            if gt(f, 0) in goal.facts or ge(0, f) in goal.facts or depth < 2:
                return None
            again = prover.at_depth(depth - 1)
            return Path(prover, goal).cases(gt(f, 0), again, again)
        else:
            needed.append(compare(op, -f if -1 in seen else f, 0))
    path = Path(prover, goal)
    # Each factor is proved from the original facts alone, which keeps its goal small.
    return (
        path.close()
        if all(path.advance("have", n, by=prover.from_facts(goal.facts, depth)) for n in needed)
        else None
    )


def by_raising(prover: Search, goal: Goal, depth: int) -> Step | None:
    """Put a root on one side, and raise both sides to its power."""
    gap = canonical(goal.claim.gap)
    roots = [
        a
        for a in sorted(atoms(gap))
        if a.op == "pow" and a.args[1].op == "num" and a.free and 1 < a.args[1].value.q <= 24
    ]
    for root in reversed(roots[-2:]):
        if (found := line(gap, root)) is None:
            continue
        inside, outside = found[1] * root, found[0]
        a, b = (-inside, outside)[::-1] if -1 in signs(goal, inside) else (inside, -outside)
        if (signs(goal, a) | signs(goal, b)) & {-1, None}:
            continue
        q = 1 / root.args[1]
        path = Path(prover, goal)
        raised = compare(goal.claim.op, a**q, b**q)
        if len([r for r in atoms(canonical(raised.gap)) if r.op == "pow"]) < len(
            [r for r in atoms(gap) if r.op == "pow"]
        ) and path.advance("have", raised, by=prover.from_facts(goal.facts, depth - 1)):
            return (
                path.close()
                if path.use("comparing powers", goal.claim.op, a, b, q, depth=1)
                else None
            )
    return None


def suits_logarithms(gap: Term) -> bool:
    """Whether the gap is a difference of two products, or has an exponent of higher degree."""
    growing = [a for a in atoms(gap) if a.op in ("exp", "gamma", "pow") and a.free]
    shapes = {frozenset(atoms(s)).intersection(growing) for s in parts(canonical(gap), "add")}
    exponents = [a.args[0] for a in growing if a.op == "exp"]
    curved = any(len(polynomial_in(u, x) or []) > 2 for u in exponents for x in variables(u))
    return len(shapes) <= 2 or curved or len(gap.free) == 1


def by_logarithms(prover: Search, goal: Goal, depth: int) -> Step | None:
    """Take the logarithm of both sides."""
    summands = parts(canonical(goal.claim.gap), "add")
    growing = [
        a
        for a in sorted(atoms(goal.claim.gap))
        if a.op in ("exp", "gamma") or (a.op == "pow" and a.free)
    ]
    for atom in reversed(growing[-3:]):
        inside = add(*(s for s in summands if atom in atoms(s)))
        outside = add(*summands) - inside
        seen = signs(goal, inside)
        a, b = (inside, -outside) if seen == {1} else (outside, -inside)
        if seen not in ({1}, {-1}) or signs(goal, a) | signs(goal, b) != {1}:
            continue
        path = Path(prover, goal)
        if path.use("log is increasing", a, b, depth=1):
            logged = compare(goal.claim.op, log(a), log(b))
            alone = prover.from_facts(goal.facts, depth - 1)
            return path.close() if path.advance("have", logged, by=alone) else None
    return None


def by_arctangents(prover: Search, goal: Goal, depth: int) -> Step | None:
    """Add up the arctangents of a claim into one."""
    gap = goal.claim.gap
    slopes = [
        (found[1], a.args[0])
        for a in sorted(atoms(gap))
        if a.op == "atan" and not a.free and (found := line(gap, a))
    ]
    if len(slopes) < 2 or not all(c.op == "num" for c, _ in slopes):
        return None
    path, total, unit = Path(prover, goal), ZERO, min(abs(c.value) for c, _ in slopes)
    for c, u in slopes:
        u = u if c.value > 0 else -u
        path.use("symmetry", atan(u), -u)
        for _ in range(min(int(abs(c.value / unit).floor()), 50)):
            if not path.use("sum of arctangents", total, u):
                return None
            total = (total + u) / (1 - total * u)
    return path.close(1)


def _forms(prover: Search, goal: Goal, x: Term) -> Iterator[tuple[Term, Term]]:
    """(f, m) with gap = f * m and m positive. Dividing frees a logarithm from its coefficient."""
    gap = canonical(goal.claim.gap)
    for atom in sorted(atoms(gap), reverse=True):
        if (
            atom.op in ("log", "atan", "asin", "erf")
            and atom.has(x)
            and (found := line(gap, atom))
            and found[1].has(x)
        ):
            seen = signs(goal, found[1])
            if seen in ({1}, {-1}):
                multiple = found[1] if seen == {1} else -found[1]
                yield canonical(gap / multiple), multiple
                break
    yield gap, ONE


def anchors(goal: Goal, f: Term, x: Term) -> list[Term]:
    """Where ``f`` may be least: ends, critical points, and where its atoms are simple."""
    below, above = bounds(goal.facts, x)
    found = [b.point for b in (*below, *above)] + [ZERO, ONE]
    found += zeros(canonical(derivative(f, x)), x)
    inner = [t.args[0] - int(t.op in ("log", "pow")) for t in opaque_terms(f) if t.has(x)]
    found += [z for u in inner for z in zeros(u, x)]
    found += [y for y in variables(f) if y is not x]
    found += [z for u in inner for v in inner if u < v for z in zeros(u - v, x)]
    found += edges(goal.facts, x)
    return [a for a in dict.fromkeys(found) if a.size < 100][:14]


def _sides(goal: Goal, slope: Term, x: Term, anchor: Term) -> set[int] | None:
    """The sides of the anchor on which x lies, if the samples show f rising away from it."""
    sides = set()
    for p in samples(goal.facts, slope, x, anchor):
        here = nearby(p[x])
        if anchor in INFINITE:
            side = -1 if anchor is INFINITY else 1
            path = [here - side * (1 + abs(here)) * step for step in (0, 1, 30)]
        else:
            if (a := nearby(value(anchor, p))) is None:
                return None
            side = sign_at(x - anchor, p) or 0
            path = [a + (here - a) * share for share in _SHARES] if side else []
        for j, t in enumerate(path):
            s = sign_at(slope, {**p, x: t})
            if s == -side or (s is None and j) or (s and goal.claim.op == "eq"):
                return None
        sides.add(side)
    return sides


def _moving(goal: Goal) -> list[Term]:
    """The variables in which the claim can be differentiated, the simplest first."""
    gap = goal.claim.gap
    terms = opaque_terms(gap)
    usable = [x for x in variables(gap) if smooth(gap, x) is not FALSE]
    return sorted(usable, key=lambda x: sum(t.has(x) for t in terms) or 99)


def by_monotonicity(prover: Search, goal: Goal, depth: int) -> Step | None:
    options: list[tuple[Any, ...]] = []
    for x in _moving(goal):
        for f, multiple in _forms(prover, goal, x):
            slope = canonical(derivative(f, x))
            below, above = bounds(goal.facts, x)
            ends = [*([] if above else [INFINITY]), *([] if below else [MINUS_INFINITY])]
            for anchor in anchors(goal, f, x) + ends:
                if (sides := _sides(goal, slope, x, anchor)) and (
                    start := _start(goal, f, x, anchor, sides)
                ):
                    cost = len([t for t in opaque_terms(slope) if t.free]) + 2 * (
                        signs(goal, start[0]) != {0}
                    )
                    options.append((cost, len(options), x, f, multiple, anchor, sides, start))
                    if signs(goal, start[0]) == {0}:
                        break
    for _, _, x, f, multiple, anchor, sides, start in sorted(options)[:4]:
        path = Path(prover, goal)
        if path.have(gt(multiple, 0), 1) and (
            proof := _from_anchor(path, goal, x, f, anchor, sides, start, depth)
        ):
            return proof
    return None


Start = tuple[
    Term, Term, tuple[Term, ...]
]  # the value at the anchor, the end, the signs of a limit


def _start(goal: Goal, f: Term, x: Term, anchor: Term, sides: set[int]) -> Start | None:
    found: Start | None = None
    if anchor not in INFINITE and plausible(goal.asking(substitute(continuous(f, x), {x: anchor}))):
        found = substitute(f, {x: anchor}), anchor, ()
    elif sides in ({1}, {-1}) and (limit := find_limit(goal, f, x, anchor, max(sides))):
        found = None if limit[0] in INFINITE else (limit[0], open_end(anchor), limit[1])
    wrong = {-1, 1, None} if goal.claim.op == "eq" else {-1, None}
    return found if found and not signs(goal, found[0]) & wrong else None


def _from_anchor(
    path: Path,
    goal: Goal,
    x: Term,
    f: Term,
    anchor: Term,
    sides: set[int],
    start: Start,
    depth: int,
) -> Step | None:
    prover, op = path.prover, goal.claim.op
    level, end, assumed = start
    strict = op == "gt" and 0 in signs(goal, level)

    def lean(side: Goal) -> Step | None:
        inner = Path(prover, side)
        inner.advance("forget", tuple(fact for fact in path.goal.facts if fact not in goal.facts))
        return inner.close(depth - 1)

    def rising(case: Goal, side: int) -> Step | None:
        inner = Path(prover, case)
        relation = "gt" if strict else "eq" if op == "eq" else "ge"
        args = (f, end, x) if side > 0 else (-f, x, end)
        return (
            inner.close()
            if inner.advance("use", SLOPE, (relation, x, *args, assumed), by=lean)
            else None
        )

    def on(case: Goal, side: int) -> Step | None:
        if side in sides or anchor in INFINITE:
            return rising(case, side)
        return prover.prove(case.asking(case.claim), 0) or rising(case, side)

    if not path.advance("have", compare("ge" if strict else op, level, 0), by=lean):
        return None
    away = gt if strict or end is not anchor else ge
    for side in (1, -1):
        if -side not in sides and (anchor in INFINITE or path.shows(away(side * (x - anchor), 0))):
            return path.finish(rising(path.goal, side))
    if away is ge:
        return path.cases(ge(x, anchor), lambda c: on(c, 1), lambda c: on(c, -1))

    def at_anchor(case: Goal) -> Step | None:
        inner = Path(prover, case)
        return inner.close(depth - 1) if inner.advance("substitute", x, anchor) else None

    return path.cases(
        gt(x, anchor),
        lambda c: on(c, 1),
        lambda c: Path(prover, c).cases(
            gt(anchor, x), lambda d: on(d, -1), lambda d: prover.prove(d, 0) or at_anchor(d)
        ),
    )


def by_concavity(prover: Search, goal: Goal, depth: int) -> Step | None:
    """A concave function is least at an end of an interval."""
    op, f = goal.claim.op, canonical(goal.claim.gap)
    for x in _moving(goal) if op != "eq" else ():
        below, above = bounds(goal.facts, x)
        if not below or not above or signs(goal, derivative(derivative(f, x), x)) & {1}:
            continue
        low, high = below[-1].point, above[-1].point
        levels = [substitute(f, {x: end}) for end in (low, high)]
        strict = op == "gt" and any(0 in signs(goal, level) for level in levels)
        path = Path(prover, goal)
        if (
            all(not signs(goal, level) & {-1, None} for level in levels)
            and path.use("concavity", "gt" if strict else "ge", x, f, low, high, depth=depth - 1)
            and all(
                path.have(compare("ge" if strict else op, level, 0), depth - 1) for level in levels
            )
            and (proof := path.close())
        ):
            return proof
    return None


def numeric_range(goal: Goal, x: Term) -> tuple[Any, Any]:
    """Rational bounds on ``x``, or None, rounded outwards."""
    ends = []
    for side, found in zip((1, -1), bounds(goal.facts, x), strict=True):
        values = [v for b in found if not b.point.free and (v := value(side * b.point)) is not None]
        rounded = [
            v
            if isinstance(v, fmpq)
            else simplest(nearby(v) - fmpq(2, 10**6), nearby(v) - fmpq(1, 10**6))
            for v in values
        ]
        ends.append(side * max(rounded) if rounded else None)
    return ends[0], ends[1]


def by_bisection(prover: Search, goal: Goal, depth: int) -> Step | None:
    f = goal.claim.gap
    box = [(x, *numeric_range(goal, x)) for x in variables(f)]
    if (
        goal.claim.op == "eq"
        or not 0 < len(box) <= 3
        or any(a is None or b is None or a > b for _, a, b in box)
    ):
        return None
    for shares in ((0, 0, 0), (1, 1, 1), (0, 1, 0), (1, 0, 1), (fmpq(1, 2),) * 3):
        if sign_at(f, {x: a + (b - a) * s for (x, a, b), s in zip(box, shares, strict=False)}) != 1:
            return None
    if len(box) == 1 and smooth(f, box[0][0]) is not FALSE and _interior_zeros(goal, f, *box[0]):
        return None
    prover.spend(10)
    path = Path(prover, goal)
    sides = tuple((x, num(a), num(b)) for x, a, b in box)
    return path.close() if path.use("bisection with ball arithmetic", f, sides) else None


def _interior_zeros(goal: Goal, f: Term, x: Term, low: Any, high: Any) -> list[Term]:
    margin = fmpq(1, 10**5)
    guesses = [*anchors(goal, f, x), *special_values(f), *(num(j, 2) for j in range(-4, 9))]
    return [
        a
        for a in dict.fromkeys(guesses)
        if not a.free
        and (v := value(a)) is not None
        and (low is None or v > low + margin)
        and (high is None or v < high - margin)
        and not sign_at(f, {x: v})
    ]


def by_pieces(prover: Search, goal: Goal, depth: int) -> Step | None:
    """Cut the range of the only variable, so that each piece is monotone or clear of zero."""
    if len(goal.claim.free) != 1 or goal.claim.op == "eq":
        return None
    (x,), f = variables(goal.claim), goal.claim.gap
    if smooth(f, x) is FALSE:
        return None
    low, high = numeric_range(goal, x)
    again = prover.at_depth(depth - 1)
    for cut in _interior_zeros(goal, f, x, low, high)[:1] or _cuts(prover, goal, x, low, high):
        if proof := Path(prover, goal).cases(ge(x, cut), again, again):
            return proof
    return None


def _cuts(prover: Search, goal: Goal, x: Term, low: Any, high: Any) -> Iterator[Term]:
    f = next(_forms(prover, goal, x))[0]
    slope = derivative(f, x)
    if low is None and high is None:
        yield ZERO
        return
    for side, end, other in ((-1, high, low), (1, low, high)):
        if end is None:
            ladder = [other - side * fmpq(2) ** j for j in range(-1, 42)]
            for rung in ladder[1:9:2]:
                tail = goal.given(ge(-side * x, num(-side * rung.ceil())))
                if rung.ceil() != other and prover.prove(tail, 0):
                    yield num(rung.ceil())
                    break
        elif (
            sign_at(f, {x: end}) == 1
            and sign_at(slope, {x: end}) is not None
            and value(f, {x: end}) > fmpq(1, 10**9)
        ):
            continue
        else:
            width = fmpq(2) if other is None else abs(other - end)
            ladder = [end + side * width * fmpq(share, 16) for share in range(15, 1, -1)]
            ladder += [end + side * width / 2**j for j in range(3, 18)]
        seen = [sign_at(slope, {x: t}) for t in ladder]
        last = next((s for s in reversed(seen) if s), None)
        turn = max((j for j, s in enumerate(seen) if s == -(last or 2)), default=None)
        if turn is not None and turn + 3 < len(ladder):
            yield num(simplest(*sorted(ladder[turn + 1 : turn + 3])))
            return
        if turn is None and end is not None and goal.claim.op == "gt":
            yield num(simplest(*sorted(ladder[7:9])))
            return


def add_bounds(path: Path) -> None:
    """Add the bounds that nonlinear facts put on the variables of the claim."""
    goal = path.goal
    for x in variables(goal.claim):
        stated = {b.point for side in bounds(goal.facts, x) for b in side}
        for edge in edges(goal.facts, x):
            if edge not in stated and not edge.free and value(edge) is not None:
                options = (gt(x, edge), gt(edge, x), ge(x, edge), ge(edge, x))
                any(plausible(goal.asking(o)) and path.have(o) for o in options)
