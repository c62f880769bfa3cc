"""Each law is true where its premise is, and is false nearby, where its premise is not."""

import random
import runpy
from itertools import product
from pathlib import Path

import pytest

from rtree.proof._core import terms as t
from rtree.proof._core.analysis import open_end
from rtree.proof._core.laws import LAWS
from rtree.proof._core.rules import Goal, instance, premise
from rtree.proof._core.terms import HALF, ONE, PI, ZERO, Invalid, Term, num, var

oracle = runpy.run_path(str(Path(__file__).with_name("law_oracle.py")))
MODULES = [f"rtree.proof._core.{name}" for name in ("laws", "analysis", "series")]
NUMBERS = [*map(num, (0, 1, -1, 2, 3, -2, 5)), HALF, -HALF, num(3, 2), num(-3, 2), num(1, 4)]
MAX_POINTS = 400

SYMBOLS = {label: var(f"{label}||") for label in "abcdnx"}
a, b, c, d, n, x = SYMBOLS.values()
oo, TWO = t.INFINITY, num(2)
CLOSED, TO_INFINITY, OPEN_BELOW = (False, False), (False, True), (True, False)
ORDERS = ("ge", "gt", "eq")
PARTIAL = t.log(a)  # an argument that may be undefined: all that can fail in some laws
HOLE = Term("mul", (x, x**-1))  # x/x as the reader writes it: 1 once rebuilt, but undefined at 0


def at(*args, **values):
    """A law's arguments, and the values to try for each variable, by default NUMBERS."""
    return args, {SYMBOLS[label]: [*map(t.term, options)] for label, options in values.items()}


def total(body, low, high):
    return t.bind("sum", x, body, t.term(low), t.term(high))


def prod(body, low, high):
    return t.bind("product", x, body, t.term(low), t.term(high))


def integral(body, low, high):
    return t.bind("integral", x, body, t.term(low), t.term(high))


def holed(op, low, high):
    """A binder over x/x, named as the reader names it."""
    bound = var("#2001")
    return Term(op, (bound, Term("mul", (bound, bound**-1)), t.term(low), t.term(high)))


