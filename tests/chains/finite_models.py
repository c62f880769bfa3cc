"""The oracle: lines of a derivation, computed exactly on small finite probability spaces.

It shares no code with the checker, and never rebuilds an expression, so SymPy evaluates nothing.
All dependence is expressed by partitions, which label each outcome with its cell.
"""

import itertools
import math
import random
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

import exact_numbers as numbers
import sequence_tails as tails
import sympy as sp
from exact_numbers import Abstain, Undefined, exact, floor, sign, whole
from product_spaces import LAST_MEMBER, Dice, Reads, are_independent, have_one_law, members
from sequence_tails import NoLimit, Tail
from sympy.core.function import AppliedUndef

from rtree.proof._nodes import (
    Expectation,
    Indicator,
    Information,
    Maximum,
    Member,
    Named,
    Substituted,
    Variable,
)

SIGNS = {"==": {0}, "!=": {-1, 1}, "<=": {-1, 0}, "<": {-1}, ">=": {0, 1}, ">": {1}}
MOST_TERMS = 60

_INTEGERS = (-3, -2, -1, -1, 0, 0, 0, 1, 1, 1, 2, 2, 3, 4, 5)
_FRACTIONS = ("-3/2", "-1/2", "-1/10", "1/10", "1/4", "1/3", "1/2", "1/2", "3/4", "3/2", "5/2")
_NUMBERS = (*_INTEGERS, *map(Fraction, _FRACTIONS))
_PLACES_IN_RANGE = tuple(map(Fraction, (0, 0, 0, 1, 1, 1, "1/2", "1/2", "1/4", "3/4", "1/3", ".9")))
_FLAGS = {
    "positive": lambda value: value > 0,
    "negative": lambda value: value < 0,
    "nonnegative": lambda value: value >= 0,
    "nonpositive": lambda value: value <= 0,
    "zero": lambda value: value == 0,
    "nonzero": lambda value: value != 0,
    "integer": lambda value: value.denominator == 1,
    "even": lambda value: value % 2 == 0,
    "odd": lambda value: value % 2 == 1,
    "prime": lambda value: value.denominator == 1 and sp.isprime(int(value)),
}
_ALLOWED = {}


def allowed_values(term):
    """The small numbers that a symbol's, or an applied function's, own flags allow."""
    owner = term if term.is_Symbol else term.func
    if owner not in _ALLOWED:
        _ALLOWED[owner] = [value for value in _NUMBERS if _meets_flags(term, value)]
    if not _ALLOWED[owner]:
        raise Abstain(f"no small number has the flags of {owner}")
    return _ALLOWED[owner]


def _meets_flags(term, value):
    return all(getattr(term, f"is_{flag}") in (None, has(value)) for flag, has in _FLAGS.items())


def _binomial(top, bottom):
    if exact(bottom).denominator != 1 or bottom < 0 > exact(top):
        raise Abstain("conventions differ")
    if bottom < 0:
        return 0
    return math.prod((top - each) * Fraction(1, each + 1) for each in range(int(bottom)))


def _factorial(number):
    if exact(number).denominator != 1:
        raise Abstain("the gamma function")
    if number < 0:
        raise Undefined("the factorial of a negative integer")
    return math.factorial(int(number))


def _logarithm(number, *base):
    return math.prod((numbers.reciprocal(numbers.log(b)) for b in base), start=numbers.log(number))


def _extreme(direction):
    return lambda *values: reduce(lambda u, v: u if sign(u - v) == direction else v, values)


_OPERATIONS = {
    sp.Add: lambda first, *terms: sum(terms, first),
    sp.Mul: lambda first, *factors: math.prod(factors, start=first),
    sp.Pow: numbers.power,
    sp.Abs: lambda number: number * sign(number),
    sp.Min: _extreme(-1),
    sp.Max: _extreme(1),
    sp.sign: sign,
    sp.floor: floor,
    sp.ceiling: lambda number: -floor(-number),
    sp.frac: lambda number: number - floor(number),
    sp.Mod: lambda number, by: number - by * floor(number * numbers.reciprocal(by)),
    sp.binomial: _binomial,
    sp.factorial: _factorial,
    sp.exp: numbers.exp,
    sp.log: _logarithm,
}
_OPERATIONS_ON_TAILS = {**_OPERATIONS, sp.Pow: tails.power, sp.floor: tails.floor}
_LAWS = {"independent": are_independent, "identical": have_one_law}


def _has_a_tail(values):
    return any(isinstance(value, Tail) for value in values)


def _fits(labels, cells):
    """Whether the labels are constant on each cell."""
    return len(set(zip(cells, labels, strict=True))) == len(set(cells))


