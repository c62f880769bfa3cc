"""The kernels in a fresh process, compiled in ways that the other tests do not reach."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import rtree

SCRIPT = """
import sys
from pathlib import Path
import numpy as np
from rtree.classifiers import PurelyRandomForestClassifier
from rtree.partition import _kernels

assert Path(_kernels.__file__).resolve().is_relative_to(Path.cwd().resolve())
# Windows names its cache folder itself, whatever the variables say.
assert _kernels.grow.stats.cache_path is None or sys.platform == "win32"
for n_rows, n_cuts in [(1, 0), (7, 90), (8, 1), (9, 3), (2**16, 900), (140_001, 900)]:
    X = np.random.default_rng(0).random((n_rows, 3))
    forest = PurelyRandomForestClassifier(6, n_cuts=n_cuts, random_state=0).fit(X, X[:, 0] > 0.5)
    X = 2 * X - 0.5
    cells = [tree.partition_.locate(X) for tree in forest.estimators_]
    assert np.array_equal(forest.apply(X).T, cells)
"""


def test_with_no_writable_cache_on_a_plain_processor_with_bounds_checked(tmp_path):
    install = tmp_path / "install"
    for package in ("partition", "_estimators"):
        copy = install / "rtree" / package
        source = Path(rtree.__file__).parent / package
        shutil.copytree(source, copy, ignore=shutil.ignore_patterns("__pycache__"))
        (copy / "__pycache__").touch()  # A file in a folder's place stops even root from writing.
    for module in ("_arguments.py", "_memory.py", "classifiers.py"):
        shutil.copy(Path(rtree.__file__).with_name(module), install / "rtree")
    (install / "rtree" / "__init__.py").touch()
    (install / "rtree_book.py").touch()
    (tmp_path / "file").touch()
    unwritable = str(tmp_path / "file" / "cache")
    environment = os.environ | dict.fromkeys(
        ("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), unwritable
    )
    environment |= {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CPU_NAME": "generic"}
    run = subprocess.run(
        [sys.executable, "-c", SCRIPT], cwd=install, env=environment, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr


def test_ctrl_c_inside_a_kernel_raises_and_does_not_crash():
    code = """
import _thread, signal, threading
from rtree.partition import Partition
signal.signal(signal.SIGINT, signal.default_int_handler)
Partition(1, 2)
for press in range(20):
    try:
        threading.Timer(0.02 + press / 1000, _thread.interrupt_main).start()
        while True:
            Partition(20_000, 2)
    except KeyboardInterrupt:
        print("stopped")
"""
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (run.returncode, run.stdout.split()) == (0, ["stopped"] * 20), run.stderr
