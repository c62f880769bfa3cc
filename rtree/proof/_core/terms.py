"""Terms and formulas, free of SymPy's automatic evaluation.

The constructors only *refine*: wherever the expression asked for is defined, the one returned is
defined and equal to it. ``x / x`` becomes 1, so take the domain before rebuilding or substituting.
"""

from __future__ import annotations

import re
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from flint import fmpq

QUANTIFIERS = ("forall", "eventually")  # over the reals; over all large integers
BINDERS = ("sum", "product", "integral", "maximum", "family", "limit", *QUANTIFIERS)
JOINT = ("independent", "identical")
RELATIONS = ("ge", "gt", "eq", "ne")
CHOICES = ("abs", "max", "min", "ite")
MODAL = ("mean", "surely", *JOINT)  # they look at other outcomes than the present one
DECLARED = ("random", "apply", "information")  # each has a name as its value
EXACT_BITS = 200_000
_remembered = lru_cache(maxsize=50_000)


class Invalid(Exception):
    """A step of a certificate does not apply."""


def require(condition: object, message: str = "the law does not apply") -> None:
    if not condition:
        raise Invalid(message)


# The sort of each node, and a pattern for the sorts of its arguments. The sorts are: number,
# formula, information, the two kinds of end that are no numbers (endless and open), a block of
# things that are taken together, and a sequence of blocks.
_GRAMMAR = {
    op: (sort, re.compile(arguments))
    for sort, arguments, ops in (
        ("n", "", "num var pi euler undefined"),
        ("n", "n", "exp log sin cos atan asin erf gamma floor abs"),
        ("n", "nn", "pow max min binomial"),
        ("n", "n+", "add mul root"),
        ("n", "fnn", "ite"),
        ("n", "nn[ne][ne]", "sum product integral"),  # variable, body, limits
        ("n", "nnnn", "maximum"),
        ("n", "nn", "limit"),  # of a sequence: variable, body
        ("b", "[ni]*", "block"),
        ("s", "nb[ne][ne]", "family"),
        ("f", "b[bs]+", "independent identical"),  # what is given, and the blocks
        ("n", "innn*", "random"),  # what it is known to, its range, its indices
        ("n", "n*", "apply"),
        ("n", "n[ni]*", "mean"),  # body, and what is given
        ("i", "i?", "information"),  # what it is known to
        ("f", "", "true false"),
        ("f", "n", "integer converges"),
        ("f", "nn", "ge gt eq ne"),
        ("f", "f", "not surely"),
        ("f", "ff", "implies"),
        ("f", "f+", "and or"),
        ("f", "nf", "forall eventually"),
        ("e", "", "oo -oo"),
        ("o", "n", "open"),
    )
    for op in ops.split()
}


