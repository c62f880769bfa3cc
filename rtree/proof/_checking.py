"""Having the kernel check a certificate in the caller's process, within a time limit."""

from __future__ import annotations

import threading

from rtree.proof._core.rules import Step
from rtree.proof._core.terms import Invalid
from rtree.proof._core.theorem import Premise, Statement, Theorem, certify
from rtree.proof._worker import Deadline, GaveUp

KERNEL_LOCK = threading.RLock()  # Arb's precision is one setting for the whole process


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
