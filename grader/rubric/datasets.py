"""Builds a rubric's data set from its table and the rubric's words for it."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from grader.analysis.data.dataset import Attribute, Dataset, Floats, Named, no_target
from grader.evidence import Problem
from grader.rubric.schema import ColumnTable, DataTable, ValueTable
from grader.sheets import read_sheets
from grader.text import in_every_language, number_text, plain
from grader.toml_files import one_of

MOST_LEVELS = 20
"""A text column with more different values, such as names, is ignored."""
_GAPS = ("", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None")
"""As pandas reads them."""
_MOSTLY = 0.9


def read_dataset(table: DataTable, path: Path, problem: Problem = "classification") -> Dataset:
    """Raises ValueError, starting with the key at fault."""
    columns = read_columns(path, table.target or next(iter(table.columns), ""))
    return dataset_of(columns, table, problem, path.name)


def dataset_of(all_columns: dict[str, list[str]], table: DataTable, problem: Problem, file_name: str) -> Dataset:
    columns = dict(all_columns)
    for name in table.columns:
        _check(f"columns.{name}", name, list(columns), f"a column of {file_name}")
    if (table.target is None) != (problem == "clustering"):
        advice = "clustering has none; leave it out" if table.target else f"{problem} needs one"
        raise ValueError(f"target: {advice}")
    if table.target is None:
        target = no_target(len(next(iter(columns.values()))))
    else:
        _check("target", table.target, list(columns), f"a column of {file_name}")
        read = _measured_target if problem == "regression" else _classes
        target = read(table.target, columns.pop(table.target), table)
    names = [level.name for level in target.levels]
    positive = len(names) - 1 if len(names) == 2 else None
    if table.positive is not None:
        _check("positive", str(table.positive), names, "a class of the target")
        positive = names.index(str(table.positive))
    attributes = (_attribute(name, cells, table, is_target=False) for name, cells in columns.items())
    complete = [row for row, cells in enumerate(zip(*columns.values(), strict=True)) if set(cells).isdisjoint(_GAPS)]
    complete_rows = frozenset(complete) if len(complete) < len(target.values) else None
    return Dataset(tuple(filter(None, attributes)), target, positive, complete_rows, problem)


def _classes(name: str, cells: list[str], table: DataTable) -> Attribute:
    target = _attribute(name, cells, table, is_target=True)
    if not target or np.isnan(target.values).any() or len(target.levels) < 2:
        advice = ' For a number to predict, set problem = "regression".' if not target else ""
        raise ValueError(f"target: {name!r} needs 2 to {MOST_LEVELS} classes, and one in every row.{advice}")
    return target


def _measured_target(name: str, cells: list[str], table: DataTable) -> Attribute:
    values, column = np.zeros(len(cells)), table.columns.get(name, ColumnTable())
    for row, cell in enumerate(cells):
        number = _numbers(name, [cell])
        if number is None or not np.isfinite(number[0]):
            raise ValueError(f"target: {name!r} must be a number, but row {row + 1} of the data has {cell!r}")
        values[row] = number[0]
    if not np.ptp(values):
        raise ValueError(f"target: {name!r} is the same in every row")
    return Attribute(name, column.label or in_every_language(name), column.aliases, values=values, is_measured=True)


def read_columns(path: Path, known_name: str) -> dict[str, list[str]]:
    """The header is the first row with that name, so a title may stand above it."""
    rows = [[cell.strip() for cell in row] for row in read_sheets(path)[0].rows if any(map(str.strip, row))]
    header, *rows = rows[next((at for at, row in enumerate(rows) if known_name and known_name in row), 0) :] or [[]]
    if len(rows) < 2 or any(any(row[len(header) :]) for row in rows):
        raise ValueError(f"file: {path.name} needs one header row, and rows of data that fit under it")
    return {name: [(row + [""] * len(header))[at] for row in rows] for at, name in enumerate(header) if name}


def _numbers(name: str, cells: list[str]) -> Floats | None:
    """None for a column of words. A column of numbers with a few words in it is a slip, and is not guessed at."""
    filled = [plain(cell) for cell in cells if cell not in _GAPS]
    try:
        return np.array([np.nan if cell in _GAPS else float(plain(cell)) for cell in cells])
    except ValueError as error:
        if sum(bool(re.fullmatch(r"-?[\d.,]+", cell)) for cell in filled) >= _MOSTLY * len(filled):
            raise ValueError(f"file: column {name!r} holds numbers, but {error}") from None
    return None


def _words(name: str, cells: list[str]) -> list[str]:
    words = sorted(set(cells) - set(_GAPS))
    spellings: dict[str, str] = {}
    for word in words if len(words) <= MOST_LEVELS else ():
        if (other := spellings.setdefault(plain(word).casefold().rstrip("."), word)) != word:
            raise ValueError(f"file: column {name!r} spells one value both {other!r} and {word!r}")
    return words


def _check(key: str, word: str, known: Sequence[str], what: str) -> None:
    try:
        one_of(word, known, what)
    except ValueError as error:
        raise ValueError(f"{key}: {error}") from None


def _attribute(name: str, cells: list[str], table: DataTable, *, is_target: bool) -> Attribute | None:
    column = table.columns.get(name, ColumnTable())
    if column.role == "ignored":
        return None
    label = column.label or in_every_language(name)
    if (values := _numbers(name, cells)) is None:
        names = _words(name, cells)
    else:
        if not is_target and not column.values:
            return Attribute(name, label, column.aliases, values=values, role=column.role)
        cells = ["" if np.isnan(value) else number_text(value) for value in values]
        names = sorted(set(cells) - {""}, key=float)
    if len(names) > MOST_LEVELS:
        return None
    for value in column.values:
        _check(f"columns.{name}.values", value, names, "a value of this column")
    described = {value: column.values.get(value, ValueTable()) for value in names}
    levels = tuple(
        Named(value, entry.label or in_every_language(value), entry.aliases) for value, entry in described.items()
    )
    values = np.array([np.nan if cell in _GAPS else names.index(cell) for cell in cells], float)
    return Attribute(name, label, column.aliases, values=values, levels=levels, role=column.role)
