"""Templates of steps that need no reason: each is true, unless its `flaw` is drawn."""

import sympy as sp
from fuzz_terms import (
    APART,
    COARSE,
    COIN,
    FINE,
    GRID,
    HALF,
    A,
    B,
    K,
    N,
    S,
    T,
    U,
    V,
    W,
    X,
    Y,
    Z,
    a,
    b,
    claim,
    event,
    held,
    i,
    j,
    k,
    m,
    n,
    phi,
    t,
    x,
    y,
)
from sympy import Abs, Integral, Max, Min, Mod, Product, Sum

from rtree.proof import E, Var, random_variable

TEMPLATES = {}


def template(kind):
    def register(function):
        TEMPLATES.setdefault(kind, []).append(function)
        return function

    return register


@template("linearity")
def means_add(draw):
    u, v, c, shift, given = draw.term(), draw.term(), draw.constant(), draw.constant(), draw.given()
    second = draw.flaw(E(v, given), E(v, X), v, -E(v, given))
    return claim(E(c * u + v + shift, given), "==", c * E(u, given) + second + shift)


@template("linearity")
def known_factor(draw):
    given, known, unknown = draw.conditioning()
    factor, u = draw.flaw(known, unknown), draw.term()
    return claim(E(factor * u, given), "==", factor * E(u, given))


@template("linearity")
def known_term(draw):
    given, known, unknown = draw.conditioning()
    term, u = draw.flaw(known, unknown), draw.term()
    return claim(E(term + u, given), "==", term + E(u, given))


@template("linearity")
def variance_and_covariance(draw):
    u, v = draw.unit(), draw.pick(X, Y, Z, K, B)
    if draw.random() < 0.5:
        return claim(Var(u), "==", E(u**2) - draw.flaw(E(u) ** 2, E(u), E(u**2)))
    return claim(E((u - E(u)) * v), "==", draw.flaw(E(u * v) - E(u) * E(v), 0))


@template("tower")
def nested_means(draw):
    nested = draw.pick((FINE, COARSE), (COARSE, ()), ((X, Y), Y), (COARSE, K), (FINE, A), (Y, ()))
    inner, outer = draw.flaw(nested, (COARSE, FINE), (APART, COARSE), (Y, K), (K, COARSE), (A, K))
    u, c = draw.term(), draw.constant()
    return claim(E(c * E(u, inner), outer), "==", c * E(u, outer))


@template("tower")
def factor_beside_a_mean(draw):
    given, known, unknown = draw.conditioning()
    factor, u = draw.flaw(known, unknown), draw.term()
    return claim(E(factor * E(u, given)), "==", E(factor * u))


@template("monotonicity")
def larger_inside(draw):
    u, given, extra = draw.term(), draw.given(), draw.flaw(draw.nonnegative(), draw.signed())
    return claim(E(u, given), "<=", E(u + extra, given))


@template("monotonicity")
def pointwise_bounds(draw):
    u, v, given = draw.signed(), draw.pick(X, Y, Z, B, K), draw.given()
    smaller, larger = draw.pick(
        (u, held(Abs, u)), (held(Min, u, v), v), (u, held(Max, u, v)), (2 * u * v, u**2 + v**2)
    )
    other = draw.flaw(given, X, (Z, B))
    return claim(E(larger, given), draw.flaw(">=", ">=", ">"), E(smaller, other))


@template("monotonicity")
def factor_of_known_sign(draw):
    u, factor = draw.unit(), draw.flaw(draw.pick(draw.positive(), A, K), x, B, m)
    return claim(factor * E(u * Y, FINE), "<=", factor * E(u, FINE))


@template("monotonicity")
def triangle(draw):
    u, given = draw.signed() + draw.pick(0, X, x, -Y), draw.given()
    return claim(held(Abs, E(u, given)), draw.flaw("<=", "==", ">="), E(held(Abs, u), given))


@template("monotonicity")
def chain(draw):
    u, v, c, given = draw.unit(), draw.nonnegative(), draw.fraction(), draw.given()
    start = claim(E(u * X, given), "<=", E(u, given))
    if draw.random() < 0.5:
        return start.then("<", E(u, given) + draw.flaw(c, E(v))).then("==", E(u + c, given))
    extra = draw.flaw(v, draw.signed())
    return start.then("<=", E(u + extra, given)).then("==", E(u, given) + E(extra, given))


