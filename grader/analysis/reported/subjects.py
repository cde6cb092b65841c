"""Ties a shown value to the model and rows that it describes, by its recorded sources."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

from grader.analysis.models import Model
from grader.analysis.reported.evaluations import Diagnosis, Evaluation, Measurement
from grader.analysis.reported.metric_calls import measure_calls
from grader.analysis.reported.reader import ShownValue, shown_values
from grader.analysis.reported.score_calls import measure_score_calls
from grader.evidence import Evidence, MetricCall, OtherScores, ScoreCall
from grader.notebook import Notebook
from grader.results import METRICS

_MOST_EVALUATIONS = 200

_LEAST_PER_CENT = 20


class Subjects:
    """A run's shown values, with the models and rows that they may describe."""

    def __init__(
        self, evidence: Evidence, notebook: Notebook, models: Mapping[int, Model], evaluations: Sequence[Evaluation]
    ) -> None:
        self.evidence, self.notebook, self.models, self.values = evidence, notebook, models, shown_values(evidence)
        called = [*measure_calls(evidence, evaluations, self.values), *measure_score_calls(evidence, evaluations)]
        self.called = called
        """What the libraries' metrics reported. A call also tells the labels of unknown rows."""
        vouched_for = {one.evaluation.prediction: one.evaluation for one in called if one.evaluation.scope == "unknown"}
        self.evaluations = [vouched_for.get(one.prediction, one) if one.prediction else one for one in evaluations]
        self._by_prediction = {one.prediction: one for one in self.evaluations if one.prediction}
        self._by_fit: dict[int, list[Evaluation]] = defaultdict(list)
        for evaluation in self.evaluations:
            self._by_fit[evaluation.model.fit.id].append(evaluation)
        calls: list[MetricCall | ScoreCall | OtherScores]
        calls = [*evidence.metric_calls, *evidence.score_calls, *evidence.other_scores]
        self.calls = {call.id: call for call in calls}
        self._by_step = {one.step: one.evaluation for one in called}
        self._capped = {note.cell for kind in ("evidence-capped", "unrecorded") for note in evidence.notes(kind)}

    def is_capped(self, value: ShownValue) -> bool:
        """In its cell, the model that it describes may not have been recorded."""
        return value.cell in self._capped

    def of(self, value: ShownValue) -> list[Evaluation]:
        """The different evaluations among its sources, the latest first."""
        if (sources := value.sources) is None:
            return []
        found = [self._by_prediction[one] for one in sources.predictions if one in self._by_prediction]
        if len(found) > 1 and all(len(one.predicted) == 1 for one in found):  # Rows that were predicted one by one.
            fits = {one.model.fit.id for one in found}
            found = [one for fit in fits for one in self._by_fit[fit] if one.is_gathered and len(fits) == 1] or found
        steps = (self.calls[one].step for one in sources.metrics if one in self.calls)
        found = found or [self._by_step[step] for step in steps if step in self._by_step]
        found = found or [one for fit in sources.fits for one in self._by_fit[fit] if one.step < value.step]
        return list({(one.model, one.scope, tuple(one.predicted)): one for one in found}.values())[::-1]

    def before(self, value: ShownValue) -> list[Evaluation]:
        """What a value without such sources may describe, the latest first."""
        end = bisect_left(self.evaluations, value.step, key=lambda evaluation: evaluation.step)
        earlier = self.evaluations[max(0, end - _MOST_EVALUATIONS) : end][::-1]
        return sorted(earlier, key=lambda one: not one.may_be_shown and one.model.is_classifier)

    def latest(self, value: ShownValue) -> Evaluation | None:
        """The newest model's last evaluation of several rows, if that model is asked for."""
        several = [one for one in self.before(value) if len(one.predicted) > 1]
        newest: Model | None = max(several, key=lambda one: one.step).model if several else None
        return next((one for one in several if one.model is newest and one.model.is_asked_for), None)

    def returned_as(self, value: ShownValue, *, in_percent: bool = True) -> set[str]:
        """The metrics whose calls returned this very value, or scores with this mean. Some have the name ""."""
        calls = [self.calls[one] for one in (value.sources.metrics if value.sources else ()) if one in self.calls]
        returned = [(call.name, [call.value] if isinstance(call, ScoreCall) else call.values) for call in calls]
        returned = [(name, own) for name, own in returned if own and name not in ("confusion_matrix", "crosstab")]
        if len(returned) > 1 and len({name for name, _ in returned}) == 1:
            returned.append((returned[0][0], [fmean(own[0] for _, own in returned)]))
        is_it = value.could_be if in_percent else value.number.could_be
        return {name for name, own in returned for one in own if is_it(one) or is_it(-one)}


def measurement(
    value: ShownValue, name: str, evaluation: Evaluation, diagnosis: Diagnosis, expected: float | None = None
) -> Measurement:
    number = value.number
    # A wrong share may exceed 1, as 19 / 15 does. That is not 1.27%.
    is_in_per_cent = number.is_percent or (name in METRICS["classification"] and number.value >= _LEAST_PER_CENT)
    reported = number.share if is_in_per_cent else number.value
    if diagnosis == "right" and expected is not None and math.isfinite(expected):
        # A fraction may carry a percent sign, and a share may be in per cent without one.
        reported = min((reported, number.value, number.share), key=lambda reading: abs(reading - expected))
    place = value.cell, value.step, evaluation
    return Measurement(name, reported, expected, diagnosis, *place, line=value.code, is_typed=value.is_typed)
