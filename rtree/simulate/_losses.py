"""What an estimate of the classes' chances costs at each point. Every loss lies in [0, 1].

`eta` is as `Problem.eta` returns it, and `shares` has shape (n, n_classes).
"""

from collections.abc import Callable

import numpy as np

from rtree._arguments import Floats

Loss = Callable[[Floats, Floats], Floats]

_ROUNDING = 1e-12  # means over the trees that are this close are a tie


def pointwise_excess(eta: Floats, prediction: np.ndarray) -> Floats:
    """Return what predicting `prediction` costs at each point, beyond the Bayes rule's loss."""
    if eta.ndim == 1:
        return np.abs(2 * eta - 1) * (prediction != (eta > 0.5))
    return eta.max(axis=1) - eta[np.arange(len(eta)), prediction]


def excess_loss(eta: Floats, shares: Floats) -> Floats:
    """Return the excess of predicting the class with the greatest share, the first in a tie."""
    greatest = shares >= shares.max(axis=1, keepdims=True) - _ROUNDING
    return pointwise_excess(eta, greatest.argmax(axis=1))


def squared_loss(eta: Floats, shares: Floats) -> Floats:
    """Return half the squared distance, which with two classes is the error of either share."""
    if eta.ndim == 1:
        return (shares[:, 1] - eta) ** 2
    return np.minimum(((shares - eta) ** 2).sum(axis=1) / 2, 1)
