"""Reads the corpus: one statement a line, as ``T|F claim ; assumptions # argument or witness``.

The symbols i, j, k, m, n, d and N are integers and all others are real. None has a sign flag.
"""

import ast
from pathlib import Path
from typing import NamedTuple

import sympy as sp

CORPUS = Path(__file__).with_name("corpus.txt")
_RELATIONS = {
    ast.GtE: "Ge",
    ast.Gt: "Gt",
    ast.LtE: "Le",
    ast.Lt: "Lt",
    ast.Eq: "Eq",
    ast.NotEq: "Ne",
}
SYMBOLS = {name: sp.Symbol(name, integer=True) for name in "ijkmndN"}
SYMBOLS |= {name: sp.Symbol(name, real=True) for name in [*"abcpqrstuvwxyzK", "eps"]}
_NAMES = {**vars(sp), **SYMBOLS, "I1": lambda c: sp.Piecewise((1, c), (0, True))}
_NAMES["relation"] = lambda name, a, b: getattr(sp, name)(a, b, evaluate=False)


class Entry(NamedTuple):
    true: bool
    text: str
    note: str


class _Exact(ast.NodeTransformer):
    """Makes integers exact and comparisons unevaluated."""

    def visit_Constant(self, node):
        return (
            node
            if type(node.value) is not int
            else ast.parse(f"Integer({node.value})").body[0].value
        )

    def visit_Compare(self, node):
        sides = [ast.unparse(self.visit(side)) for side in (node.left, *node.comparators)]
        links = [
            f"relation({_RELATIONS[type(op)]!r}, {a}, {b})"
            for op, a, b in zip(node.ops, sides, sides[1:], strict=False)
        ]
        return ast.parse(links[0] if len(links) == 1 else f"And({', '.join(links)})").body[0].value


def expression(text):
    return eval(ast.unparse(_Exact().visit(ast.parse(text.strip(), mode="eval"))), dict(_NAMES))


def entry(line):
    text, _, note = line[2:].partition("#")
    return Entry(line[0] == "T", text.strip(), note.strip())


def load(path=CORPUS):
    lines = Path(path).read_text("utf-8").splitlines()
    return [entry(line) for line in lines if line[:2] in ("T ", "F ")]


def parse(row):
    """The relation and the list of assumptions."""
    claim, _, assumptions = row.text.partition(";")
    return expression(claim), expression(f"[{assumptions}]")
