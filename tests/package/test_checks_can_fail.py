"""Hand spoiled notebooks to the very checks that ``python run.py test`` runs."""

import json
import shutil
import subprocess
import sys

import pytest

from notebook_guards import complaints
from refresh import refresh
from rtree.ledger._records import MIME_TYPE

RESULT = {"id": "a", "name": "a", "kind": "proved", "statement": "", "latex": ""}
RESULT |= {"source": None, "clause": None, "rests_on": []}
FOUND = {"result": "a", "simulation": "", "intervals": 1, "alpha": 1e-8, "means": [0.5]}


def record(headroom):
    return {MIME_TYPE: {"results": [RESULT], "confirmations": [FOUND | {"headroom": headroom}]}}


@pytest.fixture
def task(root):
    def run(*arguments, checkout=root):
        command = [sys.executable, checkout / "run.py", "--current-env", "--parallel=", *arguments]
        return subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")

    return run


def test_a_wrong_output_a_wrong_record_and_a_stripped_notebook_fail(task, write_notebook):
    cells = ["print(6 * 7)", f"display({record(2.5)}, raw=True)"]
    path = write_notebook("a.ipynb", *cells)
    stripped = task("test-notebooks", path)
    assert stripped.returncode != 0 and "cell 1 has no stored run" in stripped.stderr

    refresh(path)
    sound = task("test-notebooks", path)
    assert sound.returncode == 0, sound.stdout + sound.stderr

    notebook = json.loads(path.read_text("utf-8"))
    notebook["cells"][0]["outputs"][0]["text"] = "41\n"
    notebook["cells"][1]["outputs"][0]["data"] = record(3.5)
    emptied = {"id": "emptied", "outputs": []}
    notebook["cells"].append(notebook["cells"][0] | emptied)
    path.write_text(json.dumps(notebook))
    wrong = task("test-notebooks", path)
    assert wrong.returncode != 0 and "3 failed" in wrong.stdout


def test_refresh_leaves_a_failing_notebook_as_it_was(root, write_notebook):
    path = write_notebook("a.ipynb", "print(1)", "1 / 0")
    before = path.read_bytes()
    command = [sys.executable, root / "tools/refresh.py", path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1 and "ZeroDivisionError" in done.stderr
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    "cell, message",
    [
        ({"source": "1 / 0"}, "ZeroDivisionError"),
        ({"source": "from IPython.display import Markdown\nMarkdown('{ref}`lost`')"}, "lost"),
    ],
)
def test_a_failing_cell_or_a_warning_fails_the_build_each_time(
    task, root, tmp_path, write_notebook, cell, message
):
    shutil.copy(root / "_config.yml", tmp_path)
    shutil.copy(root / "run.py", tmp_path)
    for folder in ("_ext", "_static"):
        shutil.copytree(root / "book" / folder, tmp_path / "book" / folder)
    shutil.copy(root / "book/refs.bib", tmp_path / "book")
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: book/page\n")
    path = write_notebook("book/page.ipynb", cell)
    notebook = json.loads(path.read_text("utf-8"))
    title = {"cell_type": "markdown", "id": "title", "metadata": {}, "source": "# Title"}
    notebook["cells"].insert(0, title)
    notebook["metadata"]["kernelspec"] = {"name": "python3", "display_name": "Python 3"}
    path.write_text(json.dumps(notebook))
    for _ in range(2):
        done = task("book", checkout=tmp_path)
        assert done.returncode != 0 and message in done.stdout + done.stderr


def output(**data):
    return {"outputs": [{"output_type": "display_data", "data": data}]}


PICTURE = output(**{"image/png": "AA/tmp/"})
ALT = {"metadata": {"mystnb": {"image": {"alt": "Nine cells."}}}}
CAPTION = {"cell_type": "markdown", "source": '<a id="fig-tree"></a>**Figure 1** A tree.'}


@pytest.mark.parametrize(
    "cell, complaint",
    [
        ({"source": "sample_cells(9, 2, 9, seed=seed('a'))"}, None),
        ({"source": "sample_cells(9, 2, 9, seed=1)"}, "fixed seed"),
        ({"source": "sample_cells(9, 2, 9)"}, "without a seed"),
        ({"source": "PurelyRandomTreeClassifier(random_state=None)"}, "fixed seed"),
        ({"source": "np.random.default_rng(6 * 7)"}, "fixed seed"),
        ({"source": "np.random.rand(3)"}, "global generator"),
        ({"source": "problem.sample(9, rng)"}, None),
        ({"source": "problem.sample(9, 1)"}, "fixed seed"),
        ({"source": "x  # NBVAL_IGNORE_OUTPUT"}, "opts out"),
        ({"metadata": {"tags": ["nbval-skip"]}}, "opts out"),
        ({"outputs": [{"output_type": "error", "ename": "E"}]}, "stores an error"),
        ({"outputs": [{"output_type": "stream", "name": "stderr", "text": ""}]}, "stderr"),
        (output(**{"text/plain": "saved\n/home/reader/a.png"}), "path"),
        (output(**{"text/plain": "<Line2D at 0x7f3a12b4>"}), "address"),
        (output(**record(0.9)), "headroom"),
    ],
)
def test_each_guard_can_fail(write_notebook, cell, complaint):
    found = complaints(write_notebook("a.ipynb", {"source": "x", "execution_count": 1} | cell))
    assert [complaint in line for line in found] == ([True] if complaint else [])


@pytest.mark.parametrize(
    "cell, following, complaint",
    [
        (PICTURE | ALT, [CAPTION], None),
        (PICTURE | ALT, [], "without a caption"),
        (PICTURE | ALT, [CAPTION | {"source": "A tree."}], "without a caption"),
        (PICTURE, [CAPTION], "alt text"),
        (ALT, [CAPTION], "no figure"),
    ],
)
def test_a_figure_needs_a_caption_and_alt_text(write_notebook, cell, following, complaint):
    path = write_notebook("a.ipynb", {"source": "x", "execution_count": 1} | cell, *following)
    assert [complaint in line for line in complaints(path)] == ([True] if complaint else [])
