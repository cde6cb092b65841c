"""Summarises the columns that each statement leaves in its variables, for a question that shows nothing."""

import ast
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from grader.execution.kernel.answers.inputs import inputs_of
from grader.execution.kernel.provenance.call_sites import source_line
from grader.execution.kernel.provenance.sources import UNKNOWN, Provenance
from grader.execution.kernel.shell.interpreter import NotebookShell

_MOST_VALUES, _MOST_COLUMNS, _LONGEST_LINE = 2_000_000, 200, 200


class ContentsProbe:
    def __init__(self, shell: NotebookShell) -> None:
        self._shell = shell
        self._seen: set[tuple[int, float, float]] = set()

    def look_at(self, statement: ast.stmt) -> None:
        line = ast.unparse(statement).partition("\n")[0][:_LONGEST_LINE]
        for name in dict.fromkeys(node.id for node in ast.walk(statement) if isinstance(node, ast.Name)):
            self._send(name, self._shell.user_ns.get(name), line)

    def look_at_the_result(self) -> None:
        """A function may make the table, and only return it."""
        if last := self._shell.tracer.last:
            self._send("", last[1][0], source_line(last[0].filename, last[0].line))

    def _send(self, name: str, value: Any, line: str) -> None:
        if new := [summary for summary in dict.fromkeys(_summaries(value)) if summary not in self._seen]:
            self._seen.update(new if name else ())
            inputs = inputs_of((self._shell.tracer.known(value) or Provenance(UNKNOWN)).sources)
            fields = {"variable": name, "columns": new, "line": line, "inputs": inputs}
            self._shell.channel.send_aside("contents", position=self._shell.position, **fields)


def _summaries(value: Any) -> Iterator[tuple[int, float, float]]:
    if isinstance(value, int | float | np.number) and np.isfinite(value):
        yield 1, float(value), 0
    is_a_table = isinstance(value, pd.DataFrame | pd.Series | np.ndarray) and value.ndim in (1, 2)
    if not is_a_table or not 0 < value.size <= _MOST_VALUES:
        return
    table = pd.DataFrame(value)
    table = table.reset_index(allow_duplicates=True) if any(table.index.names) else table
    for _, column in list(table.infer_objects().items())[:_MOST_COLUMNS]:
        present = column.dropna()
        if pd.api.types.is_numeric_dtype(present):
            numbers = present.to_numpy(float)
        else:
            numbers = pd.util.hash_array(present.astype(str).to_numpy()) / 2.0**64
        if len(numbers := numbers[np.isfinite(numbers)]):
            yield len(numbers), float(numbers.mean()), float(numbers.std())
