import json
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from rtree.ledger import seed
from rtree.ledger.running import verify


def raises(cell, message):
    """The cell as a reader leaves it after a bad edit: its old output is still stored."""
    return cell | {"source": f"raise ValueError({message!r})"}


@pytest.fixture
def argument(result):
    return [result("fact", kind="cited"), result("lemma", "fact"), result("theorem", "lemma")]


def test_a_sound_book_holds_and_is_left_as_it_was(rtree_command, write_notebook, shown, argument):
    cells = [shown(*argument), shown(*argument[:2], simulation="coin flips")]
    path = write_notebook("随机 树/a.ipynb", *(cell["source"] for cell in cells))
    before = path.read_bytes()
    done = rtree_command("verify", path, LANG="C", LC_ALL="C")
    assert done.returncode == 0, done.stdout + done.stderr
    text = " ".join(done.stdout.split())
    assert "[proved] theorem states: statement of theorem assuming: k >= 1 rests on: lemma" in text
    assert "rests on: lemma cites: fact" in text
    assert "simulation: coin flips: confirmed" in text
    assert text.endswith("Everything holds.")
    assert "Running a.ipynb" in done.stderr
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]


def test_format_1_with_every_status(rtree_command, write_notebook, shown, result, argument):
    """The fixture is what programs rely on: add keys to it, but change none within a version."""
    aside = [result("aside"), result("corollary", "aside")]
    write_notebook(
        "a.ipynb",
        shown(*argument[:2], simulation="coin flips"),
        raises(shown(*argument[:2], simulation="dice"), '"lemma" is contradicted'),
        raises(shown(aside[0]), '"aside", step 2, is false'),
        raises(shown(*aside, simulation="cards"), "aside is not defined"),
        shown(*argument[:2]),
    )
    write_notebook("b.ipynb", "import os; os.write(1, b'noise')", shown(*argument))
    done = rtree_command("verify", "a.ipynb", "b.ipynb", "--json", "--seed", 7)
    assert done.returncode == 1
    fixture = Path(__file__).with_name("verify-format-1.json")
    assert json.loads(done.stdout) == json.loads(fixture.read_text("utf-8"))


def test_stored_outputs_establish_nothing(rtree_command, write_notebook, shown, argument):
    path = write_notebook("a.ipynb", shown(*argument) | {"source": "pass"})
    done = rtree_command("verify", path)
    assert done.returncode == 1
    assert "FAILED. Nothing was proved or confirmed." in done.stdout
    assert "theorem" not in done.stdout


def test_an_edited_result_replaces_its_stored_version(
    rtree_command, write_notebook, shown, result, argument
):
    edited = shown(argument[0], result("lemma", "fact", id="weaker"))["source"]
    cells = [shown(*argument[:2]) | {"source": edited}, raises(shown(*argument), '"theorem" fails')]
    report = json.loads(rtree_command("verify", write_notebook("a.ipynb", *cells), "--json").stdout)
    assert [(each["id"], each["status"], each["rests_on"]) for each in report["results"]] == [
        ("fact", "stands", []),
        ("weaker", "stands", ["fact"]),
        ("theorem", "failed", ["weaker"]),
    ]


def test_a_bad_magic_and_a_dead_kernel_are_failures(rtree_command, write_notebook, shown, argument):
    cells = [shown(*argument[:2]), "%no_such_magic", "import os; os._exit(0)", shown(*argument)]
    done = rtree_command("verify", write_notebook("a.ipynb", *cells), "--json")
    report = json.loads(done.stdout)
    assert done.returncode == 1
    assert [(each["cell"], each["error"]) for each in report["failures"]] == [
        (2, "UsageError"),
        (3, "KernelStopped"),
    ]
    assert [each["status"] for each in report["results"]] == ["stands", "stands", "not reached"]


