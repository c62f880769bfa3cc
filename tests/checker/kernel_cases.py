"""The terms, goals and steps that the kernel's tests share."""

from rtree.proof._core import terms as t
from rtree.proof._core.rules import Goal, Step, subgoals
from rtree.proof._core.terms import EVERYTHING, ONE, Term, var
from rtree.proof._search.means.solver import Solver
from rtree.proof._search.means.tactic import SIDE, Notes

x, y, i, n = map(var, "xyin")
F, G = (Term("information", (), name) for name in "FG")


def variable(name, low=0, high=1, *indices, known_to=EVERYTHING):
    return Term("random", (known_to, t.term(low), t.term(high), *indices), name)


X, Y, K = variable("X"), variable("Y"), variable("K", known_to=F)
N, W = variable("N|integer", 1, 5), variable("W", 0, 1, i)
ARITHMETIC = Step("arithmetic", ("real", 10**6, ()))


def goal(claim, *facts, standing=()):
    return Goal(facts, claim, standing)


def total(body, high):
    return t.bind("sum", i, body, ONE, t.term(high))


def law(name, *args):
    return Step("use", (name, args))


def best_try(goal):
    """The search's proof where it has one, and z3 elsewhere."""
    return Solver((), (), Notes()).prove(goal, SIDE) or ARITHMETIC


def completed(goal, step):
    return step._replace(children=tuple(map(best_try, subgoals(goal, step.rule, *step.args))))
