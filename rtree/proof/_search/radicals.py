"""Rational bounds on roots by AM-GM, exact where all the variables are equal."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import lcm
from typing import NamedTuple

from flint import fmpq

from rtree.proof._core.calculus import derivative
from rtree.proof._core.rules import Goal
from rtree.proof._core.terms import ONE, ZERO, Term, add, ge, mul, num, parts, substitute
from rtree.proof._search.equations import variables, zeros
from rtree.proof._search.sampling import nearby, signs, simplest, value

_HIGHEST_ROOT = 6


class Estimate(NamedTuple):
    """Newton's step from a guess at a root, for the summand side * weight * root."""

    side: int
    weight: Term
    root: Term
    order: int
    guess: Term

    def bound(self, weight: Term, root: Term, guess: Term) -> Term:
        """What the summand is at least. The root occurs only to the power that removes it."""
        q = self.order
        if self.side > 0:
            return weight * q * root**q * guess / (guess**q + (q - 1) * root**q)
        return -(weight * (root**q / guess ** (q - 1) + (q - 1) * guess) / q)

    def lemma(self, weight: Term, root: Term, guess: Term) -> Term:
        return ge(self.side * weight * root, self.bound(weight, root, guess))

    @property
    def values(self) -> tuple[Term, Term, Term]:
        return self.weight, self.root, self.guess


def centre(goal: Goal) -> Term:
    """The common value of the variables that a constraint on several of them allows, or else 1."""
    x, *others = variables(goal.claim, *goal.facts)
    joint = [f for f in goal.facts if f.op in ("eq", "ge") and len(f.free) > 1]
    for fact in sorted(joint, key=lambda f: f.op != "eq"):
        for z in zeros(substitute(fact.gap, dict.fromkeys(others, x)), x):
            if (v := value(z)) is not None and v > 0:
                return z
    return ONE


def _radical_part(summand: Term) -> Term:
    powers = (p.args for p in parts(summand, "mul") if p.op == "pow" and p.args[1].op == "num")
    return mul(*(b ** num(e.value - e.value.floor()) for b, e in powers))


def _order(radical: Term) -> int:
    return lcm(*(int(p.args[1].value.q) for p in parts(radical, "mul") if p.op == "pow"))


def _rational(t: Term) -> Term:
    """A constant, or the simplest rational close to it."""
    v = nearby(value(t)) or fmpq(0)
    if t.op == "num" or v == 0:
        return num(v)
    for denominator in range(1, 400):
        if abs(v * denominator - (whole := (v * denominator + fmpq(1, 2)).floor())) < fmpq(
            1, 10**20
        ):
            return num(whole, denominator)
    return num(simplest(v - abs(v) / 1000, v + abs(v) / 1000))


class _Guesses:
    """Rational functions to start Newton's step from. All but the last are exact at the centre."""

    def __init__(self, goal: Goal) -> None:
        self.names, self.level = variables(goal.claim), centre(goal)
        self.middle = dict.fromkeys(self.names, self.level)
        self.mean = add(*self.names) / len(self.names)

    def at_centre(self, t: Term) -> Term:
        return substitute(t, self.middle)

    def degree(self, t: Term) -> Term:
        """By Euler's formula, which is exact if t is homogeneous."""
        return _rational(self.at_centre(add(*(x * derivative(t, x) for x in self.names)) / t))

    def power_of_mean(self, root: Term, weight: Term) -> Term:
        degree = self.degree(root)
        shape = self.mean**degree if degree.is_whole else ONE
        return _rational(self.at_centre(root / shape)) * shape

    def tangent_plane(self, root: Term, weight: Term) -> Term:
        degree = self.degree(root)
        shape = self.mean ** (degree - 1) if degree.is_whole else ONE
        slopes = {x: _rational(self.at_centre(derivative(root / shape, x))) for x in self.names}
        linear = add(*(slope * x for x, slope in slopes.items()))
        return (linear + _rational(self.at_centre(root / shape - linear))) * shape

    def constant(self, root: Term, weight: Term) -> Term:
        return _rational(self.at_centre(root))

    def equal_summands(self, root: Term, weight: Term) -> Term:
        return self.power_of_mean(root * weight, ONE) / weight

    def proportional(self, root: Term, weight: Term) -> Term:
        return self.power_of_mean(root / weight, ONE) * weight

    def all(self) -> list[Callable[[Term, Term], Term]]:
        return [
            *(self.constant, self.power_of_mean, self.tangent_plane),
            *(self.equal_summands, self.proportional, lambda root, weight: ONE),
        ]


def estimates(goal: Goal) -> Iterator[list[Estimate]]:
    """Ways to bound every summand of the claim that has a root."""
    summands = parts(goal.claim.gap, "add")
    radicals = [r for r in map(_radical_part, summands) if r.free]
    if not radicals:
        return
    guesses = _Guesses(goal)
    for unit in _units(guesses, radicals[0], all(_radical_part(s) is not ONE for s in summands)):
        split = []
        for summand in summands:
            root = _radical_part(summand) / unit
            side = -1 if -1 in signs(goal, summand) else 1
            if root is not ONE:
                split.append((side, side * summand / root, root, _order(root)))
        if any(order > _HIGHEST_ROOT for *_, order in split):
            continue
        for guess in guesses.all():
            found = [
                Estimate(side, weight, root, order, guess(root, weight / unit))
                if root.free
                else Estimate(side, weight, root, order, _rational(root))
                for side, weight, root, order in split
            ]
            if all(e.guess is not ZERO and signs(goal, e.guess) == {1} for e in found):
                yield found


def _units(guesses: _Guesses, radical: Term, everywhere: bool) -> Iterator[Term]:
    """A radical to take out of all summands, so that what is left is rational at the centre."""
    order = _order(radical)
    scale = _rational(guesses.at_centre(radical**order)) ** num(1, order)
    yield scale if everywhere and scale.op != "num" else ONE
    degree = guesses.degree(radical)
    if everywhere and not degree.is_whole and degree.value.q <= order:
        shape = guesses.mean ** num(degree.value - degree.value.floor())
        scale = _rational(guesses.at_centre((radical / shape) ** order)) ** num(1, order)
        yield shape * (ONE if scale.op == "num" else scale)
