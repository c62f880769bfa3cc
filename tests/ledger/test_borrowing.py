"""Imports from chapters, and the packaged book that stands in for those that a folder lacks."""

import pytest

from rtree._book import BookError
from rtree.ledger import RecallError, _fallback, _recall, chapter_files, read, recall

NOTICE = "Not in this folder, so taken from the packaged book: "


def proof(source):
    return {"source": source, "metadata": {"tags": ["proof"]}}


def run(source):
    names = {}
    exec(source, names)
    return names


@pytest.fixture(autouse=True)
def empty_folder_and_a_small_packaged_book(tmp_path, monkeypatch, write_notebook):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(_recall, "_recalled", {})
    monkeypatch.setattr(_fallback, "packaged_book", lambda: tmp_path / "package")
    write_notebook("package/book/01-first.ipynb", proof("x = [1]"))
    second = "from rtree.chapters.first import x\ny = x[0] + 10"
    write_notebook("package/book/02-the-second.ipynb", proof(second))


def test_the_packaged_book_stands_in_and_says_so_once_in_one_line(capsys):
    assert recall("02-the-second.ipynb").y == recall("02-the-second.ipynb").y == 11
    assert capsys.readouterr().out == NOTICE + "01-first.ipynb, 02-the-second.ipynb\n"


def test_the_readers_chapter_wins_also_under_a_packaged_one(write_notebook, tmp_path, capsys):
    assert recall("02-the-second.ipynb").y == 11
    write_notebook("01-first.ipynb", proof("x = [2]"))
    capsys.readouterr()
    assert recall("02-the-second.ipynb").y == 12
    assert recall("02-the-second.ipynb").x is recall("01-first.ipynb").x
    assert capsys.readouterr().out == NOTICE + "02-the-second.ipynb\n"
    (tmp_path / "01-first.ipynb").unlink()
    assert recall("02-the-second.ipynb").y == 11


def test_a_packaged_chapter_that_fails_on_the_readers_names_it(write_notebook):
    write_notebook("01-first.ipynb", proof("x = []"))
    with pytest.raises(RecallError, match="the packaged 02-the-second.*not fit your 01-first"):
        recall("02-the-second.ipynb")


def test_a_damaged_chapter_or_a_path_with_a_folder_never_falls_back(tmp_path):
    with pytest.raises(RecallError, match="cannot read"):
        recall("mine/01-first.ipynb")
    (tmp_path / "01-first.ipynb").write_text("{")
    with pytest.raises(RecallError, match="not a Jupyter notebook"):
        recall("01-first.ipynb")


def test_the_readers_own_chapters_need_no_packaged_book(write_notebook, monkeypatch):
    def missing():
        raise BookError("missing")

    monkeypatch.setattr(_fallback, "packaged_book", missing)
    write_notebook("01-first.ipynb", proof("x = 2"))
    assert run("from rtree.chapters.first import x")["x"] == 2
    with pytest.raises(RecallError, match="cannot read"):
        recall("02-the-second.ipynb")


def test_the_ledger_reads_the_readers_chapters_and_the_packaged_rest(
    write_notebook, shown, result, capsys
):
    write_notebook("package/book/01-first.ipynb", shown(result("replaced")))
    write_notebook("package/book/02-the-second.ipynb", shown(result("packaged")))
    for name in ["01-first", "01-first (1)", "10-mine", "scratch"]:
        write_notebook(f"{name}.ipynb", shown(result(name)))
    found = [each.name for each in read(chapter_files()).results]
    assert found == ["01-first", "packaged", "10-mine"]
    assert capsys.readouterr().out == NOTICE + "02-the-second.ipynb\n"


@pytest.mark.parametrize(
    "source",
    [
        "from rtree.chapters.first import x",
        "from rtree.chapters.first import *",
        "from rtree.chapters import first; x = first.x",
        "import rtree.chapters.first as first; x = first.x",
        "from rtree.chapters.the_second import x",
    ],
)
def test_an_import_gives_what_recall_does_and_sees_an_edit(source, write_notebook):
    for value in (2, 3):
        write_notebook("01-first.ipynb", proof(f"x = [{value}]"))
        x = run(source)["x"]
        assert x == [value] and x is recall("01-first.ipynb").x


def test_a_recalled_chapter_imports_from_its_own_folder(write_notebook):
    write_notebook("01-first.ipynb", proof("x = 'here'"))
    write_notebook("there/01-first.ipynb", proof("x = 'there'"))
    other = write_notebook("there/02-other.ipynb", proof("from rtree.chapters.first import x"))
    assert run("from rtree.chapters.first import x")["x"] == "here"
    assert recall(other).x == "there"


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("from rtree.chapters.broken import x", "03-broken.ipynb, cell 1: ZeroDivisionError"),
        ("from rtree.chapters import broken", "03-broken.ipynb, cell 1: ZeroDivisionError"),
        ("from rtree.chapters.first import z", "01-first.ipynb define no 'z'"),
        ("from rtree.chapters.frist import x", "'frist'; there are: first, the_second"),
        ("from rtree.chapters import frist", "'frist'; there are: first, the_second"),
        ("from rtree.chapters.circle import x", "in a circle"),
        ("from rtree.chapters import twin", "05-twin.ipynb or 06-twin.ipynb"),
    ],
)
def test_a_failed_import_is_one_line_in_jupyter(source, reason, write_notebook):
    write_notebook("03-broken.ipynb", proof("1 / 0"))
    write_notebook("04-circle.ipynb", proof("from rtree.chapters.circle import x"))
    write_notebook("05-twin.ipynb", proof("x = 1"))
    write_notebook("06-twin.ipynb", proof("x = 1"))
    with pytest.raises(RecallError) as caught:
        run(source)
    [line] = caught.value._render_traceback_()
    assert reason in line and "\n" not in line
