"""A result as text, HTML and LaTeX. Every formula is printed from the object that was checked."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from html import escape
from typing import Any

import sympy as sp
from sympy.printing.latex import LatexPrinter

from rtree.proof._nodes import LATEX_OPERATORS, Named, Variable
from rtree.proof._written import Relation, nodes, print_order

from .content import Content, Induction, Line
from .escaping import html_math, html_text, tex_text


class _Printer(LatexPrinter):
    def _print_Add(self, expr: sp.Add, order: Any = None) -> str:
        return " ".join(self.pieces(expr))

    def pieces(self, expr: sp.Expr) -> list[str]:
        """The signed terms of a sum, positive ones first: 1 - p rather than -p + 1."""
        if not isinstance(expr, sp.Add):
            return [self._print(expr)]
        negative: list[str] = []
        positive: list[str] = []
        for term in self._as_ordered_terms(expr, print_order(expr)):
            minus = term.as_coeff_Mul()[0].is_negative
            term = -term if minus else term
            text = self._print(term)
            text = rf"\left({text}\right)" if self._needs_add_brackets(term) else text
            (negative if minus else positive).append(("- " if minus else "+ ") + text)
        first, *rest = positive + negative
        return [first.removeprefix("+ "), *rest]

    def _print_harmonic(self, expr: Any, exp: str | None = None) -> str:
        order = rf"^{{({self._print(expr.args[1])})}}" if len(expr.args) > 1 else ""
        text = rf"H_{{{self._print(expr.args[0])}}}{order}"
        return text if exp is None else rf"{{{text}}}^{{{exp}}}"

    def _print_log(self, expr: Any, exp: str | None = None) -> str:
        inner = self._print(expr.args[0])
        text = rf"\log {inner}" if expr.args[0].is_Symbol else rf"\log\left({inner}\right)"
        return text if exp is None else rf"\left({text}\right)^{{{exp}}}"

    def _print_Mul(self, expr: Any) -> str:
        # "log k d" would be ambiguous, so a logarithm among other factors keeps its brackets.
        top, bottom = sp.fraction(expr, exact=True)
        crowded = any(
            isinstance(factor, sp.log)
            for part in (top, bottom)
            for factor in part.as_ordered_factors()[:-1]
        )
        return LatexPrinter().doprint(expr) if crowded else super()._print_Mul(expr)


def latex(expression: Any) -> str:
    return _Printer().doprint(expression)


def relation_latex(relation: Relation) -> str:
    return f"{latex(relation.left)} {LATEX_OPERATORS[relation.operator]} {latex(relation.right)}"


def _phrase(base: Induction, math: Callable[[str], str]) -> str:
    start = math(f"{latex(base.symbol)} = {base.first}")
    return f"By induction on {math(latex(base.symbol))}, from {start}."


def _free(expression: sp.Basic) -> set[sp.Symbol]:
    found = expression.free_symbols
    return set().union(*(_free(x.meaning) if isinstance(x, Named) else {x} for x in found))


def _provenance(content: Content) -> str:
    return f"Not checked. Source: {content.source}"


def _conditions(content: Content, math: Callable[[str], str]) -> str:
    """The assumptions in a phrase, with those that hide in the symbols' flags."""
    sides = sp.Tuple(*(each.sides for each in (content.statement, *content.assumptions)))
    assumptions = list(content.assumptions)
    groups: dict[tuple[str, str], list[str]] = {}
    for symbol in sorted(_free(sides), key=str):
        if isinstance(symbol, Variable) and (symbol in content.fixed or symbol.index):
            continue
        words, limit = _domain(symbol, assumptions)
        if symbol in content.fixed and not symbol.is_integer:
            words = "the given "
        if limit or symbol.is_integer:
            groups.setdefault((words, limit), []).append(latex(symbol))
    phrases = [words + math(", ".join(names) + limit) for (words, limit), names in groups.items()]
    return "; ".join(phrases + [math(relation_latex(each)) for each in assumptions])


def _domain(symbol: sp.Symbol, assumptions: list[Relation]) -> tuple[str, str]:
    """Words before a symbol and TeX after it. An assumption that this covers is removed."""
    if isinstance(symbol, Variable):
        ends = rf" \in [{latex(symbol.low)}, {latex(symbol.high)}]"
        if symbol.known_to is not None:
            ends += rf"\text{{ known to }}{latex(symbol.known_to)}"
        return "any random " + "integer " * symbol.whole, ends
    if symbol.is_integer and symbol.is_nonnegative:
        least = int(bool(symbol.is_positive))
        for each in list(assumptions):
            if each.left == symbol and each.operator == ">=" and each.right.is_Integer:
                least = max(least, int(each.right))
                assumptions.remove(each)
        return "integer ", rf" \ge {least}"
    signs = {"positive": " > 0", "negative": " < 0", "nonnegative": r" \ge 0"}
    signs |= {"nonpositive": r" \le 0", "nonzero": r" \ne 0"}
    sign = next((tex for flag, tex in signs.items() if getattr(symbol, f"is_{flag}")), "")
    return "integer " * bool(symbol.is_integer), sign


