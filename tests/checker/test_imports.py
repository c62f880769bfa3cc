"""The checker's modules import each other in one direction only."""

import ast
import sys
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

import trusted_lines

ROOT = Path(__file__).parents[2]
FOLDER = "rtree/proof"


def imported_modules(source, package, modules):
    """Those of the modules that are imported anywhere, in functions and for typing too."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if alias.name in modules)
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                if f"{origin}.{alias.name}" in modules:
                    yield f"{origin}.{alias.name}"
                elif origin in modules:
                    yield origin


def import_graph(root, folder):
    paths = {
        ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__"): path
        for path in (root / folder).rglob("*.py")
    }
    graph = {}
    for module, path in paths.items():
        package = ".".join(path.parent.relative_to(root).parts)
        graph[module] = set(imported_modules(path.read_bytes(), package, paths))
    return graph


def find_cycle(graph):
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return error.args[1]
    return None


def test_there_is_no_import_cycle():
    graph = import_graph(ROOT, FOLDER)
    assert "rtree.proof._search.path" in graph["rtree.proof._search.prover"]
    assert find_cycle(graph) is None


def test_the_kernel_imports_only_itself_its_two_libraries_and_pythons_own():
    found = set()
    for path in (ROOT / FOLDER / "_core").glob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                found.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                found.add(resolve_name("." * node.level + (node.module or ""), "rtree.proof._core"))
    outside = {name.split(".")[0] for name in found if not name.startswith("rtree.proof._core")}
    assert outside - sys.stdlib_module_names == {"flint", "z3"}


def test_the_trusted_code_is_within_its_budget_and_as_the_manual_says():
    counts = trusted_lines.counts()
    assert sum(counts.values()) <= trusted_lines.BUDGET
    assert trusted_lines.table() in (ROOT / "docs/checker.md").read_text(encoding="utf-8")


def test_only_code_is_counted():
    source = (
        '"""A docstring."""\n\n# A comment\ndef f():\n    """More.\n    """\n    return (\n1)\n'
    )
    assert trusted_lines.code_lines(source) == 3


@pytest.mark.parametrize(
    "source",
    [
        "import pack.first",
        "from pack import first",
        "from . import first",
        "def late():\n    from .first import name",
        "if TYPE_CHECKING:\n    from pack.first import name",
    ],
)
def test_a_cycle_is_found_however_the_import_is_written(tmp_path, source):
    (tmp_path / "pack").mkdir()
    (tmp_path / "pack/__init__.py").touch()
    (tmp_path / "pack/first.py").write_text("from pack.second import other")
    (tmp_path / "pack/second.py").write_text(source)
    assert set(find_cycle(import_graph(tmp_path, "pack"))) == {"pack.first", "pack.second"}
