"""The records that results and confirmations leave in a notebook's outputs, and its failures."""

import re
from dataclasses import dataclass, field
from typing import Any

from rtree.ledger._notebook import CodeCell

MIME_TYPE = "application/vnd.rtree.ledger+json"
EXPECTS_ERROR_TAG = "raises-exception"

# A failed check starts with its result's name; recall puts its own prefixes before that.
_BLAME = re.compile(r'(?:[^"\n]*, cell \d+: \w+: )*"([^"]+)"')


@dataclass(frozen=True)
class Simulation:
    """One confirmation of a result."""

    simulation: str
    status: str  # "confirmed", "failed" or "not reached"
    notebook: str
    cell: int
    intervals: int = 0
    alpha: float = 0.0
    headroom: float | None = None
    means: tuple[float, ...] = ()


@dataclass(frozen=True)
class Entry:
    """One result, or one clause of a cited fact."""

    id: str
    name: str
    kind: str  # "proved" or "cited"
    status: str  # "stands", "failed", "unsupported" or "not reached"
    notebook: str
    statement: str
    assumptions: tuple[str, ...]
    latex: str
    source: str | None
    clause: str | None
    rests_on: tuple[str, ...]
    cites: tuple[str, ...] = ()
    confirmations: tuple[Simulation, ...] = ()
    # None where the record is older than these keys: unknown, which is not the same as empty.
    conditions: tuple[str, ...] | None = None
    definitions: tuple[str, ...] | None = None
    laws: tuple[str, ...] | None = None
    basis: str | None = None  # of a cited fact that gives one


@dataclass(frozen=True)
class Failure:
    """One cell that failed, and the name of the result that it blames, if any."""

    notebook: str
    cell: int
    error: str
    message: str
    result: str | None = None


@dataclass
class Records:
    """All that one set of outputs of one notebook says. Ancestors come first."""

    notebook: str
    entries: list[Entry] = field(default_factory=list)
    displayed: set[str] = field(default_factory=set)  # the ids that are not only in confirmations
    confirmations: list[tuple[str, Simulation]] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)


def read_records(notebook: str, cells: list[CodeCell]) -> Records:
    records = Records(notebook)
    for cell in cells:
        records.failures += _failures(notebook, cell)
        for output in cell.outputs:
            try:
                if MIME_TYPE in output.get("data", {}):
                    _add(records, output["data"][MIME_TYPE], cell.number)
            except (LookupError, TypeError, ValueError) as error:
                message = f"an output's ledger record is malformed ({error!r})"
                records.failures.append(Failure(notebook, cell.number, "BadRecord", message))
    return records


def _failures(notebook: str, cell: CodeCell) -> list[Failure]:
    errors = [output for output in cell.outputs if output.get("output_type") == "error"]
    if EXPECTS_ERROR_TAG in cell.tags:
        message = f"the cell is tagged {EXPECTS_ERROR_TAG} but raised nothing"
        return [] if errors else [Failure(notebook, cell.number, "NoError", message)]
    failures = []
    for error in errors:
        message = str(error.get("evalue", ""))
        blame = _BLAME.match(message)
        name = blame[1] if blame else None
        failures.append(Failure(notebook, cell.number, str(error.get("ename")), message, name))
    return failures


def _add(records: Records, record: Any, cell: int) -> None:
    known = {entry.id for entry in records.entries}
    for result in record["results"]:
        if result["kind"] not in ("proved", "cited") or not known.issuperset(result["rests_on"]):
            raise ValueError(f"{result['name']} has an unknown kind or rests on an unknown result")
        known.add(str(result["id"]))
        records.entries.append(_entry(result, records.notebook))
        if not record["confirmations"]:
            records.displayed.add(str(result["id"]))
    for found in record["confirmations"]:
        if found["result"] not in known:
            raise ValueError(f"{found['simulation']} confirms an unknown result")
        records.confirmations.append((found["result"], _simulation(found, records.notebook, cell)))


def _entry(result: Any, notebook: str) -> Entry:
    return Entry(
        id=str(result["id"]),
        name=str(result["name"]),
        kind=result["kind"],
        status="stands",
        notebook=notebook,
        statement=str(result["statement"]),
        assumptions=tuple(map(str, result.get("assumptions", ()))),
        latex=str(result["latex"]),
        source=result["source"],
        clause=result["clause"],
        rests_on=tuple(result["rests_on"]),
        conditions=_strings(result.get("conditions")),
        definitions=_strings(result.get("definitions")),
        laws=_strings(result.get("laws")),
        basis=None if result.get("basis") is None else str(result["basis"]),
    )


def _strings(values: Any) -> tuple[str, ...] | None:
    return None if values is None else tuple(map(str, values))


def _simulation(found: Any, notebook: str, cell: int) -> Simulation:
    return Simulation(
        simulation=str(found["simulation"]),
        status="confirmed",
        notebook=notebook,
        cell=cell,
        intervals=int(found["intervals"]),
        alpha=float(found["alpha"]),
        headroom=float(found["headroom"]),
        means=tuple(map(float, found["means"])),
    )