@template("ranges")
def declared_ends(draw):
    low = draw.pick(0, -1, -a, x, draw.fraction())
    high = low + draw.positive()
    variable, c = random_variable("R", low, high), draw.fraction()
    line = draw.pick(c * variable, E(c * variable, draw.given()))
    if draw.random() < 0.5:
        return claim(line, *draw.flaw(("<=", c * high), ("<", c * high), ("<=", c * (high - HALF))))
    return claim(line, *draw.flaw((">=", c * low), (">", c * low), (">=", c * (low + HALF))))


@template("ranges")
def whole_values(draw):
    top, c, given = draw.randint(1, 4), draw.fraction(), draw.given()
    variable = random_variable("R", 0, top, integer=draw.flaw(True, False))
    left, operator, right = draw.pick(
        (variable, "<=", variable**2),
        (event(variable, ">", 0), "<=", variable),
        (event(variable, ">", top - 1), "==", event(variable, ">=", top)),
        (held(sp.floor, variable), "==", variable),
    )
    return claim(E(c * left, given), operator, c * E(right, given))


@template("ranges")
def index_in_a_range(draw):
    index, c = draw.pick(k, n, n - 1, k + 2, 2 * k, K, n * k), draw.fraction()
    member, bound = draw.flaw((index, index), (index + 1, index), (index - 2, index), (m, m))
    return claim(c * T[member], "<=", c * bound + draw.pick(0, X, draw.unit()))


@template("ranges")
def range_that_may_be_empty(draw):
    high, c = draw.flaw(draw.pick(n, a + 1, k + 1), k, a, x), draw.fraction()
    variable = random_variable("R", 1, high)
    return draw.pick(
        claim(c, "<=", c * high + Sum(variable, (j, 1, k))),
        claim(E(c * variable, draw.given()), "<=", c * high),
    )


@template("indicators")
def markov(draw):
    u, level = draw.flaw(
        (draw.nonnegative(), draw.positive()), (draw.signed(), a), (draw.unit(), -a), (X, x)
    )
    given = draw.given()
    return claim(E(event(u, draw.pick(">=", ">"), level), given), "<=", E(u, given) / level)


@template("indicators")
def complement(draw):
    u, level = draw.pick(X, Y, Z, K, X * Y, X - Y), draw.pick(0, 1, HALF, x, a, A)
    first, second, overlapping = draw.pick((">", "<=", "<"), (">=", "<", "<="), ("==", "!=", "<"))
    v, given = draw.pick(1, draw.term()), draw.given()
    rest = E(v * event(u, draw.flaw(second, overlapping), level), given)
    return claim(E(v * event(u, first, level), given), "==", E(v, given) - rest)


@template("indicators")
def union(draw):
    first, second = (
        event(u, draw.order(), draw.proper_fraction()) for u in draw.sample((X, Y, Z, A), 2)
    )
    given = draw.given()
    either = E(1 - (1 - first) * (1 - second), given)
    return claim(either, draw.flaw("<=", "==", "<"), E(first, given) + E(second, given))


@template("indicators")
def nested_events(draw):
    u, level, given = (
        draw.pick(X, Z, K, X + Y, U * Y),
        draw.pick(x, draw.proper_fraction()),
        draw.given(),
    )
    higher = level + draw.flaw(draw.positive(), y, -a)
    return claim(E(event(u, ">=", higher), given), "<=", E(event(u, ">", level), given))


@template("sums")
def mean_of_a_sum(draw):
    u, (low, high), given = draw.summand(j), draw.limits(), draw.given()
    ends = draw.flaw((low, high), (low, high + 1), (low - 1, high))
    return claim(E(Sum(u, (j, low, high)), given), "==", Sum(E(u, given), (j, *ends)))


