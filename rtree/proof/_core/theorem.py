"""Statements, and the one type that holds a true one. Only `certify` and `assume` make it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from rtree.proof._core.domain import defined, holds, is_exact, with_margin
from rtree.proof._core.flags import UNREAD, flag_names, flags_of
from rtree.proof._core.graft import Value, graft
from rtree.proof._core.rules import Goal, Schema, Step, check, facts_of
from rtree.proof._core.terms import (
    BINDERS,
    DECLARED,
    JOINT,
    MODAL,
    Term,
    body_at,
    both,
    fresh,
    integer,
    require,
    subterms,
    surely,
    tidy,
    var,
)


def names_in(*terms: Term) -> frozenset[str]:
    """The free variables, random variables, functions and states of information."""
    declared = {t.value for t in subterms(*terms, inside_binders=True) if t.op in DECLARED}
    return frozenset(declared).union(*(t.free for t in terms))


def _varies_only_with(t: Term, indices: tuple[Term, ...]) -> bool:
    if t in indices or (t.is_closed and not t.random):
        return True
    inner = (*indices, t.args[0]) if t.op in BINDERS else indices
    plain = bool(t.args) and t.op not in (*MODAL, "random")
    return plain and all(_varies_only_with(a, inner) for a in t.args)


@dataclass(frozen=True)
class Statement:
    """As written: if the variables have their flags and the assumptions are almost surely true,
    then the claim is almost surely defined and true."""

    claim: Term
    assumptions: tuple[Term, ...] = ()

    def __post_init__(self) -> None:
        require(all(f.sort == "f" and f.is_closed for f in self.formulas), "a malformed statement")
        # Either would hide null sets from the count of them that a premise keeps.
        inside = list(subterms(*self.formulas, inside_binders=True))
        require(
            not any(t.op == "surely" or (t.op in JOINT and not t.is_closed) for t in inside),
            "a statement is only almost sure",
        )
        # Else one name would stand for uncountably many variables, one for each range.
        ends = ((end, t.args[3:]) for t in inside if t.op == "random" for end in t.args[1:3])
        require(all(_varies_only_with(*each) for each in ends), "a range varies without an index")

    @property
    def formulas(self) -> tuple[Term, ...]:
        return (self.claim, *self.assumptions)

    def goal(self, premises: Iterable[Premise] = ()) -> Goal:
        """A goal that is valid only if the statement follows from the premises.

        The schemas are the premises and then the assumptions, in order.
        """
        assumed = [tidy(holds(a) if is_exact(a) else a) for a in self.assumptions]
        standing = (*(p.schema() for p in premises), *map(_opened, assumed))
        goal = Goal((), tidy(holds(self.claim)), standing)
        free = goal.free.union(*(f.free for f in self.formulas))
        return Goal(facts_of(*(flags_of(x, var(x)) for x in sorted(free))), goal.claim, standing)


def _opened(assumption: Term) -> Schema:
    """An assumption, with its leading "for all"s and their premises taken off."""
    every: list[Term] = []
    needed: list[Term] = []
    while assumption.op == "forall":
        every.append(fresh(f"each {len(every)}", assumption, *needed))
        assumption = body_at(assumption, every[-1])
        if assumption.op == "implies":
            needed.append(holds(assumption.args[0]))
            assumption = assumption.args[1]
    return Schema(tuple(every), both(*needed), assumption)


@dataclass(frozen=True, eq=False)
class Premise:
    """A theorem with values for some of its names, for all values of the variables ``every``."""

    theorem: Theorem
    values: Mapping[str, Value] = field(default_factory=dict)
    every: tuple[Term, ...] = ()

    def schema(self) -> Schema:
        require(type(self.theorem) is Theorem, "a premise must be a theorem")
        statement, values = self.theorem.statement, dict(self.values)
        taken = names_in(*statement.formulas) | self.theorem.fixed
        require(not values.keys() & self.theorem.fixed, "a cited fact fixes that name")
        require(not any(UNREAD in flag_names(name) for name in values), "a flag cannot be checked")
        require(all(x.op == "var" and x.value not in taken for x in self.every))
        # Such a claim may fail on a null set for each value, so only countably many may be used.
        inside = subterms(statement.claim, inside_binders=True)
        almost = statement.claim.random or any(t.op in JOINT for t in inside)
        needed = [integer(x) for x in self.every if almost]
        for name, (value, parameters) in values.items():
            require(value.is_closed and value.sort == "n")
            require(all(x.op == "var" for x in parameters))
            if any(name in f.free for f in statement.formulas):
                needed += [defined(value), holds(flags_of(name, value))]
                if value.random and almost:
                    needed.append(integer(value))
        claim, fits = graft(statement.claim, values)
        for assumption in statement.assumptions:
            assumed, also = graft(surely(assumption), values)
            needed.append(holds(assumed))
            fits = both(fits, also)
        return Schema(self.every, tidy(both(*needed, with_margin(fits))), tidy(claim))


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Theorem:
    """A statement that is true whenever the cited ones under it are.

    It stays true with other values for its names, except the ``fixed`` ones: a cited fact about
    the tree with k cuts says nothing of k + 1.
    """

    statement: Statement
    fixed: frozenset[str]
    certificate: Step | None  # None if it is cited
    offered: tuple[Premise, ...]
    recalled: frozenset[int]  # the numbers of the schemas that the certificate uses
    laws: frozenset[str]

    def __init__(self, *_: Any, **__: Any) -> None:
        raise TypeError("a Theorem comes from certify(...) or assume(...)")

    def __reduce__(self) -> tuple[Any, ...]:
        if self.certificate is None:
            return assume, (self.statement, names_in(*self.statement.formulas) - self.fixed)
        return certify, (self.statement, self.offered, self.certificate)

    @property
    def premises(self) -> tuple[Theorem, ...]:
        return tuple(p.theorem for number, p in enumerate(self.offered) if number in self.recalled)


def _theorem(**fields: Any) -> Theorem:
    made = object.__new__(Theorem)
    vars(made).update(fields)
    return made


def assume(statement: Statement, for_all: frozenset[str]) -> Theorem:
    """Take a statement without proof, for all values of the names in ``for_all`` and no others."""
    fixed = names_in(*statement.formulas) - for_all
    nothing: frozenset[Any] = frozenset()
    return _theorem(
        statement=statement,
        fixed=fixed,
        certificate=None,
        offered=(),
        recalled=nothing,
        laws=nothing,
    )


def certify(
    statement: Statement,
    offered: tuple[Premise, ...],
    certificate: Step,
    pause: Callable[[], None] = lambda: None,
) -> Theorem:
    """The theorem, if the certificate proves it from the premises. Raises Invalid otherwise."""
    require(type(statement) is Statement and all(type(p) is Premise for p in offered))
    steps = check(statement.goal(offered), certificate, pause)
    recalled = frozenset(step.args[0] for step in steps if step.rule == "recall")
    laws = {step.args[0] for step in steps if step.rule in ("use", "rewrite")}
    laws |= {name for step in steps if step.rule == "arithmetic" for name, _ in step.args[2]}
    used = [p.theorem for number, p in enumerate(offered) if number in recalled]
    return _theorem(
        statement=statement,
        fixed=frozenset().union(*(theorem.fixed for theorem in used)),
        certificate=certificate,
        offered=offered,
        recalled=recalled,
        laws=frozenset(laws),
    )


def replay(theorems: Iterable[Theorem], done: set[Theorem]) -> None:
    """Check again the certificates of these theorems and those under them, unless ``done``."""
    pending = list(theorems)
    while pending:
        old = pending.pop()
        if old not in done and old.certificate is not None:
            new = certify(old.statement, old.offered, old.certificate)
            require((new.recalled, new.fixed) == (old.recalled, old.fixed), "it has been altered")
            pending += old.premises
        done.add(old)
