"""Whether feature importances are shown under the names of their own columns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from grader.analysis.budget import metered
from grader.analysis.models import Model
from grader.analysis.reported.numbers import Number
from grader.analysis.reported.reader import ShownValue
from grader.analysis.reported.subjects import Subjects
from grader.analysis.reported.vocabulary import normalised
from grader.evidence import Evidence
from grader.observations import Observation
from grader.text import number_text

_MOST_READINGS = 20


@dataclass(frozen=True)
class _Importances:
    model: Model
    values: list[float]

    def columns_named(self, text: str) -> list[int]:
        """The student's own name for a column says more than the attribute that it mentions."""
        data = self.model.data
        own = [(len(name), column) for column, name in enumerate(data.names) if name and normalised(name) in text]
        named = [attribute for attribute in data.attributes if attribute.is_named_in(text)]
        named = [attribute for attribute in named if attribute.mention_in(text)] or named  # Two may share a value.
        if own and len(named) <= 1:
            encoding = data.encodings[max(own)[1]]
            if not encoding:
                return [max(own)[1]]
            named = [encoding.attribute]
        if len(named) != 1:
            return []
        return [column for column, encoding in enumerate(data.encodings) if encoding and encoding.attribute is named[0]]

    def is_right(self, text: str, number: Number) -> bool:
        own = [self.values[column] for column in self.columns_named(text)]
        return any(number.could_be(value) for value in (*own, sum(own))) if own else False

    def column_with(self, number: Number) -> int | None:
        """Zero, or a single digit, could be any column's."""
        is_telling = number.value and (number.digits > 1 or number.is_percent)
        known = (
            column for column, encoding in enumerate(self.model.data.encodings) if encoding and encoding.is_certain
        )
        return next((column for column in known if is_telling and number.could_be(self.values[column])), None)


def check_importances(subjects: Subjects) -> Iterator[Observation]:
    evidence, values, models = subjects.evidence, subjects.values, subjects.models
    read = [
        (event.step, _Importances(models[event.fit], event.values))
        for event in evidence.importances
        if event.fit in models
        and models[event.fit].match
        and models[event.fit].has_enough_rows_to_tell
        and len(event.values) == len(models[event.fit].data.encodings)
    ]
    for cell, step, text, number, line in metered(_named_numbers(evidence, values) if read else ()):
        earlier = [importances for read_at, importances in read if read_at < step][-_MOST_READINGS:]
        if any(importances.is_right(text, number) for importances in earlier):
            continue
        for importances in reversed(earlier):
            if importances.columns_named(text) and (column := importances.column_with(number)) is not None:
                yield _finding(importances, column, text, line, cell)


def _finding(importances: _Importances, column: int, text: str, line: str, cell: int) -> Observation:
    data = importances.model.data
    return Observation("importance-names", cell, free=True).with_details(
        name=data.plain_names[importances.columns_named(text)[0]],
        actual=data.plain_names[column],
        value=number_text(importances.values[column]),
        line=line,
    )


def _named_numbers(evidence: Evidence, values: Sequence[ShownValue]) -> Iterator[tuple[int, int, str, Number, str]]:
    """The cell, step, words, number and line of code of each importance that is drawn or shown."""
    known = {round(value, 6) for event in evidence.importances for value in event.values}
    for chart in (chart for chart in evidence.charts if chart.kind == "bars"):
        lengths = [round(values[0], 6) for values in chart.values]
        if set(lengths) <= known and sum(lengths) <= 1.001:  # Importances add up to 1.
            lines = [event.site.line for event in evidence.importances if event.cell == chart.cell]
            for name, length in zip(chart.rows, lengths, strict=True):
                yield chart.cell, chart.step, normalised(name), Number(length, 6), "".join(lines[-1:])
    read = {event.fit for event in evidence.importances}
    for value in values:
        if value.sources and not read.isdisjoint(value.sources.fits) and not value.label.names:
            yield value.cell, value.step, value.label.text or value.label.line, value.number, value.code
