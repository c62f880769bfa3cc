"""Integrals with proved error bounds, across kinks and jumps and up to singular or infinite ends.

Arb's integrator bounds its error on every piece, so it cannot step over a narrow peak.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import Any

from flint import acb, arb, ctx, fmpq

from rtree.proof._core.numbers import Unavailable, Undefined, Unsure
from rtree.proof._core.terms import (
    CHOICES,
    INFINITE,
    INFINITY,
    ONE,
    RELATIONS,
    ZERO,
    Term,
    branches,
    substitute,
    tidy,
)

MAX_PRECISION = 512
MAX_SUMMANDS = 200
_LOG_LOSS = fmpq(1, 64)  # near 0, a logarithm is bounded by this negative power
_EXP_ORDER = 16  # and exp(-u) by this power of 1 / u

Value = Callable[[Term], Any]


def integral(value: Value, t: Term) -> Any:
    """`value` evaluates the parts that do not vary."""
    if ctx.prec > MAX_PRECISION:
        raise Unavailable
    x, body, low, high = t.args
    if low not in INFINITE and high not in INFINITE:
        total = _quadrature(value, x, body, value(low), value(high))
        if total.is_finite():
            return total
    middle = _between(low, high)
    return _outwards(value, x, body, middle, high) - _outwards(value, x, body, middle, low)


def _between(low: Term, high: Term) -> Term:
    if low in INFINITE and high in INFINITE:
        return ZERO
    if low in INFINITE or high in INFINITE:
        end, infinite = (high, low) if low in INFINITE else (low, high)
        return end + (1 if infinite is INFINITY else -1)
    return (low + high) / 2


def _outwards(value: Value, x: Term, body: Term, start: Term, end: Term) -> Any:
    """The integral from `start` to `end`, in a variable that is 1 at the start and 0 at the end."""
    if end in INFINITE:
        direction = ONE if end is INFINITY else -ONE
        place, slope = start + direction * (1 / x - 1), direction / x**2
    else:
        place, slope = end + (start - end) * x, end - start
    body = tidy(substitute(body, {x: place})) * slope
    cut = arb(2) ** -ctx.prec
    power, factor = _Germ(value, x, cut).of(body)
    if not power > -1:
        raise Unavailable
    return factor * cut ** arb(power + 1) / (power + 1) + _quadrature(value, x, body, cut, 1)


def _quadrature(value: Value, x: Term, body: Term, low: Any, high: Any) -> Any:
    failures: list[Exception] = []

    # An exception must not pass through Arb's C code.
    def integrand(z: Any, analytic: bool) -> Any:
        try:
            return acb("nan") if failures else _Integrand(value, {x: z}, analytic).at(body)
        except _Irregular:
            return acb("nan")
        except Exception as error:
            failures.append(error)
            return acb("nan")

    goal = arb(2) ** -(ctx.prec // 4 + 40)
    total = acb.integral(
        integrand,
        acb(low),
        acb(high),
        rel_tol=goal,
        abs_tol=arb(0),
        eval_limit=100 * ctx.prec,
        depth_limit=8 * ctx.prec,
        use_heap=True,
    )
    if failures:
        raise failures[0]
    return total.real


class _Irregular(Exception):
    """The integrand may be unbounded on this piece, or not analytic around it."""


class _Integrand:
    """Values on a real piece, or if `analytic` of a holomorphic continuation around the piece."""

    def __init__(self, value: Value, varying: Mapping[Term, Any], analytic: bool) -> None:
        self._value, self._varying, self._analytic = value, varying, analytic

    def at(self, t: Term) -> Any:
        if t in self._varying:
            return self._varying[t]
        if not self._varies(t):
            return acb(self._value(t))
        if t.op in CHOICES:
            v = self._choice(*branches(t))
        elif t.op in ("sum", "product"):
            v = self._iterated(t)
        elif t.op == "pow":
            v = self._power(*t.args)
        elif t.op == "integral":
            raise Unavailable
        else:
            v = self._function(t.op, *map(self.at, t.args))
        if not v.is_finite():
            raise _Irregular
        return v

    def _varies(self, t: Term) -> bool:
        return any(t.has(x) for x in self._varying)

    def _choice(self, condition: Term, then: Term, otherwise: Term) -> Any:
        if condition.op not in RELATIONS:
            raise Unavailable
        if not self._varies(condition):
            return self.at(then if self._value(Term("ite", (condition, ONE, ZERO))) else otherwise)
        gap = (self.at(condition.args[0]) - self.at(condition.args[1])).real
        if gap > 0 or gap < 0:
            holds = condition.op == "ne" or (condition.op != "eq" and gap > 0)
            return self.at(then if holds else otherwise)
        if self._analytic:
            raise _Irregular
        return acb(self.at(then).real.union(self.at(otherwise).real))

    def _iterated(self, t: Term) -> Any:
        i, body, *limits = t.args
        if any(end in INFINITE or self._varies(end) for end in limits):
            raise Unavailable
        first, last = ends = [self._value(end) for end in limits]
        if not all(isinstance(end, fmpq) and end.q == 1 for end in ends):
            raise Unavailable
        if not -1 <= last - first < MAX_SUMMANDS:
            raise Unavailable
        values = (
            _Integrand(self._value, {**self._varying, i: acb(n)}, self._analytic).at(body)
            for n in range(int(first.p), int(last.p) + 1)
        )
        return acb(sum(values) if t.op == "sum" else math.prod(values))

    def _power(self, base: Term, exponent: Term) -> Any:
        u, e = self.at(base), self.at(exponent)
        if e.is_exact() and (n := e.unique_fmpz()) is not None:
            if self._analytic or n <= 0 or not u.real.contains(0):
                return u**n
        elif u.real > 0:
            return (u.log() * e).exp()
        elif u.real < 0 and not self._analytic and not e.real.contains_integer():
            raise Undefined
        if self._analytic or not e.real > 0:
            raise _Irregular
        # A ball that ends at 0 spills over it. The kernel has shown that the base itself does not.
        size = u.real.abs_upper()
        return acb(0) if size == 0 else acb(arb(0, (size**e.real).abs_upper()))

    def _function(self, op: str, u: Any, *rest: Any) -> Any:
        if op in ("add", "mul"):
            return sum(rest, u) if op == "add" else math.prod(rest, start=u)
        if op == "floor":
            return u.real_floor(self._analytic)
        if op == "exp" and not self._analytic:  # by its ends, or a steep tail would look tall
            return acb(u.real.lower().exp().union(u.real.upper().exp()))
        if op not in ("exp", "sin", "cos", "erf", "gamma", "log", "atan", "asin"):
            raise Unavailable
        off_the_cut = {"log": u.real > 0, "atan": abs(u.imag) < 1, "asin": abs(u.real) < 1}
        if off_the_cut.get(op, True):
            return getattr(u, op)()
        if op == "asin" and not self._analytic and not abs(u.real) > 1:
            return acb(arb(0, 2))
        raise _Irregular


class _Germ:
    """Writes a term as x**power times a ball, for all x above 0 and up to `cut`."""

    def __init__(self, value: Value, x: Term, cut: Any) -> None:
        self._value, self._x, self._cut = value, x, cut

    def of(self, t: Term) -> tuple[Any, Any]:
        if not t.has(self._x):
            return fmpq(0), arb(self._value(t))
        if t is self._x:
            return fmpq(1), arb(1)
        if t.op in ("add", "mul"):
            powers, factors = zip(*map(self.of, t.args), strict=True)
            if t.op == "mul":
                return sum(powers), math.prod(factors)
            least = min(powers)
            return least, sum(
                f * self._range(p - least) for p, f in zip(powers, factors, strict=True)
            )
        if t.op in ("pow", "log", "exp", "abs"):
            power, factor = self.of(t.args[0])
            if power != 0 and (found := self._of_power(t, power, factor)):
                return found
        try:
            return fmpq(0), _Integrand(self._value, {self._x: acb(self._range(1))}, False).at(
                t
            ).real
        except _Irregular:
            raise Unsure from None

    def _of_power(self, t: Term, power: Any, factor: Any) -> tuple[Any, Any] | None:
        if t.op == "abs":
            return power, abs(factor)
        if t.op == "pow" and not t.args[1].has(self._x):
            e = self._value(t.args[1])
            if isinstance(e, fmpq) and e.q == 1 and e > 0:
                return power * e, arb(0, factor.abs_upper() ** e.p) if 0 in factor else factor**e.p
            if isinstance(e, fmpq) and (factor > 0 or (e.q == 1 and factor < 0)):
                return power * e, factor ** arb(e)
        if t.op == "log" and factor > 0:
            # For x <= 1, x**d |log x| <= 1 / d.
            return -_LOG_LOSS, arb(0, 1) * power / _LOG_LOSS + self._range(_LOG_LOSS) * factor.log()
        if t.op == "exp" and power < 0 and factor < 0:
            # For u > 0, exp(-u) <= n! / u**n.
            size = math.factorial(_EXP_ORDER) / (-factor) ** _EXP_ORDER
            return -power * _EXP_ORDER, size.union(0)
        return None

    def _range(self, power: Any) -> Any:
        """The values of x**power, for a power that is not negative."""
        return arb(1) if power == 0 else (self._cut ** arb(power)).union(0)
