"""Run notebooks and store their outputs; then update the book's numbers, links and citations."""

import argparse
import os
import sys
from pathlib import Path

import book_text
import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from rtree.ledger.reading import SEED_VARIABLE
from rtree.ledger.running import CELL_SECONDS, this_interpreter

# Without the Python version, which would differ from one contributor to the next.
METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def refresh(path: Path) -> None:
    """Rewrite one notebook, or leave it as it is if a cell fails."""
    notebook = nbformat.read(path, 4)
    manager = this_interpreter()
    manager.client_class = "jupyter_client.asynchronous.AsyncKernelClient"
    client = NotebookClient(
        notebook, km=manager, timeout=CELL_SECONDS, record_timing=False, coalesce_streams=True
    )
    client.execute(cwd=str(path.resolve().parent), cleanup_kc=True)
    notebook.metadata.update(nbformat.from_dict(METADATA))
    nbformat.write(notebook, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path, metavar="NOTEBOOK")
    parser.add_argument("--text-only", action="store_true", help="run no cell")
    arguments = parser.parse_args()
    if not (arguments.notebooks or arguments.text_only):
        parser.error("name the notebooks to run, or give --text-only")
    if missing := [str(path) for path in arguments.notebooks if not path.is_file()]:
        parser.error(f"no such notebook: {', '.join(missing)}")
    os.environ.pop(SEED_VARIABLE, None)  # stored outputs are those of the default seed
    # Sorted, so that the ledger appendix reads the chapters' new outputs.
    for path in [] if arguments.text_only else sorted(arguments.notebooks):
        print(f"Refreshing {path}", flush=True)
        try:
            refresh(path)
        except CellExecutionError as error:
            sys.exit(f"{path} is unchanged, because a cell failed.\n{error}")
    roots = book_text.roots(arguments.notebooks) if arguments.notebooks else [book_text.ROOT]
    sys.exit("\n".join(line for root in roots for line in book_text.update(root)) or None)


if __name__ == "__main__":
    main()
