"""A failure says which kind it is, and a true step is never called false."""

import json
import re

import pytest
import sympy as sp
from fuzz_terms import relational
from fuzzing import generate
from sympy import Eq, Integral, Lambda, Rational, Sum, exp, oo

from rtree.ledger._records import _BLAME
from rtree.proof import (
    E,
    P,
    StepError,
    Var,
    _advice,
    at_least,
    at_most,
    cite,
    derive,
    equals,
    for_every,
    identically_distributed,
    iid,
    independent,
    information,
    maximum,
    prove,
    random_variable,
    some,
)
from rtree.proof._backing import read
from rtree.proof._core.theorem import Statement
from rtree.proof._countermodels.search import countermodel
from rtree.proof._countermodels.wording import refutation
from rtree.proof._obligations import question_of
from rtree.proof._written import Relation, as_assumptions

a = sp.Symbol("a", positive=True)
x, t, mu = sp.symbols("x t mu", real=True)
i, n = sp.symbols("i n", integer=True, positive=True)
k = sp.Symbol("k", integer=True, nonnegative=True)
phi, rate = sp.Function("phi"), sp.Function("r", positive=True)
fine = information("G")
coarse = information("F", known_to=fine)
X, Y, Z = random_variable("X", 0, 1), random_variable("Y", 0, 1), random_variable("Z", -1, 1)
KNOWN = random_variable("K", 0, 1, known_to=coarse)
W, S = random_variable("W", 0, 1, index=i), random_variable("S", -1, 1, index=i)
TOTAL = Sum(W[i], (i, 1, n))
HALF = Rational(1, 2)


def failure(start, *steps, **options):
    with pytest.raises(StepError) as caught:
        derive("r", start, *steps, **options)
    return caught.value


def question(left, operator, right, assuming=()):
    written = Relation(sp.sympify(left), operator, sp.sympify(right))
    statement = Statement(read(written), tuple(map(read, as_assumptions(assuming))))
    return question_of(statement, written, ())


def printed_sides(words):
    found = re.search(r"left side is ([-\d/]+) and the right side is ([-\d/]+)", words)
    return Rational(found[1]), Rational(found[2])


@pytest.mark.parametrize("step", [at_most(Rational(1, 5)), at_least(x / 2), equals(x)])
def test_the_sides_are_the_readers_own_at_the_witness(step):
    error = failure(x - x**2, step)
    assert error.kind == "false" and str(error).startswith('"r", step 1: this step is false')
    at = error.witness
    assert printed_sides(str(error)) == ((x - x**2).subs(at), step.expression.subs(at))


def test_a_distribution_is_shown_with_both_means():
    error = failure(E(X**2), at_most(E(X) ** 2))
    assert "X is 0 or 1 with probability 1/2 each" in str(error)
    assert printed_sides(str(error)) == (HALF, HALF**2)


def test_the_printed_distribution_gives_the_printed_values():
    asked = question(E(X * Y), "==", E(X) * E(Y), [Eq(E(X), Rational(1, 4))])
    words = refutation(asked, countermodel(asked)).words
    rows = [tuple(map(Rational, row)) for row in re.findall(r"\(([\d/]+), ([\d/]+)\)", words)]
    odds = re.search(r"with probabilit\w+ ([^:]*):", words)[1]
    chances = [*map(Rational, re.findall(r"[\d/]+", odds))] * (len(rows) if "each" in odds else 1)

    def mean(f):
        return sum(p * f(*row) for p, row in zip(chances, rows, strict=True))

    assert mean(lambda u, v: 1) == 1 and mean(lambda u, v: u) == Rational(1, 4)
    assert printed_sides(words) == (mean(lambda u, v: u * v), mean(lambda u, v: v) / 4)


