"""The tangent line trick, for a sum of functions of one variable each under one constraint."""

from __future__ import annotations

from rtree.proof._core.calculus import derivative, smooth
from rtree.proof._core.rules import Goal, Step
from rtree.proof._core.terms import (
    FALSE,
    ONE,
    ZERO,
    Term,
    add,
    compare,
    fresh,
    ge,
    gt,
    log,
    mul,
    parts,
    substitute,
)
from rtree.proof._search import taylor
from rtree.proof._search.equations import variables, zeros
from rtree.proof._search.method import Search
from rtree.proof._search.moves import by_sum_of, past_the_domain
from rtree.proof._search.normal import normalise
from rtree.proof._search.path import Path
from rtree.proof._search.radicals import centre
from rtree.proof._search.sampling import plausible, signs, value


def _joint(goal: Goal) -> list[Term]:
    names = goal.claim.free
    return [f for f in goal.facts if f.op in ("eq", "ge") and len(names) > 1 and f.free == names]


def suits(goal: Goal) -> bool:
    return goal.claim.op in ("ge", "gt") and bool(_joint(goal))


def _separated(t: Term) -> dict[Term, Term] | None:
    """For each variable, the summands that have it, if no summand has two."""
    summands = parts(t, "add")
    if any(len(s.free) > 1 for s in summands) or any(smooth(t, x) is FALSE for x in variables(t)):
        return None
    return {x: add(*(s for s in summands if s.has(x))) for x in variables(t)}


def by_tangent_lines(prover: Search, goal: Goal, depth: int) -> Step | None:
    """Bound each function below by a multiple of its share of the constraint."""
    if not suits(goal):
        return None
    if (shares := _separated(goal.claim.gap)) is None:
        return _by_logarithms(prover, goal, depth)
    point = centre(goal)
    proofs: dict[Goal, Step | None] = {}
    for fact in _joint(goal):
        path = Path(prover, goal)
        if (constraint := _additive(path, fact)) is None:
            continue
        bounds = []
        for x, g in (_separated(constraint.gap) or {}).items():
            f = shares.get(x, ZERO)
            if value(slope := substitute(derivative(f, x) / derivative(g, x), {x: point})) is None:
                return None
            bounds.append(ge(f - slope * g, substitute(f - slope * g, {x: point})))
        if not all(_have_in_one_variable(prover, path, fact, b, depth, proofs) for b in bounds):
            continue
        rest = compare(goal.claim.op, goal.claim.gap - add(*(b.gap for b in bounds)), 0)
        if path.advance("have", rest, by=prover.from_facts((*goal.facts, constraint), 1)):
            return path.finish(by_sum_of(path.goal, *bounds, rest))
    return None


def _additive(path: Path, fact: Term) -> Term | None:
    """The constraint as one on a sum. That on a product becomes one on logarithms."""
    if _separated(fact.gap):
        return fact
    names = variables(fact)
    product = mul(*names)
    level = next((side for side in fact.args if not side.free), None)
    if level is None or product not in fact.args:
        return None
    logged = compare(
        fact.op, *(add(*map(log, names)) if side is product else log(side) for side in fact.args)
    )
    done = (
        path.use("log of a product", product, *(t for x in names for t in (ONE, x)))
        and path.use("log is increasing", product, level)
        and path.have(logged)
    )
    return logged if done else None


def _have_in_one_variable(
    prover: Search, path: Path, fact: Term, bound: Term, depth: int, proofs: dict[Goal, Step | None]
) -> bool:
    if len(bound.free) != 1:
        return path.have(bound, 1)
    (x,) = variables(bound)
    alone = substitute(fact.gap, {y: ZERO for y in variables(fact) if y is not x})
    for edge in zeros(alone, x):
        any(plausible(path.goal.asking(f)) and path.have(f) for f in (gt(edge, x), ge(edge, x)))
    own = tuple(f for f in path.goal.facts if f.free == bound.free)
    if not plausible(Goal(own, bound)):
        return False

    def main(part: Goal) -> Step | None:
        if part not in proofs:
            proofs[part] = taylor.by_subdivision(prover, part, 0) or prover.prove(part, depth)
        return proofs[part]

    def lean(side: Goal) -> Step | None:
        inner = Path(prover, side)
        inner.keep(own)
        inner.advance("name", (x, fresh("t", fact)))  # so that like functions share one proof
        normalise(inner, 1)
        return inner.finish(past_the_domain(prover, main)(inner.goal))

    return path.advance("have", bound, by=lean)


def _by_logarithms(prover: Search, goal: Goal, depth: int) -> Step | None:
    """For two products of functions of one variable each."""
    sides = goal.claim.args
    factors = [parts(side, "mul") for side in sides]
    if any(len(f.free) > 1 or signs(goal, f) != {1} for side in factors for f in side):
        return None
    path, logs = Path(prover, goal), []
    for side, own in zip(sides, factors, strict=True):
        weighted = [f.args[::-1] if f.op == "pow" else (ONE, f) for f in own]
        logs.append(add(*(e * log(b) for e, b in weighted)))
        if not path.use("log of a product", side, *(t for pair in weighted for t in pair)):
            return None
    logged = compare(goal.claim.op, *logs)

    def lean(side: Goal) -> Step | None:
        inner = Path(prover, side)
        inner.keep(goal.facts)
        main = past_the_domain(prover, lambda g: by_tangent_lines(prover, g, depth))
        return inner.finish(main(inner.goal))

    if not _separated(logged.gap) or not path.advance("have", logged, by=lean):
        return None
    return path.close() if path.use("log is increasing", *sides) else None
