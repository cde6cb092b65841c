"""Results in the shapes that an LMS takes back."""

import io
import re
import zipfile
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from grader.errors import UsageError
from grader.intake.identity import Identity
from grader.lms.directory import Directory
from grader.lms.roster import Roster
from grader.results import ClassResults, Result
from grader.text import plain, squeezed

_GRADE_HEADERS = ("grade", "評定", "評点", "合計点")
_MAXIMUM_HEADERS = ("maximumgrade", "最大評点")
_CANVAS_ASSIGNMENT = re.compile(r".+ \(\d+\)")


@dataclass
class Export:
    content: bytes = b""
    done: list[Result] = field(default_factory=list)
    left_out: list[tuple[str, str]] = field(default_factory=list)
    """Each student, and why."""


def filled_sheet(results: ClassResults, roster: Roster, column_name: str | None) -> Export:
    """Only grade cells change. Students are found by id, never by name."""
    column = _grade_column(roster, column_name)
    directory = Directory([Identity(it.student, ids=it.submission.ids) for it in results.students])
    unplaced = {result.student: result for result in results.students}
    export, changes = Export(), dict[tuple[int, int], float | str]()
    found = {row: directory.by_id(listed) for row, listed in roster.students.items()}
    for row, listed in roster.students.items():
        match, who = found[row], f"{listed.student} {listed.name}".strip()
        if match is None:
            export.left_out.append((who, "not in the results"))
            continue
        result = results[match.student]
        unplaced.pop(result.student, None)
        if len({roster.students[at].student for at, other in found.items() if other is match}) > 1:
            export.left_out.append((who, f"several rows fit {result.student}"))
        elif result.excused and "canvas" in listed.ids:
            changes[row, column] = "EX"
            export.done.append(result)
        elif why := _why_no_grade(result):
            export.left_out.append((who, why))
        else:
            grade = round(
                (result.score or 0) * (_maximum(roster, row, column) or result.max_score) / result.max_score, 2
            )
            changes[row, column] = int(grade) if grade.is_integer() else grade
            export.done.append(result)
    if len(unplaced) == len(results.students):
        raise UsageError(
            f"No student in {roster.sheet.name} has an id that is in the results. Grade with it as --roster."
        )
    export.left_out += [(student, "not in the sheet") for student in unplaced]
    export.content = roster.sheet.changed(changes)
    return export


def _why_no_grade(result: Result) -> str | None:
    if result.excused:
        return "excused"
    if result.status != "graded":
        return result.status
    if result.is_final:
        return None
    criteria = ", ".join(criterion.id for criterion in result.criteria if criterion.is_pending)
    return f"{result.pending:g} points are pending, in: {criteria}"


def _grade_column(roster: Roster, name: str | None) -> int:
    headers = [plain(header) for header in roster.headers]
    assignments = [at for at, header in enumerate(headers) if _CANVAS_ASSIGNMENT.fullmatch(header)]
    if name:
        fitting = [at for at, header in enumerate(headers) if plain(name) in (header, header.rpartition(" (")[0])]
    else:
        fitting = [at for at, header in enumerate(headers) if squeezed(header) in _GRADE_HEADERS] or assignments
    if len(fitting) != 1:
        choices = ", ".join(repr(headers[at]) for at in assignments or range(len(headers)) if headers[at])
        raise UsageError(f"{roster.sheet.name}: say with --column which column takes the grades: {choices}.")
    return fitting[0]


def _maximum(roster: Roster, row: int, column: int) -> float | None:
    """What the LMS counts as full marks: Moodle has a column for it, and Canvas a row."""
    rows = roster.sheet.rows
    cells = [rows[row][at : at + 1] for at, header in enumerate(roster.headers) if squeezed(header) in _MAXIMUM_HEADERS]
    cells += [it[column : column + 1] for it in rows if it and squeezed(it[0]) == "pointspossible"]
    number = re.fullmatch(r"\d+(?:[.,]\d{1,2})?", plain(cells[0][0])) if cells and cells[0] else None
    return float(number[0].replace(",", ".")) if number else None


def reports_zip(results: ClassResults, folder: Path, *, for_moodle: bool) -> Export:
    export, content = Export(), io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for result in results.students:
            if result.report is None:
                export.left_out.append((result.student, result.status))
            elif for_moodle and not result.submission.moodle_folder:
                export.left_out.append((result.student, "not from a Moodle download"))
            else:
                name = PurePosixPath(result.report).name
                archive.write(
                    folder / result.report, f"{result.submission.moodle_folder}/feedback.html" if for_moodle else name
                )
                export.done.append(result)
    if for_moodle and not export.done:
        raise UsageError(
            "These results do not come from a Moodle download. `grader export reports` suits other systems."
        )
    export.content = content.getvalue()
    return export