def _rows(content: Content) -> Iterable[tuple[list[str], Line | None]]:
    """Each printed row, as pieces between which it may wrap, with the step that justifies it."""
    pieces = _Printer().pieces

    def continued(relation: Relation) -> list[str]:
        first, *rest = pieces(relation.right)
        return [f"{LATEX_OPERATORS[relation.operator]} {first}", *rest]

    start = pieces(content.statement.left)
    if not content.lines:
        yield start + continued(content.statement), None
    for number, line in enumerate(content.lines):
        yield (start if number == 0 else []) + continued(line.relation), line


def _spaced(pieces: list[str]) -> list[str]:
    # The empty group keeps a leading sign spaced as a binary operator.
    return [rf"\displaystyle {'{}' * (n > 0)}{piece}" for n, piece in enumerate(pieces)]


def as_text(content: Content) -> str:
    status = f"cited: {content.source}" if content.source else "proved"
    rows = [f"{content.title}, {status}"]
    if content.assumptions:
        rows.append("  assuming " + ", ".join(map(str, content.assumptions)))
    if content.induction:
        rows.append("  " + _phrase(content.induction, str))
    rows.append(f"  {content.statement.left if content.lines else content.statement}")
    for line in content.lines:
        note = "; ".join(filter(None, [line.reason, line.mark]))
        rows.append(f"    {line.relation.operator} {line.relation.right}    [{note}]")
    return "\n".join(rows)


def _abbreviations(relation: Relation) -> list[str]:
    names = dict.fromkeys(node for node in nodes(relation.sides) if isinstance(node, Named))
    return [f"{name} stands for {name.meaning}." for name in names]


def _html_row(formula: str, reason: str, mark: str, certificate: tuple[str, ...]) -> str:
    return (
        '<div class="rtree-line" style="margin:.5em 0">'
        f'<div class="rtree-formula" style="overflow-x:auto;overflow-y:hidden">{formula}</div>'
        '<details class="rtree-certificate"><summary>'
        f'<span class="rtree-mark">✓ {mark}</span> '
        f'<span class="rtree-reason">{html_text(reason)}</span></summary>'
        f'<pre style="white-space:pre-wrap">{escape(chr(10).join(certificate))}</pre>'
        "</details></div>"
    )


def as_html(content: Content) -> str:
    status = "cited" if content.source else "proved"
    clause = f" ({content.clause})" if content.clause else ""
    parts = [
        f'<div class="rtree-result rtree-{status}"><div class="rtree-title">'
        f"<strong>{html_text(content.name + clause)}</strong> "
        f'<span class="rtree-mark">{status}</span></div>'
    ]
    if conditions := _conditions(content, html_math):
        parts.append(f'<div class="rtree-conditions">for {conditions}</div>')
    if content.induction:
        base = content.induction
        parts.append(
            _html_row(_phrase(base, html_math), "the base case", "checked", base.certificate)
        )
    for pieces, line in _rows(content):
        formula = " ".join(map(html_math, _spaced(pieces)))
        if line:
            certificate = (*_abbreviations(line.relation), *line.certificate)
            parts.append(_html_row(formula, line.reason, line.mark, certificate))
        else:
            parts.append(
                f'<div class="rtree-line"><div class="rtree-formula">{formula}</div>'
                f'<div class="rtree-reason">{html_text(_provenance(content))}</div></div>'
            )
    return "\n".join([*parts, "</div>"])


def as_latex(content: Content) -> str:
    status = "cited" if content.source else "proved"
    clause = f" ({content.clause})" if content.clause else ""
    title = rf"\textbf{{{tex_text(content.name + clause)}}} ({status})"
    if conditions := _conditions(content, "${}$".format):
        title += f" for {conditions}"
    rows = [title + r"\par\nopagebreak"]
    if content.induction:
        rows.append(_phrase(content.induction, "${}$".format) + r"\par")
    for pieces, line in _rows(content):
        formula = " ".join(f"${piece}$" for piece in _spaced(pieces))
        note = "; ".join(filter(None, [line.mark, line.reason])) if line else _provenance(content)
        tick = r"$\checkmark$ " if line else ""
        rows.append(rf"{formula}\quad {{\footnotesize {tick}{tex_text(note)}}}\par")
    return "\n".join([r"\begin{quote}\raggedright", *rows, r"\end{quote}"])
