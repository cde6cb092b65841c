"""Collects every metric that the notebook reported for a model: by a library's call, or by showing a value."""

from collections.abc import Iterator, Mapping, Sequence

from grader.analysis.budget import metered
from grader.analysis.models import Model
from grader.analysis.reported import metric_calls
from grader.analysis.reported.call_subjects import CallSubjects
from grader.analysis.reported.evaluations import Evaluation, Measurement
from grader.analysis.reported.judge import Judge
from grader.analysis.reported.reader import ShownValue
from grader.analysis.reported.score_calls import measure_score_calls
from grader.analysis.reported.subjects import Subjects
from grader.analysis.reported.vocabulary import normalised, says
from grader.analysis.task import Task
from grader.evidence import Evidence, MetricCall
from grader.notebook import Notebook


def subjects_of(
    evidence: Evidence, models: Mapping[int, Model], evaluations: list[Evaluation], values: Sequence[ShownValue]
) -> Subjects:
    called = [*_of_classes(evidence, evaluations, values), *measure_score_calls(evidence, evaluations)]
    return Subjects(evidence, models, evaluations, called)


def measurements(
    values: Sequence[ShownValue], subjects: Subjects, notebook: Notebook, task: Task | None
) -> list[Measurement]:
    """With a task, only those for a model that could be its answer."""
    found = [*subjects.called, *Judge(values, subjects, notebook, task).measurements()]
    unique = {
        (
            one.cell,
            one.name,
            one.detail,
            one.other_metric,
            repr(one.reported),
            one.evaluation.model,
            one.evaluation.scope,
        ): one
        for one in sorted(found, key=lambda measurement: measurement.step)
        if not task
        or (one.evaluation.model.could_be_the_answer and one.evaluation.model.fit.problem == task.dataset.problem)
    }
    return list(unique.values())


def _of_classes(
    evidence: Evidence, evaluations: list[Evaluation], values: Sequence[ShownValue]
) -> Iterator[Measurement]:
    subjects = CallSubjects(evidence, [one for one in evaluations if one.model.is_classifier], values)
    shown_right = set()
    for call in metered(evidence.metric_calls):
        if (subject := subjects.of(call)) is None:
            continue
        if subject.swapped and call.name == "confusion_matrix" and _has_predictions_as_rows(call, evidence):
            call = call.model_copy(update={"name": "crosstab"})  # Its axes carry their names too.
        for measurement in metric_calls.measure(call, subject):
            is_a_repeat = measurement.diagnosis == "swapped" and measurement.key in shown_right
            if is_a_repeat and len(call.values) == 1 and not subjects.is_presented(call, even_bare=True):
                continue  # A demonstration of what swapping does.
            shown_right |= {measurement.key} if measurement.diagnosis == "right" else set()
            yield measurement


def _has_predictions_as_rows(call: MetricCall, evidence: Evidence) -> bool:
    """Whether a table or a chart of this matrix says so."""
    shown = (output.shown for output in evidence.outputs if output.shown and call.id in output.shown.sources.metrics)
    titles = [" ".join([table.row_title, *table.rows]) for one in shown for table in one.tables]
    charts = (chart for chart in evidence.charts if [n for row in chart.values for n in row] == call.values)
    titles += [" ".join([chart.row_title, *chart.rows]) for chart in charts]
    return any(says(normalised(title), "predicted") for title in titles)
