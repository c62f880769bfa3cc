"""Exercises that mark themselves.

Each of `find`, `smallest`, `largest`, `false_step`, `predict` and `proof` poses an `Exercise`,
whose ``mark`` judges an answer. None stores a key: the checker or a simulation decides.
`solution` folds a solution's output.
"""

import rtree_book

from ._exercise import Exercise
from ._false_step import false_step
from ._mark import Mark
from ._prediction import predict
from ._proof import proof
from ._solution import solution
from ._values import find, largest, smallest

__all__ = [
    "Exercise",
    "Mark",
    "false_step",
    "find",
    "largest",
    "predict",
    "proof",
    "smallest",
    "solution",
]
