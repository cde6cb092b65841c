"""Whether the metrics that a rubric requires were reported."""

from collections import Counter
from collections.abc import Iterator

from grader.analysis.metrics.confusion import Value
from grader.analysis.metrics.evaluations import DOUBTFUL, Evaluation, Measurement
from grader.analysis.metrics.printed_text import find_matrices, find_rates, numbers_in, printed_texts
from grader.analysis.models import Model
from grader.analysis.notebook.incidents import Incidents
from grader.analysis.task import Task
from grader.evidence import Evidence
from grader.observations import Observation, unchecked

_CALLS = {
    "accuracy": {"accuracy_score", "score", "classification_report"},
    "precision": {"precision_score", "precision_recall_fscore_support", "classification_report"},
    "recall": {"recall_score", "precision_recall_fscore_support", "classification_report"},
    "f1": {"f1_score", "precision_recall_fscore_support", "classification_report"},
    "confusion_matrix": {"confusion_matrix", "crosstab", "from_predictions", "from_estimator"},
}


def check_required(
    task: Task,
    graded: Model,
    measured: list[Measurement],
    evaluations: list[Evaluation],
    evidence: Evidence,
    incidents: Incidents,
) -> Iterator[Observation]:
    counting = [
        measurement
        for measurement in measured
        if measurement.evaluation.model is graded or measurement.evaluation.model.is_valid_for_task
    ]
    reported = {measurement.name for measurement in counting if measurement.diagnosis not in DOUBTFUL}
    # Metrics by hand need predictions, or the counts of a matrix.
    by_hand = {"predict", "confusion_matrix"}
    is_evaluated = bool(evidence.other_scores or evidence.notes("unrecorded") or evidence.notes("evidence-capped"))
    is_evaluated |= bool(counting) or any(
        evaluation.prediction and evaluation.model.could_be_the_answer for evaluation in evaluations
    )
    for name in (name for name in task.required_metrics if name not in reported):
        blockage = incidents.blocking(_CALLS[name] | by_hand, graded.fit.step)
        if is_evaluated and (cell := _cell_that_names(name, graded, evidence)):
            # A regression tree's figures cannot be recomputed. That tree is the cause, and is charged itself.
            if graded.is_classifier:
                yield unchecked("metric-unchecked", "metric-missing", cell, metric=name)
        elif cell := _cell_that_shows(
            name,
            [evaluation for evaluation in evaluations if evaluation.model is graded and evaluation.truth],
            evidence,
        ):
            yield unchecked("metric-unlabelled", "metric-missing", cell, metric=name)
        elif blockage and blockage.is_excused:
            yield unchecked("metric-unchecked", "metric-missing", blockage.cause.cell, metric=name)
        elif blockage:
            yield Observation(
                "metric-missing", blockage.cause.cell, {"metric": name}, "blocked", caused_by=blockage.cause
            )
        else:
            yield Observation("metric-missing", graded.fit.cell, {"metric": name})


def _cell_that_names(name: str, graded: Model, evidence: Evidence) -> int | None:
    """Where a figure of this name was printed or worked out, though it could not be tied to the tree."""
    for cell, step, text in printed_texts(evidence):
        if step > graded.fit.step and any(
            name in printed.names[:1] for printed in (*find_rates(text), *find_matrices(text))
        ):
            return cell
    calls = [call.cell for call in evidence.metric_calls if call.name == name and call.step > graded.fit.step]
    unrecorded = [note.cell for note in evidence.notes("unrecorded") if note.subject in ("", *_CALLS[name])]
    return next(iter(calls + unrecorded + [note.cell for note in evidence.notes("evidence-capped")]), None)


def _cell_that_shows(name: str, own: list[Evaluation], evidence: Evidence) -> int | None:
    first_known = {
        repr(evaluation.value(name)): evaluation for evaluation in reversed(own) if evaluation.prediction
    }.values()
    for cell, step, text in printed_texts(evidence):
        if any(step > evaluation.step and _appears(evaluation.value(name), text) for evaluation in first_known):
            return cell
    return None


def _appears(value: Value, text: str) -> bool:
    if "samples =" in text:  # The boxes of a drawn tree.
        return False
    numbers = numbers_in(text)
    if isinstance(value, list):
        return Counter(count for row in value for count in row) <= Counter(number.value for number in numbers)
    return any(number.digits and number.could_be(value, rounds_coarsely=False) for number in numbers)
