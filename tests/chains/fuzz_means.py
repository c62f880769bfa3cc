"""Templates of steps about means: given an event, of a convex function, and at another index."""

from fuzz_rules import template
from fuzz_terms import (
    COARSE,
    COIN,
    FINE,
    HALF,
    A,
    K,
    U,
    V,
    W,
    X,
    Y,
    Z,
    a,
    at,
    claim,
    fact,
    held,
    i,
    j,
    k,
    m,
    n,
    x,
)
from sympy import Abs, Max, Min, Sum, exp, log, sqrt

from rtree.proof import E, P, define, indicator, random_variable, substituted

SIZED = random_variable("R", 0, 1, depends_on=m)
COUNT = random_variable("M", 0, n, depends_on=n)
ROW = random_variable("L", 0, 1, index=i, depends_on=m)


def happening(draw, variable):
    level = draw.proper_fraction()
    return draw.pick(variable > level, variable <= level, variable >= level)


def possible(*events):
    return [(P(each), ">", 0) for each in events]


@template("events")
def product_rule(draw):
    first, second = happening(draw, X), happening(draw, Y)
    weight, assuming = draw.flaw(
        (P(second), possible(second)), (P(first), possible(second)), (P(second), possible(first))
    )
    return claim(P(first, second) * weight, "==", P(first & second), assuming=assuming)


@template("events")
def bayes(draw):
    first, second = happening(draw, X), happening(draw, Y)
    ratio = draw.flaw(P(first) / P(second), 1, P(second) / P(first))
    return claim(P(first, second), "==", P(second, first) * ratio, assuming=possible(first, second))


@template("events")
def two_cases(draw):
    u, case = draw.term(), X > HALF
    other = draw.flaw(X <= HALF, X < HALF, Y <= HALF)
    total = E(u, case) * P(case) + E(u, other) * P(other)
    return claim(E(u), "==", total, assuming=possible(case, other))


@template("events")
def what_the_event_implies(draw):
    c, level = draw.fraction(), draw.pick(HALF, HALF / 2)
    u, operator = draw.flaw((X, ">="), (X, ">"), (Y, ">="), (X * Y, ">="))
    return claim(E(c * u, X >= level), operator, c * level, assuming=possible(X >= level))


@template("events")
def range_given_an_event(draw):
    u, case = draw.unit(), happening(draw, Y)
    bound = draw.flaw(draw.pick(1, E(u) / P(case)), E(u), P(case))
    return claim(E(u, case), "<=", bound, assuming=possible(case))


@template("events")
def event_and_information(draw):
    u, case = draw.term(), happening(draw, Y)
    assumption = draw.flaw((P(case, COARSE), ">", 0), (P(case), ">", 0))
    left = E(u, (case, COARSE)) * P(case, COARSE)
    return claim(left, "==", E(u * indicator(case), COARSE), assuming=[assumption])


def jensen(draw, function, u, operator):
    c, given = draw.fraction(), draw.pick((), (), COARSE, Y)
    return claim(c * function(E(u, given)), operator, c * E(function(u), given))


@template("jensen")
def convex(draw):
    function, u = draw.pick(
        (lambda v: v**2, draw.signed()),
        (lambda v: v**4, Z),
        (lambda v: exp(x * v), Z),
        (lambda v: 1 / v, U),
        (lambda v: v * log(v), U),
        (lambda v: held(Max, v, HALF), X),
        (lambda v: held(Abs, v - HALF), X),
    )
    return jensen(draw, function, u, draw.flaw("<=", ">=", "==", "<"))


@template("jensen")
def concave(draw):
    function, u = draw.pick(
        (log, U),
        (sqrt, draw.pick(X, U, K)),
        (lambda v: v * (1 - v), Z),
        (lambda v: v / (1 + v), X),
        (lambda v: held(Min, v, HALF), X),
    )
    return jensen(draw, function, u, draw.flaw(">=", "<=", ">"))


@template("jensen")
def convex_on_part_of_the_line(draw):
    function, inside, across = draw.pick(
        (lambda v: v**3, X, Z),
        (lambda v: 1 / v, U, (2 * COIN - 1) * U),
        (lambda v: v**4 - v**2, U, X),
        (lambda v: 1 / (1 + v**2), U, Z),
        (lambda v: held(Min, v**2, 1), Z, 2 * X),
    )
    return jensen(draw, function, draw.flaw(inside, across), "<=")


@template("jensen")
def coefficient_of_a_convex_function(draw):
    weight, u = draw.flaw(draw.pick(a, A, E(Y)), x, Y, A - HALF), draw.pick(X, Z, U)
    return claim(weight * E(u, COARSE) ** 2, "<=", E(weight * u**2, COARSE))


@template("jensen")
def coarser_inside_a_convex_function(draw):
    u, power = draw.pick(X, Z, X - Y), draw.pick(2, 4)
    coarse, fine = draw.flaw(draw.pick((COARSE, FINE), ((), Y)), (FINE, COARSE), (K, COIN))
    return claim(E(E(u, coarse) ** power), "<=", E(E(u, fine) ** power))


@template("unwritten")
def sum_over_an_unwritten_index(draw):
    c, u = draw.fraction(), draw.pick(SIZED, ROW[1], E(SIZED))
    index = draw.flaw(j, m)
    return claim(Sum(c * u, (index, 1, n)), "==", c * n * u)


@template("unwritten")
def renamed_index(draw):
    c, u = draw.fraction(), draw.pick(SIZED, ROW[m], define("g", m * W[m]))
    value = draw.flaw(j, j + 1, m, n)
    return claim(Sum(c * u, (m, 1, n)), "==", Sum(c * substituted(u, {m: value}), (j, 1, n)))


@template("unwritten")
def range_at_another_index(draw):
    c, value = draw.fraction(), draw.pick(2 * n, n + 1, n + k)
    return claim(c * substituted(E(COUNT), {n: value}), "<=", c * draw.flaw(value, n))


@template("unwritten")
def range_that_does_not_follow(draw):
    # V is one variable in [0, a], whatever is put for a.
    c = draw.fraction()
    return claim(substituted(c * a * V, {a: a / 2}), "<=", c * a**2 / draw.flaw(2, 4))


@template("unwritten")
def value_behind_a_name(draw):
    c, name = draw.fraction(), define("g", m * X + k)
    values, meaning = draw.flaw(
        draw.pick(({m: 2 * n}, 2 * n * X + k), ({m: k, k: n}, n * X + n)),
        ({m: 2 * n}, m * X + k),
        ({m: k, k: n}, k * X + n),
    )
    return claim(c * substituted(E(name), values), "==", c * E(meaning))


@template("unwritten")
def value_that_a_sum_might_capture(draw):
    c, index = draw.fraction(), draw.flaw(i, j)
    total = substituted(Sum(c * m * W[j], (j, 1, n)), {m: j})
    return claim(total, "==", Sum(c * j * W[index], (index, 1, n)))


@template("unwritten")
def fact_at_one_size_or_all(draw):
    c, value = draw.fraction(), draw.pick(m + 1, n, 2)
    general, pinned = draw.flaw(([m], {SIZED: W[m] / 2}), ([], {}))
    small = fact(E(SIZED), "<=", HALF, for_all=general)
    reason = draw.pick(small, at(small, {m: value}))
    return claim(c * substituted(E(SIZED), {m: value}), "<=", c / 2, reason, pinned=pinned)
