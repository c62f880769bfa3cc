"""Have ``str`` and ``sympy.latex`` print our nodes and relations with the printers here."""

from __future__ import annotations

from functools import partial
from typing import Any

import sympy as sp

from rtree.proof._nodes import PRINTERS

from .idioms import is_idiom
from .labels import Form, tex_label
from .tex_printer import latex
from .text_printer import relation_text, text


def _print_node(form: Form, node: sp.Basic, printer: Any) -> str:
    if not isinstance(node, sp.Symbol) or is_idiom(node):
        return latex(node) if form == "tex" else text(node)
    label = tex_label(node.name, form)
    # SymPy takes any symbol for an atom, and would put no brackets round it.
    inside_more = getattr(printer, "_print_level", 1) > 1
    return label.bracketed() if label.is_formula and inside_more else label.written


def install() -> None:
    PRINTERS.update(
        text=partial(_print_node, "text"), tex=partial(_print_node, "tex"), relation=relation_text
    )
