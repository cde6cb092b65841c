"""For `grader new`: reports the tables that a solution makes itself, so that the raw data can be picked from them."""

import ast
import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn import model_selection

from grader.execution.job import TABLE_VALUES
from grader.execution.kernel.probes.hooks import guarded, observed, replace_everywhere
from grader.execution.kernel.probes.loaders import LoaderProbe
from grader.execution.kernel.shell.failures import calls_in, source_of
from grader.execution.kernel.shell.variables import Variables

_FEWEST_ROWS = 4
_MOST_TARGETS = 6
"""For each table. Data is made before predictions are."""
_JOINS = frozenset({"concat", "merge", "join"})


class Survey:
    def __init__(self, loaders: LoaderProbe, namespace: dict[str, Any]) -> None:
        self._loaders, self._namespace, self._variables = loaders, namespace, Variables()
        self._loads = 0
        self._from_loaded: set[str] = set()
        """The variables that were made from a file's or a loader's data, and so may have been cleaned."""
        self._seen: set[tuple[Any, ...]] = set()
        self._split: list[Any] = []
        split = model_selection.train_test_split
        replace_everywhere(
            split, observed(split, lambda call, _: self._split.extend(call["arrays"]), hides_inner_calls=False)
        )

    def look_at(self, statement: ast.stmt) -> None:
        """After each statement, since the next may clean the table in place."""
        guarded("survey", lambda: self._look_at(statement))

    def _look_at(self, statement: ast.stmt) -> None:
        self._variables.define(statement)
        code, loads, split = source_of(statement), self._loads, self._split[:]
        changed = self._variables.changed_by(code)
        self._loads, self._split[:] = self._loaders.loads, []
        if self._loads > loads or not self._from_loaded.isdisjoint(self._variables.read_by(code)):
            self._from_loaded |= changed
            for name in sorted(changed) if _JOINS.intersection(calls_in(code)) else ():
                if isinstance(table := self._namespace.get(name), pd.DataFrame):
                    self._send(table, "joined")
            return
        self._from_loaded -= changed
        if split or any(_as_an_array(self._namespace.get(name)) is not None for name in changed):
            names = (name for name in self._namespace if not name.startswith("_") and name not in self._from_loaded)
            own = [*((name, self._namespace[name]) for name in names), *(("", part) for part in split)]
            for table in _frames(own):
                self._send(table, "own")

    def _send(self, table: pd.DataFrame, origin: str) -> None:
        if len(table) >= _FEWEST_ROWS and table.size <= TABLE_VALUES and (key := _key(table)) not in self._seen:
            self._seen.add(key)
            self._loaders.send(table, origin)


def _key(frame: pd.DataFrame) -> tuple[Any, ...]:
    try:
        return (*map(str, frame.columns), hash(pd.util.hash_pandas_object(frame).to_numpy().tobytes()))
    except TypeError:  # A cell holds a list.
        return (frame.to_csv(),)


def _frames(named: list[tuple[str, Any]]) -> Iterator[pd.DataFrame]:
    yield from (value for _, value in named if isinstance(value, pd.DataFrame))
    arrays = [(name, array) for name, value in named if (array := _as_an_array(value)) is not None]
    for name, X in arrays:
        features = _as_a_frame(X, name)
        targets = ((own, y) for own, y in arrays if y is not X and y.shape in ((len(X),), (len(X), 1)))
        for own, y in itertools.islice(targets, _MOST_TARGETS):
            yield _joined(features, y, own if X.ndim == 1 and own else "target")
        yield features


def _as_an_array(value: Any) -> Any:
    if isinstance(value, list | tuple) and value and all(isinstance(item, int | float) for item in value):
        return np.array(value)
    is_a_table = isinstance(value, pd.DataFrame | pd.Series | np.ndarray) and value.ndim in (1, 2)
    return value if is_a_table and value.size else None


def _as_a_frame(X: Any, name: str) -> pd.DataFrame:
    if isinstance(X, pd.DataFrame):
        return X
    if X.ndim == 1:
        return pd.DataFrame({str(getattr(X, "name", None) or name or "x"): np.asarray(X)})
    return pd.DataFrame(X, columns=[f"x{column}" for column in range(X.shape[1])])


def _joined(features: pd.DataFrame, target: Any, name: str) -> pd.DataFrame:
    own = target.columns[0] if isinstance(target, pd.DataFrame) else getattr(target, "name", None)
    return features.assign(**{str(own or name): np.ravel(target)})
