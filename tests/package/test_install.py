"""Install the wheel into a new environment and use it far from the checkout, as a reader would."""

import json
import os
import shutil
import stat
import subprocess
import sys
import zipfile

import pytest

from rtree._book import PACKAGED_FOLDER, book_files

pytestmark = pytest.mark.install
IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0

USE_THE_LIBRARY = """
import importlib.util, sys, sympy, rtree
from rtree import *
assert rtree.__file__.startswith(sys.prefix)
assert not any(map(importlib.util.find_spec, ["IPython", "ipykernel", "nbformat", "sphinx"]))
x = sympy.Symbol("x", real=True)
assert proof.prove(x * (1 - x) <= sympy.Rational(1, 4), timeout=100).status == "proved"
X, y = problems.ramp(2).sample(4000, seed=1)
forest = PurelyRandomForestClassifier(11, random_state=1).fit(X[:2000], y[:2000])
assert forest.score(X[2000:], y[2000:]) > 0.65
"""


def check(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def set_writable(folder, writable):
    for path in [folder, *folder.rglob("*")]:
        mode = stat.S_IMODE(path.stat().st_mode)
        path.chmod(mode | 0o200 if writable else mode & ~0o222)


class Reader:
    """A new environment, and a folder with a space and Chinese in its name, under LANG=C."""

    def __init__(self, base):
        self.environment = base / "environment"
        self.programs = self.environment / ("Scripts" if os.name == "nt" else "bin")
        self.python = self.programs / "python"
        self.folder = base / "随机 森林"
        self.folder.mkdir()
        self.variables = {"PATH": os.defpath, "HOME": str(base), "LANG": "C"}
        if os.name == "nt":  # Python cannot start there without the first
            self.variables |= {"SYSTEMROOT": os.environ["SYSTEMROOT"], "TEMP": str(base)}
            self.variables |= {"USERPROFILE": str(base), "PYTHONIOENCODING": "utf-8"}
        check(sys.executable, "-m", "venv", self.environment)

    def install(self, *requirements):
        inherited = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
        install = ["-m", "pip", "install", "--quiet", "--no-compile"]
        check(self.python, *install, *requirements, env=inherited)

    def run(self, *arguments, succeeds=True):
        """Run Python while our installed files are read-only, and see that none is added."""
        [package] = self.environment.glob("**/site-packages/rtree")
        before = set(package.rglob("*"))
        # Root ignores permissions unless it gives that right up.
        can_drop = IS_ROOT and shutil.which("setpriv")
        modest = [can_drop, "--bounding-set=-dac_override"] if can_drop else []
        set_writable(package, False)
        try:
            done = subprocess.run(
                [*modest, self.python, *arguments],
                cwd=self.folder,
                env=self.variables,
                capture_output=True,
                encoding="utf-8",
            )
        finally:
            set_writable(package, True)
        assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
        if os.name != "nt" and (modest or not IS_ROOT):  # Windows lets a read-only folder grow
            assert set(package.rglob("*")) == before
        return done


@pytest.fixture(scope="module")
def wheel(root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    check(sys.executable, "-m", "build", "--outdir", folder, root)  # through the sdist
    [path] = folder.glob("*.whl")
    return path


@pytest.fixture
def reader(tmp_path):
    made = Reader(tmp_path)
    yield made
    shutil.rmtree(made.environment)  # most of a gigabyte


def test_the_wheel_holds_the_library_and_the_book_and_no_more(root, wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = {name for name in archive.namelist() if ".dist-info/" not in name}
    code = {path.relative_to(root).as_posix() for path in root.glob("rtree/**/*.py")}
    book = {f"rtree/{PACKAGED_FOLDER}/{path.as_posix()}" for path in book_files(root)}
    assert names == code | book | {"rtree_book.py", "rtree/py.typed"}


def test_the_wheel_works_alone_and_verifies_a_chapter_once_it_has_a_kernel(reader, wheel):
    reader.install(wheel)
    reader.run("-c", USE_THE_LIBRARY)
    assert "[book]" in reader.run("-m", "rtree", "verify", succeeds=False).stderr

    reader.run("-m", "rtree", "copy", "我的 书")
    chapter = reader.folder / "我的 书/book/01-partition.ipynb"
    assert chapter.stat().st_mode & 0o200, "the copy must be editable"
    reader.install("ipykernel")
    assert json.loads(reader.run("-m", "rtree", "verify", chapter, "--json").stdout)["holds"]


def test_it_installs_from_a_git_url(root, reader):
    if not (root / ".git").exists():
        pytest.skip("this is not a git checkout")
    reader.install("--no-deps", f"git+{root.as_uri()}")
    reader.run("-m", "rtree", "copy", "book")
    assert (reader.folder / "book/book/01-partition.ipynb").is_file()


@pytest.mark.whole_book
def test_the_packaged_book_verifies_and_its_copy_builds(root, reader, wheel):
    reader.install(f"{wheel}[book]")
    done = reader.run("-m", "rtree", "verify", "--json")
    assert "packaged" in done.stderr
    notebooks = sorted(path.name for path in root.glob("book/*.ipynb"))
    assert json.loads(done.stdout)["notebooks"] == notebooks
    reader.run("-m", "rtree", "copy", "我的 书")
    reader.run("-c", "from jupyter_book.cli.main import main; main()", "build", "-W", "我的 书")
    assert (reader.folder / "我的 书/_build/html/book/b-ledger.html").is_file()
