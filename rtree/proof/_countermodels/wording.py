"""A countermodel in words, with the reader's symbols and sides."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import sympy as sp
from flint import fmpq

from rtree.proof._core.numbers import Undefined, Unsure, precision
from rtree.proof._core.terms import RELATIONS, Term, num, parts
from rtree.proof._countermodels.model import Coin, Column, Model, Numbers, Outcome, OutOfSteps
from rtree.proof._countermodels.question import Question, Refutation
from rtree.proof._countermodels.search import Countermodel
from rtree.proof._sides import both_sides, decimal
from rtree.proof._text import label, text

_STEPS = 20_000


def refutation(question: Question, found: Countermodel) -> Refutation:
    at, model = found.at, found.at.model
    model.steps_left = _STEPS
    with precision(128):
        part = _undefined_part(question, at) if found.undefined else None
        what = _why_undefined(part) if found.undefined else _values(question, at)
        sides = () if found.undefined else map(at.value, question.sides)
        rounded = not all(isinstance(v, fmpq) for v in sides)
        point = [f"{text(x)} = {_number(v)}" for x, v in model.parameters.items()]
        point += [f"{_applied(*key, '()')} = {_number(v)}" for key, v in model.functions.items()]
        constants, laws = _distribution(model)
    shown = _outcome(at) if question.claim.random else {}
    if question.claim.random and not laws:
        point, constants = point + constants, []
    laws = [", ".join(constants) + " with probability 1"] * bool(constants) + laws
    where = (" at " + ", ".join(point)) * bool(point) + (" when " + "; ".join(laws)) * bool(laws)
    if varying := [key for key in shown if len(set(model.columns[key].values)) > 1]:
        outcome = ", ".join(f"{_applied(*key)} = {_number(shown[key])}" for key in varying)
        what = f"at the outcome {outcome}, {what}"
    verdict = "A line is undefined" if found.undefined else "It is false"
    words = f"{verdict}{where}: {what}." if where else f"{what[0].upper()}{what[1:]}."
    if found.undefined and not where:
        words = f"{verdict}: {what}."
    values = {x.value: v for x, v in model.parameters.items()}
    values |= {_applied(*key) if key[1] else key[0]: v for key, v in shown.items()}
    exact = all(isinstance(v, fmpq) for v in values.values())
    witness = {n: sp.Rational(int(v.p), int(v.q)) for n, v in values.items()} if exact else None
    return Refutation(
        words, witness or None, found.undefined, rounded=rounded, denominator=_denominator(part)
    )


def _values(question: Question, at: Outcome) -> str:
    return both_sides(*map(at.value, question.sides)) if question.sides else "it does not hold"


def _undefined_part(question: Question, at: Outcome) -> Term | None:
    comparisons = (f for f in parts(question.claim, "and") if f.op in RELATIONS)
    for side in question.sides or [f.args[0] for f in comparisons]:
        try:
            at.value(side)
        except Undefined as undefined:
            return undefined.args[0] or side
        except (Unsure, OutOfSteps):
            continue
    return None


def _denominator(t: Term | None) -> Term | None:
    return t.args[0] if t and t.is_closed and t.op == "pow" and t.args[1].is_whole else None


def _why_undefined(t: Term | None) -> str:
    if t is None or not t.is_closed:
        return "a term of a sum, product or maximum has no real value"
    if denominator := _denominator(t):
        return f"it divides by {text(denominator)}, which is 0"
    if t.op == "random":
        return f"{text(t)} has an empty range, or an index that is no integer"
    return f"{text(t)} has no real value"


def _number(v: Any) -> str:
    return text(num(v)) if isinstance(v, fmpq) else decimal(v)


def _applied(name: str, arguments: Numbers, brackets: str = "[]") -> str:
    inside = ", ".join(map(_number, arguments))
    return label(name) + (f"{brackets[0]}{inside}{brackets[1]}" if arguments else "")


def _outcome(at: Outcome) -> dict[tuple[str, Numbers], Any]:
    return {
        key: column.values[at.faces.get(column.coin, 0)]
        for key, column in sorted(at.model.columns.items())
        if not column.is_information and (column.coin in at.faces or len(set(column.values)) == 1)
    }


def _distribution(model: Model) -> tuple[list[str], list[str]]:
    """The variables that are constant, and the laws of the others."""
    constants, blind = [], []
    coins: dict[Coin, dict[str, Column]] = defaultdict(dict)
    for key, column in sorted(model.columns.items()):
        if len(set(column.values)) > 1:
            coins[column.coin][_applied(*key)] = column
        elif column.is_information:
            blind.append(f"{_applied(*key)} reveals nothing")
        else:
            constants.append(f"{_applied(*key)} = {_number(column.values[0])}")
    laws = [_law(columns, model.weights) for columns in coins.values()]
    return constants, [*laws[:1], *(f"independently, {law}" for law in laws[1:]), *blind]


def _law(columns: dict[str, Column], weights: Numbers) -> str:
    rows: dict[Numbers, Any] = defaultdict(fmpq)
    for face, weight in enumerate(weights):
        rows[tuple(column.values[face] for column in columns.values())] += weight
    letters = [column.is_information for column in columns.values()]
    written = [
        _tupled(
            ["abcd"[v] if is_cell else _number(v) for v, is_cell in zip(row, letters, strict=True)]
        )
        for row in sorted(rows)
    ]
    chances = [str(rows[row]) for row in sorted(rows)]
    odds = f"probabilities {_listed(chances, 'and')}"
    if len(set(chances)) == 1:
        odds = f"probability {chances[0]} each"
    legend = " (a letter is what the information reveals)" * any(letters)
    return f"{_tupled(list(columns))} is {_listed(written, 'or')} with {odds}{legend}"


def _tupled(items: Sequence[str]) -> str:
    return items[0] if len(items) == 1 else f"({', '.join(items)})"


def _listed(items: Sequence[str], word: str) -> str:
    return f"{', '.join(items[:-1])} {word} {items[-1]}"
