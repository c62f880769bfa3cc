"""A result that can be called with the quantities that it is to be about."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import sympy as sp

from rtree.proof._bad_input import InputValueError
from rtree.proof._core.graft import Value
from rtree.proof._core.terms import ONE, Term, absolute
from rtree.proof._result import Result
from rtree.proof._search.means.forms import span
from rtree.proof._special_case import SpecialCase, name_of, read_value

SIZE = sp.Symbol("B", positive=True)  # bounds the variables of a lemma that any range would suit


class Lemma(Result):
    """A proved result. Calling it gives the special case to use as a step's reason."""

    def __init__(self, result: Result, values: Callable[..., Mapping[Any, Any]]) -> None:
        super().__init__(result._content, result._theorem, result._steps, result.rests_on)
        self._values = values
        self.__doc__ = values.__doc__

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        values = self._values(*arguments, **options)
        read = {str(name_of(thing)): read_value(thing, value) for thing, value in values.items()}
        size = sum((_size(value) for value in read.values() if value.body.random), ONE)
        case = SpecialCase(self, self._theorem).put({str(name_of(SIZE)): Value(size), **read})
        return case.at({})


def _size(value: Value) -> Term:
    ends = span(value.body)
    if ends is None or any(end.has(x) for end in ends for x in value.parameters):
        raise InputValueError(
            "the quantity has no evident constant bound; give one through at(...)"
        )
    return absolute(ends[0]) + absolute(ends[1])
