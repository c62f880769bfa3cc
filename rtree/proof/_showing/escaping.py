"""A reader's words stay words, in a terminal, in TeX and in HTML."""

from __future__ import annotations

import re
import unicodedata
from html import escape

_TEX_ESCAPES = {char: "\\" + char for char in "#$%&_{}"}
_TEX_ESCAPES |= {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
# Controls, invisible formatting such as a change of direction, surrogates, and line breaks.
_UNSAFE_CATEGORIES = ("Cc", "Cf", "Cs", "Zl", "Zp")
_STATUS = re.compile(r"\[(\s*(?:proved|cited|failed|unsupported|not reached)\s*)\]", re.IGNORECASE)


def plain_text(text: str) -> str:
    """One line that a terminal only prints, and that holds no status such as [proved]."""
    # Wrapping could bring a status to the start of a line.
    return _STATUS.sub(r"\\[\1\\]", without_controls(text))


def without_controls(text: str) -> str:
    """Line breaks, controls and changes of direction are spelled as Python escapes."""
    return "".join(
        ascii(char)[1:-1] if unicodedata.category(char) in _UNSAFE_CATEGORIES else char
        for char in text
    )


def tex_text(text: str) -> str:
    return "".join(
        _TEX_ESCAPES.get(char, char) for char in without_controls(" ".join(text.split()))
    )


def html_text(text: str) -> str:
    """Text that neither the browser nor MathJax will interpret."""
    words = escape(without_controls(" ".join(text.split())))
    return f'<span class="tex2jax_ignore mathjax_ignore">{words}</span>'


def html_math(tex: str) -> str:
    return rf'<span class="math">\({escape(tex, quote=False)}\)</span>'
