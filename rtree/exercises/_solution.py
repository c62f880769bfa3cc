"""A solution's output, folded. JupyterLab reopens a collapsed output whenever its cell runs, so
the fold has to be part of the output itself."""

from __future__ import annotations

from html import escape
from typing import Any


def solution(shown: Any) -> Any:
    """Wrap a result, a confirmation or any other value, so that a notebook shows it folded.

    Make it the last line of a solution's cell, or give it to ``display``. Its text, its LaTeX
    and its record for the ledger stay as they are.

    Examples
    --------
    >>> solution(6 * 7)
    42
    """
    return _Folded(shown)


class _Folded:
    def __init__(self, shown: Any) -> None:
        self._shown = shown

    def __repr__(self) -> str:
        return self._shown if isinstance(self._shown, str) else repr(self._shown)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        forms = _forms(self._shown)
        inside = forms.get("text/html") or f"<pre>{escape(repr(self))}</pre>"
        summary = (
            '<summary style="display:list-item;cursor:pointer">Output of the solution</summary>'
        )
        return forms | {"text/html": f'<details class="rtree-solution">{summary}{inside}</details>'}


def _forms(shown: Any) -> dict[str, Any]:
    bundle: Any = getattr(shown, "_repr_mimebundle_", dict)()
    forms = dict((bundle[0] if isinstance(bundle, tuple) else bundle) or {})
    if "text/html" not in forms and hasattr(shown, "_repr_html_"):
        forms["text/html"] = shown._repr_html_()
    return forms
