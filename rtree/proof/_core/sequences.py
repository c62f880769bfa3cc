"""Laws about limits of sequences. "lim a = L" says that a is eventually defined and tends to L."""

from __future__ import annotations

from rtree.proof._core.domain import defined, throughout
from rtree.proof._core.laws import Instance, equation, law, pairs
from rtree.proof._core.limits import limit
from rtree.proof._core.terms import (
    INFINITE,
    INFINITY,
    ONE,
    TRUE,
    Term,
    absolute,
    bind,
    body_at,
    both,
    eq,
    forall,
    fresh,
    ge,
    gt,
    require,
    substitute,
    tidy,
)

CONTINUOUS = ("add", "mul", "pow", "exp", "log", "abs", "max", "min", "sin", "cos", "atan", "erf")


def diverges(n: Term, a: Term) -> Term:
    """That a tends to infinity with n: lim 1/max(a, 1) = 0."""
    return equation(bind("limit", n, 1 / Term("max", (a, ONE))), 0)


def _exists(t: Term) -> Term:
    """That the sequence of the limit ``t``, just as it is written, is eventually defined."""
    require(t.op == "limit")
    return throughout(t, defined(t.args[1]))


@law("the definition of a limit")
def definition_of_a_limit(t: Term, value: Term) -> Instance:
    """If for every e > 0, eventually |a - L| <= e, then lim a = L."""
    e = fresh("e", t, value)
    near = forall(e, gt(e, 0), throughout(t, ge(e, absolute(t.args[1] - value))))
    return Instance((value,), both(_exists(t), near), equation(t, value))


@law("a sequence nears its limit")
def nears_its_limit(t: Term, e: Term) -> Instance:
    """If lim a exists and e > 0, then eventually |a - lim a| < e."""
    require(t.op == "limit")
    return Instance((t, e), gt(e, 0), throughout(t, gt(e, absolute(t.args[1] - t))))


@law("limits keep order")
def limits_keep_order(larger: Term, smaller: Term) -> Instance:
    """If both limits exist and eventually a >= b, then lim a >= lim b."""
    require(larger.op == smaller.op == "limit")
    n = fresh("n", larger, smaller)
    ordered = bind("eventually", n, ge(body_at(larger, n), body_at(smaller, n)))
    return Instance((larger, smaller), ordered, ge(larger, smaller))


@law("squeezing")
def squeezing(t: Term, lower: Term, upper: Term) -> Instance:
    """If lim a = lim c and eventually a <= b <= c, then lim b = lim a."""
    require(lower.op == upper.op == "limit")
    n = fresh("n", t, lower, upper)
    a, b, c = (body_at(each, n) for each in (lower, t, upper))
    between = bind("eventually", n, both(ge(b, a), ge(c, b)))
    return Instance((lower, upper), both(_exists(t), eq(lower, upper), between), equation(t, lower))


@law("limits pass through continuous operations")
def continuity(op: str, *limits_and_values: Term) -> Instance:
    """If lim aj = Lj, and g is defined at (L1, L2, ...) and eventually at (a1, a2, ...), then
    lim g(a1, a2, ...) = g(L1, L2, ...).

    g is one of the operations listed above. A power whose exponent moves needs L1 > 0.
    """
    limits, values = zip(*pairs(limits_and_values), strict=True)
    require(op in CONTINUOUS and all(t.op == "limit" for t in limits))
    n = fresh("n", *limits)
    body, value = Term(op, tuple(body_at(t, n) for t in limits)), Term(op, values)
    base = gt(values[0], 0) if op == "pow" and body.args[1].has(n) else TRUE
    condition = both(*map(equation, limits, values), bind("eventually", n, defined(body)), base)
    return Instance((value,), condition, equation(bind("limit", n, tidy(body)), tidy(value)))


@law("a limit by leading terms")
def limit_by_leading_terms(w: Term, f: Term, n: Term, a: Term, signs: tuple[Term, ...]) -> Instance:
    """If a tends to infinity with n and f(a) is eventually defined, then f(a) has the limit that
    f(w) has as w tends to infinity. ``signs`` are the facts about parameters that this rests on."""
    require(w.op == n.op == "var" and w is not n and not any(t.has(n) for t in (f, *signs)))
    value, sequence = limit(f, w, INFINITY, -1, signs), substitute(f, {w: a})
    exists = bind("eventually", n, both(defined(a), substitute(defined(f), {w: a})))
    condition = both(*signs, TRUE if a is n else diverges(n, a), exists)
    if value in INFINITE:
        return Instance((), condition, diverges(n, sequence if value is INFINITY else -sequence))
    return Instance((value,), condition, equation(bind("limit", n, sequence), value))
