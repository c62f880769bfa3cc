"""Where a term is defined and real, as a formula that is itself never undefined.

The formula is only sufficient for a mean, whose body it asks to be bounded, and for a quantifier.
"""

from __future__ import annotations

from collections.abc import Container, Iterable
from functools import lru_cache

from rtree.proof._core.flags import flags_of
from rtree.proof._core.numbers import has_root
from rtree.proof._core.terms import (
    BINDERS,
    FALSE,
    INFINITE,
    INFINITY,
    JOINT,
    MINUS_INFINITY,
    QUANTIFIERS,
    RELATIONS,
    TRUE,
    Term,
    absolute,
    bind,
    both,
    converges,
    either,
    forall,
    ge,
    gt,
    implies,
    integer,
    ne,
    negation,
    parts,
    require,
    subterms,
    surely,
    var,
)

MARGIN = var("#0")  # how far a bounded term keeps from its poles
# The operations for which the conditions below are necessary as well as sufficient.
_EXACT = {
    *("num", "var", "pi", "euler", "undefined", "root", "oo", "-oo", "random", "information"),
    *("add", "mul", "pow", "binomial", "abs", "max", "min", "floor", "ite", "apply"),
    *("exp", "log", "sin", "cos", "atan", "asin", "erf", "gamma"),
    *("sum", "product", "maximum", "integral"),
    *("true", "false", "integer", "converges", "not", "and", "or", *RELATIONS),
}


def defined(t: Term, known: Container[Term] = ()) -> Term:
    """The condition for ``t`` to have a real value, given that the ``known`` terms have one."""
    if t in known:
        return TRUE
    if t.op == "ite":
        condition, then, otherwise = t.args
        return both(
            decided(condition, known),
            implies(condition, defined(then, known)),
            implies(negation(condition), defined(otherwise, known)),
        )
    if t.op in BINDERS:
        return _binder_defined(t, known)
    if t.op == "mean":
        return _mean_defined(t)
    return both(*(defined(a, known) for a in t.args), _own_condition(t))


def _own_condition(t: Term) -> Term:
    if t.op == "undefined" or t.sort not in "nib":
        return FALSE
    if t.op == "random":
        low, high, *indices = t.args[1:]
        return both(*map(integer, indices), ge(high, low), flags_of(t.value, low))
    if t.op == "root":
        return TRUE if has_root(t) else FALSE
    if t.op == "log":
        return gt(t.args[0], 0)
    if t.op == "asin":
        return both(ge(t.args[0], -1), ge(1, t.args[0]))
    if t.op == "gamma":
        return either(gt(t.args[0], 0), negation(integer(t.args[0])))
    if t.op == "binomial":
        n, k = t.args
        return either(integer(k), both(gt(k, -1), gt(n, -1), gt(n - k, -1)))
    if t.op == "pow":
        b, e = t.args
        if e.is_whole:
            return TRUE if e.value >= 0 else ne(b, 0)
        if e.op == "num":
            return ge(b, 0) if e.value > 0 else gt(b, 0)
        return either(
            gt(b, 0), both(ge(b, 0), ge(e, 0)), both(integer(e), either(ge(e, 0), ne(b, 0)))
        )
    return TRUE


def between(x: Term, low: Term, high: Term, *, strictly: bool = False) -> Term:
    above = gt if strictly else ge
    return both(
        TRUE if low is MINUS_INFINITY else FALSE if low is INFINITY else above(x, low),
        TRUE if high is INFINITY else FALSE if high is MINUS_INFINITY else above(high, x),
    )


def in_range(i: Term, low: Term, high: Term) -> Term:
    return both(integer(i), between(i, low, high))


def proper_range(low: Term, high: Term) -> Term:
    """Integer limits, in order or just empty."""
    if low in INFINITE or high is MINUS_INFINITY:
        return FALSE
    return both(integer(low), *([] if high is INFINITY else [integer(high), ge(high, low - 1)]))


def _binder_defined(t: Term, known: Container[Term]) -> Term:
    if t.op == "limit":
        return both(throughout(t, defined(t.args[1], known)), converges(t))
    body, low, high = t.args[1:]
    if t.op in ("maximum", "family"):
        filled = both(proper_range(low, high), ge(high, low)) if t.op == "maximum" else TRUE
        return both(limits_defined(t, known), filled, throughout(t, defined(body, known)))
    if t.op == "integral":
        finite = TRUE if tame(t, frozenset(), whole=True) is TRUE else converges(t)
    else:
        finite = converges(t) if high is INFINITY else TRUE
    proper = TRUE if t.op == "integral" else proper_range(low, high)
    return both(limits_defined(t, known), proper, throughout(t, defined(body, known)), finite)


def limits_defined(binder: Term, known: Container[Term] = ()) -> Term:
    return both(*(defined(end, known) for end in binder.args[2:] if end not in INFINITE))


