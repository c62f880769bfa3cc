"""The vote in one point's cell, drawn without making the training data."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from rtree._arguments import Floats, Integers, Seed, whole_number
from rtree._memory import require_memory
from rtree.problems import Problem
from rtree.simulate._binomial import binomial
from rtree.simulate._blocks import run_blocks
from rtree.simulate._cells import cells_of, cells_per_block
from rtree.simulate._growth import Growth, Rule, checked_growth
from rtree.simulate._losses import pointwise_excess

MAX_TRAIN = 10**18


@dataclass(frozen=True, eq=False, repr=False)
class VoteSample:
    """Independent draws of (X, tree, data), as `sample_votes` returns them. All are of shape (n,).

    Attributes
    ----------
    voters : array of int
        The number N(X) of training points in the cell of X.
    positives : array of int
        How many of them have the label 1.
    eta : array
        P(Y = 1 | X) at the point itself.
    eta_bar : array
        The mean of eta over the cell.
    diameter : array
        The length of the cell's diagonal.

    Examples
    --------
    >>> from rtree.problems import ramp
    >>> sample_votes(ramp(1), n_train=0, n_cuts=3, n_samples=2).eta_hat
    array([0.5, 0.5])
    """

    voters: Integers
    positives: Integers
    eta: Floats
    eta_bar: Floats
    diameter: Floats

    @property
    def eta_hat(self) -> Floats:
        """The share of voters with the label 1, or 1/2 in an empty cell."""
        return np.where(self.voters > 0, self.positives / np.maximum(self.voters, 1), 0.5)

    @property
    def eta_plus(self) -> Floats:
        """That share after half a vote for each label: (positives + 1/2) / (voters + 1)."""
        return (self.positives + 0.5) / (self.voters + 1)

    @property
    def prediction(self) -> Integers:
        """The tree's label: 1 if strictly more than half of the voters say 1, else 0."""
        return (2 * self.positives > self.voters).astype(np.int64)

    @property
    def excess(self) -> Floats:
        """``|2 eta - 1|`` where the tree differs from the Bayes rule, else 0."""
        return pointwise_excess(self.eta, self.prediction)

    def __repr__(self) -> str:
        return f"<VoteSample of {len(self.voters)} votes>"


def sample_votes(
    problem: Problem,
    *,
    n_train: int,
    n_cuts: int | None = None,
    n_samples: int,
    rule: Rule = "uniform",
    lifetime: float | None = None,
    seed: Seed = None,
    n_jobs: int | None = None,
) -> VoteSample:
    """Draw a test point, its cell in a fresh tree, and that cell's vote on fresh data.

    Given the cell, voters ~ Binomial(n_train, mass) and positives ~ Binomial(voters, eta_bar),
    so the cost does not depend on `n_train`.

    Parameters
    ----------
    problem : Problem
        One that knows its cells, as the built-in problems with a density and two classes do.
    n_train : int
        The size m of the training set, from 0 to 10**18.
    n_cuts : int
        The number k of cuts, from 0 to 10**100. Leave it out with a `lifetime`.
    n_samples : int
        The number n of independent draws.
    rule, lifetime
        As in `sample_cells`.
    seed : int or numpy.random.Generator, optional
        Makes the draws repeatable.
    n_jobs : int, optional
        The number of joblib workers. It does not change the result.

    Returns
    -------
    VoteSample
        Arrays of shape (n,). The mean of ``excess`` estimates the tree's excess risk.

    Examples
    --------
    >>> from rtree.problems import ramp
    >>> from rtree.simulate import probability
    >>> votes = sample_votes(ramp(1), n_train=1, n_cuts=1, n_samples=10_000, seed=0)
    >>> 1 / 3 in probability(votes.voters == 0)
    True
    """
    require_problem(problem, with_cells=True)
    n_train = whole_number("n_train", n_train, 0, MAX_TRAIN)
    growth = checked_growth(rule, n_cuts, lifetime, with_cells=True)
    n_samples = whole_number("n_samples", n_samples, 1)
    require_memory(64 * n_samples, "Drawing n_samples votes")
    draw = partial(draw_votes, problem, n_train, growth)
    block_size = cells_per_block(growth, problem.dim)
    return VoteSample(
        *run_blocks(draw, n_samples, block_size, seed=seed, n_jobs=n_jobs, description="votes")
    )


def require_problem(problem: Problem, *, with_cells: bool) -> None:
    """Raise unless `problem` is a problem, and knows its cells if that is needed."""
    if not isinstance(problem, Problem):
        raise TypeError(
            f"problem must come from rtree.problems, such as ramp(2), not {type(problem).__name__}"
        )
    if with_cells and not problem.knows_cells:
        raise ValueError(
            f"problem {problem!r} does not know the mass and mean of a cell, so it needs real "
            'data: use excess_risk or squared_error with method="data"'
        )


def draw_votes(
    problem: Problem, n_train: int, growth: Growth, size: int, rng: np.random.Generator
) -> tuple[np.ndarray, ...]:
    """Draw the fields of a `VoteSample`."""
    cells = cells_of(problem._points(size, rng), growth, rng)
    low = cells.x - cells.gap_below
    eta_bar = np.clip(problem._cell_mean(low, cells.sides), 0, 1)
    voters = binomial(n_train, problem._cell_mass(low, cells.sides), rng)
    return voters, binomial(voters, eta_bar, rng), problem._eta(cells.x), eta_bar, cells.diameter
