"""Whether a confusion matrix's axes, and the class names of a matrix or a report, say what the numbers are."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from grader.analysis.budget import metered
from grader.analysis.datasets.class_names import classes_named, names_another_class, right_order
from grader.analysis.datasets.dataset import Floats
from grader.analysis.notebook.excerpts import line_with
from grader.analysis.reported.evaluations import Evaluation, Measurement
from grader.analysis.reported.numbers import Number, numbers_in
from grader.analysis.reported.subjects import Subjects
from grader.analysis.reported.vocabulary import normalised, pattern
from grader.evidence import Evidence
from grader.observations import Observation

_ACTUAL, _PREDICTED = pattern("actual"), pattern("predicted")
_FILLER = re.compile(r"^[\W_のはがと]+|[\W_のはがと]+$")
_MOST_EVALUATIONS = 50


def check_report_names(evidence: Evidence, measurements: Sequence[Measurement]) -> Iterator[Observation]:
    """The names given to `classification_report`. One that is corrected further down costs nothing."""
    measured = {measurement.step: measurement.evaluation for measurement in measurements}
    wrong: Observation | None = None
    for call in metered(evidence.metric_calls):
        evaluation = measured.get(call.step)
        # Where the predictions were recoded first, the labels no longer mean what the model's do.
        if not call.class_names or not evaluation or evaluation.predicted not in (call.first, call.second):
            continue
        model = evaluation.model
        if not model.is_valid_for_task or not all(label in model.data.labelling.classes for label in call.labels):
            continue
        if names_another_class(call.class_names, call.labels, model.data):
            wrong = Observation("wrong-class-names", call.cell, variant="report").with_details(
                names=call.class_names,
                order=right_order(call.class_names, call.labels, model.data),
                line=call.site.line,
            )
        elif wrong and wrong.cell != call.cell:
            wrong = None
    yield from filter(None, [wrong])


def check_matrix_labels(subjects: Subjects, measurements: Sequence[Measurement]) -> Iterator[Observation]:
    """Of drawn and printed matrices alike. One that is corrected further down costs nothing."""
    evidence, evaluations = subjects.evidence, subjects.evaluations
    # A matrix that is made from swapped arguments has been named for that already.
    if any(one.name == "confusion_matrix" and one.diagnosis == "swapped" for one in measurements):
        return
    has_a_call = any(call.name == "confusion_matrix" for call in evidence.metric_calls)
    usable = [one for one in evaluations if one.truth and one.model.could_be_the_answer and one.model.is_valid_for_task]
    wrong: Observation | None = None
    for step, cell, grid in metered(sorted(_matrices(evidence), key=lambda found: found[0])):
        source = subjects.notebook.cell(cell).source
        if _rows_are_actual(grid) is None and not has_a_call:
            continue
        earlier = [one for one in usable if one.step < step and len(one.order) == len(grid.rows)]
        readings = [_Reading(grid, evaluation) for evaluation in earlier[::-1][:_MOST_EVALUATIONS]]
        if any(reading.is_right for reading in readings):
            wrong = wrong if wrong and wrong.cell == cell else None
        elif found := next(filter(None, (reading.mistake(cell, source) for reading in readings)), None):
            wrong = found
    yield from filter(None, [wrong])


@dataclass(frozen=True)
class Grid:
    """A square of numbers, drawn or shown as a table, with the words of its rows and columns."""

    rows: list[str]
    columns: list[str]
    values: list[list[Number]]
    row_title: str
    column_title: str


def _matrices(evidence: Evidence) -> Iterator[tuple[int, int, Grid]]:
    for chart in (chart for chart in evidence.charts if chart.kind == "matrix"):
        values = [[Number(value, digits=6) for value in row] for row in chart.values]
        yield chart.step, chart.cell, Grid(chart.rows, chart.columns, values, chart.row_title, chart.column_title)
    for output in evidence.outputs:
        for table in output.shown.tables if output.shown else ():
            values = [[number for cell in row for number in numbers_in(cell)[:1]] for row in table.cells]
            grid = Grid(table.rows, table.columns, values, table.row_title, table.column_title)
            if {len(grid.columns), *map(len, values)} == {len(values)} != {1} and _rows_are_actual(grid) is not None:
                yield output.step, output.cell, grid


def _rows_are_actual(grid: Grid) -> bool | None:
    """None where the labels do not say, or contradict each other."""
    rows = normalised(" ".join([grid.row_title, *grid.rows]))
    columns = normalised(" ".join([grid.column_title, *grid.columns]))
    says_so = _ACTUAL.search(rows) or _PREDICTED.search(columns)
    denies_it = _PREDICTED.search(rows) or _ACTUAL.search(columns)
    return None if bool(says_so) == bool(denies_it) else bool(says_so)


@dataclass(frozen=True)
class _Reading:
    """A labelled matrix, read as that of one evaluation."""

    grid: Grid
    evaluation: Evaluation

    @property
    def is_right(self) -> bool:
        claimed = _rows_are_actual(self.grid)
        return any(self._fits_its_classes(side) for side in ((True, False) if claimed is None else (claimed,)))

    def mistake(self, cell: int, source: str) -> Observation | None:
        claimed = _rows_are_actual(self.grid)
        if claimed is not None and self._fits_its_classes(not claimed):
            line = line_with(source, self.grid.column_title, self.grid.row_title, *self.grid.rows[:1])
            details = {"metric": "confusion_matrix", "rows": "actual" if not claimed else "predicted", "line": line}
            return Observation("metric-wrong", cell, details, "axes")
        names = self.grid.rows if self._order_named(self.grid.rows) else self.grid.columns
        for labels, side in product(self._usual_orders if self._order_named(names) else (), (True, False)):
            if self._fits(labels, labels, rows_are_actual=side):
                return Observation("wrong-class-names", cell, variant="matrix").with_details(
                    names=names,
                    order=right_order(names, labels, self.evaluation.model.data),
                    line=line_with(source, names[0]),
                )
        return None

    @property
    def _usual_orders(self) -> list[list[str]]:
        return [self.evaluation.library_order, self.evaluation.order, self.evaluation.order[::-1]]

    def _fits_its_classes(self, rows_are_actual: bool) -> bool:
        rows, columns = (
            [named] if (named := self._order_named(names)) else self._usual_orders
            for names in (self.grid.rows, self.grid.columns)
        )
        return any(self._fits(*pair, rows_are_actual=rows_are_actual) for pair in product(rows, columns))

    def _order_named(self, names: list[str]) -> list[str] | None:
        """The student's labels, in the order that these names give."""
        data, labels = self.evaluation.model.data, self.evaluation.order
        if names == [str(position) for position in range(len(names))]:
            return None  # An axis without names counts its cells.
        bare = [_FILLER.sub("", _PREDICTED.sub("", _ACTUAL.sub("", normalised(name)))) for name in names]
        label_of = {known: label for label, known in data.labelling.classes.items()}
        named = [label_of.get(known) for known in classes_named(bare, labels, data) if known is not None]
        return [label for label in named if label] if set(named) == set(labels) else None

    def _fits(self, rows: list[str], columns: list[str], *, rows_are_actual: bool) -> bool:
        confusion = self.evaluation.confusion if rows_are_actual else self.evaluation.confusion.swapped()
        counts = np.array([[confusion.counts[row, column] for column in columns] for row in rows], float)
        shown = [number for row in self.grid.values for number in row]
        if [number.value for number in shown] == counts.ravel().tolist():
            return True
        return any(
            all(number.digits and number.could_be(share) for number, share in zip(shown, shares.ravel(), strict=True))
            for shares in _as_shares(counts)
        )


def _as_shares(counts: Floats) -> Iterator[Floats]:
    for axis in (None, 0, 1):
        yield counts / np.maximum(counts.sum(axis=axis, keepdims=True), 1)
