"""A ledger as text for a terminal, and as JSON for a program."""

import json
import textwrap
from dataclasses import asdict
from typing import Any

from rtree.ledger._ledger import FALSE_ALARM_LIMIT, Ledger
from rtree.ledger._records import Entry, Failure, Simulation
from rtree.proof import plain_text

FORMAT_VERSION = 1
_WIDTH = 100
_LATER_KEYS = ("conditions", "definitions", "laws", "basis")


def as_json(ledger: Ledger, seed: int) -> str:
    report = {
        "format_version": FORMAT_VERSION,
        "holds": not ledger.objections,
        "objections": ledger.objections,
        "seed": seed,
        "false_alarm_budget": ledger.false_alarm_budget,
        **asdict(ledger, dict_factory=_recorded),
    }
    return json.dumps(report, indent=2)


def _recorded(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    """Leave out the keys that an older record does not have."""
    return {key: value for key, value in fields if value is not None or key not in _LATER_KEYS}


def as_text(ledger: Ledger, seed: int) -> str:
    labels = {result.id: label(result) for result in ledger.results}
    lines = []
    for notebook in ledger.notebooks:
        results = [result for result in ledger.results if result.notebook == notebook]
        lines.append(plain_text(notebook if results else f"{notebook}: no new results"))
        for result in results:
            lines += _result_lines(result, labels)
        lines.append("")
    if ledger.failures:
        lines += ["Failing cells", *map(_failure_line, ledger.failures), ""]
    verdict = "; ".join(ledger.objections)
    lines += [
        tally(ledger),
        f"Seed {seed}. {budget(ledger)}",
        f"FAILED. {verdict[0].upper()}{verdict[1:]}." if verdict else "Everything holds.",
    ]
    return "\n".join(lines)


def label(result: Entry) -> str:
    return f"{result.name} ({result.clause})" if result.clause else result.name


def tally(ledger: Ledger) -> str:
    standing = [result for result in ledger.results if result.status == "stands"]
    proved = sum(result.kind == "proved" for result in standing)
    facts = len({result.name for result in standing if result.kind == "cited"})
    passed = [
        each for result in standing for each in result.confirmations if each.status == "confirmed"
    ]
    intervals = sum(each.intervals for each in passed)
    return (
        f"Results proved: {proved}. Facts cited: {facts}. "
        f"Confirmations by simulation: {len(passed)}. Intervals in them: {intervals}."
    )


def budget(ledger: Ledger) -> str:
    return f"False-alarm budget: {ledger.false_alarm_budget:.2g} (limit {FALSE_ALARM_LIMIT:g})."


def _result_lines(result: Entry, labels: dict[str, str]) -> list[str]:
    status = result.kind if result.status == "stands" else result.status.upper()
    given = [each for each in result.conditions or () if each not in result.assumptions]
    details = [
        ("states", result.statement),
        ("for", "; ".join(given)),
        ("assuming", "; ".join(result.assumptions)),
        ("where", "; ".join(result.definitions or ())),
        ("basis", result.basis or ""),
        ("source", result.source or ""),
        ("rests on", "; ".join(labels[key] for key in result.rests_on)),
        ("cites", "; ".join(result.cites)),
        ("laws", "; ".join(result.laws or ())),
        *(("simulation", _simulation_text(each, result.notebook)) for each in result.confirmations),
    ]
    return [
        f"  [{status}] {plain_text(label(result))}",
        *(
            _wrapped(f"      {key + ':':<12}", plain_text(str(text)))
            for key, text in details
            if text
        ),
    ]


def _simulation_text(found: Simulation, listed_under: str) -> str:
    name = found.simulation + ("" if found.notebook == listed_under else f", in {found.notebook}")
    if found.status != "confirmed":
        return f"{name}: {found.status.upper()}"
    return f"{name}: confirmed (intervals: {found.intervals})"


def _failure_line(failure: Failure) -> str:
    report = f"{failure.notebook}, cell {failure.cell}: {failure.error}: {failure.message}"
    # The bar keeps a message's later lines from passing for the report's own.
    return "  " + "\n      | ".join(map(plain_text, report.rstrip().split("\n")))


def _wrapped(prefix: str, text: str) -> str:
    indent = " " * len(prefix)
    return textwrap.fill(
        text, _WIDTH, initial_indent=prefix, subsequent_indent=indent, break_on_hyphens=False
    )
