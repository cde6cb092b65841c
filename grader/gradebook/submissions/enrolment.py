"""Works out the class: which student each hand-in belongs to, and who on the list has none."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from grader.errors import Message, UsageError
from grader.gradebook.decisions.held_changes import share_of
from grader.gradebook.store.contents import Book, HandIn, Student
from grader.gradebook.submissions.matching import on_the_list, reread_canvas_names, sender_of
from grader.lms.directory import Directory, have_other_names, is_the_group, merged
from grader.lms.identity import Identity, id_key
from grader.lms.names import moodle_folder
from grader.text import one_line


def enrol(book: Book) -> None:
    """Replaces `book.students`. A student whose id changes keeps their history and what was decided."""
    reread_canvas_names(book.hand_ins.values(), book.class_list)
    accounts: dict[str, list[HandIn]] = defaultdict(list)
    for hand_in in book.hand_ins.values():
        accounts[hand_in.account].append(hand_in)
    assigned = {one.account: one.assigned_to for one in book.hand_ins.values() if one.assigned_to}
    given_away = {account: accounts.pop(account) for account in assigned}
    matches = on_the_list(accounts, book.class_list)
    listed = {id_key(person.student): Student(identity=person) for person in book.class_list}
    unlisted = []
    for account, hand_ins in accounts.items():
        people = matches[account]
        for hand_in in hand_ins:
            hand_in.listed_as = people
        sender, numbers = sender_of(hand_ins), [hand_in.id for hand_in in hand_ins]
        for person in people:
            off_the_list = Student(identity=person, is_unlisted=book.options.roster is not None)
            student = listed.setdefault(id_key(person.student), off_the_list)
            student.identity = _as_member(sender, person, student.identity)
            student.hand_ins += numbers
        if not people:
            identity = replace(sender, student=sender.student if sender.own_number else account, submitted_at=None)
            unlisted.append(Student(identity=identity, hand_ins=numbers, is_unlisted=book.options.roster is not None))
    students = [*listed.values(), *unlisted]
    _mark_shared_ids(students)
    for account, person in assigned.items():
        _give(given_away[account], person, students, book)
    students += _carry_over(students, book.students)
    for student in students:
        _number_attempts(student, book)
    book.students = sorted(students, key=lambda student: student.identity.student)


def assign(book: Book, hand_in: int, typed: str) -> None:
    """Give a hand-in, and all others of its sender, to the student with this id. An empty id takes that back.

    It takes effect at the next `enrol`. Without a roster, the id may be a new one.
    """
    if hand_in not in book.hand_ins:
        raise UsageError(Message("That hand-in is no longer in the gradebook.", "hand-in-gone"))
    known = [student.identity for student in book.students if not student.identity.is_unidentified]
    person = Directory(known).by_id(Identity(typed)) if typed else None
    if typed and person is None and book.options.roster:
        raise UsageError(Message(f"{one_line(typed)!r} is not on the roster.", "not-on-the-roster", student=typed))
    for own in (one for one in book.hand_ins.values() if one.account == book.hand_ins[hand_in].account):
        own.assigned_to, own.listed_as = (person or Identity(typed, is_certain=True)) if typed else None, []


def _give(hand_ins: Sequence[HandIn], person: Identity, students: list[Student], book: Book) -> None:
    found = Directory([student.identity for student in students]).same_person(person)
    owner = next((student for student in students if student.identity is found), None)
    if owner is None:
        students.append(owner := Student(identity=person, is_unlisted=book.options.roster is not None))
    if not owner.hand_ins:  # The LMS's own number then leads the grade back to the right row.
        owner.identity = _as_member(sender_of(hand_ins), owner.identity, owner.identity)
    if (participant := owner.identity.ids.get("moodle")) and not owner.identity.moodle_folder:
        owner.identity = replace(owner.identity, moodle_folder=moodle_folder(owner.identity.name, participant))
    owner.hand_ins += [hand_in.id for hand_in in hand_ins]


def _as_member(sender: Identity, person: Identity, so_far: Identity) -> Identity:
    """Return a student's identity, joined from the hand-in's sender and their row of the class list.

    A Moodle group's number is nobody's participant number, so each member gets feedback under their own.
    """
    if is_the_group(sender, person.group):
        participant = person.ids.get("moodle")
        return replace(person, moodle_folder=moodle_folder(person.name, participant) if participant else "")
    known = replace(
        sender,
        ids=so_far.ids | sender.ids,
        moodle_folder=sender.moodle_folder or so_far.moodle_folder,
        submitted_at=None,
    )
    return merged(known, person)


def _mark_shared_ids(students: Sequence[Student]) -> None:
    """Flag the students who share an id, and make the ids unique. The first keeps it, and others get `~2` and so on."""
    taken: set[str] = set()
    id_counts = Counter(id_key(student.identity.student.partition("~")[0]) for student in students)
    for student in students:
        name, number = student.identity.student, 1
        student.shares_its_id = id_counts[id_key(name.partition("~")[0])] > 1
        while id_key(student.identity.student) in taken:
            number += 1
            student.identity = replace(student.identity, student=f"{name}~{number}")
        taken.add(id_key(student.identity.student))


def _carry_over(students: Sequence[Student], before: Sequence[Student]) -> list[Student]:
    """Carry each history, result and confirmed grade over from the students `before` to the new `students`.

    Return the earlier students who are on no list and own no hand-in, and yet must stay because they have a grade.
    """
    staying = []
    by_id = {student.identity.student: student for student in students}
    owners = defaultdict(list)
    for student in students:
        for number in student.hand_ins:
            owners[number].append(student)
    directory = Directory([student.identity for student in students])
    # Students who handed something in come last, so that their data overwrites the others'. Of two who turn
    # out to be one, it is the one whose id stays.
    in_order = sorted(before, key=lambda student: (bool(student.hand_ins), student.identity.student in by_id))
    matches = [(old, directory.same_person(old.identity)) for old in in_order]
    continuing = {found.student for old, found in matches if found and old.hand_ins}
    for old, found in matches:
        same = by_id.get(old.identity.student)
        successors = list(
            {id(successor): successor for number in old.hand_ins for successor in owners[number]}.values()
        )
        # A group's hand-in has several owners, and a member may have changed groups.
        if found and (not successors or old.identity.group):
            successors = [by_id[found.student]]
        elif same and (
            any(successor is same for successor in successors)
            or not (successors or have_other_names(old.identity, same.identity))
        ):
            successors = [same]
        elif old.identity.group:  # The teammates of a member who is no longer listed have records of their own.
            successors = [successor for successor in successors if successor.identity.student not in continuing]
        was_taken_back = any(not owners[number] for number in old.hand_ins)
        if not (successors or same or was_taken_back) and share_of(old.confirmed):
            staying.append(old.model_copy(update={"is_unlisted": True}))
        for successor in successors:
            former = {*successor.former_ids, *old.former_ids, old.identity.student} - {successor.identity.student}
            successor.former_ids, successor.history = sorted(former), sorted({*successor.history, *old.history})
            successor.binding, successor.next_binding = old.binding or successor.binding, old.next_binding
            successor.result, successor.doubts, successor.basis = old.result, old.doubts, old.basis
            # Where two turn out to be one student, neither's grade may fall unseen.
            successor.confirmed = max(
                old.confirmed, successor.confirmed, key=lambda one: (share_of(one), bool(one.decision))
            )
            successor.attempt_numbers = dict(old.attempt_numbers)
    return staying


def _number_attempts(student: Student, book: Book) -> None:
    numbers = student.attempt_numbers
    for attempt in (attempt for hand_in in book.hand_ins_of(student) for attempt in hand_in.attempts):
        if attempt.key not in numbers:
            numbers[attempt.key] = numbers.get(attempt.imported_key) or max(numbers.values(), default=0) + 1
