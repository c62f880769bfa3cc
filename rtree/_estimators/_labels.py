"""Turn labels of any type into class numbers."""

import reprlib

import numpy as np
from sklearn.utils.multiclass import check_classification_targets


def encode_labels(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes, and each label's position among them."""
    if y.dtype.kind in "biu" and y.min() >= 0 and y.max() < len(y) // 2:
        # The usual labels, a few small integers, need no sorting and cannot be a regression target.
        codes = y.astype(np.intp, copy=False)
        present = np.bincount(codes) > 0
        positions = codes if present.all() else (np.cumsum(present) - 1)[codes]
        return np.flatnonzero(present).astype(y.dtype), positions
    check_classification_targets(y)
    classes = np.unique(y)
    return classes, np.searchsorted(classes, y)


def find_labels(y: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Each label's position among the sorted `classes`, which must hold it."""
    try:
        positions = np.searchsorted(classes, y)
        unknown = y[classes.take(positions, mode="clip") != y]
    except (TypeError, ValueError):  # The labels and the classes cannot even be compared.
        unknown = y
    if len(unknown):
        raise ValueError(
            f"y has the label {unknown[:1].tolist()[0]!r}, which is not among the classes "
            f"{reprlib.repr(classes.tolist())}."
        )
    return positions
