"""Each rule and each law of probability proves a true goal, and not the nearest false one.

A forgery is the same well-formed step on the false goal, with the search's best try at the rest.
"""

import dataclasses
import pickle
import runpy
from pathlib import Path

import pytest
from kernel_cases import (
    ARITHMETIC,
    F,
    G,
    K,
    N,
    W,
    X,
    Y,
    completed,
    goal,
    i,
    law,
    n,
    total,
    variable,
    x,
    y,
)
from side_conditions import LAW_CONDITIONS, RULE_CONDITIONS, Sound

from rtree.proof._core import terms as t
from rtree.proof._core.domain import defined
from rtree.proof._core.graft import Value, graft
from rtree.proof._core.laws import LAWS
from rtree.proof._core.limits import limit
from rtree.proof._core.rules import RULES, Schema, Step, check, subgoals
from rtree.proof._core.terms import ONE, TRUE, ZERO, Invalid, Term, mean, num, var
from rtree.proof._core.theorem import Premise, Statement, Theorem, assume, certify, replay
from rtree.proof._search.means.solver import Solver
from rtree.proof._search.means.tactic import SIDE, Notes

NONNEGATIVE = (Schema((y,), t.ge(y, 0), t.ge(y + x, x)), Schema((y,), t.ge(y, 0), t.ge(x, y)))
SOME_SQUARE = t.negation(t.forall(y, TRUE, t.ne(y**2, x)))
SERIES = t.bind("sum", i, 1 / i, ONE, t.INFINITY)
# A step, a goal that it proves, and a false goal.
RULE_CASES = {
    "immediate": (Step("immediate"), goal(t.gt(x, 0), t.gt(x, 0)), goal(t.gt(x, 0), t.ge(x, 0))),
    "identity": (
        Step("identity", ((t.ge(x, y),),)),
        goal(t.gt(x + 1, y), t.ge(x, y)),
        goal(t.gt(x, y), t.ge(x, y)),
    ),
    "arithmetic": (ARITHMETIC, goal(t.ge(x**2, 0)), goal(t.gt(x**2, 0))),
    "split": (
        Step("split"),
        goal(t.both(t.ge(x**2, 0), t.ge(y**2, 0))),
        goal(t.both(t.ge(x, 0), t.ge(y**2, 0))),
    ),
    "suppose": (
        Step("suppose"),
        goal(t.implies(t.gt(x, 1), t.gt(x, 0))),
        goal(t.implies(t.gt(x, 0), t.gt(x, 1))),
    ),
    "fix": (
        Step("fix", (x,)),
        goal(t.forall(x, TRUE, t.ge(x**2, 0))),
        goal(t.forall(x, TRUE, t.gt(x, 0)), t.gt(x, 0)),
    ),
    "exhibit": (
        Step("exhibit", (x**t.HALF,)),
        goal(SOME_SQUARE, t.ge(x, 0)),
        goal(SOME_SQUARE),
    ),
    "choose": (
        Step("choose", (t.gt(x, 0),)),
        goal(t.either(t.gt(x, 0), t.ge(0, x))),
        goal(t.either(t.gt(x, 0), t.gt(0, x))),
    ),
    "cases": (
        Step("cases", (t.gt(1 / x, 0),)),
        goal(t.gt(x**2, 0), t.ne(x, 0)),
        goal(t.gt(x**2, 0)),
    ),
    "have": (Step("have", (t.gt(x, 0),)), goal(t.ge(x, 0), t.gt(x, 1)), goal(t.ge(x, 0))),
    "forget": (
        Step("forget", ((t.gt(y, 0),),)),
        goal(t.ge(x, 0), t.gt(x, 0), t.gt(y, 0)),
        goal(t.ge(x, 0), t.gt(y, 0)),
    ),
    "substitute": (
        Step("substitute", (X, Y)),
        goal(t.eq(X**2, Y**2), t.eq(X, Y)),
        goal(t.eq(mean(X), mean(Y)), t.eq(X, Y)),  # equal at one outcome only
    ),
    "name": (
        Step("name", ((SERIES, x),)),
        goal(t.ge(SERIES**2, 0)),
        goal(t.converges(SERIES)),
    ),
    "use": (
        law("log lies below its tangents", x, ONE),
        goal(t.gt(x, 0), t.gt(x, 1)),
        goal(t.gt(x, 0)),
    ),
    "rewrite": (
        Step("rewrite", ("the branch that applies", (t.absolute(x), True))),
        goal(t.eq(t.absolute(x), x), t.ge(x, 0)),
        goal(t.eq(t.absolute(x), x)),
    ),
    "recall": (
        Step("recall", (1, n)),
        goal(t.ge(x, n), t.ge(n, 0), standing=NONNEGATIVE),
        goal(t.ge(x, n), standing=(NONNEGATIVE[0], Schema((y,), t.gt(0, y), t.ge(x, y)))),
    ),
    "anywhere": (
        Step("anywhere"),
        goal(t.surely(t.gt(X + x, 0)), t.gt(x, 0)),
        goal(t.surely(t.gt(X, 0)), t.gt(X, 0)),
    ),
    "here": (
        Step("here", (t.surely(t.gt(X, 0)),)),
        goal(t.gt(X, 0), t.surely(t.gt(X, 0))),
        goal(t.gt(X, 0), t.surely(t.gt(Y, 0))),
    ),
}


