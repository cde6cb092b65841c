"""Turns live models and arrays into evidence, within a budget that a huge search cannot exhaust."""

import functools
import hashlib
import itertools
import weakref
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, is_classifier
from sklearn.pipeline import Pipeline
from sklearn.tree import BaseDecisionTree, DecisionTreeClassifier
from sklearn.utils.class_weight import compute_sample_weight

from grader.execution.job import EVIDENCE_BYTES
from grader.execution.kernel.call_sites import call_site
from grader.execution.kernel.channel import Channel
from grader.execution.kernel.randomness import Randomness
from grader.execution.kernel.trail import Trail

_SETTINGS = tuple(DecisionTreeClassifier().get_params())
_TABLE_VALUES = 500_000
_EVENTS_PER_CELL = 400
_RECENT_TREES = 200
_MOST_PREPARATIONS = 50
_ROUTINE_BYTES = EVIDENCE_BYTES // 2
"""Past this, only what a drawing needs and each cell's last tree are recorded."""
_CELL_BYTES = _ROUTINE_BYTES // 4


@functools.lru_cache(maxsize=4096, typed=True)
def label_text(value: Any) -> str:
    if isinstance(value, bool | int | float | np.number | np.bool_):
        number = float(value)
        return str(int(number)) if number.is_integer() else repr(number)
    return str(value)[:80].replace("|", "/")


def labels_of(values: Any) -> list[str]:
    array = np.asarray(values)
    return ["|".join(map(label_text, row)) for row in array.reshape(len(array), -1).tolist()]


class Origins:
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
    grown: bytes
    id: int | None = None
    recorded: bytes = b""