class Term:
    """An immutable, well-formed node. Equal terms are the same object, and ``key`` orders them."""

    _table: weakref.WeakValueDictionary[Any, Term] = weakref.WeakValueDictionary()
    op: str
    args: tuple[Term, ...]
    value: Any
    key: tuple[Any, ...]
    free: frozenset[str]
    height: int
    size: int
    sort: str
    random: bool  # whether its value may depend on the outcome

    def __new__(cls, op: str, args: tuple[Term, ...] = (), value: Any = None) -> Term:
        require(op != "num" or (type(value) is fmpq and not args), "a malformed number")
        identity = (int(value.p), int(value.q)) if op == "num" else (op, args, value)
        self = cls._table.get(identity)
        if self is not None:
            return self
        self = object.__new__(cls)
        self.sort, pattern = _GRAMMAR[op]
        require(pattern.fullmatch("".join(a.sort for a in args)), f"a malformed {op}")
        require(op != "root" or all(a.op == "num" for a in args), "a malformed root")
        require(op not in DECLARED or not value.startswith("#"), "that name is for an index")
        # A formula in a real variable would give uncountably many things to condition on.
        given = args[1:] if op == "mean" else ()
        require(all(g.op in ("random", "information") for g in given), "only a variable is given")
        self.op, self.args, self.value = op, args, value
        self.size = 1 + sum(a.size for a in args)
        self.key = (self.size, op, value, tuple(a.key for a in args))
        self.random = op in ("random", "information") or (
            op not in ("surely", *JOINT)
            and any(a.random for a in (args[1:] if op == "mean" else args))
        )
        self.height = max((a.height for a in args), default=0)
        if op in BINDERS:
            name = args[0].value
            require(args[0].op == "var" and re.fullmatch("#[1-9][0-9]*", name), "a malformed index")
            require(not any(name in end.free for end in args[2:]), "a limit uses the index")
            self.free = (args[1].free - {name}).union(*(a.free for a in args[2:]))
            self.height = max(self.height, int(name[1:]))
        else:
            own = frozenset([value] if op == "var" else [])
            self.free = own.union(*(a.free for a in args))
        return cls._table.setdefault(identity, self)

    def __reduce__(self) -> tuple[Any, ...]:
        if self.op == "num":
            return num, (int(self.value.p), int(self.value.q))
        return Term, (self.op, self.args, self.value)

    def __repr__(self) -> str:
        return f"{self.op if self.value is None else self.value}{list(self.args) or ''}"

    def __lt__(self, other: Term) -> bool:
        return self.key < other.key

    def __add__(self, other: Like) -> Term:
        return add(self, other)

    def __sub__(self, other: Like) -> Term:
        return add(self, mul(-1, other))

    def __rsub__(self, other: Like) -> Term:
        return add(other, mul(-1, self))

    def __mul__(self, other: Like) -> Term:
        return mul(self, other)

    def __truediv__(self, other: Like) -> Term:
        return mul(self, power(other, -1))

    def __rtruediv__(self, other: Like) -> Term:
        return mul(other, power(self, -1))

    def __pow__(self, other: Like) -> Term:
        return power(self, other)

    def __neg__(self) -> Term:
        return mul(-1, self)

    __radd__ = __add__
    __rmul__ = __mul__

    def has(self, variable: Term) -> bool:
        return variable.value in self.free

    @property
    def is_closed(self) -> bool:
        """Whether no bound variable has escaped from its binder."""
        return not any(name.startswith("#") for name in self.free)

    @property
    def is_whole(self) -> bool:
        """Whether this is an integer literal."""
        return self.op == "num" and self.value.q == 1

    @property
    def gap(self) -> Term:
        """The left side of a relation minus its right side."""
        return self.args[0] - self.args[1]


Like = Term | int


def num(numerator: Any, denominator: int = 1) -> Term:
    return Term("num", (), fmpq(numerator) / denominator)


def var(name: str) -> Term:
    return Term("var", (), name)


_SMALL = {n: num(n) for n in range(-2, 5)}


def term(x: Like) -> Term:
    return x if isinstance(x, Term) else _SMALL.get(x) or num(x)


ZERO, ONE, HALF = num(0), num(1), num(1, 2)
PI, UNDEFINED, TRUE, FALSE = Term("pi"), Term("undefined"), Term("true"), Term("false")
INFINITY, MINUS_INFINITY = Term("oo"), Term("-oo")  # only as limits of sums and integrals
INFINITE = (INFINITY, MINUS_INFINITY)
EVERYTHING = Term("information", (), "")  # every random variable is known to it


def parts(t: Term, op: str) -> tuple[Term, ...]:
    """The summands, factors, conjuncts or disjuncts of ``t``."""
    return t.args if t.op == op else (t,)


def coefficient(t: Term) -> tuple[Any, Term]:
    """Split ``t`` into a rational number and the rest."""
    if t.op == "num":
        return t.value, ONE
    if t.op == "mul" and len(t.args) > 1 and t.args[0].op == "num":
        return t.args[0].value, t.args[1] if len(t.args) == 2 else Term("mul", t.args[1:])
    return ONE.value, t


