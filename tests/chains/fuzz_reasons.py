"""Templates of steps that rest on a lemma, a cited fact or induction.

A special case is written out by calling the lemma's own Python function on the new values, so
nothing here substitutes the way the checker does.
"""

import sympy as sp
from fuzz_rules import template
from fuzz_terms import (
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
    at,
    b,
    claim,
    event,
    fact,
    held,
    i,
    j,
    k,
    m,
    n,
    phi,
    s,
    t,
    x,
    y,
)
from sympy import Abs, Lambda, Max, Mod, Product, Sum

from rtree.proof import E, random_variable

CENTRED = random_variable("M", -1, 1, index=i)
WALK = random_variable("L", 0, i, index=i)
FAIR_STEP = HALF + (W[j] - E(W[j])) / 2
FAIR_WALK = {WALK: Sum(FAIR_STEP, (j, 1, i))}


def instance(statement, target, value, *, cited=False):
    """`statement(value)`, by the special case of `statement(target)`."""
    general = fact(*statement(target), for_all=[target]) if cited else claim(*statement(target))
    return claim(*statement(value), at(general, {target: value}))


@template("at symbol")
def flags_of_a_symbol(draw):
    c = draw.fraction()
    flags, statement, kept, lost = draw.pick(
        ({"positive": True}, lambda v: (v * X, "<", v * (1 + c)), draw.positive(), (k, x, -a, 0)),
        ({"nonnegative": True}, lambda v: (E(v * X), "<=", v), c * E(Y), (x, E(Z), -c)),
        ({"negative": True}, lambda v: (held(Abs, v), "==", -v), -draw.positive(), (x, a, m)),
        ({"integer": True}, lambda v: (c * v, "<=", c * v**2), m + k, (HALF, x, n / 2, E(K))),
        ({"nonzero": True}, lambda v: (c * v**2, ">", 0), -draw.positive(), (x, k, 0)),
        ({"even": True}, lambda v: (held(Mod, v, 2), "<=", c / 8), 2 * m, (m, 2 * m + 1)),
        (
            {"integer": True, "zero": False},
            lambda v: (c * v**2, ">=", c),
            n + k,
            (m, k, n - 1),
        ),
    )
    return instance(statement, sp.Symbol("w", real=True, **flags), draw.flaw(kept, *lost))


@template("at symbol")
def level_of_markov(draw):
    u, given = draw.pick(X, Y, K, U, X * Y), draw.pick((), COARSE)
    level = draw.flaw(draw.positive() + draw.pick(0, E(Y), k), -b, Y + HALF, u / 2 + HALF / 4, x)
    return instance(lambda v: (E(event(u, ">=", v), given), "<=", E(u, given) / v), a, level)


@template("at symbol")
def random_value_for_a_constant(draw):
    u, (given, known, unknown) = draw.pick(X, Z, U, N), draw.conditioning()
    value = draw.flaw(draw.pick(known, K if given in (COARSE, FINE, K) else y), unknown, COIN)
    return instance(lambda v: (E(v * u, given), "==", v * E(u, given)), s, value)


@template("at symbol")
def condition_of_a_lemma(draw):
    c = draw.fraction()
    lemma = claim(held(Mod, 2 * s, 7), "==", 2 * s, assuming=[(s, ">=", 0), (s, "<", 3)])
    if draw.random() < 0.3:
        value = held(Mod, draw.pick(n, N, k), 3)
        return claim(2 * c * value, "<=", c * draw.flaw(7, 2), at(lemma, {s: value}))
    lemma = claim(s**2, "<=", s, assuming=[(s, ">=", 0), (s, "<=", 1)])
    value = draw.flaw(draw.pick(draw.unit(), E(draw.unit())), U, E(Z), a, K)
    return claim(c * value**2, "<=", c * value, at(lemma, {s: value}))


@template("at symbol")
def random_value_in_a_condition(draw):
    # "If X <= s surely" cannot be read outcome by outcome once s is random.
    u, c = draw.pick(X, Y, COIN), draw.fraction()
    lemma = claim(E(u), "<=", s, assuming=[(u, "<=", s)])
    value = draw.flaw(1 + draw.positive(), u, held(sp.ceiling, u))
    return claim(c * E(u), "<=", c * value, at(lemma, {s: value}))


@template("at symbol")
def symbol_of_a_range(draw):
    c, value = draw.fraction(), draw.pick(b, a / 2, draw.fraction())
    lemma, other = claim(E(V**2), "<=", a * E(V)), random_variable("R", 0, value)
    values = draw.flaw({a: value, V: other}, {a: value}, {a: value, V: U}, {a: value, V: Z})
    u = values.get(V, V)
    return claim(c * E(u**2), "<=", c * value * E(u), at(lemma, values))


