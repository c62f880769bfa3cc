"""A seeded slice of the fuzzer, and evidence that its oracle and its driver can object."""

from collections import Counter
from fractions import Fraction

import fuzzing
import pytest
import sympy as sp
from finite_models import FiniteModel, examine
from fuzz_hypotheses import IID, XS
from fuzz_limits import lim
from fuzz_means import SIZED
from fuzz_rules import TEMPLATES
from fuzz_terms import (
    COARSE,
    FINE,
    HALF,
    A,
    Draw,
    K,
    N,
    T,
    W,
    X,
    Y,
    Z,
    a,
    claim,
    event,
    every,
    fact,
    held,
    j,
    k,
    m,
    n,
    phi,
    s,
    t,
    x,
)
from product_spaces import Reads, are_independent, have_one_law
from sympy import Integral, Max, Product, Rational, Sum, sqrt

from rtree.proof import (
    E,
    StepError,
    define,
    derive,
    equals,
    identically_distributed,
    iid,
    independent,
    maximum,
    random_variable,
    substituted,
)
from rtree.proof._core import domain, graft, independence, probability, terms
from rtree.proof._core.theorem import Premise
from rtree.proof._search.means import descents, normal

# The slice tries each kind until so many steps are accepted. The costlier kinds get fewer.
COSTLY = (
    "independence",
    "sample",
    "equal laws",
    "for every",
    "at hypothesis",
    "limits",
    "sequences",
    "events",
    "jensen",
    "unwritten",
    "double sums",
    "end terms",
    "products",
    "maximum",
)
FLOORS = {kind: 2 if kind in COSTLY else 6 for kind in fuzzing.KINDS}
SLICE = range(16 * len(fuzzing.KINDS))
POSITIVE = sp.Function("g", positive=True)
DICE = {X: Reads(1), Y: Reads(2)}

TRUE = {
    "tower": claim(E(E(X, FINE), COARSE), "==", E(X, COARSE)),
    "known through nesting": claim(E(A * X, FINE), "==", A * E(X, FINE)),
    "conditioned on itself": claim(E(X, (X, Y)), "==", X),
    "random limit, known": claim(E(Sum(W[j], (j, 1, K)), K), "==", Sum(E(W[j], K), (j, 1, K))),
    "empty product": claim(Product(W[j], (j, n, n - 1)), "==", 1),
    "zero to the zero": claim(held(sp.Pow, X, 0), "==", 1),
    "range with an index": claim(T[k], "<=", k),
    "name under a binder": claim(Sum(define("h", j), (j, 1, 3)), "==", 6),
    "layer cake": claim(Integral(E(event(X, ">", t)), (t, 0, 1)), "==", E(X)),
    "stepped integrand": claim(Integral(t * sp.floor(t), (t, 0, 3)), "==", Rational(13, 2)),
    "irrational root": claim(sqrt(X + 1), "<", X + sqrt(2)),
    "sign of a remainder": claim(held(sp.Mod, m, -3), "<=", 0),
    "function's flag": claim(POSITIVE(X), ">", 0),
    "assumed surely": claim(E(X * A), "<=", E(Y * A), assuming=[(X, "<=", Y)]),
    "pinned": claim(E(2 * X), "==", 2 * s, fact(E(X), "==", s), pinned={s: E(X)}),
    "independent": claim(E(X * Y), "==", E(X) * E(Y), assuming=[independent(X, Y)], pinned=DICE),
    "alike": claim(E(XS[n]), "==", E(XS[1]), assuming=[iid(XS)], pinned=IID),
    "maximum": claim(maximum(j * (4 - j), (j, 0, 3)), "==", 4),
    "substituted behind a name": claim(substituted(define("h", m**2), {m: 3}), "==", 9),
    "power beats polynomial": claim(lim((n**9 + 2**n) / (2 ** (n + 1) - n)), "==", HALF),
    "floor from below": claim(lim(held(sp.floor, 1 - 1 / n)), "==", 0),
    "remainder": claim(lim((n - 2 * sp.floor(n / 2)) * 2 + (-1) ** n), "==", 1),
    "diverges": claim(lim(n - sqrt(n)), "==", sp.oo),
    "from the base on": claim(m**2, ">=", 4, induction=(m, 2)),
}
FALSE = {
    "independence": claim(E(X * Y), "==", E(X) * E(Y)),
    "tower, wrong way": claim(E(E(X, COARSE), FINE), "==", E(X, FINE)),
    "random limit": claim(E(Sum(W[j], (j, 1, K))), "==", Sum(E(W[j]), (j, 1, K))),
    "tie": claim(E(event(X, ">", Y)), "==", E(event(X, ">=", Y))),
    "end of a range": claim(E(X), "<", 1),
    "binomial": claim(E(held(Max, held(sp.binomial, N, 3), 1)), "==", 1),
    "irrational root": claim(sqrt(E(X**2)), "<=", E(X)),
    "tiny gap": claim(sp.log(1 + Rational(1, 10**10)), ">=", Rational(1, 10**10)),
    "function without a flag": claim(phi(X), ">", 0),
    "assumed on average": claim(X, "<=", HALF, assuming=[(E(X), "<=", HALF)]),
    "fact about one member": claim(E(W[n + 1]), "<=", HALF, fact(E(W[n]), "<=", HALF)),
    "base case": claim(m**2, ">=", 4, induction=(m, 1)),
    "independent is not alike": claim(E(X), "==", E(Y), assuming=[independent(X, Y)], pinned=DICE),
    "before the first member": claim(E(XS[0]), "==", E(XS[1]), assuming=[iid(XS)], pinned=IID),
    "unwritten index": claim(substituted(SIZED, {m: m + 1}), "==", SIZED),
    "wrong limit": claim(lim(sp.floor(n / 3) / n), "==", 0),
    "middle line": claim(X, "<=", Y).then("<=", 1),
}
UNDEFINED = {
    "cancelled pole": held(sp.Mul, x, 1 / x),
    "pole behind a name": define("h", 1 / X),
    "pole at one term": Sum(1 / (j - 2), (j, 1, n)),
    "reversed sum": Sum(W[j], (j, 2, k)),
    "fractional index": W[a],
    "empty range": random_variable("R", 1, k),
    "root of a negative": E(sqrt(Z)),
    "logarithm under an integral": Integral(held(sp.exp, sp.log(t)), (t, -2, -1)),
    "bare family": W,
    "maximum of nothing": maximum(W[j], (j, 1, k)),
    "oscillating sequence": lim((-1) ** n),
    "unbounded sequence": lim(n**2 / (n + 1)),
    "pole at every other index": lim(1 / (n + (-1) ** n * n)),
}


