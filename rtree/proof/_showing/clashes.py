"""Refuse a derivation whose own symbols are written alike."""

from __future__ import annotations

from collections.abc import Iterable

import sympy as sp

from rtree.proof._nodes import Information, Named, Variable
from rtree.proof._written import nodes

from .escaping import plain_text
from .idioms import is_idiom


class LabelClash(ValueError):
    """Two different symbols have one label. The message starts with the result's name."""


def check_labels(name: str, expressions: Iterable[sp.Basic]) -> None:
    """One label for two symbols is most likely a slip. Subtler likenesses get primes."""
    seen: dict[str, sp.Basic] = {}
    written = list(nodes(sp.Tuple(*expressions)))
    variables = [each for each in written if isinstance(each, Variable)]
    ends = [end for each in variables if not each.index for end in (each.low, each.high)]
    unwritten = [symbol for each in variables for symbol in each.depends_on]
    for node in [*written, *nodes(sp.Tuple(*ends, *unwritten))]:
        if isinstance(node, sp.Symbol) and not is_idiom(node):
            subscript = "_" * (isinstance(node, Variable) and bool(node.index))
            label = (
                node.name if isinstance(node, Variable | Named | Information) else sp.latex(node)
            )
            if seen.setdefault(label + subscript, node) != node:
                message = f'"{name}": two different symbols are both written {node}'
                raise LabelClash(plain_text(message))
