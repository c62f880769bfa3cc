"""Rewriting a goal so that its atoms are as few and as independent as they can be."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from flint import fmpq, fmpz

from rtree.proof._core.algebra import canonical, with_canonical_arguments
from rtree.proof._core.terms import (
    CHOICES,
    HALF,
    ONE,
    PI,
    ZERO,
    Invalid,
    Term,
    branches,
    coefficient,
    gt,
    num,
    parts,
    subterms,
)
from rtree.proof._search import integral_forms, sums
from rtree.proof._search.equations import dependencies, factorise, occurrences
from rtree.proof._search.path import Path
from rtree.proof._search.sampling import nearby, samples, sign_at, signs, value

_MAX_REWRITES = 80
_MAX_MULTIPLE = 24


def normalise(path: Path, depth: int) -> None:
    tried: set[Term] = set()
    for _ in range(_MAX_REWRITES):
        if path.goal.claim.op in ("true", "false"):
            return
        terms = list(subterms(path.goal.claim, *path.goal.facts))
        for t in terms:
            if t not in tried and t.op in _METHODS:
                tried.add(t)
                if _attempt(path, t, depth):
                    tried.discard(t)
                    break
        else:
            if not any(
                method(path, terms)
                for method in (
                    _shift_gammas,
                    sums.align,
                    _relate_exps,
                    _relate_powers,
                    _relate_angles,
                )
            ):
                return


def _attempt(path: Path, t: Term, depth: int) -> bool:
    try:
        if (
            t.op != "ite"
            and (plain := with_canonical_arguments(t)) is not t
            and not (t.op == "pow" and t.args[1].is_whole)
            and t.op not in ("sum", "product", "integral")
            and path.rewrite("algebra", t, plain)
        ):
            return True
        return _METHODS[t.op](path, t, depth)
    except Invalid:
        return False


def _choice(path: Path, t: Term, depth: int) -> bool:
    condition = branches(t)[0]
    seen = (
        {False, True}
        if condition.op != "ge" or t.op == "ite"
        else {s > 0 for s in signs(path.goal, condition.gap) if s}
    )
    return any(
        path.rewrite("the branch that applies", t, first)
        for first in (True, False)
        if seen != {not first}
    )


def _floor(path: Path, t: Term, depth: int) -> bool:
    u = t.args[0]
    values = [nearby(value(u, p)) for p in samples(path.goal.facts, u)]
    levels = {v.floor() for v in values if v is not None}
    if len(levels) == 1 and path.rewrite("floor", u, num(levels.pop())):
        return True
    whole = u - _constant(u) + num(_constant(u).value.floor())
    return path.rewrite("floor", u, whole)


def _constant(t: Term) -> Term:
    return next((p for p in parts(t, "add") if p.op == "num"), ZERO)


def positive_factors(path: Path, u: Term) -> list[Term] | None:
    """``u`` as (exponent, base, exponent, base, ...), with bases that look positive."""
    constant, factors = factorise(u)
    found, rest = [], ONE
    for f, e in factors:
        seen = signs(path.goal, f) - {None}
        side = -1 if -1 in seen else 1
        if -side not in seen and path.shows(gt(side * f, 0)):
            constant *= side ** abs(e)
            found += (
                [num(e), side * f]
                if f.op != "pow" or f.args[1].op != "num"
                else [e * f.args[1], f.args[0]]
            )
        else:
            rest *= f**e
    if rest is not ONE:
        found += [ONE, canonical(rest if constant > 0 else -rest)]
    elif constant <= 0:
        return None
    return [*_prime_factors(abs(constant)), *found]


def _prime_factors(c: Any) -> list[Term]:
    found = []
    for n, side in ((c.p, 1), (c.q, -1)):
        small = n.bit_length() <= 60
        for p, e in n.factor() if small else n.factor_smooth(10):
            found += [num(side * e), num(p)]
    return found


def _log(path: Path, t: Term, depth: int) -> bool:
    u = t.args[0]
    if u.op == "pow" and path.rewrite("log of a product", u, *u.args[::-1]):
        return True
    factors = positive_factors(path, u)
    return (
        factors is not None
        and factors != [ONE, u]
        and path.rewrite("log of a product", u, *factors)
    )


def _power(path: Path, t: Term, depth: int) -> bool:
    b, e = t.args
    if e.is_whole and abs(e.value) <= 400:
        return False
    if (
        b.op == "pow"
        and not (b.args[1].is_whole and b.args[1].value < 0)
        and path.rewrite("power of a power", *b.args, e)
    ):
        return True
    radical = e.op == "num" and 1 < e.value.q <= 24
    positive = signs(path.goal, b) <= {1, None}
    if (
        positive
        and (not radical or occurrences(("exp",), b))
        and path.rewrite("power of a positive base", b, e)
    ):
        return True
    if not radical and not positive and b.op == "num" and b is not -ONE and b.value < 0:
        return path.rewrite("power of a product", b, e, ONE, -ONE, ONE, -b)
    if b is -ONE:
        return any(path.rewrite("power of a negative base", b, e, even) for even in (True, False))
    constant, factors = factorise(b)
    weighted = []
    for f, multiplicity in factors:
        side = -1 if signs(path.goal, f) <= {-1, 0, None} else 1
        constant *= side ** abs(multiplicity)
        if radical and multiplicity % 2 == 0 and signs(path.goal, f) >= {-1, 1}:
            f = Term("abs", (f,))
        weighted += [num(multiplicity), side * f]
    weighted += (
        _prime_factors(constant)
        if constant > 0 and radical
        else [ONE, num(constant)]
        if constant != 1
        else []
    )
    return weighted != [ONE, b] and path.rewrite("power of a product", b, e, *weighted)


def _gamma(path: Path, t: Term, depth: int) -> bool:
    u = t.args[0]
    if u.op == "num" and u.value.q == 2 and u.value > 1:
        return path.rewrite("recurrence of gamma", u, u - HALF)
    return u.op == "num" and path.rewrite("value of gamma", u)


def _binomial(path: Path, t: Term, depth: int) -> bool:
    laws = ("binomial as a polynomial", "binomial as factorials", "binomial out of range")
    return any(path.rewrite(law, *t.args) for law in laws)


def _angle(path: Path, t: Term, depth: int) -> bool:
    multiple = canonical(t.args[0] / PI)
    if multiple.op == "num":
        return path.rewrite("exact angle", t, 12 * multiple)
    return PI not in subterms(multiple) and path.rewrite("multiple of pi", t, multiple)


def _inverse_angle(path: Path, t: Term, depth: int) -> bool:
    if t.free:
        u = t.args[0]
        return all(coefficient(p)[0] < 0 for p in parts(u, "add")) and path.rewrite(
            "symmetry", t, -u
        )
    close = (j for j in range(-6, 7) if sign_at(t - j * PI / 12) == 0)
    return t.op != "erf" and any(
        path.rewrite("inverse of an angle", t, j * PI / 12, depth=1) for j in close
    )


def _integral(path: Path, t: Term, depth: int) -> bool:
    forms = integral_forms.rewritings(path, t, depth, normalise)
    return any(path.rewrite(r.law, *r.args, depth=r.depth) for r in forms)


def _offsets(terms: list[Term]) -> list[tuple[Term, Term]]:
    """Pairs (u, v) of the terms where u - v is a positive integer, and v is the least such."""
    found = []
    for u in terms:
        lower = [(-(u - v).value, v) for v in terms if (u - v).is_whole and (u - v).value > 0]
        found += [(u, min(lower)[1])] if lower else []
    return found


def _shift_gammas(path: Path, terms: list[Term]) -> bool:
    arguments = [t.args[0] for t in terms if t.op == "gamma"]
    return any(path.rewrite("recurrence of gamma", u, u - v) for u, v in _offsets(arguments))


def _over_basis(preferred: list[Term], terms: list[Term]) -> dict[Term, list[Term]]:
    """Terms as (multiple, basis element, ...), with whole multiples except of the preferred."""
    order = sorted(
        terms,
        key=lambda u: (len(parts(u, "add")), coefficient(u)[1].size, coefficient(u)[0] < 0, u),
    )
    try:
        found = dependencies(list(dict.fromkeys([*preferred, *order])))
    except Invalid:
        return {}
    found = {u: found.get(u, [(fmpq(1), u)]) for u in terms}
    scale: dict[Term, Any] = {}
    for combination in found.values():
        for c, v in combination:
            scale[v] = fmpz(1) if v in preferred else scale.get(v, fmpz(1)).lcm(c.q)
    return {
        u: [x for c, v in combination for x in (num(c * scale[v]), v / num(scale[v]))]
        for u, combination in found.items()
        if all(
            max(abs((c * scale[v]).p), c.q if v.op == "log" else 1) <= _MAX_MULTIPLE
            for c, v in combination
            if v is not PI
        )
    }


def _relate_exps(path: Path, terms: list[Term]) -> bool:
    arguments = [t.args[0] for t in terms if t.op == "exp"]
    if not arguments:
        return False
    logs = occurrences(("log",), *arguments)
    pure = [p for u in arguments if u.op == "add" for p in u.args if p.op == "num"]
    offsets = [ONE] if pure and _offsets(arguments) else []
    found = _over_basis(logs, list(dict.fromkeys([*offsets, *arguments])))
    return any(
        path.rewrite("exp of a sum", u, *w)
        for u, w in found.items()
        if w != [ONE, u] and u in arguments
    )


def _relate_powers(path: Path, terms: list[Term]) -> bool:
    """Powers of one base that is not known to be positive."""
    powers = [t.args for t in terms if t.op == "pow" and t.args[1].op != "num"]
    for b in dict.fromkeys(b for b, _ in powers):
        exponents = [e for base, e in powers if base is b]
        for e, v in _offsets(exponents):
            if path.rewrite("sum of exponents", b, e, ONE, v, e - v, ONE):
                return True
        for e, weighted in _over_basis([ONE], exponents).items():
            if weighted != [ONE, e] and path.rewrite("sum of exponents", b, e, *weighted):
                return True
    return False


def _relate_angles(path: Path, terms: list[Term]) -> bool:
    waves = [t for t in terms if t.op in ("sin", "cos") and t.free]
    found = _over_basis([PI], list(dict.fromkeys(t.args[0] for t in waves))) if waves else {}
    for t in reversed(waves):
        u = t.args[0]
        if (weighted := found.get(u)) in (None, [ONE, u]) or not weighted:
            continue
        c, v = weighted[:2]
        if len(weighted) == 2 and c.value < 0:
            done = path.rewrite("symmetry", t, -u)
        else:
            part = c * v if len(weighted) > 2 else num((c.value / 2).floor()) * v
            done = path.rewrite("addition formula", t, canonical(part), canonical(u - part))
        if done:
            return True
    return False


_METHODS: dict[str, Callable[[Path, Term, int], bool]] = {
    **dict.fromkeys(CHOICES, _choice),
    **dict.fromkeys(("sin", "cos"), _angle),
    **dict.fromkeys(("atan", "asin", "erf"), _inverse_angle),
    **dict.fromkeys(("sum", "product"), sums.evaluate),
    **{"floor": _floor, "log": _log, "pow": _power, "gamma": _gamma, "binomial": _binomial},
    **{"exp": lambda path, t, depth: False, "integral": _integral},
}
