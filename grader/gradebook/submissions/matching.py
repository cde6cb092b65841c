"""Finds each account, and each row of a new roster, on the class list."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from grader.gradebook.store.contents import HandIn
from grader.lms.directory import Directory, is_the_group
from grader.lms.identity import Identity, id_key
from grader.lms.names import canvas_readings


def sender_of(hand_ins: Sequence[HandIn]) -> Identity:
    """Return the latest hand-in's sender.

    An id that the id pattern found in any of the hand-ins replaces the LMS's number.
    """
    found = [hand_in.sender for hand_in in hand_ins if hand_in.sender.student != hand_in.sender.own_number]
    latest = hand_ins[-1].sender
    return replace(latest, student=found[-1].student) if found and latest.own_number else latest


def reread_canvas_names(hand_ins: Iterable[HandIn], class_list: Sequence[Identity]) -> None:
    """Parse the Canvas file names of unlisted senders again, using the class list.

    A name with three numbers may have been read before there was a list to tell which of them is the user id.
    """
    directory = Directory(class_list)

    def is_listed(person: Identity) -> bool:
        return bool(directory.by_id(person) or directory.by_name_or_file(person))

    for hand_in in hand_ins:
        sender = hand_in.sender
        if sender.student != sender.ids.get("canvas") or is_listed(sender):
            continue
        readings = [one for name in hand_in.upload_names for one in canvas_readings(name) if is_listed(one.identity)]
        if readings:
            hand_in.sender, hand_in.account = readings[0].identity, readings[0].identity.student
            hand_in.upload_number = max(one.upload_number for one in readings)


def on_the_list(accounts: dict[str, list[HandIn]], class_list: Sequence[Identity]) -> dict[str, list[Identity]]:
    """Return the students that each account stands for: one, the members of a group, or none.

    The surest sign is tried for everyone before the next. Two people whom the LMS tells apart never become one.
    """
    directory = Directory(class_list)
    senders = {account: sender_of(hand_ins) for account, hand_ins in accounts.items()}
    listed_ids = {id_key(person.student) for person in class_list}
    name_counts = Counter(sender.name for sender in senders.values())
    groups = defaultdict(list)
    for person in class_list:
        groups[person.group].append(person)

    def by_id_or_name(account: str, file_names: Sequence[str] = ()) -> list[Identity]:
        sender = senders[account]
        if len(fitting := [members for group, members in groups.items() if is_the_group(sender, group)]) == 1:
            return fitting[0]
        # A name alone is not trusted when two of an LMS's students have it.
        found = directory.by_id(sender)
        if found is None:
            found = directory.by_name_or_file(
                replace(sender, name="") if name_counts[sender.name] > 1 else sender, file_names
            )
        return [found] if found else []

    def by_file_name(account: str) -> list[Identity]:
        names = [name for hand_in in accounts[account] for name in hand_in.file_names]
        return by_id_or_name(account, names) if senders[account].is_unidentified or senders[account].ids else []

    def as_before(account: str) -> list[Identity]:
        before = next((hand_in.listed_as for hand_in in accounts[account] if hand_in.listed_as), [])
        people = ((directory.same_person(person), person) for person in before)
        # Someone who left the list keeps their id, unless the list has given it to another.
        return [listed or person for listed, person in people if listed or id_key(person.student) not in listed_ids]

    # A group's work can stand beside a member's own.
    individuals = {
        account
        for account, sender in senders.items()
        if sender.ids and not any(is_the_group(sender, group) for group in groups)
    }
    matches: dict[str, list[Identity]] = {account: [] for account in accounts}
    for sign in (by_id_or_name, by_file_name, as_before):
        found = {account: people or sign(account) for account, people in matches.items()}
        claims = Counter(person.student for account in individuals for person in found[account])
        for account in [account for account, people in matches.items() if not people]:
            is_contested = account in individuals and any(claims[person.student] > 1 for person in found[account])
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
                links=person.links or known.links,
                due_dates=tuple(dict.fromkeys([*known.due_dates, *person.due_dates])),
            )
        joined.append(person)
    are_still_distinct = len({person.student for person in joined}) == len({person.student for person in roster})
    return joined if are_still_distinct else list(roster)
