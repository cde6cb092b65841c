"""`forget`: removes students with all their files, or takes back what one run brought."""

import zipfile
from collections.abc import Sequence
from pathlib import Path

from grader import output_names as names
from grader.gradebook.contents import Student
from grader.gradebook.decisions_file import remove_tables, tables_of
from grader.gradebook.removal import find_student, remove_run, remove_students
from grader.lms.report_zip import name_in_zip
from grader.pipeline.class_results import class_results
from grader.pipeline.output_folder import OutputFolder
from grader.pipeline.publishing import class_files, current_decisions, refresh, remove_reports, write_class_files
from grader.results import ClassResults
from grader.scoring.decisions import Decisions


def forget_students(folder: OutputFolder, ids: Sequence[str], by: str) -> ClassResults:
    book = folder.book
    found = [find_student(book, typed) for typed in ids]
    students = list({student.identity.student: student for student in found}.values())
    tables = _tables_of_only(students, folder)
    reports = [student.result.report for student in students if student.result and student.result.report]
    remove_students(book, students)
    folder.store.save(book)
    news = [f"Forgot {', '.join(student.identity.student for student in students)}."]
    if tables and book.options.decisions:
        news.append(f"{folder.decisions_file} is your own file, and still has their decisions.")
    elif tables:
        remove_tables(folder.decisions_file, tables)
    remove_reports(folder, reports)
    news += _clear_exports(folder.path / names.EXPORTS, students)
    results = _republished(folder, by)
    results.news = [*news, "A download or roster that still has them would bring them back.", *results.news]
    return results


def forget_run(folder: OutputFolder, run: int, by: str) -> ClassResults:
    before = len(folder.book.hand_ins)
    other_runs = remove_run(folder.book, run)
    news = [f"Took back run {run}. Hand-ins removed: {before - len(folder.book.hand_ins)}."]
    if other_runs:
        news.append(f"The rest stay, because these runs brought them too: {', '.join(map(str, other_runs))}.")
    results = _republished(folder, by)
    results.news = [*news, *results.news]
    return results


def _republished(folder: OutputFolder, by: str) -> ClassResults:
    book = folder.book
    if book.assignment and book.assignment.lacks_its_rubric:
        results = class_results(book, [], Decisions())
        folder.store.save(book)
        write_class_files(folder, results, class_files(folder, results, []))
    else:
        results = refresh(folder, by)
    folder.sweep()
    return results


def _tables_of_only(students: Sequence[Student], folder: OutputFolder) -> set[str]:
    """A group's decision stays for its other members."""
    tables = tables_of(folder.book.students, current_decisions(folder))
    theirs = {tables.pop(student.identity.student, "") for student in students}
    return theirs - {"", *tables.values()}


def _clear_exports(exports: Path, students: Sequence[Student]) -> list[str]:
    """Archives of reports are easily made again. A filled sheet is the LMS's own, so it is only pointed out."""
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
