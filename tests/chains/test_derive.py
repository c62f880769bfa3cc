"""Each rule proves what it should, and rejects the nearest false statement."""

import pytest
import sympy as sp
from sympy import Abs, Eq, Integral, Lambda, Max, Rational, Sum, log, sqrt

from rtree.proof import (
    E,
    P,
    Result,
    StepError,
    Var,
    at_least,
    at_most,
    cite,
    define,
    derive,
    equals,
    indicator,
    information,
    random_variable,
)

a = sp.Symbol("a", positive=True)
x, t = sp.symbols("x t", real=True)
k, i = sp.symbols("k i", integer=True, nonnegative=True)
j, n = sp.symbols("j n", integer=True, positive=True)
phi = sp.Function("phi")
past = information("past")
X, Y = random_variable("X", 0, 1), random_variable("Y", 0, 1)
K = random_variable("K", 0, 5, integer=True, known_to=past)
signed = random_variable("Z", -1, 1)
family = random_variable("W", 0, 1, index=j)
walk = random_variable("T", 0, k, integer=True, index=k)
TINY = log(1 + Rational(1, 10**10)) - Rational(1, 2 * 10**10)  # positive; SymPy says negative
BEHIND_FLOORS = 1 / (X + 2 + Sum(sp.floor(i / 2), (i, 1, 2)) - Sum(sp.floor(i / 2), (i, 3, 4)))

TRUE = {
    "linearity": (E(2 * X + a * Y + 1), equals(2 * E(X) + a * E(Y) + 1)),
    "variance": (Var(X), equals(E(X**2) - E(X) ** 2)),
    "markov": (P(X >= a), at_most(E(X) / a)),
    "complement": (P(X > a), equals(1 - P(X <= a))),
    "union": (P((X > a) | (Y > a)), at_most(P(X > a) + P(Y > a))),
    "tower": (E(K * E(X, past)), equals(E(K * X))),
    "known factor": (E(K * X, past), equals(K * E(X, past))),
    "triangle": (Abs(E(signed)), at_most(E(Abs(signed)))),
    "sum and mean": (E(Sum(family[j], (j, 1, n))), equals(Sum(E(family[j]), (j, 1, n)))),
    "termwise": (Sum(E(family[j] ** 2), (j, 1, n)), at_most(n)),
    "integral": (Integral(indicator(X <= t), (t, 0, 1)), at_most(1)),
    "bounded ratio": (E(1 / Max(K, 1)), at_most(1)),
}

FALSE = {
    "independence": (E(X * Y), equals(E(X) * E(Y))),
    "jensen reversed": (E(X**2), at_most(E(X) ** 2)),
    "root of a mean": (sqrt(E(X**2)), equals(E(X))),
    "markov, signed": (P(signed >= a), at_most(E(signed) / a)),
    "strict event": (P(X > a), equals(P(X >= a))),
    "strict bound": (E(X), at_most(1, strictly=True)),
    "unknown factor": (E(Y * E(X, past)), equals(E(Y * X))),
    "conditioning dropped": (E(X, past), equals(E(X))),
    "tower, not nested": (E(E(X, Y), K), equals(E(X, K))),
    "random factor outside": (X * E(Y), at_most(E(X))),
    "random limit": (E(Sum(family[j], (j, 1, K))), equals(Sum(E(family[j]), (j, 1, K)))),
    "members differ": (Sum(family[j], (j, 1, n)), equals(n * family[1])),
    "free and bound index": (Sum(family[j], (j, 1, n)), equals(n * family[j])),
    "one term too many": (Sum(family[j], (j, 1, n)), at_most(n - 1)),
    "empty sum": (Sum(family[j] + 2, (j, 1, k)), at_least(1)),
    "reversed sum": (Sum(family[j], (j, 5, n)), at_least(0)),
    "reversed integral": (Integral(indicator(X <= t), (t, 1, 0)), at_least(0)),
    "unbounded": (E(1 / X), at_least(1)),
    "unbounded off a point": (E(1 / (X + indicator(Eq(X, 0)))), at_least(1)),
    "logarithm of zero": (log(E(X)), at_most(0)),
    "hidden pole": (x * define("h", 1 / x), equals(1)),
    "empty range": (walk[k - 1], at_least(0)),
    "fractional index": (family[x], at_least(0)),
    "index against its flags": (Sum(Abs(j) * family[j], (j, -3, -1)), at_most(0)),
    "pole outside an empty sum": (
        Sum(family[j] + 1 / k, (j, 1, k)),
        equals(Sum(family[j], (j, 1, k)) + 1),
    ),
    "pole outside an empty cell": (
        E(Sum(family[j] + 1 / K, (j, 1, K))),
        equals(E(Sum(family[j], (j, 1, K))) + 1),
    ),
    "range outside an empty sum": (1, at_most(k + Sum(random_variable("V", 1, k), (j, 1, k)))),
    "sign of a tiny constant": (sp.sign(define("c", TINY)), equals(-1)),
    "reversed integral against its flags": (Integral(Abs(define("g", a)), (a, 1, -1)), equals(0)),
    "unbounded through a sign": (E(1 / (X + 1 - sp.sign(X))), at_least(0)),
    "unbounded through a fraction": (E(1 / (1 - sp.frac(X))), at_least(0)),
    "pole behind floors": (BEHIND_FLOORS, equals(BEHIND_FLOORS)),
    "bare family": (E(family), at_most(1)),
}


