"""Compares the metrics in the saved outputs with those of the rerun."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

from grader.analysis.budget import metered
from grader.analysis.reported.evaluations import Measurement
from grader.analysis.reported.numbers import Number
from grader.analysis.reported.saved_values import SavedValues
from grader.notebook import Notebook
from grader.observations import Observation, unsure
from grader.text import number_text

_MANY_ROWS, _SHARE_OF_ROWS = 25, 0.02


def check_saved_metrics(measured: list[Measurement], shown: SavedValues, notebook: Notebook) -> Iterator[Observation]:
    """Seeded work prints the same numbers every time. Unseeded work need not."""

    @cache
    def distinct(cell: int) -> list[set[Number]]:
        return list(map(set, shown.numbers_of(cell)))

    for measurement in metered(measured):
        model, value = measurement.evaluation.model, measurement.reported
        if isinstance(value, list) or not model.is_reproducible or not model.is_the_same_in_every_version:
            continue
        now, saved = distinct(measurement.cell)
        if now == saved or "..." in notebook.cell(measurement.cell).saved.text:  # pandas cut the saved table short.
            continue
        shown_now, shown_then = (
            any(number.digits and number.could_be(value) for number in side) for side in (now, saved)
        )
        if saved and shown_now and not shown_then and not _is_nearly_among(measurement, value, saved - now):
            yield unsure("saved-differs", measurement.cell, metric=measurement.name, reported=number_text(value))
            return


def _is_nearly_among(measurement: Measurement, value: float, saved: set[Number]) -> bool:
    """Another processor or version of a library may decide a row or two on the boundary otherwise."""
    evaluation = measurement.evaluation
    if evaluation.model.is_classifier:
        counts = Counter(evaluation.predicted)
        # Precision and recall count the rows of one class, so each row weighs more.
        rows = counts.total() if measurement.name == "accuracy" else min(counts.values())
        slack = max((2 if rows >= _MANY_ROWS else 1) / rows, _SHARE_OF_ROWS)
    else:
        slack = _SHARE_OF_ROWS * abs(value)
    numbers = (number for number in saved if number.digits or number.is_percent)
    return any(abs(number.value / scale - value) <= slack + 1e-9 for number in numbers for scale in (1, 100))
