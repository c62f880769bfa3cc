"""The query put to z3: can these formulas all be true, with each atom as a free unknown?

A formula that is true at some point is true in the encoding, whatever values the undefined atoms
take. So "unsat" means that there is no such point.
"""

from __future__ import annotations

from collections.abc import Container, Sequence
from functools import lru_cache
from typing import Any

import z3
from flint import fmpz

from rtree.proof._core.algebra import MAX_DEGREE, Ring, ZeroDivision, atoms
from rtree.proof._core.domain import defined
from rtree.proof._core.terms import (
    CHOICES,
    FALSE,
    RELATIONS,
    TRUE,
    Invalid,
    Term,
    add,
    both,
    branches,
    either,
    eq,
    ge,
    gt,
    implies,
    negation,
    num,
)

MAX_EFFORT = 50_000_000
_STRATEGIES = {
    "real": lambda context: z3.Tactic("qfnra-nlsat", context).solver(),
    "integer": lambda context: z3.SimpleSolver(context),
}


def integer_valued(t: Term, integers: Container[Term]) -> bool:
    """Whether the form of ``t`` shows that it is an integer wherever it is defined."""
    if t in integers or t.is_whole or t.op == "floor":
        return True
    if t.op == "pow":
        return t.args[1].is_whole and t.args[1].value >= 0 and integer_valued(t.args[0], integers)
    if t.op in ("add", "mul", *CHOICES):
        return all(integer_valued(a, integers) for a in t.args[t.op == "ite" :])
    return False


class Query:
    """Formulas in SMT-LIB, with the definitions of their roots, floors and choices."""

    def __init__(self, formulas: Sequence[Term], known: Container[Term], strategy: str) -> None:
        self.known, self.exact_integers = known, strategy == "integer"
        self.integers = {f.args[0] for f in formulas if f.op == "integer"}
        self.names: dict[Term, str] = {}
        self._lines: list[str] = []
        for f in formulas:
            plain = f.op == "integer" and atoms(f.args[0]) != {f.args[0]}
            self._assert(self._is_integer(f.args[0]) if plain else self._formula(f))
        self.text = "\n".join(self._lines)

    def _assert(self, text: str) -> None:
        self._lines.append(f"(assert {text})")

    def _formula(self, f: Term) -> str:
        if f in (TRUE, FALSE):
            return f.op
        if f.op in ("and", "or"):
            return f"({f.op} {' '.join(map(self._formula, f.args))})"
        if f.op == "implies":
            return self._formula(either(negation(f.args[0]), f.args[1]))
        if f.op in RELATIONS:
            return self._relation(f.op, f.gap)
        if f.op == "not":
            return f"(not {self._formula(f.args[0])})"
        if f.op == "integer":
            if integer_valued(f.args[0], self.integers):
                return "true"
            return self._is_integer(f.args[0])
        return self._declare(f, "Bool")

    def _is_integer(self, t: Term) -> str:
        unknowns, top, bottom = _fraction(t, scaled=False)
        if self.exact_integers and bottom is None:
            return f"(is_int {top})".format(*map(self._atom, unknowns))
        return self._declare(Term("integer", (t,)), "Bool")

    def _relation(self, op: str, gap: Term) -> str:
        try:
            unknowns, p, q = _fraction(gap, scaled=True)
        except ZeroDivision:  # defined nowhere, so true nowhere
            return "false"
        symbol = {"ge": ">=", "gt": ">", "eq": "=", "ne": "distinct"}[op]
        if q is not None:
            form = f"(or (and (> {q} 0.0) ({symbol} {p} 0.0)) (and (< {q} 0.0) ({symbol} 0.0 {p})))"
        elif op in ("gt", "ne") and all(integer_valued(a, self.integers) for a in unknowns):
            form = f"(>= {p} 1.0)" if op == "gt" else f"(or (>= {p} 1.0) (<= {p} (- 1.0)))"
        else:
            form = f"({symbol} {p} 0.0)"
        return form.format(*map(self._atom, unknowns))

    def _declare(self, t: Term, sort: str) -> str:
        if t not in self.names:
            self.names[t] = f"v{len(self.names)}"
            self._lines.append(f"(declare-const {self.names[t]} {sort})")
        return self.names[t]

    def _atom(self, t: Term) -> str:
        is_new = t not in self.names
        discrete = self.exact_integers and integer_valued(t, self.integers)
        name = self._declare(t, "Int" if discrete else "Real")
        if is_new and (meaning := _definition(t)) is not TRUE:
            self._assert(self._formula(implies(defined(t, self.known), meaning)))
        return f"(to_real {name})" if discrete else name


@lru_cache(maxsize=20_000)
def _fraction(t: Term, scaled: bool) -> tuple[list[Term], str, str | None]:
    """The atoms that remain in ``t``, and its numerator and denominator, with {j} for atom j.

    If ``scaled``, the numerator is multiplied by a positive number that clears its fractions.
    """
    ring = Ring(t)
    top, bottom = ring.fraction(t)
    scale = fmpz(1)
    for c in top.coeffs() if scaled else ():
        scale = scale.lcm(c.q)
    used = [j for j in range(len(ring.atoms)) if max(top.degrees()[j], bottom.degrees()[j]) > 0]

    def write(polynomial: Any) -> str:
        if polynomial.total_degree() > 4 * MAX_DEGREE:
            raise Invalid("the degree is too high for z3")
        monomials = []
        for exponents, c in polynomial.terms():
            number = f"(/ {abs(c.p)}.0 {c.q}.0)"
            factors = "".join(f" {{{place}}}" * int(exponents[j]) for place, j in enumerate(used))
            monomials.append(f"(* {number if c > 0 else f'(- {number})'} 1.0{factors})")
        return f"(+ 0.0 0.0 {' '.join(monomials)})"

    return (
        [ring.atoms[j] for j in used],
        write(top * scale),
        None if bottom.is_one() else write(bottom),
    )


@lru_cache(maxsize=5000)
def _definition(t: Term) -> Term:
    if t.op in CHOICES:
        condition, then, otherwise = branches(t)
        return either(both(condition, eq(t, then)), both(negation(condition), eq(t, otherwise)))
    if t.op == "floor":
        return both(ge(t.args[0], t), gt(t + 1, t.args[0]))
    if t.op == "pow" and t.args[1].op == "num" and t.args[1].value.p == 1 < t.args[1].value.q <= 24:
        # Built by hand, since the constructors would cancel the root against the power.
        raised = Term("pow", (t, num(t.args[1].value.q)))
        return both(ge(t, 0), Term("eq", (Term("add", (raised,)), t.args[0])))
    if t.op == "root":
        return eq(add(*(c * t**j for j, c in enumerate(t.args[1:]))), 0)
    return TRUE


def ask(text: str, strategy: str, effort: int) -> tuple[str, Any]:
    """z3's answer, and its solver. Effort counts z3's steps, so load cannot change the answer."""
    if strategy not in _STRATEGIES or not 0 < effort <= MAX_EFFORT:
        raise Invalid("unknown strategy or effort")
    solver = _STRATEGIES[strategy](z3.Context())
    solver.set("rlimit", effort)
    try:
        solver.from_string(text)
        return str(solver.check()), solver
    except z3.Z3Exception:
        return "unknown", solver


@lru_cache(maxsize=5000)
def is_unsatisfiable(text: str, strategy: str, effort: int) -> bool:
    return ask(text, strategy, effort)[0] == "unsat"
