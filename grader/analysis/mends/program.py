"""Which statements a statement depends on, going by the variables that it reads."""

import ast
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from grader.analysis.mends.statements import Statement, statements_of
from grader.notebook import Cell

_MOST_STATEMENTS = 60
_LONGEST_PROGRAM = 100_000
"""In characters. A longer notebook gets no proposals, since following its variables would take too long."""


class Program:
    def __init__(self, cells: list[Cell]) -> None:
        """The cells are in the order in which they ran."""
        is_small = sum(len(cell.source) for cell in cells) <= _LONGEST_PROGRAM
        self.statements = statements_of(cells) if is_small else []
        self._writers: dict[str, list[Statement]] = defaultdict(list)
        self._readers: dict[str, list[Statement]] = defaultdict(list)
        for statement in self.statements:
            for names, index in ((statement.writes, self._writers), (statement.reads, self._readers)):
                for name in names:
                    index[name].append(statement)

    def in_cell(self, cell: int | None) -> list[Statement]:
        return [one for one in self.statements if one.cell.number == cell]

    def at(self, cell: int | None, line: str) -> list[Statement]:
        """Those that the line is a part of."""
        first = line.partition("\n")[0].strip()
        return [one for one in self.in_cell(cell) if first and any(first in own for own in one.lines)]

    def body(self, block: Statement) -> list[Statement]:
        return [one for one in self.in_cell(block.cell.number) if block in one.ancestors]

    def readers(self, name: str) -> list[Statement]:
        return self._readers.get(name, [])

    def moment(self, statement: Statement) -> int:
        """When it runs. A function's body runs when the function is last called."""
        function = statement.function
        callers = [one for name in (function.binds if function else ()) for one in self.readers(name)]
        outside = [one.order for one in callers if not one.function]
        return statement.order if not function else max(outside, default=len(self.statements))

    def writers(self, name: str, reader: Statement) -> list[Statement]:
        """The statements that made the value which the reader finds under this name, the latest first."""
        own = [one for one in self._writers.get(name, []) if one.function is reader.function]
        if function := reader.function:
            if name in (argument.arg for argument in function.nodes(ast.arg)):
                return [*own, *(caller for called in function.binds for caller in self.readers(called))]
            if any(name in one.binds for one in own):
                return own[::-1]
        found, moment = [], self.moment(reader)
        for writer in reversed([one for one in self._writers.get(name, []) if not one.function and one.order < moment]):
            found.append(writer)
            if name in writer.binds and not writer.parent:
                break
        return found + [one for one in own if one not in found and set(one.loops) & set(reader.loops)]

    def definition(self, name: str, reader: Statement) -> Statement | None:
        return next((one for one in self.writers(name, reader) if name in one.binds), None)

    def variables_at(self, reader: Statement) -> dict[str, Statement]:
        """Each variable that it could read, with the assignment that made it."""
        made = {name: self.definition(name, reader) for name in self._writers}
        return {name: one for name, one in made.items() if one and isinstance(one.node, ast.Assign) and one != reader}

    def functions_at(self, reader: Statement) -> dict[str, Statement]:
        made = {name: self.definition(name, reader) for name in self._writers}
        return {name: one for name, one in made.items() if one and isinstance(one.node, ast.FunctionDef)}

    def origins(self, statement: Statement, value: ast.expr) -> list[tuple[Statement, ast.expr]]:
        """The expression that made a variable, and then the variable itself."""
        made = self.definition(value.id, statement) if isinstance(value, ast.Name) else None
        return [*([(made, made.value)] if made and made.value and len(made.targets) == 1 else []), (statement, value)]

    def users(self, name: str, definition: Statement) -> list[Statement]:
        return [one for one in self.readers(name) if one != definition and definition in self.writers(name, one)]

    def leading_to(self, statements: Iterable[Statement]) -> list[Statement]:
        """These and what they depend on, the nearest first."""
        found = list(dict.fromkeys(statements))
        for statement in found:
            earlier = [writer for name in statement.reads for writer in self.writers(name, statement)]
            earlier += self.body(statement) if isinstance(statement.node, ast.FunctionDef) else statement.ancestors[:1]
            for one in sorted(set(earlier), key=lambda one: -one.order):
                if one not in found and not one.is_an_import and len(found) < _MOST_STATEMENTS:
                    found.append(one)
        return found

    @cached_property
    def imports(self) -> list[Statement]:
        return [one for one in self.statements if one.is_an_import and not one.parent]
