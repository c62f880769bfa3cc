"""Argument checks that the workbench's functions share."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rtree._arguments import in_unit_cube, whole_number

MAX_CUTS = 10**5
MAX_NUMBERS = 10**7  # in any one array


def check_fits(name: str, rows: int, dim: int) -> None:
    if rows * dim > MAX_NUMBERS:
        raise ValueError(
            f"{name} times the dimension must be at most {MAX_NUMBERS:,} on the workbench, "
            f"got {rows * dim:,}"
        )


def checked_shape(n_cuts: int, dim: int) -> tuple[int, int]:
    n_cuts, dim = whole_number("n_cuts", n_cuts, 0, MAX_CUTS), whole_number("dim", dim, 1)
    check_fits("n_cuts + 1", n_cuts + 1, dim)
    return n_cuts, dim


def check_rule(rule: object, name: str = "rule") -> None:
    if not callable(rule):
        raise TypeError(f"{name} must be a function rule(tree, rng), got {rule!r}")


def checked_points(name: str, points: ArrayLike, dim: int, ndim: int) -> NDArray[np.float64]:
    array = in_unit_cube(name, points)
    if array.ndim != ndim or array.shape[-1] != dim:
        expected = f"({dim},)" if ndim == 1 else f"(n, {dim})"
        raise ValueError(f"{name} must have shape {expected}, got {array.shape}")
    return array
