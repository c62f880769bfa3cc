"""What a name promises of its value.

A reader's symbol is named ``label|flags|fingerprint``.
"""

from __future__ import annotations

from functools import lru_cache

from rtree.proof._core.terms import TRUE, Term, both, eq, gt, integer, negation, num, require

UNREAD = "unread"  # a flag such as "prime": it cannot be used, nor shown of a value
FLAGS = {
    "integer": integer,
    "even": lambda x: integer(x / 2),
    "odd": lambda x: integer((x + 1) / 2),
    "positive": lambda x: gt(x, 0),
    "negative": lambda x: gt(0, x),
    "zero": lambda x: eq(x, 0),
}


def flag_names(name: str) -> list[str]:
    """Each is one of ``FLAGS``, or that with "!" before it for its negation, or ``UNREAD``."""
    return name.split("|")[1].split() if "|" in name else []


def _formula(name: str, value: Term) -> Term:
    return both(
        *(
            negation(FLAGS[flag[1:]](value)) if flag[0] == "!" else FLAGS[flag](value)
            for flag in flag_names(name)
            if flag != UNREAD
        )
    )


@lru_cache(maxsize=5000)
def flags_of(name: str, value: Term) -> Term:
    """That ``value`` has the name's flags. Some number has them, so they are safe to assume."""
    possible = any(_formula(name, num(halves, 2)) is TRUE for halves in range(-4, 5))
    require(possible, "the flags contradict each other")
    return _formula(name, value)
