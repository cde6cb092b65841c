"""A model's predictions for some rows, beside those rows' true labels where they are known."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from grader.analysis.budget import metered
from grader.analysis.datasets.dataset import Floats, Ints
from grader.analysis.datasets.labels import as_values
from grader.analysis.datasets.matching import Match, numbers
from grader.analysis.datasets.units import scale_of
from grader.analysis.models import Model
from grader.analysis.reported import scores
from grader.analysis.reported.confusion import Confusion, Value
from grader.evidence import Evidence, Fit, Prediction, Preparation
from grader.results import METRICS, Scope
from grader.text import as_number

Diagnosis = Literal[
    "right", "wrong", "typed", "swapped", "exchanged", "other-labels", "other-metric", "stale", "broadcast",
    "errors", "formula", "unsupported", "other-model", "other-clusters",
    "misprepared", "handout", "mislabelled", "unfounded", "unsure",
]  # fmt: skip
DOUBTFUL = ("unfounded", "unsure")


@dataclass(frozen=True, eq=False)
class Evaluation:
    model: Model
    step: int
    predicted: list[str]
    truth: list[str] | None
    scope: Scope
    rows: Ints | None = None
    prediction: int | None = None
    """None where the notebook never asked for these predictions as a whole."""
    is_gathered: bool = False
    """The notebook asked for them row by row."""
    _values: dict[str, Value] = field(default_factory=dict, init=False)
    readings: dict[str, list[tuple[str, float]]] = field(default_factory=dict, init=False)
    """Keeps what `readings.py` has worked out."""

    @property
    def may_be_shown(self) -> bool:
        """Whether the notebook has these predictions. Those of `polyfit` and its like, it works out by itself."""
        return bool(self.prediction) or self.is_gathered or not self.model.fit.kinds

    @property
    def can_be_scored(self) -> bool:
        return self.scope == "training" if self.model.fit.problem == "clustering" else bool(self.truth)

    @cached_property
    def confusion(self) -> Confusion:
        return Confusion.of(self.truth or [], self.predicted)

    @cached_property
    def order(self) -> list[str]:
        """The labels in the rubric's order of classes; with two, the positive one is last."""
        data = self.model.match
        labels = sorted({*self.model.fit.labels, *(self.truth or ())})
        if not data or any(label not in data.labelling.classes for label in labels):
            return labels
        classes = data.labelling.classes
        return sorted(labels, key=lambda label: (classes[label] == data.dataset.positive, classes[label]))

    @cached_property
    def library_order(self) -> list[str]:
        """The labels as scikit-learn sorts them. With two, its metrics take the last as the positive one."""
        return sorted(self.order, key=lambda label: (as_number(label) or 0, label))

    def value(self, name: str) -> Value:
        if name not in self._values:
            is_of_classes = name in METRICS["classification"]
            self._values[name] = self.confusion.value(name, self.order) if is_of_classes else self._score(name)
        return self._values[name]

    def _score(self, name: str) -> float:
        """NaN for one that does not apply."""
        fit = self.model.fit
        if name not in METRICS[fit.problem]:
            return math.nan
        if name == "silhouette":
            return scores.silhouette(self.model.X, self.model.clusters) if self.model.table.is_whole else math.nan
        if name == "inertia":
            own = fit.learned.get("inertia_")
            if not own and not self.model.table.is_whole:
                return math.nan
            return own.values[0] if own else float(scores.squared_distances(self.model.X, self.model.clusters).sum())
        return scores.regression_score(name, *self.as_numbers[0]) if self.as_numbers else math.nan

    @cached_property
    def predicted_numbers(self) -> list[Floats]:
        """A regression's predictions as it gave them, and in the target's own unit if that is another."""
        if (predicted := as_values(self.predicted)) is None:
            return []
        scale = scale_of(self.model.data.labelling.encoding) if self.model.match else None
        decoded = scale.decoded(predicted) if scale else predicted
        # The unit may have been changed before the logarithm.
        if scale and scale.curve is np.log and abs(scale.intercept) > 1e-6:
            return [predicted, replace(scale, intercept=0).decoded(predicted), decoded]
        return [predicted] if np.array_equal(decoded, predicted) else [predicted, decoded]

    @cached_property
    def as_numbers(self) -> list[tuple[Floats, Floats]]:
        """Each of those after the true values in the same unit."""
        truths = replace(self, predicted=self.truth).predicted_numbers if self.truth else []
        return list(zip(truths, self.predicted_numbers, strict=False))

    def with_truth(self, truth: list[str]) -> "Evaluation":
        return self if truth == self.truth else replace(self, truth=truth)


