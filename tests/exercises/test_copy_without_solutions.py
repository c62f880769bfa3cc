import json
from pathlib import Path

import nbformat
import pytest

from rtree import _book
from rtree.ledger import read

NOTEBOOKS = sorted(Path(__file__).parents[2].glob("book/*.ipynb"))


@pytest.fixture
def copies(rtree_command, tmp_path):
    done = rtree_command("copy", "--no-solutions", "课 1")
    assert done.returncode == 0, done.stderr
    return [tmp_path / "课 1" / "book" / path.name for path in NOTEBOOKS]


def test_a_chapter_loses_its_solutions_and_nothing_else(copies):
    dropped = 0
    for original, copy in zip(NOTEBOOKS, copies, strict=True):
        before, after = nbformat.read(original, 4), nbformat.read(copy, 4)
        nbformat.validate(after)
        kept = [cell for cell in before.cells if "solution" not in cell.metadata.get("tags", [])]
        dropped += len(before.cells) - len(kept)
        assert [cell.source for cell in after.cells] == [cell.source for cell in kept]
        assert after.cells == kept or copy.name == "b-ledger.ipynb"
    assert dropped >= 28


def test_no_notebook_names_a_result_of_a_solution(copies):
    ledger = read(copies)
    assert ledger.objections == ()
    gone = {each.name for each in read(NOTEBOOKS).results} - {each.name for each in ledger.results}
    assert "The mean depth is at most 1 + log k" in gone
    for copy in copies:
        text = json.dumps(json.loads(copy.read_bytes()), ensure_ascii=False)
        assert [name for name in gone if name in text] == [], copy.name


def test_a_broken_notebook_is_named_and_nothing_is_left(tmp_path):
    (tmp_path / "book").mkdir()
    (tmp_path / "book/a.md").write_text("copied first")
    (tmp_path / "book/b.ipynb").write_text("[]")
    with pytest.raises(_book.BookError, match="b.ipynb is not a Jupyter notebook"):
        _book.copy_book(tmp_path, tmp_path / "copy", solutions=False)
    assert not (tmp_path / "copy").exists()