def linear(c):
    inside, outside = mean(c * X, F), mean(X, F)
    step = law("means are linear and keep order", "eq", ZERO, ONE, inside, -c, outside)
    return step, goal(t.eq(inside, c * outside))


def tower(c, *given):
    outer = mean(c * mean(X, F), *given)
    return law("tower rule", outer, mean(X, F)), goal(t.eq(outer, mean(c * X, *given)))


def exchange(high):
    inside = mean(total(W, high))
    return law("a mean commutes with a finite sum", inside), goal(
        t.eq(inside, total(mean(W), high))
    )


def integrable(low):
    integral = t.bind("integral", x, t.ite(t.gt(X, x), 1, 0) + 1 / x, t.term(low), num(2))
    return law("bounded functions are integrable", integral), goal(t.converges(integral))


def whole(body):
    return law("sums and products of integers", total(body, 3)), goal(t.integer(total(body, 3)))


def in_range(high):
    return law("the declared range", variable("V", 1, high)), goal(t.ge(high, 1))


def congruent(a, b):
    return law("equal arguments", a, b), goal(t.eq(a, b), t.eq(X, Y))


# For each law: an instance with the goal that it proves, and instances with false goals.
LAW_CASES = {
    "the declared range": [in_range(x**2 + 1), in_range(x**2)],
    "means are linear and keep order": [linear(K), linear(Y), linear(mean(Y, G))],
    "tower rule": [tower(K), tower(Y), tower(K, G)],
    "a mean commutes with a finite sum": [exchange(3), exchange(N)],
    "bounded functions are integrable": [integrable(1), integrable(0)],
    "sums and products of integers": [whole(N * i), whole(W)],
    "equal arguments": [congruent(t.exp(X), t.exp(Y)), congruent(mean(X), mean(Y))],
}
PAIRS = {
    **{name: [(step, true), (step, false)] for name, (step, true, false) in RULE_CASES.items()},
    **LAW_CASES,
}


@pytest.mark.parametrize("name", PAIRS)
def test_a_step_proves_its_true_goal_and_its_forgeries_fail_on_logic(name):
    (step, true), *forgeries = PAIRS[name]
    assert check(true, completed(true, step))
    for step, false in forgeries:
        with pytest.raises(Invalid) as refusal:
            check(false, completed(false, step))
        assert "malformed" not in str(refusal.value)


def test_every_rule_and_every_law_has_a_statement_and_a_case():
    about_numbers = runpy.run_path(str(Path(__file__).with_name("test_laws.py")))["CASES"]
    assert set(RULES) == {*RULE_CASES, *RULE_CONDITIONS}
    assert set(LAWS) == {*LAW_CASES, *LAW_CONDITIONS, *about_numbers}
    assert [name for name, function in (RULES | LAWS).items() if not function.__doc__] == []
    for name, cases in (RULE_CONDITIONS | LAW_CONDITIONS).items():
        assert any(type(case) is Sound for case in cases.values()), name


@pytest.mark.parametrize(
    "build",
    [
        lambda: t.INFINITY + 1,
        lambda: t.gt(x, 0) + 1,
        lambda: Term("and", (x, y)),
        lambda: Term("sum", (x, x, ONE, ONE)),
        lambda: subgoals(goal(t.gt(x, 0)), "have", t.gt(t.log(var("#1")), 0)),
        lambda: Statement(t.gt(var("#1"), 0)),
        lambda: Statement(t.gt(var("x|positive negative"), 0)).goal(),
        lambda: t.substitute(mean(x * X), {x: Y}),
        lambda: mean(X, t.ite(t.eq(Y, x), 1, 0)),
        lambda: Statement(t.surely(t.ne(X, x))),
        lambda: Term("sum", (var("#1"), ONE, var("#1"), var("#1"))),
        lambda: graft(Term("apply", (N,), "f"), {"f": Value(mean(Y), (var("Y"),))}),
    ],
)
def test_what_has_no_meaning_cannot_be_built(build):
    with pytest.raises(Invalid):
        build()


