"""Terms as plain text."""

from __future__ import annotations

import re

from rtree.proof._core.terms import (
    BINDERS,
    DECLARED,
    JOINT,
    ONE,
    ZERO,
    Term,
    body_at,
    coefficient,
    fresh,
    num,
    parts,
    var,
)

_INFIX = {"ge": ">=", "gt": ">", "eq": "=", "ne": "!="}
_NAMES = {"euler": "EulerGamma", "abs": "Abs", "max": "Max", "min": "Min"}
_FORMULA, _SUM, _PRODUCT, _POWER, _ATOM = range(5)


def text(t: Term, context: int = _FORMULA) -> str:
    """``t`` in Python's notation, in brackets if its context binds more tightly."""
    written, strength = _write(t)
    return f"({written})" if strength < context else written


def label(name: str) -> str:
    """A name without its flags and fingerprint."""
    return re.sub(r"\|[^|]*\|[0-9a-f]{32}", "", name)


def _unused(stem: str, t: Term) -> Term:
    """A variable that looks like none of those in ``t``."""
    return fresh(stem, *(var(label(name)) for name in t.free))


def _digits(n: object) -> str:
    digits = str(n)
    if len(digits) > 7 and digits.rstrip("0") == "1":
        return f"10**{len(digits) - 1}"
    return digits if len(digits) <= 60 else f"{digits[:12]}...({len(digits)} digits)"


def _write(t: Term) -> tuple[str, int]:
    a = t.args
    if t.op == "num":
        p, q = t.value.p, t.value.q
        written = "-" * int(p < 0) + _digits(abs(p)) + ("" if q == 1 else f"/{_digits(q)}")
        return written, _SUM if p < 0 else _ATOM if written.isdigit() else _PRODUCT
    if t.op == "var":
        return label(t.value), _ATOM
    if t.op in (*DECLARED, "mean") or is_indicator(t):
        return _probability(t), _ATOM
    if t.op == "add":
        ordered = sorted(a, key=lambda s: (coefficient(s)[0] < 0, s.op == "num"))
        return " + ".join(text(s, _SUM) for s in ordered).replace("+ -", "- "), _SUM
    if t.op == "mul" or _is_reciprocal(t):
        return _quotient(t)
    if t.op == "pow":
        if a[1] is num(1, 2):
            return f"sqrt({text(a[0])})", _ATOM
        return f"{text(a[0], _ATOM)}**{text(a[1], _ATOM)}", _POWER
    if t.op in _INFIX:
        return f"{text(a[0])} {_INFIX[t.op]} {text(a[1])}", _SUM
    if t.op in ("and", "or", "implies"):
        return f" {t.op} ".join(text(f, _SUM) for f in a), _FORMULA
    if t.op in ("integer", "converges"):
        return f"{text(a[0])} {'is an integer' if t.op == 'integer' else 'converges'}", _SUM
    if t.op == "block":
        return (text(a[0]) if len(a) == 1 else f"({', '.join(map(text, a))})"), _ATOM
    if t.op in JOINT:
        given = f" given {text(a[0])}" if a[0].args else ""
        words = "independent" if t.op == "independent" else "identically distributed"
        return f"{', '.join(map(text, a[1:]))} are {words}{given}", _FORMULA
    if t.op in ("limit", "eventually"):
        n = _unused("n", t)
        if t.op == "limit":
            return f"Limit({text(body_at(t, n))}, {n.value}, oo)", _ATOM
        return f"for all large {n.value}, {text(body_at(t, n))}", _FORMULA
    if t.op in BINDERS:
        x = _unused("t" if t.op in ("integral", "forall") else "i", t)
        if t.op == "forall":
            return f"for all {x.value}, {text(body_at(t, x))}", _FORMULA
        limits = ", ".join(map(text, (x, *a[2:])))
        return f"{t.op.title()}({text(body_at(t, x))}, ({limits}))", _ATOM
    if t.op == "ite":
        return f"{text(a[1], _SUM)} if {text(a[0])} else {text(a[2])}", _FORMULA
    if t.op == "root":
        polynomial = sum((c * var("t") ** j for j, c in enumerate(a[1:])), num(0))
        return f"CRootOf({text(polynomial)}, {text(a[0])})", _ATOM
    name = _NAMES.get(t.op, t.op)
    return (f"{name}({', '.join(map(text, a))})" if a else name), _ATOM


def is_indicator(t: Term) -> bool:
    return t.op == "ite" and t.args[1:] == (ONE, ZERO)


def _probability(t: Term) -> str:
    if t.op == "ite":
        return f"1{{{text(t.args[0])}}}"
    if t.op == "mean":
        body, *given = t.args
        bar = " | " + ", ".join(map(text, given)) if given else ""
        return f"P({text(body.args[0])}{bar})" if is_indicator(body) else f"E[{text(body)}{bar}]"
    if t.op == "apply":
        return f"{label(t.value)}({', '.join(map(text, t.args))})"
    return label(t.value) + (f"[{', '.join(map(text, t.args[3:]))}]" if t.args[3:] else "")


def _is_reciprocal(t: Term) -> bool:
    return t.op == "pow" and t.args[1].op == "num" and t.args[1].value < 0


def _quotient(t: Term) -> tuple[str, int]:
    c, rest = coefficient(t)
    factors = parts(rest, "mul")
    above = [num(abs(c.p)), *(f for f in factors if not _is_reciprocal(f))]
    below = [num(c.q), *(f.args[0] ** -f.args[1] for f in factors if _is_reciprocal(f))]
    above, below = ([f for f in side if f is not ONE] for side in (above, below))
    written = "*".join(text(f, _POWER if f.op != "num" else _PRODUCT) for f in above) or "1"
    if len(below) == 1:
        written += "/" + text(below[0], _POWER)
    elif below:
        written += "/(" + "*".join(text(f, _PRODUCT) for f in below) + ")"
    return ("-" + written, _SUM) if c < 0 else (written, _PRODUCT)
