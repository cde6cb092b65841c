"""Turns wrong measurements into findings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.analysis.budget import metered
from grader.analysis.models import Model
from grader.analysis.reported.evaluations import Measurement
from grader.observations import Observation, unsure
from grader.text import value_text

_CAUSES = (
    "typed", "exchanged", "other-labels", "other-metric", "stale", "broadcast", "errors", "formula",
    "unsupported", "other-model", "other-clusters",
)  # fmt: skip


def check_metrics(measured: list[Measurement], answers: Sequence[Model] = ()) -> Iterator[Observation]:
    """One observation for each kind of mistake in each cell. Models other than any `answers` are experiments."""
    # One doubt is no news in a cell whose values are known to be typed in.
    seen: set[tuple[str, int | None]] = {("metric-unclear", one.cell) for one in measured if one.diagnosis == "typed"}
    last_right = {
        measurement.key: measurement
        for measurement in sorted(measured, key=lambda measurement: measurement.step)
        if measurement.diagnosis == "right"
    }
    for measurement in metered(measured):
        model = measurement.evaluation.model
        if measurement.diagnosis in ("right", "misprepared") or (answers and not model.is_valid_for_task):
            continue
        observation = _observe(measurement)
        later = last_right.get(measurement.key, measurement)
        if not observation.free and later.step > measurement.step and later.cell != measurement.cell:
            observation = replace(observation, code="metric-corrected", variant="", free=True)
        elif not observation.free and answers and not any(one.is_same_model_as(model) for one in answers):
            variant = "swapped" if measurement.diagnosis == "swapped" else ""
            observation = replace(observation, code="experiment-metric", variant=variant, free=True, review=True)
        # Arguments are mostly swapped in every copy of a cell, and one remark says so.
        if (key := (observation.code, None if observation.variant == "swapped" else observation.cell)) not in seen:
            seen.add(key)
            yield observation


def _observe(measurement: Measurement) -> Observation:
    details = {
        "metric": measurement.name,
        "reported": measurement.as_shown or value_text(measurement.reported),
        "expected": value_text(measurement.expected),
        "line": measurement.line,
    } | ({"other_metric": measurement.other_metric} if measurement.other_metric else {})
    cell = measurement.cell
    if {measurement.name, measurement.other_metric} in ({"deviation", "variance"}, {"rmse", "mse"}):
        return Observation("metric-wrong", cell, details, "squared")
    if measurement.diagnosis in _CAUSES:
        return Observation("metric-wrong", cell, details, measurement.diagnosis)
    return {
        "swapped": Observation("metric-arguments-swapped", cell, details),
        "wrong": Observation("metric-wrong", cell, details),
        "handout": Observation("handout-labels", cell, details, free=True),
        "mislabelled": unsure("metric-mislabelled", cell, "", **details),
        "unfounded": unsure("metric-unclear", cell, "unfounded", **details),
        "unsure": unsure("metric-unclear", cell, "", **details),
    }[measurement.diagnosis]
