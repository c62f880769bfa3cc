"""The SymPy nodes that probability adds: variables, indicators, expectations and names."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import sympy as sp
from sympy.concrete.expr_with_limits import ExprWithLimits
from sympy.logic.boolalg import Boolean

from rtree.proof._bad_input import InputValueError

OPERATORS = ("==", "!=", "<=", "<", ">=", ">")
# Filled by rtree.proof._showing, which imports this module.
PRINTERS: dict[str, Callable[..., str]] = {}


class _Labelled(sp.Symbol):
    """A symbol that carries data. Equal labels and data make equal symbols."""

    _data: tuple[sp.Basic, ...]

    def __new__(cls, label: str, **data: Any) -> Any:
        symbol = sp.Symbol.__xnew__(cls, label, real=True)
        symbol.__dict__.update(data)
        symbol._data = tuple(sp.sympify(value or 0, strict=True) for value in data.values())
        return symbol

    def _hashable_content(self) -> tuple[Any, ...]:
        return (*super()._hashable_content(), *self._data)

    def _latex(self, printer: Any) -> str:
        return PRINTERS["tex"](self, printer)

    def _sympystr(self, printer: Any) -> str:
        return PRINTERS["text"](self, printer)


class Information(_Labelled):
    """Something that can be conditioned on: a sigma-algebra."""

    known_to: Information | None


class Variable(_Labelled):
    """A random variable in a closed, bounded range, or a family of them."""

    low: sp.Expr
    high: sp.Expr
    whole: bool
    index: tuple[sp.Symbol, ...]
    depends_on: tuple[sp.Symbol, ...]  # further indices, which are not written
    known_to: Information | None

    # SymPy would otherwise take a symbol with __getitem__ for a sequence.
    _iterable = False

    def __getitem__(self, index: Any) -> Member:
        indices = index if isinstance(index, tuple) else (index,)
        if len(indices) != len(self.index):
            raise InputValueError(f"{self} takes {len(self.index)} indices, not {len(indices)}")
        return Member(self, *(sp.sympify(each, strict=True) for each in indices))


class Named(_Labelled):
    """An abbreviation: it prints as its label and is checked as its meaning."""

    meaning: sp.Expr


class _Node(sp.Expr):
    is_commutative = True
    is_real = True
    is_number = False

    def _latex(self, printer: Any) -> str:
        return PRINTERS["tex"](self, printer)

    def _sympystr(self, printer: Any) -> str:
        return PRINTERS["text"](self, printer)


class Member(_Node):
    """One member of a family; the arguments are the family and the indices."""


class Indicator(_Node):
    """1 where a comparison holds, else 0. It holds no relational, which SymPy might evaluate."""

    @property
    def operator(self) -> str:
        return OPERATORS[int(self.args[0])]


class Expectation(_Node):
    """The mean of the first argument, given the others."""

    @property
    def body(self) -> sp.Expr:
        return self.args[0]

    @property
    def given(self) -> tuple[sp.Expr, ...]:
        return self.args[1:]


class Maximum(_Node, ExprWithLimits):
    """The greatest value of the first argument; the second is (index, first, last)."""

    def __new__(cls, *args: sp.Basic) -> Any:
        return sp.Expr.__new__(cls, *args)


class Substituted(_Node):
    """The first argument, with the third in place of the second, a symbol, even behind a name."""


class Hypothesis(Boolean):
    """A statement that is no comparison. Its arguments are its two sides.

    Of `Independent` and `Identical` they are the blocks, each a tuple, and what is given. Of
    `ForEvery` they are the symbols and a comparison.
    """

    rel_op: str
    lhs = property(lambda self: self.args[0])
    rhs = property(lambda self: self.args[1])
    _latex = _Node._latex
    _sympystr = _Node._sympystr


class Independent(Hypothesis):
    rel_op = "independent"


class Identical(Hypothesis):
    rel_op = "identical"


class ForEvery(Hypothesis):
    rel_op = "every"


def make_indicator(operator: str, left: sp.Expr, right: sp.Expr) -> Indicator:
    return Indicator(sp.Integer(OPERATORS.index(operator)), left, right)
