"""A roster that serves a whole course, even if it is the LMS's sheet for one assignment."""

from grader.errors import Message, UsageError
from grader.lms.identity import Identity
from grader.lms.roster import Roster


def lasting_identities(roster: Roster) -> list[Identity]:
    """Return its students without what belongs to one assignment: times, links, groups and Moodle's numbers."""
    people = []
    for person in roster.students.values():
        ids = {kind: value for kind, value in person.ids.items() if kind != "moodle"}
        is_a_participant_number = person.student == person.ids.get("moodle")
        student = ids.get("login") or ids.get("email") if is_a_participant_number else person.student
        if not student:
            text = f"{roster.sheet.name} has only Moodle's participant numbers, which differ in each assignment."
            raise UsageError(Message(text, "roster-without-ids", file=roster.sheet.name))
        people.append(Identity(student, person.name, ids, is_certain=True))
    return people