CENTRED = for_every(i, Eq(E(S[i]), 0))
# A true step, and what makes a false twin of it: another right side, or fewer assumptions.
TWINS = {
    "jensen": ((E(X) ** 2, "<=", E(X**2)), E(X**3)),
    "independent": ((E(X * Y), "==", E(X) * E(Y), [independent(X, Y)]), E(X)),
    "conditionally": ((E(X * Y, Z), "==", E(X, Z) * E(Y, Z), [independent(X, Y, given=Z)]), []),
    "of information": ((E(X, fine), "==", E(X), [independent(X, fine)]), X),
    "identical": ((E(X**2), "==", E(Y**2), [identically_distributed(X, Y)]), E(X * Y)),
    "iid": ((Var(TOTAL), "==", n * Var(W[1]), [iid(W)]), n**2 * Var(W[1])),
    "not independent": ((Var(TOTAL), "==", n * Var(W[1]), [iid(W)]), [identically_distributed(W)]),
    "not identical": ((E(TOTAL), "==", n * E(W[1]), [iid(W)]), [independent(W)]),
    "for every": ((E(Sum(S[i], (i, 1, n))), "==", 0, [CENTRED]), [Eq(E(S[i]), 0)]),
    "every index": ((rate(n + 9), "<=", 1, [for_every(i, rate(i) <= 1)]), [rate(i) <= 1]),
    "one member": ((W[n], "==", W[1], [n <= 1]), [n <= 2]),
    "known": ((E(KNOWN * X, fine), "==", KNOWN * E(X, fine)), X * E(KNOWN, fine)),
    "tower": ((E(E(X, fine), coarse), "==", E(X, coarse)), E(X, fine)),
    "maximum": ((maximum(W[i], (i, 1, n)), "<=", TOTAL), W[1]),
    "function": ((rate(x) + rate(t), ">", rate(x)), 2 * rate(x)),
    "prime": ((sp.Mod(sp.Symbol("p", prime=True) + 1, 5) ** 2, "<=", 16), 9),
    "a symbol's equation": ((E(X**2), "<=", mu, [Eq(E(X), mu)]), mu**2),
}


@pytest.mark.parametrize("name", TWINS)
def test_a_true_step_has_no_countermodel_and_its_false_twin_has(name):
    true, change = TWINS[name]
    false = (*true[:3], change) if isinstance(change, list) else (*true[:2], change, *true[3:])
    assert countermodel(question(*true), steps=30_000) is None
    assert countermodel(question(*false)) is not None


def test_an_unread_flag_is_respected():
    p = sp.Symbol("p", prime=True)
    assert countermodel(question((p - 4) ** 2 * (p - 1) ** 2, ">", 0)) is None
    assert failure(p, at_most(5)).witness == {p: 7}


def test_no_true_form_of_the_fuzzer_is_called_false():
    refuted, tried = {False: [], True: []}, {False: 0, True: 0}
    for case in map(generate, range(240)):
        derivation = case.derivation
        assuming = [*map(relational, derivation.assuming)]
        for step, comparison in zip(derivation.steps, derivation.comparisons, strict=True):
            if not (step.reasons or derivation.induction):
                tried[case.broken] += 1
                if countermodel(question(*comparison, assuming), steps=4000):
                    refuted[case.broken].append(case.seed)
    assert refuted[False] == [] and tried[False] > 100
    assert len(refuted[True]) > tried[True] / 3


def test_a_model_meets_the_cited_facts_under_the_reasons():
    V = random_variable("V", 0, 1)
    fair = cite("Fair V", Eq(E(V), HALF), source="the model")
    doubled = derive("Doubled", E(2 * V), equals(1, fair))
    error = failure(E(V), equals(Rational(1, 3), doubled))
    assert printed_sides(str(error)) == (HALF, Rational(1, 3)) and "in general" not in str(error)
    forgotten = str(failure(E(V), equals(HALF)))
    assert "false in general" in forgotten and re.search('may be missing.*"Fair V"', forgotten)


def test_a_base_case_that_a_cited_fact_makes_true_is_not_called_false():
    T = random_variable("T", 0, 1, index=k)
    flat = cite("Flat", Eq(E(T[k]), HALF), source="the model", for_all=k)
    error = failure(E(T[k]), equals(HALF, flat), induction=(k, 0))
    assert error.kind == "undecided" and "base case" in str(error)


