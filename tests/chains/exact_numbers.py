"""The oracle's numbers: fractions, enclosures of irrationals, and polynomials under an integral.

Every decision goes through `sign`, which is right or abstains.
"""

import math
from fractions import Fraction
from itertools import zip_longest

import mpmath

DIGITS = 50
LARGEST_EXPONENT = 200


class Undefined(Exception):
    """The expression has no real value."""


class Abstain(Exception):
    """The oracle cannot tell."""


class _SignChange(Exception):
    def __init__(self, point):
        self.point = point


class Arithmetic:
    def __radd__(self, other):
        return self + other

    def __rmul__(self, other):
        return self * other

    def __neg__(self):
        return self * -1

    def __sub__(self, other):
        return self + -other

    def __rsub__(self, other):
        return -self + other


class Enclosure(Arithmetic):
    """A number that is only known to lie between two fractions."""

    def __init__(self, *points):
        self.low, self.high = min(points), max(points)

    def __add__(self, other):
        low, high = _ends(other)
        return Enclosure(self.low + low, self.high + high)

    def __mul__(self, other):
        return Enclosure(*(mine * theirs for mine in _ends(self) for theirs in _ends(other)))

    def __str__(self):
        return f"about {float(self.low):.12g}"

    def middle(self):
        return (self.low + self.high) / 2

    def sign(self):
        if sign(self.low) != sign(self.high):
            raise Abstain("too close to call")
        return sign(self.low)


class Piece(Arithmetic):
    """A polynomial in the variable of integration, on an open interval."""

    def __init__(self, coefficients, interval):
        self.coefficients, self.interval = list(coefficients), interval
        while len(self.coefficients) > 1 and self.coefficients[-1] == 0:
            self.coefficients.pop()

    def __add__(self, other):
        pairs = zip_longest(self.coefficients, _coefficients(other), fillvalue=0)
        return Piece(map(sum, pairs), self.interval)

    def __mul__(self, other):
        others = _coefficients(other)
        product = [Fraction(0)] * (len(self.coefficients) + len(others))
        for degree, mine in enumerate(self.coefficients):
            for shift, theirs in enumerate(others):
                product[degree + shift] += mine * theirs
        return Piece(product, self.interval)

    def middle(self):
        point = sum(self.interval) / 2
        return sum(each * point**degree for degree, each in enumerate(self.coefficients))

    def sign(self):
        if len(self.coefficients) > 2:
            raise Abstain("the sign of a curve")
        if len(self.coefficients) == 2:
            root = -Fraction(self.coefficients[0]) / self.coefficients[1]
            if self.interval[0] < root < self.interval[1]:
                raise _SignChange(root)
        return sign(self.middle())


def _ends(number):
    return (number.low, number.high) if isinstance(number, Enclosure) else (exact(number),) * 2


def _coefficients(number):
    return number.coefficients if isinstance(number, Piece) else [exact(number)]


def exact(number):
    if isinstance(number, Arithmetic):
        raise Abstain("not a fraction")
    return number


def whole(number):
    if exact(number).denominator != 1:
        raise Undefined(f"{number} is not an integer")
    return int(number)


def sign(number):
    if isinstance(number, Arithmetic):
        return number.sign()
    return (number.numerator > 0) - (number.numerator < 0)


def floor(number):
    if not isinstance(number, Arithmetic):
        return math.floor(number)
    guess = math.floor(number.middle())
    # These abstain, or split the interval, unless the guess is right throughout.
    sign(number - guess), sign(number - guess - 1)
    return guess


def reciprocal(number):
    if sign(number) == 0:
        raise Undefined("division by zero")
    if isinstance(number, Arithmetic):
        return Enclosure(*(1 / Fraction(end) for end in _ends(number)))
    return 1 / Fraction(number)


def _increasing(function, number):
    with mpmath.workdps(DIGITS + 20):
        images = [function(mpmath.mpf(end.numerator) / end.denominator) for end in _ends(number)]
        low, high = (Fraction(mpmath.nstr(each, DIGITS + 10)) for each in images)
    slack = Fraction(1 + abs(low) + abs(high), 10**DIGITS)
    return Enclosure(low - slack, high + slack)


def exp(number):
    if max(map(abs, _ends(number))) > LARGEST_EXPONENT:
        raise Abstain("too large")
    return 1 if number == 0 else _increasing(mpmath.exp, number)


def log(number):
    if sign(number) <= 0:
        raise Undefined("the logarithm of a number that is not positive")
    return 0 if number == 1 else _increasing(mpmath.log, number)


def power(base, exponent):
    if exact(exponent).denominator == 1:
        if abs(exponent) > LARGEST_EXPONENT:
            raise Abstain("too large")
        return math.prod([base if exponent >= 0 else reciprocal(base)] * abs(int(exponent)))
    if sign(base) < 0:
        raise Undefined("a root of a negative number")
    if sign(base) == 0:
        return power(0, exponent.numerator)
    if exponent.denominator == 2 and not isinstance(base, Arithmetic):
        root = Fraction(math.isqrt(base.numerator), math.isqrt(base.denominator))
        if root * root == base:
            return power(root, exponent.numerator)
    return exp(log(base) * exponent)


def integrate(integrand, low, high):
    """The oriented integral of a piecewise polynomial. Single points are not looked at."""
    if low >= high:
        return 0 if low == high else -integrate(integrand, high, low)
    try:
        coefficients = _coefficients(integrand(Piece([0, 1], (Fraction(low), Fraction(high)))))
    except _SignChange as change:
        return integrate(integrand, low, change.point) + integrate(integrand, change.point, high)
    return sum(
        each * Fraction(high**degree - low**degree, degree)
        for degree, each in enumerate(coefficients, 1)
    )
