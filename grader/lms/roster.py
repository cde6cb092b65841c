"""A list of students: the instructor's own, or a sheet that an LMS gave them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from grader.errors import Message, SheetError, UsageError
from grader.lms import feedback
from grader.lms.identity import Identity
from grader.lms.links import links_in
from grader.sheets import Sheet, read_sheets
from grader.text import may_be_garbled, plain, squeezed

# Each kind of column, with its headers from the most to the least telling.
_HEADERS = {
    "id": "学籍番号 学生番号 学生証番号 学番 学生id 学籍no 受講者番号 studentid studentnumber studentno studentnum "
    "sisuserid idnumber idナンバー",
    "lms": "identifier id",
    "login": "ユーザid ユーザーid ユーザ名 ユーザー名 ログインid sisloginid "
    "userid username login githubusername github",
    "email": "メールアドレス メール emailaddress email mail",
    "name": "氏名 名前 学生氏名 学生名 フルネーム 姓名 氏名漢字 fullname name studentname student",
    "family": "姓 lastname surname familyname",
    "given": "名 firstname givenname",
    "role": "ロール role",
    "time": "提出日時 最終更新日時提出 lastmodifiedsubmission submittedat submitted",
    "status": "status ステータス",
    "due": "duedate 終了日時 期限 提出期限",
    "group": "group グループ team チーム 班",
    "section": "section",
    "number": "番号 出席番号 number no",
}
_NOT_ENOUGH_ALONE = {"family", "given", "role", "time", "status", "due", "group", "section"}
_EXTENSION = re.compile(r"(?:extension granted|延長)[^:]*:\s*(.+?)(?= - |$)", re.I)
_PARTICIPANT = re.compile(r"(?:Participant|参加者)\s*(\d+)")
_STAFF = re.compile(r"教員|担当|管理|補助|teacher|instructor|assistant|^ta$", re.I)
_NOT_A_STUDENT = {
    "pointspossible",
    "manualposting",
    "studenttest",
    "teststudent",
    "合計",
    "計",
    "平均",
    "total",
    "average",
}
_HEADER_ROWS = 50
_LONGEST_ID_PREFIX = 7
"""The length of the longest word that starts an ordinary id, as in student001."""
_CAN_BE_CHANGED, _NO = ("gradecanbechanged", "評点変更可", "評定変更可"), ("no", "いいえ")
_FOREIGN_PARTICIPANT = re.compile(
    r"(?:Teilnehm|Parti[cz]ip|Partecip|Deelnemer|Uczestni|Участник|参与者|參與者|참여자)\D*\d+"
)


@dataclass(frozen=True)
class Roster:
    sheet: Sheet
    header_row: int
    students: dict[int, Identity]
    """The students by their row in the sheet, counted from 0."""

    @property
    def headers(self) -> list[str]:
        return self.sheet.rows[self.header_row]

    def is_from(self, lms: str) -> bool:
        return any(lms in student.ids for student in self.students.values())

    def is_locked(self, row: int) -> bool:
        """Return whether the row's grade is locked or overridden in Moodle's gradebook, so that Moodle skips it."""
        cells = zip(self.headers, self.sheet.rows[row], strict=False)
        return any(squeezed(header) in _CAN_BE_CHANGED and squeezed(cell) in _NO for header, cell in cells)

    @cached_property
    def rows_of_points_possible(self) -> list[int]:
        """The rows in which Canvas states each assignment's maximum."""
        return [at for at, cells in enumerate(self.sheet.rows) if "pointspossible" in map(squeezed, cells[:2])]


def read_roster(path: Path, name: str = "") -> Roster:
    return roster_among(read_sheets(path, name), name or str(path))


def roster_among(sheets: Sequence[Sheet], name: str) -> Roster:
    if any(map(_is_moodles_in_another_language, sheets)):
        raise SheetError(
            "language",
            f"{name} is a Moodle worksheet in a language that the grader does not read. Switch Moodle to English or "
            "Japanese, download the worksheet again, and upload it in that same language.",
        )
    candidates = [
        (bool({"id", "lms"} & columns.keys()), len(columns), -row, -position, sheet, columns)
        for position, sheet in enumerate(sheets)
        for row, cells in enumerate(sheet.rows[:_HEADER_ROWS])
        if (columns := _columns(cells)).keys() - _NOT_ENOUGH_ALONE
    ]
    if not candidates:
        raise UsageError(
            Message(
                f"{name} has no header row with a student id, such as 学籍番号 or Student ID.",
                "roster-no-header",
                file=Path(name),
            )
        )
    _, _, row, _, sheet, columns = max(candidates, key=lambda candidate: candidate[:4])
    roster = Roster(sheet, -row, dict(_students(sheet, -row, columns)))
    if not roster.students:
        raise UsageError(
            Message(f"{sheet.name} lists no students below its header.", "roster-empty", file=Path(sheet.name))
        )
    _refuse_garbled_names(roster)
    first_rows: dict[str, int] = {}
    for row, student in roster.students.items():
        first = first_rows.setdefault(student.student.casefold(), row)
        if squeezed(roster.students[first].name) != squeezed(student.name):
            raise UsageError(
                Message(
                    f"{sheet.name}: rows {first + 1} and {row + 1} give {student.student} to two students.",
                    "roster-id-twice",
                    file=Path(sheet.name),
                    first=str(first + 1),
                    second=str(row + 1),
                    student=student.student,
                )
            )
    return roster


