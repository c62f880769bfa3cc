"""Partitions that ignore the data: growing one by any rule, filling its cells, combining many.

>>> import numpy as np
>>> rng = np.random.default_rng(0)
>>> X = rng.random((1000, 2))
>>> trees = [Partition(None, 2, rule="mondrian", lifetime=5, seed=rng) for _ in range(10)]
>>> Tally(trees, n_classes=2).add(X, X[:, 0] > 0.5).vote([[0.1, 0.5], [0.9, 0.5]]).tolist()
[0, 1]
>>> Tally(trees).add(X, X[:, 0]).average([[0.5, 0.5]], empty=0.5).round(1).tolist()
[0.5]
"""

import rtree_book

# Beside the two public names, these are what the library's other parts may use.
from rtree.partition._asking import Cut as Cut
from rtree.partition._asking import ImpossibleCutError as ImpossibleCutError
from rtree.partition._asking import Rule as Rule
from rtree.partition._asking import Tree as Tree
from rtree.partition._asking import ask_rule as ask_rule
from rtree.partition._checks import BYTES_PER_CUT as BYTES_PER_CUT
from rtree.partition._checks import GROWING_BYTES_PER_CUT as GROWING_BYTES_PER_CUT
from rtree.partition._checks import check_box as check_box
from rtree.partition._checks import check_format as check_format
from rtree.partition._checks import read_only as read_only
from rtree.partition._compile import kernel as kernel
from rtree.partition._partition import Partition
from rtree.partition._rules import RULES as RULES
from rtree.partition._rules import check_rule as check_rule
from rtree.partition._small_forests import poll_uniform_trees as poll_uniform_trees
from rtree.partition._tally import Tally

__all__ = ["Partition", "Tally"]
