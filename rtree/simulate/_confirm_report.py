"""A passed confirmation, as data and as a table."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from rtree.proof import Result
from rtree.proof._showing import LEDGER_MIME, html_math, html_text, latex, relation_latex, tex_text
from rtree.simulate._estimate import Estimate

FOLDED_FROM = 6


@dataclass(frozen=True)
class Row:
    at: Mapping[Any, Any]
    estimate: Estimate
    bound: float
    intervals: int
    headroom: float


def _number(value: Any) -> str:
    return str(int(value)) if value == int(value) and abs(value) < 10**5 else f"{float(value):.4g}"


def _tex_numbers(text: str) -> str:
    text = re.sub(r"e\+?(-?)0*(\d+)", r"\\cdot 10^{\1\2}", text)
    return re.sub(r"(?<![\d.])1\\cdot ", "", text)


def describe(at: Mapping[Any, Any]) -> str:
    return ", ".join(f"{symbol} = {_number(value)}" for symbol, value in at.items())


@dataclass(frozen=True, repr=False)
class Confirmation:
    """What `confirm` returns when every setting agrees with the result.

    Attributes
    ----------
    result : Result
        What was confirmed.
    rows : tuple
        One for each setting, with ``.at`` (symbols and their values), ``.estimate`` (of the
        left side) and ``.bound`` (the value of the right side).
    """

    result: Result
    rows: tuple[Row, ...]
    _simulation: str
    _tolerance: float | None
    _relative: bool

    def _summary(self) -> str:
        if self._tolerance is None:
            return f"{self._simulation}; every interval keeps to the bound"
        width = f"{self._tolerance:.1%} of it" if self._relative else f"{self._tolerance:g}"
        return f"{self._simulation}; every interval holds the value and is narrower than {width}"

    def _split_symbols(self) -> tuple[list[Any], list[Any]]:
        """The symbols that vary from row to row, and those that do not."""
        first = self.rows[0].at
        varying = [each for each in first if any(row.at[each] != first[each] for row in self.rows)]
        return varying, [each for each in first if each not in varying]

    def _formulas(self) -> tuple[str, str, list[list[str]]]:
        """The claim, the constant settings and the table with its heading, in LaTeX."""
        varying, constant = self._split_symbols()
        fixed = r",\ ".join(
            f"{latex(each)} = {_tex_numbers(_number(self.rows[0].at[each]))}" for each in constant
        )
        right = r"\text{bound}" if self._tolerance is None else r"\text{exact}"
        table = [[*map(latex, varying), r"\text{simulated}", right]]
        for row in self.rows:
            # The longer arm, so that the stated range covers the interval.
            estimate = row.estimate
            arm = max(estimate.high - estimate.mean, estimate.mean - estimate.low)
            cells = [_number(row.at[each]) for each in varying]
            cells += [_with_error(estimate.mean, arm), f"{row.bound:.4g}"]
            table.append(list(map(_tex_numbers, cells)))
        return relation_latex(self.result._content.statement), fixed, table

    def __repr__(self) -> str:
        lines = [f"“{self.result.name}”, confirmed: {self._summary()}"]
        operator = self.result.statement.rel_op
        lines += [
            f"  {describe(r.at) or 'simulated'}: {r.estimate} {operator} {r.bound:.4g}"
            for r in self.rows
        ]
        return "\n".join(lines)

    def _html(self) -> str:
        claim, fixed, (heading, *body) = self._formulas()
        rows = ["".join(f"<th>{html_math(cell)}</th>" for cell in heading)]
        rows += ["".join(f"<td>{html_math(cell)}</td>" for cell in row) for row in body]
        table = f'<table class="rtree-table"><tr>{"</tr><tr>".join(rows)}</tr></table>'
        if len(body) >= FOLDED_FROM:
            table = f"<details><summary>All {len(body)} settings</summary>{table}</details>"
        return (
            '<div class="rtree-result rtree-confirmed"><div class="rtree-title">'
            f"<strong>{html_text(self.result.name)}</strong> "
            '<span class="rtree-mark">confirmed</span></div>'
            f'<div class="rtree-formula">{html_math(claim)}{fixed and " at " + html_math(fixed)}'
            "</div>"
            f'<div class="rtree-reason">{html_text(self._summary())}</div>{table}</div>'
        )

    def _latex_page(self) -> str:
        claim, fixed, table = self._formulas()
        rows = r" \\ ".join(" & ".join(row) for row in table)
        return (
            rf"\begin{{quote}}\raggedright\textbf{{{tex_text(self.result.name)}}} (confirmed) "
            rf"${claim}${fixed and f' at ${fixed}$'}\par"
            rf"{{\footnotesize {tex_text(self._summary())}}}\par"
            rf"$\begin{{array}}{{{'r' * len(table[0])}}}{rows}\end{{array}}$\end{{quote}}"
        )

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        results = self.result._records()
        record = {
            "result": results[-1]["id"],
            "simulation": self._simulation,
            "intervals": sum(row.intervals for row in self.rows),
            "alpha": float(f"{sum(row.estimate.alpha for row in self.rows):.6g}"),
            "headroom": math.floor(10 * min(row.headroom for row in self.rows)) / 10,
            "means": [float(f"{row.estimate.mean:.4g}") for row in self.rows],
        }
        return {
            "text/html": self._html(),
            "text/latex": self._latex_page(),
            LEDGER_MIME: {"results": results, "confirmations": [record]},
        }


def _with_error(mean: float, arm: float) -> str:
    """mean ± arm, both to the second digit of arm, with a common power of ten if they are small."""
    if arm == 0:
        return f"{mean:.4g}"
    size = math.floor(math.log10(max(abs(mean), arm)))
    scale = 10.0**size if not -4 < size < 5 else 1.0
    places = max(0, 1 - math.floor(math.log10(arm / scale)))
    text = rf"{mean / scale:.{places}f} \pm {arm / scale:.{places}f}"
    return text if scale == 1 else f"({text})e{size}"
