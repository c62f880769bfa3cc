import os
import subprocess
import sys

import joblib
import pytest

from rtree.problems import custom, ramp, wave
from rtree.simulate import excess_risk, sample_cells, sample_votes, squared_error


def study(n_jobs=None):
    """Every kind of run, each long enough to fill several blocks."""
    run = {"seed": 0, "n_jobs": n_jobs}
    sizes = {"n_train": 5000, "n_cuts": 30}
    forest = {"n_train": 50_000, "n_trees": 3, "n_repeats": 20}

    def first_leaf(tree, rng):
        return 0, 0, rng.random()

    return [
        sample_cells(100, 2, 40_000, **run).sides.tobytes(),
        sample_votes(ramp(2), n_samples=40_000, **sizes, **run).positives.tobytes(),
        excess_risk(ramp(2), n_repeats=160, **sizes, **run),
        excess_risk(custom(lambda X: X[:, 0], 2), n_trees=9, n_repeats=60, **sizes, **run),
        sample_cells(None, 2, 40_000, rule="mondrian", lifetime=50, **run).sides.tobytes(),
        sample_cells(20, 2, 700, rule=first_leaf, **run).log_sides.tobytes(),
        squared_error(ramp(2), rule="midpoint", n_repeats=160, **sizes, **run),
        squared_error(wave(1), rule="shifted_grid", n_bins=4, **forest, **run),
        squared_error(ramp(2), rule=first_leaf, n_cuts=4, voting="soft", **forest, **run),
        excess_risk(ramp(2, n_classes=3), rule="mondrian", lifetime=4, **forest, **run),
    ]


def test_results_do_not_depend_on_the_workers():
    expected = study()
    assert study(2) == expected and study(-1) == expected
    with joblib.parallel_config(backend="loky", idle_worker_timeout=1):
        assert study(2) == expected


def test_dask_gives_the_same_numbers_though_a_worker_dies(tmp_path):
    distributed = pytest.importorskip("distributed")
    lock = tmp_path / "one-worker-has-died"
    parent, calls = os.getpid(), [0]

    def eta_that_kills_one_worker(X):
        calls[0] += 1
        if os.getpid() != parent and calls[0] > 5:
            try:
                lock.touch(exist_ok=False)
            except FileExistsError:
                return X[:, 0]
            os._exit(1)
        return X[:, 0]

    settings = {"n_train": 5000, "n_cuts": 30, "n_trees": 9, "n_repeats": 300, "seed": 1}
    cluster = distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        local_directory=str(tmp_path),
    )
    with cluster, distributed.Client(cluster), joblib.parallel_config(backend="dask"):
        on_dask = study()
        survived = excess_risk(custom(eta_that_kills_one_worker, 2), **settings)
    assert lock.exists()
    assert on_dask == study()
    assert survived == excess_risk(ramp(2), **settings)


def test_importing_loads_neither_scikit_learn_nor_jupyter():
    code = "import sys, rtree.simulate; print({'sklearn', 'IPython', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
