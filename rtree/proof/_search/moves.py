"""Runs of steps that several methods share."""

from __future__ import annotations

from collections.abc import Callable

from rtree.proof._core.rules import Goal, Step, subgoals
from rtree.proof._core.terms import (
    TRUE,
    ZERO,
    Invalid,
    Term,
    both,
    compare,
    fresh,
    integer,
    parts,
    subterms,
)
from rtree.proof._search.method import Search
from rtree.proof._search.path import Continuation, Path


def taken_apart(goal: Goal, each: Continuation) -> Step | None:
    """Open the conjunctions, implications and quantifiers of a claim, and prove each part."""
    claim = goal.claim
    if claim is TRUE or claim in goal.facts:
        return Step("immediate")
    if claim.op not in ("and", "implies", "forall"):
        return each(goal)
    step = opening(goal)
    proofs = []
    for part in subgoals(goal, step.rule, *step.args):
        if (proof := taken_apart(part, each)) is None:
            return None
        proofs.append(proof)
    return step._replace(children=tuple(proofs))


def opening(goal: Goal) -> Step:
    """The rule that opens a conjunction, an implication or a quantifier."""
    claim = goal.claim
    if claim.op != "forall":
        return Step("split" if claim.op == "and" else "suppose")
    discrete = Term("integer", claim.args[:1]) in subterms(claim.args[1])
    return Step("fix", (fresh("i" if discrete else "t", claim, *goal.facts),))


def past_the_domain(prover: Search, main: Continuation) -> Continuation:
    """Prove a claim's last part by ``main``, and the conditions for it to be defined as usual."""

    def prove(goal: Goal) -> Step | None:
        last = parts(goal.claim, "and")[-1]
        return taken_apart(goal, lambda g: main(g) if g.claim is last else prover.prove(g, 1))

    return prove


def by_sum_of(goal: Goal, *facts: Term, less: tuple[Term, ...] = ()) -> Step | None:
    """Close a goal whose claim is, by algebra, the sum of some of its facts."""
    if goal.claim is TRUE:
        return Step("immediate")
    args = (tuple(f for f in facts if f is not TRUE), tuple(f for f in less if f is not TRUE))
    try:
        subgoals(goal, "identity", *args)
    except Invalid:
        return None
    return Step("identity", args)


def introduce(
    path: Path, value: Term, stem: str, op: str | None = None, whole: bool = False
) -> Term | None:
    """A new variable x, with the facts x = value and, if asked for, x op 0 and x is whole."""
    # A sum of one term equals the value and is another node, so that it alone gets the name.
    copy, x = Term("add", (value,)), fresh(stem, path.goal.claim, *path.goal.facts)
    sign = compare(op, value, 0) if op else TRUE

    def copied(part: Goal) -> Step | None:
        return by_sum_of(part) or by_sum_of(part, sign) or path.prover.prove(part, 0)

    facts = both(
        Term("eq", (copy, value)),
        Term(op, (copy, ZERO)) if op else TRUE,
        integer(copy) if whole else TRUE,
    )
    named = (
        path.have(sign)
        and path.advance("have", facts, by=lambda side: taken_apart(side, copied))
        and path.advance("name", (copy, x))
    )
    return x if named else None


def introduce_nonnegative(path: Path, value: Term, stem: str) -> Term | None:
    return introduce(path, value, stem, "gt") or introduce(path, value, stem, "ge")


def have_instance(
    prover: Search, path: Path, lemma: Callable[..., Term], *values: tuple[Term, str | None]
) -> bool:
    """Add ``lemma`` at some values, each with the relation to 0 that it needs, if any.

    The lemma is proved for variables, so z3 never sees how large the values are.
    """

    def in_general(side: Goal) -> Step | None:
        inner, names, needed = Path(prover, side), [], []
        for value, op in values:
            if (x := introduce(inner, value, "w", op)) is None:
                return None
            names.append(x)
            needed += [compare(op, x, 0)] if op else []
        if not inner.advance("have", lemma(*names), by=prover.from_facts(tuple(needed), 0)):
            return None
        for x, (value, _) in zip(names, values, strict=True):
            inner.advance("substitute", x, value)
        return inner.finish(taken_apart(inner.goal, prover.at_depth(0)))

    return path.advance("have", lemma(*(value for value, _ in values)), by=in_general)
