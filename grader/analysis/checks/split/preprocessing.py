"""Remarks on the steps before a model: fitted on its test rows, or never reaching it."""

from collections.abc import Iterator, Sequence

import numpy as np

from grader.analysis.models import Model
from grader.analysis.reported.evaluations import Evaluation, Measurement
from grader.evidence import Evidence, Prediction, Preparation
from grader.observations import Observation


def check_preprocessing(
    graded: Model, measurements: Sequence[Measurement], evidence: Evidence
) -> Iterator[Observation]:
    reported = (one.evaluation for one in measurements)
    tests = {one: evidence.predictions_by_id[one.prediction] for one in reported if one.prediction}
    for step in evidence.preparations:
        is_seen = any(_saw_its_test_rows(step, evaluation, prediction) for evaluation, prediction in tests.items())
        is_before_the_split = step.id in graded.fit.steps and step.size == graded.data.dataset.size > graded.table.size
        if is_seen or (is_before_the_split and bool(evidence.splits)):
            yield _remark("prepared-on-test-rows", step, step.kind if step.kind in ("search", "statistic") else "")
            break
    for evaluation, prediction in tests.items():
        if evaluation.model.fit.is_oversampled and any(-1 in hint for hint in prediction.row_hints[:1]):
            details = {"estimator": "fit_resample", "line": prediction.site.line}
            yield Observation("prepared-on-test-rows", prediction.cell, details, "oversampled", free=True)
            break
    scalers = [step for step in evidence.preparations if step.kind == "scaler" and step.step < graded.fit.step]
    used = {step for user in (*evidence.all_fits, *evidence.preparations) for step in user.steps}
    used |= {int(note.subject) for note in evidence.notes("step-drawn") if note.subject.isdecimal()}
    calls = {(fit.cell, fit.site) for fit in evidence.all_fits}
    used |= {step.id for step in scalers if (step.cell, step.site) in calls}  # One call fits all of a pipeline.
    is_in_sight = all(fit.feature_columns is not None for fit in evidence.all_fits) and not _is_scaled(graded)
    for_training = [step for step in scalers if step.size >= graded.table.size]
    if for_training and is_in_sight and used.isdisjoint(step.id for step in scalers):
        yield _remark("scaler-unused", for_training[-1])


def _remark(code: str, step: Preparation, variant: str = "") -> Observation:
    return Observation(code, step.cell, {"estimator": step.estimator, "line": step.site.line}, variant, free=True)


def _is_scaled(model: Model) -> bool:
    continuous = (encoding for encoding in model.data.encodings if encoding and not encoding.attribute.is_discrete)
    return any(encoding.line not in (None, (1, 0)) for encoding in continuous)


def _saw_its_test_rows(step: Preparation, test: Evaluation, prediction: Prediction) -> bool:
    fit = test.model.fit
    is_an_earlier_search = step.kind == "search" and not fit.in_fold and step.step < fit.step
    reaches_it = is_an_earlier_search or step.id in (*fit.steps, *prediction.steps)
    if test.scope != "held-out" or not reaches_it:
        return False
    if step.entered_with is not None and step.entered_with == prediction.entered_with:
        return bool(np.isin(prediction.row_hints[0], step.row_hints[0]).any())
    return step.size == test.model.data.dataset.size or step.size == len(test.predicted) != test.model.table.size
