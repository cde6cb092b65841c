"""The figures that libraries returned, and their means. Printing one of them again is not work by hand."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import cast

from grader.analysis.reported.confusion import RATES
from grader.analysis.reported.evaluations import Evaluation
from grader.analysis.reported.printed_text import Shown
from grader.evidence import Evidence

UNNAMED = ""
TAKEN_FOR_ACCURACY = ("r2", "auc")
_SLACK = 0.01


class ReturnedFigures:
    def __init__(self, evidence: Evidence, evaluations: Sequence[Evaluation]) -> None:
        self._first_steps: dict[str, dict[float, int]] = defaultdict(dict)
        for name, step, value in (*_returned(evidence), *_means_over_own_folds(evaluations)):
            if math.isfinite(value):
                self._first_steps[name][value] = min(step, self._first_steps[name].get(value, step))
        self._ascending = {name: sorted(values) for name, values in self._first_steps.items()}
        self.matrices = {tuple(call.values) for call in evidence.metric_calls if call.name == "confusion_matrix"}

    def near(self, name: str, number: Shown, before_step: int) -> Iterator[float]:
        """Every value that the number could be a rounding of, among a few others."""
        values = self._ascending.get(name, [])
        for scale in (1, 100):
            middle, reach = number.value / scale, 10.0**-number.digits / scale + _SLACK
            close = values[bisect_left(values, middle - reach) : bisect_right(values, middle + reach)]
            yield from (value for value in close if self._first_steps[name][value] < before_step)


def _returned(evidence: Evidence) -> Iterator[tuple[str, int, float]]:
    by_cell = defaultdict(list)
    for call in evidence.metric_calls:
        if call.name in ("accuracy", *RATES):
            yield from ((call.name, call.step, value) for value in call.values)
            by_cell[call.cell, call.name].append(call)
    for calls in (calls for calls in by_cell.values() if len(calls) > 2):
        values = [call.values[0] for call in calls]
        yield from ((UNNAMED, calls[0].step, fmean(part)) for part in (values, values[::2], values[1::2]))
    for scores in evidence.other_scores:
        yield from ((scores.name, scores.step, abs(value)) for value in scores.values)


def _means_over_own_folds(evaluations: Sequence[Evaluation]) -> Iterator[tuple[str, int, float]]:
    by_cell = defaultdict(list)
    for evaluation in evaluations:
        if evaluation.prediction and evaluation.truth and evaluation.model.is_classifier:
            by_cell[evaluation.model.fit.cell, evaluation.scope].append(evaluation)
    for folds in (folds for folds in by_cell.values() if len({fold.model for fold in folds}) > 1):
        for name in ("accuracy", *RATES):
            yield UNNAMED, folds[0].step, fmean(cast(float, fold.value(name)) for fold in folds)
