"""Exercises that ask which step of an argument is false."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

import sympy as sp
from sympy.logic.boolalg import Boolean, BooleanAtom

from rtree.exercises._exercise import (
    SECONDS,
    Exercise,
    Unreadable,
    as_tuple,
    asking_for,
    listed,
    where,
)
from rtree.exercises._mark import Mark
from rtree.proof import marking, prove


def false_step(steps: Mapping[str, Any], assuming: Any = ()) -> Exercise:
    """Ask which step is false. An answer is right if the checker refutes that step.

    Parameters
    ----------
    steps : dict
        Each step's label, and its claim as `rtree.proof.prove` takes it.
    assuming : sympy relational or sequence of them
        What all the steps may assume.

    Examples
    --------
    >>> import sympy as sp
    >>> x = sp.Symbol("x", real=True)
    >>> slip = false_step({"a": x**2 <= x, "b": x < 1}, [x >= 0, x <= 1])
    >>> slip.mark("B")
    Right. (b) is false at x = 1.
    """
    return _FalseStep(steps, assuming)


class _FalseStep(Exercise):
    def __init__(self, steps: Mapping[str, Any], assuming: Any) -> None:
        if not isinstance(steps, Mapping) or not steps:
            raise marking.InputTypeError("steps must be a dict of labels and their claims")
        for label, claim in steps.items():
            if not isinstance(claim, Boolean) or isinstance(claim, BooleanAtom | sp.Symbol):
                raise marking.InputTypeError(
                    f"step {label} is {claim!r}, not a relation; pass evaluate=False where "
                    "SymPy decides a comparison by itself"
                )
        self._steps = {_bare(str(label)): (label, claim) for label, claim in steps.items()}
        if len(self._steps) < len(steps):
            raise marking.InputValueError("the labels must differ in more than letter case")
        self._assuming = as_tuple(assuming)
        self._choices = listed((f'"{label}"' for label in steps), "or")

    def _unanswered(self) -> Mark:
        return asking_for(self._choices)

    def _judge(self, answer: Any) -> Mark:
        # A letter typed without its quotes may happen to be one of the chapter's symbols.
        is_short = isinstance(answer, str | sp.Symbol) or (
            type(answer) is int and 0 <= answer < 999
        )
        if not is_short or _bare(str(answer)) not in self._steps:
            raise Unreadable(f"Give one of {self._choices}.")
        label, claim = self._steps[_bare(str(answer))]
        verdict = prove(claim, self._assuming, timeout=SECONDS)
        if verdict.status == "refuted":
            return Mark("right", f"({label}) is false{where(verdict.witness)}.")
        if verdict:
            return Mark("wrong", f"({label}) is true: the checker proved it.")
        return Mark("undecided", f"The checker cannot decide ({label}). {verdict.reason}")


def _bare(label: str) -> str:
    """So that "Step (B)." is "b"."""
    plain = unicodedata.normalize("NFKC", label).casefold().strip()
    return re.sub(r"^(step|line)\b", "", plain).strip(" ()[].。'\"")
