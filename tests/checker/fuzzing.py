"""Random statements, and an oracle built on mpmath that shares no code with the checker.

A long run: ``python tests/checker/fuzzing.py SECONDS [FIRST_SEED]``.
"""

import random
import sys
import time
from collections import Counter, defaultdict
from functools import cache
from itertools import accumulate, pairwise

import mpmath as mp
import sympy as sp

from rtree.proof import prove

x, y, t = sp.symbols("x y t", real=True)
n, i = sp.symbols("n i", integer=True)
DIGITS = 150
TIE = mp.mpf(10) ** -60
ROUGH_TIE = mp.mpf(10) ** -9  # where a side has an integral or a series
_AGREEMENT = mp.mpf(10) ** -12  # between two estimates of one of those
_RANGES = [x > 0, x >= 0, x >= 1, x <= 1, x > -1, x < 2, y > 0, y >= x, y <= 1, n >= 1, n <= 6]
_NUMBERS = [0, 1, 1, 2, 3, -1, sp.Rational(1, 2), sp.Rational(-3, 2), sp.pi]
_PARAMETERS = [x, x, x, -x, y, 1, 2, -1, -2, sp.Rational(1, 2), sp.Rational(-1, 2)]
_UNARY = [sp.exp, sp.log, sp.sin, sp.cos, sp.Abs, sp.atan, sp.floor, sp.tanh, sp.asin, sp.factorial]
_VALUES = [sp.Rational(p, q) for p in range(-6, 13) for q in (1, 2, 7)]


class Undefined(Exception):
    pass


class TooClose(Exception):
    """The oracle cannot tell at this point."""


def random_term(rng, depth, leaves=(x, x, y, n)):
    if depth == 0:
        return sp.sympify(rng.choice(leaves if rng.random() < 0.6 else _NUMBERS))
    a, b = (random_term(rng, rng.randrange(depth), leaves) for _ in range(2))
    kind = rng.randrange(13)
    if kind < 4:
        return (sp.Add, sp.Mul)[kind % 2](a, b, evaluate=False)
    if kind < 6:
        exponent = rng.choice([-1, 2, 3, sp.Rational(1, 2), sp.Rational(-1, 3), n, b])
        return sp.Pow(a, exponent, evaluate=False)
    if kind < 10:
        return rng.choice(_UNARY)(a, evaluate=False)
    if kind == 10:
        return rng.choice([sp.Max, sp.Min])(a, b, evaluate=False)
    if kind == 11 or i in leaves:
        return sp.binomial(
            n, rng.choice([1, 2, n - 1, leaves[0] if i in leaves else 3]), evaluate=False
        )
    body = random_term(rng, depth - 1, (i, i, x))
    return rng.choice([sp.Sum, sp.Sum, sp.Product])(body, (i, rng.choice([0, 1, 2]), n))


def _rewritten(rng, term):
    """A term that SymPy takes to be equal, often by a law that needs conditions."""
    plain = term.doit(deep=True) if not term.has(sp.Sum, sp.Product) else term.func(*term.args)
    how = rng.choice([sp.expand, sp.together, sp.expand_trig, sp.expand_func])
    return how(
        sp.powsimp(plain, force=True) if rng.random() < 0.5 else sp.expand(plain, force=True)
    )


def random_integral(rng, limits):
    """An integral, and its value if one pays no heed to poles, signs or convergence."""
    c = sp.sympify(rng.choice(_PARAMETERS))
    integrand, primitive, at_infinity = rng.choice(
        [
            (t**c, t ** (c + 1) / (c + 1), 0),
            ((t + c) ** -2, -1 / (t + c), 0),
            (1 / (t + c), sp.log(abs(t + c)), 0),
            (1 / sp.sqrt(t + c), 2 * sp.sqrt(t + c), 0),
            (sp.exp(-c * t), -sp.exp(-c * t) / c, 0),
            (t * sp.exp(-c * t), -(c * t + 1) * sp.exp(-c * t) / c**2, 0),
            (t * sp.exp(-c * t**2), -sp.exp(-c * t**2) / (2 * c), 0),
            (sp.exp(-(t**2)), sp.sqrt(sp.pi) * sp.erf(t) / 2, sp.sqrt(sp.pi) / 2),
            (1 / (c**2 + t**2), sp.atan(t / c) / c, sp.pi / (2 * c)),
            (t / (1 + t**2), sp.log(1 + t**2) / 2, 0),
            (sp.log(t), t * sp.log(t) - t, 0),
            (sp.cos(c * t), sp.sin(c * t) / c, 0),
            (abs(t - c), (t - c) * abs(t - c) / 2, 0),
            (sp.Max(t, c), t**2 / 2, 0),
            (random_term(rng, 1, (t, t, x)), c * t, 0),
        ]
    )
    ends = [sp.sign(e) * at_infinity if e.is_infinite else primitive.subs(t, e) for e in limits]
    low, high = (0 if e.has(sp.nan, sp.zoo, sp.oo, -sp.oo, sp.I) else e for e in ends)
    return sp.Integral(integrand, (t, *limits)), high - low


