"""Turns live models and arrays into evidence, within a budget that a huge search cannot exhaust."""

import itertools
import weakref
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.tree import BaseDecisionTree

from grader.execution.job import EVIDENCE_BYTES, MODEL_ROWS, TABLE_VALUES
from grader.execution.kernel.channel import Channel
from grader.execution.kernel.probes import plain_models
from grader.execution.kernel.probes.plain_models import as_numbers, labels_of
from grader.execution.kernel.probes.responses import has_own_code, response_of
from grader.execution.kernel.probes.samples import RecordedTable, recorded_table
from grader.execution.kernel.provenance.arguments import Arguments, column_ids
from grader.execution.kernel.provenance.call_sites import call_site
from grader.execution.kernel.provenance.rows import MADE_UP, row_numbers
from grader.execution.kernel.provenance.shown import ShownValues
from grader.execution.kernel.provenance.sources import NOTHING, Provenance, Source, Sources, only, union
from grader.execution.kernel.provenance.stages import StageLog
from grader.execution.kernel.provenance.tracer import Tracer
from grader.execution.kernel.shell.randomness import Randomness

_RECENT_FITS = 200
_USUAL_VALUES = 100_000
"""A larger table is sampled, unless its model is verified row by row, as a tree or a clustering is."""
_MOST_PREPARATIONS, _STATISTICS_OF_A_MODEL = 50, 2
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
    table: RecordedTable
    targets: Any
    label_sources: Sources
    fields: dict[str, Any]
    tree_fields: dict[str, Any]
    grown: bytes = b""
    id: int | None = None
    recorded: bytes = b""


class MadePrediction(NamedTuple):
    size: int
    probabilities: Any
    classes: Any


