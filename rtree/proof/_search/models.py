"""z3's answers with their models, which steer the search."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import z3
from flint import fmpq

from rtree.proof._core.solver import ask


@lru_cache(maxsize=5000)
def run(text: str, strategy: str, effort: int) -> tuple[str, dict[str, Any]]:
    answer, solver = ask(text, strategy, effort)
    if answer != "sat":
        return answer, {}
    model = solver.model()
    return answer, {d.name(): _exact(model[d]) for d in model.decls() if d.arity() == 0}


def _exact(value: Any) -> Any:
    """A model's value: a rational, (index, *coefficients) of a real root, or None."""
    if z3.is_algebraic_value(value):
        return fmpq(value.index() - 1), *(fmpq(c.as_string()) for c in value.poly())
    return (
        fmpq(value.as_string()) if z3.is_int_value(value) or z3.is_rational_value(value) else None
    )