@template("at symbol")
def value_that_names_the_index(draw):
    c, high = draw.constant(), draw.pick(n, 2, 3)
    lemma = claim(Sum(s * W[j], (j, 1, high)), "==", s * Sum(W[j], (j, 1, high)))
    value, index = c * draw.pick(j, j + 1, j**2), draw.flaw(i, j)
    left = Sum(value * W[index], (index, 1, high))
    return claim(left, "==", value * Sum(W[j], (j, 1, high)), at(lemma, {s: value}))


@template("at variable")
def range_of_a_variable(draw):
    given, level = draw.pick((), COARSE, K), draw.pick(a, HALF)
    statement = draw.pick(
        lambda v: (E(v**2, given), "<=", E(v, given)),
        lambda v: (E(event(v, ">=", level), given), "<=", E(v, given) / level),
        lambda v: (E(v * (1 - v), given), ">=", 0),
    )
    return instance(statement, X, draw.flaw(draw.unit(), draw.signed(), 2 * Y - 3, Z))


@template("at variable")
def knowledge_of_a_variable(draw):
    u = draw.pick(Y, Z, U, N)
    value = draw.flaw(draw.unit(A, K / 3, E(X, COARSE)), X, (B + 1) / 3, E(X, FINE))
    return instance(lambda v: (E(v * u, COARSE), "==", v * E(u, COARSE)), A, value)


@template("at variable")
def wholeness_of_a_variable(draw):
    given = draw.given()
    value = draw.flaw(event(draw.term(), draw.order(), draw.proper_fraction()), X, A, HALF)
    return instance(lambda v: (E(v**2 * U, given), "==", E(v * U, given)), COIN, value)


@template("at variable")
def variable_that_is_conditioned_on(draw):
    lemma = claim(E(X * Y, Y), "==", Y * E(X, Y))
    u = draw.unit(X, A, COIN)
    values = draw.flaw({X: u}, {Y: u})
    first, second = values.get(X, X), values.get(Y, Y)
    return claim(E(first * second, Y), "==", second * E(first, Y), at(lemma, values))


@template("at variable")
def swapped_variables(draw):
    c, given = draw.fraction(), draw.pick((), COARSE)
    lemma = claim(E(X, given), "<=", E(Y, given), assuming=[(X, "<=", Y)])
    assumption = draw.flaw((Y, "<=", X), (X, "<=", Y), (E(Y), "<=", E(X)), (Y, "<=", X + HALF))
    reason = at(lemma, {X: Y, Y: X})
    return claim(c * E(Y, given), "<=", c * E(X, given), reason, assuming=[assumption])


@template("at function")
def flags_of_a_function(draw):
    flagged, u, c = sp.Function("g", positive=True), draw.pick(x, X, Z), draw.fraction()
    body = draw.flaw(lambda v: v**2 + c, lambda v: -c, lambda v: v - c)
    lemma = claim(Abs(E(flagged(u))), "==", E(flagged(u)))
    reason = at(lemma, {flagged: Lambda(t, body(t))})
    return claim(held(Abs, E(body(u))), "==", E(body(u)), reason)


@template("at function")
def function_with_a_pole(draw):
    c, shift = draw.fraction(), draw.flaw(draw.fraction(), 0)
    lemma = claim(X * phi(X), "==", 0, assuming=[(X, "==", 0)])
    reason = at(lemma, {phi: Lambda(t, c / (t + shift) if draw.broken else c * t + shift)})
    if draw.random() < 0.5:
        return claim(draw.flaw(X * (c * X + shift), c), "==", 0, reason, assuming=[(X, "==", 0)])
    return claim(draw.flaw(held(sp.Mul, 0, c), c), "==", 0, at(reason, {X: 0}))


@template("at function")
def law_of_a_coin(draw):
    def law(f):
        return E(f(COIN)), "==", s * f(1) + (1 - s) * f(0)

    c, shift = draw.constant(), draw.fraction()
    sound = draw.pick(lambda v: c * v + shift, lambda v: (v + c) ** 2, lambda v: c * v**3 - shift)
    body = draw.flaw(sound, lambda v: c * v * X, lambda v: v + shift * Y)
    reason = at(fact(*law(phi), for_all=[phi]), {phi: Lambda(t, body(t))})
    return claim(*law(body), reason, pinned={s: E(COIN)})


@template("at function")
def function_that_names_the_index(draw):
    c, index = draw.fraction(), draw.flaw(i, j)
    lemma = claim(Sum(phi(x) * W[j], (j, 1, n)), "==", phi(x) * Sum(W[j], (j, 1, n)))
    left = Sum((c * x + j) * W[index], (index, 1, n))
    reason = at(lemma, {phi: Lambda(t, c * t + j)})
    return claim(left, "==", (c * x + j) * Sum(W[j], (j, 1, n)), reason)


