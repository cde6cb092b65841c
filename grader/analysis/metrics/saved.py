"""Compares the metrics in the saved outputs with those of the rerun."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from grader.analysis.budget import metered
from grader.analysis.metrics.evaluations import Measurement
from grader.analysis.metrics.printed_text import Shown, normalised, numbers_in, printed_texts
from grader.evidence import Evidence
from grader.notebook import Notebook
from grader.observations import Observation, unsure
from grader.text import number_text


def check_saved_metrics(measured: list[Measurement], evidence: Evidence, notebook: Notebook) -> Iterator[Observation]:
    """Seeded work prints the same figures every time. Unseeded work need not."""
    printed = defaultdict(list)
    for cell, _, text in printed_texts(evidence):
        printed[cell].append(text)

    @cache
    def figures(cell: int) -> tuple[set[Shown], set[Shown]]:
        return set(numbers_in("\n".join(printed[cell]))), set(numbers_in(normalised(notebook.cell(cell).saved.text)))

    for measurement in metered(measured):
        model, value = measurement.evaluation.model, measurement.reported
        if isinstance(value, list) or not model.is_reproducible:
            continue
        now, saved = figures(measurement.cell)
        if now == saved:
            continue
        shown_now, shown_then = (
            any(number.digits and number.could_be(value) for number in side) for side in (now, saved)
        )
        if saved and shown_now and not shown_then:
            yield unsure("saved-differs", measurement.cell, metric=measurement.name, reported=number_text(value))
            return
