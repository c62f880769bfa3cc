"""Joining the steps of a derivation: end to end, and by induction."""

from __future__ import annotations

from collections.abc import Sequence

from rtree.proof._core.rules import Goal, Step
from rtree.proof._core.terms import TRUE, Term, surely
from rtree.proof._search.means.tactic import MAIN, SIDE, closes, taken_apart
from rtree.proof._search.path import Path, Proves


def by_links(prover: Proves, goal: Goal, turned: Sequence[bool]) -> Step | None:
    """Add up the first schemas. One that is ``turned`` is an equation written the other way."""
    path = Path(prover, goal)
    if not all(path.advance("recall", number) for number in range(len(turned))):
        return None
    links = [(s.conclusion, is_turned) for s, is_turned in zip(goal.standing, turned, strict=False)]
    added = tuple(f for f, is_turned in links if f is not TRUE and not is_turned)
    taken = tuple(f for f, is_turned in links if f is not TRUE and is_turned)

    def total(ends: Goal) -> Step | None:
        return closes(ends, "identity", added, taken) or prover.prove(ends, SIDE)

    return path.finish(taken_apart(prover, path.goal, total))


def by_induction(prover: Proves, goal: Goal, claim: Term, k: Term, first: Term) -> Step | None:
    """The schemas give the claim at ``first``, and carry it from any value of ``k`` to the next."""
    path = Path(prover, goal)
    return path.close(SIDE) if path.use("induction", k, surely(claim), first, depth=MAIN) else None
