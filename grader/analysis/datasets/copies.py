"""Public copies of a table differ in a few values. A notebook is held to the copy that it loaded."""

import functools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from grader.analysis.datasets.dataset import Attribute, Dataset, Floats, Ints
from grader.analysis.datasets.matching import match
from grader.evidence import Evidence
from grader.intake.columns import Column
from grader.intake.tables import rows_of
from grader.storage import digest_of

_SHARE_ALIKE = 0.8
_MOST_UNPAIRED = 1000
_FITS_COMPARED = 2
_SAMPLE = 1000  # Every pair of columns is compared, so only on so many values.


def loaded_copy(dataset: Dataset, loaded: Sequence[bytes], evidence: Evidence) -> tuple[Dataset, bytes]:
    """Of several copies, the one that the notebook's last models follow most closely, with its file."""
    copies = {copy: content for content in reversed(loaded) if (copy := as_in(dataset, content))}
    extended = [_with_rows_of(dataset, content) for content in loaded if not as_in(dataset, content)]
    if set(copies) <= {dataset} and not any(extended):
        return dataset, b""

    def rows_that_differ(copy: Dataset) -> int:
        fits = evidence.all_fits[-_FITS_COMPARED:]
        found = (match(evidence.tables[fit.table], fit.labels, fit.row_hints, copy) for fit in fits)
        return sum(len(one.doubtful_positions) if one else copy.size for one in found)

    closest = min([*copies, dataset, *filter(None, extended)], key=rows_that_differ)
    return closest, copies.get(closest, b"")


@functools.lru_cache(maxsize=16)
def as_in(dataset: Dataset, content: bytes) -> Dataset | None:
    """The data set with that file's values. It is the same object where none differs, and None for another table."""
    if digest_of(content) == dataset.file_digest:
        return dataset
    table = rows_of(content)
    if len(table) < _SHARE_ALIKE * dataset.size or _SHARE_ALIKE * len(table) > dataset.size + 1:
        return None
    first = int(all(np.isnan(column.numbers[0]) for column in table.columns))  # Not every file has a header.
    columns = table.columns_from(first)[: len(table[0])]
    if (rows := _paired_rows(dataset, [column.numbers for column in columns])) is None:
        return None
    known = (*dataset.attributes, dataset.target)
    theirs = _values_in(known, rows, columns)
    # A row that only the copy has is taken in, if it has a target.
    added = (rows < 0) & ~np.isnan(theirs[-1]) if theirs[-1] is not None else np.zeros(len(rows), bool)
    changed = [
        _changed(attribute, own, rows, np.flatnonzero(added)) for attribute, own in zip(known, theirs, strict=True)
    ]
    if np.isnan(changed[-1].values).any():
        changed[-1] = replace(changed[-1], values=np.r_[dataset.target.values, changed[-1].values[dataset.size :]])
    if all(np.array_equal(new.values, old.values, equal_nan=True) for new, old in zip(changed, known, strict=True)):
        return dataset
    return _with_values(dataset, changed)


@functools.lru_cache(maxsize=16)
def _with_rows_of(dataset: Dataset, content: bytes) -> Dataset | None:
    """The data set, followed by the rows of a file with the same columns, such as a test set that has its target."""
    table, known = rows_of(content), (*dataset.attributes, dataset.target)
    if len(table) < 2 or dataset.ungrouped or not {attribute.name for attribute in known} <= set(table[0]):
        return None
    longer, columns = [], table.columns_from(1)
    for attribute in known:
        levels = {level.name: code for code, level in enumerate(attribute.levels)}
        column = columns[table[0].index(attribute.name)]
        added = np.array([levels.get(cell) for cell in column.cells], float) if levels else column.numbers
        longer.append(replace(attribute, values=np.r_[attribute.values, added]))
    return None if np.isnan(longer[-1].values).any() else _with_values(dataset, longer)


