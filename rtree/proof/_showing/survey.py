"""List what occurs in some expressions: in the open, behind names, and in variables' ranges."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef

from rtree.proof._nodes import Expectation, Indicator, Information, Named, Variable
from rtree.proof._written import BINDERS

from .labels import label_of


class Survey:
    """Each dict is a set in order of first appearance."""

    def __init__(self, expressions: Iterable[sp.Basic]) -> None:
        self.symbols: dict[sp.Symbol, None] = {}  # those that stand free
        self.indices: dict[sp.Symbol, None] = {}  # of sums, products, integrals and families
        self.functions: dict[Any, None] = {}
        self.variables: dict[Variable, None] = {}
        self.information: dict[Information, None] = {}
        self.names: dict[Named, None] = {}
        self.built_in: set[str] = set()
        # Indices that a label seems to depend on and does not, as in a sum over i of "x_i".
        self.feigned: set[sp.Symbol] = set()
        self._seen: set[tuple[Named, frozenset[sp.Symbol]]] = set()
        for expression in expressions:
            self._visit(expression, frozenset())

    def _visit(self, node: Any, bound: frozenset[sp.Symbol]) -> None:
        if isinstance(node, sp.Symbol) and node not in bound:
            self._visit_symbol(node, bound)
        elif isinstance(node, BINDERS):
            self.built_in.add(type(node).__name__)
            for index, *ends in reversed(node.limits):
                for end in ends:
                    self._visit(end, bound)
                self.indices[index] = None
                bound |= {index}
            self._visit(node.function, bound)
        elif not isinstance(node, sp.Symbol):
            if isinstance(node, AppliedUndef):
                self.functions[node.func] = None
                self.feigned |= {index for index in bound if mentions(node.func, index)}
            elif isinstance(node, Expectation) and isinstance(node.body, Indicator):
                self.built_in.add("P")
            else:
                self.built_in.add(type(node).__name__)
            for argument in node.args:
                self._visit(argument, bound)

    def _visit_symbol(self, symbol: sp.Symbol, bound: frozenset[sp.Symbol]) -> None:
        if variance_of(symbol) is None:
            mentioned = {index for index in bound if mentions(symbol, index)}
            self.feigned |= mentioned - hidden_in(symbol) if mentioned else set()
        if isinstance(symbol, Named):
            self.names[symbol] = None
            if (symbol, bound) not in self._seen:
                self._seen.add((symbol, bound))
                self._visit(symbol.meaning, bound)
        elif isinstance(symbol, Variable):
            if symbol not in self.variables:
                self.variables[symbol] = None
                self.indices |= dict.fromkeys(symbol.index)
                # A range is declared outside every sum in which the variable stands.
                self._visit(symbol.low, frozenset(symbol.index))
                self._visit(symbol.high, frozenset(symbol.index))
                self._visit_information(symbol.known_to)
        elif isinstance(symbol, Information):
            self._visit_information(symbol)
        else:
            self.symbols[symbol] = None

    def _visit_information(self, information: Information | None) -> None:
        while information is not None and information not in self.information:
            self.information[information] = None
            information = information.known_to


def mentions(thing: Any, index: sp.Symbol) -> bool:
    return label_of(index, "tex").look in label_of(thing, "tex").mentions


def hidden_in(symbol: sp.Symbol) -> frozenset[sp.Symbol]:
    """The symbols behind a name that a sum around the name would bind."""
    return _free(symbol.meaning) if isinstance(symbol, Named) else frozenset()


@lru_cache(maxsize=4096)
def _free(node: sp.Basic) -> frozenset[sp.Symbol]:
    if isinstance(node, sp.Symbol):
        return hidden_in(node) if isinstance(node, Named) else frozenset([node])
    if not isinstance(node, BINDERS):
        return frozenset().union(*map(_free, node.args))
    found = _free(node.function)
    for index, *ends in node.limits:
        found = (found - {index}).union(*map(_free, ends))
    return found


def variance_of(symbol: sp.Symbol) -> sp.Expr | None:
    """The quantity whose variance a name from `Var` is. The label alone is not believed."""
    if not (isinstance(symbol, Named) and symbol.name.startswith(r"\mathrm{Var}{\left[")):
        return None
    meaning = symbol.meaning
    if not isinstance(meaning, Expectation) or meaning.given:
        return None
    square = meaning.body
    if not (isinstance(square, sp.Pow) and square.exp == 2 and isinstance(square.base, sp.Add)):
        return None
    for position, term in enumerate(square.base.args):
        mean = term.args[-1] if isinstance(term, sp.Mul) and term.args[:-1] == (-1,) else None
        if isinstance(mean, Expectation) and not mean.given:
            others = square.base.args[:position] + square.base.args[position + 1 :]
            if others in ((mean.body,), sp.Add.make_args(mean.body)):
                return mean.body
    return None
