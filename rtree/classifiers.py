"""The purely random tree and forest, as scikit-learn classifiers."""

# Pickles name this module, so the public classes are defined here.

from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
import rtree_book
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import unique_labels

from rtree._arguments import Floats, choice
from rtree._estimators import (
    Estimator,
    Forest,
    OneTree,
    encode_labels,
    find_labels,
    if_cuts_are_given,
)
from rtree.partition import Rule

__all__ = ["Cells", "PurelyRandomForestClassifier", "PurelyRandomTreeClassifier"]


class Cells(NamedTuple):
    """The k + 1 cells of a fitted tree. Row j is the cell that `apply` calls j.

    Attributes
    ----------
    low, high : ndarray of shape (k + 1, d)
        The lower and upper corners.
    counts : ndarray of shape (k + 1, n_classes)
        The number of training rows of each class, or their total weight.
    prediction : ndarray of shape (k + 1,)
        The label that the cell predicts.
    """

    low: Floats
    high: Floats
    counts: Floats
    prediction: np.ndarray


class _Classifier(ClassifierMixin, Estimator):
    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Make the cuts, then count the labels in each cell.

        Parameters
        ----------
        X : array of shape (m, d)
        y : array of shape (m,)
        sample_weight : array of shape (m,), optional
            Non-negative. A weight of 3 acts as three copies of its row.

        Returns
        -------
        self
        """
        return self._learn(X, y, sample_weight, self._encode, afresh=True)

    @if_cuts_are_given
    def partial_fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        classes: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Add a batch of rows, as in `fit`. It needs a given `box` and `n_cuts`.

        The first call makes the cuts, and needs `classes`: every label that any batch will have.
        Batches give what one fit gives, and one that fails changes nothing.
        """
        encode = partial(self._encode_batch, classes)
        return self._learn(X, y, sample_weight, encode, afresh=not self._is_fitted())

    def _encode(self, y: np.ndarray) -> np.ndarray:
        self.classes_, positions = encode_labels(y)
        return positions

    def _encode_batch(self, classes: ArrayLike | None, y: np.ndarray) -> np.ndarray:
        if not self._is_fitted():
            if classes is None or np.ndim(classes) != 1 or not np.size(classes):
                raise ValueError("classes must list every label on the first call to partial_fit.")
            self.classes_ = unique_labels(classes)
        elif classes is not None and not np.array_equal(unique_labels(classes), self.classes_):
            raise ValueError(f"classes={classes!r} is not the same as before: {self.classes_!r}.")
        return find_labels(y, self.classes_)