@pytest.mark.parametrize("name", TRUE)
def test_a_true_step_is_proved(name):
    assert derive(name, *TRUE[name]).status == "proved"


@pytest.mark.parametrize("name", FALSE)
def test_a_false_or_undefined_step_is_rejected(name):
    with pytest.raises(StepError, match=f'^"{name}", step 1'):
        derive(name, *FALSE[name])


def test_the_error_names_the_step_and_a_counterexample():
    with pytest.raises(StepError, match="step 2.*\n.*is false at x = ") as caught:
        derive("Slip", x * (1 - x), equals(x - x**2), at_most(Rational(1, 5)))
    assert caught.value.step == 2
    assert (x - x**2).subs(caught.value.witness) > Rational(1, 5)


def test_relations_compose():
    assert derive("r", x, at_most(x + 1, strictly=True), at_most(x + 2)).statement.rel_op == "<"
    with pytest.raises(StepError, match="rises and falls"):
        derive("r", x, at_most(x + 1), at_least(x - 1))


def test_contradictory_assumptions_prove_nothing():
    with pytest.raises(StepError, match="assumptions"):
        derive("r", x, equals(x + 1), assuming=[x > 1, x < 0])
    with pytest.raises(StepError, match="assumptions"):
        derive("r", x, equals(x + 1), assuming=[E(X) > 1])


def test_a_strict_assumption_does_not_bound_a_ratio():
    with pytest.raises(StepError, match="undefined"):
        derive("r", E(1 / X), at_least(1), assuming=[X > 0])


@pytest.fixture(scope="module")
def fair():
    return cite("Fair", Eq(E(X), Rational(1, 2)), source="the model")


@pytest.fixture(scope="module")
def markov():
    return derive("Markov", P(X >= a), at_most(E(X) / a))


def test_a_result_rests_on_what_it_used(fair, markov):
    assert derive("r", E(2 * X), equals(1, fair)).rests_on == (fair,)
    assert derive("r", E(Y), at_most(1, fair)).rests_on == ()
    assert derive("r", P(Y**2 >= a), at_most(E(Y**2) / a, markov.at({X: Y**2}))).rests_on == (
        markov,
    )
    with pytest.raises(StepError):
        derive("r", E(2 * X), equals(1))


def test_what_a_cited_fact_is_about_cannot_be_replaced(fair):
    doubled = derive("r", E(2 * X), equals(1, fair))
    for result in fair, doubled:
        with pytest.raises(ValueError, match="fixed by a cited fact"):
            result.at({X: Y})


def test_a_special_case_must_meet_the_conditions(markov):
    with pytest.raises(StepError, match="does not apply"):
        derive("r", P(signed >= a), at_most(E(signed) / a, markov.at({X: signed})))
    with pytest.raises(StepError, match="does not apply"):
        derive("r", P(X >= -1), at_most(-E(X), markov.at({a: -1})))
    with pytest.raises(ValueError, match="is random"):
        markov.at({a: Y + 1})
    whole = derive("Whole", k, at_most(k**2))
    with pytest.raises(ValueError, match="integer"):
        whole.at({k: a})


