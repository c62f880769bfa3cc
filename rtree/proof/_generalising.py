"""For which values of its symbols a reason is offered to a step."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import sympy as sp

from rtree.proof._backing import read
from rtree.proof._core.flags import UNREAD, flag_names
from rtree.proof._core.terms import subterms
from rtree.proof._errors import Unsupported
from rtree.proof._nodes import Substituted, Variable
from rtree.proof._special_case import SpecialCase, name_of
from rtree.proof._written import BINDERS, Relation, nodes


def _bound_symbols(written: Relation) -> Iterator[Any]:
    if written.operator == "every":
        yield from written.left
    for node in nodes(written.sides):
        if isinstance(node, BINDERS):
            yield from (limit[0] for limit in node.limits)
        elif isinstance(node, sp.Limit | Substituted):
            yield node.args[1]


def cases_for(written: Relation, reasons: Sequence[SpecialCase]) -> list[SpecialCase]:
    """A reason about a bound symbol is for each of its values; and as it is, if that stands free.

    So is a reason about members of a family, or in a step with a limit about any symbol, if the
    step does not have that symbol: it may be the epsilon of the limit's definition.
    """
    conditions = [each for reason in reasons for each in reason.result._content.assumptions]
    bound = {name_of(x) for each in (written, *conditions) for x in _bound_symbols(each)}
    has_limit = any(isinstance(node, sp.Limit) for node in nodes(written.sides))
    require_moving(written, reasons)
    free, cases = read(written).free, []
    for reason in reasons:
        formulas = reason.formulas
        present = frozenset().union(*(f.free for f in formulas)) - reason.theorem.fixed
        members = (t for t in subterms(formulas[0], inside_binders=True) if t.op == "random")
        loose = present if has_limit else {x for t in members for k in t.args[3:] for x in k.free}
        names = sorted(x for x in present if UNREAD not in flag_names(x))
        indices = [x for x in names if x in bound]
        wider = [x for x in names if x in bound or (x in loose and x not in free)]
        if set(indices) <= free:
            cases.append(reason)
        groups = [indices, *([x] for x in indices), wider]
        cases += map(reason.for_every, dict.fromkeys(tuple(g) for g in groups if g))
    return cases


def require_moving(written: Relation, reasons: Sequence[SpecialCase] = ()) -> None:
    """Refuse to move a symbol where it would quietly stand still, as in the limit of a constant."""
    moved = [n.args[:2] for n in nodes(written.sides) if isinstance(n, sp.Limit | Substituted)]
    if written.operator == "every":
        moved += [(written.right, symbol) for symbol in written.left]
    for body, symbol in moved:
        for variable in (each for each in nodes(body) if isinstance(each, Variable)):
            in_range = symbol in nodes(sp.Tuple(variable.low, variable.high))
            if in_range and symbol not in (*variable.index, *variable.depends_on):
                raise Unsupported(
                    f"{symbol} bounds {variable}, which is one variable for one {symbol}; "
                    f"declare it with depends_on={symbol}"
                )
        for reason in reasons:
            if name_of(symbol) in reason.theorem.fixed:
                raise Unsupported(
                    f'{symbol} is fixed by a cited fact under "{reason.result.name}", so it cannot '
                    f"move; cite the fact with for_all={symbol}, of variables that depend on it"
                )
