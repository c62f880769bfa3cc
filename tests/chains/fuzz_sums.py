"""Templates of steps that rearrange finite sums, products and maxima."""

from fuzz_rules import template
from fuzz_terms import (
    COIN,
    GRID,
    HALF,
    K,
    S,
    T,
    W,
    X,
    claim,
    compare,
    event,
    fact,
    held,
    i,
    j,
    k,
    m,
    n,
    relational,
)
from sympy import Abs, Product, Sum, binomial

from rtree.proof import E, P, maximum, some


def entry(draw):
    return draw.fraction() * draw.pick(GRID[i, j], E(GRID[i, j]), W[i] * S[j], j * W[i])


@template("double sums")
def exchange(draw):
    u, rows, columns = entry(draw), draw.limits(), draw.pick((1, n), (0, k), (1, 2))
    outer, inner = draw.flaw((rows, columns), (columns, rows), (rows, (1, columns[1] + 1)))
    return claim(Sum(u, (i, *rows), (j, *columns)), "==", Sum(u, (j, *inner), (i, *outer)))


@template("double sums")
def triangular_range(draw):
    u, inner = entry(draw), draw.flaw((i, n), (1, i), (i + 1, n), (1, j))
    return claim(Sum(u, (i, 1, j), (j, 1, n)), "==", Sum(u, (j, *inner), (i, 1, n)))


@template("double sums")
def diagonal(draw):
    c, rows = draw.fraction(), draw.flaw(draw.pick(n, n + k), n - 1, k)
    left = Sum(c * GRID[i, j] * event(i, "==", j), (i, 1, rows), (j, 1, n))
    return claim(left, "==", Sum(c * GRID[j, j], (j, 1, n)))


@template("double sums")
def diagonal_and_the_rest(draw):
    c, square = draw.fraction(), ((i, 1, n), (j, 1, n))
    rest = Sum(c * GRID[i, j] * event(i, draw.flaw("!=", "<", ">="), j), *square)
    return claim(Sum(c * GRID[i, j], *square), "==", Sum(c * GRID[j, j], (j, 1, n)) + rest)


@template("double sums")
def square_of_a_sum(draw):
    c, span, family = draw.fraction(), draw.limits(), draw.pick(W, S)
    term = draw.flaw(E(family[i] * family[j]), E(family[i]) * E(family[j]), E(family[i] ** 2))
    left = E(c * Sum(family[j], (j, *span)) ** 2)
    return claim(left, "==", c * Sum(term, (i, *span), (j, *span)))


@template("double sums")
def fact_about_every_entry(draw):
    c, (assuming, free) = draw.fraction(), draw.flaw(([], 0), ([(i, "!=", j)], event(i, "==", j)))
    small = fact(E(GRID[i, j]), "<=", HALF, assuming=assuming, for_all=[i, j])
    total = Sum(c * E(GRID[i, j]), (i, 1, n), (j, 1, n))
    return claim(total, "<=", c * n**2 / 2, small, pinned={GRID: W[i + j] * (1 + free) / 2})


@template("end terms")
def last_term(draw):
    c, family, wrap = draw.fraction(), draw.pick(W, S), draw.pick(E, lambda v: E(v**2), lambda v: v)
    high, last = draw.flaw((n, n), (n, n - 1), (n, n + 1), (k, k))
    split = Sum(c * family[j], (j, 1, high - 1)) + c * family[last]
    return claim(wrap(Sum(c * family[j], (j, 1, high))), "==", wrap(split))


@template("end terms")
def first_term_dropped(draw):
    u = draw.fraction() * draw.pick(1, binomial(n, j)) * draw.flaw(W[j], S[j], W[j] - X)
    return claim(Sum(u, (j, 0, n)), ">=", Sum(u, (j, 1, n)))


@template("end terms")
def shifted_index(draw):
    c, by, (low, high) = draw.fraction(), draw.pick(1, -1, 2, k + 1), draw.limits()
    index, top = draw.flaw((j - by, high + by), (j + by, high + by), (j - by, high + by + 1))
    return claim(Sum(c * S[j], (j, low, high)), "==", Sum(c * S[index], (j, low + by, top)))


@template("end terms")
def split_range(draw):
    u, resume = draw.fraction() * draw.pick(W[j], S[j]), draw.flaw(k + 1, k, k + 2)
    return claim(Sum(u, (j, 1, k + n)), "==", Sum(u, (j, 1, k)) + Sum(u, (j, resume, k + n)))


