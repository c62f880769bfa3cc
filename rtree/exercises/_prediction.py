"""Exercises that ask for a number, and hold it against a simulation."""

from __future__ import annotations

import math
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Any

from rtree.exercises._exercise import Exercise, Unreadable, asking_for, brief
from rtree.exercises._mark import Mark
from rtree.exercises._reading import as_typed, read
from rtree.proof import marking


def predict(simulation: Callable[[], Any], *, within: float = 0) -> Exercise:
    """Ask for a number. An answer is right if it lies in a simulation's interval.

    Parameters
    ----------
    simulation : function
        It takes nothing and returns an `rtree.simulate.Estimate`. It runs once, when the first
        answer is marked.
    within : float
        How far outside the interval an answer may lie.

    Examples
    --------
    >>> from rtree.simulate import Estimate
    >>> sixes = predict(lambda: Estimate(0.166, 0.162, 0.169))
    >>> sixes.mark("1/6").status, sixes.mark(0.17).status
    ('right', 'right')
    >>> sixes.mark(0.2)
    Wrong. The simulation shows that 0.2 is too high.
    """
    return _Prediction(simulation, within)


class _Prediction(Exercise):
    def __init__(self, simulation: Callable[[], Any], within: float) -> None:
        if not callable(simulation):
            raise marking.InputTypeError("simulation must be a function that returns an Estimate")
        if not isinstance(within, int | float) or not 0 <= within < math.inf:
            raise marking.InputValueError(f"within must be a number, 0 or more; got {within!r}")
        self._simulation, self._within = cache(simulation), within

    def _unanswered(self) -> Mark:
        return asking_for("a number")

    def _judge(self, answer: Any) -> Mark:
        decimals: list[Decimal] = []

        def noting(decimal: Decimal) -> Fraction:
            decimals.append(decimal)
            return as_typed(decimal)

        value = read(answer, decimals=noting)
        try:
            guess = float(value)
        except TypeError:
            raise Unreadable("It is not a finite real number.") from None
        estimate = self._simulation()
        if not all(hasattr(estimate, name) for name in ("low", "high")):
            raise marking.InputTypeError(f"simulation returned {brief(estimate)}, not an Estimate")
        is_decimal = len(decimals) == 1 and abs(float(decimals[0])) == abs(guess)
        slack = self._within or (_rounding(decimals[0]) if is_decimal else 0)
        if estimate.low - slack <= guess <= estimate.high + slack:
            return Mark("right", f"{guess:.6g} agrees with the simulation, which gives {estimate}.")
        side = "low" if guess < estimate.low else "high"
        return Mark("wrong", f"The simulation shows that {guess:.6g} is too {side}.")


def _rounding(decimal: Decimal) -> float:
    """Half a unit of the last place, if it has two places and two digits: 0.2 is no rounding."""
    _, digits, exponent = decimal.as_tuple()
    return 10.0 ** int(exponent) / 2 if len(digits) >= 2 and int(exponent) <= -2 else 0
