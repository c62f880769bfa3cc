"""Run notebooks afresh and judge what they establish."""

import os
import sys
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from threading import Event

from joblib import cpu_count
from tqdm import tqdm

from rtree.ledger._kernel import KernelStopped, run_cells
from rtree.ledger._ledger import Ledger, assemble
from rtree.ledger._notebook import CodeCell, code_cells, load
from rtree.ledger._records import Failure, Records, read_records
from rtree.ledger._seed import SEED_VARIABLE
from rtree.proof import plain_text

_MOST_KERNELS = 4  # each may take a gigabyte


def verify(paths: Sequence[Path], seed: int) -> Ledger:
    """Run the notebooks, each in its own folder, and leave their files as they are."""
    cells = {path: code_cells(load(path)) for path in _distinct(paths)}
    names = _names(list(cells))
    variables = {SEED_VARIABLE: str(seed), **_import_path()}
    cancel = Event()
    total = sum(map(len, cells.values()))
    with (
        tqdm(total=total, unit="cell", leave=False, disable=None) as bar,
        ThreadPoolExecutor(min(cpu_count(), _MOST_KERNELS)) as pool,
    ):
        try:
            jobs = [
                pool.submit(_run, names[path], cells[path], path.parent, variables, cancel, bar)
                for path in cells
            ]
            runs = [_result(job) for job in jobs]
        finally:
            cancel.set()
            pool.shutdown(cancel_futures=True)
    return assemble(runs, [read_records(names[path], cells[path]) for path in cells])


def _result(job: Future[Records]) -> Records:
    while not job.done():
        wait([job], timeout=0.2)  # on Windows, Ctrl-C does not end a wait on a lock
    return job.result()


def _run(
    name: str,
    cells: list[CodeCell],
    folder: Path,
    variables: Mapping[str, str],
    cancel: Event,
    bar: tqdm,
) -> Records:
    bar.write(f"Running {plain_text(name)}", file=sys.stderr)
    done: list[CodeCell] = []
    stopped = []
    try:
        for cell in run_cells(cells, folder, variables, cancel):
            done.append(cell)
            bar.update()
    except KernelStopped as error:
        stopped.append(Failure(name, len(done) + 1, "KernelStopped", str(error)))
        bar.update(len(cells) - len(done))
    records = read_records(name, done)
    records.failures += stopped
    if not cancel.is_set():
        tally = f"{len(done)} of {len(cells)} cells ran, {len(records.failures)} failed"
        bar.write(f"Finished {plain_text(name)}: {tally}", file=sys.stderr)
    return records


def _distinct(paths: Sequence[Path]) -> list[Path]:
    return list({os.path.realpath(path): path for path in paths}.values())


def _names(paths: list[Path]) -> dict[Path, str]:
    unique = len({path.name for path in paths}) == len(paths)
    return {path: path.name if unique else str(path) for path in paths}


def _import_path() -> dict[str, str]:
    """In a checkout, have the kernels import this very rtree, whichever one is installed."""
    root = Path(__file__).resolve().parents[2]
    if not (root / "pyproject.toml").is_file():
        return {}
    return {"PYTHONPATH": os.pathsep.join(filter(None, [str(root), os.getenv("PYTHONPATH")]))}
