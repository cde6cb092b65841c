"""CSV and Excel files as rows of text, and the same files with some cells replaced."""

import codecs
import csv
import io
import re
import warnings
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from grader.errors import Message, SheetError, UsageError
from grader.text import decoded, plain

LARGEST_MB = 50
MOST_ROWS = 200_000
"""Of a worksheet. Formatting alone can give one a million."""
INVALID_CSV = "is not valid CSV; look for a stray quotation mark ({})."
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_ZIP = b"PK\x03\x04"
_WITH_EVERY_CHARACTER = "utf-8-sig"
"""Without the byte order mark, Excel would misread it."""
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


@dataclass(frozen=True)
class Number:
    """A number, and how a text file is to spell it."""

    value: float
    text: str


Changes = Mapping[tuple[int, int], Number | str]
"""New values by row and column, from 0."""


class Sheet:
    """A CSV file, or one worksheet of a workbook."""

    rows: list[list[str]]
    encoding = ""
    delimiter = ""
    """Both are empty for a worksheet."""

    def __init__(self, name: str, content: bytes) -> None:
        self.name, self._content = name, content

    @property
    def usual_decimal_mark(self) -> str:
        return "," if self.delimiter == ";" else "."

    def cell(self, row: int, column: int) -> str:
        return self.rows[row][column] if column < len(self.rows[row]) else ""

    def changed(self, changes: Changes) -> bytes:
        raise SheetError(
            "old-excel", f"{self.name} is in Excel's old format, which cannot be filled in. Save it as .xlsx first."
        )

    def part(self, changes: Changes, rows: Sequence[int], columns: Sequence[int]) -> bytes:
        """Only these rows and columns, with the changes. A text file becomes UTF-8."""
        return self.changed(changes)

    def encoding_with(self, changes: Changes) -> str:
        """Its own, unless that lacks a character of the changes or would turn it into another."""
        texts = "".join(value for value in changes.values() if isinstance(value, str))
        fits = not self.encoding or texts.encode(self.encoding, "replace").decode(self.encoding) == texts
        return self.encoding if fits else _WITH_EVERY_CHARACTER


def as_plain_text(text: str) -> str:
    """With an apostrophe in front, where a spreadsheet would take it for a formula."""
    return f"'{text}" if plain(text).startswith(("=", "+", "-", "@")) else text


def read_sheets(path: Path, name: str = "") -> list[Sheet]:
    name = name or str(path)
    try:
        if path.stat().st_size > LARGEST_MB * 2**20:
            raise UsageError(
                Message(
                    f"{name} is larger than {LARGEST_MB} MB.", "sheet-too-large", file=Path(name), most=str(LARGEST_MB)
                )
            )
        content = path.read_bytes()
    except OSError as error:
        raise UsageError(
            Message(
                f"{name} cannot be read: {error.strerror}.",
                "file-unreadable",
                file=Path(name),
                reason=error.strerror or "",
            )
        ) from error
    return parse_sheets(content, name)


def parse_sheets(content: bytes, name: str) -> list[Sheet]:
    if content.startswith(_OLD_EXCEL):
        return _old_worksheets(name, content)
    if not content.startswith(_ZIP):
        return [_TextSheet(name, content)]
    try:
        return [_Worksheet(name, content, worksheet) for worksheet in _workbook(content, data_only=True).worksheets]
    except (zipfile.BadZipFile, KeyError, ValueError, OSError, SyntaxError) as error:
        raise UsageError(
            Message(f"{name} is not a readable .xlsx file: {error}", "sheet-not-xlsx", file=Path(name))
        ) from error


def is_a_workbook(content: bytes) -> bool:
    return content.startswith((_OLD_EXCEL, _ZIP))


def delimiter_of(text: str) -> str:
    return max(",\t;", key=re.sub(r'"[^"]*"', "", text[:20_000]).count)


