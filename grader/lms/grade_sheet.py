"""Fills in a copy of the LMS's grade sheet."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from grader.errors import SheetError
from grader.lms import columns, feedback
from grader.lms.directory import Directory, have_other_names, is_the_group
from grader.lms.export import Export, FilledCell, LeftOut, why_unsettled
from grader.lms.identity import Identity
from grader.lms.maximum import Maximum, maximum_for
from grader.lms.names import moodle_name
from grader.lms.roster import Roster
from grader.results import ClassResults, Result
from grader.sheets import Changes, Number
from grader.text import number_text
from grader.words import Words

Scaling = Callable[[Result, float, int], float]
"""A function that scales a result's score to a sheet's maximum, rounded to a number of decimals."""

_MOODLE_ENCODINGS = {
    "cp932": "CP932 / SHIFT_JIS",
    "cp1252": "WINDOWS-1252",
    "utf-16le": "UTF-16LE",
    "utf-16be": "UTF-16BE",
}
_MOODLE_SEPARATORS = {";": "semicolon", "\t": "tab"}


def filled_sheet(
    results: ClassResults,
    roster: Roster,
    scale: Scaling,
    *,
    column_name: str | None = None,
    out_of: float | None = None,
    with_feedback: bool = True,
    lang: str = "en",
) -> Export:
    """Return a copy of the sheet in which only the grade and feedback cells are changed.

    Students are found by id, and Moodle's groups by their name. `lang` is the language of what the instructor is told.
    Feedback is in the language of the results.
    """
    export, column, words = Export(), columns.grade_column(roster, column_name), Words(lang)
    export.column = roster.headers[column]
    feedback_column = columns.feedback_column(roster) if with_feedback else None
    changes: dict[tuple[int, int], Number | str] = {}
    maxima = set()
    for row, result in _rows_to_fill(results, roster, export, words):
        old_grade = roster.sheet.cell(row, column)
        if "canvas" in roster.students[row].ids and old_grade.strip().upper() == "EX" and not result.excused:
            why = words.say("left-out.excused-in-canvas")
            export.left_out.append(LeftOut(_described(roster.students[row]), why, result.student))
            continue
        export.done.append(result)
        if result.excused:
            changes[row, column] = "EX"
            export.cells.append((FilledCell(old_grade, "EX"), FilledCell()))
            continue
        maximum = maximum_for(roster, row, column, out_of)
        maxima.add(maximum and maximum.points)
        maximum = maximum or Maximum(result.max_score, roster.sheet.usual_decimal_mark)
        changes[row, column] = grade = maximum.written(scale(result, maximum.points, maximum.decimals))
        current = text = ""
        if feedback_column is not None:
            current, is_html = roster.sheet.cell(row, feedback_column), "moodle" in roster.students[row].ids
            text = feedback.feedback_cell(current, result, Words(results.lang), is_html=is_html)
            if text != current:
                changes[row, feedback_column] = text
        export.cells.append((FilledCell(old_grade, grade.text), FilledCell(current, text)))
    if roster.is_from("canvas"):
        export.content = _for_canvas(roster, column, changes)
        export.advice.append(words.say("sheet.canvas"))
    else:
        export.content = roster.sheet.changed(changes)
        export.advice += _about_the_file(roster, roster.sheet.encoding_with(changes), words)
    export.advice += [
        words.say("sheet.out-of", points=number_text(points)) if points else words.say("sheet.unscaled")
        for points in sorted(maxima, key=lambda points: points or 0)
    ]
    if None in maxima:
        export.terminal_advice.append(words.say("sheet.unscaled-by-hand"))
    if roster.is_from("moodle"):
        if not any("moodle" in result.submission.ids for result in results.students):
            export.warning = words.say("sheet.not-from-moodle")
        export.advice.append(words.say("sheet.moodle-option"))
        zeros = [roster.students[row] for (row, _), new in changes.items() if isinstance(new, Number) and not new.value]
        if zeros:
            export.advice.append(f"{words.say('sheet.zeros')} {', '.join(map(_described, zeros))}")
    return export


def _for_canvas(roster: Roster, column: int, changes: Changes) -> bytes:
    """Return the sheet cut down to the headers, the identifying columns and the cells that were filled in.

    Canvas takes every cell that it is sent as a change, so any other cell could undo a newer grade.
    """
    rows = [*range(roster.header_row, min(roster.students)), *sorted({row for row, _ in changes})]
    return roster.sheet.part(changes, rows, sorted({*columns.canvas_identifiers(roster), column}))


def _about_the_file(roster: Roster, encoding: str, words: Words) -> Iterator[str]:
    if encoding != roster.sheet.encoding:
        yield words.say("sheet.now-utf-8")
    if roster.is_from("moodle") and encoding in _MOODLE_ENCODINGS:
        yield words.say("sheet.moodle-encoding", encoding=_MOODLE_ENCODINGS[encoding])
    if roster.is_from("moodle") and roster.sheet.delimiter in _MOODLE_SEPARATORS:
        yield words.say("sheet.moodle-separator", separator=_MOODLE_SEPARATORS[roster.sheet.delimiter])


def _rows_to_fill(results: ClassResults, roster: Roster, export: Export, words: Words) -> Iterator[tuple[int, Result]]:
    """Yield each row that can take a grade, with its result. Everyone else is added to `export.left_out`."""
    by_id = {result.student: result for result in results.students}
    people = [_as_the_lms_knows(result) for result in results.students]
    directory = Directory(people)
    groups = _groups_among(people, roster)
    found = {row: groups.get(listed.group) or directory.by_id(listed) for row, listed in roster.students.items()}
    if not any(found.values()):
        raise SheetError(
            "nobody",
            f"No student in {roster.sheet.name} fits one in the results. Is it this assignment's sheet? "
            "If so, grade with it as --roster.",
        )
    renumbered = {
        row for row, person in found.items() if person and _has_another_number(roster.students[row], person, groups)
    }
    renamed = {
        row for row, person in found.items() if person and _has_another_name(roster.students[row], person, groups)
    }
    if 2 * len(renumbered | (renamed if len(renamed) > 1 else set())) > sum(map(bool, found.values())):
        raise SheetError(
            "another-assignment",
            f"{roster.sheet.name} numbers its participants otherwise, so it is another assignment's "
            f"worksheet than that of {results.rubric!r}. Name the right folder with --results.",
        )
    claimants = defaultdict(set)
    for row, person in found.items():
        claimants[person and person.student].add(roster.students[row].student)
    for row, listed in roster.students.items():
        why: str | None
        if (person := found[row]) is None:
            export.left_out.append(LeftOut(_described(listed), words.say("left-out.unknown")))
            continue
        if row in renumbered:
            why = words.say("left-out.renumbered")
        elif len(claimants[person.student]) > 1 and listed.group not in groups:
            why = words.say("left-out.several", student=person.student)
        elif roster.is_locked(row):
            why = words.say("left-out.locked")
        else:
            why = _why_no_grade(by_id[person.student], listed, words)
        if why:
            export.left_out.append(LeftOut(_described(listed), why, person.student))
        else:
            yield row, by_id[person.student]
    unlisted = words.say("left-out.unlisted")
    export.left_out += [LeftOut(student, unlisted, student) for student in by_id if student not in claimants]


def _as_the_lms_knows(result: Result) -> Identity:
    """Return the student's identity under the name in their Moodle folder, which a roster may spell otherwise."""
    in_moodle = moodle_name(result.submission.moodle_folder)
    return Identity(result.student, in_moodle.identity.name if in_moodle else result.name, result.submission.ids)


