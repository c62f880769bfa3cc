"""Adding to a goal what its unknowns' forms guarantee, such as 0 <= P(A) <= 1."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from rtree.proof._core.rules import Goal
from rtree.proof._core.terms import (
    ONE,
    ZERO,
    Term,
    absolute,
    bind,
    body_at,
    fresh,
    ge,
    is_known,
    num,
    substitute,
    subterms,
    var,
)
from rtree.proof._search.means.forms import as_term, bounds, is_whole, unknowns
from rtree.proof._search.means.normal import is_finite_sum
from rtree.proof._search.means.reasons import open_indices
from rtree.proof._search.means.tactic import GUESS, LINEAR, TERMWISE, Notes, new_index
from rtree.proof._search.path import Path

_SMALL = num(1, 10**9)


def add_declared(path: Path, *formulas: Term) -> None:
    pending = unknowns(*formulas)
    for t in pending:
        if t.op in ("random", "apply"):
            path.use("the declared range", t, depth=GUESS)
            pending += [u for u in unknowns(*t.args[1:3]) if u not in pending]
        elif t.op == "maximum":
            for i in open_indices(formulas[0]):
                path.use("a maximum is an upper bound", t, i, depth=GUESS)


def add_averaged(path: Path, notes: Notes, *formulas: Term) -> None:
    for t in unknowns(*formulas):
        if t not in notes.bounding:  # else its own side conditions would ask for its range again
            notes.bounding.add(t)
            try:
                _add_range(path, t)
            finally:
                notes.bounding.discard(t)


def _add_range(path: Path, t: Term) -> None:
    if t.op == "mean":
        for side, end in _ends(t.args[0], t.args[1:]):
            path.use(LINEAR, "ge", -side * end, side, t, depth=GUESS)
    elif is_finite_sum(t):
        i = new_index(path.goal)
        for side, end in _ends(body_at(t, i), None):
            if not end.has(i) and (end is ZERO or not t.args[1].height):
                path.use(TERMWISE, "ge", i, side * end * i, (), side, t, depth=GUESS)
    elif t.op == "product" and bounds(t)[0] >= 0:
        path.use("products keep order", "ge", new_index(path.goal), t, ZERO, depth=GUESS)
        if bounds(t)[1] <= 1:
            ones = bind("product", i := new_index(path.goal), ONE, *t.args[2:])
            if path.use("products keep order", "ge", i, ones, t, depth=GUESS):
                path.rewrite("a product of equal factors", ones)
    elif t.op == "maximum":
        x = new_index(path.goal)
        for side, end in _ends(body_at(t, x), None):
            if not end.has(x):
                path.use("a maximum is attained", t, x, ge(side * x, side * end), depth=GUESS)
    if t.op in ("sum", "product", "maximum") and is_whole(t):
        path.use("sums and products of integers", t, depth=GUESS)


def _ends(t: Term, given: tuple[Term, ...] | None) -> list[tuple[Term, Term]]:
    """(1, a lower bound) and (-1, an upper bound), where there are any."""
    ends = list(map(as_term, bounds(t)))
    if t.op == "random" and all(given is None or is_known(end, given) for end in t.args[1:3]):
        ends = list(t.args[1:3])
    return [(side, end) for side, end in zip((ONE, -ONE), ends, strict=True) if end is not None]


def margins(goal: Goal) -> Iterator[Term]:
    """Guesses at how far the terms of a claim "for some margin ..." keep from their poles."""
    margin = fresh("margin", goal.claim)
    inside = subterms(body_at(goal.claim.args[0], margin), inside_binders=True)
    sizes = [f.args[0] for f in inside if f.op == "ge" and f.args[1] is margin]
    least = min((bounds(size)[0] for size in sizes), default=0)
    yield (least > 0 and as_term(least)) or ONE
    corners = sorted({absolute(c) for size in sizes for c in _corners(size)} - {ZERO})
    stated = [
        side
        for schema in goal.standing
        if schema.conclusion.random and not schema.every
        for f in subterms(schema.conclusion)
        if f.op in ("ge", "gt")
        for side in f.args
        if not side.random and side.op != "num"
    ]
    yield _SMALL
    for guesses in (corners, stated):
        if guesses:
            smallest = ONE
            for guess in guesses[:8]:
                smallest = Term("min", (smallest, absolute(guess)))
            yield _SMALL * smallest


def _corners(t: Term) -> Iterator[Term]:
    t = substitute(t, {var(name): ONE for name in t.free if name.startswith("#")})
    random = [u for u in unknowns(t) if u.random][:3]
    for ends in itertools.product(*([end for _, end in _ends(u, ())] for u in random)):
        corner = substitute(t, dict(zip(random, ends, strict=True)), partly=True)
        if not corner.random:
            yield corner
