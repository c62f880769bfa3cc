"""The table of laws, and the laws of the elementary functions.

A law maps its arguments to an instance: wherever the instance's ``values`` are defined and its
``condition`` is true, its ``conclusion`` is defined and true.
"""

from __future__ import annotations

from collections.abc import Callable
from math import factorial
from typing import Any, NamedTuple

from rtree.proof._core.algebra import same
from rtree.proof._core.numbers import Unsure, truth
from rtree.proof._core.terms import (
    BINDERS,
    HALF,
    ONE,
    PI,
    TRUE,
    ZERO,
    Invalid,
    Like,
    Term,
    absolute,
    add,
    asin,
    atan,
    binomial,
    both,
    branches,
    compare,
    cos,
    either,
    eq,
    erf,
    exp,
    floor,
    gamma,
    ge,
    gt,
    implies,
    integer,
    log,
    mul,
    ne,
    negation,
    num,
    sin,
    term,
)


class Instance(NamedTuple):
    values: tuple[Term, ...]
    condition: Term
    conclusion: Term


LAWS: dict[str, Callable[..., Instance]] = {}
Clause = tuple[Term, Term]


def law(name: str) -> Callable[[Callable[..., Instance]], Callable[..., Instance]]:
    return lambda function: LAWS.setdefault(name, function)


def pointwise(name: str) -> Callable[[Callable[..., Clause]], Any]:
    """A law whose arguments are all values, written as (condition, conclusion)."""
    return lambda function: law(name)(lambda *args: Instance(args, *function(*args)))


def require(condition: object, message: str = "the law does not apply") -> None:
    if not condition:
        raise Invalid(message)


def equation(left: Term, right: Like) -> Term:
    """``left = right``, kept as written so that it can be used to rewrite."""
    return Term("eq", (left, term(right)))


def equal(a: Term, b: Term) -> Term:
    return TRUE if same(a, b) else eq(a, b)


def pairs(flat: tuple[Term, ...]) -> list[tuple[Term, Term]]:
    return list(zip(flat[::2], flat[1::2], strict=True))


def _raised(b: Term, e: Term) -> Term:
    """A power whose domain no constructor has widened."""
    return Term("pow", (b, e))


def _same_order(u: Term, v: Like, fu: Term, fv: Like) -> Term:
    return either(
        both(gt(u, v), gt(fu, fv)), both(eq(u, v), eq(fu, fv)), both(gt(v, u), gt(fv, fu))
    )


@pointwise("algebra")
def _(a: Term, b: Term) -> Clause:
    return equal(a, b), equation(a, b)


@law("ball arithmetic")
def _(f: Term) -> Instance:
    try:
        require(not f.free and truth(f))
    except Unsure:
        raise Invalid("the precision does not suffice") from None
    return Instance((), TRUE, f)


@law("the branch that applies")
def _(t: Term, first: bool) -> Instance:
    condition, then, otherwise = branches(t)
    if not first:
        tie_allowed = t.op != "ite" and condition.op == "ge"
        condition = ge(*condition.args[::-1]) if tie_allowed else negation(condition)
    return Instance((t,), condition, equation(t, then if first else otherwise))


@pointwise("equal arguments")
def _(a: Term, b: Term) -> Clause:
    require((a.op, a.value) == (b.op, b.value) and len(a.args) == len(b.args) > 0)
    require(a.op not in ("ite", "mean"))
    skip = 2 if a.op in BINDERS else 1 if a.op == "random" else 0
    require(a.args[:skip] == b.args[:skip])
    return both(*(eq(p, q) for p, q in zip(a.args[skip:], b.args[skip:], strict=True))), eq(a, b)


@pointwise("floor")
def _(u: Term, n: Term) -> Clause:
    return both(integer(n), ge(u, n), gt(n + 1, u)), equation(floor(u), n)


def _increasing(name: str, f: Callable[[Term], Term], domain: Callable[[Term], Term]) -> None:
    pointwise(f"{name} is increasing")(
        lambda u, v: (both(domain(u), domain(v)), _same_order(u, v, f(u), f(v)))
    )


_increasing("exp", exp, lambda u: TRUE)
_increasing("log", log, lambda u: gt(u, 0))
_increasing("atan", atan, lambda u: TRUE)
_increasing("erf", erf, lambda u: TRUE)
_increasing("asin", asin, lambda u: ge(1, u**2))
_increasing("sin", sin, lambda u: both(ge(u, -PI / 2), ge(PI / 2, u)))
_increasing("-cos", lambda u: -cos(u), lambda u: both(ge(u, 0), ge(PI, u)))


