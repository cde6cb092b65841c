"""Takes students, or all that one run brought, out of the book. Saving it with a sweep erases their files."""

from collections.abc import Collection

from grader.errors import UsageError
from grader.gradebook.store.contents import Book, Student
from grader.gradebook.submissions.enrolment import enrol
from grader.lms.identity import id_key
from grader.text import one_line
from grader.toml_files import one_of


def find_student(book: Book, typed: str) -> Student:
    """Return the student with this id, or else with this former id. Raise UsageError if there is none."""
    by_id = {id_key(former): student for student in book.students for former in student.former_ids}
    by_id |= {id_key(student.identity.student): student for student in book.students}
    if id_key(typed) not in by_id:
        ids = [student.identity.student for student in book.students]
        try:
            one_of(typed, ids, "a student in this gradebook")
        except ValueError as error:
            raise UsageError(one_line(str(error).partition("; choose from")[0])) from None
    return by_id[id_key(typed)]


def remove_students(book: Book, students: Collection[Student]) -> None:
    """Remove the students and their hand-ins from the book. A group's hand-in stays for its other members."""
    gone = {student.identity.student for student in students}
    book.students = [student for student in book.students if student.identity.student not in gone]
    kept = {number for student in book.students for number in student.hand_ins}
    book.hand_ins = {number: hand_in for number, hand_in in book.hand_ins.items() if number in kept}
    for hand_in in book.hand_ins.values():
        hand_in.listed_as = [person for person in hand_in.listed_as if person.student not in gone]
        if hand_in.assigned_to and hand_in.assigned_to.student in gone:
            hand_in.assigned_to = None
    all_ids = {name for student in students for name in (*student.former_ids, *student.identity.ids.values())} | gone
    all_ids -= {student.identity.student for student in book.students}
    book.listed, book.earlier_lists = [person for person in book.listed if person.student not in all_ids], None
    if roster := book.options.roster:
        roster.people = [person for person in roster.people if person.student not in all_ids]
    book.imported_copy_hints = [hint for hint in book.imported_copy_hints if gone.isdisjoint(hint.students)]
    book.ignored_files = [path for path in book.ignored_files if not any(name in path for name in all_ids)]


def remove_run(book: Book, run: int) -> list[int]:
    """Remove what one run brought. A hand-in that other runs brought too stays, and those runs are returned."""
    brought = [hand_in for hand_in in book.hand_ins.values() if run in hand_in.brought_by]
    lists = book.earlier_lists if book.earlier_lists and book.earlier_lists.run == run else None
    if not brought and not lists:
        raise UsageError(
            f"Run {run} brought nothing that is in the gradebook. `grader history` shows each attempt's runs."
        )
    for hand_in in brought:
        hand_in.brought_by.remove(run)
        if not hand_in.brought_by:
            del book.hand_ins[hand_in.id]
    if lists:
        book.options.roster, book.listed, book.earlier_lists = lists.roster, lists.listed, None
    if lists and not book.class_list:  # Nobody keeps an id that only that run's list gave them.
        for hand_in in book.hand_ins.values():
            hand_in.listed_as = []
    enrol(book)
    return sorted({other for hand_in in brought for other in hand_in.brought_by})
