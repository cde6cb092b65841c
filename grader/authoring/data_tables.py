"""Describes a raw table as a rubric's `[data]` must: its marks for gaps, its odd values, and how classes are made."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from grader.analysis.datasets.matching import Match
from grader.evidence import Split
from grader.rubric.datasets import GAPS, MOST_LEVELS, is_mostly_numbers, spelled_twice, tidied
from grader.rubric.schema import ColumnTable, DataTable, ValueTable
from grader.text import as_number, plain

Columns = dict[str, list[str]]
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


def _described(cells: list[str], *, is_target: bool) -> ColumnTable:
    values = set(cells) - set(GAPS)
    if remove := _around_the_numbers(values):
        bare = tidied(cells, ColumnTable(remove=remove))
        return _described(bare, is_target=is_target).model_copy(update={"remove": remove})
    words = sorted(value for value in values if as_number(plain(value)) is None)
    empty = tuple(sorted(set(cells) & set(GAPS))) if is_target else ()
    are_marks = 0 < len(words) <= _MOST_MARKS and len(words) < len(values) - len(words)
    if are_marks and (len(values) > MOST_LEVELS or not any(map(str.isdigit, "".join(words)))):
        return ColumnTable(gaps=(*empty, *words))
    if words and len(values) > MOST_LEVELS:
        return ColumnTable(role="ignored") if is_mostly_numbers(cells) and not is_target else ColumnTable()
    odd = words if is_mostly_numbers(cells) else spelled_twice(words)
    return ColumnTable(gaps=empty, values=dict.fromkeys(odd, ValueTable()))


def _around_the_numbers(values: set[str]) -> tuple[str, ...]:
    """The currency sign, thousands separator and unit of a column such as "$1,200" or "90 m2". The longest first."""
    found = [found for value in values if (found := _AMOUNT.fullmatch(value))]
    texts = {text.strip() for one in found for text in (one["sign"], one["unit"], "," * ("," in one["number"]))} - {""}
    are_amounts = len(found) > MOST_LEVELS and len(values) - len(found) <= _MOST_MARKS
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
            cells = sorted(cell for cell in set(columns[attribute.name]) if as_number(cell) in replaced)
            column = own.get(attribute.name, ColumnTable())
            own[attribute.name] = column.model_copy(update={"gaps": tuple(dict.fromkeys([*column.gaps, *cells]))})
    return table.model_copy(update={"columns": own})


def with_grouped_targets(
    columns: Columns, rows: Sequence[int], labels: Sequence[str], splits: Sequence[Split]
) -> Iterator[DataTable]:
    """For each column whose values decide the labels of those rows, as "a quality of 7 or more" does."""
    for name, cells in reversed(columns.items()):
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        for row, label in zip(rows, labels, strict=True):
            votes[cells[row]][label] += 1
        label_of = {cell: counts.most_common(1)[0][0] for cell, counts in votes.items()}
        is_explained = sum(votes[cell][label] for cell, label in label_of.items()) >= _SHARE_EXPLAINED * len(rows)
        if not is_explained or set(label_of.values()) != set(labels):
            continue
        table = described(columns, name)
        if thresholds := _thresholds(label_of, cells, splits):
            yield table.model_copy(update={"thresholds": thresholds})
        elif len(label_of) <= MOST_LEVELS and label_of.keys() >= set(cells) - set(GAPS):
            classes = {
                label: tuple(sorted(c for c in label_of if label_of[c] == label)) for label in sorted(set(labels))
            }
            others = {other: column for other, column in table.columns.items() if other != name or column.gaps}
            yield table.model_copy(update={"classes": classes, "columns": others})


def _thresholds(label_of: dict[str, str], cells: list[str], splits: Sequence[Split]) -> tuple[float, ...]:
    """Where each class but the first begins. Empty unless every class is one range of numbers."""
    numbered = sorted((number, label) for cell, label in label_of.items() if (number := as_number(cell)) is not None)
    ranges = [
        (label, [number for number, _ in run]) for label, run in itertools.groupby(numbered, lambda pair: pair[1])
    ]
    if len(ranges) != len(set(label_of.values())):
        return ()
    values = np.sort([number for cell in cells if (number := as_number(cell)) is not None])
    whole = (Counter([*split.training, *split.held_out]) for split in splits)
    counts = next((counts for counts in whole if counts.total() == len(values)), Counter[str]())
    thresholds, below = [], 0
    for (label, lower), (_, upper) in itertools.pairwise(ranges):
        # Test rows may lie between the two ranges. The labels that were split tell on which side.
        below += counts[label]
        start = float(values[min(below, len(values) - 1)])
        thresholds.append(start if lower[-1] < start <= upper[0] else upper[0])
    return tuple(thresholds)