class PurelyRandomTreeClassifier(_Classifier, OneTree):
    """A tree whose cuts ignore the data, and whose cells predict by majority.

    Starting from a box, k times: pick a leaf uniformly, an axis uniformly, and a point uniformly
    on that leaf's side; cut there. The tree is consistent if k -> inf and k / m -> 0, where m is
    the number of training rows. A tie or an empty cell goes to the first class, so with labels
    0 and 1 a cell predicts 1 iff strictly more than half of its labels are 1.

    Parameters
    ----------
    n_cuts : int or "auto", default "auto"
        The number of cuts, k >= 0. "auto" is floor(m^(2/3)), which meets both conditions. With
        sample weights, m is their sum, or the number of positive weights if that is greater.
    box : (low, high) or None, default None
        The box to cut; each corner is a number or an array of shape (d,). (0, 1) is the unit
        cube, and None the bounding box of the training rows. A point outside the box belongs to
        the cell of the nearest point of the box.
    rule : str or callable, default "uniform"
        How to cut: "uniform", as above, "midpoint", "mondrian", or a rule of `rtree.workbench`,
        which may stop before `n_cuts`. See `rtree.partition.Partition`.
    random_state : int, RandomState or None, default None
        With a given `box`, `rule` and `n_cuts`, this alone decides the partition. With the same
        integer, a tree with more cuts continues a tree with fewer.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted.
    n_cuts_ : int
        The number of cuts made.
    box_ : ndarray of shape (2, d)
        The lower and upper corners of the box that was cut.
    partition_ : rtree.partition.Partition
        The cuts.
    n_features_in_ : int
        The dimension, d.
    feature_names_in_ : ndarray of shape (d,)
        The column names, if `fit` was given a DataFrame whose names are all strings.

    Examples
    --------
    >>> X = np.random.default_rng(0).random((1000, 2))
    >>> y = np.where(X[:, 0] > 0.5, "right", "left")
    >>> tree = PurelyRandomTreeClassifier(20, box=(0, 1), random_state=0).fit(X, y)
    >>> cells = tree.cells()
    >>> cells.low.shape, cells.counts.shape, float(cells.counts.sum())
    ((21, 2), (21, 2), 1000.0)
    >>> bool((tree.predict(X) == cells.prediction[tree.apply(X)]).all())
    True
    """

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The majority label of each row's cell: shape (n,), for `X` of shape (n, d)."""
        chosen = self._tally().vote(self._check_points(X))
        return self.classes_.take(chosen)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each class's share of each row's cell, equal in an empty cell: shape (n, n_classes)."""
        return self._tally().average(self._check_points(X), empty=1 / len(self.classes_))

    def cells(self) -> Cells:
        """List the cells: their corners, their counts of each class and their predictions."""
        (winners,) = self._tally().winners()
        low, high = self.partition_.corners()
        return Cells(low, high, self._totals.copy(), self.classes_[winners])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # One tree's accuracy depends on its luck.
        return tags


class PurelyRandomForestClassifier(_Classifier, Forest):
    """The majority vote of purely random trees, grown independently and given the same data.

    Each tree casts one vote, and a tie goes to the first class. For two classes, the expected
    excess risk is at most twice one tree's, so the forest is consistent whenever the tree is.

    Parameters
    ----------
    n_estimators : int, default 100
        The number of trees.
    n_cuts : int or "auto", default "auto"
        The number of cuts in each tree, as in `PurelyRandomTreeClassifier`.
    box : (low, high) or None, default None
        The box that each tree cuts, as in `PurelyRandomTreeClassifier`.
    rule : str or callable, default "uniform"
        How each tree cuts, as in `PurelyRandomTreeClassifier`.
    voting : "hard" or "soft", default "hard"
        "hard" is the majority vote. "soft" averages the class shares of the trees' cells, and so
        estimates each class's probability; a tree whose cell is empty abstains, and if all do,
        the shares are those of the training set. The bound above is for "hard".
    n_jobs : int or None, default None
        The number of threads; -1 is one for each core. Results do not depend on it.
    random_state : int, RandomState or None, default None
        Seeds the trees. With the same integer, a larger forest starts with a smaller one's trees.

    Attributes
    ----------
    estimators_ : list of PurelyRandomTreeClassifier
        The fitted trees.
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted.
    n_cuts_ : int
        The number of cuts in each tree, unless its rule stopped sooner.
    box_ : ndarray of shape (2, d)
        The lower and upper corners of the box that was cut.
    n_features_in_ : int
        The dimension, d.
    feature_names_in_ : ndarray of shape (d,)
        The column names, if `fit` was given a DataFrame whose names are all strings.

    Examples
    --------
    >>> X = np.random.default_rng(0).random((2000, 2))
    >>> forest = PurelyRandomForestClassifier(random_state=0).fit(X, X[:, 0] > 0.5)
    >>> forest.predict([[0.1, 0.5], [0.9, 0.5]]).tolist()
    [False, True]
    >>> forest.n_cuts_, forest.apply(X).shape
    (158, (2000, 100))
    """

    _tree_class = PurelyRandomTreeClassifier

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        n_cuts: int | str = "auto",
        box: Any = None,
        rule: str | Rule = "uniform",
        voting: str = "hard",
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        super().__init__(
            n_estimators,
            n_cuts=n_cuts,
            box=box,
            rule=rule,
            n_jobs=n_jobs,
            random_state=random_state,
        )
        self.voting = voting

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The label with the greatest `predict_proba`: shape (n,), for `X` of shape (n, d)."""
        tally, points = self._tally(), self._check_points(X)
        chosen = tally.average(points).argmax(axis=1) if self._is_soft() else tally.vote(points)
        return self.classes_.take(chosen)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each class's share of the votes, or its mean share if soft: shape (n, n_classes)."""
        tally, points = self._tally(), self._check_points(X)
        return tally.average(points) if self._is_soft() else tally.vote_shares(points)

    def _is_soft(self) -> bool:
        return choice("voting", self.voting, ("hard", "soft")) == "soft"

    def _grow(self, n_cuts: int, box: Floats) -> None:
        self._is_soft()  # Refuse a bad value now, not at the first prediction.
        super()._grow(n_cuts, box)
