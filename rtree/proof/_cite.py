"""Facts that are taken without proof."""

from __future__ import annotations

from typing import Any

from rtree.proof._backing import read
from rtree.proof._bad_input import InputValueError
from rtree.proof._cited import TITLES
from rtree.proof._core.theorem import Statement, assume
from rtree.proof._obligations import (
    blaming,
    check_assumptions,
    check_defined,
    check_labels,
    names_of,
)
from rtree.proof._result import Result
from rtree.proof._showing import BASES, Content, plain_text
from rtree.proof._worker import Deadline
from rtree.proof._written import as_assumptions, as_statement, check_text

_SECONDS = 60


def cite(
    name: str,
    statement: Any,
    *,
    source: str,
    assuming: Any = (),
    for_all: Any = (),
    clause: str | None = None,
    basis: str | None = None,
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
    basis : {"definition", "hypothesis", "standard theorem", "prose argument"}, optional
        What kind of fact it is. The page and the ledger show it.

    Examples
    --------
    >>> import sympy as sp
    >>> from rtree.proof import E, random_variable
    >>> coin = random_variable("B", 0, 1, integer=True)
    >>> cite("Fair coin", sp.Eq(2 * E(coin), 1), source="the model").status
    'cited'
    """
    check_text(name, "name")
    check_text(source, "source")
    if clause is not None:
        check_text(clause, "clause")
    if basis is not None and not (isinstance(basis, str) and basis in BASES):
        raise ValueError(f"basis must be one of {', '.join(map(repr, BASES))}, not {basis!r}")
    relation, assumptions = as_statement(statement, "statement"), as_assumptions(assuming)
    written, deadline = (relation, *assumptions), Deadline(_SECONDS)
    check_labels(name, written)
    known = check_assumptions(name, assumptions, deadline)
    with blaming(f'"{plain_text(name)}": ', written):
        check_defined(relation, known, deadline)
    names = names_of(written)
    free = set(for_all) if isinstance(for_all, list | tuple | set) else {for_all}
    for stranger in free - names.keys():
        raise InputValueError(f"for_all holds {stranger}, which does not occur in the statement")
    theorem = assume(Statement(read(relation), known), frozenset(names[each] for each in free))
    TITLES[theorem] = name
    fixed = frozenset(names.keys() - free)
    return Result(
        Content(name, relation, assumptions, fixed, source=source, clause=clause, basis=basis),
        theorem,
    )