@pytest.mark.parametrize("body", [1 / X, t.log(X), t.gamma(X), X ** (Y - 1), total(1 / W, 2)])
def test_a_mean_of_what_may_be_unbounded_is_not_defined(body):
    def is_defined(*facts):
        return Solver((), (), Notes()).prove(goal(defined(mean(body)), *facts), SIDE) is not None

    def above(compare, least):
        members = (variable("W", 0, 1, num(j)) for j in (1, 2))
        return [t.surely(compare(each, least)) for each in (X, *members)]

    assert not is_defined(*above(t.gt, 0))
    assert body.op == "sum" or is_defined(*above(t.ge, t.HALF))


NEVER_HITS = assume(Statement(t.ne(X, x)), frozenset("x"))  # true of a uniform X, for each x


@pytest.mark.parametrize(
    ("premise", "values"),
    [
        (Premise(NEVER_HITS, {"x": Value(X)}), ()),
        (Premise(NEVER_HITS, {"x": Value(y)}, (y,)), (X,)),
    ],
)
def test_uncountably_many_null_sets_are_not_thrown_away(premise, values):
    false = Statement(t.gt(X, 1))
    with pytest.raises(Invalid, match="z3 disagrees"):
        certify(false, (premise,), Step("recall", (0, *values), (ARITHMETIC, Step("immediate"))))


def test_a_cited_fact_fixes_its_names_in_all_that_rests_on_it():
    fact = assume(Statement(t.gt(x, 1)), frozenset())
    proof = Step("recall", (0,), (Step("immediate"), ARITHMETIC))
    theorem = certify(Statement(t.gt(x, 0)), (Premise(fact), Premise(NEVER_HITS)), proof)
    assert theorem.premises == (fact,) and theorem.fixed == {"x"}
    with pytest.raises(Invalid, match="fixes"):
        Premise(theorem, {"x": Value(ZERO)}).schema()


def test_a_theorem_cannot_be_made_or_changed_except_by_the_check():
    theorem = certify(Statement(t.ge(x**2, 0)), (), ARITHMETIC)
    with pytest.raises(TypeError):
        Theorem(Statement(t.gt(x, 0)))
    with pytest.raises(TypeError):
        dataclasses.replace(theorem, statement=Statement(t.gt(x, 0)))
    with pytest.raises(AttributeError):
        theorem.statement = Statement(t.gt(x, 0))
    assert pickle.loads(pickle.dumps(theorem)).statement == theorem.statement
    vars(theorem)["statement"] = Statement(t.gt(x, 0))
    with pytest.raises(Invalid):
        replay([theorem], set())
    with pytest.raises(Invalid):
        pickle.loads(pickle.dumps(theorem))


def test_a_root_that_does_not_exist_is_undefined():
    assert defined(Term("root", (ZERO, -ONE, ZERO, ONE))) is TRUE
    assert defined(Term("root", (ZERO, ONE, ZERO, ONE))) is t.FALSE
    with pytest.raises(Invalid, match="malformed root"):
        Term("root", (ZERO, x, ZERO, ONE))


def test_an_index_is_not_known_because_another_of_its_name_is():
    inner = total(W, 2)
    assert not t.is_known(inner, (inner.args[1],))


def test_a_sum_inside_another_does_not_capture_its_own_limits():
    inner = t.bind("sum", y, 1 / (y - 1), i + 1, i + 1)
    nested = t.bind("sum", i, inner, ZERO, ZERO)
    assert Solver((), (), Notes()).prove(goal(t.tidy(defined(nested))), SIDE) is None
    first = var("#1")
    assert t.bind("sum", y, y, first, first).args[0] is not first


def test_infinity_is_no_value_although_a_series_ends_there():
    about_a_series = goal(t.gt(SERIES, 0), standing=(Schema((y,), TRUE, t.ge(x, x - 1)),))
    assert subgoals(about_a_series, "recall", 0, t.INFINITY)[0].claim is t.FALSE


def test_growth_that_is_out_of_reach_is_not_taken_for_none():
    with pytest.raises(Invalid, match="out of reach"):
        limit(t.exp(x**300) ** (x**300 + 1), x, t.INFINITY, -1, ())