@template("sums")
def mean_of_a_random_sum(draw):
    sound = draw.pick((K, COARSE), (K, FINE), (N, N), (K + 1, K), (COIN, (COIN, Y)))
    (limit, given), u = draw.flaw(sound, (K, ()), (N, COARSE), (K, APART), (K, A)), draw.summand(j)
    return claim(E(Sum(u, (j, 1, limit)), given), "==", Sum(E(u, given), (j, 1, limit)))


@template("sums")
def sums_add(draw):
    u, v, span = draw.summand(j), draw.pick(W[j], S[j], j * W[j]), (j, *draw.limits())
    factor = draw.flaw(draw.pick(draw.constant(), X, E(Y)), j, W[j])
    return claim(Sum(factor * v + u, span), "==", factor * Sum(v, span) + Sum(u, span))


@template("sums")
def constant_terms(draw):
    u, c, (low, high) = draw.summand(j), draw.constant(), draw.pick(draw.limits(), (1, K))
    count = high - low + draw.flaw(1, 0, 2)
    return claim(Sum(u + c, (j, low, high)), "==", Sum(u, (j, low, high)) + count * c)


@template("sums")
def last_term(draw):
    binder, family, c = draw.pick(Sum, Sum, Sum, Product), draw.pick(W, S), draw.constant()
    high = draw.flaw(draw.pick(n, k + 1, n + 1), k, m)
    rest, last = binder(c * family[j], (j, 1, high - 1)), c * family[high]
    return claim(
        binder(c * family[j], (j, 1, high)), "==", rest + last if binder is Sum else rest * last
    )


@template("termwise")
def larger_terms(draw):
    u, span = draw.summand(j), (j, *draw.pick(draw.limits(), (1, K), (0, N)))
    extra = draw.flaw(draw.unit(W[j], X), S[j], j - 2, W[j] - HALF)
    return claim(Sum(u, span), "<=", Sum(u + extra, span))


@template("termwise")
def bounded_terms(draw):
    u, (low, high), c = draw.unit(W[j], GRID[j, 2], X), draw.limits(), draw.fraction()
    bound = c * (high - low + 1)
    ending = draw.flaw(("<=", bound), ("<", bound), ("<=", bound - c))
    return claim(Sum(c * draw.pick(u, E(u, draw.given())), (j, low, high)), *ending)


@template("termwise")
def empty_and_reversed_sums(draw):
    u, c = draw.unit(W[j], X), draw.fraction()
    if draw.random() < 0.5:
        return claim(Sum(u + c, (j, 1, draw.flaw(n, k, K))), draw.pick(">", ">="), c / 2)
    return claim(
        Sum(c * u, (j, *draw.flaw(draw.limits(), (3, n), (1, m), (2, K), (1, a)))), ">=", 0
    )


@template("termwise")
def index_within_its_limits(draw):
    c, high = draw.fraction(), draw.pick(n, k, n + 1)
    low, bound = draw.flaw((1, high), (1, high - 1), (-1, high))
    return claim(
        Sum(c * T[j], (j, low, high)), "<=", Sum(c * bound * draw.pick(1, U), (j, low, high))
    )


@template("binders")
def renamed_index(draw):
    c, given, limits = draw.constant(), draw.given(), draw.limits()
    new = draw.flaw(i, m)
    return claim(
        Sum(E(c * GRID[j, m], given), (j, *limits)),
        "==",
        c * Sum(E(GRID[new, m], given), (new, *limits)),
    )


@template("binders")
def shadowed_index(draw):
    c, high = draw.constant(), draw.pick(n, k, 2)
    inner, outer = (j, 1, draw.pick(2, 3, n)), (j, 1, high)
    left = Sum(c * W[j] * Sum(S[j], inner), outer)
    apart = c * Sum(W[j], outer) * Sum(S[i], (i, *inner[1:]))
    return claim(left, "==", draw.flaw(apart, Sum(c * W[j] * S[j], inner, outer)))


@template("binders")
def index_in_its_own_limit(draw):
    u, c = draw.unit(W[k], X), draw.fraction()
    return claim(Sum(c * u, (k, 1, k)), "<=", c * draw.flaw(k, k - 1, u * k))


