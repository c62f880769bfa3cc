"""The expected excess risk of a random tree or forest, with its interval."""

import math
from typing import Literal

from rtree._arguments import checked_alpha
from rtree._memory import require_memory
from rtree.problems import Problem
from rtree.problems._arguments import Floats, Seed, whole_number
from rtree.simulate._blocks import rows_per_block, run_blocks
from rtree.simulate._cells import MAX_CUTS
from rtree.simulate._estimate import DEFAULT_ALPHA, Estimate
from rtree.simulate._intervals import mean, normal_margin
from rtree.simulate._reweighted import ReweightedTree
from rtree.simulate._votes import MAX_TRAIN, require_problem

_DEFAULT_TEST_POINTS = {"cells": 250, "data": 1000}
_MIN_NORMAL_REPEATS = 20
_MIN_REPEATS_WITH_ERRORS = 10
_LEAST_SKEWNESS = 2.0  # that of an exponential
_MAX_TREES = 10**6
_MAX_WHOLE_TREE_CUTS = 2**31 - 1
_BYTES_PER_DRAW = 40  # the draws, and the copies that their interval makes


def excess_risk(
    problem: Problem,
    *,
    n_train: int,
    n_cuts: int,
    n_trees: int = 1,
    n_repeats: int,
    seed: Seed = None,
    n_jobs: int | None = None,
    n_test: int | None = None,
    method: Literal["auto", "cells", "data"] = "auto",
    rigorous: bool = False,
    alpha: float = DEFAULT_ALPHA,
) -> Estimate:
    """Estimate E R(f) - R* = E[abs(2 eta(X) - 1); f(X) != f*(X)], over the data and the trees.

    A cell says 1 if strictly more than half of its labels do, and a forest says 1 if strictly
    more than half of its trees do. Ties and empty cells give 0.

    Parameters
    ----------
    problem : Problem
        From `rtree.problems`.
    n_train : int
        The size m of the training set, up to 10**18 with ``method="cells"``.
    n_cuts : int
        The number k of cuts in each tree, up to 10**100 with ``method="cells"``.
    n_trees : int, default=1
        The number of trees. They share one training set.
    n_repeats : int
        The number of independent repeats.
    seed : int or numpy.random.Generator, optional
        Makes the result repeatable.
    n_jobs : int, optional
        The number of joblib workers. It does not change the result.
    n_test : int, optional
        The test points in each repeat: by default 250 for "cells" and 1,000 for "data".
    method : {"auto", "cells", "data"}, default="auto"
        "data" fits whole trees to a real sample in each repeat. "cells" makes no data: each test
        point gets a cell and a vote of its own, reweighted toward the rare cells that err. It
        needs one tree and a problem that knows its cells; "auto" takes it whenever it can.
    rigorous : bool, default=False
        Insist on an interval whose level is guaranteed. "cells" always gives one. With "data" it
        reaches about 20 / n_repeats above even a mean of zero, so from 20 repeats on the default
        uses a normal interval, and says so in the result's ``rigorous``.
    alpha : float, default=1e-8
        The chance that the interval misses.

    Returns
    -------
    Estimate

    Examples
    --------
    With one cut and endless data, the excess on the ramp is 1/12.

    >>> from rtree.problems import ramp
    >>> excess = excess_risk(ramp(1), n_train=10**18, n_cuts=1, n_repeats=100, seed=0)
    >>> 1 / 12 in excess, excess.width < 0.01
    (True, True)
    """
    require_problem(problem, with_cells=method == "cells")
    n_train = whole_number("n_train", n_train, 0, MAX_TRAIN)
    n_cuts = whole_number("n_cuts", n_cuts, 0, MAX_CUTS)
    n_trees = whole_number("n_trees", n_trees, 1, _MAX_TREES)
    n_repeats = whole_number("n_repeats", n_repeats, 1)
    alpha = checked_alpha(alpha)
    chosen = _choose_method(method, problem, n_trees)
    n_test = _DEFAULT_TEST_POINTS[chosen] if n_test is None else n_test
    n_test = whole_number("n_test", n_test, 1, MAX_TRAIN)

    if chosen == "cells":
        tree, n_draws = ReweightedTree(problem, n_train, n_cuts), n_repeats * n_test
        require_memory(_BYTES_PER_DRAW * n_draws, "Keeping n_repeats * n_test draws")
        size = rows_per_block(problem.dim)
        (draws,) = run_blocks(tree, n_draws, size, seed=seed, n_jobs=n_jobs, description="cells")
        return _at_most_one(mean(draws, within=(0, tree.ceiling), alpha=alpha))

    from rtree.simulate._forest import FittedForest  # loads Numba, which nothing else here needs

    require_memory(_BYTES_PER_DRAW * n_repeats, "Keeping n_repeats results")
    forest = FittedForest(problem, n_train, n_cuts, n_trees, n_test)
    whole_number("n_cuts", n_cuts, 0, _MAX_WHOLE_TREE_CUTS)
    size = forest.repeats_per_block
    (draws,) = run_blocks(forest, n_repeats, size, seed=seed, n_jobs=n_jobs, description="repeats")
    return mean(draws, within=(0, 1), alpha=alpha) if rigorous else from_repeats(draws, alpha)


def _choose_method(method: str, problem: Problem, n_trees: int) -> str:
    if method not in ("auto", "cells", "data"):
        raise ValueError(f'method must be "auto", "cells" or "data", got {method!r}')
    if method == "cells" and n_trees > 1:
        raise ValueError('method="cells" needs n_trees=1: the trees of a forest share their data')
    if method == "auto":
        return "cells" if n_trees == 1 and problem.knows_cells else "data"
    return method


def _at_most_one(estimate: Estimate) -> Estimate:
    """A weighted draw can exceed 1, but no excess risk does."""
    centre, low, high = (min(end, 1.0) for end in (estimate.mean, estimate.low, estimate.high))
    return Estimate(centre, low, high, estimate.alpha)


def from_repeats(excesses: Floats, alpha: float) -> Estimate:
    """Intersect the guaranteed interval with a normal one, each at half of `alpha`."""
    if not suits_normal_interval(excesses):
        return mean(excesses, within=(0, 1), alpha=alpha)
    guaranteed = mean(excesses, within=(0, 1), alpha=alpha / 2)
    low, high = normal_ends(excesses, alpha / 2)
    low, high = max(low, guaranteed.low), min(high, guaranteed.high)
    return Estimate(guaranteed.mean, low, high, alpha, rigorous=False)


def suits_normal_interval(excesses: Floats) -> bool:
    """Whether there are enough repeats, and enough of them saw an error, to measure a spread."""
    return bool(
        excesses.size >= _MIN_NORMAL_REPEATS
        and (excesses > 0).sum() >= _MIN_REPEATS_WITH_ERRORS
        and excesses.min() < excesses.max()
    )


def normal_ends(excesses: Floats, alpha: float) -> tuple[float, float]:
    """Return a normal interval for the mean of nonnegative values that are not all equal.

    A sample that misses the rare bad repeats has a small mean, spread and skewness together. So
    the upper end assumes some skewness, and is taken on the log scale, which lets the spread
    grow with the mean.
    """
    centre = float(excesses.mean())
    growth = normal_margin(excesses, alpha, _LEAST_SKEWNESS) / centre
    return centre - normal_margin(excesses, alpha), math.exp(min(0.0, math.log(centre) + growth))
