"""The purely random tree and forest, as scikit-learn regressors."""

# Pickles name this module, so the public classes are defined here.

from typing import NamedTuple, Self

import numpy as np
import rtree_book
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin
from sklearn.utils import Tags, check_array

from rtree._arguments import Floats
from rtree._estimators import Estimator, Forest, OneTree, if_cuts_are_given

__all__ = ["Cells", "PurelyRandomForestRegressor", "PurelyRandomTreeRegressor"]


class Cells(NamedTuple):
    """The k + 1 cells of a fitted tree. Row j is the cell that `apply` calls j.

    Attributes
    ----------
    low, high : ndarray of shape (k + 1, d)
        The lower and upper corners.
    counts : ndarray of shape (k + 1,)
        The number of training rows, or their total weight.
    prediction : ndarray of shape (k + 1,)
        The value that the cell predicts.
    """

    low: Floats
    high: Floats
    counts: Floats
    prediction: Floats


class _Regressor(RegressorMixin, Estimator):
    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Make the cuts, then add up the targets in each cell.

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
        return self._learn(X, y, sample_weight, _as_floats, afresh=True)

    @if_cuts_are_given
    def partial_fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Add a batch of rows, as in `fit`. It needs a given `box` and `n_cuts`.

        The first call makes the cuts. Batches give what one fit gives, up to rounding, and one
        that fails changes nothing.
        """
        return self._learn(X, y, sample_weight, _as_floats, afresh=not self._is_fitted())

    def predict(self, X: ArrayLike) -> Floats:
        """The mean target of each row's cell, averaged over the trees in which it is not empty."""
        return self._tally().average(self._check_points(X))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.regressor_tags.poor_score = True  # Random cuts do not find one feature among ten.
        return tags


class PurelyRandomTreeRegressor(_Regressor, OneTree):
    """A tree whose cuts ignore the data, and whose cells predict their mean target.

    An empty cell predicts the mean of all the training targets.

    Parameters
    ----------
    n_cuts, box, rule, random_state
        As in `PurelyRandomTreeClassifier`. The same values give the same partition.

    Attributes
    ----------
    n_cuts_, box_, partition_, n_features_in_, feature_names_in_
        As in `PurelyRandomTreeClassifier`.

    Examples
    --------
    >>> tree = PurelyRandomTreeRegressor(1, box=(0, 1), rule="midpoint")
    >>> tree.fit([[0.1], [0.2], [0.9]], [1, 2, 6]).predict([[0.4], [0.6]]).tolist()
    [1.5, 6.0]
    """

    def cells(self) -> Cells:
        """List the cells: their corners, their numbers of rows and their predictions."""
        (means,) = self._tally().means()
        low, high = self.partition_.corners()
        return Cells(low, high, self._totals[:, 0].copy(), means)


class PurelyRandomForestRegressor(_Regressor, Forest):
    """The average of purely random trees, grown independently and given the same data.

    A tree whose cell is empty abstains. If all do, the answer is the mean training target.

    Parameters
    ----------
    n_estimators, n_cuts, box, rule, n_jobs, random_state
        As in `PurelyRandomForestClassifier`. The same values give the same partitions.

    Attributes
    ----------
    estimators_ : list of PurelyRandomTreeRegressor
        The fitted trees.
    n_cuts_, box_, n_features_in_, feature_names_in_
        As in `PurelyRandomForestClassifier`.

    Examples
    --------
    >>> X = np.random.default_rng(0).random((2000, 2))
    >>> forest = PurelyRandomForestRegressor(rule="mondrian", random_state=0).fit(X, X.sum(axis=1))
    >>> forest.predict([[0.2, 0.3], [0.7, 0.8]]).round(1).tolist()
    [0.5, 1.5]
    """

    _tree_class = PurelyRandomTreeRegressor


def _as_floats(y: np.ndarray) -> Floats:
    return check_array(y, ensure_2d=False, dtype=np.float64, input_name="y")