@template("end terms")
def one_term_of_many(draw):
    c = draw.fraction()
    family, index = draw.flaw((W, draw.pick(1, n)), (S, 1), (W, n + 1), (W, 0), (W, 2))
    return claim(c * family[index], "<=", Sum(c * family[j], (j, 1, n)))


@template("products")
def factor_by_factor(draw):
    span, extra = (j, *draw.limits()), draw.pick(draw.fraction(), X, GRID[j, 1])
    u = draw.flaw(draw.pick(W[j], E(W[j]), S[j] ** 2), -W[j] - extra, S[j] - extra)
    return claim(Product(u, span), "<=", Product(u + extra, span))


@template("products")
def factors_below_a_bound(draw):
    c = draw.fraction()
    u = draw.flaw(draw.pick(W[j], E(W[j]), 1 - W[j] * X), 2 * W[j], 1 - 3 * W[j], T[j])
    return claim(Product(c * u, (j, 1, n)), "<=", c**n)


@template("products")
def equal_factors(draw):
    u, (low, high) = draw.fraction() + draw.pick(X, E(X), W[1]), draw.limits()
    factor, count = draw.flaw((u, high - low + 1), (u, high - low), (u + W[j], high - low + 1))
    return claim(Product(factor, (j, low, high)), "==", factor**count)


@template("products")
def last_factor(draw):
    u, (high, last) = draw.fraction(), draw.flaw((n, n), (n, n - 1), (k, k))
    shorter = Product(u + S[j], (j, 1, high - 1))
    return claim(Product(u + S[j], (j, 1, high)), "==", shorter * (u + S[last]))


@template("products")
def constant_in_every_factor(draw):
    c = 1 + draw.fraction()
    outside = draw.flaw(c**n, c, n * c)
    return claim(Product(c * S[j], (j, 1, n)), "==", outside * Product(S[j], (j, 1, n)))


@template("products")
def sign_of_a_product(draw):
    c = draw.fraction()
    u, operator = draw.flaw(draw.pick((W[j], ">="), (W[j] + c, ">")), (W[j], ">"), (S[j], ">="))
    return claim(Product(c * u, (j, *draw.limits())), operator, 0)


@template("maximum")
def member_below_the_maximum(draw):
    c, index = draw.fraction(), draw.flaw(draw.pick(1, n), 0, n + 1, 2, K)
    wrap = draw.pick(E, lambda v: v)
    return claim(wrap(c * S[index]), "<=", wrap(maximum(c * S[j], (j, 1, n))))


@template("maximum")
def maximum_below_a_sum(draw):
    c = draw.fraction()
    u, high = draw.flaw((draw.pick(W[j], S[j] ** 2, held(Abs, S[j])), n), (S[j], n), (W[j], k))
    return claim(E(maximum(c * u, (j, 1, high))), "<=", Sum(c * E(u), (j, 1, high)))


@template("maximum")
def mean_and_maximum(draw):
    u, span = draw.summand(j), (j, 1, draw.pick(n, 2))
    return claim(maximum(E(u), span), draw.flaw("<=", "==", ">="), E(maximum(u, span)))


@template("maximum")
def factor_of_a_maximum(draw):
    c = draw.flaw(draw.positive(), -draw.fraction(), m)
    return claim(maximum(c * S[j], (j, 1, n)), "==", c * maximum(S[j], (j, 1, n)))


@template("maximum")
def maximum_of_two_terms(draw):
    c, span = draw.fraction(), (j, 1, n)
    apart = maximum(c * W[j], span) + maximum(S[j], span)
    return claim(maximum(c * W[j] + S[j], span), draw.flaw("<=", "==", ">="), apart)


@template("maximum")
def union_bound(draw):
    happens = W[j] > draw.proper_fraction()
    each = draw.flaw(Sum(P(happens), (j, 1, n)), Sum(P(happens), (j, 2, n)), n * P(W[1] > HALF))
    return claim(P(some(happens, (j, 1, n))), "<=", each)


@template("maximum")
def some_member_is_large(draw):
    level, span = draw.pick(HALF, COIN, 1), (j, 1, draw.pick(n, k + 1))
    ours, theirs = draw.flaw(draw.pick((">", ">"), (">=", ">=")), (">=", ">"), ("<", "<"))
    largest = E(event(maximum(W[j], span), ours, level))
    return claim(largest, "==", P(some(relational(compare(W[j], theirs, level)), span)))
