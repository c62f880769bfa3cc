"""The table of laws, and the laws of the elementary functions.

A law maps its arguments to an instance: wherever the instance's ``values`` are defined and its
``condition`` is true, its ``conclusion`` is defined and true.

Each law's docstring is its statement. A letter stands for a real number, so the argument of that
name is assumed to be defined. 0**0 is 1, and a negative base needs an integer exponent. A literal
is a number written out. ``weighted`` lists c1, v1, c2, v2, ..., and ``op`` names a relation.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from math import factorial, prod
from typing import Any, NamedTuple

from rtree.proof._core.algebra import Ring, same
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
    require,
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

    def register(clause: Callable[..., Clause]) -> Callable[..., Instance]:
        return law(name)(wraps(clause)(lambda *args: Instance(args, *clause(*args))))

    return register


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
    above, below = both(gt(u, v), gt(fu, fv)), both(gt(v, u), gt(fv, fu))
    return either(above, both(eq(u, v), eq(fu, fv)), below)


@pointwise("algebra")
def algebra(a: Term, b: Term) -> Clause:
    """If a = b, then a = b. The hypothesis is dropped if a - b cancels as a rational function."""
    return equal(a, b), equation(a, b)


@law("ball arithmetic")
def ball_arithmetic(f: Term) -> Instance:
    """The formula f holds, if it has no free variable and rigorous evaluation finds it true."""
    try:
        require(not f.free and truth(f))
    except Unsure:
        raise Invalid("the precision does not suffice") from None
    return Instance((), TRUE, f)


def sheared(polynomial: Any, i: int, j: int) -> Any:
    """The polynomial with unknown i + unknown j in the place of unknown i."""
    unknowns = list(polynomial.context().gens())
    unknowns[i] += unknowns[j]
    return polynomial.compose(*unknowns)


def evident(op: str, top: Any, bottom: Any, product: Any) -> bool:
    """Whether no coefficient is negative and, for >, top is not 0 where the product is not."""
    if any(c < 0 for p in (top, bottom) for c in p.coeffs()):
        return False
    patterns = ([int(e > 0) for e in monomial] for monomial in product.monoms())
    return op == "ge" or all(top(*pattern) > 0 for pattern in patterns)


@law("positive coefficients")
def positive_coefficients(op: str, f: Term, cuts: tuple[Any, ...]) -> Instance:
    """If f is defined and u op 0 for each of its atoms u, then f op 0. op is >= or >.

    Provided that the coefficients of f, as one fraction, show it in each case of ``cuts``. That is
    () for one case, or (i, j, first, second): where atom i >= atom j, their difference takes the
    place of atom i and the cases of ``first`` follow; and likewise with j, i and ``second``.
    """
    ring = Ring(f)
    require(op in ("ge", "gt"))
    top, bottom = ring.fraction(f)
    pending = [([top, bottom, prod(top.context().gens())], cuts)]
    for polynomials, cut in pending:
        require(cut or evident(op, *polynomials), "a coefficient is negative")
        for i, j, rest in (cut[:3], (cut[1], cut[0], cut[3])) if cut else ():
            pending.append(([sheared(p, i, j) for p in polynomials], rest))
    return Instance((f,), both(*(compare(op, u, 0) for u in ring.atoms)), compare(op, f, 0))


@law("the branch that applies")
def branch_that_applies(t: Term, first: bool) -> Instance:
    """A choice t equals its first branch, or if not ``first`` its second, where that applies.

    abs(u) is u if u >= 0, and -u if u <= 0. max(a, b) is a if a >= b, and b if b >= a. min(a, b) is
    a if b >= a, and b if a >= b. ite(c, a, b) is a if c is true, and b if c is false.
    """
    condition, then, otherwise = branches(t)
    if not first:
        tie_allowed = t.op != "ite" and condition.op == "ge"
        condition = ge(*condition.args[::-1]) if tie_allowed else negation(condition)
    return Instance((t,), condition, equation(t, then if first else otherwise))


@pointwise("equal arguments")
def equal_arguments(a: Term, b: Term) -> Clause:
    """If a = g(p1, p2, ...), b = g(q1, q2, ...) and each pj = qj, then a = b.

    g is a function, a family, or any operation but ite and the mean. For sums, products or
    integrals of one body, pj and qj are limits.
    """
    require((a.op, a.value) == (b.op, b.value) and len(a.args) == len(b.args) > 0)
    require(a.op not in ("ite", "mean"))
    skip = 2 if a.op in BINDERS else 1 if a.op == "random" else 0
    require(a.args[:skip] == b.args[:skip])
    return both(*(eq(p, q) for p, q in zip(a.args[skip:], b.args[skip:], strict=True))), eq(a, b)


@pointwise("floor")
def value_of_floor(u: Term, n: Term) -> Clause:
    """If n is an integer and n <= u < n + 1, then floor(u) = n."""
    return both(integer(n), ge(u, n), gt(n + 1, u)), equation(floor(u), n)


@pointwise("exp is increasing")
def exp_is_increasing(u: Term, v: Term) -> Clause:
    """exp(u) - exp(v) has the sign of u - v."""
    return TRUE, _same_order(u, v, exp(u), exp(v))


@pointwise("log is increasing")
def log_is_increasing(u: Term, v: Term) -> Clause:
    """If u > 0 and v > 0, then log(u) - log(v) has the sign of u - v."""
    return both(gt(u, 0), gt(v, 0)), _same_order(u, v, log(u), log(v))


@pointwise("atan is increasing")
def atan_is_increasing(u: Term, v: Term) -> Clause:
    """atan(u) - atan(v) has the sign of u - v."""
    return TRUE, _same_order(u, v, atan(u), atan(v))


@pointwise("erf is increasing")
def erf_is_increasing(u: Term, v: Term) -> Clause:
    """erf(u) - erf(v) has the sign of u - v."""
    return TRUE, _same_order(u, v, erf(u), erf(v))


@pointwise("asin is increasing")
def asin_is_increasing(u: Term, v: Term) -> Clause:
    """If u and v are in [-1, 1], then asin(u) - asin(v) has the sign of u - v."""
    return both(ge(1, u**2), ge(1, v**2)), _same_order(u, v, asin(u), asin(v))


@pointwise("sin is increasing")
def sin_is_increasing(u: Term, v: Term) -> Clause:
    """If u and v are in [-pi/2, pi/2], then sin(u) - sin(v) has the sign of u - v."""
    inside = both(ge(u, -PI / 2), ge(PI / 2, u), ge(v, -PI / 2), ge(PI / 2, v))
    return inside, _same_order(u, v, sin(u), sin(v))


@pointwise("-cos is increasing")
def cos_is_decreasing(u: Term, v: Term) -> Clause:
    """If u and v are in [0, pi], then cos(v) - cos(u) has the sign of u - v."""
    return both(ge(u, 0), ge(PI, u), ge(v, 0), ge(PI, v)), _same_order(u, v, -cos(u), -cos(v))


@pointwise("exp is positive")
def exp_is_positive(u: Term) -> Clause:
    """exp(u) > 0."""
    return TRUE, gt(exp(u), 0)


@pointwise("exp lies above its tangents")
def exp_above_tangents(u: Term, v: Term) -> Clause:
    """exp(u) >= exp(v) * (1 + u - v), strictly unless u = v."""
    tangent = exp(v) * (1 + u - v)
    return TRUE, both(ge(exp(u), tangent), either(eq(u, v), gt(exp(u), tangent)))


@pointwise("log lies below its tangents")
def log_below_tangents(u: Term, v: Term) -> Clause:
    """If u > 0 and v > 0, then log(u) <= log(v) + u/v - 1, strictly unless u = v."""
    tangent = log(v) + u / v - 1
    below = both(ge(tangent, log(u)), either(eq(u, v), gt(tangent, log(u))))
    return both(gt(u, 0), gt(v, 0)), below


@pointwise("exp of a sum")
def exp_of_sum(u: Term, *weighted: Term) -> Clause:
    """If u = c1*v1 + c2*v2 + ..., then exp(u) = exp(v1)**c1 * exp(v2)**c2 * ..."""
    terms = pairs(weighted)
    total = add(*(c * v for c, v in terms))
    return equal(u, total), equation(exp(u), mul(*(exp(v) ** c for c, v in terms)))


@pointwise("log of a product")
def log_of_product(u: Term, *weighted: Term) -> Clause:
    """If each vj > 0 and u = v1**c1 * v2**c2 * ..., then log(u) = c1*log(v1) + c2*log(v2) + ..."""
    factors = pairs(weighted)
    condition = both(*(gt(v, 0) for _, v in factors), equal(u, mul(*(v**c for c, v in factors))))
    return condition, equation(log(u), add(*(c * log(v) for c, v in factors)))


@pointwise("power of a positive base")
def power_of_positive_base(b: Term, e: Term) -> Clause:
    """If b > 0, then b**e = exp(e * log(b))."""
    return gt(b, 0), equation(b**e, exp(e * log(b)))


@law("power of a product")
def power_of_product(b: Term, e: Term, *weighted: Term) -> Instance:
    """If b = v1**c1 * v2**c2 * ..., then b**e = (v1**e)**c1 * (v2**e)**c2 * ...

    Provided that each cj is an integer literal, each vj**cj and (vj**e)**cj is defined, and either
    e is an integer or each vj >= 0.
    """
    factors = pairs(weighted)
    require(all(c.is_whole for c, _ in factors))
    values = (b, e, *(p for c, v in factors for p in (_raised(v, c), _raised(_raised(v, e), c))))
    real = either(integer(e), both(*(ge(v, 0) for _, v in factors)))
    condition = both(real, equal(b, mul(*(v**c for c, v in factors))))
    return Instance(values, condition, equation(b**e, mul(*((v**e) ** c for c, v in factors))))


@law("sum of exponents")
def sum_of_exponents(b: Term, e: Term, *weighted: Term) -> Instance:
    """If e = c1*v1 + c2*v2 + ..., then b**e = (b**v1)**c1 * (b**v2)**c2 * ...

    Provided that each cj is an integer literal and each (b**vj)**cj is defined.
    """
    terms = pairs(weighted)
    require(all(c.is_whole for c, _ in terms))
    values = (b, e, *(_raised(_raised(b, v), c) for c, v in terms))
    condition = equal(e, add(*(c * v for c, v in terms)))
    return Instance(values, condition, equation(b**e, mul(*((b**v) ** c for c, v in terms))))


@law("power of a power")
def power_of_power(b: Term, e: Term, f: Term) -> Instance:
    """If (b**e)**f is defined, and b >= 0 or both e and f are integers, then it is b**(e*f)."""
    condition = either(ge(b, 0), both(integer(e), integer(f)))
    return Instance((_raised(_raised(b, e), f),), condition, equation((b**e) ** f, b ** (e * f)))


@law("sign of a power")
def sign_of_power(b: Term, e: Term) -> Instance:
    """Where b**e is defined, it is > 0 if b > 0, 0 if b = 0 < e, 1 if e = 0, and not 0 if b < 0."""
    p = b**e
    conclusion = both(
        implies(gt(b, 0), gt(p, 0)),
        implies(both(eq(b, 0), gt(e, 0)), eq(p, 0)),
        implies(eq(e, 0), eq(p, 1)),
        implies(gt(0, b), ne(p, 0)),
    )
    return Instance((_raised(b, e),), TRUE, conclusion)


@law("size of a power")
def size_of_power(b: Term, e: Term) -> Instance:
    """If b**e is defined, -1 <= b <= 1 and e >= 0, then -1 <= b**e <= 1."""
    small = both(ge(b, -1), ge(1, b), ge(e, 0))
    return Instance((_raised(b, e),), small, both(ge(b**e, -1), ge(1, b**e)))


@law("power of a negative base")
def power_of_negative_base(b: Term, e: Term, even: bool) -> Instance:
    """Where b**e is defined, it is (-b)**e if e is even, and -(-b)**e if e is odd.

    ``even`` says which half is meant. b may have any sign.
    """
    parity = integer(e / 2) if even else integer((e + 1) / 2)
    return Instance((_raised(b, e),), parity, equation(b**e, (-b) ** e * (1 if even else -1)))


@pointwise("even or odd")
def even_or_odd(n: Term) -> Clause:
    """If n is an integer, then n/2 or (n + 1)/2 is an integer."""
    return integer(n), either(integer(n / 2), integer((n + 1) / 2))


@law("powers are monotone in the base")
def powers_monotone_in_base(a: Term, b: Term, e: Term) -> Instance:
    """If a >= 0 and b >= 0, a**e - b**e has the sign of a - b if e > 0, and of b - a if e < 0.

    Provided that a**e and b**e are defined.
    """
    conclusion = both(
        implies(gt(e, 0), _same_order(a, b, a**e, b**e)),
        implies(gt(0, e), _same_order(a, b, b**e, a**e)),
    )
    return Instance((_raised(a, e), _raised(b, e)), both(ge(a, 0), ge(b, 0)), conclusion)


@law("comparing powers")
def comparing_powers(op: str, a: Term, b: Term, q: Term) -> Instance:
    """If a >= 0, b >= 0 and a**q op b**q, then a op b.

    op is >=, > or =, and q is a positive integer literal.
    """
    require(op in ("ge", "gt", "eq") and q.is_whole and q.value > 0)
    return Instance((a, b), both(ge(a, 0), ge(b, 0), compare(op, a**q, b**q)), compare(op, a, b))


@pointwise("powers are monotone in the exponent")
def powers_monotone_in_exponent(b: Term, e: Term, f: Term) -> Clause:
    """b**e - b**f has the sign of e - f if b > 1 and of f - e if 0 < b < 1, and is 0 if b = 1."""
    return gt(b, 0), both(
        implies(gt(b, 1), _same_order(e, f, b**e, b**f)),
        implies(eq(b, 1), eq(b**e, b**f)),
        implies(gt(1, b), _same_order(e, f, b**f, b**e)),
    )


@pointwise("integer powers")
def integer_powers(b: Term, e: Term) -> Clause:
    """If b and e are integers and e >= 0, then b**e is an integer."""
    return both(integer(b), integer(e), ge(e, 0)), integer(b**e)


@pointwise("Pythagoras")
def pythagoras(u: Term) -> Clause:
    """sin(u)**2 + cos(u)**2 = 1."""
    return TRUE, eq(sin(u) ** 2 + cos(u) ** 2, 1)


@pointwise("range of sin and cos")
def range_of_sin_and_cos(t: Term) -> Clause:
    """If t is sin(u) or cos(u), then -1 <= t <= 1."""
    require(t.op in ("sin", "cos"))
    return TRUE, both(ge(t, -1), ge(1, t))


@pointwise("signs of sin and cos")
def signs_of_sin_and_cos(u: Term) -> Clause:
    """sin(u) has the sign of u if |u| < pi, and cos(u) > 0 if |u| < pi/2.

    Also, cos(u) = -1 if |u| = pi, and cos(u) = 0 if |u| = pi/2.
    """
    return TRUE, both(
        implies(both(gt(u, -PI), gt(PI, u)), _same_order(u, 0, sin(u), 0)),
        implies(both(gt(u, -PI / 2), gt(PI / 2, u)), gt(cos(u), 0)),
        implies(either(eq(u, PI), eq(u, -PI)), eq(cos(u), -1)),
        implies(either(eq(u, PI / 2), eq(u, -PI / 2)), eq(cos(u), 0)),
    )


@pointwise("sin and cos have slope at most 1")
def slope_of_sin_and_cos(a: Term, b: Term) -> Clause:
    """If a is g(u), for g = sin or cos, then |g(u) - g(b)| < |u - b|, or u = b and g(u) = g(b)."""
    require(a.op in ("sin", "cos"))
    f, u = sin if a.op == "sin" else cos, a.args[0]
    return TRUE, either(both(eq(u, b), eq(a, f(b))), gt(absolute(u - b), absolute(a - f(b))))


@pointwise("addition formula")
def addition_formula(t: Term, a: Term, b: Term) -> Clause:
    """If t is sin(u) or cos(u), and u = a + b, then t expands.

    sin(u) = sin(a)*cos(b) + cos(a)*sin(b), and cos(u) = cos(a)*cos(b) - sin(a)*sin(b).
    """
    require(t.op in ("sin", "cos"))
    sine, cosine = sin(a) * cos(b) + cos(a) * sin(b), cos(a) * cos(b) - sin(a) * sin(b)
    return equal(t.args[0], a + b), equation(t, sine if t.op == "sin" else cosine)


@pointwise("symmetry")
def symmetry(t: Term, u: Term) -> Clause:
    """If t is g(w) and w = -u, then t = g(u) for g = cos, and -g(u) for sin, atan, asin or erf."""
    require(t.op in _SYMMETRIC)
    return equal(t.args[0], -u), equation(t, _SYMMETRIC[t.op](u) * (1 if t.op == "cos" else -1))


_SYMMETRIC = {"sin": sin, "cos": cos, "atan": atan, "asin": asin, "erf": erf}
_ROOT2, _ROOT3 = num(2) ** HALF, num(3) ** HALF
_SIN_15, _SIN_75 = _ROOT2 * (_ROOT3 - 1) / 4, _ROOT2 * (_ROOT3 + 1) / 4
_SINES = (ZERO, _SIN_15, HALF, _ROOT2 / 2, _ROOT3 / 2, _SIN_75, ONE)  # of 0, 15, ..., 90 degrees


@pointwise("exact angle")
def exact_angle(t: Term, twelfths: Term) -> Clause:
    """If t is sin(u) or cos(u), and u = twelfths * pi/12 for an integer literal, t is as tabled.

    The sines of 0, pi/12, ..., pi/2 are 0, sqrt(2)*(sqrt(3) - 1)/4, 1/2, sqrt(2)/2, sqrt(3)/2,
    sqrt(2)*(sqrt(3) + 1)/4 and 1. The rest follow from sin(pi - u) = sin(u), sin(u + pi) = -sin(u)
    and cos(u) = sin(u + pi/2).
    """
    require(t.op in ("sin", "cos") and twelfths.is_whole)
    j = (int(twelfths.value.p) + (6 if t.op == "cos" else 0)) % 24
    value = _SINES[min(j % 12, 12 - j % 12)] * (1 if j < 12 else -1)
    return equal(t.args[0], twelfths * PI / 12), equation(t, value)


@pointwise("multiple of pi")
def multiple_of_pi(t: Term, n: Term) -> Clause:
    """If n is an integer and u = n*pi, then t = 0 if t is sin(u), and (-1)**n if t is cos(u)."""
    require(t.op in ("sin", "cos"))
    value = ZERO if t.op == "sin" else num(-1) ** n
    return both(integer(n), equal(t.args[0], n * PI)), equation(t, value)


@pointwise("inverse function")
def inverse_function(t: Term) -> Clause:
    """If t is asin(u), then |t| <= pi/2, sin(t) = u and cos(t) >= 0.

    If t is atan(u), then |t| < pi/2, sin(t) = u * cos(t) and cos(t) > 0.
    """
    require(t.op in ("atan", "asin"))
    u = t.args[0]
    if t.op == "asin":
        return TRUE, both(ge(t, -PI / 2), ge(PI / 2, t), eq(sin(t), u), ge(cos(t), 0))
    return TRUE, both(gt(t, -PI / 2), gt(PI / 2, t), eq(sin(t), u * cos(t)), gt(cos(t), 0))


@pointwise("inverse of an angle")
def inverse_of_angle(t: Term, angle: Term) -> Clause:
    """If t is asin(u), |angle| <= pi/2 and sin(angle) = u, then t = angle.

    If t is atan(u), |angle| <= pi/2 and sin(angle) = u * cos(angle), then t = angle.
    """
    require(t.op in ("atan", "asin"))
    u = t.args[0]
    inverts = eq(sin(angle), u if t.op == "asin" else u * cos(angle))
    return both(ge(angle, -PI / 2), ge(PI / 2, angle), inverts), equation(t, angle)


@pointwise("sum of arctangents")
def sum_of_arctangents(u: Term, v: Term) -> Clause:
    """If u*v < 1, then atan(u) + atan(v) = atan((u + v) / (1 - u*v))."""
    return gt(1, u * v), eq(atan(u) + atan(v), atan((u + v) / (1 - u * v)))


@pointwise("range of erf")
def range_of_erf(u: Term) -> Clause:
    """-1 < erf(u) < 1."""
    return TRUE, both(gt(erf(u), -1), gt(1, erf(u)))


@pointwise("gamma is positive")
def gamma_is_positive(u: Term) -> Clause:
    """If u > 0, then gamma(u) > 0; and if u >= 2, then gamma(u) >= 1."""
    return gt(u, 0), both(gt(gamma(u), 0), implies(ge(u, 2), ge(gamma(u), 1)))


@pointwise("gamma is increasing from 2")
def gamma_is_increasing(u: Term, v: Term) -> Clause:
    """If u >= 2 and v >= 2, then gamma(u) - gamma(v) has the sign of u - v."""
    return both(ge(u, 2), ge(v, 2)), _same_order(u, v, gamma(u), gamma(v))


@pointwise("factorials are positive integers")
def factorials_are_positive_integers(u: Term) -> Clause:
    """If u is a positive integer, then gamma(u) is an integer and gamma(u) >= 1."""
    return both(integer(u), gt(u, 0)), both(integer(gamma(u)), ge(gamma(u), 1))


@pointwise("recurrence of gamma")
def recurrence_of_gamma(u: Term, steps: Term) -> Clause:
    """If u > steps, then gamma(u) = (u - 1) * (u - 2) * ... * (u - steps) * gamma(u - steps).

    steps is a positive integer literal.
    """
    require(steps.is_whole and 0 < steps.value <= 64)
    rising = mul(*(u - j for j in range(1, int(steps.value.p) + 1)))
    return gt(u - steps, 0), equation(gamma(u), rising * gamma(u - steps))


@pointwise("value of gamma")
def value_of_gamma(u: Term) -> Clause:
    """gamma(1/2) = sqrt(pi), and gamma(u) = (u - 1)! for a positive integer literal u."""
    require(u is HALF or (u.is_whole and 0 < u.value <= 3000))
    return TRUE, equation(gamma(u), PI**HALF if u is HALF else num(factorial(int(u.value.p) - 1)))


@pointwise("gamma is log-convex")
def gamma_is_log_convex(u: Term, v: Term) -> Clause:
    """If 0 < u <= v <= u + 1, then gamma(v) <= u**(v - u) * gamma(u), strictly if u < v < u + 1."""
    condition, bound = both(gt(u, 0), ge(v, u), ge(u + 1, v)), u ** (v - u) * gamma(u)
    strict = implies(both(gt(v, u), gt(u + 1, v)), gt(bound, gamma(v)))
    return condition, both(ge(bound, gamma(v)), strict)


@pointwise("Stirling's series")
def stirlings_series(u: Term, upper: Term) -> Clause:
    """If u > 0, then exp(m + 1/(12*u) - 1/(360*u**3)) < gamma(u + 1) < exp(m + 1/(12*u)).

    Here m = (u + 1/2)*log(u) - u + log(2*pi)/2. The conclusion is the upper bound if ``upper`` is
    the literal 1, and else the lower.
    """
    main = (u + HALF) * log(u) - u + log(2 * PI) / 2
    if upper is ONE:
        return gt(u, 0), gt(exp(main + 1 / (12 * u)), gamma(u + 1))
    return gt(u, 0), gt(gamma(u + 1), exp(main + 1 / (12 * u) - 1 / (360 * u**3)))


@pointwise("binomial as factorials")
def binomial_as_factorials(n: Term, k: Term) -> Clause:
    """If n, k and n - k exceed -1, binomial(n, k) = gamma(n+1) / (gamma(k+1) * gamma(n-k+1))."""
    quotient = gamma(n + 1) / (gamma(k + 1) * gamma(n - k + 1))
    return both(gt(n, -1), gt(k, -1), gt(n - k, -1)), equation(binomial(n, k), quotient)


@pointwise("binomial as a polynomial")
def binomial_as_polynomial(n: Term, k: Term) -> Clause:
    """For an integer literal k >= 0, binomial(n, k) = n * (n - 1) * ... * (n - k + 1) / k!."""
    require(k.is_whole and 0 <= k.value <= 3000)
    return TRUE, equation(binomial(n, k), mul(*((n - j) / (j + 1) for j in range(int(k.value.p)))))


@pointwise("binomial out of range")
def binomial_out_of_range(n: Term, k: Term) -> Clause:
    """For an integer k, binomial(n, k) = 0 if k < 0, or if n is an integer and 0 <= n < k."""
    outside = either(gt(0, k), both(integer(n), ge(n, 0), gt(k, n)))
    return both(integer(k), outside), equation(binomial(n, k), 0)


@pointwise("binomials count subsets")
def binomials_count_subsets(n: Term, k: Term) -> Clause:
    """For integers n >= 0 and k, binomial(n, k) is an integer >= 0, and is >= 1 if 0 <= k <= n."""
    c = binomial(n, k)
    conclusion = both(integer(c), ge(c, 0), implies(both(ge(k, 0), ge(n, k)), ge(c, 1)))
    return both(integer(n), integer(k), ge(n, 0)), conclusion


@pointwise("one term of the binomial theorem")
def one_term_of_binomial_theorem(n: Term, k: Term, a: Term, b: Term) -> Clause:
    """For integers 0 <= k <= n and a, b >= 0, (a + b)**n >= binomial(n, k) * a**k * b**(n - k)."""
    condition = both(integer(n), integer(k), ge(k, 0), ge(n, k), ge(a, 0), ge(b, 0))
    return condition, ge((a + b) ** n, binomial(n, k) * a**k * b ** (n - k))