@pointwise("exp is positive")
def _(u: Term) -> Clause:
    return TRUE, gt(exp(u), 0)


@pointwise("exp lies above its tangents")
def _(u: Term, v: Term) -> Clause:
    tangent = exp(v) * (1 + u - v)
    return TRUE, both(ge(exp(u), tangent), either(eq(u, v), gt(exp(u), tangent)))


@pointwise("log lies below its tangents")
def _(u: Term, v: Term) -> Clause:
    tangent = log(v) + u / v - 1
    return both(gt(u, 0), gt(v, 0)), both(
        ge(tangent, log(u)), either(eq(u, v), gt(tangent, log(u)))
    )


@pointwise("exp of a sum")
def _(u: Term, *weighted: Term) -> Clause:
    terms = pairs(weighted)
    total = add(*(c * v for c, v in terms))
    return equal(u, total), equation(exp(u), mul(*(exp(v) ** c for c, v in terms)))


@pointwise("log of a product")
def _(u: Term, *weighted: Term) -> Clause:
    factors = pairs(weighted)
    condition = both(*(gt(v, 0) for _, v in factors), equal(u, mul(*(v**c for c, v in factors))))
    return condition, equation(log(u), add(*(c * log(v) for c, v in factors)))


@pointwise("power of a positive base")
def _(b: Term, e: Term) -> Clause:
    return gt(b, 0), equation(b**e, exp(e * log(b)))


@law("power of a product")
def _(b: Term, e: Term, *weighted: Term) -> Instance:
    factors = pairs(weighted)
    require(all(c.is_whole for c, _ in factors))
    values = (b, *(p for c, v in factors for p in (_raised(v, c), _raised(_raised(v, e), c))))
    real = either(integer(e), both(*(ge(v, 0) for _, v in factors)))
    condition = both(real, equal(b, mul(*(v**c for c, v in factors))))
    return Instance(values, condition, equation(b**e, mul(*((v**e) ** c for c, v in factors))))


@law("sum of exponents")
def _(b: Term, e: Term, *weighted: Term) -> Instance:
    terms = pairs(weighted)
    require(all(c.is_whole for c, _ in terms))
    values = (b, e, *(_raised(_raised(b, v), c) for c, v in terms))
    condition = equal(e, add(*(c * v for c, v in terms)))
    return Instance(values, condition, equation(b**e, mul(*((b**v) ** c for c, v in terms))))


@law("power of a power")
def _(b: Term, e: Term, f: Term) -> Instance:
    condition = either(ge(b, 0), both(integer(e), integer(f)))
    return Instance((_raised(_raised(b, e), f),), condition, equation((b**e) ** f, b ** (e * f)))


@law("sign of a power")
def _(b: Term, e: Term) -> Instance:
    p = b**e
    conclusion = both(
        implies(gt(b, 0), gt(p, 0)),
        implies(both(eq(b, 0), gt(e, 0)), eq(p, 0)),
        implies(eq(e, 0), eq(p, 1)),
        implies(gt(0, b), ne(p, 0)),
    )
    return Instance((_raised(b, e),), TRUE, conclusion)


@law("size of a power")
def _(b: Term, e: Term) -> Instance:
    small = both(ge(b, -1), ge(1, b), ge(e, 0))
    return Instance((_raised(b, e),), small, both(ge(b**e, -1), ge(1, b**e)))


@law("power of a negative base")
def _(b: Term, e: Term, even: bool) -> Instance:
    parity = integer(e / 2) if even else integer((e + 1) / 2)
    return Instance((_raised(b, e),), parity, equation(b**e, (-b) ** e * (1 if even else -1)))


@pointwise("even or odd")
def _(n: Term) -> Clause:
    return integer(n), either(integer(n / 2), integer((n + 1) / 2))


@law("powers are monotone in the base")
def _(a: Term, b: Term, e: Term) -> Instance:
    conclusion = both(
        implies(gt(e, 0), _same_order(a, b, a**e, b**e)),
        implies(gt(0, e), _same_order(a, b, b**e, a**e)),
    )
    return Instance((_raised(a, e), _raised(b, e)), both(ge(a, 0), ge(b, 0)), conclusion)


