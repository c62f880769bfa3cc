"""The built-in problems, with closed forms for the Bayes risk and for a cell's mean of eta."""

import math

import numpy as np

from rtree._arguments import MAX_DIM, Floats, real_number, whole_number
from rtree.problems._problem import MAX_CLASSES, Problem

_MAX_REPETITIONS = 10**6


def ramp(dim: int, *, n_classes: int = 2) -> Problem:
    """X uniform on the cube and eta(x) = x[0]. The Bayes risk is 1/4.

    Parameters
    ----------
    dim : int
        The dimension. Only the first coordinate bears on the label.
    n_classes : int, default=2
        With C classes, class c has the chance max(0, 1 - abs((C - 1) x[0] - c)): a ramp from each
        class to the next. The Bayes risk is still 1/4.

    Examples
    --------
    >>> ramp(2).eta([[0.3, 0.9]]), ramp(2).bayes_risk
    (array([0.3]), 0.25)
    >>> ramp(1, n_classes=3).eta([[0.125], [0.75]])
    array([[0.75, 0.25, 0.  ],
           [0.  , 0.5 , 0.5 ]])
    """
    n_classes = whole_number("n_classes", n_classes, 2, MAX_CLASSES)
    if n_classes > 2:
        return _Ramps(dim, n_classes)
    return _Ramp(dim, f"ramp({dim})")


def skewed_ramp(dim: int) -> Problem:
    """The ramp with a non-uniform X: x[0] has density 2 x[0]. The Bayes risk is 1/4.

    Parameters
    ----------
    dim : int
        The dimension. The other coordinates are uniform and independent.

    Examples
    --------
    >>> skewed_ramp(1).cell_mass([[0.0]], [[0.5]])
    array([0.25])
    """
    return _SkewedRamp(dim, f"skewed_ramp({dim})")


def wave(dim: int, frequency: int = 1) -> Problem:
    """X uniform and eta(x) = (1 + sin(2 pi frequency sum(x))) / 2, a smooth diagonal wave.

    The Bayes risk is 1/2 - 1/pi, because sum(X) is uniform modulo 1.

    Parameters
    ----------
    dim : int
        The dimension. Every coordinate bears on the label.
    frequency : int, default=1
        The number of periods along each edge of the cube.

    Examples
    --------
    >>> round(wave(2).bayes_risk, 4)
    0.1817
    """
    return _Wave(dim, whole_number("frequency", frequency, 1, _MAX_REPETITIONS))


def checkerboard(dim: int = 2, n_squares: int = 4, noise: float = 0.1) -> Problem:
    """X uniform, and eta alternates between 1 - noise and noise. The Bayes risk is `noise`.

    Parameters
    ----------
    dim : int, default=2
        The dimension. Every coordinate bears on the label.
    n_squares : int, default=4
        The number of squares along each edge. The square at the origin favours the label 1.
    noise : float in [0, 1/2], default=0.1
        The chance that a label disagrees with its square.

    Examples
    --------
    >>> checkerboard(2, n_squares=2).bayes_rule([[0.1, 0.1], [0.1, 0.9]])
    array([1, 0])
    """
    n_squares = whole_number("n_squares", n_squares, 1, _MAX_REPETITIONS)
    return _Checkerboard(dim, n_squares, real_number("noise", noise, 0, 0.5))


def curved_boundary(dim: int = 2) -> Problem:
    """X uniform, and the Bayes boundary is the parabola x[1] = q = 1/4 + 2 (x[0] - 1/2)^2.

    Here eta(x) = 1/2 + (2/3) (x[1] - q), and the Bayes risk is 113/360.

    Parameters
    ----------
    dim : int, default=2
        The dimension, at least 2. Only the first two coordinates bear on the label.

    Examples
    --------
    >>> curved_boundary().eta([[0.5, 0.25], [0.5, 1.0]])
    array([0.5, 1. ])
    """
    return _CurvedBoundary(whole_number("dim", dim, 2), f"curved_boundary({dim})")


def with_irrelevant_features(problem: Problem, n_irrelevant: int) -> Problem:
    """Append uniform coordinates that say nothing about the label. The Bayes risk is unchanged.

    Parameters
    ----------
    problem : Problem
        The problem that the leading coordinates follow.
    n_irrelevant : int
        How many coordinates to append.

    Examples
    --------
    >>> with_irrelevant_features(checkerboard(2), 8).dim
    10
    """
    if not isinstance(problem, Problem):
        raise TypeError(f"problem must be a Problem, not {type(problem).__name__}")
    return _Padded(problem, whole_number("n_irrelevant", n_irrelevant, 0, MAX_DIM - problem.dim))


class _Ramp(Problem):
    bayes_risk = 0.25
    lipschitz = 1.0
    _is_ramp = True

    def _eta(self, X: Floats) -> Floats:
        return X[:, 0].copy()

    def _cell_mean(self, low: Floats, sides: Floats) -> Floats:
        return low[:, 0] + sides[:, 0] / 2


