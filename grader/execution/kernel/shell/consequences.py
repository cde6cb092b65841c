"""Tracks the variables that a failure left undefined or stale, so that later errors can be traced back to it."""

import ast
from dataclasses import dataclass

from grader.execution.kernel.shell.failures import OUTSIDE_CAUSES, calls_in, source_of
from grader.execution.kernel.shell.variables import ANY_NAME, Variables


@dataclass(frozen=True)
class Origin:
    cell: int
    kind: str
    failed_on_colab: bool = False
    """The saved notebook shows the same error."""
    is_stand_in: bool = False
    was_stopped: bool = False
    """Whether a limit stopped the cell during grading, though its saved run was clean."""

    @property
    def is_excused(self) -> bool:
        return self.was_stopped or (self.kind in OUTSIDE_CAUSES and not self.failed_on_colab)


class Consequences:
    def __init__(self) -> None:
        self._stale_variables: dict[str, Origin] = {}
        self._variables = Variables()

    def origin(self, error: BaseException, code: str) -> Origin | None:
        if isinstance(error, NameError):
            return self._stale_variables.get(error.name or "") or self._stale_variables.get(ANY_NAME)
        return None if isinstance(error, SyntaxError) else self._origin_of_what_it_reads(code)

    def failed(self, code: str, origin: Origin) -> None:
        self._stale_variables.update(dict.fromkeys(self._variables.changed_by(code), origin))

    def succeeded(self, statement: ast.stmt) -> Origin | None:
        """Track a statement that ran, and return the failure that left a variable it reads stale, if any."""
        self._variables.define(statement)
        if not self._stale_variables:
            return None
        code = source_of(statement)
        # A function reads its variables only when it is called.
        origin = None if isinstance(statement, ast.FunctionDef) else self._origin_of_what_it_reads(code)
        if origin:
            self.failed(code, origin)
        else:
            for name in self._variables.changed_by(code) - {ANY_NAME}:
                self._stale_variables.pop(name, None)
        return origin

    def calls_reached(self, code: str) -> list[str]:
        """The calls in the code, and in the notebook's own functions that it calls."""
        return calls_in("\n".join([code, *map(source_of, self._variables.definitions_used(code))]))

    def _origin_of_what_it_reads(self, code: str) -> Origin | None:
        names = self._variables.read_by(code) if self._stale_variables else []
        return next((self._stale_variables[name] for name in names if name in self._stale_variables), None)