@dataclass(frozen=True)
class Measurement:
    """A metric that the notebook reported for a model."""

    name: str
    reported: Value
    expected: Value | None
    diagnosis: Diagnosis
    cell: int
    step: int
    evaluation: Evaluation
    detail: str = ""
    """The class or the average, where it is not the usual one."""
    other_metric: str = ""
    """The metric that it really is."""
    is_unlabelled: bool = False
    """It is shown without any word that says what it is."""
    as_shown: str = ""
    """Such as "95%", for a value that was typed."""
    line: str = ""
    is_typed: bool = False

    @property
    def key(self) -> tuple[str, str, str]:
        """Equal for a wrong measurement and the one that corrects it."""
        return self.name, repr(self.expected), self.evaluation.model.signature


def evaluations(evidence: Evidence, models: Mapping[int, Model]) -> list[Evaluation]:
    """Each model on its training rows, and each call of `predict`, in the order they happened."""
    found = [one for model in metered(models.values()) for one in _without_being_asked(model)]
    located: dict[object, Ints | None] = {}
    row_by_row: dict[Model, list[Prediction]] = defaultdict(list)
    for prediction in metered(evidence.predictions):
        model, table = models[prediction.fit], evidence.tables[prediction.table]
        data = model.match or model.in_lecture
        is_training_table = table.id == model.table.id or table.columns == model.table.columns
        # A sweep asks every model about the same rows.
        key = data, table.id, tuple(map(tuple, prediction.row_hints[:1]))
        if key not in located and not is_training_table and data and data.labelling.kind == "target":
            located[key] = _rows_of(prediction, model, data, evidence)
        evaluation = _of_prediction(prediction, model, located.get(key), is_training_table=is_training_table)
        found.append(evaluation if data or is_training_table else _with_the_splits_labels(evaluation, evidence))
        if len(prediction.labels) == 1:
            row_by_row[model].append(prediction)
    by_prediction = {evaluation.prediction: evaluation for evaluation in found}
    for singles in metered(row_by_row.values()):
        found += _gathered([by_prediction[single.id] for single in singles], evidence)
    return sorted(found, key=lambda evaluation: evaluation.step)


def is_held_out(evaluation: Evaluation, evidence: Evidence) -> bool:
    """The ids tell so even of rows that a sampler made up, or that were prepared otherwise than the training rows."""
    fit, prediction = evaluation.model.fit, evidence.predictions_by_id.get(evaluation.prediction or 0)
    if evaluation.scope != "unknown" or not prediction or not fit.entered_with:
        return evaluation.scope == "held-out"
    return prediction.entered_with == fit.entered_with and set(prediction.row_hints[0]) & set(fit.row_hints[0]) <= {-1}


def _rows_of(prediction: Prediction, model: Model, data: Match, evidence: Evidence) -> Ints | None:
    """None for rows that are not the data set's, or that were prepared otherwise than the training rows."""
    table = evidence.tables[prediction.table]
    if (rows := model.rows_by_id(prediction)) is None:
        can_be_searched = table.is_whole and data.is_recognised_by_values
        return data.locate(numbers(table), prediction.row_hints) if can_be_searched else None
    is_alike = data.holds(numbers(table), rows[table.sample or slice(None)])
    if not any(data.encodings):
        has_its_columns = prediction.feature_columns is None or not set(prediction.feature_columns).isdisjoint(
            model.fit.feature_columns or ()
        )
        return rows if has_its_columns and is_alike and not step_fitted_again(prediction, model.fit, evidence) else None
    if is_alike:
        return rows
    return data.locate(numbers(table), prediction.row_hints) if table.is_whole else None


def step_fitted_again(prediction: Prediction, fit: Fit, evidence: Evidence) -> Preparation | None:
    """A step that was fitted on the predicted rows, in place of the one that prepared the training rows."""
    steps = {step.id: step for step in evidence.preparations}
    skipped = {steps[one].estimator for one in fit.steps if one in steps and one not in prediction.steps}
    own = (steps[one] for one in prediction.steps if one in steps and one not in fit.steps)
    alike = (step for step in own if step.kind != "statistic" and step.estimator in skipped)
    return next((step for step in alike if step.size == len(prediction.labels)), None)


def _gathered(singles: list[Evaluation], evidence: Evidence) -> Iterator[Evaluation]:
    """Rows that a loop predicts one by one, as one evaluation."""
    model, step, data = singles[0].model, singles[-1].step, singles[0].model.match
    tables = (evidence.tables[evidence.predictions_by_id[single.prediction or 0].table] for single in singles)
    is_one_pass = data and data.labelling.kind == "target" and 1 < len(singles) <= data.dataset.size
    rows = data.locate(np.concatenate(list(map(numbers, tables))), []) if data and is_one_pass else None
    if data and rows is not None and len(set(rows.tolist())) == len(rows):
        predicted = [single.predicted[0] for single in singles]
        yield Evaluation(model, step, predicted, _truth_of(data, rows), _scope_of(data, rows), rows, is_gathered=True)
    elif len(known := [(single, single.truth[0]) for single in singles if single.truth]) > 1:
        predicted, truth = [single.predicted[0] for single, _ in known], [label for _, label in known]
        yield Evaluation(model, known[-1][0].step, predicted, truth, "unknown", is_gathered=True)


