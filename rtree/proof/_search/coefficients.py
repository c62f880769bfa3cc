"""Inequalities in nonnegative variables, by ordering them until no coefficient is negative."""

from __future__ import annotations

from math import prod
from typing import Any

from rtree.proof._core.algebra import Ring, atoms, canonical
from rtree.proof._core.laws import evident, sheared
from rtree.proof._core.rules import Goal, Step
from rtree.proof._core.terms import HALF, ZERO, Term, compare, eq, ge, gt, implies
from rtree.proof._search.linear import line
from rtree.proof._search.method import Search
from rtree.proof._search.moves import by_sum_of, have_instance, introduce, taken_apart
from rtree.proof._search.path import Continuation, Path
from rtree.proof._search.sampling import signs

Cuts = tuple[Any, ...]
_MOST_CUTS = 400
_DEEPEST = 30
_MOST_MONOMIALS = 12_000
_MONOMIALS_A_STEP = 400


class _Stuck(Exception):
    """The polynomial is negative somewhere, or the cuts do not come to an end."""


class _Cutter:
    """Sorts the unknowns by insertion, with their differences as new unknowns, again and again."""

    def __init__(self, prover: Search, op: str, unknowns: tuple[int, ...]) -> None:
        self.prover, self.op, self.unknowns, self.count = prover, op, unknowns, 0

    def cuts(
        self, polynomials: list[Any], chain: tuple[int, ...], place: int, depth: int = 0
    ) -> Cuts:
        """``chain`` is sorted so far, and the next unknown is known to exceed ``place`` of it."""
        if evident(self.op, *polynomials):
            return ()
        waiting = [j for j in self.unknowns if j not in chain]
        if not waiting:
            self._give_up_if_negative(polynomials[0])
            chain, waiting = self.unknowns[:1], list(self.unknowns[1:])
        self.count += 1
        size = len(polynomials[0]) + len(polynomials[1])
        if not waiting or self.count > _MOST_CUTS or depth > _DEEPEST or size > _MOST_MONOMIALS:
            raise _Stuck
        self.prover.spend(1 + size // _MONOMIALS_A_STEP)
        new, old = waiting[0], chain[place]
        onward = ((*chain, new), 0) if place + 1 == len(chain) else (chain, place + 1)
        above = self.cuts([sheared(p, new, old) for p in polynomials], *onward, depth + 1)
        inserted = (*chain[:place], new, *chain[place:])
        below = self.cuts([sheared(p, old, new) for p in polynomials], inserted, 0, depth + 1)
        return new, old, above, below

    def _give_up_if_negative(self, top: Any) -> None:
        everything = range(top.context().nvars())
        for corner in self.unknowns:
            if top(*(int(j == corner or j not in self.unknowns) for j in everything)) < 0:
                raise _Stuck


def find_cuts(prover: Search, op: str, f: Term) -> Cuts | None:
    ring = Ring(f)
    top, bottom = ring.fraction(f)
    unknowns = tuple(j for j, a in enumerate(ring.atoms) if a.op == "var")
    try:
        return _Cutter(prover, op, unknowns).cuts(
            [top, bottom, prod(top.context().gens())], unknowns, 0
        )
    except _Stuck:
        return None


def by_coefficients(prover: Search, goal: Goal) -> Step | None:
    """For a claim that is homogeneous in variables which the facts make nonnegative."""
    op, gap = goal.claim.op, goal.claim.gap
    for root in sorted(atoms(canonical(gap)), reverse=True):
        found = root.op == "pow" and root.args[1] is HALF and line(canonical(gap), root)
        if found and found[0] is not ZERO:
            return _by_squaring(prover, goal, found[0], found[1] * root)
    if (cuts := find_cuts(prover, op, gap)) is None:
        return None
    path = Path(prover, goal)
    used = path.advance("use", "positive coefficients", (op, gap, cuts), by=_signs(prover))
    return path.finish(by_sum_of(path.goal, compare(op, gap, 0))) if used else None


def _signs(prover: Search) -> Continuation:
    """Prove that denominators and radicands are positive, without z3 where they are large."""

    def each(goal: Goal) -> Step | None:
        claim, path = goal.claim, Path(prover, goal)
        if claim.op in ("ne", "gt", "ge") and claim.size > 20 and not _has_roots(claim.gap):
            positive = gt(claim.gap, 0)
            if (cuts := find_cuts(prover, "gt", claim.gap)) is not None and path.use(
                "positive coefficients", "gt", claim.gap, cuts
            ):
                x = introduce(path, claim.gap, "w", "gt")
                if x and path.advance("substitute", positive.args[0], x):
                    path.keep((gt(x, 0),))
                    return path.close()
        return prover.prove(goal, 0)

    return lambda goal: taken_apart(goal, each)


def _has_roots(t: Term) -> bool:
    return any(a.op != "var" for a in atoms(t))


def _by_squaring(prover: Search, goal: Goal, rational: Term, radical: Term) -> Step | None:
    """p + q op 0, from p >= 0 and p**2 op q**2, or from the signs of both."""
    op, path = goal.claim.op, Path(prover, goal)
    p, q = (radical, rational) if -1 in signs(goal, rational) else (rational, radical)

    def have(formula: Term) -> bool:
        def each(part: Goal) -> Step | None:
            return by_coefficients(prover, part) if part.claim is formula else _signs(prover)(part)

        return path.advance("have", formula, by=lambda side: taken_apart(side, each))

    if -1 in signs(goal, p) or not have(ge(p, 0)):
        return None
    if -1 not in signs(goal, q):
        rest = compare(op, q, 0)
        return path.finish(by_sum_of(path.goal, ge(p, 0), rest)) if have(rest) else None
    squares = compare(op, p**2 - q**2, 0)
    if not have(squares):
        return None
    done = have_instance(
        prover,
        path,
        lambda u, v, d: implies(eq(d, u**2 - v**2), compare(op, u + v, 0)),
        *((p, "ge"), (q, None), (p**2 - q**2, op)),
    )
    return path.finish(by_sum_of(path.goal, compare(op, p + q, 0))) if done else None
