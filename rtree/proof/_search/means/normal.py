"""The normal form that linearity gives: of sums, and of means with the tower rule.

Nothing here proves that a term equals its normal form; ``rewriting`` does.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable
from functools import lru_cache

from rtree.proof._core.domain import defined
from rtree.proof._core.terms import (
    INFINITY,
    ONE,
    RELATIONS,
    TRUE,
    ZERO,
    Term,
    add,
    bind,
    body_at,
    coefficient,
    eq,
    fresh,
    ge,
    is_known,
    ite,
    mean,
    mul,
    parts,
    substitute,
)
from rtree.proof._search.means.forms import bounds, is_opaque, outermost
from rtree.proof._text import is_indicator

MAX_TERMS = 2_000
Combination = tuple[Term, list[tuple[Term, Term]]]  # a constant, and pairs (coefficient, term)


def is_event(t: Term) -> bool:
    return is_indicator(t) and t.args[0].op in RELATIONS


def is_finite_sum(t: Term) -> bool:
    return t.op == "sum" and t.args[3] is not INFINITY


def has_normal_form(t: Term) -> bool:
    return t.op == "mean" or is_event(t) or (is_finite_sum(t) and is_opaque(t))


def multiplied_out(t: Term, keep: Callable[[Term], bool]) -> list[Term]:
    """The summands of ``t``, leaving whole the factors that ``keep`` accepts."""
    if t.op == "add":
        return [term for summand in t.args for term in multiplied_out(summand, keep)]
    choices: list[list[Term]] = []
    for factor in parts(t, "mul"):
        base, power = factor.args if factor.op == "pow" else (factor, ONE)
        if base.op == "add" and power.is_whole and 0 < power.value <= 6 and not keep(base):
            choices += [multiplied_out(base, keep)] * int(power.value.p)
        else:
            choices.append([factor])
    if math.prod(map(len, choices)) > MAX_TERMS:
        return [t]
    products = (mul(*choice) for choice in itertools.product(*choices))
    return [mul(*map(_once, parts(product, "mul"))) for product in products]


def _once(factor: Term) -> Term:
    repeated = factor.op == "pow" and factor.args[1].is_whole and factor.args[1].value > 0
    return factor.args[0] if repeated and is_event(factor.args[0]) else factor


def separated(t: Term, constant: Callable[[Term], bool]) -> Combination:
    """``t`` as a combination, with constant coefficients, of products with no constant factor."""
    collected: dict[Term, Term] = {}
    for summand in multiplied_out(t, constant):
        factors = parts(summand, "mul")
        rest = mul(*(f for f in factors if not constant(f)))
        collected[rest] = collected.get(rest, ZERO) + mul(*filter(constant, factors))
    return collected.pop(ONE, ZERO), [(c, u) for u, c in sorted(collected.items()) if c is not ZERO]


def total(combination: Combination) -> Term:
    return add(combination[0], *(c * u for c, u in combination[1]))


@lru_cache(maxsize=20_000)
def normal(t: Term) -> Term:
    forms = {u: _normal_form(u) for u in outermost(has_normal_form, t)}
    return substitute(t, {u: form for u, form in forms.items() if form is not u}, partly=True)


def _normal_form(t: Term) -> Term:
    if is_event(t):
        return _event(t.args[0].op, normal(t.args[0].gap))
    if t.op == "sum":
        constant, weighted = spread_sum(t)
        return total((constant * (t.args[3] - t.args[2] + 1), weighted))
    if (spread := total(spread_mean(t))) is not t:
        return normal(spread)
    for inner in tower_factors(t)[:1]:
        return normal(mean(t.args[0] / inner * inner.args[0], *t.args[1:]))
    if inside := sum_inside(t):
        i, body, low, high = inside.args[0].args
        return normal(bind("sum", i, mean(body, *t.args[1:]), low, high))
    return t


def _event(op: str, gap: Term) -> Term:
    """Write every indicator with ">= 0" or "= 0"."""
    if op in ("eq", "ne"):
        equal = ite(eq(-gap if coefficient(parts(gap, "add")[-1])[0] < 0 else gap, 0), 1, 0)
        return equal if op == "eq" else 1 - equal
    return ite(ge(gap, 0), 1, 0) if op == "ge" else 1 - ite(ge(-gap, 0), 1, 0)


@lru_cache(maxsize=5000)
def spread_mean(t: Term) -> Combination:
    body, given = t.args[0], t.args[1:]
    constant, weighted = separated(normal(body), lambda u: is_known(u, given))
    return constant, [(c, mean(u, *given)) for c, u in weighted]


@lru_cache(maxsize=5000)
def spread_sum(t: Term) -> Combination:
    """The constant is that of one term."""
    low, high = t.args[2:]
    i, never_empty = fresh("j", t), bounds(high - low)[0] >= 0

    def constant(u: Term) -> bool:
        # Outside an empty sum, a factor such as 1/n may be undefined.
        return not u.has(i) and (never_empty or _is_total(u))

    rest, weighted = separated(normal(body_at(t, i)), constant)
    return rest, [(c, bind("sum", i, u, low, high)) for c, u in weighted]


def _is_total(t: Term) -> bool:
    if t.op == "pow" and t.args[0].op == "var" and bounds(t.args[0])[0] > 0:
        return _is_total(t.args[1])
    if t.op in ("add", "mul") or (t.op == "pow" and t.args[1].is_whole and t.args[1].value > 0):
        return all(map(_is_total, t.args))
    return t.op in ("random", "mean", "ite") or defined(t) is TRUE


def tower_factors(t: Term) -> list[Term]:
    """The factors of the mean's body that the tower rule can open."""
    factors = parts(t.args[0], "mul")
    return [
        inner
        for inner in factors
        if inner.op == "mean"
        if all(is_known(u, inner.args[1:]) for u in (*factors, *t.args[1:]))
    ]


def _is_small_power(t: Term) -> bool:
    return t.op == "pow" and t.args[1].is_whole and 1 < t.args[1].value <= 4


def sum_factor(t: Term) -> Term | None:
    """A factor of the mean's body that is a sum with known limits."""
    bases = (f.args[0] if _is_small_power(f) else f for f in parts(t.args[0], "mul"))
    sums = filter(is_finite_sum, bases)
    return next((s for s in sums if all(is_known(end, t.args[1:]) for end in s.args[2:])), None)


def sum_inside(t: Term) -> Term | None:
    """The mean with its other factors moved into that sum."""
    if (s := sum_factor(t)) is None:
        return None
    i = fresh("j", t)
    return mean(bind("sum", i, t.args[0] / s * body_at(s, i), *s.args[2:]), *t.args[1:])
