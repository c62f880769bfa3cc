"""What the form of a term suggests: its unknowns, its range, and whether it is an integer."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache

from rtree.proof._core.flags import flag_names
from rtree.proof._core.terms import (
    BINDERS,
    INFINITE,
    MODAL,
    Term,
    absolute,
    add,
    mul,
    num,
    subterms,
)

OPAQUE = ("random", "apply", "maximum", "limit", "eventually", *MODAL)
End = Fraction | float  # the floats are the two infinities
Bounds = tuple[End, End]
_ZERO, _ONE = Fraction(0), Fraction(1)
_ANY: Bounds = (-math.inf, math.inf)


@lru_cache(maxsize=50_000)
def is_opaque(t: Term) -> bool:
    """Whether the search for numbers must take a closed term as one unknown."""
    return t.op in OPAQUE or (t.op in BINDERS and _is_entangled(t.args[1]))


@lru_cache(maxsize=50_000)
def _is_entangled(t: Term) -> bool:
    return not t.is_closed and (t.op in OPAQUE or any(map(_is_entangled, t.args)))


@lru_cache(maxsize=50_000)
def _outermost(t: Term, wanted: Callable[[Term], bool]) -> frozenset[Term]:
    if t.is_closed and wanted(t):
        return frozenset([t])
    if t.op in MODAL:
        return frozenset()
    return frozenset().union(*(_outermost(a, wanted) for a in t.args))


def outermost(wanted: Callable[[Term], bool], *terms: Term) -> list[Term]:
    """The largest closed subterms of a kind that stand outside every mean."""
    return sorted(frozenset().union(*(_outermost(t, wanted) for t in terms)))


def unknowns(*terms: Term) -> list[Term]:
    return outermost(is_opaque, *terms)


def with_constants(f: Term) -> list[Term]:
    """The unknowns, and the plain means inside them, which are the same numbers there."""
    inside = subterms(*unknowns(f), inside_binders=True)
    return [*unknowns(f), *(t for t in inside if t.op == "mean" and t.is_closed and not t.random)]


def declared_names(*terms: Term) -> frozenset[str]:
    inside = subterms(*terms, inside_binders=True)
    return frozenset(t.value for t in inside if t.op in ("random", "apply"))


def is_average(t: Term) -> bool:
    """Whether it is an unknown that can be compared with another by looking inside."""
    return t.op == "mean" or (t.op in BINDERS and t.sort == "n" and is_opaque(t))


def is_statement_about_numbers(f: Term) -> bool:
    return all(t.sort == "n" for t in unknowns(f))


@lru_cache(maxsize=50_000)
def visible_variables(t: Term) -> frozenset[str]:
    """The variables that stand outside the unknowns, or in their ranges."""
    if t.op == "mean" and t.args[0].op == "random":
        return visible_variables(t.args[0])
    if t.op == "random":
        return t.args[1].free | t.args[2].free
    if t.is_closed and is_opaque(t):
        return frozenset().union(*(a.free for a in t.args[2:])) if t.op in BINDERS else frozenset()
    return t.free if t.op == "var" else t.free & frozenset().union(*map(visible_variables, t.args))


def is_whole(t: Term, indices: frozenset[str] = frozenset()) -> bool:
    if t.op in ("var", "random", "apply"):
        return t.value in indices or "integer" in flag_names(t.value)
    if t.op in ("sum", "product", "maximum"):
        return t.args[3] not in INFINITE and is_whole(t.args[1], indices | {t.args[0].value})
    if t.op == "pow":
        return all(is_whole(a, indices) for a in t.args) and bounds(t.args[1])[0] >= 0
    if t.op in ("add", "mul", "max", "min", "abs", "ite", "binomial"):
        return all(is_whole(a, indices) for a in t.args[t.op == "ite" :])
    return t.is_whole or t.op == "floor"


def as_term(end: End) -> Term | None:
    return None if isinstance(end, float) else num(end.numerator, end.denominator)


@lru_cache(maxsize=50_000)
def bounds(t: Term) -> Bounds:
    """Closed bounds on a term that is defined."""
    if t.op == "num":
        return (Fraction(int(t.value.p), int(t.value.q)),) * 2
    if t.op in ("var", "apply"):
        return _by_flags(flag_names(t.value))
    if t.op == "random":
        return bounds(t.args[1])[0], bounds(t.args[2])[1]
    if t.op in ("mean", "maximum"):
        return bounds(t.args[t.op == "maximum"])
    if t.op in ("sum", "product"):
        low, high = bounds(t.args[1])
        return _ANY if low < 0 else (_ZERO, _ONE if t.op == "product" and high <= 1 else math.inf)
    if t.op == "pow":
        return _power(bounds(t.args[0]), t.args[1])
    if t.op == "abs":
        return _absolute(bounds(t.args[0]))
    if t.op == "exp":
        return _ZERO, _ONE if bounds(t.args[0])[1] <= 0 else math.inf
    if t.op in ("sin", "cos", "erf"):
        return -_ONE, _ONE
    if t.op == "floor":
        low, high = bounds(t.args[0])
        return low if isinstance(low, float) else Fraction(math.floor(low)), high
    if t.op == "mul":
        result: Bounds = (_ONE, _ONE)
        for factor in t.args:
            corners = [_times(a, b) for a in result for b in bounds(factor)]
            result = min(corners), max(corners)
        return result
    if t.op not in ("add", "max", "min", "ite"):
        return _ANY
    lows, highs = zip(*map(bounds, t.args[t.op == "ite" :]), strict=True)
    if t.op == "add":
        return _total(lows), _total(highs)
    return (max if t.op == "max" else min)(lows), (min if t.op == "min" else max)(highs)


# A huge fraction would overflow on meeting an infinite float, so the two are kept apart.
def _times(a: End, b: End) -> End:
    if isinstance(a, Fraction) and isinstance(b, Fraction):
        return a * b
    return _ZERO if a == 0 or b == 0 else math.inf if (a > 0) == (b > 0) else -math.inf


def _total(ends: tuple[End, ...]) -> End:
    return next((end for end in ends if isinstance(end, float)), None) or sum(ends, _ZERO)


def _by_flags(flags: list[str]) -> Bounds:
    step = _ONE if "integer" in flags else _ZERO
    low = step if "positive" in flags else _ZERO if "!negative" in flags else -math.inf
    return low, -step if "negative" in flags else _ZERO if "!positive" in flags else math.inf


def _absolute(inner: Bounds) -> Bounds:
    return max(_ZERO, inner[0], -inner[1]), max(-inner[0], inner[1])


def _power(base: Bounds, exponent: Term) -> Bounds:
    if exponent.is_whole and exponent.value.p % 2 == 0:
        base = _absolute(base)
    if base[0] < 0:
        return _ANY
    low, high = bounds(exponent)
    shrinks = (base[1] <= 1 and low >= 0) or (base[0] >= 1 and high <= 0)
    return _ONE if base[0] >= 1 and low >= 0 else _ZERO, _ONE if shrinks else math.inf


def span(t: Term) -> tuple[Term, Term] | None:
    """Bounds on ``t`` that are not random, in the symbols of its variables' ranges."""
    if not t.random:
        return t, t
    if t.op == "random":
        return t.args[1], t.args[2]
    if t.op == "mean":
        return span(t.args[0])
    if t.op in ("sum", "maximum") and not any(end.random or end in INFINITE for end in t.args[2:]):
        each = span(t.args[1])
        if each and not any(end.has(t.args[0]) for end in each):
            count = t.args[3] - t.args[2] + 1 if t.op == "sum" else 1
            return count * each[0], count * each[1]
    low, high = map(as_term, bounds(t))
    if t.op not in ("add", "mul", "abs", "pow") or None in (spans := [span(a) for a in t.args]):
        return (low, high) if low and high else None
    lows, highs = zip(*filter(None, spans), strict=True)
    sizes = [absolute(a) + absolute(b) for a, b in zip(lows, highs, strict=True)]
    if t.op == "add":
        return add(*lows), add(*highs)
    if t.op == "pow" and not (t.args[1].op == "num" and t.args[1].value > 0):
        return (low, high) if low and high else None
    size = sizes[0] ** t.args[1] if t.op == "pow" else mul(*sizes)
    return low or -size, high or size