def random_series(rng, low):
    """A series from 0, 1 or 2, and its value if one pays no heed to convergence."""
    c = sp.sympify(rng.choice(_PARAMETERS))
    term, first, total = rng.choice(
        [
            (c**i, 0, 1 / (1 - c)),
            (i * c**i, 0, c / (1 - c) ** 2),
            (sp.exp(-c * i), 0, 1 / (1 - sp.exp(-c))),
            (c**i / sp.factorial(i), 0, sp.exp(c)),
            (i * c**i / sp.factorial(i), 0, c * sp.exp(c)),
            (c**i / i, 1, -sp.log(1 - c)),
            (1 / ((i + c) * (i + c + 1)), 0, 1 / c),
            (c / i**2, 1, c * sp.pi**2 / 6),
            (i**c, 1, -1 / (c + 1)),
            (sp.log(1 + 1 / i), 1, 0),
            (random_term(rng, 1, (i, i, x)) / rng.choice([2**i, i**2 + 1]), 0, c),
        ]
    )
    return sp.Sum(term, (i, low, sp.oo)), total - sum(term.subs(i, j) for j in range(first, low))


def _analytic_claim(rng):
    """An integral or a series, against its formal value, itself, a number or one of its kind."""
    if rng.random() < 0.6:
        ends = [0, 0, 0, 1, -1, x, -sp.oo], [1, 1, 2, x, y, sp.oo, sp.oo, sp.oo]
        draw, limits = random_integral, [sp.sympify(rng.choice(options)) for options in ends]
    else:
        draw, limits = random_series, rng.choice([0, 1, 1, 2])
    left, formal = draw(rng, limits)
    kind = rng.randrange(8)
    if kind < 5:  # that it equals itself says just that it is defined and converges
        return sp.Eq(left, formal if kind < 3 else left, evaluate=False)
    right = [formal + rng.choice(_NUMBERS), rng.choice(_NUMBERS), draw(rng, limits)[0]][kind - 5]
    return rng.choice([sp.Ge, sp.Le, sp.Gt])(left, right, evaluate=False)


def _elementary_claim(rng):
    """Unrelated sides, a rewriting, or a tangent line: the last two are often nearly true."""
    left, kind = random_term(rng, rng.choice([1, 2, 2, 3])), rng.randrange(4)
    if kind == 0:
        right = random_term(rng, rng.randrange(3))
    elif kind == 1:
        right = sp.sympify(rng.choice(_NUMBERS))
    elif kind == 2:
        right = _rewritten(rng, left)
    else:
        a = rng.choice([0, 1])
        right = left.subs(x, a) + left.diff(x).subs(x, a) * (x - a)
    relation = rng.choice([sp.Ge, sp.Le, sp.Ge, sp.Le, sp.Gt, sp.Eq, sp.Ne])
    return (sp.Eq if kind == 2 else relation)(left, right, evaluate=False)


def random_statement(seed):
    """A claim and its assumptions. Odd seeds give an integral or a series."""
    rng = random.Random(seed)
    while True:
        try:
            claim = _analytic_claim(rng) if seed % 2 else _elementary_claim(rng)
            if seed % 2 and claim.has(sp.nan, sp.zoo, sp.I):
                continue
        except (TypeError, ValueError, ArithmeticError, NotImplementedError, AttributeError):
            continue
        return claim, [*rng.sample(_RANGES, rng.randrange(4)), *([n >= 1] * (rng.random() < 0.7))]


def subject(claim):
    if claim.has(sp.Integral):
        improper = any(e.has(sp.oo, -sp.oo) for e in claim.atoms(sp.Integral))
        return "unbounded integral" if improper else "bounded integral"
    return "series" if any(e.has(sp.oo) for e in claim.atoms(sp.Sum)) else "elementary"


def _never_shrinks(values):
    """Whether the values keep one sign and, to within 1%, do not fall in size."""
    return all(a * b > 0 and abs(b) > 0.99 * abs(a) for a, b in pairwise(values))


def _agreed(rough, fine):
    if abs(rough - fine) > _AGREEMENT:
        raise TooClose
    return fine


def _levin(terms, start, order=24):
    """Levin's u-transform of the partial sums, from the one with ``start`` terms."""
    sums, top, bottom = list(accumulate(terms)), 0, 0
    for j, k in enumerate(range(start, start + order + 1)):
        if terms[k] == 0:
            raise TooClose
        weight = (-1) ** j * mp.binomial(order, j) * mp.mpf(k + 1) ** (order - 2) / terms[k]
        top, bottom = top + weight * sums[k], bottom + weight
    if bottom == 0:
        raise TooClose
    return top / bottom


