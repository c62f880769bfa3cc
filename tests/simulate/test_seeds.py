"""A seed gives the figures that it gave in the first release, which the chapters store."""

import pytest

from rtree import workbench
from rtree.problems import ramp
from rtree.simulate import excess_risk, sample_cells


def figures():
    size = {"n_train": 200, "n_cuts": 20, "n_repeats": 300, "seed": 0}
    table = workbench.compare({"mine": workbench.mondrian}, ramp(2), **size | {"n_repeats": 30})
    return [
        sample_cells(1000, 2, 20_000, seed=0).sides.mean(),
        excess_risk(ramp(2), n_trees=4, **size).mean,
        workbench.sample_cells(workbench.by_volume, 9, 2, 50, seed=0).sides.mean(),
        *(estimate.mean for row in table.values() for estimate in row),
    ]


def test_seeds_keep_their_figures():
    expected = [
        0.27883682359600154,
        0.053268805481587383,
        0.48663499492954687,
        0.8486290632568725,
        54.862066666666664,
        0.013000000000000003,
        0.08842582501547795,
        0.5710245174558071,
        26.501799999999996,
        0.012766666666666671,
        0.05600936853205693,
    ]
    assert figures() == pytest.approx(expected, rel=1e-12)
