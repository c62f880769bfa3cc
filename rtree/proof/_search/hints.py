"""Guesses from SymPy: antiderivatives. Each is checked before it is used."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import sympy as sp
from sympy.integrals.manualintegrate import manualintegrate

from rtree.proof._core.algebra import canonical, polynomial_in
from rtree.proof._core.calculus import derivative
from rtree.proof._core.terms import (
    BINDERS,
    ONE,
    ZERO,
    Invalid,
    Term,
    add,
    cos,
    log,
    parts,
    sin,
    subterms,
    tidy,
)
from rtree.proof._reader import Reader, Unsupported
from rtree.proof._search.lemmas import FUNCTIONS

_SYMPY: dict[str, Callable[..., Any]] = {
    **{name: getattr(sp, name) for name in FUNCTIONS},
    **{"add": sp.Add, "mul": sp.Mul, "pow": sp.Pow, "abs": sp.Abs, "max": sp.Max, "min": sp.Min},
    **{"pi": lambda: sp.pi, "euler": lambda: sp.EulerGamma},
    **{"oo": lambda: sp.oo, "-oo": lambda: -sp.oo, "and": sp.And, "or": sp.Or},
    **{"ge": sp.Ge, "gt": sp.Gt, "eq": sp.Eq, "ne": sp.Ne},
    "root": lambda j, *c: sp.CRootOf(sp.Poly(c[::-1], sp.Symbol("x")), j),
}
_BINDERS = {"sum": sp.Sum, "product": sp.Product, "integral": sp.Integral}


def to_sympy(t: Term, symbols: dict[Term, Any]) -> Any:
    if t in symbols:
        return symbols[t]
    if t.op == "num":
        return sp.Rational(int(t.value.p), int(t.value.q))
    if t.op in _BINDERS:
        bound = {**symbols, t.args[0]: sp.Dummy("i")}
        x, body, low, high = (to_sympy(a, bound) for a in t.args)
        return _BINDERS[t.op](body, (x, low, high))
    if t.op == "ite":
        condition, then, otherwise = (to_sympy(a, symbols) for a in t.args)
        return sp.Piecewise((then, condition), (otherwise, True))
    if t.op not in _SYMPY:
        raise Unsupported(t.op)
    return _SYMPY[t.op](*(to_sympy(a, symbols) for a in t.args))


def _ask(routine: Callable[[Any, Any], Any], t: Term, x: Term, **flags: bool) -> Term | None:
    """Run a SymPy routine, with the parameters taken as positive."""
    opaque = [
        u for u in subterms(t) if u.op == "var" or (u.op in (*BINDERS, "ite") and not u.has(x))
    ]
    symbols = {u: sp.Symbol(f"p{j}", positive=True) for j, u in enumerate(opaque)}
    symbols[x] = sp.Symbol("x", **flags)
    try:
        answer = routine(to_sympy(t, symbols), symbols[x])
        if answer is None or answer.has(sp.Integral):
            return None
        answer = answer.replace(lambda e: e.is_Piecewise, _generic_branch)
        return tidy(Reader().term(answer, scope={symbol: u for u, symbol in symbols.items()}))
    except (
        Unsupported,
        Invalid,
        NotImplementedError,
        sp.PolynomialError,
        TypeError,
        ValueError,
        AttributeError,
    ):
        return None


def _generic_branch(piecewise: Any) -> Any:
    return next(
        (e for e, condition in piecewise.args if not condition.has(sp.Eq)), piecewise.args[-1][0]
    )


@lru_cache(maxsize=500)
def antiderivative(f: Term, x: Term) -> Term | None:
    if (polynomial := polynomial_in(f, x)) is not None:
        return add(*(c * x ** (j + 1) / (j + 1) for j, c in enumerate(polynomial)))
    for form in (f, canonical(f), _expanded(f)):
        pieces = [_simple_antiderivative(p, x) for p in parts(form, "add")]
        if all(pieces):
            return add(*pieces)  # type: ignore[arg-type]
    if f.size > 80:
        return None
    special = any(u.op in ("exp", "log") and u.has(x) for u in subterms(f))
    return _ask(
        _integrate if special else lambda e, y: sp.integrate(e, y, meijerg=False), f, x, real=True
    )


def _expanded(f: Term) -> Term:
    top = [p for p in parts(canonical(f), "mul") if p.op == "add"]
    return add(*(s * canonical(f) / top[0] for s in top[0].args)) if len(top) == 1 else f


def _integrate(e: Any, x: Any) -> Any:
    answer = manualintegrate(sp.powsimp(e), x)
    return sp.integrate(e, x, risch=True) if answer.has(sp.Integral) else answer


def _simple_antiderivative(f: Term, x: Term) -> Term | None:
    """For a power of x times a power, an exponential or a logarithm of a linear function."""
    factors = [p for p in parts(f, "mul") if p.has(x)]
    if not factors:
        return f * x
    monomial = next((p for p in factors if (polynomial_in(p, x) or [ONE])[0] is ZERO), None)
    if len(factors) == 2 and monomial and monomial.size < 6:  # by parts
        other = f / monomial
        once = _simple_antiderivative(other, x)
        if once is None or any(u.op == "log" and u.has(x) for u in subterms(once)):
            return None
        rest = _simple_antiderivative(derivative(monomial, x) * once, x)
        return None if rest is None else monomial * once - rest
    if len(factors) > 1:
        return None
    b, e = factors[0].args if factors[0].op == "pow" else (factors[0], ONE)
    inner = b.args[0] if b.op in ("exp", "sin", "cos", "log") else e if e.has(x) else b
    line = polynomial_in(inner, x)
    if line is None or len(line) != 2 or (b.has(x) and e.has(x)):
        return None
    if b.op == "exp" or e.has(x):
        return f / canonical(line[1] * (e if b.op == "exp" else log(b)))
    if inner is b:
        return f / factors[0] * (log(b) if e is -ONE else b ** (e + 1) / (e + 1)) / line[1]
    primitive = {"sin": -cos(inner), "cos": sin(inner), "log": inner * (b - 1)}[b.op]
    return f / b * primitive / line[1] if e is ONE else None
