"""What it takes for a formula to be true, false or undefined at a point: the check of a witness."""

from __future__ import annotations

from collections.abc import Mapping

from rtree.proof._core.domain import between, decided, evaluated, holds
from rtree.proof._core.numbers import Point, Undefined, Unsure, precision, truth
from rtree.proof._core.rules import Goal
from rtree.proof._core.terms import (
    FALSE,
    INFINITE,
    TRUE,
    Term,
    bind,
    both,
    converges,
    either,
    negation,
    require,
    substitute,
    subterms,
    tidy,
)

Values = Mapping[Term, Term]


def is_conventional(f: Term) -> bool:
    """Whether ``f`` has a term that some conventions define where the checker does not."""
    return any(
        t.op in ("sum", "product", "integral", "binomial") for t in subterms(f, inside_binders=True)
    )


def evaluate(f: Term, point: Values) -> bool | None:
    """The truth of ``f`` at a point; Unsure unless both readings of reversed sums agree."""
    answer = truth(f, point, "empty")
    if is_conventional(f) and truth(f, point, "karr") is not answer:
        raise Unsure
    return answer


def goal_at(f: Term, point: Values) -> Goal:
    """If this goal is valid, ``f`` is defined and true at the point."""
    return Goal((), substitute(tidy(holds(f)), point))


def goal_undefined(f: Term, point: Values) -> Goal:
    """If this goal is valid, ``f`` is undefined at the point."""
    require(not is_conventional(f))
    return Goal((), negation(substitute(tidy(decided(f)), point)))


def goal_diverges(f: Term, point: Values, t: Term, piece: tuple[Term, Term] | None = None) -> Goal:
    """If this goal is valid, ``f`` is undefined at the point: its part ``t`` diverges there.

    For an integral, it is enough that it diverges over a piece of its range.
    """
    require(t in evaluated([f]) and t.op in ("sum", "integral"))
    t = substitute(tidy(t), point)
    inside = TRUE
    if piece is not None:
        require(t.op == "integral")
        a, b = t.args[2:]
        inside = either(_encloses(a, b, *piece), _encloses(b, a, *piece))
        t = bind("integral", t.args[0], t.args[1], *piece)
    return Goal((), both(holds(inside), holds(negation(converges(t)))))


def _encloses(low: Term, high: Term, *points: Term) -> Term:
    return both(
        *(
            TRUE if p in (low, high) else FALSE if p in INFINITE else between(p, low, high)
            for p in points
        )
    )


def is_real(value: Term) -> bool:
    with precision(512):
        try:
            Point({}).value(value)
        except (Undefined, Unsure):
            return False
    return not value.free
