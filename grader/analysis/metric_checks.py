"""Collects every metric that was reported for a tree, and says which ones are mistakes."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from grader.analysis import called_metrics
from grader.analysis.confusion import Value
from grader.analysis.evaluations import Evaluation, Measurement
from grader.analysis.models import Model
from grader.analysis.observations import Observation, number_text, unsure
from grader.analysis.printed import numbers_in, printed_texts
from grader.analysis.printed_metrics import PrintedMetrics
from grader.analysis.task import Task
from grader.evidence import Evidence, MetricCall
from grader.notebook import Cell

_CALLS = {
    "accuracy": {"accuracy_score", "score"},
    "precision": {"precision_score"},
    "recall": {"recall_score"},
    "f1": {"f1_score"},
    "confusion_matrix": {"confusion_matrix", "crosstab", "from_predictions", "from_estimator"},
}


def measurements(
    evidence: Evidence, cells_as_run: list[Cell], evaluations: list[Evaluation], task: Task | None
) -> list[Measurement]:
    """Metrics of classification trees only: of the assignment's data, or of any data when there is no task."""
    found: list[Measurement] = []
    vouched_for = []
    for call in evidence.metric_calls:
        tied = called_metrics.tie(call, evaluations) or _against_themselves(call, evaluations)
        if tied:
            found += called_metrics.measure(call, tied)
            if not tied.evaluation.truth:
                vouched_for.append(tied.evaluation.with_truth(tied.claimed_truth))
    everything = sorted([*evaluations, *vouched_for], key=lambda evaluation: evaluation.step)
    found += PrintedMetrics(evidence, cells_as_run, everything, task).measure()
    unique = {
        (it.cell, it.name, it.detail, repr(it.reported), it.evaluation.model, it.evaluation.scope): it
        for it in sorted(found, key=lambda it: it.step)
        if (tree := it.evaluation.model.fit.tree) and tree.classes and (not task or it.evaluation.model.match)
    }
    return list(unique.values())


def _against_themselves(call: MetricCall, evaluations: list[Evaluation]) -> called_metrics.Tie | None:
    """A call that compares the true labels with themselves was meant for the latest predictions."""
    earlier = [it for it in evaluations if it.step < call.step and it.truth == call.first == call.second]
    return called_metrics.Tie(earlier[-1], call.first, False, {}) if earlier else None


def value_text(value: Value | None) -> str:
    return "?" if value is None else str(value) if isinstance(value, list) else number_text(value)


def check_metrics(measured: list[Measurement], graded: Model | None) -> Iterator[Observation]:
    """One observation for each kind of mistake in each cell. Without a graded tree, every tree's metrics count."""
    seen = set()
    for measurement in measured:
        model = measurement.evaluation.model
        if measurement.diagnosis == "right" or (graded and not model.is_valid_for_task):
            continue
        observation = _observe(measurement)
        if not observation.free and _was_corrected(measurement, measured):
            observation = replace(observation, code="metric-corrected", variant="", free=True)
        elif not observation.free and graded and not graded.is_same_tree_as(model):
            observation = replace(observation, code="experiment-metric", variant="", free=True, review=True)
        if (key := (observation.code, observation.cell)) not in seen:
            seen.add(key)
            yield observation


def _observe(measurement: Measurement) -> Observation:
    details = {
        "metric": measurement.name,
        "reported": value_text(measurement.reported),
        "expected": value_text(measurement.expected),
    }
    cell = measurement.cell
    return {
        "swapped": Observation("metric-arguments-swapped", cell, details),
        "exchanged": Observation("metric-wrong", cell, details, "exchanged"),
        "wrong": Observation("metric-wrong", cell, details),
        "handout": Observation("handout-labels", cell, details, free=True),
        "mislabelled": unsure("metric-mislabelled", cell, "", **details),
        "unsure": unsure("metric-unclear", cell, "", **details),
    }[measurement.diagnosis]


def _was_corrected(mistake: Measurement, measured: list[Measurement]) -> bool:
    return any(
        later.cell != mistake.cell
        and later.step > mistake.step
        and (later.name, later.diagnosis, later.expected) == (mistake.name, "right", mistake.expected)
        and later.evaluation.model.partition == mistake.evaluation.model.partition
        for later in measured
    )


def check_required(
    task: Task, graded: Model, measured: list[Measurement], evaluations: list[Evaluation], evidence: Evidence
) -> Iterator[Observation]:
    reported = {it.name for it in measured if it.evaluation.model.is_valid_for_task}
    blocked = {call for failure in evidence.failures for call in failure.blocked_calls}
    own = [it for it in evaluations if it.model is graded and it.truth]
    for name in task.required_metrics:
        if name in reported or blocked & _CALLS[name]:
            continue
        cells = (
            cell
            for cell, step, text in printed_texts(evidence)
            if any(step > it.step and it.prediction and _appears(it.value(name), text) for it in own)
        )
        if cell := next(cells, None):
            yield unsure("metric-unlabelled", cell, metric=name)
        else:
            yield Observation("metric-missing", graded.fit.cell, {"metric": name})


def _appears(value: Value, text: str) -> bool:
    if "samples =" in text:  # The boxes of a drawn tree.
        return False
    numbers = numbers_in(text)
    if isinstance(value, list):
        return Counter(count for row in value for count in row) <= Counter(number.value for number in numbers)
    return any(number.digits and number.could_be(value, rounds_coarsely=False) for number in numbers)
