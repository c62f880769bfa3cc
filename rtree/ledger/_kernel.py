"""Run a notebook's cells in a new kernel of this interpreter.

This speaks to jupyter_client, not nbclient, which keeps what a page would show rather than what
happened: it drops a record that its cell clears or updates, and gives an unknown magic no error
output. It also stops a running cell only on a time-out or by a signal handler, which neither
`verify`'s threads nor Windows can install. Overriding all that would leave little of it in use.
"""

import os
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from queue import Empty
from threading import Event
from typing import Any

from jupyter_client.blocking import BlockingKernelClient
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

from rtree.ledger._notebook import CodeCell

CELL_SECONDS = 600
_START_SECONDS = 120


class KernelStopped(RuntimeError):
    """The kernel can run no more cells."""


def this_interpreter() -> KernelManager:
    """Ignore the installed kernels: one named python3 may belong to another environment."""
    specs = KernelSpecManager(kernel_dirs=[])
    return KernelManager(kernel_name="python3", kernel_spec_manager=specs)


def run_cells(
    cells: list[CodeCell], folder: Path, variables: Mapping[str, str], cancel: Event
) -> Iterator[CodeCell]:
    """Yield each cell with its new outputs, going on past those that raise."""
    with _kernel(folder, variables) as (manager, client):
        for cell in cells:
            yield replace(cell, outputs=tuple(_outputs(cell.source, manager, client, cancel)))


@contextmanager
def _kernel(
    folder: Path, variables: Mapping[str, str]
) -> Iterator[tuple[KernelManager, BlockingKernelClient]]:
    manager = this_interpreter()
    # The kernel's own streams would otherwise land in the middle of our JSON.
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    manager.start_kernel(cwd=str(folder), env={**os.environ, **variables}, **quiet)
    client = manager.client()
    try:
        client.start_channels(hb=False)
        try:
            client.wait_for_ready(timeout=_START_SECONDS)
        except RuntimeError as error:
            raise KernelStopped(f"the kernel did not start: {error}") from None
        yield manager, client
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def _outputs(
    source: str, manager: KernelManager, client: BlockingKernelClient, cancel: Event
) -> list[dict[str, Any]]:
    request = client.execute(source, allow_stdin=False, stop_on_error=False)
    deadline = time.monotonic() + CELL_SECONDS

    def answers(receive: Any) -> Iterator[dict[str, Any]]:
        while not cancel.is_set():
            if time.monotonic() > deadline:
                raise KernelStopped(f"the cell ran for more than {CELL_SECONDS} seconds")
            try:
                message = receive(timeout=0.2)
            except Empty:
                if not manager.is_alive():
                    raise KernelStopped("the kernel died, perhaps for lack of memory") from None
                continue
            if message["parent_header"].get("msg_id") == request:
                yield {"output_type": message["msg_type"], **message["content"]}
        raise KernelStopped("interrupted")

    outputs = []
    for answer in answers(client.get_iopub_msg):
        if answer.get("execution_state") == "idle":
            break
        if answer["output_type"] in ("execute_result", "display_data", "error"):
            outputs.append(answer)
    reply = next(answers(client.get_shell_msg))
    # Some failures, such as an unknown magic, show only in the reply.
    if reply["status"] != "ok" and all(each["output_type"] != "error" for each in outputs):
        outputs.append({**reply, "output_type": "error"})
    return outputs
