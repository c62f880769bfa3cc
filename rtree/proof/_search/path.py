"""Building certificates step by step."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol

from rtree.proof._core.domain import holds
from rtree.proof._core.rules import Goal, Step, subgoals
from rtree.proof._core.terms import Invalid, Term

Continuation = Callable[[Goal], Step | None]


class Proves(Protocol):
    """All that a path needs of a prover."""

    def prove(self, goal: Goal, depth: int, /) -> Step | None: ...


class Path:
    """A run of steps, each of which leaves one main goal. The prover closes the side goals."""

    def __init__(self, prover: Proves, goal: Goal) -> None:
        self.prover, self.goal = prover, goal
        self._steps: list[Step] = []

    def advance(
        self, rule: str, *args: Any, depth: int = 0, by: Continuation | None = None
    ) -> bool:
        """Take the step if it applies and its side goals can be proved."""
        try:
            *sides, main = subgoals(self.goal, rule, *args)
        except Invalid:
            return False
        proofs = []
        for side in sides:
            if (proof := by(side) if by else self.prover.prove(side, depth)) is None:
                return False
            proofs.append(proof)
        if main != self.goal:
            self._steps.append(Step(rule, args, tuple(proofs)))
            self.goal = main
        return True

    def shows(self, formula: Term) -> bool:
        """Whether the formula follows at once from the facts. No step is taken."""
        return self.prover.prove(self.goal.asking(holds(formula, self.goal.known)), 0) is not None

    def have(self, formula: Term, depth: int = 0) -> bool:
        return formula in self.goal.facts or self.advance("have", formula, depth=depth)

    def use(self, law: str, *args: Any, depth: int = 0) -> bool:
        return self.advance("use", law, args, depth=depth)

    def rewrite(self, law: str, *args: Any, depth: int = 0) -> bool:
        """Whether the law applied and changed the goal."""
        before = self.goal
        return self.advance("rewrite", law, args, depth=depth) and self.goal != before

    def keep(self, facts: tuple[Term, ...]) -> None:
        self.advance("forget", tuple(f for f in self.goal.facts if f not in facts))

    def finish(self, last: Step | None) -> Step | None:
        for step in reversed(self._steps) if last else ():
            last = step._replace(children=(*step.children, last))  # type: ignore[arg-type]
        return last

    def close(self, depth: int = 0) -> Step | None:
        return self.finish(self.prover.prove(self.goal, depth))

    def cases(self, condition: Term, yes: Continuation, no: Continuation) -> Step | None:
        proofs = []
        goals = subgoals(self.goal, "cases", condition)
        for goal, method in zip(goals, (lambda g: self.prover.prove(g, 1), yes, no), strict=True):
            if (proof := method(goal)) is None:
                return None
            proofs.append(proof)
        return self.finish(Step("cases", (condition,), tuple(proofs)))
