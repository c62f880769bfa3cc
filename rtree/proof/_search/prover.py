"""The order in which methods are tried. Work is counted in steps, so results do not vary."""

from __future__ import annotations

from collections.abc import Iterator

from rtree.proof._core.rules import Goal, Step, subgoals
from rtree.proof._core.terms import FALSE, TRUE, Invalid
from rtree.proof._search import calculus, cases, factorials, induction, integrals, linear, sums
from rtree.proof._search.arithmetic import by_arithmetic
from rtree.proof._search.equations import occurrences
from rtree.proof._search.lemmas import opaque_terms
from rtree.proof._search.method import Method, OutOfSteps, Search
from rtree.proof._search.moves import opening, past_the_domain
from rtree.proof._search.normal import normalise
from rtree.proof._search.path import Path
from rtree.proof._search.sampling import plausible

QUICK_EFFORT = 200_000
LONG_EFFORT = 3_000_000
_RESERVE = (3, 4, 6, 12)  # at each level of nesting, one step in this many is held back
_TRANSCENDENTAL = ("exp", "log", "sin", "cos", "atan", "asin", "erf", "gamma", "sum", "product")


class Prover(Search):
    """Depth 0 is logic, lemmas and z3; 1 adds rewriting; more allows calculus and induction."""

    def __init__(self) -> None:
        super().__init__()
        self._nesting = 0
        self._interruptions = 0
        self._proved: dict[Goal, Step] = {}
        self._failed: dict[Goal, int] = {}
        self._active: set[Goal] = set()

    def attempt(self, goal: Goal, depth: int, steps: int) -> Step | None:
        self.steps_left = steps
        try:
            return self.prove(goal, depth)
        except OutOfSteps:
            return None

    def attempt_by(self, method: Method, goal: Goal, depth: int, steps: int) -> Step | None:
        """Try one method on the claim as it stands, before any rewriting and before z3."""

        def main(part: Goal) -> Step | None:
            return method(self, part, depth)

        self.steps_left = steps
        try:
            return past_the_domain(self, main)(goal)
        except (OutOfSteps, Invalid):
            return None

    def prove(self, goal: Goal, depth: int) -> Step | None:
        depth = max(depth, 0)
        if goal.claim is TRUE:
            return Step("immediate")
        if goal in self._proved:
            return self._proved[goal]
        if self._failed.get(goal, -1) >= depth or (depth and goal in self._active):
            return None
        interruptions = self._interruptions
        self._active.add(goal) if depth else None
        try:
            proof = self._search(goal, depth)
        except Invalid:
            proof = None
        finally:
            self._active.discard(goal) if depth else None
        if proof:
            self._proved[goal] = proof
        elif interruptions == self._interruptions:
            self._failed[goal] = depth
        return proof

    def _search(self, goal: Goal, depth: int) -> Step | None:
        for rule in ("immediate", "identity"):
            try:
                subgoals(goal, rule)
                return Step(rule)
            except Invalid:
                continue
        claim = goal.claim
        if claim.op in ("and", "implies", "forall"):
            return self._take_apart(goal, depth)
        if (bare := claim.args[0] if claim.op == "not" else claim).op == "converges":
            t = bare.args[0]
            method = (
                sums.converges
                if t.op == "sum"
                else integrals.converges
                if bare is claim
                else integrals.diverges
            )
            return None if t.op == "product" else method(self, goal, t, depth)
        if depth == 0:
            return self._shallow(goal)
        if claim.free and not plausible(goal):
            return None
        return self.prove(goal, 0) or self._deep(goal, depth)

    def _take_apart(self, goal: Goal, depth: int) -> Step | None:
        step = opening(goal)
        goals = subgoals(goal, step.rule, *step.args)
        proofs = []
        for subgoal in goals:
            if (proof := self.prove(subgoal, depth)) is None:
                return None
            proofs.append(proof)
        return step._replace(children=tuple(proofs))

    def _shallow(self, goal: Goal) -> Step | None:
        path = Path(self, goal)
        if (
            not goal.claim.free
            and goal.claim is not FALSE
            and path.use("ball arithmetic", goal.claim)
        ):
            return path.finish(Step("immediate"))
        if proof := by_arithmetic(self, goal, QUICK_EFFORT):
            return proof
        binders = [t for t in occurrences(("sum", "product", "integral"), goal.claim) if t.free]
        if not binders or not plausible(goal):
            return None
        for t in binders:
            (integrals if t.op == "integral" else sums).add_sign(path, t)
        return (
            path.finish(by_arithmetic(self, path.goal, QUICK_EFFORT)) if path.goal != goal else None
        )

    def _deep(self, goal: Goal, depth: int) -> Step | None:
        self.spend(2)
        path = Path(self, goal)
        if goal.claim.free:
            cases.use_equations(path)
        if path.goal.claim.free:
            cases.project(path)
        normalise(path, depth)
        if path.goal != goal:
            return path.close(depth) if path.goal.claim is not FALSE or path.goal.facts else None
        for method in self._methods(goal, depth):
            if proof := self._within_allowance(method, goal, depth):
                return proof
        return None

    def _within_allowance(self, method: Method, goal: Goal, depth: int) -> Step | None:
        """Run a method, holding back some steps so that a dead end leaves the others a turn."""
        self.spend(0)
        reserve = self.steps_left // _RESERVE[min(self._nesting, len(_RESERVE) - 1)]
        self.steps_left -= reserve
        self._nesting += 1
        try:
            return method(self, goal, depth)
        except Invalid:
            return None
        except OutOfSteps:
            self._interruptions += 1
            return None
        finally:
            self._nesting -= 1
            self.steps_left += reserve

    def _methods(self, goal: Goal, depth: int) -> Iterator[Method]:
        op = goal.claim.op
        if op == "or":
            yield cases.by_disjunct
            return
        if depth > 1 and op in ("ge", "gt"):
            yield sums.by_tilting
        yield lambda p, g, d: induction.by_enumeration(p, g, d, 4)
        yield cases.by_cases
        if op == "ne":
            yield cases.by_sign
        if op not in ("ge", "gt", "eq"):
            return
        yield calculus.by_factors
        if not occurrences(_TRANSCENDENTAL, goal.claim):
            yield calculus.by_raising
            yield lambda p, g, d: by_arithmetic(p, g, LONG_EFFORT)
        if depth < 2:
            return
        if 0 < sum(t.size for t in opaque_terms(goal.claim)) < 40:
            yield lambda p, g, d: by_arithmetic(p, g, QUICK_EFFORT, wide=True)
        yield linear.by_fact
        discrete = bool(occurrences(("sum", "product", "gamma", "binomial"), goal.claim))
        if discrete:
            yield from (factorials.by_gamma, factorials.by_induction_from_a_tie)
            yield from (sums.by_terms, sums.by_ranges, induction.by_induction, sums.by_products)
            yield from (induction.by_known_bounds, sums.by_full_series, sums.by_first_terms)
        yield from (integrals.by_comparison, _with_bounds, calculus.by_bisection)
        pair = [calculus.by_logarithms, calculus.by_monotonicity]
        yield from pair if calculus.suits_logarithms(goal.claim.gap) else reversed(pair)
        yield calculus.by_concavity
        yield from (induction.by_parity, calculus.by_arctangents)
        yield lambda p, g, d: induction.by_enumeration(
            p, g, d - 1, 200 if len(g.claim.free) == 1 else 12
        )
        yield calculus.by_pieces
        if not discrete:
            yield induction.by_induction
        yield induction.by_small_cases
        yield lambda p, g, d: induction.by_induction(p, g, d, promising=False)


def _with_bounds(prover: Search, goal: Goal, depth: int) -> Step | None:
    path = Path(prover, goal)
    calculus.add_bounds(path)
    return path.close(depth) if path.goal != goal else None
