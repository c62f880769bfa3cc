"""The core refuses certificates that have been tampered with."""

import dataclasses

import pytest
import sympy as sp

from rtree.proof import prove
from rtree.proof._core import terms as t
from rtree.proof._core.rules import Goal, Step, check, subgoals
from rtree.proof._core.terms import Invalid
from rtree.proof._prove import read
from rtree.proof._reader import Reader

x = sp.Symbol("x", real=True)
n, i = sp.symbols("n i", integer=True)
X = t.var("x")
# A true statement, and a false one that is nearly the same.
PAIRS = [
    ((sp.exp(x) >= 1 + x, []), (sp.exp(x) > 1 + x, [])),
    ((sp.log(1 + x) >= x - x**2 / 2, [x >= 0]), (sp.log(1 + x) >= x - x**2 / 2, [x > -1])),
    ((sp.harmonic(n) <= 1 + sp.log(n), [n >= 1]), (sp.harmonic(n) <= 1 + sp.log(n), [n >= 0])),
    ((sp.factorial(n) >= 2**n, [n >= 4]), (sp.factorial(n) >= 2**n, [n >= 3])),
    ((sp.Integral(i * x, (x, 0, 1)) <= i / 2, []), (sp.Integral(i * x, (x, 0, 2)) <= i / 2, [])),
]


@pytest.fixture(scope="module", params=PAIRS, ids=lambda pair: str(pair[0][0]))
def case(request):
    true, false = request.param
    return prove(*true, timeout=120).certificate, read(*false, Reader())


def shortcuts(step):
    """The proof with one subproof left out, or one law renamed, in every possible way."""
    if step.children:
        yield step._replace(children=step.children[:-1])
    if step.rule in ("use", "rewrite"):
        yield step._replace(args=("exp is positive", step.args[1]))
    if step.rule == "arithmetic":
        yield Step("trust me")
    for j, child in enumerate(step.children):
        for changed in shortcuts(child):
            yield step._replace(children=(*step.children[:j], changed, *step.children[j + 1 :]))


def test_a_certificate_rechecks_and_has_a_short_outline(case):
    assert case[0].recheck()
    assert 0 < len(str(case[0]).splitlines()) <= 24


def test_it_does_not_pass_for_a_false_statement(case):
    assert not dataclasses.replace(case[0], statement=case[1]).recheck()


def test_it_does_not_pass_with_a_step_left_out_or_renamed(case):
    forged = list(shortcuts(case[0].steps))
    assert forged
    assert not any(dataclasses.replace(case[0], steps=steps).recheck() for steps in forged)


@pytest.mark.parametrize(
    "step",
    [
        Step("immediate"),
        Step("identity"),
        Step("arithmetic", ("real", 10**6, ())),
        Step("arithmetic", ("real", 10**6, (("log lies below its tangents", (X, t.ONE)),))),
        Step("use", ("ball arithmetic", (t.gt(X, 0),)), (Step("immediate"),) * 2),
        Step(
            "use",
            ("bisection with ball arithmetic", (X, ((X, -t.ONE, t.ONE),))),
            (Step("immediate"),) * 2,
        ),
        Step("have", (t.gt(X, 0),), (Step("immediate"),) * 2),
        Step("cases", (t.gt(t.log(X), 0),), (Step("arithmetic", ("real", 10**6, ())),) * 3),
    ],
    ids=lambda step: step.rule,
)
def test_a_false_goal_has_no_certificate(step):
    with pytest.raises(Invalid):
        check(Goal((t.ge(X, -1), t.ge(1, X)), t.gt(X, 0)), step)


def test_a_variable_in_use_cannot_stand_for_all_values():
    with pytest.raises(Invalid):
        subgoals(Goal((t.gt(X, 0),), t.forall(X, t.TRUE, t.gt(X, 0))), "fix", X)
