"""Real numbers kept as terms, and evaluated as precisely as each question about them needs."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any, TypeVar

from flint import arb, fmpq

from rtree.proof._checking import KERNEL_LOCK
from rtree.proof._core.numbers import PRECISIONS, Unavailable, Undefined, Unsure, precision
from rtree.proof._core.terms import Term, num
from rtree.proof._showing import plain_text
from rtree.proof._text import text

from .point import Overdue, SharpPoint, difference

SECONDS = 60  # for one question
_FLOAT_BITS = 64
_LEAST_BITS = 20
_BEYOND_FLOATS = 1100  # as a power of two, either way
T = TypeVar("T")


class CannotEnclose(ValueError):
    """No rigorous answer was found."""


class NotDefined(CannotEnclose):
    """A term has no real value."""


def name_of(t: Term) -> str:
    written = plain_text(text(t)) if t.size < 500 else "a term too long to print"
    return written if len(written) <= 300 else written[:300] + "..."


class Evaluator:
    """Answers questions about terms at exact values of their variables."""

    def __init__(self, values: Mapping[Term, Any]) -> None:
        self._points = {bits: SharpPoint(values, 0) for bits in PRECISIONS}

    def ask(self, question: Callable[[SharpPoint], T], subject: Term) -> T:
        deadline, why, culprit = time.monotonic() + SECONDS, "", subject
        for bits, point in self._points.items():
            try:
                with KERNEL_LOCK, precision(bits):
                    point.deadline = deadline
                    return question(point)
            except Undefined as error:
                raise NotDefined(f"{name_of(error.args[0])} is not a real number here") from None
            except Unsure as error:
                culprit = error.args[0] if error.args else subject
                if culprit.op == "var":
                    raise ValueError(f"at gives no value for {name_of(culprit)}") from None
                if isinstance(error, Overdue):
                    why = f"it takes more than {SECONDS} s"
                elif isinstance(error, Unavailable):
                    why = why or "no rigorous method applies; use a closed form, or simulate it"
                else:
                    why = f"{bits} bits do not settle it, and no exact tie could be proved"
                    continue
                break
        raise CannotEnclose(f"cannot enclose {name_of(culprit)}: {why}")

    def sign(self, t: Term) -> int:
        return self.ask(lambda point: point.sign(t), t)


class Real:
    """A number whose comparisons are true, or else raise `CannotEnclose`."""

    def __init__(self, term: Term, evaluator: Evaluator) -> None:
        self.term, self._evaluator = term, evaluator

    @classmethod
    def of(cls, value: Fraction) -> Real:
        return cls(as_term(value), Evaluator({}))

    def constant(self, value: Fraction) -> Real:
        """A rational that can be combined with this number."""
        return Real(as_term(value), self._evaluator)

    def _apply(self, op: str, *others: Real | Fraction | int) -> Real:
        return Real(Term(op, (self.term, *map(as_term, others))), self._evaluator)

    def __add__(self, other: Real) -> Real:
        return self._apply("add", other)

    def __sub__(self, other: Real | Fraction | int) -> Real:
        return Real(difference(self.term, as_term(other)), self._evaluator)

    def __mul__(self, other: Real | Fraction | int) -> Real:
        return self._apply("mul", other)

    def __truediv__(self, other: Real) -> Real:
        return self * other._apply("pow", -1)

    def __abs__(self) -> Real:
        return self._apply("abs")

    def max(self, other: Real) -> Real:
        return self._apply("max", other)

    def sign(self) -> int:
        return self._evaluator.sign(self.term)

    def may_be_positive(self) -> bool:
        """A quick answer, which errs towards True."""
        return not self._evaluator.ask(lambda point: point.value(self.term) <= 0, self.term)

    def check(self) -> None:
        """Raise unless it has a value that can be enclosed."""
        self._evaluator.ask(lambda point: point.value(self.term), self.term)

    def __float__(self) -> float:
        """The nearest float, which may be 0 or infinite. No verdict may rest on it."""
        return self._approximately(_nearest_float, _FLOAT_BITS)

    def magnitude(self) -> int:
        """The power of ten of its first digit, and 0 for zero. It may be 1 too high at 0.999..."""
        return self._approximately(_magnitude, _FLOAT_BITS)

    def units(self, place: int) -> int:
        """The nearest whole multiple of 10**place."""
        scaled = self * Real(Term("pow", (num(10), num(-place))), self._evaluator)

        def nearest(point: SharpPoint) -> int:
            v = point.value(scaled.term)
            if isinstance(v, fmpq):
                return round(Fraction(int(v.p), int(v.q)))
            if not v.rad() < 0.01:
                raise Unsure
            return 0 if abs(v) < 0.25 else round(_midpoint(v))

        return self._evaluator.ask(nearest, self.term)

    def _approximately(self, convert: Callable[[Any], T], bits: int) -> T:
        def converted(point: SharpPoint, bits: int) -> T:
            v = point.value(self.term)
            if isinstance(v, fmpq) or v.rel_accuracy_bits() >= bits:
                return convert(v)
            if point.sign(self.term) == 0:
                return convert(fmpq(0))
            raise Unsure

        with suppress(CannotEnclose):  # a hard integral may yield only a few digits
            return self._evaluator.ask(lambda point: converted(point, bits), self.term)
        return self._evaluator.ask(lambda point: converted(point, _LEAST_BITS), self.term)


def as_term(value: Real | Fraction | int) -> Term:
    return value.term if isinstance(value, Real) else num(value.numerator, value.denominator)


def _midpoint(ball: Any) -> Fraction:
    mantissa, exponent = ball.mid().man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)


def _nearest_float(v: Any) -> float:
    if not isinstance(v, fmpq) and abs(v) < arb(2) ** -_BEYOND_FLOATS:
        return 0.0
    if isinstance(v, fmpq) or abs(v) < arb(2) ** _BEYOND_FLOATS:
        with suppress(OverflowError):
            return int(v.p) / int(v.q) if isinstance(v, fmpq) else float(_midpoint(v))
    return math.inf if v > 0 else -math.inf


def _magnitude(v: Any) -> int:
    if isinstance(v, fmpq) and v == 0:
        return 0
    logarithm = abs(arb(v)).log() / arb(10).log()
    if not logarithm.rad() < 1e-6:
        raise Unsure
    return math.floor(_midpoint(logarithm.upper())) if abs(logarithm) > 1e-30 else 0
