"""What a caller of ``prove`` can rely on, besides the verdicts."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import sympy as sp

from rtree.proof import _worker, prove, random_variable

x, y = sp.symbols("x y", real=True)
n, i = sp.symbols("n i", integer=True)
p, r = sp.Symbol("p", positive=True), sp.Symbol("r", rational=True)
SLOW = 120


def nested(depth):
    return x if depth == 0 else sp.sin(nested(depth - 1), evaluate=False)


@pytest.mark.parametrize(
    ("relation", "assuming", "words"),
    [
        (True, (), "evaluate=False"),
        (sp.false, (), "evaluate=False"),
        (x**2 >= x - 0.5, (), "float"),
        (x >= 0, [x > 0.5], "float"),
        ("x >= x", (), "not an equality"),
        (x + 1, (), "not an equality"),
        (x >= 0, "x > 1", "not an equality"),
        (sp.Function("f")(x) >= 0, (), "unknown"),
        (sp.Le(x, sp.oo, evaluate=False), (), "not a real number"),
        (sp.Eq(sp.Symbol("z", imaginary=True), 1, evaluate=False), (), "not a real number"),
        (sp.Eq(sp.Integral(x, x), x**2 / 2), (), "limit"),
        (sp.Ge(sp.Add(*sp.symbols("a:2500")), 0, evaluate=False), (), "2,000 nodes"),
        (sp.Ge(nested(70), -1, evaluate=False), (), "60 deep"),
        (sp.Ge(x, sp.Integer(10) ** 20_000, evaluate=False), (), "10,000 digits"),
        (sp.Eq(sp.Integral(abs(p), (p, -1, 1)), 0, evaluate=False), (), "flags of p"),
        (sp.Eq(sp.Integral(sp.sin(sp.pi * i), (i, 0, 1)), 0, evaluate=False), (), "flags of i"),
        (sp.Le(random_variable("X", 0, 1), 1, evaluate=False), (), "use derive"),
        (r < 0, [sp.Eq(r**2, 2, evaluate=False), r < 0], "cannot use the flag"),
        (x > 5, [x > 1, x < 0], "contradict"),
        (x > 5, [sp.exp(x) < x], "contradict"),
        (x**2 >= x - 1, [False], "contradict"),
        (n > 5, [0 < n, n < 1], "contradict"),
    ],
    ids=lambda v: v if isinstance(v, str) else "",
)
def test_what_cannot_be_checked_is_undecided_with_the_reason(relation, assuming, words):
    verdict = prove(relation, assuming, timeout=SLOW)
    assert (verdict.status, verdict.witness, verdict.certificate) == ("undecided", None, None)
    assert words in verdict.reason


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), float("inf"), "1", None, True])
def test_a_bad_timeout_raises(timeout):
    with pytest.raises((TypeError, ValueError), match="timeout"):
        prove(x > 0, timeout=timeout)


def test_flags_are_assumptions_and_the_witness_uses_the_callers_symbols():
    positive, odd = sp.Symbol("x", positive=True), sp.Symbol("m", odd=True)
    assert prove(positive + 1 / positive >= 2, timeout=SLOW)
    assert prove(sp.Ge(odd**2, 1, evaluate=False), timeout=SLOW)
    witness = prove(sp.Eq(positive, x), timeout=SLOW).witness
    assert witness[positive] > 0
    assert witness[positive] != witness[x]


def test_a_witness_respects_a_flag_that_proofs_ignore():
    prime = sp.Symbol("p", prime=True)
    assert prove(sp.Ne(prime, 4, evaluate=False), timeout=SLOW).status == "undecided"


@pytest.mark.parametrize(
    "side",
    [
        sp.Mul(x, sp.Pow(x, -1, evaluate=False), evaluate=False),
        sp.Add(1, sp.Mul(0, sp.log(x), evaluate=False), evaluate=False),
        sp.Pow(sp.sqrt(x), 0, evaluate=False),
    ],
    ids=str,
)
def test_an_unevaluated_side_keeps_its_domain(side):
    relation = sp.Eq(side, 1, evaluate=False)
    assert prove(relation, timeout=SLOW).status == "refuted"
    assert prove(relation, [x > 0], timeout=SLOW).status == "proved"


@pytest.mark.parametrize(
    "relation",
    [
        sp.Eq(sp.Sum(i, (i, 5, 2)), -7),
        sp.Eq(sp.Sum(i, (i, 5, 2)), 0),
        sp.Eq(sp.Sum(1, (i, 1, n)), n),
    ],
    ids=str,
)
def test_no_verdict_depends_on_how_reversed_limits_are_read(relation):
    assert prove(relation, timeout=SLOW).status == "undecided"


def test_the_time_limit_ends_the_process_and_the_next_call_works():
    _worker.shut_down()
    assert prove(x**2 >= -1 + x, timeout=SLOW)
    (worker,) = _worker._idle
    verdict = prove(sp.cosh(x) <= sp.exp(x**2 / 2), timeout=0.001)
    assert "time limit" in verdict.reason
    assert worker.process.poll() is not None
    assert prove(x**2 >= -1 + x, timeout=SLOW)


def test_the_worker_does_not_hold_the_callers_folder(tmp_path, monkeypatch):
    _worker.shut_down()
    monkeypatch.chdir(tmp_path)
    assert prove(x**2 >= -1 + x, timeout=SLOW)
    (worker,) = _worker._idle
    assert not tmp_path.samefile(psutil.Process(worker.process.pid).cwd())


def test_an_interrupt_ends_the_wait_for_a_busy_worker(ctrl_c):
    code = f"""{ctrl_c.listen}
from rtree.proof._worker import Deadline, ask
ask(abs, 1, deadline=Deadline(120))
try:
    print("asking", flush=True)
    ask(time.sleep, 600, deadline=Deadline(600))
except KeyboardInterrupt:
    print("stopped")
"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True) as run:
        try:
            assert run.stdout.readline() == "asking\n"
            ctrl_c.press()
            assert run.communicate(timeout=SLOW)[0] == "stopped\n"
        finally:
            run.kill()


def test_a_huge_power_is_not_written_out():
    tower = sp.Pow(10, sp.Pow(10, 100, evaluate=False), evaluate=False)
    assert prove(sp.Gt(tower, 1, evaluate=False), timeout=SLOW)


def test_threads_get_their_own_answers():
    with ThreadPoolExecutor(2) as pool:
        verdicts = pool.map(lambda c: prove(sp.Ne(x, c), timeout=SLOW), range(6))
        assert [v.witness[x] for v in verdicts] == list(range(6))


def test_a_script_needs_no_main_guard_and_the_hash_seed_changes_nothing(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from sympy import *\nfrom rtree.proof import prove\nx, y = symbols('x y', positive=True)\n"
        "print(prove(x * log(x / y) >= x - y, timeout=120), prove(x**y >= x, timeout=120))\n"
    )
    environment = {**os.environ, "PYTHONHASHSEED": "7"}
    run = subprocess.run([sys.executable, script], env=environment, capture_output=True, text=True)
    a, b = sp.symbols("x y", positive=True)
    here = prove(a * sp.log(a / b) >= a - b, timeout=SLOW), prove(a**b >= a, timeout=SLOW)
    assert [v.status for v in here] == ["proved", "refuted"]
    assert run.stdout == f"{here[0]} {here[1]}\n"


def test_a_symbols_name_stays_text_in_a_notebook():
    html = prove(sp.Symbol("<script>", real=True) > 0, timeout=SLOW)._repr_html_()
    assert "&lt;script&gt;" in html
    assert "<script>" not in html
