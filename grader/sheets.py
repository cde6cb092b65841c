"""CSV and Excel files as rows of text, and the same files with some cells replaced."""

import codecs
import csv
import io
import re
import warnings
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from grader.errors import UsageError
from grader.text import decoded

LARGEST_MB = 50
_MOST_ROWS = 200_000
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)

Changes = Mapping[tuple[int, int], float | str]
"""New values by row and column, from 0."""


class Sheet:
    """A CSV file, or one worksheet of a workbook."""

    rows: list[list[str]]

    def __init__(self, name: str, content: bytes) -> None:
        self.name, self._content = name, content

    def changed(self, changes: Changes) -> bytes:
        raise NotImplementedError


def read_sheets(path: Path, name: str = "") -> list[Sheet]:
    name = name or str(path)
    try:
        if path.stat().st_size > LARGEST_MB * 2**20:
            raise UsageError(f"{name} is larger than {LARGEST_MB} MB.")
        content = path.read_bytes()
    except OSError as error:
        raise UsageError(f"{name} cannot be read: {error.strerror}.") from error
    if content.startswith(_OLD_EXCEL):
        raise UsageError(f"{name} is an old or password-protected Excel file. Save it as plain .xlsx or CSV.")
    if not content.startswith(b"PK\x03\x04"):
        return [_TextSheet(name, content)]
    try:
        return [_Worksheet(name, content, worksheet) for worksheet in _workbook(content, data_only=True).worksheets]
    except (zipfile.BadZipFile, KeyError, ValueError, OSError, SyntaxError) as error:
        raise UsageError(f"{name} is not a readable .xlsx file: {error}") from error


class _TextSheet(Sheet):
    def __init__(self, name: str, content: bytes) -> None:
        super().__init__(name, content)
        self._text, self._encoding = decoded(content)
        unquoted = re.sub(r'"[^"]*"', "", self._text[:20_000])
        self._delimiter = max(",\t;", key=unquoted.count)
        try:
            self.rows = list(csv.reader(io.StringIO(self._text, newline=""), delimiter=self._delimiter, strict=True))
        except csv.Error as error:
            raise UsageError(f"{name} is not valid CSV; look for a stray quotation mark ({error}).") from error

    def changed(self, changes: Changes) -> bytes:
        """Edits the text in place, so that quoting, line ends and every other byte stay."""
        fields = re.compile(rf'("(?:[^"]|"")*"|[^{self._delimiter}\r\n]*)({self._delimiter}|\r\n|\r|\n|\Z)')
        parts, row, column = [], 0, 0
        for field, ending in fields.findall(self._text):
            parts.append(str(changes.get((row, column), field)))
            if ending == self._delimiter:
                column += 1
            else:
                beyond = range(column + 1, max((at[1] + 1 for at in changes if at[0] == row), default=0))
                parts += [f"{self._delimiter}{changes.get((row, later), '')}" for later in beyond]
                row, column = row + 1, 0
            parts.append(ending)
        mark = next((mark for mark in _MARKS if self._content.startswith(mark)), b"")
        return mark + "".join(parts).encode(self._encoding)


class _Worksheet(Sheet):
    def __init__(self, name: str, content: bytes, worksheet: Any) -> None:
        super().__init__(name, content)
        self._title = worksheet.title
        rows = worksheet.iter_rows(max_row=min(worksheet.max_row, _MOST_ROWS))
        self.rows = [[_as_shown(cell) for cell in row] for row in rows]

    def changed(self, changes: Changes) -> bytes:
        workbook, saved = _workbook(self._content, rich_text=True), io.BytesIO()
        for (row, column), value in changes.items():
            workbook[self._title].cell(row + 1, column + 1).value = value
        workbook.save(saved)
        return saved.getvalue()


def _workbook(content: bytes, **options: bool) -> Any:
    import openpyxl  # Slow to import, and most runs never meet a workbook.

    with warnings.catch_warnings(action="ignore"):
        return openpyxl.load_workbook(io.BytesIO(content), **options)


def _as_shown(cell: Any) -> str:
    """A student number is often stored as a number, with a format that shows its leading zeros."""
    if isinstance(cell.value, int | float) and float(cell.value).is_integer():
        return str(int(cell.value)).zfill(len(cell.number_format) if set(cell.number_format) == {"0"} else 0)
    return "" if cell.value is None else str(cell.value)
