"""Steps as they are written on a board, each beside the nearest false one."""

import pytest
import sympy as sp
from sympy import (
    Abs,
    Eq,
    Lambda,
    Limit,
    Max,
    Ne,
    Product,
    Rational,
    Sum,
    binomial,
    exp,
    log,
    oo,
    sqrt,
)

from rtree.proof import (
    E,
    P,
    StepError,
    Var,
    at_least,
    at_most,
    cite,
    derive,
    equals,
    for_every,
    identically_distributed,
    iid,
    independent,
    indicator,
    information,
    lemmas,
    maximum,
    random_variable,
    some,
    substituted,
)

i, j, n, m = sp.symbols("i j n m", integer=True, positive=True)
k, v = sp.symbols("k v", integer=True, nonnegative=True)
a, eps = sp.symbols("a varepsilon", positive=True)
s, p, mu = sp.symbols("s p mu", real=True)
half, F = Rational(1, 2), information("F")
U, V, W = (random_variable(label, 0, 1) for label in "UVW")
Z = random_variable("Z", -1, 1)
X, Y = (random_variable(label, 0, 1, index=i) for label in "XY")
B = random_variable("B", 0, 1, integer=True, index=i)
N = random_variable("N", 0, m, integer=True, depends_on=m)
f, g, cuts = sp.Function("f"), sp.Function("g"), sp.Function("k", integer=True, nonnegative=True)
each, other = (i, 1, n), (j, 1, n)
S = Sum(X[i], each)
weight = binomial(n, v) * p**v * (1 - p) ** (n - v)
SIZES = [Eq(Limit(cuts(m), m, oo), oo), Eq(Limit(cuts(m) / m, m, oo), 0)]


def fact(statement, **conditions):
    return cite("Fact", statement, source="the model", **conditions)


def limit(a):
    return Limit(a, m, oo)


