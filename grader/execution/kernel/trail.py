"""Keeps each state of the notebook's tables, so that a model's data can be followed back to where it was made.

Copies stay in this process. Only those that lead to a fit or a prediction are sent, as `evidence.Stage`.
"""

import ast
import contextlib
import inspect
import itertools
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from grader.execution.kernel.call_sites import source_line
from grader.execution.kernel.channel import Channel

_TABLE_VALUES = 50_000
_KEPT_VALUES = 2_000_000
_SENT_VALUES = 200_000
_MOST_STATES = 1000
_LIST_VALUES = 2000
_MOST_LOOKS = 5000
_CATCH_UPS_IN_A_STATEMENT = 10
_MOST_WORDS = 50
_CONTAINERS = (list, tuple, dict)
_SCALARS = (str, int, float, np.generic, type(None))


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


@dataclass(frozen=True)
class _Flow:
    """One simple statement: the names that it may change, and those that it reads to do so."""

    changes: list[str]
    reads: list[str]
    line_number: int
    is_assignment: bool


class Trail:
    """A failure here only ends the trail: findings then name the cell where the data was used."""

    def __init__(self, channel: Channel, variables: dict[str, Any]) -> None:
        self._channel, self._variables = channel, variables
        self._latest: dict[str, _State] = {}
        self._flows: list[_Flow] = []
        self._filename = ""
        self._statement = self._states = self._kept_values = self._sent_values = 0
        self._ids, self._looks, self._catch_ups = itertools.count(1), itertools.count(), itertools.count()
        self._has_ended = False

    @contextlib.contextmanager
    def following(self, statement: ast.stmt, filename: str) -> Iterator[None]:
        """Around each top-level statement."""
        self._flows, self._filename = [], filename
        self._statement, self._catch_ups = self._statement + 1, itertools.count()
        with self._ending_on_failure():
            self._flows = [] if self._has_ended else list(_flows(statement))
        yield
        with self._ending_on_failure():
            self._catch_up()
            if _may_change_in_place(statement):  # Under another name, as in `for part in (train, test)`.
                for name, state in list(self._latest.items()):
                    if isinstance(self._variables.get(name), pd.DataFrame):
                        self._look_at(name, [state], statement.lineno)

    def stages_of(self, site: dict[str, Any], *given: Any) -> list[list[int]]:
        """For each argument of the call that is being recorded, the stages that it was made from."""
        with self._ending_on_failure():
            # A loop may have changed them since the statement began. Its first rounds show where.
            if next(self._catch_ups) < _CATCH_UPS_IN_A_STATEMENT:
                self._catch_up()
            codes = [] if site.get("in_function") else _arguments(site.get("call", ""))
            names = [_names_in(code) for code in codes] if len(codes) >= len(given) else map(self._names_of, given)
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
                    if flow.is_assignment or name in self._latest:
                        self._look_at(name, sources, line_number)

    def _look_at(self, name: str, sources: list[_State], line_number: int) -> None:
        if next(self._looks) > _MOST_LOOKS:
            raise _BudgetSpentError
        value, before = self._variables.get(name), self._latest.get(name)
        table = _as_table(value)
        if table is None:
            self._latest.pop(name, None)
        elif before is None or before.identity != id(value) or not before.table.equals(table):
            self._states += 1
            self._kept_values += table.size
            if self._states > _MOST_STATES or self._kept_values > _KEPT_VALUES:
                raise _BudgetSpentError
            line = source_line(self._filename, line_number)
            fields = {"cell": self._channel.cell, "statement": self._statement, "line": line}
            self._latest[name] = _State(name, table.copy(), id(value), fields, sources)

    def _sent(self, state: _State) -> int:
        if state.id is None:
            sources = [self._sent(source) for source in state.sources]
            self._sent_values += state.table.size
            if self._sent_values > _SENT_VALUES:
                raise _BudgetSpentError
            state.id = next(self._ids)
            content = _content(state.table)
            self._channel.send(
                "stage", id=state.id, variable=state.variable, sources=sources, **state.fields, **content
            )
        return state.id


