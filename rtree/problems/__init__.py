"""Classification problems on the unit cube whose Bayes risk is known."""

import rtree_book

from rtree.problems._atoms import atoms
from rtree.problems._catalogue import (
    checkerboard,
    curved_boundary,
    ramp,
    skewed_ramp,
    wave,
    with_irrelevant_features,
)
from rtree.problems._custom import custom
from rtree.problems._problem import Problem

__all__ = [
    "Problem",
    "atoms",
    "checkerboard",
    "curved_boundary",
    "custom",
    "ramp",
    "skewed_ramp",
    "wave",
    "with_irrelevant_features",
]
