"""Working out a mean over a sample: by independence, equal laws and equations, at any depth."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from functools import partial

from rtree.proof._core.algebra import polynomial_in
from rtree.proof._core.domain import in_range
from rtree.proof._core.rules import Goal, Step
from rtree.proof._core.terms import (
    INFINITE,
    JOINT,
    ONE,
    ZERO,
    Term,
    bind,
    body_at,
    eq,
    exp,
    fresh,
    ite,
    mean,
    mul,
    ne,
    parts,
    substitute,
    subterms,
)
from rtree.proof._search.means.forms import declared_names, is_whole, outermost, unknowns, visible
from rtree.proof._search.means.joint import Part, hypotheses, support
from rtree.proof._search.means.normal import (
    is_event,
    is_finite_sum,
    multiplied_out,
    normal,
    spread_sum,
    total,
)
from rtree.proof._search.means.reasons import open_indices
from rtree.proof._search.means.rewriting import (
    by_identity,
    by_normal_form,
    equate,
    linearise,
    negated,
    replace,
)
from rtree.proof._search.means.tactic import (
    GUESS,
    LINEAR,
    SIDE,
    TERMWISE,
    Solves,
    closes,
    new_index,
)
from rtree.proof._search.path import Path

_MAX_STEPS = 60


def _is_compound(t: Term) -> bool:
    return t.op in ("mean", "sum", "product")


def _is_constant_compound(t: Term) -> bool:
    return _is_compound(t) and not t.random


def by_working_out(solver: Solves, goal: Goal, effort: int) -> Step | None:
    """Simplify the claim, and the facts about the same variables, and compare what is left."""
    offered = solver.offers(goal)
    deep = any(schema.every for schema in goal.standing)
    if not (deep or any(o.formula.op in JOINT for o in offered) or _has_diagonal(goal.claim)):
        return None
    path = Path(solver, goal)
    names = declared_names(goal.claim)
    related = [
        offer
        for offer in offered
        if offer.formula.op in ("eq", "ge", "gt") and declared_names(offer.formula) & names
    ]
    _simplify(solver, path)
    if proof := by_identity(solver, path.goal):
        return path.finish(proof)
    solver.gather(path, related)
    _simplify(solver, path, facts=True)
    return solver.finish(path, effort) if path.goal.claim is not goal.claim or related else None


def _has_diagonal(t: Term) -> bool:
    inside = subterms(t, inside_binders=True)
    return any(is_event(u) and u.args[0].op in ("eq", "ne") and not u.is_closed for u in inside)


def _simplify(solver: Solves, path: Path, *, facts: bool = False) -> None:
    tried: set[Term] = set()
    for _ in range(_MAX_STEPS):
        linearise(path, facts=facts)
        formulas = (path.goal.claim, *(path.goal.facts if facts else ()))
        for t in _compounds(*formulas):
            if t not in tried:
                tried.add(t)
                if _step(solver, path, t, equations=not facts):
                    break
        else:
            return


def _compounds(*formulas: Term) -> list[Term]:
    """Those in sight, and then the constants inside means, which can be replaced from outside."""
    in_sight = outermost(_is_compound, *formulas)[::-1]
    bodies = [t.args[0] for t in in_sight if t.op == "mean"]
    return in_sight + outermost(_is_constant_compound, *bodies)


def _simplified(solver: Solves, goal: Goal, t: Term) -> Term:
    """What simplifying makes of ``t``."""
    result = fresh("result", t, *goal.facts)
    path = Path(solver, goal.asking(Term("eq", (t, result))))
    _simplify(solver, path)
    return path.goal.claim.args[0]


def _alike_when_simplified(solver: Solves, goal: Goal) -> Step | None:
    path = Path(solver, goal)
    if not closes(goal, "identity"):
        _simplify(solver, path)
    return path.finish(by_identity(solver, path.goal))


def _step(solver: Solves, path: Path, t: Term, equations: bool) -> bool:
    if t.op == "mean":
        return (
            (equations and _by_equation(solver, path, t))
            or _by_independence(solver, path, t)
            or _by_equal_laws(solver, path, t)
            or _off_the_diagonal(solver, path, t)
            or _by_two_values(solver, path, t)
        )
    if t.args[3] in INFINITE:
        return False
    return _inside(solver, path, t) or (_sift(path, t) if t.op == "sum" else _constant(path, t))


def _by_equation(solver: Solves, path: Path, t: Term) -> bool:
    """Only a schema for every index is used here, since the others cannot reach inside a sum."""
    for offer in solver.offers(path.goal.asking(Term("eq", (t, ZERO)))):
        f = offer.formula
        general = offer.step is not None and offer.step.rule == "recall" and offer.step.args[1:]
        rewrites = general and f.op == "eq" and f.args[0] is t and t not in subterms(f.args[1])
        if rewrites and f in solver.gather(path, [offer]):
            return path.advance("substitute", t, f.args[1])
    return False


def _by_independence(solver: Solves, path: Path, t: Term) -> bool:
    body, given = t.args[0], t.args[1:]
    for fact in (offer.formula for offer in hypotheses(solver, path.goal, "independent")):
        for dropped in dict.fromkeys([given, *((g,) for g in given)] if given else []):
            kept = tuple(g for g in given if g not in dropped)
            ours, theirs = (support(u, fact, kept) for u in (body, Term("block", dropped)))
            apart = ours and theirs and not ours & theirs
            if apart and path.rewrite("independent information is no help", t, *dropped):
                return True
        if body.op == "product" and path.rewrite("the mean of a product of independent factors", t):
            return True
        for first, rest in _splits(body, fact, given):
            if path.rewrite(
                "means of independent factors multiply", mean(first, *given), mean(rest, *given)
            ):
                return True
        if len(support(body, fact, given) or ()) > 0 and _as_product(solver, path, t, fact):
            return True
    return False


def _splits(body: Term, fact: Term, given: tuple[Term, ...]) -> Iterator[tuple[Term, Term]]:
    """The factors in two groups that have no block in common."""
    factors = parts(body, "mul")
    supports = [support(factor, fact, given) for factor in factors]
    if None in supports or len(factors) < 2:
        return
    groups: list[tuple[frozenset[Part], Term]] = []
    for used, factor in zip(supports, factors, strict=True):
        used = used or frozenset()
        meeting = [group for group in groups if group[0] & used]
        groups = [group for group in groups if group not in meeting]
        groups.append((used.union(*(g[0] for g in meeting)), mul(factor, *(g[1] for g in meeting))))
    for _, first in groups if len(groups) > 2 else groups[1:]:
        yield first, mul(*(other for _, other in groups if other is not first))


def _as_product(solver: Solves, path: Path, t: Term, fact: Term) -> bool:
    """Write the exponential of a sum as a product, whose factors may be independent."""
    body = t.args[0]
    factor = next(
        (f for f in parts(body, "mul") if f.op in ("exp", "pow") and f.args[-1].random), None
    )
    if factor is None or (factor.op == "pow" and factor.args[0].random):
        return False
    exponent = factor.args[-1]
    groups: dict[object, Term] = {}
    for summand in multiplied_out(exponent, lambda u: not u.random):
        key = support(summand, fact, t.args[1:])
        groups[key] = groups.get(key, ZERO) + summand
    pieces = [_raised(factor, each) for each in groups.values()]
    if (split := body / factor * mul(*pieces)) is body:
        return False
    new = mean(split, *t.args[1:])
    by = partial(_product_is_exponential, solver)
    return equate(path, t, new, LINEAR, "eq", ZERO, ONE, t, -ONE, new, by=by)


def _raised(like: Term, exponent: Term) -> Term:
    s = next(filter(is_finite_sum, parts(exponent, "mul")), None)
    if like.op == "pow" or s is None or (exponent / s).random:
        return like.args[0] ** exponent if like.op == "pow" else exp(exponent)
    i = fresh("j", exponent)
    return bind("product", i, exp(exponent / s * body_at(s, i)), *s.args[2:])


def _product_is_exponential(solver: Solves, goal: Goal) -> Step | None:
    path = Path(solver, goal)
    for t in visible("product", goal.claim):
        path.rewrite("product of positive factors", t, new_index(path.goal))
    linearise(path, facts=False)
    return path.finish(closes(path.goal, "identity")) or solver.finish(path, SIDE)


def _by_equal_laws(solver: Solves, path: Path, t: Term) -> bool:
    """Move a mean about one block to the hypothesis's first block."""
    for offer in hypotheses(solver, path.goal, "identical"):
        fact = offer.formula
        used = support(t.args[0], fact, t.args[1:])
        if used is None or len(used) != 1 or fact.args[0].args != t.args[1:]:
            continue
        ((place, k, last),) = used
        first = ONE if fact.args[1].op == "family" else ZERO
        movable = k is last and (place, k) != (1, first) and fact in solver.gather(path, [offer])
        if movable and path.rewrite("equal laws give equal means", fact, t, place, k, 1, first):
            return True
    return False


