"""Let a chapter use the results of an earlier one."""

import contextlib
import io
import os
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from rtree.ledger._notebook import CodeCell, NotebookError, code_cells, load

PROOF_TAG = "proof"

_recalled: dict[Path, tuple[list[str], ModuleType]] = {}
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

    Parameters
    ----------
    notebook : str or path
        The notebook, relative to the working directory, which in Jupyter is the folder of the
        notebook that you are in.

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
    path = ((_running[-1].parent if _running else Path.cwd()) / notebook).resolve()
    if path in _running:
        circle = " -> ".join(each.name for each in [*_running, path])
        raise RecallError(f"notebooks recall each other in a circle: {circle}")
    if not _running and any(map(_has_changed, _recalled)):
        _recalled.clear()  # all of them: the others may rest on the one that changed
    if path not in _recalled:
        cells = _proof_cells(path)
        _recalled[path] = [cell.source for cell in cells], _run(path, cells)
    return _recalled[path][1]


def _proof_cells(path: Path) -> list[CodeCell]:
    try:
        cells = [cell for cell in code_cells(load(path)) if PROOF_TAG in cell.tags]
    except NotebookError as error:
        advice = "A chapter needs the earlier ones beside it; 'python -m rtree copy DIR' has all."
        raise RecallError(f"{error}. {advice}") from None
    if not cells:
        raise RecallError(f"{path.name} has no code cell tagged {PROOF_TAG!r}")
    return cells


def _has_changed(path: Path) -> bool:
    try:
        return [cell.source for cell in _proof_cells(path)] != _recalled[path][0]
    except RecallError:
        return True


def _run(path: Path, cells: list[CodeCell]) -> ModuleType:
    chapter = ModuleType(path.name)
    vars(chapter)["display"] = lambda *shown, **options: None  # a builtin only in Jupyter
    _running.append(path)
    try:
        for cell in cells:
            place = f"{path.name}, cell {cell.number}"
            try:
                with _silence():
                    exec(compile(cell.source, f"<{place}>", "exec"), vars(chapter))
            except Exception as error:
                cause = error.with_traceback(None)
                raise RecallError(f"{place}: {type(error).__name__}: {error}") from cause
    finally:
        _running.pop()
    return chapter


def _silence() -> contextlib.AbstractContextManager[Any]:
    if "IPython" in sys.modules:
        from IPython.utils.capture import capture_output

        return capture_output(stderr=False)
    return contextlib.redirect_stdout(io.StringIO())
