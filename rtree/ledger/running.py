"""What the command line and the tools use to run notebooks. Importing it needs Jupyter."""

from rtree.ledger._kernel import CELL_SECONDS, this_interpreter
from rtree.ledger._report import as_json, as_text
from rtree.ledger._verify import verify

__all__ = ["CELL_SECONDS", "as_json", "as_text", "this_interpreter", "verify"]
