"""The tie between what a result shows and the theorems behind it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from rtree.proof._core.terms import Term, require
from rtree.proof._core.theorem import Statement, Theorem
from rtree.proof._reader import MAX_NODES, Reader, relation
from rtree.proof._showing import Content
from rtree.proof._written import Relation


def read(written: Relation, reader: Reader | None = None) -> Term:
    reader = reader or Reader(4 * MAX_NODES)
    return relation(reader.term(written.left), written.operator, reader.term(written.right))


def statement_of(claim: Relation, assumptions: Iterable[Relation]) -> Statement:
    return Statement(read(claim), tuple(map(read, assumptions)))


def require_backing(content: Content, theorem: Theorem, steps: Sequence[Theorem]) -> None:
    """What is shown as proved, as a whole and line by line, is what the kernel checked."""
    require(all(type(each) is Theorem for each in (theorem, *steps)), "it is not a theorem")
    require(statement_of(content.statement, content.assumptions) == theorem.statement, "mismatch")
    require((content.source is None) == (theorem.certificate is not None), "mismatch")
    for line, step in zip(content.lines, steps, strict=True):
        require(step.certificate is not None and step.statement.claim is read(line.relation))


def beneath(
    theorems: Iterable[Theorem], named: Iterable[Theorem]
) -> tuple[set[Theorem], tuple[str, ...]]:
    """The ``named`` theorems that the certificates recall, and the laws used on the way there."""
    stops, pending = set(named), list(theorems)
    seen, laws = set(pending), set[str]()
    while pending:
        theorem = pending.pop()
        require(theorem.certificate is not None, "it rests on a cited fact that has no name")
        laws |= theorem.laws
        pending += set(theorem.premises) - seen - stops
        seen.update(theorem.premises)
    return seen & stops, tuple(sorted(laws))
