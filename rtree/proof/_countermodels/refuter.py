"""The ways to show a step false, in the order in which they are tried."""

from __future__ import annotations

from collections.abc import Mapping

from rtree.proof._core.flags import UNREAD, flag_names
from rtree.proof._core.rules import Goal
from rtree.proof._core.terms import DECLARED, ONE, Term, tidy, var
from rtree.proof._core.theorem import Statement
from rtree.proof._countermodels.by_proof import Proves, by_opposite, by_other_value, is_explicit
from rtree.proof._countermodels.question import Question, Refutation, names_of
from rtree.proof._countermodels.search import AT_LENGTH, AT_ONCE, BRIEFLY, countermodel
from rtree.proof._countermodels.wording import refutation
from rtree.proof._judge import explain
from rtree.proof._search.decide import Case
from rtree.proof._search.hints import to_sympy

Hint = Mapping[Term, Term]


class Refuter:
    def __init__(self, question: Question, goal: Goal, proves: Proves) -> None:
        self.question, self.goal, self.proves = question, goal, proves
        self.found: Refutation | None = None
        self._glanced = False

    def at_once(self) -> bool:
        """Whether a few models show it false, if it has nested sums: there even haste is slow."""
        if tidy(self.question.claim).height > 1:
            self.found = self._by_model({}, AT_ONCE)
        return self.found is not None

    def at_a_glance(self, hint: Hint) -> bool:
        """Whether a short search shows it false. Most steps that come this far are true."""
        if not self._glanced:
            self._glanced, self.found = True, self._by_model(hint, BRIEFLY)
        return self.found is not None

    def at_length(self, hint: Hint, defined: bool) -> Refutation | None:
        """``defined`` says whether both sides were shown to have a value."""
        question = self.question
        found = self.found or self._by_model(hint, AT_LENGTH)
        if found and (not found.rounded or names_of(question.claim)):
            return found
        # For a constant, an exact value says more than a model's decimals.
        exact = by_other_value(question, self.goal, hint, self.proves)
        found = exact or found or self._at_the_hint(hint)
        return found or (by_opposite(question, self.proves) if defined else None)

    def _by_model(self, hint: Hint, steps: int) -> Refutation | None:
        found = countermodel(self.question, hint, steps)
        return refutation(self.question, found) if found else None

    def _at_the_hint(self, hint: Hint) -> Refutation | None:
        """As `prove` checks a point: it can show that a series diverges, or that sides tie."""
        question = self.question
        if question.facts or not question.sides:
            return None
        if any(t.op in (*DECLARED, "mean", "limit", "maximum", "forall") for t in question.terms):
            return None
        names = sorted(names_of(question.claim, *question.assumptions))
        if any(UNREAD in flag_names(name) for name in names):
            return None
        point = {var(name): hint.get(var(name), ONE) for name in names}
        if not all(is_explicit(value) and not value.free for value in point.values()):
            return None
        root = Statement(question.claim, question.assumptions).goal()
        case = Case(Statement(question.claim, (*root.facts, *question.assumptions)), root)
        if (witness := case.refute_exactly([point])) is None:
            return None
        values = {x.value: to_sympy(value, {}) for x, value in point.items()}
        words = explain(question.claim, witness, question.sides)
        return Refutation(words, values or None, witness.truth is None)
