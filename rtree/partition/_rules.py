"""The rules that grow a partition: three compiled ones by name, or any Python function."""

from typing import Any

import numpy as np

from rtree._arguments import ArgumentError, real_number
from rtree.partition import _kernels
from rtree.partition._asking import Rule, ask_rule
from rtree.partition._kernels import Floats, Nodes
from rtree.partition._mondrian import mondrian_cuts

RULES = ("uniform", "midpoint", "mondrian")


def check_rule(rule: Any, lifetime: Any = None) -> tuple[str | Rule, float | None]:
    """Return a rule that `Partition` takes and its lifetime, which only "mondrian" may have."""
    if not (rule in RULES if isinstance(rule, str) else callable(rule)):
        raise ArgumentError(
            f"rule must be {', '.join(map(repr, RULES))} or a function rule(tree, rng), "
            f"got {rule!r}"
        )
    if lifetime is None:
        return rule, None
    if rule != "mondrian":
        raise ArgumentError(f"lifetime must go with rule='mondrian', got rule={rule!r}")
    return rule, real_number("lifetime", lifetime, 0)


def grow(
    rule: str | Rule,
    n_cuts: int | None,
    lifetime: float | None,
    box: Floats,
    rng: np.random.Generator,
) -> tuple[Nodes, Floats]:
    """The tree, and the fraction of its cell's side at which each cut fell."""
    if rule == "mondrian" or n_cuts is None:
        leaves, axes, fractions = mondrian_cuts(n_cuts, lifetime, box, rng)
        nodes = _kernels.link(leaves, axes, fractions)
        _kernels.place_cuts(nodes, *box)
        return nodes, fractions
    if callable(rule):
        tree = ask_rule(rule, n_cuts, box.shape[1], rng, box)
        return tree._nodes(), tree._fractions[: tree.n_leaves - 1].copy()
    draws = rng.random((n_cuts, 3))
    if rule == "midpoint":
        draws[:, 2] = 0.5
    return _kernels.grow(draws, *box), draws[:, 2].copy()
