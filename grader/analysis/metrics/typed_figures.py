"""Finds figures that were typed into a table, or typed as the result of a cross-validation that never ran."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from grader.analysis.budget import metered
from grader.analysis.metrics.confusion import RATES
from grader.analysis.metrics.evaluations import Diagnosis, Evaluation, Measurement
from grader.analysis.metrics.printed_tables import Grid, find_grids
from grader.analysis.metrics.printed_text import (
    Printed,
    find_rates,
    names_in,
    normalised,
    numbers_in,
    texts_under_headings,
)
from grader.analysis.metrics.row_claims import side_of
from grader.evidence import Evidence
from grader.notebook import Cell

_CROSS_VALIDATION = re.compile(r"交差|クロスバリデーション|分割検証|(?<![a-z])(?:cv|cross|folds?)(?![a-z])")
_A_WISH = re.compile(r"目標|以上|以下|未満|基準|goal|target")
_A_SETTING = re.compile(r"\w*(?:size|alpha|ratio|frac|width|threshold)\w*\s*=\s*[\d.]+|#.*")
_MOST_EVALUATIONS = 200


class TypedFigures:
    def __init__(self, evidence: Evidence, cells_as_run: list[Cell], evaluations: Sequence[Evaluation]) -> None:
        self._evidence, self._cells = evidence, cells_as_run
        self._evaluations = [evaluation for evaluation in evaluations if evaluation.truth]

    def measure(self) -> Iterator[Measurement]:
        for cell, step, text, heading in texts_under_headings(self._evidence):
            earlier = [one for one in self._evaluations if one.step < step][-_MOST_EVALUATIONS:]
            own = [one for one in earlier if one.model.could_be_the_answer]
            if not own or not names_in(text):
                continue
            for printed, diagnosis in (*self._in_tables(text, heading, earlier, own[-1]), *self._unfounded(text)):
                name = printed.names[0]
                expected = own[-1].value(name) if diagnosis == "typed" else None
                yield Measurement(name, printed.numbers[0].fraction, expected, diagnosis, cell, step, own[-1])

    def _in_tables(
        self, text: str, heading: str, earlier: list[Evaluation], meant: Evaluation
    ) -> Iterator[tuple[Printed, Diagnosis]]:
        for grid in find_grids(text):
            figures = [printed for line in _cells_as_lines(grid) for printed in find_rates(line, heading)]
            if not figures or not all(map(self._is_typed, figures)):
                continue
            is_of_one_model = len(figures) == len({(printed.names, side_of(printed.line)) for printed in figures})
            for printed in metered(figures):
                if (
                    printed.is_about_something_else
                    or printed.is_under_another_subject
                    or self._is_had(printed, earlier)
                ):
                    continue
                # A row with words of its own may record an experiment that is no longer in the notebook.
                is_impossible = printed.names == ("accuracy",) and not any(could_score(printed, one) for one in earlier)
                if not printed.context and is_of_one_model:
                    yield printed, "typed" if meant.model.is_reproducible or is_impossible else "unsure"
                elif is_impossible:
                    yield printed, "unsure"

    def _unfounded(self, text: str) -> Iterator[tuple[Printed, Diagnosis]]:
        for printed in find_rates(text) if _CROSS_VALIDATION.search(text) else ():
            is_a_result = _CROSS_VALIDATION.search(printed.line) and not _A_WISH.search(printed.line)
            has_own_folds = any(fit.in_fold for fit in self._evidence.fits)
            if is_a_result and self._is_typed(printed) and not self._is_had(printed, []) and not has_own_folds:
                yield printed, "unfounded"

    def _is_typed(self, printed: Printed) -> bool:
        return round(printed.numbers[0].fraction, 6) in self._typed_numbers

    @cached_property
    def _typed_numbers(self) -> set[float]:
        code = _A_SETTING.sub("", normalised("\n".join(cell.source for cell in self._cells)))
        typed = numbers_in(code.replace("\\n", " "))
        return {round(number.fraction, 6) for number in typed if number.digits or number.is_percent}

    def _is_had(self, printed: Printed, evaluations: list[Evaluation]) -> bool:
        values = [value for scores in self._evidence.other_scores for value in scores.values]
        for evaluation in metered(evaluations):
            confusion = evaluation.confusion
            for name in printed.names:
                if name not in RATES:
                    values.append(confusion.accuracy)
                    continue
                values += [confusion.rate(name, label) for label in evaluation.order]
                values += [confusion.average(name, kind) for kind in ("macro", "weighted")]
        return any(printed.numbers[0].could_be_typed_for(value) for value in values)


def could_score(printed: Printed, evaluation: Evaluation) -> bool:
    """Whether any number of right answers among these rows gives that accuracy."""
    size = len(evaluation.predicted)
    nearest = (round(number.fraction * size) + step for number in printed.numbers for step in (0, 1))
    return any(number.could_be(right / size) for right in nearest for number in printed.numbers if right <= size)


def _cells_as_lines(grid: Grid) -> Iterator[str]:
    """Each figure with the words of its row and column, and the row's other numbers, such as a depth."""
    for row, numbers in zip(grid.rows, grid.values, strict=True):
        settings = [name for name in grid.columns if not names_in(name) and not names_in(row)]
        index = re.sub(r"^\d+\b", "", row)
        for column, number in zip(grid.columns, numbers, strict=True):
            if number.digits or number.is_percent:
                words = [*settings, index, column] if names_in(column) else [index, _without_filler(column)]
                if names_in(column) or names_in(row):
                    yield f"{' '.join(words)}: {number.text}"


def _without_filler(column: str) -> str:
    return re.sub(r"^(?:数?値|values?|\d+)$", "", column)
