"""The oracle's sequences, for all large n with one remainder modulo `PERIOD`.

There each is a quotient of two sums of terms ``c * base**n * n**degree``, with positive bases. The
leading terms decide its sign and its limit.
"""

import math
from collections import Counter
from fractions import Fraction

import exact_numbers as numbers
from exact_numbers import Abstain, Arithmetic, Undefined, exact, sign

PERIOD = 6
_CONSTANT, _LINEAR = (1, 0), (1, 1)
_ONE = {_CONSTANT: 1}


class NoLimit(Undefined):
    """The sequence lacks the limit that is asked of it."""


def _sum(terms):
    total = Counter()
    for growth, coefficient in terms:
        total[growth] += coefficient
    return {growth: coefficient for growth, coefficient in total.items() if coefficient}


def _times(first, second):
    return _sum(
        ((base * other_base, degree + other_degree), c * other_c)
        for (base, degree), c in first.items()
        for (other_base, other_degree), other_c in second.items()
    )


class Tail(Arithmetic):
    """`above` and `below` map each (base, degree) to its coefficient."""

    def __init__(self, remainder, above, below=_ONE):
        self.remainder, self.above, self.below = remainder, _sum(above.items()), below

    def like(self, other):
        return other if isinstance(other, Tail) else Tail(self.remainder, {_CONSTANT: exact(other)})

    def __add__(self, other):
        other = self.like(other)
        crossed = (
            *_times(self.above, other.below).items(),
            *_times(other.above, self.below).items(),
        )
        return Tail(self.remainder, _sum(crossed), _times(self.below, other.below))

    def __mul__(self, other):
        other = self.like(other)
        above, below = _times(self.above, other.above), _times(self.below, other.below)
        return Tail(self.remainder, above, below)

    def middle(self):
        raise Abstain("a sequence has no single value")

    def _leading_ratio(self):
        return Fraction(self.above[max(self.above)], self.below[max(self.below)])

    def sign(self):
        return sign(self._leading_ratio()) if self.above else 0

    def limit(self):
        if not self.above or max(self.above) < max(self.below):
            return 0
        return self._leading_ratio() * (1 if max(self.above) == max(self.below) else math.inf)

    def polynomial(self):
        """Its coefficients by degree."""
        if self.below != _ONE or any(base != 1 or degree % 1 for base, degree in self.above):
            raise Abstain("not a polynomial")
        return Counter({int(degree): c for (_, degree), c in self.above.items()})


def indices():
    """n itself, at each remainder."""
    return [Tail(remainder, {_LINEAR: 1}) for remainder in range(PERIOD)]


def limit(tails):
    """The common limit of a sequence's tails, which may be infinite."""
    first, *others = (each.limit() if isinstance(each, Tail) else exact(each) for each in tails)
    if any(other != first for other in others):
        raise NoLimit("the sequence oscillates")
    return first


def floor(tail):
    if abs(end := tail.limit()) != math.inf:
        return math.floor(end) - (end % 1 == 0 and sign(tail - end) < 0)
    coefficients = tail.polynomial()
    if any(c * PERIOD % 1 for degree, c in coefficients.items() if degree):
        raise Abstain("a longer period")
    return tail - sum(c * tail.remainder**degree for degree, c in coefficients.items()) % 1


def power(base, exponent):
    if isinstance(exponent, Tail):
        return _geometric(exact(base), exponent)
    if exact(exponent) < 0:
        if not base.above:
            raise Undefined("division by zero, again and again")
        inverse = power(base, -exponent)
        return Tail(base.remainder, inverse.below, inverse.above)
    if exponent.denominator == 1:
        return numbers.power(base, exponent)
    if base.sign() < 0:
        raise Undefined("a root of a negative number, again and again")
    if (base.above, base.below) != ({_LINEAR: 1}, _ONE):
        raise Abstain("a root of something other than n")
    return Tail(base.remainder, {(1, exponent): 1})


def _geometric(base, exponent):
    coefficients = exponent.polynomial()
    shift, slope = coefficients.pop(0, 0), coefficients.pop(1, 0)
    if coefficients or base == 0 or shift % 1 or slope % 1:
        raise Abstain("not a geometric sequence")
    ratio = numbers.power(base, slope)
    scale = numbers.power(base, shift) * sign(ratio) ** exponent.remainder
    return Tail(exponent.remainder, {(abs(ratio), 0): scale})
