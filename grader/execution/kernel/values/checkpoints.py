"""Adds checkpoints to a statement: around its loops, in each round, and where its functions end or call themselves.

A checkpoint is `if left[n]: watcher.look(n)`. Once its few looks are used up, it costs one list access.
"""

import ast
from dataclasses import dataclass
from typing import Any, Literal

from grader.execution.kernel.provenance.rewriting import UNTRACED

WATCHER, LOOKS_LEFT = "_grader_watcher", "_grader_looks_left"
"""The built-in names under which the notebook's code finds these."""
Moment = Literal["before", "round", "loop", "return", "call", "pop"]


@dataclass(frozen=True)
class Checkpoint:
    moment: Moment
    filename: str
    line: int
    names: tuple[str, ...]
    """The variables to look at."""


def names_in(node: ast.AST) -> tuple[str, ...]:
    """In the order in which the code first mentions them."""
    found = sorted((one.lineno, one.col_offset, one.id) for one in ast.walk(node) if isinstance(one, ast.Name))
    return tuple(dict.fromkeys(name for _, _, name in found if not name.startswith("_grader")))


class Checkpoints(ast.NodeTransformer):
    def __init__(self, checkpoints: list[Checkpoint], filename: str) -> None:
        self._checkpoints, self._filename = checkpoints, filename
        self._class = ""

    def _checkpoint(self, node: ast.stmt, moment: Moment, names: tuple[str, ...]) -> ast.stmt:
        number = len(self._checkpoints)
        self._checkpoints.append(Checkpoint(moment, self._filename, node.lineno, names))
        look = _placed(ast.parse(f"if {LOOKS_LEFT}[{number}]: {WATCHER}.look({number})").body[0], node)
        setattr(look, UNTRACED, True)
        return look  # type: ignore[no-any-return]

    def visit_For(self, node: ast.For | ast.While) -> list[ast.stmt]:
        names = names_in(node)
        self.generic_visit(node)
        node.body.insert(0, self._checkpoint(node, "round", names))
        return [self._checkpoint(node, "before", names), node, self._checkpoint(node, "loop", names)]

    def visit_While(self, node: ast.While) -> list[ast.stmt]:
        return self.visit_For(node)

    def visit_Assign(self, node: ast.Assign) -> list[ast.stmt]:
        """Taking the next piece of work from a stack or a queue stands for a recursive call."""
        self.generic_visit(node)
        if isinstance(node.value, ast.Call) and getattr(node.value.func, "attr", "") in ("pop", "popleft"):
            return [node, self._checkpoint(node, "pop", names_in(node.targets[0]))]
        return [node]

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.ClassDef:
        outside, self._class = self._class, node.name
        self.generic_visit(node)
        self._class = outside
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.FunctionDef:
        parameters = tuple(one.arg for one in (*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs))
        names = tuple(dict.fromkeys((*parameters, *names_in(node))))
        own_name = self._class if node.name == "__init__" else node.name
        calls = [one.func for one in ast.walk(node) if isinstance(one, ast.Call)]
        is_recursive = any(own_name == getattr(one, "id", getattr(one, "attr", None)) for one in calls)
        self.generic_visit(node)
        start = int(ast.get_docstring(node, clean=False) is not None)
        while isinstance(next(iter(node.body[start:]), None), ast.Global | ast.Nonlocal):
            start += 1
        if body := node.body[start:]:
            entry = [self._checkpoint(node, "call", parameters)] * is_recursive
            ending = ast.Try(body, [], [], [self._checkpoint(node, "return", names)])
            node.body[start:] = [*entry, ast.copy_location(ending, body[0])]
        return node


class Comparisons(ast.NodeTransformer):
    """Has both sides of `a == b` noted. That is how a notebook holds its predictions against the true classes."""

    def visit_Compare(self, node: ast.Compare) -> ast.Compare:
        self.generic_visit(node)
        sides = [node.left, *node.comparators]
        if isinstance(node.ops[-1], ast.Eq | ast.NotEq) and len(sides) == 2 and not any(map(_is_typed, sides)):
            place = node.lineno << 12 | node.col_offset
            node.left, node.comparators[0] = (
                _noted(side, f"{WATCHER}.{method}({place})")
                for side, method in zip(sides, ("left", "right"), strict=True)
            )
        return node


def _is_typed(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant)


def _noted(side: ast.expr, code: str) -> Any:
    call = _placed(ast.parse(code, mode="eval").body, side)
    call.args.append(side)
    return call


def _placed(new: Any, model: ast.stmt | ast.expr) -> Any:
    for node in ast.walk(new):
        node.lineno = node.end_lineno = model.lineno  # type: ignore[attr-defined]
        node.col_offset, node.end_col_offset = 0, 20  # type: ignore[attr-defined]
    return new
