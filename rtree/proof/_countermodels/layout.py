"""Which coin decides each random variable. It is a guess: the hypotheses are verified later."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from random import Random

from rtree.proof._core.terms import JOINT, Term, subterms

COMMON = ""  # the coin of whatever has none of its own


def variables_in(*terms: Term) -> list[Term]:
    return [t for t in subterms(*terms, inside_binders=True) if t.op == "random"]


def _observed(terms: Sequence[Term]) -> frozenset[Term]:
    holders = (t for t in terms if t.op in ("mean", "block"))
    return frozenset(a for t in holders for a in t.args if a.op == "information")


class Layout:
    """With no hypothesis of independence or of equal laws, one coin decides everything."""

    def __init__(self, terms: Sequence[Term], choices: Random) -> None:
        self._observed = _observed(terms)
        self._groups: dict[str, str] = {}
        self.per_member: set[str] = set()  # the families with a coin for each member
        self.tables: dict[str, str] = {}  # those whose members share a table, and its name
        for t in terms:
            if t.op in JOINT and choices.random() < (0.85 if t.op == "independent" else 0.5):
                self._separate(t.args[1:], together=choices.random() < 0.6)
            if t.op == "identical" and choices.random() < 0.85:
                for alike in zip(*map(variables_in, t.args[1:]), strict=False):
                    table = self.tables.get(alike[0].value, alike[0].value)
                    self.tables.update({x.value: table for x in alike})
            if t.op == "forall":
                for x in variables_in(t):
                    self.tables.setdefault(x.value, x.value)
        groups = sorted({COMMON, *self._groups.values()})
        for t in terms if self._groups else ():
            if t.op == "random":
                self._groups.setdefault(self._owner(t), choices.choice(groups))

    def _separate(self, blocks: Sequence[Term], together: bool) -> None:
        for block in blocks:
            things = [*variables_in(block), *(a for a in block.args if a.op == "information")]
            for t in things:
                self._groups.setdefault(self._owner(t), self._owner(things[0] if together else t))
                if t.args[3:] and self.knower(t) is None:
                    self.per_member.add(t.value)

    def _knowers(self, t: Term) -> Iterator[Term]:
        while t.args:
            t = t.args[0]
            if t in self._observed:
                yield t

    def knower(self, t: Term) -> Term | None:
        """The least information that knows ``t``. What is never looked at can be all there is."""
        return next(self._knowers(t), None)

    def _owner(self, t: Term) -> str:
        return str([t, *self._knowers(t)][-1].value)

    def group(self, t: Term) -> str:
        """The name of the coin, or coins, of a random variable or of information."""
        return self._groups.get(self._owner(t), COMMON)
