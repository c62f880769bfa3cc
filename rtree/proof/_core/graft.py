"""Putting values for names in a term as it was written, so that nothing undefined can cancel."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from rtree.proof._core.domain import (
    decided,
    defined,
    holds,
    limits_defined,
    tame,
    tame_limits,
    throughout,
)
from rtree.proof._core.probability import as_declared
from rtree.proof._core.terms import (
    BINDERS,
    DECLARED,
    EVERYTHING,
    INFINITE,
    MODAL,
    TRUE,
    Term,
    both,
    forall,
    integer,
    is_known,
    require,
    subterms,
    surely,
    var,
)

MAX_SIZE = 40_000
_ENDLESS = "#"  # among the moving variables, it says that one of them has no bounded range


class Value(NamedTuple):
    """What replaces a name. The parameters stand for its arguments or indices."""

    body: Term
    parameters: tuple[Term, ...] = ()


def graft(
    t: Term, values: Mapping[str, Value], moving: frozenset[str] = frozenset()
) -> tuple[Term, Term]:
    """``t`` with the values put in, all at once, and a condition.

    If the condition surely holds for some margin, then there are random variables and locally
    bounded functions, each as declared, that agree with their values wherever ``t`` uses them.
    """
    if t.op == "var":
        require(t.value not in values or not values[t.value].parameters, "a symbol is no function")
        return (values[t.value].body if t.value in values else t), TRUE
    if t.op in BINDERS:
        return _graft_binder(t, values, moving)
    grafted = [graft(a, values, moving) for a in t.args]
    new = Term(t.op, tuple(a for a, _ in grafted), t.value)
    condition = both(*(c for _, c in grafted))
    if t.op in MODAL:
        _require_constant(t, new, values)
        condition = surely(condition)
    if t.op in ("random", "apply") and t.value in values:
        new, fits = _graft_declared(new, values[t.value], moving)
        condition = both(condition, fits)
    require(new.size <= MAX_SIZE, f"it has more than {MAX_SIZE:,} nodes when written out")
    return new, condition


def _require_constant(old: Term, new: Term, values: Mapping[str, Value]) -> None:
    """A variable is constant inside a mean, so its value must be known there."""
    for name in old.free & values.keys():
        if (value := values[name].body).random:
            given = old.op == "mean" and not any(name in g.free for g in old.args[1:])
            require(given and is_known(value, new.args[1:]), "a constant's value is random")


def _graft_declared(t: Term, value: Value, moving: frozenset[str]) -> tuple[Term, Term]:
    if t.op == "apply":
        require(not value.body.random, "a function must not be random")
    else:
        known = t.args[0] is EVERYTHING or is_known(value.body, t.args[:1])
        require(known, "a random variable is known to information that its value is not")
    arguments = t.args if t.op == "apply" else t.args[3:]
    require(len(arguments) == len(value.parameters), "the number of arguments is wrong")
    at = {p.value: Value(a) for p, a in zip(value.parameters, arguments, strict=True)}
    inside = subterms(value.body, inside_binders=True)
    require(not any(u.op in DECLARED and u.value in at for u in inside), "a name is in use")
    new = graft(value.body, at)[0]
    # A bounded set holds only finitely many integers, so any function is bounded on those.
    bounded = both(*map(integer, arguments)) if _ENDLESS in moving else tame(new, moving)
    bounded = bounded if t.op == "apply" else TRUE
    return new, both(defined(t), defined(new), holds(as_declared(t, new)), bounded)


def _graft_binder(
    t: Term, values: Mapping[str, Value], moving: frozenset[str]
) -> tuple[Term, Term]:
    require(t.op != "eventually", "a statement cannot say so")
    old, body, *limits = t.args
    taken = t.free.union(moving, *(value.body.free for value in values.values()))
    index = 1
    while f"#{index}" in taken:
        index += 1
    x = var(f"#{index}")
    endless = not limits or any(end in INFINITE for end in limits)
    within = moving | {x.value} | ({_ENDLESS} if endless else set())
    body, inside = graft(body, {**values, old.value: Value(x)}, within)
    ends = [graft(end, values, moving) for end in limits]
    new = Term(t.op, (x, body, *(end for end, _ in ends)))
    if t.op == "forall":
        guard = body.args[0] if body.op == "implies" else TRUE
        flags = t.args[1].args[0] if guard is not TRUE else TRUE
        require(
            decided(guard) is TRUE
            and not any(u.op in DECLARED for u in subterms(flags, inside_binders=True))
        )
        inside = forall(x, guard, inside)
    elif inside is not TRUE:
        bounded = TRUE if endless else tame_limits(new, moving)
        inside = both(limits_defined(new), bounded, throughout(new, inside))
    return new, both(*(condition for _, condition in ends), inside)
