"""The mistakes of method that any model can have: in its rows, its labels and what is claimed for it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from grader.analysis.checks.data.absent_classes import check_absent_classes
from grader.analysis.checks.data.columns import check_other_rows
from grader.analysis.checks.data.predictions import Predictions
from grader.analysis.checks.metrics.importances import check_importances
from grader.analysis.checks.metrics.labelled_classes import check_matrix_labels, check_report_names
from grader.analysis.checks.metrics.names import check_names, check_percent_signs
from grader.analysis.checks.metrics.sample_answers import check_sample_answers
from grader.analysis.checks.metrics.text_cells import check_text_cells
from grader.analysis.checks.metrics.wrong_values import check_metrics
from grader.analysis.checks.split.choices import check_choices
from grader.analysis.checks.split.held_out import check_split
from grader.analysis.checks.split.preprocessing import check_preprocessing
from grader.analysis.checks.split.seen_rows import SeenRows
from grader.analysis.models import Model
from grader.analysis.reported.evaluations import Evaluation, Measurement
from grader.analysis.reported.judge import Judge
from grader.analysis.reported.subjects import Subjects
from grader.analysis.task import Task
from grader.evidence import Evidence
from grader.notebook import Notebook
from grader.observations import Observation, first_of_each


@dataclass(frozen=True)
class Method:
    evidence: Evidence
    notebook: Notebook
    models: Mapping[int, Model]
    evaluations: list[Evaluation]
    task: Task | None

    @cached_property
    def subjects(self) -> Subjects:
        return Subjects(self.evidence, self.notebook, self.models, self.evaluations)

    @cached_property
    def measurements(self) -> list[Measurement]:
        spoiled = self._predictions.spoiled
        return [
            replace(one, expected=None, diagnosis="misprepared") if one.evaluation.prediction in spoiled else one
            for one in self._as_reported
        ]

    def about_rows(self, graded: Model, task: Task) -> Iterator[Observation]:
        own = [one for one in self.evaluations if one.model.is_accepted_by(task)]
        yield from check_other_rows(graded, self.evaluations, self.evidence, self.notebook, task)
        yield from check_split(graded, own, self.evidence, task.split)

    def about_results(self, graded: Model, task: Task) -> Iterator[Observation]:
        """For a sound model. The results of any other are only consequences of what is wrong with it."""
        measured = [one for one in self.measurements if one.evaluation.model.is_accepted_by(task)]
        # Without a drawing to say which model is the answer, the last results are never a mere experiment's.
        is_drawn = graded.fit.id in self.evidence.drawn_fits
        last = [one.evaluation.model for one in measured[-1:]]
        last = [model for model in last if not is_drawn or model.family != graded.family]
        yield from check_metrics(measured, [graded, *last])
        yield from self._seen_rows.check(graded, task)
        yield from self._predictions.check(task)
        yield from self._whichever_is_graded
        yield from check_absent_classes(graded, self.evaluations, self.evidence)
        yield from check_preprocessing(graded, self.measurements, self.evidence)
        yield from check_choices(self.measurements, self.evaluations, self.evidence)

    @cached_property
    def _whichever_is_graded(self) -> list[Observation]:
        subjects, measured = self.subjects, self.measurements
        of_calls = check_report_names(self.evidence, measured), check_sample_answers(measured, self.evidence)
        of_values = (check(subjects) for check in (check_importances, check_percent_signs, check_names))
        return first_of_each(*of_calls, check_matrix_labels(subjects, measured), *of_values, check_text_cells(subjects))

    @cached_property
    def _as_reported(self) -> list[Measurement]:
        return Judge(self.subjects, self.task).measurements()

    @cached_property
    def _predictions(self) -> Predictions:
        return Predictions(self.subjects, self._as_reported)

    @cached_property
    def _seen_rows(self) -> SeenRows:
        of_others = (one for one in self.subjects.called if not one.evaluation.model.is_asked_for)
        return SeenRows(self.subjects, [*self.measurements, *of_others])


def without_consequences(found: list[Observation]) -> list[Observation]:
    """One slip in dividing the rows can show in three ways. The one that says most is kept."""
    charged = {observation.code for observation in found if not observation.free}
    is_seen = any(one.code == "test-rows-seen" and one.variant in ("", "copied", "overlap") for one in found)
    ways_seen = sum(one.code == "test-rows-seen" for one in found)

    def follows(observation: Observation) -> bool:
        if observation.code == "too-few-rows":
            return (is_seen and observation.variant == "test-part") or (not is_seen and "wrong-split" in charged)
        if observation.variant == "unfounded":
            return any((one.code, one.cell) == ("metric-wrong", observation.cell) for one in found)
        if observation.variant == "untested":
            return ways_seen > 1 or "wrong-split" in charged
        return observation.code == "wrong-split" and is_seen and "test-rows-seen" in charged

    return [observation for observation in found if not follows(observation)]
