"""Give each label a cell of its own name, for links from other pages to land on.

JupyterLab looks for a link's target before it has rendered a notebook that it has just opened.
It then finds no anchor, but it does find a cell's id.
"""

import copy
import hashlib
import re

from . import conventions as plain
from .pages import Cell, Page

_BREAK = "\0"


def name_cells(page: Page) -> None:
    """Start a cell at each label that is not inside a box, and make the label its id."""
    if page.path.suffix != ".ipynb":
        return
    page.cells = [piece for cell in page.cells for piece in _split(cell)]
    labels = [_opening_label(cell) for cell in page.cells]
    taken: set[str] = set()
    for cell, label in zip(page.cells, labels, strict=True):
        name = label or cell.get("id", "cell")
        while name in taken or (name != label and name in labels):
            name = hashlib.sha256(name.encode()).hexdigest()[:8]
        cell["id"] = name
        taken.add(name)


def fragment(page: Page, label: str) -> str:
    """Return what follows the # in a link from another page."""
    is_cell = any(cell.get("id") == label for cell in page.cells)
    return f"{plain.CELL_FRAGMENT}{label}" if is_cell else label


def _opening_label(cell: Cell) -> str:
    found = cell["cell_type"] == "markdown" and plain.LABELLED.match(cell["source"])
    return found["label"] if found else ""


def _split(cell: Cell) -> list[Cell]:
    if cell["cell_type"] != "markdown":
        return [cell]
    marked = plain.substitute(plain.LABELLED, lambda found: _BREAK + found["all"], cell["source"])
    texts: list[str] = []
    for text in filter(str.strip, marked.split(_BREAK)):
        if texts and _leaves_a_box_open(texts[-1]):
            texts[-1] += text
        else:
            texts.append(text)
    if len(texts) < 2:
        return [cell]
    return [copy.deepcopy(cell) | {"source": text.rstrip()} for text in texts]


def _leaves_a_box_open(text: str) -> bool:
    slashes = re.findall(r"(?m)^<(/?)(?:blockquote|details)>", text)
    return slashes.count("") > slashes.count("/")
