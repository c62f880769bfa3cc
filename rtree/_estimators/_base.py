"""An estimator is a `Tally` of partitions, behind scikit-learn's conventions."""

from collections.abc import Callable
from copy import copy
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, is_regressor
from sklearn.utils import check_random_state
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, validate_data

from rtree._arguments import ArgumentError, Floats, whole_number
from rtree._estimators import _training
from rtree.partition import Partition, Rule, Tally, check_box, check_format, check_rule, read_only

_FORMAT = 2


def _cuts_are_given(estimator: "Estimator") -> bool:
    if estimator.box is None or isinstance(estimator.n_cuts, str):
        raise AttributeError(
            "partial_fit needs a given box and n_cuts, such as box=(0, 1), n_cuts=1000: "
            "the cuts are made before most of the rows are seen."
        )
    return True


# scikit-learn's tools call partial_fit wherever they find it, so it must be absent if unusable.
if_cuts_are_given = available_if(_cuts_are_given)


class Estimator(BaseEstimator):
    """Parameters, input checks, learning and the pickle's version."""

    n_cuts: int | str
    box: Any
    rule: str | Rule
    random_state: Any

    def _n_classes(self) -> int | None:
        return None if is_regressor(self) else len(self.classes_)

    def _n_threads(self) -> int | None:
        return None

    def _trees(self) -> list[Any]:
        raise NotImplementedError

    def _grow(self, n_cuts: int, box: Floats) -> None:
        """Make the trees, with empty cells."""
        raise NotImplementedError

    def _keep(self, totals: list[Floats]) -> None:
        """Give each tree its totals, by assigning to this estimator's own attributes only."""
        raise NotImplementedError

    def _is_fitted(self) -> bool:
        return hasattr(self, "box_")

    def _learn(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None,
        encode: Callable[[np.ndarray], np.ndarray],
        *,
        afresh: bool,
    ) -> Self:
        """Add the rows to new trees, or to the fitted ones. A failure leaves all as it was."""
        before = dict(vars(self))
        try:
            with np.errstate(over="ignore", invalid="ignore"):  # The check sums X: it may overflow.
                points, targets = validate_data(
                    self, X, y, reset=afresh, dtype=np.float64, order="C"
                )
            points, targets = read_only(points), encode(targets)
            weights = _training.check_weights(sample_weight, points)
            if afresh:
                self._start(points, weights)
            self._keep(self._tally().add(points, targets, weights).totals)
        except BaseException:
            self.__dict__ = before
            raise
        return self

    def _start(self, X: Floats, weights: Floats | None) -> None:
        check_rule(self.rule)
        if not isinstance(self.n_cuts, str):
            n_cuts = whole_number("n_cuts", self.n_cuts, 0)
        elif self.n_cuts == "auto":
            n_cuts = _training.auto_cuts(len(X), weights)
        else:
            raise ArgumentError(f"n_cuts must be a whole number or 'auto', got {self.n_cuts!r}")
        if self.box is None:
            self._grow(n_cuts, _training.bounding_box(X, weights))
        else:
            self._grow(n_cuts, check_box(self.box, X.shape[1]))

    def _tally(self) -> Tally:
        check_is_fitted(self, "box_")
        trees = self._trees()
        if not trees or any(tree.partition_.dim != self.n_features_in_ for tree in trees):
            raise ValueError(
                f"This fitted model is corrupt: it needs trees of {self.n_features_in_} features. "
                "Fit it again."
            )
        return Tally(
            [tree.partition_ for tree in trees],
            self._n_classes(),
            totals=[tree._totals for tree in trees],
            n_jobs=self._n_threads(),
            check_input=False,
        )

    def _check_points(self, X: ArrayLike) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):  # The check sums X, which may overflow.
            return validate_data(self, X, reset=False, dtype=np.float64, order="C")

    def _checked_random_state(self) -> int | np.random.RandomState:
        if self.random_state is None or isinstance(self.random_state, np.random.RandomState):
            return check_random_state(self.random_state)
        return whole_number("random_state", self.random_state, 0, 2**32 - 1)

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "format": _FORMAT}

    def __setstate__(self, state: dict[str, Any]) -> None:
        current = check_format(state, _FORMAT, type(self).__name__)
        if state["format"] == 1:
            # Parameters that came later take their defaults, which are what format 1 did.
            current = vars(type(self)()) | current
            current.pop("_winners", None)
            if "_counts" in current:
                current["_totals"] = current.pop("_counts")
        super().__setstate__(current)


class OneTree(Estimator):
    def __init__(
        self,
        n_cuts: int | str = "auto",
        *,
        box: Any = None,
        rule: str | Rule = "uniform",
        random_state: Any = None,
    ) -> None:
        self.n_cuts = n_cuts
        self.box = box
        self.rule = rule
        self.random_state = random_state

    def apply(self, X: ArrayLike) -> NDArray[np.intp]:
        """The number of each row's cell, from 0 to k: shape (n,)."""
        return self._tally().locate(self._check_points(X)).ravel()

    def _trees(self) -> list[Any]:
        return [self]

    def _grow(self, n_cuts: int, box: Floats) -> None:
        dim, n_classes = box.shape[1], self._n_classes()
        _training.require_room(1, n_cuts, n_classes, dim)
        state = self._checked_random_state()
        seed = state if isinstance(state, int) else _draw_seeds(state, 1)[0]
        self.partition_ = Partition(n_cuts, dim, box=box, rule=self.rule, seed=seed)
        self.n_cuts_, self.box_, self.n_features_in_ = self.partition_.n_cuts, box, dim
        self._keep(Tally([self.partition_], n_classes).totals)

    def _keep(self, totals: list[Floats]) -> None:
        (self._totals,) = totals


class Forest(Estimator):
    _tree_class: ClassVar[type[OneTree]]

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        n_cuts: int | str = "auto",
        box: Any = None,
        rule: str | Rule = "uniform",
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.n_cuts = n_cuts
        self.box = box
        self.rule = rule
        self.n_jobs = n_jobs
        self.random_state = random_state

    def apply(self, X: ArrayLike) -> NDArray[np.intp]:
        """The number of each row's cell in each tree: shape (n, n_estimators)."""
        return self._tally().locate(self._check_points(X))

    def _n_threads(self) -> int | None:
        n_jobs = None if self.n_jobs is None else whole_number("n_jobs", self.n_jobs, -(2**31))
        if n_jobs == 0:
            raise ArgumentError("n_jobs must not be 0; use -1 for one thread on each core")
        return n_jobs

    def _trees(self) -> list[Any]:
        return self.estimators_

    def _grow(self, n_cuts: int, box: Floats) -> None:
        n_trees = whole_number("n_estimators", self.n_estimators, 1)
        _training.require_room(n_trees, n_cuts, self._n_classes(), box.shape[1])
        trees = [
            self._tree_class(n_cuts, box=box, rule=self.rule, random_state=seed)
            for seed in _draw_seeds(self._checked_random_state(), n_trees)
        ]
        for tree in trees:
            if not is_regressor(self):
                tree.classes_ = self.classes_
            tree._grow(n_cuts, box)
        self.estimators_, self.n_cuts_, self.box_ = trees, n_cuts, box

    def _keep(self, totals: list[Floats]) -> None:
        self.estimators_ = [copy(tree) for tree in self.estimators_]
        for tree, tree_totals in zip(self.estimators_, totals, strict=True):
            tree._keep([tree_totals])


def _draw_seeds(random_state: Any, n_seeds: int) -> list[int]:
    return check_random_state(random_state).randint(2**32, size=n_seeds, dtype=np.uint32).tolist()