class FiniteModel:
    """A probability space with a value for everything, each drawn when it is first needed.

    A value depends on the seed and on names alone, not on the order of the questions. `pinned`
    makes a symbol, a variable or a family equal to an expression, or a function to a `Lambda`, so
    that an equation holds by construction; the model abstains if that breaks a declaration. If
    anything is pinned to `Reads`, the outcomes are throws of dice.
    """

    def __init__(self, seed, pinned=None):
        self.seed, self.pinned = seed, pinned or {}
        draw = self._source("weights")
        masses = draw.choices((1, 1, 1, 2, 3, 9), k=draw.choice((2, 2, 2, 3, 3, 4, 4, 5, 6)))
        self.weights = [Fraction(mass, sum(masses)) for mass in masses]
        readers = {owner: pin for owner, pin in self.pinned.items() if isinstance(pin, Reads)}
        self.dice = Dice(draw, readers) if readers else None
        if self.dice:
            self.weights = self.dice.weights
        self.outcomes = range(len(self.weights))
        self._drawn, self._computed = {}, {}

    def values(self, line):
        """The line's value at each outcome."""
        if line not in self._computed:
            self._computed[line] = [self._value(line, outcome, {}) for outcome in self.outcomes]
        return self._computed[line]

    def holds(self, left, operator, right):
        """Whether the relation holds almost surely. One clear failure outweighs any near tie."""
        if operator in _LAWS:
            blocks = [self._labels(each) for block in left for each in self._spread(block)]
            return _LAWS[operator](self.weights, self._labels(right), blocks)
        if operator == "every":
            return self._holds_for_every(left, right)
        if operator == "==" and right is sp.oo:
            return self._diverges(left)
        doubt = None
        for first, second in zip(self.values(left), self.values(right), strict=True):
            try:
                if sign(first - second) not in SIGNS[operator]:
                    return False
            except Abstain as tie:
                doubt = tie
        if doubt:
            raise doubt
        return True

    def __str__(self):
        shown = [f"weights {_listed(self.weights)}"]
        for (owner, indices), value in self._drawn.items():
            name = f"{owner}{_listed(indices) if indices else ''}"
            shown.append(f"{name} = {_listed(value) if isinstance(value, list) else value}")
        return "; ".join(shown)

    def _spread(self, block):
        """A block of families stands for one block at each index."""
        if not (isinstance(block[0], Variable) and block[0].index):
            return [block]
        if not self.dice:
            raise Abstain("only dice make a whole family independent or alike")
        return [[family[index] for family in block] for index in members(block[0])]

    def _labels(self, things, bound=None):
        """What the things, taken together, show at each outcome."""
        columns = [
            self._cells_of(each)
            if isinstance(each, Information)
            else [exact(self._value(each, outcome, bound or {})) for outcome in self.outcomes]
            for each in things
        ]
        return [tuple(column[outcome] for column in columns) for outcome in self.outcomes]

    def _holds_for_every(self, symbols, relation):
        """Only small values are tried, so at the others it must hold by construction."""
        for values in itertools.product(*(set(self._allowed(each)) for each in symbols)):
            bound = dict(zip(symbols, values, strict=True))
            for outcome in self.outcomes:
                left, right = (self._value(side, outcome, bound) for side in relation.args)
                if sign(left - right) not in SIGNS[relation.rel_op]:
                    return False
        return True

    def _diverges(self, line):
        while isinstance(line, Named):
            line = line.meaning
        if any(self._limit(line, outcome, {}) != math.inf for outcome in self.outcomes):
            raise NoLimit("the sequence does not tend to infinity")
        return True

    def _limit(self, node, outcome, bound):
        body, index, end, _ = node.args
        if end is not sp.oo or _has_a_tail(bound[each] for each in bound if each != index):
            raise Abstain("not the limit of one sequence")
        return tails.limit(
            [self._value(body, outcome, {**bound, index: n}) for n in tails.indices()]
        )

    def _allowed(self, symbol):
        values = allowed_values(symbol)
        return [each for each in values if each <= LAST_MEMBER] if self.dice else values

    def _source(self, name, indices=()):
        return random.Random(f"{self.seed} {name} {_listed(indices)}")

    def _once(self, owner, indices, make):
        if (owner, indices) not in self._drawn:
            self._drawn[owner, indices] = make(self._source(owner.name, indices))
        return self._drawn[owner, indices]

    def _value(self, node, outcome, bound):
        if type(node) in _OPERATIONS:
            operands = [self._value(each, outcome, bound) for each in node.args]
            operations = _OPERATIONS_ON_TAILS if _has_a_tail(operands) else _OPERATIONS
            return operations[type(node)](*operands)
        if node.is_Rational:
            return node.p if node.q == 1 else Fraction(node.p, node.q)
        if isinstance(node, Named):
            return self._value(node.meaning, outcome, bound)
        if isinstance(node, Variable | Member):
            return self._member(node, outcome, bound)
        if isinstance(node, Substituted):
            body, symbol, value = node.args
            return self._value(body, outcome, {**bound, symbol: self._value(value, outcome, bound)})
        if isinstance(node, sp.Limit):
            if abs(limit := self._limit(node, outcome, bound)) == math.inf:
                raise NoLimit("the sequence is unbounded")
            return limit
        if isinstance(node, Information) or node is sp.nan or node is sp.zoo or node is sp.I:
            raise Undefined(f"{node} is not a real number")
        if node.is_Symbol:
            return bound[node] if node in bound else self._parameter(node)
        if isinstance(node, Expectation):
            return self._mean(node, outcome, bound)
        if isinstance(node, Indicator):
            left, right = (self._value(each, outcome, bound) for each in node.args[1:])
            return int(sign(left - right) in SIGNS[node.operator])
        if isinstance(node, AppliedUndef) and node.func in self.pinned:
            return self._pinned_function(node, outcome, bound)
        if isinstance(node, AppliedUndef):
            point = tuple(exact(self._value(each, outcome, bound)) for each in node.args)
            return self._once(node.func, point, lambda draw: draw.choice(allowed_values(node)))
        if isinstance(node, sp.Sum | sp.Product | sp.Integral | Maximum):
            return self._binder(node, node.args[1:], outcome, bound)
        raise Abstain(f"{type(node).__name__} is not known to the oracle")

    def _pinned_function(self, node, outcome, bound):
        function = self.pinned[node.func]
        point = (self._value(each, outcome, bound) for each in node.args)
        value = self._value(function.expr, 0, dict(zip(function.variables, point, strict=True)))
        if node.is_integer or not _meets_flags(node, sign(value)):
            raise Abstain(f"{node.func} cannot take its pinned values")
        return value

    def _parameter(self, symbol):
        def make(draw):
            if symbol not in self.pinned:
                return draw.choice(self._allowed(symbol))
            value, *others = map(exact, self.values(self.pinned[symbol]))
            if any(other != value for other in others) or not _meets_flags(symbol, value):
                raise Abstain(f"{symbol} cannot take its pinned value")
            return value

        return self._once(symbol, (), make)

    def _cells_of(self, known_to):
        """The partition that `known_to` stands for; None sees every outcome."""
        if known_to is None:
            return self.outcomes

        def merge(draw):
            finer = self._cells_of(known_to.known_to)
            if known_to in self.pinned:
                faces = self._faces(self.pinned[known_to], {})
                if not _fits(faces, finer):
                    raise Abstain(f"{known_to} cannot read its dice")
                return [faces.index(each) for each in faces]
            labels = draw.choices(self.outcomes[: draw.choice((2, 2, 3, 6))], k=len(finer))
            return [labels[cell] for cell in finer]

        return self._once(known_to, (), merge)

    def _faces(self, reads, own):
        return self.dice.faces([self._value(die, 0, own) for die in reads.dice])

    def _member(self, node, outcome, bound):
        variable, *shown = node.args if isinstance(node, Member) else (node,)
        if len(shown) != len(variable.index):
            raise Undefined(f"{variable} takes {len(variable.index)} indices")
        indices = [self._value(each, outcome, bound) for each in (*shown, *variable.depends_on)]
        if _has_a_tail(indices):
            return self._late_member(variable, indices, outcome)
        indices = tuple(map(whole, indices))
        if self.dice and any(index > LAST_MEMBER for index in indices):
            raise Abstain("beyond the last member")
        values = self._once(variable, indices, lambda draw: self._sample(variable, indices, draw))
        return values[outcome]

    def _late_member(self, variable, indices, outcome):
        pin = self.pinned.get(variable)
        if not isinstance(pin, sp.Expr) or variable.whole or variable.known_to:
            raise Abstain(f"{variable} has no formula for large indices")
        own = dict(zip((*variable.index, *variable.depends_on), indices, strict=True))
        low, value, high = (
            self._value(e, outcome, own) for e in (variable.low, pin, variable.high)
        )
        if sign(value - low) < 0 or sign(high - value) < 0:
            raise Abstain(f"{variable} cannot take its pinned values")
        return value

    def _read_dice(self, variable, indices, own, low, high):
        reads = self.pinned[variable]
        # A member before the first is outside every hypothesis, and gets a law of its own.
        shares = reads.law and (not variable.index or indices[0] in members(variable))
        law = reads.law if shares else f"{variable.name} {indices}"
        places = [low + (high - low) * place for place in _PLACES_IN_RANGE]
        pool = range(low, high + 1) if variable.whole else places
        faces = self._faces(reads, own)
        table = {each: self._source(law, each).choice(pool) for each in set(faces)}
        return [table[each] for each in faces]

    def _sample(self, variable, indices, draw):
        # A range sees the family's indices and the parameters, never an enclosing sum's index.
        own = dict(zip((*variable.index, *variable.depends_on), indices, strict=True))
        low, high = (exact(self._value(end, 0, own)) for end in (variable.low, variable.high))
        if variable.whole:
            low, high = math.ceil(low), math.floor(high)
        if low > high:
            raise Undefined(f"the range of {variable} is empty")
        cells = self._cells_of(variable.known_to)
        if variable in self.pinned:
            if isinstance(pin := self.pinned[variable], Reads):
                values = self._read_dice(variable, indices, own, low, high)
            else:
                values = [exact(self._value(pin, w, own)) for w in self.outcomes]
            declared = all(
                low <= value <= high and (value.denominator == 1 or not variable.whole)
                for value in values
            )
            if not declared or not _fits(values, cells):
                raise Abstain(f"{variable} cannot take its pinned values")
            return values
        count = draw.choice((1, 2, 6, 6, 6, 6))
        if variable.whole:
            pool = [
                draw.choice((low, high, *draw.choices(range(low, high + 1), k=3))) for _ in cells
            ]
        else:
            pool = draw.choices(_PLACES_IN_RANGE, k=len(cells) if count > 2 else count)
            pool = pool if (low, high) == (0, 1) else [low + (high - low) * each for each in pool]
        return [pool[cell % min(count, len(pool))] for cell in cells]

    def _mean(self, node, outcome, bound):
        key = (node, outcome, *bound.items())
        if key not in self._computed:
            labels = self._labels(node.given, bound)
            cell = [other for other in self.outcomes if labels[other] == labels[outcome]]
            total = sum(self._value(node.body, w, bound) * self.weights[w] for w in cell)
            mean = total * (1 / sum(self.weights[w] for w in cell))
            self._computed.update({(node, other, *bound.items()): mean for other in cell})
        return self._computed[key]

    def _binder(self, node, limits, outcome, bound):
        if not limits:
            return self._value(node.args[0], outcome, bound)
        *inner, (index, *ends) = limits
        low, high = (exact(self._value(end, outcome, bound)) for end in ends)

        def term(value):
            return self._binder(node, inner, outcome, {**bound, index: value})

        if isinstance(node, sp.Integral):
            if any(isinstance(value, numbers.Piece) for value in bound.values()):
                raise Abstain("an integral inside an integral")
            return numbers.integrate(term, low, high)
        if whole(high) < whole(low) - 1:
            raise Undefined(f"the limits {low} and {high} are reversed")
        if high - low > MOST_TERMS:
            raise Abstain("too many terms")
        terms = map(term, range(int(low), int(high) + 1))
        if isinstance(node, Maximum):
            if high < low:
                raise Undefined("the maximum of nothing")
            return _extreme(1)(*terms)
        return sum(terms) if isinstance(node, sp.Sum) else math.prod(terms)


