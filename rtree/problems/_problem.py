"""What every problem offers, and the hooks through which the simulations read it."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from rtree._arguments import (
    MAX_DIM,
    Floats,
    Integers,
    Seed,
    finite_array,
    generator,
    points,
    whole_number,
)
from rtree._memory import require_memory

_ROUNDING = 1e-12  # how far low + sides may pass 1 through rounding alone
_ROUNDING_OF_A_SUM = 1e-6  # admits probabilities computed in single precision
MAX_CLASSES = 1000


class Problem(ABC):
    """A law for a point X in the unit cube and its label Y in {0, ..., n_classes - 1}.

    Get one from `ramp` and its neighbours, or from `custom`.

    Attributes
    ----------
    dim : int
        The dimension d of the cube.
    n_classes : int
        With two classes eta is one number at each point; with more, one for each class.
    lipschitz : float or None
        A Euclidean Lipschitz constant of eta, or of each class's; None if none is known.
    knows_cells : bool
        Whether `cell_mass` and `cell_mean` exist. With them, one tree is simulated without data.

    Examples
    --------
    >>> from rtree.problems import ramp
    >>> X, y = ramp(2).sample(100, seed=0)
    >>> X.shape, y.shape
    ((100, 2), (100,))
    """

    n_classes: int = 2
    lipschitz: float | None = None
    knows_cells: bool = True
    # Bounds the weights of the reweighted sampler.
    _max_density: float = 1.0
    # X is uniform and eta(x) = x[0]: the one case with an exact sampler for the boundary.
    _is_ramp: bool = False

    def __init__(self, dim: int, description: str) -> None:
        self.dim = whole_number("dim", dim, 1, MAX_DIM)
        self._description = description

    def __repr__(self) -> str:
        return self._description

    @property
    @abstractmethod
    def bayes_risk(self) -> float:
        """The least risk of any classifier, R* = E[1 - max_c P(Y = c | X)]."""

    @property
    def bayes_risk_error(self) -> float:
        """A bound on the error of `bayes_risk`: zero where it comes from a formula."""
        return 0.0

    def eta(self, X: ArrayLike) -> Floats:
        """Return P(Y = 1 | X = x), of shape (n,), for each row x of `X`, of shape (n, dim).

        With more than two classes, return every P(Y = c | X = x), of shape (n, n_classes).
        """
        return self._eta(points("X", X, self.dim, unit_cube=True))

    def bayes_rule(self, X: ArrayLike) -> Integers:
        """Return the best label for each row of `X`: the likeliest, or the least of those."""
        eta = self.eta(X)
        return (eta > 0.5 if self.n_classes == 2 else eta.argmax(axis=1)).astype(np.int64)

    def sample(self, n: int, seed: Seed = None) -> tuple[Floats, Integers]:
        """Draw `n` independent examples: X of shape (n, dim) and y of shape (n,)."""
        n = whole_number("n", n, 0)
        require_memory(
            8 * n * (self.dim + 3 * self.n_classes), f"A sample of size n in dim={self.dim}"
        )
        rng = generator(seed)
        X = self._points(n, rng)
        return X, self._labels(self._eta(X), rng)

    def cell_mass(self, low: ArrayLike, sides: ArrayLike) -> Floats:
        """Return P(X in cell) for the cells from `low` to `low + sides`, both (n, dim).

        Cells are given by their sides because two corners would merge in floating point.
        """
        return self._cell_mass(*self._cells(low, sides))

    def cell_mean(self, low: ArrayLike, sides: ArrayLike) -> Floats:
        """Return eta-bar = P(Y = 1 | X in cell) for cells given as in `cell_mass`."""
        return np.clip(self._cell_mean(*self._cells(low, sides)), 0, 1)

    @abstractmethod
    def _eta(self, X: Floats) -> Floats: ...

    def _points(self, n: int, rng: np.random.Generator) -> Floats:
        return rng.random((n, self.dim))

    def _labels(self, eta: Floats, rng: np.random.Generator) -> Integers:
        draws = rng.random(len(eta))
        if self.n_classes == 2:
            return (draws < eta).astype(np.int64)
        return (draws[:, None] >= eta[:, :-1].cumsum(axis=1)).sum(axis=1, dtype=np.int64)

    def _cell_mass(self, low: Floats, sides: Floats) -> Floats:
        return sides.prod(axis=1)

    def _cell_mean(self, low: Floats, sides: Floats) -> Floats:
        raise NotImplementedError

    def _cells(self, low: ArrayLike, sides: ArrayLike) -> tuple[Floats, Floats]:
        if not self.knows_cells:
            raise ValueError(f"problem {self!r} does not know the mass and mean of a cell")
        low, sides = points("low", low, self.dim, unit_cube=True), finite_array("sides", sides)
        if sides.shape != low.shape:
            raise ValueError(f"sides must have the shape of low, {low.shape}, got {sides.shape}")
        if (sides <= 0).any() or (low + sides > 1 + _ROUNDING).any():
            raise ValueError("sides must be positive, and low + sides must lie in the unit cube")
        return low, sides


def pointwise_bayes_risk(eta: Floats) -> Floats:
    """Return the chance that the best label is wrong, at each point."""
    return np.minimum(eta, 1 - eta) if eta.ndim == 1 else 1 - eta.max(axis=1)


def require_probabilities(demand: str, values: Floats, *, rows_add_to_one: bool) -> None:
    """Raise, with a message that starts with `demand`, unless `values` are probabilities."""
    if (outside := values[(values < 0) | (values > 1)]).size:
        raise ValueError(f"{demand} probabilities in [0, 1], not {outside[0]}")
    if rows_add_to_one:
        totals = np.atleast_1d(values.sum(axis=-1))
        if (wrong := totals[abs(totals - 1) > _ROUNDING_OF_A_SUM]).size:
            raise ValueError(f"{demand} probabilities that add up to 1, not to {wrong[0]}")
