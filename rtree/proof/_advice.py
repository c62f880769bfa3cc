"""The help that is likeliest to get a step through, chosen from what went wrong."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rtree.proof._cited import left_out
from rtree.proof._core.flags import flag_names, flags_of
from rtree.proof._core.terms import BINDERS, FALSE, Term, parts, subterms, tidy
from rtree.proof._countermodels.question import Question, names_of
from rtree.proof._special_case import SpecialCase
from rtree.proof._text import is_indicator, label, text

SPLIT = "Split it into smaller steps, each with one idea."
_SQUEEZE = (
    "Squeeze it: bound the sequence above and below by ones with the same known limit, and give "
    "those bounds as reasons."
)
_MAX_TITLES = 3


def _inside(op: str, *terms: Term) -> list[Term]:
    return [t for t in subterms(*terms, inside_binders=True) if t.op == op]


def _squares(*terms: Term) -> list[Term]:
    return [t for t in _inside("pow", *terms) if t.args[1].is_whole and t.args[1].value == 2]


def _shown(f: Term) -> str:
    return text(f.args[0] if f.op == "surely" else f)[:300]


def _is_about_bounds(f: Term) -> bool:
    return f.op == "not" and f.args[0].op == "forall"


def to_be_defined(condition: Term) -> str:
    """For a condition of definedness that was not shown."""
    f = condition.args[0] if condition.op == "surely" else condition
    if f.op == "eventually" or (f.op == "converges" and f.args[0].op == "limit"):
        return f"A line may be undefined: a limit was not shown to exist. {_SQUEEZE}"
    if _is_about_bounds(f):
        return (
            "A line may be undefined: what is averaged was not shown to be bounded. Keep each "
            "denominator, and the argument of each log, away from zero by a constant, such as "
            "a positive lower end of the variable's range."
        )
    needed = f"A line may be undefined: it was not shown that {_shown(f)}."
    if f.op == "converges":
        return f"{needed} Compare it with one whose value is known."
    if f.op == "ne":
        return f"{needed} {away_from_zero(f.args[0])}"
    if f.op in ("ge", "integer"):
        needed += " The limits of a sum are integers, with upper >= lower - 1."
    return f"{needed} Add that to `assuming`, or give a reason that shows it."


def away_from_zero(denominator: Term) -> str:
    if denominator.op == "mean" and is_indicator(denominator.args[0]):
        return f"Assume that {text(denominator)} > 0."
    return f"Keep {text(denominator)} away from zero, by an assumption or a reason."


def does_not_apply(reason: SpecialCase, condition: Term | None) -> str:
    why = next(_plainly_unmet(reason), None)
    if why is None and (condition is None or condition is FALSE):
        why = "its conditions were not shown, such as that a value lies in the range that it needs"
    elif why is None and condition is not None:
        bounded = "that what it averages is bounded"
        why = f"it needs {bounded if _is_about_bounds(condition) else _shown(condition)}"
        why += ", which was not shown"
    return f'"{reason.result.name}" does not apply, as {why}.'


def _plainly_unmet(reason: SpecialCase) -> Iterator[str]:
    for name, (value, parameters) in reason.values.items():
        if not parameters and tidy(flags_of(name, value)) is FALSE:
            flags = " and ".join(flag_names(name)).replace("!", "not ")
            yield f"it needs {label(name)} to be {flags}, and here that is {text(tidy(value))}"
    assumed = reason.theorem.statement.assumptions
    for general, special in zip(assumed, reason.formulas[1:], strict=True):
        if tidy(special) is FALSE:
            yield f"it needs {text(general)}, which fails here"


def missing_hypotheses(question: Question) -> Iterator[str]:
    """What the reader may have meant to assume. It can explain a false step too."""
    claim = tidy(question.claim)
    members = {t.value for t in _inside("random", claim) if not t.is_closed}
    for assumption in question.assumptions:
        for t in _inside("random", assumption):
            if t.value in members and t.args[3:] and t.args[3].op == "var" and t.is_closed:
                index = text(t.args[3])
                yield (
                    f"The assumption about {text(t)} is for one value of {index}. For all of "
                    f"them, write for_every({index}, ...), or iid({label(t.value)}) if the members "
                    "are independent with one law."
                )
                return
    stated = (*question.assumptions, *(fact.statement.claim for fact in question.cited))
    if not _inside("independent", *stated) and (names := _factored(claim)):
        yield (
            "The mean of a product is the product of the means for independent factors. If these "
            f"are, add independent({', '.join(names)}) to `assuming`."
        )


def _factored(claim: Term) -> list[str]:
    """The variables whose means are multiplied, if the mean of their product is there too."""
    means = _inside("mean", claim)
    for product in (*_inside("mul", claim), *_inside("product", claim)):
        factors = parts(product.args[1] if product.op == "product" else product, "mul")
        apart = [t for t in factors if t.op == "mean"]
        variables = _inside("random", *apart)
        names = {t.value for t in variables}
        if apart and (product.op == "product" or min(len(apart), len(variables)) > 1):
            for joint in (t.args[0] for t in means if t not in apart):
                if joint.op in ("mul", "product", "exp") and names <= names_of(joint):
                    return sorted(map(label, names))
    for square in _squares(*(t.args[0] for t in means)):
        for total in _inside("sum", square):
            if members := [t for t in _inside("random", total) if not t.is_closed]:
                return [label(members[0].value)]
    return []


def missing_facts(question: Question) -> Iterator[str]:
    if titles := left_out(question)[:_MAX_TITLES]:
        listed = ", ".join(f'"{title}"' for title in titles)
        yield f"A cited fact may be missing from the reasons. About these symbols: {listed}."


def to_be_proved(question: Question, reasons: Sequence[SpecialCase]) -> Iterator[str]:
    """For a step that is defined and was not shown false, the likeliest help first."""
    claim = tidy(question.claim)
    yield from missing_hypotheses(question)
    for reason in reasons:
        if (own := names_of(reason.formulas[0])) and not own & names_of(claim):
            yield (
                f'"{reason.result.name}" is about other symbols than this step. Say what stands '
                "for each with .at({...})."
            )
    if question.cited and not reasons:
        yield "A base case cannot use the steps' reasons: put what it needs in `assuming`."
    lemma = _matching_lemma(claim)
    if lemma:
        yield f"It looks like a case of rtree.proof.lemmas.{lemma}: give that as a reason."
    elif _inside("limit", claim):
        yield f"The value of a limit was not found. {_SQUEEZE}"
    yield from missing_facts(question)


def _matching_lemma(claim: Term) -> str | None:
    if claim.op not in ("ge", "gt", "eq"):
        return None
    for total in _inside("sum", claim):
        if _inside("binomial", total):
            i, body = total.args[:2]
            powers = [t for t in _inside("pow", body) if t.args[0].has(i) and t.args[1].is_whole]
            if any(t.args[1].value < 0 for t in powers):
                return "binomial_reciprocal"
            return "binomial_variance" if powers else "binomial_mean"
    larger, smaller = claim.args
    averaged = [t.args[0] for t in _inside("mean", claim if claim.op == "eq" else smaller)]
    events = [t.args[0] for t in averaged if is_indicator(t)]
    if events and _inside("limit", claim):
        return "weak_law" if _inside("sum", *_inside("abs", *events)) else None
    if events and claim.op != "eq":
        return _tail_bound(events, larger)
    if _inside("sum", *_squares(*averaged)):
        return "variance_of_sum"
    if claim.op == "eq" or not averaged:
        return None
    if _inside("maximum", *averaged):
        return "mean_of_maximum"
    above = [t.args[0] for t in _inside("mean", larger)]
    if any(t.op == "exp" for t in averaged) and _inside("exp", larger) and not above:
        return "hoeffding_lemma"
    if len(_squares(*above)) > 1 and _inside("mul", *averaged):
        return "cauchy_schwarz"
    curved = (t for t in subterms(claim) if t.op not in ("add", "mul", "mean", *BINDERS))
    of_a_mean = any(t.sort == "n" and _inside("mean", t) for t in curved)
    return "jensen" if above and of_a_mean else None


def _tail_bound(events: list[Term], bound: Term) -> str:
    if _inside("maximum", *events):
        return "union_bound"
    if _inside("sum", *events):
        return "hoeffding" if _inside("exp", bound) else "weak_law"
    return (
        "chebyshev" if _inside("abs", *events) and _squares(*_inside("mean", bound)) else "markov"
    )
