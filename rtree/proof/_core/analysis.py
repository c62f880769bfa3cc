"""Laws about a function of one variable: monotonicity, concavity, bisection and integrals.

An end of an interval is a term, at which the function must be continuous, or an open end
(``open_end(a)``, or an infinity), at which its limit is taken.

The statements follow the conventions of ``laws``. In them, f is a function of the variable x, and
"f is regular from low to high" means:

- low <= high, and low < high if an end is open;
- f is continuous on the interval, without its open ends, and differentiable inside it;
- the formulas in ``signs`` are true, and with them ``limits.limit`` finds f's limit at open ends.

f(low) and f(high) are then those values or limits. For an integral, ``opens`` says which of its
limits are open ends. It converges if it does so at each end separately.
"""

from __future__ import annotations

from rtree.proof._core.calculus import continuous, derivative, positive_on_box, smooth
from rtree.proof._core.domain import between, defined
from rtree.proof._core.laws import Instance, equation, law, pairs
from rtree.proof._core.limits import limit
from rtree.proof._core.terms import (
    INFINITE,
    INFINITY,
    MINUS_INFINITY,
    TRUE,
    Term,
    absolute,
    add,
    bind,
    body_at,
    both,
    compare,
    converges,
    either,
    eq,
    forall,
    fresh,
    ge,
    gt,
    negation,
    require,
    substitute,
)

Signs = tuple[Term, ...]  # the facts about parameters on which a limit rests


def open_end(point: Term) -> Term:
    return point if point in INFINITE else Term("open", (point,))


def _point(end: Term) -> Term:
    return end.args[0] if end.op == "open" else end


def _is_open(end: Term) -> bool:
    return end.op == "open" or end in INFINITE


class Span:
    """A function on an interval: differentiable inside, with values at the ends."""

    def __init__(self, x: Term, f: Term, low: Term, high: Term, signs: Signs = ()) -> None:
        a, b = _point(low), _point(high)
        require(x.op == "var" and f.sort == "n" and a is not INFINITY and b is not MINUS_INFINITY)
        self.x = t = fresh(x.value, f, a, b, *signs)
        self.f = f = substitute(f, {x: t})
        self.inside = between(t, a, b, strictly=True)
        self.limits = tuple(p for p in (a, b) if p not in INFINITE)
        self.proper = TRUE if len(self.limits) < 2 else gt(b, a)
        closed = both(
            between(t, a, INFINITY, strictly=_is_open(low)),
            between(t, MINUS_INFINITY, b, strictly=_is_open(high)),
        )
        ordered = self.proper if _is_open(low) or _is_open(high) else ge(b, a)
        self.condition = both(
            ordered, *signs, forall(t, closed, continuous(f, t)), self.everywhere(smooth(f, t))
        )
        self.start, self.end = (
            limit(f, t, p, side, signs) if _is_open(end) else substitute(f, {t: p})
            for end, p, side in ((low, a, 1), (high, b, -1))
        )
        self.slope = derivative(f, t)

    def everywhere(self, formula: Term) -> Term:
        return forall(self.x, self.inside, formula)

    def rise(self) -> Term:
        require(self.start not in INFINITE and self.end not in INFINITE, "an infinite limit")
        return self.end - self.start


@law("the sign of the derivative")
def sign_of_derivative(op: str, x: Term, f: Term, low: Term, high: Term, signs: Signs) -> Instance:
    """If f is regular from low to high and f' op 0 inside, then f(high) - f(low) op 0.

    op is >=, > or =, and > needs low < high. f(low) and f(high) must be finite.
    """
    require(op in ("ge", "gt", "eq"))
    span = Span(x, f, low, high, signs)
    slope = span.everywhere(compare(op, span.slope, 0))
    condition = both(span.condition, span.proper if op == "gt" else TRUE, slope)
    return Instance(span.limits, condition, compare(op, span.rise(), 0))


@law("concavity")
def concavity(op: str, x: Term, f: Term, low: Term, high: Term) -> Instance:
    """If low <= x <= high and f'' <= 0 inside, then f(x) >= f(low) or f(x) >= f(high).

    Provided that f is regular from low to high, neither end is open, and f' is differentiable
    inside. That is for op >=. For op >, every one of these inequalities is strict.
    """
    require(op in ("ge", "gt") and not _is_open(low) and not _is_open(high))
    span = Span(x, f, low, high)
    bends = both(smooth(span.slope, span.x), compare(op, 0, derivative(span.slope, span.x)))
    inside = between(x, low, high, strictly=op == "gt")
    at_x = substitute(span.f, {span.x: x})  # span.f, being rebuilt, may be defined where f is not
    conclusion = either(compare(op, at_x, span.start), compare(op, at_x, span.end))
    return Instance(span.limits, both(span.condition, inside, span.everywhere(bends)), conclusion)


@law("bisection with ball arithmetic")
def bisection(f: Term, sides: tuple[tuple[Term, Term, Term], ...]) -> Instance:
    """If a <= x <= b for each (x, a, b) in ``sides``, then f > 0.

    Provided that the sides give each variable of f one interval, with literal ends, and that
    bisection with ball arithmetic finds f defined and positive on that whole box.
    """
    require(sides and sorted(x.value for x, _, _ in sides if x.op == "var") == sorted(f.free))
    for x, a, b in sides:
        require(x.op == "var" and a.op == b.op == "num" and a.value <= b.value)
    require(positive_on_box(f, tuple((x, a.value, b.value) for x, a, b in sides)), "not settled")
    return Instance((), both(*(between(*side) for side in sides)), gt(f, 0))


def with_limits(t: Term, low: Term, high: Term) -> Term:
    """The same body over another range. Rebuilding the body could widen its domain."""
    return Term(t.op, (*t.args[:2], low, high))


