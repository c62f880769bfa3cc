"""A result as plain text."""

from __future__ import annotations

from .conditions import conditions_of
from .content import BASES, Content
from .escaping import plain_text
from .text_printer import TextPrinter
from .wording import Wording


def as_text(content: Content) -> str:
    conditions = conditions_of(content)
    printer = TextPrinter(conditions.survey)
    wording = Wording(printer)
    basis = f"{BASES[content.basis]}. Source: " if content.basis else ""
    status = "proved" if content.source is None else f"cited: {basis}{content.source}"
    rows = [f"{content.title}, {status}"]
    for lead, separator, phrases in (
        ("for", "; ", wording.each(conditions.parameters)),
        ("assuming", ", ", wording.comparisons(conditions)),
        ("assuming that", "; ", wording.hypotheses(conditions)),
        ("with", "; ", wording.each(conditions.randomness)),
        ("where", "; ", wording.grouped(conditions.dependences)),
        ("in the steps,", "; ", wording.each(conditions.in_steps)),
    ):
        if phrases:
            rows.append(f"  {lead} {separator.join(phrases)}")
    if content.induction:
        rows.append("  " + wording.induction(content.induction))
    statement = content.statement
    rows.append("  " + (printer(statement.left) if content.lines else printer.relation(statement)))
    for line in content.lines:
        note = "; ".join(filter(None, [line.reason, line.mark]))
        rows.append(f"    {line.relation.operator} {printer(line.relation.right)}    [{note}]")
    names = conditions.names + conditions.names_in_steps
    rows += [f"  where {phrase}" for phrase in wording.definitions(names)]
    return "\n".join(map(plain_text, rows))
