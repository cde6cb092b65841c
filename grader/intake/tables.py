"""A data file as a table. It is parsed once, a block of lines at a time, and its text is kept only as bytes."""

import bisect
import csv
import hashlib
import io
import itertools
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, overload
from weakref import WeakValueDictionary

import numpy as np

from grader import sheets
from grader.errors import Message, UsageError, with_text
from grader.intake.columns import Column, ColumnBuilder
from grader.text import as_utf_8

LARGEST_TABLE_MB = 500
MOST_VALUES = 50_000_000
_BLOCK_BYTES = 2**19
_LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n)?")

Row = Sequence[str]
Rows = Sequence[Row]
"""A file's header, and then its rows."""
Columns = dict[str, Column]


class TableError(UsageError):
    """Tables are known by their content, so the message lacks its first word, which is the file's name."""

    def about(self, path: Path) -> UsageError:
        return UsageError(with_text(self, f"{path} {self}", file=path))


class TooLargeError(TableError):
    pass


@dataclass(frozen=True)
class _Block:
    """Whole rows, by their place in the text."""

    start: int
    end: int
    plain_width: int
    """How many cells each line has, where NumPy could read them. Otherwise 0."""


@dataclass(frozen=True)
class _Scan:
    columns: list[Column]
    blocks: list[_Block]
    first_rows: list[int]
    """Of each block, and then the number of rows."""


