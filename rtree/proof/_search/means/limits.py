"""Finding the limit of a sequence, with a proof that it exists."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from math import lcm

from rtree.proof._core.algebra import canonical, coefficients
from rtree.proof._core.limits import SignNeeded, limit
from rtree.proof._core.rules import Goal, Step
from rtree.proof._core.sequences import CONTINUOUS, diverges
from rtree.proof._core.terms import (
    INFINITE,
    INFINITY,
    ONE,
    ZERO,
    Invalid,
    Term,
    bind,
    body_at,
    eq,
    fresh,
    ge,
    gt,
    integer,
    num,
    parts,
    rebuild,
    substitute,
    subterms,
)
from rtree.proof._search.means.forms import outermost, span, unknowns
from rtree.proof._search.means.reasons import Offer, relevant
from rtree.proof._search.means.tactic import GUESS, MAIN, SIDE, Solves, closes
from rtree.proof._search.path import Path

_START = num(10)
_MAX_DEPTH = 8


def is_limit(t: Term) -> bool:
    return t.op == "limit"


def claimed_limits(claim: Term) -> dict[Term, Term]:
    sides = (f.args[::way] for f in parts(claim, "and") if f.op == "eq" for way in (1, -1))
    return {t: value for t, value in sides if is_limit(t) and not outermost(is_limit, value)}


def by_limits(solver: Solves, goal: Goal, effort: int) -> Step | None:
    """Find each limit of the claim, or else compare two sequences."""
    path = Path(solver, goal)
    limits = outermost(is_limit, goal.claim)
    n = fresh("n", goal.claim, *goal.facts)
    finder = _Finder(solver, path, n, squeezes=1)
    for t in limits:
        if finder.find(body_at(t, n), hoped=solver.notes.limits.get(t)) is None:
            _Finder(solver, path, n, squeezes=_MAX_DEPTH).find(body_at(t, n))
    if goal.claim.op == "converges":
        return path.finish(closes(path.goal, "immediate"))
    if path.goal != goal and (proof := solver.finish(path, effort)):
        return proof
    line = coefficients(goal.claim.gap, limits[0]) if goal.claim.op == "ge" else None
    if len(limits) == 1 and line and len(line) == 2:
        level = -line[0] / line[1]
        limits += [finder.limit(level)] if finder.find(level) is not None else []
    if len(limits) == 2:
        for larger, smaller in (limits, limits[::-1]):
            path.use("limits keep order", larger, smaller, depth=effort)
        return solver.finish(path, effort)
    return None


def by_lateness(solver: Solves, goal: Goal, effort: int) -> Step | None:
    """Prove "eventually C" at a large n, once the conditions that it needs hold eventually."""
    n = fresh("n", goal.claim, *goal.facts)
    path = Path(solver, goal)
    finder = _Finder(solver, path, n, squeezes=0)
    claim = body_at(goal.claim, n)

    def late() -> Goal:
        settled = (body_at(f, n) for f in path.goal.facts if f.op == "eventually")
        return path.goal.given(integer(n), ge(n, _START), *settled).asking(claim)

    def settled(formulas: Iterable[Term]) -> Step | None:
        for f in formulas:
            if (
                f.op in ("ge", "gt", "ne")
                and f.has(n)
                and not solver.prove(late().asking(f), GUESS)
            ):
                finder.settle(f)
        last = Path(solver, path.goal)
        if not last.advance("late", n, _START):
            return None
        # Most instances of a reason have a false condition, which is slow to fail on.
        quick, own = Path(solver, last.goal), set(unknowns(parts(claim, "and")[-1]))
        exact = [o for o in _recalls(solver, last.goal) if own and own <= set(unknowns(o.formula))]
        notes = solver.notes
        grounds_to_persist = notes.held_back, notes.undecided
        met = solver.gather(quick, exact)
        proof = quick.close(GUESS) if exact and met else None
        if proof is None and _reasons(exact) > _reasons(o for o in exact if o.formula in met):
            # A longer search would fail on that reason's conditions again and again.
            notes.held_back, notes.undecided = grounds_to_persist
            return None
        return path.finish(last.finish(proof) or last.close(effort))

    return settled(dict.fromkeys(_conditions(solver, late()))) or settled(parts(claim, "and"))


def _reasons(offered: Iterable[Offer]) -> set[int]:
    return {offer.step.args[0] for offer in offered if offer.step and offer.is_reason}


def _recalls(solver: Solves, goal: Goal) -> list[Offer]:
    """The instances of reasons that bear on the claim."""
    last = goal.asking(parts(goal.claim, "and")[-1])
    offered = relevant(last.claim, solver.offers(last))
    return [offer for offer in offered if offer.step and offer.step.rule == "recall"]


def _conditions(solver: Solves, goal: Goal) -> Iterator[Term]:
    for step in filter(None, (offer.step for offer in _recalls(solver, goal))):
        every, condition, _ = goal.standing[step.args[0]]
        yield from parts(substitute(condition, dict(zip(every, step.args[1:], strict=True))), "and")


def _wild_parts(a: Term, n: Term) -> Iterator[tuple[Term, tuple[Term, Term]]]:
    """Parts that may have no limit of their own, each with two bounds."""
    for u in unknowns(a):
        if u.has(n) and u.op == "mean" and (ends := span(u.args[0])):
            yield u, ends
    for u in (u for u in subterms(a) if u.has(n) and u.is_closed and not unknowns(u)):
        if u.op in ("sin", "cos") or (u.op == "pow" and u.args[0] is -ONE):
            yield u, (-ONE, ONE)
        elif u.op == "floor":
            yield u, (u.args[0] - 1, u.args[0])


class _Finder:
    """Adds to a path facts "lim a = L", for sequences a in the variable ``n``.

    It tries to squeeze a sequence, and its parts, down to the depth ``squeezes``.
    """

    def __init__(self, solver: Solves, path: Path, n: Term, squeezes: int) -> None:
        self.squeezes = squeezes
        self.solver, self.path, self.n = solver, path, n
        self.found: dict[Term, Term | None] = {}
        self.depth = 0

    def limit(self, a: Term) -> Term:
        return bind("limit", self.n, a)

    def find(self, a: Term, hoped: Term | None = None) -> Term | None:
        if a not in self.found and self.depth < _MAX_DEPTH:
            self.found[a] = None
            self.depth += 1
            methods = (
                self._stated,
                self._leading,
                self._by_parts,
                self._through_stated,
                self._by_root,
                self._squeezed,
            )
            try:
                for method in methods:
                    if (value := method(a)) is not None:
                        break
                else:
                    value = self._by_definition(a, hoped) if hoped is not None else None
            except Invalid:
                value = None
            self.depth -= 1
            self.found[a] = value
        return self.found.get(a)

    def settle(self, f: Term) -> None:
        """Show that a comparison holds eventually, from the limit of its gap."""
        for gap in (f.gap, -f.gap) if f.op == "ne" else (f.gap,):
            unbounded = body_at(diverges(self.n, gap).args[0], self.n)
            if self._leading(unbounded) is ZERO:
                if self.path.use("a sequence nears its limit", self.limit(unbounded), ONE / 2):
                    return self._conclude(f)
            elif (
                (value := self.find(gap)) is not None
                and self.path.have(gt(value, 0))
                and self.path.use("a sequence nears its limit", self.limit(gap), value)
            ):
                self.path.advance("substitute", self.limit(gap), value)
                return self._conclude(f)

    def _conclude(self, f: Term) -> None:
        """Keep the comparison itself in place of the last fact, from which it follows."""
        nearness = [each for each in self.path.goal.facts if each.op == "eventually"][-1:]
        wanted = bind("eventually", self.n, f)

        def plainly(goal: Goal) -> Step | None:
            path = Path(self.solver, goal)
            return (
                path.close(SIDE)
                if goal.claim.op != "eventually" or path.advance("late", self.n, _START)
                else None
            )

        if self.path.advance("have", wanted, by=plainly):
            self.path.advance("forget", tuple(nearness))

    def _moving(self, a: Term) -> list[Term]:
        return [u for u in unknowns(a) if u.has(self.n)]

    def _hypotheses(self, a: Term) -> list[Offer]:
        """The offers "lim b = L"."""
        offered = self.solver.offers(self.path.goal.asking(Term("eq", (self.limit(a), ZERO))))
        for u in self._moving(a):
            offered += self.solver.offers(self.path.goal.asking(Term("eq", (self.limit(u), ZERO))))
        return [
            o
            for o in dict.fromkeys(offered)
            if o.formula.op == "eq" and is_limit(o.formula.args[0])
        ]

    def _stated(self, a: Term) -> Term | None:
        for offer in self._hypotheses(a):
            t, value = offer.formula.args
            if body_at(t, self.n) is a and offer.formula in self.solver.gather(self.path, [offer]):
                # A special case keeps its lemma's name for the index, so it may be another term.
                if t is self.limit(a):
                    return value
                renamed = self.path.use("squeezing", self.limit(a), t, t)
                if renamed and self.path.have(Term("eq", (self.limit(a), value))):
                    return value
        for offer in self.solver.offers(self.path.goal):
            f = offer.formula
            bounds_it = f.op in ("eq", "ge", "gt") and self.limit(a) in outermost(is_limit, f)
            if bounds_it and f in self.solver.gather(self.path, [offer]):
                return self.limit(a)
        return None

    def _leading(self, a: Term) -> Term | None:
        """The limit of a function of n alone, or of one sequence that tends to infinity."""
        whole = a
        if (
            a.op == "pow"
            and a.args[0].op == "max"
            and diverges(self.n, a.args[0].args[0]).args[0] is self.limit(a)
        ):
            a = a.args[0].args[0]
        moving = self._moving(a)
        inner, w = (moving or [self.n])[0], fresh("w", a, *self.path.goal.facts)
        f = substitute(a, {inner: w})
        if len(moving) > 1 or f.has(self.n):
            return None
        if moving and self._stated(body_at(diverges(self.n, inner).args[0], self.n)) is not ZERO:
            return None
        found = self._limit_with_signs(f, w)
        if (
            found is None
            or (found[0] in INFINITE) != (whole is not a)
            or (whole is not a and found[0] is not INFINITY)
        ):
            return None
        if not self.path.use("a limit by leading terms", w, f, self.n, inner, found[1]):
            return None
        return ZERO if whole is not a else found[0]

    def _limit_with_signs(self, f: Term, w: Term) -> tuple[Term, tuple[Term, ...]] | None:
        signs: tuple[Term, ...] = ()
        for _ in range(_MAX_DEPTH):
            try:
                return limit(f, w, INFINITY, -1, signs), signs
            except SignNeeded as needed:
                t = needed.args[0]
                sign = next(filter(self.path.shows, (gt(t, 0), gt(0, t), eq(t, 0))), None)
                if sign is None:
                    return None
                signs += (sign,)
            except Invalid:
                return None
        return None

    def _combined(self, op: str, *sequences: Term) -> Term | None:
        """The sequence that an operation makes of these, once its limit is a fact."""
        values = [self.find(a) for a in sequences]
        if None in values:
            return None
        args = [each for a, v in zip(sequences, values, strict=True) for each in (self.limit(a), v)]
        if not self.path.use("limits pass through continuous operations", op, *args):
            return None
        made = rebuild(Term(op, sequences), sequences)
        self.found[made] = rebuild(Term(op, sequences), filter(None, values))
        return made

    def _by_parts(self, a: Term) -> Term | None:
        if a.op in CONTINUOUS and self._combined(a.op, *a.args) is a:
            return self.found[a]
        return None

    def _as(self, a: Term, other: Term | None) -> Term | None:
        """The limit of ``a``, which is eventually equal to a sequence whose limit is a fact."""
        if other is None or (other is not a and not self._between(a, other, other, SIDE)):
            return None
        return self.found[other]

    def _between(self, a: Term, lower: Term, upper: Term, effort: int) -> bool:
        t, value = self.limit(a), self.found[lower]
        if value is None or not self.path.use(
            "squeezing", t, self.limit(lower), self.limit(upper), depth=effort
        ):
            return False
        return self.path.have(Term("eq", (t, value)))

    def _through_stated(self, a: Term) -> Term | None:
        """Write ``a`` as a polynomial in a sequence whose limit is stated."""
        y = fresh("y", a, *self.path.goal.facts)
        for offer in self._hypotheses(a):
            b = body_at(offer.formula.args[0], self.n)
            for u in (u for u in self._moving(b) if u in self._moving(a) and b is not a):
                line = coefficients(b, u)
                if not line or len(line) != 2 or self._moving(line[1]):
                    continue
                powers = coefficients(canonical(substitute(a, {u: (y - line[0]) / line[1]})), y)
                if not powers or len(powers) > 3 or any(c.has(y) for c in powers):
                    continue
                made: Term | None = canonical(powers[-1])
                for c in reversed(powers[:-1]):
                    made = made and self._combined("mul", made, b)
                    made = made and self._combined("add", made, canonical(c))
                if (value := self._as(a, made)) is not None:
                    return value
        return None

    def _by_root(self, a: Term) -> Term | None:
        """SymPy spreads a root over a quotient, whose parts need have no limits."""
        exponents = [f.args[1] for f in parts(a, "mul") if f.op == "pow" and f.args[1].op == "num"]
        q = lcm(*(int(e.value.q) for e in exponents))
        if a.op != "mul" or q == 1 or not self._moving(a):
            return None
        return self._as(a, self._combined("pow", a**q, ONE / q))

    def _squeezed(self, a: Term) -> Term | None:
        """Between bounds that the reasons give, or between one such bound and its limit."""
        if self.depth > self.squeezes:
            return None
        late = self.path.goal.given(integer(self.n), ge(self.n, _START)).asking(
            Term("ge", (a, ZERO))
        )
        moving, sides = set(self._moving(a)), ([], [])  # type: ignore[var-annotated]
        for f in (offer.formula for offer in self.solver.offers(late)) if moving else ():
            for above, sign in ((1, 1), (0, -1)) if f.op in ("eq", "ge", "gt") else ():
                for bound in (a + sign * f.gap, a - sign * f.gap)[: 1 + (f.op == "eq")]:
                    if (
                        not moving.intersection(self._moving(bound))
                        and self.find(bound) is not None
                    ):
                        sides[above].append(bound)
        lowers, uppers = sides
        pairs = [(lower, upper) for lower in lowers for upper in uppers]
        for wild, ends in _wild_parts(a, self.n):
            one, other = (substitute(a, {wild: end}) for end in ends)
            pairs += [(one, other), (other, one)]
        pairs = [pair for pair in pairs if self.find(pair[0]) is self.find(pair[1]) is not None]
        pairs += [(self.found[upper], upper) for upper in uppers if upper.has(self.n)]
        pairs += [(lower, self.found[lower]) for lower in lowers if lower.has(self.n)]
        for lower, upper in pairs:
            if None not in (self.find(lower), self.find(upper)) and self._between(
                a, lower, upper, MAIN
            ):
                return self.found[lower]
        return None

    def _by_definition(self, a: Term, value: Term) -> Term | None:
        standing = self.path.goal.standing
        unmet = (standing[number].conclusion for number in self.solver.notes.obstacles)
        if any(outermost(is_limit, f) for f in unmet):
            return None  # the step meant to use that limit, and this search is slow to fail
        used = self.path.use("the definition of a limit", self.limit(a), value, depth=MAIN)
        return value if used else None
