"""Builds a rubric's data set from its table and the rubric's words for it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from grader.analysis.datasets.dataset import NEARLY_ALL, Attribute, Dataset, Floats, Named, no_target
from grader.errors import Message, with_text
from grader.evidence import ProblemType
from grader.intake.columns import Column
from grader.intake.tables import Columns, Table, read_table
from grader.rubric.schema import ColumnTable, DataTable, ValueTable
from grader.storage import digest_of
from grader.text import as_number, in_every_language, number_text, plain
from grader.toml_files import one_of

MOST_LEVELS = 20
"""A text column with more different values, such as names, is ignored."""
GAPS = ("", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None")
"""As pandas reads them."""
_DIGITS = re.compile(r"-?[\d.,]+")


def read_dataset(table: DataTable, path: Path, problem: ProblemType = "classification") -> Dataset:
    """Raises ValueError, starting with the key at fault."""
    file = read_table(path)
    try:
        columns = columns_of(file, table.target or next(iter(table.columns), ""), path.name)
        return replace(dataset_of(columns, table, problem, path.name), file_digest=digest_of(file.content))
    except ValueError as error:
        raise ValueError(Message(str(error), "table-unfit", file=path, reason=with_text(error, str(error)))) from error


def dataset_of(all_columns: Columns, table: DataTable, problem: ProblemType, file_name: str) -> Dataset:
    for name in table.columns:
        _check_column(f"columns.{name}", name, list(all_columns), file_name)
    columns = {name: tidied(cells, table.columns.get(name, ColumnTable())) for name, cells in all_columns.items()}
    left_out: list[int] = []
    if table.target in table.columns and table.columns[table.target].gaps:
        lacks_a_target = columns[table.target].has_word(GAPS)
        if left_out := np.flatnonzero(lacks_a_target).tolist():
            columns = {name: cells.part(~lacks_a_target) for name, cells in columns.items()}
    if (table.thresholds or table.classes) and (problem != "classification" or (table.thresholds and table.classes)):
        raise ValueError("thresholds: only classification takes thresholds or classes, and only one of the two")
    if (table.target is None) != (problem == "clustering"):
        advice = "clustering has none; leave it out" if table.target else f"{problem} needs one"
        raise ValueError(f"target: {advice}")
    ungrouped = None
    if table.target is None:
        target = no_target(len(next(iter(columns.values()))))
    else:
        _check_column("target", table.target, list(columns), file_name)
        read = _measured_target if problem == "regression" else _classes
        cells = columns.pop(table.target)
        target = read(table.target, cells, table)
        if table.thresholds or table.classes:
            values = cells.values(_number_of) if table.thresholds else _alphabetical_codes(cells)
            ungrouped = Attribute(target.name, target.label, values=values, is_measured=bool(table.thresholds))
    names = [level.name for level in target.levels]
    positive = len(names) - 1 if len(names) == 2 else None
    if table.positive is not None:
        _check_value("positive", str(table.positive), names, "a class of the target", target.name)
        positive = names.index(str(table.positive))
    attributes = (_attribute(name, cells, table, is_target=False) for name, cells in columns.items())
    has_a_gap = np.zeros(len(target.values), bool)
    for cells in columns.values():
        has_a_gap |= cells.has_word(GAPS)
    complete_rows = frozenset(np.flatnonzero(~has_a_gap).tolist()) if has_a_gap.any() else None
    kept = tuple(filter(None, attributes))
    if table.noise and (problem != "regression" or len(kept) != 1 or table.noise[0] >= table.noise[1]):
        raise ValueError("noise: write its lowest and its highest value, for a regression on one attribute")
    return Dataset(kept, target, positive, complete_rows, problem, tuple(left_out), ungrouped, noise=table.noise)


def tidied(cells: Column, column: ColumnTable) -> Column:
    if column.remove:
        texts = cells.cells
        for text in column.remove:
            texts = [cell.replace(text, "").strip() for cell in texts]
        cells = Column.of(texts)
    if not column.gaps:
        return cells
    numbers = [number for gap in column.gaps if (number := as_number(gap)) is not None]
    return cells.emptied(cells.has_word(column.gaps) | np.isin(cells.numbers, numbers))


def _alphabetical_codes(cells: Column) -> Floats:
    return np.unique(cells.cells, return_inverse=True)[1].astype(float)


def _is_among(cell: str, cells: Sequence[str]) -> bool:
    """0.0 is among ["0"]."""
    return cell in cells or ((number := as_number(cell)) is not None and number in map(as_number, cells))


def _class_of(cell: str, table: DataTable) -> str:
    if table.thresholds:
        if (number := as_number(plain(cell))) is None:
            raise ValueError(
                Message(
                    f"thresholds: the target must be a number, but the data has {cell!r}",
                    "reason-target-word",
                    value=cell,
                )
            )
        return str(sum(number >= threshold for threshold in table.thresholds))
    names = [name for name, cells in table.classes.items() if _is_among(cell, cells)]
    if len(names) != 1:
        raise ValueError(
            Message(
                f"classes: the target's value {cell!r} must be in exactly one class", "reason-target-value", value=cell
            )
        )
    return names[0]


def _classes(name: str, cells: Column, table: DataTable) -> Attribute:
    if table.thresholds or table.classes:
        classes = {cell: _class_of(cell, table) for cell in dict.fromkeys(cells.cells)}
        cells = Column.of([classes[cell] for cell in cells.cells])
    target = _attribute(name, cells, table, is_target=True)
    if not target or np.isnan(target.values).any() or len(target.levels) < 2:
        advice = ' For a number to predict, set problem = "regression".' if not target else ""
        raise ValueError(
            Message(
                f"target: {name!r} needs 2 to {MOST_LEVELS} classes, and one in every row.{advice}",
                "reason-target-classes",
                column=name,
                most=str(MOST_LEVELS),
            )
        )
    return target


def _measured_target(name: str, cells: Column, table: DataTable) -> Attribute:
    values, column = cells.values(_finite_number_of), table.columns.get(name, ColumnTable())
    for row in np.flatnonzero(np.isnan(values)):
        cell = cells.cells[row]
        raise ValueError(
            Message(
                f"target: {name!r} must be a number, but row {row + 1} of the data has {cell!r}",
                "reason-not-a-number",
                column=name,
                row=str(row + 1),
                value=cell,
            )
        )
    if not np.ptp(values):
        raise ValueError(Message(f"target: {name!r} is the same in every row", "reason-target-constant", column=name))
    return Attribute(name, column.label or in_every_language(name), column.aliases, values=values, is_measured=True)


def columns_of(file: Table, known_name: str, file_name: str) -> Columns:
    """The header is the first row with that name, so a title may stand above it."""
    named = ((at, row) for at, row in enumerate(file.uneven_rows()) if not known_name or known_name in row)
    at, header = next(named, None) or (0, next(file.uneven_rows(), ()))
    columns = file.columns_from(at + 1)
    if len(file) - at < 3 or any(column.words[""] < len(column) for column in columns[len(header) :]):
        raise ValueError(
            Message(f"file: {file_name} needs one header row, and rows of data that fit under it", "reason-no-header")
        )
    return {name: column for name, column in zip(header, columns, strict=False) if name}


def _number_of(word: str) -> float:
    """For a gap, or a number in full-width characters. Raises ValueError for any other word."""
    return np.nan if word in GAPS else float(plain(word))


def _finite_number_of(word: str) -> float:
    return np.nan if (number := as_number(plain(word))) is None else number


def _numbers(name: str, cells: Column, column: ColumnTable) -> Floats | None:
    """None for a column of words. A column of numbers with a few words in it may be a slip, and is not guessed at."""
    try:
        return cells.values(_number_of)
    except ValueError:
        words = (word for word in cells.words if word not in GAPS and as_number(plain(word)) is None)
        if is_mostly_numbers(cells) and (word := next((word for word in words if word not in column.values), None)):
            raise ValueError(
                Message(
                    f"file: column {name!r} holds numbers, but also {word!r}. "
                    "If that is no slip, list it under the column's `gaps`, or under its `values`.",
                    "reason-word-among-numbers",
                    column=name,
                    value=word,
                )
            ) from None
    return None


def is_mostly_numbers(cells: Column) -> bool:
    filled = len(cells) - sum(cells.words[gap] for gap in GAPS)
    others = (count for word, count in cells.words.items() if word not in GAPS and not _DIGITS.fullmatch(plain(word)))
    return filled - sum(others) >= NEARLY_ALL * filled


def _words(name: str, cells: Column, column: ColumnTable) -> list[str]:
    words = sorted(set(cells.cells) - set(GAPS))
    twice = spelled_twice(words) if len(words) <= MOST_LEVELS else []
    if not column.values.keys() >= set(twice):
        raise ValueError(
            Message(
                f"file: column {name!r} spells one value both {twice[0]!r} and {twice[1]!r}",
                "reason-two-spellings",
                column=name,
                one=twice[0],
                other=twice[1],
            )
        )
    return words


def spelled_twice(words: list[str]) -> list[str]:
    spellings = defaultdict(list)
    for word in words:
        spellings[plain(word).casefold().rstrip(".")].append(word)
    return [word for alike in spellings.values() if len(alike) > 1 for word in alike]


def _check_column(key: str, column: str, known: Sequence[str], file_name: str) -> None:
    try:
        one_of(column, known, f"a column of {file_name}")
    except ValueError as error:
        raise ValueError(Message(f"{key}: {error}", "reason-no-column", column=column)) from None


def _check_value(key: str, value: str, known: Sequence[str], what: str, column: str) -> None:
    try:
        one_of(value, known, what)
    except ValueError as error:
        raise ValueError(Message(f"{key}: {error}", "reason-no-value", column=column, value=value)) from None


def _attribute(name: str, cells: Column, table: DataTable, *, is_target: bool) -> Attribute | None:
    column = table.columns.get(name, ColumnTable())
    if column.role == "ignored":
        return None
    label = column.label or in_every_language(name)
    if (values := _numbers(name, cells, column)) is None:
        if len(cells.counts) > MOST_LEVELS + len(GAPS):
            return None
        names, texts = _words(name, cells, column), cells.cells
    else:
        if not is_target and not column.values:
            return Attribute(name, label, column.aliases, values=values, role=column.role)
        distinct, positions = np.unique(values, return_inverse=True)
        spelled = ["" if np.isnan(value) else number_text(value) for value in distinct]
        names, texts = sorted(set(spelled) - {""}, key=float), np.array(spelled, object)[positions].tolist()
    if len(names) > MOST_LEVELS:
        return None
    for value in column.values:
        _check_value(f"columns.{name}.values", value, names, "a value of this column", name)
    described = {value: column.values.get(value, ValueTable()) for value in names}
    levels = tuple(
        Named(value, entry.label or in_every_language(value), entry.aliases) for value, entry in described.items()
    )
    codes = dict.fromkeys(GAPS, np.nan) | {value: code for code, value in enumerate(names)}
    values = np.fromiter(map(codes.__getitem__, texts), float)
    return Attribute(name, label, column.aliases, values=values, levels=levels, role=column.role)