def test_a_model_meets_the_induction_hypothesis():
    error = failure(2**k, at_most(2 * k + 1), induction=(k, 0))
    assert error.witness == {k: 3} and printed_sides(str(error)) == (8, 7)


@pytest.fixture(scope="module")
def uniform():
    U = random_variable("U", 0, 1)
    law = cite("Uniform", Eq(E(phi(U)), Integral(phi(t), (t, 0, 1))), source="model", for_all=phi)
    return U, lambda body: law.at({phi: Lambda(t, body)})


@pytest.mark.parametrize("constant", [Integral(3 * t**3, (t, 0, 1)), Sum(3 / 5**i, (i, 1, oo))])
def test_the_true_value_of_a_constant_is_given(constant):
    error = failure(constant, equals(Rational(1, 4)))
    assert error.kind == "false" and printed_sides(str(error)) == (Rational(3, 4), Rational(1, 4))


def test_under_a_law_a_step_is_shown_false_by_proof_and_only_so(uniform):
    U, law = uniform
    error = failure(E(3 * U**3), equals(Rational(1, 4), law(t**3)))
    assert error.kind == "false" and printed_sides(str(error)) == (Rational(3, 4), Rational(1, 4))
    assert "The left side is 1/(n + 1)." in str(failure(E(U**n), equals(1 / n, law(t**n))))
    assert failure(E(U**3), equals(Rational(1, 4), law(t**2))).kind == "undecided"


def test_the_opposite_can_be_proved_with_no_value():
    T = random_variable("T", 0, 1, index=i)
    small = cite("Small", E(T[i]) <= Rational(1, 3), source="the model", for_all=i)
    error = failure(E(T[i]), at_least(HALF, small))
    assert error.kind == "false" and "the left side is less than the right side" in str(error)


def test_an_undefined_line_is_false_at_a_real_point_and_else_undecided():
    pole = failure(1 / x, equals(1 / x))
    assert (pole.kind, pole.witness) == ("false", {x: 0}) and "undefined" in str(pole)
    assert "Assume that P(X > a) > 0" in str(failure(E(X, given=X > a), at_most(1)))
    unbounded = failure(E(1 / X), at_least(1), assuming=[X > 0])
    assert unbounded.kind == "undecided" and "away from zero" in str(unbounded)


def test_a_false_double_sum_fails_long_before_the_time_limit():
    j = sp.Symbol("j", integer=True, positive=True)
    double = Sum(sp.sin(i * j) ** 2 * W[i] * W[j], (i, 1, n), (j, 1, n))
    assert failure(double, at_most(TOTAL / 2), timeout=20).kind == "false"


def test_the_hypothesis_that_was_probably_meant_is_suggested():
    assert "independent(X, Y)" in str(failure(E(X * Y), equals(E(X) * E(Y))))
    one = failure(Sum(E(S[i]), (i, 1, n)), equals(0), assuming=[Eq(E(S[i]), 0)])
    assert "for_every(i, ...)" in str(one)


def test_a_reason_that_does_not_apply_names_its_condition():
    markov = derive("Markov", P(X >= a), at_most(E(X) / a))
    error = failure(P(X >= -1), at_most(-E(X), markov.at({a: -1})))
    assert '"Markov" does not apply, as it needs a to be positive' in str(error)
    error = failure(P(Z >= a), at_most(E(Z) / a, markov.at({X: Z})))
    assert '"Markov" does not apply, as it needs Z >= 0' in str(error)


