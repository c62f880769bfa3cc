"""Run independent draws in blocks whose random streams do not depend on who runs them."""

from collections.abc import Callable
from contextlib import closing

import numpy as np
from joblib import Parallel, delayed

from rtree._arguments import Seed, generator, whole_number
from rtree.simulate._progress import progress

_Arrays = tuple[np.ndarray, ...]
_Draw = Callable[[int, np.random.Generator], _Arrays]

_BLOCK_COORDINATES = 2**14  # long enough for NumPy, short enough for the cache
_MAX_JOBS = 1024


def rows_per_block(dim: int) -> int:
    """Return how many cells of dimension `dim` to draw at once."""
    return max(_BLOCK_COORDINATES // max(1, dim // 4), 1)


def run_blocks(
    draw: _Draw, total: int, block_size: int, *, seed: Seed, n_jobs: int | None, description: str
) -> _Arrays:
    """Call ``draw(size, rng)`` on blocks that add up to `total`, and join the arrays it returns.

    Block i's stream is a function of the seed and i alone, so a block can be run anywhere,
    or run again after its worker died, without changing the result.
    """
    if n_jobs is not None:
        n_jobs = whole_number("n_jobs", n_jobs, -_MAX_JOBS, _MAX_JOBS)
        if n_jobs == 0:
            raise ValueError("n_jobs must not be 0: use None, a number of workers, or -1 for all")
    entropy = generator(seed).integers(2**63, size=4).tolist()
    starts = range(0, total, block_size)
    tasks = (
        delayed(_run_block)(draw, min(block_size, total - start), entropy, index)
        for index, start in enumerate(starts)
    )
    joined: _Arrays = ()
    parallel = Parallel(n_jobs=n_jobs, prefer="threads", return_as="generator")
    with progress(total, description) as advance, closing(parallel(tasks)) as blocks:
        for start, block in zip(starts, blocks, strict=True):
            joined = joined or tuple(np.empty((total, *a.shape[1:]), a.dtype) for a in block)
            for whole, part in zip(joined, block, strict=True):
                whole[start : start + len(part)] = part
            advance(len(block[0]))
    return joined


def _run_block(draw: _Draw, size: int, entropy: list[int], index: int) -> _Arrays:
    return draw(size, np.random.default_rng(np.random.SeedSequence(entropy, spawn_key=(index,))))
