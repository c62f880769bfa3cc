"""run.py, with the programs that it starts recorded and not run, and the Makefile over it."""

import importlib.util
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from lock import PYTHONS


@pytest.fixture
def run(root, tmp_path):
    """run.py as a module, in a small checkout whose path has a space and Chinese."""
    checkout = tmp_path / "我的 书"
    (checkout / "book").mkdir(parents=True)
    for name in ("requirements.txt", "pyproject.toml", "book/a.ipynb", "book/b c.ipynb"):
        (checkout / name).touch()
    spec = importlib.util.spec_from_file_location("run", shutil.copy(root / "run.py", checkout))
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture
def commands(run, monkeypatch):
    """What a command line would start. Only the making of an environment is acted out."""
    started = []

    def record(command, variables=None):
        started.append([str(word) for word in command[1:]])
        if started[-1][:2] == ["-m", "venv"]:
            environment = run.Environment.inside(Path(command[-1]))
            environment.programs.mkdir(parents=True)
            environment.interpreter.touch()
            (environment.programs / "pip").touch()

    def of(*arguments, status=0):
        started.clear()
        assert run.main(arguments) == status
        return list(started)

    monkeypatch.setattr(run, "execute", record)
    return of


def test_the_test_task_runs_every_check_on_every_notebook(commands):
    commands("setup")
    parts = ("lint", "test-code", "test-notebooks", "book", "test-site")
    everything = commands("test")
    assert everything == [command for part in parts for command in commands(part)]
    [nbval] = [command for command in everything if "--nbval" in command]
    assert [Path(word).name for word in nbval[-2:]] == ["a.ipynb", "b c.ipynb"]


def test_it_installs_once_and_again_when_the_lock_changes(run, commands):
    assert [command[1] for command in commands("setup")] == ["venv", "pip"]
    assert commands("setup") == []
    (run.ROOT / "requirements.txt").write_text("numpy==2.4.6")
    assert [command[1] for command in commands("setup")] == ["pip"]


def test_an_install_that_failed_is_tried_again(run, commands, monkeypatch, capsys):
    def fail(*arguments):
        raise run.Failed

    with monkeypatch.context() as patch:
        patch.setattr(run.Environment, "install", fail)
        commands("book", status=1)
    assert "docs/installing.md" in capsys.readouterr().err
    assert [command[1] for command in commands("setup")] == ["pip"]


def test_a_python_out_of_range_is_refused_by_name(run, commands, monkeypatch, capsys):
    assert (run.dotted(run.OLDEST), run.dotted(run.NEWEST)) == (PYTHONS[0], PYTHONS[-1])
    monkeypatch.setattr(run, "NEWEST", (3, 0))
    assert commands("book", status=1) == []
    assert f"this is {sysconfig.get_python_version()}" in capsys.readouterr().err


def test_wildcards_are_expanded_and_a_missing_notebook_stops_all(run, commands, monkeypatch):
    monkeypatch.chdir(run.ROOT / "book")
    assert commands("test", "z.ipynb", status=1) == []
    assert commands("refresh", "b*.ipynb")[-1][1:] == [str(Path("book/b c.ipynb"))]


def test_a_program_that_fails_or_is_missing_fails_the_task(run):
    with pytest.raises(run.Failed, match="status 3"):
        run.execute([sys.executable, "-c", "raise SystemExit(3)"])
    assert run.main(["test-pythons", "no-such-python"]) == 1


def test_the_checkout_is_found_whatever_encoding_python_reads_its_path_in(run):
    note = run.ROOT / ".venv/Lib/site-packages/_editable_impl_rtree_book.pth"
    note.parent.mkdir(parents=True)
    note.write_text(str(run.ROOT), "utf-8")
    run.respell_checkout_path(run.ROOT / ".venv")
    assert note.read_bytes().isascii()
    code = "import site, sys; site.addsitedir(sys.argv[1]); assert sys.argv[2] in sys.path"
    subprocess.run([sys.executable, "-c", code, note.parent, run.ROOT], check=True)


def test_the_manual_lists_every_task(run, root):
    page = (root / "docs/installing.md").read_text("utf-8")
    assert set(run.TASKS) <= set(re.findall(r"`([a-z-]+)[` ]", page))


@pytest.mark.skipif(not shutil.which("make") or os.name == "nt", reason="needs make and sh")
def test_each_make_target_is_the_task_with_its_variables(run, root):
    def make(*arguments):
        command = ["make", "--dry-run", *arguments]
        variables = {"PATH": os.environ["PATH"]}
        return shlex.split(subprocess.check_output(command, cwd=root, env=variables, text=True))

    for task in run.TASKS:
        assert make(task)[:3] == ["python3", "run.py", task]
    assert make("refresh", "NOTEBOOKS=a b", "PYTHON=py") == ["py", "run.py", "refresh", "a", "b"]
    assert make("test-seeds", "SEEDS=3 4")[3:] == ["3", "4"]
    assert make("test-pythons", "OLDEST_PYTHON=a b", "NEWEST_PYTHON=c")[3:] == ["a b", "c"]
    assert make("test", "PARALLEL=-n 2")[3:] == ["--parallel=-n 2"]
