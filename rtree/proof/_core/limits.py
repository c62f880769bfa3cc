"""One-sided limits, from leading terms as a variable w tends to infinity."""

from __future__ import annotations

from typing import NamedTuple

from rtree.proof._core.algebra import atoms, canonical, polynomial_in
from rtree.proof._core.numbers import Unsure, truth
from rtree.proof._core.terms import (
    INFINITE,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    PI,
    ZERO,
    Invalid,
    Term,
    absolute,
    eq,
    exp,
    fresh,
    gt,
    log,
    rebuild,
    substitute,
)


class SignNeeded(Invalid):
    """The limit depends on the sign of the term ``args[0]``."""


class Growth(NamedTuple):
    """(scale + o(1)) * exp(rate) * w**degree * log(w)**logs. The rate is a polynomial in w."""

    scale: Term
    rate: Term = ZERO
    degree: Term = ZERO
    logs: Term = ZERO


def limit(f: Term, x: Term, point: Term, side: int, signs: tuple[Term, ...]) -> Term:
    """The limit of ``f`` as ``x`` nears ``point`` from above (side 1) or below (side -1).

    It is valid if ``f`` is defined on that side and the formulas in ``signs`` are true.
    """
    if point.has(x) or any(s.has(x) for s in signs):
        raise Invalid("the limit point depends on the variable")
    w = fresh("w", f, point, *signs)
    path = w if point is INFINITY else -w if point is MINUS_INFINITY else point + side / w
    asymptotics = _Asymptotics(w, signs)
    f = canonical(substitute(f, {x: path}))
    logs = {t: asymptotics.split_log(t) for t in sorted(atoms(f)) if t.op == "log" and t.has(w)}
    return asymptotics.limit(canonical(substitute(f, logs)))


class _Asymptotics:
    def __init__(self, w: Term, signs: tuple[Term, ...]) -> None:
        self.w, self.signs = w, signs

    def sign(self, t: Term) -> int:
        t = canonical(t)
        for answer, formula in ((0, eq(t, 0)), (1, gt(t, 0)), (-1, gt(0, t))):
            try:
                if formula in self.signs or (
                    not formula.free and truth(formula, precisions=(256,))
                ):
                    return answer
            except Unsure:
                continue
        raise SignNeeded(t)

    def order(self, g: Growth) -> int:
        """Whether the growth, without its scale, tends to infinity (1), to 0 (-1), or is 1."""
        if (rate := polynomial_in(g.rate, self.w)) is None:
            raise Invalid("the growth is out of reach")
        for c in (*reversed(rate), g.degree, g.logs):
            if answer := self.sign(c):
                return answer
        return 0

    def limit(self, t: Term) -> Term:
        g = self.growth(t)
        if (order := self.order(g)) <= 0:
            return g.scale if order == 0 else ZERO
        return INFINITY if self.nonzero(g) > 0 else MINUS_INFINITY

    def split_log(self, t: Term) -> Term:
        """Take the leading term out of a logarithm, so that algebra can cancel it."""
        g = self.growth(t.args[0])
        if self.nonzero(g) < 0 or g.logs is not ZERO or g.rate is g.degree is ZERO:
            return t
        rest = t.args[0] / (g.scale * exp(g.rate) * self.w**g.degree)
        return log(g.scale) + g.rate + g.degree * log(self.w) + log(canonical(rest))

    def nonzero(self, g: Growth) -> int:
        if not (answer := self.sign(g.scale)):
            raise Invalid("the leading terms cancel")
        return answer

    def growth(self, t: Term) -> Growth:
        if not t.has(self.w):
            return Growth(t)
        if t is self.w:
            return Growth(ONE, degree=ONE)
        if t.op in ("add", "mul"):
            total, *rest = map(self.growth, t.args)
            for g in rest:
                total = self.plus(total, g) if t.op == "add" else _times(total, g)
            return total
        if t.op == "pow":
            return self.power(*t.args)
        if t.op == "exp":
            return self.exp(t.args[0])
        if t.op == "log":
            return self.log(t.args[0])
        if t.op == "abs":
            g = self.growth(t.args[0])
            return g._replace(scale=absolute(g.scale))
        if t.op not in ("sin", "cos", "atan", "asin", "erf"):
            raise Invalid(f"no limit rule for {t.op}")
        inner = self.limit(t.args[0])
        if inner is ZERO and t.op in ("sin", "atan", "asin"):
            return self.growth(t.args[0])
        if inner not in INFINITE:
            return Growth(rebuild(t, [inner]))
        if t.op in ("atan", "erf"):
            return Growth((PI / 2 if t.op == "atan" else ONE) * (1 if inner is INFINITY else -1))
        return Growth(ZERO, logs=ONE)  # bounded, hence o(log w)

    def plus(self, a: Growth, b: Growth) -> Growth:
        order = self.order(Growth(ONE, *(p - q for p, q in zip(a[1:], b[1:], strict=True))))
        return (
            a if order > 0 else b if order < 0 else a._replace(scale=canonical(a.scale + b.scale))
        )

    def power(self, b: Term, e: Term) -> Growth:
        g = self.growth(b)
        if not e.has(self.w):
            if not (e.is_whole and e.value > 0) and self.nonzero(g) < 0 and not e.is_whole:
                raise Invalid("a negative base")
            return Growth(g.scale**e, *(part * e for part in g[1:]))
        if not b.has(self.w) and self.limit(e) is INFINITY and self.sign(1 - absolute(b)) > 0:
            larger = self.exp(e * log((1 + absolute(b)) / 2))
            return larger._replace(scale=ZERO)
        if self.nonzero(g) < 0:
            raise Invalid("a negative base")
        return self.exp(e * log(b))

    def exp(self, u: Term) -> Growth:
        if (polynomial := polynomial_in(u, self.w)) is not None:
            return Growth(exp(polynomial[0]), canonical(u - polynomial[0]))
        if u.op == "add":
            return _times(self.exp(u.args[0]), self.exp(u - u.args[0]))
        if not (multiple := canonical(u / log(self.w))).has(self.w):
            return Growth(ONE, degree=multiple)
        if (inner := self.limit(u)) is INFINITY:
            raise Invalid("the growth is out of reach")
        return Growth(ZERO if inner is MINUS_INFINITY else exp(inner))

    def log(self, u: Term) -> Growth:
        g = self.growth(u)
        if self.nonzero(g) < 0:
            raise Invalid("the log of a negative number")
        if self.order(Growth(ONE, g.rate)):
            return self.growth(g.rate)
        if self.sign(g.degree):
            return Growth(g.degree, logs=ONE)
        if self.sign(g.logs):
            raise Invalid("the growth is out of reach")
        return self.growth(canonical(u - 1)) if canonical(g.scale) is ONE else Growth(log(g.scale))


def _times(a: Growth, b: Growth) -> Growth:
    return Growth(a.scale * b.scale, *(p + q for p, q in zip(a[1:], b[1:], strict=True)))
