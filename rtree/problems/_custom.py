"""A problem made from a reader's own eta."""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from rtree._arguments import Floats, finite_array, in_unit_cube, real_number, whole_number
from rtree.problems._problem import (
    MAX_CLASSES,
    Problem,
    pointwise_bayes_risk,
    require_probabilities,
)

_Eta = Callable[[Floats], ArrayLike]
_Sampler = Callable[[int, np.random.Generator], ArrayLike]

_RISK_COORDINATES = 2**22  # points times dim, so that the cost does not grow with dim
_RISK_BATCHES = 64
_RISK_ALPHA = 1e-8


def custom(
    eta: _Eta,
    dim: int,
    *,
    sample_points: _Sampler | None = None,
    bayes_risk: float | None = None,
    n_classes: int = 2,
) -> Problem:
    """Make a problem from your own eta, and optionally your own law of X.

    Parameters
    ----------
    eta : callable
        Maps points of shape (n, dim) to probabilities of shape (n,); with more than two classes,
        of shape (n, n_classes), each row adding up to 1.
    dim : int
        The dimension of the cube.
    sample_points : callable, optional
        ``sample_points(n, rng)`` returns n independent points of the cube, of shape (n, dim),
        drawn with the `numpy.random.Generator` rng. By default X is uniform.
    bayes_risk : float, optional
        The exact Bayes risk, if you know it. Otherwise it is estimated on first use, and is within
        ``bayes_risk_error`` of the truth except with probability 1e-8.
    n_classes : int, default=2
        The number of classes.

    Examples
    --------
    >>> step = custom(lambda X: np.where(X[:, 0] < 0.5, 0.1, 0.7), dim=1)
    >>> round(step.bayes_risk, 2), step.bayes_risk_error < 0.001
    (0.2, True)
    """
    if not callable(eta):
        raise TypeError(f"eta must be a function of X, not {type(eta).__name__}")
    if sample_points is not None and not callable(sample_points):
        raise TypeError(f"sample_points must be a function, not {type(sample_points).__name__}")
    n_classes = whole_number("n_classes", n_classes, 2, MAX_CLASSES)
    if bayes_risk is not None:
        bayes_risk = real_number("bayes_risk", bayes_risk, 0, (n_classes - 1) / n_classes)
    problem = _Custom(eta, dim, sample_points, bayes_risk, n_classes)
    # Fail here, where the mistake is, and not inside a worker. With dim + 1 rows,
    # an eta that confuses rows and columns returns the wrong shape.
    problem.sample(min(problem.dim + 1, 16), seed=0)
    return problem


class _Custom(Problem):
    knows_cells = False

    def __init__(
        self, eta: _Eta, dim: int, sampler: _Sampler | None, risk: float | None, n_classes: int
    ) -> None:
        super().__init__(dim, f"custom({getattr(eta, '__name__', 'eta')}, dim={dim})")
        self.n_classes = n_classes
        self._function = eta
        self._sampler = sampler
        self._given_risk = risk

    @property
    def bayes_risk(self) -> float:
        return self._risk_and_error[0]

    @property
    def bayes_risk_error(self) -> float:
        return self._risk_and_error[1]

    @cached_property
    def _risk_and_error(self) -> tuple[float, float]:
        if self._given_risk is not None:
            return self._given_risk, 0.0
        rng = np.random.default_rng(0)
        batch = max(16, _RISK_COORDINATES // (_RISK_BATCHES * self.dim))
        etas = (self._eta(self._points(batch, rng)) for _ in range(_RISK_BATCHES))
        risks = np.concatenate([pointwise_bayes_risk(eta) for eta in etas])
        # The empirical Bernstein bound, on both sides, for values in [0, largest].
        largest = 1 - 1 / self.n_classes
        n, log_odds = risks.size, math.log(4 / _RISK_ALPHA)
        error = math.sqrt(2 * risks.var(ddof=1) * log_odds / n)
        error += 7 * largest * log_odds / (3 * (n - 1))
        return float(risks.mean()), error

    def _eta(self, X: Floats) -> Floats:
        points = X.view()
        points.flags.writeable = False  # an eta that wrote to X would change the training data
        values = finite_array("eta(X)", self._function(points))
        many = self.n_classes > 2
        if values.shape != ((len(X), self.n_classes) if many else (len(X),)):
            each = f"{self.n_classes} probabilities" if many else "one probability"
            raise ValueError(
                f"with n_classes={self.n_classes}, eta must return {each} per row: "
                f"for X of shape {X.shape} it returned shape {values.shape}"
            )
        require_probabilities("eta must return", values, rows_add_to_one=many)
        return values.copy()

    def _points(self, n: int, rng: np.random.Generator) -> Floats:
        if self._sampler is None:
            return super()._points(n, rng)
        X = in_unit_cube("sample_points(n, rng)", self._sampler(n, rng))
        if X.shape != (n, self.dim):
            raise ValueError(f"sample_points must return shape {(n, self.dim)}, got {X.shape}")
        return np.ascontiguousarray(X)
