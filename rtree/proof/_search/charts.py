"""New variables that need only be nonnegative, in which a claim is homogeneous.

Each function takes its steps on a path, and leaves a goal with the constraints built in.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, islice
from math import lcm
from typing import NamedTuple

from flint import fmpq_mat

from rtree.proof._core.algebra import Ring, atoms, canonical
from rtree.proof._core.rules import Goal, Step
from rtree.proof._core.terms import (
    ONE,
    ZERO,
    Term,
    add,
    coefficient,
    eq,
    fresh,
    ge,
    gt,
    mul,
    num,
    parts,
    substitute,
    subterms,
)
from rtree.proof._search.equations import variables
from rtree.proof._search.moves import by_sum_of, introduce_nonnegative, taken_apart
from rtree.proof._search.path import Path


class Constraint(NamedTuple):
    """That a homogeneous polynomial is equal to (0), above (1) or below (-1) a positive number."""

    form: Term
    degree: int
    side: int
    level: Term


class Chart(NamedTuple):
    old: dict[Term, Term]  # each old variable, in terms of the new
    new: dict[Term, Term]  # each new variable, in terms of the old
    known: tuple[tuple[Term, Term], ...] = ()  # what the constraints let one put for a term


def degrees(t: Term) -> set[int] | None:
    """The degrees of the monomials of a polynomial in variables, or None if it is not one."""
    ring = Ring(t)
    top, bottom = ring.fraction(t)
    plain = bottom.is_one() and all(a.op == "var" for a in ring.atoms)
    return {int(sum(m)) for m in top.monoms()} if plain else None


def constraints(goal: Goal) -> list[Constraint]:
    """Constraints on disjoint sets of the claim's variables, equations first."""
    found: list[Constraint] = []
    relations = [f for f in goal.facts if f.op in ("eq", "ge", "gt") and f.free & goal.claim.free]
    for fact in sorted(relations, key=lambda f: (f.op != "eq", -len(f.free))):
        seen = degrees(gap := canonical(fact.gap))
        if seen is None or len(seen) != 2 or 0 not in seen:
            continue
        constant = next(p for p in parts(gap, "add") if p.op == "num")
        side = 1 if constant.value < 0 else -1
        form, level = side * (gap - constant), -side * constant
        if form.op != "add":
            form, level = coefficient(form)[1], level / num(coefficient(form)[0])
        if level.value > 0 and not any(c.form.free & form.free for c in found):
            found.append(Constraint(form, max(seen), 0 if fact.op == "eq" else side, level))
    return found


def _fresh(goal: Goal) -> Iterator[Term]:
    return (fresh(f"u{j}", goal.claim, *goal.facts) for j in range(1, 100))


def move_to(path: Path, chart: Chart, *, keeping: bool) -> bool:
    """Change variables. Unless ``keeping`` them, forget all facts but the new variables' signs."""
    before = path.goal.facts
    used = {x: v for x, v in chart.new.items() if any(t.has(x) for t in chart.old.values())}
    if any(introduce_nonnegative(path, v, x.value) is not x for x, v in used.items()):
        return False

    def undone(part: Goal) -> Step | None:
        if part.claim.op != "eq":
            return path.prover.prove(part, 0)
        inner = Path(path.prover, part)
        for term, value in (*used.items(), *chart.known):
            inner.advance("substitute", term, value)
        return inner.finish(by_sum_of(inner.goal))

    links = [eq(x, v) for x, v in chart.old.items()]
    if not all(path.advance("have", f, by=lambda side: taken_apart(side, undone)) for f in links):
        return False
    signs = [f(x, 0) for x in used for f in (gt, ge)]
    path.keep((*(before if keeping else ()), *signs, *links))
    return all(path.advance("substitute", x, v) for x, v in chart.old.items())


def straighten(path: Path) -> bool:
    """Take as variables the linear forms that the facts make nonnegative, as Ravi does."""
    goal = path.goal
    names = variables(goal.claim)
    forms = [
        canonical(f.gap)
        for f in goal.facts
        if f.op in ("ge", "gt") and f.free <= goal.claim.free and degrees(f.gap) in ({1}, {0, 1})
    ]
    forms = sorted(dict.fromkeys(forms), key=lambda form: form not in names)
    fresh_names = list(islice(_fresh(goal), len(names)))
    best: tuple[int, Chart] | None = None
    for chosen in islice(combinations(forms, len(names)), 60):
        if (old := _solved(chosen, names, fresh_names)) is None:
            continue
        # A form with no negative coefficient is a fact that the new variables need not state.
        others = (parts(canonical(substitute(form, old)), "add") for form in forms)
        implied = sum(all(coefficient(p)[0] > 0 for p in summands) for summands in others)
        if best is None or implied > best[0]:
            best = implied, Chart(old, dict(zip(fresh_names, chosen, strict=True)))
    if best is None:
        return False
    return set(best[1].new.values()) == set(names) or move_to(path, best[1], keeping=True)


