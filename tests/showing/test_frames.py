"""A result's looks need no style sheet, and nothing that JupyterLab strips when untrusted."""

import re

import sympy as sp

from rtree.proof import E, at_most, cite, define, derive, equals, random_variable
from rtree.simulate import confirm, mean

k = sp.Symbol("k", integer=True, positive=True)
X = random_variable("X", 0, 1)


def pages():
    fact = cite("Fair", sp.Eq(E(X), sp.Rational(1, 2)), source="the model")
    bound = derive("Bound", define("mu", E(X)), equals(fact.rhs, fact), at_most(1 - 1 / (4 * k)))
    confirmed = confirm(bound, lambda k: mean([0, 1] * 500), {k: range(1, 7)})
    return [each._repr_mimebundle_()["text/html"] for each in (fact, bound, confirmed)]


def test_each_status_has_its_own_box_and_each_fold_a_marker():
    cited, proved, confirmed = pages()
    borders = [re.match(r'<div [^>]*style="border:(.*?);', each)[1] for each in pages()]
    assert len(set(borders)) == 3 and "dashed" in borders[0]
    for page in (proved, confirmed):
        assert page.count("<details") == page.count('<summary style="display:list-item;') > 0
    assert not re.search(r"<style|var\(", cited + proved + confirmed)
