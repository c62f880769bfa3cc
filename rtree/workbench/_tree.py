"""Grow one tree on the unit cube, and keep the view of it that its rule had."""

from rtree._arguments import Seed, generator
from rtree.partition import ImpossibleCutError as ImpossibleCutError
from rtree.partition import Rule as Rule
from rtree.partition import Tree as Tree
from rtree.partition import ask_rule
from rtree.workbench._checks import check_rule, checked_shape


def grow(rule: Rule, n_cuts: int, dim: int, *, seed: Seed = None) -> Tree:
    """Grow one tree on the unit cube with a splitting rule.

    Parameters
    ----------
    rule : callable
        ``rule(tree, rng)`` returns ``(leaf, axis, fraction)``: cut that leaf across that axis,
        at that fraction of its side, strictly between 0 and 1. ``None`` stops the tree early.
    n_cuts : int
        How many times to call the rule, at most 100,000.
    dim : int
        The dimension of the cube.
    seed : int or numpy.random.Generator, optional
        Seeds the generator that the rule is handed.

    Returns
    -------
    Tree

    Raises
    ------
    ImpossibleCutError
        If the rule returns anything else. The message names the rule, the cut and the cause.

    Examples
    --------
    >>> grow(lambda tree, rng: (0, 0, 0.5), n_cuts=2, dim=1).volumes.tolist()
    [0.25, 0.5, 0.25]
    """
    check_rule(rule)
    return ask_rule(rule, *checked_shape(n_cuts, dim), generator(seed))