def _solved(forms: tuple[Term, ...], names: list[Term], new: list[Term]) -> dict[Term, Term] | None:
    origin = dict.fromkeys(names, ZERO)
    shifts = [substitute(form, origin) for form in forms]
    matrix = fmpq_mat(
        [
            [(substitute(form, {**origin, x: ONE}) - shift).value for x in names]
            for form, shift in zip(forms, shifts, strict=True)
        ]
    )
    if matrix.det() == 0:
        return None
    inverse = matrix.inv()
    return {
        x: add(*(num(inverse[i, j]) * (u - shifts[j]) for j, u in enumerate(new)))
        for i, x in enumerate(names)
    }


def rationalise(path: Path) -> bool:
    """Take the roots of variables as the variables."""
    for x in variables(path.goal.claim):
        formulas = (path.goal.claim, *path.goal.facts)
        exponents = [t.args[1] for t in subterms(*formulas) if t.op == "pow" and t.args[0] is x]
        q = lcm(*(int(e.value.q) for e in exponents if e.op == "num"))
        if q == 1:
            continue
        u = next(u for u in _fresh(path.goal))
        if not move_to(path, Chart({x: u**q}, {u: x ** num(1, q)}), keeping=True):
            return False
        for e in exponents:
            path.rewrite("power of a power", u, num(q), e)
    return True


def homogeneous_charts(goal: Goal) -> Iterator[Chart]:
    """Charts in which the claim is unchanged by scaling, and the constraints hold of themselves."""
    found = constraints(goal)
    if not found and _is_homogeneous(goal.claim.gap):
        yield Chart({}, {})
        return
    free = [x for x in variables(goal.claim) if not any(c.form.has(x) for c in found)]
    for symmetric in (False, True) if any(map(_is_plain_product, found)) else (False,):
        names = _fresh(goal)
        unit = next(names)
        chart = Chart({}, {unit: ONE})
        for x, u in zip(free, names, strict=False):
            chart.old[x], chart.new[u] = u / unit, x
        for c in found:
            level = _level(c, chart, unit, names)
            build = _scaled if not _is_plain_product(c) else _roots if symmetric else _ratios
            chart = build(c, level, chart, {x: next(names) for x in variables(c.form)})
        yield chart


def _is_homogeneous(t: Term) -> bool:
    if any(a.op != "var" and a.free for a in atoms(t)):
        return True  # with a root, the degrees are seen only after squaring
    ring = Ring(t)
    moving = [j for j, a in enumerate(ring.atoms) if a.free]
    return len({sum(m[j] for j in moving) for m in ring.fraction(t)[0].monoms()}) <= 1


def _is_plain_product(c: Constraint) -> bool:
    return c.degree > 1 and c.form is mul(*variables(c.form))


def _level(c: Constraint, chart: Chart, unit: Term, names: Iterator[Term]) -> Term:
    """The value of the constrained form, with variables for the slack of an inequality."""
    if c.side == 0:
        return c.level
    u, v = next(names), next(names)
    chart.new[u] = c.side * (c.form - c.level)
    if c.side > 0:
        return c.level + u / unit
    chart.new[v] = c.form
    return c.level * v / (u + v)


def _scaled(c: Constraint, level: Term, chart: Chart, new: dict[Term, Term]) -> Chart:
    scale = (level / substitute(c.form, new)) ** num(1, c.degree)
    return Chart(
        chart.old | {x: u * scale for x, u in new.items()},
        chart.new | {u: x for x, u in new.items()},
        chart.known + (() if c.side else ((c.form, c.level),)),
    )


def _mean(c: Constraint) -> Term:
    """The value of each factor where all are equal, if that is rational."""
    root = c.level ** num(1, c.degree)
    return root if root.op == "num" else ONE


def _with_last(c: Constraint, level: Term, chart: Chart, old: dict[Term, Term]) -> Chart:
    """Complete a chart for a product: its last factor is what the others leave."""
    last = variables(c.form)[-1]
    known = () if c.side else ((last, c.level * last / c.form),)
    return Chart(
        chart.old | old | {last: level / mul(*old.values())}, chart.new, chart.known + known
    )


def _ratios(c: Constraint, level: Term, chart: Chart, new: dict[Term, Term]) -> Chart:
    """a = u/v, b = v/w, c = w/u."""
    xs, us, mean = list(new), list(new.values()), _mean(c)
    chart.new.update({u: mul(*(x / mean for x in xs[j:-1])) for j, u in enumerate(us)})
    return _with_last(c, level, chart, {x: mean * us[j] / us[j + 1] for j, x in enumerate(xs[:-1])})


def _roots(c: Constraint, level: Term, chart: Chart, new: dict[Term, Term]) -> Chart:
    """a = u**3 / (u*v*w), and so on."""
    *xs, last = new
    mean = _mean(c)
    roots = {x: (x / mean) ** num(1, c.degree) for x in xs}
    chart.new.update({new[x]: roots[x] * mul(*roots.values()) for x in xs} | {new[last]: ONE})
    old = {x: mean * new[x] ** c.degree / mul(*new.values()) for x in xs}
    return _with_last(c, level, chart, old)
