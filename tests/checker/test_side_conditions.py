"""A step is refused when one side condition fails, and for that reason."""

import pytest
from flint import fmpq, fmpq_poly
from kernel_cases import W, X, Y, best_try, completed, goal, i, n, total, variable, x, y
from side_conditions import (
    INDEX,
    LAW_CONDITIONS,
    RULE_CONDITIONS,
    SAMPLES,
    Misapplied,
    Sound,
    Unmet,
    V,
    block,
    family,
    identical,
    independent,
    mapped,
    member,
    moved,
    shared,
)

from rtree.proof._core import terms as t
from rtree.proof._core.graft import Value
from rtree.proof._core.rules import check, subgoals
from rtree.proof._core.terms import ONE, TRUE, Invalid, Term, mean, tidy
from rtree.proof._core.theorem import Premise, Statement, assume


def cases(kind):
    return {
        f"{name}: {label}": case
        for name, labelled in (RULE_CONDITIONS | LAW_CONDITIONS).items()
        for label, case in labelled.items()
        if type(case) is kind
    }


def each(named):
    return pytest.mark.parametrize("case", named.values(), ids=list(named))


def proved_subgoals(goal, step):
    """For each subgoal in turn, whether it is proved."""
    for subgoal in subgoals(goal, step.rule, *step.args):
        try:
            yield bool(check(subgoal, best_try(subgoal)))
        except Invalid as refusal:
            assert "z3 disagrees" in str(refusal)
            yield False


@each(cases(Sound))
def test_a_step_proves_its_true_goal(case):
    true = goal(case.claim, *case.given, *case.needs)
    assert check(true, completed(true, case.step))


@each(
    {
        f"{name}, {number}": (case, missing)
        for name, case in cases(Sound).items()
        for number, missing in enumerate(case.needs)
    }
)
def test_a_step_fails_without_any_one_fact_that_it_needs(case):
    (step, claim, needs, given), missing = case
    proved = proved_subgoals(goal(claim, *given, *(f for f in needs if f is not missing)), step)
    # A law's premise must stop it, whatever becomes of the claim.
    assert not (next(proved) if step.rule == "use" else all(proved))


@each(cases(Unmet))
def test_only_the_premise_stands_between_a_forgery_and_its_false_goal(case):
    assert list(proved_subgoals(case.goal, case.step)) == [False, True]


@each(cases(Misapplied))
def test_arguments_of_the_wrong_form_are_refused(case):
    with pytest.raises(Invalid, match=case.message):
        subgoals(case.goal, case.step.rule, *case.step.args)


def test_equal_laws_move_no_stranger_although_the_exchange_cancels_around_it():
    swapped = identical(block(X, Y), block(Y, X))
    before, after = (mean(t.ite(t.gt(a, b), 1, 0) * V) for a, b in ((X, Y), (Y, X)))
    partner = variable("Y", 0, 1, i)
    for step, claim, fact in (
        moved(swapped, before, after),
        mapped(identical(family(W, partner)), identical(family((W - partner) * V))),
    ):
        with pytest.raises(Invalid, match="does not apply"):
            subgoals(goal(claim, fact), step.rule, *step.args)


def test_an_undefined_owner_does_not_make_a_member_independent_of_itself():
    sample = independent(t.bind("family", i, block(W), t.ZERO, t.INFINITY))
    step, claim, fact = shared(sample, independent(member(0), member(y)), INDEX / y)
    assert list(proved_subgoals(goal(claim, fact, t.integer(y), t.gt(y, 0)), step)) == [True, True]
    assert list(proved_subgoals(goal(claim, fact, t.integer(y), t.ge(y, 0)), step)) == [False, True]


def test_a_function_under_a_quantifiers_guard_cannot_lose_its_flags():
    def with_a_negative_value(guard, body):
        claim = t.negation(t.forall(x, guard, body))
        fact = assume(Statement(claim), frozenset(["f|positive"]))
        return Premise(fact, {"f|positive": Value(-ONE, (y,))}).schema()

    positive = t.gt(total(Term("apply", (x,), "f|positive"), 1), 0)
    with_a_negative_value(t.gt(x, 0), t.negation(positive))
    with pytest.raises(Invalid, match="does not apply"):
        with_a_negative_value(positive, t.ge(0, x))