def examined(derivation, **options):
    facts = [each.assertion() for each in derivation.citations()]
    return examine(derivation.assertions(), facts=facts, pinned=derivation.pinned, **options)


@pytest.mark.parametrize("name", TRUE)
def test_the_oracle_bears_out_a_true_result(name):
    assert examined(TRUE[name], models=30) == (30, None)


@pytest.mark.parametrize("name", FALSE)
def test_the_oracle_objects_to_a_false_result(name):
    assert " fails, " in examined(FALSE[name]).objection


@pytest.mark.parametrize("name", UNDEFINED)
def test_the_oracle_objects_to_an_undefined_line(name):
    line = UNDEFINED[name]
    assert examined(claim(line, "==", line)).objection.startswith("undefined")


def test_the_oracle_abstains_on_an_irrational_tie():
    assert examined(claim(held(sp.Pow, sqrt(2), 2), "<", 2)) == (0, None)


def test_a_conditional_mean_weighs_the_outcomes_of_its_cell():
    model = FiniteModel(0)
    model.weights, model.outcomes = [Fraction(each, 8) for each in (1, 3, 4)], range(3)
    model._drawn = {(K, ()): [2, 2, 0], (X, ()): [1, 0, Fraction(1, 3)]}
    assert model.values(E(X, K)) == [Fraction(1, 4), Fraction(1, 4), Fraction(1, 3)]


def test_two_coins_and_their_parity_are_alike_and_independent_only_in_pairs():
    fair, nothing = [Fraction(1, 4)] * 4, [()] * 4
    first, second, parity = [0, 0, 1, 1], [0, 1, 0, 1], [0, 1, 1, 0]
    assert are_independent(fair, nothing, [first, parity])
    assert not are_independent(fair, nothing, [first, second, parity])
    assert not are_independent(fair, parity, [first, second])
    assert have_one_law(fair, nothing, [first, second, parity])
    assert not have_one_law(fair, parity, [first, parity])


def test_a_model_that_breaks_a_hypothesis_does_not_count():
    lowest = every(k, W[k], "<=", W[k + 1] - 2)
    for hypothesis in (lowest, identically_distributed(X, Y + 2)):
        assert examined(claim(X, "<", 0, assuming=[hypothesis]), models=5) == (0, None)