def _has_another_name(listed: Identity, person: Identity, groups: dict[str, Identity]) -> bool:
    is_found_by_number_alone = listed.student == listed.ids.get("moodle") and "email" not in person.ids
    return listed.group not in groups and is_found_by_number_alone and have_other_names(listed, person)


def _has_another_number(listed: Identity, person: Identity, groups: dict[str, Identity]) -> bool:
    numbers = {listed.ids.get("moodle"), person.ids.get("moodle")}
    return listed.group not in groups and len(numbers - {None}) > 1


def _groups_among(people: list[Identity], roster: Roster) -> dict[str, Identity]:
    """Return the Moodle groups that are one entry in the results, by name.

    That happens when the class was graded without this sheet as its roster.
    """
    members = Directory(list(roster.students.values()))
    entries = [person for person in people if not members.by_id(person)]
    names = {listed.group for listed in roster.students.values() if listed.group}
    fitting = {name: [entry for entry in entries if is_the_group(entry, name)] for name in names}
    return {name: found[0] for name, found in fitting.items() if len(found) == 1}


def _described(listed: Identity) -> str:
    return f"{listed.student} {listed.name}".strip()


def _why_no_grade(result: Result, listed: Identity, words: Words) -> str | None:
    if not result.is_settled:
        return why_unsettled(result, words)
    if result.excused:
        return None if "canvas" in listed.ids else words.say("status-excused")
    return None if result.is_final else words.say(f"status-{result.status}")
