"""The one reader of what a notebook shows. It gives each number its label, and the recorded value behind it."""

import itertools
import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from grader.analysis.budget import metered
from grader.analysis.reported.labels import Label, mentions_rows, without_rows
from grader.analysis.reported.numbers import Number, numbers_in
from grader.analysis.reported.vocabulary import PARAMETERS, marked, normalised, other_words, pattern, quantities_in
from grader.evidence import Evidence, Output, Shown, ShownNumber, ShownTable, Sources

_AN_ASIDE = re.compile(r"\s*\((?:[^().%]|\.(?!\d))*\)")
_A_STRAIGHT_LINE = re.compile(r"(?<![a-z])y ?= ?(-?[\d.]+) ?[*×]? ?x ?([-+]) ?\(?(-?[\d.]+)(?![\d.]| ?[*×]? ?x)")
_A_DRAWN_TREE = re.compile(r"<=|\|--- |samples =|^<figure size")
_LONGEST_OUTPUT, _LONGEST_LINE = 100_000, 500
Named = tuple[tuple[str, ...], int, int]
"""The meanings, start and end of a quantity's name in a line."""
_MOST_LINES, _MOST_VALUES = 1500, 4000


@dataclass(frozen=True, eq=False)
class ShownValue:
    cell: int
    step: int
    number: Number
    label: Label
    sources: Sources | None = None
    """None for text that the tracer did not see being printed."""
    exact: float | None = None
    """The value before it was formatted."""
    code: str = ""
    """The line of code that shows it."""
    table: ShownTable | None = None
    follows: "ShownValue | None" = None
    """The first number under the same label, as 0.95 is in "0.95 (95%)"."""
    is_in_a_sentence: bool = False

    @property
    def is_computed(self) -> bool:
        """It was made from a model's predictions, its scores or what it learned."""
        return bool(self.sources and (self.sources.predictions or self.sources.metrics or self.sources.fits))

    @property
    def is_typed(self) -> bool:
        sources = self.sources
        is_from_data = sources and (sources.uses_other_data or sources.loop_lengths or sources.is_incomplete)
        return bool(sources and sources.typed) and not self.is_computed and not is_from_data

    def could_be(self, expected: float) -> bool:
        """Where the notebook did no rounding of its own, the value before formatting must be right too."""
        if self.exact is None or self.sources is None or self.sources.is_rounded or self.is_typed:
            is_rounded = self.sources is not None and self.sources.is_rounded
            shares = self.sources.rounded_shares if self.sources else ()
            scaled = (numbers_in(repr(share))[0] for share in shares if abs(100 * share - self.number.value) < 1e-9)
            return next(scaled, self.number).could_be(expected, is_rounded=is_rounded)
        return any(abs(self.exact - expected * scale) <= 1e-4 * abs(expected * scale) + 1e-12 for scale in (1, 100))


def printed_texts(evidence: Evidence) -> Iterator[tuple[int, int, str]]:
    """The cell, step and normalised text of each output."""
    for output in metered(evidence.outputs):
        if output.kind in ("stdout", "result", "display"):
            yield output.cell, output.step, _text_of(output)


def _text_of(output: Output) -> str:
    return normalised((output.data.get("text/markdown") or output.data.get("text/plain", ""))[:_LONGEST_OUTPUT])


def shown_values(evidence: Evidence) -> list[ShownValue]:
    """Those shown after the first fit, in their order."""
    first = evidence.all_fits[0].step if evidence.all_fits else len(evidence.events)
    outputs = (one for one in evidence.outputs if one.kind in ("stdout", "result", "display"))
    by_cell = (list(own) for _, own in itertools.groupby(outputs, lambda output: output.cell))
    values = (value for own in by_cell if own[-1].step > first for value in _CellReader().read(own))
    return list(itertools.islice(values, _MOST_VALUES))


def values_in_text(cell: int, text: str) -> list[ShownValue]:
    """Of a text cell's sentence or a plot's title."""
    return list(_CellReader().read([Output(cell=cell, kind="display", data={"text/plain": text})]))


