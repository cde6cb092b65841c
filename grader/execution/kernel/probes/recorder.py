"""Turns live models and arrays into evidence, within a budget that a huge search cannot exhaust."""

import hashlib
import itertools
import weakref
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.tree import BaseDecisionTree

from grader.execution.job import EVIDENCE_BYTES, TABLE_VALUES
from grader.execution.kernel.channel import Channel
from grader.execution.kernel.probes import plain_models
from grader.execution.kernel.probes.plain_models import as_numbers, final_model, labels_of
from grader.execution.kernel.probes.responses import response_of
from grader.execution.kernel.provenance.call_sites import call_site
from grader.execution.kernel.provenance.stages import StageLog
from grader.execution.kernel.shell.randomness import Randomness

_RECENT_FITS = 200
_MOST_PREPARATIONS = 50
_MOST_SPLITS, _MOST_SPLIT_ROWS = 20, 20_000
_RESPONSES_PER_CELL = 6
_FEWEST_GRID_POINTS = 400
_ROUTINE_BYTES = EVIDENCE_BYTES // 2
"""Past this, a statement records only its first events."""
_STATEMENT_BYTES = _ROUTINE_BYTES // 2
_EVENTS_PER_STATEMENT = 4000
_FIRST_EVENTS = 20
_LAST_BYTES = EVIDENCE_BYTES * 3 // 4


class ArrayFacts:
    """Remembers a fact about an array for as long as that very array lives."""

    def __init__(self) -> None:
        self._facts: dict[int, tuple[weakref.ref[Any], Any]] = {}

    def remember(self, array: Any, fact: Any) -> None:
        if isinstance(array, np.ndarray | pd.Series | pd.DataFrame):
            key = id(array)
            self._facts[key] = weakref.ref(array, lambda _: self._facts.pop(key, None)), fact

    def of(self, array: Any) -> Any:
        return self._facts.get(id(array), (None, None))[1]


@dataclass
class _Fitted:
    table: tuple[Any, list[str] | None]
    targets: Any
    fields: dict[str, Any]
    tree_fields: dict[str, Any]
    grown: bytes = b""
    id: int | None = None
    recorded: bytes = b""


