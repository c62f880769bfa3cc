"""Bringing sums, products and maxima into a form in which they can be compared."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator

from rtree.proof._core.algebra import canonical
from rtree.proof._core.rules import Goal, Step
from rtree.proof._core.terms import (
    INFINITE,
    ONE,
    ZERO,
    Term,
    bind,
    body_at,
    exp,
    fresh,
    implies,
    mean,
    substitute,
    subterms,
)
from rtree.proof._search.means.descents import by_insides
from rtree.proof._search.means.forms import as_term, bounds, declared_names, outermost, unknowns
from rtree.proof._search.means.reasons import open_indices
from rtree.proof._search.means.rewriting import equate, linearise
from rtree.proof._search.means.tactic import GUESS, SIDE, Solves, closes, new_index
from rtree.proof._search.path import Path

_FEW = 8
_COMMUTES = {
    "sum": "a mean commutes with a finite sum",
    "product": "the mean of a product of independent factors",
}
Move = Callable[[Path], bool]


def _is_iterated(t: Term) -> bool:
    return t.op in ("sum", "product") and t.args[3] not in INFINITE


def _write_out(path: Path) -> bool:
    """Write out each sum and product of a few terms."""
    changed = False
    for t in outermost(_is_iterated, path.goal.claim):
        count = t.args[3] - t.args[2] + 1
        if count.is_whole and 0 <= count.value <= _FEW:
            changed |= path.rewrite("writing out the terms", t, count)
    return changed


def _law(name: str, *args: Term) -> Move:
    return lambda path: path.rewrite(name, *args)


def _isolate(t: Term, k: Term) -> Move:
    head = bind(t.op, t.args[0], t.args[1], t.args[2], k)
    split = "splitting the range"
    return lambda path: (
        (k is t.args[3] or path.rewrite(split, t, k)) and path.rewrite(split, head, k - 1)
    )


def _indices_outside(claim: Term, t: Term) -> list[Term]:
    """The indices at which the claim speaks of a family of ``t``, outside it."""
    names = declared_names(t)
    others = [
        u for u in unknowns(claim) if u is not t and u.op not in ("sum", "product", "maximum")
    ]
    members = (u for u in subterms(*others) if u.op == "random" and u.value in names)
    return list(dict.fromkeys(u.args[3] for u in members if u.args[3:])) or (
        [] if names else open_indices(claim)
    )


def _moves(claim: Term) -> Iterator[Move]:
    iterated = outermost(_is_iterated, claim)
    for t in iterated:
        if t.op == t.args[1].op == "sum" and any(
            u.args[2:] == t.args[1].args[2:] for u in iterated if u is not t
        ):
            yield _law("exchanging two sums", t)
    for t, u in itertools.permutations(iterated, 2):
        (a, b), (c, d) = t.args[2:], u.args[2:]
        if t.op != u.op or declared_names(t.args[1]) != declared_names(u.args[1]):
            continue
        i = fresh("i", t, u)
        for shift in dict.fromkeys((a - c, b - d)) if t < u and t.args[1] is not u.args[1] else ():
            if shift is not ZERO and (a - c is b - d or body_at(t, i + shift) is body_at(u, i)):
                yield _law("shifting the index", t, shift)
        if t < u and not a.random and not b.random and body_at(t, a + b - i) is body_at(u, i):
            yield _law("reversing the index", t)
        if b is not d and not ((d - b).op == "num" and (d - b).value > 0):
            yield _law("splitting the range", t, d)
        if a is not c and not ((a - c).op == "num" and (a - c).value > 0):
            yield _law("splitting the range", t, c - 1)
    yield _write_out
    for t in iterated:
        yield from (
            _isolate(t, k)
            for k in _indices_outside(claim, t)[:3]
            if k is t.args[3] or not t.free & k.free
        )


def by_ranges(solver: Solves, goal: Goal, effort: int) -> Step | None:
    """Split, shift, reverse or exchange sums and products, as they stand or in normal form."""
    seen = set()
    for linear in (False, True):
        start = Path(solver, goal)
        if linear:
            linearise(start, facts=False)
        if start.goal.claim in seen:
            continue
        seen.add(start.goal.claim)
        for move in itertools.islice(_moves(start.goal.claim), _FEW):
            path = Path(solver, start.goal)
            if move(path):
                _write_out(path)
                if proof := path.close(effort):
                    return start.finish(proof)
    return None


def by_factors_of_products(solver: Solves, goal: Goal, effort: int) -> Step | None:
    """Compare a product with another, or with a power, factor by factor."""
    products = outermost(lambda t: t.op == "product" and _is_iterated(t), goal.claim)
    i = new_index(goal)
    ops = ("eq",) if goal.claim.op == "eq" else ("ge",)
    pairs = [(t, u) for t, u in itertools.permutations(products, 2) if t.args[2:] == u.args[2:]]
    for t in products:
        for c in _common_factors(goal.claim, t):
            constant = bind("product", i, c, *t.args[2:])
            pairs += [(constant, t), (t, constant)]
    for op, (larger, smaller) in itertools.product(ops, pairs):
        path = Path(solver, goal)
        if path.use("products keep order", op, i, larger, smaller, depth=effort):
            for t in (larger, smaller):
                if not t.args[1].has(t.args[0]):
                    path.rewrite("a product of equal factors", t)
            if proof := solver.finish(path, effort):
                return proof
    path = Path(solver, goal)
    changed = [path.rewrite("product of positive factors", t, i, depth=GUESS) for t in products]
    return path.close(effort) if any(changed) else None


def _common_factors(claim: Term, t: Term) -> list[Term]:
    length = t.args[3] - t.args[2] + 1
    outside = [
        u for u in subterms(claim) if u.op in ("pow", "exp") and u.args[-1].free & length.free
    ]
    found = [
        exp(share) if u.op == "exp" else u.args[0] ** share
        for u in outside
        if not (share := canonical(u.args[-1] / length)).free & length.free
    ]
    return found or [as_term(bounds(t.args[1])[1]) or ONE]


def by_maximum(solver: Solves, goal: Goal, effort: int) -> Step | None:
    """A maximum is at least each of its terms, and is one of them."""
    maxima = outermost(lambda t: t.op == "maximum", goal.claim)
    if not maxima:
        return None
    attained = [f for f in goal.facts if f.op == "eq" and f.args[1] in maxima]
    path = Path(solver, goal)
    for t in maxima:
        indices = [k for f in (goal.claim, *attained) for k in _indices_outside(f, t)]
        for k in dict.fromkeys(indices or t.args[2:3]):
            path.use("a maximum is an upper bound", t, k, depth=GUESS)
    if path.goal != goal and (proof := solver.finish(path, effort)):
        return proof
    for t in (t for t in maxima if all(f.args[1] is not t for f in attained)):
        x, path = fresh("term", goal.claim), Path(solver, goal)
        # With a second maximum the first must stay in sight, as a bound on the other's term.
        keeps = len(maxima) > 1
        f = (
            implies(Term("eq", (x, t)), goal.claim)
            if keeps
            else substitute(goal.claim, {t: x}, partly=True)
        )
        if path.use("a maximum is attained", t, x, f, depth=effort):
            return path.finish(closes(path.goal, "immediate")) or solver.finish(path, effort)
    return None


def by_gathering(solver: Solves, goal: Goal, effort: int) -> Step | None:
    """Write a sum or product of means as one mean, to compare it with another mean."""
    path = Path(solver, goal)
    for t in outermost(lambda u: u.op == "mean" or _is_iterated(u), goal.claim):
        if _is_iterated(t) and t.args[1].op == "mean":
            body, *given = t.args[1].args
            inside = mean(bind(t.op, t.args[0], body, *t.args[2:]), *given)
            if inside.is_closed:
                equate(path, t, inside, _COMMUTES[t.op], inside, by=lambda g: solver.prove(g, SIDE))
    means = outermost(lambda u: u.op == "mean", path.goal.claim)
    if path.goal == goal or len(means) < 2:
        return None
    return path.finish(by_insides(solver, path.goal, effort, means[-1]))
