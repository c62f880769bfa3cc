"""What a tactic may ask of the search that runs it, and how it reports a failure."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from rtree.proof._core.rules import Goal, Step, subgoals
from rtree.proof._core.terms import Invalid, Term, fresh
from rtree.proof._search.means.reasons import Offer
from rtree.proof._search.path import Continuation, Path, Proves

# How hard to try. A side condition counts a reason as used only if it needs it; a step of the
# reader's counts each reason that bears on it; a guess is dropped unless it is easy.
SIDE, MAIN, GUESS = range(3)
# How long the search for numbers may take. Every tactic has a turn at one before any has the next.
HASTY, STEADY, PATIENT = range(3)
LINEAR = "means are linear and keep order"
TERMWISE = "termwise comparison and telescoping"


class Failure(NamedTuple):
    """A claim about numbers that was not proved, and perhaps a point at which it fails."""

    claim: Term
    point: dict[Term, Term] | None = None  # a value for each variable and unknown
    inside: bool = False  # whether the claim is about what stands inside a mean, sum or integral


@dataclass
class Notes:
    """What the tactics of one step have learnt."""

    patience: int = HASTY
    undecided: int = -1  # the most patience with which a question was left open
    proofs: dict[Any, Step] = field(default_factory=dict)
    failures: dict[Any, Failure | None] = field(default_factory=dict)
    failure: Failure | None = None
    depth: int = 0  # inside how many means, sums and integrals the search stands
    reach: int = 0  # the greatest depth at which it may take a detour
    held_back: bool = False  # whether more reach might help
    detours: int = 0  # how many tactics have changed the goal and begun again
    bounding: set[Term] = field(default_factory=set)  # the terms whose ranges are being proved
    limits: dict[Term, Term] = field(default_factory=dict)  # what the step says each one is
    obstacles: dict[int, Failure | None] = field(default_factory=dict)  # by a reason's number


class Solves(Proves, Protocol):
    """What a tactic may ask of the solver."""

    notes: Notes

    def offers(self, goal: Goal) -> list[Offer]:
        """The facts, and the instances of the schemas that it may use."""

    def gather(self, path: Path, chosen: list[Offer]) -> list[Term]:
        """Make facts of the offers whose conditions hold, and list them."""

    def finish(self, path: Path, effort: int) -> Step | None:
        """Close the path's goal by algebra alone."""


Tactic = Callable[[Solves, Goal, int], Step | None]


def closes(goal: Goal, rule: str, *args: Any) -> Step | None:
    try:
        return None if subgoals(goal, rule, *args) else Step(rule, args)
    except Invalid:
        return None


def follows(goal: Goal, fact: Term) -> Step | None:
    """The claim is the fact, rearranged."""
    return closes(goal, "identity", (fact,)) or closes(goal, "identity", (), (fact,))


def taken_apart(prover: Proves, goal: Goal, last: Continuation) -> Step | None:
    """Strip the claim's connectives. All conjuncts but the last are side conditions."""
    claim = goal.claim
    if claim.op == "and":
        proofs = []
        for part in subgoals(goal, "split"):
            is_last = part.claim is claim.args[-1]
            proof = taken_apart(prover, part, last) if is_last else prover.prove(part, SIDE)
            if proof is None:
                return None
            proofs.append(proof)
        return Step("split", (), tuple(proofs))
    if claim.op not in ("implies", "surely", "forall"):
        return last(goal)
    if proof := closes(goal, "immediate"):
        return proof
    step = Step("suppose" if claim.op == "implies" else "anywhere")
    if claim.op == "forall":
        step = Step("fix", (new_index(goal),))
    proof = taken_apart(prover, subgoals(goal, step.rule, *step.args)[0], last)
    return proof and step._replace(children=(proof,))


def new_index(goal: Goal) -> Term:
    return fresh("i", goal.claim, *goal.facts)
