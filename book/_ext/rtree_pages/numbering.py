"""Number headings, statements, equations, figures and exercises, as Sphinx does on the site."""

from collections import Counter
from dataclasses import dataclass
from functools import partial

from . import conventions as plain
from .conventions import Parts, anchor
from .pages import Page


@dataclass(frozen=True)
class Target:
    label: str
    page: Page
    kind: str  # "Theorem", "Figure", "Chapter", ...
    number: str  # none for a heading that the site does not number

    @property
    def name(self) -> str:
        return f"({self.number})" if self.kind == "Equation" else f"{self.kind} {self.number}"


class Numbering:
    """Writes the numbers into the pages' cells, and lists all that has a label."""

    def __init__(self, pages: list[Page]) -> None:
        self.targets: list[Target] = []
        self._counts: Counter[tuple[str, str]] = Counter()
        rewrites = [
            (plain.HEADING, self._heading),
            (plain.STATEMENT, self._statement),
            (plain.EQUATION, self._equation),
            (plain.EXERCISE, self._opening),
            (plain.CAPTION, self._caption),
        ]
        for page in pages:
            for cell in page.prose:
                for pattern, write in rewrites:
                    cell["source"] = plain.substitute(pattern, partial(write, page), cell["source"])

    def _next(self, page: Page, kind: str) -> str:
        self._counts[page.number, kind] += 1
        return f"{page.number}.{self._counts[page.number, kind]}".lstrip(".")

    def _add(self, page: Page, kind: str, label: str) -> Target:
        self.targets.append(Target(label, page, kind, self._next(page, kind)))
        return self.targets[-1]

    def _heading(self, page: Page, parts: Parts) -> str:
        kind, number = "Section", ""
        if parts["level"] == "#":
            kind, number = "Appendix" if page.number.isalpha() else "Chapter", page.number
        elif parts["level"] == "##" and page.number:
            number = self._next(page, kind)
        title = f"{number}. {plain.bare_title(parts)}" if number else parts["title"]
        if not parts["label"]:
            return f"{parts['level']} {title}"
        self.targets.append(Target(parts["label"], page, kind, number))
        return f"{anchor(parts['label'])}\n{parts['level']} {title}"

    def _opening(self, page: Page, parts: Parts) -> str:
        name = self._add(page, parts["kind"], parts["label"]).name
        title = f" ({parts['title']})" if parts.get("title") else ""
        return f"{anchor(parts['label'])}**{name}**{title}"

    def _statement(self, page: Page, parts: Parts) -> str:
        return f"<blockquote>\n\n{self._opening(page, parts)}\n\n{parts['body']}\n\n</blockquote>"

    def _caption(self, page: Page, parts: Parts) -> str:
        return f"{self._opening(page, parts)} {parts['body']}"

    def _equation(self, page: Page, parts: Parts) -> str:
        tag = rf"\tag{{{self._add(page, 'Equation', parts['label']).number}}}"
        return f"{anchor(parts['label'])}\n\n$$\n{plain.bare_formula(parts)}\n{tag}\n$$"
