"""Which notebook a result is listed under, when one chapter confirms what another proves."""

import pytest
from matplotlib.figure import Figure

from rtree.ledger import read
from rtree.ledger._report import as_text


@pytest.fixture
def argument(result):
    return [result("fact", kind="cited"), result("lemma", "fact"), result("law", "lemma")]


@pytest.fixture
def borrowing(write_notebook, shown, result, argument):
    early = write_notebook("a.ipynb", shown(result("own")), shown(*argument, simulation="dice"))
    return read([early, write_notebook("b.ipynb", shown(*argument))])


def homes(ledger):
    return [(entry.name, entry.notebook[0]) for entry in ledger.results]


def test_a_result_and_its_grounds_belong_to_the_notebook_that_displays_it(borrowing):
    assert homes(borrowing) == [("own", "a"), ("fact", "b"), ("lemma", "b"), ("law", "b")]
    assert borrowing.objections == ()


def test_a_confirmation_keeps_its_own_notebook(borrowing):
    (run,) = borrowing.results[-1].confirmations
    assert (run.notebook, run.cell) == ("a.ipynb", 2)
    assert "dice, in a.ipynb: confirmed" in as_text(borrowing, 0)


@pytest.mark.parametrize(
    ("notebook", "names"), [("a.ipynb", ["own"]), ("b.ipynb", ["fact", "lemma", "law"])]
)
def test_each_graph_has_what_its_notebook_displays(borrowing, notebook, names):
    ax = Figure().add_subplot()
    borrowing.draw(ax, notebook)
    assert [each.get_text() for each in ax.texts] == names


def test_what_nothing_displays_belongs_to_the_first_that_confirms_it(
    write_notebook, shown, argument
):
    first = write_notebook("a.ipynb", shown(*argument, simulation="dice"))
    second = write_notebook("b.ipynb", shown(*argument, simulation="coins"), shown(*argument[:2]))
    ledger = read([first, second])
    assert homes(ledger) == [("law", "a"), ("fact", "b"), ("lemma", "b")]
    assert ledger.results[0].cites == ("fact",)
    ax = Figure().add_subplot()
    ledger.draw(ax, "a.ipynb")
    assert [each.get_text() for each in ax.texts] == ["lemma", "law"]


def test_a_failed_confirmation_brings_down_the_later_chapters_result(
    write_notebook, shown, argument
):
    error = {"output_type": "error", "ename": "E", "evalue": '"lemma" is contradicted'}
    first = write_notebook("a.ipynb", {"source": "", "outputs": [error]})
    ledger = read([first, write_notebook("b.ipynb", shown(*argument))])
    assert [entry.status for entry in ledger.results] == ["stands", "failed", "unsupported"]
