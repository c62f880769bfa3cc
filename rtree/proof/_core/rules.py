"""The rules of inference, and the check of a certificate.

A rule maps a goal to subgoals; if they are all valid, so is the goal. Beside each stands what it
says, with G for the goal's facts and "G |- C" for a goal whose claim is C.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from rtree.proof._core import (  # noqa: F401  (they state laws)
    analysis,
    independence,
    probability,
    samples,
    sequences,
    series,
)
from rtree.proof._core.algebra import canonical
from rtree.proof._core.domain import decided, defined, evaluated, holds
from rtree.proof._core.laws import LAWS, Instance
from rtree.proof._core.solver import Query, is_unsatisfiable
from rtree.proof._core.terms import (
    FALSE,
    TRUE,
    Invalid,
    Term,
    add,
    body_at,
    both,
    compare,
    either,
    ge,
    implies,
    integer,
    negation,
    parts,
    require,
    substitute,
    subterms,
)

Use = tuple[str, tuple[Any, ...]]  # the name of a law and its arguments


class Schema(NamedTuple):
    """At every outcome and for all values of ``every``: where the condition is true, so is the
    conclusion. The condition is never undefined."""

    every: tuple[Term, ...]
    condition: Term
    conclusion: Term


@dataclass(frozen=True)
class Goal:
    """Valid if, while the schemas stand, no point makes the facts true and the claim false."""

    facts: tuple[Term, ...]
    claim: Term
    standing: tuple[Schema, ...] = ()

    def given(self, *facts: Term) -> Goal:
        return Goal(facts_of(*self.facts, *facts), self.claim, self.standing)

    def asking(self, claim: Term) -> Goal:
        return Goal(self.facts, claim, self.standing)

    @cached_property
    def known(self) -> frozenset[Term]:
        """Terms that are defined at any point that would make the goal invalid."""
        return evaluated((*self.facts, self.claim))

    @cached_property
    def free(self) -> frozenset[str]:
        standing = (f for schema in self.standing for f in schema[1:])
        return self.claim.free.union(*(f.free for f in (*self.facts, *standing)))


class Step(NamedTuple):
    """A certificate: a rule, its arguments, and a certificate for each subgoal."""

    rule: str
    args: tuple[Any, ...] = ()
    children: tuple[Step, ...] = ()


def facts_of(*formulas: Term) -> tuple[Term, ...]:
    return tuple(f for f in parts(both(*formulas), "and") if f is not TRUE)


@lru_cache(maxsize=20_000)
def instance(name: str, args: tuple[Any, ...]) -> Instance:
    require(name in LAWS, f"no law is called {name!r}")
    return LAWS[name](*args)


def premise(goal: Goal, use: Use) -> Term:
    """What must be shown before an instance of a law can be used."""
    return _premise(instance(*use), goal.known)


@lru_cache(maxsize=5000)
def _premise(applied: Instance, known: frozenset[Term]) -> Term:
    return both(*(defined(v, known) for v in applied.values), holds(applied.condition, known))


def query(goal: Goal, strategy: str, uses: tuple[Use, ...]) -> Query:
    lemmas = [implies(premise(goal, use), instance(*use).conclusion) for use in uses]
    return Query(facts_of(*goal.facts, *lemmas, negation(goal.claim)), goal.known, strategy)


def _immediate(goal: Goal) -> list[Goal]:
    """G |- C if C or one of its disjuncts is in G, if G holds "false", or if C says that a term
    converges which G or C needs to be defined."""
    claim = goal.claim
    stated = (
        claim is TRUE
        or FALSE in goal.facts
        or any(p in goal.facts for p in (claim, *parts(claim, "or")))
    )
    require(stated or (claim.op == "converges" and claim.args[0] in goal.known))
    return []


def _identity(goal: Goal, added: tuple[Term, ...] = (), taken: tuple[Term, ...] = ()) -> list[Goal]:
    """G |- a = b, a >= b or a > b, if by algebra a - b is a constant plus the gaps of some
    relations in G, less those of some equations in G, and they are strong enough together."""
    op, used = goal.claim.op, {f.op for f in added}
    require(op in ("eq", "ge", "gt") and all(f in goal.facts for f in (*added, *taken)))
    require(used <= ({"eq"} if op == "eq" else {"eq", "ge", "gt"}))
    require(all(f.op == "eq" for f in taken))
    rest = canonical(add(goal.claim.gap, *(-f.gap for f in added), *(f.gap for f in taken)))
    require(compare("ge" if "gt" in used else op, rest, 0) is TRUE)
    return []


def _arithmetic(goal: Goal, strategy: str, effort: int, uses: tuple[Use, ...]) -> list[Goal]:
    """G |- C if z3 finds G, some instances of laws and "not C" unsatisfiable together."""
    require(is_unsatisfiable(query(goal, strategy, uses).text, strategy, effort), "z3 disagrees")
    return []


def _split(goal: Goal) -> list[Goal]:
    """G |- A and B, from G |- A and G |- B."""
    require(goal.claim.op == "and")
    return [goal.asking(part) for part in goal.claim.args]


def _suppose(goal: Goal) -> list[Goal]:
    """G |- A implies B, from G, A |- B."""
    require(goal.claim.op == "implies")
    return [goal.given(goal.claim.args[0]).asking(goal.claim.args[1])]


def _require_new(goal: Goal, x: Term) -> None:
    require(x.op == "var" and x.value not in goal.free, "the variable is in use")


def _fix(goal: Goal, x: Term) -> list[Goal]:
    """G |- for all t, C(t), from G |- C(x), where x is a new variable."""
    require(goal.claim.op == "forall")
    _require_new(goal, x)
    return [goal.asking(body_at(goal.claim, x))]


def _exhibit(goal: Goal, value: Term) -> list[Goal]:
    """G |- not for all t, C(t), from G |- v is defined and G |- not C(v)."""
    require(goal.claim.op == "not" and goal.claim.args[0].op == "forall")
    example = negation(body_at(goal.claim.args[0], value))
    return [goal.asking(defined(value, goal.known)), goal.asking(example)]


def _late(goal: Goal, n: Term, start: Term) -> list[Goal]:
    """G |- eventually C(t), from G |- s is defined and G, n is an integer, n >= s, A(n) |- C(n),
    where n is a new variable and G holds "eventually A(t)"."""
    require(goal.claim.op == "eventually" and not start.has(n))
    _require_new(goal, n)
    settled = (body_at(f, n) for f in goal.facts if f.op == "eventually")
    late = goal.given(integer(n), ge(n, start), *settled).asking(body_at(goal.claim, n))
    return [goal.asking(defined(start, goal.known)), late]


def _choose(goal: Goal, chosen: Term) -> list[Goal]:
    """G |- A or B, from G, not B |- A."""
    require(goal.claim.op == "or" and chosen in goal.claim.args)
    others = either(*(a for a in goal.claim.args if a is not chosen))
    return [goal.given(negation(others)).asking(chosen)]


def _cases(goal: Goal, condition: Term) -> list[Goal]:
    """G |- C, from G |- A is true or false, G, A |- C and G, not A |- C."""
    either_way = goal.asking(decided(condition, goal.known))
    return [either_way, goal.given(condition), goal.given(negation(condition))]


def _have(goal: Goal, formula: Term) -> list[Goal]:
    """G |- C, from G |- A is true, and G, A |- C."""
    return [goal.asking(holds(formula, goal.known)), goal.given(formula)]


def _forget(goal: Goal, facts: tuple[Term, ...]) -> list[Goal]:
    """G, A |- C, from G |- C."""
    return [Goal(tuple(f for f in goal.facts if f not in facts), goal.claim, goal.standing)]


def _replaced(goal: Goal, replacements: dict[Term, Term]) -> Goal:
    require(
        all(old.sort == new.sort == "n" and old.op != "num" for old, new in replacements.items())
    )
    *facts, claim = (substitute(f, replacements, partly=True) for f in (*goal.facts, goal.claim))
    return Goal(facts_of(*facts), claim, goal.standing)


def _substitute(goal: Goal, old: Term, new: Term) -> list[Goal]:
    """G(a) |- C(a), from G(a) |- a = b is true, and G(b) |- C(b)."""
    return [goal.asking(holds(Term("eq", (old, new)), goal.known)), _replaced(goal, {old: new})]


def _name(goal: Goal, *named: tuple[Term, Term]) -> list[Goal]:
    """G(a) |- C(a), from G(x) |- C(x), where x is a new variable and a's convergence is not at
    issue. Where a is undefined, a value in its place changes nothing that is true or false."""
    for _, x in named:
        _require_new(goal, x)
    require(len({x for _, x in named}) == len(named))
    inside = subterms(*goal.facts, goal.claim, inside_binders=True)
    require(not any(t.op == "converges" and t.args[0] in dict(named) for t in inside))
    return [_replaced(goal, dict(named))]


def _use(goal: Goal, *use: Any) -> list[Goal]:
    """G |- C, from G |- the premise of a law's instance, and G, its conclusion |- C."""
    return [goal.asking(premise(goal, use)), goal.given(instance(*use).conclusion)]


