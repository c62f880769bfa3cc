"""Laws about integers: induction, sums, products and series.

The statements follow the conventions of ``laws``. In them, t is a sum or product of the terms t(i)
for i = low, ..., high. It is defined if low and high are integers with high >= low - 1 and every
term is defined. If high is infinite it must also converge, which for a product means that some
tail has a limit other than 0. The variable i is free in no other argument but f, a function of i.
f(oo) is the limit that ``limits.limit`` finds, and the formulas in ``signs`` must be true.
"""

from __future__ import annotations

from math import factorial

from flint import fmpq

from rtree.proof._core.algebra import same
from rtree.proof._core.analysis import Signs, body_defined, with_limits
from rtree.proof._core.domain import defined, holds, in_range, proper_range
from rtree.proof._core.laws import Clause, Instance, equation, law, pairs, pointwise
from rtree.proof._core.limits import limit
from rtree.proof._core.terms import (
    INFINITE,
    INFINITY,
    ONE,
    PI,
    TRUE,
    ZERO,
    Term,
    absolute,
    add,
    bind,
    binomial,
    body_at,
    both,
    compare,
    converges,
    eq,
    exp,
    forall,
    fresh,
    gamma,
    ge,
    gt,
    implies,
    integer,
    ite,
    log,
    mul,
    ne,
    negation,
    num,
    require,
    substitute,
    var,
)

EULER = Term("euler")


def harmonic(n: Term) -> Term:
    return bind("sum", var("#1"), 1 / var("#1"), ONE, n)


@law("induction")
def induction(n: Term, statement: Term, start: Term) -> Instance:
    """The statement S(n) holds if n and start are integers, n >= start, and two things hold.

    S(start) is defined and true. For every integer m with start <= m <= n - 1, if S(m) is true,
    then S(m + 1) is defined and true. n is a variable that is not free in start.
    """
    require(n.op == "var" and not start.has(n))
    m = fresh(n.value, statement, start, n)
    true = holds(statement)
    earlier = both(integer(m), ge(m, start), ge(n, m + 1))
    step = forall(m, earlier, implies(substitute(statement, {n: m}), substitute(true, {n: m + 1})))
    condition = both(integer(n), integer(start), ge(n, start), substitute(true, {n: start}), step)
    return Instance((start,), condition, statement)


def _iterated(t: Term) -> tuple[Term, Term]:
    require(t.op in ("sum", "product"))
    return t.args[2], t.args[3]


def _combine(t: Term, *terms: Term) -> Term:
    return add(*terms) if t.op == "sum" else mul(*terms)


def _index(i: Term, *terms: Term) -> Term:
    require(i.op == "var" and not any(t.has(i) for t in terms), "the index is in use")
    return i


@pointwise("writing out the terms")
def writing_out_terms(t: Term, count: Term) -> Clause:
    """If t is defined and high = low + count - 1, t is the sum or product of t(low), ..., t(high).

    count is an integer literal >= 0. The empty sum is 0, and the empty product is 1.
    """
    low, high = _iterated(t)
    require(count.is_whole and 0 <= count.value <= 2000 and high is not INFINITY)
    terms = [body_at(t, low + j) for j in range(int(count.value.p))]
    return eq(high, low + count - 1), equation(t, _combine(t, *terms))


@pointwise("splitting the range")
def splitting_the_range(t: Term, middle: Term) -> Clause:
    """If t is defined, it is the sum or product of its parts up to middle and from middle + 1.

    Provided that middle is an integer and low - 1 <= middle <= high.
    """
    low, high = _iterated(t)
    split = _combine(t, with_limits(t, low, middle), with_limits(t, middle + 1, high))
    return in_range(middle, low - 1, high), equation(t, split)