# The first line, a true step, a false step, and the assumptions.
CASES = {
    "product of means": (E(U * V), equals(E(U) * E(V)), equals(E(U) * E(W)), [independent(U, V)]),
    "functions of independent": (
        E(exp(U) * V**2 * W),
        equals(E(exp(U)) * E(V**2 * W)),
        equals(E(exp(U)) * E(V**2) * E(W)),
        [independent(U, (V, W))],
    ),
    "given information": (
        E(U * V, F),
        equals(E(U, F) * E(V, F)),
        equals(E(U) * E(V)),
        [independent(U, V, given=F)],
    ),
    "irrelevant information": (E(U, V), equals(E(U)), equals(E(U, W)), [independent(U, V)]),
    "variance of two": (
        Var(U - V),
        equals(Var(U) + Var(V)),
        equals(Var(U) - Var(V)),
        [independent(U, V)],
    ),
    "equal laws": (E(U**2), equals(E(V**2)), equals(E(U * V)), [identically_distributed(U, V)]),
    "sample mean": (E(S / n), equals(E(X[1])), equals(X[1]), iid(X)),
    "variance of a sample mean": (Var(S / n), equals(Var(X[1]) / n), equals(Var(X[1])), iid(X)),
    "mean stated for one member": (E(S), equals(n * mu), equals(mu), [iid(X), Eq(E(X[i]), mu)]),
    "pairs": (
        Var(Sum(X[i] * Y[i], each)),
        equals(Sum(Var(X[i] * Y[i]), each)),
        equals(Sum(Var(X[i]) * Var(Y[i]), each)),
        [independent((X, Y))],
    ),
    "product of symbolic length": (
        E(Product(X[i], each)),
        equals(Product(E(X[i]), each)),
        equals(E(X[1]) ** n),
        [independent(X)],
    ),
    "generating function": (
        E(exp(s * S)),
        equals(E(exp(s * X[1])) ** n),
        equals(E(exp(s * n * X[1]))),
        iid(X),
    ),
    "last term apart": (
        E(Sum(X[i], (i, 1, n - 1)) * X[n]),
        equals(E(Sum(X[i], (i, 1, n - 1))) * E(X[n])),
        equals(E(S) * E(X[n])),
        [independent(X)],
    ),
    "every term is 0": (
        Sum(E(X[i] * X[j]), each, other),
        equals(0, fact(Eq(E(X[i] * X[j]), 0), for_all=(i, j))),
        equals(0, fact(Eq(E(X[i] * X[j]), 0), for_all=(i, j), assuming=[Ne(i, j)])),
        [],
    ),
    "the diagonal": (
        E(S**2),
        equals(
            Sum(E(X[i] ** 2), each),
            fact(Eq(E(X[i] * X[j]), 0), for_all=(i, j), assuming=[Ne(i, j)]),
        ),
        equals(Sum(E(X[i] ** 2), each)),
        [],
    ),
    "square of a sum": (
        E(S**2),
        equals(Sum(E(X[i] * X[j]), each, other)),
        equals(Sum(E(X[i] ** 2), each)),
        [],
    ),
    "an end term": (
        E(S**2),
        equals(E((Sum(X[i], (i, 1, n - 1)) + X[n]) ** 2)),
        equals(E((Sum(X[i], (i, 1, n - 1)) + X[1]) ** 2)),
        [],
    ),
    "a shift": (S, equals(Sum(X[k + 1], (k, 0, n - 1))), equals(Sum(X[k + 1], (k, 0, n))), []),
    "an exchange": (
        Sum(X[i] * Y[i + j], each, (j, 1, m)),
        equals(Sum(X[i] * Y[i + j], (j, 1, m), each)),
        equals(Sum(X[i] * Y[i + j], (j, 1, n), (i, 1, m))),
        [],
    ),
    "a product of means": (Product(E(X[i]), each), at_most(1), at_most(half), []),
    "factor by factor": (
        Product(1 - X[i], each),
        at_most(Product(exp(-X[i]), each)),
        at_least(Product(exp(-X[i]), each)),
        [],
    ),
    "a product and a power": (
        Product(E(X[i]), each),
        at_most((1 - a) ** n),
        at_most((1 - a) ** (n + 1)),
        [a < 1, for_every(i, E(X[i]) <= 1 - a)],
    ),
    "first term dropped": (
        Sum(weight * X[v + 1], (v, 0, n)),
        at_least(Sum(weight * X[v + 1], (v, 1, n))),
        at_most(Sum(weight * X[v + 1], (v, 1, n))),
        [p >= 0, p <= 1],
    ),
    "first binomial term dropped": (
        Sum(weight / (v + 1), (v, 0, n)),
        at_least(Sum(weight / (v + 1), (v, 1, n))),
        equals(Sum(weight / (v + 1), (v, 1, n))),
        [p >= 0, p <= 1],
    ),
    "maximum below the sum": (maximum(X[i], each), at_most(S), at_most(S / n), []),
    "maximum above the mean": (E(maximum(X[i], each)), at_least(E(S) / n), at_least(E(S)), []),
    "some member": (
        P(some(X[i] > a, each)),
        at_most(Sum(P(X[i] > a), each)),
        at_least(Sum(P(X[i] > a), each)),
        [],
    ),
    "maximum as an event": (
        P(maximum(X[i], each) > a),
        equals(P(some(X[i] > a, each))),
        equals(P(some(X[i] >= a, each))),
        [],
    ),
    "given an event": (P(U > a, V > a), at_most(1), at_most(P(U > a)), [P(V > a) > 0]),
    "Bayes": (
        P(U > a, V > a),
        equals(P(V > a, U > a) * P(U > a) / P(V > a)),
        equals(P(V > a, U > a)),
        [P(U > a) > 0, P(V > a) > 0],
    ),
    "total expectation": (
        E(U),
        equals(E(U, V > a) * P(V > a) + E(U, V <= a) * P(V <= a)),
        equals(E(U, V > a) + E(U, V <= a)),
        [P(V > a) > 0, P(V > a) < 1],
    ),
    "Jensen for a square": (E(U) ** 2, at_most(E(U**2)), at_least(E(U**2)), []),
    "Jensen for exp": (exp(s * E(Z, F)), at_most(E(exp(s * Z), F)), at_least(E(exp(s * Z), F)), []),
    "Jensen for log": (E(log(1 + U)), at_most(log(1 + E(U))), at_least(log(1 + E(U))), []),
    "Jensen for a root": (E(sqrt(U)), at_most(sqrt(E(U))), at_least(sqrt(E(U))), []),
    "Jensen at a kink": (Max(E(Z), 0), at_most(E(Max(Z, 0))), at_least(E(Max(Z, 0))), []),
    "Jensen needs convexity": (E(Z) ** 4, at_most(E(Z**4)), at_most(E(Z**3)), []),
    "Cauchy and Schwarz": (
        Abs(E(U * Z)),
        at_most(sqrt(E(U**2) * E(Z**2))),
        at_most(E(U**2) * E(Z**2)),
        [],
    ),
    "total variance": (Var(U), equals(E(Var(U, F)) + Var(E(U, F))), equals(E(Var(U, F))), []),
    "tower, unspoken": (
        E(U),
        at_most(half, fact(E(U, F) <= half)),
        at_most(half, fact(E(V, F) <= half)),
        [],
    ),
    "cancelling": (
        E(V) * sqrt(E(U**2)),
        at_most(E(V) * sqrt(E(U))),
        at_least(E(V) * sqrt(E(U))),
        [],
    ),
    "a mean inside a mean": (
        E((U - E(U)) ** 2),
        equals(E((U - mu) ** 2)),
        equals(E(U**2)),
        [Eq(E(U), mu)],
    ),
    "the largest is small if all are": (
        indicator(maximum(X[i], each) <= a),
        equals(Product(indicator(X[i] <= a), each)),
        equals(Product(indicator(X[i] < a), each)),
        [],
    ),
    "a function of a coin is a line": (
        Product(E(exp(a * B[i])), each),
        equals((1 - p + p * exp(a)) ** n),
        equals((p + (1 - p) * exp(a)) ** n),
        [for_every(i, Eq(E(B[i]), p))],
    ),
    "a hypothesis for every member, used for one": (
        E(X[1] ** 2),
        equals(a + mu**2),
        equals(a + mu),
        [for_every(i, Eq(E(X[i]), mu)), for_every(i, Eq(Var(X[i]), a))],
    ),
    "a plain limit": (limit((2 * m + a) / (m + 1)), equals(2), equals(1), []),
    "a limit that is not there": (limit((-1) ** m / m), equals(0), equals(limit((-1) ** m)), []),
    "sum of limits": (
        limit(f(m) * g(m) + 1 / m),
        equals(2 * mu),
        equals(mu),
        [Eq(limit(f(m)), 2), Eq(limit(g(m)), mu)],
    ),
    "a squeeze": (limit(E(N) / m**2), equals(0), equals(limit(E(N) / m)), []),
    "a squeeze by a reason": (
        limit(P(N <= k)),
        equals(0, fact(P(N <= k) <= (k + 1) / m, for_all=(k, m))),
        equals(0, fact(P(N <= k) <= (k + 1) / 2, for_all=(k, m))),
        [],
    ),
    "order of limits": (
        limit(f(m)),
        at_most(limit(g(m))),
        at_most(limit(g(m)), strictly=True),
        [Eq(limit(f(m)), p), Eq(limit(g(m)), mu), for_every(m, f(m) < g(m))],
    ),
    "a sequence that grows slowly": (
        limit(substituted(sqrt((k + 1) / m) + a / log(k), {k: cuts(m)})),
        equals(0),
        equals(limit(substituted(k**2 / m, {k: cuts(m)}))),
        SIZES,
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_the_true_step_is_proved(name):
    start, true, _, assumptions = CASES[name]
    assert derive(name, start, true, assuming=assumptions).recheck()


@pytest.mark.parametrize("name", CASES)
def test_the_false_step_is_refused(name):
    start, _, false, assumptions = CASES[name]
    with pytest.raises(StepError, match=f'^"{name}", step 1') as refusal:
        derive(name, start, false, assuming=assumptions, timeout=120)
    assert "time limit" not in str(refusal.value)


def test_a_limit_over_a_fixed_symbol_or_of_one_variable_is_refused():
    with pytest.raises(StepError, match="fixed by a cited fact"):
        derive("r", limit(E(N) / m), equals(0, fact(E(N) <= 1)))
    with pytest.raises(StepError, match="depends_on=m"):
        derive("r", limit(E(random_variable("K", 0, m)) / m), equals(0))


@pytest.mark.parametrize("flag", ["even", "odd", "prime", "negative", "nonpositive"])
def test_a_limit_along_some_integers_is_not_taken_for_one_along_all(flag):
    index = sp.Symbol("j", integer=True, **{flag: True})
    with pytest.raises(StepError, match="all large integers"):
        derive("r", limit(f(m)), equals(0), assuming=Eq(Limit(f(index), index, oo), 0))


@pytest.mark.parametrize("flag", ["integer", "positive", "nonnegative", "nonzero"])
def test_a_limit_takes_any_index_that_all_large_integers_fit(flag):
    index = sp.Symbol("j", **{"integer": True, flag: True})
    assert derive("r", Limit(1 / index, index, oo), equals(0)).recheck()


@pytest.mark.parametrize("name", lemmas.__all__)
def test_a_lemma_is_proved_with_nothing_cited(name):
    lemma = getattr(lemmas, name)
    assert lemma.recheck() and lemma.__doc__
    assert {each["kind"] for each in lemma._records()} == {"proved"}


wrong = indicator(Ne(X[i], Y[i]))
rate = Sum(wrong, each) / n
USES = {
    "markov": (P(Z**2 >= a), at_most, E(Z**2) / a, (Z**2, a), []),
    "chebyshev": (P(Abs(S - E(S)) >= a), at_most, Var(S) / a**2, (S, a), []),
    "jensen": (
        E(f(Z)),
        at_least,
        f(E(Z)),
        (Lambda(s, f(s)), Z, p),
        [f(Z) >= f(E(Z)) + p * (Z - E(Z))],
    ),
    "cauchy_schwarz": (E(U * (V + Z)) ** 2, at_most, E(U**2) * E((V + Z) ** 2), (U, V + Z), []),
    "union_bound": (P(some(X[i] > a, each)), at_most, Sum(P(X[i] > a), each), (X[i] > a, each), []),
    "variance_of_sum": (
        Var(Sum(wrong, each)),
        equals,
        Sum(Var(wrong), each),
        (wrong, each),
        [independent((X, Y))],
    ),
    "weak_law": (
        Limit(P(Abs(rate - P(Ne(X[1], Y[1]))) >= eps), n, oo),
        equals,
        0,
        (wrong, i, eps),
        iid((X, Y)),
    ),
    "hoeffding_lemma": (E(exp(s * (Z - E(Z)))), at_most, exp(s**2 / 2), (Z, s, -1, 1), []),
    "hoeffding": (
        P(rate - P(Ne(X[1], Y[1])) >= eps),
        at_most,
        exp(-2 * n * eps**2),
        (wrong, each, eps, 0, 1),
        iid((X, Y)),
    ),
    "mean_of_maximum": (E(maximum(X[i], each)), at_most, (log(n) + a) / a, (X[i], each, a, a), []),
    "binomial_mean": (Sum(weight * v, (v, 0, n)), equals, n * p, (n, p), []),
    "binomial_variance": (
        Sum(weight * (v - n * p) ** 2, (v, 0, n)),
        equals,
        n * p * (1 - p),
        (n, p),
        [],
    ),
    "binomial_reciprocal": (
        Sum(weight / (v + 1), (v, 0, n)),
        at_most,
        1 / ((n + 1) * p),
        (n, p),
        [p > 0, p <= 1],
    ),
}


@pytest.mark.parametrize("name", lemmas.__all__)
def test_a_lemma_applies_to_the_readers_own_quantities(name):
    start, step, end, arguments, assumptions = USES[name]
    lemma = getattr(lemmas, name)
    assert derive("r", start, step(end, lemma(*arguments)), assuming=assumptions).rests_on == (
        lemma,
    )


def test_a_lemma_keeps_its_hypothesis():
    with pytest.raises(StepError, match="does not apply"):
        derive("r", Var(S), equals(Sum(Var(X[i]), each), lemmas.variance_of_sum(X[i], each)))
