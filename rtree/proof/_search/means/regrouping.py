"""Bringing sums, products and maxima into a form in which they can be compared."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator

from rtree.proof._core.algebra import canonical
from rtree.proof._core.rules import Goal, Step
from rtree.proof._core.terms import (
    INFINITE,
    ONE,
    Term,
    bind,
    exp,
    fresh,
    substitute,
    subterms,
)
from rtree.proof._search.means.forms import as_term, bounds, declared_names, outermost, unknowns
from rtree.proof._search.means.reasons import open_indices
from rtree.proof._search.means.rewriting import linearise
from rtree.proof._search.means.tactic import GUESS, Solves, closes, new_index
from rtree.proof._search.path import Path

_FEW = 8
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
    return list(dict.fromkeys([*(u.args[3] for u in members if u.args[3:]), *open_indices(claim)]))


def _moves(claim: Term) -> Iterator[Move]:
    iterated = outermost(_is_iterated, claim)
    for t, u in itertools.permutations(iterated, 2):
        (a, b), (c, d) = t.args[2:], u.args[2:]
        if t.op != u.op or declared_names(t.args[1]) != declared_names(u.args[1]):
            continue
        if t.args[1] is not u.args[1] and t < u:
            shifts = dict.fromkeys(s for s in (a - c, b - d) if s.op != "num" or s.value != 0)
            yield from (_law("shifting the index", t, shift) for shift in shifts)
            if (a, b) == (c, d) and claim.op == "eq":
                yield _law("reversing the index", t)
        if b is not d and not ((d - b).op == "num" and (d - b).value > 0):
            yield _law("splitting the range", t, d)
        if a is not c and not ((a - c).op == "num" and (a - c).value > 0):
            yield _law("splitting the range", t, c - 1)
    yield _write_out
    for t in iterated:
        yield from (
            _isolate(t, k) for k in _indices_outside(claim, t)[:3] if not t.has(k) or k is t.args[3]
        )
        if t.op == t.args[1].op == "sum":
            yield _law("exchanging two sums", t)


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
    path = Path(solver, goal)
    for t in maxima:
        for k in _indices_outside(goal.claim, t) or t.args[2:3]:
            path.use("a maximum is an upper bound", t, k, depth=GUESS)
    if path.goal != goal and (proof := solver.finish(path, effort)):
        return proof
    for t in maxima:
        x, path = fresh("term", goal.claim), Path(solver, goal)
        claim = substitute(goal.claim, {t: x}, partly=True)
        if path.use("a maximum is attained", t, x, claim, depth=effort):
            return path.finish(closes(path.goal, "immediate")) or solver.finish(path, effort)
    return None
