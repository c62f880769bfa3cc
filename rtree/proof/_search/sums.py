"""Evaluating and comparing sums and products."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from rtree.proof._core.algebra import canonical, polynomial_in
from rtree.proof._core.domain import in_range
from rtree.proof._core.rules import Goal, Step, instance
from rtree.proof._core.terms import (
    HALF,
    INFINITE,
    INFINITY,
    ONE,
    ZERO,
    Invalid,
    Term,
    absolute,
    add,
    bind,
    binomial,
    body_at,
    compare,
    exp,
    fresh,
    gamma,
    ge,
    log,
    num,
    parts,
    substitute,
)
from rtree.proof._search.equations import occurrences
from rtree.proof._search.gosper import antidifference, antiquotient
from rtree.proof._search.hints import antiderivative
from rtree.proof._search.limits import find_limit
from rtree.proof._search.linear import by_fact, combination
from rtree.proof._search.method import Search
from rtree.proof._search.path import Path
from rtree.proof._search.sampling import plausible, signs

TERMWISE = "termwise comparison and telescoping"
_MAX_WRITTEN = 64


def opened(goal: Goal, t: Term) -> tuple[Term, Term, Goal]:
    """A fresh index, the term at it, and the goal inside the range."""
    i = fresh("i", t, goal.claim, *goal.facts)
    return i, body_at(t, i), goal.given(in_range(i, *t.args[2:]))


def _limit_signs(goal: Goal, t: Term, i: Term, f: Term) -> tuple[Term, ...] | None:
    if t.args[3] is not INFINITY:
        return ()
    found = find_limit(goal, f, i, INFINITY, -1)
    return found[1] if found else None


def evaluate(path: Path, t: Term, depth: int) -> bool:
    """Rewrite a sum or a product to a closed form."""
    return any(path.rewrite(law, *args, depth=depth) for law, args in _closed_forms(path.goal, t))


def _closed_forms(goal: Goal, t: Term) -> Iterator[tuple[str, tuple[object, ...]]]:
    low, high = t.args[2:]
    if (
        high is not INFINITY
        and (count := canonical(high - low + 1)).is_whole
        and count.value <= _MAX_WRITTEN
    ):
        yield "writing out the terms", (t, count)
    i, body, _ = opened(goal, t)
    if t.op == "product":
        if high is not INFINITY and (f := antiquotient(body, i)) is not None:
            yield "telescoping product", (t, i, f)
        return
    if (
        high is not INFINITY
        and low.is_whole
        and 0 <= low.value <= 2
        and (found := _binomial_form(body, i, high))
    ):
        yield "binomial theorem", (t, i, *found)
    if high is INFINITY:
        if body.op == "pow" and body.args[0] is i and body.args[1].is_whole and low is ONE:
            yield "Euler's sum of even powers", (-int(body.args[1].value.p),)
        yield from _power_series(t, i, body)
    if (f := antidifference(body, i)) is not None and (
        assumed := _limit_signs(goal, t, i, f)
    ) is not None:
        yield (
            ("telescoping series", (t, i, f, assumed))
            if high is INFINITY
            else (TERMWISE, ("eq", i, f, (), ONE, t))
        )


def _geometric_part(factors: list[Term], i: Term, n: Term) -> tuple[Term, Term, list[Term]] | None:
    """Read a product as a**i * b**(n - i) * (a polynomial in i); give a, b and its coefficients."""
    a = b = rest = ONE
    for factor in factors:
        outer = ONE
        if factor.op == "pow" and factor.args[1].is_whole:
            factor, outer = factor.args
        base, exponent = (
            factor.args
            if factor.op == "pow"
            else (exp(1), factor.args[0])
            if factor.op == "exp"
            else (factor, ONE)
        )
        if not exponent.has(i):
            rest *= factor**outer
            continue
        line = polynomial_in(exponent * outer, i)
        if base.has(i) or line is None or len(line) != 2:
            return None
        raised = (lambda e: exp(e)) if factor.op == "exp" else (lambda e, base=base: base**e)
        if n is not ZERO and not canonical(line[0] + line[1] * n).free & n.free and n.free:
            b, rest = b * raised(-line[1]), rest * raised(canonical(line[0] + line[1] * n))
        elif n is not ZERO and n.op == "num" and canonical(line[0] + line[1] * n) is ZERO:
            b *= raised(-line[1])
        else:
            a, rest = a * raised(line[1]), rest * raised(line[0])
    if polynomial_in(rest, i) is None:
        return None
    weights = []
    for j in range(len(polynomial_in(rest, i) or [])):  # Newton's forward differences
        weights.append(canonical(substitute(rest, {i: ZERO})))
        rest = canonical((substitute(rest, {i: i + 1}) - rest) / (j + 1))
    return a, b, weights


def _binomial_form(body: Term, i: Term, n: Term) -> tuple[Term, ...] | None:
    factors = list(parts(body, "mul"))
    chosen = next((f for f in factors if f in (binomial(n, i), binomial(n, n - i))), None)
    found = _geometric_part([f for f in factors if f is not chosen], i, n) if chosen else None
    return (*found[:2], *found[2]) if found else None


def _power_series(t: Term, i: Term, body: Term) -> Iterator[tuple[str, tuple[object, ...]]]:
    for kind, divisor in (("exp", gamma(i + 1)), ("log", i)):
        if found := _geometric_part(list(parts(body * divisor, "mul")), i, ZERO):
            yield "power series", (t, i, kind, found[0], *found[2])


def align(path: Path, terms: list[Term]) -> bool:
    """Split sums and products whose ranges differ by a few terms."""
    iterated = [t for t in terms if t.op in ("sum", "product")]
    for t, u in permutations(iterated, 2):
        if t.op != u.op or t.args[1] is not u.args[1]:
            continue
        finite = INFINITY not in (t.args[3], u.args[3])
        if (
            finite
            and _few(t.args[3] - u.args[3])
            and path.rewrite("splitting the range", t, u.args[3])
        ):
            return True
        if _few(u.args[2] - t.args[2]) and path.rewrite("splitting the range", t, u.args[2] - 1):
            return True
    return False


def _few(count: Term) -> bool:
    return count.is_whole and 0 < count.value <= _MAX_WRITTEN


def converges(prover: Search, goal: Goal, t: Term, depth: int) -> Step | None:
    """Show that a series converges, or diverges, whichever the goal claims."""
    for law, args in _convergence_tests(goal, t):
        path = Path(prover, goal)
        if path.use(law, *args, depth=max(depth, 5)) and (proof := path.close()):
            return proof
    return None


def _convergence_tests(goal: Goal, t: Term) -> Iterator[tuple[str, tuple[object, ...]]]:
    i, body, _ = opened(goal, t)
    convergent = goal.claim.op == "converges"
    starts = (t.args[2] + 2, t.args[2] + 30)
    if convergent:
        yield from _closed_forms(goal, t)
        rises = [-1000 / i, -1000 / i**HALF]
    else:
        yield "terms that do not tend to zero", (t, i, num(1, 1000), starts[0])
        rises = [log(i) / 1000, -log(i) / 1000]
    if (f := antiderivative(body, i)) is not None:
        rises.insert(0, substitute(f, {i: i - 1}) if convergent else f)
    for f in rises:
        found = find_limit(goal, f, i, INFINITY, -1)
        for start in starts if found and (found[0] in INFINITE) != convergent else ():
            step = substitute(f, {i: i + 1}) - f
            bound = ge(step, absolute(body)) if convergent else ge(absolute(body), absolute(step))
            if found and plausible(goal.given(in_range(i, start, INFINITY)).asking(bound)):
                yield "comparison test for series", (t, i, f, start, found[1])


def add_sign(path: Path, t: Term) -> None:
    i, body, inside = opened(path.goal, t)
    seen = signs(inside, body)
    if seen >= {-1, 1}:
        return
    for op in ("ge",) if 0 in seen else ("gt", "ge"):
        if t.op == "product":
            if path.use("products keep order", op, i, t, ZERO):
                return
        elif path.use(TERMWISE, op, i, ZERO, (), -ONE if -1 in seen else ONE, t):
            return


def by_terms(prover: Search, goal: Goal, depth: int) -> Step | None:
    """Compare the summands of a claim with the terms of a telescoping sum."""
    if (found := combination(goal.claim.gap, "sum")) is None:
        return None
    weighted, rest = found
    t, op = weighted[1], goal.claim.op
    i, _, inside = opened(goal, t)
    body = add(*(c * body_at(u, i) for c, u in zip(weighted[::2], weighted[1::2], strict=True)))
    for f in _telescopes(t, i, body, rest, op):
        if (assumed := _limit_signs(goal, t, i, f)) is None:
            continue
        for relation in dict.fromkeys(("ge" if op == "gt" else op, op)):
            args = (relation, i, f, assumed, *weighted)
            try:
                total = instance(TERMWISE, args).conclusion.args[1]
            except Invalid:
                continue
            left = compare("ge" if relation == "gt" else op, total + rest, 0)
            each = compare(relation, body, substitute(f, {i: i + 1}) - f)
            if not (plausible(goal.asking(left)) and plausible(inside.asking(each))):
                continue
            path = Path(prover, goal)
            if (
                path.use(TERMWISE, *args, depth=depth - 1)
                and path.have(left, depth - 1)
                and (proof := path.close())
            ):
                return proof
    return None


def _telescopes(t: Term, i: Term, body: Term, rest: Term, op: str) -> Iterator[Term]:
    low, high = t.args[2:]
    yield ZERO
    if high is not INFINITY:
        for n in (u for u in parts(high, "add") if u.op == "var" and not low.has(u)):
            yield -substitute(rest, {n: i - 1 - (high - n)})
        yield -rest * i / (high - low + 1)
    if op == "eq":
        return
    if (f := antiderivative(body, i)) is not None:
        for shift in (ZERO, ONE, HALF):
            yield substitute(f, {i: i - shift})
        yield f - body / 2
    if occurrences(("gamma", "pow", "exp"), body):  # a tail that falls at least geometrically
        for ratio in (HALF, num(9, 10)):
            yield -body / (1 - ratio)


def by_products(prover: Search, goal: Goal, depth: int) -> Step | None:
    """Compare two products factor by factor, or turn a product into a sum of logarithms."""
    products = occurrences(("product",), goal.claim)
    for larger, smaller in permutations(products, 2):
        i, _, _ = opened(goal, larger)
        for op in ("eq", "ge"):
            path = Path(prover, goal)
            if (
                larger.args[2:] == smaller.args[2:]
                and path.use("products keep order", op, i, larger, smaller, depth=depth - 1)
                and (proof := path.close())
            ):
                return proof
    path = Path(prover, goal)
    changed = [path.rewrite("product of positive factors", t, opened(goal, t)[0]) for t in products]
    return path.close(depth - 1) if any(changed) else None


def by_ranges(prover: Search, goal: Goal, depth: int) -> Step | None:
    """Bring two sums or products to one range, by splitting, shifting or reversing."""
    iterated = occurrences(("sum", "product"), goal.claim)
    moves: list[tuple[str, tuple[Term, ...]]] = []
    for t, u in permutations(iterated, 2):
        (a, b), (c, d) = t.args[2:], u.args[2:]
        if t.op != u.op:
            continue
        if a is c and b is not d and d is not INFINITY:
            moves.append(("splitting the range", (t, d)))
        elif b is d and a is not c:
            moves.append(("splitting the range", (t, c - 1)))
        elif INFINITY not in (b, d) and a is not c and canonical(b - a - d + c) is ZERO and t < u:
            moves.append(("shifting the index", (t, a - c)))
        elif (a, b) == (c, d) and t < u and goal.claim.op == "eq":
            moves.append(("reversing the index", (t,)))
    for law, args in moves:
        path = Path(prover, goal)
        if path.rewrite(law, *args) and (proof := path.close(depth - 1)):
            return proof
    return None


def by_tilting(prover: Search, goal: Goal, depth: int) -> Step | None:
    """Chernoff's method for the lower tail of a binomial sum: weight term i by w**(i - d)."""
    for t in occurrences(("sum",), goal.claim):
        i, body, _ = opened(goal, t)
        low, d = t.args[2:]
        n = next((b.args[0] for b in occurrences(("binomial",), body) if b.args[1] is i), None)
        if (
            low is not ZERO
            or d is INFINITY
            or n is None
            or n.has(i)
            or n is d
            or not (form := _binomial_form(body, i, n))
            or len(form) != 3
        ):
            continue
        a, b, scale = form
        for w in (d * b / (n * a), d * b / ((n - d) * a)):
            bound = scale * (a * w + b) ** n / w**d
            if not plausible(goal.asking(substitute(goal.claim, {t: bound}))):
                continue
            whole, head, tail = (
                bind("sum", i, body * w**i, *ends) for ends in ((ZERO, n), (ZERO, d), (d + 1, n))
            )
            path = Path(prover, goal)
            if (
                path.use(TERMWISE, "ge", i, ZERO, (), w**-d, head, -ONE, t, depth=4)
                and path.use(TERMWISE, "ge", i, ZERO, (), ONE, tail, depth=1)
                and path.use("splitting the range", whole, d, depth=1)
                and path.use("binomial theorem", whole, i, a * w, b, scale, depth=2)
                and path.have(ge(bound, t), 1)
            ):
                path.keep((*goal.facts, ge(bound, t)))
                if proof := path.finish(by_fact(prover, path.goal, depth, (ge(bound, t),))):
                    return proof
    return None


