"""The record that a result leaves for the ledger."""

from __future__ import annotations

import hashlib
from typing import Any

import sympy as sp

from .content import Content
from .render import relation_latex

LEDGER_MIME = "application/vnd.rtree.ledger+json"


def records(content: Content) -> list[dict[str, Any]]:
    """The ledger's entries for all that `content` rests on, and last for itself."""
    found: dict[Content, dict[str, Any]] = {}
    path = [(content, iter(content.rests_on))]
    while path:
        current, remaining = path[-1]
        under = next((each for each in remaining if each not in found), None)
        if under is None:
            found[current] = _record(current, [found[each]["id"] for each in current.rests_on])
            path.pop()
        else:
            path.append((under, iter(under.rests_on)))
    return list(found.values())


def _record(content: Content, rests_on: list[str]) -> dict[str, Any]:
    relations = [each.sides for each in (content.statement, *content.assumptions)]
    operators = [each.operator for each in (content.statement, *content.assumptions)]
    spelled = repr((content.name, content.status, sp.srepr(relations), operators, rests_on))
    return {
        "id": hashlib.sha256(spelled.encode()).hexdigest()[:12],
        "name": content.name,
        "kind": content.status,
        "statement": str(content.statement),
        "assumptions": [str(each) for each in content.assumptions],
        "latex": relation_latex(content.statement),
        "source": content.source,
        "clause": content.clause,
        "rests_on": rests_on,
        "laws": list(content.laws),
    }
