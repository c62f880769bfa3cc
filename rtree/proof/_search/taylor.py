"""One variable: Taylor's theorem beside each zero of the claim, and bisection between them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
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
    both,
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
from rtree.proof._search.equations import bounds, factorise, occurrences, special_values, variables
from rtree.proof._search.lemmas import opaque_terms
from rtree.proof._search.method import OutOfSteps, Search
from rtree.proof._search.moves import by_sum_of, have_instance, past_the_domain, taken_apart
from rtree.proof._search.path import Continuation, Path
from rtree.proof._search.sampling import (
    magnitude,
    nearby,
    plausible,
    sign_at,
    signs,
    simplest,
    value,
    verdict,
)

_HIGHEST_ORDER = 14
_LARGEST_DERIVATIVE = 1500
_MOST_ZEROS = 4
_PROBES = 16
_CLOSE = fmpq(1, 10**5)
_RIM_STEPS = 80
_FAR = 1000
_DOMINANCE_DEPTH = 6
_DOMINANCE_STEPS = 300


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
    """``depth`` is for what lies towards infinity or an end with no derivative."""
    if not suits(goal):
        return prover.prove(goal, 1)
    if choices := [t for t in occurrences(CHOICES, goal.claim) if t.free]:
        return _by_branches(prover, goal, min(choices), depth)
    (x,), f = variables(goal.claim), goal.claim.gap
    if smooth(f, x) is FALSE:
        return None
    if (below := _denominator(goal, f)) is not ONE:
        return _cleared(prover, goal, below, depth)
    try:
        return _Line(prover, goal, x, depth).prove()
    except Invalid:
        return None


def _again(prover: Search, facts: tuple[Term, ...], depth: int) -> Continuation:
    def prove(side: Goal) -> Step | None:
        path = Path(prover, side)
        path.keep(facts)
        main = past_the_domain(prover, lambda g: by_subdivision(prover, g, depth))
        return path.finish(main(path.goal))

    return prove


def _by_branches(prover: Search, goal: Goal, t: Term, depth: int) -> Step | None:
    """Prove the claim for both branches of a choice if it holds for both, and else by cases."""
    condition, *options = branches(t)
    path = Path(prover, goal)
    claims = [substitute(goal.claim, {t: option}) for option in options]

    def branch(case: Goal, first: bool) -> Step | None:
        inner = Path(prover, case)
        if not inner.rewrite("the branch that applies", t, first):
            return None
        return inner.finish(taken_apart(inner.goal, lambda g: by_subdivision(prover, g, depth)))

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
        and have_instance(
            prover, path, lambda u, v: compare(op, u / v, 0), (above, op), (below, "gt")
        )
    )
    return path.finish(by_sum_of(path.goal, compare(op, above / below, 0))) if done else None


class _Line:
    """The range of the variable, cut from left to right into pieces that one method settles."""

    def __init__(self, prover: Search, goal: Goal, x: Term, depth: int) -> None:
        self.prover, self.goal, self.x, self.depth = prover, goal, x, depth
        self.f = goal.claim.gap
        self.low, self.high = numeric_range(goal, x)
        self.rough = [
            end
            for end, stated in zip((self.low, self.high), bounds(goal.facts, x), strict=True)
            for b in stated
            if end is not None
            and (exact := value(b.point)) is not None
            and abs(nearby(exact) - end) < _CLOSE
            and verdict(smooth(self.f, x), {x: exact}) is not True
        ]

    def prove(self) -> Step | None:
        zeros = sorted(self._zeros(), key=lambda zero: zero.near)
        marks = [v for v in (self.low, *(z.near for z in zeros), self.high) if v is not None]
        if len(zeros) > _MOST_ZEROS or (self.low is not None and self.low == self.high):
            return None
        first, last = self._rim(-1, marks), self._rim(1, marks[::-1])
        start, end = first[0], last[0]
        pieces: list[tuple[Term | None, Continuation]] = []  # each with its upper end
        if first[1]:
            pieces.append((num(start), first[1]))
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
        if last[1]:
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
        for point in sorted({*guesses, *(num(j, 2) for j in range(-4, 9))}):
            if point.free or (exact := value(point)) is None or (near := nearby(exact)) in seen:
                continue
            seen.add(near)
            inside = (self.low is None or near >= self.low) and (
                self.high is None or near <= self.high
            )
            if not inside or sign_at(self.f, {x: exact}) == 1 or self._is_rough_end(near):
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

    def _is_rough_end(self, near: Any) -> bool:
        """Whether this is an end of the range, at which the function has no derivative."""
        return any(abs(near - end) < _CLOSE for end in self.rough)

    def _rim(self, side: int, marks: list[Any]) -> tuple[Any, Continuation | None]:
        """Where to stop on one side, and the proof by other methods of what lies beyond."""
        end = self.high if side > 0 else self.low
        if end is None:
            mark = fmpq(marks[0].floor() if marks else 0)
            starts = [mark + side * distance for distance in (3, 8, 64)]
        elif end in self.rough:
            width = min((abs(m - end) for m in marks if abs(m - end) > _CLOSE), default=fmpq(1))
            spans = (sorted((end - side * width / n, end - side * width / n / 2)) for n in (4, 64))
            starts = [simplest(*span) for span in spans]
        else:
            return end, None
        methods: list[tuple[Continuation, int]] = [(self.prover.at_depth(0), _RIM_STEPS)]
        if end is None:
            methods.append((lambda g: _by_dominance(self.prover, g, side), _DOMINANCE_STEPS))
        if self.depth:
            methods.append((self.prover.at_depth(self.depth), _RIM_STEPS))
        for method, steps in methods:
            for start in starts:
                beyond = gt(self.x, num(start)) if side > 0 else ge(num(start), self.x)
                if proof := self._briefly(method, self.goal.given(beyond), steps):
                    return start, partial(_reusing, self.prover, self.goal.given(beyond), proof)
        raise Invalid("an end of the range is out of reach")

    def _briefly(self, method: Continuation, goal: Goal, steps: int) -> Step | None:
        reserve = max(self.prover.steps_left - steps, 0)
        self.prover.steps_left -= reserve
        try:
            return method(goal)
        except OutOfSteps:
            return None
        finally:
            self.prover.steps_left += reserve


def _reusing(prover: Search, proved: Goal, proof: Step, goal: Goal) -> Step | None:
    path = Path(prover, goal)
    path.keep(proved.facts)
    return path.finish(proof) if path.goal == proved else None


def _by_dominance(prover: Search, goal: Goal, side: int) -> Step | None:
    """Far out, a share of the largest summand outweighs each of the others."""
    (x,), gap = variables(goal.claim), goal.claim.gap
    summands = max((parts(form, "add") for form in (gap, canonical(gap))), key=len)
    largest = max(summands, key=lambda s: magnitude(value(s, {x: fmpq(side * _FAR)}) or 0))
    others = [s for s in summands if s is not largest]
    harmful = [s for s in others if -1 in signs(goal, s)]
    share = largest / (len(harmful) + 1)
    needed = [gt(share, 0), *(ge(s + share if s in harmful else s, 0) for s in others)]
    if not harmful or len(others) < 2 or not plausible(goal.asking(both(*needed))):
        return None
    path = Path(prover, goal)
    alone = prover.from_facts(goal.facts, _DOMINANCE_DEPTH)
    done = all(path.advance("have", b, by=alone) for b in needed)
    return path.finish(by_sum_of(path.goal, *needed)) if done else None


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
        wanted = substitute(slope, {x: names[0]}) if names else slope
        if part.claim.op == op and same(part.claim.gap, wanted):
            return _by_taylor(prover, part, point, side, order - 1, box)
        return prover.prove(part, 0) or prover.prove(part, 1)

    # Each order has a variable of its own. Only the last one's range is carried along.
    path = Path(prover, goal)
    path.have(both(ge(x, num(box[0])), ge(num(box[1]), x)))
    any(path.have(beside(side * x, side * point)) for beside in (gt, ge))
    path.keep(tuple(fact for fact in path.goal.facts if fact.free == f.free))
    level = eq(substitute(f, {x: point}), 0)
    args = (f, point, x) if side > 0 else (-f, x, point)
    if not path.advance("use", SLOPE, (op, x, *args, ()), by=lambda g: taken_apart(g, each)):
        return None
    rise = path.goal.facts[-1]
    if not path.advance("have", level, by=prover.from_facts((), 1)):
        return None
    return path.finish(by_sum_of(path.goal, rise, level))
