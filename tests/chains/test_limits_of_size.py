"""Input past a limit gets a clear refusal, and large input within the limits works."""

import pytest
import sympy as sp

from rtree.proof import (
    E,
    StepError,
    at_most,
    define,
    derive,
    equals,
    information,
    prove,
    random_variable,
)
from rtree.proof._core.theorem import Statement
from rtree.proof._reader import Reader

x = sp.Symbol("x", real=True)
X = random_variable("X", 0, 1)


def nested(wrap, start, depth):
    for level in range(depth):
        start = wrap(start, level)
    return start


def test_a_conditional_mean_nested_25_deep_collapses():
    tower = nested(lambda inner, n: E(inner, information(f"F_{{{n}}}")), X, 25)
    assert derive("r", E(tower), equals(E(X)), timeout=120).recheck()


def test_the_goal_for_nested_integrals_does_not_double_at_each_level():
    def size(depth):
        symbols = sp.symbols(f"t:{depth}", real=True)
        integral = sp.Integral(1 / (1 + sum(symbols)), *((t, 0, 1) for t in symbols))
        return Statement(Reader().formula(sp.Ge(integral, 0, evaluate=False))).goal().claim.size

    assert size(16) < 10 * size(8)


@pytest.mark.parametrize(
    ("wrap", "words"),
    [
        (lambda inner, _: E(inner), "deep"),
        (lambda inner, _: define("c", inner), "deep"),
        (lambda inner, n: define(f"c_{n}", inner * (inner + 1)), "nodes"),
    ],
)
def test_depth_is_refused_by_name(wrap, words):
    with pytest.raises(ValueError, match=words):
        nested(wrap, X, 5000)


def test_a_deep_expression_is_refused_without_recursing_into_it():
    deep = nested(lambda inner, _: sp.sin(inner, evaluate=False), x, 150)
    with pytest.raises(ValueError, match="deep"):
        derive("r", deep, at_most(1))
    assert "60 deep" in prove(sp.Le(deep, 1, evaluate=False)).reason


def test_deep_knowledge_and_long_runs_of_special_cases_are_refused():
    with pytest.raises((StepError, ValueError), match="deep"):
        known = nested(lambda larger, n: information(f"F_{{{n}}}", known_to=larger), None, 2000)
        derive("r", E(X, known), at_most(1))
    lemma = derive("Square", 0, at_most(x**2))
    with pytest.raises(ValueError, match="deep|nodes"):
        nested(lambda case, _: case.at({x: sp.sin(x)}), lemma, 5000)


def test_a_huge_integer_is_handled_up_to_its_limit():
    huge = sp.Integer(10) ** 6000
    assert prove(x <= huge, timeout=120).witness[x] > huge
    assert "<=" in str(derive("r", X, at_most(huge)))
    with pytest.raises(StepError, match="step 1"):
        derive("r", huge * X, at_most(1))
    with pytest.raises(StepError, match="10,000 digits"):
        derive("r", X, at_most(huge**2))


def test_a_long_chain_of_results_is_replayed_and_recorded():
    last = derive("0", E(X**2), at_most(E(X)))
    for number in range(1100):
        last = derive(str(number), E(X**2), at_most(E(X), last))
    assert last.recheck() and len(last._records()) == 1101


@pytest.mark.parametrize(
    "flags", [{"even": False}, {"odd": False}, {"zero": False}, {"prime": False}]
)
def test_a_witness_respects_a_negative_flag(flags):
    k = sp.Symbol("k", integer=True, **flags)
    verdict = prove(sp.Gt(k**2, 10, evaluate=False), timeout=120)
    assert verdict.status == "refuted"
    assert all(getattr(verdict.witness[k], f"is_{flag}") is False for flag in flags)


def test_the_time_limit_ends_a_step():
    with pytest.raises(StepError, match="time limit"):
        derive("r", sp.cosh(x), at_most(sp.exp(x**2 / 2)), timeout=0.001)


def test_prove_sees_through_a_name():
    assert prove(define("c", x**2) + 1 >= 2 * x, timeout=120)