@template("at chained")
def condition_survives_a_second_at(draw):
    lemma = claim(E(event(X, ">=", a)), "<=", E(X) / a)
    c, u = draw.fraction(), draw.unit(Y, A, COIN)
    level, u = draw.flaw((draw.positive(), u), (-b, u), (b, Z))
    reason = at(at(at(lemma, {a: c * s}), {X: u}), {s: level})
    return claim(E(event(u, ">=", c * level)), "<=", E(u) / (c * level), reason)


@template("at chained")
def domain_survives_a_second_at(draw):
    c, value = draw.fraction(), draw.flaw(draw.positive(), 0, k)
    lemma = claim(x * y, "==", 0, assuming=[(x, "==", 0)])
    if draw.broken:
        reason = at(at(lemma, {y: c / x}), {x: value})
        return claim(c, "==", 0, reason, assuming=[(k, "==", 0)])
    reason = at(at(lemma, {y: c / s}), {s: value})
    return claim(x * c / value, "==", 0, reason, assuming=[(x, "==", 0)])


@template("at chained")
def randomness_arrives_late(draw):
    u, c = draw.pick(X, Z, U), draw.constant()
    lemma = claim(E(s * u, COARSE), "==", s * E(u, COARSE))
    value = draw.flaw(draw.pick(K, K + n, 2 * k), N, COIN)
    reason = at(at(lemma, {s: c * j}), {j: value})
    return claim(E(c * value * u, COARSE), "==", c * value * E(u, COARSE), reason)


@template("index reason")
def fact_about_each_term(draw):
    c, shift, (low, high) = draw.constant(), draw.constant(), draw.limits()
    general, pinned = draw.flaw(([j], {CENTRED: W[i] - E(W[i])}), ([], {}))
    centred = fact(E(CENTRED[j]), "==", 0, for_all=general)
    total = Sum(E(c * CENTRED[j] + shift), (j, low, high))
    return claim(total, "==", shift * (high - low + 1), centred, pinned=pinned)


@template("index reason")
def fact_about_some_terms(draw):
    c, high = draw.fraction(), draw.pick(n, k, 3)
    later = fact(W[j], "<=", HALF, assuming=[(j, ">=", 1)], for_all=[j])
    low, pinned = draw.flaw(1, 0), {W: GRID[i, 0] * (1 - event(i, ">=", 1) / 2)}
    bound = c * (high - low + 1) / 2
    return claim(Sum(c * W[j], (j, low, high)), "<=", bound, later, pinned=pinned)


@template("index reason")
def lemma_about_each_term(draw):
    c, span = draw.positive(), (j, *draw.limits())
    jensen = fact(E(Z) ** 2, "<=", E(Z**2), for_all=[Z])
    u = draw.pick(W[j], S[j], W[j] * X, S[j] * Y)
    reason, operator = at(jensen, {Z: u}), draw.flaw("<=", "<", "==")
    return claim(Sum(c * E(u) ** 2, span), operator, Sum(c * E(u**2), span), reason)


@template("index reason")
def condition_met_at_one_index(draw):
    c = draw.fraction()
    lemma = claim(W[j] ** 2, "<=", W[j] / 2, assuming=[(W[j], "<=", HALF)])
    wrap = draw.flaw(lambda term: n * term, lambda term: Sum(term, (j, 1, n)))
    sides = wrap(c * W[j] ** 2), "<=", wrap(c * W[j] / 2)
    return claim(*sides, lemma, assuming=[(W[j], "<=", HALF)])


@template("cite")
def cited_mean(draw):
    u, c, shift = draw.term(X, Y, Z, K, B), draw.constant(), draw.constant()
    line = draw.flaw(E(c * u + shift), c * u + shift, E(c * u + shift, FINE))
    return claim(line, "==", c * s + shift, fact(E(u), "==", s), pinned={s: E(u)})


@template("cite")
def cited_for_all(draw):
    given, u = draw.pick((), (), COARSE, K), draw.flaw(draw.unit(), Z, U, K, 2 * Y)
    statement = draw.pick(
        lambda v: (E(v, given) ** 2, "<=", E(v, given)),
        lambda v: (E(v**2, given) - E(v, given) ** 2, "<=", HALF / 2),
        lambda v: (E(v * Y, given) ** 2, "<=", E(v, given) * E(Y, given)),
    )
    return instance(statement, X, u, cited=True)


@template("cite")
def what_a_fact_is_about_stays(draw):
    c, level, other = draw.fraction(), draw.proper_fraction(), draw.pick(Y, A, 1 - X)
    lemma = claim(E(X * b), "<=", b * level, fact(E(X), "<=", level))
    values = draw.flaw({b: c}, {b: c, X: other})
    return claim(c * E(values.get(X, X)), "<=", c * level, at(lemma, values))