class _CellReader:
    def __init__(self) -> None:
        self._heading = self._above = self._unfinished = ""
        self._lines = itertools.count()

    def read(self, outputs: Sequence[Output]) -> Iterator[ShownValue]:
        for output in outputs:
            shown = output.shown
            recorded = deque(shown.numbers if shown else ())
            text = _text_of(output) if shown is None or shown.caption is None else normalised(shown.caption) + "\n"
            lines = (self._unfinished + text).split("\n")
            # A label may be printed before the call that computes its number.
            self._unfinished = lines.pop() if output.kind == "stdout" and not _has_a_result(lines[-1]) else ""
            for line in metered(line for line in lines if line.strip() and len(line) <= _LONGEST_LINE):
                if next(self._lines) < _MOST_LINES and not _A_DRAWN_TREE.search(line):
                    yield from self._line(line, output, recorded)
            for table in shown.tables if shown else ():
                yield from self._table(table, output)

    def _line(self, line: str, output: Output, recorded: deque[ShownNumber]) -> Iterator[ShownValue]:
        named = quantities_in(line)
        if formula := _A_STRAIGHT_LINE.search(line):
            yield from self._coefficients(formula, line, output, recorded)
            return
        numbers = [one for one in numbers_in(line) if not any(start <= one.start < end for _, start, end in named)]
        values = [_with_its_sources(number, output, recorded) for number in numbers]
        of_labels = {one for one, after in itertools.pairwise(values) if _is_in_the_label(one, after, line, named)}
        values = [value for value in values if value not in of_labels and _is_a_result(value, line, named)]
        if not values:
            self._above = line
            is_a_heading = other_words(line) or mentions_rows(line) or "モデル" in marked(line)
            self._heading = line if is_a_heading else self._heading
            return
        yield from _labelled(values, line, named, self._heading, self._above)
        self._above = "" if named else self._above
        self._heading = "" if mentions_rows(line) else self._heading

    def _coefficients(
        self, formula: re.Match[str], line: str, output: Output, recorded: deque[ShownNumber]
    ) -> Iterator[ShownValue]:
        """Their places in "y = 2.5x + 1.0" say what they are. Such a line may also be a guess."""
        for name, written in (("slope", formula[1]), ("intercept", "-" * (formula[2] == "-") + formula[3])):
            for number in numbers_in(written)[:1]:
                label = Label((name,), "guess", line, self._heading)
                yield replace(_with_its_sources(number, output, recorded), label=label, exact=None)

    def _table(self, table: ShownTable, output: Output) -> Iterator[ShownValue]:
        columns = [normalised(name) for name in table.columns]
        for index, cells in zip(table.rows, table.cells, strict=True):
            texts = [normalised(cell).strip() for cell in cells]
            numbers = [
                next((one for one in numbers_in(text) if one.end - one.start == len(text)), None) for text in texts
            ]
            words = [text for text, number in zip(texts, numbers, strict=True) if number is None]
            row = " ".join([*([] if index.isdigit() else [normalised(index)]), *words])
            for column, number in ((column, number) for column, number in zip(columns, numbers, strict=True) if number):
                text = f"{row} {'' if column.isdigit() else column}".strip()
                names = _names(quantities_in(column)) + _names(quantities_in(row))
                value = _with_its_sources(number, output, deque())
                value = _in_a_table(number, output) if names or value.is_computed else value
                label = Label(names, text, text, self._heading if table.columns[0] else self._above)
                if not number.is_whole or value.is_computed or names:
                    yield replace(value, label=label, table=table)


def _has_a_result(line: str) -> bool:
    return len(line) > _LONGEST_LINE or any(not number.is_whole for number in numbers_in(line))


def _with_its_sources(number: Number, output: Output, recorded: deque[ShownNumber]) -> ShownValue:
    """Equal numbers take their recorded values in turn. One without any has the sources of the whole output."""
    value, shown = ShownValue(output.cell, output.step, number, Label()), output.shown
    if shown is None:
        return value
    fitting = [one for one in recorded if _is_written_as(one, number)]
    if (own := next((one for one in fitting if not _is_only_typed(one.sources)), next(iter(fitting), None))) is None:
        return replace(value, sources=_of_the_whole(shown), code=shown.line)
    recorded.remove(own)
    recorded.append(own)
    return replace(value, sources=own.sources, exact=own.value, code=shown.line)


def _in_a_table(number: Number, output: Output) -> ShownValue:
    """A table does not show its numbers in the order they were made, so equal ones share their sources."""
    assert output.shown
    fitting = [one for one in output.shown.numbers if _is_written_as(one, number)]
    equal = [one for one in fitting if abs(one.value - number.value) <= 1e-6] or fitting
    computed = [one for one in equal if not _is_only_typed(one.sources)]
    value = _with_its_sources(number, output, deque(computed or equal))
    if not value.sources or not computed:
        return value
    ids = {
        name: sorted({at for one in computed for at in getattr(one.sources, name)})
        for name in ("predictions", "metrics", "fits")
    }
    return replace(value, sources=value.sources.model_copy(update=ids))


def _is_written_as(recorded: ShownNumber, number: Number) -> bool:
    # Every number of a table is compared with all that were recorded, so most must be ruled out quickly.
    if min(abs(recorded.value - number.value), abs(recorded.value * 100 - number.value)) > number.slack:
        return False
    if _is_only_typed(recorded.sources) or number.is_whole:
        is_in_percent = number.is_percent and abs(recorded.value * 100 - number.value) <= 10.0**-number.digits
        return is_in_percent or abs(recorded.value - number.value) <= 10.0**-number.digits / 2
    return number.could_be(recorded.value)


