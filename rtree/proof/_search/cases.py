"""Case splits, and simplifying the facts of a goal."""

from __future__ import annotations

from collections.abc import Iterator

from rtree.proof._core.algebra import canonical, polynomial_in
from rtree.proof._core.rules import Goal, Step
from rtree.proof._core.terms import (
    CHOICES,
    INFINITE,
    Term,
    both,
    branches,
    ge,
    gt,
    integer,
    mul,
    negation,
)
from rtree.proof._search.equations import (
    bound_in,
    bounds,
    connected,
    factorise,
    occurrences,
    variables,
)
from rtree.proof._search.lemmas import opaque_terms
from rtree.proof._search.method import Search
from rtree.proof._search.path import Path
from rtree.proof._search.sampling import plausible, samples, signs, verdict


def use_equations(path: Path) -> None:
    """Eliminate each variable that a fact gives a value."""
    for _ in range(12):
        solved = []
        for fact in (f for f in path.goal.facts if f.op == "eq"):
            top = mul(*(f**e for f, e in factorise(fact.gap)[1] if e > 0))
            for x in variables(fact):
                if (line := polynomial_in(top, x)) and len(line) == 2:
                    whole = integer(x) in path.goal.facts
                    solved.append((line[1].op != "num", whole, x, canonical(-line[0] / line[1])))
        for x in variables(path.goal.claim):
            below, above = bounds(path.goal.facts, x)
            solved += [
                (False, False, x, a.point) for a in below for b in above if a.point is b.point
            ]
        if not any(path.advance("substitute", x, v) for _, _, x, v in sorted(solved)):
            return


def _drop_redundant(path: Path) -> None:
    """Forget what the tightest constant bounds imply, so that like goals share their samples."""
    facts = path.goal.facts
    plain = [f for f in facts if f.op == "integer" and f.args[0].op == "var"]
    for x in variables(*facts):
        found = [(*b, f) for f in facts if (b := bound_in(f, x)) and b[1].point.op == "num"]
        for side in (1, -1):
            ranked = [
                (side * b.point.value, b.strict, -f.size, f) for s, b, f in found if s == side
            ]
            plain += [max(ranked)[-1]] if ranked else []

    linear = [f for f in facts if len(f.free) > 1 and all(bound_in(f, x) for x in variables(f))]

    def follows(f: Term) -> bool:
        if not f.free:
            return f.size < 5 and verdict(f, {}) is True
        if f.size > 40 or opaque_terms(f) or f in linear:
            return False
        about = tuple(p for p in (*plain, *linear) if p.free <= f.free)
        return bool(path.prover.prove(Goal(about, f), 0))

    path.keep(tuple(f for f in facts if f in plain or not follows(f)))


def project(path: Path) -> None:
    """Eliminate the variables that only the facts mention, where the facts merely bound them."""
    path.keep(connected(path.goal.facts, path.goal.claim.free))
    for x in variables(*path.goal.facts):
        goal = path.goal
        about = [f for f in goal.facts if f.has(x)]
        others = [f for f in about if not bound_in(f, x) and f.op not in ("integer", "ne")]
        if goal.claim.has(x) or any(len(f.free) > 1 for f in others):
            continue
        below, above = bounds(goal.facts, x)
        implied = [
            (gt if a.strict or b.strict else ge)(b.point, a.point) for a in below for b in above
        ]
        rest = tuple(f for f in goal.facts if f not in about)
        if len(implied) > 8 or (others and not plausible(Goal(rest, goal.claim).given(*implied))):
            continue
        if path.advance("have", both(*implied)):
            path.advance("forget", tuple(about))
    path.keep(connected(path.goal.facts, path.goal.claim.free))
    _drop_redundant(path)


def _split(prover: Search, goal: Goal, condition: Term, depth: int) -> Step | None:
    again = prover.at_depth(depth)
    return Path(prover, goal).cases(condition, again, again)


def _is_new(goal: Goal, condition: Term) -> bool:
    return (
        bool(condition.free)
        and condition not in goal.facts
        and negation(condition) not in goal.facts
    )


def split_condition(goal: Goal) -> Iterator[tuple[Term, set[bool | str | None]]]:
    """A condition whose cases remove a choice, a zero base, or an empty range from the goal."""
    conditions = [branches(t)[0] for t in occurrences(CHOICES, goal.claim)]
    for t in occurrences(("pow", "binomial", "integral"), goal.claim):
        if t.op == "pow" and t.args[1].op != "num":
            conditions += [gt(t.args[0], 0), ge(t.args[0], 0)]
        elif t.op == "binomial":
            conditions += [ge(t.args[1], 0), ge(*t.args)]
        elif t.op == "integral" and not set(t.args[2:]) & set(INFINITE):
            conditions.append(ge(*t.args[:1:-1]))
    conditions += [f.args[0] for f in goal.facts if f.op in ("or", "implies")]
    conditions += [branches(t)[0] for t in occurrences(CHOICES, *goal.facts)]
    for condition in conditions:
        while condition.op in ("and", "or") and (
            open_parts := [c for c in condition.args if _is_new(goal, c)]
        ):
            condition = open_parts[0]
        if _is_new(goal, condition) and condition.op not in ("and", "or", "forall", "implies"):
            seen = {verdict(condition, p) for p in samples(goal.facts, condition)}
            yield condition, seen


def by_cases(prover: Search, goal: Goal, depth: int) -> Step | None:
    for condition, seen in split_condition(goal):
        if seen >= {True, False} or not any(
            prover.shows(goal, c) for c in (condition, negation(condition))
        ):
            return _split(prover, goal, condition, depth)
    return None


def by_disjunct(prover: Search, goal: Goal, depth: int) -> Step | None:
    """Prove a disjunction by its most complex part, supposing that the others fail."""
    options = sorted(goal.claim.args, key=lambda f: (not plausible(goal.asking(f)), -f.size))
    for chosen in options[:2]:
        path = Path(prover, goal)
        if plausible(goal.asking(chosen)) and path.have(chosen, depth):
            return path.close()
        if path.advance("choose", chosen) and (proof := path.close(depth)):
            return proof
    return None


def by_sign(prover: Search, goal: Goal, depth: int) -> Step | None:
    """Prove that two sides differ, by showing which is larger."""
    gap = goal.claim.gap
    seen = signs(goal, gap)
    path = Path(prover, goal)
    if not seen >= {-1, 1}:
        return path.close() if path.have(gt(-gap if -1 in seen else gap, 0), depth) else None
    splits = [c for x in variables(gap) for c in (gt(x, 0), gt(x, 1)) if _is_new(goal, c)]
    return _split(prover, goal, splits[0], depth - 1) if splits else None
