"""The cited facts that bear on a step: those under its reasons, and those that it may lack."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from weakref import WeakKeyDictionary

from rtree.proof._core.theorem import Theorem
from rtree.proof._countermodels.question import Fact, Question, names_of
from rtree.proof._special_case import SpecialCase

TITLES: WeakKeyDictionary[Theorem, str] = WeakKeyDictionary()  # of all that `cite` has made


def _cited_under(theorem: Theorem) -> Iterator[Theorem]:
    pending, seen = [theorem], {theorem}
    while pending:
        theorem = pending.pop()
        if theorem.certificate is None:
            yield theorem
        pending += (new := [each for each in dict.fromkeys(theorem.premises) if each not in seen])
        seen.update(new)


def facts_under(reasons: Sequence[SpecialCase]) -> tuple[Fact, ...]:
    facts = []
    for reason in reasons:
        for cited in _cited_under(reason.theorem):
            fact = Fact(cited.statement, names_of(*cited.statement.formulas), cited.fixed - {""})
            if fact.is_general:  # it reaches whatever the reason has put for its names
                put = (value.body for value in reason.values.values())
                reached = names_of(*reason.theorem.statement.formulas, *put)
                fact = fact._replace(names=fact.names | reached)
            facts.append(fact)
    return tuple(dict.fromkeys(facts))


def left_out(question: Question) -> list[str]:
    """The titles of the cited facts that are about the step's names and under none of its reasons.

    Those that share most names with it come first.
    """
    names, given = names_of(question.claim), {fact.statement for fact in question.cited}
    shared = [
        (-len(cited.fixed & names), title)
        for cited, title in list(TITLES.items())
        if cited.fixed & names and cited.statement not in given
    ]
    return list(dict.fromkeys(title for _, title in sorted(shared)))
