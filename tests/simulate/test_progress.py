import io
import subprocess
import sys

import pytest

from rtree.simulate import _progress, sample_cells

SHORT_RUN_WITHOUT_DELAY = """
from rtree.simulate import _progress, sample_cells
_progress._DELAY = 0
cells = sample_cells(100, 1, 50_000)
"""


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("stream", "switch", "delay", "shown"),
    [
        (Terminal, "1", 0, True),
        (Terminal, "1", 3600, False),
        (Terminal, "0", 0, False),
        (io.StringIO, "1", 0, False),
    ],
)
def test_the_bar_needs_a_terminal_and_a_long_run(monkeypatch, stream, switch, delay, shown):
    monkeypatch.setenv("RTREE_PROGRESS", switch)
    monkeypatch.setattr(_progress, "_DELAY", delay)
    monkeypatch.setattr(sys, "stderr", stream())
    sample_cells(100, 1, 50_000)
    assert ("cells:" in sys.stderr.getvalue()) if shown else (sys.stderr.getvalue() == "")


def test_a_live_notebook_sees_a_bar_that_is_then_emptied(monkeypatch):
    manager = pytest.importorskip("jupyter_client.manager")
    monkeypatch.delenv("RTREE_PROGRESS", raising=False)
    kernel, client = manager.start_new_kernel(startup_timeout=120)

    def outputs(*, allow_stdin):
        messages = []
        reply = client.execute_interactive(
            SHORT_RUN_WITHOUT_DELAY, allow_stdin=allow_stdin, output_hook=messages.append
        )
        assert reply["content"]["status"] == "ok"
        return [m["content"] for m in messages if m["msg_type"] not in {"status", "execute_input"}]

    try:
        unattended, live = outputs(allow_stdin=False), outputs(allow_stdin=True)
    finally:
        client.stop_channels()
        kernel.shutdown_kernel(now=True)
    assert unattended == []
    assert "cells:" in live[0]["data"]["text/plain"]
    assert live[-1]["data"] == {} and live[-1]["transient"] == live[0]["transient"]


def test_an_executed_notebook_stores_no_bar(monkeypatch):
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    monkeypatch.delenv("RTREE_PROGRESS", raising=False)
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(SHORT_RUN_WITHOUT_DELAY)])
    nbclient.execute(notebook)
    assert notebook.cells[0].outputs == []


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_a_long_run_can_be_interrupted(n_jobs, ctrl_c):
    code = f"""{ctrl_c.listen}
import itertools
from rtree import problems, simulate
calls = itertools.count()
def eta(X):
    if next(calls) == 5:
        print("running", flush=True)
    return X[:, 0]
try:
    simulate.excess_risk(
        problems.custom(eta, 2), n_train=10**5, n_cuts=1000, n_repeats=10**7, n_jobs={n_jobs}
    )
except KeyboardInterrupt:
    print("stopped")
"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True) as run:
        try:
            assert run.stdout.readline() == "running\n"
            ctrl_c.press()
            assert run.communicate(timeout=60)[0] == "stopped\n"
        finally:
            run.kill()
