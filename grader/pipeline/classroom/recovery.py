"""Finds the decisions file that belongs to a gradebook, puts it back if it is lost, and backs both up."""

import contextlib
from pathlib import Path

from grader import output_names as names
from grader.errors import UsageError
from grader.gradebook.decisions.decisions_file import decisions_by_student, parse_decisions, unused_tables
from grader.gradebook.decisions.decisions_writing import as_new_file
from grader.gradebook.history import were_applied
from grader.gradebook.store.backups import backups_of, described, newest_backup, next_backup, remove_old_backups
from grader.pipeline.classroom.output_folder import OutputFolder
from grader.scoring.decisions import Decision, Decisions, Everyone
from grader.text import decoded
from grader.toml_files import read_bytes


def follow_a_move(folder: OutputFolder) -> None:
    """Find the remembered decisions file again after the output folder has moved.

    The folder may now lie beside another class's file of the same name, so that file must match the stored results.
    """
    options = folder.book.options
    if (location := options.decisions) is None or folder.book.assignment is None:
        return
    beside, as_before = folder.moved_along(location), Path(location.absolute)
    if beside == as_before or beside.is_relative_to(folder.path.resolve()) or not beside.exists():
        return
    fitting = {
        path: one
        for path in (beside, as_before)
        if (one := _decisions_in(path, folder)) and _match_the_results(one, folder)
    }
    if beside not in fitting:  # It may be another class's, or an edited copy of this one's.
        raise UsageError(
            f"{folder.path} has moved, and {beside} does not hold the decisions that it was last graded with. "
            f"That was {as_before}. Name the right file: grader grade --out {folder.path} --decisions FILE"
        )
    own = min(fitting, key=lambda path: len(unused_tables(folder.book.students, fitting[path])))
    options.decisions = folder.location_of(own)


def decisions_content(folder: OutputFolder) -> bytes | None:
    """Return the decisions file's bytes, or None if it is blank or the folder's own file is gone.

    `last_decisions` then stands in for it.
    """
    path = folder.decisions_file
    if not path.exists() and not folder.book.options.decisions:
        return None
    if not path.exists() and (backup := newest_backup(folder.path, names.DECISIONS)):
        raise UsageError(
            f"{path} is gone. Copy {described(backup)} to that name, or name its new place with --decisions."
        )
    content = read_bytes(path)
    return content if decoded(content)[0].strip() else None


def last_decisions(folder: OutputFolder) -> bytes | None:
    """Return the last known decisions as a file's content, or None if there were none.

    The newest backup is used if it matches the results, since it keeps all that was typed. Otherwise the content is
    rebuilt from the gradebook.
    """
    backup = newest_backup(folder.path, names.DECISIONS)
    if backup and (decisions := _decisions_in(backup, folder)) and _match_the_results(decisions, folder):
        return backup.read_bytes() if decisions != Decisions() else None
    decisions = _as_the_gradebook_knows(folder)
    return as_new_file(decisions).encode() if decisions != Decisions() else None


def backup_with_lost_decisions(folder: OutputFolder) -> Path | None:
    lost = [student for student in folder.book.students if student.confirmed.is_decision_lost]
    for backup in reversed(backups_of(folder.path, names.DECISIONS) if lost else []):
        own = decisions_by_student(folder.book.students, _decisions_in(backup, folder) or Decisions())
        if all(own.get(one.identity.student, Decision()).as_json() == one.confirmed.decision for one in lost):
            return backup
    return None


def back_up(folder: OutputFolder) -> None:
    """Back up the gradebook and the decisions file, each if it differs from its last backup.

    Call it only with the folder's lock, and once the book is saved.
    """
    newest = newest_backup(folder.path, names.GRADEBOOK)
    if newest is None or not folder.store.holds_the_same_as(newest):
        folder.store.copy_to(next_backup(folder.path, names.GRADEBOOK), folder.mode)
    if (decisions := _decisions_in(folder.decisions_file, folder)) and _match_the_results(decisions, folder):
        content = folder.decisions_file.read_bytes()
        if folder.book.options.decisions and unused_tables(folder.book.students, decisions):
            # A file elsewhere keeps the tables of forgotten students, and those must not come back into the folder.
            known = _as_the_gradebook_knows(folder).model_copy(update={"saved_comments": decisions.saved_comments})
            content = as_new_file(known).encode()
        newest = newest_backup(folder.path, names.DECISIONS)
        if newest is None or newest.read_bytes() != content:
            folder.write(next_backup(folder.path, names.DECISIONS), content)
    remove_old_backups(folder.path)


def _decisions_in(path: Path, folder: OutputFolder) -> Decisions | None:
    assert folder.book.assignment
    with contextlib.suppress(UsageError):
        return parse_decisions(read_bytes(path), path, folder.book.assignment.most_points)
    return None


def _match_the_results(decisions: Decisions, folder: OutputFolder) -> bool:
    with contextlib.suppress(UsageError):
        return were_applied(decisions, folder.book)
    return False


def _as_the_gradebook_knows(folder: OutputFolder) -> Decisions:
    students = folder.book.students
    last = max((number for student in students for number in student.history[-1:]), default=None)
    everyone = folder.book.everyone
    if everyone is None:  # A gradebook from before this was kept has the points in each entry of the history.
        everyone = {"points": folder.store.change(last).everyones_points if last else {}}
    return Decisions(
        everyone=Everyone.model_validate(everyone),
        students={
            student.identity.student: Decision.from_json(student.confirmed.decision)
            for student in students
            if student.confirmed.decision
        },
    )
