import pytest
import sympy as sp

from rtree.proof._showing import Content, as_html, as_latex, as_text, records
from rtree.proof._written import Relation


class Shown:
    """Every form of `left <= right`, which nothing has checked."""

    def __init__(self, left, right=0, *, assuming=(), fixed=(), name="r", **more):
        statement = Relation(sp.sympify(left), "<=", sp.sympify(right))
        assumptions = tuple(Relation(each.lhs, each.rel_op, each.rhs) for each in assuming)
        content = Content(name, statement, assumptions, frozenset(fixed), **more)
        self.text, self.html, self.tex = as_text(content), as_html(content), as_latex(content)
        self.record = records(content)[-1]


@pytest.fixture
def show():
    return Shown
