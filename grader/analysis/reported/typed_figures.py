"""Finds figures that were typed into a table, or typed as the result of a cross-validation that never ran."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from grader.analysis.budget import metered
from grader.analysis.models import Model
from grader.analysis.reported.evaluations import Diagnosis, Evaluation, Measurement
from grader.analysis.reported.printed_tables import figures_as_lines, find_grids
from grader.analysis.reported.printed_text import (
    Printed,
    Shown,
    find_rates,
    names_in,
    normalised,
    numbers_in,
    texts_under_headings,
)
from grader.analysis.reported.provenance import Provenance
from grader.analysis.reported.row_labels import side_named
from grader.evidence import Evidence
from grader.notebook import Cell

CROSS_VALIDATION = re.compile(r"交差|クロスバリデーション|分割検証|(?<![a-z])(?:cv|cross|folds?)(?![a-z])")
_A_WISH = re.compile(r"目標|以上|以下|未満|基準|goal|target")
_NOT_A_RESULT = re.compile(r"\w*(?:size|alpha|ratio|frac|width|threshold)\w*\s*=\s*[\d.]+|(?:#|[xy](?:ticks|lim)).*")
_ONLY_A_DEPTH = re.compile(r"(?:最大)?深さ|(?:max)?depth")
_MOST_EVALUATIONS = 200


class TypedFigures:
    def __init__(self, evidence: Evidence, cells_as_run: list[Cell], evaluations: Sequence[Evaluation]) -> None:
        self._evidence, self._cells = evidence, cells_as_run
        self._evaluations = [evaluation for evaluation in evaluations if evaluation.truth]

    def measure(self) -> Iterator[Measurement]:
        for cell, step, text, heading in texts_under_headings(self._evidence):
            if not names_in(text):
                continue
            earlier = [one for one in self._evaluations if one.step < step][-_MOST_EVALUATIONS:]
            if not (meant := next((one for one in reversed(earlier) if one.model.could_be_the_answer), None)):
                continue
            for printed, diagnosis in (*self._in_tables(text, heading, earlier, meant), *self._unfounded(cell, text)):
                name, number = printed.names[0], printed.numbers[0]
                expected = meant.value(name) if diagnosis == "typed" else None
                yield Measurement(name, number.fraction, expected, diagnosis, cell, step, meant, as_shown=number.text)

    def _in_tables(
        self, text: str, heading: str, earlier: list[Evaluation], meant: Evaluation
    ) -> Iterator[tuple[Printed, Diagnosis]]:
        for grid in find_grids(text):
            figures = [printed for line in figures_as_lines(grid) for printed in find_rates(line, heading)]
            if not all(round(printed.numbers[0].fraction, 6) in self._typed_numbers for printed in figures):
                continue
            kinds = {(printed.names, side_named(printed.line.rpartition(":")[0])) for printed in figures}
            for printed in metered(figures):
                is_elsewhere = printed.is_about_something_else or printed.is_under_another_subject
                if is_elsewhere or self._is_had(printed, earlier):
                    continue
                # A row among several, or with words of its own, may record an experiment that has been deleted.
                is_of_the_model = len(kinds) == len(figures) and not _ONLY_A_DEPTH.sub("", printed.context)
                if is_impossible(printed, earlier):
                    yield printed, "typed" if is_of_the_model else "unsure"
                elif is_of_the_model and not printed.context:
                    yield printed, "typed" if is_surely_untrue(printed, meant.model, earlier) else "unsure"

    def _unfounded(self, cell: int, text: str) -> Iterator[tuple[Printed, Diagnosis]]:
        for printed in find_rates(text) if CROSS_VALIDATION.search(text) else ():
            if CROSS_VALIDATION.search(printed.line) and not _A_WISH.search(printed.line):
                sources = self._provenance.of(cell, printed)
                is_typed = bool(sources) and not any(source.predictions or source.data for source in sources)
                is_literal = round(printed.numbers[0].fraction, 6) in self._typed_numbers
                if is_typed and is_literal and not self._is_had(printed, []):
                    yield printed, "unfounded"

    @cached_property
    def _provenance(self) -> Provenance:
        return Provenance(self._cells)

    @cached_property
    def _typed_numbers(self) -> set[float]:
        code = _NOT_A_RESULT.sub("", normalised("\n".join(cell.source for cell in self._cells)))
        typed = numbers_in(code.replace("\\n", " "))
        return {round(number.fraction, 6) for number in typed if number.digits or number.is_percent}

    def _is_had(self, printed: Printed, evaluations: list[Evaluation]) -> bool:
        values = [value for scores in self._evidence.other_scores for value in scores.values]
        values += [value for one in metered(evaluations) for name in printed.names for value in one.readings(name)]
        return any(printed.numbers[0].could_be_typed_for(value) for value in values)


def is_a_typed_entry(printed: Printed, source: str) -> bool:
    """As `"accuracy": 0.82` in a dictionary that is printed whole. Several such entries list experiments."""
    if not printed.numbers or printed.context or printed.is_under_another_subject:
        return False
    entries = re.findall(rf"""{re.escape(printed.label)}['"]\s*:\s*['"]?([\d.%]*)""", normalised(source))
    return entries == [printed.numbers[0].text]


def is_surely_untrue(printed: Printed, model: Model, evaluations: Sequence[Evaluation]) -> bool:
    """Of a typed figure that no evaluation gives. It may be copied from another random run, or from a deleted test."""
    if is_impossible(printed, evaluations):
        return True
    return model.is_reproducible and not may_be_an_earlier_test(
        printed.numbers[0], printed.names[0], model, evaluations
    )


def is_impossible(printed: Printed, evaluations: Sequence[Evaluation]) -> bool:
    """Whether it is an accuracy that no number of right answers gives, on any rows that were used or kept back."""
    sizes = {len(one.predicted) for one in evaluations} | {_rows_kept_back(one.model) for one in evaluations}
    scores = (_could_score(number, size) for number in printed.numbers for size in sizes)
    return printed.names == ("accuracy",) and not any(scores)


def may_be_an_earlier_test(number: Shown, name: str, model: Model, evaluations: Sequence[Evaluation]) -> bool:
    """Rows are kept back, but the notebook no longer scores them, so their figure is not known."""
    kept_back = _rows_kept_back(model)
    is_scored = any(one.model is model and one.scope in ("held-out", "mixed") for one in evaluations)
    return bool(kept_back) and not is_scored and (name != "accuracy" or _could_score(number, kept_back))


def _rows_kept_back(model: Model) -> int:
    return model.data.dataset.size - len(np.unique(model.data.rows)) if model.match else 0


def _could_score(number: Shown, size: int) -> bool:
    nearest = round(number.fraction * size)
    return any(number.could_be(right / size) for right in (nearest, nearest + 1) if 0 < size >= right)
