"""What is raised for input of the wrong type or value: one line, with no traceback in Jupyter."""

from __future__ import annotations

from fractions import Fraction

import sympy as sp


class _OneLine(Exception):
    def _render_traceback_(self) -> list[str]:
        # The fault is in the reader's cell; the checker's own frames would only bury it.
        kind = "TypeError" if isinstance(self, TypeError) else "ValueError"
        line = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(self))
        return [f"{kind}: {line}"]


class InputTypeError(_OneLine, TypeError):
    """The reader gave the wrong kind of thing."""


class InputValueError(_OneLine, ValueError):
    """The reader gave the right kind of thing, with a value that cannot be used."""


def about_float(number: sp.Float) -> str:
    """The float, and how to write the fraction that was most likely meant."""
    if not 1e-30 < abs(number) < 1e30 and not number.is_zero:
        return f"the float {number}, which is not exact: write it with integers, as Rational(p, q)"
    value = float(number)
    meant = Fraction(value).limit_denominator(10**6)
    if abs(meant - value) > abs(value) * 1e-15:
        meant = Fraction(repr(value))
    p, q = meant.as_integer_ratio()
    return (
        f"the float {value!r}, which is not exact: write {p if q == 1 else f'Rational({p}, {q})'}"
    )