@_remembered
def add(*summands: Like) -> Term:
    totals: dict[Term, Any] = {}
    for summand in summands:
        for part in parts(term(summand), "add"):
            c, rest = coefficient(part)
            totals[rest] = totals.get(rest, 0) + c
    kept = [_scaled(totals[rest], rest) for rest in sorted(totals) if totals[rest] != 0]
    return Term("add", tuple(kept)) if len(kept) > 1 else kept[0] if kept else ZERO


def _scaled(c: Any, rest: Term) -> Term:
    if rest is ONE:
        return num(c)
    return rest if c == 1 else Term("mul", (num(c), *parts(rest, "mul")))


@_remembered
def mul(*factors: Like) -> Term:
    c = ONE.value
    exponents: dict[Term, Any] = {}
    for factor in factors:
        for part in parts(term(factor), "mul"):
            if part.op == "num":
                c = c * part.value
            else:
                numeric = part.op == "pow" and part.args[1].op == "num"
                base, exponent = part.args if numeric else (part, ONE)
                exponents[base] = exponents.get(base, 0) + exponent.value
    if c == 0:
        return ZERO
    kept = [b if e == 1 else power(b, num(e)) for b, e in exponents.items() if e != 0]
    if any(k.op in ("num", "mul") for k in kept):
        return mul(num(c), *kept)
    if len(kept) == 1 and kept[0].op == "add" and c != 1:
        return add(*(mul(num(c), part) for part in kept[0].args))
    return _scaled(c, Term("mul", tuple(sorted(kept))) if len(kept) > 1 else (kept or [ONE])[0])


def exact_power(base: Any, exponent: Any) -> Any:
    """``base ** exponent`` for rationals, if it is rational and of modest size; else None."""
    if base == 0:
        return None if exponent < 0 else fmpq(int(exponent == 0))
    if abs(base) == 1 and exponent.q == 1:
        return base ** int(exponent.p % 2)
    if abs(exponent.p) * base.height_bits() > EXACT_BITS or exponent.q > EXACT_BITS:
        return None
    if exponent.q != 1:
        q = int(exponent.q)
        if base < 0 or (root := fmpq(base.p.root(q), base.q.root(q))) ** q != base:
            return None
        base = root
    return base ** int(exponent.p)


@_remembered
def power(base: Like, exponent: Like) -> Term:
    b, e = term(base), term(exponent)
    if e is ZERO or b is ONE:
        return ONE
    if e is ONE:
        return b
    if b.op == e.op == "num":
        if (exact := exact_power(b.value, e.value)) is not None:
            return num(exact)
        if b is ZERO:
            return UNDEFINED
    if e.is_whole and b.op == "mul":
        return mul(*(power(factor, e) for factor in b.args))
    if e.is_whole and b.op == "pow" and b.args[1].op == "num":
        return power(b.args[0], b.args[1] * e)
    return Term("pow", (b, e))


_VALUES = {(op, ZERO): ZERO for op in ("sin", "atan", "asin", "erf")}
_VALUES |= {("exp", ZERO): ONE, ("cos", ZERO): ONE, ("log", ONE): ZERO, ("gamma", ONE): ONE}


def _function(op: str) -> Callable[[Like], Term]:
    def apply(argument: Like) -> Term:
        u = term(argument)
        if (op, u.op) in (("exp", "log"), ("log", "exp")):
            return u.args[0]
        if u.op == "num" and op in ("abs", "floor"):
            return num(abs(u.value) if op == "abs" else u.value.floor())
        return _VALUES.get((op, u)) or Term(op, (min(u, -u) if op == "abs" else u,))

    return apply


exp, log, sin, cos = (_function(op) for op in ("exp", "log", "sin", "cos"))
atan, asin, erf = (_function(op) for op in ("atan", "asin", "erf"))
gamma, floor, absolute = (_function(op) for op in ("gamma", "floor", "abs"))


