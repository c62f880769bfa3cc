"""How a simulated tree is grown: its rule, and the one argument that says when it stops."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from rtree._arguments import ArgumentError, real_number, whole_number

Rule = str | Callable[..., Any]

MAX_CUTS = 10**100
_MAX_LIFETIME = 1e100
_MAX_BINS = 2**31 - 1
_SIZES = {
    "uniform": ("n_cuts",),
    "midpoint": ("n_cuts",),
    "mondrian": ("n_cuts", "lifetime"),
    "shifted_grid": ("n_bins",),
}


@dataclass(frozen=True)
class Growth:
    """A rule and its size. Exactly one of the three sizes is given."""

    rule: Rule
    n_cuts: int | None = None
    lifetime: float | None = None
    n_bins: int | None = None

    @property
    def follows_one_cell(self) -> bool:
        """Whether a point's cell can be drawn without the rest of the tree."""
        return self.rule in ("uniform", "midpoint") or self.lifetime is not None

    def mean_cuts(self, dim: int) -> int:
        """The mean number of cuts in a tree, rounded up, or `MAX_CUTS` if that is smaller."""
        if self.n_cuts is not None:
            return self.n_cuts
        per_axis = 1 + (self.n_bins or self.lifetime or 0)
        if dim * math.log(per_axis) > math.log(MAX_CUTS):
            return MAX_CUTS
        return math.ceil(per_axis**dim) - 1

    def __str__(self) -> str:
        sizes = {"n_cuts": self.n_cuts, "lifetime": self.lifetime, "n_bins": self.n_bins}
        return next(f"{name}={size:.3g}" for name, size in sizes.items() if size is not None)


def checked_growth(
    rule: Rule,
    n_cuts: int | None,
    lifetime: float | None,
    n_bins: int | None = None,
    *,
    with_cells: bool,
) -> Growth:
    """Check a rule and its size, and that its cells are boxes if that is needed."""
    if not callable(rule) and not (isinstance(rule, str) and rule in _SIZES):
        raise ArgumentError(
            f"rule must be one of {', '.join(map(repr, _SIZES))} or a function rule(tree, rng), "
            f"got {rule!r}"
        )
    if with_cells and rule == "shifted_grid":
        raise ArgumentError(
            "rule='shifted_grid' wraps around the cube, so its cells are not boxes and it needs "
            'real data: use excess_risk or squared_error with method="data"'
        )
    sizes = {"n_cuts": n_cuts, "lifetime": lifetime, "n_bins": n_bins}
    given = [name for name, size in sizes.items() if size is not None]
    allowed = ("n_cuts",) if callable(rule) else _SIZES[rule]
    if len(given) != 1 or given[0] not in allowed:
        owner = "a rule of your own" if callable(rule) else f"rule={rule!r}"
        raise ArgumentError(
            f"{' or '.join(allowed)} alone must give the size of a tree with {owner}, "
            f"got {' and '.join(given) or 'no size'}"
        )
    if lifetime is not None:
        return Growth(rule, lifetime=real_number("lifetime", lifetime, 0, _MAX_LIFETIME))
    if n_bins is not None:
        return Growth(rule, n_bins=whole_number("n_bins", n_bins, 1, _MAX_BINS))
    return Growth(rule, whole_number("n_cuts", n_cuts, 0, MAX_CUTS))
