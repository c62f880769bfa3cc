"""Time the samplers, and count how often the approximate intervals miss.

Prints the tables of docs/simulation.md. Times are CPU seconds on one thread, the best of three.
"""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from rtree.problems import Problem, checkerboard, ramp, wave
from rtree.simulate import (
    excess_risk,
    mean,
    normal_ends,
    sample_cells,
    squared_error,
    suits_normal_interval,
)

TRIALS = 50_000
ALPHAS = (1e-3, 1e-8)


def timed(run: Callable[[], Any]) -> tuple[Any, float]:
    seconds = []
    for _ in range(3):
        start = time.process_time()
        result = run()
        seconds.append(time.process_time() - start)
    return result, min(seconds)


def row(*entries: object) -> None:
    print("|", " | ".join(map(str, entries)), "|", flush=True)


def heading(*names: str) -> None:
    print()
    row(*names)
    row(*["---"] * len(names))


def speed() -> None:
    heading("Run", "Estimate and interval", "Seconds")
    for exponent in (18, 100):
        _, seconds = timed(partial(sample_cells, 10**exponent, 2, 100_000, seed=0))
        row(f"100,000 cells, k = 1e{exponent}, d = 2", "", f"{seconds:.2f}")
    _, seconds = timed(
        partial(sample_cells, None, 2, 100_000, rule="mondrian", lifetime=1e9, seed=0)
    )
    row("100,000 Mondrian cells, lifetime 1e9, d = 2", "", f"{seconds:.2f}")
    for dim in (1, 2, 5):
        k = int(1e18 ** (3 * dim / (3 * dim + 2)))
        run = partial(excess_risk, ramp(dim), n_train=10**18, n_cuts=k, n_repeats=200, seed=0)
        estimate, seconds = timed(run)
        row(f"Tree, m = 1e18, k = {k:.1e}, d = {dim}, 200 repeats", estimate, f"{seconds:.2f}")
    small = partial(excess_risk, ramp(2), n_train=1000, n_cuts=100, seed=0)
    for label, settings in [
        ("Tree, m = 1,000, k = 100, d = 2, 30 repeats", {"n_repeats": 30}),
        ("11 such trees, 30 repeats", {"n_trees": 11, "n_repeats": 30}),
        ("11 such trees, 2,000 repeats", {"n_trees": 11, "n_repeats": 2000}),
        (
            "11 such trees, 10,000 repeats, `n_test=100`, `rigorous=True`",
            {"n_trees": 11, "n_repeats": 10_000, "n_test": 100, "rigorous": True},
        ),
    ]:
        estimate, seconds = timed(partial(small, **settings))
        row(label, estimate, f"{seconds:.2f}")
    grids = partial(
        squared_error, wave(1), n_train=10**5, rule="shifted_grid", n_bins=16, n_repeats=100, seed=0
    )
    for n_trees in (1, 100):
        estimate, seconds = timed(partial(grids, n_trees=n_trees))
        label = f"Squared error on `wave(1)`, {n_trees} x 16 shifted bins, m = 1e5, 100 repeats"
        row(label, estimate, f"{seconds:.2f}")


def misses_of_mean(draw: Callable[[], np.ndarray], truth: float) -> list[int]:
    misses = [0] * len(ALPHAS)
    for _ in range(TRIALS):
        values = draw()
        for i, alpha in enumerate(ALPHAS):
            try:
                missed = truth not in mean(values, alpha=alpha)
            except ValueError:  # refused as too skewed
                break
            if not missed:  # then the wider intervals cover too
                break
            misses[i] += 1
    return misses


def misses_of_forest(pool: np.ndarray, n_repeats: int, rng: np.random.Generator) -> list[int]:
    """Resample real repeats, so that the true mean is known: it is the pool's."""
    misses, truth = [0] * len(ALPHAS), pool.mean()
    for excesses in filter(suits_normal_interval, rng.choice(pool, (TRIALS, n_repeats))):
        for i, alpha in enumerate(ALPHAS):
            low, high = normal_ends(excesses, alpha / 2)
            if low <= truth <= high:
                break
            misses[i] += 1
    return misses


def coverage() -> None:
    rng = np.random.default_rng(0)
    heading(f"Misses in {TRIALS:,} trials", *(f"alpha = {alpha:g}" for alpha in ALPHAS))
    row("`mean` of 500 exponentials", *misses_of_mean(lambda: rng.exponential(size=500), 1))
    row("`mean` of 500 lognormals", *misses_of_mean(lambda: rng.lognormal(size=500), np.exp(0.5)))
    settings: list[tuple[str, Problem, int]] = [
        ("11 trees, ramp, d = 1", ramp(1), 11),
        ("11 trees, ramp, d = 2", ramp(2), 11),
        ("11 trees, checkerboard", checkerboard(), 11),
        ("1 tree on data, ramp, d = 1", ramp(1), 1),
    ]
    for label, problem, n_trees in settings:
        repeat = partial(
            excess_risk,
            problem,
            n_train=1000,
            n_cuts=100,
            n_trees=n_trees,
            n_repeats=1,
            method="data",
            seed=rng,
        )
        pool = np.array([repeat().mean for _ in range(10_000)])
        for n_repeats in (20, 100):
            row(f"{label}, {n_repeats} repeats", *misses_of_forest(pool, n_repeats, rng))


if __name__ == "__main__":
    speed()
    coverage()
