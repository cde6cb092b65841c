"""Where a printed figure came from, as far as the code shows: a model's predictions, typed numbers, or neither."""

import ast
import re
from enum import IntEnum

from grader.analysis.printed import normalised
from grader.notebook import Cell

_MODEL_METHODS = {"predict", "score"}
_NOT_PYTHON = re.compile(r"^([ \t]*)[!%].*$", re.M)


class Source(IntEnum):
    TYPED = 0
    OTHER = 1
    PREDICTIONS = 2


class Provenance:
    def __init__(self, cells_as_run: list[Cell]) -> None:
        self._variables: dict[str, Source] = {}
        self._statements = {cell.number: [self._follow(it) for it in _parse(cell.source)] for cell in cells_as_run}

    def of(self, cell: int, label: str) -> Source:
        """The source of the statements that hold the label; failing those, of the cell's last one."""
        statements = self._statements.get(cell, [])
        holding = [source for code, source in statements if label and label in code and "print" in code]
        sources = set(holding or [source for _, source in statements[-1:]])
        return Source.OTHER if Source.OTHER in sources or not sources else max(sources)

    def _follow(self, statement: ast.stmt) -> tuple[str, Source]:
        source, written = Source.TYPED, []
        for node in ast.walk(statement):
            if isinstance(node, ast.Attribute) and node.attr in _MODEL_METHODS:
                source = Source.PREDICTIONS
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                source = max(source, self._variables.get(node.id, Source.TYPED))
            elif isinstance(node, ast.Dict | ast.List):
                source = max(source, Source.OTHER)
            written += _written_by(node)
        code = normalised(ast.unparse(statement))
        if "predict_proba" in code:  # The student's own threshold makes other predictions than the tree's.
            source = Source.OTHER
        self._variables.update(dict.fromkeys(written, source))
        if isinstance(statement, ast.Import | ast.ImportFrom):
            self._variables.update({alias.asname or alias.name: Source.OTHER for alias in statement.names})
        return code, source


def _written_by(node: ast.AST) -> list[str]:
    match node:
        case ast.Name(name, ast.Store()) | ast.FunctionDef(name):
            return [name]
        case ast.Subscript(ast.Name(name), ctx=ast.Store()) | ast.Attribute(ast.Name(name), "append"):
            return [name]
    return []


def _parse(source: str) -> list[ast.stmt]:
    try:
        statements = ast.parse(_NOT_PYTHON.sub(r"\1pass", source).strip()).body
        ast.unparse(ast.Module(statements, []))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    return statements
