"""Laws about finite sums, products and maxima that calculations over a sample need."""

from __future__ import annotations

from rtree.proof._core.domain import holds, in_range, throughout
from rtree.proof._core.laws import Instance, equation, law
from rtree.proof._core.terms import (
    INFINITY,
    TRUE,
    Term,
    bind,
    body_at,
    both,
    either,
    eq,
    forall,
    fresh,
    ge,
    require,
    substitute,
)


@law("a sum with one term")
def sum_with_one_term(t: Term, k: Term) -> Instance:
    """If k is in the range of a sum and every other term is 0, then the sum is its term at k."""
    require(t.op == "sum")
    others = throughout(t, either(eq(t.args[0], k), eq(t.args[1], 0)))
    return Instance((t, k), both(in_range(k, *t.args[2:]), others), equation(t, body_at(t, k)))


@law("exchanging two sums")
def exchange_of_sums(t: Term) -> Instance:
    """Two finite sums can be taken in either order, if the inner limits lack the outer index."""
    require(t.op == "sum" and t.args[1].op == "sum")
    i, j = fresh("i", t), fresh("j", t)
    inner = body_at(t, i)
    require(not any(end is INFINITY or end.has(i) for end in (*t.args[2:], *inner.args[2:])))
    exchanged = bind("sum", j, bind("sum", i, body_at(inner, j), *t.args[2:]), *inner.args[2:])
    return Instance((t, exchanged), TRUE, equation(t, exchanged))


@law("a product of equal factors")
def product_of_equal_factors(t: Term) -> Instance:
    """If c lacks the index, then the product of c from a to b is c ** (b - a + 1)."""
    require(t.op == "product" and t.args[3] is not INFINITY and not t.args[1].has(t.args[0]))
    c, low, high = t.args[1:]
    return Instance((t, c), TRUE, equation(t, c ** (high - low + 1)))


@law("a maximum is an upper bound")
def maximum_is_above(t: Term, k: Term) -> Instance:
    """If k is in the range of a maximum, then the maximum is at least its term at k."""
    require(t.op == "maximum")
    return Instance((t, k), in_range(k, *t.args[2:]), ge(t, body_at(t, k)))


@law("a maximum is attained")
def maximum_is_attained(t: Term, x: Term, f: Term) -> Instance:
    """If the formula f is true with each term of a maximum for x, it is true of the maximum."""
    require(t.op == "maximum" and x.op == "var")
    k = fresh("i", t, f, x)
    of_each = forall(k, in_range(k, *t.args[2:]), substitute(holds(f), {x: body_at(t, k)}))
    return Instance((t,), of_each, substitute(f, {x: t}))
