"""Random derivations, held against exact computation on small finite probability spaces.

    python tests/chains/fuzzing.py SECONDS [FIRST_SEED] [--steps ACCEPTED] [--kind KIND ...]

A seed decides its case, so ``fuzzing.py 0 SEED`` runs that one again.
"""

import argparse
import itertools
import random
import time
import traceback
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import fuzz_hypotheses  # noqa: F401  (each of these registers its templates)
import fuzz_limits  # noqa: F401
import fuzz_means  # noqa: F401
import fuzz_reasons  # noqa: F401
import fuzz_sums  # noqa: F401
import sympy as sp
from finite_models import SIGNS, Assertion, Comparison, examine
from fuzz_rules import TEMPLATES
from fuzz_terms import Citation, Derivation, Draw, SpecialCase, as_comparison, relational

from rtree.proof import StepError, at_least, at_most, cite, derive, equals, prove

KINDS = (*TEMPLATES, "define")
BROKEN_SHARE = 0.25
TIMEOUT = 2
# A flawed step that was accepted is a suspect, and worth many more models.
MODELS, MODELS_FOR_A_SUSPECT = 10, 200
COLUMNS = ("accepted", "distinct", "unchecked", "refused", "true refused", "timed out", "false")


class Case(NamedTuple):
    seed: int
    kind: str
    template: str
    broken: bool
    derivation: Derivation
    unnamed: Derivation | None


def kind_of(seed):
    return KINDS[seed % len(KINDS)]


def generate(seed):
    kind, choices = kind_of(seed), random.Random(f"case {seed}")
    templates = TEMPLATES[choices.choice(list(TEMPLATES)) if kind == "define" else kind]
    template, draw = choices.choice(templates), Draw(seed, choices.random() < BROKEN_SHARE)
    derivation, unnamed = template(draw), None
    if kind == "define":
        derivation, unnamed = draw.with_a_name(derivation), derivation
    return Case(seed, kind, template.__name__, draw.broken, derivation, unnamed)


class Fault(NamedTuple):
    case: Case
    detail: str

    def __str__(self):
        case = self.case
        return f"seed {case.seed} ({case.template}): {case.derivation}\n    {self.detail}"


@dataclass
class Report:
    """Counts of steps by kind and column, and the cases that went wrong.

    A distinct step is accepted, new, between two different lines, and borne out by a model. An
    unchecked one is accepted, but no model met its assumptions.
    """

    counts: dict[str, Counter] = field(default_factory=lambda: defaultdict(Counter))
    false: list[Fault] = field(default_factory=list)
    crashes: list[Fault] = field(default_factory=list)
    changed_by_a_name: list[Fault] = field(default_factory=list)
    true_refused: list[Fault] = field(default_factory=list)
    seconds: Counter = field(default_factory=Counter)

    def total(self, column):
        return sum(counts[column] for counts in self.counts.values())

    @property
    def faults(self):
        return {"FALSE": self.false, "CRASH": self.crashes, "NAMING": self.changed_by_a_name}

    def __str__(self):
        rows = [("kind", *COLUMNS)]
        rows += [(kind, *(self.counts[kind][c] for c in COLUMNS)) for kind in sorted(self.counts)]
        rows.append(("all", *map(self.total, COLUMNS)))
        lines = [f"{name:<14}" + "".join(f"{c:>13}" for c in cells) for name, *cells in rows]
        lines.append(", ".join(f"{part} {each:.1f} s" for part, each in self.seconds.items()))
        lines += [f"{label} {each}" for label, found in self.faults.items() for each in found]
        return "\n".join(lines)


class _Refused(Exception):
    pass


class _TimedOut(Exception):
    pass


def _step(operator, line, reasons):
    if operator == "==":
        return equals(line, *reasons)
    return (at_most if "<" in operator else at_least)(line, *reasons, strictly="=" not in operator)


def _cited_under(result):
    if result.status == "cited":
        return [result]
    return [cited for each in result.rests_on for cited in _cited_under(each)]


