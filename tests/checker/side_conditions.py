"""Cases for the rule "late", Jensen's inequality, and the laws of samples, limits and independence.

Each name has steps that prove true goals, and a forgery for each of its side conditions.
"""

from typing import NamedTuple

from kernel_cases import F, G, N, W, X, Y, goal, i, law, n, total, variable, x, y

from rtree.proof._core import terms as t
from rtree.proof._core.domain import holds
from rtree.proof._core.independence import INDEX
from rtree.proof._core.rules import Goal, Step
from rtree.proof._core.sequences import diverges
from rtree.proof._core.terms import HALF, INFINITY, ONE, TRUE, ZERO, Term, mean, num, var


class Sound(NamedTuple):
    """The step proves the claim, which no longer follows if any one of ``needs`` is left out."""

    step: Step
    claim: Term
    needs: tuple[Term, ...] = ()
    given: tuple[Term, ...] = ()


class Unmet(NamedTuple):
    """The step would prove this false goal, but for its premise."""

    step: Step
    goal: Goal


class Misapplied(NamedTuple):
    """The kernel refuses the form of the step's arguments before any subgoal."""

    step: Step
    goal: Goal = goal(t.FALSE)
    message: str = "the law does not apply"


j, k, m, w = map(var, "jkmw")
V, Z, TWO = variable("V"), variable("Z", -1, 1), num(2)
f, g, h = (Term("apply", (i,), name) for name in "fgh")
HOLE = Term("mul", (x, x**-1))  # x/x as the reader writes it: 1 once rebuilt, but undefined at 0
COUNT = (t.integer(n), t.ge(n, 1))
K_IN_RANGE = (t.integer(k), t.ge(k, 1), t.ge(n, k))


def over(op, body, high=n, index=i):
    return t.bind(op, index, body, ONE, t.term(high))


def member(index):
    return variable("W", 0, 1, t.term(index))


def lim(body):
    return t.bind("limit", i, t.term(body))


def eventually(formula):
    return t.bind("eventually", i, formula)


def tends(body, value):
    return t.eq(lim(body), value)


def exists_and_is(limit, value):
    """An equation alone would let the kernel take the limit as defined."""
    return holds(t.eq(limit, value))


def needs_defined(step, claim, *given):
    """A case whose terms are undefined where x is 0."""
    return Sound(step, holds(claim), (t.ne(x, 0),), given)


def block(*things):
    return Term("block", things)


def family(*things, high=n):
    return over("family", block(*things), high)


def joint(op, things, given):
    return Term(op, (block(*given), *(a if a.sort in "bs" else block(a) for a in things)))


def independent(*things, given=()):
    return joint("independent", things, given)


def identical(*things, given=()):
    return joint("identical", things, given)


def late(start):
    return Step("late", (n, t.term(start)))


LATE = {
    "from a start": Sound(late(x + 1), eventually(t.gt(i, x))),
    "from what eventually holds": Sound(late(0), eventually(t.gt(f, 0)), (eventually(t.gt(f, 1)),)),
    "the start is defined": Sound(
        late(1 + t.log(x) ** 2), eventually(t.gt(x * i, 0)), (t.gt(x, 0),)
    ),
    "the start moves": Misapplied(late(n + 1), goal(eventually(t.gt(0, i)))),
    "the variable is in use": Misapplied(late(0), goal(eventually(t.ge(i * n, 0))), "in use"),
    "a claim for all": Misapplied(late(0), goal(t.forall(i, TRUE, t.ge(i, 0)))),
}


def jensen(curve, inner, low, high, *given):
    """The step, and the inequality that it gives."""
    average = mean(inner, *given)
    claim = t.ge(mean(t.substitute(curve, {w: inner}), *given), t.substitute(curve, {w: average}))
    return law("Jensen's inequality", w, curve, average, t.term(low), t.term(high)), claim


def forged(kind, step, claim, *facts):
    return kind(step, goal(claim, *facts))


