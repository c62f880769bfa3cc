"""What is raised when a line cannot be read or a step cannot be shown."""

from __future__ import annotations

from typing import Any, Literal

import sympy as sp

from rtree.proof._bad_input import about_float
from rtree.proof._nodes import Information

Kind = Literal["false", "undecided", "unreadable"]


class StepError(Exception):
    """A line of a derivation is false, undefined, or could not be checked.

    Attributes
    ----------
    kind : {"false", "undecided", "unreadable"}
        Whether the step was shown false or undefined, may be true, or was not understood.
    step : int or None
        The number of the step, from 1; None when the assumptions or the base case are at fault.
    witness : dict or None
        Exact values at which the step fails, where some were found.
    """

    def __init__(
        self,
        message: str,
        step: int | None = None,
        witness: dict[Any, Any] | None = None,
        kind: Kind = "undecided",
    ) -> None:
        super().__init__(message)
        self.kind = kind
        self.step = step
        self.witness = witness

    def _render_traceback_(self) -> list[str]:
        # The fault is in the reader's cell; the checker's own frames would only bury it.
        return [f"StepError: {self}"]


class Unsupported(Exception):
    """The input is outside the language of the checker; the message says why."""


def describe(e: Any) -> str:
    return (
        f"the {type(e).__name__} {str(e)[:60]}"
        if isinstance(e, (str, int, float))
        else f"a {type(e).__name__}"
    )


def why_unknown(e: Any) -> str:
    if isinstance(e, sp.Float):
        return f"it holds {about_float(e)}"
    if isinstance(e, Information):
        return f"{e} is information, not a number"
    if e in (sp.oo, -sp.oo, sp.zoo, sp.nan, sp.I):
        return f"{e} is not a real number (SymPy may have put it in place of an undefined term)"
    return f"the function or object {type(e).__name__} is unknown to the checker"
