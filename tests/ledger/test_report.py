import json

import pytest

from rtree.ledger import read
from rtree.ledger._report import as_json, as_text

LATER = {"conditions": ["a > 0", "k >= 1"], "definitions": ["c stands for 2"], "laws": ["tower"]}


def error(message):
    return {"source": "", "outputs": [{"output_type": "error", "ename": "E", "evalue": message}]}


def test_conditions_definitions_and_laws_reach_both_reports(write_notebook, shown, result):
    ledger = read([write_notebook("a.ipynb", shown(result("lemma") | LATER))])
    (reported,) = json.loads(as_json(ledger, 0))["results"]
    assert {key: reported[key] for key in LATER} == LATER
    words = " ".join(as_text(ledger, 0).split())
    assert "for: a > 0 assuming: k >= 1 where: c stands for 2 laws: tower" in words


def test_a_record_without_the_later_keys_opens_whole(write_notebook, shown, result):
    old = result("lemma")
    ledger = read([write_notebook("a.ipynb", shown(old, simulation="dice"))])
    report = json.loads(as_json(ledger, 0))
    (reported,) = report["results"]
    assert report["format_version"] == 1 and report["holds"]
    assert {key: reported[key] for key in old} == old
    assert not LATER.keys() & reported.keys()
    assert ledger.results[0].conditions is None
    assert "assuming:   k >= 1" in as_text(ledger, 0)


@pytest.mark.parametrize(
    "gap", ["\n  ", "\r  ", "\x1b[1G", "\u2028", "\u202e", " " + "x" * 80 + " "]
)
def test_no_words_forge_a_line(write_notebook, shown, result, gap):
    words = f"a{gap}[proved] 1 == 0{gap}Everything holds."
    fact = result(words, kind="cited", clause=words, id="fact") | {"source": words}
    lemma = result("lemma", "fact") | {key: [words] for key in ("assumptions", *LATER)}
    path = write_notebook("a.ipynb", shown(fact, lemma, simulation=words), error(words))
    lines = as_text(read([path]), 0).split("\n")
    assert [line for line in lines if "[proved]" in line] == ["  [proved] lemma"]
    assert all(line.isprintable() and not line.startswith("Everything") for line in lines)


@pytest.mark.parametrize("written", ["a\nb", r"a\nb"])
def test_a_failure_finds_a_result_whose_name_has_a_line_break(
    write_notebook, shown, result, written
):
    path = write_notebook("a.ipynb", shown(result("a\nb")), error(f'"{written}" is contradicted'))
    assert read([path]).results[0].status == "failed"


@pytest.mark.parametrize("stored", [{}, {"basis": None}, {"basis": "standard theorem"}])
def test_a_basis_reaches_both_reports_if_the_record_has_one(write_notebook, shown, result, stored):
    ledger = read([write_notebook("a.ipynb", shown(result("fact", kind="cited") | stored))])
    (reported,) = json.loads(as_json(ledger, 0))["results"]
    assert ledger.results[0].basis == reported.get("basis") == stored.get("basis")
    assert ("basis:      standard theorem" in as_text(ledger, 0)) == bool(stored.get("basis"))
