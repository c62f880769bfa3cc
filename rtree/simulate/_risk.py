"""The expected excess risk and squared error of a random tree or forest, with their intervals."""

import math
from functools import partial
from typing import Literal

import numpy as np

from rtree._arguments import Floats, Seed, checked_alpha, choice, whole_number
from rtree._memory import require_memory
from rtree.problems import Problem
from rtree.simulate._blocks import run_blocks
from rtree.simulate._cells import cells_per_block
from rtree.simulate._estimate import DEFAULT_ALPHA, Estimate
from rtree.simulate._growth import Growth, Rule, checked_growth
from rtree.simulate._intervals import mean, normal_margin
from rtree.simulate._losses import Loss, excess_loss, squared_loss
from rtree.simulate._reweighted import ReweightedTree
from rtree.simulate._votes import MAX_TRAIN, VoteSample, draw_votes, require_problem
from rtree.simulate._voting import checked_voting

_DEFAULT_TEST_POINTS = {"cells": 250, "data": 1000}
_MIN_NORMAL_REPEATS = 20
_MIN_REPEATS_WITH_ERRORS = 10
_LEAST_SKEWNESS = 2.0  # that of an exponential
_MAX_TREES = 10**6
_BYTES_PER_DRAW = 40  # the draws, and the copies that their interval makes


