"""Establishes which model and rows a call of a metric describes.

The same functions compare attributes, baselines and two models. Such calls have no subject, and are not judged.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from grader.analysis.reported.evaluations import Evaluation
from grader.analysis.reported.reader import ShownValue
from grader.analysis.reported.vocabulary import normalised, other_words
from grader.evidence import Evidence, MetricCall

_LOOKALIKES_TRIED = 20


@dataclass(frozen=True)
class Subject:
    evaluation: Evaluation
    claimed_truth: list[str]
    swapped: bool = False
    has_the_labels: bool = True
    """False where the call was given something else as the rows' true labels."""
    recoding: dict[str, str] = field(default_factory=dict)
    """From the labels in the call to the model's own, where the student translated its predictions."""


@dataclass(frozen=True)
class _Side:
    values: list[str]
    prediction: int | None
    name: str
    is_target: bool


class CallSubjects:
    def __init__(self, evidence: Evidence, evaluations: Sequence[Evaluation], values: Sequence[ShownValue]) -> None:
        self._evidence, self._values = evidence, values
        self._by_prediction = {evaluation.prediction: evaluation for evaluation in evaluations if evaluation.prediction}
        self._by_pattern: dict[tuple[int, ...], list[Evaluation]] = defaultdict(list)
        self._by_truth: dict[tuple[str, ...], list[Evaluation]] = defaultdict(list)
        for evaluation in evaluations:
            self._by_pattern[_pattern(evaluation.predicted)].append(evaluation)
            self._by_truth[tuple(evaluation.truth or ())].append(evaluation)

    def of(self, call: MetricCall) -> Subject | None:
        first = _Side(call.first, call.first_from, call.first_name, call.first_is_target)
        second = _Side(call.second, call.second_from, call.second_name, call.second_is_target)
        if second.prediction is not None:
            return self._by_identity(call, second, first, swapped=False)
        if first.prediction is not None:
            return self._by_identity(call, first, second, swapped=True)
        return self._by_value(call, first, second) or self._labels_against_themselves(call)

    def _by_identity(self, call: MetricCall, given: _Side, other: _Side, *, swapped: bool) -> Subject | None:
        """`given` is the very array that a model returned."""
        evaluation = self._by_prediction.get(given.prediction or 0)
        if evaluation is None or evaluation.predicted != given.values:
            return None
        if other.prediction is not None:
            source = self._by_prediction.get(other.prediction)
            is_itself = source is not None and source.model is evaluation.model and other.values == given.values
            if not is_itself or not evaluation.truth or not self.is_presented(call, even_bare=True):
                return None
            return Subject(evaluation, other.values, has_the_labels=False)
        if _is_a_feature(other, evaluation):
            return None
        if _are_the_labels(other.values, evaluation):
            return Subject(evaluation, other.values, swapped)
        if call.name == "crosstab":  # Its axes may be worded apart.
            is_recoded = _pattern(other.values) == _pattern(evaluation.truth or [])
            return Subject(evaluation, evaluation.truth or [], swapped) if is_recoded else None
        were_meant_as_labels = other.is_target or _is_the_target_column(other, evaluation)
        if self.is_presented(call, even_bare=were_meant_as_labels):
            return Subject(evaluation, other.values, swapped, has_the_labels=False)
        return None

    def _by_value(self, call: MetricCall, first: _Side, second: _Side) -> Subject | None:
        """One side equals a model's predictions, and the other its labels. A copy or a column has no identity."""
        found = []
        for given, other, swapped in ((second, first, False), (first, second, True)):
            for evaluation in _latest(self._by_pattern[_pattern(given.values)], call.step):
                is_recoded = given.values != evaluation.predicted
                recoding = dict(zip(given.values, evaluation.predicted, strict=True)) if is_recoded else {}
                claimed = [recoding.get(label, label) for label in other.values]
                if len(recoding) == 1 or _is_a_feature(given, evaluation) or _is_a_feature(other, evaluation):
                    continue
                # A perfect tree's predictions equal the labels, and a stump's equal a rule of thumb.
                was_asked_for = evaluation.prediction is not None or evaluation.scope == "unknown"
                if swapped and not (was_asked_for and not given.is_target and evaluation.truth in (None, claimed)):
                    continue
                if _are_the_labels(claimed, evaluation):
                    found.append(Subject(evaluation, claimed, swapped, recoding=recoding))
        found.sort(key=lambda subject: (subject.swapped, bool(subject.recoding), subject.evaluation.prediction is None))
        return next(iter(found), None)

    def _labels_against_themselves(self, call: MetricCall) -> Subject | None:
        """Such a call was meant for the latest predictions."""
        earlier = _latest(self._by_truth[tuple(call.first)], call.step) if call.first == call.second else []
        return Subject(earlier[0], call.first) if earlier and self.is_presented(call, even_bare=True) else None

    def is_presented(self, call: MetricCall, *, even_bare: bool) -> bool:
        """Whether the result is shown as the model's own result: under a metric's name, and no other words."""
        reports = (one.shown for one in self._evidence.outputs if one.shown and call.id in one.shown.sources.metrics)
        if any(
            one.caption is not None and not one.tables and not other_words(normalised(one.caption)) for one in reports
        ):
            return True
        shown = (value for value in self._values if value.sources and call.id in value.sources.metrics)
        labels = (value.label for value in shown if call.name != "crosstab" and value.could_be(call.values[-1]))
        plain = (label for label in labels if not label.other_words and not label.is_under_another_subject)
        return any(label.names or (even_bare and not label.heading) for label in plain)


def _pattern(labels: Sequence[str]) -> tuple[int, ...]:
    """Equal for labels that differ only in how each class is spelled."""
    codes: dict[str, int] = {}
    return tuple(codes.setdefault(label, len(codes)) for label in labels)


def _latest(evaluations: list[Evaluation], before_step: int) -> list[Evaluation]:
    end = bisect_left(evaluations, before_step, key=lambda evaluation: evaluation.step)
    return evaluations[max(0, end - _LOOKALIKES_TRIED) : end][::-1]


def _are_the_labels(values: list[str], evaluation: Evaluation) -> bool:
    """One stray label is a slip in typing the data. For rows that are not known, the student's word is taken."""
    if evaluation.truth is None or sum(a != b for a, b in zip(evaluation.truth, values, strict=True)) <= 1:
        return True
    # Two equal rows of different classes may have been taken for each other.
    return evaluation.with_truth(values).confusion == evaluation.confusion


def _is_the_target_column(side: _Side, evaluation: Evaluation) -> bool:
    data = evaluation.model.match
    return data is not None and side.name == data.dataset.target.name


def _is_a_feature(side: _Side, evaluation: Evaluation) -> bool:
    model = evaluation.model
    attributes = [attribute.name for attribute in model.match.dataset.attributes] if model.match else []
    is_a_column = side.name in (*attributes, *(model.table.names or ()))
    return is_a_column and not side.is_target and not _is_the_target_column(side, evaluation)
