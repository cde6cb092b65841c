"""Finds values that are presented as test results although the model was fitted on those rows, and the reverse."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.analysis.budget import metered
from grader.analysis.checks.split.scored_rows import ScoredRows
from grader.analysis.checks.split.seen_causes import at_its_cause
from grader.analysis.models import Model
from grader.analysis.notebook.announcements import announces_a_bad_example
from grader.analysis.reported.evaluations import Evaluation, Measurement, is_held_out
from grader.analysis.reported.labels import mentions_rows, without_rows
from grader.analysis.reported.reader import ShownValue
from grader.analysis.reported.subjects import Subjects
from grader.analysis.reported.typed import may_be_an_earlier_test
from grader.analysis.reported.vocabulary import other_words, says
from grader.analysis.task import Task
from grader.observations import Observation
from grader.results import METRICS


class SeenRows:
    def __init__(self, subjects: Subjects, measurements: Sequence[Measurement]) -> None:
        self._subjects, self._measurements = subjects, measurements
        self._values, self._notebook = subjects.values, subjects.notebook
        self._claims = [
            value
            for value in metered(self._values)
            if (value.is_computed or value.label.names) and not value.label.names_another_quantity and value.label.side
        ]

    def check(self, graded: Model, task: Task) -> Iterator[Observation]:
        """The first value that does not describe the rows it claims. One that a later model mends costs nothing."""
        claimed = [*self._labelled_as_test(), *self._named_as_test()]
        found = [
            (self._is_mended(rows.evaluation, cell, graded), rows, cell)
            for rows, cell in claimed
            if rows.evaluation.model.concerns(task) and not self._is_a_bad_example(rows.evaluation.model, cell)
        ]
        for is_mended, rows, cell in sorted(found, key=lambda one: one[0])[:1]:
            yield replace(finding := self._finding(rows, cell), free=finding.free or is_mended)
            if not is_mended:
                return
        yield from () if claimed else self._among_tested_models(task)
        for claim in (claim for claim in metered(self._claims) if claim.label.side == "training"):
            behind = [one for one in self._behind(claim) if one.model.concerns(task)]
            if behind and all(self._passes_for_training(evaluation, claim) for evaluation in behind):
                name = (claim.label.names or ["accuracy"])[0] if behind[0].model.is_classifier else "score"
                details = {"metric": name, "reported": claim.number.text, "line": claim.code}
                yield Observation(
                    "metric-wrong", claim.cell, details, "held-out", free=not behind[0].model.is_asked_for
                )
                return

    def _rows(self, evaluation: Evaluation) -> ScoredRows:
        return ScoredRows(evaluation, self._subjects.evidence, self._notebook)

    def _labelled_as_test(self) -> Iterator[tuple[ScoredRows, int]]:
        for claim in (claim for claim in metered(self._claims) if claim.label.side == "test"):
            behind = list(map(self._rows, self._behind(claim)))
            if behind and all(rows.seen_count for rows in behind):
                model, earlier = behind[0].evaluation.model, self._subjects.before(claim)
                if not (claim.is_typed and may_be_an_earlier_test(claim.number, "accuracy", model, earlier)):
                    yield behind[0], claim.cell

    def _named_as_test(self) -> Iterator[tuple[ScoredRows, int]]:
        """A value for `X_test` is a test result, unless its label says otherwise."""
        first_of_each = {(one.evaluation.prediction, one.cell): one for one in reversed(self._measurements)}
        for measurement in metered(reversed(first_of_each.values())):
            evaluation, cell, rows = measurement.evaluation, measurement.cell, self._rows(measurement.evaluation)
            if not evaluation.prediction or not evaluation.truth or not rows.are_meant_for_testing:
                continue
            if not rows.seen_count or rows.is_the_whole_table:
                continue
            own = (
                value for value in self._values if value.sources and evaluation.prediction in value.sources.predictions
            )
            labels = [value.label for value in own if value.cell == cell]
            words = [f"{label.heading} {label.line}" for label in labels]
            # Beside a sound test, words of its own tell the reader what this value is.
            is_set_apart = self._sound_tests(evaluation.model) and any(
                other_words(without_rows(text)) for text in words
            )
            is_admitted = any(says(text, "seen_rows", "bad_example") for text in words)
            if all(label.side in (None, "test") for label in labels) and not is_admitted and not is_set_apart:
                yield rows, cell

    def _behind(self, claim: ShownValue) -> list[Evaluation]:
        """The predictions that it was made from. A typed value can only be compared with them all."""
        is_by_value = claim.is_typed and not claim.label.other_words and not says(claim.label.text, "summary")
        candidates = self._subjects.before(claim) if is_by_value else self._subjects.of(claim)
        return [one for one in candidates if one.prediction and one.truth and _gives(one, claim)]

    def _passes_for_training(self, evaluation: Evaluation, claim: ShownValue) -> bool:
        """The same value may hold for the training rows, though the notebook never worked it out."""
        own = (one for one in self._subjects.before(claim) if one.model is evaluation.model and one.scope == "training")
        is_a_test = is_held_out(evaluation, self._subjects.evidence)
        return is_a_test and _gives(evaluation, claim) and not any(_gives(one, claim) for one in own)

    def _is_mended(self, evaluation: Evaluation, cell: int, graded: Model) -> bool:
        later = (one for one in self._sound_tests(evaluation.model) if one.step > evaluation.step and one.cell != cell)
        return any(later) and not graded.is_same_model_as(evaluation.model)

    def _is_a_bad_example(self, model: Model, cell: int) -> bool:
        is_announced = any(announces_a_bad_example(self._notebook, at) for at in (cell, model.fit.cell))
        return is_announced and bool(self._sound_tests(model))

    def _among_tested_models(self, task: Task) -> Iterator[Observation]:
        """Other estimators were tested, so a reader takes this one's score on its own rows for a test too."""
        evidence = self._subjects.evidence
        tested = {one.model.fit.estimator for one in self._subjects.evaluations if one.scope != "training"}
        tested |= {fit.estimator for fit in evidence.all_fits if fit.in_fold}
        for value in metered(one for one in self._values if one.is_computed and one.label.names):
            words = f"{value.label.heading} {value.label.line}"
            for own in [] if mentions_rows(words) or says(words, "seen_rows", "bad_example") else self._behind(value):
                model = own.model
                is_untested = model.fit.estimator not in tested and model.match and model.is_accepted_by(task)
                if is_untested and any(one.step < own.step for one in self._sound_tests(model)):
                    yield Observation("test-rows-seen", value.cell, {"line": value.code}, "untested", free=True)
                    return

    def _sound_tests(self, other_than: Model) -> list[Measurement]:
        held_out = (one for one in self._measurements if one.evaluation.scope == "held-out")
        return [one for one in held_out if one.evaluation.model is not other_than]

    def _finding(self, rows: ScoredRows, cell: int) -> Observation:
        model, claims = rows.evaluation.model, [claim for claim in self._claims if claim.cell == cell]
        line = next((claim.code for claim in claims if claim.label.side == "test"), "")
        details = {"count": str(rows.seen_count), "size": str(rows.size), "line": line}
        found = Observation("test-rows-seen", cell, details, free=not model.is_asked_for)
        tested = [one for one in self._subjects.evaluations if one.model is model and one.scope == "held-out"]
        as_training = (claim for claim in claims if claim.label.side == "training")
        if any(self._passes_for_training(test, claim) for claim in as_training for test in tested):
            return replace(found, variant="exchanged")
        return at_its_cause(found, rows, is_only_mislabelled=bool(tested) or any(claim.is_typed for claim in claims))


def _gives(evaluation: Evaluation, claim: ShownValue) -> bool:
    usual = METRICS[evaluation.model.fit.problem]
    values = (evaluation.value(name) for name in usual if name in claim.label.names or not claim.is_typed)
    return any(isinstance(value, float) and claim.could_be(value) for value in values)