class Recorder:
    def __init__(self, channel: Channel, randomness: Randomness, variables: dict[str, Any]) -> None:
        self.channel, self.randomness, self._variables = channel, randomness, variables
        self.positions, self.predictions, self.targets = Origins(), Origins(), Origins()
        self.trail = Trail(channel, variables)
        self._importances: set[tuple[int, int]] = set()
        self._preparations = itertools.count()
        self._latest_split: list[list[int]] = []
        self.open_folds = 0
        self._ids = itertools.count(1)
        self._tables: dict[bytes, int] = {}
        self._fitted: weakref.WeakKeyDictionary[Any, _Fitted] = weakref.WeakKeyDictionary()
        self._recent_trees: deque[_Fitted] = deque(maxlen=_RECENT_TREES)
        self._unrecorded_tree: Any = None
        self._cell_events = self._cell_start = 0

    def has_room(self) -> bool:
        self._cell_events += 1
        used = self.channel.evidence_bytes
        if self._cell_events <= _EVENTS_PER_CELL and used < min(_ROUTINE_BYTES, self._cell_start + _CELL_BYTES):
            return True
        self.channel.note("evidence-capped")
        return False

    @property
    def has_importances(self) -> bool:
        return bool(self._importances)

    def site(self) -> dict[str, Any]:
        return call_site(self._variables)

    def end_cell(self) -> None:
        if self._unrecorded_tree is not None:
            self.fit_id(self._unrecorded_tree)
        self._unrecorded_tree, self._cell_events, self._cell_start = None, 0, self.channel.evidence_bytes

    def fit(
        self, model: Any, X: Any, y: Any, sample_weight: Any, after_chance: bool, splitter_seed: Callable[[], int]
    ) -> None:
        self._fitted.pop(model, None)
        is_tree = isinstance(model, BaseDecisionTree)
        if (table := self._numbers(X)) is None:
            self.channel.note("unrecorded", "DecisionTreeClassifier.fit" if is_tree else "fit")
            return
        self.targets.remember(y, True)
        site = self.site()
        fields = {
            "cell": self.channel.cell,
            "estimator": type(model).__name__,
            "row_hints": self._row_hints(X, y),
            "after_chance": after_chance,
            "in_fold": self.open_folds > 0,
            "site": site,
        }
        about_tree = tree_fields(model, y, sample_weight, splitter_seed()) if is_tree else {}
        self._fitted[model] = _Fitted(table, np.array(y), fields, about_tree, _digest(model))
        if is_tree:
            self._recent_trees.appendleft(self._fitted[model])
        if self.has_room():
            fields["table_from"], fields["labels_from"] = self.trail.stages_of(site, X, y)
            self.fit_id(model)
        elif is_tree:
            self._unrecorded_tree = model

    def fit_id(self, model: Any) -> int | None:
        """The id of the model as it stands now, recording it first if it is new or was edited."""
        state = _digest(model)
        # A copy of a tree, or one loaded back from a file, is known by its nodes.
        fitted = self._fitted.get(model) or next((it for it in self._recent_trees if it.grown == state), None)
        if fitted is None:
            return None
        if fitted.id is None or state != fitted.recorded:
            if self.channel.evidence_bytes > EVIDENCE_BYTES * 0.75:
                return None
            tree = fitted.tree_fields and {
                **fitted.tree_fields,
                "nodes": tree_nodes(model),
                "edited": state != fitted.grown,
            }
            table = self._table_id(*fitted.table)
            fitted.id, fitted.recorded = next(self._ids), state
            labels = labels_of(fitted.targets)
            self.channel.send("fit", id=fitted.id, table=table, labels=labels, tree=tree or None, **fitted.fields)
        return fitted.id

    def prediction(self, model: Any, X: Any, predicted: Any) -> None:
        if not self.has_room() or (fit := self.fit_id(model)) is None or (table := self._numbers(X)) is None:
            return
        table_id, prediction = self._table_id(*table), next(self._ids)
        self.predictions.remember(predicted, prediction)
        site = self.site()
        self.channel.send(
            "prediction", id=prediction, fit=fit, table=table_id, labels=labels_of(predicted), site=site,
            row_hints=self._row_hints(X), variables=self._names_of(model), table_from=self.trail.stages_of(site, X)[0],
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
        """A search or a pipeline counts as the model inside it."""
        names = []
        for name, value in list(self._variables.items()):
            if isinstance(value, BaseEstimator) and not name.startswith("_"):
                inner = vars(value).get("best_estimator_", value)
                if model is (inner.steps[-1][1] if isinstance(inner, Pipeline) else inner):
                    names.append(name)
        return names

    def _numbers(self, X: Any) -> tuple[Any, list[str] | None] | None:
        if np.prod(np.shape(X)) > _TABLE_VALUES:
            self.channel.note("evidence-capped")
            return None
        names = [str(name)[:80] for name in X.columns] if hasattr(X, "columns") else None
        return _as_numbers(X), names

    def _table_id(self, values: Any, names: list[str] | None) -> int:
        key = hashlib.sha256(repr((values.shape, names)).encode() + values.tobytes()).digest()
        if key not in self._tables:
            table = next(self._ids)
            self.channel.send("table", id=table, columns=values.T.tolist(), names=names)
            self._tables[key] = table
        return self._tables[key]

    def _row_hints(self, X: Any, *others: Any) -> list[list[int]]:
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


def _as_numbers(X: Any) -> Any:
    """Trees compare in single precision, so the evidence must too."""
    try:
        values = X.astype(np.float32) if isinstance(X, pd.DataFrame) else X.toarray() if sparse.issparse(X) else X
        return np.array(values, dtype=np.float32)
    except ValueError:  # Some models, such as DummyClassifier, take words.
        columns = (column for _, column in pd.DataFrame(X).infer_objects().items())
        coded = [it if pd.api.types.is_numeric_dtype(it) else pd.factorize(it)[0] for it in columns]
        return np.array(coded, dtype=np.float32).T


def _digest(model: Any) -> bytes:
    if not isinstance(model, BaseDecisionTree):
        return b""
    tree = model.tree_
    parts = (tree.children_left, tree.children_right, tree.feature, tree.threshold, tree.n_node_samples, tree.value)
    return hashlib.sha256(b"".join(part.tobytes() for part in parts)).digest()


def tree_fields(model: Any, y: Any, sample_weight: Any, splitter_seed: int | None = None) -> dict[str, Any]:
    # `get_params` would give a subclass's own arguments instead.
    settings = {name: _plain(getattr(model, name)) for name in _SETTINGS}
    seeded = settings.pop("random_state") is not None
    weights = None if sample_weight is None else np.broadcast_to(np.asarray(sample_weight, float), len(y))
    if settings.get("class_weight") is not None:
        settings["class_weight"] = str(settings["class_weight"])
        by_class = compute_sample_weight(model.class_weight, np.asarray(y).reshape(len(y), -1))
        weights = by_class if weights is None else by_class * weights
    classes = None
    if is_classifier(model):
        classes = [labels_of(output) for output in (model.classes_ if model.n_outputs_ > 1 else [model.classes_])]
    return {
        "settings": settings,
        "seeded": seeded,
        "classes": classes,
        "weights": _plain(weights),
        "splitter_seed": splitter_seed,
    }


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value if value is None or isinstance(value, int | float | str) else str(value)


def tree_nodes(model: Any) -> list[dict[str, Any]]:
    tree = model.tree_
    columns = {
        "left": tree.children_left,
        "right": tree.children_right,
        "feature": tree.feature,
        "threshold": tree.threshold,
        "missing_go_left": tree.missing_go_to_left.astype(bool),
        "samples": tree.n_node_samples,
        "value": tree.value,
    }
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [dict(zip(columns, row, strict=True)) for row in rows]
