"""Any cell can be run again after Run All, because a name that cells share is bound only once."""

from pathlib import Path

import pytest
from cell_names import Cell

from rtree.ledger._notebook import code_cells, load

NOTEBOOKS = sorted(Path(__file__).parents[2].glob("book/*.ipynb"))


def rebindings(sources):
    """Name each global that a cell relies on, and whose value depends on the order of the runs."""
    cells = dict(enumerate(map(Cell, sources), 1))
    found = {}
    for number, cell in cells.items():
        # A function may be called from any cell, even if its own cell binds the name.
        for name in sorted(cell.reads | cell.reads_when_called):
            binders = [at for at, each in cells.items() if name in each.binds]
            origins = {cells[at].binds[name] or at for at in binders}
            hides_a_builtin = name in cell.reads and binders and binders[0] >= number
            if len(origins) > 1 or hides_a_builtin:
                found.setdefault(name, f"cell {number} reads {name}, which cells {binders} bind")
    return list(found.values())


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_name_that_cells_share_is_bound_in_one_of_them(path):
    found = rebindings(cell.source for cell in code_cells(load(path)))
    assert not found, "Give each use a name of its own:\n" + "\n".join(found)


@pytest.mark.parametrize(
    "cells",
    [
        ["print(x)", "x = 2"],
        ["print(x)", "a, (b, *x) = values"],
        ["print(x)", "for x in values: pass"],
        ["print(x)", "with open(name) as x: pass"],
        ["print(x)", "def x(): pass"],
        ["print(x)", "from sympy.abc import x"],
        ["print(x)", "del x"],
        ["def f(): return x", "x = 2"],
        ["f = lambda x=x: x", "x = 2"],
        ["def f(): return [x for x in values], x", "x = 2"],
        ["[x for x in x]", "x = 2"],
        ["if a: x = 3\nprint(x)", "x = 2"],
        ["x = x + 1"],
        ["x += 1"],
    ],
)
def test_a_rebinding_is_found(cells):
    [found] = rebindings(["x = 1", *cells])
    assert found.startswith("cell 2 reads x,") and found.endswith(f" {len(cells) + 1}] bind")


@pytest.mark.parametrize(
    "cells",
    [
        ["x = 1; print(x)", "x = 2; print(x)"],
        ["x = 1", "for x in values: print(x)", "x = 2"],
        ["x = 1", "def f(x): return x", "[x for x in values]", "x = 2"],
        ["x = 1", "print(x)", "def f(): x = 2", "[x for x in values]"],
        ["def f(): return x", "x = 1"],
        ["import numpy as np", "np.e", "import numpy as np"],
    ],
)
def test_a_name_may_be_reused_by_cells_that_bind_it_first(cells):
    assert rebindings(cells) == []


def test_a_function_carries_its_globals_to_the_cells_that_call_it():
    cells = ["x = 1\ndef f(): return x", "f()", "x = 2"]
    assert rebindings(cells) == ["cell 1 reads x, which cells [1, 3] bind"]


def test_an_earlier_cell_can_spoil_a_name_too():
    cells = ["for x in values: pass", "x = 1", "print(x)"]
    assert rebindings(cells) == ["cell 3 reads x, which cells [1, 2] bind"]


def test_a_builtin_counts_as_bound():
    assert rebindings(["sum(values)", "sum = 2"]) == ["cell 1 reads sum, which cells [2] bind"]
