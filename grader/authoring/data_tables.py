"""Describes a raw table as a rubric's `[data]` must: its marks for gaps, its odd values, and how classes are made."""

import functools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from grader.analysis.datasets.dataset import Floats
from grader.analysis.datasets.matching import Match
from grader.evidence import Split
from grader.intake.columns import Column
from grader.intake.tables import Columns
from grader.rubric.datasets import GAPS, MOST_LEVELS, is_mostly_numbers, spelled_twice, tidied
from grader.rubric.schema import ColumnTable, DataTable, ValueTable
from grader.text import as_number, plain

_MOST_MARKS = 5
_AMOUNT = re.compile(
    r"(?P<sign>[^\w.,+-]*)(?P<number>-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:[eE][+-]?\d+)?)(?P<unit>[^\d.,].*|)"
)
_SHARE_EXPLAINED = 0.97
"""Rows that had to be searched for may be taken for their doubles."""


def described(columns: Columns, target: str | None) -> DataTable:
    """A rubric refuses a word among numbers, which may be a slip, unless it says what that word is."""
    tables = {name: _described(cells, is_target=name == target) for name, cells in columns.items()}
    own = {name: table for name, table in tables.items() if table != ColumnTable()}
    return DataTable(file=Path(), target=target, columns=own)


@functools.lru_cache(maxsize=2**10)  # A table is described again for each column that may be its target.
def _described(cells: Column, *, is_target: bool) -> ColumnTable:
    empty = tuple(sorted(cells.words.keys() & GAPS)) if is_target else ()
    if not (texts := cells.words.keys() - GAPS):
        return ColumnTable(gaps=empty)
    numbers = len(cells.counts) - len(cells.words)
    if remove := _around_the_numbers(texts, numbers):
        bare = tidied(cells, ColumnTable(remove=remove))
        return _described(bare, is_target=is_target).model_copy(update={"remove": remove})
    words, values = sorted(text for text in texts if as_number(plain(text)) is None), len(texts) + numbers
    are_marks = 0 < len(words) <= _MOST_MARKS and len(words) < values - len(words)
    if are_marks and (values > MOST_LEVELS or not any(map(str.isdigit, "".join(words)))):
        return ColumnTable(gaps=(*empty, *words))
    if words and values > MOST_LEVELS:
        return ColumnTable(role="ignored") if is_mostly_numbers(cells) and not is_target else ColumnTable()
    odd = words if is_mostly_numbers(cells) else spelled_twice(words)
    return ColumnTable(gaps=empty, values=dict.fromkeys(odd, ValueTable()))


def _around_the_numbers(words: set[str], bare_numbers: int) -> tuple[str, ...]:
    """The currency sign, thousands separator and unit of a column such as "$1,200" or "90 m2". The longest first."""
    found = [found for word in words if (found := _AMOUNT.fullmatch(word))]
    texts = {text.strip() for one in found for text in (one["sign"], one["unit"], "," * ("," in one["number"]))} - {""}
    are_amounts = len(found) + bare_numbers > MOST_LEVELS and len(words) - len(found) <= _MOST_MARKS
    return (
        tuple(sorted(texts, key=lambda text: (-len(text), text))) if are_amounts and len(texts) <= _MOST_MARKS else ()
    )


def with_replaced_values_as_gaps(table: DataTable, columns: Columns, matched: Match) -> DataTable:
    """What the solution replaces, such as an age of 999, students may replace in their own way."""
    own = dict(table.columns)
    for encoding in (encoding for encoding in matched.encodings if encoding and len(encoding.mistyped)):
        attribute = encoding.attribute
        replaced = np.unique(attribute.values[matched.rows[encoding.mistyped]]).tolist()
        if len(replaced) <= _MOST_MARKS and not matched.was_searched and not attribute.levels:
            cells = sorted(cell for cell in set(columns[attribute.name].cells) if as_number(cell) in replaced)
            column = own.get(attribute.name, ColumnTable())
            own[attribute.name] = column.model_copy(update={"gaps": tuple(dict.fromkeys([*column.gaps, *cells]))})
    return table.model_copy(update={"columns": own})


def with_grouped_targets(
    columns: Columns, rows: Sequence[int], labels: Sequence[str], splits: Sequence[Split]
) -> Iterator[DataTable]:
    """For each column whose values decide the labels of those rows, as "a quality of 7 or more" does."""
    names, classes = np.unique(labels, return_inverse=True)
    for name, cells in reversed(columns.items()):
        codes = cells.codes()
        votes = np.bincount(codes[rows] * len(names) + classes, minlength=len(cells.counts) * len(names))
        votes = votes.reshape(-1, len(names))
        is_seen, class_of = votes.any(axis=1), votes.argmax(axis=1)
        if votes.max(axis=1).sum() < _SHARE_EXPLAINED * len(rows) or len(np.unique(class_of[is_seen])) < len(names):
            continue
        numbers = np.unique(cells.numbers[~np.isnan(cells.numbers)])
        numbered = np.flatnonzero(is_seen[: len(numbers)])
        thresholds = _thresholds(numbers[numbered], names[class_of[numbered]], len(names), cells, splits)
        if thresholds:
            yield described(columns, name).model_copy(update={"thresholds": thresholds})
        elif is_seen.sum() <= MOST_LEVELS and (is_seen[codes] | cells.has_word(GAPS)).all():
            code_of, table = dict(zip(cells.cells, codes.tolist(), strict=True)), described(columns, name)
            groups = {
                label: tuple(sorted(cell for cell, code in code_of.items() if is_seen[code] and class_of[code] == at))
                for at, label in enumerate(names.tolist())
            }
            others = {other: column for other, column in table.columns.items() if other != name or column.gaps}
            yield table.model_copy(update={"classes": groups, "columns": others})


def _thresholds(
    numbers: Floats, labels: NDArray[np.str_], classes: int, cells: Column, splits: Sequence[Split]
) -> tuple[float, ...]:
    """Where each class but the first begins. Empty unless every class is one range of the sorted `numbers`."""
    starts = np.flatnonzero(labels[1:] != labels[:-1]) + 1
    if len(starts) != classes - 1:
        return ()
    values = np.sort(cells.numbers[~np.isnan(cells.numbers)])
    whole = (Counter([*split.training, *split.held_out]) for split in splits)
    counts = next((counts for counts in whole if counts.total() == len(values)), Counter[str]())
    thresholds, below = [], 0
    for at in starts:
        # Test rows may lie between the two ranges. The labels that were split tell on which side.
        below += counts[labels[at - 1]]
        start = values[min(below, len(values) - 1)]
        thresholds.append(float(start if numbers[at - 1] < start <= numbers[at] else numbers[at]))
    return tuple(thresholds)