@template("cite")
def fixed_parameter(draw):
    c, level = draw.fraction(), draw.pick(HALF, draw.proper_fraction())
    about_one = fact(E(W[n]), "<=", level)
    index, reason = draw.flaw((n, about_one), *((v, at(about_one, {n: v})) for v in (n + 1, 1)))
    return claim(E(c * W[index] + Y), "<=", c * level + E(Y), reason)


@template("cite")
def condition_of_a_fact(draw):
    c, u = draw.fraction(), draw.pick(X, Y, X * Y, W[n])
    conditional = fact(E(u), "<=", HALF, assuming=[(x, ">", 0)])
    assumption = draw.flaw((x, ">=", draw.proper_fraction()), (x, ">=", 0), (x, "!=", 0))
    return claim(E(c * u), "<=", c / 2, conditional, assuming=[assumption])


@template("cite")
def fact_must_be_defined(draw):
    c, below = draw.fraction(), draw.flaw(draw.pick(a, n, U, K + 1), x, k, X, E(K))
    ratio = held(sp.Mul, below, held(sp.Pow, below, -1), E(Y))
    return claim(c * E(Y), "<=", c / 2, fact(ratio, "<=", HALF))


@template("induction")
def drift(draw):
    c = draw.constant()
    step = fact(E(WALK[k]), "==", E(WALK[k - 1]) + HALF, assuming=[(k, ">=", 1)], for_all=[k])
    mean, first = draw.flaw((k / 2, 0), (k / 2 + 1, 0), (k / 3, 0), ((k - 1) / 2, 1))
    return claim(c * E(WALK[k]), "==", c * mean, step, induction=(k, first), pinned=FAIR_WALK)


@template("induction")
def step_known_for_one_value(draw):
    c, rate = draw.fraction(), draw.pick(HALF, HALF + draw.proper_fraction() / 2)
    general, pinned = draw.flaw(([k], FAIR_WALK), ([], {}))
    step = fact(E(WALK[k]), "<=", E(WALK[k - 1]) + rate, assuming=[(k, ">=", 1)], for_all=general)
    start = claim(
        c * E(WALK[k]), "<=", c * (E(WALK[k - 1]) + rate), step, induction=(k, 0), pinned=pinned
    )
    return start.then("<=", c * rate * k)


@template("induction")
def decay(draw):
    c, ratio = draw.fraction(), draw.pick(HALF, draw.proper_fraction())
    pinned = {W: Product(ratio * GRID[j, 0], (j, 1, held(Max, i, 0)))}
    step = fact(E(W[k]), "<=", ratio * E(W[k - 1]), assuming=[(k, ">=", 1)], for_all=[k])
    exponent, first = draw.flaw((k, 0), (k + 1, 0), (k + 1, 1))
    return claim(c * E(W[k]), "<=", c * ratio**exponent, step, induction=(k, first), pinned=pinned)


@template("induction")
def closed_form(draw):
    c, (symbol, first) = draw.constant(), draw.pick((k, 0), (n, 1), (m, 0), (k, 2))
    term, total = draw.pick((j, symbol * (symbol + 1) / 2), (2 * j - 1, symbol**2))
    total += draw.flaw(0, 1, -HALF)
    return claim(Sum(c * term, (j, 1, symbol)), "==", c * total, induction=(symbol, first))


@template("induction")
def true_only_later(draw):
    c, start = draw.fraction(), draw.randint(1, 3)
    first = draw.flaw(start + draw.randint(0, 1), start - 1)
    sides = draw.pick(
        (c * m**2 + X, ">=", c * start**2),
        (held(sp.Mul, c, m - start + 1, held(sp.Pow, m - start + 1, -1)), "==", c),
        (c * T[m - start], "<=", c * m),
    )
    return claim(*sides, induction=(m, first))


@template("induction")
def hypothesis_about_a_moving_range(draw):
    # R lies in [0, k] for this k only: the hypothesis may not put it in [0, k - 1].
    variable, c = random_variable("R", 0, k), draw.fraction()
    sides = draw.flaw(
        (c * E(T[k]), "<=", c * k + draw.unit()),
        (c * variable, "<=", 0),
        (c * E(variable), "<=", c * k / 2),
    )
    return claim(*sides, induction=(k, 0))


@template("induction")
def assumption_about_the_variable(draw):
    c, level = draw.fraction(), draw.pick(b, HALF)
    if draw.broken:
        return claim(
            c * T[k],
            "<=",
            c * T[0],
            assuming=[(T[k], "<=", T[held(Max, k - 1, 0)])],
            induction=(k, 0),
        )
    return claim(c * k * X, "<=", c * k * level, assuming=[(X, "<=", level)], induction=(k, 0))