def series(term, low):
    """The sum of term(j) for j >= low. Raises Undefined if it diverges."""
    terms = [term(mp.mpf(j)) for j in range(low, low + 200)]
    far = {j: term(j) for j in (mp.mpf(10**k + k) for k in range(3, 11))}
    sizes = [abs(v) for v in far.values()]
    if _never_shrinks(sizes) or _never_shrinks([j * v for j, v in far.items()]):
        raise Undefined
    if max(sizes + [abs(v) for v in terms[-20:]]) < TIE:
        return mp.fsum(terms)
    if sizes[-1] > 1e-6:  # the transform would give a value even to a divergent series
        raise TooClose
    return _agreed(_levin(terms, 120), _levin(terms, 170))


@cache
def _nodes():
    """Double-exponential nodes on (0, oo), at a step of 1/32, with their weights."""
    steps = [mp.mpf(j) / 32 for j in range(-136, 137)]
    return [(u := mp.exp(mp.pi * mp.sinh(s)), u * mp.pi * mp.cosh(s) / 32) for s in steps]


def _over_half_line(g):
    if any(_never_shrinks([u * g(u) for u in _powers(base)]) for base in (mp.mpf(100), 0.01)):
        raise Undefined
    parts = [weight * g(u) for u, weight in _nodes()]
    if abs(parts[0]) + abs(parts[-1]) > _AGREEMENT / 100:
        raise TooClose
    return _agreed(2 * mp.fsum(parts[::2]), mp.fsum(parts))


def _powers(base):
    return [mp.mpf(base) ** k for k in range(4, 12)]


def _piece(f, a, b):
    if mp.isinf(a) or mp.isinf(b):
        return _over_half_line(lambda u: f(a + u if mp.isinf(b) else b - u))
    return _over_half_line(lambda u: f((a + b * u) / (1 + u)) * (b - a) / (1 + u) ** 2)


def integral(f, a, b, breaks=()):
    """The integral of f, which may have kinks or poles at the breaks, their negatives and 0.

    Raises Undefined if it diverges, or if f is undefined at one of those inside the range.
    """
    if a >= b:
        return mp.mpf(0) if a == b else -integral(f, b, a, breaks)
    inside = sorted({p for v in (mp.mpf(0), *breaks) for p in (v, -v) if a < p < b})
    for p in inside:
        f(p)
    return mp.fsum(_piece(f, low, high) for low, high in pairwise([a, *inside, b]))


def _sign(v):
    if v != 0 and abs(v) < TIE:
        raise TooClose
    return mp.sign(v)


def _is_whole(v):
    return _sign(v - mp.nint(v)) == 0


def _power(b, e):
    if abs(e) > 10**12:
        raise TooClose
    if (_sign(b) == 0 and _sign(e) < 0) or (b < 0 and not _is_whole(e)):
        raise Undefined
    return mp.power(b, e)


def _guarded(f, is_inside):
    def guarded(u):
        if not is_inside(u):
            raise Undefined
        return f(u)

    return guarded


_ORACLE = {
    **{
        f: getattr(mp, f.__name__)
        for f in (sp.exp, sp.sin, sp.cos, sp.atan, sp.tanh, sp.cosh, sp.sinh, sp.erf)
    },
    **{sp.Add: lambda *a: mp.fsum(a), sp.Mul: lambda *a: mp.fprod(a), sp.Pow: _power},
    **{sp.Abs: abs, sp.Max: max, sp.Min: min, sp.sign: _sign},
    sp.log: _guarded(mp.log, lambda u: _sign(u) > 0),
    sp.asin: _guarded(mp.asin, lambda u: _sign(1 - abs(u)) >= 0),
    sp.floor: lambda u: u if _is_whole(u) else mp.floor(u),
    sp.factorial: _guarded(mp.factorial, lambda u: u > -0.5 or not _is_whole(u)),
    sp.binomial: lambda a, k: mp.fprod((a - j) / (j + 1) for j in range(int(k))) * (k >= 0),
}


def _limit(e, point):
    return int(sp.sign(e)) * mp.inf if e in (sp.oo, -sp.oo) else value(e, point)


def _unending(e, point):
    """An integral or a series."""
    variable, low, high = e.limits[0]

    def body(at):
        return value(e.function, {**point, variable: at}, extremes=True)

    if isinstance(e, sp.Sum):
        return series(body, int(value(low, point)))
    breaks = [value(a, point) for a in e.function.atoms(sp.Rational, sp.Symbol) - {variable}]
    return integral(body, _limit(low, point), _limit(high, point), breaks)