def throughout(binder: Term, f: Term) -> Term:
    """That ``f`` holds wherever the variable of a binder ranges; for a limit, eventually."""
    if binder.op == "limit":
        return bind("eventually", binder.args[0], f)
    x, _, low, high = binder.args
    if binder.op != "integral":
        return forall(x, in_range(x, low, high), f)
    ways = [between(x, low, high, strictly=True), between(x, high, low, strictly=True)]
    # Apart they are easier to prove, but nested integrals would double the formula at each level.
    return both(*(forall(x, way, f) for way in ([either(*ways)] if f.height > 1 else ways)))


@lru_cache(maxsize=20_000)
def _mean_defined(t: Term) -> Term:
    everywhere = surely(both(*map(defined, t.args)))
    return both(everywhere, with_margin(tame(t.args[0], frozenset())))


def with_margin(f: Term) -> Term:
    """That for some positive constant in place of ``MARGIN``, ``f`` is surely true."""
    if not f.has(MARGIN):
        return surely(f)
    return negation(forall(MARGIN, gt(MARGIN, 0), negation(surely(f))))


@lru_cache(maxsize=20_000)
def tame(t: Term, moving: frozenset[str], whole: bool = False) -> Term:
    """A condition that bounds a defined term and its parts, over all outcomes and over bounded
    values of the ``moving`` variables. With ``whole``, even if the term itself is a constant."""
    if not (whole or t.random or t.free & moving):
        return TRUE
    if t.op in ("limit", *QUANTIFIERS):
        return FALSE
    if t.op in BINDERS:
        inside = tame(t.args[1], moving | {t.args[0].value})
        return both(tame_limits(t, moving), throughout(t, inside))
    if t.op == "mean":
        return surely(tame(t.args[0], moving))
    each = [tame(a, moving) for a in t.args]
    if t.op == "ite":
        return both(each[0], implies(t.args[0], each[1]), implies(negation(t.args[0]), each[2]))
    if t.op in ("log", "gamma"):
        each.append(ge(t.args[0], MARGIN))
    if t.op == "binomial":
        each.append(either(integer(t.args[1]), ge(t.args[0] + 1, MARGIN)))
    if t.op == "pow" and (t.args[0].random or t.args[0].free & moving):
        each.append(either(ge(t.args[1], 0), ge(absolute(t.args[0]), MARGIN)))
    return both(*each)


def tame_limits(binder: Term, moving: frozenset[str]) -> Term:
    return both(*(FALSE if end in INFINITE else tame(end, moving) for end in binder.args[2:]))


def holds(f: Term, known: Container[Term] = ()) -> Term:
    """A formula that is never undefined, and is true only where ``f`` is true."""
    if f.op in ("and", "or"):
        return (both if f.op == "and" else either)(*(holds(a, known) for a in f.args))
    if f.op == "implies":
        return both(decided(f.args[0], known), implies(f.args[0], holds(f.args[1], known)))
    if f.op in QUANTIFIERS:
        return bind(f.op, f.args[0], holds(f.args[1], known))
    if f.op == "surely":
        return surely(holds(f.args[0]))
    return both(decided(f, known), f)


def decided(f: Term, known: Container[Term] = ()) -> Term:
    """The condition for the formula ``f`` to be true or false."""
    if f.op in (*RELATIONS, "integer"):
        return both(*(defined(a, known) for a in f.args))
    if f.op == "converges":
        return both(*(p for p in parts(defined(f.args[0], known), "and") if p is not f))
    if f.op in QUANTIFIERS:
        return bind(f.op, f.args[0], _decided_throughout(f.args[1], known))
    if f.op in JOINT:
        return surely(both(*map(defined, f.args)))
    if f.op == "surely":
        return surely(_decided_throughout(f.args[0], ()))
    require(f.sort == "f", "a number stands where a formula should")
    every_part = both(*(decided(a, known) for a in f.args))
    if every_part is TRUE or f.op == "not":
        return every_part
    return either(holds(f, known), holds(negation(f), known))


def _decided_throughout(f: Term, known: Container[Term]) -> Term:
    """Enough for ``f`` to be true or false: that each part is, where its premises are true."""
    if f.op == "implies":
        first, then = (_decided_throughout(a, known) for a in f.args)
        return both(first, implies(f.args[0], then))
    if f.op in ("and", "or", "not"):
        return both(*(_decided_throughout(a, known) for a in f.args))
    return decided(f, known)


def is_exact(f: Term) -> bool:
    """Whether ``holds(f)`` is true wherever ``f`` is."""
    return all(t.op in _EXACT for t in subterms(f, inside_binders=True))


def evaluated(formulas: Iterable[Term]) -> frozenset[Term]:
    """Terms that must be defined wherever each of these formulas is true or false."""
    return frozenset().union(*(_needed(f) for f in formulas))


@lru_cache(maxsize=50_000)
def _needed(t: Term) -> frozenset[Term]:
    if t.sort == "f":
        return evaluated(t.args) if t.op in (*RELATIONS, "integer") else frozenset()
    strict = t.args[:1] if t.op == "ite" else t.args[2:] if t.op in BINDERS else t.args
    return evaluated(() if t.op == "mean" else strict) | ({t} if t.sort == "n" else set())
