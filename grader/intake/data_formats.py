"""Tells data files from all else that lies in a folder, and from sheets that list students."""

import itertools
import json
import re
from collections.abc import Collection
from pathlib import Path

from grader.errors import UsageError
from grader.execution.filenames import PLAIN_TEXT
from grader.sheets import read_sheets
from grader.text import decoded, squeezed

_TEXT_TABLES = (".csv", ".tsv", ".arff", ".jsonl")
_BINARY_DATA = (".parquet", ".feather")
_BYTES_READ = 2**20
_LINES_COMPARED = 20
_HEADER_ROWS = 50

# "Name" and "ID" are not among these: many data sets have them.
_STUDENT_HEADERS = frozenset(
    """学籍番号 学生番号 学生証番号 学番 学生id 学籍no 受講者番号 出席番号 idナンバー ユーザid ユーザーid ユーザ名
    ユーザー名 ログインid メールアドレス 氏名 学生氏名 学生名 フルネーム 姓名 氏名漢字 姓 studentid studentnumber
    studentno studentnum studentname sisuserid sisloginid idnumber githubusername username emailaddress email
    fullname lastname surname familyname""".split()  # noqa: SIM905
)
_NAME_HEADERS = frozenset({"name", "名前", "student", "学生"})
_GRADE_HEADERS = frozenset({"grade", "score", "points", "点数", "得点", "成績", "評点", "評定", "出席"})
_SHORTEST_ID, _SHORTEST_NUMBER, _LONG_KEY = 3, 5, 7


def is_data(path: Path) -> bool:
    """Whether the file is a table or an array. An old .xls file is not: it cannot be searched for students."""
    suffix = path.suffix.casefold()
    if suffix in PLAIN_TEXT:
        return _has_columns(_start_of(path))
    if suffix == ".npy":  # Its header gives the type. Words or objects could be anything.
        with path.open("rb") as file:
            return bool(re.search(rb"'descr': '[<>|][biuf]", file.read(128)))
    if suffix == ".json":
        return _holds_records(path)
    return suffix in (*_TEXT_TABLES, *_BINARY_DATA, ".xlsx")


def lists_students(path: Path, students: Collection[Collection[str]] = ()) -> bool:
    """Judged by its headers, or by the ids and names of `students`. A file that does not open may list them."""
    try:
        sheets = _cells_by_row(path, None if students else _HEADER_ROWS)
    except (UsageError, ValueError, RecursionError):
        return True
    known = [set(map(squeezed, keys)) for keys in students]
    return any(_has_student_headers(rows) or _names_students(rows, known) for rows in sheets)


def _has_student_headers(rows: list[set[str]]) -> bool:
    return any(row & _STUDENT_HEADERS or (row & _NAME_HEADERS and row & _GRADE_HEADERS) for row in rows[:_HEADER_ROWS])


def _names_students(rows: list[set[str]], students: list[set[str]]) -> bool:
    """A long id or name counts anywhere, as in an address. A short one could be any value, so it needs company."""
    cells = set().union(*rows)
    text = " ".join(cell for cell in cells if not cell.isdigit())
    named = sum(any(len(key.encode()) >= _LONG_KEY and key in text for key in keys) for keys in students)
    if named and named >= min(2, len(students)):
        return True
    listed = sum(any(_is_distinctive(key) and key in cells for key in keys) for keys in students)
    return listed > 0 and listed >= min(len(students), len(rows)) / 2


def _is_distinctive(key: str) -> bool:
    return len(key.encode()) >= (_SHORTEST_NUMBER if key.isdigit() else _SHORTEST_ID)


def _cells_by_row(path: Path, most_rows: int | None) -> list[list[set[str]]]:
    suffix = path.suffix.casefold()
    if suffix == ".xlsx":
        sheets = [sheet.rows for sheet in read_sheets(path)]
    elif suffix == ".json":
        sheets = [[re.findall(r'"([^"]*)"', json.dumps(json.loads(path.read_bytes()), ensure_ascii=False))]]
    elif suffix in (*_TEXT_TABLES, *PLAIN_TEXT):
        lines = _start_of(path).splitlines()
        sheets = [[re.split(r"[,\t;:]", line) + (line.split() if suffix in PLAIN_TEXT else []) for line in lines]]
    else:
        return []
    return [[set(map(squeezed, row)) for row in itertools.islice(filter(any, rows), most_rows)] for rows in sheets]


def _start_of(path: Path) -> str:
    with path.open("rb") as file:
        return decoded(b"".join(file.readlines(_BYTES_READ)))[0]


def _has_columns(text: str) -> bool:
    text = re.sub(r'"[^"]*"', "x", text)  # A quoted value may hold separators and line breaks.
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith("#")][:_LINES_COMPARED]
    for separator in (",", "\t", ";", None):
        widths = {len(line.split(separator)) for line in lines}
        if len(lines) > 2 and len(widths) == 1 and widths != {1}:
            return True
    return False


def _holds_records(path: Path) -> bool:
    """Rows or columns, as pandas writes them. Settings, keys, notebooks and results have plain values at the top."""
    try:
        content = json.loads(path.read_bytes())
    except (ValueError, RecursionError):
        return False
    parts = list(content.values()) if isinstance(content, dict) else content
    return isinstance(parts, list) and bool(parts) and all(isinstance(part, dict | list) for part in parts)