def _with_values(dataset: Dataset, columns: list[Attribute]) -> Dataset:
    """The target is the last of the columns."""
    has_gaps = np.any([np.isnan(attribute.values) for attribute in columns], axis=0)
    were_complete = np.r_[list(dataset.complete_rows or range(dataset.size)), dataset.size : len(has_gaps)]
    complete = frozenset(were_complete[~has_gaps[were_complete]].tolist())
    complete_rows = complete if len(complete) < len(has_gaps) else None
    ungrouped = dataset.ungrouped if len(has_gaps) == dataset.size else None
    return replace(
        dataset, attributes=tuple(columns[:-1]), target=columns[-1], complete_rows=complete_rows, ungrouped=ungrouped
    )


def _changed(attribute: Attribute, theirs: Floats | None, rows: Ints, added: Ints) -> Attribute:
    values = np.r_[attribute.values, np.full(len(added), np.nan) if theirs is None else theirs[added]]
    if theirs is not None:
        ours, theirs, rows = attribute.values[rows[rows >= 0]], theirs[rows >= 0], rows[rows >= 0]
        values[rows] = np.where(np.isnan(ours) | np.isclose(ours, theirs, rtol=1e-7, atol=0), ours, theirs)
    return replace(attribute, values=values)


def _paired_rows(dataset: Dataset, numbers: list[Floats]) -> Ints | None:
    """The data set's row for each of the table's, or -1. They are known by their measurements."""
    ours, theirs = [], []
    counted = [np.unique(column.round(6), return_counts=True) for column in numbers]
    for attribute in (one for one in dataset.without_a_target.attributes if not one.is_discrete):
        values, counts = np.unique(attribute.values[~np.isnan(attribute.values)].round(6), return_counts=True)
        values, counts = (part[:: len(values) // _SAMPLE + 1] for part in (values, counts))
        found = ((other, times, np.searchsorted(other, values).clip(max=len(other) - 1)) for other, times in counted)
        shared = [np.minimum(counts, times[at])[other[at] == values].sum() for other, times, at in found]
        if max(shared) >= _SHARE_ALIKE * counts.sum():
            ours.append(attribute.values)
            theirs.append(numbers[np.argmax(shared)])
    if not ours:
        return None
    ours_by_row, theirs_by_row = (np.nan_to_num(np.array(side).T).round(6) + 0.0 for side in (ours, theirs))
    waiting = defaultdict(list)
    for row in reversed(range(dataset.size)):
        waiting[ours_by_row[row].tobytes()].append(row)
    rows = np.array([(waiting[key.tobytes()] or [-1]).pop() for key in theirs_by_row], np.intp)
    if (unpaired := np.flatnonzero(rows < 0)).size > min(_MOST_UNPAIRED, len(rows) / 2):
        return None
    left = np.setdiff1d(np.arange(dataset.size), rows)
    for position in unpaired:
        alike = (ours_by_row[left] == theirs_by_row[position]).mean(axis=1)
        # In a table of the same length, a row that differs has most likely stayed in its place.
        alike[left == position] += len(rows) == dataset.size
        if alike.max(initial=0) >= 0.5:
            rows[position], left = left[alike.argmax()], np.delete(left, alike.argmax())
    return rows


def _values_in(known: Sequence[Attribute], rows: Ints, columns: list[Column]) -> list[Floats | None]:
    """The table's column for each attribute, with its words as the attribute's levels."""
    found, sample = list[Floats | None](), slice(None, None, len(rows) // _SAMPLE + 1)
    samples = [column.part(sample) for column in columns]
    for attribute in known:
        ours, count = np.where(rows >= 0, attribute.values[rows], np.nan), len(attribute.levels)
        glances = np.array([_compared(part, ours[sample], count)[0] for part in samples])
        closest = (_compared(columns[at], ours, count) for at in np.flatnonzero(glances == glances.max()))
        alike, column = max(closest, key=lambda pair: pair[0])
        both = (~np.isnan(ours) & ~np.isnan(column)).sum()
        found.append(column if alike >= max(_SHARE_ALIKE * both, (~np.isnan(ours)).sum() / 3) else None)
    return found


def _compared(column: Column, ours: Floats, count: int) -> tuple[int, Floats]:
    """How many of its values agree with ours, and those values."""
    values = column.as_levels(ours, count) if count else column.numbers
    return np.isclose(ours, values, rtol=1e-7, atol=0).sum(), values