def test_a_law_gives_any_bounded_moment():
    law = cite("Law", Eq(E(phi(X)), Integral(phi(t), (t, 0, 1))), source="model", for_all=phi)
    cube = law.at({phi: Lambda(t, t**3)})
    assert derive("r", E(X**3), equals(Rational(1, 4), cube)).rests_on == (law,)
    with pytest.raises(StepError):
        derive("r", E(X**3), equals(Rational(1, 3), cube))
    with pytest.raises(ValueError, match="random"):
        law.at({phi: Lambda(t, t * X)})


def test_induction_needs_its_base_and_a_general_step():
    step = Eq(E(walk[k]), E(walk[k - 1]) + Rational(1, 2))
    drift = cite("Drift", step, source="model", assuming=[k >= 1], for_all=k)
    result = derive("r", E(walk[k]), equals(k / 2, drift), induction=(k, 0))
    assert result.rests_on == (drift,)
    with pytest.raises(StepError, match="base case"):
        derive("r", E(walk[k]), equals(k / 2 + 1, drift), induction=(k, 0))
    with pytest.raises(StepError, match="step 1"):
        derive("r", E(walk[k]), equals(k / 3, drift), induction=(k, 0))
    once = cite("Once", step, source="model", assuming=[k >= 1])
    with pytest.raises(ValueError, match="fixed"):
        derive("r", E(walk[k]), equals(k / 2, once), induction=(k, 0))


def test_a_substituted_equation_does_not_excuse_an_undefined_side():
    with pytest.raises(StepError, match="undefined"):
        derive("r", sp.asin(2 * x**2), equals(sp.asin(2 * x**2)), assuming=[Eq(x**2, t)])


def test_sympy_does_not_get_to_decide_a_sign_in_a_special_case():
    w = sp.Symbol("w")
    root = derive("Root", 0, at_most(sqrt(w**2)))
    with pytest.raises(StepError):
        derive("r", 0, at_most(-TINY, root.at({w: TINY})))


def test_a_variable_is_not_the_symbol_of_the_same_name_in_a_range():
    with pytest.raises(StepError):
        derive("r", random_variable("V", 0, t**2), at_most(random_variable("t", 0, 1) ** 2))


def test_two_symbols_may_not_look_alike():
    with pytest.raises(StepError, match="both written x"):
        derive("r", x - x + sp.Symbol("x", positive=True), at_least(-(x**2)))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: derive("r", x, at_most(x + 0.5)), "float"),
        (lambda: derive("r", "x", at_most(x)), "SymPy expression"),
        (lambda: derive("r", x), "steps"),
        (lambda: derive("r", x, at_most(x), timeout=0), "timeout"),
        (lambda: derive("r", x, at_most(x), assuming=[False]), "bare False"),
        (lambda: at_most(x, x > 0), "reason"),
        (lambda: P(X == 1), "bare False"),
        (lambda: E(X, given=x), "given"),
        (lambda: random_variable("G", 0, sp.oo), "finite"),
        (lambda: Result("proved"), "derive"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


def test_a_readers_words_stay_text():
    words = r"<script>alert(1)</script> \input{x} 50%"
    bundle = derive(words, x, equals(x, words))._repr_mimebundle_()
    assert "<script>" not in bundle["text/html"]
    assert r"\input" not in bundle["text/latex"] and r"50\%" in bundle["text/latex"]


def test_the_page_shows_every_condition_on_a_variable():
    page = derive("r", E(K, past), equals(K))._repr_mimebundle_()["text/html"]
    assert r"K \in [0, 5]\text{ known to }past" in page


def test_the_page_tells_cited_from_checked(fair):
    page = derive("r", E(2 * X), equals(2 * E(X)), equals(1, fair))._repr_mimebundle_()["text/html"]
    assert page.index("✓ checked") < page.index("✓ from a cited fact")
    assert "✓" not in fair._repr_mimebundle_()["text/html"]


@pytest.mark.parametrize("line", [Integral(t, (t, 0, sqrt(x))), Sum(i, (i, 1, sp.floor(x)))])
def test_a_reason_needed_only_for_the_limits_is_recorded(line):
    positive = cite("Positive", x > 0, source="the model")
    assert derive("r", line, equals(line, positive)).rests_on == (positive,)
