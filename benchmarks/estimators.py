"""Print the tables of docs/performance.md and docs/estimators.md, as Markdown.

`python run.py bench` runs all of it; `python benchmarks/estimators.py speed growth` runs two
sections. Each timing has a fresh process, so that none inherits another's memory or compiled code.
"""

import argparse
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
from unittest.mock import patch

import numpy as np
from sklearn import datasets, ensemble
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import QuantileTransformer

from rtree import PurelyRandomForestClassifier, PurelyRandomForestRegressor
from rtree.partition import RULES, Partition

ROWS, TREES, CUTS, DIM = 1_000_000, 20, 10_000, 5
ROUNDS = 3
OURS, PEER = "PurelyRandomForest", "ExtraTrees"

# P(Y = 1 | x), with X uniform on the cube.
PROBLEMS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "ramp: `eta = x1`": lambda X: X[:, 0],
    "diagonal: `eta = 0.9 if sum(x) > 2.5 else 0.1`": lambda X: 0.1 + 0.8 * (X.sum(axis=1) > 2.5),
}
RAMP = next(iter(PROBLEMS))


def make_model(
    name: str, n_jobs: int = 1, trees: int = TREES, cuts: int = CUTS, regress: bool = False
) -> Any:
    """The model called OURS or PEER, or ours with the rule of that name."""
    if name == PEER:
        peer = ensemble.ExtraTreesRegressor if regress else ensemble.ExtraTreesClassifier
        return peer(trees, max_features=1, max_leaf_nodes=cuts + 1, n_jobs=n_jobs, random_state=0)
    ours = PurelyRandomForestRegressor if regress else PurelyRandomForestClassifier
    rule = "uniform" if name == OURS else name
    return ours(trees, n_cuts=cuts, rule=rule, n_jobs=n_jobs, random_state=0)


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
    status = Path("/proc/self/status")
    if status.exists():  # On Linux, ru_maxrss would start from the parent process's peak.
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def first_call() -> float:
    """Fit and predict on just enough rows to use every kernel that the big runs use."""
    X, y = make_data(140_000, seed=0)
    return seconds(lambda: make_model(OURS).fit(X, y).predict(X))


def race(
    problem: str, n_jobs: int, names: Sequence[str] = (OURS, PEER), regress: bool = False
) -> dict[str, tuple[float, float, float]]:
    """Each model's best time to fit and to predict, taking turns, and its score."""
    (X, y), (X_test, y_test) = make_data(ROWS, 1, problem), make_data(ROWS, 2, problem)
    if regress:
        y, y_test = (
            PROBLEMS[problem](each) + np.random.default_rng(seed).normal(0, 0.5, ROWS)
            for seed, each in enumerate((X, X_test))
        )
    models = {name: make_model(name, n_jobs, regress=regress) for name in names}
    for name in set(names) - {PEER}:
        models[name].fit(X, y).predict(X)  # Compile first.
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


