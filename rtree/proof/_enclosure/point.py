"""The core's evaluation, extended to long products, awkward integrals and exact ties."""

from __future__ import annotations

import time
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from flint import arb, ctx, fmpq, fmpz

from rtree.proof import _worker
from rtree.proof._checking import checked
from rtree.proof._core.numbers import MAX_TERMS, Point, Unavailable, Undefined, Unsure, sign, whole
from rtree.proof._core.terms import INFINITE, RELATIONS, ZERO, Term, num, substitute, tidy
from rtree.proof._core.theorem import Statement
from rtree.proof._judge import judge

from .integrals import integral
from .products import long_product

TIE_BITS = 512  # from here on, a ball around 0 is worth a proof
TIE_SECONDS = 10
_MAX_TIE_SIZE = 2000
_MAX_EXACT_BITS = 100_000


class Overdue(Unavailable):
    """The time is up."""


class SharpPoint(Point):
    """A failure carries the innermost closed term at fault as its argument."""

    def __init__(self, values: Mapping[Term, Any], deadline: float) -> None:
        super().__init__(values, max_terms=0)  # which leaves the core only the zeta function
        self.deadline = deadline

    def value(self, t: Term) -> Any:
        try:
            return super().value(t)
        except (Unsure, Undefined) as error:
            if not (error.args and isinstance(error.args[0], Term) and error.args[0].is_closed):
                error.args = (t,)
            raise

    def sign(self, t: Term) -> int:
        v = self.value(t)
        if isinstance(v, fmpq) or not v.contains(0):
            return sign(v)
        if t.size > _MAX_TIE_SIZE:
            raise Unsure
        # It has a value, so cancelling is safe, and may spare a proof.
        exact = tidy(substitute(t, {x: num(v) for x, v in self.values.items()}))
        try:
            return sign(self.value(exact))
        except Unsure:
            if ctx.prec >= TIE_BITS and _is_proved_zero(exact):
                return 0
            raise Unsure from None

    def truth(self, f: Term) -> bool | None:
        if f.op not in RELATIONS:
            return super().truth(f)
        s = self.sign(difference(*f.args))
        return {"ge": s >= 0, "gt": s > 0, "eq": s == 0, "ne": s != 0}[f.op]

    def _compute(self, t: Term) -> Any:
        if time.monotonic() > self.deadline:
            raise Overdue
        if t.op == "floor" and (n := self._nearby_integer(t.args[0])) is not None:
            return fmpq(n - (self.sign(difference(t.args[0], num(n))) < 0))
        if t.op == "binomial":
            top, k = self._all(t.args)
            naturals = all(isinstance(v, fmpq) and v.q == 1 and v >= 0 for v in (top, k))
            if naturals and top <= _MAX_EXACT_BITS and k <= top:
                return fmpq(fmpz.bin_uiui(int(top.p), int(k.p)))
        if t.op in ("pow", "log", "asin", "gamma", "binomial"):
            try:
                if isinstance(v := super()._compute(t), fmpq) or v.is_finite():
                    return v
            except Unavailable:
                raise
            except Unsure:
                pass
            for argument in t.args:  # it may lie just on the edge of the domain
                self._sharpened(argument)
        return super()._compute(t)

    def _nearby_integer(self, t: Term) -> int | None:
        """The one integer in the ball of a term that is not known exactly."""
        v = self.value(t)
        if isinstance(v, fmpq) or not (v.rad() < 0.25 and abs(v) < arb(2) ** _MAX_EXACT_BITS):
            return None
        n = v.unique_fmpz()
        return None if n is None else int(n)

    def _sharpened(self, t: Term) -> Any:
        """The value, exact if it is an integer."""
        n = self._nearby_integer(t)
        if n is not None and self.sign(difference(t, num(n))) == 0:
            self._done[t] = fmpq(n)
        return self.value(t)

    def integer(self, t: Term) -> int:
        if t in INFINITE or (n := whole(self._sharpened(t))) is None:
            raise Unavailable
        return n

    def _iterated(self, t: Term) -> Any:
        i, body, low, high = t.args
        if high in INFINITE:
            return super()._iterated(t)
        first, last = self.integer(low), self.integer(high)
        if last < first - 1:
            raise Unavailable
        # Term by term is slower but exact, so it gets more turns as the precision rises.
        if last - first >= ctx.prec // 4:
            try:
                if t.op == "sum":
                    return super()._iterated(t)
                return long_product(self, i, body, first, last)
            except Unavailable:
                if last - first >= MAX_TERMS:
                    raise
        total: Any = fmpq(int(t.op == "product"))
        for index in range(first, last + 1):
            v = SharpPoint({**self.values, i: fmpq(index)}, self.deadline).value(body)
            total = total + v if t.op == "sum" else total * v
            if isinstance(total, fmpq) and total.height_bits() > _MAX_EXACT_BITS:
                total = arb(total)
        return total

    def _integral(self, t: Term) -> Any:
        return integral(self._value_in_time, t)

    def _value_in_time(self, t: Term) -> Any:
        if time.monotonic() > self.deadline:
            raise Overdue
        return self.value(t)


def difference(a: Term, b: Term) -> Term:
    """With nothing cancelled, so that it is undefined if either is."""
    return Term("add", (a, Term("mul", (num(-1), b))))


@lru_cache(maxsize=1000)
def _is_proved_zero(t: Term) -> bool:
    statement, deadline = Statement(Term("eq", (t, ZERO)), ()), _worker.Deadline(TIE_SECONDS)
    try:
        outcome = _worker.ask(judge, statement, {}, deadline=deadline)
        if outcome.certificate is None:
            return False
        checked(statement, (), outcome.certificate, deadline)
    except _worker.GaveUp:
        return False
    return True
