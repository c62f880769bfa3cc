"""Let the packaged book stand in for the notebooks that a reader's folder lacks."""

import os
from collections.abc import Iterable
from pathlib import Path

from rtree._book import BookError, packaged_book


def packaged_notebooks() -> dict[str, Path]:
    try:
        return {path.name: path for path in (packaged_book() / "book").glob("*.ipynb")}
    except BookError:
        return {}


def stand_in(notebook: str | os.PathLike[str], folder: Path) -> Path | None:
    """Return the packaged notebook if `notebook` is its bare name and is not in `folder`."""
    if os.path.lexists(folder / notebook):
        return None
    return packaged_notebooks().get(os.fspath(notebook))


def announce(stand_ins: Iterable[Path | None]) -> None:
    if names := [path.name for path in stand_ins if path]:
        print(f"Not in this folder, so taken from the packaged book: {', '.join(names)}")
