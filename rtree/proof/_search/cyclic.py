"""Algebraic inequalities in several nonnegative variables, of the kind that AM-GM proves."""

from __future__ import annotations

from rtree.proof._core.algebra import Ring, atoms
from rtree.proof._core.rules import Goal, Step
from rtree.proof._core.terms import Invalid, Term, add, compare, subterms
from rtree.proof._search import charts, radicals
from rtree.proof._search.coefficients import by_coefficients
from rtree.proof._search.method import Search
from rtree.proof._search.moves import by_sum_of, have_instance, past_the_domain
from rtree.proof._search.path import Path
from rtree.proof._search.sampling import plausible

_ALGEBRAIC = ("num", "var", "add", "mul", "pow")
_MOST_VARIABLES = 6


def _roots(t: Term) -> list[Term]:
    return [a for a in sorted(atoms(t)) if a.op == "pow" and a.free]


def is_hard(goal: Goal) -> bool:
    """Whether the claim is algebraic, and of a degree at which z3 may take for ever."""
    claim = goal.claim
    if claim.op not in ("ge", "gt") or not 2 <= len(claim.free) <= _MOST_VARIABLES:
        return False
    for t in subterms(claim.gap):
        exponent = t.args[1] if t.op == "pow" else None
        if t.op not in _ALGEBRAIC or (
            exponent and (exponent.op != "num" or abs(exponent.value) > 20)
        ):
            return False
    try:
        degree = int(Ring(claim.gap).fraction(claim.gap)[0].total_degree())
    except Invalid:
        return False
    unknowns = len(claim.free) + len(_roots(claim.gap))
    return unknowns >= 5 or (unknowns >= 3 and degree + unknowns >= 7)


def by_positivity(prover: Search, goal: Goal, depth: int) -> Step | None:
    """Remove the roots and the constraints, then order the variables."""
    path = Path(prover, goal)
    if not charts.straighten(path):
        return None
    if all(root.args[0].op == "var" for root in _roots(path.goal.claim.gap)):
        straight = path.goal
        rational = Path(prover, straight)
        if charts.rationalise(rational) and (proof := _in_a_chart(prover, rational.goal)):
            return path.finish(rational.finish(proof))
    elif len(_roots(path.goal.claim.gap)) <= 2 and (proof := _in_a_chart(prover, path.goal)):
        return path.finish(proof)
    return path.finish(_by_estimates(prover, path.goal))


def _in_a_chart(prover: Search, goal: Goal) -> Step | None:
    if goal.claim.op not in ("ge", "gt"):
        return prover.prove(goal, 0)
    for chart in charts.homogeneous_charts(goal):
        path = Path(prover, goal)
        if chart.old and not charts.move_to(path, chart, keeping=False):
            continue
        if path.goal.claim.op not in ("ge", "gt"):
            return path.close()
        if proof := by_coefficients(prover, path.goal):
            return path.finish(proof)
    return None


def _by_estimates(prover: Search, goal: Goal) -> Step | None:
    """Replace each root by a rational bound."""
    tried = set()
    for found in radicals.estimates(goal):
        lemmas = [e.lemma(*e.values) for e in found]
        rest = compare(goal.claim.op, goal.claim.gap - add(*(f.gap for f in lemmas)), 0)
        if rest in tried or not plausible(goal.asking(rest)):
            continue
        tried.add(rest)
        if (proof := _in_a_chart(prover, goal.asking(rest))) is None:
            continue
        path = Path(prover, goal)

        def from_the_start(part: Goal, proof: Step = proof) -> Step | None:
            inner = Path(prover, part)
            inner.keep(goal.facts)
            return inner.finish(proof)

        if all(
            have_instance(prover, path, e.lemma, *zip(e.values, ("ge", "ge", "gt"), strict=True))
            for e in found
        ) and path.advance("have", rest, by=past_the_domain(prover, from_the_start)):
            return path.finish(by_sum_of(path.goal, *lemmas, rest))
    return None
