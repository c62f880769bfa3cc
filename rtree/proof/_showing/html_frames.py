"""The box round a result, its marks and its folds.

A notebook loads no style sheet, and JupyterLab strips style elements and CSS variables from an
untrusted one. So the styles are inline, in colours that read on white and on black. The site's
style sheet overrides them by class.
"""

from __future__ import annotations

from .escaping import html_text

_COLOURS = {"proved": "#2e8b57", "cited": "#a8740a", "confirmed": "#3a7fc1"}


def html_box(status: str, title: str, body: str) -> str:
    """`title` is text, and `body` is HTML."""
    edge = "dashed" if status == "cited" else "solid"
    style = f"border:1px {edge} {_COLOURS[status]};border-left-width:4px;padding:.4em .8em"
    return (
        f'<div class="rtree-result rtree-{status}" style="{style}"><div class="rtree-title">'
        f"<strong>{html_text(title)}</strong> {html_mark(status, status)}</div>{body}</div>"
    )


def html_mark(status: str, words: str) -> str:
    return f'<span class="rtree-mark" style="color:{_COLOURS[status]}">{words}</span>'


def html_fold(kind: str, summary: str, body: str) -> str:
    # Some notebook extensions reset `display`, which takes the triangle away.
    style = "display:list-item;cursor:pointer;font-size:.82rem"
    return (
        f'<details class="rtree-{kind}">'
        f'<summary style="{style}">{summary}</summary>{body}</details>'
    )
