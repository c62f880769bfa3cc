"""What every kind of exercise has in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any

from rtree.exercises._mark import Mark

SECONDS = 45  # for each question put to the checker, as for a step of a derivation


class Unreadable(Exception):
    """An answer is not of the kind that was asked for. The message tells the student why."""


class Exercise(ABC):
    """A question that can mark answers to it."""

    def mark(self, answer: Any = ...) -> Mark:
        """Judge an answer. ``...``, None and empty text count as not answered yet.

        A bad answer gets a `Mark` that says so, and raises nothing.
        """
        blank = isinstance(answer, str) and not answer.strip(" \t\n.…")
        if answer is ... or answer is None or blank:
            return self._unanswered()
        try:
            return self._judge(answer)
        except Unreadable as why:
            return Mark("unreadable", str(why))

    def __repr__(self) -> str:
        return f"<exercise: {self._unanswered().reason}>"

    @abstractmethod
    def _unanswered(self) -> Mark: ...

    @abstractmethod
    def _judge(self, answer: Any) -> Mark: ...


def asking_for(kind: str) -> Mark:
    return Mark("unanswered", f"Replace ... with {kind}, and run the cell again.")


def as_tuple(things: Any) -> tuple[Any, ...]:
    return tuple(things) if isinstance(things, list | tuple) else (things,)


def listed(things: Iterable[Any], last: str) -> str:
    *first, final = map(str, things)
    return f"{', '.join(first)} {last} {final}" if first else final


def brief(thing: Any) -> str:
    text = str(thing)
    return text if len(text) <= 80 else f"{text[:77]}..."


def where(witness: dict[Any, Any] | None) -> str:
    """The point alone: the values of the two sides there could give the answer away."""
    point = sorted(f"{symbol} = {value}" for symbol, value in (witness or {}).items())
    return f" at {', '.join(point)}" if point else ""
