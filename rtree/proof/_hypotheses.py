"""Hypotheses that are no comparisons. Each can be assumed by a derivation, or cited."""

from __future__ import annotations

from typing import Any

import sympy as sp

from rtree.proof._bad_input import InputTypeError, InputValueError
from rtree.proof._nodes import ForEvery, Identical, Independent, Information, Variable
from rtree.proof._notation import as_given
from rtree.proof._written import as_expression, as_relation


def _is_family(thing: Any) -> bool:
    return isinstance(thing, Variable) and bool(thing.index)


def _block(thing: Any) -> sp.Tuple:
    things = tuple(thing) if isinstance(thing, tuple | list) else (thing,)
    if not things:
        raise InputValueError("a tuple of things to take together must not be empty")
    if any(map(_is_family, things)) and not all(
        _is_family(t) and len(t.index) == 1 for t in things
    ):
        raise InputValueError(
            f"a family has one index here, and goes only with other families: {things}"
        )
    return sp.Tuple(
        *(
            t if isinstance(t, Information) else as_expression(t, "a random variable")
            for t in things
        )
    )


def _sides(things: tuple[Any, ...], given: Any) -> tuple[sp.Tuple, sp.Tuple]:
    blocks = sp.Tuple(*map(_block, things))
    if len(blocks) < 2 and not (blocks and _is_family(blocks[0][0])):
        raise InputValueError("give a family, or at least two random variables")
    if len(set(blocks)) < len(blocks):
        raise InputValueError(f"one thing is listed twice in {things}")
    return blocks, sp.Tuple(*as_given(given))


def independent(*things: Any, given: Any = ()) -> Any:
    """The hypothesis that `things` are mutually independent, conditionally on `given`.

    Each is a random quantity, a state of information, or a tuple of them taken together. A family
    stands for all its members, each apart; a tuple of families, as in ``independent((X, Y))``,
    for the pairs ``(X[i], Y[i])``. The members start at 1 or 0 if the family's index is positive
    or nonnegative.

    Examples
    --------
    >>> from rtree.proof import E, derive, equals, random_variable
    >>> X, Y = random_variable("X", 0, 1), random_variable("Y", 0, 1)
    >>> derive("Product", E(X * Y), equals(E(X) * E(Y)), assuming=[independent(X, Y)]).status
    'proved'
    """
    return Independent(*_sides(things, given))


def identically_distributed(*things: Any, given: Any = ()) -> Any:
    """The hypothesis that `things` all have one law, given `given`. See `independent`."""
    blocks, known = _sides(things, given)
    if len(set(map(len, blocks))) > 1 or any(isinstance(t, Information) for b in blocks for t in b):
        raise InputValueError("things with one law are random variables, or tuples of equally many")
    return Identical(blocks, known)


def iid(*things: Any, given: Any = ()) -> Any:
    """The two hypotheses that `things` are `independent` and `identically_distributed`."""
    return independent(*things, given=given) & identically_distributed(*things, given=given)


def for_every(symbols: Any, relation: Any) -> Any:
    """The hypothesis that `relation` holds for all values of `symbols` that their flags allow.

    Without it, an assumption is about one value. If the relation is random, they must be integers.

    Examples
    --------
    >>> from rtree.proof import E, derive, equals, random_variable
    >>> i, n = sp.symbols("i n", integer=True, positive=True)
    >>> X = random_variable("X", -1, 1, index=i)
    >>> centred = for_every(i, sp.Eq(E(X[i]), 0))
    >>> derive("Sum", E(sp.Sum(X[i], (i, 1, n))), equals(0), assuming=[centred]).status
    'proved'
    """
    symbols = tuple(symbols) if isinstance(symbols, tuple | list) else (symbols,)
    if (
        not symbols
        or len(set(symbols)) < len(symbols)
        or any(type(s) is not sp.Symbol for s in symbols)
    ):
        raise InputTypeError(
            f"symbols must be a symbol or a tuple of distinct ones, not {symbols!r}"
        )
    return ForEvery(sp.Tuple(*symbols), as_relation(relation, "relation").relational())
