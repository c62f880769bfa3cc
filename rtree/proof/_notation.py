"""The public vocabulary for writing statements about random variables."""

from __future__ import annotations

from functools import cmp_to_key
from typing import Any

import sympy as sp

from rtree.proof._nodes import Expectation, Information, Member, Named, Variable, make_indicator
from rtree.proof._reader import Reader, Unsupported
from rtree.proof._search.means.forms import is_whole
from rtree.proof._showing import latex
from rtree.proof._written import MAX_DEPTH, as_expression, as_relation, check_text, nodes


def _check_information(known_to: Any) -> Information | None:
    if known_to is not None and not isinstance(known_to, Information):
        raise TypeError(f"known_to must come from information(...), not {known_to!r}")
    larger, depth = known_to, 0
    while larger is not None:
        larger, depth = larger.known_to, depth + 1
    if depth >= MAX_DEPTH:
        raise ValueError(f"known_to is nested more than {MAX_DEPTH} deep, the limit")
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
    label: str, low: Any, high: Any, *, integer: bool = False, index: Any = (), known_to: Any = None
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
            raise ValueError(f"{name} must not involve a random variable, as {end} does")
        if any(node in (sp.oo, -sp.oo, sp.zoo, sp.nan) for node in nodes(end)):
            raise ValueError(f"{name} must be finite: every random variable here is bounded")
    try:
        least = Reader().term(low)
    except Unsupported as error:
        raise ValueError(f"low cannot be read: {error}") from None
    if integer and not is_whole(least):
        raise ValueError(f"low must be an integer when the variable is, not {low}")
    index = tuple(index) if isinstance(index, tuple | list) else (index,)
    if len(set(index)) < len(index) or not all(
        type(each) is sp.Symbol and each.is_integer for each in index
    ):
        raise TypeError(f"index must be distinct integer symbols, not {index}")
    return Variable(
        check_text(label, "label"),
        low=low,
        high=high,
        whole=bool(integer),
        index=index,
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

    Examples
    --------
    >>> X, Y = random_variable("X", 0, 1), random_variable("Y", 0, 1)
    >>> E(X * E(Y, given=X))
    E[X*E[Y | X]]
    """
    given = tuple(given) if isinstance(given, tuple | list) else (given,)
    for each in given:
        if not isinstance(each, Variable | Member | Information):
            raise TypeError(f"given must hold random variables or information, not {each!r}")
    return Expectation(
        as_expression(quantity, "quantity"), *sorted(set(given), key=cmp_to_key(sp.Basic.compare))
    )


def P(event: Any, given: Any = ()) -> Any:
    """The probability of `event`, which is the expectation of its indicator.

    Examples
    --------
    >>> P(random_variable("X", 0, 2) >= 1)
    P(X >= 1)
    """
    return E(indicator(event), given)


def Var(quantity: Any) -> Any:
    """The variance of `quantity`: a name for ``E((quantity - E(quantity))**2)``.

    Examples
    --------
    >>> Var(random_variable("X", 0, 1)).meaning
    E[(X - E[X])**2]
    """
    quantity = as_expression(quantity, "quantity")
    label = rf"\mathrm{{Var}}{{\left[{latex(quantity)}\right]}}"
    return define(label, E((quantity - E(quantity)) ** 2))
