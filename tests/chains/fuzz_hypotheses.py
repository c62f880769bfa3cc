"""Templates of steps that rest on independence, on equal laws, or on a bound for every index.

Each pins no more than its hypotheses need, so whatever they leave open is free to go wrong.
"""

import sympy as sp
from fuzz_rules import template
from fuzz_terms import (
    APART,
    COARSE,
    COIN,
    FINE,
    GRID,
    HALF,
    A,
    B,
    N,
    S,
    W,
    X,
    Y,
    Z,
    a,
    as_comparison,
    at,
    claim,
    event,
    every,
    fact,
    held,
    i,
    j,
    k,
    n,
    phi,
    s,
    t,
    x,
)
from product_spaces import REGIME, Reads
from sympy import Lambda, Max, Mod, Product, Sum

from rtree.proof import E, Var, identically_distributed, iid, independent, random_variable

r = sp.Symbol("r", integer=True, positive=True)
XS, YS = random_variable("P", 0, 1, index=r), random_variable("Q", 0, 1, index=r)
FROM_ZERO = random_variable("O", 0, 1, index=k)
FLIP, PARITY = (random_variable(label, 0, 1, integer=True) for label in "IJ")
THREE_APART = {X: Reads(1), Y: Reads(2), Z: Reads(3)}
# Member 0, of which no hypothesis speaks, shares its die with member 1.
OWN_DIE = held(Max, r, 1)
INDEPENDENT, IID = {XS: Reads(OWN_DIE)}, {XS: Reads(OWN_DIE, law="common")}
ALL_EQUAL = {XS: Reads(1, law="common")}


def factorised(u, v, given=()):
    return E(u * v, given), "==", E(u, given) * E(v, given)


def product_factorised(factor, span, given=()):
    return E(Product(factor, span), given), "==", Product(E(factor, given), span)


def shape(draw):
    """A function that is not constant on [0, 1]."""
    c, level = draw.fraction(), draw.proper_fraction()
    return draw.pick(
        lambda v: v,
        lambda v: c * v + level,
        lambda v: c * v**2,
        lambda v: event(v, ">", level),
        lambda v: held(Max, v, level),
    )


@template("independence")
def functions_of_two_variables(draw):
    u, v = draw.term(X), shape(draw)(draw.flaw(Y, X, X * Y, COIN))
    return claim(*factorised(u, v), assuming=[independent(X, Y)], pinned=THREE_APART)


@template("independence")
def blocks_that_may_overlap(draw):
    u, v = shape(draw)(X) * Y, shape(draw)(draw.flaw(Z, Z + Y, Z * X))
    return claim(*factorised(u, v), assuming=[independent(X, Y, Z)], pinned=THREE_APART)


@template("independence")
def dependence_within_a_block(draw):
    u, v = shape(draw)(X), shape(draw)(Y)
    sides = factorised(*draw.flaw(draw.pick((u * v, Z), (u, Z)), (u, v * Z), (u, v)))
    return claim(*sides, assuming=[independent((X, Y), Z)], pinned=THREE_APART | {Y: Reads(1)})


@template("independence")
def mutual_or_only_pairwise(draw):
    pairwise = [independent(COIN, FLIP), independent(COIN, PARITY), independent(FLIP, PARITY)]
    mutual = [independent(COIN, FLIP, PARITY)]
    assuming, third = draw.flaw((mutual, Reads(3)), (pairwise, held(Mod, COIN + FLIP, 2)))
    pinned = {COIN: Reads(1), FLIP: Reads(2), PARITY: third}
    return claim(*factorised(COIN * FLIP, shape(draw)(PARITY)), assuming=assuming, pinned=pinned)


@template("independence")
def independent_only_conditionally(draw):
    given = draw.pick(APART, N)
    pinned = {X: Reads(1, REGIME), Y: Reads(2, REGIME), given: Reads(REGIME)}
    sides = factorised(shape(draw)(X), shape(draw)(Y), draw.flaw(given, (), FINE, (given, COIN)))
    return claim(*sides, assuming=[independent(X, Y, given=given)], pinned=pinned)


@template("independence")
def conditioning_that_may_couple(draw):
    given = draw.flaw(draw.pick(Z, X, (Z, Y)), COIN, FINE, (Z, COIN))
    sides = factorised(shape(draw)(X), shape(draw)(Y), given)
    return claim(*sides, assuming=[independent(X, Y, Z)], pinned=THREE_APART)


@template("independence")
def dropped_condition(draw):
    u, kept = shape(draw)(X), draw.flaw(draw.pick((), (Z,)), (COIN,), (APART,))
    sides = E(u, (Y, *kept)), "==", E(u, kept)
    return claim(*sides, assuming=[independent(X, (Y, Z))], pinned=THREE_APART | {Z: Reads(2)})