ITERATED = [make(x**2 + 1 / (x + 2), a, b) for make in (total, prod)]
WAVES = (t.sin, t.cos)
ANGLES = [j * PI / 4 for j in range(-6, 7)]
ONE_CUT = (0, 1, (), ())
ELEMENTARY = {
    "algebra": [at((a**2 - b**2) / (a - b), a + b), at(a / b, b / a)],
    "ball arithmetic": [at(t.gt(PI, 3)), at(t.both(t.gt(t.exp(1), 2), t.gt(3, t.exp(1))))],
    "positive coefficients": [
        at("ge", a**3 + b**3 - a**2 * b - a * b**2, ONE_CUT),
        at("ge", (a**2 + b**2) / (a * b) - 2, ONE_CUT),
        at("gt", a**2 - a * b + b**2, ONE_CUT),
        at("gt", a * t.log(b), ()),
    ],
    "the branch that applies": [
        at(u, first)
        for u in (
            t.absolute(a),
            Term("max", (a, b)),
            Term("min", (a, b)),
            t.ite(t.gt(a, b), 1 / a, b),
            t.ite(t.ge(a, b), 7, b),
        )
        for first in (True, False)
    ],
    "equal arguments": [
        at(t.gamma(a), t.gamma(b)),
        at(a**b, a**c),
        at(t.floor(a), t.floor(b)),
        at(total(x, a, 3), total(x, b, 3)),
    ],
    "floor": [at(a, b)],
    **{f"{g} is increasing": [at(PARTIAL, b)] for g in ("exp", "atan", "erf")},
    **{f"{g} is increasing": [at(a, b)] for g in ("log", "asin", "sin", "-cos")},
    "exp is positive": [at(PARTIAL)],
    "exp lies above its tangents": [at(a, b), at(PARTIAL, b)],
    "log lies below its tangents": [at(a, b)],
    "exp of a sum": [at(a * b + c, a, b, ONE, c), at(a, b, c)],
    "log of a product": [at(a**b * c, b, a, ONE, c), at(a, b, c)],
    "power of a positive base": [at(a, b)],
    "power of a product": [
        at(a * b, c, ONE, a, ONE, b),
        at(a**2 / b, c, TWO, a, -ONE, b),
        at(a, c, TWO, b),
        at(b, PARTIAL),
    ],
    "sum of exponents": [
        at(a, b + c, ONE, b, ONE, c),
        at(a, 2 * b - c, TWO, b, -ONE, c),
        at(a, b, TWO, c),
    ],
    "power of a power": [at(a, b, c), at(a, TWO, c)],
    "sign of a power": [at(a, b)],
    "size of a power": [at(a, b)],
    "power of a negative base": [at(a, b, True), at(a, b, False)],
    "even or odd": [at(a)],
    "powers are monotone in the base": [at(a, b, c), at(a, b, TWO)],
    "comparing powers": [at(op, a, b, num(q)) for op in ORDERS for q in (2, 3)],
    "powers are monotone in the exponent": [at(a, b, c)],
    "integer powers": [at(a, b)],
    "Pythagoras": [at(PARTIAL)],
    "range of sin and cos": [at(g(PARTIAL)) for g in WAVES],
    "signs of sin and cos": [at(PARTIAL), at(a, a=ANGLES)],
    "sin and cos have slope at most 1": [at(g(u), b) for g in WAVES for u in (a, PARTIAL)],
    "addition formula": [at(g(u), a, b) for g in WAVES for u in (a + b, c)],
    "symmetry": [at(g(a), b) for g in (*WAVES, t.atan, t.asin, t.erf)],
    "exact angle": [
        at(g(a), num(j), a=[j * PI / 12, j + HALF]) for g in WAVES for j in range(-25, 26)
    ],
    "multiple of pi": [at(g(a * PI), b) for g in WAVES],
    "inverse function": [at(t.atan(a)), at(t.asin(a))],
    "inverse of an angle": [at(g(a), b, b=ANGLES) for g in (t.atan, t.asin)],
    "sum of arctangents": [at(a, b)],
    "range of erf": [at(PARTIAL)],
    "gamma is positive": [at(a)],
    "gamma is increasing from 2": [at(a, b)],
    "factorials are positive integers": [at(a)],
    "recurrence of gamma": [at(a, ONE), at(a, num(3))],
    "value of gamma": [at(HALF), at(TWO), at(num(6))],
    "gamma is log-convex": [at(a, b)],
    "Stirling's series": [at(a, side, a=[*NUMBERS, 1000]) for side in (ONE, ZERO)],
    "binomial as factorials": [at(a, b)],
    "binomial as a polynomial": [at(u, num(k)) for u in (a, PARTIAL) for k in range(4)],
    "binomial out of range": [at(a, b)],
    "binomials count subsets": [at(a, b)],
    "one term of the binomial theorem": [
        at(n, c, a, b, n=[-1, 0, HALF, 3], c=[-1, 0, HALF, 2, 4], a=[-2, 0, 1], b=[-2, 0, 1])
    ],
}
ENDS = {"a": [-2, -1, 0, 1], "b": [-1, 0, 1, 3]}
CALCULUS = {
    "the sign of the derivative": [
        *(at(op, x, c * x**2, a, b, (), c=[-1, 0, 1], **ENDS) for op in ORDERS),
        at("gt", x, -1 / x, a, b, (), **ENDS),
        at("gt", x, x * t.log(x) - x, open_end(ZERO), x, ()),
        at("gt", x, -x * t.log(x), open_end(ZERO), x, (), x=[-1, 0, num(1, 4), 2]),
        at("gt", x, t.atan(a * x), b, oo, (t.gt(a, 0),), **ENDS),
        at("gt", x, -t.exp(-a * x), ZERO, oo, (t.gt(0, -a),)),
    ],
    "concavity": [
        *(at(op, x, c * x**2, a, b, c=[-1, 0, 1], x=[-1, 0, 2], **ENDS) for op in ("ge", "gt")),
        at("ge", x, HOLE, -ONE, ONE),
    ],
    "bisection with ball arithmetic": [
        at(t.cos(x), ((x, -ONE, num(3, 2)),)),
        at(t.exp(a) - b, ((a, ZERO, TWO), (b, -ONE, HALF))),
    ],
    "continuous functions are integrable": [
        at(integral(1 / x, a, b), x, **ENDS),
        at(holed("integral", a, 1), x, a=[-1, HALF]),
    ],
    "antiderivative": [
        at(integral(x**-2, a, b), x, -1 / x, CLOSED, (), **ENDS),
        at(integral(x, 0, 1), x, c * x**2, CLOSED, (), c=[HALF, 1]),
        at(integral(t.log(x), 0, b), x, x * t.log(x) - x, OPEN_BELOW, (), b=[-1, 2]),
        at(
            integral(t.exp(-a * x), 0, oo),
            *(x, -t.exp(-a * x) / a, TO_INFINITY, (t.gt(0, -a),)),
            a=[-1, 2],
        ),
        at(integral(x**a, 1, oo), x, t.log(x), TO_INFINITY, (), a=[-2, -1]),
        at(holed("integral", a, 1), x, x, CLOSED, (), a=[-1, HALF]),
    ],
    "comparison test for integrals": [
        at(integral(c * x**a, 1, oo), x, -1 / x, TO_INFINITY, (), a=[-3, -2, -1], c=[-1, 1]),
        at(integral(x**-2, a, oo), x, -1 / x, TO_INFINITY, (), a=[-1, 1]),
        at(holed("integral", a, 1), x, x, CLOSED, (), a=[-1, HALF]),
    ],
    "integrals keep order": [
        *(
            at(op, x, x**2, CLOSED, (), c, integral(x, 1, b), b=[0, 1, 2], c=[1, 2, 3])
            for op in ORDERS
        ),
        at(
            *("gt", x, ZERO, TO_INFINITY, ()),
            *(c, integral(x**-2, 1, oo), -ONE, integral(x**-3, 1, oo)),
            c=[num(1, 4), 2],
        ),
    ],
    "splitting an integral": [
        at(integral(t.exp(-x), 0, oo), c, c=[-1, 2]),
        at(integral(t.log(x**2), -1, 1), c, c=[0]),
        at(integral(x**2, 0, 1), c, c=[0, HALF, 1]),
        at(holed("integral", -1, 1), HALF),
    ],
    "reversing an integral": [
        at(integral(1 / x, a, 1), a=[-1, 1, 2]),
        at(integral(t.exp(-x), oo, 0)),
        at(holed("integral", 1, -1)),
    ],
    "equal integrands": [
        at(integral(t.absolute(x), a, b), x, x, **ENDS),
        at(holed("integral", a, 1), x, ONE, a=[-1, 0]),
    ],
}
SERIES = {
    "induction": [
        at(n, t.ge(TWO**n, n**2), a, a=[0, 2, 3, 4, 5], n=[2, 3, 4, 9]),
        at(n, t.eq(total(x, 1, n), n * (n + 1) / 2 + c), ONE, c=[0, 1], n=[-3, 1, num(3, 2), 6]),
        at(n, t.gt(b, n), a, a=[0, HALF], b=[1, 3], n=[0, 1, 2, 3]),
        at(n, t.ne(1 / (n - 2), 0), ZERO),
    ],
    "writing out the terms": [at(u, num(k)) for u in ITERATED for k in (0, 1, 3)],
    "splitting the range": [
        *(at(u, c) for u in ITERATED),
        at(total(a**x, 0, oo), c, a=[HALF, 2], c=[-2, -1, 2]),
    ],
    "shifting the index": [
        *(at(u, c) for u in ITERATED),
        at(total(a**x, 0, oo), c, a=[HALF, 2], c=[-2, HALF, 2]),
    ],
    "reversing the index": [at(u) for u in ITERATED],
    "termwise comparison and telescoping": [
        *(at(op, x, x**2, (), c, total(2 * x + 1, a, b), c=[0, 1, 2], **ENDS) for op in ORDERS),
        at("eq", x, -1 / x, (), ONE, total(1 / (x**2 + x), a, b)),
        at("eq", x, 1 / (x - 3), (), ONE, total(x, 3, 2)),
        at(
            *("gt", x, -(x**-1), ()),
            *(c, total(x**-2, 1, oo), -ONE, total(x**-4, 1, oo)),
            c=[1, 2],
        ),
    ],
    "telescoping series": [
        at(total(1 / (x**2 + x), a, oo), x, -c / x, (), a=[-2, HALF, 1, 3], c=[1, 2]),
        at(total(t.exp(a * x), 0, oo), x, t.exp(a * x) / (t.exp(a) - 1), (t.gt(0, a),)),
    ],
    "comparison test for series": [
        at(total(c * x**a, b, oo), x, -2 / x, TWO, (), a=[-3, -2, -1], b=[0, 1], c=[-1, 1]),
        *(at(total(s * x**a, 1, oo), x, s * t.log(x), ONE, (), a=[-2, -1, 0]) for s in (1, -1)),
    ],
    "terms that do not tend to zero": [
        at(total(a**x, 0, oo), x, c, TWO, a=[-2, -1, HALF, 1], c=[0, HALF])
    ],
    "binomial theorem": [
        at(
            total(t.binomial(n, x) * a**x * b ** (n - x) * (1 + x**2), 0, n),
            *(x, a, b, ONE, c, ONE),
            **{"n": [-1, 0, 1, 4], "a": [-1, 0, 2], "b": [0, 1, 3], "c": [1, 2]},
        ),
        at(total(t.binomial(n, x) * a**x * (1 - a) ** (n - x) * x, 0, n), x, a, 1 - a, ZERO, ONE),
    ],
    "power series": [
        at(total(a**x * x**2 / t.gamma(x + 1), 0, oo), x, "exp", a, ZERO, c, ONE, c=[0, 1]),
        at(total(3 * a**x / x, 1, oo), x, "log", a, c, c=[1, 3]),
    ],
    "Euler's sum of even powers": [at(2), at(4), at(10)],
    "expansion of the harmonic numbers": [at(a, side, a=[*NUMBERS, 200]) for side in (ONE, ZERO)],
    "products keep order": [
        *(at(op, x, prod(x + a, 1, b), ZERO) for op in ("ge", "gt", "ne")),
        *(at(op, x, prod(x + a, 1, 2), prod(x + b, 1, 2), b=range(-5, 3)) for op in ("ge", "eq")),
    ],
    "telescoping product": [at(prod((x + c) / (x + 1), a, b), x, x + 1, c=[2, 3])],
    "product of positive factors": [at(prod(x + c, a, b), x)],
}
CASES = ELEMENTARY | CALCULUS | SERIES