JENSEN = {
    "convex above the low end": Sound(
        *jensen(w**3, Z, x, 1, F), (t.ge(x, 0), t.surely(t.ge(Z, x))), (t.ge(1, x),)
    ),
    "convex below the high end": Sound(
        *jensen(-(w**3), Z, -1, x), (t.ge(0, x), t.surely(t.ge(x, Z))), (t.ge(x, -1),)
    ),
    "the mean is defined": needs_defined(*jensen(w**2, t.sin(X / x), -1, 1)),
    "no mean": Misapplied(law("Jensen's inequality", w, w**2, t.exp(X), ZERO, ONE)),
    "a pole inside": forged(Unmet, *jensen(w**-2, Z, -1, 1)),
    "a kink inside": forged(Unmet, *jensen(-((w**2) ** HALF), Z, -1, 1)),
    "a jump at an end": forged(Unmet, *jensen(-t.power(0, w), X, 0, 1)),
    "a random function": forged(Misapplied, *jensen(Y * w, X, 0, 1)),
    "a random low end": forged(Misapplied, *jensen(-(w**2), X, X, 1), t.eq(X, 1)),
    "a random high end": forged(Misapplied, *jensen(-(w**2), X, 0, X), t.eq(X, 0)),
}

SPIKE = t.ite(t.eq(i, k), 1, x)
GRID = variable("W", 0, 1, i, j)
GREATEST = over("maximum", W)


def exchange(outer, high, inner, inner_high):
    return law("exchanging two sums", over(outer, over(inner, GRID, inner_high, j), high))


def equal_factors(op, body, high=n):
    return law("a product of equal factors", over(op, body, high))


SAMPLES = {
    "a sum with one term": {
        "the others vanish": Sound(
            law("a sum with one term", total(SPIKE, n), k),
            t.eq(total(SPIKE, n), 1),
            (*K_IN_RANGE, t.eq(x, 0)),
        ),
        "the sum is defined": needs_defined(
            law("a sum with one term", total(1 / x, 1), ONE), t.eq(total(1 / x, 1), 1 / x)
        ),
        "a product": Misapplied(law("a sum with one term", over("product", SPIKE), k)),
    },
    "exchanging two sums": {
        "a rectangle": Sound(
            exchange("sum", n, "sum", 3),
            holds(t.eq(total(over("sum", GRID, 3, j), n), over("sum", total(GRID, n), 3, j))),
            COUNT,
        ),
        "a triangle": Misapplied(exchange("sum", n, "sum", i)),
        "an outer series": Misapplied(exchange("sum", INFINITY, "sum", n)),
        "an inner series": Misapplied(exchange("sum", n, "sum", INFINITY)),
        "an outer product": Misapplied(exchange("product", n, "sum", m)),
        "an inner product": Misapplied(exchange("sum", n, "product", m)),
    },
    "a product of equal factors": {
        "a power": Sound(
            equal_factors("product", 1 / x),
            holds(t.eq(over("product", 1 / x), (1 / x) ** n)),
            (*COUNT, t.ne(x, 0)),
        ),
        "unequal factors": Misapplied(equal_factors("product", i)),
        "an endless product": Misapplied(equal_factors("product", x, INFINITY)),
        "a sum": Misapplied(equal_factors("sum", x)),
    },
    "a maximum is an upper bound": {
        "of its terms": Sound(
            law("a maximum is an upper bound", over("maximum", f), k),
            t.ge(over("maximum", f), Term("apply", (k,), "f")),
            K_IN_RANGE,
        ),
        "the other terms are defined": needs_defined(
            law("a maximum is an upper bound", over("maximum", i / x, 2), ONE),
            t.ge(over("maximum", i / x, 2), 1 / x),
        ),
        "a sum": Misapplied(law("a maximum is an upper bound", total(f, n), ONE)),
    },
    "a maximum is attained": {
        "true of each term": Sound(
            law("a maximum is attained", GREATEST, x, t.ge(y, x)), t.ge(y, GREATEST), (t.ge(y, 1),)
        ),
        "the range is filled": Sound(
            law("a maximum is attained", GREATEST, x, t.ge(1, x)), holds(t.ge(1, GREATEST)), COUNT
        ),
        "a sum": Misapplied(law("a maximum is attained", total(W, n), x, t.ge(1, x))),
        "inside a mean": Misapplied(
            law("a maximum is attained", over("maximum", i, N), x, t.eq(mean(x), x)),
            message="cannot enter a mean",
        ),
    },
}


