"""Print the tables of docs/performance.md, as Markdown. `python run.py bench` runs this.

Each measurement has a fresh process, so that none inherits another's memory or compiled code.
"""

import os
import platform
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib.metadata import version
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier

from rtree.classifiers import PurelyRandomForestClassifier
from rtree.partition import Partition

ROWS, TREES, CUTS, DIM = 1_000_000, 20, 10_000, 5
ROUNDS = 3
OURS, PEER = "PurelyRandomForest", "ExtraTrees"

# P(Y = 1 | x), with X uniform on the cube.
PROBLEMS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "ramp: `eta = x1`": lambda X: X[:, 0],
    "diagonal: `eta = 0.9 if sum(x) > 2.5 else 0.1`": lambda X: 0.1 + 0.8 * (X.sum(axis=1) > 2.5),
}
RAMP = next(iter(PROBLEMS))


def make_model(name: str, n_jobs: int = 1, trees: int = TREES, cuts: int = CUTS) -> Any:
    if name == OURS:
        return PurelyRandomForestClassifier(trees, n_cuts=cuts, n_jobs=n_jobs, random_state=0)
    return ExtraTreesClassifier(
        trees, max_features=1, max_leaf_nodes=cuts + 1, n_jobs=n_jobs, random_state=0
    )


def make_data(rows: int, seed: int, problem: str = RAMP) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(seed)
    X, y = rng.random((rows, DIM)), np.empty(rows, np.int64)
    for start in range(0, rows, 10_000):  # In pieces, so that no temporary raises the peak memory.
        eta = PROBLEMS[problem](X[start : start + 10_000])
        y[start : start + 10_000] = rng.random(len(eta)) < eta
    return X, y


def seconds(function: Callable[..., object], *args: object, n_jobs: int = 1) -> float:
    """CPU time for one thread, as other programs disturb it less; elapsed time for several."""
    clock = time.process_time if n_jobs == 1 else time.perf_counter
    start = clock()
    function(*args)
    return clock() - start


def peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def first_call() -> float:
    """Fit and predict on just enough rows to use every kernel that the big runs use."""
    X, y = make_data(140_000, seed=0)
    return seconds(lambda: make_model(OURS).fit(X, y).predict(X))


def race(problem: str, n_jobs: int) -> dict[str, tuple[float, float, float]]:
    """Each model's best time to fit and to predict, taking turns, and the accuracy."""
    first_call()
    (X, y), (X_test, y_test) = make_data(ROWS, 1, problem), make_data(ROWS, 2, problem)
    models = {name: make_model(name, n_jobs) for name in (OURS, PEER)}
    times: dict[str, list[tuple[float, float]]] = {name: [] for name in models}
    for _ in range(ROUNDS):
        for name, model in models.items():
            fit = seconds(model.fit, X, y, n_jobs=n_jobs)
            times[name].append((fit, seconds(model.predict, X_test, n_jobs=n_jobs)))
    return {
        name: (*np.min(times[name], axis=0), model.score(X_test, y_test))
        for name, model in models.items()
    }


def footprint(name: str, rows: int, trees: int, cuts: int) -> tuple[float, float, float]:
    """Seconds to fit and to predict, and how far they raise the peak of resident memory."""
    X, y = make_data(100, seed=0)
    make_model(name).fit(X, y).predict(X)
    X, y = make_data(rows, seed=1)
    model, before = make_model(name, trees=trees, cuts=cuts), peak_megabytes()
    return seconds(model.fit, X, y), seconds(model.predict, X), peak_megabytes() - before


def best_time(function: Callable[[], object]) -> float:
    function()
    return min(seconds(function) for _ in range(ROUNDS))


def in_fresh_process(function: Callable[..., Any], *args: object) -> Any:
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(function, *args).result()


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    lines = ["| " + " | ".join(row) + " |" for row in (header, ["---"] * len(header), *rows)]
    print(f"### {title}\n", *lines, "", sep="\n", flush=True)


def report_machine() -> None:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "numba", "scikit-learn"))
    print(
        f"Measured on {names[0] if names else platform.machine()}, {os.cpu_count()} cores, "
        f"{platform.system()}; Python {platform.python_version()}, {libraries}.\n"
    )


def report_first_call() -> None:
    states = ("empty: the kernels compile", "filled: the kernels load")
    rows = [(state, f"{in_fresh_process(first_call):.1f} s") for state in states]
    print_table("First call", ["Numba's cache", "First fit and predict"], rows)


def report_races() -> None:
    speed, accuracy = [], []
    for problem, n_jobs in [(RAMP, 1), (RAMP, 2), *((other, 1) for other in list(PROBLEMS)[1:])]:
        result = in_fresh_process(race, problem, n_jobs)
        for column, step in enumerate(("fit", "predict")):
            ours, peer = result[OURS][column], result[PEER][column]
            figures = f"{ours:.3f} s", f"{peer:.2f} s", f"{peer / ours:.1f}x"
            speed.append((problem.partition(":")[0], str(n_jobs), step, *figures))
        if n_jobs == 1:
            eta = PROBLEMS[problem](make_data(ROWS, 2, problem)[0])
            scores = result[OURS][2], result[PEER][2], np.maximum(eta, 1 - eta).mean()
            accuracy.append((problem, *(f"{score:.3f}" for score in scores)))
    print_table("Speed", ["Problem", "Threads", "Step", OURS, PEER, "Times as fast"], speed)
    print_table("Accuracy", ["Problem", OURS, PEER, "Bayes rule"], accuracy)


def report_footprints() -> None:
    rows = []
    for name, *sizes in [
        (PEER, ROWS, TREES, CUTS),
        (OURS, ROWS, TREES, CUTS),
        (OURS, 10 * ROWS, TREES, CUTS),
        (OURS, ROWS, 10 * TREES, CUTS),
        (OURS, ROWS, TREES, 10 * CUTS),
    ]:
        fit, predict, memory = in_fresh_process(footprint, name, *sizes)
        figures = f"{fit:.2f} s", f"{predict:.2f} s", f"{memory:.0f} MB"
        rows.append((name, *(f"{size:,}" for size in sizes), *figures))
    header = ["Model", "Rows", "Trees", "Cuts", "Fit", "Predict", "Peak memory added"]
    print_table("Memory, and ten times the size", header, rows)


def report_growth() -> None:
    rows = []
    for cuts, dim in [(CUTS, DIM), (10 * CUTS, DIM), (100 * CUTS, DIM), (10 * CUTS, 100 * DIM)]:
        took = in_fresh_process(best_time, partial(Partition, cuts, dim, seed=0))
        rows.append((f"{cuts:,}", str(dim), f"{took * 1e3:.2f} ms", f"{took / cuts * 1e9:.0f} ns"))
    print_table("Growing one tree", ["Cuts", "Dimension", "Time", "Time per cut"], rows)


def main() -> None:
    with tempfile.TemporaryDirectory() as cache:
        os.environ["NUMBA_CACHE_DIR"] = cache
        report_machine()
        report_first_call()
        report_races()
        report_footprints()
        report_growth()


if __name__ == "__main__":
    main()
