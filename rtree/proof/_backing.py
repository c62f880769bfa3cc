"""The tie between what a result shows and the theorems behind it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from rtree.proof._core.terms import Term, require
from rtree.proof._core.theorem import Statement, Theorem
from rtree.proof._reader import MAX_NODES, Reader
from rtree.proof._showing import Content
from rtree.proof._written import Relation


def read(written: Relation, reader: Reader | None = None) -> Term:
    reader = reader or Reader(4 * MAX_NODES)
    return reader.statement(*written)


def require_backing(
    content: Content, theorem: Theorem, steps: Sequence[Theorem], rests_on: Sequence[Theorem]
) -> None:
    """What is shown, as a whole and line by line, is what the kernel checked or took as cited."""
    require(all(type(each) is Theorem for each in (theorem, *steps)), "it is not a theorem")
    reader = Reader(MAX_NODES**2)
    claim, *assumptions = (read(each, reader) for each in (content.statement, *content.assumptions))
    require(Statement(claim, tuple(assumptions)) == theorem.statement, "it shows another statement")
    if content.source is None:
        require(beneath((theorem, *steps), rests_on)[0] == set(rests_on), "it rests on others")
    for line, step in zip(content.lines, steps, strict=True):
        claim = read(line.relation, reader)
        require(step.certificate is not None and step.statement.claim is claim)
    names = theorem.fixed.union(*(step.fixed for step in steps))
    fixed = {thing for thing, name in reader.names.items() if name in names}
    require(fixed == content.fixed, "it shows other symbols as fixed")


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