def _is_unending(e):
    if not isinstance(e, (sp.Integral, sp.Sum)) or len(e.limits) > 1:
        return False
    return isinstance(e, sp.Integral) or e.limits[0][2] is sp.oo


def value(e, point, extremes=False):
    """With ``extremes``, take the very large and very small numbers that a limit needs."""
    if e in point:
        return point[e]
    if e.is_Rational or e.is_NumberSymbol:
        return mp.mpf(e.evalf(mp.mp.dps + 10)._mpf_) if not e.is_Rational else mp.mpf(e.p) / e.q
    if _is_unending(e):
        if e.function.has(sp.Integral, sp.Sum, sp.Product):
            raise TooClose
        return _unending(e, point)
    if isinstance(e, (sp.Sum, sp.Product)) and len(e.limits) == 1:
        index, low, high = e.limits[0]
        low, high = int(value(low, point)), int(value(high, point))
        if not -1 <= high - low <= 300:
            raise TooClose
        terms = [value(e.function, {**point, index: mp.mpf(j)}) for j in range(low, high + 1)]
        return mp.fsum(terms) if isinstance(e, sp.Sum) else mp.fprod(terms)
    if e.func not in _ORACLE:
        raise TooClose
    arguments = [value(a, point, extremes) for a in e.args]
    if extremes:
        if e.is_Function and abs(arguments[0]) > 10**110:
            raise TooClose
    elif (e.is_Pow and abs(arguments[1]) > 10**4) or any(map(_is_extreme, arguments)):
        raise TooClose
    return _ORACLE[e.func](*arguments)


def _is_extreme(v):
    return v != 0 and not mp.mpf(10) ** -25 < abs(v) < 10**12


def oracle(relation, point):
    """ "true", "false" (or undefined), "tie" if the sides agree as far as it sees, or "unknown"."""
    with mp.workdps(DIGITS):
        try:
            numbers = {symbol: value(v, {}) for symbol, v in point.items()}
            left, right = value(relation.lhs, numbers), value(relation.rhs, numbers)
        except Undefined:
            return "false"
        except TooClose:
            return "unknown"
        rough = any(map(_is_unending, sp.preorder_traversal(relation)))
        if abs(left - right) <= (ROUGH_TIE if rough else TIE) * (1 + abs(left)):
            return "tie"
        return "true" if relation.func(int(mp.sign(left - right)), 0) else "false"


def objection(seed, claim, assumptions, verdict):
    """What is wrong with a verdict, according to the oracle, or None."""
    if "bug" in verdict.reason:
        return verdict.reason
    if verdict.status == "refuted":
        if not all(a.subs(verdict.witness) for a in assumptions):
            return "the witness does not meet the assumptions"
        return "the witness is none" if oracle(claim, verdict.witness) == "true" else None
    if verdict.status == "proved":
        for point in sample_points(seed, claim, assumptions):
            if oracle(claim, point) == "false":
                return f"it fails at {point}"
    return None


def sample_points(seed, claim, assumptions):
    """Distinct points that meet the assumptions; fewer where each needs a quadrature."""
    rng, found = random.Random(seed), []
    for _ in range(60):
        point = {x: rng.choice(_VALUES), y: rng.choice(_VALUES), n: sp.Integer(rng.randint(-2, 8))}
        used = {symbol: v for symbol, v in point.items() if symbol in claim.free_symbols}
        if all(a.xreplace(point) for a in assumptions) and used not in found:
            found.append(used)
    return found if subject(claim) == "elementary" else found[:12]


def is_judged(seed, claim, assumptions, verdict):
    """Whether the oracle had an opinion on the witness, or at some point of a proved claim."""
    proved = verdict.status == "proved"
    points = sample_points(seed, claim, assumptions) if proved else [verdict.witness]
    return any(oracle(claim, point) != "unknown" for point in points)


def main(seconds, seed):
    counts, end = defaultdict(Counter), time.monotonic() + seconds
    while time.monotonic() < end:
        claim, assumptions = random_statement(seed)
        verdict, count = prove(claim, assumptions, timeout=4), counts[subject(claim)]
        count["timed out" if "time limit" in verdict.reason else verdict.status] += 1
        if complaint := objection(seed, claim, assumptions, verdict):
            count["objections"] += 1
            print(seed, claim, assumptions, verdict.status, complaint, flush=True)
        elif verdict.status != "undecided" and not is_judged(seed, claim, assumptions, verdict):
            count["beyond the oracle"] += 1
        seed += 1
    for name, count in sorted(counts.items()):
        print(f"{name}: {dict(count)}")
    print("next seed", seed)


if __name__ == "__main__":
    main(float(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 0)
