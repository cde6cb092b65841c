"""The one judge of shown values, for every kind of model. The sources say what a value describes, and the label what
it claims to be. It is called wrong only when it can be nothing else.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from grader.analysis.budget import metered
from grader.analysis.notebook.announcements import announces
from grader.analysis.reported import slips
from grader.analysis.reported.evaluations import Diagnosis, Evaluation, Measurement
from grader.analysis.reported.matrices import shown_matrices
from grader.analysis.reported.reader import ShownValue
from grader.analysis.reported.readings import TAKEN_FOR, readings
from grader.analysis.reported.subjects import Subjects, measurement
from grader.analysis.reported.typed import TypedValues
from grader.analysis.reported.vocabulary import COUNTS, PARAMETERS, is_one_of, models_named, quantities_in, says
from grader.analysis.task import Task
from grader.results import METRICS

_F1_FROM_ROUNDED_RATES = 0.006
_PLAIN_CONSTANTS = (0.5,)
_NEGLIGIBLE = 1e-6
_ERRORS = (("mse",), ("rmse",), ("mae",))


class Judge:
    def __init__(self, subjects: Subjects, task: Task | None) -> None:
        self._subjects, self._values, self._task, self._typed = subjects, subjects.values, task, TypedValues(subjects)
        self._right = {(one.name, one.evaluation.model) for one in subjects.called if one.diagnosis == "right"}

    def measurements(self) -> list[Measurement]:
        """Every metric that is reported, by a call or as a shown value. With a task, only a possible answer's."""
        unique = {}
        for one in sorted([*self._subjects.called, *self._shown()], key=lambda measurement: measurement.step):
            model, rows = one.evaluation.model, one.evaluation.scope
            if model.fit.own and one.diagnosis != "right":
                continue  # No recorded source ties a value to such a fit, so it may describe something else.
            if not self._task or (model.could_be_the_answer and model.fit.problem == self._task.dataset.problem):
                unique[one.cell, one.name, one.detail, one.other_metric, repr(one.reported), model, rows] = one
        return list(unique.values())

    def _shown(self) -> Iterator[Measurement]:
        numbers = [value for value in self._values if not {*COUNTS, "confusion_matrix"}.intersection(value.label.names)]
        judged = [(value, found) for value in metered(numbers) if (found := self._judged(value))]
        # One right number settles its label, as in "0.95 (19 of 20)". Beside it, the lecture's is a comparison.
        wrong = {value for value, found in judged if found.diagnosis != "right"}
        settled = {value.follows or value for value, found in judged if found.diagnosis == "right"}
        settled |= {
            value.follows or value for value in numbers if value not in wrong and self._subjects.returned_as(value)
        }
        shown_right = {(found.cell, found.name) for _, found in judged if found.diagnosis == "right"}
        shown_right |= {(found.cell, found.name) for found in self._subjects.called if found.evaluation.model.match}
        for value, found in judged:
            is_an_aside = found.name not in PARAMETERS and (value.follows or value) in settled
            is_compared = found.diagnosis == "stale" and (found.cell, found.name) in shown_right
            if found.diagnosis == "right" or not (
                is_an_aside or (is_compared and not self._names_the_assignment(value))
            ):
                yield found
        yield from shown_matrices(self._subjects, self._task)

    def _judged(self, value: ShownValue) -> Measurement | None:
        label, subjects = value.label, self._subjects
        if label.names_another_quantity or not (label.names or value.is_computed) or subjects.is_capped(value):
            return None
        meant = subjects.of(value)
        if found := self._as_a_hundredfold_error(value, meant):
            return found
        if found := self._of_another_model(value, meant):
            return found
        if returned := subjects.returned_as(value):
            return self._under_its_name(value, returned, meant)
        if found := self._as_right(value, meant or (subjects.before(value) if label.names else [])):
            self._right.add((found.name, found.evaluation.model))
            return found
        if not label.names or (value.number.is_whole and (label.names[0] in PARAMETERS or label.other_words)):
            return None
        if value.is_typed:
            return self._typed.judged(value)
        if value.is_computed:
            return self._as_wrong(value, meant) if meant and meant[0].model.is_asked_for else None
        is_unexplained = value.sources is None and not label.other_words and not label.is_under_another_subject
        latest = subjects.latest(value) if is_unexplained and not says(label.text, "summary") else None
        is_a_rate = latest and latest.model.is_classifier and label.names[0] in METRICS["classification"]
        return measurement(value, label.names[0], latest, "unsure") if latest and is_a_rate else None

    def _as_a_hundredfold_error(self, value: ShownValue, meant: list[Evaluation]) -> Measurement | None:
        """An error has the target's unit, so it is no share that could be given in per cent."""
        label = value.label
        if len(meant) != 1 or label.names not in _ERRORS or label.other_words or "%" in label.line or not value.exact:
            return None
        rights = [right for _, right in readings(label.names[0], meant[0])]
        if rights and math.isclose(value.exact, 100 * rights[0]) and not any(map(value.number.could_be, rights[1:])):
            return measurement(value, label.names[0], meant[0], "formula", rights[0])
        return None

    def _was_also_right(self, name: str, evaluation: Evaluation) -> bool:
        return (name, evaluation.model) in self._right

    def _as_right(self, value: ShownValue, candidates: Sequence[Evaluation]) -> Measurement | None:
        label, sources = value.label, value.sources
        is_plain = sources is not None and not sources.is_partial and not sources.uses_other_data
        is_a_summary = not value.is_computed and says(label.text, "summary", "cross_validation")
        if is_a_summary and label.names[0] not in PARAMETERS:
            return None
        for evaluation in (one for one in candidates if one.model.is_asked_for and not one.model.is_on_lecture_data):
            names = label.names
            if not names and not value.number.is_whole and (is_plain or value.number.is_precise):
                usual = METRICS[evaluation.model.fit.problem]
                names = tuple(sorted(usual, key=lambda name: self._was_also_right(name, evaluation)))
            # Two classes have a usual positive one, so another reading needs a word that announces it.
            is_announced = bool(label.names) and (bool(label.other_words) or self._counts[value.cell, names] > 1)
            for name in names:
                for detail, expected in readings(name, evaluation, of_any_class=is_announced):
                    is_close = name == "f1" and abs(value.number.share - expected) < _F1_FROM_ROUNDED_RATES
                    if value.could_be(expected) or (is_close and bool(label.names)):
                        found = measurement(value, name, evaluation, "right", expected)
                        return replace(found, detail=detail, is_unlabelled=not label.names and not label.other_words)
        return None

    @cached_property
    def _counts(self) -> dict[tuple[int, tuple[str, ...]], int]:
        """How often a cell uses each label, as a loop over the classes does."""
        counts: dict[tuple[int, tuple[str, ...]], int] = defaultdict(int)
        for value in self._values:
            counts[value.cell, value.label.names] += 1
        return counts

    def _under_its_name(self, value: ShownValue, returned: set[str], meant: list[Evaluation]) -> Measurement | None:
        """A library's result is judged at its call. Only its label can be wrong here."""
        label, names = value.label, value.label.names
        evaluation = meant[0] if meant else self._subjects.latest(value)
        if evaluation and returned == {"silhouette"} == set(names) and not meant:
            return self._of_other_groups(value, evaluation)
        if not names or returned & {"", *names} or len(returned) > 1 or not evaluation:
            return None
        name, [other] = names[0], returned
        is_known = name in METRICS[self._task.dataset.problem if self._task else evaluation.model.fit.problem]
        has_a_subject = (meant or other in ("auc", "r2")) and evaluation.model.is_asked_for
        if not is_known or not has_a_subject or label.is_under_another_subject:
            return None
        is_announced = bool(label.other_words)
        rights = (right for one in meant for _, right in readings(name, one, of_any_class=is_announced))
        if any(map(value.number.could_be, rights)):
            return None  # Two metrics can round to one value, and the weighted recall is the accuracy.
        is_also_named = any(other in own for own, _, _ in quantities_in(f"{label.heading} {label.line}"))
        if is_also_named or says(label.other_words, "function_of"):
            return None
        expected = next((expected for _, expected in readings(name, evaluation)), None) if meant else None
        is_a_translation = (name, other) == ("precision", "accuracy") and "precision" in label.text  # Both are 精度.
        found = measurement(value, name, evaluation, "mislabelled" if is_a_translation else "other-metric", expected)
        return replace(found, other_metric="" if is_a_translation else other)

    def _of_other_groups(self, value: ShownValue, evaluation: Evaluation) -> Measurement | None:
        """The notebook's only silhouette is not of any model's clusters. Beside theirs, it would be a comparison."""
        calls = [call for call in self._subjects.evidence.score_calls if call.name == "silhouette"]
        is_the_only_one = len(calls) == 1 and len(calls[0].second) == len(evaluation.predicted)
        has_noise = any("-1" in one.predicted for one in self._subjects.before(value))
        right = readings("silhouette", evaluation)
        if not is_the_only_one or has_noise or value.label.other_words or value.label.heading or not right:
            return None
        return measurement(value, "silhouette", evaluation, "other-clusters", right[0][1])

    def _of_another_model(self, value: ShownValue, meant: list[Evaluation]) -> Measurement | None:
        """A variable may still hold the value of the lecture's model, or of another than its label names."""
        label, models, notebook = value.label, {one.model for one in meant}, self._subjects.notebook
        if not self._task or not label.names or len(models) != 1:
            return None
        [model], earlier = models, [one for one in self._subjects.before(value) if one.model.could_be_the_answer]
        diagnosis: Diagnosis = "stale"
        if model.is_on_lecture_data:
            is_plain = not (label.other_words or label.heading or announces(notebook, value.cell, "lecture"))
            is_left_over = is_plain and all(model.fit.step < one.model.fit.step for one in earlier)
            is_scored = meant[0].truth or not model.is_classifier
            own = earlier if is_scored and (is_left_over or self._names_the_assignment(value)) else []
        else:
            named = models_named(label.line)
            is_another = len(named) == 1 and not is_one_of(model.fit, named) and not label.other_words
            own = [one for one in earlier if is_another and one.prediction and is_one_of(one.model.fit, named)]
            diagnosis = "other-model"
        own = [one for one in own if readings(label.names[0], one)]
        if not own or self._as_right(value, own):
            return None
        return measurement(value, label.names[0], own[0], diagnosis, readings(label.names[0], own[0])[0][1])

    def _names_the_assignment(self, value: ShownValue) -> bool:
        task, label = self._task, value.label
        text = label.text if label.other_words else label.heading
        if not task or says(text, "lecture") or (task.lecture and task.lecture.target.mention_in(text)):
            return False
        return task.without_its_name(text) != text or says(text, "assignment") or task.dataset.target.is_named_in(text)

    def _as_wrong(self, value: ShownValue, meant: list[Evaluation]) -> Measurement | None:
        """For a computed value that is no reading of its label."""
        label, sources, evaluation = value.label, value.sources, meant[0]
        name = next((name for name in label.names if any(readings(name, one) for one in meant)), None)
        if sources is None or len({one.model for one in meant}) > 1 or evaluation.model.is_on_lecture_data:
            return None
        is_a_rate = evaluation.model.is_classifier and label.names[0] in METRICS["classification"]
        if name is None:
            is_plain = is_a_rate and self._is_a_plain_formula(value, meant) and not label.other_words
            return measurement(value, label.names[0], evaluation, "unsure") if is_plain else None
        is_relative = (name,) in _ERRORS and "%" in label.line  # An error in per cent is a share of something else.
        if is_relative or (says(f"{label.heading} {label.text}", "supposition") and not is_a_rate):
            return None
        if not is_a_rate and value.number.is_precise and not says(label.other_words, "function_of"):
            for other, own in ((other, own) for other in TAKEN_FOR.get(name, ()) for own in meant):
                if any(value.could_be(expected) for _, expected in readings(other, own)):
                    expected = slips.nearest(name, own, value.number.value)
                    return replace(measurement(value, name, own, "other-metric", expected), other_metric=other)
        if not self._is_a_plain_formula(value, meant):
            return None
        expected = readings(name, evaluation)[0][1]
        if not is_a_rate:
            is_sure = sources.uses_labels and not label.other_words and not sources.is_incomplete
            is_sure &= name in METRICS["regression"]
            return measurement(value, name, evaluation, "formula", expected) if is_sure else None
        return self._wrong_rate(value, name, evaluation, expected)

    def _is_a_plain_formula(self, value: ShownValue, meant: list[Evaluation]) -> bool:
        """It was made from one model's predictions for all the rows that it was asked about, and their labels alone."""
        sources, size = value.sources, len(meant[0].predicted)
        assert sources
        has_own_rule = any(number % 1 > _NEGLIGIBLE and number not in _PLAIN_CONSTANTS for number in sources.typed)
        covers_the_rows = set(sources.loop_lengths) <= {size - 1, size, size + 1}  # Off by one is a slip.
        is_of_predictions = bool(sources.predictions) or not meant[0].model.fit.kinds
        is_whole = not sources.is_partial and not sources.uses_other_data and covers_the_rows
        return is_of_predictions and is_whole and not has_own_rule and (len(meant) == 1 or not sources.predictions)

    def _wrong_rate(self, value: ShownValue, name: str, evaluation: Evaluation, expected: float) -> Measurement | None:
        label, sources = value.label, value.sources
        assert sources
        words = self._task.without_its_name(label.other_words) if self._task else label.other_words
        was_also_right = self._was_also_right(name, evaluation)
        if words and any(map(value.could_be, slips.other_rates(evaluation))):
            return None
        if ((label.is_under_another_subject or words) and was_also_right) or (
            sources.is_incomplete and (words or value.table)
        ):
            return None
        in_the_cell = [one for one in self._values if one.cell == value.cell and one.label.names and not one.follows]
        diagnosis = slips.diagnosis_of(value, evaluation, in_the_cell, self._subjects, self._task)
        may_be_another = label.is_under_another_subject or (bool(label.heading) and was_also_right)
        if diagnosis not in ("handout", "swapped") and (
            may_be_another or sources.is_incomplete or (not sources.uses_labels and bool(words))
        ):
            diagnosis = "unsure"
        return measurement(value, name, evaluation, diagnosis, expected)