class _TextSheet(Sheet):
    def __init__(self, name: str, content: bytes) -> None:
        super().__init__(name, content)
        self._text, self.encoding = decoded(content)
        self.delimiter = delimiter_of(self._text)
        try:
            self.rows = list(csv.reader(io.StringIO(self._text, newline=""), delimiter=self.delimiter, strict=True))
        except csv.Error as error:
            raise UsageError(
                Message(f"{name} {INVALID_CSV.format(error)}", "sheet-invalid-csv", file=Path(name))
            ) from error

    def changed(self, changes: Changes) -> bytes:
        """Edits the text in place, so that quoting, line ends and every other byte stay."""
        fields = re.compile(rf'("(?:[^"]|"")*"|[^{self.delimiter}\r\n]*)({self.delimiter}|\r\n|\r|\n|\Z)')
        written = {place: self._field(value) for place, value in changes.items()}
        widths = {row: column + 1 for row, column in sorted(changes)}
        parts, row, column = [], 0, 0
        for field, ending in fields.findall(self._text):
            parts.append(written.get((row, column), field))
            if ending == self.delimiter:
                column += 1
            else:
                beyond = range(column + 1, widths.get(row, 0))
                parts += [f"{self.delimiter}{written.get((row, later), '')}" for later in beyond]
                row, column = row + 1, 0
            parts.append(ending)
        mark = next((mark for mark in _MARKS if self._content.startswith(mark)), b"")
        encoding = self.encoding_with(changes)
        return (mark if encoding == self.encoding else b"") + "".join(parts).encode(encoding)

    def part(self, changes: Changes, rows: Sequence[int], columns: Sequence[int]) -> bytes:
        written = {place: value.text if isinstance(value, Number) else value for place, value in changes.items()}
        text = io.StringIO()
        writer = csv.writer(text, delimiter=self.delimiter, lineterminator="\r\n" if "\r\n" in self._text else "\n")
        writer.writerows([written.get((row, column), self.cell(row, column)) for column in columns] for row in rows)
        is_plain_utf_8 = self.encoding == "utf-8" and not self._content.startswith(_MARKS)
        return text.getvalue().encode("utf-8" if is_plain_utf_8 else _WITH_EVERY_CHARACTER)

    def _field(self, value: Number | str) -> str:
        if isinstance(value, Number):
            text = value.text
            needs_quotes = self.delimiter in text
        else:
            text = as_plain_text(value)
            needs_quotes = any(character in text for character in ',;\t"\r\n')
        return '"' + text.replace('"', '""') + '"' if needs_quotes else text


class _Worksheet(Sheet):
    def __init__(self, name: str, content: bytes, worksheet: Any) -> None:
        super().__init__(name, content)
        self._title = worksheet.title
        rows = worksheet.iter_rows(max_row=min(worksheet.max_row, MOST_ROWS))
        self.rows = [[_as_shown(cell.value, cell.number_format) for cell in row] for row in rows]

    def changed(self, changes: Changes) -> bytes:
        workbook, saved = _workbook(self._content, rich_text=True), io.BytesIO()
        for (row, column), value in changes.items():
            cell = workbook[self._title].cell(row + 1, column + 1)
            if isinstance(value, Number):
                cell.value = value.value
            elif cell.data_type != "f":  # Words never replace the instructor's formula, and never become one.
                cell.value = value
                cell.data_type = "s"
        workbook.save(saved)
        return saved.getvalue()

    def part(self, changes: Changes, rows: Sequence[int], columns: Sequence[int]) -> bytes:
        workbook, saved = _workbook(self.changed(changes), rich_text=True), io.BytesIO()
        worksheet = workbook[self._title]
        for row in sorted(set(range(worksheet.max_row)).difference(rows), reverse=True):
            worksheet.delete_rows(row + 1)
        for column in sorted(set(range(worksheet.max_column)).difference(columns), reverse=True):
            worksheet.delete_cols(column + 1)
        workbook.save(saved)
        return saved.getvalue()


def _old_worksheets(name: str, content: bytes) -> list[Sheet]:
    import xlrd

    try:
        workbook = xlrd.open_workbook(file_contents=content, formatting_info=True, logfile=io.StringIO())
    except Exception as error:  # xlrd has no one error for a file that it cannot read.
        raise UsageError(
            Message(
                f"{name} is a damaged or password-protected Excel file. Save it as .xlsx or CSV.",
                "sheet-protected",
                file=Path(name),
            )
        ) from error

    def shown(cell: Any) -> str:
        is_a_date = cell.ctype == xlrd.XL_CELL_DATE
        value = xlrd.xldate_as_datetime(cell.value, workbook.datemode) if is_a_date else cell.value
        return _as_shown(value, workbook.format_map[workbook.xf_list[cell.xf_index].format_key].format_str or "")

    sheets = []
    for worksheet in workbook.sheets():
        sheets.append(Sheet(name, content))
        sheets[-1].rows = [[shown(cell) for cell in row] for row in worksheet.get_rows()]
    return sheets


def _workbook(content: bytes, **options: bool) -> Any:
    import openpyxl  # Slow to import, and most runs never meet a workbook.

    with warnings.catch_warnings(action="ignore"):
        return openpyxl.load_workbook(io.BytesIO(content), **options)


def _as_shown(value: object, number_format: str) -> str:
    """A student number is often stored as a number, with a format that shows its leading zeros."""
    if isinstance(value, int | float) and float(value).is_integer():
        return str(int(value)).zfill(len(number_format) if set(number_format) == {"0"} else 0)
    return "" if value is None else str(value)
