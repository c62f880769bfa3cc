"""Templates of steps about limits, of sequences whose tails the oracle knows exactly."""

import sympy as sp
from fuzz_rules import template
from fuzz_terms import HALF, W, X, Y, Z, a, claim, every, fact, held, i, m, n, t, x
from sympy import Abs, Lambda, Limit, Max, floor, oo, sqrt

from rtree.proof import E, random_variable, substituted

f, g = sp.Function("f", real=True), sp.Function("g", real=True)
GROWING = sp.Function("q", positive=True)
ERROR = random_variable("R", 0, 1, depends_on=n)
SIGN = (-1) ** n


def lim(sequence):
    return Limit(sequence, n, oo)


def vanishing(draw):
    return draw.fraction() * draw.pick(1 / n, 1 / (n + 2), n / (n**2 + 1), HALF**n, 1 / sqrt(n))


def modelled(sequence):
    return Lambda(n, sp.sympify(sequence))


@template("limits")
def rational_function(draw):
    c, d, degree = draw.fraction(), draw.positive().subs(n, 2), draw.pick(1, 2)
    top, value = draw.flaw(
        draw.pick((degree, c / d), (degree - 1, 0)), (degree + 1, c / d), (degree, 0), (degree, 1)
    )
    return claim(lim(c * n**top / (d * n**degree + draw.pick(1, a))), "==", value)


@template("limits")
def geometric(draw):
    ratio = draw.flaw(draw.proper_fraction() * draw.pick(1, -1), -1, 1 + draw.fraction(), a)
    return claim(lim(draw.pick(1, n) * ratio**n + x), "==", x)


@template("limits")
def bounded_times_vanishing(draw):
    bounded = draw.pick(SIGN, n - 2 * floor(n / 2), E(X) + SIGN)
    factor = draw.flaw(vanishing(draw), 1, n / (n + 1))
    return claim(lim(bounded * factor), "==", 0)


@template("limits")
def floor_of_a_sequence(draw):
    c = draw.pick(2, 3, 6)
    sequence, value = draw.flaw(
        draw.pick((floor(n / c) / n, sp.Rational(1, c)), (held(floor, c + 1 / (n + 1)), c)),
        (held(floor, c - 1 / n), c),
        (floor(n / c) - n / c, 0),
        (held(floor, SIGN / n), 0),
    )
    return claim(lim(sequence), "==", value)


@template("limits")
def existence(draw):
    sequence = draw.flaw(x + vanishing(draw), SIGN, n, 1 / (n + SIGN * n), sqrt(2 - n) / n)
    both = lim(sequence), lim(2 * sequence)
    return draw.pick(claim(2 * both[0], "==", both[1]), claim(held(Abs, both[0]), ">=", 0))


@template("limits")
def parts_of_a_sum(draw):
    part, rest = draw.flaw(x + vanishing(draw), SIGN, n), vanishing(draw)
    return claim(lim(rest), "==", lim(part + rest) - lim(part))


@template("limits")
def tends_to_infinity(draw):
    c = draw.fraction()
    sequence = draw.flaw(
        draw.pick(n, n**2 - n, 2**n, sqrt(n)), -n, n + SIGN * n, n / (n + 1), x * n
    )
    return claim(lim(c * sequence), "==", oo)


@template("sequences")
def algebra_of_limits(draw):
    first, second = draw.fraction(), draw.fraction()
    combine = draw.pick(sp.Add, sp.Mul, lambda u, v: u / (1 + v**2), lambda u, v: held(Max, u, v))
    known = [(lim(f(n)), "==", first), (lim(g(n)), "==", second)]
    assuming, wobble = draw.flaw((known, vanishing(draw)), (known[:1], SIGN * 8))
    pinned = {f: modelled(first + SIGN / n), g: modelled(second + wobble)}
    sides = lim(combine(f(n), g(n))), "==", combine(first, second)
    return claim(*sides, assuming=assuming, pinned=pinned)


@template("sequences")
def limit_of_a_denominator(draw):
    end = draw.flaw(draw.pick(a, draw.fraction()), 0)
    sides = lim(GROWING(n) / (2 * GROWING(n) + end * n / (n + 1)))
    pinned = {GROWING: modelled(end + vanishing(draw))}
    value = draw.flaw(sp.Rational(1, 3), 0, 1)
    return claim(sides, "==", value, assuming=[(lim(GROWING(n)), "==", end)], pinned=pinned)


@template("sequences")
def squeezing(draw):
    c, gap = draw.constant().subs(m, 1), vanishing(draw)
    above, below = every(n, f(n), "<=", c + gap), every(n, f(n), ">=", c - gap)
    assuming, sequence = draw.flaw(
        ([above, below], c + SIGN * gap / 2),
        ([above], c - 1),
        ([above, every(n, f(n), ">=", c - 2)], c - 1 + SIGN),
        ([(f(n), "<=", c + gap), (f(n), ">=", c - gap)], c + 1 - 1 / n),
    )
    return claim(lim(f(n)), "==", c, assuming=assuming, pinned={f: modelled(sequence)})


@template("sequences")
def order_in_the_limit(draw):
    c, gap = draw.fraction(), vanishing(draw)
    below, converges = every(n, f(n), "<", c), (lim(f(n)), "==", x)
    operator, assuming, sequence = draw.flaw(
        ("<=", [below, converges], c - gap),
        ("<", [below, converges], c - gap),
        ("<=", [below], c - 2 + SIGN),
    )
    return claim(lim(f(n)), operator, c, assuming=assuming, pinned={f: modelled(sequence), x: c})


@template("sequences")
def growing_but_slowly(draw):
    c, q = draw.fraction(), GROWING(n)
    grows, slowly = (lim(q), "==", oo), (lim(q / n), "==", 0)
    assuming, sequence = draw.flaw(([grows, slowly], sqrt(n)), ([grows], n), ([slowly], 2))
    sides = lim(c / (q + draw.pick(0, 1)) + (q / n) ** draw.pick(1, 2)), "==", 0
    return claim(*sides, assuming=assuming, pinned={GROWING: modelled(sequence)})


@template("sequences")
def bound_cited_for_one_size_or_all(draw):
    c, u = draw.fraction(), draw.pick(ERROR, W[n])
    general, decay = draw.flaw(([n], 1 / t), ([], sp.S.One))
    pinned = {ERROR: X * decay.subs(t, n), W: X * decay.subs(t, Max(i, 1))}
    return claim(lim(c * E(u)), "==", 0, fact(E(u), "<=", 1 / n, for_all=general), pinned=pinned)


@template("sequences")
def variable_that_moves_with_the_index(draw):
    c, pinned = draw.fraction(), {ERROR: draw.pick(X / n, X * (1 + SIGN) / 2)}
    u = draw.flaw(draw.pick(Y, Z, substituted(ERROR, {n: 2})), ERROR)
    return claim(lim(E(u) + c / n), "==", E(u), pinned=pinned)
