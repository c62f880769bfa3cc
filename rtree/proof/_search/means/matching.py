"""Values for a schema's variables that turn one of its terms into a given term."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from rtree.proof._core.algebra import polynomial_in
from rtree.proof._core.terms import BINDERS, Invalid, Term, substitute

_MAX_GUESSES = 6


def matches(pattern: Term, target: Term, variables: tuple[Term, ...]) -> Iterator[dict[Term, Term]]:
    """Each way of giving values to those of the variables that the pattern has."""
    own = [x for x in variables if pattern.has(x)]
    if not own or (pattern.op, pattern.value) != (target.op, target.value):
        return
    guesses: dict[Term, dict[Term, None]] = {x: {} for x in own}
    _guess(pattern, target, guesses, set())
    for values in itertools.product(*(list(guesses[x])[:_MAX_GUESSES] for x in own)):
        try:
            if substitute(pattern, dict(zip(own, values, strict=True))) is target:
                yield dict(zip(own, values, strict=True))
        except Invalid:
            continue


def _guess(
    pattern: Term, target: Term, guesses: dict[Term, dict[Term, None]], seen: set[tuple[Term, Term]]
) -> None:
    """Sums and products are sorted by their parts, so any part may stand against any other."""
    own = [x for x in guesses if pattern.has(x)]
    if not own or (pattern, target) in seen:
        return
    seen.add((pattern, target))
    if len(own) == 1 and pattern.size < 8 and target.sort == "n" and target.is_closed:
        line = polynomial_in(pattern, own[0]) if pattern.is_closed else None
        if line and len(line) == 2 and line[1].op == "num" and not target.random:
            guesses[own[0]][(target - line[0]) / line[1]] = None
    if (pattern.op, pattern.value) == (target.op, target.value):
        ours, theirs = (t.args[t.op in BINDERS :] for t in (pattern, target))
        loose = pattern.op in ("add", "mul")
        for pair in itertools.product(ours, theirs) if loose else zip(ours, theirs, strict=False):
            _guess(*pair, guesses, seen)
