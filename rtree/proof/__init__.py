"""Statements in, verdicts out.

`prove` decides one relation between numbers. `derive` checks a chain of steps, which may involve
random variables and expectations, and `cite` marks a fact that is taken without proof.
"""

import rtree_book

from . import _enclosure, _marking, _showing, lemmas
from ._cite import cite
from ._derive import at_least, at_most, derive, equals
from ._errors import StepError
from ._hypotheses import for_every, identically_distributed, iid, independent
from ._notation import (
    E,
    P,
    Var,
    define,
    indicator,
    information,
    maximum,
    random_variable,
    some,
    substituted,
)
from ._prove import prove
from ._result import Result
from ._verdict import Verdict

enclosure = _enclosure  # for rtree.simulate.confirm; not part of the public interface
marking = _marking  # for rtree.exercises; likewise
plain_text = _showing.plain_text  # for rtree.ledger; likewise

__all__ = [
    "E",
    "P",
    "Result",
    "StepError",
    "Var",
    "Verdict",
    "at_least",
    "at_most",
    "cite",
    "define",
    "derive",
    "equals",
    "for_every",
    "identically_distributed",
    "iid",
    "independent",
    "indicator",
    "information",
    "lemmas",
    "maximum",
    "prove",
    "random_variable",
    "some",
    "substituted",
]
