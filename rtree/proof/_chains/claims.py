"""What a result says, and the rule that specialises it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef, UndefinedFunction

from rtree.proof._nodes import Expectation, Information, Variable

from .ranges import range_facts
from .syntax import (
    Relation,
    as_expression,
    canonical,
    flag_conditions,
    freshen,
    is_known,
    is_whole,
    nodes,
    replace,
    transform,
)


@dataclass(frozen=True)
class Claim:
    """`statement` holds (almost surely) whenever all the `conditions` do.

    It holds for all values of its symbols except the `fixed` ones, which a cited fact ties to the
    model: the mean depth of a tree with k cuts says nothing about k + 1. `inputs` are the
    expressions substituted so far, which must be defined wherever the claim is used.
    """

    statement: Relation
    conditions: tuple[Relation, ...]
    fixed: frozenset[Any]
    origin: Any = None
    inputs: tuple[sp.Expr, ...] = ()

    @property
    def parts(self) -> sp.Tuple:
        return sp.Tuple(*(each.sides for each in (self.statement, *self.conditions)))

    def at(self, values: Mapping[Any, Any]) -> Claim:
        if not isinstance(values, Mapping):
            raise TypeError(f"at() takes a dict of symbols and their values, not {values!r}")
        checked = {
            target: _as_lambda(target, value)
            if _is_function(target)
            else as_expression(value, f"the value of {target}")
            for target, value in values.items()
        }
        return self.specialise(checked)

    def specialise(self, values: Mapping[Any, Any]) -> Claim:
        present = ingredients([self.parts])
        for target in values:
            if target not in present:
                raise ValueError(f"{target} does not occur in {self.statement}")
            if target in self.fixed:
                raise ValueError(f"{target} is fixed by a cited fact, so it cannot be replaced")
        functions = {target: value for target, value in values.items() if _is_function(target)}
        written = {target: value for target, value in values.items() if target not in functions}
        symbols = {symbol: canonical(value) for symbol, value in written.items()}
        self._check_ranges_survive(symbols)
        needed = [each for pair in symbols.items() for each in self._requirements(*pair, symbols)]

        def rule(node: sp.Basic) -> sp.Basic | None:
            if isinstance(node, AppliedUndef) and node.func in functions:
                function = functions[node.func]
                if len(node.args) != len(function.variables):
                    raise ValueError(f"{node.func} takes {len(node.args)} arguments")
                arguments = [transform(each, rule) for each in node.args]
                mapping = dict(zip(function.variables, arguments, strict=True))
                return replace(freshen(function.expr), mapping)
            return symbols.get(node)

        def substitute(expression: sp.Expr) -> sp.Expr:
            return canonical(transform(expression, rule))

        statement = self.statement.map(substitute)
        conditions = (*needed, *(each.map(substitute) for each in self.conditions))
        inputs = (*written.values(), *(substitute(canonical(each)) for each in self.inputs))
        return Claim(statement, conditions, self.fixed, self.origin, inputs)

    def _check_ranges_survive(self, symbols: Mapping[Any, sp.Expr]) -> None:
        for variable in self.parts.atoms(Variable) - set(symbols):
            for symbol in _range_symbols(variable) & set(symbols):
                raise ValueError(f"{symbol} bounds {variable}: replace both or neither")

    def _requirements(
        self, target: sp.Symbol, value: sp.Expr, symbols: Mapping[Any, sp.Expr]
    ) -> list[Relation]:
        means = [mean for mean in self.parts.atoms(Expectation) if mean.has(target)]
        conditioned_on = any(sp.Tuple(*mean.given).has(target) for mean in means)
        if isinstance(target, Information) or (isinstance(target, Variable) and target.index):
            raise ValueError(f"{target} is information or a family, which cannot be replaced")
        if isinstance(target, Variable):
            if conditioned_on:
                raise ValueError(f"{target} is conditioned on, so it cannot be replaced")
            if target.whole and not is_whole(value):
                raise ValueError(f"{target} is an integer, and {value} may not be")
            if target.known_to is not None and not is_known(value, [target.known_to]):
                raise ValueError(f"{target} is known to {target.known_to}, and {value} is not")
            return [fact.map(lambda side: replace(side, symbols)) for fact in range_facts(target)]
        if not is_known(value):
            # Sound when each mean sees the value as a constant, and there are only countably
            # many values on which an almost sure statement could fail.
            ranges = [_range_symbols(each) for each in self.parts.atoms(Variable)]
            constant = not conditioned_on and all(is_known(value, mean.given) for mean in means)
            countable = is_known(self.parts) or is_whole(value)
            in_condition = any(
                each.sides.has(target) and not is_known(each.sides) for each in self.conditions
            )
            if (
                not constant
                or not countable
                or in_condition
                or any(target in each for each in ranges)
            ):
                raise ValueError(f"{target} is a constant here, and {value} is random")
        return flag_conditions(target, value)


def _is_function(target: Any) -> bool:
    return isinstance(target, UndefinedFunction)


def _as_lambda(target: Any, value: Any) -> sp.Lambda:
    if not isinstance(value, sp.Lambda):
        raise TypeError(f"the value of {target} must be a Lambda, not {value!r}")
    plain = {each: sp.Dummy(real=True) for each in value.variables}
    body = canonical(as_expression(value.expr, f"the value of {target}"), plain)
    if not is_known(body) or any(mean.has(*plain.values()) for mean in body.atoms(Expectation)):
        raise ValueError(f"the value of {target} must not be random")
    return sp.Lambda(tuple(plain.values()), body)


def _range_symbols(variable: Variable) -> set[sp.Symbol]:
    return sp.Tuple(variable.low, variable.high).free_symbols - set(variable.index)


def ingredients(expressions: Iterable[sp.Basic]) -> frozenset[Any]:
    """The symbols and test functions of canonical expressions, and the symbols in their ranges."""
    found: set[Any] = set()
    for expression in expressions:
        found |= expression.free_symbols
        for node in nodes(expression):
            if isinstance(node, Variable):
                found |= _range_symbols(node)
            elif isinstance(node, AppliedUndef):
                found.add(node.func)
    return frozenset(found)
