"""What the fuzzer writes with: a fixed vocabulary, random small terms, and derivations as data."""

import random
from dataclasses import dataclass, field, replace
from typing import Any

import sympy as sp
from finite_models import Assertion, Comparison, written
from sympy import Rational

from rtree.proof import (
    E,
    define,
    for_every,
    identically_distributed,
    independent,
    indicator,
    information,
    random_variable,
)
from rtree.proof._nodes import (
    Expectation,
    Indicator,
    Information,
    Maximum,
    Member,
    Substituted,
    Variable,
)

a, b = sp.symbols("a b", positive=True)
x, y, s, t = sp.symbols("x y s t", real=True)
i, j, m = sp.symbols("i j m", integer=True)
k = sp.Symbol("k", integer=True, nonnegative=True)
n = sp.Symbol("n", integer=True, positive=True)
phi = sp.Function("phi")

FINE, APART = information("G"), information("H")
COARSE = information("F", known_to=FINE)
X, Y = random_variable("X", 0, 1), random_variable("Y", 0, 1)
Z, U = random_variable("Z", -1, 1), random_variable("U", 1, 2)
V = random_variable("V", 0, a)
A = random_variable("A", 0, 1, known_to=COARSE)
B = random_variable("B", -1, 2, known_to=FINE)
COIN = random_variable("C", 0, 1, integer=True)
K = random_variable("K", 0, 3, integer=True, known_to=COARSE)
N = random_variable("N", 0, 5, integer=True)
W, S = random_variable("W", 0, 1, index=i), random_variable("S", -1, 1, index=i)
T = random_variable("T", 0, i, integer=True, index=i)
GRID = random_variable("D", 0, 1, index=(i, j))
HALF = Rational(1, 2)


def held(function, *arguments):
    """The function applied, with nothing simplified."""
    return function(*map(sp.sympify, arguments), evaluate=False)


def relational(comparison):
    left, operator, right = comparison
    if operator == "every":
        return for_every(tuple(left), right)
    if declare := {"independent": independent, "identical": identically_distributed}.get(operator):
        return declare(*map(tuple, left), given=tuple(right))
    return sp.Rel(left, right, operator, evaluate=False)


def as_comparison(statement):
    return Comparison(statement.lhs, statement.rel_op, statement.rhs)


def every(symbols, left, operator, right):
    return for_every(symbols, relational(compare(left, operator, right)))


def compare(left, operator, right):
    return Comparison(sp.sympify(left), operator, sp.sympify(right))


def event(left, operator, right):
    return indicator(relational(compare(left, operator, right)))


@dataclass(frozen=True)
class Citation:
    """A cited fact. The oracle checks it at a model's own values only, so whatever is in
    `for_all` must hold by construction."""

    statement: Comparison
    assuming: tuple[Comparison, ...] = ()
    for_all: tuple[Any, ...] = ()

    def assertion(self):
        return Assertion((self.statement,), self.assuming)

    def __str__(self):
        return f"cited {self.statement}{_given(self.assuming)}, for all {list(self.for_all)}"


@dataclass(frozen=True)
class SpecialCase:
    reason: Any
    values: tuple[tuple[Any, Any], ...]

    def __str__(self):
        values = ", ".join(f"{target}: {written(value)}" for target, value in self.values)
        return f"({self.reason}).at({values})"


@dataclass(frozen=True)
class Step:
    operator: str
    line: Any
    reasons: tuple[Any, ...] = ()


@dataclass(frozen=True)
class Derivation:
    start: Any
    steps: tuple[Step, ...]
    assuming: tuple[Comparison, ...] = ()
    induction: Any = None
    pinned: dict[Any, Any] = field(default_factory=dict, compare=False)

    @property
    def lines(self):
        return [self.start, *(step.line for step in self.steps)]

    @property
    def comparisons(self):
        pairs = zip(self.lines, self.steps, strict=False)
        return tuple(Comparison(before, step.operator, step.line) for before, step in pairs)

    def then(self, operator, line, *reasons):
        return replace(self, steps=(*self.steps, Step(operator, sp.sympify(line), reasons)))

    def assertions(self):
        """All that accepting it would claim."""
        operators = sorted({step.operator for step in self.steps} - {"=="}, key=len)
        ends = Comparison(self.start, (*operators, "==")[0], self.lines[-1])
        if self.induction is None:
            return [Assertion(tuple(dict.fromkeys((*self.comparisons, ends))), self.assuming)]
        symbol, first = self.induction
        return [
            Assertion(self.comparisons, (compare(symbol, ">", first), *self.assuming)),
            Assertion((ends,), (compare(symbol, ">=", first), *self.assuming)),
        ]

    def citations(self):
        for reason in (reason for step in self.steps for reason in step.reasons):
            while isinstance(reason, SpecialCase):
                reason = reason.reason
            yield from [reason] if isinstance(reason, Citation) else reason.citations()

    def __str__(self):
        text = written(self.start)
        for step in self.steps:
            text += f" {step.operator} {written(step.line)}"
            text += "".join(f" {{by {reason}}}" for reason in step.reasons)
        return text + _given(self.assuming) + f", induction {self.induction}" * bool(self.induction)


def _given(assumptions):
    return "".join(f", assuming {each}" for each in assumptions)


def _conditions(assuming):
    for each in assuming:
        if isinstance(each, tuple):
            yield compare(*each)
        else:
            yield from map(as_comparison, each.args if isinstance(each, sp.And) else [each])


