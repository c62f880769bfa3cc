"""The palette, and empty figures that use it."""

from typing import Any

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

from rtree._arguments import whole_number

INK = "#1f2933"
# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
MARKERS = ("o", "s", "^", "D", "v", "P")
DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)), (0, (8, 3)))
# Light and dark differ in brightness, so the two labels survive a greyscale print.
LABEL_SHADES = ("#fdf3e1", "#7fb2d6")

_SETTINGS: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": "#52606d",
    "axes.facecolor": "white",
    "axes.grid": True,
    "axes.labelcolor": INK,
    "axes.labelsize": 11,
    "axes.prop_cycle": plt.cycler(color=COLOURS, linestyle=DASHES),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "figure.facecolor": "white",  # opaque, or dark text would vanish on a dark page
}


def figure(ncols: int = 1, nrows: int = 1, **subplots_kw: Any) -> tuple[Figure, Any]:
    """Make an empty figure in the book's style.

    Parameters
    ----------
    ncols, nrows : int, default=1
        The grid of panels. The figure is at most 6 inches wide, so that a phone shows its text
        at 8 pixels or more. Two panels of curves fit in a row, or three squares.
    **subplots_kw
        Passed to :func:`matplotlib.pyplot.subplots`, such as ``sharey`` or ``figsize``.

    Returns
    -------
    fig : matplotlib.figure.Figure
    ax : matplotlib.axes.Axes, or an array of them if there are several panels

    Examples
    --------
    >>> from rtree import plot
    >>> fig, (left, right) = plot.figure(2, sharey=True)
    >>> float(fig.get_figwidth())
    6.0
    """
    ncols, nrows = whole_number("ncols", ncols, 1), whole_number("nrows", nrows, 1)
    width, row_height = {1: (5.0, 3.3), 2: (6.0, 3.0)}.get(ncols, (6.0, 6.0 / ncols + 0.3))
    defaults: dict[str, Any] = {
        "figsize": (width, row_height * nrows),
        "dpi": 144,
        "layout": "constrained",
    }
    with plt.rc_context(_SETTINGS):
        fig, axes = plt.subplots(nrows, ncols, **(defaults | subplots_kw))
    for ax in fig.axes:
        # Ticks are made when the figure is drawn, after the settings above have lapsed.
        ax.tick_params(which="both", color="#52606d", labelcolor=INK, grid_color="#e4e7eb")
    return fig, axes
