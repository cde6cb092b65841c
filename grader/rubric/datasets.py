"""Builds a rubric's data set from its table and the rubric's words for it."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from grader.analysis.data.dataset import Attribute, Dataset, Floats, Named
from grader.rubric.schema import ColumnTable, DataTable, ValueTable
from grader.sheets import read_sheets
from grader.text import in_every_language, number_text, plain
from grader.toml_files import one_of

MOST_LEVELS = 20
"""A text column with more different values, such as names, is ignored."""
_GAPS = ("", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None")
"""As pandas reads them."""
_MOSTLY = 0.9


def read_dataset(table: DataTable, path: Path) -> Dataset:
    """Raises ValueError, starting with the key at fault."""
    columns = _columns(path, table.target)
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
    complete = [row for row, cells in enumerate(zip(*columns.values(), strict=True)) if set(cells).isdisjoint(_GAPS)]
    has_gaps = len(complete) < len(target.values)
    return Dataset(tuple(filter(None, attributes)), target, positive, frozenset(complete) if has_gaps else None)


def _columns(path: Path, target: str) -> dict[str, list[str]]:
    """The header is the first row that names the target, so a title may stand above it."""
    rows = [[cell.strip() for cell in row] for row in read_sheets(path)[0].rows if any(map(str.strip, row))]
    header, *rows = rows[next((at for at, row in enumerate(rows) if target in row), 0) :] or [[]]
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