@template("independence")
def markov_property(draw):
    u, pinned = shape(draw)(X), {X: Reads(1, REGIME), Y: Reads(2, REGIME), APART: Reads(REGIME)}
    left, right = draw.flaw(((Y, APART), APART), (Y, ()), ((Y, APART), Y), ((Y, APART), ()))
    hypothesis = independent(X, Y, given=APART)
    return claim(E(u, left), "==", E(u, right), assuming=[hypothesis], pinned=pinned)


@template("independence")
def independent_of_information(draw):
    u = shape(draw)(X)
    apart, known, seen = draw.flaw(
        (FINE, draw.pick(A, B), draw.pick(COARSE, FINE)), (COARSE, B, FINE)
    )
    pinned = {X: Reads(1), COARSE: Reads(2), FINE: Reads(2, draw.flaw(3, 1))}
    sides = draw.pick(factorised(u, known), (E(u, seen), "==", E(u)))
    return claim(*sides, assuming=[independent(X, apart)], pinned=pinned)


@template("independence")
def variance_of_two(draw):
    c, u = draw.fraction(), shape(draw)(X)
    v, weight = draw.flaw((Y, c**2), (Y, -(c**2)), (COIN, c**2), (X + Y, c**2))
    sides = Var(u - c * v), "==", Var(u) + weight * Var(v)
    return claim(*sides, assuming=[independent(X, Y)], pinned=THREE_APART)


@template("independence")
def cited_independence(draw):
    cited, other = fact(*as_comparison(independent(X, Y))), draw.flaw(Y, COIN, 1 - X)
    reason = at(cited, {Y: other}) if draw.broken and draw.random() < 0.5 else cited
    return claim(*factorised(shape(draw)(X), shape(draw)(other)), reason, pinned=THREE_APART)


@template("sample")
def two_members(draw):
    first, second = draw.flaw(draw.pick((1, 2), (n, n + 1), (1, n + 1)), (1, n), (0, 1), (k, k + 1))
    sides = factorised(shape(draw)(XS[first]), shape(draw)(XS[second]))
    return claim(*sides, assuming=[independent(XS)], pinned=INDEPENDENT)


@template("sample")
def product_over_a_sample(draw):
    u = shape(draw)(XS[j])
    factor, low = draw.flaw((u, 1), (u, 0), (u * XS[1], 1), (u * XS[j + 1], 1), (u * X, 1))
    sides = product_factorised(factor, (j, low, draw.pick(n, k, 2)))
    return claim(*sides, assuming=[independent(XS)], pinned=INDEPENDENT)


@template("sample")
def family_that_starts_at_zero(draw):
    family, die = draw.flaw((FROM_ZERO, k), (XS, OWN_DIE))
    sides = product_factorised(shape(draw)(family[j]), (j, 0, draw.pick(k, n)))
    return claim(*sides, assuming=[independent(family)], pinned={family: Reads(die)})


@template("sample")
def variance_of_a_sum(draw):
    u, sound = shape(draw)(XS[j]), (independent(XS), INDEPENDENT)
    term, low, hypothesis, pinned = draw.flaw(
        (u * draw.pick(1, 1, j), 1, *sound),
        (u, 0, *sound),
        (u + XS[1], 1, *sound),
        (u, 1, identically_distributed(XS), ALL_EQUAL),
    )
    sides = Var(Sum(term, (j, low, n))), "==", Sum(Var(term), (j, low, n))
    return claim(*sides, assuming=[hypothesis], pinned=pinned)


@template("sample")
def independent_pairs(draw):
    u, separately = shape(draw), [independent(XS), independent(YS)]
    assuming, die = draw.flaw(([independent((XS, YS))], OWN_DIE), (separately, 1 + Mod(r, 3)))
    sides = draw.pick(factorised(u(XS[2]), YS[1]), product_factorised(u(XS[j]) * YS[j], (j, 1, n)))
    return claim(*sides, assuming=assuming, pinned=INDEPENDENT | {YS: Reads(die)})


@template("sample")
def within_a_pair(draw):
    sides = factorised(shape(draw)(XS[n]), shape(draw)(YS[draw.flaw(n + 1, n, 1)]))
    return claim(*sides, assuming=[independent((XS, YS))], pinned=INDEPENDENT | {YS: Reads(r)})