def _is_moodles_in_another_language(sheet: Sheet) -> bool:
    """Return whether the sheet is a Moodle worksheet in a language other than English or Japanese.

    In any language, each row starts with one word and a number, and two headers differ only in their brackets.
    """
    headers, *rows = [[plain(cell) for cell in row] for row in sheet.rows if any(row)] or [[]]
    if not rows or (_PARTICIPANT.fullmatch(rows[0][0]) and _columns(headers[:1])):
        return False
    words = {found[1] if (found := re.fullmatch(r"(\D{3,})\d+", row[0])) else "" for row in rows}
    if len(words) > 1 or words == {""} or _columns(headers[:1]).keys() - {"lms"}:
        return False
    before_brackets = [header.partition("(")[0] for header in headers if header.endswith(")")]
    has_both_times = len(set(before_brackets)) < len(before_brackets) and len(next(iter(words))) > _LONGEST_ID_PREFIX
    return has_both_times or bool(_FOREIGN_PARTICIPANT.fullmatch(rows[0][0]))


def _refuse_garbled_names(roster: Roster) -> None:
    """Raise UsageError if a name's encoding is unclear.

    Under English headers, the same bytes can be Western or East Asian text.
    """
    if "".join(roster.headers).isascii():
        for row, student in roster.students.items():
            if may_be_garbled(student.name, roster.sheet.encoding):
                raise UsageError(
                    Message(
                        f"{roster.sheet.name}: the name in row {row + 1} could be in the Windows-1252 encoding or in "
                        "another, such as Shift_JIS. Save the file as CSV UTF-8 or as .xlsx.",
                        "roster-encoding",
                        file=Path(roster.sheet.name),
                        row=str(row + 1),
                    )
                )


def identifies_a_student(header: str) -> bool:
    return bool(_columns([header]).keys() & {"id", "lms", "login", "email", "name", "family", "given"})


def _columns(cells: Sequence[str]) -> dict[str, int]:
    headers = [squeezed(cell) for cell in cells]
    columns = {}
    for kind, names in _HEADERS.items():
        if name := next((name for name in names.split() if name in headers), None):
            columns[kind] = headers.index(name)
    return columns


def _students(sheet: Sheet, header_row: int, columns: dict[str, int]) -> Iterator[tuple[int, Identity]]:
    headers = sheet.rows[header_row]
    is_canvas = "section" in columns and squeezed(headers[0]) in ("student", "lastname")
    id_columns = [kind for kind in ("id", "lms", "login", "number", "email", "name") if kind in columns]
    for row, cells in enumerate(sheet.rows[header_row + 1 :], header_row + 1):
        if cells and cells[0].strip() == "#end":
            return
        value = defaultdict(str, {kind: plain(cells[at]) for kind, at in columns.items() if at < len(cells)})
        if cells == headers or _STAFF.search(value["role"]) or _NOT_A_STUDENT & set(map(squeezed, value.values())):
            continue
        if is_canvas and squeezed(value["given"] + value["family"]) in _NOT_A_STUDENT:
            continue
        ids = {kind: value[kind] for kind in ("login", "email") if value[kind]}
        if participant := _PARTICIPANT.fullmatch(value["lms"]):
            ids["moodle"] = value["lms"] = participant[1]
        elif value["lms"]:
            ids["canvas" if is_canvas else "other"] = value["lms"]
        # A name keeps its own characters: normalising would change some kanji.
        kinds = ("name",) if value["name"] else ("family", "given")
        name = " ".join(word for kind in kinds if value[kind] for word in cells[columns[kind]].split())
        # A blank in the main column is filled only from another id, never from a row number or a name.
        student = value[id_columns[0]] or value["lms"] or value["login"]
        if squeezed(student) and not student.startswith("※"):
            identity = Identity(student, name, ids, is_certain=True, links=_links(headers, cells))
            yield row, _with_submission(identity, value)
        elif name and not is_canvas:
            raise UsageError(
                Message(
                    f"{sheet.name}: row {row + 1} ({name}) has no student id.",
                    "roster-no-id",
                    file=Path(sheet.name),
                    row=str(row + 1),
                    name=name,
                )
            )


def _links(headers: Sequence[str], cells: Sequence[str]) -> tuple[str, ...]:
    own = [cell for header, cell in zip(headers, cells, strict=False) if squeezed(header) not in feedback.HEADERS]
    return tuple(links_in("\n".join(own)))


def _with_submission(student: Identity, value: dict[str, str]) -> Identity:
    due_dates = [value["due"].strip("-"), *_EXTENSION.findall(value["status"])]
    return replace(
        student,
        submitted_at=value["time"].strip("-") or None,
        group=value["group"],
        due_dates=tuple(date for date in due_dates if any(map(str.isdigit, date))),
    )
