"""A chapter downloaded from a release borrows from today's packaged chapters."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from rtree.ledger import recall

ROOT = Path(__file__).parents[2]
RELEASE = "d125716"
# What the chapters of that release borrow, by lender.
BORROWED = json.loads(Path(__file__).with_name("released-borrowings.json").read_text("utf-8"))
BORROWERS = [
    "02-random-tree.ipynb",
    "03-random-forest.ipynb",
    "04-exact-laws.ipynb",
    "05-rates.ipynb",
    "06-breaking.ipynb",
    "07-forests.ipynb",
]


def released(name):
    done = subprocess.run(["git", "show", f"{RELEASE}:book/{name}"], cwd=ROOT, capture_output=True)
    assert done.returncode == 0, f"This clone does not have {RELEASE}; fetch its whole history."
    return done.stdout


@pytest.mark.parametrize("lender", BORROWED)
def test_every_name_that_a_released_chapter_borrows_is_still_there(lender):
    chapter = recall(ROOT / "book" / lender)
    assert [name for name in BORROWED[lender].split() if not hasattr(chapter, name)] == []


def test_the_partition_theorem_keeps_the_assumptions_that_the_released_chapter_2_meets():
    ch1 = recall(ROOT / "book/01-partition.ipynb")
    assert "P(D > delta) <= varepsilon/8" in str(ch1.partition_theorem)


@pytest.mark.whole_book
def test_the_list_is_what_the_release_borrows():
    found = {}
    for borrower in BORROWERS:
        cells = json.loads(released(borrower))["cells"]
        code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
        for alias, lender in re.findall(r'(\w+) = recall\("(.*?)"\)', code):
            found.setdefault(lender, set()).update(re.findall(rf"\b{alias}\.(\w+)", code))
    assert found == {lender: set(names.split()) for lender, names in BORROWED.items()}


@pytest.mark.whole_book
@pytest.mark.parametrize("name", BORROWERS)
def test_a_released_chapter_holds_alone_in_a_folder(name, tmp_path, rtree_command):
    (tmp_path / name).write_bytes(released(name))
    report = json.loads(rtree_command("verify", "--json", name).stdout)
    assert report["holds"], report["objections"]