def _with_the_splits_labels(evaluation: Evaluation, evidence: Evidence) -> Evaluation:
    """Without a data set to find the rows in, the one split that fits tells their labels."""
    size, fit = len(evaluation.predicted), evaluation.model.fit
    fitting = [split for split in evidence.splits if split.step < evaluation.step and len(split.held_out) == size]
    own = [split for split in fitting if split.training == fit.labels]
    # A validation set may be as large as the test set.
    is_ambiguous = any(len(split.training) != len(fit.labels) for split in fitting) or size == len(fit.labels)
    is_known = own and own[-1] is fitting[-1] and evaluation.model.is_asked_for and not is_ambiguous
    return replace(evaluation, truth=own[-1].held_out, scope="held-out") if is_known else evaluation


def by_scope(model: Model, evaluations: Sequence[Evaluation]) -> dict[Scope, Evaluation]:
    """The model's largest evaluation with known labels on each kind of rows."""
    own = (one for one in evaluations if one.model is model and one.can_be_scored and len(one.predicted) > 1)
    return {one.scope: one for one in sorted(own, key=lambda one: len(one.predicted))}


def scores_of(model: Model, evaluations: Sequence[Evaluation]) -> dict[Scope, dict[str, Value]]:
    """Each metric that applies, on each kind of rows."""
    return {
        scope: {
            name: value
            for name in METRICS[model.fit.problem]
            if isinstance(value := evaluation.value(name), list) or math.isfinite(value)
        }
        for scope, evaluation in by_scope(model, evaluations).items()
    }


def held_out_accuracy(model: Model, evaluations: Sequence[Evaluation]) -> float | None:
    kept_back = by_scope(model, evaluations).get("held-out")
    return kept_back.confusion.accuracy if kept_back and model.is_classifier else None


def _without_being_asked(model: Model) -> Iterator[Evaluation]:
    """On its training rows. A function such as `polyfit` has no `predict` to call, so also on the other rows."""
    fit, data = model.fit, model.match
    is_wanted = model.is_asked_for or model.is_on_lecture_data or fit.tree
    if not is_wanted or fit.stands_for_folds or not model.training_predictions:
        return
    truth = None if fit.problem == "clustering" else fit.labels
    yield Evaluation(model, fit.step, model.training_predictions, truth, "training", data.rows if data else None)
    if data and not fit.kinds and len(others := np.setdiff1d(np.arange(data.dataset.size), data.rows)):
        everything = np.arange(data.dataset.size)
        for rows in (everything, others):
            if predicted := model.predict_rows(rows):
                yield Evaluation(model, fit.step, predicted, _truth_of(data, rows), _scope_of(data, rows), rows)


def _of_prediction(prediction: Prediction, model: Model, rows: Ints | None, *, is_training_table: bool) -> Evaluation:
    data = model.match
    unknown = Evaluation(model, prediction.step, prediction.labels, None, "unknown", None, prediction.id)
    if is_training_table:
        truth = None if model.fit.problem == "clustering" else model.fit.labels
        return replace(unknown, truth=truth, scope="training", rows=data.rows if data else None)
    if model.in_lecture and rows is not None:
        return replace(unknown, truth=_truth_of(model.in_lecture, rows))
    if not data or rows is None:
        return unknown
    return replace(unknown, truth=_truth_of(data, rows), scope=_scope_of(data, rows), rows=rows)


def _scope_of(data: Match, rows: Ints) -> Scope:
    seen = np.isin(rows, data.rows)
    return "training" if seen.all() else "mixed" if seen.any() else "held-out"


def _truth_of(data: Match, rows: Ints) -> list[str] | None:
    """The labels that the student would have for these rows. None where their way of coding does not tell."""
    dataset = data.dataset
    if dataset.problem != "classification":
        scale = scale_of(data.labelling.encoding)
        return list(map(repr, scale.encoded(dataset.target.values[rows]).tolist())) if scale else None
    label_of = {true_class: label for label, true_class in data.labelling.classes.items()}
    # A class that no training row has is taken to be coded as the others are.
    levels = dataset.target.levels
    for usual in ([level.name for level in levels], list(map(str, range(len(levels))))):
        if all(usual[true_class] == label for true_class, label in label_of.items()):
            label_of = dict(enumerate(usual))
    classes = dataset.classes[rows].tolist()
    return [label_of[true_class] for true_class in classes] if label_of.keys() >= set(classes) else None
