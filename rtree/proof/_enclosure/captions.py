"""What the report of a confirmation shows of its result."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from rtree.proof._result import Result
from rtree.proof._showing.tex_printer import TexPrinter


def title(result: Result) -> str:
    return result._content.title


def records(result: Result) -> list[dict[str, Any]]:
    """The ledger's records of all that it rests on, and last its own."""
    return result._records()


def formulas(result: Result, symbols: Collection[Any]) -> tuple[str, dict[Any, str]]:
    """The statement and the symbols in TeX, from one printer, so that they agree on names."""
    printer = TexPrinter.of(result.lhs, result.rhs, *symbols)
    return printer.relation(result._content.statement), {each: printer(each) for each in symbols}
