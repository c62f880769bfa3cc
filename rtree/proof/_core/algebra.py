"""Rational functions over the rationals, with every other term as an unknown (an atom)."""

from __future__ import annotations

from functools import lru_cache
from math import comb
from typing import Any

from flint import fmpq_mpoly_ctx

from rtree.proof._core.terms import RELATIONS, ZERO, Invalid, Term, add, mul, num, power, rebuild

MAX_DEGREE = 400
MAX_MONOMIALS = 5000


class ZeroDivision(Invalid):
    """A denominator is identically zero."""


@lru_cache(maxsize=50_000)
def atoms(t: Term) -> frozenset[Term]:
    if t.op == "num":
        return frozenset()
    if t.op in ("add", "mul"):
        return frozenset().union(*map(atoms, t.args))
    if not _expands(t):
        return frozenset([t])
    base, e = t.args[0], t.args[1].value
    root = [] if e.q == 1 else [_root(t)]
    return frozenset(root) | (atoms(base) if e.floor() != 0 else frozenset())


def _root(t: Term) -> Term:
    return Term("pow", (t.args[0], num(1, t.args[1].value.q)))


def _expands(t: Term) -> bool:
    if t.op != "pow" or t.args[1].op != "num" or t.args[1].value.q > MAX_DEGREE:
        return False
    degree = abs(int(t.args[1].value.floor()))
    return degree <= MAX_DEGREE and comb(degree + len(atoms(t.args[0])), degree) <= MAX_MONOMIALS


class Ring:
    """The polynomials in the atoms of some terms."""

    def __init__(self, *terms: Term) -> None:
        self.atoms: list[Term] = sorted(frozenset().union(*map(atoms, terms)))
        self._context = fmpq_mpoly_ctx.get(("x", max(1, len(self.atoms))), "lex")
        self._one = self._context.constant(1)
        self._done = {
            a: (g, self._one) for a, g in zip(self.atoms, self._context.gens(), strict=False)
        }

    def fraction(self, t: Term) -> tuple[Any, Any]:
        """Numerator and denominator in lowest terms; the latter is not 0 where ``t`` is defined."""
        if t not in self._done:
            top, bottom = self._unreduced(t)
            if bottom.is_zero():
                raise ZeroDivision
            if not bottom.is_one():
                common = top.gcd(bottom)
                top, bottom = top / common, bottom / common
                scale = bottom.leading_coefficient()
                top, bottom = top / scale, bottom / scale
            self._done[t] = top, bottom
        return self._done[t]

    def _unreduced(self, t: Term) -> tuple[Any, Any]:
        if t.op == "num":
            return self._context.constant(t.value), self._one
        if t.op == "pow":
            e = t.args[1].value
            whole = int(e.floor())
            top, bottom = self.fraction(t.args[0]) if whole else (self._one, self._one)
            top, bottom = (
                (top**whole, bottom**whole) if whole >= 0 else (bottom**-whole, top**-whole)
            )
            return top * (self._done[_root(t)][0] ** int(e.p % e.q) if e.q != 1 else 1), bottom
        top, bottom = self.fraction(t.args[0])
        for p, q in map(self.fraction, t.args[1:]):
            if t.op == "mul":
                top, bottom = top * p, bottom * q
            else:
                common = bottom.gcd(q)
                top, bottom = top * (q / common) + p * (bottom / common), bottom * (q / common)
        return top, bottom

    def term(self, polynomial: Any) -> Term:
        return add(
            *(
                mul(
                    num(c),
                    *(power(a, int(e)) for a, e in zip(self.atoms, exponents, strict=False) if e),
                )
                for exponents, c in polynomial.terms()
            )
        )


@lru_cache(maxsize=50_000)
def canonical(t: Term) -> Term:
    """``t`` as one expanded fraction, and so too the arguments of its atoms."""
    t = with_canonical_arguments(t)
    for _ in range(4):  # multiplying roots together can expose more to expand
        ring = Ring(t)
        top, bottom = ring.fraction(t)
        previous, t = t, ring.term(top) / ring.term(bottom)
        if t is previous or not any(a.op == "pow" for a in ring.atoms):
            break
    return t


@lru_cache(maxsize=50_000)
def with_canonical_arguments(t: Term) -> Term:
    if not t.args or t.op == "root":
        return t
    if t.op in RELATIONS:
        return rebuild(t, (canonical(t.gap), ZERO))
    opaque = t.op in _FUNCTIONS or (t.op == "pow" and not t.args[1].is_whole)
    return rebuild(t, map(canonical if opaque else with_canonical_arguments, t.args))


_FUNCTIONS = (
    *("exp", "log", "sin", "cos", "atan", "asin", "erf", "gamma", "binomial", "floor"),
    *("abs", "max", "min", "sum", "product", "integral", "maximum", "apply"),
)


def same(a: Term, b: Term) -> bool:
    """Whether ``a`` equals ``b`` by algebra alone, wherever both are defined."""
    return a is b or canonical(a - b) is ZERO


@lru_cache(maxsize=20_000)
def coefficients(t: Term, atom: Term) -> list[Term] | None:
    """The coefficients of ``t`` as a polynomial in one atom, constant first; else None."""
    ring = Ring(t, atom)
    top, bottom = ring.fraction(t)
    if atom not in ring.atoms or bottom.degrees()[index := ring.atoms.index(atom)] > 0:
        return None
    found, generator = [], ring.fraction(atom)[0]
    for _ in range(max(0, top.degrees()[index]) + 1):
        top, remainder = divmod(top, generator)
        found.append(ring.term(remainder) / ring.term(bottom))
    return found


def polynomial_in(t: Term, x: Term) -> list[Term] | None:
    """As ``coefficients``, but only if none of them depends on the variable ``x``."""
    found = coefficients(t, x)
    return None if found is None or any(c.has(x) for c in found) else found
