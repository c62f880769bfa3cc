"""The checker's limits hold where readers use it: in a notebook kernel."""

import nbformat
from nbclient import NotebookClient

from rtree.ledger._kernel import this_interpreter

CELL = """
import sys, sympy as sp
from rtree.proof import _worker, prove
x = sp.Symbol("x", real=True)
assert prove(x**2 + 1 >= x, timeout=120)
(worker,) = _worker._idle
if sys.platform == "linux":
    import resource
    assert resource.prlimit(worker.process.pid, resource.RLIMIT_DATA) == (2**31, 2**31)
print(prove(sp.cosh(x) <= sp.exp(x**2 / 2), timeout=0.001).status)
print(worker.process.poll() is not None, prove(x**2 + 1 >= x, timeout=120).status)
"""


def test_the_worker_is_capped_and_a_time_out_ends_it_but_not_the_kernel():
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(CELL)])
    manager = this_interpreter()
    manager.client_class = "jupyter_client.asynchronous.AsyncKernelClient"
    NotebookClient(notebook, km=manager).execute(cleanup_kc=True)
    printed = "".join(output.text for output in notebook.cells[0].outputs)
    assert printed.split() == ["undecided", "True", "proved"]
