"""A notebook's statements with their places in the source, so that an edit leaves all else as the student typed it."""

import ast
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from grader.analysis.mends.edits import Edit, Replacement, together
from grader.execution.newer_syntax import parse
from grader.notebook import Cell

Node = TypeVar("Node", bound=ast.AST)

_MAGIC = re.compile(r"^([ \t]*)[!%].*", re.M)
_CHANGES_ITS_OBJECT = {"fit", "fit_predict", "fit_transform", "append", "extend", "insert", "sort", "pop", "remove"}
_NEEDS_NO_BRACKETS = (ast.Name, ast.Attribute, ast.Call, ast.Subscript, ast.Constant, ast.List)


def syntax_tree(source: str) -> ast.Module | None:
    """None for code that does not parse. Shell commands and magics keep their lines."""
    try:
        tree: ast.Module = parse(_MAGIC.sub(r"\1pass", source))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    return tree


def called(node: ast.AST | None) -> str:
    """The name of the function or method, if the node is a call."""
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return name
    return ""


def receiver(call: ast.Call) -> ast.expr | None:
    return call.func.value if isinstance(call.func, ast.Attribute) else None


def base_name(node: ast.AST | None) -> str:
    """The variable that an expression starts from: `df` for `df["age"].values`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def keyword(call: ast.Call, *names: str) -> ast.keyword | None:
    return next((one for one in call.keywords if one.arg in names), None)


def literal(node: ast.AST | None) -> Any:
    """None for anything but a typed value."""
    try:
        return ast.literal_eval(node)  # type: ignore[arg-type]
    except (ValueError, TypeError):
        return None


@dataclass(frozen=True, eq=False)
class Statement:
    """Of a loop, a condition or a function, only the first line. Their bodies are statements of their own."""

    cell: Cell
    node: ast.stmt
    order: int
    parent: "Statement | None"

    @cached_property
    def _nodes(self) -> list[ast.AST]:
        header = (
            part for part in ast.iter_child_nodes(self.node) if not isinstance(part, ast.stmt | ast.excepthandler)
        )
        return [node for part in header for node in ast.walk(part)]

    def nodes(self, kind: type[Node]) -> list[Node]:
        return [node for node in self._nodes if isinstance(node, kind)]

    def calls(self, *names: str) -> list[ast.Call]:
        return [call for call in self.nodes(ast.Call) if not names or called(call) in names]

    def strings(self) -> list[ast.Constant]:
        """Without the pieces of f-strings, which have no quotes of their own."""
        pieces = [piece for text in self.nodes(ast.JoinedStr) for piece in text.values]
        return [node for node in self.nodes(ast.Constant) if isinstance(node.value, str) and node not in pieces]

    @cached_property
    def loads(self) -> list[ast.Name]:
        return [name for name in self.nodes(ast.Name) if isinstance(name.ctx, ast.Load)]

    @cached_property
    def reads(self) -> set[str]:
        updated = [self.node.target] if isinstance(self.node, ast.AugAssign) else []
        return {*map(base_name, (*self.loads, *updated))}

    @cached_property
    def binds(self) -> set[str]:
        """The names that get a new value."""
        if isinstance(self.node, ast.FunctionDef | ast.ClassDef):
            return {self.node.name}
        own = [name for loop in self.nodes(ast.comprehension) for name in ast.walk(loop.target)]
        stored = {name.id for name in self.nodes(ast.Name) if isinstance(name.ctx, ast.Store) and name not in own}
        return stored | {(alias.asname or alias.name).partition(".")[0] for alias in self.nodes(ast.alias)}

    @cached_property
    def writes(self) -> set[str]:
        """Those, and the names whose values are changed in place."""
        parts: list[ast.Subscript | ast.Attribute] = [*self.nodes(ast.Subscript), *self.nodes(ast.Attribute)]
        changed: list[ast.AST] = [part for part in parts if not isinstance(part.ctx, ast.Load)]
        changed += [call for call in self.calls() if called(call) in _CHANGES_ITS_OBJECT or keyword(call, "inplace")]
        changed += [argument for call in self.calls("shuffle") for argument in call.args[:1]]
        return self.binds | {*map(base_name, changed)}

    @property
    def value(self) -> ast.expr | None:
        """What it assigns, returns or shows."""
        return self.node.value if isinstance(self.node, ast.Assign | ast.AugAssign | ast.Return | ast.Expr) else None

    @property
    def targets(self) -> list[ast.expr]:
        """What it assigns to. There are several where it unpacks."""
        match self.node:
            case ast.Assign([ast.Tuple(parts) | ast.List(parts)]) | ast.For(ast.Tuple(parts)):
                return parts
            case ast.Assign([target]):
                return [target]
        return []

    @property
    def ancestors(self) -> list["Statement"]:
        return [self.parent, *self.parent.ancestors] if self.parent else []

    @property
    def loops(self) -> list["Statement"]:
        """Those that it stands in, the innermost first."""
        return [one for one in self.ancestors if isinstance(one.node, ast.For | ast.While)]

    @property
    def counters(self) -> set[str]:
        """The variables of its own loop, or of the comprehensions in it."""
        return {name.id for name in self.nodes(ast.Name) if isinstance(name.ctx, ast.Store)}

    @property
    def called(self) -> set[str]:
        return set(map(called, self.calls()))

    @cached_property
    def function(self) -> "Statement | None":
        return next((one for one in self.ancestors if isinstance(one.node, ast.FunctionDef)), None)

    @property
    def is_an_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @cached_property
    def lines(self) -> list[str]:
        last = max((getattr(node, "end_lineno", 0) for node in self._nodes), default=0)
        return self.cell.source.split("\n")[self.node.lineno - 1 : max(last, self.node.lineno)]

    @property
    def indent(self) -> str:
        return self.lines[0].removesuffix(self.lines[0].lstrip())

    def span(self, node: Any) -> tuple[int, int]:
        """In characters. The syntax tree counts bytes."""
        lines = self.cell.source.split("\n")

        def offset(line: int, column: int) -> int:
            start = lines[line - 1].encode()[:column].decode(errors="ignore")
            return sum(map(len, lines[: line - 1])) + line - 1 + len(start)

        return offset(node.lineno, node.col_offset), offset(node.end_lineno, node.end_col_offset)

    def text(self, node: ast.AST | None = None) -> str:
        return self.cell.source[slice(*self.span(node or self.node))]

    def operand(self, node: ast.AST) -> str:
        """Its text, in brackets where an operator or a method after it would take only a part."""
        return self.text(node) if isinstance(node, _NEEDS_NO_BRACKETS) else f"({self.text(node)})"

    def spelled(self, value: object) -> str:
        """A value as code, with the quotes that the student uses here."""
        quotes = (self.text(node)[:1] for node in self.strings())
        quote = next(quotes, '"' if self.cell.source.count('"') > self.cell.source.count("'") else "'")
        return repr(value).replace("'", '"') if quote == '"' and '"' not in repr(value) else repr(value)

    def splice(self, start: int, end: int, text: str) -> Edit:
        return Edit(((self.cell.number, Replacement(start, end, text)),))

    def replace(self, node: ast.AST, text: str) -> Edit:
        return self.splice(*self.span(node), text)

    def wrap(self, node: ast.AST, before: str, after: str) -> Edit:
        ends = zip(self.span(node), (before, after), strict=True)
        return together([self.splice(place, place, text) for place, text in ends if text])

    def operator(self, left: ast.AST, right: ast.AST) -> str:
        return self.cell.source[self.span(left)[1] : self.span(right)[0]].strip(" ()\n\\")

    def replace_operator(self, left: ast.AST, right: ast.AST, operator: str) -> Edit:
        old = self.operator(left, right)
        start = self.cell.source.index(old, self.span(left)[1])
        return self.splice(start, start + len(old), operator)

    def exchange(self, one: ast.AST, other: ast.AST) -> Edit:
        return self.replace(one, self.text(other)) + self.replace(other, self.text(one))

    def rename_call(self, call: ast.Call, name: str) -> Edit:
        end = self.span(call.func)[1]
        return self.splice(end - len(called(call)), end, name)

    def remove(self, node: ast.AST, siblings: list[Any]) -> Edit:
        """One of a list's items or a call's arguments, with its comma."""
        at, (start, end) = siblings.index(node), self.span(node)
        if at:
            return self.splice(self.span(siblings[at - 1])[1], end, "")
        return self.splice(start, self.span(siblings[1])[0] if siblings[1:] else end, "")

    def set_keyword(self, call: ast.Call, name: str, code: str) -> Edit:
        if given := keyword(call, name):
            return self.replace(given.value, code)
        if arguments := [*call.args, *call.keywords]:
            return self.wrap(arguments[-1], "", f", {name}={code}")
        end = self.span(call)[1] - 1
        return self.splice(end, end, f"{name}={code}")

    def insert_before(self, code: str) -> Edit:
        start = self.span(self.node)[0]
        return self.splice(start, start, f"{code}\n{self.indent}")

    def insert_after(self, code: str) -> Edit:
        end = (self.cell.source + "\n").index("\n", self.span(self.node)[1])
        return self.splice(end, end, f"\n{self.indent}{code}")


def column_picks(statement: Statement) -> list[ast.expr]:
    """What stands after the comma in `table[:, …]`."""
    pairs = (part.slice.elts for part in statement.nodes(ast.Subscript) if isinstance(part.slice, ast.Tuple))
    return sorted((pair[1] for pair in pairs if pair[1:] and isinstance(pair[0], ast.Slice)), key=statement.span)


def statements_of(cells: list[Cell]) -> list[Statement]:
    numbers = itertools.count()

    def within(node: ast.AST, cell: Cell, parent: Statement | None) -> Iterator[Statement]:
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.stmt):
                yield (statement := Statement(cell, child, next(numbers), parent))
                yield from within(child, cell, statement)
            elif isinstance(child, ast.excepthandler):
                yield from within(child, cell, parent)

    return [one for cell in cells if (tree := syntax_tree(cell.source)) for one in within(tree, cell, None)]
