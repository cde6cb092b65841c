"""Works out the class: which student each hand-in belongs to, and who on the list has none."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from grader.gradebook.contents import Book, HandIn, Student
from grader.gradebook.decisions_file import id_key
from grader.lms.directory import Directory, is_the_group, merged
from grader.lms.identity import Identity
from grader.lms.names import moodle_folder


def enrol(book: Book) -> None:
    """Replaces `book.students`. A student whose id changes keeps their history and what was decided."""
    accounts: dict[str, list[HandIn]] = defaultdict(list)
    for hand_in in book.hand_ins.values():
        accounts[hand_in.account].append(hand_in)
    matches = _on_the_list(accounts, book.class_list)
    listed = {id_key(person.student): Student(identity=person) for person in book.class_list}
    unlisted = []
    for account, hand_ins in accounts.items():
        people = matches[account]
        for hand_in in hand_ins:
            hand_in.listed_as = people
        sender, numbers = hand_ins[-1].sender, [hand_in.id for hand_in in hand_ins]
        for person in people:
            off_the_list = Student(identity=person, is_unlisted=book.options.roster is not None)
            student = listed.setdefault(id_key(person.student), off_the_list)
            student.identity = _as_member(sender, person, student.identity)
            student.hand_ins += numbers
        if not people:
            identity = replace(sender, student=account, submitted_at=None)
            unlisted.append(Student(identity=identity, hand_ins=numbers, is_unlisted=book.options.roster is not None))
    students = [*listed.values(), *unlisted]
    _mark_shared_ids(students)
    _inherit(students, book.students)
    for student in students:
        _number_attempts(student, book)
    book.students = sorted(students, key=lambda student: student.identity.student)


def _on_the_list(accounts: dict[str, list[HandIn]], class_list: Sequence[Identity]) -> dict[str, list[Identity]]:
    """Whom each account stands for: one student, the members of a group, or nobody.

    The surest sign is tried for everyone before the next. Two people whom the LMS tells apart never become one.
    """
    directory = Directory(class_list)
    senders = {account: hand_ins[-1].sender for account, hand_ins in accounts.items()}
    bearers = Counter(sender.name for sender in senders.values())
    groups = defaultdict(list)
    for person in class_list:
        groups[person.group].append(person)

    def by_id_or_name(account: str, file_names: Sequence[str] = ()) -> list[Identity]:
        sender = senders[account]
        if len(fitting := [members for group, members in groups.items() if is_the_group(sender, group)]) == 1:
            return fitting[0]
        # A name alone is not trusted when two of an LMS's students bear it.
        found = directory.by_id(sender)
        if found is None:
            found = directory.by_name_or_file(
                replace(sender, name="") if bearers[sender.name] > 1 else sender, file_names
            )
        return [found] if found else []

    def by_file_name(account: str) -> list[Identity]:
        names = [name for hand_in in accounts[account] for name in hand_in.file_names]
        return by_id_or_name(account, names) if senders[account].is_unidentified or senders[account].ids else []

    def as_before(account: str) -> list[Identity]:
        before = next((hand_in.listed_as for hand_in in accounts[account] if hand_in.listed_as), [])
        return [directory.same_person(person) or person for person in before]

    matches: dict[str, list[Identity]] = {account: [] for account in accounts}
    for sign in (by_id_or_name, by_file_name, as_before):
        found = matches | {account: sign(account) for account, people in matches.items() if not people}
        claims = Counter(
            person.student for account, people in found.items() if senders[account].ids for person in people
        )
        for account in (account for account, people in matches.items() if not people):
            is_contested = senders[account].ids and any(claims[person.student] > 1 for person in found[account])
            matches[account] = [] if is_contested else found[account]
    return matches


def with_what_was_known(roster: Sequence[Identity], earlier: Sequence[Identity]) -> list[Identity]:
    """A new roster, joined with what the last one said of the same people.

    A class list knows nothing of groups or extensions, and a worksheet may have no id but the participant number.
    """
    directory, joined = Directory(earlier), []
    for person in roster:
        if known := directory.same_person(person):
            has_only_a_number = person.student == person.own_number and known.student != known.own_number
            person = replace(
                person,
                student=known.student if has_only_a_number else person.student,
                ids=known.ids | person.ids,
                group=person.group or known.group,
                due_dates=tuple(dict.fromkeys([*known.due_dates, *person.due_dates])),
            )
        joined.append(person)
    are_still_distinct = len({person.student for person in joined}) == len({person.student for person in roster})
    return joined if are_still_distinct else list(roster)


def _as_member(sender: Identity, person: Identity, so_far: Identity) -> Identity:
    """A group's number is nobody's participant number, so each member gets feedback under their own."""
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
    """The first to bear an id keeps it. Any other gets a number after it."""
    taken: set[str] = set()
    bearers = Counter(id_key(student.identity.student.partition("~")[0]) for student in students)
    for student in students:
        name, number = student.identity.student, 1
        student.shares_its_id = bearers[id_key(name.partition("~")[0])] > 1
        while id_key(student.identity.student) in taken:
            number += 1
            student.identity = replace(student.identity, student=f"{name}~{number}")
        taken.add(id_key(student.identity.student))


def _inherit(students: Sequence[Student], before: Sequence[Student]) -> None:
    by_id = {student.identity.student: student for student in students}
    owners = defaultdict(list)
    for student in students:
        for number in student.hand_ins:
            owners[number].append(student)
    directory = Directory([student.identity for student in students])
    # Whoever handed something in comes last, and so has the last word.
    for old in sorted(before, key=lambda student: bool(student.hand_ins)):
        same = by_id.get(old.identity.student)
        heirs = list({id(heir): heir for number in old.hand_ins for heir in owners[number]}.values())
        if not heirs and (found := directory.same_person(old.identity)):
            heirs = [by_id[found.student]]
        elif same and (not heirs or any(heir is same for heir in heirs)):
            heirs = [same]
        for heir in heirs:
            former = {*heir.former_ids, *old.former_ids, old.identity.student} - {heir.identity.student}
            heir.former_ids, heir.history = sorted(former), sorted({*heir.history, *old.history})
            heir.binding = old.binding or heir.binding
            heir.result, heir.doubts, heir.basis = old.result, old.doubts, old.basis
            heir.attempt_numbers = dict(old.attempt_numbers)


def _number_attempts(student: Student, book: Book) -> None:
    numbers = student.attempt_numbers
    for attempt in (attempt for hand_in in book.hand_ins_of(student) for attempt in hand_in.attempts):
        if attempt.key not in numbers:
            numbers[attempt.key] = numbers.get(attempt.imported_key) or max(numbers.values(), default=0) + 1