def _is_only_typed(sources: Sources) -> bool:
    return bool(sources.typed) and sum(map(bool, vars(sources).values())) == 1


def _of_the_whole(shown: Shown) -> Sources:
    """For an element of an array or a table, or a number that a library wrote into a text."""
    return shown.sources.model_copy(update={"is_rounded": True, "is_incomplete": True, "typed": []})


def _is_in_the_label(value: ShownValue, following: ShownValue, line: str, named: list[Named]) -> bool:
    """As 25% is in "accuracy (25% test): 0.75"."""
    start, end = value.number.end, following.number.start
    leads_to_it = re.search(r"[:=\w]", line[start:end]) and not any(start <= at < end for _, at, _ in named)
    is_stated = line[: value.number.start].rstrip().endswith((":", "=", "は"))
    return bool(leads_to_it) and following.is_computed and not value.is_computed and not is_stated


def _is_a_result(value: ShownValue, line: str, named: list[Named]) -> bool:
    """A whole number is more often a count, a setting or a step of a formula, unless it stands alone after a label."""
    number, is_computed = value.number, value.is_computed and value.exact is not None
    if not number.is_whole or (is_computed and not _has_a_result(line)):
        return True
    before = next((line[end : number.start] for _, _, end in reversed(named) if end <= number.start), "?")
    is_alone = re.fullmatch(r"(?:\([^()\d]*\))?[\s:=は'\")]*", before) and not re.match(
        r"\s*[*/+×÷]|[.:]", line[number.end :]
    )
    return bool(is_alone) and (is_computed or not _has_a_result(line[number.end :]))


def _names(named: Sequence[Named]) -> tuple[str, ...]:
    """The last metric that is named. "Mean" in "mean accuracy" is only a word."""
    metrics = [names for names, _, _ in named if names[0] not in PARAMETERS]
    return (metrics or [names for names, _, _ in named] or [()])[-1]


def _labelled(
    values: list[ShownValue], line: str, named: list[Named], heading: str, above: str
) -> Iterator[ShownValue]:
    before_them = [label for label in named if label[2] <= values[0].number.start]
    in_a_row = before_them if len(named) == len(before_them) > 1 else [] if named else quantities_in(above)
    if len(in_a_row) == len(values) > 1:  # Several labels, and then as many numbers on that line or the next.
        for (names, _, _), value in zip(in_a_row, values, strict=True):
            yield replace(
                value,
                label=Label(names, line[: (before_them or [((), values[0].number.start, 0)])[0][1]], line, heading),
            )
        return
    start, previous = 0, None
    ends_with_rows = mentions_rows(line[values[-1].number.end :]) and not mentions_rows(line[: values[0].number.start])
    if ends_with_rows and values[1:]:  # Each such word follows its number, and would be taken for the next one's.
        line = pattern("test", "training", section="rows").sub(lambda word: " " * len(word[0]), line)
    for value in values:
        aside = _AN_ASIDE.match(line, value.number.end)
        end = aside.end() if aside else value.number.end
        text = line[start : value.number.start] + (aside[0] if aside else "")
        own = [label for label in named if start <= label[1] < value.number.start]
        # In "F1 = 2 × precision × recall / …", the other names belong to the formula.
        names = _names(own[:1] if own and line[own[0][2] :].lstrip(" )").startswith("=") else own)
        rest = line[end:] if value is values[-1] else ""
        if not names and previous and not other_words(without_rows(text)):
            has_its_own_rows = mentions_rows(text)
            label = replace(previous.label, text=text) if has_its_own_rows else previous.label
            value = replace(value, label=label, follows=None if has_its_own_rows else previous.follows or previous)
        elif not names and len(values) == 1 and (after := _names([label for label in named if label[1] >= end])):
            value = replace(value, label=Label(after, text + rest, line, heading))
        elif not names and not other_words(without_rows(text)) and len(from_above := quantities_in(above)) >= 1:
            value = replace(
                value, label=Label(_names(from_above), f"{above} {text}", line, "" if above == heading else heading)
            )
        else:
            # In "test accuracy 0.8, recall 1.0", the further metric is about the same rows.
            is_a_further_metric = previous and names and not mentions_rows(text) and not other_words(text)
            lead = values and previous and is_a_further_metric and previous.label.side
            text = f"{_ROW_WORDS[lead]} {text.strip(' ,、/|')}" if lead else text
            value = replace(value, label=Label(names, text, line, heading))
        yield (previous := replace(value, is_in_a_sentence=bool(other_words(rest))))
        start = end


_ROW_WORDS = {"test": "test", "training": "train", "all": "all"}