def binomial(n: Like, k: Like) -> Term:
    return Term("binomial", (term(n), term(k)))


def ite(condition: Term, then: Like, otherwise: Like) -> Term:
    if condition in (TRUE, FALSE):
        return term(then if condition is TRUE else otherwise)
    return Term("ite", (condition, term(then), term(otherwise)))


def branches(t: Term) -> tuple[Term, Term, Term]:
    """Read an abs, max, min or ite as (condition, value if true, value if false)."""
    if t.op not in CHOICES:
        raise Invalid("not a choice between two values")
    if t.op == "ite":
        return t.args[0], t.args[1], t.args[2]
    if t.op == "abs":
        return ge(t.args[0], 0), t.args[0], -t.args[0]
    a, b = t.args
    return (ge(a, b) if t.op == "max" else ge(b, a)), a, b


@_remembered
def compare(op: str, left: Like, right: Like) -> Term:
    a, b = term(left), term(right)
    if (gap := a - b).op == "num":
        v = gap.value
        return TRUE if {"ge": v >= 0, "gt": v > 0, "eq": v == 0, "ne": v != 0}[op] else FALSE
    return Term(op, (a, b))


def ge(a: Like, b: Like) -> Term:
    return compare("ge", a, b)


def gt(a: Like, b: Like) -> Term:
    return compare("gt", a, b)


def eq(a: Like, b: Like) -> Term:
    return compare("eq", a, b)


def ne(a: Like, b: Like) -> Term:
    return compare("ne", a, b)


def integer(t: Term) -> Term:
    return (TRUE if t.is_whole else FALSE) if t.op == "num" else Term("integer", (t,))


def converges(t: Term) -> Term:
    """That an integral or a series has a value. Once it is rewritten to its value, it has one."""
    return Term("converges", (t,)) if t.op in BINDERS else TRUE


def mean(body: Term, *given: Term) -> Term:
    return Term("mean", (body, *sorted(set(given))))


def surely(f: Term) -> Term:
    """That ``f`` is true at every outcome."""
    return both(*(Term("surely", (p,)) if p.random else p for p in parts(f, "and")))


def _connect(op: str, formulas: Iterable[Term], unit: Term, zero: Term) -> Term:
    kept = tuple(dict.fromkeys(p for f in formulas for p in parts(f, op) if p is not unit))
    if zero in kept:
        return zero
    return Term(op, kept) if len(kept) > 1 else kept[0] if kept else unit


def both(*formulas: Term) -> Term:
    return _connect("and", formulas, TRUE, FALSE)


def either(*formulas: Term) -> Term:
    return _connect("or", formulas, FALSE, TRUE)


def implies(premise: Term, conclusion: Term) -> Term:
    if premise is FALSE or conclusion is TRUE:
        return TRUE
    return conclusion if premise is TRUE else Term("implies", (premise, conclusion))


@_remembered
def negation(f: Term) -> Term:
    if f.op in RELATIONS:
        opposite = {"ge": "gt", "gt": "ge", "eq": "ne", "ne": "eq"}[f.op]
        return Term(opposite, f.args[::-1] if f.op in ("ge", "gt") else f.args)
    if f.op in ("and", "or"):
        return (either if f.op == "and" else both)(*map(negation, f.args))
    if f.op == "implies":
        return both(f.args[0], negation(f.args[1]))
    if f in (TRUE, FALSE):
        return FALSE if f is TRUE else TRUE
    return f.args[0] if f.op == "not" else Term("not", (f,))


def bind(op: str, variable: Term, body: Term, *limits: Term) -> Term:
    """A node with a bound variable. Bound variables are renamed #1, #2, ..."""
    if op in QUANTIFIERS and not body.has(variable):
        return body
    index = body.height + 1
    taken = (body.free - {variable.value}).union(*(end.free for end in limits))
    while f"#{index}" in taken:
        index += 1
    bound = var(f"#{index}")
    if bound is not variable:
        body = substitute(body, {variable: bound})
    return Term(op, (bound, body, *limits))


