"""Instances of laws that may help z3 with the atoms of a goal, the cheapest first."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, permutations

from flint import fmpq

from rtree.proof._core.algebra import coefficients
from rtree.proof._core.numbers import Point, Undefined, Unsure, precision
from rtree.proof._core.rules import Use
from rtree.proof._core.terms import (
    HALF,
    ONE,
    ZERO,
    Term,
    both,
    exp,
    ge,
    gt,
    log,
    num,
    subterms,
)
from rtree.proof._search.sampling import rational, simplest

_MAX_PAIRS = 7
FUNCTIONS = ("exp", "log", "sin", "cos", "atan", "asin", "erf", "gamma", "binomial", "floor")
_OPAQUE = (*FUNCTIONS, "pi", "euler", "root", "sum", "product", "integral")


def opaque_terms(*formulas: Term) -> list[Term]:
    """The subterms whose meaning z3 does not know in full."""
    return [
        t
        for t in subterms(*formulas)
        if t.op in _OPAQUE
        or (t.op == "pow" and not (t.args[1].is_whole and abs(t.args[1].value) <= 400))
    ]


@lru_cache(maxsize=2000)
def enclosure(t: Term, digits: int) -> tuple[Use, ...]:
    try:
        with precision(4 * digits + 64):
            v = Point({}).value(t)
            if isinstance(v, fmpq):
                return (("ball arithmetic", (both(ge(t, num(v)), ge(num(v), t)),)),)
            low, high = rational(v.lower()), rational(v.upper())
            slack = max(abs(low), abs(high), high - low) / 10**digits
    except (Undefined, Unsure):
        return ()
    if slack.height_bits() > 20_000:
        return ()
    below, above = simplest(low - 2 * slack, low - slack), simplest(high + slack, high + 2 * slack)
    return (("ball arithmetic", (both(gt(t, num(below)), gt(num(above), t)),)),)


def tiers(terms: list[Term], relations: list[Term], wide: bool) -> Iterator[list[Use]]:
    moving = [t for t in terms if t.free]
    constants = [t for t in terms if not t.free and (t.op != "pow" or t.args[1] is not HALF)]
    yield [
        *(u for t in moving for u in _signs(t)),
        *(u for t in constants for u in enclosure(t, 2)),
    ]
    few = terms[-3 * _MAX_PAIRS :]
    pairs = [u for a, b in combinations(few, 2) if a.free or b.free for u in _pair(a, b)]
    yield [*(u for t in moving for u in _order(t)), *pairs]
    yield [
        *(u for t in moving for u in _tangents(t)),
        *_thresholds(terms, relations),
        *_binomial_terms(terms),
    ]
    for digits in (12, 100) if wide else (12,):
        yield [u for t in constants for u in enclosure(t, digits)]
    if not wide:
        return
    for op, law in (("exp", "exp lies above its tangents"), ("log", "log lies below its tangents")):
        alike = [t.args[0] for t in terms if t.op == op and t.free]
        yield [(law, pair) for pair in permutations(alike if len(alike) <= 4 else [], 2)]


def _signs(t: Term) -> Iterator[Use]:
    single = {"exp": "exp is positive", "gamma": "gamma is positive", "erf": "range of erf"}
    if t.op in single:
        yield single[t.op], t.args
    elif t.op == "log":
        yield "log is increasing", (t.args[0], ONE)
    elif t.op in ("sin", "cos"):
        yield "range of sin and cos", (t,)
    elif t.op == "pow" and t.args[1] is not HALF:
        yield "sign of a power", t.args
    elif t.op == "binomial":
        yield "binomials count subsets", t.args


def _order(t: Term) -> Iterator[Use]:
    if t.op in ("exp", "atan", "asin", "erf"):
        yield f"{t.op} is increasing", (t.args[0], ZERO)
    if t.op in ("atan", "asin"):
        yield "inverse function", (t,)
    elif t.op in ("sin", "cos"):
        yield "Pythagoras", t.args
        yield "signs of sin and cos", t.args
    elif t.op == "gamma":
        yield "factorials are positive integers", t.args
    elif t.op == "pow" and (t.args[1].op != "num" or t.args[1].value.q > 24 or t.args[1].is_whole):
        b, e = t.args
        yield "powers are monotone in the exponent", (b, e, ZERO)
        yield "powers are monotone in the exponent", (b, e, ONE)
        yield "size of a power", t.args
        yield "integer powers", t.args


def _tangents(t: Term) -> Iterator[Use]:
    if t.op in ("exp", "log"):
        law, centre = (
            ("exp lies above its tangents", ZERO)
            if t.op == "exp"
            else ("log lies below its tangents", ONE)
        )
        yield law, (t.args[0], centre)
        yield law, (centre, t.args[0])
    elif t.op in ("sin", "cos"):
        yield "sin and cos have slope at most 1", (t, ZERO)


def _binomial_terms(terms: list[Term]) -> Iterator[Use]:
    for n, k in (t.args for t in terms if t.op == "binomial" and t.free):
        a, b = (
            [t.args[0] for t in terms if t.op == "pow" and t.args[1] is e] or [ONE]
            for e in (k, n - k)
        )
        yield "one term of the binomial theorem", (n, k, a[0], b[0])


def _pair(a: Term, b: Term) -> Iterator[Use]:
    if {a.op, b.op} == {"exp", "log"}:
        e, logarithm = (a, b) if a.op == "exp" else (b, a)
        yield "exp is increasing", (e.args[0], logarithm)
    if a.op != b.op:
        return
    u, v = a.args[0], b.args[0]
    if a.op in ("exp", "log", "atan", "asin", "erf", "sin"):
        yield f"{a.op} is increasing", (u, v)
    elif a.op == "cos":
        yield "-cos is increasing", (u, v)
    elif a.op == "gamma":
        yield "gamma is increasing from 2", (u, v)
    elif a.op == "pow" and a.args[1] is b.args[1]:
        yield "powers are monotone in the base", (u, v, a.args[1])
    elif a.op == "pow" and u is v:
        yield "powers are monotone in the exponent", (u, a.args[1], b.args[1])
    if a.op in ("sin", "cos"):
        yield "sin and cos have slope at most 1", (a, v)
    elif a.op in ("gamma", "binomial", "pow", "floor") or (
        a.args[:2] == b.args[:2] and len(a.args) == 4
    ):
        yield "equal arguments", (a, b)


def _thresholds(terms: list[Term], relations: list[Term]) -> list[Use]:
    """Monotonicity against the values with which the relations compare an atom or its argument."""

    found: list[Use] = []
    for t in terms:
        if t.op not in ("exp", "log") or not t.free:
            continue
        for relation in relations:
            for subject in (t, t.args[0]):
                line = coefficients(relation.gap, subject)
                if line and len(line) == 2:
                    level = -line[0] / line[1]
                    level = (
                        level if subject is not t else log(level) if t.op == "exp" else exp(level)
                    )
                    if level.size <= 25 and t not in subterms(level):
                        found.append((f"{t.op} is increasing", (t.args[0], level)))
    return found[:12]
