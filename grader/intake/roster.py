"""A list of students: the instructor's own, or a sheet that an LMS gave them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.errors import UsageError
from grader.intake.identity import Identity
from grader.intake.sheets import Sheet, read_sheets
from grader.text import plain, squeezed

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
    "section": "section",
    "number": "番号 出席番号 number no",
}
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
_SHORTEST_ID_IN_A_NAME = 3


@dataclass(frozen=True)
class Roster:
    sheet: Sheet
    header_row: int
    students: dict[int, Identity]
    """By row, from 0."""

    @property
    def headers(self) -> list[str]:
        return self.sheet.rows[self.header_row]


def read_roster(path: Path, name: str = "") -> Roster:
    candidates = [
        (bool({"id", "lms"} & columns.keys()), len(columns), -row, -position, sheet, columns)
        for position, sheet in enumerate(read_sheets(path, name))
        for row, cells in enumerate(sheet.rows[:_HEADER_ROWS])
        if (columns := _columns(cells)).keys() - {"family", "given", "role", "time", "section"}
    ]
    if not candidates:
        raise UsageError(f"{name or path} has no header row with a student id, such as 学籍番号 or Student ID.")
    _, _, row, _, sheet, columns = max(candidates, key=lambda candidate: candidate[:4])
    roster = Roster(sheet, -row, dict(_students(sheet, -row, columns)))
    if not roster.students:
        raise UsageError(f"{sheet.name} lists no students below its header.")
    first_rows: dict[str, int] = {}
    for row, student in roster.students.items():
        first = first_rows.setdefault(student.student.casefold(), row)
        if squeezed(roster.students[first].name) != squeezed(student.name):
            raise UsageError(f"{sheet.name}: rows {first + 1} and {row + 1} give {student.student} to two students.")
    return roster


def _columns(cells: Sequence[str]) -> dict[str, int]:
    headers = [squeezed(cell) for cell in cells]
    columns = {}
    for kind, names in _HEADERS.items():
        if name := next((name for name in names.split() if name in headers), None):
            columns[kind] = headers.index(name)
    return columns


def _students(sheet: Sheet, header_row: int, columns: dict[str, int]) -> Iterator[tuple[int, Identity]]:
    headers = sheet.rows[header_row]
    is_canvas = "section" in columns and "student" in map(squeezed, headers)
    id_columns = [kind for kind in ("id", "lms", "login", "number", "email", "name") if kind in columns]
    for row, cells in enumerate(sheet.rows[header_row + 1 :], header_row + 1):
        if cells and cells[0].strip() == "#end":
            return
        value = defaultdict(str, {kind: plain(cells[at]) for kind, at in columns.items() if at < len(cells)})
        if cells == headers or _STAFF.search(value["role"]) or _NOT_A_STUDENT & set(map(squeezed, value.values())):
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
            yield row, Identity(student, name, ids, is_certain=True, submitted_at=value["time"].strip("-") or None)
        elif name and not is_canvas:
            raise UsageError(f"{sheet.name}: row {row + 1} ({name}) has no student id.")


class Directory:
    """Finds a person among others. A key that fits two people finds nobody."""

    def __init__(self, people: Sequence[Identity]) -> None:
        self._people: dict[tuple[str, str], dict[str, Identity]] = defaultdict(dict)
        for person in people:
            keys = [*_id_keys(person), *(("name", name) for name in _name_forms(person.name))]
            for key in keys:
                self._people[key][person.student] = person

    def by_id(self, wanted: Identity) -> Identity | None:
        return next(filter(None, (self._only(key) for key in _id_keys(wanted))), None)

    def by_id_or_name(self, wanted: Identity, file_names: Sequence[str] = ()) -> Identity | None:
        if found := self.by_id(wanted):
            return found
        if wanted.name and (found := self._only(("name", squeezed(wanted.name)))):
            # Another participant number means a namesake.
            clash = any(found.ids.get(kind, value) != value for kind, value in wanted.ids.items())
            return None if clash else found
        texts = [wanted.name, *file_names] if wanted.is_certain else [wanted.student, *file_names]
        for text in texts:
            tokens = re.findall(r"[a-z0-9]+|[^\W\da-z_]+", plain(text).casefold())
            spans = [tokens[start : start + size] for size in (1, 2, 3) for start in range(len(tokens))]
            for kind, joiner in (("id", "-"), ("name", "")):
                keys = [(kind, joiner.join(span)) for span in spans if len("".join(span)) >= _SHORTEST_ID_IN_A_NAME]
                if found := self._only(*keys):
                    return found
        return None

    def _only(self, *keys: tuple[str, str]) -> Identity | None:
        people = {student: person for key in keys for student, person in self._people.get(key, {}).items()}
        return next(iter(people.values())) if len(people) == 1 else None


def _id_keys(person: Identity) -> Iterator[tuple[str, str]]:
    """An LMS's own numbers are compared only with each other: participant 812 is not student 812."""
    own_numbers = {kind: value for kind, value in person.ids.items() if kind in ("moodle", "canvas")}
    yield from own_numbers.items()
    others = [value for kind, value in person.ids.items() if kind not in own_numbers]
    ids = [plain(it).casefold() for it in (person.student, *others) if it not in own_numbers.values()]
    yield from (("id", it) for it in ids)
    yield from (("id", it.partition("@")[0]) for it in ids if "@" in it)
    yield from (("number", it.lstrip("0")) for it in ids if it.isdigit())  # Excel drops leading zeros.


def _name_forms(name: str) -> set[str]:
    """Family name first or last."""
    return {squeezed(name), squeezed("".join(reversed(re.split(r"[\s,]+", name))))} - {""}


def merged(known: Identity, listed: Identity) -> Identity:
    """What a download says of a student, under the id and name that a list gives them."""
    return replace(
        known,
        student=listed.student,
        name=listed.name or known.name,
        ids=known.ids | listed.ids,
        submitted_at=listed.submitted_at or known.submitted_at,
        is_certain=True,
        is_unidentified=False,
    )
