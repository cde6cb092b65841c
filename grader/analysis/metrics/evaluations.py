"""A model's predictions for some rows, beside those rows' true labels where they are known."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from grader.analysis.budget import metered
from grader.analysis.data.dataset import Ints
from grader.analysis.data.matching import numbers
from grader.analysis.metrics.confusion import RATES, Confusion, Value
from grader.analysis.models import Model
from grader.evidence import Evidence, Prediction, Table
from grader.results import Scope

Diagnosis = Literal[
    "right", "wrong", "typed", "swapped", "exchanged", "other-labels", "other-metric", "stale", "broadcast",
    "errors", "misprepared", "handout", "mislabelled", "unfounded", "unsure",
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
    variables: tuple[str, ...] = ()
    """The notebook's names for the model when it asked."""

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

    def value(self, name: str) -> Value:
        if name not in self._values:
            self._values[name] = self.confusion.value(name, self.order)
        return self._values[name]

    @cached_property
    def _values(self) -> dict[str, Value]:
        return {}

    def readings(self, name: str) -> list[float]:
        """Every figure that can go by the metric's name: for each class, and averaged."""
        if name not in RATES:
            return [self.confusion.accuracy]
        averages = [self.confusion.average(name, kind) for kind in ("macro", "weighted")]
        return [*(self.confusion.rate(name, label) for label in self.order), *averages]

    def with_truth(self, truth: list[str]) -> "Evaluation":
        return self if truth == self.truth else replace(self, truth=truth)


@dataclass(frozen=True)
class Measurement:
    """A metric that the notebook reported for a tree."""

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
    as_shown: str = ""
    """Such as "95%", for a figure that was printed."""
    line: str = ""
    mend: str = ""


def evaluations(evidence: Evidence, models: dict[int, Model]) -> list[Evaluation]:
    """Each model on its training rows, and each call of `predict`, in the order they happened."""
    found = [_on_training_rows(model) for model in metered(models.values()) if model.training_predictions]
    tables = evidence.tables
    row_by_row: dict[Model, list[Evaluation]] = defaultdict(list)
    for prediction in metered(evidence.predictions):
        found.append(_of_prediction(prediction, tables[prediction.table], models[prediction.fit]))
        if len(prediction.labels) == 1:
            row_by_row[found[-1].model].append(found[-1])
    for model, singles in row_by_row.items():
        known = [single for single in singles if single.truth]
        if len(known) > 1:
            predicted, truth = (
                [single.predicted[0] for single in known],
                [single.truth[0] for single in known if single.truth],
            )
            found.append(Evaluation(model, known[-1].step, predicted, truth, "unknown"))
    return sorted(found, key=lambda evaluation: evaluation.step)


def by_scope(model: Model, evaluations: Sequence[Evaluation]) -> dict[Scope, Evaluation]:
    """The model's largest evaluation with known labels on each kind of rows."""
    own = (
        evaluation
        for evaluation in evaluations
        if evaluation.model is model and evaluation.truth and len(evaluation.predicted) > 1
    )
    return {
        evaluation.scope: evaluation for evaluation in sorted(own, key=lambda evaluation: len(evaluation.predicted))
    }


def held_out_accuracy(model: Model, evaluations: Sequence[Evaluation]) -> float | None:
    kept_back = by_scope(model, evaluations).get("held-out")
    return kept_back.confusion.accuracy if kept_back and model.is_classifier else None


def _on_training_rows(model: Model) -> Evaluation:
    rows = model.match.rows if model.match else None
    return Evaluation(model, model.fit.step, model.training_predictions, model.fit.labels, "training", rows)


def _of_prediction(prediction: Prediction, table: Table, model: Model) -> Evaluation:
    data = model.match
    unknown = Evaluation(
        model, prediction.step, prediction.labels, None, "unknown", None, prediction.id, tuple(prediction.variables)
    )
    if table.id == model.table.id or table.columns == model.table.columns:
        return replace(unknown, truth=model.fit.labels, scope="training", rows=data.rows if data else None)
    if not data or data.labelling.kind != "target":
        return unknown
    rows = data.locate(numbers(table), prediction.row_hints)
    label_of = {true_class: label for label, true_class in data.labelling.classes.items()}
    if rows is None or any(true_class not in label_of for true_class in data.dataset.classes[rows]):
        return unknown
    seen = np.isin(rows, data.rows)
    scope: Scope = "training" if seen.all() else "mixed" if seen.any() else "held-out"
    return replace(
        unknown, truth=[label_of[true_class] for true_class in data.dataset.classes[rows]], scope=scope, rows=rows
    )
