"""Pictures of the plane: a partition's cells, and where a classifier says 1."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.image import AxesImage
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike, NDArray

from rtree.plot._style import COLOURS, INK, LABEL_SHADES

_PIXELS = 300


def cells(ax: Axes, partition: Any, highlight: ArrayLike | None = None) -> PolyCollection:
    """Draw the outlines of a partition's cells, in one or two dimensions.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
    partition : fitted tree, Partition, or a pair (low, high)
        ``low`` and ``high`` have shape (n_cells, d) and hold each cell's opposite corners.
    highlight : array of shape (d,), optional
        A point to mark. Its cell is shaded.

    Returns
    -------
    matplotlib.collections.PolyCollection
        One rectangle for each cell.

    Examples
    --------
    >>> from rtree import plot
    >>> fig, ax = plot.figure()
    >>> low, high = [[0, 0], [0.4, 0]], [[0.4, 1], [1, 1]]
    >>> len(plot.cells(ax, (low, high), highlight=[0.7, 0.5]).get_paths())
    2
    """
    low, high = _corners(partition)
    on_a_line = low.shape[1] == 1
    point = None if highlight is None else _point_inside(highlight, low, high)
    if on_a_line:
        low, high = np.insert(low, 1, 0, axis=1), np.insert(high, 1, 1, axis=1)
        point = None if point is None else np.append(point, 0.5)
    if point is not None:
        home = _holds(point, low, high).argmax()
        corner = (low[home, 0], low[home, 1])
        ax.add_patch(Rectangle(corner, *(high - low)[home], color="#f6c177", linewidth=0))
        ax.plot(*point, "o", color=COLOURS[1], markeredgecolor=INK, markersize=4.5, zorder=4)
    (left, bottom), (right, top) = low.T, high.T
    vertices = np.array([[left, bottom], [right, bottom], [right, top], [left, top]])
    outlines = PolyCollection(
        list(vertices.transpose(2, 0, 1)),
        facecolors="none",
        edgecolors=INK,
        linewidths=0.8 if len(low) <= 100 else 0.4,
    )
    ax.add_collection(outlines)
    _frame(ax, low.min(axis=0), high.max(axis=0))
    if on_a_line:
        ax.set(yticks=[], xlabel="$x$", ylabel="", box_aspect=0.15)
    return outlines


def decision_regions(ax: Axes, classifier: Any, problem: Any = None) -> AxesImage:
    r"""Shade the unit square by a classifier's prediction: light for 0, dark for 1.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
    classifier : fitted classifier of two features
        Anything with ``predict``. More than two classes take the shades in between.
    problem : Problem, optional
        Its Bayes boundary, :math:`\eta(x) = 1/2`, is drawn dashed.

    Returns
    -------
    matplotlib.image.AxesImage
        Its array holds the index of the predicted class at the centre of each pixel.

    Examples
    --------
    >>> from rtree import PurelyRandomTreeClassifier, plot, problems
    >>> ramp = problems.ramp(2)
    >>> tree = PurelyRandomTreeClassifier(50, box=(0, 1), random_state=0)
    >>> fig, ax = plot.figure()
    >>> image = plot.decision_regions(ax, tree.fit(*ramp.sample(1000, seed=0)), ramp)
    >>> image.get_array().shape
    (300, 300)
    """
    if not hasattr(classifier, "predict"):
        raise TypeError(f"classifier must have a predict method, got {type(classifier).__name__}")
    if (n_features := getattr(classifier, "n_features_in_", 2)) != 2:
        raise ValueError(f"classifier must be fitted on 2 features to be drawn, not {n_features}")
    if problem is not None and problem.n_classes != 2:
        raise ValueError(f"problem must have 2 classes to be drawn, not {problem.n_classes}")
    if problem is not None and problem.dim != 2:
        raise ValueError(f"problem must have 2 dimensions to be drawn, not {problem.dim}")
    centres = (np.arange(_PIXELS) + 0.5) / _PIXELS
    points = np.stack(np.meshgrid(centres, centres), axis=-1).reshape(-1, 2)
    predicted = np.asarray(classifier.predict(points))
    known = getattr(classifier, "classes_", predicted)
    # A classifier that only ever saw the label 1 must still come out dark.
    classes = np.array([0, 1]) if set(np.unique(known)) <= {0, 1} else np.unique(known)
    image = ax.imshow(
        np.searchsorted(classes, predicted).reshape(_PIXELS, _PIXELS),
        cmap=LinearSegmentedColormap.from_list("labels", LABEL_SHADES),
        vmin=0,
        vmax=max(len(classes) - 1, 1),
        extent=(0, 1, 0, 1),
        origin="lower",
        interpolation="nearest",
    )
    if problem is not None:
        eta = np.reshape(problem.eta(points), (_PIXELS, _PIXELS))
        if eta.min() < 0.5 < eta.max():
            ax.contour(centres, centres, eta, [0.5], colors=INK, linestyles="--", linewidths=1.3)
    _frame(ax, np.zeros(2), np.ones(2))
    return image


def _corners(partition: Any) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    if callable(getattr(partition, "cells", None)):
        partition = partition.cells()
    elif callable(getattr(partition, "corners", None)):
        partition = partition.corners()
    if hasattr(partition, "low"):
        partition = partition.low, partition.high
    try:
        low, high = (np.asarray(corner, dtype=float) for corner in partition)
    except (TypeError, ValueError):
        raise TypeError("partition must be a fitted tree or a pair of arrays (low, high)") from None
    if low.shape != high.shape or low.ndim != 2 or not len(low) or low.shape[1] not in (1, 2):
        raise ValueError(
            "partition must have corners of shape (n_cells, 1) or (n_cells, 2) to be drawn, "
            f"got {low.shape} and {high.shape}"
        )
    if not (np.isfinite([low, high]).all() and (low <= high).all()):
        raise ValueError("partition must have finite corners with low <= high")
    return low, high


def _holds(point: NDArray[Any], low: NDArray[Any], high: NDArray[Any]) -> NDArray[np.bool_]:
    return np.asarray(((low <= point) & (point <= high)).all(axis=1))


def _point_inside(highlight: ArrayLike, low: NDArray[Any], high: NDArray[Any]) -> NDArray[Any]:
    point = np.atleast_1d(np.asarray(highlight, dtype=float))
    if point.shape != low.shape[1:] or not _holds(point, low, high).any():
        raise ValueError(f"highlight must be a point inside one of the cells, got {highlight!r}")
    return point


def _frame(ax: Axes, low: NDArray[Any], high: NDArray[Any]) -> None:
    """Make the axes a square box, with ticks at its corners only."""
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), box_aspect=1)
    for axis, ends, name in zip(
        (ax.xaxis, ax.yaxis), zip(low, high, strict=True), "12", strict=True
    ):
        axis.set_ticks(ends, [f"{end:.3g}" for end in ends])
        axis.set_label_text(f"$x_{name}$")
        axis.labelpad = -8  # between the two ticks
    ax.grid(False)
    ax.spines[:].set_visible(True)