def by_full_series(prover: Search, goal: Goal, depth: int) -> Step | None:
    """Write a partial sum as its series, where that has a closed form, less the tail."""
    for t in occurrences(("sum",), goal.claim) if goal.claim.op != "eq" else ():
        i, body, _ = opened(goal, t)
        if t.args[3] is INFINITY or not t.args[3].free:
            continue
        whole = bind("sum", i, body, t.args[2], INFINITY)
        for law, args in _closed_forms(goal, whole):
            path = Path(prover, goal)
            if path.use(law, *args, depth=2) and path.use("splitting the range", whole, t.args[3]):
                total, split = path.goal.facts[-2:]
                tail = split.args[1] - t
                if path.advance("substitute", t, total.args[1] - tail):
                    add_sign(path, tail)
                    return path.close() or path.finish(by_terms(prover, path.goal, depth))
    return None


def by_first_terms(prover: Search, goal: Goal, depth: int) -> Step | None:
    """Write out the first terms of a sum, so that a bound on its tail is tight enough."""
    if (
        goal.claim.op == "eq"
        or (found := combination(goal.claim.gap, "sum")) is None
        or len(found[0]) != 2
    ):
        return None
    t = found[0][1]
    low, high = t.args[2:]
    for count in (1, 3, 12) if low.is_whole else ():

        def long(case: Goal, middle: Term = low + count - 1) -> Step | None:
            path = Path(prover, case)
            head = bind("sum", t.args[0], t.args[1], low, middle)
            if path.rewrite("splitting the range", t, middle) and path.rewrite(
                "writing out the terms", head, middle - low + 1
            ):
                return path.finish(by_terms(prover, path.goal, depth))
            return None

        if high is INFINITY or prover.shows(goal, ge(high, low + count - 1)):
            proof = long(goal)
        else:
            proof = Path(prover, goal).cases(
                ge(high, low + count - 1), long, prover.at_depth(depth - 1)
            )
        if proof:
            return proof
    return None
