"""Keeps each state of the notebook's tables, so that a model's data can be followed back to where it was made.

Copies stay in this process. Only those that lead to a fit or a prediction are sent, as `evidence.Stage`.
"""

import ast
import contextlib
import inspect
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from grader.execution.kernel.channel import Channel
from grader.execution.kernel.provenance.calculations import Calculations
from grader.execution.kernel.provenance.call_sites import source_line
from grader.execution.kernel.provenance.flows import Flow, arguments_of, flows_of, may_change_in_place, names_in
from grader.execution.kernel.provenance.plain_tables import as_table, content_of

_KEPT_VALUES = 2_000_000
_SENT_VALUES = 200_000
_MOST_STATES = 1000
_MOST_LOOKS = 5000
_CATCH_UPS_IN_A_STATEMENT = 10


class _BudgetSpentError(Exception):
    pass


@dataclass(eq=False)
class _State:
    variable: str
    table: pd.DataFrame
    identity: int
    fields: dict[str, Any]
    sources: list["_State"]
    id: int | None = None


class StageLog:
    """A failure here only ends the stages: findings then name the cell where the data was used."""

    def __init__(self, channel: Channel, variables: dict[str, Any]) -> None:
        self._channel, self._variables = channel, variables
        self._latest: dict[str, _State] = {}
        self._flows: list[Flow] = []
        self._filename = ""
        self.statement = self._states = self._kept_values = self._sent_values = 0
        self._ids, self._looks, self._catch_ups = itertools.count(1), itertools.count(), itertools.count()
        self._has_ended = False
        self._calculations = Calculations(channel, variables)

    @contextlib.contextmanager
    def following(self, statement: ast.stmt, filename: str) -> Iterator[None]:
        """Around each top-level statement."""
        self._flows, self._filename = [], filename
        self.statement, self._catch_ups = self.statement + 1, itertools.count()
        with self._ending_on_failure():
            self._flows = [] if self._has_ended else list(flows_of(statement))
        yield
        with self._ending_on_failure():
            self._catch_up()
            if may_change_in_place(statement):  # Under another name, as in `for part in (train, test)`.
                for name, state in list(self._latest.items()):
                    if isinstance(self._variables.get(name), pd.DataFrame):
                        self._look_at(name, [state], statement.lineno)
        with contextlib.suppress(Exception):  # Only a notebook without a model needs this.
            self._calculations.look_at(statement, source_line(filename, statement.lineno))

    def stages_of(self, site: dict[str, Any], *given: Any) -> list[list[int]]:
        """For each argument of the call that is being recorded, the stages that it was made from."""
        with self._ending_on_failure():
            # A loop may have changed them since the statement began. Its first rounds show where.
            if next(self._catch_ups) < _CATCH_UPS_IN_A_STATEMENT:
                self._catch_up()
            codes = [] if site.get("in_function") else arguments_of(site.get("call", ""))
            names = [names_in(code) for code in codes] if len(codes) >= len(given) else map(self._names_of, given)
            stages = [[self._sent(state) for state in self._states_of(own)] for own in names]
            return stages[: len(given)]
        return [[] for _ in given]

    @contextlib.contextmanager
    def _ending_on_failure(self) -> Iterator[None]:
        try:
            yield
        except Exception:  # A spent budget, or a table too odd to copy or compare.
            self._has_ended, self._flows, self._latest = True, [], {}

    def _names_of(self, value: Any) -> list[str]:
        return [name for name in self._latest if self._variables.get(name) is value][:1]

    def _states_of(self, names: list[str]) -> list[_State]:
        """A function of the notebook's own stands for the variables that it reads."""
        functions = (value for name in names if inspect.isfunction(value := self._variables.get(name)))
        inner = [name for own in functions if own.__globals__ is self._variables for name in own.__code__.co_names]
        return [self._latest[name] for name in dict.fromkeys([*names, *inner]) if name in self._latest]

    def _catch_up(self) -> None:
        for line_number, flows in itertools.groupby(self._flows, lambda flow: flow.line_number):
            # Every target of `a, b = b, a` is made from the states before it.
            for flow, sources in [(flow, self._states_of(flow.reads)) for flow in flows]:
                for name in flow.changes:
                    # A table that started empty has no state until its first column is stored.
                    if flow.is_assignment or name in self._latest or type(self._variables.get(name)) is pd.DataFrame:
                        self._look_at(name, sources, line_number)

    def _look_at(self, name: str, sources: list[_State], line_number: int) -> None:
        if next(self._looks) > _MOST_LOOKS:
            raise _BudgetSpentError
        value, before = self._variables.get(name), self._latest.get(name)
        table = as_table(value)
        if table is None:
            self._latest.pop(name, None)
        elif before is None or before.identity != id(value) or not before.table.equals(table):
            self._states += 1
            self._kept_values += table.size
            if self._states > _MOST_STATES or self._kept_values > _KEPT_VALUES:
                raise _BudgetSpentError
            line = source_line(self._filename, line_number)
            fields = {"cell": self._channel.cell, "statement": self.statement, "line": line}
            self._latest[name] = _State(name, table.copy(), id(value), fields, sources)

    def _sent(self, state: _State) -> int:
        if state.id is None:
            sources = [self._sent(source) for source in state.sources]
            self._sent_values += state.table.size
            if self._sent_values > _SENT_VALUES:
                raise _BudgetSpentError
            state.id = next(self._ids)
            content = content_of(state.table)
            self._channel.send(
                "stage", id=state.id, variable=state.variable, sources=sources, **state.fields, **content
            )
        return state.id
