"""A result as paragraphs of LaTeX."""

from __future__ import annotations

from .content import Content
from .escaping import tex_text
from .typeset import Typeset


def as_latex(content: Content) -> str:
    page = Typeset(content, "${}$".format)
    title = rf"\textbf{{{tex_text(page.heading)}}} ({content.status}) {page.conditions}"
    rows = [title.rstrip() + r"\par\nopagebreak"]
    if page.ranges:
        rows.append(rf"{{\footnotesize {page.ranges}}}\par\nopagebreak")
    if page.induction:
        rows.append(page.induction + r"\par")
    for formula, line in page.rows():
        note = "; ".join(filter(None, [line.mark, line.reason])) if line else page.provenance
        tick = r"$\checkmark$ " if line else ""
        rows.append(rf"{formula}\quad {{\footnotesize {tick}{tex_text(note)}}}\par")
    if page.definitions:
        rows.append(rf"{{\footnotesize where {'; '.join(page.definitions)}}}\par")
    return "\n".join([r"\begin{quote}\raggedright", *rows, r"\end{quote}"])
