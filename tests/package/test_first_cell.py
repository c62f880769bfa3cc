"""Without the package, or behind PyPI's Rtree, a notebook's first cell says what to do."""

import ast
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from rtree.ledger._notebook import code_cells, load

NOTEBOOKS = sorted(Path(__file__).resolve().parents[2].glob("book/*.ipynb"))
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def first_cell(path):
    return code_cells(load(path))[0].source


def error_of_first_cell(path, folder):
    """Run it where nothing is installed, not even NumPy, but what `folder` holds."""
    (folder / "cell.py").write_text(first_cell(path), encoding="utf-8")
    done = subprocess.run([sys.executable, "-E", "-S", "cell.py"], cwd=folder, capture_output=True)
    return done.stderr.decode(errors="replace").splitlines()[-1]


def install_spatial_index(folder):
    (folder / "rtree").mkdir()
    (folder / "rtree/__init__.py").write_text("class Index: ...")


def test_every_notebook_starts_with_the_same_check():
    assert len({ast.dump(ast.parse(first_cell(path)).body[0]) for path in NOTEBOOKS}) == 1


@each_notebook
@pytest.mark.parametrize("like_colab", [False, True])
def test_without_the_package(path, like_colab, tmp_path):
    if like_colab:
        install_spatial_index(tmp_path)
    error = error_of_first_cell(path, tmp_path)
    assert error.startswith("ImportError: This notebook needs the package rtree-book")
    assert "pip uninstall -y Rtree" in error and "pip install PATH" in error


@each_notebook
def test_when_the_spatial_index_hides_the_package(path, root, tmp_path):
    install_spatial_index(tmp_path)
    shutil.copy(root / "rtree_book.py", tmp_path)
    error = error_of_first_cell(path, tmp_path)
    assert "spatial index" in error and "pip uninstall Rtree" in error
