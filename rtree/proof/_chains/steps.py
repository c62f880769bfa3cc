"""Checking one step: by algebra, or one level down, inside an expectation, sum or integral."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace as with_fields
from functools import partial

import sympy as sp

from rtree.proof._nodes import Expectation

from .algebra import by_algebra, by_inspection, gap
from .claims import Claim
from .domain import check_defined
from .linear import normal_form, terms
from .scope import Evidence, Fact, Scope, Unproved
from .syntax import Relation, canonical, is_known, is_opaque, opaque_terms, open_binder

Attempt = partial[Evidence]


def admit(scope: Scope) -> Scope:
    """Turn into facts the reasons whose conditions hold. Earlier ones may help later ones."""
    waiting = []
    for claim in scope.waiting:
        try:
            scope = scope.knowing(_discharge(claim, scope))
        except Unproved as failure:
            scope.obstacles.append(f'"{claim.origin.name}" does not apply, as {failure}')
            waiting.append(claim)
    return with_fields(scope, waiting=tuple(waiting))


def _discharge(claim: Claim, scope: Scope) -> Fact:
    scope = with_fields(scope.almost_sure(), waiting=(), termwise=())
    evidence = Evidence(used=frozenset([claim.origin]))
    for value in claim.inputs:
        evidence += check_defined(value, scope)
    for relation in (*claim.conditions, claim.statement):
        evidence += check_defined(relation.left, scope) + check_defined(relation.right, scope)
        if relation is not claim.statement:
            evidence += check_step(relation, scope)
    return Fact(claim.statement, evidence.used)


def check_step(goal: Relation, scope: Scope) -> Evidence:
    """Prove a relation between two well-defined, canonical expressions, or raise Unproved."""
    if quick := by_inspection(goal, scope.facts):
        return quick
    failures = []
    for attempt in _attempts(goal, scope):
        try:
            return attempt()
        except Unproved as failure:
            failures.append((attempt.func is _directly, failure))
    if not _means(goal.sides):
        # The checker saw the step itself, and its answer says more than any single term's.
        raise next(failure for direct, failure in failures if direct)
    raise next((each for _, each in failures if each.witness is not None), failures[0][1])


def _attempts(goal: Relation, scope: Scope) -> list[Attempt]:
    """Every rule that applies. The order matters for speed alone."""
    algebra: list[Attempt] = [partial(_directly, goal, scope, linear=False)]
    means = _means(goal.sides)
    if means:
        algebra.append(partial(_directly, goal, scope, linear=True))
    descents = list(_descents(goal, scope))
    if any(mean.has(sp.Sum) for mean in goal.sides.atoms(Expectation)):
        # In normal form the sums stand outside, where they can be compared term by term.
        descents += _descents(goal.map(normal_form), scope)
    spoken_of = set().union(*(_means(fact.relation.sides) for fact in scope.facts))
    computable = any(map(_has_plain_binder, goal.sides))
    if means & spoken_of or ((computable or not means) and not scope.termwise):
        return algebra + descents
    return descents + algebra


def _directly(goal: Relation, scope: Scope, linear: bool) -> Evidence:
    return by_algebra(goal, scope.facts, scope.timeout, linear=linear)


def _has_plain_binder(node: sp.Basic) -> bool:
    if is_opaque(node):
        return False
    return isinstance(node, sp.Sum | sp.Integral) or any(map(_has_plain_binder, node.args))


def _means(expression: sp.Tuple) -> set[sp.Basic]:
    both = opaque_terms(expression).union(*(opaque_terms(normal_form(each)) for each in expression))
    return {
        term
        for term in both
        if not term.is_Symbol and isinstance(term, Expectation | sp.Sum | sp.Integral)
    }


def _descents(goal: Relation, scope: Scope) -> Iterator[Attempt]:
    left, operator, right = goal.ascending()
    if operator == "!=":
        return
    if isinstance(left, sp.Abs) and operator != "==" and left.has(Expectation):
        yield partial(_both_signs, Relation(left.args[0], operator, right), scope)
    summands = terms(gap(goal), lambda factor: not factor.has(Expectation, sp.Sum, sp.Integral))
    factors = sorted({each for term in summands for each in sp.Mul.make_args(term)}, key=str)
    givens = dict.fromkeys(each.given for each in factors if isinstance(each, Expectation))
    for given in sorted(givens, key=len):
        yield partial(_pointwise, summands, operator, given, scope)
    binders = [each for each in factors if isinstance(each, sp.Sum | sp.Integral)]
    shapes = {_shape(each): each for each in binders if not each.has(sp.oo, -sp.oo)}
    if operator != "<":
        for binder in shapes.values():
            yield partial(_termwise, summands, operator, binder, scope)


def _shape(binder: sp.Expr) -> tuple[type, sp.Expr, sp.Expr]:
    return (type(binder), *open_binder(binder)[2:])


def _both_signs(goal: Relation, scope: Scope) -> Evidence:
    negated = Relation(-goal.left, goal.operator, goal.right)
    heading = Evidence(("Bound what is inside the absolute value, and then its negative.",))
    return heading + check_step(goal, scope) + check_step(negated, scope)


def _take(term: sp.Expr, wanted: Callable[[sp.Expr], bool]) -> tuple[sp.Expr, sp.Expr | None]:
    """The term's other factors, and its first wanted one."""
    factors = list(sp.Mul.make_args(term))
    found = next(filter(wanted, factors), None)
    if found is not None:
        factors.remove(found)
    return sp.Mul(*factors), found


