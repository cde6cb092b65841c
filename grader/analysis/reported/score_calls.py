"""Ties a call of a regression or clustering metric to the model and rows that it describes, and recomputes it."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from grader.analysis.budget import metered
from grader.analysis.datasets.dataset import NEARLY_ALL, Bools, Floats
from grader.analysis.reported.evaluations import Diagnosis, Evaluation, Measurement
from grader.analysis.reported.scores import regression_score
from grader.evidence import Evidence, ScoreCall

_LOOKALIKES_TRIED = 30


def measure_score_calls(evidence: Evidence, evaluations: Sequence[Evaluation]) -> Iterator[Measurement]:
    by_prediction = {evaluation.prediction: evaluation for evaluation in evaluations if evaluation.prediction}
    for call in metered(call for call in evidence.score_calls if math.isfinite(call.value)):
        end = bisect_left(evaluations, call.step, key=lambda evaluation: evaluation.step)
        known = [by_prediction[side] for side in (call.second_from, call.first_from) if side in by_prediction]
        earlier = [*known, *reversed(evaluations[max(0, end - _LOOKALIKES_TRIED) : end])]
        fitting = [one for one in earlier if len(one.predicted) == len(call.second)]
        found = _silhouette(call, fitting) if call.name == "silhouette" else _regression(call, fitting)
        found = found or _adjusted(call, by_prediction.get(call.second_made_from or 0))
        if found and len(known) < 2:  # Two models may be compared with each other.
            yield found


def _silhouette(call: ScoreCall, candidates: list[Evaluation]) -> Measurement | None:
    """Any distance and any columns may be used, so the library's value is right if the clusters are the model's."""
    for evaluation in (one for one in candidates if one.model.fit.problem == "clustering"):
        pairs = set(zip(evaluation.predicted, call.second, strict=True))
        if len(pairs) == len(set(evaluation.predicted)) == len(set(call.second)):
            return Measurement(call.name, call.value, call.value, "right", call.cell, call.step, evaluation)
    return None


def _regression(call: ScoreCall, candidates: list[Evaluation]) -> Measurement | None:
    first, second = np.array(call.first), np.array(call.second)
    for given, other, swapped in ((second, first, False), (first, second, True)):
        for evaluation in (one for one in candidates if one.model.fit.problem == "regression"):
            for unit, predicted in enumerate(evaluation.predicted_numbers):
                if _are_equal(given, predicted).all():
                    return _judged(call, evaluation, unit, other, swapped=swapped)
    return None


def _adjusted(call: ScoreCall, evaluation: Evaluation | None) -> Measurement | None:
    """Predictions may be rounded or clipped before they are compared with their rows' true values."""
    if evaluation and len(evaluation.predicted) == len(call.first):
        for truth, predicted in evaluation.as_numbers:
            is_near = np.median(np.abs(call.second - predicted)) < truth.std() / 2
            if is_near and _are_equal(np.array(call.first), truth).all():
                return Measurement(call.name, call.value, call.value, "right", call.cell, call.step, evaluation)
    return None


def _judged(
    call: ScoreCall, evaluation: Evaluation, unit: int, claimed: Floats, *, swapped: bool
) -> Measurement | None:
    predicted = evaluation.predicted_numbers[unit]
    # For rows that are not known, the student's word is taken.
    truth = evaluation.as_numbers[unit][0] if len(evaluation.as_numbers) > unit else claimed
    has_the_labels = _are_equal(claimed, truth).mean() >= NEARLY_ALL
    if not evaluation.truth and not unit:
        evaluation = replace(evaluation, truth=list(map(repr, claimed.tolist())))
    expected = regression_score(call.name, claimed if has_the_labels else truth, predicted)
    diagnosis: Diagnosis = "right"
    # A good model's R² hardly changes with the order, so both orders are worked out here, at full precision.
    order_matters = swapped and has_the_labels and expected != regression_score(call.name, predicted, claimed)
    if order_matters or not math.isclose(call.value, expected, rel_tol=1e-4, abs_tol=1e-9):
        data = evaluation.model.match
        are_other_rows = data is not None and np.isin(claimed.round(6), data.dataset.target.distinct.round(6)).all()
        if not has_the_labels and not are_other_rows:
            return None
        diagnosis = "swapped" if has_the_labels and swapped else "other-labels"
    return Measurement(
        call.name, call.value, expected, diagnosis, call.cell, call.step, evaluation,
        line=call.site.line,
    )  # fmt: skip


def _are_equal(values: Floats, others: Floats) -> Bools:
    return np.isclose(values, others, rtol=1e-5, atol=1e-6 * np.abs(others).max())
