"""What a fit reads from its rows before it grows a tree: weights, a number of cuts, a box."""

import warnings
from typing import Any

import numpy as np
from sklearn.utils.validation import _check_sample_weight

from rtree._arguments import Floats
from rtree._memory import require_memory
from rtree.partition import BYTES_PER_CUT, GROWING_BYTES_PER_CUT, kernel, read_only

_BYTES_PER_TREE = 2000  # The Python objects around a tree's arrays.


def check_weights(sample_weight: Any, X: Floats) -> Floats | None:
    if sample_weight is None:
        return None
    weights = _check_sample_weight(sample_weight, X, dtype=np.float64, ensure_non_negative=True)
    with np.errstate(over="ignore"):
        total = weights.sum()
    if not 0 < total < 1e308:
        raise ValueError(f"sample_weight must have a sum above zero and below 1e308; got {total}.")
    return weights


def auto_cuts(n_rows: int, weights: Floats | None) -> int:
    """floor(m^(2/3)), where a weight counts as repeats unless the weights are small."""
    if weights is None:
        return _two_thirds_power(n_rows)
    n_rows = int(np.count_nonzero(weights))
    by_rows = _two_thirds_power(n_rows)
    n_cuts = max(by_rows, _two_thirds_power(round(weights.sum())))
    # Whole weights may well be counts, so they pass until they ask for more cuts than rows.
    if n_cuts > 2 * by_rows and (n_cuts > n_rows or (weights % 1).any()):
        warnings.warn(
            f"n_cuts='auto' counts a weight as that many rows, so sample_weight raises it from "
            f"{by_rows} to {n_cuts} cuts for {n_rows} rows. If the weights are not counts, "
            "divide them by their mean. To silence this, give n_cuts.",
            stacklevel=5,  # The caller of `fit`.
        )
    return n_cuts


def _two_thirds_power(m: int) -> int:
    nearest = round(m ** (2 / 3))
    return nearest if nearest**3 <= m**2 else nearest - 1


def require_room(n_trees: int, n_cuts: int, n_classes: int | None, dim: int) -> None:
    per_cell = BYTES_PER_CUT + 16 * (n_classes or 2)  # The totals, before and after a batch.
    per_tree = (n_cuts + 1) * per_cell + 16 * dim + _BYTES_PER_TREE
    require_memory(
        n_trees * per_tree + n_cuts * GROWING_BYTES_PER_CUT,
        f"Fitting {n_trees} tree(s) with n_cuts={n_cuts}"
        + (f" to {n_classes} classes" if n_classes else ""),
    )


def bounding_box(X: Floats, weights: Floats | None) -> Floats:
    """The least box, of shape (2, d), that holds the rows of positive weight."""
    return _extremes(X, read_only(np.ones(len(X), bool) if weights is None else weights > 0))


@kernel
def _extremes(X: Floats, counted: np.ndarray) -> Floats:
    box = np.empty((2, X.shape[1]))
    for axis in range(X.shape[1]):
        box[0, axis], box[1, axis] = np.inf, -np.inf
    for row in range(len(X)):
        for axis in range(X.shape[1]):
            value = X[row, axis]
            # A new extreme is rare, so this branch is cheaper than taking min and max.
            if (value < box[0, axis] or value > box[1, axis]) and counted[row]:
                box[0, axis], box[1, axis] = min(box[0, axis], value), max(box[1, axis], value)
    return box
