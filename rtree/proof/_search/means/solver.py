"""The order in which the tactics are tried on a goal about random variables."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from rtree.proof._core.algebra import atoms, canonical, same
from rtree.proof._core.rules import Goal, Step
from rtree.proof._core.terms import JOINT, RELATIONS, ZERO, Invalid, Term, subterms
from rtree.proof._search.means import (
    cancelling,
    convexity,
    descents,
    joint,
    lengths,
    limits,
    ranges,
    regrouping,
    sample,
)
from rtree.proof._search.means.forms import is_average, outermost, unknowns, with_constants
from rtree.proof._search.means.normal import normal
from rtree.proof._search.means.numbers import by_numbers
from rtree.proof._search.means.reasons import Offer, likeness, offers, relevant
from rtree.proof._search.means.rewriting import by_normal_form, by_tower, linearise
from rtree.proof._search.means.tactic import (
    GUESS,
    HASTY,
    MAIN,
    PATIENT,
    SIDE,
    STEADY,
    Failure,
    Notes,
    Tactic,
    closes,
    follows,
    new_index,
    taken_apart,
)
from rtree.proof._search.path import Path

Attempt = Callable[[], Step | None]
_MAX_PAIRS = 8
_MAX_DETOURS = 3
_ROUNDS = (
    (HASTY, 0),
    (HASTY, 1),
    (STEADY, -1),
    (STEADY, 0),
    (HASTY, 3),
    (STEADY, 2),
    (PATIENT, -1),
)
# The steps that nobody spells out. Each changes the goal, and may begin again.
_DETOURS: tuple[Tactic, ...] = (
    convexity.by_jensen,
    convexity.by_tangent,
    regrouping.by_maximum,
    regrouping.by_gathering,
    regrouping.by_ranges,
    sample.by_working_out,
    lengths.by_length,
    cancelling.by_conditioning,
    cancelling.by_peeling,
    cancelling.by_cancelling,
    regrouping.by_factors_of_products,
    convexity.by_squares,
    convexity.by_second_moment,
)


def _normal_unknowns(f: Term) -> list[Term]:
    return unknowns(normal(f))


def _likenesses(f: Term) -> list[object]:
    return [likeness(t) for t in unknowns(f)]


def _is_binder(t: Term) -> bool:
    return t.op in ("sum", "product", "integral")


def _jumps(binder: Term) -> bool:
    return any(t.op == "ite" and not t.is_closed for t in subterms(binder.args[1]))


class Solver:
    """Proves goals with the help of some of their standing schemas, given by number.

    The ``assumed`` ones are free to use. The ``reasons`` count as used once they are recalled, and
    each may have its conditions met by those before it.
    """

    def __init__(self, assumed: tuple[int, ...], reasons: tuple[int, ...], notes: Notes) -> None:
        self.assumed, self.reasons, self.notes = assumed, reasons, notes

    def persist(self, attempt: Attempt, is_false: Callable[[], bool] = bool) -> Step | None:
        """Make an attempt with ever more patience and reach, as long as that might help.

        ``is_false`` is asked once haste has failed, and can spare the patient attempts.
        """
        notes = self.notes
        notes.undecided, notes.held_back = -1, False
        for notes.patience, notes.reach in _ROUNDS:
            if notes.patience > notes.undecided + 1 or (notes.reach > 0 and not notes.held_back):
                continue
            notes.failures.clear()
            notes.obstacles.clear()
            if proof := attempt():
                return proof
            if (notes.patience, notes.reach) == _ROUNDS[0] and is_false():
                break
        return None

    def prove(self, goal: Goal, effort: int) -> Step | None:
        notes = self.notes
        key = (goal.facts, goal.claim, self.reasons, effort)
        if key not in notes.proofs and key not in notes.failures:
            notes.failures[key] = notes.failure = None  # a goal is no help in its own proof
            try:
                if proof := taken_apart(self, goal, partial(self._atomic, effort=effort)):
                    notes.proofs[key], notes.failure = proof, None
            except Invalid:
                notes.failure = Failure(goal.claim)
            notes.failures[key] = notes.failure
        notes.failure = notes.failures.get(key)
        return notes.proofs.get(key)

    def _atomic(self, goal: Goal, effort: int) -> Step | None:
        claim = goal.claim
        if proof := closes(goal, "immediate") or closes(goal, "identity"):
            return proof
        for offer in self.offers(goal) if effort != GUESS and claim.size > 6 else ():
            if offer.formula is claim and claim in self.gather(path := Path(self, goal), [offer]):
                return path.finish(Step("immediate"))
        if claim.op == "not" and claim.args[0].op == "forall":
            return self._with_margin(goal, effort)
        if claim.op == "eventually":
            return limits.by_lateness(self, goal, effort)
        if claim.op in JOINT:
            return joint.by_hypothesis(self, goal, effort)
        if claim.op == "converges" and limits.is_limit(claim.args[0]):
            return limits.by_limits(self, goal, effort)
        if claim.op == "converges":
            path = Path(self, goal)
            if path.use("bounded functions are integrable", claim.args[0], depth=GUESS):
                return path.finish(closes(path.goal, "immediate"))
        if effort != MAIN:
            if proof := self._at_a_glance(goal):
                return proof
            if outermost(is_average, claim) and (proof := self._by_algebra(goal, GUESS)):
                return proof
            if effort == GUESS:
                return None
        return self._first(goal, self._attempts(goal, effort))

    def _with_margin(self, goal: Goal, effort: int) -> Step | None:
        for margin in dict.fromkeys(ranges.margins(goal)):
            path = Path(self, goal)
            if path.advance("exhibit", margin) and (proof := path.close(effort)):
                return proof
        self.notes.failure = Failure(goal.claim)
        return None

    def _at_a_glance(self, goal: Goal) -> Step | None:
        """From the assumptions and the variables' ranges alone, and with little work."""
        for fact in goal.facts if goal.claim.op in ("ge", "gt") and goal.claim.size < 9 else ():
            if fact.free == goal.claim.free and fact.size < 9 and (proof := follows(goal, fact)):
                return proof
        if not unknowns(goal.claim) and goal.claim.free:
            plain = [f for f in goal.facts if not unknowns(f)]
            if goal.claim.op == "integer":
                plain = [f for f in plain if f.op == "integer" and f.free <= goal.claim.free]
            if proof := by_numbers(goal, plain).proof:
                return proof
        path = Path(self, goal)
        facts = self.gather(path, relevant(goal.claim, offers(goal, self.assumed, ())))
        return self._by_numbers(path, facts, patient=False, averages=False)

    def _first(self, goal: Goal, attempts: Iterable[Attempt]) -> Step | None:
        failures: list[Failure] = []
        for attempt in attempts:
            self.notes.failure = None
            try:
                if proof := attempt():
                    return proof
            except Invalid:
                continue
            failures += filter(None, [self.notes.failure])
        self.notes.failure = _most_telling(goal.claim, failures)
        return None

    def _attempts(self, goal: Goal, effort: int) -> Iterator[Attempt]:
        """Every tactic that applies. The order matters for speed alone."""
        claim = goal.claim
        averages = set(outermost(is_average, claim))
        offered = self.offers(goal)
        if averages:
            yield partial(self._by_inspection, goal, offered)
        if averages and _is_nearly_a_reason(claim, offered):
            yield partial(self._by_algebra, goal, effort, alike=True)
        if outermost(limits.is_limit, claim):
            yield partial(limits.by_limits, self, goal, effort)
        if averages and _is_a_sum_against_a_maximum(averages):
            yield partial(self._detour, regrouping.by_gathering, goal, effort)
        if averages and any(offer.formula.op in JOINT for offer in offered):
            if any(o.is_reason and averages <= set(unknowns(o.formula)) for o in offered):
                yield partial(self._by_algebra, goal, effort)
            if any(t.op == "product" for t in averages):
                yield partial(self._detour, regrouping.by_gathering, goal, effort)
            yield partial(self._detour, sample.by_working_out, goal, effort)
        algebra: list[Attempt] = [partial(self._by_algebra, goal, effort)]
        if averages and any(normal(f) is not f for f in (claim, *(o.formula for o in offered))):
            algebra.append(partial(self._by_algebra, goal, effort, linear=True))
        inside: list[Attempt] = [
            partial(self._descend, descent, goal, effort) for descent in descents.descents(claim)
        ]
        if any(t.op == "sum" for t in subterms(*(t for t in averages if t.op == "mean"))):
            inside.append(partial(self._descend_in_normal_form, goal, effort))
        spoken_of = {
            t for o in offered for t in (*unknowns(o.formula), *_normal_unknowns(o.formula))
        }
        mentioned = any(t in spoken_of for t in outermost(is_average, claim, normal(claim)))
        plain = [t for t in outermost(_is_binder, claim) if t not in averages]
        computable = not any(map(_jumps, plain)) and (bool(plain) or not averages)
        for_terms = any(goal.standing[number].every for number in self.reasons)
        direct = mentioned or (computable and not (for_terms and inside))
        yield from algebra + inside if direct else inside + algebra
        yield partial(self._by_algebra, goal, effort, alike=True)
        yield partial(by_tower, self, goal)
        if claim.op in ("eq", "ge", "gt") and (averages or plain):
            yield from (partial(self._detour, tactic, goal, effort) for tactic in _DETOURS)

    def _detour(self, tactic: Tactic, goal: Goal, effort: int) -> Step | None:
        if self.notes.depth > self.notes.reach:
            self.notes.held_back |= self.notes.depth > 0
            return None
        if self.notes.detours >= _MAX_DETOURS:
            return None
        self.notes.detours += 1
        try:
            return tactic(self, goal, effort)
        finally:
            self.notes.detours -= 1
            self.notes.failure = None

    def finish(self, path: Path, effort: int) -> Step | None:
        goal = path.goal
        proof = closes(goal, "immediate") or self._by_algebra(goal, effort)
        if proof is None and any(normal(f) is not f for f in (goal.claim, *goal.facts)):
            proof = self._by_algebra(goal, effort, linear=True)
        return path.finish(proof or self._by_algebra(goal, effort, alike=True))

    def offers(self, goal: Goal) -> list[Offer]:
        return list(offers(goal, (*self.assumed, *self.reasons), self.reasons))

    def gather(self, path: Path, chosen: list[Offer]) -> list[Term]:
        before = set(path.goal.facts)
        for _, step, is_reason in chosen:
            if step is None:
                continue
            earlier = self.reasons[: self.reasons.index(step.args[0])] if is_reason else ()
            prover = Solver(self.assumed, earlier, self.notes)
            if not path.advance(step.rule, *step.args, by=partial(prover.prove, effort=SIDE)):
                self.notes.obstacles.setdefault(step.args[0], self.notes.failure)
        stated = {offer.formula for offer in chosen}
        return [f for f in path.goal.facts if f in stated or f not in before]

    def _by_inspection(self, goal: Goal, offered: list[Offer]) -> Step | None:
        """The claim is an identity, or one of the facts, once linearity has been applied."""
        if goal.claim.op not in RELATIONS:
            return None
        for form in (lambda t: t, normal):
            gap = form(goal.claim.gap)
            if form is normal and goal.claim.op in ("eq", "ge") and same(gap, ZERO):
                return by_normal_form(self, goal)
            for offer in offered:
                f = offer.formula
                if f.op not in RELATIONS or unknowns(form(f.gap)) != unknowns(gap):
                    continue
                if same(gap, form(f.gap)) or (f.op == "eq" and same(gap, -form(f.gap))):
                    path = Path(self, goal)
                    if f in self.gather(path, [offer]) and (
                        proof := _from(path, f, form is normal)
                    ):
                        return proof
        return None

    def _by_algebra(
        self, goal: Goal, effort: int, *, linear: bool = False, alike: bool = False
    ) -> Step | None:
        """With the unknowns as numbers; perhaps in normal form, or with equal ones merged."""
        path = Path(self, goal)
        marks = _likenesses if alike else _normal_unknowns if linear else with_constants
        offered = self.offers(goal) if effort != GUESS else offers(goal, self.assumed, ())
        facts = self.gather(path, relevant(goal.claim, offered, marks))
        if alike and not self._merge(path, facts):
            return None
        if linear:
            # The normal form of E[(X - Y)**2] no longer shows its sign.
            if goal.claim.op != "eq" or self.notes.patience > HASTY:
                ranges.add_averaged(
                    path, self.notes, *(t for t in unknowns(goal.claim) if t.op == "mean")
                )
            linearise(path, facts=True)
        if proof := self._use_equations(path):
            return proof
        facts = [offer.formula for offer in relevant(path.goal.claim, map(Offer, path.goal.facts))]
        return self._by_numbers(path, facts, patient=effort != GUESS, averages=True)

    def _merge(self, path: Path, facts: list[Term]) -> bool:
        """Replace unknowns of the claim by others that are equal to them."""
        before, own = path.goal, unknowns(path.goal.claim)
        others = [t for t in unknowns(*facts) if t not in own]
        loose = [t for t in own if t not in unknowns(*facts) or not others]
        pairs = [*itertools.product(loose, others), *itertools.combinations(reversed(loose), 2)]
        alike = [(a, b) for a, b in pairs if likeness(a) == likeness(b)]
        alike.sort(key=lambda pair: abs(pair[0].size - pair[1].size))
        for a, b in alike[:_MAX_PAIRS]:
            if a in unknowns(path.goal.claim):
                equal = partial(self._equal_unknowns, a=a, b=b)
                path.advance("substitute", a, b, by=partial(taken_apart, self, last=equal))
        self.notes.failure = None
        return path.goal != before

    def _equal_unknowns(self, goal: Goal, a: Term, b: Term) -> Step | None:
        path = Path(self, goal)
        if a.op in ("random", "apply"):
            used = path.use("equal arguments", a, b, depth=GUESS)
        elif a.op in ("limit", "maximum"):
            return None
        elif a.op == "product":
            used = path.use("products keep order", "eq", new_index(goal), a, b)
        else:
            return self._descend(partial(descents.by_insides, like=a), goal, SIDE)
        return path.finish(closes(path.goal, "immediate")) if used else None

    def _use_equations(self, path: Path) -> Step | None:
        """Replace in the claim the left side of each equation; a proof, if that is enough."""
        used: set[Term] = set()
        while True:
            present = set(subterms(path.goal.claim, inside_binders=True))
            usable = (
                f
                for f in path.goal.facts
                if f.op == "eq" and f not in used and f.args[0] in present and f.args[0].args
                if f.args[0] not in subterms(f.args[1], inside_binders=True)
            )
            if (equation := next(usable, None)) is None or len(used) > 50:
                break
            used.add(equation)
            path.advance("substitute", *equation.args, depth=GUESS)
        goal = path.goal
        alike = (f for f in goal.facts if f.op in RELATIONS and unknowns(f) == unknowns(goal.claim))
        proof = closes(goal, "immediate") or closes(goal, "identity")
        return path.finish(proof or next(filter(None, (follows(goal, f) for f in alike)), None))

    def _by_numbers(
        self, path: Path, facts: list[Term], *, patient: bool, averages: bool
    ) -> Step | None:
        before, formulas = path.goal.facts, (path.goal.claim, *facts)

        def answer(patient: bool) -> Step | None:
            added = [f for f in path.goal.facts if f not in before]
            known = [f for f in before if f in facts or not unknowns(f)]
            patience = self.notes.patience if patient else HASTY
            proof, failure = by_numbers(path.goal, (*known, *added), patience)
            self.notes.failure = failure
            if patient and failure is not None and failure.point is None:
                self.notes.undecided = max(self.notes.undecided, patience)
            return path.finish(proof)

        if self.notes.patience == HASTY and patient and _has_free_average(path.goal.claim, facts):
            self.notes.undecided = max(self.notes.undecided, HASTY)
            return None
        ranges.add_declared(path, *formulas)
        if averages and outermost(is_average, *formulas):
            if proof := answer(False):
                return proof
            ranges.add_averaged(path, self.notes, *formulas)
        return answer(patient)

    def _descend(self, descent: descents.Descent, goal: Goal, effort: int) -> Step | None:
        self.notes.depth += 1
        try:
            proof = descent(self, goal, effort)
        finally:
            self.notes.depth -= 1
        if failure := self.notes.failure:
            self.notes.failure = failure._replace(inside=True)
        return proof

    def _descend_in_normal_form(self, goal: Goal, effort: int) -> Step | None:
        """In normal form the sums stand outside, where they can be compared term by term."""
        path = Path(self, goal)
        linearise(path, facts=False)
        inside = descents.descents(path.goal.claim) if path.goal != goal else ()
        attempts = (partial(self._descend, descent, path.goal, effort) for descent in inside)
        return path.finish(self._first(path.goal, attempts))


