"""What a report shows of a model's predictions, on each kind of rows."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from grader.analysis.datasets.dataset import Attribute
from grader.analysis.models import Model
from grader.analysis.reported.confusion import Value
from grader.analysis.reported.cross_validated import CrossValidated
from grader.analysis.reported.evaluations import DOUBTFUL, Evaluation, Measurement, by_scope
from grader.analysis.reported.saved_values import SavedValues
from grader.observations import Observation
from grader.results import METRICS, Scope
from grader.text import Text, in_every_language, number_text, value_text
from grader.views import MetricRow, Misclassified, Performance

_OUTCOMES: dict[str, Any] = {"right": "right"} | dict.fromkeys(DOUBTFUL, "unsure")
_MOST_ROWS = 10
_MOST_COLUMNS = 8
_MOST_REPORTS = 4
_MOST_SECTIONS = 2
"""For each kind of rows: a test and a validation set, but not every fold."""


def performances(
    model: Model,
    evaluations: Sequence[Evaluation],
    measurements: Sequence[Measurement],
    reference: Mapping[Scope, Mapping[str, Value]],
    saved: SavedValues,
    costly: Sequence[Observation],
) -> list[Performance]:
    """Training and held-out rows are always shown. Other rows are shown only where the student reported on them."""
    if not model.is_valid_for_task or model.fit.problem != model.data.dataset.problem:
        return []
    largest, sections = by_scope(model, evaluations), []
    own = [measurement for measurement in measurements if model.is_same_model_as(measurement.evaluation.model)]
    own = [measurement for measurement in own if measurement.diagnosis != "misprepared"]
    for scope in ("held-out", "training", "mixed", "unknown"):
        # A table of metrics stands beside the matrix of the very rows that it describes.
        by_rows: dict[object, tuple[Evaluation, list[Measurement]]] = {}
        if scope in ("held-out", "training") and scope in largest:
            by_rows[_rows_of(largest[scope])] = largest[scope], []
        for measurement in (one for one in own if one.evaluation.scope == scope and one.evaluation.can_be_scored):
            evaluation = measurement.evaluation
            by_rows.setdefault(_rows_of(evaluation), (evaluation, []))[1].append(measurement)
        for position, (evaluation, measured) in enumerate(list(by_rows.values())[:_MOST_SECTIONS]):
            theirs = {} if position else reference.get(scope, {})
            rows = list(_metric_rows(evaluation, _each_once(measured), theirs, saved, costly))
            sections.append(_performance(model, evaluation, rows))
    return sections


def cross_validations(model: Model, found: Sequence[CrossValidated]) -> list[Performance]:
    latest = {
        one.name: one
        for one in found
        if one.model is model and one.name in METRICS[model.fit.problem] and one.event.scores[1:]
    }
    rows = [
        MetricRow(name=one.name, expected=one.mean, reported=one.mean, outcome="right", cell=one.event.cell)
        for one in latest.values()
    ]
    folds = max((len(one.event.scores) for one in latest.values()), default=0)
    return [Performance(scope="cross-validated", size=folds, metrics=rows)] if rows and model.is_valid_for_task else []


def _rows_of(evaluation: Evaluation) -> object:
    if evaluation.model.is_classifier:
        return frozenset(evaluation.confusion.counts.items())
    return len(evaluation.predicted)


def _performance(model: Model, evaluation: Evaluation, metrics: list[MetricRow]) -> Performance:
    if not model.is_classifier:
        return Performance(scope=evaluation.scope, size=len(evaluation.predicted), metrics=metrics)
    labels = model.class_labels
    columns = [*model.data.attributes[:_MOST_COLUMNS], model.data.dataset.target]
    wrong = np.flatnonzero(np.array(evaluation.truth) != np.array(evaluation.predicted))
    located = [] if evaluation.rows is None else sorted((int(evaluation.rows[at]), at) for at in wrong)
    errors = [
        Misclassified(
            index=row,
            values=[_value_in(column, row) for column in columns],
            predicted=labels.get(evaluation.predicted[at], in_every_language("?")),
        )
        for row, at in located[:_MOST_ROWS]
    ]
    return Performance(
        scope=evaluation.scope,
        size=len(evaluation.predicted),
        classes=[labels.get(label, in_every_language(label)) for label in evaluation.order],
        matrix=evaluation.confusion.matrix(evaluation.order),
        metrics=metrics,
        error_count=len(wrong),
        error_columns=[column.label for column in columns],
        errors=errors,
    )


def _each_once(measured: list[Measurement]) -> list[Measurement]:
    """A call, its printed result and a correction further down are one figure, and the last of them stands for it."""
    last: dict[tuple[str, str, str], Measurement] = {}
    for one in sorted(measured, key=lambda one: (one.cell, one.diagnosis != "right", one.step)):
        if one.other_metric:  # What was computed rightly is shown under another name.
            last = {key: own for key, own in last.items() if (own.name, own.diagnosis) != (one.other_metric, "right")}
        last[one.name, one.detail, value_text(one.reported if one.expected is None else one.expected)] = one
    return list(last.values())


def _metric_rows(
    evaluation: Evaluation,
    measured: list[Measurement],
    reference: Mapping[str, Value],
    saved: SavedValues,
    costly: Sequence[Observation],
) -> Iterator[MetricRow]:
    usual = METRICS[evaluation.model.fit.problem]
    for name in dict.fromkeys([*usual, *(report.name for report in measured)]):
        reports = [report for report in measured if report.name == name]
        for report in reports[-_MOST_REPORTS:]:
            is_charged = report.diagnosis == "right" and any(_is_about(found, report) for found in costly)
            yield MetricRow(
                name=name,
                expected=report.expected,
                reference=None if report.detail else reference.get(name),
                reported=report.reported,
                part=evaluation.model.part_with(name, report.expected)
                if isinstance(report.expected, float) and name in evaluation.model.parameters
                else None,
                saved=saved.in_place_of(report.reported, report.cell),
                detail=report.detail,
                outcome="faulted" if is_charged else _OUTCOMES.get(report.diagnosis, "wrong"),
                cell=report.cell,
            )
        if not reports and isinstance(value := evaluation.value(name), float) and math.isfinite(value):
            yield MetricRow(name=name, expected=value, reference=reference.get(name))


def _is_about(found: Observation, report: Measurement) -> bool:
    """A value that is worked out rightly can still cost points: for its rows, its label or its names."""
    if found.variant in ("axes", "matrix"):
        return report.name == "confusion_matrix"
    is_of_any_metric = found.code == "test-rows-seen" or found.variant == "report"
    is_its_own = is_of_any_metric or (found.code == "metric-wrong" and found.subject == report.name)
    return is_its_own and report.cell == (found.seen_in or found.cell)


def _value_in(attribute: Attribute, row: int) -> Text:
    value = attribute.values[row]
    if np.isnan(value):
        return in_every_language("—")
    return attribute.levels[int(value)].label if attribute.levels else in_every_language(number_text(value))
