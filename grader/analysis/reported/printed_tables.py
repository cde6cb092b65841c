"""Reads tables of numbers, such as a printed data frame, out of a notebook's text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from grader.analysis.reported.printed_text import Shown, names_in, numbers_in

_GAP = re.compile(r"\s*\|\s*|\s*\t\s*| {2,}")
_NUMBER = re.compile(r"-?\d{1,12}(?:\.\d+)?(?: ?%)?")
_RULE = re.compile(r"[\s|:+=-]*")
_FILLER = re.compile(r"^(?:数?値|values?|\d+)$")
_LONGEST_LINE = 500
_MOST_LINES = 300


@dataclass(frozen=True)
class Grid:
    """Numbers with the words of their rows and columns."""

    rows: list[str]
    columns: list[str]
    values: list[list[Shown]]
    row_title: str = ""
    column_title: str = ""


def find_grids(text: str) -> Iterator[Grid]:
    """Each run of lines that end in equally many numbers, under a line that names those columns."""
    lines = [line for line in text.splitlines()[:_MOST_LINES] if len(line) <= _LONGEST_LINE]
    lines = [line for line in lines if not line.strip() or not _RULE.fullmatch(line)]
    position = 0
    while position < len(lines) - 1:
        grid, length = _grid_at(lines[position:])
        position += length
        if grid:
            yield grid


def figures_as_lines(grid: Grid) -> Iterator[str]:
    """Each metric in it, with the words of its row and column, and the names of the row's other numbers."""
    for row, numbers in zip(grid.rows, grid.values, strict=True):
        settings = [name for name in grid.columns if not names_in(name) and not names_in(row)]
        index = re.sub(r"^\d+\b", "", row)
        for column, number in zip(grid.columns, numbers, strict=True):
            if (number.digits or number.is_percent) and (names_in(column) or names_in(row)):
                words = [*settings, index, column] if names_in(column) else [index, _FILLER.sub("", column)]
                yield f"{' '.join(words)}: {number.text}"


def _grid_at(lines: list[str]) -> tuple[Grid | None, int]:
    """The table whose header is the first line, and how many lines it takes."""
    header, body, row_title = _parts(lines[0]), lines[1:], ""
    if len(header) > 1 and len(body) > 1 and len(_parts(body[0])) == 1 and not _split_row(body[0])[1]:
        row_title, body = body[0].strip(), body[1:]  # pandas gives the index's name a line of its own.
    first_label, first_values = _split_row(body[0])
    without_index = len(first_values) - (not first_label)
    if len(header) < without_index:  # Names may stand only one space apart.
        header = lines[0].split()
    width = min(without_index if row_title else len(first_values), len(header))
    if width <= 0 or (_split_row(lines[0])[1] and not row_title and len(header) != len(first_values)):
        return None, 1
    rows, values = [], []
    for line in body:
        label, numbers = _split_row(line)
        if len(numbers) != len(first_values):
            break
        rows.append(" ".join([label, *numbers[:-width]]).strip())
        values.append([numbers_in(number)[0] for number in numbers[-width:]])
    # A word in the corner may head the rows or the columns, unless the rows have a title of their own.
    grid = Grid(rows, header[-width:], values, row_title, " ".join(header[:-width]) if row_title else "")
    return grid, 1 + bool(row_title) + len(rows)


def _parts(line: str) -> list[str]:
    return [part for part in _GAP.split(line.strip()) if part]


def _split_row(line: str) -> tuple[str, list[str]]:
    """Its words, and the numbers that end it."""
    parts = _parts(line)
    count = next((at for at, part in enumerate(reversed(parts)) if not _NUMBER.fullmatch(part)), len(parts))
    return " ".join(parts[: len(parts) - count]), parts[len(parts) - count :]