@pytest.mark.parametrize("kind", TEMPLATES)
def test_each_template_is_true_until_its_flaw_is_drawn(kind):
    for template in TEMPLATES[kind]:
        sound = [examined(template(Draw(seed, False)), models=4) for seed in range(4)]
        assert not any(each.objection for each in sound), template.__name__
        assert any(each.models for each in sound), template.__name__
        flawed = (examined(template(Draw(seed, True))) for seed in range(8))
        assert any(each.objection for each in flawed), template.__name__


def test_a_checker_that_accepts_everything_is_caught(monkeypatch):
    trivial = derive("Trivial", x, equals(x))
    monkeypatch.setattr(fuzzing, "derive", lambda *_, **__: trivial)
    report = fuzzing.run(range(4000), ["tower"], until=lambda report: report.false)
    seed = report.false[0].case.seed
    assert list(report.counts) == ["tower"]
    assert [*map(str, fuzzing.run([seed]).false)] == [str(report.false[0])]


def test_a_name_that_changes_a_verdict_is_caught(monkeypatch):
    trivial = derive("Trivial", x, equals(x))
    named = fuzzing.generate(fuzzing.KINDS.index("define"))

    def refuse_the_name(name, start, *steps, **options):
        calls.append(start)
        if len(calls) == 1:
            raise StepError("no")
        return trivial

    calls = []
    monkeypatch.setattr(fuzzing, "derive", refuse_the_name)
    assert [each.case for each in fuzzing.run([named.seed]).changed_by_a_name] == [named]


@pytest.mark.parametrize(
    ("error", "outcome"),
    [
        (StepError("is false"), "refused"),
        (StepError("the time limit was reached"), "timed out"),
        (RecursionError(), "crashed"),
        (StepError("The checker failed (KeyError). This is a bug."), "crashed"),
    ],
)
def test_refusals_time_outs_and_crashes_are_told_apart(monkeypatch, error, outcome):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(fuzzing, "derive", fail)
    report = fuzzing.run([0])
    found = Counter({each: report.total(each) for each in ("refused", "timed out")})
    assert found + Counter(crashed=len(report.crashes)) == {outcome: 1}


def reaches(floor):
    return lambda report: report.total("distinct") >= floor


@pytest.fixture(scope="module")
def reports():
    return {
        kind: fuzzing.run(SLICE, [kind], timeout=3, until=reaches(floor))
        for kind, floor in FLOORS.items()
    }


def test_no_accepted_step_is_false(reports):
    assert [str(each) for report in reports.values() for each in report.false] == []


def test_nothing_crashes(reports):
    assert [str(each) for report in reports.values() for each in report.crashes] == []


def test_naming_a_subterm_changes_no_verdict(reports):
    assert [*map(str, reports["define"].changed_by_a_name)] == []


def test_steps_of_every_kind_are_accepted(reports):
    assert [kind for kind, floor in FLOORS.items() if not reaches(floor)(reports[kind])] == []


def everything_is_known(patch):
    for module in (probability, normal, descents):
        patch.setattr(module, "is_known", lambda term, given: True)


def flags_are_ignored(patch):
    patch.setattr(graft, "as_declared", lambda declared, value: terms.TRUE)


def assumptions_are_dropped(patch):
    schema = Premise.schema
    patch.setattr(Premise, "schema", lambda premise: schema(premise)._replace(condition=terms.TRUE))


def everything_is_defined(patch):
    patch.setattr(domain, "_own_condition", lambda term: terms.TRUE)


def every_index_is_in_the_family(patch):
    patch.setattr(independence, "in_range", lambda index, low, high: terms.TRUE)


@pytest.mark.parametrize(
    ("sabotage", "kind"),
    [
        (everything_is_known, "tower"),
        (flags_are_ignored, "at variable"),
        (assumptions_are_dropped, "at symbol"),
        (everything_is_defined, "definedness"),
        (every_index_is_in_the_family, "equal laws"),
    ],
)
def test_a_side_condition_removed_from_the_kernel_is_caught(broken, sabotage, kind):
    seeds = (seed for seed in range(8000) if fuzzing.kind_of(seed) == kind)
    flawed = (seed for seed in seeds if fuzzing.generate(seed).broken)
    with broken(sabotage):
        report = fuzzing.run(flawed, until=lambda report: report.false)
    assert report.false
    assert not fuzzing.run([report.false[0].case.seed]).false