def test_a_record_counts_although_its_cell_clears_it(rtree_command, write_notebook, shown, result):
    clear = "; import IPython.display as d; d.clear_output()"
    path = write_notebook("a.ipynb", shown(result("lemma"))["source"] + clear)
    report = json.loads(rtree_command("verify", path, "--json").stdout)
    assert [(each["id"], each["status"]) for each in report["results"]] == [("lemma", "stands")]


def test_a_cell_that_never_ends_stops_its_notebook(write_notebook, monkeypatch):
    monkeypatch.setattr("rtree.ledger._kernel.CELL_SECONDS", 1)
    path = write_notebook("a.ipynb", "import time; time.sleep(300)", "1 / 0")
    (failure,) = verify([path], seed=0).failures
    assert (failure.cell, failure.message) == (1, "the cell ran for more than 1 seconds")


def test_the_readers_own_book_runs_on_this_interpreter_with_the_seed_and_silent_recall(
    rtree_command, write_notebook, shown, result, tmp_path, monkeypatch
):
    (tmp_path / "_toc.yml").touch()
    stray = tmp_path / "jupyter" / "kernels" / "python3" / "kernel.json"
    stray.parent.mkdir(parents=True)
    stray.write_text(json.dumps({"argv": ["false"], "display_name": "stray", "language": "python"}))
    monkeypatch.setenv("RTREE_SEED", "5")
    noisy = "import IPython.display as d; d.display({'text/plain': 'x'}, raw=True); x = 1"
    write_notebook("book/01-partition.ipynb", {"source": noisy, "metadata": {"tags": ["proof"]}})
    checks = f"""
import sys
from IPython.utils.capture import capture_output
from rtree.ledger import recall, seed
with capture_output() as captured:
    assert recall("01-partition.ipynb").x == 1
assert not captured.outputs
assert seed("depth") == {seed("depth")}
assert sys.prefix == {sys.prefix!r}
"""
    write_notebook("book/02.ipynb", checks, shown(result("lemma")))
    monkeypatch.setenv("RTREE_SEED", "6")
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))
    done = rtree_command("verify", "--seed", 5, cwd=tmp_path / "book")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "your own book" in done.stderr


@pytest.mark.parametrize(
    "content",
    [None, b"", b"\xff\xfe", b"[]", b'{"nbformat": 4}', b'{"nbformat": 4, "cells": [1]}'],
)
def test_a_missing_or_malformed_notebook_gets_one_line(rtree_command, tmp_path, content):
    if content is not None:
        (tmp_path / "a.ipynb").write_bytes(content)
    done = rtree_command("verify", "a.ipynb", "--json")
    assert (done.returncode, done.stdout) == (2, "")
    assert len(done.stderr.splitlines()) == 1 and "a.ipynb" in done.stderr


def test_a_bad_seed_is_refused(rtree_command):
    for done, name in [
        (rtree_command("verify", "--seed", "-1"), "--seed"),
        (rtree_command("verify", RTREE_SEED="x"), "RTREE_SEED"),
    ]:
        assert done.returncode == 2 and name in done.stderr and "whole number" in done.stderr


def test_an_interrupt_stops_the_kernel(write_notebook, tmp_path, ctrl_c):
    mark = "import os, time; open('x', 'w').write(str(os.getpid())); os.rename('x', 'pid')"
    path = write_notebook("a.ipynb", mark, "time.sleep(300)")
    main = "import runpy; runpy.run_module('rtree', run_name='__main__')"
    with subprocess.Popen(
        [sys.executable, "-c", ctrl_c.listen + main, "verify", path],
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        while process.poll() is None and not (tmp_path / "pid").exists():
            time.sleep(0.05)
        ctrl_c.press()
        _, messages = process.communicate(timeout=120)
    assert process.returncode == 130 and "Traceback" not in messages
    with suppress(psutil.NoSuchProcess):  # on Windows it goes a moment after its launcher
        psutil.Process(int((tmp_path / "pid").read_text())).wait(timeout=60)
