"""Exercises that ask for a derivation."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from rtree.exercises._exercise import Exercise, Unreadable, asking_for
from rtree.exercises._mark import Mark
from rtree.proof import Result, marking

_HOW = asking_for("a call of derive").reason


def proof(goal: Any, assuming: Any = (), *, may_cite: Any = ()) -> Exercise:
    """Ask for a derivation of `goal`. The answer is what `rtree.proof.derive` returns.

    Parameters
    ----------
    goal : sympy relational
        The derivation's first and last lines must say this, up to algebra.
    assuming : sympy relational or sequence of them
        All that it may assume, hypotheses such as independence included.
    may_cite : Result or sequence of them
        All that its steps may use as reasons, whether proved or cited.

    Examples
    --------
    >>> from rtree.proof import E, at_most, derive, random_variable
    >>> X = random_variable("X", 0, 1)
    >>> squares = proof(E(X**2) <= E(X))
    >>> squares.mark(derive("Mine", E(X**2), at_most(E(X)))).status
    'right'
    >>> squares.mark(derive("Mine", E(X**2), at_most(E(X)), assuming=X < 1))
    Wrong. It assumes X < 1, which the exercise does not grant.
    """
    return _Proof(marking.Goal(goal, assuming, may_cite))


class _Proof(Exercise):
    def __init__(self, goal: marking.Goal) -> None:
        self._goal = goal

    def _unanswered(self) -> Mark:
        return _Task("unanswered", f"{self._goal.describe(str, None)} {_HOW}", self._goal)

    def _judge(self, answer: Any) -> Mark:
        if not isinstance(answer, Result):
            kind = type(answer).__name__
            raise Unreadable(f"Give what derive(...) returns; this is of type {kind}.")
        if objection := self._goal.objection(answer):
            return Mark("wrong", objection)
        return Mark("right", "It proves the goal, and assumes and cites only what it may.")


@dataclass(frozen=True, repr=False)
class _Task(Mark):
    """Not answered yet, with the goal typeset."""

    goal: marking.Goal

    def _html(self) -> str:
        return f"{self.goal.describe(marking.html_text, marking.html_math)} {_HOW}"

    def _tex(self) -> str:
        return f"{self.goal.describe(marking.tex_text, '${}$'.format)} {_HOW}"
