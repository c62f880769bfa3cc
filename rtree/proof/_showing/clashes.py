"""Refuse a derivation whose own symbols are written alike."""

from __future__ import annotations

from collections.abc import Iterable

import sympy as sp

from rtree.proof._nodes import Variable
from rtree.proof._written import nodes


class LabelClash(ValueError):
    """Two different symbols have one label. The message starts with the result's name."""


def check_labels(name: str, expressions: Iterable[sp.Basic]) -> None:
    """Two different symbols that print alike would make the page say something unchecked."""
    seen: dict[str, sp.Basic] = {}
    written = list(nodes(sp.Tuple(*expressions)))
    ranges = [each for each in written if isinstance(each, Variable) and not each.index]
    for node in [*written, *nodes(sp.Tuple(*(end for x in ranges for end in (x.low, x.high))))]:
        if isinstance(node, sp.Symbol):
            subscript = "_" * (isinstance(node, Variable) and bool(node.index))
            if seen.setdefault(sp.latex(node) + subscript, node) != node:
                raise LabelClash(f'"{name}": two different symbols are both written {node}')
