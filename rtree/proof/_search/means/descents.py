"""Comparing means, sums, products and integrals by what stands inside them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from rtree.proof._core.algebra import canonical
from rtree.proof._core.rules import Goal, Step
from rtree.proof._core.terms import (
    INFINITE,
    ZERO,
    Term,
    coefficient,
    is_known,
    mul,
    parts,
    substitute,
)
from rtree.proof._search.means.forms import outermost
from rtree.proof._search.means.normal import multiplied_out
from rtree.proof._search.means.tactic import GUESS, LINEAR, SIDE, TERMWISE, follows, new_index
from rtree.proof._search.path import Path, Proves

Descent = Callable[[Proves, Goal, int], Step | None]


def _is_average(t: Term) -> bool:
    return t.op in ("mean", "sum", "integral")


def shape(t: Term) -> tuple[object, ...]:
    """What is given in a mean; the limits of a sum or an integral."""
    return t.op, t.args[1:] if t.op == "mean" else t.args[2:]


def _summands(claim: Term) -> list[Term]:
    return multiplied_out(claim.gap, lambda factor: not outermost(_is_average, factor))


def descents(claim: Term) -> Iterator[Descent]:
    if claim.op not in ("ge", "gt", "eq"):
        return
    for summand in parts(claim.gap, "add") if claim.op != "eq" else ():
        sizes = [f for f in parts(summand, "mul") if f.op == "abs" and outermost(_is_average, f)]
        if sizes and coefficient(summand)[0] < 0:
            yield partial(by_both_signs, size=sizes[0])
            break
    found = {f for summand in _summands(claim) for f in parts(summand, "mul") if _is_average(f)}
    ordered = sorted(found, key=lambda t: (t.op != "mean", len(t.args), t))
    for t in {shape(t): t for t in ordered}.values():
        if t.op == "mean" or not set(t.args[2:]) & set(INFINITE):
            yield partial(by_insides, like=t)


def by_both_signs(prover: Proves, goal: Goal, effort: int, size: Term) -> Step | None:
    """Bound what is inside an absolute value, and then its negative."""
    path = Path(prover, goal)
    cases = (substitute(goal.claim, {size: s * size.args[0]}, partly=True) for s in (1, -1))
    return path.close(GUESS) if all(path.have(case, effort) for case in cases) else None


def collect(claim: Term, like: Term) -> tuple[Term, list[Term]]:
    """The claim's gap as a rest, and coefficients each followed by a term of that shape."""
    rest, weights = ZERO, dict[Term, Term]()
    for summand in _summands(claim):
        factors = list(parts(summand, "mul"))
        t = next((f for f in factors if _is_average(f) and shape(f) == shape(like)), None)
        if t is None:
            rest += summand
        else:
            factors.remove(t)
            weights[t] = weights.get(t, ZERO) + mul(*factors)
    return rest, [each for t, c in sorted(weights.items()) for each in (c, t)]


def by_insides(prover: Proves, goal: Goal, effort: int, like: Term) -> Step | None:
    """Move the whole claim under one mean, sum or integral, and prove it at each point there."""
    op = goal.claim.op
    rest, weighted = collect(goal.claim, like)
    path, i = Path(prover, goal), new_index(goal)
    if like.op == "mean":
        movable = all(is_known(t, like.args[1:]) for t in (rest, *weighted[::2]))
        used = movable and path.use(LINEAR, op, rest, *weighted, depth=effort)
    else:
        length = like.args[3] - like.args[2] + int(like.op == "sum")
        if length is ZERO:
            return None
        ramp = -_share(rest, length) * i
        if like.op == "sum":
            used = path.use(TERMWISE, op, i, ramp, (), *weighted, depth=effort)
        else:
            args = (op, i, ramp, (False, False), (), *weighted)
            used = path.use("integrals keep order", *args, depth=effort)
    if not used:
        return None
    new = [fact for fact in path.goal.facts if fact not in goal.facts]
    proof = follows(path.goal, new[-1]) if new else None
    return path.finish(proof) or path.close(GUESS if effort == GUESS else SIDE) if new else None


def _share(rest: Term, length: Term) -> Term:
    """``rest / length``, cancelled if that makes it defined for an empty range too."""
    quotient = rest / length
    if quotient.size > 200 or outermost(_is_average, rest):
        return quotient
    reduced = canonical(quotient)
    powers = (f.args[1] for f in parts(reduced, "mul") if f.op == "pow")
    return quotient if any(e.op == "num" and e.value < 0 for e in powers) else reduced
