"""Chains of steps, checked one by one."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Any

import sympy as sp

from rtree.proof._showing import Content, Induction, Line

from .claims import Claim, ingredients
from .domain import check_defined
from .notation import check_text
from .results import Result, StepError, assume, check_labels
from .scope import Evidence, Fact, Scope, Unproved
from .steps import admit, check_step
from .syntax import Relation, as_assumptions, as_expression, bound_symbols, canonical

MAX_STEPS = 100


@dataclass(frozen=True)
class Step:
    operator: str
    expression: sp.Expr
    words: str
    reasons: tuple[Claim, ...]


def _step(operator: str, expression: Any, reasons: tuple[Any, ...]) -> Step:
    words, claims = [], []
    for reason in reasons:
        if isinstance(reason, str):
            words.append(reason)
        elif isinstance(reason, Result | Claim):
            claims.append(reason._claim() if isinstance(reason, Result) else reason)
        else:
            raise TypeError(f"a reason must be a result or words, not {reason!r}")
    return Step(operator, as_expression(expression, "a line"), "; ".join(words), tuple(claims))


def equals(expression: Any, *reasons: Any) -> Any:
    """A step of `derive`: the line before equals `expression`.

    Each reason is an earlier result, which the check may use, or words for the reader.
    """
    return _step("==", expression, reasons)


def at_most(expression: Any, *reasons: Any, strictly: bool = False) -> Any:
    """A step of `derive`: the line before is at most `expression`. See `equals`."""
    return _step("<" if strictly else "<=", expression, reasons)


def at_least(expression: Any, *reasons: Any, strictly: bool = False) -> Any:
    """A step of `derive`: the line before is at least `expression`. See `equals`."""
    return _step(">" if strictly else ">=", expression, reasons)


def derive(
    name: str,
    start: Any,
    *steps: Any,
    assuming: Any = (),
    induction: Any = None,
    timeout: float = 45,
) -> Result:
    """Prove a relation between `start` and the last line, for all values of their symbols.

    Parameters
    ----------
    name : str
        The result's name on the page and in the ledger.
    start : expression
        The first line.
    *steps
        Up to 100 steps, each from `equals`, `at_most` or `at_least`.
    assuming : sequence of relations
        Conditions beyond the symbols' own flags. Each must be defined given those before it.
    induction : (symbol, integer), optional
        Prove the result for every value of the symbol from that integer on. The base case is
        checked, and the steps may use the result for the value before.
    timeout : float
        Seconds for each step.

    Raises
    ------
    StepError
        Names the first step that is false or undecided, with a counterexample if one is found.

    Examples
    --------
    >>> from rtree.proof import E, P, random_variable
    >>> a, Z = sp.Symbol("a", positive=True), random_variable("Z", 0, 10)
    >>> derive("Markov", P(Z >= a), at_most(E(Z / a)), equals(E(Z) / a)).statement
    P(Z >= a) <= E[Z]/a
    """
    check_text(name, "name")
    if not steps or len(steps) > MAX_STEPS or not all(isinstance(each, Step) for each in steps):
        raise TypeError(f"give 1 to {MAX_STEPS} steps, each from equals, at_most or at_least")
    if (
        isinstance(timeout, bool)
        or not isinstance(timeout, int | float)
        or not 0 < timeout < math.inf
    ):
        raise ValueError(f"timeout must be a positive number of seconds, not {timeout!r}")
    lines = [as_expression(start, "start"), *(step.expression for step in steps)]
    statement = Relation(lines[0], _compose(name, steps), lines[-1])
    assumptions = as_assumptions(assuming)
    check_labels(name, [*lines, *(each.sides for each in assumptions)])
    fixed = frozenset().union(*(reason.fixed for step in steps for reason in step.reasons))
    scope = assume(name, assumptions, timeout)
    base = None
    if induction is not None:
        symbol, first = _check_induction(induction, assumptions)
        scope, base = _begin_induction(
            name, Claim(statement.map(canonical), (), fixed), symbol, first, scope
        )
        _check_ends(name, statement, scope, symbol, first)
        if not (symbol.is_nonnegative and first == int(bool(symbol.is_positive))):
            assumptions += (Relation(symbol, ">=", first),)
    checked = [
        _check_line(name, number, before, step, scope.lasting(timeout), first=number == 1)
        for number, (before, step) in enumerate(zip(lines, steps, strict=False), 1)
    ]
    given = {each.origin._content: each.origin for step in steps for each in step.reasons}
    used = tuple(dict.fromkeys(content for line in checked for content in line.uses))
    content = Content(name, statement, assumptions, fixed, used, tuple(checked), induction=base)
    return Result(content, tuple(given[each] for each in used))


def _compose(name: str, steps: tuple[Step, ...]) -> str:
    operator = "=="
    for number, step in enumerate(steps, 1):
        if {operator[0], step.operator[0]} == {"<", ">"}:
            message = "the chain both rises and falls, so it does not compare its ends"
            raise StepError(f'"{name}", step {number}: {message}', number)
        if operator == "==" or step.operator in ("<", ">"):
            operator = step.operator
    return operator


def _check_line(
    name: str, number: int, before: sp.Expr, step: Step, scope: Scope, first: bool
) -> Line:
    written = Relation(before, step.operator, step.expression)
    indices = bound_symbols(written.sides)
    termwise = [
        (reason, index)
        for reason in step.reasons
        for index in sorted(indices & reason.parts.free_symbols - reason.fixed, key=str)
    ]
    # A reason about a summation index is for the terms, unless the index also stands free.
    free = canonical(written.sides).free_symbols
    for_terms = [reason for reason, index in termwise if index not in free]
    waiting = tuple(reason for reason in step.reasons if reason not in for_terms)
    scope = admit(replace(scope, waiting=waiting, termwise=tuple(termwise), obstacles=[]))
    try:
        defined = check_defined(before, scope) if first else Evidence()
        defined += check_defined(step.expression, scope)
        evidence = defined + check_step(written.map(canonical), scope)
    except Unproved as failure:
        hints = "".join(f"\nNote: {each}." for each in dict.fromkeys(scope.obstacles))
        why = str(failure).rstrip(".")
        message = f'"{name}", step {number}: cannot show {written}\nReason: {why}.{hints}'
        raise StepError(message, number, failure.witness) from None
    uses = dict.fromkeys(each.origin for each in step.reasons if each.origin in evidence.used)
    contents = tuple(each._content for each in uses)
    return Line(written, step.words, contents, None in evidence.used, evidence.lines)


def _check_induction(
    induction: Any, assumptions: tuple[Relation, ...]
) -> tuple[sp.Symbol, sp.Integer]:
    pair: Any = induction if isinstance(induction, tuple) and len(induction) == 2 else (None, None)
    symbol, first = pair
    plain = symbol.__class__ is sp.Symbol
    if not (plain and symbol.is_integer and isinstance(first, int | sp.Integer)):
        raise TypeError(f"induction must be (an integer symbol, an integer), not {induction!r}")
    if symbol.is_nonpositive or (symbol.is_nonzero and not symbol.is_positive):
        raise ValueError(f"the flags of {symbol} exclude values that the induction passes through")
    if symbol in ingredients(canonical(each.sides) for each in assumptions):
        raise ValueError(f"the assumptions must not mention {symbol}, the induction's variable")
    return symbol, sp.Integer(first)


def _begin_induction(
    name: str, claim: Claim, symbol: sp.Symbol, first: sp.Integer, scope: Scope
) -> tuple[Scope, Induction]:
    """Check the base case; return the scope of the inductive step."""
    base = claim.at({symbol: first})
    try:
        for condition in base.conditions:
            check_step(condition, scope)
        check_defined(base.statement.left, scope)
        check_defined(base.statement.right, scope)
        evidence = check_step(base.statement, scope)
    except Unproved as failure:
        message = f'"{name}", base case {symbol} = {first}: {failure}.'
        raise StepError(message, witness=failure.witness) from None
    # The hypothesis comes from no result, which is how a line knows that it used it.
    hypothesis = Fact(claim.at({symbol: symbol - 1}).statement, frozenset([None]))
    scope = scope.knowing(Fact(Relation(symbol, ">=", first + 1)), hypothesis)
    return scope, Induction(symbol, first, (f"To show: {base.statement}.", *evidence.lines))


def _check_ends(
    name: str, statement: Relation, scope: Scope, symbol: sp.Symbol, first: sp.Integer
) -> None:
    """The steps cover the later values; the claim as written must be defined at the first too."""
    facts = tuple(fact for fact in scope.facts if not fact.relation.sides.has(symbol))
    try:
        for side in statement.sides:
            check_defined(side, replace(scope, facts=facts), {symbol: first})
    except Unproved as failure:
        raise StepError(f'"{name}", base case {symbol} = {first}: {failure}.') from None
