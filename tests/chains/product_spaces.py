"""Spaces of a few dice, in which independence and equal laws hold by construction.

A family is cut off after its member `LAST_MEMBER`: further copies could always be added to it.
"""

import itertools
import math
from collections import Counter, defaultdict
from fractions import Fraction

import sympy as sp
from exact_numbers import Abstain

LAST_MEMBER = 3
# This die sets the bias of the others, so with it they are independent only conditionally.
REGIME = sp.Integer(-1)


class Reads:
    """Pins a variable to a random function of some dice, or information to the dice themselves.

    A die's number may involve a family's index. All that name one `law` share one function.
    """

    def __init__(self, *dice, law=None):
        self.dice, self.law = tuple(map(sp.sympify, dice)), law


def members(family):
    """The indices that a hypothesis about the family speaks of."""
    (index,) = family.index
    if not index.is_nonnegative:
        raise Abstain("a family without a first member")
    return range(1 if index.is_positive else 0, LAST_MEMBER + 1)


class Dice:
    """Every throw of the dice that the pinned things read."""

    def __init__(self, draw, readers):
        numbers = set()
        for owner, reads in readers.items():
            for die in reads.dice:
                numbers.update([int(die)] if die.is_Integer else members(owner))
        faces = range(2 if len(numbers) > 3 else draw.choice((2, 2, 3)))
        biases = [draw.choices((1, 1, 1, 1, 2, 5), k=len(faces)) for _ in faces]
        self.throws = [
            dict(zip(sorted(numbers), throw, strict=True))
            for throw in itertools.product(faces, repeat=len(numbers))
        ]
        self.weights = [_weight(throw, biases) for throw in self.throws]

    def faces(self, numbers):
        """What these dice show at each outcome."""
        if not set(numbers) <= self.throws[0].keys():
            raise Abstain("no such die")
        return [tuple(throw[number] for number in numbers) for throw in self.throws]


def _weight(throw, biases):
    bias = biases[throw.get(int(REGIME), 0)]
    each = (biases[0] if number == REGIME else bias for number in throw)
    return math.prod(
        Fraction(b[face], sum(b)) for b, face in zip(each, throw.values(), strict=True)
    )


def _laws(weights, cells, labels):
    """The law of the labels within each cell."""
    masses, laws = Counter(), defaultdict(Counter)
    for weight, cell in zip(weights, cells, strict=True):
        masses[cell] += weight
    for weight, cell, label in zip(weights, cells, labels, strict=True):
        laws[cell][label] += weight / masses[cell]
    return laws


def are_independent(weights, cells, blocks):
    """Whether the joint law is the product. Each block, like `cells`, labels every outcome."""
    margins = [_laws(weights, cells, block) for block in blocks]
    return all(
        mass == math.prod(law[cell][label] for law, label in zip(margins, labels, strict=True))
        for cell, joint in _laws(weights, cells, zip(*blocks, strict=True)).items()
        for labels, mass in joint.items()
    )


def have_one_law(weights, cells, blocks):
    first, *others = (_laws(weights, cells, block) for block in blocks)
    return all(other == first for other in others)
