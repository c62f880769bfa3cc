"""A finite probability space, and the exact value of a term in it.

The space is a product of independent coins that all have the same weights. A variable is a table
with a value for each face of one coin. Tables are drawn, and coins tossed, when first needed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from math import prod
from typing import Any, NamedTuple, TypeVar

from flint import arb, fmpq

from rtree.proof._core.flags import flag_names
from rtree.proof._core.numbers import Point, Unavailable, Undefined, whole
from rtree.proof._core.terms import INFINITE, Term, subterms
from rtree.proof._countermodels.draws import Draws
from rtree.proof._countermodels.layout import Layout

_MAX_TERMS = 200
_STEPS_OF_AN_INTEGRAL = 400
_ANALYTIC = ("var", "add", "mul", "pow", "log", "exp", "sin", "cos", "erf", "abs")
Numbers = tuple[Any, ...]
Coin = tuple[str, Numbers]
Seen = TypeVar("Seen")


class OutOfSteps(Exception):
    """The model is too much work."""


class _Untossed(Exception):
    """The value depends on a coin, the argument, that the outcome has not settled yet."""


class Column(NamedTuple):
    """A variable, a member of a family, or a state of information, on each face of its coin."""

    coin: Coin
    values: Numbers
    is_information: bool = False


class Model:
    def __init__(self, layout: Layout, draws: Draws, weights: Numbers, steps: int) -> None:
        self.layout, self.draws, self.weights, self.steps_left = layout, draws, weights, steps
        self.parameters: dict[Term, Any] = {}
        self.columns: dict[tuple[str, Numbers], Column] = {}
        self.functions: dict[tuple[str, Numbers], Any] = {}
        self.means: dict[Any, dict[Numbers, Any]] = {}
        self._tables: dict[Any, Numbers] = {}

    def spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise OutOfSteps

    def outcomes(
        self, look: Callable[[Outcome], Seen], values: Mapping[Term, Any] | None = None
    ) -> Iterator[tuple[Any, Seen]]:
        """What is seen on each of some events that partition the space, with its probability."""
        pending: list[dict[Coin, int]] = [{}]
        while pending:
            faces = pending.pop()
            try:
                seen = look(Outcome(self, self.parameters if values is None else values, faces))
            except _Untossed as untossed:
                every = reversed(range(len(self.weights)))
                pending += ({**faces, untossed.args[0]: face} for face in every)
            else:
                yield prod((self.weights[face] for face in faces.values()), start=fmpq(1)), seen

    def information(self, t: Term) -> Column:
        """Its values number its cells, each of which is a union of cells of what knows it."""
        if (key := (t.value, ())) not in self.columns:
            cells = self._cells(t)
            merged = self.draws.merged(sorted(set(cells)))
            values = tuple(merged[cell] for cell in cells)
            self.columns[key] = Column((self.layout.group(t), ()), values, True)
        return self.columns[key]

    def variable(self, t: Term, low: Any, high: Any, indices: Numbers) -> Column:
        if (key := (t.value, indices)) not in self.columns:
            layout, integer = self.layout, "integer" in flag_names(t.value)
            table: Any = key
            if t.value in layout.tables:
                table = (layout.tables[t.value], str(low), str(high), integer, layout.knower(t))
            if table not in self._tables:
                cells = self._cells(t)
                drawn = self.draws.in_range(sorted(set(cells)), low, high, integer)
                self._tables[table] = tuple(drawn[cell] for cell in cells)
            coin = (layout.group(t), indices if t.value in layout.per_member else ())
            self.columns[key] = Column(coin, self._tables[table])
        return self.columns[key]

    def _cells(self, t: Term) -> Numbers:
        knower = self.layout.knower(t)
        return self.information(knower).values if knower else tuple(range(len(self.weights)))


class Outcome(Point):
    """Evaluates terms where some of the coins show these faces."""

    def __init__(self, model: Model, values: Mapping[Term, Any], faces: dict[Coin, int]) -> None:
        super().__init__(values)
        self.model, self.faces = model, faces
        model.spend(1)

    def exact(self, terms: Sequence[Term]) -> Numbers:
        """Values that can be told apart or found equal for certain."""
        values = tuple(self._all(tuple(terms)))
        if not all(isinstance(v, fmpq) for v in values):
            raise Unavailable
        return values

    def _compute(self, t: Term) -> Any:
        self.model.spend(1)
        if t.op == "random":
            return self._shown(self._variable(t))
        if t.op == "information":
            return fmpq(self._shown(self.model.information(t)))
        if t.op == "apply":
            if (key := (t.value, self.exact(t.args))) not in self.model.functions:
                self.model.functions[key] = self.model.draws.with_flags(t.value)
            return self.model.functions[key]
        if t.op == "mean":
            return self._mean(t)
        return self._iterated(t) if t.op == "maximum" else super()._compute(t)

    def _shown(self, column: Column) -> Any:
        if len(set(column.values)) == 1:
            return column.values[0]
        if column.coin not in self.faces:
            raise _Untossed(column.coin)
        return column.values[self.faces[column.coin]]

    def _variable(self, t: Term) -> Column:
        (low, high), indices = self._all(t.args[1:3]), self.exact(t.args[3:])
        if high < low or any(index.q != 1 for index in indices):
            raise Undefined(t)
        return self.model.variable(t, low, high, indices)

    def _mean(self, t: Term) -> Any:
        bound = ((x, v) for x, v in self.values.items() if x.value[0] == "#" and x.value in t.free)
        if (key := (t, frozenset(bound))) not in self.model.means:
            self.model.means[key] = self._means_by_cell(t.args[0], t.args[1:])
        value = self.model.means[key][self.exact(t.args[1:])]
        if isinstance(value, Undefined):
            raise Undefined(*value.args)
        return value

    def _means_by_cell(self, body: Term, given: tuple[Term, ...]) -> dict[Numbers, Any]:
        def look(at: Outcome) -> tuple[Numbers, Any]:
            cell = at.exact(given)
            try:
                return cell, at.value(body)
            except Undefined as undefined:
                return cell, undefined

        cells: dict[Numbers, list[tuple[Any, Any]]] = {}
        for weight, (cell, value) in self.model.outcomes(look, self.values):
            cells.setdefault(cell, []).append((weight, value))
        return {cell: _average(weighted) for cell, weighted in cells.items()}

    def _iterated(self, t: Term) -> Any:
        i, body, low, high = t.args
        if low in INFINITE or high in INFINITE:
            if t.op != "sum" or low in INFINITE or body.random:
                raise Unavailable
            return super()._iterated(t)
        first, last = map(whole, self._all((low, high)))
        # Conventions differ on a range that runs backwards.
        if first is None or last is None or not -1 <= last - first < _MAX_TERMS:
            raise Unavailable
        values = [
            Outcome(self.model, {**self.values, i: fmpq(index)}, self.faces).value(body)
            for index in range(first, last + 1)
        ]
        if t.op != "maximum":
            return sum(values, fmpq(0)) if t.op == "sum" else prod(values, start=fmpq(1))
        if not values:
            raise Undefined(t)
        greatest = values[0]
        for v in values[1:]:
            greatest = greatest if greatest >= v else v if v >= greatest else arb(v).max(greatest)
        return greatest

    def _integral(self, t: Term) -> Any:
        x, body = t.args[:2]
        moving = [u for u in subterms(body) if u.has(x)]
        if any(u.op not in _ANALYTIC for u in moving):
            raise Unavailable
        # Coins must be tossed now: an exception cannot pass through Arb's integrator.
        try:
            self._all(
                tuple(a for a in (body, *(a for u in moving for a in u.args)) if not a.has(x))
            )
        except Undefined:
            raise Unavailable from None
        self.model.spend(_STEPS_OF_AN_INTEGRAL)
        return super()._integral(t)


def _average(weighted: list[tuple[Any, Any]]) -> Any:
    for _, value in weighted:
        if isinstance(value, Undefined):
            return value
    total = sum((weight for weight, _ in weighted), fmpq(0))
    return sum((value * (weight / total) for weight, value in weighted), fmpq(0))
