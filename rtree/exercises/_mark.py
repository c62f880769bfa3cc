"""The verdict on an answer, and how it is shown."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from rtree.proof import marking

Status = Literal["unanswered", "right", "wrong", "undecided", "unreadable"]

_LOOKS = {
    "unanswered": ("Not answered yet.", "#808080"),
    "right": ("Right.", "#2e8b57"),
    "wrong": ("Wrong.", "#c0392b"),
    "undecided": ("Could not tell.", "#b8860b"),
    "unreadable": ("Not understood.", "#b8860b"),
}


@dataclass(frozen=True, repr=False)
class Mark:
    """What `Exercise.mark` says of an answer. It is truthy only if the answer is right.

    Attributes
    ----------
    status : {"unanswered", "right", "wrong", "undecided", "unreadable"}
    reason : str
        Why, in a sentence or two. It does not reveal the right answer.
    """

    status: Status
    reason: str

    def __bool__(self) -> bool:
        return self.status == "right"

    def __repr__(self) -> str:
        return f"{_LOOKS[self.status][0]} {marking.plain_text(self.reason)}"

    def _html(self) -> str:
        return marking.html_text(self.reason)

    def _tex(self) -> str:
        return marking.tex_text(self.reason)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        heading, colour = _LOOKS[self.status]
        # Inline, because a notebook does not load the book's style sheet.
        style = f"border-left:4px solid {colour};padding:.2em .7em;overflow-wrap:anywhere"
        return {
            "text/html": f'<div class="rtree-answer rtree-answer-{self.status}" style="{style}">'
            f"<strong>{heading}</strong> {self._html()}</div>",
            "text/latex": rf"\begin{{quote}}\raggedright\textbf{{{heading}}} {self._tex()}"
            r"\par\end{quote}",
        }
