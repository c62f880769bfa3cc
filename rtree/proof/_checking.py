"""Having the kernel check a certificate in the caller's process, within a time limit."""

from __future__ import annotations

import threading
from numbers import Real
from typing import Any

from rtree.proof._core.rules import Step
from rtree.proof._core.terms import Invalid
from rtree.proof._core.theorem import Premise, Statement, Theorem, certify
from rtree.proof._worker import Deadline, GaveUp

MAX_TIMEOUT = 86_400
KERNEL_LOCK = threading.RLock()  # Arb's precision is one setting for the whole process


def check_timeout(timeout: Any) -> float:
    if isinstance(timeout, bool) or not isinstance(timeout, Real):
        raise TypeError(f"timeout must be a number of seconds, not {timeout!r}")
    if not 0 < timeout <= MAX_TIMEOUT:
        raise ValueError(
            f"timeout must be above 0 and at most {MAX_TIMEOUT} seconds, not {timeout!r}"
        )
    return float(timeout)


def checked(
    statement: Statement, offered: tuple[Premise, ...], certificate: Step, deadline: Deadline
) -> Theorem:
    """The worker has taken each step within its limits of time and memory, so none runs away."""
    try:
        with KERNEL_LOCK:
            return certify(statement, offered, certificate, deadline)
    except RecursionError:
        raise GaveUp("The proof is nested too deeply to check.") from None
    except Invalid as error:
        raise GaveUp(
            f"The kernel refused the proof that was found ({error}). This is a bug."
        ) from None
