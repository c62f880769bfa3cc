"""Compiled loops over a sample. They check nothing: their callers vouch for every index."""

import numpy as np
from numpy.typing import NDArray

from rtree.partition._compile import kernel
from rtree.partition._kernels import Floats, Indices
from rtree.partition._sieve import Groups

# Both are as narrow as their values allow, to stay in the fastest cache.
Labels = NDArray[np.unsignedinteger]
Votes = NDArray[np.unsignedinteger]


@kernel
def add_labels(groups: Groups, labels: Labels, weights: Floats, counts: Floats) -> None:
    """Add each row's weight to its cell's count of its class. Fastest if sorted by label."""
    cells, edges, rows = groups
    for group in range(len(cells)):
        label, total = labels[rows[edges[group]]], 0.0
        for i in range(np.uint64(edges[group]), np.uint64(edges[group + 1])):
            row = rows[i]
            if labels[row] != label:
                counts[cells[group], label] += total
                label, total = labels[row], 0.0
            total += weights[row]
        counts[cells[group], label] += total


@kernel
def count_labels(groups: Groups, labels: Labels, counts: Floats) -> None:
    """`add_labels` for unit weights and groups sorted by label: search for each class's end."""
    cells, edges, rows = groups
    for group in range(len(cells)):
        start, end = np.int64(edges[group]), np.int64(edges[group + 1])
        while start < end:
            label, last, beyond = labels[rows[start]], start, end
            if labels[rows[end - 1]] == label:
                last = end - 1
            while beyond - last > 1:
                middle = (last + beyond) // 2
                same = labels[rows[middle]] == label
                last, beyond = (middle, beyond) if same else (last, middle)
            counts[cells[group], label] += beyond - start
            start = beyond


@kernel
def add_targets(groups: Groups, targets: Floats, totals: Floats) -> None:
    """Add each cell's number of rows and the sum of their targets to its two totals."""
    cells, edges, rows = groups
    for group in range(len(cells)):
        total = 0.0
        for i in range(np.uint64(edges[group]), np.uint64(edges[group + 1])):
            total += targets[rows[i]]
        totals[cells[group], 0] += edges[group + 1] - edges[group]
        totals[cells[group], 1] += total


@kernel
def add_weighted_targets(groups: Groups, targets: Floats, weights: Floats, totals: Floats) -> None:
    """Add each cell's weight and its weighted sum of the targets to its two totals."""
    cells, edges, rows = groups
    for group in range(len(cells)):
        weight = total = 0.0
        for i in range(np.uint64(edges[group]), np.uint64(edges[group + 1])):
            weight += weights[rows[i]]
            total += weights[rows[i]] * targets[rows[i]]
        totals[cells[group], 0] += weight
        totals[cells[group], 1] += total


@kernel
def write_cells(groups: Groups, found: NDArray[np.intp]) -> None:
    """Write each row's cell."""
    cells, edges, rows = groups
    for group in range(len(cells)):
        cell = cells[group]
        for i in range(np.uint64(edges[group]), np.uint64(edges[group + 1])):
            found[rows[i]] = cell


@kernel
def _winner(counts: Floats, cell: int) -> int:
    """The class with the greatest share of the cell, the first in a tie or an empty cell."""
    total = 0.0
    for label in range(counts.shape[1]):
        total += counts[cell, label]
    winner, most = 0, 0.0
    if total > 0:
        for label in range(counts.shape[1]):
            # Compare the rounded shares that `add_estimates` gives, so that the two agree.
            share = counts[cell, label] / total
            winner, most = label if share > most else winner, max(share, most)
    return winner


@kernel
def add_votes(groups: Groups, counts: Floats, votes: Votes) -> None:
    """Give each row a vote for the class that won its cell, unless that is the first class."""
    cells, edges, rows = groups
    for group in range(len(cells)):
        winner = _winner(counts, cells[group])
        if winner:
            for i in range(np.uint64(edges[group]), np.uint64(edges[group + 1])):
                votes[np.uint64(winner), rows[i]] += np.uint8(1)


@kernel
def most_voted(votes: Votes) -> NDArray[np.intp]:
    """`votes.argmax(axis=0)`, which NumPy is slow to do over a short axis."""
    best, most = np.zeros(votes.shape[1], np.intp), votes[0].copy()
    for label in range(1, len(votes)):
        for row in range(len(best)):
            best[row] = label if votes[label, row] > most[row] else best[row]
            most[row] = max(most[row], votes[label, row])
    return best


@kernel
def winners(counts: Floats) -> NDArray[np.intp]:
    """The class that each cell votes for."""
    found = np.empty(len(counts), np.intp)
    for cell in range(len(counts)):
        found[cell] = _winner(counts, cell)
    return found


@kernel
def add_estimates(
    groups: Groups, totals: Floats, of_classes: bool, sums: Floats, n_empty: Indices
) -> None:
    """Add to sums[:, row] its cell's class shares or mean target; or count the cell as empty."""
    cells, edges, rows = groups
    first = 0 if of_classes else 1  # The totals of targets start with the weight.
    for group in range(len(cells)):
        cell, start, end = cells[group], np.uint64(edges[group]), np.uint64(edges[group + 1])
        weight = 0.0
        for column in range(totals.shape[1] if of_classes else 1):
            weight += totals[cell, column]
        if not weight > 0:
            for i in range(start, end):
                n_empty[rows[i]] += np.uint32(1)
            continue
        for output in range(np.uint64(len(sums))):
            estimate = totals[cell, first + np.int64(output)] / weight
            if estimate != 0:
                for i in range(start, end):
                    sums[output, rows[i]] += estimate
