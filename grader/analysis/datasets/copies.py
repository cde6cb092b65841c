"""Public copies of a table differ in a few values. A notebook is held to the copy that it loaded."""

import functools
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from grader.analysis.datasets.dataset import Attribute, Dataset, Floats, Ints
from grader.analysis.datasets.matching import match
from grader.analysis.task import Task
from grader.evidence import Evidence
from grader.sheets import rows_of
from grader.storage import digest_of
from grader.text import as_number

_SHARE_ALIKE = 0.8
_MOST_UNPAIRED = 1000
_FITS_COMPARED = 2


def with_the_loaded_copy(task: Task, loaded: Sequence[bytes], evidence: Evidence) -> Task:
    """Of several copies, the one that the notebook's last models follow most closely."""
    copies = {copy: content for content in reversed(loaded) if (copy := _as_in(task.dataset, content))}
    extended = [_with_rows_of(task.dataset, content) for content in loaded if not _as_in(task.dataset, content)]
    if set(copies) <= {task.dataset} and not any(extended):
        return task

    def rows_that_differ(dataset: Dataset) -> int:
        fits = evidence.all_fits[-_FITS_COMPARED:]
        found = (match(evidence.tables[fit.table], fit.labels, fit.row_hints, dataset) for fit in fits)
        return sum(len(one.doubtful_positions) if one else dataset.size for one in found)

    if (dataset := min([*copies, task.dataset, *filter(None, extended)], key=rows_that_differ)) is task.dataset:
        return task
    lecture = task.lecture and (_as_in(task.lecture, copies.get(dataset, b"")) or task.lecture)
    named = tuple(replace(one, dataset=dataset, lecture=lecture) for one in task.named_models)
    return replace(task, dataset=dataset, lecture=lecture, named_models=named)


@functools.lru_cache(maxsize=16)
def _as_in(dataset: Dataset, content: bytes) -> Dataset | None:
    """The data set with that file's values. It is the same object where none differs, and None for another table."""
    if digest_of(content) == dataset.file_digest:
        return dataset
    table = rows_of(content)
    if len(table) < _SHARE_ALIKE * dataset.size or _SHARE_ALIKE * len(table) > dataset.size + 1:
        return None
    numbers = np.array([[as_number(cell) for cell in row] for row in table], float)
    first = int(np.isnan(numbers[0]).all())  # Not every file has a header.
    if (rows := _paired_rows(dataset, numbers[first:])) is None:
        return None
    texts = np.array(table[first:], object).T
    known = (*dataset.attributes, dataset.target)
    theirs = [_values_in(attribute, rows, numbers[first:].T, texts) for attribute in known]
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
    header, *rows = rows_of(content) or [()]
    known = (*dataset.attributes, dataset.target)
    if not rows or dataset.ungrouped or not {attribute.name for attribute in known} <= set(header):
        return None
    longer = []
    for attribute in known:
        levels, at = {level.name: code for code, level in enumerate(attribute.levels)}, header.index(attribute.name)
        added = np.array([levels.get(row[at]) if levels else as_number(row[at]) for row in rows], float)
        longer.append(replace(attribute, values=np.r_[attribute.values, added]))
    return None if np.isnan(longer[-1].values).any() else _with_values(dataset, longer)


def _with_values(dataset: Dataset, columns: list[Attribute]) -> Dataset:
    """The target is the last of the columns."""
    has_gaps = np.isnan([attribute.values for attribute in columns]).any(axis=0)
    were_complete = [*(dataset.complete_rows or range(dataset.size)), *range(dataset.size, len(has_gaps))]
    complete = frozenset(row for row in were_complete if not has_gaps[row])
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


def _paired_rows(dataset: Dataset, numbers: Floats) -> Ints | None:
    """The data set's row for each of the table's, or -1. They are known by their measurements."""
    ours, theirs = [], []
    counts = [Counter(column[~np.isnan(column)].round(6).tolist()) for column in numbers.T]
    for attribute in dataset.without_a_target.attributes:
        if not attribute.is_discrete:
            own = Counter(attribute.values[~np.isnan(attribute.values)].round(6).tolist())
            shared = [(own & other).total() for other in counts]
            if max(shared, default=0) >= _SHARE_ALIKE * own.total():
                ours.append(attribute.values)
                theirs.append(numbers[:, np.argmax(shared)])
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


def _values_in(attribute: Attribute, rows: Ints, numbers: Floats, texts: Iterable[Sequence[str]]) -> Floats | None:
    """The table's column for the attribute, with its words as the attribute's levels."""
    ours = np.where(rows >= 0, attribute.values[rows], np.nan)
    columns = [_as_levels(column, ours, len(attribute.levels)) for column in texts] if attribute.levels else numbers
    alike = [np.isclose(ours, column, rtol=1e-7, atol=0).sum() for column in columns]
    best = int(np.argmax(alike))
    column: Floats = columns[best]
    both = (~np.isnan(ours) & ~np.isnan(column)).sum()
    return column if alike[best] >= max(_SHARE_ALIKE * both, (~np.isnan(ours)).sum() / 3) else None


def _as_levels(column: Sequence[str], ours: Floats, count: int) -> Floats:
    """Each level is paired with the word that most often stands for it."""
    levels: dict[str, float] = {}
    known = ~np.isnan(ours)
    for (word, level), _ in Counter(zip(np.array(column)[known], ours[known], strict=True)).most_common(3 * count):
        if word and word not in levels and level not in levels.values():
            levels[word] = level
    return np.array([levels.get(word, np.nan) for word in column])