@pointwise("shifting the index")
def shifting_the_index(t: Term, shift: Term) -> Clause:
    """If t is defined and shift is an integer, t is unchanged by moving its index.

    That is, it is the sum or product of t(i + shift) for i = low - shift, ..., high - shift.
    """
    low, high = _iterated(t)
    i = fresh("i", t, shift)
    last = high if high is INFINITY else high - shift
    moved = bind(t.op, i, body_at(t, i + shift), low - shift, last)
    return integer(shift), equation(t, moved)


@pointwise("reversing the index")
def reversing_the_index(t: Term) -> Clause:
    """If t is defined and finite, it is the sum or product of t(low + high - i) over its range."""
    low, high = _iterated(t)
    require(high is not INFINITY)
    i = fresh("i", t)
    return TRUE, equation(t, bind(t.op, i, body_at(t, low + high - i), low, high))


def _rise(i: Term, f: Term, low: Term, high: Term, signs: Signs) -> tuple[Term, Term, Term]:
    """For the telescoping sum of f(i + 1) - f(i): its condition, its term and its value."""
    require(f.sort == "n")
    end = limit(f, i, high, -1, signs) if high is INFINITY else substitute(f, {i: high + 1})
    condition = forall(i, in_range(i, low, high if high is INFINITY else high + 1), defined(f))
    step = substitute(f, {i: i + 1}) - f
    return both(condition, *signs), step, end if end in INFINITE else end - substitute(f, {i: low})


@law("termwise comparison and telescoping")
def termwise_comparison(op: str, i: Term, f: Term, signs: Signs, *weighted: Term) -> Instance:
    """If each c1*v1(i) + c2*v2(i) + ... op f(i + 1) - f(i), the sums compare in the same way.

    That is, c1*v1 + c2*v2 + ... op f(high + 1) - f(low). Each vj is a sum over i = low, ..., high,
    and is defined. f is defined at low, ..., high + 1, and f(oo) is finite if high is
    infinite. op is >=, > or =, and > needs high >= low.
    """
    terms = pairs(weighted)
    low, high = _iterated(terms[0][1])
    require(op in ("ge", "gt", "eq"))
    require(all(t.op == "sum" and t.args[2:] == (low, high) for _, t in terms))
    condition, step, total = _rise(_index(i, *weighted), f, low, high, signs)
    require(total not in INFINITE)
    ordered = compare(op, add(*(c * body_at(t, i) for c, t in terms)), step)
    filled = ge(high, low) if op == "gt" and high is not INFINITY else TRUE
    condition = both(condition, filled, forall(i, in_range(i, low, high), ordered))
    left = add(*(c * t for c, t in terms))
    return Instance(weighted, condition, Term(op, (left, total)))


def _series(t: Term, i: Term) -> tuple[Term, Term, Term]:
    """For an infinite sum: its first index, its term, and the condition that all terms exist."""
    require(t.op == "sum" and t.args[3] is INFINITY and _index(i, t))
    low = t.args[2]
    exists = forall(i, in_range(i, low, INFINITY), body_defined(t, i))
    return low, body_at(t, i), both(defined(low), proper_range(low, INFINITY), exists)


@law("telescoping series")
def telescoping_series(t: Term, i: Term, f: Term, signs: Signs) -> Instance:
    """If t(i) = f(i + 1) - f(i) for all i >= low, the series t converges to f(oo) - f(low).

    Provided that low is an integer, t(i) and f(i) are defined for i >= low, and f(oo) is finite.
    """
    low, body, exists = _series(t, i)
    condition, step, total = _rise(i, f, low, INFINITY, signs)
    require(total not in INFINITE)
    condition = both(exists, condition, forall(i, in_range(i, low, INFINITY), eq(body, step)))
    return Instance((), condition, equation(t, total))


