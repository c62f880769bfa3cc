"""The loss of a forest, or a tree, grown whole and fitted to real samples."""

from dataclasses import dataclass

import numpy as np

from rtree._arguments import Floats, Integers
from rtree._memory import require_memory
from rtree.partition import (
    BYTES_PER_CUT,
    GROWING_BYTES_PER_CUT,
    Partition,
    Tally,
    poll_uniform_trees,
)
from rtree.problems import Problem
from rtree.simulate._growth import Growth
from rtree.simulate._losses import Loss
from rtree.simulate._shifted_grid import pool_pieces, shifted_grid
from rtree.simulate._voting import class_shares

# A step is one point walked down a tree, or one cut. A block of repeats has about this many, so
# that an interrupted run ends soon. The blocks fix the random streams: do not change their size.
_STEPS_AT_ONCE = 2**20
_STEPS_OF_OVERHEAD = 2000  # of Python, for each repeat
_STEPS_PER_PYTHON_CUT = 100
_STEPS_OF_A_SMALL_TREE = 30_000  # up to here, a Tally's overhead outweighs its speed
_CELLS_AT_ONCE = 2**20
_CELLS_OF_OVERHEAD = 30  # the Python objects of a tree, in cells of the same weight


@dataclass(frozen=True)
class FittedForest:
    """Independent draws of a forest's mean loss, each on fresh data, trees and test points."""

    problem: Problem
    n_train: int
    growth: Growth
    n_trees: int
    n_test: int
    voting: str
    loss: Loss

    def __post_init__(self) -> None:
        n_classes = self.problem.n_classes
        per_point = 8 * (2 * self.problem.dim + 3 * n_classes)
        per_cut = GROWING_BYTES_PER_CUT + self._trees_at_once * (BYTES_PER_CUT + 16 * n_classes)
        require_memory(
            per_point * (self.n_train + self.n_test) + per_cut * self._n_cuts,
            f"A fit to real data with n_train={self.n_train:.3g}, {self.growth} "
            f"and n_test={self.n_test:.3g}",
        )

    @property
    def repeats_per_block(self) -> int:
        in_python = callable(self.growth.rule) or self.growth.n_bins is not None
        growing = self._n_cuts * (_STEPS_PER_PYTHON_CUT if in_python else 1)
        steps = self.n_trees * (self.n_train + self.n_test + growing) + _STEPS_OF_OVERHEAD
        return max(1, _STEPS_AT_ONCE // steps)

    @property
    def _n_cuts(self) -> int:
        return self.growth.mean_cuts(self.problem.dim)

    @property
    def _trees_at_once(self) -> int:
        """A plain mean can be taken a group at a time; one in which trees abstain cannot."""
        group = max(1, _CELLS_AT_ONCE // (self._n_cuts + _CELLS_OF_OVERHEAD))
        return self.n_trees if self.voting == "soft" else min(group, self.n_trees)

    def __call__(self, size: int, rng: np.random.Generator) -> tuple[Floats]:
        return (np.array([self._repeat(rng) for _ in range(size)]),)

    def _repeat(self, rng: np.random.Generator) -> float:
        points = self.problem._points(self.n_train + self.n_test, rng)
        eta = self.problem._eta(points)
        y = self.problem._labels(eta[: self.n_train], rng)
        small = len(points) + self._n_cuts <= _STEPS_OF_A_SMALL_TREE
        compiled = small and self.growth.rule == "uniform" and self.voting == "hard"
        total = self._poll(points, y, rng) if compiled else self._add_shares(points, y, rng)
        return float(self.loss(eta[self.n_train :], total / self.n_trees).mean())

    def _poll(self, points: Floats, y: Integers, rng: np.random.Generator) -> Floats:
        """What `_add_shares` gives, many times as fast. It returns to Python to let Ctrl-C in."""
        votes = np.zeros((self.n_test, self.problem.n_classes))
        group = _STEPS_AT_ONCE // (len(points) + self._n_cuts)
        for done in range(0, self.n_trees, group):
            draws = rng.random((min(group, self.n_trees - done), self._n_cuts, 3))
            poll_uniform_trees(draws, points, y, votes)
        return votes

    def _add_shares(self, points: Floats, y: Integers, rng: np.random.Generator) -> Floats:
        X, new = points[: self.n_train], points[self.n_train :]
        total, group = np.zeros((self.n_test, self.problem.n_classes)), self._trees_at_once
        for done in range(0, self.n_trees, group):
            size = min(group, self.n_trees - done)
            total += size * class_shares(self._fit(size, X, y, rng), new, self.voting)
        return total

    def _fit(self, n_trees: int, X: Floats, y: Integers, rng: np.random.Generator) -> Tally:
        growth, dim = self.growth, self.problem.dim
        trees = [
            shifted_grid(growth.n_bins, dim, rng)
            if growth.n_bins
            else Partition(growth.n_cuts, dim, rule=growth.rule, lifetime=growth.lifetime, seed=rng)
            for _ in range(n_trees)
        ]
        tally = Tally(trees, self.problem.n_classes, n_jobs=1, check_input=False).add(X, y)
        if growth.n_bins:
            # Where every tree abstains the whole sample answers, so no row may count twice.
            tally.totals = [
                pool_pieces(grid, totals, divide=self.voting == "soft")
                for grid, totals in zip(trees, tally.totals, strict=True)
            ]
        return tally