class Table(Sequence[Row]):
    """The rows that are not blank, the header among them, each as wide as the first. Reading may raise TableError."""

    def __init__(self, content: bytes, *, is_spaced: bool = False) -> None:
        """With `is_spaced`, its cells are separated by spaces."""
        self.content, self._is_spaced = content, is_spaced
        self._looked_up: dict[int, Row] = {}
        self._last_block: tuple[int, list[list[str]]] = (-1, [])

    @property
    def columns(self) -> list[Column]:
        """Over all rows, and as many as the widest row has."""
        return self._scan.columns

    def columns_from(self, row: int) -> list[Column]:
        return [column.part(slice(row, None)) for column in self.columns]

    def uneven_rows(self) -> Iterator[Row]:
        """Each as wide as the file has it."""
        for block in self._scan.blocks:
            yield from (list(map(str.strip, row)) for row in self._rows_of(block))

    def digest(self) -> str:
        """Equal for two files that differ only in their format. Gradebooks store it, so it must stay as it is."""
        digest, start, separator = hashlib.sha256(b"["), 0, ""
        while start < len(self._text):
            rows, start = self._parsed(start, self._end_of_a_block(start))
            if cells := [list(map(str.strip, row)) for row in rows if any(row)]:
                digest.update((separator + json.dumps(cells)[1:-1]).encode())
                separator = ", "
        digest.update(b"]")
        return digest.hexdigest()

    def __len__(self) -> int:
        return self._scan.first_rows[-1]

    def __iter__(self) -> Iterator[Row]:
        return map(self._evened, self.uneven_rows())

    @overload
    def __getitem__(self, at: int) -> Row: ...
    @overload
    def __getitem__(self, at: slice) -> list[Row]: ...
    def __getitem__(self, at: int | slice) -> Row | list[Row]:
        if isinstance(at, slice):
            return [self[row] for row in range(len(self))[at]]
        if (at := range(len(self))[at]) not in self._looked_up:
            block, last = bisect.bisect_right(self._scan.first_rows, at) - 1, self._last_block
            if last[0] != block:
                last = self._last_block = block, self._rows_of(self._scan.blocks[block])
            self._looked_up[at] = self._evened(list(map(str.strip, last[1][at - self._scan.first_rows[block]])))
        return self._looked_up[at]

    def _evened(self, row: Row) -> Row:
        return (*row[: self._width], *[""] * (self._width - len(row)))

    @cached_property
    def _width(self) -> int:
        return len(next(self.uneven_rows(), ()))

    @cached_property
    def _text(self) -> bytes:
        """As CSV in UTF-8."""
        _require_a_size(len(self.content))
        return _first_worksheet(self.content) if sheets.is_a_workbook(self.content) else as_utf_8(self.content)

    @cached_property
    def _delimiter(self) -> str:
        is_a_workbook = sheets.is_a_workbook(self.content)
        return "," if is_a_workbook else sheets.delimiter_of(self._text[:_BLOCK_BYTES].decode(errors="ignore"))

    @cached_property
    def _scan(self) -> _Scan:
        builders: list[ColumnBuilder] = []
        blocks, first_rows, start = list[_Block](), [0], 0
        has_words: list[bool] = []
        while start < len(self._text):
            end = self._end_of_a_block(start)
            if (plain := self._plain_block(start, end, has_words)) is not None:
                for builder, name, is_worded in zip(builders, plain.dtype.names, has_words, strict=True):
                    (builder.add_cells if is_worded else builder.add_numbers)(plain[name])
                count = len(plain)
            else:
                rows, end = self._parsed(start, end)
                rows = self._filled(rows)
                self._add(rows, builders, has_words, first_rows[-1])
                count = len(rows)
            blocks.append(_Block(start, end, 0 if plain is None else len(builders)))
            first_rows.append(first_rows[-1] + count)
            _require_few_values(first_rows[-1] - 1, len(builders))
            if not start:
                self._require_few_lines(len(builders))
            start = end
        columns = [self._column(at, builder) for at, builder in enumerate(builders)]
        return _Scan(columns, blocks, first_rows)

    @staticmethod
    def _add(rows: list[list[str]], builders: list[ColumnBuilder], has_words: list[bool], earlier_rows: int) -> None:
        width = max(len(builders), *map(len, rows), 0)
        _require_few_values(earlier_rows + len(rows) - 1, width)
        while len(builders) < width:
            builders.append(ColumnBuilder())
            builders[-1].add_cells([""] * earlier_rows)
            has_words.append(False)
        by_column = itertools.zip_longest(*rows, fillvalue="")
        for at, builder in enumerate(builders):
            numbers = builder.add_cells(next(by_column, ("",) * len(rows)))
            # The start of the file has the header and perhaps a title, which say nothing of the rows to come.
            has_words[at] |= bool(np.isnan(numbers[0 if earlier_rows else len(rows) // 2 :]).any())

    def _require_few_lines(self, width: int) -> None:
        """Tells a table that is too large without parsing it. Either count alone is misled by quoted text."""
        if (lines := self._text.count(b"\n")) * width > MOST_VALUES:
            cells = lines + self._text.count(self._delimiter.encode())
            _require_few_values(min(lines, cells // width) - 1, width)

    def _column(self, at: int, builder: ColumnBuilder) -> Column:
        def cells_of(block: _Block) -> Any:
            if at < block.plain_width:
                return self._loaded(block.start, block.end, dtype=object, usecols=at)
            return (row[at] if at < len(row) else "" for row in self._rows_of(block))

        def spell() -> list[str]:
            return [cell.strip() for block in self._scan.blocks for cell in cells_of(block)]

        return Column(*builder.content(), spell)

    def _plain_block(self, start: int, end: int, has_words: list[bool]) -> Any:
        """NumPy reads numbers several times as fast as `csv` and `float`. None where it might read otherwise."""
        text = self._text[start:end]
        if all(has_words) or self._is_spaced or text.isspace() or not self._is_simply_quoted(text):
            return None
        try:
            block = self._loaded(start, end, dtype=[("", object if is_worded else float) for is_worded in has_words])
        except ValueError:
            return None
        numeric = (name for name, is_worded in zip(block.dtype.names, has_words, strict=True) if not is_worded)
        return block if all(np.isfinite(block[name]).all() for name in numeric) else None

    def _is_simply_quoted(self, text: bytes) -> bool:
        """Whether each pair of quotation marks holds a whole cell of one line. NumPy would let a stray one pass."""
        within_a_cell = rf"[^{self._delimiter}\r\n]"
        quoted = rf'"(?<!{within_a_cell}")[^"\r\n]*"(?!{within_a_cell})'.encode()
        return b'"' not in text or b'"' not in re.sub(quoted, b"", text)

    def _loaded(self, start: int, end: int, **options: Any) -> Any:
        lines = self._lines(start, end)
        return np.loadtxt(lines, delimiter=self._delimiter, quotechar='"', comments=None, ndmin=1, **options)

    def _end_of_a_block(self, start: int) -> int:
        return self._end_of_the_line(min(start + _BLOCK_BYTES, len(self._text)))

    def _end_of_the_line(self, position: int) -> int:
        line = _LINE.match(self._text, position)
        assert line
        return line.end()

    def _lines(self, start: int, end: int) -> list[str]:
        return list(io.StringIO(self._text[start:end].decode(), newline=""))

    def _parsed(self, start: int, end: int) -> tuple[list[list[str]], int]:
        """The rows that start there, and where they end. That is later where a quoted cell has a line break."""

        def further_lines() -> Iterator[str]:
            nonlocal end
            while (begin := end) < len(self._text):
                end = self._end_of_the_line(begin)
                yield self._text[begin:end].decode()

        lines, rows = self._lines(start, end), []
        reader = csv.reader(itertools.chain(lines, further_lines()), delimiter=self._delimiter, strict=True)
        try:
            while reader.line_num < len(lines):
                rows.append(next(reader))
        except csv.Error as error:
            raise TableError(Message(sheets.INVALID_CSV.format(error), "sheet-invalid-csv", file="")) from error
        return rows, end

    def _filled(self, rows: list[list[str]]) -> list[list[str]]:
        filled = [row for row in rows if any(map(str.strip, row))]
        return [row[0].split() or [""] for row in filled] if self._is_spaced else filled

    def _rows_of(self, block: _Block) -> list[list[str]]:
        return self._filled(self._parsed(block.start, block.end)[0])


_large_tables: WeakValueDictionary[int, Table] = WeakValueDictionary()
"""By their files' sizes, for as long as `table_of` remembers them."""


@lru_cache(maxsize=8)
def table_of(content: bytes) -> Table:
    return Table(content)


@lru_cache(maxsize=8)
def rows_of(content: bytes) -> Table:
    """For a file that may be anything. It has no rows if it is no table, or too large a one."""
    try:
        table = table_of(content)
        if table and len(table[0]) == 1:
            table = Table(content, is_spaced=True)
        return table if table else Table(b"")
    except TableError:
        return Table(b"")


def read_data(path: Path) -> bytes:
    """A large file that is in memory already is given as that object, so that it is there only once."""
    if (size := path.stat().st_size) <= _BLOCK_BYTES:
        return path.read_bytes()
    if (known := _large_tables.get(size)) is not None:
        with path.open("rb") as file:
            if all(known.content.startswith(file.read(_BLOCK_BYTES), at) for at in range(0, size, _BLOCK_BYTES)):
                return known.content
    table = _large_tables[size] = table_of(path.read_bytes())
    return table.content


def read_table(path: Path) -> Table:
    """Raises UsageError, with the file's name."""
    try:
        return _parsed_file(path)
    except OSError as error:
        raise UsageError(
            Message(
                f"{path} cannot be read: {error.strerror}.", "file-unreadable", file=path, reason=error.strerror or ""
            )
        ) from error
    except TableError as error:
        raise error.about(path) from error


def require_within_limits(path: Path) -> None:
    """Any other fault is let pass, since a notebook may read a file that the grader cannot."""
    try:
        _parsed_file(path)
    except TooLargeError as error:
        raise error.about(path) from error
    except (OSError, TableError):
        return


def _parsed_file(path: Path) -> Table:
    _require_a_size(path.stat().st_size)
    table = table_of(read_data(path))
    len(table)  # Any fault of the file shows here.
    return table


def _require_a_size(size: int) -> None:
    if size > LARGEST_TABLE_MB * 2**20:
        text = f"is larger than {LARGEST_TABLE_MB} MB, which is the most for a data table. Use fewer rows or columns."
        raise TooLargeError(Message(text, "table-too-large", file="", most=str(LARGEST_TABLE_MB)))


def _require_few_values(rows: int, width: int) -> None:
    if rows * width > MOST_VALUES:
        raise TooLargeError(
            Message(
                f"has more than {MOST_VALUES:,} values, which is the most for a data table. "
                f"With its {width:,} columns, that is {MOST_VALUES // width:,} rows. Use fewer rows or columns.",
                "table-too-many-values",
                file="",
                columns=f"{width:,}",
                rows=f"{MOST_VALUES // width:,}",
            )
        )


def _first_worksheet(content: bytes) -> bytes:
    """A workbook is parsed into an object for each cell, so its limits are lower."""
    if len(content) > sheets.LARGEST_MB * 2**20:
        why = f"is larger than {sheets.LARGEST_MB} MB, which is the most for an Excel file. Save it as CSV."
        raise TooLargeError(Message(why, "table-excel-too-large", file=""))
    try:
        rows = sheets.parse_sheets(content, "")[0].rows
    except UsageError as error:
        raise TableError(with_text(error, str(error).lstrip())) from error
    if len(rows) == sheets.MOST_ROWS and any(rows[-1]):
        raise TooLargeError(
            Message(
                f"has {len(rows):,} rows or more, which is too many for an Excel file. Save it as CSV.",
                "table-excel-too-large",
                file="",
            )
        )
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()