def _rewrite(goal: Goal, *use: Any) -> list[Goal]:
    """G(a) |- C(a), from G(a) |- the premise of a law that gives a = b, and G(b) |- C(b)."""
    conclusion = instance(*use).conclusion
    require(conclusion.op == "eq")
    old, new = conclusion.args
    return [goal.asking(premise(goal, use)), _replaced(goal, {old: new})]


def _recall(goal: Goal, number: int, *values: Term) -> list[Goal]:
    """G |- C, from G |- a schema's condition at some values, and G, its conclusion |- C."""
    require(0 <= number < len(goal.standing), "there is no such schema")
    schema = goal.standing[number]
    at = dict(zip(schema.every, values, strict=True))
    needed = both(*(defined(v, goal.known) for v in values), substitute(schema.condition, at))
    return [goal.asking(needed), goal.given(substitute(schema.conclusion, at))]


def _anywhere(goal: Goal) -> list[Goal]:
    """G |- surely C, from H |- C, where H holds the facts of G that are not random."""
    require(goal.claim.op == "surely")
    steady = tuple(f for f in goal.facts if not f.random)
    return [Goal(steady, goal.claim.args[0], goal.standing)]


def _here(goal: Goal, fact: Term) -> list[Goal]:
    """G, surely A |- C, from G, surely A, A |- C."""
    require(fact.op == "surely" and fact in goal.facts)
    return [goal.given(fact.args[0])]


