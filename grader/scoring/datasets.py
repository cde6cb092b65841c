"""Builds a rubric's data set from its table and the rubric's words for it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from grader.analysis.observations import number_text
from grader.analysis.task import Attribute, Dataset, Named
from grader.intake.sheets import read_sheets
from grader.scoring.rubric_file import ColumnTable, DataTable, ValueTable, in_every_language
from grader.scoring.toml_files import one_of

MOST_LEVELS = 20
"""A text column with more different values, such as names, is ignored."""
_GAPS = ("", "NA", "N/A", "NaN", "nan")


def read_dataset(table: DataTable, path: Path) -> Dataset:
    """Raises ValueError, starting with the key at fault."""
    header, *rows = [
        [cell.strip() for cell in row] for row in read_sheets(path)[0].rows if any(map(str.strip, row))
    ] or [[]]
    if len(rows) < 2 or any(len(row) > len(header) and any(row[len(header) :]) for row in rows):
        raise ValueError(f"file: {path.name} needs one header row, and rows of data that fit under it")
    columns = {name: [(row + [""] * len(header))[at] for row in rows] for at, name in enumerate(header) if name}
    for key, name in (("target", table.target), *((f"columns.{name}", name) for name in table.columns)):
        _check(key, name, list(columns), f"a column of {path.name}")
    target = _attribute(table.target, columns.pop(table.target), table, is_target=True)
    if not target or np.isnan(target.values).any() or len(target.levels) < 2:
        raise ValueError(f"target: {table.target!r} needs 2 to {MOST_LEVELS} classes, and one in every row")
    names = [level.name for level in target.levels]
    positive = len(names) - 1 if len(names) == 2 else None
    if table.positive is not None:
        _check("positive", str(table.positive), names, "a class of the target")
        positive = names.index(str(table.positive))
    attributes = (_attribute(name, cells, table, is_target=False) for name, cells in columns.items())
    return Dataset(tuple(filter(None, attributes)), target, positive)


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
    try:
        values = np.array([np.nan if cell in _GAPS else float(cell) for cell in cells])
    except ValueError:
        names = sorted(set(cells) - set(_GAPS))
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
    levels = tuple(Named(value, it.label or in_every_language(value), it.aliases) for value, it in described.items())
    values = np.array([np.nan if cell in _GAPS else names.index(cell) for cell in cells], float)
    return Attribute(name, label, column.aliases, values=values, levels=levels, role=column.role)
