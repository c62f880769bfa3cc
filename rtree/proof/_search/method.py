"""What a method of proof may ask of the search that runs it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rtree.proof._core.rules import Goal, Step
from rtree.proof._core.terms import Term
from rtree.proof._search.path import Continuation, Path


class OutOfSteps(Exception):
    """The search has used its allowance."""


class Search(ABC):
    """Proves the subgoals that a method leaves, and counts the steps that it takes."""

    def __init__(self) -> None:
        self.steps_left = 0
        self.inductions = 0

    @abstractmethod
    def prove(self, goal: Goal, depth: int) -> Step | None:
        """A certificate for the goal, if one is found."""

    def spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise OutOfSteps

    @contextmanager
    def inside_induction(self) -> Iterator[None]:
        self.inductions += 1
        try:
            yield
        finally:
            self.inductions -= 1

    def at_depth(self, depth: int) -> Continuation:
        return lambda goal: self.prove(goal, depth)

    def from_facts(self, facts: tuple[Term, ...], depth: int) -> Continuation:
        """Prove a goal from those of its facts that are among the given ones."""

        def prove(goal: Goal) -> Step | None:
            path = Path(self, goal)
            path.keep(facts)
            return path.close(depth)

        return prove

    def shows(self, goal: Goal, formula: Term) -> bool:
        return Path(self, goal).shows(formula)


Method = Callable[[Search, Goal, int], Step | None]
