"""What the code of a solution says about the values that it shows."""

import ast
from collections.abc import Iterator, Sequence

from grader.analysis.questions.items import items_in, statements_in
from grader.analysis.questions.parts import Expected
from grader.notebook import Notebook

_ONLY_PRESENTS = ("round", "float", "int", "list", "tolist", "head", "sort_values")


class SolutionCode:
    def __init__(self, solution: Notebook) -> None:
        self._solution = solution
        self._statements = [
            ((cell.number, one.end_lineno or 0), one)
            for cell in solution.code_cells
            for one in statements_in(cell.source)
        ]

    def index(self, answer: Expected) -> int:
        """That of its statement."""
        return self._index_at((answer.cell, answer.position))

    def comments(self, answer: Expected) -> str:
        """On its line, and just above."""
        lines = self._solution.cell(answer.cell).source.lstrip("\n").split("\n")
        above = lines[answer.position - 2] if 1 < answer.position <= len(lines) else ""
        return lines[min(answer.position, len(lines)) - 1].partition("#")[2] + above * above.startswith("#")

    def with_definitions(self, answer: Expected) -> str:
        """Its line, and the statement that made each variable that it only presents."""
        return "\n".join([answer.line, *self._definitions(answer)])

    def leads_to(self, first: Expected, last: Expected) -> bool:
        """Whether `first` presents variables, from which `last` is computed."""
        names = {_variable_in(one) for one in _expressions(first.line)}
        return bool(names) and names <= self._read_between(first, last)

    def uses_work_since(self, place: tuple[int, int], answer: Expected) -> bool:
        """Whether it reads a variable that was assigned after that cell and line."""
        statements = self._statements[self._index_at(place) : self.index(answer)]
        assigned = set[str]().union(*(_names(one, ast.Store) | _changed_by(one) for _, one in statements))
        return any(_names(one, ast.Load) & assigned for one in _expressions(answer.line))

    def _index_at(self, place: tuple[int, int]) -> int:
        return sum(end < place for end, _ in self._statements)

    def _definitions(self, answer: Expected) -> Iterator[str]:
        for name in filter(None, map(_variable_in, _expressions(answer.line))):
            earlier = (one for _, one in reversed(self._statements[: self.index(answer)]))
            yield next((ast.unparse(one) for one in earlier if name in _names(one, ast.Store)), "")

    def _read_between(self, first: Expected, last: Expected) -> set[str]:
        """The variables that `last` depends on, as they stood at `first`."""
        start, end = self.index(first), self.index(last)
        shown: Sequence[ast.AST] = _expressions(last.line) or [one for _, one in self._statements[end : end + 1]]
        needed = set[str]().union(*(_names(one, ast.Load) for one in shown))
        for at, (_, statement) in reversed(list(enumerate(self._statements[:end]))):
            bound = _names(statement, ast.Store)
            if (bound | _changed_by(statement)) & needed:
                is_replaced = isinstance(statement, ast.Assign) and at > start
                needed = (needed - bound if is_replaced else needed) | _names(statement, ast.Load)
        return needed


def _names(node: ast.AST, use: type[ast.expr_context]) -> set[str]:
    return {one.id for one in ast.walk(node) if isinstance(one, ast.Name) and isinstance(one.ctx, use)}


def _changed_by(statement: ast.stmt) -> set[str]:
    """As in `df["a"] = …` or `scores.append(…)`."""
    changed: set[str] = set()
    for node in ast.walk(statement):
        match node:
            case ast.Subscript(subject, _, ast.Store()) | ast.Expr(ast.Call(ast.Attribute(subject))):
                changed |= _names(subject, ast.Load)
    return changed


def items_of_line(line: str) -> list[tuple[str, ast.expr]]:
    """The expressions that a line prints or ends with, each with its label."""
    last = next(reversed(statements_in(line)), None)
    return items_in(last.value) if isinstance(last, ast.Expr) else []


def _expressions(line: str) -> list[ast.expr]:
    return [code for _, code in items_of_line(line)]


def _variable_in(shown: ast.expr) -> str:
    """Its name, if the expression only presents a variable."""
    match shown:
        case ast.Name(name):
            return name
        case ast.Call(ast.Name(name) | ast.Attribute(ast.Name("np"), name), [first, *_]) if name in _ONLY_PRESENTS:
            return _variable_in(first)
        case ast.Call(ast.Attribute(subject, name)) if name in _ONLY_PRESENTS:
            return _variable_in(subject)
    return ""