def body_defined(binder: Term, x: Term) -> Term:
    """That the body, as it is written, is defined at x."""
    return substitute(defined(binder.args[1]), {binder.args[0]: x})


def _integrand_continuous(integral: Term, x: Term) -> Term:
    """As ``continuous``, for the integrand as it is written."""
    bound, body = integral.args[:2]
    return substitute(continuous(body, bound), {bound: x})


def _over(
    integral: Term, x: Term, f: Term, opens: tuple[bool, bool], signs: Signs, *others: Term
) -> Span:
    """``f`` over the range of an integral, in a variable that clashes with nothing."""
    require(integral.op == "integral")
    low, high = (
        open_end(p) if is_open else p for p, is_open in zip(integral.args[2:], opens, strict=True)
    )
    y = fresh(x.value, f, integral, *others)
    span = Span(y, substitute(f, {x: y}), low, high, signs)
    require(not any(t.has(span.x) for t in (integral, *others)))
    return span


@law("continuous functions are integrable")
def continuous_functions_are_integrable(integral: Term, x: Term) -> Instance:
    """An integral converges if its limits are finite and its integrand is continuous.

    The integrand must be so on the closed interval between the limits, which may be in any order.
    """
    require(integral.op == "integral" and not integral.has(x) and x.op == "var")
    low, high = integral.args[2:]
    require(low not in INFINITE and high not in INFINITE)
    closed = either(between(x, low, high), between(x, high, low))
    condition = forall(x, closed, _integrand_continuous(integral, x))
    return Instance((low, high), condition, converges(integral))


@law("antiderivative")
def fundamental_theorem(
    integral: Term, x: Term, f: Term, opens: tuple[bool, bool], signs: Signs
) -> Instance:
    """If g = f' strictly between low and high, the integral of g is f(high) - f(low).

    Provided that f is regular from low to high, and g is continuous inside. If f(low) or f(high) is
    infinite, the conclusion is instead that the integral does not converge.
    """
    span = _over(integral, x, f, opens, signs)
    matches = span.everywhere(eq(body_at(integral, span.x), span.slope))
    unbroken = span.everywhere(_integrand_continuous(integral, span.x))
    condition = both(span.condition, unbroken, matches)
    if span.start in INFINITE or span.end in INFINITE:
        return Instance(span.limits, condition, negation(converges(integral)))
    return Instance(span.limits, condition, equation(integral, span.rise()))


@law("comparison test for integrals")
def comparison_test_for_integrals(
    integral: Term, x: Term, f: Term, opens: tuple[bool, bool], signs: Signs
) -> Instance:
    """If |g| <= f' strictly between low and high, then the integral of g converges.

    Provided that f is regular from low to high, f(low) and f(high) are finite, and g is continuous
    inside.
    """
    span = _over(integral, x, f, opens, signs)
    span.rise()
    dominated = span.everywhere(ge(span.slope, absolute(body_at(integral, span.x))))
    unbroken = span.everywhere(_integrand_continuous(integral, span.x))
    condition = both(span.condition, unbroken, dominated)
    return Instance(span.limits, condition, converges(integral))


@law("integrals keep order")
def integrals_keep_order(
    op: str, x: Term, f: Term, opens: tuple[bool, bool], signs: Signs, *weighted: Term
) -> Instance:
    """If c1*g1 + c2*g2 + ... op f' inside, then c1*v1 + c2*v2 + ... op f(high) - f(low).

    Each vj is the integral of gj from low to high, and is defined. f is regular from low to high,
    and f(low) and f(high) are finite. op is >=, > or =, and > needs low < high.
    """
    terms = pairs(weighted)
    first = terms[0][1]
    require(op in ("ge", "gt", "eq"))
    require(all(t.op == "integral" and t.args[2:] == first.args[2:] for _, t in terms))
    span = _over(first, x, f, opens, signs, *weighted)
    ordered = compare(op, add(*(c * body_at(t, span.x) for c, t in terms)), span.slope)
    condition = both(span.condition, span.proper if op == "gt" else TRUE, span.everywhere(ordered))
    return Instance(weighted, condition, compare(op, add(*(c * t for c, t in terms)), span.rise()))


@law("splitting an integral")
def splitting_an_integral(integral: Term, middle: Term) -> Instance:
    """If low <= middle <= high, an integral is the sum of its parts below and above middle.

    Provided that both parts are defined, and that the integrand is defined at middle.
    """
    require(integral.op == "integral")
    low, high = integral.args[2:]
    left, right = with_limits(integral, low, middle), with_limits(integral, middle, high)
    condition = both(between(middle, low, high), body_defined(integral, middle))
    return Instance((left, right, middle), condition, equation(integral, left + right))


@law("reversing an integral")
def reversing_an_integral(integral: Term) -> Instance:
    """If the integral from high to low is defined, the one from low to high is its negative."""
    require(integral.op == "integral")
    reverse = with_limits(integral, *integral.args[:1:-1])
    return Instance((reverse,), TRUE, equation(integral, -reverse))


@law("equal integrands")
def equal_integrands(integral: Term, x: Term, f: Term) -> Instance:
    """If low <= high and g = f strictly between them, the integral of g is that of f.

    Provided that g is defined strictly between the limits, and that the integral of f is defined.
    """
    require(integral.op == "integral" and not integral.has(x) and x.op == "var")
    low, high = integral.args[2:]
    other = bind("integral", x, f, low, high)
    agree = both(body_defined(integral, x), eq(body_at(integral, x), f))
    ordered = TRUE if low is MINUS_INFINITY or high is INFINITY else ge(high, low)
    require(low is not INFINITY and high is not MINUS_INFINITY)
    condition = both(ordered, forall(x, between(x, low, high, strictly=True), agree))
    return Instance((other,), condition, equation(integral, other))
