"""Whether an assumption or a cited fact holds in a model. In doubt, each raises Unsure."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Sequence
from math import prod
from typing import Any

from flint import fmpq

from rtree.proof._core.numbers import Point, Unavailable, Unsure
from rtree.proof._core.terms import JOINT, Term, subterms
from rtree.proof._countermodels.layout import variables_in
from rtree.proof._countermodels.model import Model, Numbers, Outcome
from rtree.proof._countermodels.question import Fact

Law = dict[Numbers, Any]


def bears_out(model: Model, fact: Fact) -> bool:
    if fact.is_general:
        raise Unavailable
    try:
        if holds(model, fact.statement.claim):
            return True
    except Unsure:
        pass
    return not all(holds(model, assumption) for assumption in fact.statement.assumptions)


def holds(model: Model, f: Term) -> bool:
    """Whether ``f`` is true at every outcome."""
    if f.op in JOINT:
        return _independent(model, f) if f.op == "independent" else _identical(model, f)
    values = dict(model.parameters)
    if f.op == "forall":
        x, (flags, f) = f.args[0], f.args[1].args
        _require_symmetry(model, x, f)
        if Point({x: fmpq(1, 2)}).truth(flags) or Point({x: fmpq(-1, 2)}).truth(flags):
            raise Unavailable  # a member with such an index would be undefined
        tried = (fmpq(n) for n in (1, 2, 0, -1, -2))
        values[x] = next((v for v in tried if Point({x: v}).truth(flags)), None)
        if values[x] is None:
            raise Unavailable
    return all(truth for _, truth in model.outcomes(lambda at: at.truth(f), values))


def _require_symmetry(model: Model, x: Term, body: Term) -> None:
    """One value of ``x`` speaks for all, if it only picks among members that are built alike."""
    layout = model.layout
    for t in subterms(body, inside_binders=True):
        if t.op == "random" and (t.has(x) or t.value in layout.per_member):
            picked = t.args[3:4] == (x,) and not any(a.has(x) for a in (*t.args[:3], *t.args[4:]))
            if not (picked and t.value in layout.tables):
                raise Unavailable
        elif x in t.args:
            raise Unavailable


def _first_members(model: Model, hypothesis: Term) -> tuple[list[Term], dict[Term, Any]]:
    """The blocks, with one member to stand for each family, and values for the indices."""
    layout, values = model.layout, dict(model.parameters)
    families = [s for s in hypothesis.args if s.op == "family"]
    others = variables_in(*(s for s in hypothesis.args if s.op == "block"))
    taken = {layout.group(t) for t in others if t.value in layout.per_member}
    for family in families:
        x, members = family.args[0], family.args[1].args
        values[x] = fmpq(1)
        if any(t.op != "random" or any(end.has(x) for end in t.args[1:3]) for t in members):
            raise Unavailable
        groups = {layout.group(t) for t in members if t.value in layout.per_member}
        if groups & taken or any(t.args[3:4] != (x,) for t in members):
            raise Unavailable
        taken |= groups
        built = layout.per_member if hypothesis.op == "independent" else layout.tables
        if not all(t.value in built for t in members):
            raise Unavailable
    return [s.args[1] if s.op == "family" else s for s in hypothesis.args], values


def _joint_laws(model: Model, hypothesis: Term) -> list[Law]:
    """The joint law of the blocks, for each value of what is given."""
    blocks, values = _first_members(model, hypothesis)

    def look(at: Outcome) -> Numbers:
        return tuple(at.exact(block.args) for block in blocks)

    cells: dict[Numbers, Law] = defaultdict(lambda: defaultdict(fmpq))
    for weight, (given, *seen) in model.outcomes(look, values):
        cells[given][tuple(seen)] += weight
    return [{seen: w / sum(law.values()) for seen, w in law.items()} for law in cells.values()]


def _marginals(law: Law) -> Sequence[Law]:
    marginals: list[Law] = [defaultdict(fmpq) for _ in next(iter(law))]
    for seen, weight in law.items():
        for marginal, value in zip(marginals, seen, strict=True):
            marginal[value] += weight
    return marginals


def _independent(model: Model, hypothesis: Term) -> bool:
    for law in _joint_laws(model, hypothesis):
        marginals = _marginals(law)
        for seen in itertools.product(*marginals):
            if law.get(seen) != prod(m[v] for m, v in zip(marginals, seen, strict=True)):
                return False
    return True


def _identical(model: Model, hypothesis: Term) -> bool:
    each = map(_marginals, _joint_laws(model, hypothesis))
    return all(marginal == marginals[0] for marginals in each for marginal in marginals)
