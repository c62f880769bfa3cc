"""Any cell can be run again after Run All, because a name that cells share is bound only once."""

import ast
import re
from pathlib import Path

import pytest

from rtree.ledger._notebook import code_cells, load

NOTEBOOKS = sorted(Path(__file__).parents[2].glob("book/*.ipynb"))


class Cell(ast.NodeVisitor):
    """The globals that a cell binds, and those that it reads before it is sure to have."""

    def __init__(self, source):
        self.binds = {}  # each name, and what it imports, if anything
        self.reads = set()
        self.reads_when_called = set()
        self._sure, self._locals, self._function_depth = set(), [], 0
        self.visit(ast.parse(re.sub(r"(?m)^[%!].*", "", source)))

    def _bind(self, name, origin=None):
        if not self._locals:
            self.binds[name] = origin
            self._sure.add(name)

    def _read(self, name):
        if any(name in scope for scope in self._locals):
            return
        if self._function_depth:
            self.reads_when_called.add(name)
        elif name not in self._sure:
            self.reads.add(name)

    def _each(self, *nodes):
        for node in filter(None, nodes):
            self.visit(node)

    def visit_Name(self, node):
        (self._read if isinstance(node.ctx, ast.Load) else self._bind)(node.id)

    def visit_Assign(self, node):
        self._each(node.value, *node.targets)

    def visit_AugAssign(self, node):
        if isinstance(node.target, ast.Name):
            self._read(node.target.id)
        self._each(node.value, node.target)

    def visit_NamedExpr(self, node):
        self._each(node.value, node.target)

    def visit_For(self, node):
        self._each(node.iter, node.target, *node.body, *node.orelse)

    def visit_If(self, node):
        self.visit(node.test)
        before, after = self._sure, []
        for branch in (node.body, node.orelse):
            self._sure = set(before)
            self._each(*branch)
            after.append(self._sure)
        self._sure = after[0] & after[1]

    def visit_Import(self, node):
        for alias in node.names:
            origin = f"{getattr(node, 'module', '')} {alias.name}"
            self._bind(alias.asname or alias.name.partition(".")[0], origin)

    visit_ImportFrom = visit_Import

    def _scope(self, names, *nodes):
        self._locals.append(names)
        self._each(*nodes)
        self._locals.pop()

    def visit_ListComp(self, node):
        self.visit(node.generators[0].iter)
        loops = node.generators
        parts = [part for part in ast.iter_child_nodes(node) if part not in loops]
        parts += [loop.iter for loop in loops[1:]] + [test for loop in loops for test in loop.ifs]
        self._scope(_stored(*(loop.target for loop in loops)), *parts)

    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp

    def visit_Lambda(self, node):
        self._each(*node.args.defaults, *node.args.kw_defaults)
        body = node.body if isinstance(node.body, list) else [node.body]
        arguments = {each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)}
        self._function_depth += 1
        self._scope(arguments | _stored(*body), *body)
        self._function_depth -= 1

    def visit_FunctionDef(self, node):
        self._each(*node.decorator_list)
        self.visit_Lambda(node)
        self._bind(node.name)

    def visit_ClassDef(self, node):
        self._each(*node.decorator_list, *node.bases)
        self._scope(set(), *node.body)
        self._bind(node.name)


def _stored(*nodes):
    """The names that some statements bind in their own scope."""
    names = set()
    for node in nodes:
        if isinstance(node, ast.FunctionDef):
            names.add(node.name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif not isinstance(node, ast.comprehension | ast.Lambda):
            names |= _stored(*ast.iter_child_nodes(node))
    return names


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