class _Fuzzer:
    def __init__(self, timeout):
        self.timeout, self.report = timeout, Report()
        self.results, self.facts, self.seen = {}, {}, set()

    def try_seed(self, seed):
        case = self._timed("generator", generate, seed)
        try:
            verdict = self._verdict(case, case.derivation)
            if case.unnamed is not None:
                plain = self._verdict(case, case.unnamed)
                if {verdict, plain} == {"accepted", "refused"}:
                    detail = f"{verdict}, but {plain} without the name: {case.unnamed}"
                    self.report.changed_by_a_name.append(Fault(case, detail))
        except Exception:
            self.report.crashes.append(Fault(case, traceback.format_exc(limit=-4)))

    def _verdict(self, case, derivation):
        counts = self.report.counts[case.kind]
        try:
            self._result(case, derivation)
        except _TimedOut:
            counts["timed out"] += 1
            return "timed out"
        except _Refused as refusal:
            counts["refused"] += 1
            if not case.broken:
                counts["true refused"] += 1
                self.report.true_refused.append(Fault(case, str(refusal)))
            return "refused"
        return "accepted"

    def _timed(self, part, function, *arguments, **options):
        start = time.monotonic()
        try:
            return function(*arguments, **options)
        finally:
            self.report.seconds[part] += time.monotonic() - start

    def _ask(self, function, *arguments, **options):
        start = time.monotonic()
        try:
            return self._timed("checker", function, *arguments, **options)
        except (StepError, ValueError, TypeError) as error:
            if "This is a bug" in str(error):
                raise
            late = time.monotonic() - start >= self.timeout or "time limit" in str(error)
            raise (_TimedOut if late else _Refused)(str(error)) from None

    def _result(self, case, reason):
        """What the checker makes of a derivation, a citation or a special case."""
        if isinstance(reason, SpecialCase):
            return self._ask(self._result(case, reason.reason).at, dict(reason.values))
        if reason not in self.results:
            make = self._cite if isinstance(reason, Citation) else self._derive
            self.results[reason] = make(case, reason)
        return self.results[reason]

    def _cite(self, case, citation):
        result = self._ask(
            cite,
            "Fact",
            relational(citation.statement),
            source="the model",
            assuming=[*map(relational, citation.assuming)],
            for_all=citation.for_all,
        )
        self.facts[result] = citation.assertion()
        sides = citation.statement[::2] if citation.statement.operator in SIGNS else ()
        defined = Assertion(tuple(Comparison(u, "==", u) for u in sides), citation.assuming)
        self._examine(case, citation, [defined], [])
        return result

    def _derive(self, case, derivation):
        steps = []
        for step in derivation.steps:
            reasons = [self._result(case, reason) for reason in step.reasons]
            steps.append(self._ask(_step, step.operator, step.line, reasons))
        result = self._ask(
            derive,
            "Fuzzed",
            derivation.start,
            *steps,
            assuming=[*map(relational, derivation.assuming)],
            induction=derivation.induction,
            timeout=self.timeout,
        )
        # The result must hold as it describes itself: from only the facts that it owns up to.
        shown = (as_comparison(result.statement),), tuple(map(as_comparison, result.assumptions))
        assertions = list(dict.fromkeys([*derivation.assertions(), Assertion(*shown)]))
        facts = [self.facts[each] for each in _cited_under(result)]
        finding = self._examine(case, derivation, assertions, facts)
        counts = self.report.counts[case.kind]
        counts["accepted"] += len(steps)
        if finding.models == 0 and not finding.objection:
            counts["unchecked"] += len(steps)
        elif not finding.objection:
            fresh = {
                (comparison, step.reasons, derivation.assuming, derivation.induction)
                for comparison, step in zip(derivation.comparisons, derivation.steps, strict=True)
                if comparison.left != comparison.right
            } - self.seen
            counts["distinct"] += len(fresh)
            self.seen |= fresh
        return result

    def _examine(self, case, accepted, assertions, facts):
        finding = self._timed(
            "oracle",
            examine,
            assertions,
            facts=facts,
            pinned=case.derivation.pinned,
            seed=case.seed,
            models=MODELS_FOR_A_SUSPECT if case.broken else MODELS,
        )
        if finding.objection:
            where = "" if accepted is case.derivation else f"in {accepted}: "
            self.report.false.append(Fault(case, where + finding.objection))
            self.report.counts[case.kind]["false"] += 1
        return finding


def run(seeds, kinds=None, *, timeout=TIMEOUT, until=lambda report: False):
    """Try the seeds whose kind is in `kinds`, until they run out or `until(report)` is true."""
    if unknown := set(kinds or ()) - set(KINDS):
        raise ValueError(f"unknown kinds {sorted(unknown)}: choose from {KINDS}")
    # Start the prover now, so that its start-up is not charged to the first step.
    prove(sp.Symbol("x", real=True) ** 2 + 1 >= 2 * sp.Symbol("x", real=True))
    fuzzer = _Fuzzer(timeout)
    for seed in seeds:
        if kinds is None or kind_of(seed) in kinds:
            fuzzer.try_seed(seed)
            if until(fuzzer.report):
                break
    return fuzzer.report


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("seconds", type=float, help="stop after this long")
    parser.add_argument("first_seed", type=int, nargs="?", default=0)
    parser.add_argument("--steps", type=int, help="or after this many distinct accepted steps")
    parser.add_argument("--kind", action="append", choices=KINDS)
    parser.add_argument("--timeout", type=float, default=TIMEOUT, help="seconds for each step")
    parser.add_argument("--refusals", action="store_true", help="list true steps that are refused")
    options = parser.parse_args()
    deadline = time.monotonic() + options.seconds

    def finished(report):
        enough = options.steps is not None and report.total("distinct") >= options.steps
        return enough or time.monotonic() >= deadline

    seeds = itertools.count(options.first_seed)
    report = run(seeds, options.kind, timeout=options.timeout, until=finished)
    print(f"seeds {options.first_seed} to {next(seeds) - 1}\n{report}")
    for each in report.true_refused if options.refusals else ():
        print(f"REFUSED {each}")
    return int(any(report.faults.values()))


if __name__ == "__main__":
    raise SystemExit(main())