def _flows(statement: ast.stmt) -> Iterator[_Flow]:
    line = statement.lineno
    match statement:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef() | ast.Import() | ast.ImportFrom():
            pass
        case ast.Expr(ast.Call(ast.Attribute(attr="run_cell_magic"), [_, _, ast.Constant(str(body))])):
            with contextlib.suppress(SyntaxError):  # The body of `%%time` has no lines of its own to quote.
                for inner in ast.increment_lineno(ast.parse(body), line + 1).body:
                    yield from _flows(inner)
        case ast.For() | ast.While() | ast.If() | ast.With() | ast.Try():
            if isinstance(statement, ast.For):
                yield _Flow(_names_in(statement.target), _names_in(statement.iter), line, is_assignment=True)
            for inner in (*statement.body, *getattr(statement, "orelse", [])):
                yield from _flows(inner)
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
            for target, value in zip(targets, values, strict=True):
                yield _Flow(_names_in(target), _names_in(value), line, is_assignment=True)
        case ast.Assign([ast.Tuple(targets)], ast.Call(args=values)) if _is_part_by_part(statement, targets, values):
            for position, target in enumerate(targets):
                value = values[position * len(values) // len(targets)]
                yield _Flow(_names_in(target), _names_in(value), line, is_assignment=True)
        case _:
            names = _names_in(statement)
            stored = _names_in(statement, ast.Store)
            reads = names if isinstance(statement, ast.AugAssign) else _names_in(statement, ast.Load)
            yield _Flow(stored, reads, line, is_assignment=True)
            yield _Flow([name for name in names if name not in stored], reads, line, is_assignment=False)


def _may_change_in_place(statement: ast.stmt) -> bool:
    return not isinstance(statement, ast.FunctionDef) and any(
        (isinstance(part, ast.Subscript) and not isinstance(part.ctx, ast.Load))
        or (isinstance(part, ast.keyword) and part.arg == "inplace")
        for part in ast.walk(statement)
    )


def _is_part_by_part(statement: ast.stmt, targets: list[ast.expr], values: list[ast.expr]) -> bool:
    """These return one or two parts of each argument, in the arguments' order."""
    is_known = not {"train_test_split", "shuffle", "resample"}.isdisjoint(_names_in(statement))
    return is_known and len(targets) in (len(values), 2 * len(values))


def _names_in(node: ast.AST, context: type[ast.expr_context] = ast.expr_context) -> list[str]:
    names = (part.id for part in ast.walk(node) if isinstance(part, ast.Name) and isinstance(part.ctx, context))
    return list(dict.fromkeys(names))


def _arguments(code: str) -> list[ast.expr]:
    with contextlib.suppress(SyntaxError):
        match ast.parse(code, mode="eval").body:
            case ast.Call(args=arguments, keywords=keywords):
                named = {keyword.arg: keyword.value for keyword in keywords}
                return [*arguments, *(named[name] for name in ("X", "y") if name in named)]
    return []


def _as_table(value: Any) -> pd.DataFrame | None:
    """None for anything that is no table, or too large a one."""
    if type(value) in _CONTAINERS:
        if not _is_a_small_plain_table(value):
            return None
    elif type(value) not in (pd.DataFrame, pd.Series, np.ndarray) or not 0 < value.size <= _TABLE_VALUES:
        return None
    try:
        table = value if isinstance(value, pd.DataFrame) else pd.DataFrame(value)
    except (ValueError, TypeError):  # Ragged, or of more than two dimensions.
        return None
    return None if table.empty else table


def _is_a_small_plain_table(container: Any) -> bool:
    """Values, or rows or columns of values. The size is known before any value is looked at."""
    if len(container) > _LIST_VALUES:
        return False
    parts = [_inside(part) if type(part) in _CONTAINERS else (part,) for part in _inside(container)]
    is_small = 0 < sum(map(len, parts)) <= _LIST_VALUES
    return is_small and all(isinstance(value, _SCALARS) for part in parts for value in part)


def _inside(container: Any) -> Collection[Any]:
    values: Collection[Any] = container.values() if isinstance(container, dict) else container
    return values


def _content(table: pd.DataFrame) -> dict[str, Any]:
    columns, vocabularies = zip(*(_as_numbers(column) for _, column in table.items()), strict=True)
    return {
        "names": [name[:80] if isinstance(name, str) else "" for name in table.columns],
        "columns": columns,
        "vocabularies": vocabularies,
        "index": table.index.tolist() if table.index.dtype.kind in "iu" and not table.index.hasnans else None,
    }


def _as_numbers(column: "pd.Series[Any]") -> tuple[list[float], list[str]]:
    """Words are numbered in their alphabetical order, and listed if they are few."""
    try:
        return column.to_numpy(dtype=float, na_value=np.nan).tolist(), []
    except (ValueError, TypeError):
        numbered, words = pd.factorize(column.astype(str).where(column.notna()), sort=True)
        listed = [word[:80] for word in words] if len(words) <= _MOST_WORDS else []
        return np.where(numbered < 0, np.nan, numbered).tolist(), listed
