"""Results as text, TeX and HTML. What is shown must be what was checked."""

from .clashes import LabelClash, check_labels
from .content import Content, Induction, Line
from .escaping import html_math, html_text, plain_text, tex_text
from .records import LEDGER_MIME, records
from .render import as_html, as_latex, as_text, latex, relation_latex

__all__ = [
    "LEDGER_MIME",
    "Content",
    "Induction",
    "LabelClash",
    "Line",
    "as_html",
    "as_latex",
    "as_text",
    "check_labels",
    "html_math",
    "html_text",
    "latex",
    "plain_text",
    "records",
    "relation_latex",
    "tex_text",
]
