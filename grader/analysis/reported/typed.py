"""Judges a result that was typed in, and that no model of the run has. It may be copied from another run."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from statistics import fmean, pstdev

import numpy as np

from grader.analysis.models import Model
from grader.analysis.notebook.announcements import announces
from grader.analysis.reported.evaluations import Diagnosis, Evaluation, Measurement
from grader.analysis.reported.numbers import Number, numbers_in
from grader.analysis.reported.reader import ShownValue
from grader.analysis.reported.readings import readings
from grader.analysis.reported.subjects import Subjects, measurement
from grader.analysis.reported.vocabulary import PARAMETERS, is_one_of, models_named, normalised, pattern, says
from grader.results import METRICS

_IN_ANY_FORMULA = {0, 1, 2, 100}
_ANOTHER_START, _ANOTHER_SPLIT = 0.1, 0.5
"""How far from this run's value that of other random numbers may be, as a share of it."""
_OTHER_FOLDS = 0.03
_A_SUBMISSION = 50
_LUCK = 0.02
_LONGEST_SAVED_TEXT = 20_000


class TypedValues:
    def __init__(self, subjects: Subjects) -> None:
        self._subjects, self._notebook = subjects, subjects.notebook

    def judged(self, value: ShownValue) -> Measurement | None:
        label, earlier = value.label, self._subjects.before(value)
        named = models_named(label.line) or models_named(label.heading)
        own = [one for one in earlier if one.model.is_asked_for and is_one_of(one.model.fit, named)]
        meant = own[0] if own else None if models_named(label.line) else self._subjects.latest(value)
        if says(label.text, "cross_validation"):
            return self._cross_validated(value, meant or next(iter(earlier), None))
        name = next((name for name in label.names if meant and _applies(name, meant, earlier)), None)
        is_an_aside = value.is_in_a_sentence or label.is_under_another_subject
        if not meant or not name or is_an_aside or self._is_had(value, earlier):
            return None
        if says(label.text, "lecture") or (says(label.text, "summary") and name not in PARAMETERS):
            return None
        diagnosis = (
            self._in_a_table(value, meant, earlier) if value.table else self._in_a_line(value, name, meant, earlier)
        )
        if diagnosis == "typed" and announces(self._notebook, value.cell, "another_source"):
            diagnosis = "unsure"
        if not diagnosis or (diagnosis == "unsure" and says(normalised(value.code), "another_source")):
            return None
        expected = next((expected for _, expected in readings(name, meant)), None)
        found = replace(measurement(value, name, meant, diagnosis, expected), as_shown=value.number.text)
        return found if value.table or label.other_words else _by_what_was_tested(found, value, earlier)

    def _is_had(self, value: ShownValue, earlier: list[Evaluation]) -> bool:
        evidence = self._subjects.evidence
        known = [abs(score) for scores in evidence.other_scores for score in scores.values]
        if value.table or value.label.other_words:
            pairs = ((name, one) for name in value.label.names for one in earlier)
            known += [reading for name, one in pairs for _, reading in readings(name, one, of_any_class=True)]
        return any(map(value.number.could_be_typed_for, known))

    def _in_a_line(
        self, value: ShownValue, name: str, meant: Evaluation, earlier: list[Evaluation]
    ) -> Diagnosis | None:
        label, number, typed = value.label, value.number, set(value.sources.typed if value.sources else ())
        is_the_result = all(
            round(number.value, 9) in (own, round(own * 100, 9)) for own in typed - _IN_ANY_FORMULA or typed
        )
        if not meant.model.is_classifier:
            if label.other_words or not (is_the_result and (number.digits or number.is_precise)):
                return None
            if name in PARAMETERS and not any(number.could_be(one.value) for one in numbers_in(value.code)):
                return None  # A line may be guessed in one place, and tried in another.
            return "unsure" if self._may_be_another_run(value, name, meant, earlier) else "typed"
        if not is_the_result and not _are_its_counts(typed - _IN_ANY_FORMULA, meant):
            counts = typed - _IN_ANY_FORMULA
            return "unsure" if counts and len(meant.predicted) in (max(typed), sum(typed), sum(counts)) else None
        if label.other_words or label.heading or (number.is_whole and is_the_result):
            return "unsure"
        return "typed" if is_surely_untrue(number, label.names, meant.model, earlier) else "unsure"

    def _in_a_table(self, value: ShownValue, meant: Evaluation, earlier: list[Evaluation]) -> Diagnosis | None:
        """A row among several, or with words of its own, may record an experiment that has been deleted."""
        label, number = value.label, value.number
        if not meant.model.is_classifier or number.is_whole:
            return None
        alike = [one for one in self._subjects.values if one.table is value.table and one.label.names == label.names]
        is_its_own = sum(one.label.side == label.side for one in alike) == 1
        is_of_the_model = is_its_own and not pattern("depth").sub("", label.other_words)
        if is_impossible(number, label.names, earlier):
            return "typed" if is_of_the_model else "unsure"
        if is_of_the_model and not label.other_words:
            return "typed" if is_surely_untrue(number, label.names, meant.model, earlier) else "unsure"
        return None

    def _may_be_another_run(self, value: ShownValue, name: str, meant: Evaluation, earlier: list[Evaluation]) -> bool:
        model, number = meant.model, value.number
        was_split = bool(rows_kept_back(model)) and name in METRICS["regression"]
        if was_split and not any(one.model is model and one.scope == "held-out" for one in earlier):
            return True
        reach = _ANOTHER_SPLIT if was_split and model.fit.after_chance else _ANOTHER_START
        is_near = any(abs(number.value - own) <= reach * abs(own) for _, own in readings(name, meant))
        return not model.is_reproducible and (is_near or self._was_saved(value))

    def _was_saved(self, value: ShownValue) -> bool:
        cells = (cell for cell in self._notebook.code_cells if cell.number != value.cell)
        saved = (one for cell in cells for one in numbers_in(cell.saved.text[:_LONGEST_SAVED_TEXT]))
        return any(value.number.could_be(one.value) for one in saved)

    def _cross_validated(self, value: ShownValue, meant: Evaluation | None) -> Measurement | None:
        """Without any cross-validation in the run, the value may come from a cell that was deleted."""
        evidence, number = self._subjects.evidence, value.number
        earlier = [one for one in evidence.cross_validations if one.step < value.step]
        folds = [one.scores for one in earlier]
        if earlier and not meant:  # The notebook has no fit of its own.
            meant = Evaluation(self._subjects.models[earlier[-1].fit], earlier[-1].step, [], None, "unknown")
        known = [score for scores in folds for score in (fmean(scores), pstdev(scores), *scores)]
        if not meant or number.is_whole or self._is_had(value, []) or any(map(number.could_be, known)):
            return None
        name = value.label.names[0] if value.label.names[0] not in PARAMETERS else "score"
        if not folds:
            return measurement(value, name, meant, "unfounded") if meant.model.is_classifier else None
        may_be_other_folds = not meant.model.is_reproducible and abs(number.share - fmean(folds[-1])) <= _OTHER_FOLDS
        if may_be_other_folds or pattern("cross_validation", "summary", "best").sub("", value.label.other_words):
            return None
        return replace(measurement(value, name, meant, "typed", fmean(folds[-1])), as_shown=number.text)


