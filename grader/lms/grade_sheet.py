"""Fills a copy of the LMS's grade sheet in."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from grader.errors import UsageError
from grader.lms import feedback
from grader.lms.directory import Directory, have_other_names, is_the_group
from grader.lms.export import Export
from grader.lms.identity import Identity
from grader.lms.maximum import Maximum, maximum_for
from grader.lms.names import moodle_name
from grader.lms.roster import Roster, tells_who
from grader.results import ClassResults, Result
from grader.sheets import Number
from grader.text import number_text, plain, squeezed
from grader.words import Words

Scaling = Callable[[Result, float, int], float]
"""A result's score for a sheet's maximum, to so many decimals."""

_GRADE_HEADERS = ("grade", "評定", "評点", "合計点")
_CANVAS_ASSIGNMENT = re.compile(r".+ \(\d+\)")
_MOODLE_OPTION = (
    "If these students have grades or feedback files in Moodle already, tick this when you upload, or Moodle may skip "
    'them: "Allow updating records that have been modified more recently in Moodle than in the spreadsheet" '
    "(スプレッドシートより最近にMoodle内のレコードが修正されている場合、更新を許可します)."
)


def filled_sheet(
    results: ClassResults,
    roster: Roster,
    scale: Scaling,
    *,
    column_name: str | None = None,
    out_of: float | None = None,
    with_feedback: bool = True,
) -> Export:
    """Only grade and feedback cells change. Students are found by id, and Moodle's groups by their name."""
    export, column = Export(), _grade_column(roster, column_name)
    changes: dict[tuple[int, int], Number | str] = {}
    maxima = set()
    for row, result in _rows_to_fill(results, roster, export):
        export.done.append(result)
        if result.excused:
            changes[row, column] = "EX"
            continue
        maximum = maximum_for(roster, row, column, out_of)
        maxima.add(maximum and maximum.points)
        maximum = maximum or Maximum(result.max_score, roster.sheet.usual_decimal_mark)
        changes[row, column] = maximum.written(scale(result, maximum.points, maximum.decimals))
        if with_feedback:
            changes |= _feedback_cells(roster, row, result, Words(results.lang))
    export.content = roster.sheet.changed(changes)
    export.advice += [
        f"Grades are out of {number_text(points)}."
        if points
        else "The sheet states no maximum, so grades are the rubric's points. --out-of scales them."
        for points in sorted(maxima, key=lambda points: points or 0)
    ]
    if any("moodle" in listed.ids for listed in roster.students.values()):
        export.advice.append(_MOODLE_OPTION)
        zeros = [roster.students[row] for (row, _), new in changes.items() if isinstance(new, Number) and not new.value]
        if zeros:
            names = ", ".join(map(_described, zeros))
            export.advice.append(f"Moodle may drop a grade of 0. Check these, and enter them by hand if so: {names}")
    return export


def _rows_to_fill(results: ClassResults, roster: Roster, export: Export) -> Iterator[tuple[int, Result]]:
    """Everyone else goes into `export.left_out`."""
    by_id = {result.student: result for result in results.students}
    people = [_as_the_lms_knows(result) for result in results.students]
    directory = Directory(people)
    groups = _groups_among(people, roster)
    found = {row: groups.get(listed.group) or directory.by_id(listed) for row, listed in roster.students.items()}
    if not any(found.values()):
        raise UsageError(
            f"No student in {roster.sheet.name} fits one in the results. Is it this assignment's sheet? "
            "If so, grade with it as --roster."
        )
    renumbered = {
        row for row, person in found.items() if person and _has_another_number(roster.students[row], person, groups)
    }
    renamed = {
        row for row, person in found.items() if person and _has_another_name(roster.students[row], person, groups)
    }
    if 2 * len(renumbered | (renamed if len(renamed) > 1 else set())) > sum(map(bool, found.values())):
        raise UsageError(
            f"{roster.sheet.name} numbers its participants otherwise, so it is another assignment's "
            f"worksheet than that of {results.rubric!r}. Name the right folder with --results."
        )
    claimants = defaultdict(set)
    for row, person in found.items():
        claimants[person and person.student].add(roster.students[row].student)
    for row, listed in roster.students.items():
        if (person := found[row]) is None:
            export.left_out.append((_described(listed), "not in the results"))
        elif row in renumbered:
            export.left_out.append((_described(listed), "has another participant number in the results"))
        elif len(claimants[person.student]) > 1 and listed.group not in groups:
            export.left_out.append((_described(listed), f"several rows fit {person.student}"))
        elif why := _why_no_grade(by_id[person.student], listed):
            export.left_out.append((_described(listed), why))
        else:
            yield row, by_id[person.student]
    export.left_out += [(student, "not in the sheet") for student in by_id if student not in claimants]


def _as_the_lms_knows(result: Result) -> Identity:
    """A roster may spell the name otherwise than Moodle's folder and worksheet do."""
    in_moodle = moodle_name(result.submission.moodle_folder)
    return Identity(result.student, in_moodle.identity.name if in_moodle else result.name, result.submission.ids)


def _has_another_name(listed: Identity, person: Identity, groups: dict[str, Identity]) -> bool:
    is_found_by_number_alone = listed.student == listed.ids.get("moodle") and "email" not in person.ids
    return listed.group not in groups and is_found_by_number_alone and have_other_names(listed, person)


def _has_another_number(listed: Identity, person: Identity, groups: dict[str, Identity]) -> bool:
    numbers = {listed.ids.get("moodle"), person.ids.get("moodle")}
    return listed.group not in groups and len(numbers - {None}) > 1


def _groups_among(people: list[Identity], roster: Roster) -> dict[str, Identity]:
    """Graded without this sheet as the roster, a Moodle group is one entry in the results."""
    members = Directory(list(roster.students.values()))
    entries = [person for person in people if not members.by_id(person)]
    names = {listed.group for listed in roster.students.values() if listed.group}
    fitting = {name: [entry for entry in entries if is_the_group(entry, name)] for name in names}
    return {name: found[0] for name, found in fitting.items() if len(found) == 1}


def _described(listed: Identity) -> str:
    return f"{listed.student} {listed.name}".strip()


def _why_no_grade(result: Result, listed: Identity) -> str | None:
    if result.excused:
        return None if "canvas" in listed.ids else "excused"
    if result.status != "graded":
        return result.status
    if result.is_final:
        return None
    criteria = ", ".join(criterion.id for criterion in result.criteria if criterion.is_pending)
    return f"{result.pending:g} points are pending, in: {criteria}"


def _feedback_cells(roster: Roster, row: int, result: Result, words: Words) -> dict[tuple[int, int], str]:
    columns = [at for at, header in enumerate(roster.headers) if squeezed(header) in feedback.HEADERS]
    if len(columns) != 1:
        return {}
    current = roster.sheet.cell(row, columns[0])
    text = feedback.feedback_cell(current, result, words, is_html="moodle" in roster.students[row].ids)
    return {} if text == current else {(row, columns[0]): text}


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
    if tells_who(headers[fitting[0]]):
        raise UsageError(
            f"{roster.sheet.name}: {headers[fitting[0]]!r} says who a student is, so it cannot take grades."
        )
    return fitting[0]
