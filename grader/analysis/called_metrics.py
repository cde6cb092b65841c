"""Ties each call of a scikit-learn metric to the tree and rows it describes, and recomputes it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from grader.analysis.confusion import Confusion, Value
from grader.analysis.evaluations import Diagnosis, Evaluation, Measurement
from grader.evidence import MetricCall


@dataclass(frozen=True)
class Tie:
    evaluation: Evaluation
    claimed_truth: list[str]
    swapped: bool
    recoding: dict[str, str]
    """From the labels in the call to the model's own, where the student translated its predictions."""


def tie(call: MetricCall, evaluations: Sequence[Evaluation]) -> Tie | None:
    earlier = [it for it in reversed(evaluations) if it.step < call.step and len(it.predicted) == len(call.first)]
    sides = ((call.second_from, call.second, call.first, False), (call.first_from, call.first, call.second, True))
    for source, given, other, swapped in sides:
        if source is not None:
            same_array = (it for it in earlier if it.prediction == source and it.predicted == given)
            return next((Tie(it, other, swapped, {}) for it in same_array), None)
    found = []
    for evaluation in earlier:
        for _, given, other, swapped in sides:
            if (recoding := _recoding(given, evaluation.predicted)) is not None:
                found.append(Tie(evaluation, [recoding.get(it, it) for it in other], swapped, recoding))
    # A perfect tree's predictions equal the labels, so the first argument can look like a prediction by chance.
    plausible = [it for it in found if not it.swapped or it.evaluation.truth in (None, it.claimed_truth)]
    return min(
        plausible, key=lambda it: (it.swapped, bool(it.recoding), it.evaluation.prediction is None), default=None
    )


def _recoding(given: list[str], predicted: list[str]) -> dict[str, str] | None:
    if given == predicted:
        return {}
    recoding = dict(zip(given, predicted, strict=True))
    one_to_one = len(set(recoding.values())) == len(recoding) > 1
    return recoding if one_to_one and [recoding[label] for label in given] == predicted else None


def measure(call: MetricCall, tied: Tie) -> Iterator[Measurement]:
    known = tied.evaluation.truth
    differences = sum(a != b for a, b in zip(known, tied.claimed_truth, strict=True)) if known else 0
    # One stray label is a slip in typing the data, not a comparison with the wrong rows.
    evaluation = tied.evaluation if differences > 1 else tied.evaluation.with_truth(tied.claimed_truth)
    as_called = Confusion.of(tied.claimed_truth, evaluation.predicted)
    for name, reported, expected, detail in _values(call, tied, evaluation, as_called):
        diagnosis: Diagnosis = "right"
        if not _same(reported, expected):
            diagnosis = "swapped" if tied.swapped and differences <= 1 else "wrong"
        yield Measurement(name, reported, expected, diagnosis, call.cell, call.step, evaluation, detail)


def _values(
    call: MetricCall, tied: Tie, evaluation: Evaluation, as_called: Confusion
) -> Iterator[tuple[str, Value, Value, str]]:
    confusion, order = evaluation.confusion, evaluation.order
    labels = [tied.recoding.get(label, label) for label in call.labels]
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
        elif not tied.swapped:
            yield call.name, _finite(call.values[0]), _finite(call.values[0]), call.average
    else:
        by_label = dict(zip(labels, call.values, strict=False))
        if len(order) == 2 and order[-1] in by_label:
            by_label = {order[-1]: by_label[order[-1]]}
        for label, value in by_label.items():
            expected = confusion.rate(call.name, label)
            undefined = expected == 0 and _divides_by_zero(confusion) and not tied.swapped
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