@law("comparison test for series")
def comparison_test_for_series(t: Term, i: Term, f: Term, start: Term, signs: Signs) -> Instance:
    """If f(oo) is finite and |t(i)| <= f(i + 1) - f(i) for i >= start, the series t converges.

    It does not converge if f(oo) = oo and t(i) >= f(i + 1) - f(i) for i >= start, nor if
    f(oo) = -oo and t(i) <= f(i + 1) - f(i) for i >= start. In each case low <= start are integers,
    t(i) is defined for i >= low, and f(i) for i >= start.
    """
    low, body, exists = _series(t, _index(i, start))
    condition, step, total = _rise(i, f, start, INFINITY, signs)
    if total in INFINITE:
        bound = ge(body, step) if total is INFINITY else ge(step, body)
        conclusion = negation(converges(t))
    else:
        bound, conclusion = ge(step, absolute(body)), converges(t)
    tail = forall(i, in_range(i, start, INFINITY), bound)
    condition = both(exists, integer(start), ge(start, low), condition, tail)
    return Instance((start,), condition, conclusion)


@law("terms that do not tend to zero")
def term_test(t: Term, i: Term, size: Term, start: Term) -> Instance:
    """If |t(i)| >= size > 0 for all integers i >= start, then the series t does not converge.

    Provided that low is an integer, start >= low, and t(i) is defined for i >= low.
    """
    low, body, exists = _series(t, _index(i, size, start))
    large = forall(i, in_range(i, start, INFINITY), ge(absolute(body), size))
    condition = both(exists, ge(start, low), gt(size, 0), large)
    return Instance((size, start), condition, negation(converges(t)))


def _falling(x: Term, j: int) -> Term:
    return mul(*(x - r for r in range(j)))


@law("binomial theorem")
def binomial_theorem(t: Term, i: Term, a: Term, b: Term, *weights: Term) -> Instance:
    """The sum of binomial(n, i) * a**i * b**(n - i) * w(i) for i = 0, ..., n has a closed form.

    Let (i)_j = i * (i - 1) * ... * (i - j + 1), and w(i) = w0*(i)_0 + w1*(i)_1 + ... for the
    ``weights`` wj. If n >= 0, and the sum t is defined and has those terms, then t is the sum over
    j <= n of wj * (n)_j * a**j * (a + b)**(n - j).
    """
    low, n = _iterated(t)
    require(t.op == "sum" and low is ZERO and n is not INFINITY and _index(i, t, a, b, *weights))
    weight = add(*(c * _falling(i, j) for j, c in enumerate(weights)))
    matches = eq(body_at(t, i), binomial(n, i) * a**i * b ** (n - i) * weight)
    whole = ONE if same(a + b, ONE) else a + b
    rest = [
        whole**n if j == 0 or whole is ONE else ite(ge(n, j), whole ** (n - j), 0)
        for j in range(len(weights))
    ]
    total = add(*(c * _falling(n, j) * a**j * rest[j] for j, c in enumerate(weights)))
    condition = both(ge(n, 0), forall(i, in_range(i, low, n), matches))
    return Instance((t, a, b, *weights), condition, equation(t, total))


@law("power series")
def power_series(t: Term, i: Term, kind: str, x: Term, *weights: Term) -> Instance:
    """A series t converges, to the value below, if its terms are defined and are those below.

    For kind "exp", the sum over i >= 0 of x**i / i! * (w0*(i)_0 + w1*(i)_1 + ...) is
    exp(x) * (w0 + w1*x + ...), where (i)_j = i * (i - 1) * ... * (i - j + 1). For kind "log" and
    -1 <= x < 1, the sum over i >= 1 of w0 * x**i / i is -w0 * log(1 - x). The wj are the
    ``weights``.
    """
    low, body, exists = _series(t, _index(i, x, *weights))
    if kind == "exp":
        require(low is ZERO)
        expected = x**i / gamma(i + 1) * add(*(c * _falling(i, j) for j, c in enumerate(weights)))
        total, domain = exp(x) * add(*(c * x**j for j, c in enumerate(weights))), TRUE
    else:
        require(kind == "log" and low is ONE and len(weights) == 1)
        expected, total = weights[0] * x**i / i, -weights[0] * log(1 - x)
        domain = both(ge(x, -1), gt(1, x))
    condition = both(exists, domain, forall(i, in_range(i, low, INFINITY), eq(body, expected)))
    return Instance((x, *weights), condition, equation(t, total))