@law("comparing powers")
def _(op: str, a: Term, b: Term, q: Term) -> Instance:
    require(op in ("ge", "gt", "eq") and q.is_whole and q.value > 0)
    return Instance((a, b), both(ge(a, 0), ge(b, 0), compare(op, a**q, b**q)), compare(op, a, b))


@pointwise("powers are monotone in the exponent")
def _(b: Term, e: Term, f: Term) -> Clause:
    return gt(b, 0), both(
        implies(gt(b, 1), _same_order(e, f, b**e, b**f)),
        implies(eq(b, 1), eq(b**e, b**f)),
        implies(gt(1, b), _same_order(e, f, b**f, b**e)),
    )


@pointwise("integer powers")
def _(b: Term, e: Term) -> Clause:
    return both(integer(b), integer(e), ge(e, 0)), integer(b**e)


@pointwise("Pythagoras")
def _(u: Term) -> Clause:
    return TRUE, eq(sin(u) ** 2 + cos(u) ** 2, 1)


@pointwise("range of sin and cos")
def _(t: Term) -> Clause:
    require(t.op in ("sin", "cos"))
    return TRUE, both(ge(t, -1), ge(1, t))


@pointwise("signs of sin and cos")
def _(u: Term) -> Clause:
    return TRUE, both(
        implies(both(gt(u, -PI), gt(PI, u)), _same_order(u, 0, sin(u), 0)),
        implies(both(gt(u, -PI / 2), gt(PI / 2, u)), gt(cos(u), 0)),
        implies(either(eq(u, PI), eq(u, -PI)), eq(cos(u), -1)),
        implies(either(eq(u, PI / 2), eq(u, -PI / 2)), eq(cos(u), 0)),
    )


@pointwise("sin and cos have slope at most 1")
def _(a: Term, b: Term) -> Clause:
    require(a.op in ("sin", "cos"))
    f, u = sin if a.op == "sin" else cos, a.args[0]
    return TRUE, either(both(eq(u, b), eq(a, f(b))), gt(absolute(u - b), absolute(a - f(b))))


@pointwise("addition formula")
def _(t: Term, a: Term, b: Term) -> Clause:
    require(t.op in ("sin", "cos"))
    expanded = (
        sin(a) * cos(b) + cos(a) * sin(b) if t.op == "sin" else cos(a) * cos(b) - sin(a) * sin(b)
    )
    return equal(t.args[0], a + b), equation(t, expanded)


@pointwise("symmetry")
def _(t: Term, u: Term) -> Clause:
    require(t.op in _SYMMETRIC)
    return equal(t.args[0], -u), equation(t, _SYMMETRIC[t.op](u) * (1 if t.op == "cos" else -1))


_SYMMETRIC = {"sin": sin, "cos": cos, "atan": atan, "asin": asin, "erf": erf}
_ROOT2, _ROOT3 = num(2) ** HALF, num(3) ** HALF
# sin(j * pi / 12) for j = 0, ..., 6
SINES = (
    ZERO,
    _ROOT2 * (_ROOT3 - 1) / 4,
    HALF,
    _ROOT2 / 2,
    _ROOT3 / 2,
    _ROOT2 * (_ROOT3 + 1) / 4,
    ONE,
)


@pointwise("exact angle")
def _(t: Term, twelfths: Term) -> Clause:
    require(t.op in ("sin", "cos") and twelfths.is_whole)
    j = (int(twelfths.value.p) + (6 if t.op == "cos" else 0)) % 24
    value = SINES[min(j % 12, 12 - j % 12)] * (1 if j < 12 else -1)
    return equal(t.args[0], twelfths * PI / 12), equation(t, value)


@pointwise("multiple of pi")
def _(t: Term, n: Term) -> Clause:
    require(t.op in ("sin", "cos"))
    return both(integer(n), equal(t.args[0], n * PI)), equation(
        t, 0 if t.op == "sin" else num(-1) ** n
    )


@pointwise("inverse function")
def _(t: Term) -> Clause:
    require(t.op in ("atan", "asin"))
    u = t.args[0]
    if t.op == "asin":
        return TRUE, both(ge(t, -PI / 2), ge(PI / 2, t), eq(sin(t), u), ge(cos(t), 0))
    return TRUE, both(gt(t, -PI / 2), gt(PI / 2, t), eq(sin(t), u * cos(t)), gt(cos(t), 0))


