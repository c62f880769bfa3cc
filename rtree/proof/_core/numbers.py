"""Rigorous evaluation: exact rationals where possible, else Arb balls.

Arb's comparisons answer False when unsure, so only their True answers are used, and every ball
is checked to be finite before it is used again.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from math import factorial
from typing import Any

from flint import acb, arb, ctx, fmpq, fmpq_poly

from rtree.proof._core.terms import (
    EXACT_BITS,
    FALSE,
    INFINITE,
    INFINITY,
    RELATIONS,
    TRUE,
    Term,
    exact_power,
)

PRECISIONS = (128, 512, 4096, 32768)
MAX_TERMS = 20_000
_EXACT_FACTORIALS = 3000


class Undefined(Exception):
    """The term certainly has no real value."""


class Unsure(Exception):
    """More precision might settle it."""


class Unavailable(Unsure):
    """No precision will settle it: too much work, or a matter of convention."""


@contextmanager
def precision(bits: int) -> Iterator[None]:
    before, ctx.prec = ctx.prec, bits
    try:
        yield
    finally:
        ctx.prec = before


def sign(v: Any) -> int:
    if v > 0:
        return 1
    if v < 0:
        return -1
    if isinstance(v, fmpq) or v.is_zero():
        return 0
    raise Unsure


def whole(v: Any) -> int | None:
    """The integer that ``v`` is, or None if it certainly is not one."""
    if isinstance(v, fmpq):
        return int(v.p) if v.q == 1 else None
    if v.contains_integer():
        raise Unsure
    return None


class Point:
    """Evaluates terms and formulas at given values of the variables.

    ``reversed_sums`` reads a sum or product whose upper limit is below its lower limit minus
    one: "empty", "karr" (as SymPy does), or None to give no answer.
    """

    def __init__(
        self,
        values: Mapping[Term, Any],
        reversed_sums: str | None = None,
        max_terms: int = MAX_TERMS,
    ) -> None:
        self.values, self.reversed_sums, self.max_terms = values, reversed_sums, max_terms
        self._done = dict(values)

    def truth(self, f: Term) -> bool | None:
        """True, False, or None for undefined."""
        if f in (TRUE, FALSE):
            return f is TRUE
        if f.op == "not":
            inner = self.truth(f.args[0])
            return None if inner is None else not inner
        if f.op == "implies":
            return self.truth(Term("or", (Term("not", f.args[:1]), f.args[1])))
        if f.op in ("and", "or"):
            return self._connective(f.args, decisive=f.op == "or")
        if f.op not in (*RELATIONS, "integer"):
            raise Unavailable
        try:
            sides = self._all(f.args)
        except Undefined:
            return None
        if f.op == "integer":
            return whole(sides[0]) is not None
        gap = fmpq(0) if f.args[0] is f.args[1] else sides[0] - sides[1]
        if (f.op == "ge" and gap >= 0) or (f.op == "gt" and gap <= 0):
            return f.op == "ge"
        s = sign(gap)
        return {"ge": s >= 0, "gt": s > 0, "eq": s == 0, "ne": s != 0}[f.op]

    def _connective(self, formulas: tuple[Term, ...], decisive: bool) -> bool | None:
        answer: bool | None = not decisive
        doubt = None
        for f in formulas:
            try:
                truth = self.truth(f)
            except Unsure as error:
                doubt = error
                continue
            if truth is decisive:
                return decisive
            answer = None if truth is None else answer
        if doubt:
            raise doubt
        return answer

    def _all(self, terms: tuple[Term, ...]) -> list[Any]:
        """All the values. One that is undefined outweighs another that is unsure."""
        values, doubt = [], None
        for t in terms:
            try:
                values.append(self.value(t))
            except Unsure as error:
                doubt = error
        if doubt:
            raise doubt
        return values

    def value(self, t: Term) -> Any:
        if t.op == "num":
            return t.value
        v = self._done.get(t)
        if v is None:
            v = self._compute(t)
            if isinstance(v, fmpq):
                v = arb(v) if v.height_bits() > 4 * EXACT_BITS else v
            elif not v.is_finite():
                raise Unsure
            elif v.is_zero():
                v = fmpq(0)
            self._done[t] = v
        return v

    def _compute(self, t: Term) -> Any:
        if t.op == "ite":
            condition = self.truth(t.args[0])
            if condition is None:
                raise Undefined(t)
            return self.value(t.args[1 if condition else 2])
        if t.op in ("sum", "product"):
            return self._iterated(t)
        if t.op == "integral":
            return self._integral(t)
        if t.op == "undefined":
            raise Undefined(t)
        if t.op not in _OPERATIONS:
            raise Unavailable
        arguments = self._all(t.args)
        try:
            return _OPERATIONS[t.op](*arguments)
        except Undefined:
            raise Undefined(t) from None

    def _iterated(self, t: Term) -> Any:
        i, body, low, high = t.args
        first = whole(self.value(low))
        last = None if high is INFINITY else whole(self.value(high))
        if first is None or (last is None and high is not INFINITY):
            raise Unavailable
        simple = (
            t.op == "sum" and body.op == "pow" and body.args[0] is i and not body.args[1].has(i)
        )
        if simple and first >= 1 and (last is None or last > first + 200):
            return _power_sum(-self.value(body.args[1]), first, last)
        if last is None or abs(last - first) > self.max_terms:
            raise Unavailable
        backwards = last < first - 1
        if backwards and self.reversed_sums is None:
            raise Unavailable
        karr = backwards and self.reversed_sums == "karr"
        indices = range(last + 1, first) if karr else range(first, last + 1)
        total: Any = fmpq(int(t.op == "product"))
        share = self.max_terms // max(1, len(indices))
        for index in indices:
            v = Point({**self.values, i: fmpq(index)}, self.reversed_sums, share).value(body)
            total = total + v if t.op == "sum" else total * v
            if isinstance(total, fmpq) and total.height_bits() > EXACT_BITS // 10:
                total = arb(total)
        if karr:
            return -total if t.op == "sum" else _power(total, fmpq(-1))
        return total

    def _integral(self, t: Term) -> Any:
        x, body, low, high = t.args
        if low in INFINITE or high in INFINITE or ctx.prec > 512 or self.max_terms < MAX_TERMS:
            raise Unavailable
        a, b = self.value(low), self.value(high)

        def integrand(z: Any, analytic: bool) -> Any:
            try:
                return self._complex(body, x, z, analytic)
            except (Unsure, Undefined):
                return acb("nan")

        total = acb.integral(integrand, acb(a), acb(b), eval_limit=8 * ctx.prec, depth_limit=40)
        if not total.is_finite():
            raise Unavailable
        return total.real

    def _complex(self, t: Term, x: Term, z: Any, analytic: bool) -> Any:
        """The integrand near the real axis: finite only where analytic, and real on the axis."""
        if not t.has(x):
            return acb(self.value(t))
        if t is x:
            return z
        if t.op not in ("add", "mul", "pow", "log", "exp", "sin", "cos", "erf", "abs"):
            raise Unavailable
        u, *rest = (self._complex(a, x, z, analytic) for a in t.args)
        if t.op in ("add", "mul"):
            v = _OPERATIONS[t.op](u, *rest)
        elif t.op == "pow" and t.args[1].is_whole:
            v = u ** int(t.args[1].value.p)
        elif t.op in ("pow", "log"):
            if not u.real > 0:
                raise Unsure
            v = (u.log() * rest[0]).exp() if rest else u.log()
        else:
            v = u.real_abs(analytic) if t.op == "abs" else getattr(u, t.op)()
        if not v.is_finite():
            raise Unsure
        return v


def _power_sum(s: Any, first: int, last: int | None) -> Any:
    """The sum of ``i ** -s`` from ``first`` to ``last``, by Hurwitz's zeta function."""
    if last is None and sign(s - 1) <= 0:
        raise Undefined(None)
    if last is not None and sign(s - 1) == 0:
        return arb(last + 1).digamma() - arb(first).digamma()
    if not abs(s) < 1000:
        raise Unavailable
    return arb(s).zeta(arb(first)) - (0 if last is None else arb(s).zeta(arb(last + 1)))