@template("sample")
def past_and_next(draw):
    past, u = Sum(shape(draw)(XS[j]), (j, 1, n)), shape(draw)(XS[draw.flaw(n + 1, n, 2)])
    sides = draw.pick(factorised(past, u), (E(u, XS[n]), "==", E(u)))
    return claim(*sides, assuming=[independent(XS)], pinned=INDEPENDENT)


@template("sample")
def sample_given_a_regime(draw):
    pinned = {XS: Reads(OWN_DIE, REGIME), APART: Reads(REGIME)}
    sides = product_factorised(shape(draw)(XS[j]), (j, 1, n), draw.flaw(APART, (), FINE))
    return claim(*sides, assuming=[independent(XS, given=APART)], pinned=pinned)


@template("sample")
def sample_and_a_new_point(draw):
    hypothesis, die = draw.flaw((independent(XS, X), 0), (independent(XS), 1))
    sides = factorised(Sum(shape(draw)(XS[j]), (j, 1, n)), shape(draw)(X))
    return claim(*sides, assuming=[hypothesis], pinned=INDEPENDENT | {X: Reads(die)})


@template("equal laws")
def two_variables_alike(draw):
    u, beside = shape(draw), draw.flaw(draw.constant(), Z, X)
    pinned = {X: Reads(1, law="common"), Y: Reads(2, law="common")}
    sides = E(u(X) * beside), "==", E(u(Y) * beside)
    return claim(*sides, assuming=[identically_distributed(X, Y)], pinned=pinned)


@template("equal laws")
def two_members_alike(draw):
    u, (index, given) = shape(draw), draw.flaw((draw.pick(2, n, k + 1), ()), (k, ()), (n, FINE))
    sides = E(u(XS[index]), given), "==", E(u(XS[1]), given)
    return claim(*sides, assuming=[identically_distributed(XS)], pinned=IID)


@template("equal laws")
def sum_of_equal_means(draw):
    u, sound = shape(draw), (identically_distributed(XS), IID)
    low, hypothesis, pinned = draw.flaw((1, *sound), (0, *sound), (1, independent(XS), INDEPENDENT))
    sides = E(Sum(u(XS[j]), (j, low, n))), "==", (n - low + 1) * E(u(XS[1]))
    return claim(*sides, assuming=[hypothesis], pinned=pinned)


@template("equal laws")
def joint_law_of_a_pair(draw):
    separately = [identically_distributed(XS), identically_distributed(YS)]
    assuming, die = draw.flaw(([identically_distributed((XS, YS))], OWN_DIE), (separately, 1))
    u, pinned = shape(draw), IID | {YS: Reads(die, law="of a label")}
    sides = E(u(XS[n]) * YS[n]), "==", E(u(XS[1]) * YS[1])
    return claim(*sides, assuming=assuming, pinned=pinned)


@template("equal laws")
def power_of_a_mean(draw):
    u = shape(draw)
    hypothesis, pinned = draw.flaw(
        (iid(XS), IID), (independent(XS), INDEPENDENT), (identically_distributed(XS), ALL_EQUAL)
    )
    sides = draw.pick(
        (E(Product(u(XS[j]), (j, 1, n))), "==", E(u(XS[1])) ** n),
        (Var(Sum(u(XS[j]), (j, 1, n)) / n), "==", Var(u(XS[1])) / n),
    )
    return claim(*sides, assuming=[hypothesis], pinned=pinned)


@template("equal laws")
def alike_given_a_regime(draw):
    u, pinned = shape(draw), {XS: Reads(OWN_DIE, REGIME, law="common"), FINE: Reads(REGIME)}
    given, beside = draw.flaw((draw.pick(FINE, ()), draw.pick(1, B)), (APART, 1), (FINE, X))
    sides = E(beside * u(XS[n]), given), "==", E(beside * u(XS[1]), given)
    return claim(*sides, assuming=[identically_distributed(XS, given=FINE)], pinned=pinned)


def halved_from(first):
    """A family that is at most 1/2 from its member `first` on, and free before."""
    return {W: GRID[i, 0] * (1 - event(i, ">=", first) / 2)}


@template("for every")
def bound_on_every_mean(draw):
    c, (symbol, first) = draw.fraction(), draw.pick((r, 1), (k, 0))
    low = first + draw.flaw(draw.pick(0, 1), -1)
    sides = E(Sum(c * W[j], (j, low, n))), "<=", c * (n - low + 1) / 2
    hypothesis = every(symbol, E(W[symbol]), "<=", HALF)
    return claim(*sides, assuming=[hypothesis], pinned=halved_from(first))