class _Ramps(Problem):
    bayes_risk = 0.25
    knows_cells = False

    def __init__(self, dim: int, n_classes: int) -> None:
        super().__init__(dim, f"ramp({dim}, n_classes={n_classes})")
        self.n_classes = n_classes
        self.lipschitz = n_classes - 1.0

    def _eta(self, X: Floats) -> Floats:
        return np.maximum(0, 1 - abs((self.n_classes - 1) * X[:, :1] - np.arange(self.n_classes)))


class _SkewedRamp(Problem):
    bayes_risk = 0.25
    lipschitz = 1.0
    _max_density = 2.0

    def _eta(self, X: Floats) -> Floats:
        return X[:, 0].copy()

    def _points(self, n: int, rng: np.random.Generator) -> Floats:
        X = rng.random((n, self.dim))
        X[:, 0] = np.sqrt(X[:, 0])
        return X

    def _cell_mass(self, low: Floats, sides: Floats) -> Floats:
        return (2 * low[:, 0] + sides[:, 0]) * sides.prod(axis=1)

    def _cell_mean(self, low: Floats, sides: Floats) -> Floats:
        side = sides[:, 0]
        centre = low[:, 0] + side / 2
        return centre + side * (side / centre) / 12


class _Wave(Problem):
    bayes_risk = 0.5 - 1 / math.pi

    def __init__(self, dim: int, frequency: int) -> None:
        super().__init__(dim, f"wave({dim}, frequency={frequency})")
        self._frequency = frequency
        self.lipschitz = math.pi * frequency * math.sqrt(self.dim)

    def _sine(self, X: Floats) -> Floats:
        return np.sin(2 * np.pi * self._frequency * X.sum(axis=1))

    def _eta(self, X: Floats) -> Floats:
        return (1 + self._sine(X)) / 2

    def _cell_mean(self, low: Floats, sides: Floats) -> Floats:
        damping = np.sinc(self._frequency * sides).prod(axis=1)
        return (1 + damping * self._sine(low + sides / 2)) / 2


class _Checkerboard(Problem):
    def __init__(self, dim: int, n_squares: int, noise: float) -> None:
        super().__init__(dim, f"checkerboard({dim}, n_squares={n_squares}, noise={noise})")
        self._n_squares = n_squares
        self._noise = noise

    @property
    def bayes_risk(self) -> float:
        return self._noise

    def _square(self, X: Floats) -> Floats:
        return np.minimum(np.floor(self._n_squares * X), self._n_squares - 1)

    def _eta_of_colours(self, colours: Floats) -> Floats:
        return 0.5 + (0.5 - self._noise) * colours.prod(axis=1)

    def _eta(self, X: Floats) -> Floats:
        return self._eta_of_colours(1 - 2 * (self._square(X) % 2))

    def _cell_mean(self, low: Floats, sides: Floats) -> Floats:
        first, last = self._square(low), self._square(low + sides)
        start, stop = self._n_squares * low, self._n_squares * (low + sides)
        # A triangle wave is the integral of the colour, +1 or -1, along one axis.
        integral = np.abs(start % 2 - 1) - np.abs(stop % 2 - 1)
        crosses = (last > first) & (stop > start)
        colours = np.divide(integral, stop - start, out=1 - 2 * (first % 2), where=crosses)
        return self._eta_of_colours(np.clip(colours, -1, 1))


class _CurvedBoundary(Problem):
    bayes_risk = 113 / 360
    lipschitz = 2 * math.sqrt(5) / 3

    def _eta(self, X: Floats) -> Floats:
        parabola = 0.25 + 2 * (X[:, 0] - 0.5) ** 2
        return 0.5 + (X[:, 1] - parabola) / 1.5

    def _cell_mean(self, low: Floats, sides: Floats) -> Floats:
        return self._eta(low + sides / 2) - sides[:, 0] ** 2 / 9


class _Padded(Problem):
    def __init__(self, inner: Problem, n_irrelevant: int) -> None:
        description = f"with_irrelevant_features({inner!r}, {n_irrelevant})"
        super().__init__(inner.dim + n_irrelevant, description)
        self._inner = inner
        self.n_classes = inner.n_classes
        self.lipschitz = inner.lipschitz
        self.knows_cells = inner.knows_cells
        self._max_density = inner._max_density
        self._is_ramp = inner._is_ramp

    @property
    def bayes_risk(self) -> float:
        return self._inner.bayes_risk

    @property
    def bayes_risk_error(self) -> float:
        return self._inner.bayes_risk_error

    def _eta(self, X: Floats) -> Floats:
        return self._inner._eta(X[:, : self._inner.dim])

    def _points(self, n: int, rng: np.random.Generator) -> Floats:
        relevant = self._inner._points(n, rng)
        return np.hstack([relevant, rng.random((n, self.dim - self._inner.dim))])

    def _cell_mass(self, low: Floats, sides: Floats) -> Floats:
        d = self._inner.dim
        return self._inner._cell_mass(low[:, :d], sides[:, :d]) * sides[:, d:].prod(axis=1)

    def _cell_mean(self, low: Floats, sides: Floats) -> Floats:
        d = self._inner.dim
        return self._inner._cell_mean(low[:, :d], sides[:, :d])