def _by_two_values(solver: Solves, path: Path, t: Term) -> bool:
    """A function of one variable that is 0 or 1 is a straight line."""
    body, given = t.args[0], t.args[1:]
    random = [u for u in unknowns(body) if u.random]
    if len(random) != 1 or (coin := random[0]) is body or coin.op != "random":
        return False
    if not is_whole(coin) or coin.args[1:3] != (ZERO, ONE):
        return False
    tails, heads = (substitute(body, {coin: value}, partly=True) for value in (ZERO, ONE))
    if tails.random or heads.random:
        return False
    slope, chance = heads - tails, mean(coin, *given)
    by = partial(_each_value, solver, coin)
    new = tails + slope * chance
    return equate(path, t, new, LINEAR, "eq", -tails, ONE, t, -slope, chance, by=by)


def _each_value(solver: Solves, coin: Term, goal: Goal) -> Step | None:
    def at(value: Term, case: Goal) -> Step | None:
        path = Path(solver, case)
        return path.close(GUESS) if path.advance("substitute", coin, value, depth=GUESS) else None

    return Path(solver, goal).cases(eq(coin, ZERO), partial(at, ZERO), partial(at, ONE))


def _off_the_diagonal(solver: Solves, path: Path, t: Term) -> bool:
    """Treat apart the case in which two of the mean's indices are equal."""
    members = [u for u in unknowns(t.args[0]) if u.op == "random" and u.args[3:]]
    indices = sorted({u.args[3] for u in members if not u.args[3].random})
    for a, b in itertools.combinations(indices, 2):
        x = next((x for x in open_indices(a - b) if len(polynomial_in(a - b, x) or ()) == 2), None)
        if x is None or ne(a, b) in path.goal.facts:
            continue
        constant, slope = polynomial_in(a - b, x) or (ZERO, ZERO)
        if (
            slope.op != "num"
            or (distinct := _simplified(solver, path.goal.given(ne(a, b)), t)) is t
        ):
            continue
        value, equal = -constant / slope, ite(eq(a, b), 1, 0)
        new = equal * substitute(t, {x: value}) + (1 - equal) * distinct
        return replace(path, t, new, partial(_each_case, solver, equal, x, value))
    return False


