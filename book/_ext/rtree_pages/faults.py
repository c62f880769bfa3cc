"""Find what an author has to mend, since no tool can."""

from collections import Counter
from collections.abc import Iterator
from urllib.parse import unquote

from . import conventions as plain
from .book import Book, is_generated
from .pages import Cell, Page, tags


def faults(book: Book) -> list[str]:
    uses = Counter([*(target.label for target in book.labelled), *book.works])
    found = [f"the label {label!r} is used {n} times" for label, n in uses.items() if n > 1]
    for page in book.pages:
        problems = [*_misplaced(page)]
        for cell in page.cells:
            problems += _raw_myst(cell)
        for cell in page.prose if page.path != book.references else ():
            problems += [*_mistyped(book, cell["source"]), *_bad_links(book, page, cell["source"])]
        found += [f"{page.path.name} {problem}" for problem in problems]
    return found


def _raw_myst(cell: Cell) -> Iterator[str]:
    texts = [each.get("data", {}).get("text/markdown", "") for each in cell.get("outputs", [])]
    for text in [cell["source"]] if cell["cell_type"] == "markdown" else texts:
        for found in plain.find(plain.MYST, "".join(text)):
            yield f"holds MyST, which only the site can show: {found['text']}"
    if "figure" in cell["metadata"].get("mystnb", {}):
        yield "has a caption in a cell's metadata, where only the site can show it"


def _mistyped(book: Book, text: str) -> Iterator[str]:
    known = tuple(map(plain.anchor, book.targets))
    for found in plain.find(plain.REMNANT, text):
        if not found["text"].startswith(known):
            yield f"has a label or a title in no form that docs/site.md lists: {found['text']}"


def _bad_links(book: Book, page: Page, text: str) -> Iterator[str]:
    for link in plain.find(plain.LINK, text):
        label, file = link["label"], link["file"]
        if target := book.targets.get(label):
            if not target.number and is_generated(link["words"]):
                yield f"links to {label!r}, which has no number; give the link words of its own"
        elif label and label not in book.works:
            yield f"links to {label!r}, which is no label and no key of refs.bib"
        elif not label and not (page.path.parent / unquote(file)).is_file():
            yield f"links to {file!r}, which is no file"


def _misplaced(page: Page) -> Iterator[str]:
    in_exercise = False
    for before, cell in zip([None, *page.cells], page.cells, strict=False):
        text = cell["source"] if cell["cell_type"] == "markdown" else ""
        for caption in plain.find(plain.CAPTION, text):
            if before is None or before["cell_type"] != "code":
                yield f"has the caption {caption['label']!r} under no code cell"
        is_solution = plain.SOLUTION_TAG in tags(cell)
        if is_solution and not in_exercise:
            yield f"has a solution to no exercise: {plain.unfolded(cell['source'])[:40]!r}"
        is_past_solution = before and plain.SOLUTION_TAG in tags(before) and not is_solution
        if plain.EXERCISE.match(text):
            in_exercise = True
        elif is_past_solution or plain.HEADING.match(text):
            in_exercise = False
