"""The report's account of the tree's predictions, on each kind of rows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from grader.analysis.data.dataset import Attribute
from grader.analysis.metrics.confusion import Matrix, Value
from grader.analysis.metrics.evaluations import Evaluation, Measurement, Scope, by_scope
from grader.families.tree.model import TreeModel
from grader.families.tree.outline import class_labels
from grader.families.tree.references import Reference
from grader.families.tree.run import Run
from grader.results import METRIC_NAMES
from grader.text import number_text
from grader.words import Words

_MOST_ROWS = 10
_MOST_COLUMNS = 8
_MOST_REPORTS = 4


@dataclass(frozen=True)
class MetricRow:
    name: str
    reported: Measurement | None
    expected: Value | None
    reference: Value | None


@dataclass(frozen=True)
class Performance:
    scope: Scope
    size: int
    classes: list[str]
    matrix: Matrix
    metrics: list[MetricRow]
    error_count: int
    error_headers: list[str]
    errors: list[list[str]]


def performances(model: TreeModel, run: Run, reference: Reference | None, words: Words) -> list[Performance]:
    if not model.is_valid_for_task or not model.tree.classes:
        return []
    labels = {label: words.of(text) for label, text in class_labels(model).items()}
    columns = [*model.data.attributes[:_MOST_COLUMNS], model.data.dataset.target]
    headers = [words.say("misclassified.index"), *(words.of(it.label) for it in columns)]
    headers.append(words.say("misclassified.predicted"))
    evaluations, sections = by_scope(model, run.evaluations), []
    for scope in ("held-out", "training", "mixed", "unknown"):
        measured = [
            it
            for it in run.measurements
            if it.evaluation.scope == scope and model.is_same_model_as(it.evaluation.model)
        ]
        evaluation = evaluations.get(scope) or next((it.evaluation for it in measured if it.evaluation.truth), None)
        if evaluation is None or not (measured or scope in ("held-out", "training")):
            continue
        theirs = reference.metrics.get(scope, {}) if reference else {}
        wrong = np.flatnonzero(np.array(evaluation.truth) != np.array(evaluation.predicted))
        rows = [] if evaluation.rows is None else sorted((int(evaluation.rows[at]), at) for at in wrong)[:_MOST_ROWS]
        errors = [
            [str(row), *(_value_text(it, row, words) for it in columns), labels.get(evaluation.predicted[at], "?")]
            for row, at in rows
        ]
        classes = [labels.get(label, label) for label in evaluation.order]
        matrix, metrics = (
            evaluation.confusion.matrix(evaluation.order),
            list(_metric_rows(evaluation, measured, theirs)),
        )
        sections.append(
            Performance(scope, len(evaluation.predicted), classes, matrix, metrics, len(wrong), headers, errors)
        )
    return sections


def _metric_rows(evaluation: Evaluation, measured: list[Measurement], theirs: dict[str, Value]) -> Iterator[MetricRow]:
    for name in METRIC_NAMES:
        reports = list({repr((it.reported, it.detail)): it for it in measured if it.name == name}.values())
        for report in reports[-_MOST_REPORTS:]:
            yield MetricRow(name, report, report.expected, None if report.detail else theirs.get(name))
        if not reports and name != "confusion_matrix":
            yield MetricRow(name, None, evaluation.value(name), theirs.get(name))


def _value_text(attribute: Attribute, row: int, words: Words) -> str:
    value = attribute.values[row]
    if np.isnan(value):
        return "—"
    return words.of(attribute.levels[int(value)].label) if attribute.levels else number_text(value)
