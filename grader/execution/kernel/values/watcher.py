"""Looks at the notebook's variables after each statement and at each checkpoint, and sends the values that are new."""

import ast
import builtins
import contextlib
import sys
from collections.abc import Iterable, Iterator, Mapping
from types import CodeType, FrameType, FunctionType
from typing import Any

import numpy as np

from grader.execution.kernel.provenance.call_sites import source_line
from grader.execution.kernel.provenance.rewriting import numbers_typed_in
from grader.execution.kernel.provenance.rows import row_numbers
from grader.execution.kernel.provenance.sources import RESULTS, has
from grader.execution.kernel.shell.interpreter import NotebookShell
from grader.execution.kernel.values import checkpoints
from grader.execution.kernel.values.agreements import Agreements
from grader.execution.kernel.values.checkpoints import Checkpoint, Checkpoints, Comparisons, names_in
from grader.execution.kernel.values.plain_values import Plain, taken_apart

_LOOKS = {"before": 3, "round": 12, "loop": 12, "return": 12, "call": 120, "pop": 120}
"""For each checkpoint, in each top-level statement. Twelve rounds show all the folds of a cross-validation."""
_VALUES_IN_A_RUN, _VALUES_IN_A_ROUND = 500_000, 2000
_MOST_LITERALS = 2000


class Watcher:
    """A failure in here never reaches the notebook. A value is then missing, and nothing is concluded from that."""

    def __init__(self, shell: NotebookShell, *, notes_comparisons: bool) -> None:
        self._shell, self._channel, self._globals = shell, shell.channel, shell.user_ns
        self._checkpoints: list[Checkpoint] = []
        self._left: list[int] = []
        self._sent: set[Any] = set()
        self._numbers: dict[str, float] = {}
        self._room, self._filename, self._line = _VALUES_IN_A_RUN, "", ""
        self.is_in_a_solver = False
        self._agreements = Agreements(shell.channel)
        self.left, self.right = self._agreements.left, self._agreements.right
        setattr(builtins, checkpoints.WATCHER, self)
        setattr(builtins, checkpoints.LOOKS_LEFT, self._left)
        shell.tracer.rewriter.before_tracing = self._with_checkpoints
        if notes_comparisons:
            shell.tracer.rewriter.after_tracing = Comparisons().visit
        shell.after_any_statement.append(self._after_statement)

    def _with_checkpoints(self, statement: ast.stmt, filename: str) -> list[ast.stmt]:
        self._filename, self._line = filename, source_line(filename, statement.lineno)
        if literals := numbers_typed_in(statement)[:_MOST_LITERALS]:
            self._channel.send_aside("literals", line=self._line, values=literals)
        changed = Checkpoints(self._checkpoints, filename).visit(statement)
        self._left[:] = [_LOOKS[one.moment] for one in self._checkpoints]
        return changed if isinstance(changed, list) else [changed]

    def _after_statement(self, statement: ast.stmt) -> None:
        with contextlib.suppress(Exception):
            if not isinstance(statement, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef):
                self._send("statement", self._line, self._variables(names_in(statement), self._globals))
            self._agreements.send()

    def look(self, number: int) -> None:
        self._left[number] -= 1
        checkpoint, frame = self._checkpoints[number], sys._getframe(1)
        if self.is_in_a_solver and checkpoint.moment != "return":
            return  # The loops of an objective only add up its terms.
        with contextlib.suppress(Exception):
            is_in_this_cell = checkpoint.filename == self._filename
            line = source_line(checkpoint.filename, checkpoint.line) if is_in_this_cell else self._line
            fields: dict[str, Any] = {"place": number}
            if checkpoint.moment == "call":
                fields["depth"] = sum(code is frame.f_code for code in _callers(frame))
            elif checkpoint.moment == "pop":
                fields["depth"] = -1 if self._left[number] < _LOOKS["pop"] - 1 else 0
            elif checkpoint.moment in ("round", "loop"):
                fields["rounds"] = self._shell.tracer.range_lengths.get((checkpoint.filename, checkpoint.line), 0)
            moment = "call" if checkpoint.moment == "pop" else checkpoint.moment
            self._send(moment, line, self._variables(checkpoint.names, frame.f_locals), **fields)

    def _variables(self, names: Iterable[str], scope: Mapping[str, Any]) -> dict[str, Any]:
        """With the global variables that the notebook's functions among them use."""
        found = {name: scope.get(name, self._globals.get(name)) for name in names}
        functions = [
            one for one in found.values() if isinstance(one, FunctionType) and one.__globals__ is self._globals
        ]
        return found | {
            name: self._globals.get(name) for one in functions for name in one.__code__.co_names if name not in found
        }

    def _send(self, moment: str, line: str, variables: dict[str, Any], **fields: Any) -> None:
        values, sizes = [], set()
        for name, value in variables.items():
            for plain in _quietly(taken_apart(name, value)) if value is not None else ():
                sizes.add(plain.size)
                if self._has_room(plain, moment) and (moment == "call" or self._is_new(plain)):
                    values.append(self._fields(plain, name, value))
        if values or moment in ("call", "loop", "before"):
            self._channel.send_aside("snapshot", moment=moment, line=line, values=values, sizes=sorted(sizes), **fields)

    def _has_room(self, plain: Plain, moment: str) -> bool:
        count = np.size(plain.numbers)
        if count > self._room:
            self._channel.note("values-capped")
        return count <= min(self._room, _VALUES_IN_A_ROUND if moment in ("round", "call") else self._room)

    def _is_new(self, plain: Plain) -> bool:
        if not plain.size:
            is_new = repr(self._numbers.get(plain.name)) != repr(plain.numbers)
            self._numbers[plain.name] = plain.numbers
            return is_new
        content = id(plain.owner) if plain.numbers is None else hash(plain.numbers.tobytes())
        key = plain.size, content, self._ids(plain) is None
        is_new = key not in self._sent
        self._sent.add(key)
        return is_new

    def _ids(self, plain: Plain) -> list[int] | None:
        known = self._shell.tracer.known(plain.owner)
        numbered = row_numbers(known.rows) if known and known.rows is not None else None
        return numbered[1].tolist() if numbered and len(numbered[1]) == plain.size else None

    def _fields(self, plain: Plain, variable: str, whole: Any) -> dict[str, Any]:
        """Those of an `evidence.Value`."""
        self._room -= np.size(plain.numbers)
        fields: dict[str, Any] = {"name": plain.name[:80], "size": plain.size}
        if plain.numbers is not None:
            fields["columns"] = np.atleast_2d(np.transpose(plain.numbers)).tolist()
        if plain.size:
            fields |= {"names": plain.names or [], "words": plain.words or [], "rows": self._ids(plain) or []}
        is_a_result = has(self._shell.tracer.sources_of(variable, whole), *RESULTS)
        return fields | {"is_from_a_library": is_a_result or type(whole).__module__.startswith("statsmodels")}


def _quietly(parts: Iterator[Plain]) -> Iterator[Plain]:
    """One odd variable must not hide the others."""
    with contextlib.suppress(Exception):
        yield from parts


def _callers(frame: FrameType) -> Iterator[CodeType]:
    caller = frame.f_back
    while caller:
        yield caller.f_code
        caller = caller.f_back
