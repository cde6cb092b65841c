"""Judges metrics that were computed by hand. A value is called wrong only when it can be nothing else."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from statistics import fmean
from typing import cast

from grader.analysis.confusion import RATES, Value
from grader.analysis.evaluations import Diagnosis, Evaluation, Measurement
from grader.analysis.printed import Printed, find_matrices, find_rates, normalised, numbers_in, printed_texts
from grader.analysis.provenance import Provenance, Source
from grader.analysis.task import Task
from grader.evidence import Evidence
from grader.notebook import Cell

_COARSE_ROUNDING = re.compile(r"round\((?![^\n]{0,200},\s*[2-9]\s*\))|\.[01]f|\.[12][g}]|\bint\(")
_F1_FROM_ROUNDED_RATES = 0.006
_MOST_FIGURES = 500
_MOST_EVALUATIONS = 200

_Reading = Callable[[str], Value]
"""One way of counting, which gives each metric by its name."""


@dataclass(frozen=True)
class _Figure:
    printed: Printed
    cell: int
    step: int


class PrintedMetrics:
    def __init__(
        self, evidence: Evidence, cells_as_run: list[Cell], evaluations: Sequence[Evaluation], task: Task | None
    ) -> None:
        self._evidence, self._task = evidence, task
        self._cells = {cell.number: cell for cell in cells_as_run}
        self._evaluations = evaluations
        self._rounds_coarsely = any(_COARSE_ROUNDING.search(cell.source) for cell in cells_as_run)
        self._figures = list(islice(self._find(), _MOST_FIGURES))
        self._computed = list(self._computed_elsewhere())

    @cached_property
    def _provenance(self) -> Provenance:
        return Provenance(list(self._cells.values()))

    def measure(self) -> Iterator[Measurement]:
        # In these cells, the tree that a figure describes may not have been recorded.
        capped = {note.cell for note in self._evidence.notes("evidence-capped")}
        for figure in (figure for figure in self._figures if figure.cell not in capped):
            earlier = [it for it in reversed(self._evaluations) if it.step < figure.step][:_MOST_EVALUATIONS]
            if earlier and not self._repeats_a_call(figure) and (measurement := self._judge(figure, earlier)):
                yield measurement

    def _find(self) -> Iterator[_Figure]:
        by_cell: dict[int, tuple[int, str]] = {}
        for cell, step, text in printed_texts(self._evidence):
            yield from (_Figure(printed, cell, step) for printed in find_rates(text))
            by_cell[cell] = step, by_cell.get(cell, (0, ""))[1] + text + "\n"
        for cell, (step, text) in by_cell.items():
            yield from (_Figure(printed, cell, step) for printed in find_matrices(text))

    def _computed_elsewhere(self) -> Iterator[tuple[str, int, float]]:
        """The name ("" if it has none), step and value of each figure that a library returned, and of their means."""
        by_cell = defaultdict(list)
        for call in self._evidence.metric_calls:
            if call.name in ("accuracy", *RATES):
                yield from ((call.name, call.step, value) for value in call.values)
                by_cell[call.cell, call.name].append(call)
        for calls in (calls for calls in by_cell.values() if len(calls) > 2):
            values = [call.values[0] for call in calls]
            yield from (("", calls[0].step, fmean(part)) for part in (values, values[::2], values[1::2]))
        yield from self._means_over_own_folds()
        for scores in self._evidence.other_scores:
            yield from (("", scores.step, value) for value in scores.values)

    def _means_over_own_folds(self) -> Iterator[tuple[str, int, float]]:
        by_cell = defaultdict(list)
        for it in self._evaluations:
            if it.prediction and it.truth:
                by_cell[it.model.fit.cell, it.scope].append(it)
        for folds in (folds for folds in by_cell.values() if len({it.model for it in folds}) > 1):
            for name in ("accuracy", *RATES):
                yield "", folds[0].step, fmean(cast(float, it.value(name)) for it in folds)

    def _shows(self, printed: Printed, name: str, expected: Value) -> bool:
        if isinstance(expected, list):
            return printed.matrix == expected
        return any(
            number.could_be(expected, rounds_coarsely=self._rounds_coarsely)
            or (name == "f1" and abs(number.fraction - expected) < _F1_FROM_ROUNDED_RATES)
            for number in printed.numbers
        )

    def _repeats_a_call(self, figure: _Figure) -> bool:
        printed = figure.printed
        if printed.matrix and not printed.label:
            flat = [count for row in printed.matrix for count in row]
            return any(call.values == flat for call in self._evidence.metric_calls)
        return self._was_returned(figure, printed.names)

    def _was_returned(self, figure: _Figure, names: Sequence[str]) -> bool:
        earlier = ((name, value) for name, step, value in self._computed if step < figure.step and name in names)
        return any(self._shows(figure.printed, name, value) for name, value in earlier)

    def _judge(self, figure: _Figure, earlier: list[Evaluation]) -> Measurement | None:
        printed = figure.printed
        known = [evaluation for evaluation in earlier if evaluation.truth]
        if printed.is_about_something_else:
            return None
        for evaluation in sorted(known, key=lambda it: it.prediction is None):
            for name in printed.names:
                for detail, expected in self._right_values(figure, name, evaluation):
                    if self._shows(printed, name, expected):
                        return self._measurement(figure, name, evaluation, "right", expected, detail)
        if self._was_returned(figure, [""]):
            return None
        # A single made-up row is not what a metric describes.
        several = [evaluation for evaluation in earlier if len(evaluation.predicted) > 1] or earlier
        latest = next((it for it in several if it.prediction and it.model is several[0].model), several[0])
        if not latest.model.fit.tree:
            return None
        if not latest.truth:
            return self._measurement(figure, printed.names[0], latest, "unsure", None)
        return self._diagnose(figure, latest)

    def _right_values(self, figure: _Figure, name: str, evaluation: Evaluation) -> Iterator[tuple[str, Value]]:
        printed, confusion, order = figure.printed, evaluation.confusion, evaluation.order
        yield "", confusion.value(name, order)
        if name in RATES:
            # Two classes have a usual positive one, so another reading needs a word that announces it.
            if len(order) > 2 or printed.context or self._is_repeated(figure):
                yield from ((label, confusion.rate(name, label)) for label in order)
                yield from ((kind, confusion.average(name, kind)) for kind in ("macro", "weighted", "micro"))
        elif name == "confusion_matrix" and not printed.label:
            for layout in (confusion, confusion.swapped()):
                yield from (("layout", layout.matrix(labels)) for labels in (order, order[::-1]))

    def _is_repeated(self, figure: _Figure) -> bool:
        """The same label twice in a cell, as in a loop over the classes."""
        return sum(it.cell == figure.cell and it.printed.names == figure.printed.names for it in self._figures) > 1

    def _diagnose(self, figure: _Figure, evaluation: Evaluation) -> Measurement:
        printed, name = figure.printed, figure.printed.names[0]
        expected = evaluation.value(name)
        readings = self._misreadings(evaluation)
        fitting = [kind for kind, reading in readings.items() if self._explains(reading, printed)]
        neighbours = [it.printed for it in self._figures if it.cell == figure.cell and not self._repeats_a_call(it)]
        consistent = [kind for kind in fitting if all(self._explains(readings[kind], it) for it in neighbours)]
        diagnosis: Diagnosis
        if "handout" in consistent or fitting == ["handout"]:
            diagnosis = "handout"
            name = next(it for it in printed.names if self._shows(printed, it, readings["handout"](it)))
            expected = evaluation.value(name)
        elif "exchanged" in fitting and self._follows_a_swapped_matrix(figure, evaluation):
            diagnosis = "swapped"
        elif printed.label == "precision" and self._was_returned(figure, ["accuracy"]):
            diagnosis = "mislabelled"  # 精度 translates to either word.
        elif "unsure" in consistent or not self._is_surely_about(figure, evaluation):
            diagnosis = "unsure"
        else:
            diagnosis = "exchanged" if "exchanged" in consistent else "wrong"
        return self._measurement(figure, name, evaluation, diagnosis, expected)

    def _misreadings(self, evaluation: Evaluation) -> dict[Diagnosis, _Reading]:
        confusion, order = evaluation.confusion, evaluation.order
        if len(order) != 2:
            return {}
        readings: dict[Diagnosis, _Reading] = {
            "exchanged": partial(confusion.swapped().value, order=order),
            "unsure": partial(confusion.value, order=order[::-1]),  # The other class may be meant as positive.
        }
        if self._task and self._task.handout_cells:
            readings["handout"] = partial(confusion.renamed(self._task.handout_cells, *order).value, order=order)
        return readings

    def _explains(self, reading: _Reading, printed: Printed) -> bool:
        return any(self._shows(printed, name, reading(name)) for name in printed.names)

    def _follows_a_swapped_matrix(self, figure: _Figure, evaluation: Evaluation) -> bool:
        calls = (call for call in self._evidence.metric_calls if call.name == "confusion_matrix")
        return any(call.step < figure.step and call.first == evaluation.predicted for call in calls)

    def _is_surely_about(self, figure: _Figure, evaluation: Evaluation) -> bool:
        source = self._provenance.of(figure.cell, figure.printed.label)
        if figure.printed.context or source is Source.OTHER:
            return False
        fit = evaluation.model.fit
        if source is Source.TYPED:
            # Numbers copied from an earlier run were right for that run's random choices.
            return not fit.after_chance and evaluation.model.tree.seeded
        saved = numbers_in(normalised(self._cells[figure.cell].saved.text))
        unchanged = all(number in saved for number in figure.printed.numbers)
        return not (fit.after_chance and evaluation.scope != "training" and unchanged)

    def _measurement(
        self,
        figure: _Figure,
        name: str,
        evaluation: Evaluation,
        diagnosis: Diagnosis,
        expected: Value | None,
        detail: str = "",
    ) -> Measurement:
        printed = figure.printed
        reported: Value = printed.matrix or printed.numbers[-1].fraction
        if detail == "layout":
            reported = expected = evaluation.confusion.matrix(evaluation.order)
        elif diagnosis == "right" and isinstance(expected, float):
            reported = min((number.fraction for number in printed.numbers), key=lambda it: abs(it - expected))
        return Measurement(
            name, reported, expected, diagnosis, figure.cell, figure.step, evaluation, detail.removeprefix("layout")
        )
