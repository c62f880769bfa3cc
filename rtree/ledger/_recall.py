"""Let a chapter use the results of an earlier one."""

import contextlib
import io
import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from rtree.ledger._fallback import announce, packaged_notebooks, stand_in
from rtree.ledger._notebook import CodeCell, NotebookError, code_cells, load

PROOF_TAG = "proof"
_CHAPTER_FILE = re.compile(r"\d\d-[\w-]+\.ipynb")


@dataclass(frozen=True)
class _Recalled:
    packaged: Path | None
    sources: list[str]
    names: ModuleType


# Both hold a notebook's place in the reader's folder, even if the packaged one stands in for it.
# So a packaged chapter borrows from the reader's own, and no result exists in two versions.
_recalled: dict[Path, _Recalled] = {}
_running: list[Path] = []


class RecallError(RuntimeError):
    """A recalled notebook could not be read, or one of its proof cells failed."""

    def _render_traceback_(self) -> list[str]:
        # The message names the notebook and the cell; the frames in between would only bury it.
        return [f"RecallError: {self}"]


def recall(notebook: str | os.PathLike[str]) -> ModuleType:
    """Check an earlier chapter's proofs again, silently, and return what they define.

    Only the code cells tagged ``proof`` run, in order, as plain Python. They run once in a
    process, and again after a recalled notebook's proof cells have changed on disk.
    ``from rtree.chapters.random_tree import k`` does the same for ``02-random-tree.ipynb``.

    Parameters
    ----------
    notebook : str or path
        The notebook, relative to the working directory, which in Jupyter is the folder of the
        notebook that you are in. If it is a bare file name that is not there, the packaged
        book's notebook of that name is used, and a printed line says so.

    Returns
    -------
    module
        The names that those cells define, as attributes.

    Raises
    ------
    RecallError
        If the notebook cannot be read, has no proof cell, or one of them fails.

    Examples
    --------
    >>> import json, pathlib, tempfile
    >>> from rtree.ledger import recall
    >>> cell = {"cell_type": "code", "metadata": {"tags": ["proof"]}, "source": "half = 1 / 2"}
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     chapter = pathlib.Path(folder, "chapter.ipynb")
    ...     _ = chapter.write_text(json.dumps({"nbformat": 4, "cells": [cell]}))
    ...     recall(chapter).half
    0.5
    """
    path = (_folder() / notebook).resolve()
    if path in _running:
        circle = " -> ".join(each.name for each in [*_running, path])
        raise RecallError(f"notebooks recall each other in a circle: {circle}")
    if not _running and any(map(_has_changed, _recalled)):
        _recalled.clear()  # all of them: the others may rest on the one that changed
    known = set(_recalled)
    try:
        if path not in known:
            packaged = stand_in(notebook, _folder())
            cells = _proof_cells(packaged or path)
            names = _run(path, cells, packaged is not None)
            _recalled[path] = _Recalled(packaged, [cell.source for cell in cells], names)
    finally:
        if not _running:  # inside a recalled chapter it would be silenced
            announce([new.packaged for each, new in _recalled.items() if each not in known])
    return _recalled[path].names


def chapter_files() -> list[str]:
    """Return the chapters' file names in order: those in your folder, and the packaged book's.

    A chapter is a notebook named like ``04-exact-laws.ipynb``. `recall` and `read` take the names.

    Examples
    --------
    >>> from rtree.ledger import chapter_files
    >>> chapter_files()[:2]
    ['00-introduction.ipynb', '01-partition.ipynb']
    """
    names = {path.name for path in _folder().glob("*.ipynb")} | set(packaged_notebooks())
    return sorted(filter(_CHAPTER_FILE.fullmatch, names))


def _folder() -> Path:
    return _running[-1].parent if _running else Path.cwd()


def _proof_cells(path: Path) -> list[CodeCell]:
    try:
        cells = [cell for cell in code_cells(load(path)) if PROOF_TAG in cell.tags]
    except NotebookError as error:
        raise RecallError(f"{error}. 'python -m rtree copy DIR' gives the whole book.") from None
    if not cells:
        raise RecallError(f"{path.name} has no code cell tagged {PROOF_TAG!r}")
    return cells


def _has_changed(path: Path) -> bool:
    before = _recalled[path]
    if before.packaged and not stand_in(path.name, path.parent):
        return True
    try:
        return [cell.source for cell in _proof_cells(before.packaged or path)] != before.sources
    except RecallError:
        return True


def _run(path: Path, cells: list[CodeCell], is_packaged: bool) -> ModuleType:
    chapter = ModuleType(path.name)
    vars(chapter)["display"] = lambda *shown, **options: None  # a builtin only in Jupyter
    _running.append(path)
    try:
        for cell in cells:
            place = f"{'the packaged ' * is_packaged}{path.name}, cell {cell.number}"
            try:
                with _silence():
                    exec(compile(cell.source, f"<{place}>", "exec"), vars(chapter))
            except Exception as error:
                message = f"{place}: {type(error).__name__}: {error}"
                if is_packaged and not isinstance(error, RecallError):
                    message += _mixed_editions(path.parent)
                raise RecallError(message) from error.with_traceback(None)
    finally:
        _running.pop()
    return chapter


def _mixed_editions(folder: Path) -> str:
    """The packaged chapters agree with each other, so one of the reader's is the likely cause."""
    own = [path.name for path in _recalled if path.parent == folder and path.exists()]
    if not own:
        return ""
    return f" (It may not fit your {', '.join(own)}, if edited or older: try a folder without.)"


def _silence() -> contextlib.AbstractContextManager[Any]:
    if "IPython" in sys.modules:
        from IPython.utils.capture import capture_output

        return capture_output(stderr=False)
    return contextlib.redirect_stdout(io.StringIO())