RULES: dict[str, Callable[..., list[Goal]]] = {
    "immediate": _immediate,
    "identity": _identity,
    "arithmetic": _arithmetic,
    "split": _split,
    "suppose": _suppose,
    "fix": _fix,
    "exhibit": _exhibit,
    "late": _late,
    "choose": _choose,
    "cases": _cases,
    "have": _have,
    "forget": _forget,
    "substitute": _substitute,
    "name": _name,
    "use": _use,
    "rewrite": _rewrite,
    "recall": _recall,
    "anywhere": _anywhere,
    "here": _here,
}


def _is_plain_data(argument: Any) -> bool:
    if type(argument) is tuple:
        return all(map(_is_plain_data, argument))
    return argument.is_closed if type(argument) is Term else type(argument) in (str, int, bool)


def subgoals(goal: Goal, rule: str, *args: Any) -> list[Goal]:
    require(rule in RULES, f"no rule is called {rule!r}")
    require(_is_plain_data(args), "an argument is not a closed term")
    return RULES[rule](goal, *args)


def check(goal: Goal, certificate: Step, pause: Callable[[], None] = lambda: None) -> list[Step]:
    """The steps of a certificate that shows the goal to be valid. Raises Invalid if it does not.

    ``pause`` is called before each step, and may give up by raising.
    """
    pending = [(goal, certificate)]
    checked: dict[tuple[Goal, int], Step] = {}
    while pending:
        goal, step = pending.pop()
        pause()
        require(type(step) is Step and type(step.children) is tuple, "a malformed step")
        if (goal, id(step)) not in checked:
            checked[goal, id(step)] = step
            try:
                pending += zip(subgoals(goal, step.rule, *step.args), step.children, strict=True)
            except (TypeError, ValueError, AttributeError, LookupError) as error:
                raise Invalid(f"a malformed step: {error}") from error
    return list(checked.values())