# Laws whose equation or inequality is true wherever it is defined: a near miss leaves it undefined.
TRUE_WHERE_DEFINED = {
    *(f"{g} is increasing" for g in ("exp", "log", "atan", "erf", "asin")),
    *("exp lies above its tangents", "power of a positive base", "sign of a power"),
    *("Pythagoras", "range of sin and cos", "signs of sin and cos", "inverse function"),
    *("sin and cos have slope at most 1", "range of erf", "recurrence of gamma"),
    *("binomial as factorials", "binomial as a polynomial", "Stirling's series"),
    *("log lies below its tangents", "expansion of the harmonic numbers"),
    *("splitting an integral", "reversing an integral", "product of positive factors"),
    *("splitting the range", "shifting the index", "reversing the index"),
}
# Laws with no premise. Their near miss is an argument that they refuse, with what would follow.
REFUSALS = {
    "ball arithmetic": ((t.gt(PI, num(22, 7)),), t.gt(PI, num(22, 7))),
    "value of gamma": ((num(3, 2),), t.eq(t.gamma(num(3, 2)), 2)),
    "Euler's sum of even powers": ((3,), t.eq(total(x**-3, 1, oo), 0)),
}


def trials(name):
    """At each point tried: the truth of each part of the premise, and of the conclusion."""
    for args, values in CASES[name]:
        parts = t.parts(premise(Goal((), t.FALSE), (name, args)), "and")
        conclusion = instance(name, args).conclusion
        names = [var(v) for v in sorted(conclusion.free.union(*(p.free for p in parts)))]
        grid = list(product(*(values.get(v, NUMBERS) for v in names)))
        for chosen in random.Random(name).sample(grid, min(len(grid), MAX_POINTS)):
            point = dict(zip(names, chosen, strict=True))
            *hypotheses, concluded = oracle["judge"]((*parts, conclusion), point)
            yield hypotheses, concluded, (args, point)


