"""Checks that stand between a caller and the kernels, which trust what they are given."""

from typing import Any, cast

import numpy as np

from rtree._arguments import ArgumentError, finite_array, whole_number
from rtree._memory import require_memory
from rtree.partition._kernels import MAX_CUTS, Floats, Nodes

BYTES_PER_CUT = 48  # Two nodes of 20 bytes, and a fraction.
GROWING_BYTES_PER_CUT = 72  # Three draws and the working arrays, freed once the tree is grown.


def check_n_cuts(value: Any) -> int:
    n_cuts = whole_number("n_cuts", value, 0)
    require_memory(n_cuts * (BYTES_PER_CUT + GROWING_BYTES_PER_CUT), f"n_cuts={n_cuts}")
    if n_cuts > MAX_CUTS:
        raise ArgumentError(f"n_cuts={n_cuts} is above the limit of {MAX_CUTS}.")
    return n_cuts


def check_box(box: Any, dim: int) -> Floats:
    """The box as a new array of shape (2, dim): its lower corner, then its upper corner."""
    corners = np.empty((2, dim))
    try:
        low, high = box
        corners[0], corners[1] = finite_array("box", low), finite_array("box", high)
    except (TypeError, ValueError):
        raise ArgumentError(
            f"box must be a pair (low, high), each a finite number or {dim} of them, "
            f"one for each feature; got {box!r}."
        ) from None
    if (corners[0] > corners[1]).any():
        raise ArgumentError(f"box must have low <= high on every axis; got {box!r}.")
    return corners


def read_only(array: np.ndarray) -> np.ndarray:
    """A read-only, contiguous view, so that one compiled version of a kernel serves all input."""
    view = np.require(array, requirements=("C", "A", "E")).view()
    view.flags.writeable = False
    return view


def frozen(tree: Nodes) -> Nodes:
    return Nodes._make(read_only(array) for array in cast(tuple[np.ndarray, ...], tree))


def is_array(value: Any, dtype: type, shape: tuple[int, ...]) -> bool:
    return isinstance(value, np.ndarray) and value.dtype == dtype and value.shape == shape


def check_format(state: dict[str, Any], newest: int, name: str) -> dict[str, Any]:
    """A pickled state without its format version, which must be from 1 to `newest`."""
    state = dict(state)
    found = state.pop("format", None)
    if found not in range(1, newest + 1):
        raise ValueError(
            f"This {name} was pickled in format {found!r}, but this version of rtree reads up to "
            f"format {newest}. Load it with the version that saved it, or build it again."
        )
    return state
