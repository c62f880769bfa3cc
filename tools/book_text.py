"""Check or update the generated text of a book's pages. book/_ext/rtree_pages does the work."""

import sys
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# It lives in the book, because a reader's copy needs it to build.
sys.path.insert(0, str(ROOT / "book" / "_ext"))

from rtree_pages.book import Book  # noqa: E402
from rtree_pages.conventions import CAPTION  # noqa: E402
from rtree_pages.faults import faults  # noqa: E402
from rtree_pages.pages import PageError  # noqa: E402


def roots(notebooks: Iterable[Path]) -> list[Path]:
    """Return the roots of the books that hold these notebooks."""
    folders = {path.resolve().parent.parent for path in notebooks}
    return sorted(folder for folder in folders if (folder / "_toc.yml").is_file())


def is_caption(text: str) -> bool:
    return bool(CAPTION.match(text))


def complaints(root: Path) -> list[str]:
    try:
        book = Book(root)
    except PageError as error:
        return [str(error)]
    return faults(book) + [
        f"{page.path.name} has stale generated text; run 'python tools/refresh.py --text-only'"
        for page in book.stale()
    ]


def update(root: Path) -> list[str]:
    """Rewrite the stale pages, and return the faults that are left for the author."""
    try:
        book = Book(root)
    except PageError as error:
        return [str(error)]
    for page in book.stale():
        print(f"Updating the text of {page.path.name}")
        draft = page.path.with_name(f".{page.path.name}.new")
        draft.write_text(page.text(), "utf-8", newline="\n")
        draft.replace(page.path)  # so that a full disk cannot leave half a chapter
    return faults(book)
