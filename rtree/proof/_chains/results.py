"""Results, proved or cited, and the record that each leaves for the ledger."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import sympy as sp

from rtree.proof import _showing
from rtree.proof._showing import LEDGER_MIME, Content

from .claims import Claim, ingredients
from .domain import check_defined
from .notation import check_text
from .queries import Query
from .scope import Fact, Scope, Unproved
from .syntax import Relation, as_assumptions, as_relation, canonical


class StepError(Exception):
    """A line of a derivation is false, undefined, or could not be checked.

    Attributes
    ----------
    step : int or None
        The number of the step, from 1; None when the assumptions or the base case are at fault.
    witness : dict or None
        Exact values at which the step fails, where some were found.
    """

    def __init__(
        self, message: str, step: int | None = None, witness: dict[Any, Any] | None = None
    ) -> None:
        super().__init__(message)
        self.step = step
        self.witness = witness

    def _render_traceback_(self) -> list[str]:
        # The fault is in the reader's cell; the checker's own frames would only bury it.
        return [f"StepError: {self}"]


class Result:
    """A statement that `derive` proved or that `cite` took from elsewhere.

    It prints as a typeset derivation in a notebook, and as text in a terminal.
    """

    __slots__ = ("_content", "_rests_on")

    def __init__(self, content: Content, rests_on: tuple[Result, ...] = ()) -> None:
        if not isinstance(content, Content):
            raise TypeError("a Result comes from derive(...) or cite(...)")
        self._content = content
        self._rests_on = rests_on

    @property
    def name(self) -> str:
        """The name that it was given."""
        return self._content.name

    @property
    def status(self) -> str:
        """``"proved"`` (from what it rests on) or ``"cited"``."""
        return "proved" if self._content.source is None else "cited"

    @property
    def statement(self) -> Any:
        """The relation between the first line and the last."""
        return self._content.statement.relational()

    @property
    def lhs(self) -> Any:
        """The first line."""
        return self._content.statement.left

    @property
    def rhs(self) -> Any:
        """The last line."""
        return self._content.statement.right

    @property
    def assumptions(self) -> tuple[Any, ...]:
        """The conditions under which it holds, besides its symbols' own flags."""
        return tuple(each.relational() for each in self._content.assumptions)

    @property
    def rests_on(self) -> tuple[Result, ...]:
        """The results that its checks used."""
        return self._rests_on

    def at(self, values: Mapping[Any, Any]) -> Any:
        """A special case, to give as the reason for a step.

        `values` maps symbols and random variables to expressions, and test functions to a
        ``Lambda``. The step that uses the special case must meet its conditions.
        """
        return self._claim().at(values)

    def _claim(self) -> Claim:
        content = self._content
        conditions = tuple(each.map(canonical) for each in content.assumptions)
        return Claim(content.statement.map(canonical), conditions, content.fixed, self)

    def _records(self) -> list[dict[str, Any]]:
        return _showing.records(self._content)

    def __repr__(self) -> str:
        return _showing.as_text(self._content)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return {
            "text/html": _showing.as_html(self._content),
            "text/latex": _showing.as_latex(self._content),
            LEDGER_MIME: {"results": self._records(), "confirmations": []},
        }


def check_labels(name: str, expressions: list[sp.Basic]) -> None:
    try:
        _showing.check_labels(name, expressions)
    except _showing.LabelClash as clash:
        raise StepError(str(clash)) from None


def assume(name: str, assumptions: tuple[Relation, ...], timeout: float) -> Scope:
    """The scope in which the assumptions hold, if they are defined and can all hold at once."""
    scope = Scope().lasting(timeout)
    for assumption in assumptions:
        try:
            check_defined(assumption.left, scope)
            check_defined(assumption.right, scope)
        except Unproved as failure:
            raise StepError(f'"{name}", assumption {assumption}: {failure}') from None
        scope = scope.knowing(Fact(assumption.map(canonical)))
    if assumptions:
        trivial = Relation(sp.S.Zero, "<=", sp.S.One)
        verdict = Query(trivial, [fact.relation for fact in scope.facts]).prove(timeout)
        if verdict.status != "proved":
            raise StepError(f'"{name}", assumptions: {verdict.reason}')
    return scope


def cite(
    name: str,
    statement: Any,
    *,
    source: str,
    assuming: Any = (),
    for_all: Any = (),
    clause: str | None = None,
) -> Result:
    """Take a fact without proof. It, and each step that uses it, is shown as cited.

    Parameters
    ----------
    name : str
        Its name on the page and in the ledger.
    statement : relation
        It is checked to be well defined, and no more.
    source : str
        Where it comes from, in plain words.
    assuming : sequence of relations
        The conditions under which it holds.
    for_all : sequence of symbols, random variables and undefined functions
        What `Result.at` may replace. Everything else belongs to the model and is fixed.
    clause : str, optional
        Tells apart the parts of one definition, which share a `name`.

    Examples
    --------
    >>> from rtree.proof import E, random_variable
    >>> coin = random_variable("B", 0, 1, integer=True)
    >>> cite("Fair coin", sp.Eq(2 * E(coin), 1), source="the model").status
    'cited'
    """
    check_text(name, "name")
    check_text(source, "source")
    if clause is not None:
        check_text(clause, "clause")
    relation, assumptions = as_relation(statement, "statement"), as_assumptions(assuming)
    sides = [each.sides for each in (relation, *assumptions)]
    check_labels(name, sides)
    scope = assume(name, assumptions, timeout=60)
    try:
        check_defined(relation.left, scope)
        check_defined(relation.right, scope)
    except Unproved as failure:
        raise StepError(f'"{name}": {failure}', witness=failure.witness) from None
    free = set(for_all) if isinstance(for_all, list | tuple | set) else {for_all}
    present = ingredients(map(canonical, sides))
    for stranger in free - present:
        raise ValueError(f"for_all holds {stranger}, which does not occur in the statement")
    return Result(
        Content(name, relation, assumptions, present - free, source=source, clause=clause)
    )
