"""A step, with all that a counterexample to it must respect."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from rtree.proof._core.terms import RELATIONS, Term, subterms
from rtree.proof._core.theorem import Statement, names_in


def names_of(*terms: Term) -> frozenset[str]:
    """Without the nameless information to which every random variable is known."""
    return names_in(*terms) - {""}


class Fact(NamedTuple):
    """A cited fact under one of the step's reasons."""

    statement: Statement
    names: frozenset[str]  # those through which it can bear on a step
    fixed: frozenset[str]

    @property
    def is_general(self) -> bool:
        """Whether it is for all values of some name, which no finite model can bear out."""
        return not names_of(*self.statement.formulas) <= self.fixed


@dataclass(frozen=True)
class Question:
    """The terms are as written, so that nothing undefined has cancelled."""

    claim: Term
    assumptions: tuple[Term, ...] = ()
    cited: tuple[Fact, ...] = ()
    swapped: bool = False  # whether the claim has the reader's right side first
    flags: Mapping[str, Mapping[str, bool]] = field(default_factory=dict)  # SymPy's, if unread

    @property
    def sides(self) -> tuple[Term, ...]:
        """The reader's left and right side, if the claim is a comparison."""
        return self.claim.args[:: -1 if self.swapped else 1] if self.claim.op in RELATIONS else ()

    @cached_property
    def facts(self) -> tuple[Fact, ...]:
        """The cited facts that share a name with the step, or with another such fact."""
        names, linked = names_of(self.claim, *self.assumptions), list[Fact]()
        while new := [f for f in self.cited if f not in linked and f.names & names]:
            linked += new
            names = names.union(*(fact.names for fact in new))
        return tuple(linked)

    @cached_property
    def conditions(self) -> tuple[Term, ...]:
        return (*self.assumptions, *(f for fact in self.facts for f in fact.statement.formulas))

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        return tuple(subterms(self.claim, *self.conditions, inside_binders=True))


class Refutation(NamedTuple):
    words: str
    witness: dict[str, Any] | None = None  # by the names of symbols and random variables
    undefined: bool = False
    by_example: bool = True  # or else by a proof from the step's reasons
    rounded: bool = False  # whether a side is given in decimals
    denominator: Term | None = None  # one that is 0 in the example
