"""What a failed derivation raises."""

from __future__ import annotations

from typing import Any


class StepError(Exception):
    """A line of a derivation is false, undefined, or could not be checked.

    Attributes
    ----------
    step : int or None
        The number of the step, from 1; None when the assumptions or the base case are at fault.
    witness : dict or None
        Exact values at which the step fails, where some were found.
    """

    def __init__(
        self, message: str, step: int | None = None, witness: dict[Any, Any] | None = None
    ) -> None:
        super().__init__(message)
        self.step = step
        self.witness = witness

    def _render_traceback_(self) -> list[str]:
        # The fault is in the reader's cell; the checker's own frames would only bury it.
        return [f"StepError: {self}"]
