"""The public vocabulary for writing statements about random variables."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cmp_to_key
from typing import Any

import sympy as sp
from sympy.core.relational import Relational

from rtree.proof._bad_input import InputTypeError, InputValueError
from rtree.proof._nodes import (
    Expectation,
    Information,
    Maximum,
    Member,
    Named,
    Substituted,
    Variable,
    make_indicator,
)
from rtree.proof._reader import Reader, Unsupported
from rtree.proof._search.means.forms import is_whole
from rtree.proof._showing import latex
from rtree.proof._written import MAX_DEPTH, as_expression, as_relation, check_text, nodes


def _several(things: Any) -> tuple[Any, ...]:
    return tuple(things) if isinstance(things, tuple | list) else (things,)


def _is_index(symbol: Any) -> bool:
    return type(symbol) is sp.Symbol and bool(symbol.is_integer)


def as_given(given: Any) -> list[Any]:
    """Things to condition on, in a fixed order."""
    for each in _several(given):
        if not isinstance(each, Variable | Member | Information):
            raise InputTypeError(f"given must hold random variables or information, not {each!r}")
    return sorted(set(_several(given)), key=cmp_to_key(sp.Basic.compare))


def _check_information(known_to: Any) -> Information | None:
    if known_to is not None and not isinstance(known_to, Information):
        raise InputTypeError(f"known_to must come from information(...), not {known_to!r}")
    larger, depth = known_to, 0
    while larger is not None:
        larger, depth = larger.known_to, depth + 1
    if depth >= MAX_DEPTH:
        raise InputValueError(f"known_to is nested more than {MAX_DEPTH} deep, the limit")
    return known_to


def information(label: str, *, known_to: Any = None) -> Any:
    """Name a state of knowledge (a sigma-algebra) to condition on.

    Parameters
    ----------
    label : str
        How it prints, in LaTeX.
    known_to : information, optional
        A larger state of knowledge that includes this one.

    Examples
    --------
    >>> E(random_variable("Y", 0, 1), given=information("past"))
    E[Y | past]
    """
    return Information(check_text(label, "label"), known_to=_check_information(known_to))


def random_variable(
    label: str,
    low: Any,
    high: Any,
    *,
    integer: bool = False,
    index: Any = (),
    known_to: Any = None,
    depends_on: Any = (),
) -> Any:
    """Declare a random variable with ``low <= X <= high``.

    Every variable is bounded, so every expectation exists.

    Parameters
    ----------
    label : str
        How it prints, in LaTeX.
    low, high : expression
        Its range, which may depend on parameters and on `index`.
    integer : bool
        Whether it takes integer values only.
    index : integer symbol or tuple of them, optional
        Declares a family, whose members are written ``X[i]``.
    known_to : information, optional
        A state of knowledge that determines its value.
    depends_on : integer symbol or tuple of them, optional
        Indices that are not written, such as the size of the sample. Each value of them gives
        another variable, so a limit or a sum over one of them does not take it for a constant.

    Examples
    --------
    >>> i = sp.Symbol("i", integer=True)
    >>> T = random_variable("T", 0, i, integer=True, index=i)
    >>> E(T[i + 1])
    E[T[i + 1]]
    """
    low, high = as_expression(low, "low"), as_expression(high, "high")
    for name, end in (("low", low), ("high", high)):
        if any(isinstance(node, Variable) for node in nodes(end)):
            raise InputValueError(f"{name} must not involve a random variable, as {end} does")
        if any(node in (sp.oo, -sp.oo, sp.zoo, sp.nan) for node in nodes(end)):
            raise InputValueError(f"{name} must be finite: every random variable here is bounded")
    try:
        least = Reader().term(low)
    except Unsupported as error:
        raise InputValueError(f"low cannot be read: {error}") from None
    if integer and not is_whole(least):
        raise InputValueError(f"low must be an integer when the variable is, not {low}")
    index, depends_on = _several(index), _several(depends_on)
    for role, symbols in (("index", index), ("depends_on", (*index, *depends_on))):
        if len(set(symbols)) < len(symbols) or not all(map(_is_index, symbols)):
            raise InputTypeError(f"{role} must be distinct integer symbols, not {symbols}")
    return Variable(
        check_text(label, "label"),
        low=low,
        high=high,
        whole=bool(integer),
        index=index,
        depends_on=depends_on,
        known_to=_check_information(known_to),
    )


def define(label: str, meaning: Any) -> Any:
    """Abbreviate an expression: the page shows `label`, and the checker sees `meaning`.

    Examples
    --------
    >>> X = random_variable("X", 0, 1)
    >>> mu = define("mu", E(X))
    >>> mu + 1, mu.meaning
    (mu + 1, E[X])
    """
    return Named(check_text(label, "label"), meaning=as_expression(meaning, "meaning"))


def indicator(event: Any) -> Any:
    """The variable that is 1 where `event` holds and 0 elsewhere.

    `event` is a comparison, or comparisons joined by ``&`` and ``|``.

    Examples
    --------
    >>> indicator(random_variable("X", 0, 2) > 1)
    1{X > 1}
    """
    if isinstance(event, sp.And):
        return sp.Mul(*map(indicator, event.args))
    if isinstance(event, sp.Or):
        return 1 - sp.Mul(*(1 - indicator(each) for each in event.args))
    left, operator, right = as_relation(event, "the event")
    return make_indicator(operator, left, right)


def E(quantity: Any, given: Any = ()) -> Any:
    """The expectation of `quantity`, conditional on the variables or information in `given`.

    `given` may hold events too. ``E(X, given=A)`` is a name for ``E(X * indicator(A)) / P(A)``, so
    it is defined only where ``P(A)`` is not 0.

    Examples
    --------
    >>> X, Y = random_variable("X", 0, 1), random_variable("Y", 0, 1)
    >>> E(X * E(Y, given=X))
    E[X*E[Y | X]]
    """
    quantity = as_expression(quantity, "quantity")
    events = [each for each in _several(given) if isinstance(each, Relational | sp.And | sp.Or)]
    known = as_given([each for each in _several(given) if each not in events])
    if not events:
        return Expectation(quantity, *known)
    happens = sp.Mul(*map(indicator, events))
    weighted = sp.Mul(quantity, happens, evaluate=False)
    meaning = Expectation(weighted, *known) / Expectation(happens, *known)
    conditions = ", ".join(map(latex, (*events, *known)))
    return define(
        rf"\mathbb{{E}}{{\left[{latex(quantity)} \,\middle|\, {conditions}\right]}}", meaning
    )


def P(event: Any, given: Any = ()) -> Any:
    """The probability of `event`, which is the expectation of its indicator.

    Examples
    --------
    >>> P(random_variable("X", 0, 2) >= 1)
    P(X >= 1)
    """
    return E(indicator(event), given)


def Var(quantity: Any, given: Any = ()) -> Any:
    """The variance of `quantity`: a name for ``E((quantity - E(quantity))**2)``.

    With `given`, both means are conditional on it.

    Examples
    --------
    >>> Var(random_variable("X", 0, 1)).meaning
    E[(X - E[X])**2]
    """
    quantity = as_expression(quantity, "quantity")
    conditions = (
        r" \,\middle|\, " + ", ".join(map(latex, _several(given))) if _several(given) else ""
    )
    label = rf"\mathrm{{Var}}{{\left[{latex(quantity)}{conditions}\right]}}"
    return define(label, E((quantity - E(quantity, given)) ** 2, given))


def maximum(quantity: Any, limits: Any) -> Any:
    """The greatest value of `quantity` over a range that is not empty, written as for a ``Sum``.

    Examples
    --------
    >>> i, n = sp.symbols("i n", integer=True, positive=True)
    >>> maximum(random_variable("X", 0, 1, index=i)[i], (i, 1, n))
    maximum(X[i], (i, 1, n))
    """
    if len(_several(limits)) != 3 or not _is_index(limits[0]):
        raise InputTypeError(f"limits must be (an integer symbol, first, last), not {limits!r}")
    ends = (as_expression(end, "a limit") for end in limits[1:])
    return Maximum(as_expression(quantity, "quantity"), sp.Tuple(limits[0], *ends))


def some(event: Any, limits: Any) -> Any:
    """The event that `event` happens for some index in a range that is not empty.

    Examples
    --------
    >>> i, n = sp.symbols("i n", integer=True, positive=True)
    >>> some(random_variable("X", 0, 2, index=i)[i] > 1, (i, 1, n)).lhs
    maximum(1{X[i] > 1}, (i, 1, n))
    """
    return sp.Ge(maximum(indicator(event), limits), 1, evaluate=False)


def substituted(quantity: Any, values: Any) -> Any:
    """`quantity` with constants for some symbols, also behind names and in `depends_on`.

    SymPy's ``subs`` sees neither of those. Several symbols are replaced one after another.

    Examples
    --------
    >>> k, m = sp.symbols("k m", integer=True, positive=True)
    >>> substituted(define("c", k**2), {k: 2 * m}).args
    (c, k, 2*m)
    """
    if not isinstance(values, Mapping) or not all(type(each) is sp.Symbol for each in values):
        raise InputTypeError(f"values must be a dict of symbols and their values, not {values!r}")
    quantity = as_expression(quantity, "quantity")
    for symbol, value in values.items():
        quantity = Substituted(quantity, symbol, as_expression(value, f"the value of {symbol}"))
    return quantity
