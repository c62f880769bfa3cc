"""Which globals a cell binds and reads."""

import ast
import re


class Cell(ast.NodeVisitor):
    """The globals that a cell binds, and those that it reads before it is sure to have."""

    def __init__(self, source):
        self.binds = {}  # each name, and what it imports, if anything
        self.reads = set()
        self.reads_when_called = set()
        self._sure, self._locals, self._function_depth = set(), [], 0
        self.visit(ast.parse(re.sub(r"(?m)^[%!].*", "", source)))

    def _bind(self, name, origin=None):
        if not self._locals:
            self.binds[name] = origin
            self._sure.add(name)

    def _read(self, name):
        if any(name in scope for scope in self._locals):
            return
        if self._function_depth:
            self.reads_when_called.add(name)
        elif name not in self._sure:
            self.reads.add(name)

    def _each(self, *nodes):
        for node in filter(None, nodes):
            self.visit(node)

    def visit_Name(self, node):
        (self._read if isinstance(node.ctx, ast.Load) else self._bind)(node.id)

    def visit_Assign(self, node):
        self._each(node.value, *node.targets)

    def visit_AugAssign(self, node):
        if isinstance(node.target, ast.Name):
            self._read(node.target.id)
        self._each(node.value, node.target)

    def visit_NamedExpr(self, node):
        self._each(node.value, node.target)

    def visit_For(self, node):
        self._each(node.iter, node.target, *node.body, *node.orelse)

    def visit_If(self, node):
        self.visit(node.test)
        before, after = self._sure, []
        for branch in (node.body, node.orelse):
            self._sure = set(before)
            self._each(*branch)
            after.append(self._sure)
        self._sure = after[0] & after[1]

    def visit_Import(self, node):
        for alias in node.names:
            origin = f"{getattr(node, 'module', '')} {alias.name}"
            self._bind(alias.asname or alias.name.partition(".")[0], origin)

    visit_ImportFrom = visit_Import

    def _scope(self, names, *nodes):
        self._locals.append(names)
        self._each(*nodes)
        self._locals.pop()

    def visit_ListComp(self, node):
        self.visit(node.generators[0].iter)
        loops = node.generators
        parts = [part for part in ast.iter_child_nodes(node) if part not in loops]
        parts += [loop.iter for loop in loops[1:]] + [test for loop in loops for test in loop.ifs]
        self._scope(_stored(*(loop.target for loop in loops)), *parts)

    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp

    def visit_Lambda(self, node):
        self._each(*node.args.defaults, *node.args.kw_defaults)
        body = node.body if isinstance(node.body, list) else [node.body]
        arguments = {each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)}
        self._function_depth += 1
        self._scope(arguments | _stored(*body), *body)
        self._function_depth -= 1

    def visit_FunctionDef(self, node):
        self._each(*node.decorator_list)
        self.visit_Lambda(node)
        self._bind(node.name)

    def visit_ClassDef(self, node):
        self._each(*node.decorator_list, *node.bases)
        self._scope(set(), *node.body)
        self._bind(node.name)


def _stored(*nodes):
    """The names that some statements bind in their own scope."""
    names = set()
    for node in nodes:
        if isinstance(node, ast.FunctionDef):
            names.add(node.name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif not isinstance(node, ast.comprehension | ast.Lambda):
            names |= _stored(*ast.iter_child_nodes(node))
    return names
