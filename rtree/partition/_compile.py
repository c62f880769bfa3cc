"""Compile a kernel with Numba, cached on disk wherever that is possible."""

import signal
import threading
from collections.abc import Callable
from typing import Any

import numba
from numba.core.registry import CPUDispatcher


class _Kernel(CPUDispatcher):
    """Holds Ctrl-C back until the call has returned.

    Numba runs Python code to wrap a result, and crashes the process if that code is interrupted.
    """

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        in_main_thread = threading.current_thread() is threading.main_thread()
        if not (in_main_thread and callable(handler := signal.getsignal(signal.SIGINT))):
            return super().__call__(*args, **kwargs)
        held: list[Any] = []
        signal.signal(signal.SIGINT, lambda *interrupt: held.append(interrupt))
        try:
            return super().__call__(*args, **kwargs)
        finally:
            signal.signal(signal.SIGINT, handler)
            if held:
                handler(*held[0])


def kernel(function: Callable[..., Any]) -> Any:
    """Compile `function` at its first call. It releases the GIL, so threads can share it."""
    compiled: Any
    try:
        compiled = numba.njit(function, nogil=True, cache=True)
    except RuntimeError:
        # Neither the install nor the user's cache folder is writable: compile in each process.
        compiled = numba.njit(function, nogil=True)
    if isinstance(compiled, CPUDispatcher):  # not with NUMBA_DISABLE_JIT
        compiled.__class__ = _Kernel
    return compiled