@template("binders")
def double_sum(draw):
    u, c, limit = draw.unit(GRID[i, j], W[i], W[j]), draw.fraction(), draw.pick(i, n, 2)
    left = Sum(c * u * GRID[i, j], (j, 1, limit), (i, 1, n))
    return claim(
        left, "<=", Sum(c * GRID[draw.flaw((i, j), (j, i), (i, i))], (j, 1, limit), (i, 1, n))
    )


@template("binders")
def sum_inside_a_range(draw):
    c, index = draw.randint(1, 4), draw.pick(j, m)
    family = random_variable("Q", Sum(c * i * j, (j, 1, 2)), 0, index=i)
    low = -draw.randint(1, 3)
    bound = draw.flaw(3 * c * sum(range(low, 0)), 0, -c)
    return claim(Sum(family[index], (index, low, -1)), ">=", bound)


@template("binders")
def parameter_of_a_range_is_not_the_index(draw):
    variable, c, top = random_variable("R", 0, n), draw.fraction(), draw.randint(1, 3)
    bound = draw.flaw(c * top * n, Sum(c * n, (n, 1, top)))
    return claim(Sum(c * variable * W[n], (n, 1, top)), "<=", bound)


@template("binders")
def conditioned_on_a_member(draw):
    c, span = draw.constant(), (j, *draw.limits())
    given = draw.flaw(W[j], W[1], W[j + 1])
    return claim(Sum(E(c * W[j] * X, given), span), "==", Sum(c * W[j] * E(X, given), span))


@template("integrals")
def larger_integrand(draw):
    u, c = event(draw.pick(X, Y, Z, A), draw.order(), t) * draw.pick(1, X, U), draw.fraction()
    limits = draw.flaw(draw.pick((0, 1), (0, a), (-1, 2), (x, x + 1)), (1, 0), (0, x), (a, b))
    return claim(Integral(c * u, (t, *limits)), "<=", Integral(2 * c, (t, *limits)))


@template("integrals")
def polynomial_integral(draw):
    degree, c, high = draw.randint(0, 3), draw.constant(), draw.pick(1, 2, a, X)
    area = c * high ** (degree + 1) / (degree + draw.flaw(1, 2))
    return claim(Integral(c * t**degree, (t, 0, high)), "==", area)


@template("integrals")
def integrand_with_a_domain(draw):
    low, c = draw.flaw(draw.randint(1, 3), -2, -3), draw.fraction()
    body = draw.pick(held(sp.exp, held(sp.log, t)), held(sp.Pow, held(sp.Pow, t, HALF), 2))
    body = body if draw.broken else held(Abs, t)
    return claim(Integral(body, (t, low, low + 1)), "<=", low + 1 + c)


@template("definedness")
def cancelled_denominator(draw):
    sound = draw.pick(U, X + draw.fraction(), held(Max, K, 1), draw.positive(), N + 1)
    below, u = (
        draw.flaw(sound, X, K, Z, x, k, E(X), U - 1, phi(x)),
        draw.pick(1, Y, draw.constant()),
    )
    ratio = held(sp.Mul, u, below, held(sp.Pow, below, -1))
    return draw.pick(claim(ratio, "==", u), claim(E(ratio), "==", E(u)))


@template("definedness")
def undefined_part_of_no_weight(draw):
    inside = draw.flaw(draw.pick(U, X + draw.fraction(), a), Z, X - HALF, x)
    part = draw.pick(held(sp.Pow, inside, -1), held(sp.Pow, inside, HALF), held(sp.log, inside))
    u = draw.term()
    nothing = draw.pick(
        held(sp.Mul, 0, part),
        held(sp.Add, part, held(sp.Mul, -1, part)),
        held(sp.Add, held(sp.Pow, part, 0), -1),
        event(part, "<", part),
    )
    return claim(held(sp.Add, u, nothing), "==", u)


@template("definedness")
def pole_in_a_sum(draw):
    c, high = draw.fraction(), draw.pick(n, k, K)
    below = draw.flaw(draw.pick(j, j + 1, j + X, n), j - 1, j - 2, high - j)
    return claim(Sum(c * W[j] / below, (j, 1, high)), "<=", c * high)