def _product(first: Any, *rest: Any) -> Any:
    for factor in rest:
        first = first * factor
    return first


def _power(b: Any, e: Any) -> Any:
    if isinstance(e, fmpq):
        if isinstance(b, fmpq) and (exact := exact_power(b, e)) is not None:
            return exact
        if e.q == 1 and 0 <= e < 10**6:
            if e > 0 and arb(b).contains(0):  # Arb's own power gives nan here
                return arb(0, arb(b).abs_upper() ** int(e.p))
            return fmpq(1) if e == 0 else arb(b) ** int(e.p)
    if sign(b) == 0:
        if sign(e) < 0:
            raise Undefined
        return fmpq(int(sign(e) == 0))
    if b > 0:
        return b if isinstance(b, fmpq) and b == 1 else (arb(b).log() * e).exp()
    if (n := whole(e)) is None:
        raise Undefined
    return (-1) ** (n % 2) * _power(-b, e)


def _log(u: Any) -> Any:
    if u <= 0:
        raise Undefined
    if not u > 0:
        raise Unsure
    return arb(u - 1).log1p() if isinstance(u, fmpq) and abs(u - 1) < fmpq(1, 2) else arb(u).log()


def _asin(u: Any) -> Any:
    if abs(u) > 1:
        raise Undefined
    if not abs(u) <= 1:
        raise Unsure
    return arb(u).asin()


