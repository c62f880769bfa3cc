"""Using a claim's linearity in an atom."""

from __future__ import annotations

from rtree.proof._core.algebra import atoms, canonical, coefficients
from rtree.proof._core.rules import Goal, Step
from rtree.proof._core.terms import Term, compare, ge, gt
from rtree.proof._search.arithmetic import by_arithmetic
from rtree.proof._search.method import Search
from rtree.proof._search.path import Path
from rtree.proof._search.sampling import plausible, signs


def line(t: Term, atom: Term) -> tuple[Term, Term] | None:
    """(intercept, slope), if ``t`` is linear in the atom."""
    found = coefficients(t, atom)
    return (found[0], found[1]) if found and len(found) == 2 else None


def combination(gap: Term, op: str) -> tuple[tuple[Term, ...], Term] | None:
    """(c1, t1, c2, t2, ...) and the rest, for the sums or integrals with the range of the last."""
    terms = [a for a in sorted(atoms(canonical(gap))) if a.op == op]
    terms = [a for a in sorted(atoms(gap)) if a.op == op] if terms else []
    weighted: tuple[Term, ...] = ()
    for t in terms:
        if t.args[2:] == terms[-1].args[2:] and (found := line(gap, t)):
            gap, weighted = found[0], (*weighted, found[1], t)
    return (weighted, gap) if weighted else None


def remainders(goal: Goal, fact: Term) -> list[tuple[Term, Term]]:
    """Pairs (m, r) with claim = m * fact + r, where r lacks an atom that the two share."""
    gap = goal.claim.gap
    shared = [
        a for a in sorted(atoms(gap) & atoms(fact.gap), reverse=True) if a.op != "var" and a.free
    ]
    shared.sort(key=lambda a: a.op not in ("sum", "product", "gamma", "integral"))
    found = []
    for atom in shared[:3]:
        if (ours := line(gap, atom)) and (theirs := line(fact.gap, atom)):
            multiple = canonical(ours[1] / theirs[1])
            found.append((multiple, canonical(gap - multiple * fact.gap)))
    return list(dict.fromkeys(found))


def _combine(prover: Search, path: Path) -> Step | None:
    return path.close() or path.finish(by_arithmetic(prover, path.goal, 10**6, wide=True))


def by_fact(
    prover: Search, goal: Goal, depth: int, facts: tuple[Term, ...] | None = None
) -> Step | None:
    """Replace an atom of the claim by the bound that a fact gives it."""
    op = goal.claim.op
    for fact in reversed(goal.facts if facts is None else facts):
        if fact.op not in (("eq",) if op == "eq" else ("ge", "gt", "eq")):
            continue
        for multiple, rest in remainders(goal, fact):
            seen = signs(goal, multiple)
            if fact.op != "eq" and -1 in seen:
                continue
            strict = op == "gt" == fact.op and 0 not in seen
            left = compare("ge" if strict else op, rest, 0)
            path = Path(prover, goal)
            without = Goal(tuple(f for f in goal.facts if f is not fact), left)
            if not plausible(without):
                continue
            if fact.op != "eq" and not path.have(
                (gt if strict else ge)(multiple, 0), min(depth - 1, 1)
            ):
                continue
            alone = prover.from_facts(without.facts, depth - 1)
            if path.advance("have", left, by=alone) and (proof := _combine(prover, path)):
                return proof
    return None
