"""All that a result depends on besides its statement, as data for every format."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import sympy as sp

from rtree.proof._nodes import Information, Named, Variable
from rtree.proof._written import Relation

from .content import Content
from .flags import Flags, flags_of
from .survey import Survey


@dataclass(frozen=True)
class Parameter:
    """A symbol or an undefined function. If `fixed`, a cited fact is about this one value."""

    subject: Any
    flags: Flags
    fixed: bool = False


@dataclass(frozen=True)
class Random:
    """A random variable, which holds its own range, and the flags of a family's indices."""

    subject: Variable
    indices: tuple[Parameter, ...]
    fixed: bool


@dataclass(frozen=True)
class Knowledge:
    """Some information is part of other information."""

    subject: Information


Declaration = Parameter | Random | Knowledge


@dataclass(frozen=True)
class Conditions:
    """`in_steps` and `names_in_steps` are what occurs only between the first line and the last."""

    parameters: tuple[Parameter, ...]
    assumptions: tuple[Relation, ...]
    randomness: tuple[Random | Knowledge, ...]
    names: tuple[Named, ...]
    in_steps: tuple[Declaration, ...]
    names_in_steps: tuple[Named, ...]
    survey: Survey


def conditions_of(content: Content) -> Conditions:
    claim = _sides([content.statement, *content.assumptions])
    claim += [content.induction.symbol] if content.induction else []
    stated = Survey(claim)
    whole = Survey([*claim, *_sides(line.relation for line in content.lines)])
    declared = _declarations(stated, content.fixed)
    return Conditions(
        parameters=tuple(each for each in declared if isinstance(each, Parameter)),
        assumptions=content.assumptions,
        randomness=tuple(each for each in declared if not isinstance(each, Parameter)),
        names=tuple(stated.names),
        in_steps=tuple(x for x in _declarations(whole, content.fixed) if x not in declared),
        names_in_steps=tuple(name for name in whole.names if name not in stated.names),
        survey=whole,
    )


def _sides(relations: Iterable[Relation]) -> list[sp.Expr]:
    return [side for relation in relations for side in (relation.left, relation.right)]


def _declarations(survey: Survey, fixed: frozenset[Any]) -> list[Declaration]:
    def by_name(things: Iterable[Any]) -> list[Any]:
        return sorted(things, key=lambda thing: thing.name)

    found: list[Declaration] = [
        Parameter(symbol, flags_of(symbol.assumptions0), symbol in fixed)
        for symbol in by_name(survey.symbols)
    ]
    for function in by_name(survey.functions):
        found.append(Parameter(function, flags_of(function.default_assumptions), function in fixed))
    for variable in by_name(survey.variables):
        indices = tuple(Parameter(each, flags_of(each.assumptions0)) for each in variable.index)
        found.append(Random(variable, indices, variable in fixed))
    return found + [Knowledge(each) for each in survey.information if each.known_to is not None]