def claim(left, operator, right, *reasons, assuming=(), induction=None, pinned=None):
    """A derivation of one step. An assumption is a hypothesis or a triple: ``(X, "<=", Y)``."""
    conditions = tuple(_conditions(assuming))
    empty = Derivation(sp.sympify(left), (), conditions, induction, pinned or {})
    return empty.then(operator, right, *reasons)


def fact(left, operator, right, *, assuming=(), for_all=()):
    return Citation(compare(left, operator, right), tuple(_conditions(assuming)), tuple(for_all))


def at(reason, values):
    return SpecialCase(reason, tuple((each, sp.sympify(value)) for each, value in values.items()))


class Draw(random.Random):
    """Random small terms. In a `broken` case, `flaw` breaks a side condition."""

    def __init__(self, seed, broken):
        super().__init__(seed)
        self.broken = broken

    def pick(self, *options):
        return self.choice(options)

    def flaw(self, sound, *unsound):
        return self.choice(unsound) if self.broken else sound

    def fraction(self):
        return Rational(self.randint(1, 7), self.pick(1, 1, 2, 3, 4, 5))

    def proper_fraction(self):
        return Rational(self.randint(1, 5), self.pick(6, 7, 8, 10))

    def positive(self):
        return self.fraction() * self.pick(1, 1, 1, a, b, n)

    def constant(self):
        return self.fraction() * self.pick(1, 1, -1, -1, a, x, y, m)

    def order(self):
        return self.pick("<=", "<", ">=", ">")

    def given(self):
        return self.pick((), (), (), COARSE, FINE, APART, Y, K, (COIN, COARSE))

    def unit(self, *atoms):
        """A term in [0, 1], if the atoms are."""
        u, v = self.choices(atoms or (X, X, Y, Y, A, COIN, W[1], W[n]), k=2)
        level = self.proper_fraction()
        return self.pick(
            lambda: u,
            lambda: u * v,
            lambda: 1 - u,
            lambda: level * u,
            lambda: level * u + (1 - level) * v,
            lambda: held(self.pick(sp.Min, sp.Max), u, level),
            lambda: event(u, self.order(), level),
        )()

    def nonnegative(self):
        return self.pick(
            self.unit,
            lambda: self.fraction() * self.pick(X, U, V, K, N, Z**2, T[k]),
            lambda: self.unit() + self.pick(U, V, K, Y),
            lambda: held(sp.Abs, self.pick(Z, B, X - Y, X - self.proper_fraction())),
        )()

    def signed(self):
        """A term that takes both signs."""
        return self.fraction() * self.pick(Z, B, S[1], S[n], X - Y, Z * X, 2 * Y - 1, K - 1)

    def term(self, *atoms):
        """A bounded term that is always defined."""
        u, v = self.choices(atoms or (X, Y, Z, U, V, A, B, K, N, COIN, W[n], S[m]), k=2)
        return self.pick(
            lambda: u,
            lambda: u * v,
            lambda: self.constant() * u,
            lambda: u + self.constant(),
            lambda: u + self.fraction() * v,
            lambda: u**2 - self.fraction() * v,
            lambda: held(sp.Abs, u - self.fraction()),
            lambda: held(self.pick(sp.Min, sp.Max), u, self.constant()),
            lambda: v * event(u, self.order(), self.proper_fraction()),
        )()

    def summand(self, index):
        return self.term(W[index], S[index], W[index + 1], GRID[index, 1], X * W[index])

    def limits(self):
        """Constant limits, of a sum that may be empty."""
        return self.pick((1, n), (1, k), (0, k), (0, n - 1), (2, n + 1), (1, 3), (k, k + n))

    def conditioning(self):
        """What to condition on, a term that it determines, and one that it does not."""
        given, known, unknown = self.pick(
            (COARSE, (A, K, E(X, COARSE)), (B, X, E(X, FINE), E(Y, APART))),
            (FINE, (A, B, K, E(Y, COARSE)), (Y, N, E(X, APART))),
            (Y, (Y, E(Z, Y)), (X, A, E(Z, (X, Y)))),
            ((Y, COARSE), (Y, A, K), (B, Z)),
            (K, (K,), (A, N, E(X, COARSE))),
            (W[n], (W[n],), (W[1], W[n + 1], S[n])),
            ((), (x, a, E(Y)), (X, A, E(X, COARSE))),
        )
        return given, self.term(*known), self.term(*unknown)

    def with_a_name(self, derivation):
        """The same derivation, but for one subterm that `define` abbreviates."""
        target = self.choice([each for line in derivation.lines for each in _subterms(line)])
        name = define("h", target)
        start, *lines = (_naming(line, target, name) for line in derivation.lines)
        steps = (replace(s, line=line) for s, line in zip(derivation.steps, lines, strict=True))
        return replace(derivation, start=start, steps=tuple(steps))


def _operands(node):
    """The positions of the arguments that are numbers in their own right."""
    if isinstance(
        node, Expectation | Substituted | Maximum | sp.Sum | sp.Product | sp.Integral | sp.Limit
    ):
        return range(1)
    return range(int(isinstance(node, Member | Indicator)), len(node.args))


def _subterms(node):
    is_family = isinstance(node, Variable) and node.index
    if not (isinstance(node, Information) or is_family or node is sp.oo):
        yield node
    for position in _operands(node):
        yield from _subterms(node.args[position])


def _naming(node, target, name):
    if node == target:
        return name
    arguments = list(node.args)
    for position in _operands(node):
        arguments[position] = _naming(arguments[position], target, name)
    if tuple(arguments) == node.args:
        return node
    if isinstance(node, sp.Add | sp.Mul | sp.Pow | sp.Function | sp.Min | sp.Max):
        return held(node.func, *arguments)
    return node.func(*arguments)