def forall(variable: Term, premise: Term, conclusion: Term) -> Term:
    return bind("forall", variable, implies(premise, conclusion))


def body_at(binder: Term, value: Term) -> Term:
    return substitute(binder.args[1], {binder.args[0]: value})


def fresh(stem: str, *terms: Term) -> Term:
    """A variable that is free in none of the terms."""
    while any(stem in t.free for t in terms):
        stem += "'"
    return var(stem)


_BUILDERS: dict[str, Any] = {"pow": power, "and": both, "or": either, "not": negation}
_BUILDERS |= {"add": add, "mul": mul, "ite": ite, "implies": implies, "abs": absolute}
_BUILDERS |= {"integer": integer, "converges": converges, "ge": ge, "gt": gt, "eq": eq, "ne": ne}
_BUILDERS |= {"exp": exp, "log": log, "sin": sin, "cos": cos, "atan": atan, "asin": asin}
_BUILDERS |= {"erf": erf, "gamma": gamma, "floor": floor, "mean": mean, "surely": surely}


def rebuild(t: Term, args: Iterable[Term]) -> Term:
    """``t`` with new arguments."""
    if t.op in BINDERS:
        return bind(t.op, *args)
    return _BUILDERS[t.op](*args) if t.op in _BUILDERS else Term(t.op, tuple(args), t.value)


@_remembered
def tidy(t: Term) -> Term:
    """Pass an expression, as the reader wrote it, through the constructors."""
    return rebuild(t, map(tidy, t.args)) if t.args else t


def substitute(t: Term, replacements: Mapping[Term, Term], *, partly: bool = False) -> Term:
    """Replace whole subterms, all at once.

    What is random has other values inside a mean, so it cannot go in or come out. If that leaves
    a variable unreplaced it is an error, unless the caller is content to replace ``partly``.
    """
    done = dict(replacements)
    steady = {old: new for old, new in replacements.items() if not (old.random or new.random)}
    blocked = [old for old in replacements if old not in steady]

    def visit(u: Term) -> Term:
        if u not in done:
            if u.op in BINDERS:
                bound = u.args[0]
                inner = {old: new for old, new in replacements.items() if not old.has(bound)}
                if any(new.has(bound) for new in inner.values()):
                    raise Invalid("the substitution would capture a variable")
                args = (bound, substitute(u.args[1], inner, partly=partly), *map(visit, u.args[2:]))
            elif u.op in MODAL and blocked:
                caught = any(old.op == "var" and u.has(old) for old in blocked)
                require(partly or not caught, "a random value cannot enter a mean")
                args = tuple(substitute(a, steady) for a in u.args)
            else:
                args = tuple(map(visit, u.args))
            done[u] = u if args == u.args else rebuild(u, args)
        return done[u]

    return visit(t)


@_remembered
def is_known(t: Term, given: tuple[Term, ...]) -> bool:
    """Whether the form of ``t`` shows that what is ``given`` determines it."""
    if not t.random or t in given:
        return True
    if t.op == "information" and not t.args:
        return False
    if t.op in BINDERS:  # inside, the name of its variable means something else
        given = tuple(g for g in given if not g.has(t.args[0]))
    return all(is_known(a, given) for a in (t.args[1:] if t.op == "mean" else t.args))


def subterms(*roots: Term, inside_binders: bool = False) -> Iterator[Term]:
    """Each distinct subterm once, children before parents."""
    seen: set[Term] = set()

    def visit(t: Term) -> Iterator[Term]:
        seen.add(t)
        for child in t.args[2:] if t.op in BINDERS and not inside_binders else t.args:
            if child not in seen:
                yield from visit(child)
        yield t

    for root in roots:
        if root not in seen:
            yield from visit(root)