@template("definedness")
def whole_index(draw):
    index = draw.flaw(draw.pick(m, K, n - k, N * m, held(sp.floor, x)), x, X, n / 2, E(K))
    c = draw.fraction()
    return claim(c * W[index] * draw.unit(), "<=", c)


@template("functions")
def integer_functions(draw):
    u, modulus, c = draw.pick(N, K, K + N, n, k), draw.randint(2, 5), draw.fraction()
    line, bound, too_low = draw.pick(
        (held(Mod, u, modulus), modulus - 1, modulus - 2),
        (held(Mod, 2 * held(Mod, u, 3), 7), 4, 2),
        (held(Max, held(sp.binomial, N, 3), 1), 10, 1),
        (held(sp.binomial, K, 2), 3, 2),
        (held(sp.floor, u / modulus), u / modulus, (u - 1) / modulus),
        (held(sp.ceiling, X * modulus), X * modulus + 1, X * modulus),
        (held(sp.sign, Z) * Z, held(Abs, Z), Z),
        (held(sp.Pow, X, k), 1, X),
        (held(sp.Pow, -1, u), 1, -1),
    )
    bound = draw.flaw(bound, too_low)
    return draw.pick(claim(c * line, "<=", c * bound), claim(c * E(line), "<=", c * E(bound)))


@template("functions")
def roots(draw):
    u = draw.flaw(draw.pick(X, V, K, U, a, X + Y) * draw.fraction(), draw.signed(), x)
    root = held(sp.Pow, held(sp.Pow, u, 2), HALF)
    return draw.pick(claim(root, "==", u), claim(E(root), "==", E(u)))


@template("functions")
def unknown_function(draw):
    flagged, u, c = (
        sp.Function("g", nonnegative=True),
        draw.pick(X, Z, K, x, X + Y),
        draw.fraction(),
    )
    given = draw.given()
    if draw.random() < 0.5:
        return claim(E(c * draw.flaw(flagged, phi)(u), given), ">=", 0)
    known = draw.flaw(draw.pick(A, K, x), Y, B)
    return claim(E(c * phi(known) * u, COARSE), "==", c * phi(known) * E(u, COARSE))


@template("assumptions")
def almost_sure_bound(draw):
    u, v, given, c = (
        draw.pick(X, Z, X * Y, W[n]),
        draw.pick(Y, A, x, HALF),
        draw.given(),
        draw.positive(),
    )
    assumption = draw.flaw((u, "<=", v), (E(u), "<=", E(v)), (u, ">=", v), (u, "!=", v))
    return claim(E(c * u * U, given), "<=", c * E(v * U, given), assuming=[assumption])


@template("assumptions")
def bound_on_a_mean(draw):
    u, c, shift, given = draw.unit(), draw.positive(), draw.constant(), draw.pick((), (), COARSE, Y)
    line = draw.flaw(E(c * u + shift, given), c * u + shift, E(c * u + shift, X))
    return claim(line, "<=", c * b + shift, assuming=[(E(u, given), "<=", b)])


@template("assumptions")
def equal_variables(draw):
    v, u, given = draw.unit(X, A, COIN), draw.pick(Z, K, U, B), draw.given()
    sound = ((Y, "==", v), {Y: v})
    assumption, pinned = draw.flaw(sound, ((E(Y), "==", E(v)), {Y: E(v)}), ((Y, ">=", v), {}))
    return claim(E(Y * u, given), "==", E(v * u, given), assuming=[assumption], pinned=pinned)


@template("assumptions")
def assumption_that_defines(draw):
    u, level, c = draw.pick(X, Y, K, V), draw.proper_fraction(), draw.fraction()
    assumption = draw.flaw((u, ">=", level), (E(u), ">=", level), (u, ">=", 0), (u, ">", 0))
    return claim(E(c / u, draw.given()), "<=", c / level, assuming=[assumption])


@template("assumptions")
def assumption_about_one_member(draw):
    c, level = draw.fraction(), draw.pick(b, draw.proper_fraction())
    line = draw.flaw(n * c * W[j], Sum(c * W[j], (j, 1, n)), n * c * W[j + 1])
    return claim(E(line), "<=", n * c * level, assuming=[(W[j], "<=", level)])
