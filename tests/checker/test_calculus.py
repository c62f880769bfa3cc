"""The core's derivatives and limits, on which the laws of calculus rest."""

import pytest

from rtree.proof._core import terms as t
from rtree.proof._core.calculus import derivative, smooth
from rtree.proof._core.limits import limit
from rtree.proof._core.numbers import truth
from rtree.proof._core.terms import Invalid, num, var

x, a = var("x"), var("a")


@pytest.mark.parametrize(
    "g",
    [
        x**x,
        t.asin(x / 9),
        t.atan(x**2),
        t.erf(x) * t.cos(x),
        t.log(1 + x**2) / x,
        (x + 3) ** num(-2, 3),
        t.exp(t.sin(x)),
    ],
    ids=str,
)
def test_derivatives_match_difference_quotients(g):
    h = num(1, 10**40)
    for at in (t.HALF, num(7, 3)):
        quotient = (t.substitute(g, {x: x + h}) - g) / h
        close = t.gt(num(1, 10**30), t.absolute(quotient - derivative(g, x)))
        assert truth(t.both(smooth(g, x), close), {x: at})


@pytest.mark.parametrize(
    ("g", "point", "side", "expected"),
    [
        (x * t.log(x), t.ZERO, 1, t.ZERO),
        (num(2) ** (1 / x), t.ZERO, -1, t.ZERO),
        (num(2) ** (1 / x), t.ZERO, 1, t.INFINITY),
        (t.sin(x) / x, t.ZERO, 1, t.ONE),
        ((1 + 1 / x) ** x, t.INFINITY, -1, t.exp(1)),
        (x**5 * t.exp(-x), t.INFINITY, -1, t.ZERO),
        (x**3 * t.exp(-x), t.MINUS_INFINITY, 1, t.MINUS_INFINITY),
        (x * t.log(x + 2) - x * t.log(x), t.INFINITY, -1, num(2)),
        (t.atan(x), t.MINUS_INFINITY, 1, -t.PI / 2),
        (x * num(-1, 2) ** x, t.INFINITY, -1, t.ZERO),
    ],
    ids=str,
)
def test_limits(g, point, side, expected):
    assert limit(g, x, point, side, ()) is expected


@pytest.mark.parametrize(
    "g", [t.sin(x), x * t.cos(x), num(-1) ** x, a * x, t.floor(x) - x], ids=str
)
def test_no_limit_is_given_where_there_is_none_or_it_depends_on_a_sign(g):
    with pytest.raises(Invalid):
        limit(g, x, t.INFINITY, -1, ())
