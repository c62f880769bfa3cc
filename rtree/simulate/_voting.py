"""The three ways of voting, each as a question to a `Tally`."""

from copy import copy
from typing import TYPE_CHECKING

from rtree._arguments import Floats, choice

if TYPE_CHECKING:
    from rtree.partition import Tally


def checked_voting(voting: str) -> str:
    """Return `voting` if it names a way of voting."""
    return choice("voting", voting, ("hard", "soft", "half"))


def class_shares(tally: "Tally", X: Floats, voting: str) -> Floats:
    """Return the forest's estimate of each class's chance, of shape (n, n_classes)."""
    if voting == "hard":
        return tally.vote_shares(X)
    one_vote = 1 / tally.totals[0].shape[1]
    if voting == "soft" and tally.totals[0].any():
        return tally.average(X)
    # One more voter in each cell, split among the classes. Without data, "soft" says the same.
    padded = copy(tally)
    padded.totals = [totals + one_vote for totals in tally.totals]
    return padded.average(X)
