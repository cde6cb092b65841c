"""`forget`: removes students with all their files, or takes back what one run brought."""

import contextlib
import itertools
import zipfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from grader import output_names as names
from grader.errors import GraderError, UsageError
from grader.gradebook.decisions.decisions_file import remove_tables, tables_of
from grader.gradebook.history import update_student
from grader.gradebook.standing import Standing
from grader.gradebook.store.backups import backups_of, remove_all_backups
from grader.gradebook.store.contents import Book, Student
from grader.gradebook.store.database import students_in
from grader.gradebook.submissions.removal import find_student, remove_run, remove_students
from grader.lms.report_zip import name_in_zip
from grader.pipeline.classroom.class_results import class_results
from grader.pipeline.classroom.output_folder import OutputFolder
from grader.pipeline.classroom.publishing import (
    class_files,
    current_decisions,
    decide_class,
    held_changes,
    publish,
    remove_reports,
    stale_reports,
    update_students,
    write_class_files,
    write_reports,
)
from grader.pipeline.commands.accept import require_acceptance, with_accepted
from grader.results import ClassResults
from grader.scoring.decisions import Decisions
from grader.text import one_line
from grader.words import Words


def forget_students(folder: OutputFolder, ids: Sequence[str], by: str) -> ClassResults:
    """Erase the students, their files and all backups.

    The gradebook is saved last, so a command that is stopped can be run again.
    """
    book = folder.book
    found = [_in_the_book_or_a_backup(folder, typed) for typed in ids]
    students = list({student.identity.student: student for student in found}.values())
    tables = _tables_of_only(students, folder)
    folder.store.require_sound()  # Its backups are about to go.
    remove_students(book, students)
    news = [f"Forgot {', '.join(student.identity.student for student in students)}."]
    remove_all_backups(folder.path)
    remove_reports(folder, [student.result.report for student in students if student.result and student.result.report])
    news += _clear_exports(folder.path / names.EXPORTS, students)
    folder.sweep_cache()
    if tables and book.options.decisions:
        news.append(f"{folder.decisions_file} is your own file, and still has their decisions.")
    elif tables:
        remove_tables(folder.decisions_file, tables)
    results = _written_without_saving(folder, by)
    if results.outdated_files:
        raise GraderError(
            f"Nobody is forgotten yet: {', '.join(results.outdated_files)} could not be replaced. "
            "Close that in Excel or wherever it is open, and run this command again."
        )
    folder.store.save(book, sweeps=True)
    results.news = [*news, "A download or roster that still has them would bring them back.", *results.news]
    return results


def forget_run(folder: OutputFolder, run: int, confirm: Callable[[str], bool], by: str) -> ClassResults:
    """Erase what one run brought. If a decided or exported grade would fall or go, `confirm` is asked first."""
    book, words = folder.book, Words(folder.book.options.lang)
    assert book.assignment
    for standing in _decided(folder)[1]:  # What was typed since the last command is about the class as it is now.
        update_student(standing, by)
    before, hand_ins = book.students, len(book.hand_ins)
    other_runs = remove_run(book, run)
    news = [f"Took back run {run}. Hand-ins removed: {hand_ins - len(book.hand_ins)}."]
    if other_runs:
        news.append(f"The rest stay, because these runs brought them too: {', '.join(map(str, other_runs))}.")
    decisions, standings = _decided(folder)
    lowered = [one.result for one in standings if one.result.unaccepted and not _was_held(one.student)]
    changes = [*held_changes(lowered, words), *_grades_that_go(before, book, words)]
    if changes:
        require_acceptance(changes, confirm, words)
    if book.assignment.lacks_its_rubric:
        results = _written_without_saving(folder, by)
        folder.store.save(book, sweeps=True)
    else:
        standings = with_accepted(standings, {result.student: result.unaccepted for result in lowered})
        results = publish(folder, standings, decisions, by, sweeps=True)
    folder.sweep_cache()
    if queued := [result.student for result in results.students if result.is_in_the_queue]:
        news.append(one_line(f"{words.say('queue')} ({len(queued)}): {', '.join(queued)}"))
    results.news = [*news, *results.news]
    return results


def _in_the_book_or_a_backup(folder: OutputFolder, typed: str) -> Student:
    """Find a student in the book or its backups, which still hold a student whose run was taken back."""
    in_backups = (students_in(backup) for backup in reversed(backups_of(folder.path, names.GRADEBOOK)))
    for students in itertools.chain([folder.book.students], in_backups):
        with contextlib.suppress(UsageError):
            return find_student(Book(students=students), typed)
    # No other id is suggested: this command erases.
    raise UsageError(f"{one_line(typed)!r} is not a student in this gradebook or its backups.")


def _was_held(student: Student) -> bool:
    return bool(student.result and student.result.unaccepted)


def _grades_that_go(before: Sequence[Student], book: Book, words: Words) -> Iterator[str]:
    staying = {name for student in book.students for name in (student.identity.student, *student.former_ids)}
    for student in before:
        if (grade := student.confirmed.grade) and grade.score and student.identity.student not in staying:
            yield f"  {one_line(student.identity.student)}: {words.grade(grade)} → {words.say('accept.gone')}"


def _decided(folder: OutputFolder) -> tuple[Decisions, list[Standing]]:
    """Return the current decisions and standings. Both are empty for an imported folder that lacks its rubric."""
    if folder.book.assignment and folder.book.assignment.lacks_its_rubric:
        return Decisions(), []
    decisions = current_decisions(folder)
    return decisions, decide_class(folder, decisions)


def _written_without_saving(folder: OutputFolder, by: str) -> ClassResults:
    decisions, standings = _decided(folder)
    news = update_students(folder, standings, by)
    results = class_results(folder.book, standings, decisions).with_reports_in(folder.path)
    results.news = news
    write_class_files(folder, results, class_files(folder, results, standings))
    write_reports(folder, stale_reports(folder, standings))
    return results


def _tables_of_only(students: Sequence[Student], folder: OutputFolder) -> set[str]:
    """Return the decision tables that only these students use. A group's stays for its other members."""
    tables = tables_of([*folder.book.students, *students], current_decisions(folder))
    theirs = {tables.pop(student.identity.student, "") for student in students}
    return theirs - {"", *tables.values()}


def _clear_exports(exports: Path, students: Sequence[Student]) -> list[str]:
    """Delete exported archives that hold these students' reports, and return messages for the instructor.

    Archives are easily made again. A filled sheet is the LMS's own, so it is only pointed out.
    """
    results = [student.result for student in students if student.result and student.result.report]
    theirs = {name_in_zip(result, for_moodle=for_moodle) for result in results for for_moodle in (False, True)}
    news = []
    for path in sorted(exports.glob("*")):
        if path.suffix != ".zip" or not zipfile.is_zipfile(path):
            news.append(f"{path} was left as it is, and may name them.")
            continue
        with zipfile.ZipFile(path) as archive:
            holds_their_report = not theirs.isdisjoint(archive.namelist())
        if holds_their_report:
            path.unlink()
            news.append(f"Removed {path}, which held their report. Export it again.")
    return news