@law("Euler's sum of even powers")
def eulers_sum(s: int) -> Instance:
    """For even s > 0, the sum of i**-s over i >= 1 is |Bernoulli(s)| * 2**(s - 1) * pi**s / s!."""
    require(s % 2 == 0 and 0 < s <= 100)
    value = num(abs(fmpq.bernoulli(s)) * 2 ** (s - 1) / factorial(s)) * PI**s
    zeta = bind("sum", var("#1"), var("#1") ** -s, ONE, INFINITY)
    return Instance((), TRUE, equation(zeta, value))


@pointwise("expansion of the harmonic numbers")
def expansion_of_harmonic_numbers(n: Term, upper: Term) -> Clause:
    """For an integer n >= 1, m < 1 + 1/2 + ... + 1/n < m + 1/(120*n**4).

    Here m = log(n) + EulerGamma + 1/(2*n) - 1/(12*n**2). The conclusion is the upper bound if
    ``upper`` is the literal 1, and else the lower.
    """
    main = log(n) + EULER + 1 / (2 * n) - 1 / (12 * n**2)
    bound = gt(main + 1 / (120 * n**4), harmonic(n)) if upper is ONE else gt(harmonic(n), main)
    return both(integer(n), ge(n, 1)), bound


@law("products keep order")
def products_keep_order(op: str, i: Term, larger: Term, smaller: Term) -> Instance:
    """For finite products that are defined, over one range: if each factor compares, so do they.

    If larger(i) >= smaller(i) >= 0 for each i, then larger >= smaller. If larger(i) = smaller(i)
    for each i, then larger = smaller. ``smaller`` may also be the literal 0, with op >=, > or !=:
    if larger(i) op 0 for each i, then larger op 0.
    """
    low, high = _iterated(larger)
    require(larger.op == "product" and high is not INFINITY and _index(i, larger, smaller))
    if smaller is ZERO:
        require(op in ("ge", "gt", "ne"))
        each = compare(op, body_at(larger, i), 0)
    else:
        require(op in ("ge", "eq") and smaller.op == "product" and smaller.args[2:] == (low, high))
        nonnegative = TRUE if op == "eq" else ge(body_at(smaller, i), 0)
        each = both(compare(op, body_at(larger, i), body_at(smaller, i)), nonnegative)
    condition = forall(i, in_range(i, low, high), each)
    return Instance((larger, smaller), condition, compare(op, larger, smaller))


@law("telescoping product")
def telescoping_product(t: Term, i: Term, f: Term) -> Instance:
    """If each factor t(i) = f(i + 1) / f(i), then the finite product t is f(high + 1) / f(low).

    Provided that t is defined, and that f is defined and not 0 at low, ..., high + 1.
    """
    low, high = _iterated(t)
    require(t.op == "product" and high is not INFINITY and _index(i, t))
    nonzero = forall(i, in_range(i, low, high + 1), both(defined(f), ne(f, 0)))
    matches = forall(i, in_range(i, low, high), eq(body_at(t, i) * f, substitute(f, {i: i + 1})))
    quotient = substitute(f, {i: high + 1}) / substitute(f, {i: low})
    return Instance((t,), both(nonzero, matches), equation(t, quotient))


@law("product of positive factors")
def product_of_positive_factors(t: Term, i: Term) -> Instance:
    """If the finite product t is defined and each t(i) > 0, then t = exp(the sum of log(t(i)))."""
    low, high = _iterated(t)
    require(t.op == "product" and high is not INFINITY and _index(i, t))
    positive = forall(i, in_range(i, low, high), gt(body_at(t, i), 0))
    return Instance((t,), positive, equation(t, exp(bind("sum", i, log(body_at(t, i)), low, high))))