def _gamma(u: Any) -> Any:
    if isinstance(u, fmpq) and u.q == 1 and u <= _EXACT_FACTORIALS:
        if u <= 0:
            raise Undefined
        return fmpq(factorial(int(u.p) - 1))
    return arb(u).gamma()


def _binomial(n: Any, k: Any) -> Any:
    if isinstance(k, fmpq) and k.q == 1:
        if isinstance(n, fmpq) and n.q == 1 and n >= 0:
            k = min(k, n - k)
        if k < 0:
            return fmpq(0)
        if k <= _EXACT_FACTORIALS and (not isinstance(n, fmpq) or n.height_bits() * k < EXACT_BITS):
            return _product(fmpq(1), *((n - j) / (j + 1) for j in range(int(k.p))))
    if not (n > -1 and k > -1 and n - k > -1):
        raise Unavailable
    return (arb(n + 1).lgamma() - arb(k + 1).lgamma() - arb(n - k + 1).lgamma()).exp()


def _floor(u: Any) -> Any:
    if not isinstance(u, fmpq) and not abs(u) < arb(2) ** EXACT_BITS:
        raise Unavailable
    n = u.floor() if isinstance(u, fmpq) else u.floor().unique_fmpz()
    if n is None:
        raise Unsure
    return fmpq(n)


def _maximum(a: Any, b: Any) -> Any:
    return a if a >= b else b if b >= a else arb(a).max(arb(b))


def _real_roots(*coefficients: Any) -> list[Any]:
    """Arb certifies which roots are real, and keeps them apart if none is repeated."""
    p = fmpq_poly(list(coefficients))
    every: Any = (p // p.gcd(p.derivative())).complex_roots() if p.degree() > 0 else []
    return sorted((z.real for z, _ in every if z.imag.is_zero()), key=lambda r: r.mid())


def root_value(index: Any, *coefficients: Any) -> Any:
    """A real root of a polynomial, counted from the least."""
    if index not in range(len(roots := _real_roots(*coefficients))):
        raise Undefined
    return roots[int(index.p)]


def has_root(t: Term) -> bool:
    place, *coefficients = (a.value for a in t.args)
    return place in range(len(_real_roots(*coefficients)))


def _entire(name: str, at_zero: int) -> Any:
    return lambda u: fmpq(at_zero) if isinstance(u, fmpq) and u == 0 else getattr(arb(u), name)()


_OPERATIONS: dict[str, Any] = {
    **{
        name: _entire(name, int(name in ("exp", "cos")))
        for name in ("exp", "sin", "cos", "atan", "erf")
    },
    **{"add": lambda first, *rest: sum(rest, first), "mul": _product, "pow": _power},
    **{"log": _log, "asin": _asin, "gamma": _gamma, "binomial": _binomial, "floor": _floor},
    **{"abs": abs, "max": _maximum, "min": lambda a, b: -_maximum(-a, -b)},
    **{"pi": arb.pi, "euler": arb.const_euler, "root": root_value},
}


def truth(
    f: Term,
    point: Mapping[Term, Term] | None = None,
    reversed_sums: str | None = None,
    precisions: tuple[int, ...] = PRECISIONS,
) -> bool | None:
    """The truth of ``f`` at exact values of its variables. Raises Unsure if no precision tells."""
    for bits in precisions:
        with precision(bits):
            try:
                values = {x: Point({}).value(v) for x, v in (point or {}).items()}
                return Point(values, reversed_sums).truth(f)
            except (Unavailable, Undefined):
                break
            except Unsure:
                continue
    raise Unsure
