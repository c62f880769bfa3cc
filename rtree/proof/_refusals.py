"""What the reader is told when a statement gets no certificate."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rtree.proof import _advice
from rtree.proof._countermodels.question import Question, names_of
from rtree.proof._errors import Kind
from rtree.proof._showing import plain_text
from rtree.proof._special_case import SpecialCase
from rtree.proof._steps import Attempt

VERDICTS: dict[Kind, str] = {
    "false": "is false",
    "undecided": "may be true, but the checker needs help",
    "unreadable": "is not understood",
}


class Unproved(Exception):
    """A statement got no certificate. Each line of the message is a sentence or two."""

    def __init__(
        self,
        *lines: str,
        kind: Kind = "undecided",
        verdict: str = "",
        witness: dict[str, Any] | None = None,
    ) -> None:
        super().__init__("\n".join(map(plain_text, dict.fromkeys(filter(None, lines)))))
        self.kind, self.verdict, self.witness = kind, verdict or VERDICTS[kind], witness


def refusal(
    attempt: Attempt, question: Question | None, reasons: Sequence[SpecialCase], first: int
) -> Unproved:
    """``first`` is the number, among the goal's schemas, of the first of the reader's reasons."""
    numbered = dict(enumerate(reasons, first))
    unmet = {
        numbered[n].result: _advice.does_not_apply(numbered[n], condition)
        for n, condition in attempt.obstacles
        if n in numbered
    }.values()
    if question and (found := attempt.refutation):
        lines = [found.words, *unmet]
        if found.denominator:
            lines.append(_advice.away_from_zero(found.denominator))
        if found.by_example:
            lines += [*_advice.missing_hypotheses(question), *_advice.missing_facts(question)]
        general = found.by_example and not question.facts and names_of(question.claim)
        verdict = "is false" + " in general" * bool(general)
        verdict += ", as a line is undefined" * found.undefined
        verdict = verdict if question.sides else "is undefined"
        return Unproved(*lines, kind="false", verdict=verdict, witness=found.witness)
    if attempt.undefined_without:
        return Unproved(_advice.to_be_defined(attempt.undefined_without), *unmet)
    lines = [*unmet, *(_advice.to_be_proved(question, reasons) if question else ())]
    return Unproved(*lines, _advice.SPLIT * (not unmet))


def out_of_time(why: str, question: Question | None, reasons: Sequence[SpecialCase]) -> Unproved:
    """For work that was stopped, for lack of time or otherwise."""
    lines = _advice.to_be_proved(question, reasons) if question else ()
    last = "Raise `timeout`, or split it into smaller steps." if "time limit" in why else ""
    return Unproved(why, *lines, last or _advice.SPLIT)