@pointwise("inverse of an angle")
def _(t: Term, angle: Term) -> Clause:
    require(t.op in ("atan", "asin"))
    u = t.args[0]
    inverts = eq(sin(angle), u if t.op == "asin" else u * cos(angle))
    return both(ge(angle, -PI / 2), ge(PI / 2, angle), inverts), equation(t, angle)


@pointwise("sum of arctangents")
def _(u: Term, v: Term) -> Clause:
    return gt(1, u * v), eq(atan(u) + atan(v), atan((u + v) / (1 - u * v)))


@pointwise("range of erf")
def _(u: Term) -> Clause:
    return TRUE, both(gt(erf(u), -1), gt(1, erf(u)))


@pointwise("gamma is positive")
def _(u: Term) -> Clause:
    return gt(u, 0), both(gt(gamma(u), 0), implies(ge(u, 2), ge(gamma(u), 1)))


@pointwise("gamma is increasing from 2")
def _(u: Term, v: Term) -> Clause:
    return both(ge(u, 2), ge(v, 2)), _same_order(u, v, gamma(u), gamma(v))


@pointwise("factorials are positive integers")
def _(u: Term) -> Clause:
    return both(integer(u), gt(u, 0)), both(integer(gamma(u)), ge(gamma(u), 1))


@pointwise("recurrence of gamma")
def _(u: Term, steps: Term) -> Clause:
    require(steps.is_whole and 0 < steps.value <= 64)
    rising = mul(*(u - j for j in range(1, int(steps.value.p) + 1)))
    return gt(u - steps, 0), equation(gamma(u), rising * gamma(u - steps))


@pointwise("value of gamma")
def _(u: Term) -> Clause:
    require(u is HALF or (u.is_whole and 0 < u.value <= 3000))
    return TRUE, equation(gamma(u), PI**HALF if u is HALF else num(factorial(int(u.value.p) - 1)))


@pointwise("gamma is log-convex")
def _(u: Term, v: Term) -> Clause:
    condition, bound = both(gt(u, 0), ge(v, u), ge(u + 1, v)), u ** (v - u) * gamma(u)
    strict = implies(both(gt(v, u), gt(u + 1, v)), gt(bound, gamma(v)))
    return condition, both(ge(bound, gamma(v)), strict)


@pointwise("Stirling's series")
def _(u: Term, upper: Term) -> Clause:
    """Binet's remainder for gamma(u + 1) lies between successive partial sums of its series."""
    main = (u + HALF) * log(u) - u + log(2 * PI) / 2
    if upper is ONE:
        return gt(u, 0), gt(exp(main + 1 / (12 * u)), gamma(u + 1))
    return gt(u, 0), gt(gamma(u + 1), exp(main + 1 / (12 * u) - 1 / (360 * u**3)))


@pointwise("binomial as factorials")
def _(n: Term, k: Term) -> Clause:
    quotient = gamma(n + 1) / (gamma(k + 1) * gamma(n - k + 1))
    return both(gt(n, -1), gt(k, -1), gt(n - k, -1)), equation(binomial(n, k), quotient)


@pointwise("binomial as a polynomial")
def _(n: Term, k: Term) -> Clause:
    require(k.is_whole and 0 <= k.value <= 3000)
    return TRUE, equation(binomial(n, k), mul(*((n - j) / (j + 1) for j in range(int(k.value.p)))))


@pointwise("binomial out of range")
def _(n: Term, k: Term) -> Clause:
    outside = either(gt(0, k), both(integer(n), ge(n, 0), gt(k, n)))
    return both(integer(k), outside), equation(binomial(n, k), 0)


@pointwise("binomials count subsets")
def _(n: Term, k: Term) -> Clause:
    c = binomial(n, k)
    conclusion = both(integer(c), ge(c, 0), implies(both(ge(k, 0), ge(n, k)), ge(c, 1)))
    return both(integer(n), integer(k), ge(n, 0)), conclusion


@pointwise("one term of the binomial theorem")
def _(n: Term, k: Term, a: Term, b: Term) -> Clause:
    condition = both(integer(n), integer(k), ge(k, 0), ge(n, k), ge(a, 0), ge(b, 0))
    return condition, ge((a + b) ** n, binomial(n, k) * a**k * b ** (n - k))