class Recorder:
    def __init__(self, channel: Channel, randomness: Randomness, variables: dict[str, Any]) -> None:
        self.channel, self.randomness, self.variables = channel, randomness, variables
        self.positions, self.predictions, self.targets = ArrayFacts(), ArrayFacts(), ArrayFacts()
        self.stages = StageLog(channel, variables)
        self.open_folds = 0
        self.has_fits = False
        self.oversampled: set[int] = set()
        """The lengths of the tables to which a sampler added rows."""
        self._importances: set[tuple[int, int]] = set()
        self._preparations, self._splits = itertools.count(), itertools.count()
        self._latest_split: list[list[int]] = []
        self._ids = itertools.count(1)
        self._tables: dict[bytes, int] = {}
        self._fitted: weakref.WeakKeyDictionary[Any, _Fitted] = weakref.WeakKeyDictionary()
        self._recent: deque[_Fitted] = deque(maxlen=_RECENT_FITS)
        self._unrecorded: Any = None
        self._to_ask: deque[tuple[Any, _Fitted]] = deque(maxlen=_RESPONSES_PER_CELL)
        self._statement = self._statement_events = self._statement_start = 0

    def has_room(self) -> bool:
        """Each statement has a budget of its own, so that what follows a sweep is still recorded."""
        used = self.channel.evidence_bytes
        if self._statement != self.stages.statement:
            self._statement, self._statement_events, self._statement_start = self.stages.statement, 0, used
        self._statement_events += 1
        routine = min(_ROUTINE_BYTES, self._statement_start + _STATEMENT_BYTES)
        limit = _LAST_BYTES if self._statement_events <= _FIRST_EVENTS else routine
        if self._statement_events <= _EVENTS_PER_STATEMENT and used < limit:
            return True
        self.channel.note("evidence-capped")
        return False

    @property
    def has_importances(self) -> bool:
        return bool(self._importances)

    def site(self) -> dict[str, Any]:
        return call_site(self.variables)

    def end_cell(self) -> None:
        last, to_ask = self._unrecorded, list(self._to_ask)
        self._unrecorded = None
        self._to_ask.clear()
        if last is not None:
            self.fit_id(last)
        for model, fitted in to_ask:
            is_as_recorded = fitted.id is not None and self._fitted.get(model) is fitted
            if is_as_recorded and (response := response_of(model, fitted.table[0])):
                self.channel.send("response", fit=fitted.id, **response)

    def fit(
        self, model: Any, X: Any, y: Any, sample_weight: Any, after_chance: bool, splitter_seed: Callable[[], int]
    ) -> None:
        self._fitted.pop(model, None)
        is_tree = isinstance(model, BaseDecisionTree)
        fields = plain_models.model_fields(model) | {"is_weighted": sample_weight is not None}
        if (fitted := self._new_fit(X, y, fields | {"after_chance": after_chance})) is None:
            self.channel.note("unrecorded", "DecisionTreeClassifier.fit" if is_tree else "fit")
            return
        self._fitted[model] = fitted
        self._recent.appendleft(fitted)
        if is_tree:
            fitted.tree_fields = plain_models.tree_fields(model, y, sample_weight, splitter_seed())
            fitted.grown = plain_models.tree_digest(model)
        elif fields["problem"] != "clustering":
            self._to_ask.append((model, fitted))
        if self.has_room():
            given = (X,) if fields["problem"] == "clustering" else (X, y)
            self._note_stages(fitted, *given)
            self.fit_id(model)
        else:
            self._unrecorded = model

    def fit_without_a_model(self, X: Any, y: Any, fields: dict[str, Any], given: tuple[Any, Any]) -> int | None:
        """For a function such as `polyfit`, or a fold. `given` is what the notebook itself passed."""
        if not self.has_room():
            return None
        if (fitted := self._new_fit(X, y, {"after_chance": self.randomness.used} | fields)) is None:
            self.channel.note("unrecorded", "fit")
            return None
        self._note_stages(fitted, *given)
        return self._send_fit(fitted, None)

    def _new_fit(self, X: Any, y: Any, own_fields: dict[str, Any]) -> _Fitted | None:
        self.has_fits = True
        if (table := self._numbers(X)) is None:
            self.channel.note("table-too-large", " × ".join(f"{size:,}" for size in np.shape(X)))
            return None
        self.targets.remember(y, True)
        fields = {
            "cell": self.channel.cell,
            "row_hints": self.row_hints(X, y),
            "by_chance": self.randomness.used,
            "is_oversampled": len(table[0]) in self.oversampled,
            "in_fold": self.open_folds > 0,
            "site": self.site(),
        }
        return _Fitted(table, np.array(y), fields | own_fields, {})

    def _note_stages(self, fitted: _Fitted, *given: Any) -> None:
        # The arguments of a cross-validation start with the estimator, so its tables are known by identity.
        site = {} if fitted.fields.get("stands_for_folds") else fitted.fields["site"]
        fitted.fields.update(zip(("table_from", "labels_from"), self.stages.stages_of(site, *given), strict=False))

    def _send_fit(self, fitted: _Fitted, tree: dict[str, Any] | None) -> int:
        table, fit = self._table_id(*fitted.table), next(self._ids)
        self.channel.send("fit", id=fit, table=table, labels=labels_of(fitted.targets), tree=tree, **fitted.fields)
        return fit

    def fit_id(self, model: Any) -> int | None:
        """The id of the model as it stands now, recording it first if it is new or was edited."""
        state = plain_models.tree_digest(model)
        fitted = self._fitted.get(model) or self._original_of(model, state)
        if fitted is None:
            return None
        if fitted.id is None or state != fitted.recorded:
            if self.channel.evidence_bytes > _LAST_BYTES:
                return None
            tree = None
            if fitted.tree_fields:
                tree = fitted.tree_fields | {"nodes": plain_models.tree_nodes(model), "edited": state != fitted.grown}
            fitted.id, fitted.recorded = self._send_fit(fitted, tree), state
        return fitted.id

    def _original_of(self, model: Any, state: bytes) -> _Fitted | None:
        """A copy, or a model loaded back from a file, is known by its nodes, or if only one fit learned the same."""
        if state:
            return next((fitted for fitted in self._recent if fitted.grown == state), None)
        fields = plain_models.model_fields(model).items()
        alike = [fitted for fitted in self._recent if all(fitted.fields[name] == value for name, value in fields)]
        return alike[0] if len(alike) == 1 else None

    def prediction(self, model: Any, X: Any, predicted: Any) -> None:
        if _is_a_grid(X) or not self.has_room():
            return
        if (fit := self.fit_id(model)) is None or (table := self._numbers(X)) is None:
            return
        table_id, prediction = self._table_id(*table), next(self._ids)
        self.predictions.remember(predicted, prediction)
        site = self.site()
        self.channel.send(
            "prediction", id=prediction, fit=fit, table=table_id, labels=labels_of(predicted), site=site,
            row_hints=self.row_hints(X), variables=self._names_of(model), table_from=self.stages.stages_of(site, X)[0],
        )  # fmt: skip

    def preparation(self, kind: str, step: Any, X: Any) -> None:
        # These only lead to remarks, so they take no room from a cell's fits.
        if next(self._preparations) < _MOST_PREPARATIONS:
            size, width = (*np.shape(X), 1)[:2]
            estimator = type(step).__name__
            self.channel.send("preparation", kind=kind, estimator=estimator, size=size, width=width, site=self.site())

    def importances(self, model: Any, values: Any) -> None:
        fit = self.fit_id(model)
        if fit is not None and (self.channel.cell, fit) not in self._importances and self.has_room():
            self._importances.add((self.channel.cell, fit))
            self.channel.send("importances", fit=fit, values=np.ravel(values).tolist())

    def _names_of(self, model: Any) -> list[str]:
        return [
            name
            for name, value in list(self.variables.items())
            if isinstance(value, BaseEstimator) and not name.startswith("_") and final_model(value) is model
        ]

    def _numbers(self, X: Any) -> tuple[Any, list[str] | None] | None:
        if np.prod(np.shape(X)) > TABLE_VALUES:
            self.channel.note("evidence-capped")
            return None
        names = [str(name)[:80] for name in X.columns] if hasattr(X, "columns") else None
        return as_numbers(X), names

    def _table_id(self, values: Any, names: list[str] | None) -> int:
        key = hashlib.sha256(repr((values.shape, names)).encode() + values.tobytes()).digest()
        if key not in self._tables:
            table = next(self._ids)
            self.channel.send("table", id=table, columns=values.T.tolist(), names=names)
            self._tables[key] = table
        return self._tables[key]

    def row_hints(self, X: Any, *others: Any) -> list[list[int]]:
        """`.values` and scalers drop the index; the latest split is then the best guess. Hints are verified later."""
        return self._known_rows(X, *others) or [rows for rows in self._latest_split if len(rows) == np.shape(X)[0]]

    def _known_rows(self, *arrays: Any) -> list[list[int]]:
        hints: list[list[int]] = []
        for array in arrays:
            indexed = isinstance(array, pd.DataFrame | pd.Series) and pd.api.types.is_integer_dtype(array.index)
            hint = array.index if indexed else self.positions.of(array)
            if hint is not None and hint.tolist() not in hints:
                hints.append(hint.tolist())
        return hints

    def remember_split(self, parts: list[Any]) -> None:
        self._latest_split = self._known_rows(*parts)
        if (
            len(parts) == 4
            and np.size(parts[2]) == np.shape(parts[2])[0] <= _MOST_SPLIT_ROWS
            and next(self._splits) < _MOST_SPLITS
        ):
            self.channel.send("split", training=labels_of(parts[2]), held_out=labels_of(parts[3]))


def _is_a_grid(X: Any) -> bool:
    """Decision regions are drawn from tens of thousands of predictions, which describe no rows."""
    shape = np.shape(X)
    if len(shape) != 2 or shape[0] < _FEWEST_GRID_POINTS or shape[1] != 2:
        return False
    across, up = (len(np.unique(column)) for column in as_numbers(X).T)
    return min(across, up) > 2 and across * up == shape[0]
