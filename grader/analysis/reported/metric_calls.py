"""Recomputes a call of a scikit-learn metric for the model and rows that it describes."""

import math
from collections.abc import Iterator, Sequence

from grader.analysis.budget import metered
from grader.analysis.reported.call_subjects import CallSubjects, Subject
from grader.analysis.reported.confusion import Confusion, Value
from grader.analysis.reported.evaluations import Diagnosis, Evaluation, Measurement
from grader.analysis.reported.reader import ShownValue
from grader.analysis.reported.vocabulary import normalised, says
from grader.evidence import Evidence, MetricCall


def measure_calls(
    evidence: Evidence, evaluations: Sequence[Evaluation], values: Sequence[ShownValue]
) -> Iterator[Measurement]:
    subjects = CallSubjects(evidence, [one for one in evaluations if one.model.is_classifier], values)
    shown_right = set()
    for call in metered(evidence.metric_calls):
        if (subject := subjects.of(call)) is None:
            continue
        if subject.swapped and call.name == "confusion_matrix" and _has_predictions_as_rows(call, evidence):
            call = call.model_copy(update={"name": "crosstab"})  # Its axes carry their names too.
        for measurement in _measure(call, subject):
            is_a_repeat = measurement.diagnosis == "swapped" and measurement.key in shown_right
            if is_a_repeat and len(call.values) == 1 and not subjects.is_presented(call, even_bare=True):
                continue  # A demonstration of what swapping does.
            shown_right |= {measurement.key} if measurement.diagnosis == "right" else set()
            yield measurement


def _has_predictions_as_rows(call: MetricCall, evidence: Evidence) -> bool:
    """Whether a table or a chart of this matrix says so."""
    shown = (output.shown for output in evidence.outputs if output.shown and call.id in output.shown.sources.metrics)
    titles = [" ".join([table.row_title, *table.rows]) for one in shown for table in one.tables]
    charts = (chart for chart in evidence.charts if [n for row in chart.values for n in row] == call.values)
    titles += [" ".join([chart.row_title, *chart.rows]) for chart in charts]
    return any(says(normalised(title), "predicted") for title in titles)


def _measure(call: MetricCall, subject: Subject) -> Iterator[Measurement]:
    evaluation = subject.evaluation
    if subject.has_the_labels:
        evaluation = evaluation.with_truth(subject.claimed_truth)
    as_called = Confusion.of(subject.claimed_truth, evaluation.predicted)
    for name, reported, expected, detail in _values(call, subject, evaluation, as_called):
        diagnosis: Diagnosis = "right"
        if not _same(reported, expected):
            diagnosis = "other-labels" if not subject.has_the_labels else "swapped" if subject.swapped else "wrong"
        yield Measurement(
            name, reported, expected, diagnosis, call.cell, call.step, evaluation, detail,
            line=call.site.line,
        )  # fmt: skip


def _values(
    call: MetricCall, subject: Subject, evaluation: Evaluation, as_called: Confusion
) -> Iterator[tuple[str, Value, Value, str]]:
    confusion, order = evaluation.confusion, evaluation.order
    labels = [subject.recoding.get(label, label) for label in call.labels]
    if call.name == "crosstab":  # Its axes carry their names, so either way round is right.
        yield "confusion_matrix", as_called.matrix(order), confusion.matrix(order), ""
    elif call.name == "confusion_matrix":
        if set(confusion.labels) <= set(labels):
            cells = dict(zip(((a, b) for a in labels for b in labels), call.values, strict=True))
            counts = [[cells.get((true, predicted), 0) for predicted in order] for true in order]
            reported = [[int(count) if math.isfinite(count) else 0 for count in row] for row in counts]
            yield call.name, reported, confusion.matrix(order), ""
    elif call.name == "accuracy":
        yield call.name, _finite(call.values[0]), confusion.accuracy, ""
    elif call.average:
        expected = confusion.average(call.name, call.average)
        if not _divides_by_zero(confusion):
            yield call.name, _finite(call.values[0]), expected, call.average
        elif not subject.swapped:
            yield call.name, _finite(call.values[0]), _finite(call.values[0]), call.average
    else:
        by_label = dict(zip(labels, call.values, strict=False))
        if len(order) == 2 and order[-1] in by_label:
            by_label = {order[-1]: by_label[order[-1]]}
        for label, value in by_label.items():
            expected = confusion.rate(call.name, label)
            undefined = expected == 0 and _divides_by_zero(confusion) and not subject.swapped
            usual = len(order) == 2 and label == order[-1]
            yield call.name, _finite(value), _finite(value) if undefined else expected, "" if usual else label


def _divides_by_zero(confusion: Confusion) -> bool:
    """Then the result is whatever the call's `zero_division` says."""
    return len({frozenset(labels) for labels in zip(*confusion.counts, strict=True)}) > 1 or len(confusion.labels) < 2


def _finite(value: float) -> float:
    return value if math.isfinite(value) else 0.0


def _same(reported: Value, expected: Value) -> bool:
    if isinstance(reported, list) or isinstance(expected, list):
        return reported == expected
    return math.isclose(reported, expected, abs_tol=1e-9)