def _listed(values):
    return f"[{', '.join(map(str, values))}]"


class Comparison(NamedTuple):
    left: Any
    operator: str
    right: Any

    def __str__(self):
        return f"{written(self.left)} {self.operator} {written(self.right)}"


def written(line):
    # To sort terms SymPy would evaluate them.
    return sp.sstr(line, order="none")


@dataclass(frozen=True)
class Assertion:
    """Wherever the assumptions hold, the conclusions are defined and hold.

    Each assumption, too, must be defined wherever those before it hold, except that one about a
    limit says that the limit exists.
    """

    conclusions: tuple[Comparison, ...]
    assumptions: tuple[Comparison, ...] = ()

    def applies(self, model):
        try:
            return all(model.holds(*each) for each in self.assumptions)
        except NoLimit:
            return False

    def failure(self, model):
        return next((each for each in self.conclusions if not model.holds(*each)), None)


class Finding(NamedTuple):
    """How many models bore the assertions out, and what the first that did not has to say."""

    models: int
    objection: str | None = None


def examine(assertions, *, facts=(), pinned=None, seed=0, models=50):
    """Hold assertions against up to `models` models that meet their assumptions and the facts.

    A fact is an assertion that was cited: it may be false, which rules the model out, but it
    must be defined.
    """
    met = abstentions = 0
    for number in range(12 * models):
        model = FiniteModel(f"{seed}/{number}", pinned)
        try:
            if any(fact.applies(model) and fact.failure(model) for fact in facts):
                continue
            applying = [each for each in assertions if each.applies(model)]
            for failure in filter(None, (each.failure(model) for each in applying)):
                left, right = (_listed(model.values(side)) for side in failure[::2])
                return Finding(met, f"{failure} fails, as {left} against {right}, with {model}")
        except Undefined as error:
            return Finding(met, f"undefined ({error}) with {model}")
        except Abstain:
            abstentions += 1
        else:
            met += bool(applying)
        if met == models or abstentions == 2 * models:
            break
    return Finding(met)
