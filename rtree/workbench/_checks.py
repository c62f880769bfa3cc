"""The workbench's limits on size, and its demand for a rule written in Python."""

from rtree._arguments import whole_number

MAX_CUTS = 10**5
MAX_NUMBERS = 10**7  # in any one array


def check_fits(name: str, rows: int, dim: int) -> None:
    if rows * dim > MAX_NUMBERS:
        raise ValueError(
            f"{name} times the dimension must be at most {MAX_NUMBERS:,} on the workbench, "
            f"got {rows * dim:,}"
        )


def checked_shape(n_cuts: int, dim: int) -> tuple[int, int]:
    n_cuts, dim = whole_number("n_cuts", n_cuts, 0, MAX_CUTS), whole_number("dim", dim, 1)
    check_fits("n_cuts + 1", n_cuts + 1, dim)
    return n_cuts, dim


def check_rule(rule: object, name: str = "rule") -> None:
    if not callable(rule):
        raise TypeError(f"{name} must be a function rule(tree, rng), got {rule!r}")
