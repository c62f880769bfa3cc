"""False or undefined steps that a checker would accept if it let SymPy rebuild its terms."""

import dataclasses

import pytest
import sympy as sp
from sympy import Abs, Eq, Integral, Lambda, Max, Mod, Sum, binomial, exp, log, sqrt

from rtree.proof import (
    E,
    Result,
    StepError,
    at_least,
    at_most,
    cite,
    define,
    derive,
    equals,
    random_variable,
)
from rtree.proof._core.rules import Step
from rtree.proof._core.terms import Invalid

x, s, t = sp.symbols("x s t", real=True)
i, j, m = sp.symbols("i j m", integer=True)
n = sp.Symbol("n", integer=True, positive=True)
phi, g = sp.Function("phi"), sp.Function("g", positive=True)
X, N = random_variable("X", 0, 1), random_variable("N", 0, 5, integer=True)
W = random_variable("W", Sum(i * j, (j, 1, 2)), 0, index=i)
V = random_variable("V", 0, 1, index=i)


def signed(value):
    lemma = derive("Lemma", Abs(E(g(x))), equals(g(x)))
    return derive("r", abs(value), equals(value, lemma.at({g: Lambda(t, value)})))


def remainder(modulus):
    lemma = derive("Lemma", Mod(2 * s, 7), equals(2 * s), assuming=[s >= 0, s < 3])
    return derive("r", 2 * Mod(n, modulus), at_most(2, lemma.at({s: Mod(n, modulus)})))


def pole(at):
    zero = derive("Lemma", X * phi(X), equals(0), assuming=[Eq(X, 0)])
    special = zero.at({phi: Lambda(t, t / (t - at) if at else 1 / t)}).at({X: 0})
    return derive("r", 0 if at else 1, equals(0, special))


def unused_argument(assumptions):
    lemma = derive("Lemma", sqrt(x) ** 2, at_least(0), assuming=[x >= 0, phi(sqrt(x)) >= 0])
    return derive("r", x, at_least(0, lemma.at({phi: Lambda(t, 1)})), assuming=assumptions)


def unbounded_function(power):
    law = Eq(E(phi(X)), Integral(phi(t), (t, 0, 1)))
    uniform = cite("Uniform", law, source="the model", for_all=phi).at({phi: Lambda(t, t**power)})
    return derive("r", E(X**power), equals(1 / sp.S(power + 1), uniform), assuming=[X > 0])


def under_an_integral(low):
    return derive("r", Integral(exp(log(t), evaluate=False), (t, low, low + 1)), at_most(2))


# A derivation, an argument that makes it true, and one that makes it false or undefined.
CASES = {
    "binomial of a variable": (
        lambda k: derive("r", E(Max(binomial(N, k), 1)), equals(1)),
        5,
        3,
    ),
    "index captured in a range": (
        lambda least: derive("r", Sum(W[m], (m, -2, -1)), at_least(least)),
        -12,
        0,
    ),
    "flags of a function": (signed, sp.S.One, sp.S.NegativeOne),
    "nested remainder": (remainder, 2, 3),
    "pole that cancels": (pole, 2, 0),
    "argument that a function ignores": (unused_argument, [x >= 1], []),
    "unbounded function": (unbounded_function, 2, -2),
    "undefined under an integral": (under_an_integral, 1, -2),
}


@pytest.mark.parametrize("name", CASES)
def test_the_true_twin_is_proved_and_the_fault_is_refused(name):
    attempt, right, wrong = CASES[name]
    assert attempt(right).recheck()
    with pytest.raises(StepError, match='^"r"') as refusal:
        attempt(wrong)
    assert "time limit" not in str(refusal.value)


def test_an_almost_sure_fact_is_not_used_at_every_real_value():
    misses = cite("No atom", sp.Ne(X, t), source="a uniform law", for_all=t)
    with pytest.raises(ValueError, match="is random"):
        misses.at({t: X})
    with pytest.raises(StepError, match="undefined"):
        derive("r", Integral(1 / (X - t) ** 2, (t, 0, 1)), at_least(0, misses))


def test_a_sum_is_not_known_to_a_member_with_another_index():
    B, Z = random_variable("B", 0, 1, integer=True, index=i), random_variable("Z", 0, 9, index=i)
    second = Sum(B[j], (j, 2, 2))
    lemma = derive("Lemma", Z[second], at_least(0))
    with pytest.raises(ValueError, match="is random"):
        lemma.at({Z: Lambda(i, Sum(E(i, B[m]), (m, 1, 1)))})


def test_a_family_can_be_replaced_within_its_range():
    lemma = derive("Lemma", Sum(V[i], (i, 1, n)), at_most(n))
    halves = lemma.at({V: Lambda(i, X * V[i + 1])})
    assert derive("r", Sum(X * V[i + 1], (i, 1, n)), at_most(n, halves)).rests_on == (lemma,)
    with pytest.raises(StepError, match="does not apply"):
        derive("r", Sum(2 * V[i], (i, 1, n)), at_most(n, lemma.at({V: Lambda(i, 2 * V[i])})))


def test_a_name_does_not_hide_an_infinite_limit_or_a_symbols_flags():
    series = Sum(2 ** define("k", -n), (n, define("one", 1), define("end", sp.oo)))
    assert derive("r", series, equals(1)).recheck()


@pytest.fixture
def doubled():
    fair = cite("Fair", Eq(2 * E(X), 1), source="the model")
    half = derive("Half", E(X), equals(sp.S.Half, fair))
    return derive("Doubled", E(4 * X), equals(4 * E(X)), equals(2, half))


def test_recheck_replays_what_lies_beneath(doubled):
    assert doubled.recheck() is True
    vars(doubled.rests_on[0]._theorem)["certificate"] = Step("identity")
    with pytest.raises(StepError, match="certificate fails"):
        doubled.recheck()


def test_the_laws_are_read_from_the_certificate(doubled):
    laws = {each["name"]: each["laws"] for each in doubled._records()}
    assert laws == {"Fair": [], "Half": [], "Doubled": ["means are linear and keep order"]}


def test_a_result_cannot_show_what_its_theorem_does_not_say(doubled):
    content, theorem, steps = doubled._content, doubled._theorem, doubled._steps
    other = dataclasses.replace(content, statement=content.statement._replace(right=sp.S(3)))
    fair = doubled.rests_on[0].rests_on[0]
    forgeries = [
        (other, theorem, steps, doubled.rests_on),
        (content, theorem, steps[::-1], doubled.rests_on),
        (content, theorem, steps, ()),
        (dataclasses.replace(fair._content, source=None), fair._theorem),
    ]
    assert Result(content, theorem, steps, doubled.rests_on).status == "proved"
    for arguments in forgeries:
        with pytest.raises(Invalid):
            Result(*arguments)