def _each_case(solver: Solves, equal: Term, x: Term, value: Term, goal: Goal) -> Step | None:
    def same(case: Goal) -> Step | None:
        path = Path(solver, case)
        return (
            path.finish(by_identity(solver, path.goal))
            if path.advance("substitute", x, value)
            else None
        )

    def different(case: Goal) -> Step | None:
        path = Path(solver, case)
        path.rewrite("the branch that applies", equal, False)
        return path.finish(_alike_when_simplified(solver, path.goal))

    return Path(solver, goal).cases(equal.args[0], same, different)


def _inside(solver: Solves, path: Path, t: Term) -> bool:
    """Simplify each term of a sum, or each factor of a product."""
    i = new_index(path.goal)
    body = body_at(t, i)
    if not outermost(_is_compound, body):
        return False
    new_body = _simplified(solver, path.goal.given(in_range(i, *t.args[2:])), body)
    if new_body is body:
        return False
    new, by = bind(t.op, i, new_body, *t.args[2:]), partial(_alike_when_simplified, solver)
    if t.op == "product":
        return equate(path, t, new, "products keep order", "eq", i, t, new, by=by)
    constant, weighted = spread_sum(new)
    spread = total((constant * (t.args[3] - t.args[2] + 1), weighted))
    return equate(
        path, t, spread, TERMWISE, "eq", i, constant * i, (), ONE, t, *negated(weighted), by=by
    )


def _sift(path: Path, t: Term) -> bool:
    """A sum against the indicator of one index is its term there."""
    i = new_index(path.goal)
    for event in filter(is_event, parts(body_at(t, i), "mul")):
        line = polynomial_in(event.args[0].gap, i) if event.args[0].op == "eq" else None
        if line and len(line) == 2 and line[1].op == "num":
            return path.rewrite("a sum with one term", t, -line[0] / line[1])
    if unknowns(t) == [t] or not _has_diagonal(t) or normal(t) is not t:
        return False
    constant, weighted = spread_sum(t)
    spread = total((constant * (t.args[3] - t.args[2] + 1), weighted))
    args = ("eq", i, constant * i, (), ONE, t, *negated(weighted))
    return spread is not t and equate(
        path, t, spread, TERMWISE, *args, by=partial(by_normal_form, path.prover)
    )


def _constant(path: Path, t: Term) -> bool:
    return not t.args[1].has(t.args[0]) and path.rewrite("a product of equal factors", t)
