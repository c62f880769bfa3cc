"""What the classifiers and the regressors share."""

from rtree._estimators._base import Estimator as Estimator
from rtree._estimators._base import Forest as Forest
from rtree._estimators._base import OneTree as OneTree
from rtree._estimators._base import if_cuts_are_given as if_cuts_are_given
from rtree._estimators._labels import encode_labels as encode_labels
from rtree._estimators._labels import find_labels as find_labels