@pytest.mark.parametrize(
    ("lemma", "left", "right"),
    [
        ("markov", P(X >= a), E(X) / a),
        ("chebyshev", P(abs(X - E(X)) >= a), Var(X) / a**2),
        ("jensen", exp(E(X)), E(exp(X))),
        ("cauchy_schwarz", E(X * Y) ** 2, E(X**2) * E(Y**2)),
        ("union_bound", P(some(W[i] > a, (i, 1, n))), Sum(P(W[i] > a), (i, 1, n))),
        ("variance_of_sum", Var(TOTAL), n),
        ("hoeffding", P(TOTAL - E(TOTAL) >= a), exp(-2 * a**2 / n)),
        ("hoeffding_lemma", E(exp(t * (X - E(X)))), exp(t**2 / 8)),
        ("mean_of_maximum", E(maximum(S[i], (i, 1, n))), sp.sqrt(2 * sp.log(n))),
        ("binomial_reciprocal", Sum(sp.binomial(n, k) * a**k / (k + 1), (k, 0, n)), 1),
    ],
)
def test_the_matching_lemma_is_named(lemma, left, right):
    advice = " ".join(_advice.to_be_proved(question(left, "<=", right), ()))
    assert f"rtree.proof.lemmas.{lemma}:" in advice


def test_the_other_kinds_say_so_first():
    late = failure(sp.cosh(x), at_most(exp(x**2 / 2)), timeout=0.001)
    assert late.kind == "undecided" and "Raise `timeout`" in str(late)
    assert str(late).startswith('"r", step 1: this step may be true')
    strange = failure(x, equals(x), equals(sp.besselj(0, x)))
    assert (strange.kind, strange.step) == ("unreadable", 2)
    assert str(strange).startswith('"r", step 2: this step is not understood')


@pytest.mark.parametrize(
    ("call", "spelling"),
    [
        (lambda: equals(3 / 4), "Rational(3, 4)"),
        (lambda: equals(x ** (1 / 3)), "Rational(1, 3)"),
        (lambda: equals(2.0 * x), "2"),
        (lambda: equals(1e-9), "Rational(1, 1000000000)"),
        (lambda: random_variable("V", -0.1, 1), "Rational(-1, 10)"),
        (lambda: P(X > 2 / 7), "Rational(2, 7)"),
        (lambda: derive("r", x, equals(x), assuming=[x > 0.05]), "Rational(1, 20)"),
        (lambda: derive("r", a, equals(a)).at({a: 1.5}), "Rational(3, 2)"),
    ],
)
def test_a_float_gets_its_exact_spelling(call, spelling):
    with pytest.raises(TypeError) as caught:
        call()
    (line,) = caught.value._render_traceback_()
    assert line.endswith(f"write {spelling}") and "\n" not in line


def test_jupyter_shows_one_message_and_no_frames(tmp_path):
    nbformat, nbclient = pytest.importorskip("nbformat"), pytest.importorskip("nbclient")
    broken = 'from rtree.proof import *\nderive("Slip", 1, at_most(0))'
    cell = {"cell_type": "code", "metadata": {"tags": ["proof"]}, "source": broken}
    (tmp_path / "a.ipynb").write_text(json.dumps({"nbformat": 4, "cells": [cell]}))
    expected = {
        "from rtree.proof import *\nequals(3/4)": "TypeError: a line holds the float 0.75",
        "random_variable('X', 0, 1)[1]": "ValueError: X takes 0 indices",
        "from rtree.ledger import recall\nrecall('a.ipynb')": "RecallError: a.ipynb, cell 1: StepE",
    }
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, expected)])
    nbclient.NotebookClient(
        notebook, allow_errors=True, resources={"metadata": {"path": tmp_path}}
    ).execute()
    for cell, start in zip(notebook.cells, expected.values(), strict=True):
        (error,) = cell.outputs
        (shown,) = error.traceback
        assert shown.startswith(start)
    assert _BLAME.match(error.evalue)[1] == "Slip"


def test_prove_speaks_of_the_readers_sides_and_tells_namesakes_apart():
    for relation in sp.Le(1, HALF, evaluate=False), sp.Ge(HALF, 1, evaluate=False):
        assert printed_sides(prove(relation).reason) == relation.args
    reason = prove(x <= sp.Symbol("x", positive=True)).reason
    assert "x' = " in reason and "that is positive" in reason