def definition(body, value):
    return law("the definition of a limit", lim(body), value), exists_and_is(lim(body), value)


def continuity(op, *bodies_and_values):
    bodies, values = bodies_and_values[::2], bodies_and_values[1::2]
    pairs = (each for a, value in zip(bodies, values, strict=True) for each in (lim(a), value))
    step = law("limits pass through continuous operations", op, *pairs)
    return step, exists_and_is(lim(Term(op, bodies)), Term(op, values))


def leading(curve, inner, *signs):
    return law("a limit by leading terms", w, curve, i, inner, signs)


# The limit of f/f. Putting a value for its index cancels it to 1.
AT_BOUND = Term("apply", (var("#1"),), "f")
CANCELLING = Term("limit", (var("#1"), Term("mul", (AT_BOUND, AT_BOUND**-1))))
POSITIVE = eventually(t.gt(f, 0))
SEQUENCES = {
    "the definition of a limit": {
        "it comes near": Sound(*definition(x, y), (t.eq(x, y),)),
        "the sequence is defined": Sound(*definition(HOLE, ONE), (t.ne(x, 0),)),
        "the value is defined": Sound(*definition(ONE, HOLE), (t.ne(x, 0),)),
        "a sum": Misapplied(law("the definition of a limit", total(ONE, 2), ONE)),
    },
    "a sequence nears its limit": {
        "within any distance": Sound(
            law("a sequence nears its limit", lim(f), x),
            eventually(t.gt(x, t.absolute(f - lim(f)))),
            (t.gt(x, 0), t.converges(lim(f))),
            (t.ge(x, 0),),
        ),
        "a sum": Misapplied(law("a sequence nears its limit", total(ONE, 2), HALF)),
    },
    "limits keep order": {
        "if both exist": Sound(
            law("limits keep order", lim(f), lim(g)),
            holds(t.ge(lim(f), lim(g))),
            (t.converges(lim(f)), t.converges(lim(g)), eventually(t.ge(f, g))),
        ),
        "a sum below": Misapplied(law("limits keep order", lim(1), total(ONE, 2))),
        "a sum above": Misapplied(law("limits keep order", total(-ONE, 2), lim(-1))),
    },
    "squeezing": {
        "between equal limits": Sound(
            law("squeezing", lim(g), lim(f), lim(h)),
            exists_and_is(lim(g), lim(f)),
            (t.eq(lim(f), lim(h)), eventually(t.ge(g, f)), eventually(t.ge(h, g))),
            (t.converges(lim(f)), t.converges(lim(h))),
        ),
        "the sequence is defined": Sound(
            law("squeezing", CANCELLING, lim(1), lim(1)),
            exists_and_is(CANCELLING, lim(1)),
            (eventually(t.ne(f, 0)),),
        ),
        "between sums": Misapplied(law("squeezing", lim(1), total(ONE, 2), total(ONE, 2))),
    },
    "limits pass through continuous operations": {
        "each part has its limit": Sound(
            *continuity("add", f, x, g, y), (tends(f, x), tends(g, y))
        ),
        "defined at the limit": Sound(
            *continuity("log", f, x), (t.gt(x, 0),), (tends(f, x), POSITIVE)
        ),
        "defined on the way": Sound(
            *continuity("pow", f, x, HALF, HALF), (POSITIVE,), (tends(f, x), t.ge(x, 0))
        ),
        "an exponent that moves": Sound(
            *continuity("pow", f, x, g, y),
            (t.gt(x, 0),),
            (tends(f, x), tends(g, y), POSITIVE, t.ge(x, 0), t.ge(y, 0)),
        ),
        "a jump": forged(Misapplied, *continuity("floor", f, x), tends(f, x)),
        "a sum": Misapplied(
            law("limits pass through continuous operations", "exp", total(ONE, 2), TWO)
        ),
    },
    "a limit by leading terms": {
        "the argument diverges": Sound(
            leading(1 / w, f), exists_and_is(lim(1 / f), 0), (diverges(i, f),), (POSITIVE,)
        ),
        "the sign of a parameter": Sound(
            leading(t.exp(-x * w), i, t.gt(0, -x)), tends(t.exp(-x * i), 0), (t.gt(x, 0),)
        ),
        "the sequence is defined": Sound(
            leading(t.log(x) / w, i), exists_and_is(lim(t.log(x) / i), 0), (t.gt(x, 0),)
        ),
        "to minus infinity": Sound(leading(-2 * w, f), diverges(i, 2 * f), (diverges(i, f),)),
        "a parameter that moves": Misapplied(leading(i / w, i)),
        "a sign that moves": Misapplied(leading(t.exp(-x * w), i, t.gt(0, -x), t.gt(i, 0))),
        "one variable for both": Misapplied(law("a limit by leading terms", i, ONE, i, i, ())),
    },
}


