"""Certificates, and their outline in words."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from rtree.proof._core.rules import Goal, Step, instance, subgoals
from rtree.proof._core.terms import Invalid, negation, substitute
from rtree.proof._core.theorem import Statement, certify
from rtree.proof._text import text

_MAX_LINES = 24
_MAX_WIDTH = 150
_UNSPOKEN = ("the declared range",)


@dataclass(frozen=True)
class Certificate:
    """A proof, as a tree of rules. ``str`` outlines it, without routine side conditions."""

    statement: Statement = field(repr=False)
    steps: Step = field(repr=False)
    outline: str

    def __str__(self) -> str:
        return self.outline

    def recheck(self) -> bool:
        """Whether the core accepts every step. It runs in this process, with no time limit."""
        try:
            certify(self.statement, (), self.steps)
        except Invalid:
            return False
        return True


def outline(goal: Goal, step: Step) -> str:
    lines = list(islice(_lines(goal, step), _MAX_LINES + 1)) or [
        "It is an assumption, or holds once like terms are collected."
    ]
    if len(lines) > _MAX_LINES:
        lines[_MAX_LINES - 1 :] = ["... and so on."]
    return "\n".join(
        line if len(line) <= _MAX_WIDTH else line[: _MAX_WIDTH - 3] + "..." for line in lines
    )


def _is_routine(step: Step) -> bool:
    """Whether z3 or algebra settles it, with no more than the signs of the atoms."""
    pending, seen = [step], set[int]()
    while pending:
        step = pending.pop()
        if step.rule in ("use", "rewrite", "have", "cases") and step.args[0] not in _UNSPOKEN:
            return False
        pending += [child for child in step.children if id(child) not in seen]
        seen.update(map(id, step.children))
    return True


def _indented(goal: Goal, step: Step) -> Iterator[str]:
    return (f"  {line}" for line in _lines(goal, step))


def _lines(goal: Goal, step: Step) -> Iterator[str]:
    rule, args, children = step
    goals = subgoals(goal, rule, *args) if children else []
    if rule == "identity":
        yield (
            "Both sides expand to the same fraction."
            if not args
            else "Rearranged, that is the claim."
        )
    elif rule == "arithmetic":
        laws = "; ".join(dict.fromkeys(name for name, _ in args[2]))
        subject = "This case cannot arise" if goal.claim.op == "false" else f"{text(goal.claim)}"
        yield f"{subject}, by arithmetic (z3)" + (f" with: {laws}." if laws else ".")
    elif rule == "split":
        parts = list(zip(goals, children, strict=True))
        for part in [p for p in parts[:-1] if not _is_routine(p[1])] + parts[-1:]:
            yield from _lines(*part)
    elif rule == "cases":
        for condition, case, proof in zip(
            (args[0], negation(args[0])), goals[1:], children[1:], strict=True
        ):
            yield f"Case {text(condition)}:"
            yield from _indented(case, proof)
    elif rule == "immediate":
        return
    else:
        if (sentence := _sentence(goal, step)) is not None:
            yield sentence
            essential = rule == "use" and instance(*args).condition.height > 0
            essential |= rule == "use" and instance(*args).condition.op == "surely"
            told = rule not in ("recall", "substitute") and len(goals) == 2
            if told and (essential or not _is_routine(children[0])):
                yield from _indented(goals[0], children[0])
        yield from _lines(goals[-1], children[-1])


def _sentence(goal: Goal, step: Step) -> str | None:
    if step.rule == "suppose":
        return f"Suppose {text(goal.claim.args[0])}."
    if step.rule == "recall":
        schema = goal.standing[step.args[0]]
        at = dict(zip(schema.every, step.args[1:], strict=True))
        return f"Recall that {text(substitute(schema.conclusion, at))}."
    if step.rule == "anywhere":
        return "At every outcome:"
    if step.rule == "substitute":
        return f"Put {text(step.args[0])} = {text(step.args[1])}."
    if step.rule == "have" and not _is_routine(step.children[0]):
        return f"First, {text(step.args[0])}:"
    if step.rule in ("use", "rewrite") and step.args[0] not in ("algebra", *_UNSPOKEN):
        name = step.args[0] + (
            f" on {text(step.args[1][0])}" if step.args[0] == "induction" else ""
        )
        return f"[{name}] {text(instance(*step.args).conclusion)}"
    return None
