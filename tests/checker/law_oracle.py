"""The core's terms and formulas at a point, by mpmath, with none of the core's own evaluation."""

import runpy
from pathlib import Path

import mpmath as mp

fuzzing = runpy.run_path(str(Path(__file__).with_name("fuzzing.py")))
Undefined, TooClose = fuzzing["Undefined"], fuzzing["TooClose"]

# "For all" is judged at these. They hold every end and every pole of the cases that are tested.
_INTEGERS = [*range(-12, 25), 100, 1001]
_REALS = [j / 4 for j in range(-24, 25)] + [s * v for s in (1, -1) for v in (2**-10, 10, 50)]


def _is_whole(v):
    return abs(v - mp.nint(v)) < mp.mpf(10) ** -120


def _real(v):
    if not isinstance(v, mp.mpf) or not mp.isfinite(v):
        raise Undefined
    return v


def _power(b, e):
    if b == 0 and e < 0:
        raise Undefined
    return mp.power(b, mp.nint(e) if _is_whole(e) else e)


def _gamma(u):
    if u <= 0 and _is_whole(u):
        raise Undefined
    return mp.gamma(u)


def _binomial(n, k):
    if _is_whole(k):
        return mp.fprod((n - j) / (j + 1) for j in range(int(mp.nint(k)))) * (k >= 0)
    if min(n, k, n - k) <= -1:
        raise Undefined
    return mp.binomial(n, k)


_OPERATIONS = {
    **{op: getattr(mp, op) for op in ("exp", "log", "sin", "cos", "atan", "asin", "erf")},
    **{"add": lambda *a: mp.fsum(a), "mul": lambda *a: mp.fprod(a), "pow": _power},
    **{"abs": abs, "max": max, "min": min, "gamma": _gamma, "binomial": _binomial},
    "floor": lambda u: mp.nint(u) if _is_whole(u) else mp.floor(u),
    **{"pi": lambda: +mp.pi, "euler": lambda: +mp.euler, "undefined": lambda: mp.nan},
}


def value(t, point):
    if t.op == "num":
        return mp.mpf(int(t.value.p)) / int(t.value.q)
    if t.op == "var":
        return point[t]
    if t.op == "ite":
        if (condition := truth(t.args[0], point)) is None:
            raise Undefined
        return value(t.args[1 if condition else 2], point)
    if t.op in ("sum", "product", "integral"):
        return _binder(t, point)
    return _real(_OPERATIONS[t.op](*(value(a, point) for a in t.args)))


def _binder(t, point):
    infinite = {"oo": mp.inf, "-oo": -mp.inf}
    low, high = (infinite.get(end.op) or value(end, point) for end in t.args[2:])

    def body(at):
        return value(t.args[1], {**point, t.args[0]: mp.mpf(at)})

    if t.op == "integral":
        return fuzzing["integral"](body, low, high)
    if not _is_whole(low) or high < low - 1 or not (high == mp.inf or _is_whole(high)):
        raise Undefined
    if high == mp.inf:
        assert t.op == "sum"
        return fuzzing["series"](body, int(mp.nint(low)))
    terms = [body(j) for j in range(int(mp.nint(low)), int(mp.nint(high)) + 1)]
    return mp.fsum(terms) if t.op == "sum" else mp.fprod(terms)


def _is_approximate(t):
    return t.op in ("integral", "oo") or any(map(_is_approximate, t.args))


def _compare(f, point):
    a, b = (value(side, point) for side in f.args)
    relative = max(fuzzing["TIE"] * abs(a), mp.mpf(10) ** -140 * (a == 0 or b == 0))
    tie = abs(a - b) <= (fuzzing["ROUGH_TIE"] if _is_approximate(f) else relative)
    return {"ge": tie or a > b, "gt": not tie and a > b, "eq": tie, "ne": not tie}[f.op]


def _connect(answers, decisive):
    result = not decisive
    for answer in answers:
        if answer is decisive:
            return decisive
        result = None if answer is None else result
    return result


def _range_of(f):
    bound, body = f.args
    guard = body.args[0] if body.op == "implies" else body
    discrete = any(p.op == "integer" and p.args[0] is bound for p in (guard, *guard.args))
    return map(mp.mpf, _INTEGERS if discrete else _REALS)


def truth(f, point):
    """True, False, or None for undefined. Raises TooClose where mpmath cannot tell."""
    if f.op in ("true", "false"):
        return f.op == "true"
    if f.op in ("and", "or"):
        return _connect((truth(part, point) for part in f.args), decisive=f.op == "or")
    if f.op == "forall":
        answers = (truth(f.args[1], {**point, f.args[0]: v}) for v in _range_of(f))
        return _connect(answers, decisive=False)
    if f.op in ("not", "implies"):
        first = truth(f.args[0], point)
        denial = None if first is None else not first
        if f.op == "not" or denial:
            return denial
        return _connect([denial, truth(f.args[1], point)], decisive=True)
    try:
        if f.op == "converges":
            value(f.args[0], point)
            return True
        return _is_whole(value(f.args[0], point)) if f.op == "integer" else _compare(f, point)
    except Undefined:
        return False if f.op == "converges" else None


def judge(formulas, point):
    """The truth of each formula, at a point whose values are terms."""
    with mp.workdps(fuzzing["DIGITS"]):
        numbers = {x: value(v, {}) for x, v in point.items()}
        return [truth(f, numbers) for f in formulas]
