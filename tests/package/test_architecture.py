import ast
import re
import subprocess
import sys
import tomllib
from importlib import metadata
from importlib.util import resolve_name

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import rtree

PUBLIC_MODULES = [name for name in rtree.__all__ if name.islower()]


@pytest.fixture
def allowed(root):
    page = (root / "docs/architecture.md").read_text("utf-8")
    rows = re.findall(r"(?m)^\| `(\w+)` \|.*\|(.*)\|$", page)
    return {part: set(re.findall(r"`(\w+)`", uses)) for part, uses in rows}


def imported_names(source, package):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.fixture
def imports(root):
    found = {}
    for path in (root / "rtree").rglob("*.py"):
        parts = path.relative_to(root).with_suffix("").parts
        names = imported_names(path.read_bytes(), ".".join(parts[:-1]))
        found.setdefault(parts[1], set()).update(names)
    del found["__init__"]
    return found


def test_the_scan_sees_relative_and_nested_imports():
    source = "def f():\n from ..plot import figure\n from rtree import laws\n import rtree.bounds"
    found = set(imported_names(source, "rtree.proof"))
    assert found == {"rtree.plot.figure", "rtree.laws", "rtree.bounds"}


def test_the_table_lists_every_part_in_a_one_way_order(allowed, imports):
    assert set(allowed) == set(imports)
    for position, (part, uses) in enumerate(allowed.items()):
        assert uses <= set(list(allowed)[:position]), part


def test_imports_follow_the_table(allowed, imports):
    for part, names in imports.items():
        used = {name.split(".")[1] for name in names if name.startswith("rtree.")}
        assert used - {part, "__version__"} <= allowed[part], part


def test_every_library_that_is_imported_is_declared(root, imports):
    project = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["project"]
    declared = {canonicalize_name(Requirement(line).name) for line in project["dependencies"]}
    providers = metadata.packages_distributions()
    own = {"rtree", "rtree_book", *sys.stdlib_module_names}
    optional = {"ledger": {"IPython", "jupyter_client"}}
    for part, names in imports.items():
        for library in {name.split(".")[0] for name in names} - own - optional.get(part, set()):
            assert declared & set(map(canonicalize_name, providers[library])), (part, library)


def loaded_by(code):
    command = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    return set(subprocess.check_output(command, text=True).split())


def test_the_checker_loads_neither_numba_nor_scikit_learn():
    assert not loaded_by("import rtree.proof") & {"numba", "sklearn", "matplotlib"}


def test_every_public_name_loads_and_without_jupyter():
    loaded = loaded_by("from rtree import *")
    assert {f"rtree.{name}" for name in PUBLIC_MODULES} <= loaded
    assert not loaded & {"IPython", "ipykernel", "jupyter_client", "nbformat", "distributed"}


@pytest.mark.parametrize("name", PUBLIC_MODULES)
def test_a_public_module_lists_its_names_and_checks_for_the_clash(imports, name):
    module = getattr(rtree, name)
    assert module.__all__ and all(hasattr(module, each) for each in module.__all__)
    assert "rtree_book" in imports[name]


def test_no_module_shares_a_file_name_with_the_spatial_index(imports):
    assert not set(imports) & {"core", "index", "finder", "exceptions"}
