"""One tree's excess risk by importance sampling, with weights that are bounded.

The excess is the sum of two parts:

bias
    what the tree would lose if each cell predicted its better label;
noise
    the sum over cells of mass * margin * P(the vote picks the worse label),
    where margin = |2 eta_bar - 1|.

For a large tree both come from rare cells. Each part is at most some product over the cuts, whose
mean is known exactly. Drawing cells in proportion to that product leaves a ratio in [0, 1] to
average, so a finite-sample interval applies and its width scales with the product's mean.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import gamma, poch

from rtree._arguments import Floats, Integers
from rtree.problems import Problem
from rtree.simulate._binomial import binomial
from rtree.simulate._cells import cells_of
from rtree.simulate._gaps import CutOrder, positive_uniforms, spread_over_axes
from rtree.simulate._growth import MAX_CUTS, Growth
from rtree.simulate._losses import pointwise_excess

_POWERS = np.linspace(0, 0.5, 11).tolist()
_NEVER = float(MAX_CUTS) ** -2  # a rate at which the next cut comes after any n_cuts


@dataclass(frozen=True)
class ReweightedTree:
    """Independent, unbiased draws of one tree's excess risk, each in [0, ceiling]."""

    problem: Problem
    n_train: int
    n_cuts: int

    @property
    def ceiling(self) -> float:
        """The largest value that a draw can take."""
        return self._bias_ceiling + self._noise_ceiling(self._power)

    def __call__(self, size: int, rng: np.random.Generator) -> tuple[Floats]:
        bias = self._ramp_bias if self.problem._is_ramp else self._plain_bias
        return (bias(size, rng) + self._noise(size, rng),)

    @property
    def _ramp_tilt(self) -> float:
        return 1 - 1 / (2 * self.problem.dim)

    @property
    def _bias_ceiling(self) -> float:
        return depth_pgf(self._ramp_tilt, self.n_cuts) / 4 if self.problem._is_ramp else 1.0

    def _plain_bias(self, size: int, rng: np.random.Generator) -> Floats:
        cells = cells_of(self.problem._points(size, rng), Growth("uniform", self.n_cuts), rng)
        eta_bar = self.problem._cell_mean(cells.x - cells.gap_below, cells.sides)
        return pointwise_excess(self.problem._eta(cells.x), eta_bar > 0.5)

    def _ramp_bias(self, size: int, rng: np.random.Generator) -> Floats:
        """The ramp's bias is E min(a, b)^2, for the gaps a and b around x[0] = 1/2.

        A cut on that axis multiplies ab by an independent uniform. In proportion to ab, such
        cuts are half as likely, and the factor has density 2u. The ratio left is min / max.
        """
        depths = tilted_depths(self._ramp_tilt, self.n_cuts, size, rng)
        order = CutOrder(rng.binomial(depths, 1 / (2 * self.problem.dim - 1)))
        ratio = np.ones(size)  # of the shorter gap to the longer
        for n in order.rounds():
            shorter_is_cut = rng.random(n) * (1 + ratio[:n]) < ratio[:n]
            factor = np.sqrt(positive_uniforms(n, rng))
            changed = ratio[:n] * np.where(shorter_is_cut, factor, 1 / factor)
            ratio[:n] = np.minimum(changed, 1 / changed)
        return self._bias_ceiling * order.restore(ratio)

    @cached_property
    def _power(self) -> float:
        return min(_POWERS, key=self._noise_ceiling) if self.n_train else 0.0

    def _noise_ceiling(self, power: float) -> float:
        """Since margin * exp(-t margin^2 / 2) <= (e t)^-power for any power in [0, 1/2]."""
        per_cell = self.problem._max_density ** (1 - power) / (math.e * self.n_train) ** power
        return per_cell * depth_pgf(2 / (2 - power), self.n_cuts)

    def _noise(self, size: int, rng: np.random.Generator) -> Floats:
        """Draw a cell in proportion to volume^(1 - power), and weigh its noise to match."""
        low, sides = _tilted_cells(self._power, self.n_cuts, self.problem.dim, size, rng)
        mass = np.minimum(self.problem._cell_mass(low, sides), 1)
        lead = np.clip(2 * self.problem._cell_mean(low, sides) - 1, -1, 1)
        weight = depth_pgf(2 / (2 - self._power), self.n_cuts)
        weight /= sides.prod(axis=1) ** (1 - self._power)
        return weight * mass * np.abs(lead) * wrong_vote(self.n_train, mass, lead, rng)


def depth_pgf(z: float, n_cuts: int) -> float:
    """Return G_k(z) = E z^T, as a float."""
    return float(poch(n_cuts + 1.0, z - 1) / gamma(z))


def tilted_depths(z: float, n_cuts: int, size: int, rng: np.random.Generator) -> Integers:
    """Draw the depth T in proportion to z^T, under which step i cuts with chance z / (i - 1 + z).

    After a cut at step i the cell survives w more steps with probability E B^w, for
    B ~ Beta(i, z). So the wait is geometric given B.
    """
    depths = np.zeros(size, dtype=np.int64)
    active = np.arange(size if n_cuts else 0)
    step = np.ones(active.size)
    while active.size:
        depths[active] += 1
        rate = np.log1p(rng.standard_gamma(z, active.size) / rng.standard_gamma(step))
        step += np.floor(rng.standard_exponential(active.size) / np.maximum(rate, _NEVER)) + 1
        unfinished = step <= float(n_cuts)
        active, step = active[unfinished], step[unfinished]
    return depths


def _tilted_cells(
    power: float, n_cuts: int, dim: int, size: int, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Each cut keeps either end, and a share of the side with density (2 - power) u^(1 - power)."""
    depths = tilted_depths(2 / (2 - power), n_cuts, size, rng)
    order = CutOrder(spread_over_axes(depths, dim, rng))
    low, sides = np.zeros(size * dim), np.ones(size * dim)
    for n in order.rounds():
        kept = sides[:n] * positive_uniforms(n, rng) ** (1 / (2 - power))
        low[:n] += (sides[:n] - kept) * rng.integers(2, size=n, dtype=np.bool_)
        sides[:n] = kept
    return order.restore(low), order.restore(sides)


def wrong_vote(n_train: int, mass: Floats, lead: Floats, rng: np.random.Generator) -> Floats:
    """Estimate, without bias, the chance that a cell votes for its worse label.

    `lead` is 2 eta_bar - 1. The data are tilted until the labels are fair coins. The weight is
    Chernoff's bound, at most exp(-n_train mass lead^2 / 2), times a factor in [0, 1].
    """
    margin = np.abs(lead)
    overlap = np.sqrt((1 - margin) * (1 + margin))
    lost = mass * margin**2 / (1 + overlap)  # mass * (1 - overlap), without the cancellation
    lost = np.minimum(lost, np.nextafter(1, 0))
    voters = binomial(n_train, mass * overlap / (1 - lost), rng)
    majority = np.abs(2 * binomial(voters, 0.5, rng) - voters)
    log_odds = np.arctanh(np.minimum(margin, np.nextafter(1, 0)))
    # A majority falls on the worse side half of the time. A tie predicts 0.
    factor = np.where(majority > 0, np.exp(-majority * log_odds) / 2, lead > 0)
    return np.exp(n_train * np.log1p(-lost)) * factor
