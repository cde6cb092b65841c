"""Brings a gradebook of an earlier format up to the current one."""

from grader.gradebook.decisions.held_changes import with_grade
from grader.gradebook.store.contents import Book, Confirmed, Student
from grader.gradebook.store.database import Store


def upgrade_from_format_1(book: Book, store: Store) -> None:
    """Work out each student's `confirmed`, which format 1 lacks. This lasts only once the book is saved."""
    for student in book.students:
        student.confirmed = confirmed_as_stored(student)
        for change in map(store.change, student.history):
            if change.decision != student.confirmed.decision:
                student.confirmed.decision = change.decision
                student.confirmed.attempts = [attempt.number for attempt in change.result.attempts]


def count_as_exported(book: Book) -> None:
    """Mark every final grade as exported, for an earlier release's folder that still holds an export."""
    for student in book.students:
        if student.result and student.result.is_final:
            student.confirmed.exported = student.result.grade


def confirmed_as_stored(student: Student) -> Confirmed:
    """Return the `Confirmed` for a student whom an earlier release stored.

    Those releases kept no record of exports, so every grade that they would have exported is protected.
    """
    if (result := student.result) is None:
        return Confirmed()
    confirmed = Confirmed(binding=student.binding, attempts=[attempt.number for attempt in result.attempts])
    return with_grade(confirmed, result) if student.binding or not result.pending else confirmed