def _from(path: Path, fact: Term, in_normal_form: bool) -> Step | None:
    if not in_normal_form:
        return path.finish(follows(path.goal, fact))
    path.keep(tuple(f for f in path.goal.facts if f is fact or not outermost(is_average, f)))
    linearise(path, facts=True)
    found = (follows(path.goal, f) for f in path.goal.facts[::-1] if f.op in RELATIONS)
    return path.finish(closes(path.goal, "immediate") or next(filter(None, found), None))


def _is_nearly_a_reason(claim: Term, offered: list[Offer]) -> bool:
    """Whether a reason has all the claim's unknowns but one, and another like that one."""
    own = set(unknowns(claim))
    for theirs in (set(unknowns(offer.formula)) for offer in offered if offer.is_reason):
        if own & theirs and len(own - theirs) == len(theirs - own) == 1:
            return likeness(*(own - theirs)) == likeness(*(theirs - own))
    return False


def _is_a_sum_against_a_maximum(averages: set[Term]) -> bool:
    """As in a union bound, which holds outcome by outcome and not term by term."""
    inside = subterms(*(t for t in averages if t.op == "mean"))
    return any(t.op == "sum" for t in averages) and any(t.op == "maximum" for t in inside)


def _has_free_average(claim: Term, facts: list[Term]) -> bool:
    """Whether an equation has a mean or a sum that only its range could pin down."""
    free = set(outermost(is_average, claim)) - set(outermost(is_average, *facts))
    return claim.op == "eq" and any(t in atoms(canonical(claim.gap)) for t in free)


def _most_telling(claim: Term, failures: list[Failure]) -> Failure:
    if not outermost(is_average, claim):
        # The search for numbers saw the claim itself, which says more than any single term.
        failures = [failure for failure in failures if not failure.inside]
    real = (f for f in failures if f.point is not None and not any(map(is_average, f.point)))
    return next(real, failures[0] if failures else Failure(claim))
