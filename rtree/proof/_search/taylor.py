"""One variable: Taylor's theorem beside each zero of the claim, and bisection between them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from flint import fmpq

from rtree.proof._core.algebra import canonical, same
from rtree.proof._core.calculus import derivative, smooth
from rtree.proof._core.rules import Goal, Step
from rtree.proof._core.terms import (
    CHOICES,
    FALSE,
    ONE,
    Invalid,
    Term,
    branches,
    compare,
    eq,
    ge,
    gt,
    integer,
    mul,
    num,
    parts,
    substitute,
)
from rtree.proof._search.calculus import SLOPE, anchors, numeric_range
from rtree.proof._search.equations import factorise, occurrences, special_values, variables
from rtree.proof._search.lemmas import opaque_terms
from rtree.proof._search.method import OutOfSteps, Search
from rtree.proof._search.moves import by_sum_of, have_instance, past_the_domain, taken_apart
from rtree.proof._search.path import Continuation, Path
from rtree.proof._search.sampling import nearby, plausible, sign_at, signs, simplest, value, verdict

_HIGHEST_ORDER = 14
_LARGEST_DERIVATIVE = 1500
_MOST_ZEROS = 4
_PROBES = 16
_CLOSE = fmpq(1, 10**5)
_TAIL_STEPS = 60


class Zero(NamedTuple):
    point: Term
    near: Any  # a rational close to the point
    derivatives: list[Term]  # from the function itself to the first that is not 0 at the point


def suits(goal: Goal) -> bool:
    claim = goal.claim
    return (
        claim.op in ("ge", "gt")
        and len(claim.free) == 1
        and integer(variables(claim)[0]) not in goal.facts
        and any(t.free for t in opaque_terms(claim))
        and not occurrences(("sum", "product", "integral", "gamma", "binomial", "floor"), claim)
    )


def by_subdivision(prover: Search, goal: Goal, depth: int) -> Step | None:
    if not suits(goal):
        return prover.prove(goal, 1)
    if choices := [t for t in occurrences(CHOICES, goal.claim) if t.free]:
        return _by_branches(prover, goal, choices[0], depth)
    (x,), f = variables(goal.claim), goal.claim.gap
    if smooth(f, x) is FALSE:
        return None
    if (below := _denominator(goal, f)) is not ONE:
        return _cleared(prover, goal, below, depth)
    return _Line(prover, goal, x, depth).prove()


def _again(prover: Search, facts: tuple[Term, ...], depth: int) -> Continuation:
    def prove(side: Goal) -> Step | None:
        path = Path(prover, side)
        path.keep(facts)
        main = past_the_domain(prover, lambda g: by_subdivision(prover, g, depth))
        return path.finish(main(path.goal))

    return prove


def _by_branches(prover: Search, goal: Goal, t: Term, depth: int) -> Step | None:
    """Prove the claim for the branch that applies or, if that is hard to tell, for both."""
    condition, *options = branches(t)
    path = Path(prover, goal)
    claims = [substitute(goal.claim, {t: option}) for option in options]

    def branch(case: Goal, first: bool) -> Step | None:
        inner = Path(prover, case)
        chosen = claims[not first]
        if chosen in case.facts:
            done = inner.rewrite("the branch that applies", t, first)
            return inner.finish(Step("immediate")) if done and inner.goal.claim in inner.goal.facts else inner.close()
        if not inner.rewrite("the branch that applies", t, first):
            return None
        return inner.finish(by_subdivision(prover, inner.goal, depth))

    if all(plausible(goal.asking(claim)) for claim in claims):
        if not all(path.advance("have", c, by=_again(prover, goal.facts, depth)) for c in claims):
            return None
    else:
        for first in (True, False):
            if path.rewrite("the branch that applies", t, first):
                return path.finish(by_subdivision(prover, path.goal, depth))
    return path.cases(condition, lambda c: branch(c, True), lambda c: branch(c, False))


def _denominator(goal: Goal, f: Term) -> Term:
    """The factors below the line that keep one sign and come close to 0, made positive."""
    (x,) = variables(f)
    found = []
    for factor, e in factorise(f)[1]:
        if e < 0 and factor.free and (seen := signs(goal, factor)) in ({1}, {-1}):
            found.append((factor if seen == {1} else -factor, -e))
    ends = [a for a in anchors(goal, f, x) if not a.free and value(a) is not None]
    poles = any(not sign_at(factor, {x: value(a)}) for factor, _ in found for a in ends)
    return mul(*(factor**e for factor, e in found)) if poles else ONE


def _cleared(prover: Search, goal: Goal, below: Term, depth: int) -> Step | None:
    op, path = goal.claim.op, Path(prover, goal)
    above = canonical(goal.claim.gap * below)
    done = (
        path.have(gt(below, 0), 1)
        and path.advance("have", compare(op, above, 0), by=_again(prover, goal.facts, depth))
        and have_instance(prover, path, lambda u, v: compare(op, u / v, 0), (above, op), (below, "gt"))
    )
    return path.finish(by_sum_of(path.goal, compare(op, above / below, 0))) if done else None


class _Line:
    """The range of the variable, cut from left to right into pieces that one method settles."""

    def __init__(self, prover: Search, goal: Goal, x: Term, depth: int) -> None:
        self.prover, self.goal, self.x, self.depth = prover, goal, x, depth
        self.f = goal.claim.gap
        self.low, self.high = numeric_range(goal, x)

    def prove(self) -> Step | None:
        zeros = sorted(self._zeros(), key=lambda zero: zero.near)
        if len(zeros) > _MOST_ZEROS:
            return None
        marks = [v for v in (self.low, *(z.near for z in zeros), self.high) if v is not None]
        marks = marks or [fmpq(0)]
        pieces: list[tuple[Term | None, Continuation]] = []  # each with its upper end
        start, end = self.low, self.high
        if start is None:
            if (tail := self._tail(-1, marks[0])) is None:
                return None
            start = tail[0]
            pieces.append((num(start), tail[1]))
        last = None
        if end is None:
            if (last := self._tail(1, marks[-1])) is None:
                return None
            end = last[0]
        for zero, following in zip(zeros, [*zeros[1:], None], strict=False):
            if zero.near - start > _CLOSE:
                if (edge := self._reach(zero, start)) is None:
                    return None
                if edge > start:
                    pieces.append((num(edge), self._bisection(start, edge)))
                pieces.append((zero.point, self._beside(zero, -1, edge)))
                start = zero.near
            limit = (zero.near + following.near) / 2 if following else end
            if limit - zero.near > _CLOSE:
                if (start := self._reach(zero, limit)) is None:
                    return None
                pieces.append((num(start), self._beside(zero, 1, start)))
        if end - start > _CLOSE or not pieces:
            pieces.append((num(end), self._bisection(start, end)))
        if last:
            pieces.append((None, last[1]))
        return self._piece_by_piece(self.goal, pieces)

    def _piece_by_piece(
        self, goal: Goal, pieces: list[tuple[Term | None, Continuation]]
    ) -> Step | None:
        (end, method), *rest = pieces
        if end is None or not rest:
            return method(goal)
        return Path(self.prover, goal).cases(
            ge(end, self.x), method, lambda later: self._piece_by_piece(later, rest)
        )

    def _zeros(self) -> Iterator[Zero]:
        x, seen = self.x, set()
        guesses = [*anchors(self.goal, self.f, x), *special_values(self.f)]
        for point in (*guesses, *(num(j, 2) for j in range(-4, 9))):
            if point.free or (exact := value(point)) is None or (near := nearby(exact)) in seen:
                continue
            seen.add(near)
            inside = (self.low is None or near >= self.low) and (self.high is None or near <= self.high)
            if not inside or sign_at(self.f, {x: exact}) == 1:
                continue
            derivatives = [self.f]
            while (sign := sign_at(derivatives[-1], {x: exact})) == 0:
                self.prover.spend(1)
                derivatives.append(canonical(derivative(derivatives[-1], x)))
                if len(derivatives) > _HIGHEST_ORDER or derivatives[-1].size > _LARGEST_DERIVATIVE:
                    raise Invalid("the zero is of too high an order")
            if sign is None or len(derivatives) == 1:
                raise Invalid("the function is not smooth and nonnegative here")
            yield Zero(point, near, derivatives)

    def _reach(self, zero: Zero, limit: Any) -> Any:
        """How far towards the limit the first derivative that is not 0 stays well away from 0."""
        g = zero.derivatives[-1]
        at_zero = nearby(value(g, {self.x: value(zero.point)}))
        for halvings in range(12):
            width = (limit - zero.near) / 2**halvings
            probes = (zero.near + width * j / _PROBES for j in range(1, _PROBES + 1))
            heights = (nearby(value(g, {self.x: simplest(p - _CLOSE, p + _CLOSE)})) for p in probes)
            clear = halvings or sign_at(self.f, {self.x: limit}) == 1
            if clear and abs(width) <= 2 and all(h and h / at_zero > fmpq(1, 5) for h in heights):
                ends = sorted((zero.near + width * 7 / 8, zero.near + width))
                return simplest(*ends) if halvings or limit.q > 10**7 else limit
        return None

    def _bisection(self, low: Any, high: Any) -> Continuation:
        return lambda goal: _by_bisection(self.prover, goal, low, high)

    def _beside(self, zero: Zero, side: int, edge: Any) -> Continuation:
        margin = 0 if zero.point.op == "num" else _CLOSE
        inner = simplest(*sorted((zero.near - side * margin, zero.near - 2 * side * margin)))
        box = sorted((inner, edge))
        order = len(zero.derivatives) - 1
        return lambda goal: _by_taylor(self.prover, goal, zero.point, side, order, box)

    def _tail(self, side: int, mark: Any) -> tuple[Any, Continuation] | None:
        """A point beyond which cruder methods prove the claim, and their proof."""
        prover, x = self.prover, self.x
        for depth, distances in ((0, (2, 8, 64)), (self.depth, (4, 32))):
            for distance in distances:
                start = fmpq(mark.floor()) + side * distance
                beyond = gt(x, num(start)) if side > 0 else ge(num(start), x)
                reserve = max(prover.steps_left - _TAIL_STEPS, 0)
                prover.steps_left -= reserve
                try:
                    proof = prover.prove(self.goal.given(beyond), depth)
                except OutOfSteps:
                    proof = None
                prover.steps_left += reserve
                if proof:
                    return start, prover.from_facts((*self.goal.facts, beyond), depth)
        return None


def _by_bisection(prover: Search, goal: Goal, low: Any, high: Any) -> Step | None:
    f, path = goal.claim.gap, Path(prover, goal)
    if not f.free:
        return prover.prove(goal, 0)
    (x,) = variables(f)
    prover.spend(10)
    if not path.use("bisection with ball arithmetic", f, ((x, num(low), num(high)),)):
        return None
    return path.finish(by_sum_of(path.goal, gt(f, 0)))


def _by_taylor(
    prover: Search, goal: Goal, point: Term, side: int, order: int, box: list[Any]
) -> Step | None:
    """The claim's gap is 0 at the point, and its derivative is in the same case, one order down."""
    if order == 0 or not goal.claim.free:
        return _by_bisection(prover, goal, *box)
    op, (x,) = goal.claim.op, variables(goal.claim)
    f = goal.claim.gap
    plain = canonical(f)
    f = plain if plain.size < f.size else f
    slope = derivative(side * f, x)

    def each(part: Goal) -> Step | None:
        names = variables(part.claim)
        if part.claim.op == op and same(part.claim.gap, substitute(slope, dict.fromkeys([x], names[0]) if names else {})):
            return _by_taylor(prover, part, point, side, order - 1, box)
        return prover.prove(part, 1)

    path = Path(prover, goal)
    level = eq(substitute(f, {x: point}), 0)
    args = (f, point, x) if side > 0 else (-f, x, point)
    if not path.advance("use", SLOPE, (op, x, *args, ()), by=lambda g: taken_apart(g, each)):
        return None
    rise = path.goal.facts[-1]
    if not path.advance("have", level, by=prover.from_facts((), 1)):
        return None
    return path.finish(by_sum_of(path.goal, rise, level))
