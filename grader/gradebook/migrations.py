"""Brings a gradebook of an earlier format up to the current one."""

from grader.gradebook.confirming import with_grade
from grader.gradebook.contents import Book, Confirmed, Student
from grader.gradebook.store import Store


def upgrade_from_format_1(book: Book, store: Store) -> None:
    """It lasts once the book is saved."""
    for student in book.students:
        decision = store.change(student.history[-1]).decision if student.history else {}
        student.confirmed = confirmed_as_stored(student).model_copy(update={"decision": decision})


def confirmed_as_stored(student: Student) -> Confirmed:
    """Earlier releases kept no record of exports, so any grade that they would have exported may have been."""
    if (result := student.result) is None:
        return Confirmed()
    confirmed = Confirmed(binding=student.binding, attempts=[attempt.number for attempt in result.attempts])
    return with_grade(confirmed, result, is_exported=True) if student.binding or not result.pending else confirmed
