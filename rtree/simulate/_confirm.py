"""Holding a result against a simulation, in a way that can fail."""

from __future__ import annotations

import itertools
import math
import numbers
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import sympy as sp

from rtree.proof import Result
from rtree.proof._reader import Reader
from rtree.proof._search.means.forms import bounds
from rtree.proof._written import Relation, check_text
from rtree.simulate._confirm_report import Confirmation, Row, describe
from rtree.simulate._confirm_values import enclose, is_met
from rtree.simulate._estimate import Estimate

# An interval's width varies a little from seed to seed.
WIDTH_MARGIN = 1.25


class ConfirmationError(Exception):
    """A simulation contradicted a result, or could not have done so."""

    def _render_traceback_(self) -> list[str]:
        return [f"ConfirmationError: {self}"]


def confirm(
    result: Result,
    measure: Callable[..., Any],
    at: Mapping[Any, Any] | Sequence[Mapping[Any, Any]] | None = None,
    *,
    tolerance: float | None = None,
    relative: bool = False,
    simulation: str = "simulation",
) -> Confirmation:
    """Hold the last line of `result` against a simulation of its first line.

    A bound is confirmed when the whole interval lies on its side. An exact value is confirmed
    when it lies in the interval, and the interval is no wider than `tolerance`.

    Parameters
    ----------
    result : Result
        From `rtree.proof.derive` or `rtree.proof.cite`.
    measure : callable
        Called with the values of each setting, in the order of `at`. It returns an `Estimate` of
        the left side, or a dict that maps each expectation or named term of the result (in its
        assumptions too) to an `Estimate`.
    at : dict or list of dicts
        A dict maps symbols to a value or a list of values, and every combination is tried.
        A list gives the settings one by one.
    tolerance : float
        For an equality, the widest interval that counts.
    relative : bool
        Whether `tolerance` is a fraction of the exact value.
    simulation : str
        What was simulated, in plain words, for the page and the ledger.

    Raises
    ------
    ConfirmationError
        If a setting contradicts the result, is inconclusive, or makes the bound vacuous.

    Examples
    --------
    >>> import numpy as np
    >>> from rtree.proof import P, E, at_most, derive, equals, random_variable
    >>> from rtree.simulate import probability
    >>> U = random_variable("U", 0, 1)
    >>> markov = derive("Markov", P(4 * U >= 3), at_most(E(4 * U / 3)), equals(4 * E(U) / 3))
    >>> draws = np.random.default_rng(0).random(10_000)
    >>> known = {P(4 * U >= 3): probability(4 * draws >= 3), E(U): Estimate(0.5, 0.5, 0.5, 0)}
    >>> round(confirm(markov, lambda: known).rows[0].bound, 3)
    0.667
    """
    if not isinstance(result, Result):
        raise TypeError(f"result must come from derive(...) or cite(...), not {result!r}")
    if not callable(measure):
        raise TypeError(f"measure must be a function that returns an Estimate, not {measure!r}")
    operator = result.statement.rel_op
    if operator == "!=":
        raise ValueError("result must be an equality or a bound")
    if (operator == "==") != (tolerance is not None):
        raise ValueError("tolerance must be given for an equality, and only for one")
    if tolerance is not None and not (_is_number(tolerance) and tolerance > 0):
        raise ValueError(f"tolerance must be a positive number, not {tolerance!r}")
    check_text(simulation, "simulation")
    rows = [_check(result, measure, setting, tolerance, relative) for setting in _settings(at)]
    return Confirmation(result, tuple(rows), simulation, tolerance, relative)


def _is_number(value: Any) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool) and math.isfinite(value)


def _settings(at: Any) -> list[dict[Any, Any]]:
    if at is None or isinstance(at, Mapping):
        grid = {
            symbol: list(v) if hasattr(v, "__iter__") else [v] for symbol, v in (at or {}).items()
        }
        at = [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]
    if not isinstance(at, Sequence) or not at or not all(isinstance(each, Mapping) for each in at):
        raise ValueError("at must be a dict of symbols and values, or a non-empty list of them")
    if any(set(each) != set(at[0]) for each in at):
        raise ValueError("every setting in at must give values to the same symbols")
    settings = [{symbol: each[symbol] for symbol in at[0]} for each in at]
    for symbol, value in (pair for each in settings for pair in each.items()):
        if type(symbol) is not sp.Symbol or not _is_number(value):
            raise ValueError(f"at must map symbols to finite numbers, not {symbol!r} to {value!r}")
        if sp.failing_assumptions(sp.Rational(value), **symbol.assumptions0):
            raise ValueError(f"at gives {symbol} the value {value}, which its flags exclude")
    return settings


def _measure(
    result: Result, measure: Callable[..., Any], at: dict[Any, Any]
) -> dict[Any, Estimate]:
    measured = measure(*at.values())
    estimates = dict(measured) if isinstance(measured, Mapping) else {result.lhs: measured}
    if not estimates or not all(isinstance(each, Estimate) for each in estimates.values()):
        raise TypeError(f"measure must return an Estimate or a dict of them, not {measured!r}")
    return estimates


def _check(
    result: Result,
    measure: Callable[..., Any],
    at: dict[Any, Any],
    tolerance: float | None,
    relative: bool,
) -> Row:
    estimates = _measure(result, measure, at)
    place = f'"{result.name}"' + (f" at {describe(at)}" if at else "")
    for assumption in result.assumptions:
        if not is_met(assumption, at, estimates):
            raise ConfirmationError(f"{place}: the assumption {assumption} is not met")
    low, centre, high = enclose(result.lhs, at, estimates)
    alpha = min(1.0, sum(each.alpha for each in estimates.values()))
    rigorous = all(each.rigorous for each in estimates.values())
    left = Estimate(min(max(centre, low), high), low, high, alpha, rigorous=rigorous)
    least, bound, greatest = enclose(result.rhs, at, estimates)
    width = left.width + greatest - least
    seen = f"the simulation gives {left}, against {bound:.4g}"

    if tolerance is not None:
        allowed = tolerance * (abs(bound) if relative else 1)
        if high < least or low > greatest:
            raise ConfirmationError(f"{place} is contradicted: {seen}")
        if width > allowed:
            raise ConfirmationError(f"{place} is inconclusive: {seen}, too wide for the tolerance")
        room = allowed / WIDTH_MARGIN
    else:
        upper = "<" in result.statement.rel_op
        room, beyond = (least - high, low - greatest) if upper else (low - greatest, least - high)
        if beyond > 0:
            raise ConfirmationError(f"{place} is contradicted: {seen}")
        if room <= 0:
            raise ConfirmationError(f"{place} is inconclusive: {seen}; draw more samples")
        if _is_vacuous(Relation(result.lhs, result.statement.rel_op, sp.Rational(bound))):
            raise ConfirmationError(f"{place} is vacuous: no simulation could cross {bound:.4g}")
    return Row(at, left, bound, len(estimates), min(room / width, 999.0) if width else 999.0)


def _is_vacuous(claim: Relation) -> bool:
    """Whether the range of the left side implies the bound, as for a probability at most 2."""
    low, high = bounds(Reader().term(claim.left))
    return bool(high <= claim.right if "<" in claim.operator else low >= claim.right)
