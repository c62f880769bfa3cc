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


def is_private(name):
    return name.startswith("_") and not name.endswith("_")  # as __version__ and _repr_html_ do


def dotted_name(node):
    if isinstance(node, ast.Attribute):
        return f"{dotted_name(node.value)}.{node.attr}"
    return getattr(node, "id", "?")


def reached_names(source, package):
    """The full name of all that `source` imports, or reads as an attribute of an import."""
    yield from imported_names(source, package)
    nodes, bound = list(ast.walk(ast.parse(source))), {"rtree": "rtree"}
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = imported_names(ast.unparse(node), package)
            for alias, name in zip(node.names, names, strict=True):
                bound[alias.asname or alias.name] = name
    for node in nodes:
        first, _, rest = dotted_name(node).partition(".")
        if rest and first in bound:
            yield f"{bound[first]}.{rest}"


def trespasses(source, package, part):
    """What `source`, of `part`, takes from behind an underscore in another part."""
    found = set()
    for name in reached_names(source, package):
        top, *path = name.split(".")
        if top == "rtree" and path[1:] and path[0] != part and any(map(is_private, path[1:])):
            found.add(name)
    return found


@pytest.mark.parametrize(
    "source",
    [
        "from rtree.proof._showing import plain_text",
        "from rtree.proof import _showing",
        "import rtree.proof._core.rules",
        "def late():\n from ..proof._goal import Goal",
        "from rtree._arguments import _short",
        "import rtree\nrtree.proof._core",
        "from rtree import proof as checker\nchecker._core",
        "from rtree.proof import enclosure\nenclosure.Real._ball",
    ],
)
def test_a_private_name_is_found_however_it_is_reached(source):
    assert trespasses(source, "rtree.simulate", "simulate")


def test_a_parts_own_names_and_the_shared_modules_are_not_private_to_it():
    source = "from ._blocks import _run\nfrom rtree._memory import require_memory"
    assert not trespasses(source, "rtree.simulate", "simulate")


def test_no_part_or_script_imports_anothers_private_names(root):
    found = {}
    for folder in ("rtree", "tools", "benchmarks", "book/_ext"):
        for path in (root / folder).rglob("*.py"):
            parts = path.relative_to(root).with_suffix("").parts
            part = parts[1] if folder == "rtree" else None
            if names := trespasses(path.read_bytes(), ".".join(parts[:-1]), part):
                found["/".join(parts)] = names
    assert not found


def test_the_checkers_users_take_only_what_it_offers(root):
    """Neither a name outside an `__all__`, nor a private attribute of one of its objects."""
    proof = rtree.proof
    offered = {
        *proof.__all__,
        *("enclosure", "marking", "plain_text"),
        *(f"enclosure.{name}" for name in proof.enclosure.__all__),
        *(f"marking.{name}" for name in proof.marking.__all__),
    }
    for part, files in [("simulate", "_confirm*.py"), ("exercises", "*.py"), ("ledger", "*.py")]:
        sources = [path.read_text("utf-8") for path in (root / "rtree" / part).glob(files)]
        taken = {
            match[1]
            for source in sources
            for name in reached_names(source, f"rtree.{part}")
            if (match := re.match(r"rtree\.proof\.((?:enclosure\.|marking\.)?\w+)", name))
        }
        assert taken and taken <= offered, part
        assert not foreign_attributes("\n".join(sources)), part


def foreign_attributes(source):
    """The private attributes that `source` reads and does not define."""
    read, defined = set(), {"_replace", "_asdict", "_fields"}  # a named tuple's are public
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Attribute):
            (read if isinstance(node.ctx, ast.Load) else defined).add(node.attr)
        elif isinstance(node, ast.FunctionDef):
            defined.add(node.name)
        elif isinstance(node, ast.AnnAssign):
            defined.add(dotted_name(node.target))
    return set(filter(is_private, read - defined))


def test_a_private_attribute_of_a_foreign_object_is_found():
    assert foreign_attributes("self._own = result._theorem; self._own") == {"_theorem"}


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
