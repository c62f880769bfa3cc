"""Deciding a goal about numbers: attempts at a proof and at a witness, in turn."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from rtree.proof._core.domain import evaluated
from rtree.proof._core.numbers import Unsure
from rtree.proof._core.rules import Goal, Step, check, facts_of
from rtree.proof._core.terms import (
    FALSE,
    HALF,
    INFINITY,
    ONE,
    Invalid,
    Term,
    negation,
    parts,
    substitute,
    tidy,
)
from rtree.proof._core.theorem import Statement
from rtree.proof._refutation import (
    evaluate,
    goal_at,
    goal_diverges,
    goal_undefined,
    is_conventional,
    is_real,
)
from rtree.proof._search import cyclic, powers, sampling, tangents, taylor, trigonometry
from rtree.proof._search.arithmetic import by_arithmetic
from rtree.proof._search.equations import variables
from rtree.proof._search.integrals import doubtful_pieces
from rtree.proof._search.method import Method, Search
from rtree.proof._search.normal import normalise
from rtree.proof._search.path import Path
from rtree.proof._search.prover import OutOfSteps, Prover
from rtree.proof._search.witness import Exact, Hunter

_MAX_SYMBOLIC_CHECKS = 12


class Shape(NamedTuple):
    """A method that is tried on a whole statement, if that has a certain shape."""

    suits: Callable[[Goal], bool]
    method: Method
    depth: int
    steps: int


def _by_any_method(prover: Search, goal: Goal, depth: int) -> Step | None:
    return prover.prove(goal, depth)


_BEFORE_Z3 = (
    Shape(powers.has_high_powers, powers.by_monotone_powers, 0, 400),
    Shape(cyclic.is_hard, cyclic.by_positivity, 0, 1500),
    Shape(cyclic.is_hard, tangents.by_tangent_lines, 4, 150),
)
_BEFORE_CALCULUS = (
    # A short proof by the derivative, where there is one, reads better than one by pieces.
    Shape(taylor.suits, _by_any_method, 8, 40),
    Shape(trigonometry.is_periodic, trigonometry.by_one_period, 0, 600),
    Shape(taylor.suits, taylor.by_subdivision, 0, 600),
    Shape(trigonometry.has_rational_angles, trigonometry.by_common_angle, 0, 200),
    Shape(tangents.suits, tangents.by_tangent_lines, 4, 250),
)
_AFTER_CALCULUS = (
    Shape(taylor.suits, taylor.by_subdivision, 4, 600),
    Shape(trigonometry.is_polynomial, trigonometry.by_half_angles, 0, 600),
)


class Witness(NamedTuple):
    point: Exact
    truth: bool | None  # of the claim there: False, or None if it is undefined


class Case:
    """A goal about numbers, and the formulas as written on which a witness is checked."""

    def __init__(self, statement: Statement, goal: Goal) -> None:
        self.statement, self.goal, self.prover = statement, goal, Prover()
        self.main = goal.asking(parts(goal.claim, "and")[-1])  # without its domain
        self.names = variables(*statement.formulas)
        self.facts = facts_of(*self.goal.facts, *map(tidy, statement.assumptions))
        self.hunter = Hunter(self.facts, self.goal.claim, self.names, statement.claim)
        self.screen = statement.claim
        self.symbolic_checks = 0
        self.near_misses: list[Exact] = []
        self.seen: set[tuple[tuple[Term, Term], ...]] = set()

    def decide(self, *, at_length: bool = True) -> Witness | Step | None:
        stages = (
            chain(self._before_z3(), self._stages(at_length), self._long_stages())
            if at_length
            else self._stages(at_length)
        )
        return next(filter(None, stages), None)

    def _before_z3(self) -> Iterator[Witness | Step | None]:
        """Methods for the statements on which z3, once started, may not come back."""
        if not any(map(self._has_shape, _BEFORE_Z3)):
            return
        if sampling.plausible(self.main):
            yield from self._by_shape(*_BEFORE_Z3)
        else:
            yield self.refute(self.near_points())

    def _by_shape(self, *shapes: Shape) -> Iterator[Step | None]:
        for shape in filter(self._has_shape, shapes):
            yield self.prover.attempt_by(shape.method, self.goal, shape.depth, shape.steps)

    def _has_shape(self, shape: Shape) -> bool:
        try:
            return shape.suits(self.main)
        except Invalid:
            return False

    def _stages(self, at_length: bool) -> Iterator[Witness | Step | None]:
        """Cheap attempts on both sides first, then ever longer ones."""
        prover, goal = self.prover, self.goal
        yield prover.attempt(goal, 0, 40)
        yield prover.attempt(goal, 1, 150)
        yield self.refute(self.near_points())
        yield self.refute_exactly(self.near_misses[:3])
        self.near_misses = self.near_misses[3:]
        self.screen_by_closed_forms()
        yield self.refute(chain(self.near_points(), self.hunter.models(400_000)))
        if at_length:
            yield from self._by_shape(*_BEFORE_CALCULUS)
        yield prover.attempt(goal, 8, 400 if len(self.names) > 1 else 200)

    def _long_stages(self) -> Iterator[Witness | Step | None]:
        prover, goal = self.prover, self.goal
        yield self.refute(self.far_points())
        yield self.refute_exactly(self.near_misses[:4] + self.near_misses[4:][-3:])
        yield from self._by_shape(*_AFTER_CALCULUS)
        yield prover.attempt(goal, 4, 150)
        yield prover.attempt(goal, 12, 900)
        yield self.by_long_arithmetic()
        yield self.refute(self.hunter.models(10_000_000))
        yield prover.attempt(goal, 20, 3000)

    def near_points(self) -> Iterable[Exact]:
        return (
            chain(self.hunter.simple_points(), self.hunter.random_points()) if self.names else [{}]
        )

    def far_points(self) -> Iterator[Exact]:
        count = 1 if len(self.names) == 1 else 3 if len(self.names) < 4 else 2
        simple = list(islice(self.hunter.simple_points(), count // 2 + 1))
        bases = [*islice(self.hunter.random_points(), count), *simple][: count + (count > 1)]
        centre = {x: HALF if self.hunter.meets({x: HALF}) else ONE for x in self.names}
        return self.hunter.lines(bases + [centre] * (count > 1 and self.hunter.meets(centre)))

    def by_long_arithmetic(self) -> Step | None:
        self.prover.steps_left = 3000
        try:
            return by_arithmetic(self.prover, self.goal, 20_000_000, wide=True)
        except (OutOfSteps, Invalid):
            return None

    def established(self, formula: Term, point: Exact, symbolic: bool) -> bool:
        """Whether the core confirms that the formula is true at the point."""
        try:
            return evaluate(formula, point) is True
        except Unsure:
            return symbolic and self.proves(goal_at(formula, point))

    def proves(self, goal: Goal) -> bool:
        if (proof := self.prover.attempt(goal, 2, 120)) is not None:
            check(goal, proof)
        return proof is not None

    def meets_assumptions(self, point: Exact) -> bool:
        return all(map(is_real, point.values())) and all(
            self.established(a, point, True) for a in self.statement.assumptions
        )

    def refute(self, points: Iterable[Exact]) -> Witness | None:
        """Screen the points cheaply. Those that it leaves in doubt are kept for later."""
        for point in points:
            if (key := tuple(sorted(point.items()))) in self.seen:
                continue
            self.seen.add(key)
            numbers = {x: sampling.value(v) for x, v in point.items()}
            if None in numbers.values():
                continue
            screened = sampling.verdict(self.screen, numbers)
            sizes = [
                t.value.height_bits()
                for t in (*point.values(), *self.hunter.constants)
                if t.op == "num"
            ]
            if screened == "unsure" and (size := max(sizes, default=0)) > 20:
                screened = sampling.verdict(self.screen, numbers, min(256 + 6 * size, 5000))
            if screened == "unsure":
                self.near_misses.append(point)
            elif screened is not True and (witness := self.refute_exactly([point])):
                return witness
        return None

    def refute_exactly(self, points: list[Exact]) -> Witness | None:
        claim = self.statement.claim
        for point in points:
            try:
                truth = evaluate(claim, point)
            except Unsure:
                self.symbolic_checks += 1
                if self.symbolic_checks > _MAX_SYMBOLIC_CHECKS:
                    return None
                if self.proves(goal_at(negation(claim), point)):
                    truth = False
                elif any(map(self.proves, self.ways_to_be_undefined(point))):
                    truth = None
                else:
                    continue
            if truth is not True and self.meets_assumptions(point):
                return Witness(point, truth)
        return None

    def ways_to_be_undefined(self, point: Exact) -> Iterator[Goal]:
        claim = self.statement.claim
        if not is_conventional(claim):
            yield goal_undefined(claim, point)
        for t in sorted(evaluated([claim])):
            if t.op == "sum" and t.args[3] is INFINITY:
                yield goal_diverges(claim, point, t)
            elif t.op == "integral":
                with suppress(Invalid):
                    for piece in doubtful_pieces(substitute(tidy(t), point))[:6]:
                        yield goal_diverges(claim, point, t, piece)

    def screen_by_closed_forms(self) -> None:
        """Where sums and integrals have closed forms, look for witnesses in those."""
        if not is_conventional(self.screen):
            return
        path = Path(self.prover, self.goal.asking(tidy(self.screen)))
        self.prover.steps_left = 300
        with suppress(OutOfSteps, Invalid):
            normalise(path, 1)
        if path.goal.claim is not tidy(self.screen):
            self.screen = path.goal.claim
            self.hunter = Hunter(self.facts, self.screen, self.names, self.statement.claim)
            self.seen.clear()

    def example(self) -> Exact | None:
        """A point that meets the assumptions."""
        if not self.statement.assumptions:
            return {}
        hunter = Hunter(self.facts, FALSE, self.names, FALSE)
        points = (
            chain(hunter.simple_points(), hunter.random_points(), hunter.models(2_000_000))
            if self.names
            else [{}]
        )
        return next((p for p in islice(points, 60) if self.meets_assumptions(p)), None)