def test_independence_is_not_had_for_uncountably_many_values_at_once():
    def hit_is_independent(value):  # true of a uniform X, for each value
        return independent(t.ite(t.eq(X, value), 1, 0), X)

    with pytest.raises(Invalid, match="only almost sure"):
        Statement(t.forall(x, TRUE, hit_is_independent(x)))
    fact = assume(Statement(hit_is_independent(x)), frozenset("x"))
    assert Premise(fact, {"x": Value(n)}, (n,)).schema().condition is t.integer(n)


def test_equal_laws_move_nothing_inside_what_is_given():
    a, b = variable("A|integer"), variable("B|integer")
    seen = member(a)
    fact = Term("identical", (block(seen), block(a), block(b)))
    step, claim, fact = moved(fact, mean(seen, seen), mean(member(b), seen))
    assert not all(proved_subgoals(goal(claim, fact), step))


def test_opening_an_assumption_captures_no_variable_of_an_earlier_guard():
    stranger = t.var("each 1")
    nested = t.forall(x, t.gt(stranger, x), t.bind("forall", y, t.gt(0, y)))
    (schema,) = Statement(t.FALSE, (nested,)).goal(()).standing
    assert len(set(schema.every) - {stranger}) == 2


def test_an_assumed_implication_does_not_make_its_premise_defined():
    assumption = t.implies(t.gt(1 / x, 0), t.gt(y, 0))
    (schema,) = Statement(t.ne(x, 0), (assumption,)).goal(()).standing
    assert schema == ((), TRUE, tidy(assumption))


@pytest.mark.parametrize("name", ["y", "argument 0"])
def test_knowing_one_member_does_not_determine_the_member_at_any_index(name):
    a, b = variable("A|integer"), variable("B|integer")
    seen = member(t.var(name))
    fact = Term("identical", (block(seen), block(a), block(b)))
    step, claim, fact = moved(fact, mean(member(a), seen), mean(member(b), seen))
    with pytest.raises(Invalid, match="does not apply"):
        subgoals(goal(claim, fact), step.rule, *step.args)


def test_a_number_holds_a_rational_and_nothing_else():
    with pytest.raises(Invalid, match="malformed number"):
        Term("num", (), 0.5)


def test_one_name_does_not_stand_for_a_variable_for_each_real_range():
    def up_to(end, *indices):
        return t.ge(mean(variable("Z", 0, end, *indices)), 0)

    for claim in (up_to(X), t.forall(x, TRUE, up_to(x)), t.forall(x, TRUE, up_to(x, t.floor(x)))):
        with pytest.raises(Invalid, match="a range varies"):
            Statement(claim)
    for claim in (up_to(x), up_to(X + 1, X), t.forall(i, t.integer(i), up_to(2 * i, i))):
        assert Statement(claim).claim is claim


def test_the_search_gives_up_on_a_range_whose_conditions_need_that_range():
    case = SAMPLES["exchanging two sums"]["a rectangle"]
    assert not all(proved_subgoals(goal(case.claim, case.needs[0]), case.step))


def test_equal_laws_move_the_function_that_was_checked_and_not_what_cancelled_from_it():
    one = mean(Term("mul", (X - Y, (X - Y) ** -1)))
    step, _, fact = moved(identical(block(X), block(Y)), one, mean(ONE))
    *_, after = subgoals(goal(t.FALSE, fact), step.rule, *step.args)
    assert mean(ONE) in t.subterms(*after.facts)
    assert mean(t.ZERO) not in t.subterms(*after.facts)


def test_close_roots_of_different_multiplicity_keep_their_order():
    p = fmpq_poly([-1, 1]) * fmpq_poly([-1 - fmpq(1, 10**100), 1]) ** 2
    larger = Term("root", (ONE, *map(t.num, p.coeffs())))
    true, false = t.gt(larger, 1), t.ge(1, larger)
    assert true in subgoals(goal(t.FALSE), "use", "ball arithmetic", (true,))[-1].facts
    with pytest.raises(Invalid):
        subgoals(goal(t.FALSE), "use", "ball arithmetic", (false,))


def test_nothing_is_declared_under_the_name_of_a_bound_variable():
    for declare in (variable, lambda name: Term("apply", (), name)):
        assert declare("c").value == "c"
        with pytest.raises(Invalid, match="for an index"):
            declare("#1")
