"""Showing a step false where no model can: by proving, from its reasons, something else."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from flint import arb

from rtree.proof._core.numbers import Point, Undefined, Unsure, precision, truth
from rtree.proof._core.rules import Goal
from rtree.proof._core.terms import (
    BINDERS,
    DECLARED,
    ZERO,
    Invalid,
    Term,
    body_at,
    negation,
    num,
    substitute,
    subterms,
    tidy,
    var,
)
from rtree.proof._countermodels.question import Question, Refutation
from rtree.proof._countermodels.search import BRIEFLY, countermodel
from rtree.proof._countermodels.wording import refutation
from rtree.proof._search.means.normal import normal
from rtree.proof._search.normal import normalise
from rtree.proof._search.path import Path
from rtree.proof._search.prover import OutOfSteps, Prover
from rtree.proof._text import text

Proves = Callable[[Term], bool]  # whether the kernel accepts a proof of it from the step's reasons
_FAR = num(10**18)
_PLACES = ("left", "right")


def is_explicit(t: Term) -> bool:
    """Whether a term is a formula in the symbols alone."""
    return not any(u.op in (*BINDERS, *DECLARED, "mean") for u in subterms(t))


def by_other_value(
    question: Question, goal: Goal, hint: Mapping[Term, Term], proves: Proves
) -> Refutation | None:
    """Prove what the sides are equal to, and find that those values compare wrongly."""
    if not question.sides or all(map(is_explicit, question.sides)):
        return None
    left, right = (list(dict.fromkeys(_guesses(side, goal, hint))) for side in question.sides)
    for values in ((a, b) for a in left for b in right):
        changed = [
            (place, side, value)
            for place, side, value in zip(_PLACES, question.sides, values, strict=True)
            if value is not side
        ]
        found = _refuted_with(question, values)
        if found and all(proves(Term("eq", (side, value))) for _, side, value in changed):
            if not any(value.free for value in values):
                words = "The left side is {} and the right side is {}.".format(*map(text, values))
                return Refutation(words, by_example=False)
            said = " and ".join(f"the {place} side is {text(v)}" for place, _, v in changed)
            return found._replace(words=f"T{said[1:]}. {found.words}", by_example=False)
    return None


def by_opposite(question: Question, proves: Proves) -> Refutation | None:
    if not question.sides:
        return None
    left, right = question.sides
    options = {"greater than": Term("gt", (left, right)), "less than": Term("gt", (right, left))}
    if question.claim.op != "eq":
        words = ["greater than", "at least"] if question.swapped else ["less than", "at most"]
        options = {words[question.claim.op == "gt"]: negation(question.claim)}
    for relation, opposite in options.items():
        if proves(opposite):
            said = f"The checker proves the opposite: the left side is {relation} the right side."
            return Refutation(said, by_example=False)
    return None


def _refuted_with(question: Question, values: tuple[Term, Term]) -> Refutation | None:
    claim = Term(question.claim.op, values[:: -1 if question.swapped else 1])
    if not claim.free:
        with suppress(Unsure):
            return Refutation("") if truth(claim) is False else None
        return None
    # The facts have done their work. They can still bear on the symbols that they fix.
    cited = tuple(fact._replace(names=fact.fixed) for fact in question.cited)
    simpler = replace(question, claim=claim, cited=cited)
    found = countermodel(simpler, steps=BRIEFLY)
    return refutation(simpler, found) if found and not found.undefined else None


def _guesses(side: Term, goal: Goal, hint: Mapping[Term, Term]) -> Iterator[Term]:
    if is_explicit(side):
        yield side
        return
    stated = (schema.conclusion for schema in goal.standing if not schema.every)
    equations = [f.args for f in stated if f.op == "eq"]
    known = {a: b for pair in equations for a, b in (pair[::-1], pair) if _says_more(b, a)}
    with suppress(Invalid):
        rewritten = substitute(tidy(side), known, partly=True)
        rewritten = substitute(normal(rewritten), known, partly=True)
        hinted = substitute(tidy(side), {t: v for t, v in hint.items() if t.args}, partly=True)
        guesses = (_closed_form(rewritten, goal), _nearby_fraction(rewritten), hinted)
        yield from (guess for guess in guesses if guess and is_explicit(guess))


def _says_more(value: Term, unknown: Term) -> bool:
    inside = subterms(value, inside_binders=True)
    return not is_explicit(unknown) and not any(t.op in ("mean", "limit") for t in inside)


def _closed_form(t: Term, goal: Goal) -> Term | None:
    prover, value = Prover(), var("the value")
    path = Path(prover, Goal(goal.facts, Term("eq", (t, value))))
    prover.steps_left = 300
    with suppress(OutOfSteps, Invalid):
        normalise(path, 1)
    claim = path.goal.claim
    if claim.op != "eq" or claim.args[1] is not value:
        return None
    powers_of_zero = (u for u in subterms(claim) if u.op == "pow" and u.args[0] is ZERO)
    return substitute(claim.args[0], dict.fromkeys(powers_of_zero, ZERO))


def _nearby_fraction(t: Term) -> Term | None:
    limits = {u: body_at(u, _FAR) for u in subterms(t) if u.op == "limit"}
    with precision(256), suppress(Unsure, Undefined, OverflowError, ValueError):
        value = float(arb(Point({}).value(substitute(t, limits))))
        near = Fraction(value).limit_denominator(1000)
        return num(near.numerator, near.denominator) if abs(near - value) < 1e-8 else None
    return None
