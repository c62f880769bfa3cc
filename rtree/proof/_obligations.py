"""Getting one statement of a derivation past the search and then the kernel."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import sympy as sp

from rtree.proof import _showing, _steps, _worker
from rtree.proof._backing import read
from rtree.proof._checking import checked
from rtree.proof._core.terms import TRUE, Invalid, Term
from rtree.proof._core.theorem import Premise, Statement, Theorem
from rtree.proof._errors import StepError, Unsupported
from rtree.proof._gates import FlaggedReader, doubtful_index
from rtree.proof._generalising import cases_for, require_moving
from rtree.proof._reader import MAX_NODES, Reader
from rtree.proof._showing import plain_text
from rtree.proof._special_case import SpecialCase
from rtree.proof._worker import Deadline
from rtree.proof._written import Relation, nodes


class Unproved(Exception):
    """A statement got no certificate. The message says why."""

    def __init__(self, message: str, witness: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.witness = witness


@contextmanager
def blaming(
    heading: str, written: Sequence[Relation] = (), step: int | None = None
) -> Iterator[None]:
    """Turn any refusal into a StepError that starts with the heading."""
    try:
        yield
    except (Unproved, Unsupported, Invalid, _worker.GaveUp) as error:
        values = getattr(error, "witness", None)
        things = {name: thing for thing, name in names_of(written).items()} if values else {}
        witness = values and {things.get(n) or sp.Symbol(n): v for n, v in values.items()}
        why = str(error) if isinstance(error, Unproved) else plain_text(str(error))
        raise StepError(f"{heading}{why.rstrip('.')}.", step, witness) from None
    except RecursionError:
        raise StepError(f"{heading}it is nested too deeply to check.", step) from None


def names_of(written: Sequence[Relation]) -> dict[Any, str]:
    names: dict[Any, str] = {}
    for relation in written:
        read(relation, reader := Reader(4 * MAX_NODES))
        names |= reader.names
    return names


def check_labels(name: str, written: Sequence[Relation]) -> None:
    try:
        _showing.check_labels(name, [each.sides for each in written])
    except _showing.LabelClash as clash:
        raise StepError(str(clash)) from None


@dataclass(frozen=True)
class Proved:
    theorem: Theorem
    outline: tuple[str, ...]


def establish(
    statement: Statement,
    reasons: Sequence[SpecialCase],
    deadline: Deadline,
    job: Callable[..., _steps.Attempt],
    *hints: Any,
    own: Sequence[Premise] = (),
    optional: int = 0,
) -> Proved:
    """The theorem, from premises of the derivation's ``own`` and from the reader's reasons.

    The last ``optional`` assumptions are treated as reasons, so that their use shows.
    """
    offered = (*own, *(reason.premise for reason in reasons))
    goal = statement.goal(offered)
    count = len(goal.standing)
    numbers = (*range(count - optional, count), *range(len(offered)))
    attempt = _worker.ask(job, goal, *hints, numbers, deadline=deadline)
    if attempt.certificate is None:
        names = dict(enumerate((reason.result.name for reason in reasons), len(own)))
        notes = (
            f'Note: "{names[n]}" does not apply, as {why}'
            for n, why in attempt.obstacles
            if n in names
        )
        raise Unproved(
            ".\n".join(map(plain_text, [attempt.words, *dict.fromkeys(notes)])), attempt.witness
        )
    theorem = checked(statement, offered, attempt.certificate, deadline)
    return Proved(theorem, tuple(attempt.words.splitlines()))


def establish_step(
    written: Relation,
    assumptions: tuple[Term, ...],
    reasons: Sequence[SpecialCase],
    deadline: Deadline,
    optional: int = 0,
) -> Proved:
    claim = read(written)
    cases = cases_for(written, reasons)
    _check_indices(written, assumptions, cases, deadline)
    statement = Statement(claim, assumptions)
    return establish(statement, cases, deadline, _steps.attempt_step, claim, optional=optional)


def _check_indices(
    written: Relation, assumptions: tuple[Term, ...], cases: list[SpecialCase], deadline: Deadline
) -> None:
    if written.compares and (index := doubtful_index(written.sides)) is not None:
        try:
            _check_defined(
                read(written, FlaggedReader(4 * MAX_NODES)), assumptions, cases, deadline
            )
        except Unproved as failure:
            raise Unproved(f"the flags of {index} must hold over its range, or {failure}") from None


def _check_defined(
    claim: Term, assumptions: tuple[Term, ...], cases: list[SpecialCase], deadline: Deadline
) -> None:
    itself = Term("and", tuple(Term("eq", (side, side)) for side in claim.args))
    if (statement := Statement(itself, assumptions)).goal().claim is not TRUE:
        establish(statement, cases, deadline, _steps.attempt_step, itself)


def check_defined(written: Relation, assumptions: tuple[Term, ...], deadline: Deadline) -> None:
    """A hypothesis or a limit says itself that its parts exist; a comparison must show it."""
    claim = read(written)
    require_moving(written)
    _check_indices(written, assumptions, [], deadline)
    if written.compares and not any(isinstance(node, sp.Limit) for node in nodes(written.sides)):
        _check_defined(claim, assumptions, [], deadline)


def check_assumptions(
    name: str, assumptions: Sequence[Relation], deadline: Deadline
) -> tuple[Term, ...]:
    """The assumptions, read, if each is defined given those before and all can hold at once."""
    known: tuple[Term, ...] = ()
    for assumption in assumptions:
        with blaming(f'"{plain_text(name)}", assumption {assumption}: '):
            check_defined(assumption, known, deadline)
            known += (read(assumption),)
    with blaming(f'"{plain_text(name)}", assumptions: '):
        goal = Statement(TRUE, known).goal()
        if known and (why := _worker.ask(_steps.why_inconsistent, goal, deadline=deadline)):
            raise Unproved(why)
    return known
