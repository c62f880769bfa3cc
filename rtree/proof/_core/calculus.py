"""Derivatives, the conditions under which they are valid, and bounds over a box."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from flint import arb

from rtree.proof._core.domain import defined
from rtree.proof._core.numbers import Point, Undefined, Unsure, precision
from rtree.proof._core.terms import (
    FALSE,
    HALF,
    ONE,
    PI,
    TRUE,
    ZERO,
    Invalid,
    Term,
    add,
    both,
    cos,
    either,
    exp,
    ge,
    gt,
    integer,
    log,
    mul,
    ne,
    sin,
)

MAX_BOXES = 3000
MAX_ORDER = 10
MAX_DERIVATIVE = 10_000  # nodes
_OUTER = {
    "exp": exp,
    "log": lambda u: 1 / u,
    "sin": cos,
    "cos": lambda u: -sin(u),
    "atan": lambda u: 1 / (1 + u**2),
    "asin": lambda u: (1 - u**2) ** -HALF,
    "erf": lambda u: 2 * exp(-(u**2)) / PI**HALF,
}


@lru_cache(maxsize=20_000)
def derivative(t: Term, x: Term) -> Term:
    """The derivative of ``t``, valid wherever ``smooth(t, x)`` holds."""
    if not t.has(x):
        return ZERO
    if t is x:
        return ONE
    if t.op == "add":
        return add(*(derivative(a, x) for a in t.args))
    if t.op == "mul":
        return add(
            *(mul(*t.args[:j], derivative(a, x), *t.args[j + 1 :]) for j, a in enumerate(t.args))
        )
    if t.op == "pow":
        b, e = t.args
        return t * derivative(e * log(b), x) if e.has(x) else e * b ** (e - 1) * derivative(b, x)
    if t.op not in _OUTER:
        raise Invalid(f"no derivative for {t.op}")
    return _OUTER[t.op](t.args[0]) * derivative(t.args[0], x)


def smooth(t: Term, x: Term) -> Term:
    """If this holds on an open interval of ``x``, then ``t`` is differentiable there."""
    if not t.has(x) or t is x:
        return defined(t)
    if t.op not in ("add", "mul", "pow", *_OUTER):
        return FALSE
    own = TRUE
    if t.op == "pow" and not t.args[1].is_whole:
        b, e = t.args
        own = (
            gt(b, 0) if e.has(x) else either(gt(b, 0), both(integer(e), either(ge(e, 1), ne(b, 0))))
        )
    if t.op == "asin":
        own = gt(1, t.args[0] ** 2)
    return both(*(smooth(a, x) for a in t.args), defined(t), own)


def continuous(t: Term, x: Term) -> Term:
    """If this holds on an interval of ``x``, then ``t`` is continuous on it."""
    if not t.has(x) or t is x:
        return defined(t)
    if t.op not in ("add", "mul", "pow", "abs", "max", "min", "gamma", *_OUTER):
        return FALSE
    own = TRUE
    if t.op == "pow" and t.args[1].has(x):
        b, e = t.args
        own = either(gt(b, 0), both(ge(b, 0), gt(e, 0)))
    return both(*(continuous(a, x) for a in t.args), defined(t), own)


Box = Mapping[Term, tuple[Any, Any]]


@lru_cache(maxsize=200)
def positive_on_box(f: Term, sides: tuple[tuple[Term, Any, Any], ...]) -> bool:
    """Whether bisection shows that ``f`` is defined and positive on a closed box."""
    boxes: list[Box] = [{x: (low, high) for x, low, high in sides}]
    with precision(192):
        for count in range(MAX_BOXES):
            # Many pieces mean that much cancels, which only a higher order sees.
            order = min(3 + count // 16, MAX_ORDER) if len(sides) == 1 else 1
            box = boxes.pop()
            centre = Point({x: (low + high) / 2 for x, (low, high) in box.items()})
            radii = {x: arb(0, arb((high - low) / 2).abs_upper()) for x, (low, high) in box.items()}
            whole = Point({x: centre.values[x] + radii[x] for x in box})
            try:
                if not centre.value(f) > 0:
                    return False
                settled = whole.value(f) > 0 or _taylor(f, centre, whole, radii, order) > 0
            except (Unsure, Undefined):
                settled = False
            if not settled:
                x = max(box, key=lambda y: box[y][1] - box[y][0])
                middle = centre.values[x]
                boxes += [{**box, x: (box[x][0], middle)}, {**box, x: (middle, box[x][1])}]
            if not boxes:
                return True
    return False


_smooth = lru_cache(maxsize=2000)(smooth)


def _taylor(f: Term, centre: Point, whole: Point, radii: Mapping[Term, Any], order: int) -> Any:
    """A ball that holds ``f`` on the whole box, by the mean value theorem."""
    if order == 0 or f.size > MAX_DERIVATIVE or not all(whole.truth(_smooth(f, x)) for x in radii):
        return whole.value(f)
    slopes = {x: _taylor(derivative(f, x), centre, whole, radii, order - 1) for x in radii}
    return centre.value(f) + sum(slopes[x] * radii[x] for x in radii)
