"""Simulate random trees at any scale, and estimate with intervals that can be trusted."""

from typing import TYPE_CHECKING, Any

import rtree_book

# A name imported as itself is not public, but the library's other parts may use it.
from rtree.simulate._cells import CellSample, sample_cells
from rtree.simulate._cells import cells_of_rule as cells_of_rule
from rtree.simulate._estimate import Estimate
from rtree.simulate._intervals import mean, probability, variance
from rtree.simulate._intervals import normal_margin as normal_margin
from rtree.simulate._losses import excess_loss as excess_loss
from rtree.simulate._risk import excess_risk, squared_error
from rtree.simulate._risk import normal_ends as normal_ends
from rtree.simulate._risk import suits_normal_interval as suits_normal_interval
from rtree.simulate._votes import VoteSample, sample_votes
from rtree.simulate._voting import checked_voting as checked_voting
from rtree.simulate._voting import class_shares as class_shares

if TYPE_CHECKING:
    from rtree.simulate._confirm import Confirmation, ConfirmationError, confirm

__all__ = [
    "CellSample",
    "Confirmation",
    "ConfirmationError",
    "Estimate",
    "VoteSample",
    "confirm",
    "excess_risk",
    "mean",
    "probability",
    "sample_cells",
    "sample_votes",
    "squared_error",
    "variance",
]


def __getattr__(name: str) -> Any:
    # Confirmation needs the checker, which a sampler, and each of its workers, can do without.
    if name not in __all__:
        raise AttributeError(f"module 'rtree.simulate' has no attribute {name!r}")
    from rtree.simulate import _confirm

    return getattr(_confirm, name)


def __dir__() -> list[str]:
    return list(__all__)
