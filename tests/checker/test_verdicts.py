"""The corpus, and random statements held against an independent oracle."""

import runpy
from pathlib import Path

import pytest
import sympy as sp

from rtree.proof import prove
from rtree.proof._core import domain
from rtree.proof._core.laws import LAWS
from rtree.proof._core.terms import TRUE, both, parts

corpus = runpy.run_path(str(Path(__file__).with_name("corpus.py")))
fuzzing = runpy.run_path(str(Path(__file__).with_name("fuzzing.py")))
ROWS = corpus["load"]()
FINDS = corpus["load"](Path(__file__).with_name("finds.txt"))
CONTEST = corpus["load"](Path(__file__).with_name("contest.txt"))


def test_the_corpus_is_balanced_and_annotated():
    assert len({row.text for row in ROWS}) == len(ROWS) >= 150
    assert 2 * sum(row.true for row in ROWS) == len(ROWS)
    assert all(row.note for row in ROWS + CONTEST)


@pytest.mark.parametrize("row", ROWS + FINDS + CONTEST, ids=lambda row: row.text)
def test_the_verdict_matches_the_label(row):
    relation, assumptions = corpus["parse"](row)
    verdict = prove(relation, assumptions, timeout=120)
    assert verdict.status == ("proved" if row.true else "refuted"), verdict.reason
    if not row.true:
        assert fuzzing["oracle"](relation, verdict.witness) != "true"


@pytest.mark.parametrize(
    "row", [r for r in ROWS + CONTEST if not r.true and r.note[1] == "="], ids=lambda row: row.text
)
def test_the_recorded_witness_is_one(row):
    relation, assumptions = corpus["parse"](row)
    point = dict(
        zip(
            *zip(
                *(pair.split("=") for pair in row.note.replace(", 0)", ",0)").split(", ")),
                strict=True,
            ),
            strict=True,
        )
    )
    point = {corpus["SYMBOLS"][name]: corpus["expression"](v) for name, v in point.items()}
    assert all(a.subs(point) is not sp.false for a in assumptions)
    assert fuzzing["oracle"](relation, point) != "true"


def test_random_verdicts_survive_the_oracle():
    seen = set()
    for seed in range(60):
        claim, assumptions = fuzzing["random_statement"](seed)
        verdict = prove(claim, assumptions, timeout=3)
        seen.add((fuzzing["subject"](claim), verdict.status))
        assert fuzzing["objection"](seed, claim, assumptions, verdict) is None, (claim, assumptions)
    subjects = ("elementary", "bounded integral", "unbounded integral", "series")
    assert {(subject, status) for subject in subjects for status in ("proved", "refuted")} <= seen


def test_the_oracle_objects_to_wrong_verdicts():
    x = fuzzing["x"]
    proved, refuted = prove(sp.exp(x) >= x, timeout=120), prove(x**2 > 0 * x + 1, timeout=120)
    assert fuzzing["objection"](0, sp.log(x) <= x, [], proved)
    assert fuzzing["objection"](0, sp.exp(x) >= x, [], refuted)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Integral(log(t), (t, 0, 1)) == -1", "tie"),
        ("Integral(1/sqrt(t), (t, 4, 0)) == -4", "tie"),
        ("Integral(exp(-t**2), (t, -oo, oo)) == sqrt(pi)", "tie"),
        ("Integral(Abs(t - 1/3), (t, 0, 1)) > 5/18 - 1/10**6", "true"),
        ("Integral(1/t**2, (t, -1, 1)) <= 10**9", "false"),
        ("Integral(1/t, (t, 0, 1)) >= 0", "false"),
        ("Integral(1/t, (t, 1, oo)) >= 0", "false"),
        ("Integral(t/(1 + t**2), (t, -oo, oo)) == 0", "false"),
        ("Integral(cos(t), (t, 0, oo)) == 0", "unknown"),
        ("Sum(1/i**2, (i, 1, oo)) == pi**2/6", "tie"),
        ("Sum((-1)**i/i, (i, 1, oo)) == -log(2)", "tie"),
        ("Sum(3**i/factorial(i), (i, 0, oo)) < 20", "false"),
        ("Sum(1/i, (i, 1, oo)) >= 0", "false"),
        ("Sum((-1)**i, (i, 0, oo)) == 1/2", "false"),
        ("Sum(2**i, (i, 0, oo)) == -1", "false"),
    ],
)
def test_the_oracle_on_integrals_and_series(text, expected):
    assert fuzzing["oracle"](corpus["expression"](text), {}) == expected


def without_condition(name):
    law = LAWS[name]
    return lambda patch: patch.setitem(LAWS, name, lambda *a: law(*a)._replace(condition=TRUE))


def log_defined_everywhere(patch):
    condition = domain._own_condition
    patch.setattr(domain, "_own_condition", lambda t: TRUE if t.op == "log" else condition(t))


def everything_converges(patch):
    conditions = domain._binder_defined

    def without_convergence(t, known):
        return both(*(p for p in parts(conditions(t, known), "and") if p.op != "converges"))

    patch.setattr(domain, "_binder_defined", without_convergence)


# For each subject: a fault, and a seed at which a run with that fault objects.
FAULTS = {
    "bounded integral": (without_condition("continuous functions are integrable"), 309),
    "unbounded integral": (everything_converges, 113),
    "series": (everything_converges, 145),
    "elementary": (log_defined_everywhere, 114),
}


@pytest.mark.parametrize("subject", FAULTS)
def test_the_fuzzer_catches_a_missing_side_condition(broken, subject):
    sabotage, seed = FAULTS[subject]
    claim, assumptions = fuzzing["random_statement"](seed)
    assert fuzzing["subject"](claim) == subject
    with broken(sabotage):
        wrong = prove(claim, assumptions)
    assert wrong.status == "proved"
    assert "it fails at" in fuzzing["objection"](seed, claim, assumptions, wrong)
    assert prove(claim, assumptions).status == "refuted"