def excess_risk(
    problem: Problem,
    *,
    n_train: int,
    n_cuts: int | None = None,
    n_trees: int = 1,
    n_repeats: int,
    rule: Rule = "uniform",
    lifetime: float | None = None,
    n_bins: int | None = None,
    voting: Literal["hard", "soft", "half"] = "hard",
    seed: Seed = None,
    n_jobs: int | None = None,
    n_test: int | None = None,
    method: Literal["auto", "cells", "data"] = "auto",
    rigorous: bool = False,
    alpha: float = DEFAULT_ALPHA,
) -> Estimate:
    """Estimate E R(f) - R* = E[abs(2 eta(X) - 1); f(X) != f*(X)], over the data and the trees.

    By default a cell says 1 if strictly more than half of its labels do, and a forest says 1 if
    strictly more than half of its trees do. Ties and empty cells give 0. With more classes the
    commonest wins, the least in a tie, and the excess is E[max_c eta_c(X) - eta_f(X)(X)].

    Parameters
    ----------
    problem : Problem
        From `rtree.problems`.
    n_train : int
        The size m of the training set, up to 10**18 with ``method="cells"``.
    n_cuts : int
        The number k of cuts in each tree, up to 10**100 with ``method="cells"``. Leave it
        out with `lifetime` or `n_bins`.
    n_trees : int, default=1
        The number of trees. They share one training set.
    n_repeats : int
        The number of independent repeats.
    rule : {"uniform", "midpoint", "mondrian", "shifted_grid"} or callable, default="uniform"
        How cuts are chosen. A callable is a rule of `rtree.workbench`.
    lifetime : float, optional
        With "mondrian", the time at which each tree stops.
    n_bins : int, optional
        With "shifted_grid", the equal bins on each axis. Each tree shifts each axis by its own
        uniform amount, and the bin that passes 1 goes on from 0.
    voting : {"hard", "soft", "half"}, default="hard"
        The forest picks the class with the greatest mean, over the trees, of: the tree's vote
        ("hard"); the class's share of the cell, where a tree whose cell is empty abstains ("soft",
        as in the estimators); or (count + 1 / n_classes) / (voters + 1) ("half").
    seed : int or numpy.random.Generator, optional
        Makes the result repeatable.
    n_jobs : int, optional
        The number of joblib workers. It does not change the result.
    n_test : int, optional
        The test points in each repeat: by default 250 for "cells" and 1,000 for "data".
    method : {"auto", "cells", "data"}, default="auto"
        "data" fits whole trees to a real sample in each repeat. "cells" makes no data: each test
        point gets a cell and a vote of its own, with "uniform" reweighted toward the rare cells
        that err. It needs one tree, a problem that knows its cells, and neither "soft" nor
        "shifted_grid". "auto" takes it whenever it can and no whole tree has to be grown.
    rigorous : bool, default=False
        Insist on an interval whose level is guaranteed. "cells" always gives one, except with
        "mondrian". With "data" it reaches about 20 / n_repeats above even a mean of zero, so from
        20 repeats on the default uses a normal interval, and says so in the result's ``rigorous``.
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
    return _mean_loss(
        excess_loss,
        problem,
        checked_growth(rule, n_cuts, lifetime, n_bins, with_cells=method == "cells"),
        n_train=n_train,
        n_trees=n_trees,
        voting=voting,
        n_repeats=n_repeats,
        seed=seed,
        n_jobs=n_jobs,
        n_test=n_test,
        method=method,
        rigorous=rigorous,
        alpha=alpha,
    )


def squared_error(
    problem: Problem,
    *,
    n_train: int,
    n_cuts: int | None = None,
    n_trees: int = 1,
    n_repeats: int,
    rule: Rule = "uniform",
    lifetime: float | None = None,
    n_bins: int | None = None,
    voting: Literal["hard", "soft", "half"] = "half",
    seed: Seed = None,
    n_jobs: int | None = None,
    n_test: int | None = None,
    method: Literal["auto", "cells", "data"] = "auto",
    rigorous: bool = False,
    alpha: float = DEFAULT_ALPHA,
) -> Estimate:
    """Estimate E (e(X) - eta(X))^2, where e is a tree's or a forest's estimate of eta.

    The parameters are those of `excess_risk`, but `voting` is "half" by default: e is the plain
    average over the trees of (positives + 1/2) / (voters + 1). With "hard", e is the share of the
    trees that say 1. With more than two classes the error is half the sum of the classes' squared
    errors, which with two is the same as above.

    Returns
    -------
    Estimate

    Examples
    --------
    With one uncut cell and endless data, e is 1/2 and the error on the ramp is 1/12.

    >>> from rtree.problems import ramp
    >>> error = squared_error(ramp(1), n_train=10**18, n_cuts=0, n_repeats=100, seed=0)
    >>> 1 / 12 in error, error.width < 0.01
    (True, True)
    """
    return _mean_loss(
        squared_loss,
        problem,
        checked_growth(rule, n_cuts, lifetime, n_bins, with_cells=method == "cells"),
        n_train=n_train,
        n_trees=n_trees,
        voting=voting,
        n_repeats=n_repeats,
        seed=seed,
        n_jobs=n_jobs,
        n_test=n_test,
        method=method,
        rigorous=rigorous,
        alpha=alpha,
    )


def _mean_loss(
    loss: Loss,
    problem: Problem,
    growth: Growth,
    *,
    n_train: int,
    n_trees: int,
    voting: str,
    n_repeats: int,
    seed: Seed,
    n_jobs: int | None,
    n_test: int | None,
    method: str,
    rigorous: bool,
    alpha: float,
) -> Estimate:
    require_problem(problem, with_cells=method == "cells")
    n_train = whole_number("n_train", n_train, 0, MAX_TRAIN)
    n_trees = whole_number("n_trees", n_trees, 1, _MAX_TREES)
    voting = checked_voting(voting)
    n_repeats = whole_number("n_repeats", n_repeats, 1)
    alpha = checked_alpha(alpha)
    method = _choose_method(method, problem, growth, n_trees, voting)
    n_test = _DEFAULT_TEST_POINTS[method] if n_test is None else n_test
    n_test = whole_number("n_test", n_test, 1, MAX_TRAIN)
    run = partial(run_blocks, seed=seed, n_jobs=n_jobs)

    if method == "data":
        from rtree.simulate._forest import FittedForest  # loads Numba

        require_memory(_BYTES_PER_DRAW * n_repeats, "Keeping n_repeats results")
        forest = FittedForest(problem, n_train, growth, n_trees, n_test, voting, loss)
        (draws,) = run(forest, n_repeats, forest.repeats_per_block, description="repeats")
    else:
        n_draws, size = n_repeats * n_test, cells_per_block(growth, problem.dim)
        require_memory(_BYTES_PER_DRAW * n_draws, "Keeping n_repeats * n_test draws")
        if loss is excess_loss and growth.rule == "uniform":
            tree = ReweightedTree(problem, n_train, growth.mean_cuts(problem.dim))
            (draws,) = run(tree, n_draws, size, description="cells")
            return _at_most_one(mean(draws, within=(0, tree.ceiling), alpha=alpha))
        draw = partial(_losses_of_cells, loss, problem, n_train, growth, voting)
        (draws,) = run(draw, n_draws, size, description="cells")
        # But for a Mondrian tree, the loss may rest on cells too rare for a normal interval to see.
        rigorous = rigorous or growth.rule != "mondrian"
    return mean(draws, within=(0, 1), alpha=alpha) if rigorous else from_repeats(draws, alpha)


def _choose_method(method: str, problem: Problem, growth: Growth, n_trees: int, voting: str) -> str:
    choice("method", method, ("auto", "cells", "data"))
    if method == "cells" and n_trees > 1:
        raise ValueError('method="cells" needs n_trees=1: the trees of a forest share their data')
    if method == "cells" and voting == "soft":
        raise ValueError('method="cells" cannot take voting="soft", which needs the whole sample')
    if method == "auto":
        one_cell = n_trees == 1 and voting != "soft" and growth.follows_one_cell
        return "cells" if one_cell and problem.knows_cells else "data"
    return method


def _losses_of_cells(
    loss: Loss,
    problem: Problem,
    n_train: int,
    growth: Growth,
    voting: str,
    size: int,
    rng: np.random.Generator,
) -> tuple[Floats]:
    votes = VoteSample(*draw_votes(problem, n_train, growth, size, rng))
    estimate = votes.eta_plus if voting == "half" else votes.prediction
    return (loss(votes.eta, np.column_stack([1 - estimate, estimate])),)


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
