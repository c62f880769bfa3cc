"""A result as HTML, for MathJax to typeset."""

from __future__ import annotations

from html import escape

from .content import Content
from .escaping import html_math, html_text, without_controls
from .html_frames import html_box, html_fold, html_mark
from .typeset import Typeset


def as_html(content: Content) -> str:
    page = Typeset(content, html_math)
    parts = []
    if page.conditions:
        parts.append(f'<div class="rtree-conditions">{page.conditions}</div>')
    if page.ranges:
        # Inline, because a notebook does not load the book's style sheet.
        parts.append(f'<div class="rtree-ranges" style="font-size:.82em">{page.ranges}</div>')
    if content.induction:
        certificate = content.induction.certificate
        parts.append(_step(page.induction, "the base case", "checked", certificate))
    for formula, line in page.rows():
        if line:
            parts.append(_step(formula, line.reason, line.mark, line.certificate))
        else:
            parts.append(
                f'<div class="rtree-line"><div class="rtree-formula">{formula}</div>'
                f'<div class="rtree-reason">{html_text(page.provenance)}</div></div>'
            )
    if page.definitions:
        entries = "".join(f'<div class="rtree-formula">{each}</div>' for each in page.definitions)
        parts.append(html_fold("definitions", "What the names stand for", entries))
    return html_box(content.status, page.heading, "\n".join(["", *parts, ""]))


def _step(formula: str, reason: str, mark: str, certificate: tuple[str, ...]) -> str:
    evidence = "\n".join(map(without_controls, "\n".join(certificate).split("\n")))
    fold = html_fold(
        "certificate",
        f'{html_mark("proved", f"✓ {mark}")} <span class="rtree-reason">{html_text(reason)}</span>',
        f'<pre style="white-space:pre-wrap">{escape(evidence)}</pre>',
    )
    return (
        '<div class="rtree-line" style="margin:.5em 0">'
        f'<div class="rtree-formula" style="overflow-x:auto;overflow-y:hidden">{formula}</div>'
        f"{fold}</div>"
    )