def _pointwise(
    summands: list[sp.Expr], operator: str, given: tuple[sp.Expr, ...], scope: Scope
) -> Evidence:
    """Expectation is linear and monotone, so E[g] >= 0 follows from g >= 0."""
    inside = sp.S.Zero
    for term in summands:
        rest, mean = _take(term, lambda each: isinstance(each, Expectation) and each.given == given)
        if not is_known(rest, given):
            raise Unproved(f"{rest} is random, and cannot move inside the expectation")
        inside += rest if mean is None else rest * mean.body
    heading = "Expectation is linear and monotone, so it is enough that, at every outcome,"
    return _one_level_down(heading, inside, operator, scope.almost_sure())


def _termwise(summands: list[sp.Expr], operator: str, binder: sp.Expr, scope: Scope) -> Evidence:
    _, low, high = _shape(binder)
    inner, index = scope.under(binder, low, high)
    inside, outside = sp.S.Zero, sp.S.Zero
    for term in summands:
        rest, found = _take(
            term, lambda each: isinstance(each, type(binder)) and _shape(each) == _shape(binder)
        )
        if found is None:
            outside += rest
        else:
            body, variable, _, _ = open_binder(found)
            inside += rest * canonical(body, {variable: index})
    length = high - low + int(isinstance(binder, sp.Sum))
    plain = with_fields(scope, waiting=(), termwise=())
    evidence = check_step(Relation(length, ">=" if outside == 0 else ">", sp.S.Zero), plain)
    if outside != 0:
        inside += outside / length
    heading = f"Compare term by term: it is enough that, for {low} <= {index} <= {high},"
    return Evidence(used=evidence.used) + _one_level_down(heading, inside, operator, admit(inner))


def _one_level_down(heading: str, inside: sp.Expr, operator: str, scope: Scope) -> Evidence:
    negative, positive = sp.sift(
        sp.Add.make_args(inside), lambda term: bool(term.could_extract_minus_sign()), binary=True
    )
    goal = Relation(-sp.Add(*negative), operator, sp.Add(*positive)).map(canonical)
    try:
        return Evidence((f"{heading} {goal}.",)) + check_step(goal, scope)
    except Unproved as failure:
        inside = "inside the expectation, sum or integral, "
        raise Unproved(inside + str(failure).removeprefix(inside), failure.witness) from None
