"""Seeded choices of numbers for a model, the plainest first."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random
from typing import Any

import sympy as sp
from flint import fmpq

from rtree.proof._core.flags import UNREAD, flag_names, flags_of
from rtree.proof._core.numbers import Point, Unavailable
from rtree.proof._core.terms import var
from rtree.proof._countermodels.question import Question


def _rationals(written: str) -> list[Any]:
    return [fmpq(*map(int, each.split("/"))) for each in written.split()]


_PLAIN = _rationals("1 0 2 -1 1/2 3 -2 4 1/4 5 3/2 -1/2 1/3 3/4 -3 6 7 9 10 1/10 -10 100 1/100")
_SHARES = _rationals("0 1 1/2 1/4 3/4 1/3 2/3 1/10 9/10")
_WEIGHTS = {
    1: ["1"],
    2: ["1/2 1/2", "1/4 3/4", "1/3 2/3", "1/10 9/10"],
    3: ["1/3 1/3 1/3", "1/4 1/2 1/4", "1/6 1/3 1/2"],
    4: ["1/4 1/4 1/4 1/4", "1/8 1/8 1/4 1/2"],
}


class Pool:
    """The numbers worth trying for one question."""

    def __init__(self, question: Question, suggested: Sequence[Any]) -> None:
        written = (t.value for t in question.terms if t.op == "num")
        self.landmarks = list(dict.fromkeys([*suggested, *written]))[:12]
        self._flags = question.flags
        self._allowed: dict[str, list[Any]] = {}

    def allows(self, name: str, value: Any) -> bool:
        """Whether the value has all the flags of a symbol or function."""
        x = var("x")
        if Point({x: value}).truth(flags_of(name, x)) is not True:
            return False
        if UNREAD not in flag_names(name):
            return True
        if name not in self._flags or not isinstance(value, fmpq) or value.height_bits() > 64:
            return False
        number = sp.Rational(int(value.p), int(value.q))
        return all(getattr(number, f"is_{f}", None) is t for f, t in self._flags[name].items())

    def allowed(self, name: str) -> list[Any]:
        if name not in self._allowed:
            near = [c + shift for shift in (0, 1, -1) for c in self.landmarks]
            numbers = dict.fromkeys([*_PLAIN[:8], *near, *_PLAIN[8:]])
            self._allowed[name] = [v for v in numbers if self.allows(name, v)]
        return self._allowed[name]


class Draws:
    """Choices among the first ``reach`` numbers of each list."""

    def __init__(self, pool: Pool, choices: Random, reach: int) -> None:
        self.pool, self.choices, self.reach = pool, choices, reach
        self.landmarks = list(pool.landmarks)

    def _among(self, candidates: Sequence[Any]) -> Any:
        if not candidates:
            raise Unavailable
        return self.choices.choice(candidates[: self.reach])

    def weights(self, faces: int) -> tuple[Any, ...]:
        return tuple(_rationals(self.choices.choice(_WEIGHTS[faces][: self.reach - 1])))

    def with_flags(self, name: str) -> Any:
        return self._among(self.pool.allowed(name))

    def merged(self, cells: Sequence[int]) -> dict[int, int]:
        """A coarser partition, as a new number for each cell."""
        count = self.choices.randint(1, len(cells))
        shuffled = self.choices.sample(cells, len(cells))
        return {cell: place % count for place, cell in enumerate(shuffled)}

    def in_range(self, cells: Sequence[int], low: Any, high: Any, integer: bool) -> dict[int, Any]:
        """A value for each cell."""
        exact = isinstance(low, fmpq) and isinstance(high, fmpq)
        spread = [low + (high - low) * share for share in _SHARES] if exact else _PLAIN
        if integer and not (isinstance(low, fmpq) and low.q == 1):
            raise Unavailable
        numbers = [*spread[:3], *self.landmarks, *spread[3:]]
        numbers = [fmpq(v.floor()) for v in numbers] if integer else numbers
        inside = [v for v in dict.fromkeys(numbers) if v >= low and v <= high]
        return {cell: self._among(inside) for cell in cells}