def _applies(name: str, meant: Evaluation, earlier: list[Evaluation]) -> bool:
    return any(readings(name, one) for one in earlier if one.model is meant.model)


def _are_its_counts(typed: set[float], evaluation: Evaluation) -> bool:
    """Whether a formula was typed with the numbers of this confusion matrix."""
    counts = (
        [count for row in evaluation.confusion.matrix(evaluation.order) for count in row] if evaluation.truth else []
    )
    return bool(typed) and typed <= {len(evaluation.predicted), *counts, *map(sum, combinations(counts, 2))}


def _by_what_was_tested(typed: Measurement, value: ShownValue, earlier: list[Evaluation]) -> Measurement:
    """A typed score may be a leaderboard's. One for a test that the notebook never makes rests on nothing."""
    model = typed.evaluation.model
    others = [one for one in earlier if one.model is model and one.scope != "training"]
    if model.is_classifier and any(not one.truth and len(one.predicted) >= _A_SUBMISSION for one in others):
        best = max((one.confusion.accuracy for one in earlier if one.model is model and one.truth), default=1)
        if value.number.share <= best + _LUCK and value.label.side != "training":
            return replace(typed, diagnosis="unsure")
    is_untested = rows_kept_back(model) and not any(one.truth for one in others)
    is_sure = typed.name in METRICS[model.fit.problem] and not value.label.heading
    return replace(typed, diagnosis="unsupported", expected=None) if is_untested and is_sure else typed


def is_surely_untrue(number: Number, names: Sequence[str], model: Model, evaluations: Sequence[Evaluation]) -> bool:
    """Otherwise it may be copied from another random run, or from a test that was deleted."""
    is_possible = not is_impossible(number, names, evaluations)
    return not is_possible or (
        model.is_reproducible and not may_be_an_earlier_test(number, names[0], model, evaluations)
    )


def is_impossible(number: Number, names: Sequence[str], evaluations: Sequence[Evaluation]) -> bool:
    """Whether it is an accuracy that no number of right answers gives, on any rows that were used or kept back."""
    sizes = {len(one.predicted) for one in evaluations} | {rows_kept_back(one.model) for one in evaluations}
    return tuple(names) == ("accuracy",) and not any(_could_score(number, size) for size in sizes)


def may_be_an_earlier_test(number: Number, name: str, model: Model, evaluations: Sequence[Evaluation]) -> bool:
    """Rows are kept back, but the notebook no longer scores them, so their value is not known."""
    kept_back = rows_kept_back(model)
    is_scored = any(one.model is model and one.scope in ("held-out", "mixed") for one in evaluations)
    return bool(kept_back) and not is_scored and (name != "accuracy" or _could_score(number, kept_back))


def rows_kept_back(model: Model) -> int:
    return model.data.dataset.size - len(np.unique(model.data.rows)) if model.match else 0


def _could_score(number: Number, size: int) -> bool:
    nearest = round(number.share * size)
    return any(number.could_be(right / size) for right in (nearest, nearest + 1) if 0 < size >= right)
