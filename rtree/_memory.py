"""Refuse a request that cannot fit in memory, before any of it is allocated."""

import os
import sys
from contextlib import suppress
from decimal import Decimal
from functools import cache
from pathlib import Path

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
_LIMIT_IF_UNKNOWN = 2**40  # Windows has no sysconf, but its allocations fail instead of swelling.


@cache
def memory_limit() -> int:
    """The machine's memory in bytes, or the container's share of it if that is less."""
    limits = []
    if sys.platform != "win32":
        with suppress(AttributeError, OSError, ValueError):
            limits.append(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"))
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            limits.append(int(Path(path).read_bytes()))
    return min((limit for limit in limits if limit > 0), default=_LIMIT_IF_UNKNOWN)


def require_memory(n_bytes: int, request: str) -> None:
    """Raise MemoryError, naming `request` and the limit, if `n_bytes` cannot fit."""
    if n_bytes > memory_limit():
        raise MemoryError(
            f"{request} needs about {Decimal(n_bytes) / 2**30:.3g} GiB of memory; "
            f"the limit on this machine is {memory_limit() / 2**30:.3g} GiB."
        )
