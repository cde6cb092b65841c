"""Ties each cross-validated score to the model that it describes."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from grader.analysis.budget import metered
from grader.analysis.models import Model
from grader.analysis.reported.evaluations import Evaluation
from grader.analysis.reported.subjects import Subjects
from grader.evidence import CrossValidation, Evidence
from grader.results import METRICS

_MOST_SEARCHED = 100


@dataclass(frozen=True)
class CrossValidated:
    event: CrossValidation
    model: Model
    """The notebook's own fit with these settings and columns. Where there is none, that of the last fold."""

    @property
    def name(self) -> str:
        return self.event.name

    @property
    def mean(self) -> float:
        return fmean(self.event.scores)


def cross_validated(subjects: Subjects, evaluations: Sequence[Evaluation]) -> list[CrossValidated]:
    """Those that the library returned, and those that the notebook works out from folds and shows."""
    evidence, models, values = subjects.evidence, subjects.models, subjects.values
    events = [event for event in evidence.cross_validations if not event.is_pooled]
    for event in metered(list(_worked_out(evidence, evaluations))[-_MOST_SEARCHED:]):
        later = (value for value in values if value.step > event.step and not value.is_typed and value.number.digits)
        mean = fmean(event.scores)
        if shown := next((value for value in later if value.could_be(mean) or value.could_be(-mean)), None):
            events.append(event.model_copy(update={"cell": shown.cell}))
    fitted: dict[str, list[Model]] = defaultdict(list)
    for fit in (fit for fit in evidence.fits if events and not fit.in_fold):
        fitted[_recipe(models[fit.id])].append(models[fit.id])
    found = []
    for event in (event for event in events if event.fit in models):
        model = models[event.fit]
        alike = fitted[_recipe(model)] if model.fit.in_fold else []
        if model.match or model.is_on_lecture_data:
            alike = [one for one in alike if _attributes(one) == _attributes(model)]
        found.append(CrossValidated(event, min(alike, key=lambda one: abs(one.fit.step - event.step), default=model)))
    return found


def _worked_out(evidence: Evidence, evaluations: Sequence[Evaluation]) -> Iterator[CrossValidation]:
    for event in evidence.cross_validations:
        if event.is_pooled:
            yield event
        if event.name == "mse" and min(event.scores) >= 0:
            for scores in (list(map(math.sqrt, event.scores)), [math.sqrt(fmean(event.scores))]):
                yield event.model_copy(update={"name": "rmse", "scores": scores})
    loops: dict[object, list[Evaluation]] = defaultdict(list)
    for evaluation in evaluations:
        fit = evaluation.model.fit
        is_a_test = evaluation.truth and evaluation.scope in ("held-out", "unknown") and evaluation.may_be_shown
        if is_a_test and (fit.in_fold or evaluation.prediction):  # Or one of many random splits.
            loops[fit.cell, fit.site, _recipe(evaluation.model)].append(evaluation)
    settings_tried = Counter(folds[0].model.fit.site for folds in loops.values())
    for folds in (folds for folds in loops.values() if folds[0].model is not folds[-1].model):
        last = folds[-1].model.fit
        if not last.in_fold and settings_tried[last.site] > 1:
            continue  # Of a sweep's many means, some would be found in the output by chance.
        for name in METRICS["regression"] if last.problem == "regression" else ("accuracy",):
            scores = [value for fold in folds if isinstance(value := fold.value(name), float) and math.isfinite(value)]
            if scores:
                yield CrossValidation(cell=last.cell, step=folds[-1].step, fit=last.id, name=name, scores=scores)


def _recipe(model: Model) -> str:
    return repr((model.fit.estimator, model.fit.settings, model.table.width, model.table.names))


def _attributes(model: Model) -> list[str] | None:
    return [attribute.name for attribute in model.data.attributes] if model.match else None
