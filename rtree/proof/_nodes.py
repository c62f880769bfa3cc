"""The SymPy nodes that probability adds: variables, indicators, expectations and names."""

from __future__ import annotations

import re
from typing import Any

import sympy as sp

OPERATORS = ("==", "!=", "<=", "<", ">=", ">")
LATEX_OPERATORS = dict(zip(OPERATORS, ("=", r"\ne", r"\le", "<", r"\ge", ">"), strict=True))


class _Labelled(sp.Symbol):
    """A symbol that carries data. Equal labels and data make equal symbols."""

    _key: str

    def __new__(cls, label: str, **data: Any) -> Any:
        symbol = sp.Symbol.__xnew__(cls, label, real=True)
        symbol.__dict__.update(data)
        symbol._key = repr([(name, _spelled(value)) for name, value in data.items()])
        return symbol

    def _hashable_content(self) -> tuple[Any, ...]:
        return (*super()._hashable_content(), self._key)

    def _latex(self, printer: Any) -> str:
        return self.name

    def _sympystr(self, printer: Any) -> str:
        # In plain text a script E would pass for an expectation, and a star for a product.
        text = self.name.replace(r"\mathcal{E}", "ℰ").replace("^*", "_star")
        text = re.sub(r"\\(mathrm|mathcal|operatorname|left|right|text)\b", "", text)
        return re.sub(r"[{}\\]", "", re.sub(r"(?<=[a-z])\\", "_", text))

    def _sympyrepr(self, printer: Any) -> str:
        return f"{type(self).__name__}({self.name!r}, {self._key})"


def _spelled(value: Any) -> str:
    return sp.srepr(value) if isinstance(value, sp.Basic | tuple) else repr(value)


class Information(_Labelled):
    """Something that can be conditioned on: a sigma-algebra."""

    known_to: Information | None


class Variable(_Labelled):
    """A random variable in a closed, bounded range, or a family of them."""

    low: sp.Expr
    high: sp.Expr
    whole: bool
    index: tuple[sp.Symbol, ...]
    known_to: Information | None

    # SymPy would otherwise take a symbol with __getitem__ for a sequence.
    _iterable = False

    def __getitem__(self, index: Any) -> Member:
        indices = index if isinstance(index, tuple) else (index,)
        if len(indices) != len(self.index):
            raise ValueError(f"{self} takes {len(self.index)} indices, not {len(indices)}")
        return Member(self, *(sp.sympify(each, strict=True) for each in indices))


class Named(_Labelled):
    """An abbreviation: it prints as its label and is checked as its meaning."""

    meaning: sp.Expr


class _Node(sp.Expr):
    is_commutative = True
    is_real = True
    is_number = False


class Member(_Node):
    """One member of a family; the arguments are the family and the indices."""

    def _latex(self, printer: Any) -> str:
        return f"{self.args[0].name}_{{{','.join(map(printer._print, self.args[1:]))}}}"

    def _sympystr(self, printer: Any) -> str:
        return f"{self.args[0]}[{', '.join(map(printer._print, self.args[1:]))}]"


class Indicator(_Node):
    """1 where a comparison holds, else 0. It holds no relational, which SymPy might evaluate."""

    @property
    def operator(self) -> str:
        return OPERATORS[int(self.args[0])]

    def event_latex(self, printer: Any) -> str:
        left, right = map(printer._print, self.args[1:])
        return f"{left} {LATEX_OPERATORS[self.operator]} {right}"

    def event_text(self, printer: Any) -> str:
        left, right = map(printer._print, self.args[1:])
        return f"{left} {self.operator} {right}"

    def _latex(self, printer: Any) -> str:
        return rf"\mathbf{{1}}\left\{{{self.event_latex(printer)}\right\}}"

    def _sympystr(self, printer: Any) -> str:
        return f"1{{{self.event_text(printer)}}}"


class Expectation(_Node):
    """The mean of the first argument, given the others."""

    @property
    def body(self) -> sp.Expr:
        return self.args[0]

    @property
    def given(self) -> tuple[sp.Expr, ...]:
        return self.args[1:]

    def _latex(self, printer: Any) -> str:
        given = r" \,\middle|\, " + ", ".join(map(printer._print, self.given)) if self.given else ""
        if isinstance(self.body, Indicator):
            return rf"\mathbb{{P}}{{\left({self.body.event_latex(printer)}{given}\right)}}"
        return rf"\mathbb{{E}}{{\left[{printer._print(self.body)}{given}\right]}}"

    def _sympystr(self, printer: Any) -> str:
        given = " | " + ", ".join(map(printer._print, self.given)) if self.given else ""
        if isinstance(self.body, Indicator):
            return f"P({self.body.event_text(printer)}{given})"
        return f"E[{printer._print(self.body)}{given}]"


def make_indicator(operator: str, left: sp.Expr, right: sp.Expr) -> Indicator:
    return Indicator(sp.Integer(OPERATORS.index(operator)), left, right)
