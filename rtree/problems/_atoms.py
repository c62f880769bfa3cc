"""A problem whose X takes finitely many values."""

import math

import numpy as np
from numpy.typing import ArrayLike

from rtree._arguments import Floats, finite_array, in_unit_cube
from rtree.problems._problem import (
    MAX_CLASSES,
    Problem,
    pointwise_bayes_risk,
    require_probabilities,
)


def atoms(points: ArrayLike, chances: ArrayLike, eta: ArrayLike) -> Problem:
    """X takes one of n values, so the Bayes risk is a finite sum, with any number of classes.

    Parameters
    ----------
    points : array of shape (n, dim), or (n,) on the line
        Distinct points of the unit cube.
    chances : array of shape (n,)
        The chance of each point. They add up to 1.
    eta : array of shape (n,) or (n, n_classes)
        At each point, the chance of the label 1, or of each class. Elsewhere eta has no value.

    Examples
    --------
    >>> problem = atoms([0, 1], [0.5, 0.5], [[0.5, 0.25, 0.25], [0, 0, 1]])
    >>> problem.n_classes, problem.bayes_risk
    (3, 0.25)
    """
    places = in_unit_cube("points", points)
    if places.ndim not in (1, 2) or not places.size:
        raise ValueError(f"points must have shape (n, dim) or (n,), got {places.shape}")
    n = len(places)
    places = places.reshape(n, -1)
    if len(np.unique(_keys(places))) < n:
        raise ValueError("points must be distinct")
    masses, table = finite_array("chances", chances), finite_array("eta", eta)
    if masses.shape != (n,):
        raise ValueError(f"chances must have shape ({n},), one for each point, got {masses.shape}")
    require_probabilities("chances must be", masses, rows_add_to_one=True)
    by_class = table.ndim == 2 and len(table) == n and 2 <= table.shape[1] <= MAX_CLASSES
    if table.shape != (n,) and not by_class:
        raise ValueError(
            f"eta must have shape ({n},), or ({n}, n_classes) with 2 to {MAX_CLASSES} classes, "
            f"got {table.shape}"
        )
    require_probabilities("eta must be", table, rows_add_to_one=by_class)
    return _Atoms(places, masses, table[:, 1] if table.shape == (n, 2) else table)


class _Atoms(Problem):
    knows_cells = False

    def __init__(self, places: Floats, chances: Floats, table: Floats) -> None:
        super().__init__(places.shape[1], f"atoms({len(places)} points, dim={places.shape[1]})")
        self.n_classes = 2 if table.ndim == 1 else table.shape[1]
        order = np.argsort(_keys(places))
        self._places, self._table = places[order], table[order]
        self._chances = chances[order] / math.fsum(chances)

    @property
    def bayes_risk(self) -> float:
        return math.fsum(self._chances * pointwise_bayes_risk(self._table))

    def _points(self, n: int, rng: np.random.Generator) -> Floats:
        return self._places[rng.choice(len(self._places), n, p=self._chances)]

    def _eta(self, X: Floats) -> Floats:
        found = np.searchsorted(_keys(self._places)[:-1], _keys(X))
        if (strangers := X[(self._places[found] != X).any(axis=1)]).size:
            raise ValueError(f"X must hold only the problem's points, but has {strangers[0]}")
        return self._table[found]


def _keys(X: Floats) -> np.ndarray:
    """Each row as one value that sorts. Adding 0 turns -0.0 into 0.0, whose bytes differ."""
    return np.ascontiguousarray(X + 0.0).view(f"V{8 * X.shape[1]}").ravel()
