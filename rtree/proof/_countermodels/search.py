"""Looking for the simplest model in which a step fails. It is seeded, and counted in steps."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from random import Random
from typing import NamedTuple

from flint import fmpq

from rtree.proof._core.numbers import Point, Unavailable, Undefined, Unsure, precision
from rtree.proof._core.terms import DECLARED, Term, subterms, var
from rtree.proof._countermodels.conditions import bears_out, holds
from rtree.proof._countermodels.draws import Draws, Pool
from rtree.proof._countermodels.layout import Layout
from rtree.proof._countermodels.model import Model, Outcome, OutOfSteps
from rtree.proof._countermodels.question import Question

AT_ONCE, BRIEFLY, AT_LENGTH = 3_000, 15_000, 80_000  # steps of evaluation
_STEPS_OF_A_MODEL, _STEPS_TO_SET_UP = 5_000, 25
_REDRAWS = 20
_RIVALS = 40  # further models, among which a simpler one may turn up
_BITS = 128
# The faces of a coin, how far down each list of numbers to reach, and how many models to try.
_PLAIN_ROUNDS = ((1, 2, 12), (1, 4, 20), (2, 2, 40), (2, 3, 40), (1, 8, 20), (3, 3, 30))
_WIDE_ROUNDS = ((2, 6, 30), (1, 60, 30), (4, 3, 30), (2, 60, 30), (3, 8, 20), (4, 8, 10))


class Countermodel(NamedTuple):
    at: Outcome  # one at which the claim fails
    undefined: bool

    @property
    def complexity(self) -> tuple[int, int]:
        model = self.at.model
        numbers = [*model.parameters.values(), *model.functions.values(), *model.weights]
        numbers += [fmpq(v) for column in model.columns.values() for v in column.values]
        bits = (v.height_bits() + (v < 0) if isinstance(v, fmpq) else _BITS for v in numbers)
        return len(model.weights), sum(bits) + len(numbers)


def countermodel(
    question: Question, hint: Mapping[Term, Term] | None = None, steps: int = AT_LENGTH
) -> Countermodel | None:
    """``hint`` holds values at which some tactic failed, which may or may not be any use."""
    if any(fact.is_general for fact in question.facts):
        return None
    with precision(_BITS):
        return _Search(question, hint or {}).run(steps)


def _is_about_numbers(f: Term) -> bool:
    return not any(t.op in (*DECLARED, "mean", "forall") for t in subterms(f, inside_binders=True))


class _Search:
    def __init__(self, question: Question, hint: Mapping[Term, Term]) -> None:
        self.question, self.choices = question, Random(0)
        free = question.claim.free.union(*(f.free for f in question.conditions))
        self.symbols = [var(name) for name in sorted(free)]
        self.hint = {}
        for t, value in hint.items():
            with suppress(Unsure, Undefined):
                self.hint[t] = Point({}).value(value)
        self.pool = Pool(question, [v for v in self.hint.values() if isinstance(v, fmpq)])
        self.solved = self._solved_symbols()
        self.on_symbols = [
            f
            for f in question.assumptions
            if _is_about_numbers(f) and not any(map(f.has, self.solved))
        ]

    def _solved_symbols(self) -> dict[Term, Term]:
        """Chance would seldom meet an equation, so one with a symbol alone on a side defines it."""
        solved: dict[Term, Term] = {}
        for f in (f for f in self.question.conditions if f.op == "eq"):
            for x, value in (f.args, f.args[::-1]):
                used = any(t.has(x) for t in (value, *solved, *solved.values()))
                if x.op == "var" and not used and not value.random:
                    solved[x] = value
                    break
        return solved

    def _rounds(self) -> Iterator[tuple[int, int]]:
        is_random = any(t.op == "random" for t in self.question.terms)
        if not (self.symbols or any(t.op in DECLARED for t in self.question.terms)):
            yield 1, 2
            return
        for faces, reach, count in (*_PLAIN_ROUNDS, *_WIDE_ROUNDS * 12):
            yield from [(faces if is_random else 1, reach)] * count

    def run(self, steps: int) -> Countermodel | None:
        found: list[Countermodel] = []
        rivals = _RIVALS
        for number, (faces, reach) in enumerate(self._rounds()):
            draws = Draws(self.pool, self.choices, reach)
            layout = Layout(self.question.terms, self.choices)
            model = Model(layout, draws, draws.weights(faces), _STEPS_OF_A_MODEL)
            with suppress(Unsure, Undefined, OutOfSteps):
                self._set_symbols(model, hinted=number % 4 == 3)
                found += filter(None, [self._examine(model)])
            steps -= _STEPS_OF_A_MODEL - model.steps_left + _STEPS_TO_SET_UP
            rivals -= bool(found)
            if steps <= 0 or not rivals:
                break
        return min(found, key=lambda each: each.complexity, default=None)

    def _set_symbols(self, model: Model, hinted: bool) -> None:
        values, draws = model.parameters, model.draws
        for _ in range(_REDRAWS):
            for x in (x for x in self.symbols if x not in self.solved):
                usable = hinted and x in self.hint and self.pool.allows(x.value, self.hint[x])
                values[x] = self.hint[x] if usable else draws.with_flags(x.value)
            if all(holds(model, f) for f in self.on_symbols):
                break
        draws.landmarks[:0] = [v for v in values.values() if isinstance(v, fmpq)]
        for x, meaning in self.solved.items():
            values[x] = Outcome(model, values, {}).value(meaning)
            if not self.pool.allows(x.value, values[x]):
                raise Unavailable

    def _examine(self, model: Model) -> Countermodel | None:
        question = self.question
        if not all(holds(model, f) for f in question.assumptions):
            return None
        for _, (at, truth) in model.outcomes(lambda at: (at, at.truth(question.claim))):
            if not truth:
                borne_out = all(bears_out(model, fact) for fact in question.facts)
                return Countermodel(at, truth is None) if borne_out else None
        return None
