"""The values of the two sides of a comparison, in words."""

from __future__ import annotations

from typing import Any

from flint import arb, fmpq


def both_sides(left: Any, right: Any) -> str:
    if arb(left - right).contains(0):
        return f"both sides are {decimal(left)}"
    if decimal(left) == decimal(right):
        larger, gap = "left" if left > right else "right", decimal(abs(left - right))
        return f"both sides are {decimal(left)}, but the {larger} side is greater by {gap}"
    return f"the left side is {decimal(left)} and the right side is {decimal(right)}"


def decimal(v: Any) -> str:
    if isinstance(v, fmpq) and v.height_bits() < 30:
        return str(v)
    written = arb(v).str(6, radius=False)
    return f"about {written}" if len(written) < 40 else "a number of extreme size"