def shared(fact, claim, *tags):
    """The step, its claim and the fact."""
    step = law("functions of independent things are independent", fact, claim, *map(t.term, tags))
    return step, claim, fact


def sound(step, claim, fact, *needs, given=()):
    return Sound(step, claim, (fact, *needs), given)


def multiplied(first, second):
    joint_mean = mean(first.args[0] * second.args[0], *first.args[1:])
    return law("means of independent factors multiply", first, second), t.eq(
        joint_mean, first * second
    )


def factored(high, *given, op="product"):
    inside = mean(over(op, W, high), *given)
    step = law("the mean of a product of independent factors", inside)
    return step, t.eq(inside, over("product", mean(W, *given), high))


def moved(fact, before, after, first=(1, ZERO), second=(2, ZERO)):
    step = law("equal laws give equal means", fact, before, *first, *second)
    return step, t.eq(before, after), fact


def mapped(fact, claim):
    return law("one function of equal laws gives equal laws", fact, claim, 1), claim, fact


APART, SAMPLE = independent(X, Y), independent(family(W))
ALIKE, COPIES = identical(X, Y), identical(family(W))
FIRST_OR_REST = t.ite(t.eq(INDEX, 1), 0, 1)
DROPPING_Y = (
    law("independent information is no help", mean(X, V, Y), Y),
    t.eq(mean(X, V, Y), mean(X, V)),
)
INDEPENDENCE = {
    "functions of independent things are independent": {
        "of blocks": sound(*shared(APART, independent(t.exp(X), Y**2), 0, 1)),
        "given a third block": sound(
            *shared(independent(X, Y, V), independent(X * V, Y * V, given=[V]), 0, 1, HALF)
        ),
        "of two members": sound(
            *shared(SAMPLE, independent(member(1), member(k)), FIRST_OR_REST),
            t.ge(k, 2),
            t.ge(n, k),
            given=(*COUNT, t.integer(k), t.ge(k, 1)),
        ),
        "of each member": sound(
            *shared(SAMPLE, independent(family(W**2, high=m)), INDEX), t.ge(n, m)
        ),
        "the functions are defined": sound(*shared(APART, independent(X / x, Y), 0, 1), t.ne(x, 0)),
        "a shared block": forged(Unmet, *shared(APART, independent(X, X + Y), 0, 1)),
        "a shared member": forged(
            Unmet, *shared(SAMPLE, independent(family(W * member(1))), INDEX), *COUNT
        ),
        "a stranger": forged(Unmet, *shared(APART, independent(X, V), 0, 1)),
        "a mean given the other": forged(
            Unmet, *shared(APART, independent(X, mean(Y * V, X)), 0, 1)
        ),
        "a random index": forged(
            Unmet,
            *shared(
                independent(family(W, high=6)), independent(member(1), member(N + 1)), FIRST_OR_REST
            ),
        ),
        "given their sum": forged(Unmet, *shared(APART, independent(X, Y, given=[X + Y]), 0, 1)),
        "given less": forged(Misapplied, *shared(independent(X, Y, given=[F]), APART, 0, 1)),
        "a random owner": forged(Misapplied, *shared(SAMPLE, SAMPLE, INDEX + N)),
        "a random range": forged(
            Misapplied, *shared(SAMPLE, independent(family(W, high=N)), INDEX)
        ),
        "a family beside a block": forged(
            Misapplied, *shared(APART, independent(X, family(Y, high=2)), 0, 1)
        ),
        "from equal laws": forged(Misapplied, *shared(ALIKE, APART, 0, 1)),
        "to equal laws": forged(Misapplied, *shared(APART, ALIKE, 0, 1)),
    },
    "means of independent factors multiply": {
        "given the same": sound(*multiplied(mean(X, F), mean(Y, F)), independent(X, Y, given=[F])),
        "independent given less": forged(Unmet, *multiplied(mean(X, F), mean(Y, F)), APART),
        "the means are defined": needs_defined(*multiplied(mean(X / x), mean(Y)), APART),
        "no means": Misapplied(law("means of independent factors multiply", t.exp(X), t.exp(Y))),
        "given different things": forged(Misapplied, *multiplied(mean(X), mean(Y, F)), APART),
    },
    "the mean of a product of independent factors": {
        "of a sample": sound(*factored(n), SAMPLE),
        "independent given less": forged(Unmet, *factored(n, F), SAMPLE),
        "a longer product": forged(Unmet, *factored(n + 1), SAMPLE, *COUNT),
        "no mean": Misapplied(
            law("the mean of a product of independent factors", t.exp(over("product", W)))
        ),
        "a random length": forged(Misapplied, *factored(N)),
        "an endless product": forged(Misapplied, *factored(INFINITY)),
        "a sum": forged(Misapplied, *factored(n, op="sum"), SAMPLE),
    },
    "independent information is no help": {
        "given the rest": sound(*DROPPING_Y, independent(X, Y, given=[V])),
        "no mean": Misapplied(law("independent information is no help", Term("max", (X, Y)), Y)),
        "independent given less": forged(Unmet, *DROPPING_Y, APART),
    },
    "equal laws give equal means": {
        "of blocks": sound(*moved(ALIKE, mean(X**2), mean(Y**2))),
        "from a member": sound(
            *moved(COPIES, mean(member(k)), mean(member(1)), (1, k), (1, ONE)),
            t.ge(k, 1),
            t.ge(n, k),
            given=(*COUNT, t.integer(k)),
        ),
        "to a member": sound(
            *moved(COPIES, mean(member(1)), mean(member(k)), (1, ONE), (1, k)),
            t.ge(k, 1),
            t.ge(n, k),
            given=(*COUNT, t.integer(k)),
        ),
        "a stranger": forged(Misapplied, *moved(ALIKE, mean(X * V), mean(Y * V))),
        "the mean is defined": needs_defined(*moved(ALIKE, mean(X / x), mean(Y / x))),
        "no mean": forged(Misapplied, *moved(ALIKE, t.exp(X), mean(Y))),
        "inside another mean": forged(
            Misapplied, *moved(ALIKE, mean(X * mean(V, X)), mean(Y * mean(V, X)))
        ),
        "given more": forged(Misapplied, *moved(ALIKE, mean(X, G), mean(Y, G))),
        "from independence": forged(Misapplied, *moved(APART, mean(X), mean(Y))),
        "what is given as a block": forged(
            Misapplied, *moved(identical(X, Y, given=[V]), mean(V, V), mean(Y, V), (0, ZERO))
        ),
        "a random index": forged(
            Misapplied, *moved(COPIES, mean(member(1)), mean(member(N)), (1, ONE), (1, N))
        ),
        "a random range": forged(
            Misapplied,
            *moved(
                identical(family(W, high=N)), mean(member(1)), mean(member(2)), (1, ONE), (1, TWO)
            ),
        ),
    },
    "one function of equal laws gives equal laws": {
        "on a part of the range": sound(
            *mapped(COPIES, identical(family(W / x, high=m))), t.ge(n, m), t.ne(x, 0)
        ),
        "a function of the index": forged(Misapplied, *mapped(COPIES, identical(family(i * W)))),
        "a stranger": forged(Misapplied, *mapped(COPIES, identical(family(V * W)))),
        "given more": forged(Misapplied, *mapped(COPIES, identical(family(W), given=[F]))),
        "a random range": forged(Misapplied, *mapped(COPIES, identical(family(W, high=N)))),
        "from independence": forged(Misapplied, *mapped(SAMPLE, COPIES)),
        "to independence": forged(Misapplied, *mapped(COPIES, SAMPLE)),
    },
}

RULE_CONDITIONS = {"late": LATE}
LAW_CONDITIONS = {"Jensen's inequality": JENSEN, **SAMPLES, **SEQUENCES, **INDEPENDENCE}