class Recorder:
    def __init__(
        self, channel: Channel, randomness: Randomness, variables: dict[str, Any], tracer: Tracer, shown: ShownValues
    ) -> None:
        self.channel, self.randomness, self.variables = channel, randomness, variables
        self.tracer, self.arguments = tracer, Arguments(tracer)
        self.predictions, self.targets = ArrayFacts(), ArrayFacts()
        self.label_sources = shown.label_sources
        self.recent_predictions: dict[Any, MadePrediction] = {}
        self.stages = StageLog(channel, variables)
        self.open_folds = 0
        self.has_fits = False
        self.oversampled: set[int] = set()
        self.undersampled: set[int] = set()
        """The lengths of the tables to which a sampler added rows, and of those from which one took rows."""
        self._importances: set[tuple[int, int]] = set()
        self._unsent_statistics: dict[int, tuple[Any, dict[str, Any]]] = {}
        self._preparations, self._splits = itertools.count(), itertools.count()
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
            if is_as_recorded and fitted.table.is_whole and (response := response_of(model, fitted.table.values)):
                self.channel.send("response", fit=fitted.id, **response)

    def fit(
        self, model: Any, X: Any, y: Any, sample_weight: Any, after_chance: bool, splitter_seed: Callable[[], int]
    ) -> None:
        self._fitted.pop(model, None)
        if chosen_by := only((self.tracer.known(model) or Provenance()).sources, "prediction"):
            self.selection({source.key for source in chosen_by}, self.site().get("line", ""))
        is_tree = isinstance(model, BaseDecisionTree)
        fields = plain_models.model_fields(model) | {"is_weighted": sample_weight is not None}
        fields |= {"after_chance": after_chance, "has_own_code": has_own_code(model)}
        given = (X,) if fields["problem"] == "clustering" else (X, y)
        most_values = TABLE_VALUES if is_tree or fields["problem"] == "clustering" else _USUAL_VALUES
        if (fitted := self._new_fit(X, y, fields, given, most_values)) is None:
            self.channel.note("unrecorded", "DecisionTreeClassifier.fit" if is_tree else "fit")
            return
        self._fitted[model] = fitted
        self._recent.appendleft(fitted)
        if is_tree and fitted.table.is_whole:
            fitted.tree_fields = plain_models.tree_fields(model, y, sample_weight, splitter_seed())
        if is_tree:
            fitted.grown = plain_models.tree_digest(model)
        elif fields["problem"] != "clustering":
            self._to_ask.append((model, fitted))
        if self.has_room():
            self._note_stages(fitted, *given)
            self.fit_id(model)
        else:
            self._unrecorded = model
        self.tracer.remember(model, self._result("fit", fitted.id, fitted.label_sources))

    def fit_without_a_model(self, X: Any, y: Any, fields: dict[str, Any], given: tuple[Any, Any]) -> int | None:
        """For a function such as `polyfit`, or a fold. `given` is what the notebook itself passed."""
        if not self.has_room():
            return None
        if (
            fitted := self._new_fit(X, y, {"after_chance": self.randomness.used} | fields, given, _USUAL_VALUES)
        ) is None:
            self.channel.note("unrecorded", "fit")
            return None
        self._note_stages(fitted, *given)
        fit = self._send_fit(fitted, None)
        if not fields.get("stands_for_folds"):
            self._result("fit", fit, fitted.label_sources)
        return fit

    def repeat_result(self, fit: int) -> None:
        """An earlier fit stands for the running call, which is not recorded."""
        self._result("fit", fit, self.label_sources[Source("fit", fit)])

    def _result(self, kind: Any, event: int | None, label_sources: Sources) -> Provenance:
        """Makes a recorded event the source of what the running call returns."""
        source = Source(kind, event) if event else Source("unknown")
        self.label_sources[source] = label_sources
        self.tracer.add_result(provenance := Provenance(frozenset([source])))
        return provenance

    def _new_fit(
        self, X: Any, y: Any, own_fields: dict[str, Any], given: tuple[Any, ...], most_values: int
    ) -> _Fitted | None:
        self.has_fits = True
        if (size := np.shape(X)[0]) > MODEL_ROWS:
            self.channel.note("table-too-large", f"{size:,}")
            return None
        self.targets.remember(y, True)
        features, *labels = (self.arguments.provenance(array, position) for position, array in enumerate(given))
        fields = {
            "cell": self.channel.cell,
            **({} if "row_hints" in own_fields else self.arguments.row_fields(*given)),
            "steps": self._steps(features),
            "feature_columns": column_ids(features.sources),
            "label_columns": column_ids(union(labels)),
            "by_chance": self.randomness.used,
            "is_oversampled": size in self.oversampled,
            "is_undersampled": size in self.undersampled,
            "in_fold": self.open_folds > 0,
            "site": self.site(),
        }
        fields |= own_fields
        fields["is_oversampled"] |= any(MADE_UP in ids for ids in fields["row_hints"][:1])  # As after a later split.
        # Labels that cannot be told from the features, as in a list of lists, vouch for no column.
        of_labels = only(union(labels), "column", "filter")
        is_distinct = len(only(of_labels, "column")) == 1 or features.sources.isdisjoint(only(of_labels, "column"))
        if "kinds" not in fields:  # The notebook works out the predictions of `polyfit` from the features itself.
            of_labels, is_distinct = of_labels | features.sources, True
        table = recorded_table(X, fields["row_hints"], most_values)
        return _Fitted(table, np.array(y), of_labels if is_distinct else NOTHING, fields, {})

    def _note_stages(self, fitted: _Fitted, *given: Any) -> None:
        # The arguments of a cross-validation start with the estimator, so its tables are known by identity.
        site = {} if fitted.fields.get("stands_for_folds") else fitted.fields["site"]
        fitted.fields.update(zip(("table_from", "labels_from"), self.stages.stages_of(site, *given), strict=False))

    def _send_fit(self, fitted: _Fitted, tree: dict[str, Any] | None) -> int:
        table, fit = self._table_id(fitted.table), next(self._ids)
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

    def prediction(self, model: Any, X: Any, predicted: Any, probabilities: Any = None) -> None:
        is_recordable = len(predicted) <= MODEL_ROWS and not _is_a_grid(X) and self.has_room()
        if not is_recordable or (fit := self.fit_id(model)) is None:
            self._result("prediction", None, NOTHING)
            return
        rows, given = self.arguments.row_fields(X), self.arguments.provenance(X)
        table_id, prediction = self._table_id(recorded_table(X, rows["row_hints"], _USUAL_VALUES)), next(self._ids)
        self.predictions.remember(predicted, prediction)
        if self.tracer.rewriter.records_answers:
            classes = () if probabilities is None else model.classes_
            self.recent_predictions[prediction] = MadePrediction(len(predicted), probabilities, classes)
            if len(self.recent_predictions) > _RECENT_FITS:
                del self.recent_predictions[next(iter(self.recent_predictions))]
        site = self.site()
        self.channel.send(
            "prediction", id=prediction, fit=fit, table=table_id, labels=labels_of(predicted), site=site,
            table_from=self.stages.stages_of(site, X)[0], steps=self._steps(given),
            is_from_probabilities=probabilities is not None, feature_columns=column_ids(given.sources), **rows,
        )  # fmt: skip
        of_labels = self.label_sources.get(Source("fit", fit), NOTHING)
        self.tracer.remember(
            predicted, self._result("prediction", prediction, of_labels | only(given.sources, "filter"))
        )

    def metric(self, event: str, fields: dict[str, Any], values: list[float], *compared: Any) -> Provenance:
        """Records a library's metric. Its result also has the sources of the two arrays that it compared."""
        metric = next(self._ids)
        self.channel.send(event, id=metric, **fields)
        sides = (self.tracer.known(side) or Provenance() for side in compared)
        sources = union(sides) | {Source("metric", metric)}
        self.tracer.add_result(provenance := Provenance(sources, tuple((value, sources) for value in values)))
        return provenance

    def preparation(self, kind: str, step: Any, X: Any) -> None:
        # These only lead to remarks, so they take no room from a cell's fits.
        if next(self._preparations) < _MOST_PREPARATIONS:
            size = len(X) if isinstance(X, list) and isinstance(X[0], str) else np.shape(X)[0]
            number, rows = next(self._ids), self.arguments.row_fields(X)
            self.channel.send(
                "preparation", id=number, kind=kind, estimator=type(step).__name__, size=size,
                site=self.site(), steps=self._steps(self.arguments.provenance(X)), **rows,
                given=_first_columns(X) if type(step).__name__ == "PCA" else [],
            )  # fmt: skip
            if kind != "search":
                self.tracer.add_step(step, Source("step", number))

    def statistic(self, function: str, ids: Any, line: str) -> int:
        """Most statistics are only looked at, so one is sent only once it has reached a model."""
        number, fields = next(self._ids), {"cell": self.channel.cell, "estimator": function, "site": {"line": line}}
        self._unsent_statistics[number] = ids, fields
        return number

    def _steps(self, provenance: Provenance) -> list[Any]:
        steps: list[Any] = sorted(source.key for source in only(provenance.sources, "step"))
        for step in [step for step in steps if step in self._unsent_statistics][:_STATISTICS_OF_A_MODEL]:
            ids, fields = self._unsent_statistics.pop(step)
            if numbered := row_numbers(ids):
                rows = {"entered_with": numbered[0], "row_hints": [numbered[1].tolist()]}
                self.channel.send("preparation", id=step, kind="statistic", size=len(ids), **rows, **fields)
        return steps

    def selection(self, predictions: set[Any], line: str) -> None:
        if self.has_room():
            self.channel.send("selection", predictions=sorted(predictions), site={"line": line})

    def importances(self, model: Any, values: Any) -> None:
        fit = self.fit_id(model)
        if fit is not None and (self.channel.cell, fit) not in self._importances and self.has_room():
            self._importances.add((self.channel.cell, fit))
            self.channel.send("importances", fit=fit, values=np.ravel(values).tolist(), site=self.site())

    def _table_id(self, table: RecordedTable) -> int:
        if table.digest not in self._tables:
            self._tables[table.digest] = number = next(self._ids)
            self.channel.send("table", id=number, **table.fields())
        return self._tables[table.digest]

    def split(self, parts: list[Any]) -> None:
        has_labels = len(parts) == 4 and np.size(parts[2]) == np.shape(parts[2])[0] <= _MOST_SPLIT_ROWS
        if has_labels and next(self._splits) < _MOST_SPLITS:
            variables = self.tracer.variables_being_bound()
            self.channel.send(
                "split",
                training=labels_of(parts[2]),
                held_out=labels_of(parts[3]),
                variables=variables if len(variables) == 4 else [],
            )


def _is_a_grid(X: Any) -> bool:
    """Decision regions are drawn from tens of thousands of predictions, which describe no rows."""
    shape = np.shape(X)
    if len(shape) != 2 or shape[0] < _FEWEST_GRID_POINTS or shape[1] != 2:
        return False
    across, up = (len(np.unique(column)) for column in as_numbers(X).T)
    return min(across, up) > 2 and across * up == shape[0]


def _first_columns(X: Any) -> list[list[float]]:
    if not isinstance(X, pd.DataFrame | np.ndarray):
        return []
    return pd.DataFrame(X).iloc[:: len(X) // 200 + 1, :8].to_numpy(float).T.tolist()  # type: ignore[no-any-return]
