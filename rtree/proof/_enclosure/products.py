"""Long products of a rational function of the index, through the log-gamma function."""

from __future__ import annotations

from itertools import zip_longest
from typing import Any

from flint import acb, arb, fmpq, fmpq_poly

from rtree.proof._core.numbers import Point, Unavailable, Unsure, sign
from rtree.proof._core.terms import Term, var

MAX_DEGREE = 24
Polynomial = list[Any]  # rationals or balls, the constant first
_ONE = fmpq(1)


def long_product(point: Point, i: Term, body: Term, first: int, last: int) -> Any:
    if not body.has(i):
        return _power(point.value(body), last - first + 1)
    if body.op == "mul":
        total = _ONE
        for factor in body.args:
            total = total * long_product(point, i, factor, first, last)
        return total
    if (n := _whole_exponent(point, i, body)) is not None:
        return _power(long_product(point, i, body.args[0], first, last), n)
    above, below = (_of_polynomial(p, first, last) for p in _fraction(point, i, body))
    return above * _power(below, -1)


def _power(base: Any, exponent: int) -> Any:
    b, e = var("base"), var("exponent")
    return Point({b: base, e: fmpq(exponent)}).value(Term("pow", (b, e)))


def _whole_exponent(point: Point, i: Term, t: Term) -> int | None:
    if t.op != "pow" or t.args[1].has(i):
        return None
    e = point.value(t.args[1])
    return int(e.p) if isinstance(e, fmpq) and e.q == 1 else None


def _fraction(point: Point, i: Term, t: Term) -> tuple[Polynomial, Polynomial]:
    """Nothing is cancelled, so the denominator is zero wherever the term is undefined."""
    if not t.has(i):
        return [point.value(t)], [_ONE]
    if t is i:
        return [fmpq(0), _ONE], [_ONE]
    above, below = [fmpq(int(t.op != "add"))], [_ONE]
    if t.op in ("add", "mul"):
        for p, q in (_fraction(point, i, a) for a in t.args):
            above = _plus(_times(above, q), _times(p, below)) if t.op == "add" else _times(above, p)
            below = _times(below, q)
        return above, below
    n = _whole_exponent(point, i, t)
    if not n or abs(n) > MAX_DEGREE:
        raise Unavailable
    p, q = _fraction(point, i, t.args[0])
    if n < 0:
        p, q = _times(q, q), _times(p, q)
    for _ in range(abs(n)):
        above, below = _times(above, p), _times(below, q)
    return above, below


def _plus(p: Polynomial, q: Polynomial) -> Polynomial:
    return [a + b for a, b in zip_longest(p, q, fillvalue=0)]


def _times(p: Polynomial, q: Polynomial) -> Polynomial:
    if len(p) + len(q) - 2 > MAX_DEGREE:
        raise Unavailable
    total: Polynomial = []
    for degree, a in enumerate(p):
        total = _plus(total, [fmpq(0)] * degree + [a * b for b in q])
    return total


def _of_polynomial(p: Polynomial, first: int, last: int) -> Any:
    while len(p) > 1 and sign(p[-1]) == 0:
        p = p[:-1]
    total = _power(p[-1], last - first + 1)
    for root, multiplicity in _roots(p):
        if isinstance(root, acb):  # its conjugate cancels the phase
            factor = ((last + 1 - root).lgamma() - (first - root).lgamma()).real.exp()
        else:
            factor = _rising(first - root, last - first + 1)
        total = total * factor**multiplicity
    return total


def _roots(p: Polynomial) -> list[tuple[Any, int]]:
    if len(p) <= 2:
        return [(-p[0] / p[1], 1)] if p[1:] else []
    if not all(isinstance(c, fmpq) for c in p):
        raise Unavailable
    roots: list[tuple[Any, int]] = []
    factor: Any
    for factor, n in fmpq_poly(p).factor()[1]:
        if factor.degree() == 1:
            roots.append((-factor[0] / factor[1], n))
        else:
            roots += [(z.real if z.imag.is_zero() else z, n) for z, _ in factor.complex_roots()]
    return roots


def _rising(x: Any, count: int) -> Any:
    """x (x + 1) ... (x + count - 1)."""
    if sign(x) > 0:
        return (arb(x + count).lgamma() - arb(x).lgamma()).exp()
    if sign(x + count - 1) < 0:
        return (-1) ** (count % 2) * _rising(1 - x - count, count)
    if isinstance(x, fmpq) and x.q == 1:
        return fmpq(0)
    if arb(x).contains_integer() or (negatives := arb(-x).ceil().unique_fmpz()) is None:
        raise Unsure
    return _rising(x, int(negatives)) * _rising(x + negatives, count - int(negatives))