@pytest.mark.parametrize("name", CASES)
def test_a_law_holds_where_its_premise_does_and_fails_at_a_near_miss(name):
    confirmed, misses = 0, set()
    for hypotheses, concluded, where in trials(name):
        if all(hypotheses):
            assert concluded is True, where
            confirmed += 1
        else:
            assert False in hypotheses, f"the premise is undefined: {where}"
            misses.add(concluded)
    assert confirmed
    assert name in REFUSALS or (None if name in TRUE_WHERE_DEFINED else False) in misses


@pytest.mark.parametrize("name", REFUSALS)
def test_a_law_without_a_premise_refuses_a_near_miss(name):
    args, conclusion = REFUSALS[name]
    assert oracle["judge"]([conclusion], {}) == [False]
    with pytest.raises(Invalid):
        instance(name, args)


@pytest.mark.parametrize(
    "args",
    [
        ("ge", (a - b) ** 2, ()),
        ("gt", (a - b) ** 2, ONE_CUT),
        ("gt", ZERO, ()),
        ("ge", -ONE, ()),
        ("ge", a - b, ONE_CUT),
        ("ge", b - a, ONE_CUT),
        ("ge", 1 / (a - b), ONE_CUT),
        ("ge", a - b, (0, 0, (), ())),
        ("eq", a, ()),
    ],
)
def test_coefficients_must_show_the_sign_in_every_case(args):
    with pytest.raises(Invalid):
        instance("positive coefficients", args)


@pytest.mark.parametrize(
    ("low", "high"),
    [(oo, ZERO), (ZERO, t.MINUS_INFINITY)],
    ids=["from oo", "to -oo"],
)
def test_an_interval_cannot_run_backwards_from_an_infinite_end(low, high):
    with pytest.raises(Invalid):
        instance("the sign of the derivative", ("eq", x, t.atan(x), low, high, ()))


@pytest.mark.parametrize(
    ("name", "args"),
    [
        ("antiderivative", (integral(ONE, 0, 1), x, oo, CLOSED, ())),
        ("comparison test for series", (total(x**-2, 1, oo), x, oo, ONE, ())),
    ],
    ids=["integral", "series"],
)
def test_infinity_as_a_constant_does_not_show_divergence(name, args):
    with pytest.raises(Invalid):
        instance(name, args)


def test_every_law_has_a_name_a_statement_and_a_case():
    laws = {name: law for name, law in LAWS.items() if law.__module__ in MODULES}
    assert set(laws) == set(CASES)
    assert [name for name, law in laws.items() if not law.__doc__] == []
    assert len({law.__name__ for law in laws.values()} - {"_", "<lambda>"}) == len(laws)