def stream() -> list[tuple[int, float, float, float]]:
    """Rows so far, CPU seconds in partial_fit, the process's peak memory, and the accuracy."""
    model, took, stages = make_model(OURS).set_params(box=(0, 1)), 0.0, []
    test = make_data(ROWS // 10, seed=0)
    first_call()
    for batch in range(1, 101):
        took += seconds(model.partial_fit, *make_data(ROWS, seed=batch), [0, 1])
        if batch in (1, 10, 100):
            stages.append((batch * ROWS, took, peak_megabytes(), model.score(*test)))
    return stages


def best_times(functions: Sequence[Callable[[], object]]) -> list[float]:
    return [min(seconds(function) for _ in range(ROUNDS)) for function in functions]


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
    with tempfile.TemporaryDirectory() as cache, patch.dict(os.environ, NUMBA_CACHE_DIR=cache):
        rows = [(state, f"{in_fresh_process(first_call):.1f} s") for state in states]
    print_table("First call", ["Numba's cache", "First fit and predict"], rows)


def speed_rows(label: str, result: dict[str, tuple[float, float, float]]) -> list[tuple[str, ...]]:
    return [
        (label, step, f"{ours:.3f} s", f"{peer:.2f} s", f"{peer / ours:.1f}x")
        for step, ours, peer in zip(("fit", "predict"), result[OURS], result[PEER], strict=False)
    ]


SPEED_HEADER = ["Problem", "Step", OURS, PEER, "Times as fast"]


def report_speed() -> None:
    speed, accuracy = [], []
    for problem in PROBLEMS:
        result = in_fresh_process(race, problem, 1)
        speed += speed_rows(problem.partition(":")[0], result)
        eta = PROBLEMS[problem](make_data(ROWS, 2, problem)[0])
        scores = result[OURS][2], result[PEER][2], np.maximum(eta, 1 - eta).mean()
        accuracy.append((problem, *(f"{score:.3f}" for score in scores)))
    print_table("Speed", SPEED_HEADER, speed)
    print_table("Accuracy", ["Problem", OURS, PEER, "Bayes rule"], accuracy)


def report_threads() -> None:
    print_table("Two threads", SPEED_HEADER, speed_rows("ramp", in_fresh_process(race, RAMP, 2)))


def report_regressor() -> None:
    result = in_fresh_process(race, RAMP, 1, (OURS, PEER), True)
    score = ("ramp", "R^2", f"{result[OURS][2]:.3f}", f"{result[PEER][2]:.3f}", "")
    print_table("The regressor", SPEED_HEADER, [*speed_rows("ramp", result), score])


def report_rules() -> None:
    result = in_fresh_process(race, RAMP, 1, RULES)
    uniform, rows = result["uniform"], []
    for rule, (fit, predict, score) in result.items():
        ratios = f"{fit / uniform[0]:.2f}, {predict / uniform[1]:.2f}"
        rows.append((rule, f"{fit:.3f} s", f"{predict:.3f} s", ratios, f"{score:.3f}"))
    print_table("The rules", ["Rule", "Fit", "Predict", "Times uniform's", "Accuracy"], rows)


def report_streaming() -> None:
    rows = [
        (f"{n_rows:,}", f"{took:.1f} s", f"{memory:.0f} MB", f"{score:.3f}")
        for n_rows, took, memory, score in in_fresh_process(stream)
    ]
    header = ["Rows so far", "Time in `partial_fit`", "Peak memory of the process", "Accuracy"]
    print_table("Streaming", header, rows)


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
        growers = (partial(Partition, cuts, dim, rule=rule, seed=0) for rule in RULES)
        times = in_fresh_process(best_times, list(growers))
        rows.append((f"{cuts:,}", str(dim), *(f"{took / cuts * 1e9:.0f} ns" for took in times)))
    print_table("Growing one tree: time per cut", ["Cuts", "Dimension", *RULES], rows)


def contenders(regress: bool) -> dict[str, Any]:
    """Forests of 100 trees, with every parameter that is not named at its default."""
    if regress:
        ours, hard = partial(PurelyRandomForestRegressor, random_state=0), None
        peers = ensemble.RandomForestRegressor, ensemble.ExtraTreesRegressor
    else:
        ours = partial(PurelyRandomForestClassifier, voting="soft", random_state=0)
        hard = ours(voting="hard")
        peers = ensemble.RandomForestClassifier, ensemble.ExtraTreesClassifier
    ranks = QuantileTransformer(n_quantiles=100, random_state=0)
    return {
        "Hard vote": hard,
        "Average": ours(),
        "Average, 10,000 cuts": ours(n_cuts=10_000),
        "Ranks, average": make_pipeline(ranks, ours()),
        "Ranks, average, Mondrian": make_pipeline(ranks, ours(rule="mondrian")),
        "RandomForest": peers[0](random_state=0),
        "ExtraTrees": peers[1](random_state=0),
    }


def cross_validate(X: np.ndarray, y: np.ndarray, regress: bool = False) -> list[str]:
    """Each contender's error rate, or its R^2, over five shuffled folds."""
    folds = (KFold if regress else StratifiedKFold)(5, shuffle=True, random_state=0)
    figures = []
    for model in contenders(regress).values():
        if model is None:
            figures.append("")
        else:
            score = cross_val_score(model, X, y, cv=folds).mean()
            figures.append(f"{score:.2f}" if regress else f"{1 - score:.1%}")
    return figures


def print_scores(title: str, columns: dict[str, list[str]]) -> None:
    rows = zip(contenders(regress=False), *columns.values(), strict=True)
    print_table(title, ["Model", *columns], rows)


def report_real_data() -> None:
    columns = {}
    for name in ("iris", "wine", "breast_cancer", "digits", "diabetes"):
        X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
        title = f"{name.replace('_', ' ')}, {X.shape[0]} x {X.shape[1]}"
        columns[title] = cross_validate(X, y, regress=name == "diabetes")
    print_scores("Real data: error rate, or R^2 for diabetes", columns)


def report_tails() -> None:
    """One problem, with its features put through three increasing maps."""
    X, y = make_data(5000, seed=0, problem=list(PROBLEMS)[1])
    features = {"uniform": X, "Cauchy": np.tan(np.pi * (X - 0.5)), "Pareto": 1 / (1 - X)}
    columns = {name: cross_validate(each, y) for name, each in features.items()}
    print_scores("Heavy tails: error rate", columns)


SECTIONS = {
    "first-call": report_first_call,
    "speed": report_speed,
    "threads": report_threads,
    "regressor": report_regressor,
    "rules": report_rules,
    "streaming": report_streaming,
    "memory": report_footprints,
    "growth": report_growth,
    "real-data": report_real_data,
    "tails": report_tails,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; default all")
    names = parser.parse_args().sections or list(SECTIONS)
    if unknown := [name for name in names if name not in SECTIONS]:
        parser.error(f"there is no section {unknown[0]!r}; choose from {', '.join(SECTIONS)}")
    report_machine()
    for name in names:
        SECTIONS[name]()


if __name__ == "__main__":
    main()