@template("for every")
def every_value_or_only_one(draw):
    c, index, bound = draw.fraction(), draw.pick(1, n + 1, 2 * n), (W[n], "<=", HALF)
    hypothesis, pinned = draw.flaw((every(n, *bound), halved_from(1)), (bound, {}))
    return claim(E(c * W[index] * X), "<=", c * E(X) / 2, assuming=[hypothesis], pinned=pinned)


@template("for every")
def every_argument_of_one_sign(draw):
    c, point = draw.fraction(), draw.flaw(draw.pick(draw.positive(), 1 + x**2), x, k, -a)
    hypothesis, pinned = every(a, phi(a), ">", 0), {phi: Lambda(t, t**3)}
    return claim(c * phi(point), ">", 0, assuming=[hypothesis], pinned=pinned)


@template("for every")
def two_indices_or_the_diagonal(draw):
    c, above = draw.fraction(), W[i] * event(i, "!=", j)
    symbols, second, pin = draw.flaw(((r, n), n, W[i] * S[j] ** 2 / 2), (r, r, above))
    hypothesis = every(symbols, E(GRID[r, second]), "<=", HALF)
    sides = Sum(c * E(GRID[i, j]), (i, 1, k), (j, 1, k)), "<=", c * k**2 / 2
    return claim(*sides, assuming=[hypothesis], pinned={GRID: pin})


@template("for every")
def other_symbols_stay_fixed(draw):
    c, column = draw.fraction(), draw.flaw(n, j, 1)
    hypothesis = every(r, GRID[r, n], "<=", HALF)
    pinned = {GRID: W[i] * (1 - event(j, "==", n) / 2)}
    sides = Sum(c * GRID[j, column], (j, 1, n)), "<=", c * n / 2
    return claim(*sides, assuming=[hypothesis], pinned=pinned)


@template("at hypothesis")
def lemma_that_needs_independence(draw):
    lemma = claim(*factorised(X, Y), assuming=[independent(X, Y)])
    u, v = draw.unit(XS[1]), draw.flaw(draw.unit(XS[2], XS[3]), XS[1], XS[n], XS[0])
    reason = at(lemma, {X: u, Y: v})
    return claim(*factorised(u, v), reason, assuming=[independent(XS)], pinned=INDEPENDENT)


@template("at hypothesis")
def lemma_about_an_independent_family(draw):
    statement = product_factorised(YS[j], (j, 1, n))
    lemma = fact(*statement, assuming=[independent(YS)], for_all=[YS, n])
    member = draw.flaw(
        draw.pick(lambda v: XS[v], lambda v: 1 - XS[v] ** 2, lambda v: XS[v + 1]),
        lambda v: XS[v - 1],
        lambda v: XS[1],
        lambda v: XS[v] * XS[v + 1],
        lambda v: XS[v] * X,
    )
    c, reason = draw.fraction(), at(lemma, {YS: Lambda(r, member(r))})
    left, _, right = product_factorised(member(j), (j, 1, n))
    pinned = INDEPENDENT | {YS: Reads(OWN_DIE)}
    return claim(c * left, "==", c * right, reason, assuming=[independent(XS)], pinned=pinned)


@template("at hypothesis")
def lemma_about_a_family_alike(draw):
    hypothesis = identically_distributed(YS)
    lemma = fact(E(YS[n]), "==", E(YS[1]), assuming=[hypothesis], for_all=[YS, n])
    level = draw.proper_fraction()
    member = draw.flaw(
        draw.pick(lambda v: level * XS[v], lambda v: event(XS[v], ">", level)),
        lambda v: XS[v] / held(Max, v, 1),
        lambda v: XS[v] * XS[1],
        lambda v: XS[v - 1],
    )
    reason, pinned = at(lemma, {YS: Lambda(r, member(r))}), IID | {YS: Reads(1, law="of a label")}
    assuming = [identically_distributed(XS)]
    return claim(E(member(n)), "==", E(member(1)), reason, assuming=assuming, pinned=pinned)


@template("at hypothesis")
def lemma_about_every_member(draw):
    c, hypothesis = draw.fraction(), every(r, E(S[r]), "<=", s)
    lemma = claim(E(Sum(S[j], (j, 1, n))), "<=", n * s, assuming=[hypothesis])
    shift, level = draw.flaw((draw.pick(0, 1), HALF), (-1, HALF), (0, HALF / 2))
    reason = at(lemma, {S: Lambda(i, W[i + shift]), s: level})
    sides = c * E(Sum(W[j + shift], (j, 1, n))), "<=", c * n * level
    pinned = halved_from(1) | {S: -GRID[i, 1], s: sp.S.Zero}
    return claim(*sides, reason, assuming=[every(r, E(W[r]), "<=", HALF)], pinned=pinned)
