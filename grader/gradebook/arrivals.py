"""Adds what a download holds to the gradebook. What is there already is recognised, and nothing is replaced."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from grader.gradebook.contents import Attempt, Book, HandIn
from grader.gradebook.decisions_file import id_key
from grader.lms.times import parse_time


def receive(book: Book, downloads: Sequence[Sequence[HandIn]]) -> list[HandIn]:
    """Returns the gradebook's hand-in for each one that came. The new ones have this run's number."""
    first_id = max(book.hand_ins, default=0) + 1
    received = [hand_in for download in downloads for hand_in in _Arrival(book).receive(download)]
    new = [book.hand_ins.pop(number) for number in list(book.hand_ins) if number >= first_id]
    for number, hand_in in enumerate(sorted(new, key=_when), first_id):
        hand_in.id = number
        book.hand_ins[number] = hand_in
    return received


def _when(hand_in: HandIn) -> tuple[str, int]:
    """So that attempts which come in one run are numbered in the LMS's order, where it gives one."""
    return (parse_time(hand_in.time) or datetime.min).isoformat(), hand_in.upload_number


class _Arrival:
    """One download. Two of its entries under one name are two people, unless an LMS says otherwise."""

    def __init__(self, book: Book) -> None:
        self._book = book
        self._claimed: set[int] = set()
        self._accounts_in_use: set[str] = set()
        self._accounts = {id_key(stored.account): stored.account for stored in book.hand_ins.values()}
        self._by_content: dict[str | None, list[HandIn]] = defaultdict(list)
        self._by_name: dict[str, list[HandIn]] = defaultdict(list)
        for stored in book.hand_ins.values():
            self._by_content[stored.attempts[0].version].append(stored)
            self._by_name[id_key(stored.sender.student)].append(stored)
        self._doubtful = {number for student in book.students if student.is_unlisted for number in student.hand_ins}

    def receive(self, download: Sequence[HandIn]) -> list[HandIn]:
        found: dict[int, HandIn] = {}
        for fits in (_is_the_same, _lay_in_the_same_place, self._was_renamed):
            for position, incoming in enumerate(download):
                known = (stored for stored in self._with_the_same_work(incoming) if fits(stored, incoming))
                if position not in found and (stored := next(known, None)):
                    found[position] = self._update(stored, incoming)
        bearers = Counter(id_key(incoming.sender.student) for incoming in download)
        for position, incoming in enumerate(download):
            if position not in found:
                found[position] = self._add(incoming, has_a_namesake=bearers[id_key(incoming.sender.student)] > 1)
        return [found[position] for position in range(len(download))]

    def _with_the_same_work(self, incoming: HandIn) -> list[HandIn]:
        versions = [attempt.version for attempt in incoming.attempts]
        candidates = [stored for version in (*versions, None) for stored in self._by_content.get(version, ())]
        return [stored for stored in candidates if stored.id not in self._claimed and _holds_the_same(stored, incoming)]

    def _was_renamed(self, stored: HandIn, incoming: HandIn) -> bool:
        """A file that named no student was renamed by the instructor, or numbered anew by a browser."""
        if stored.sender.is_unidentified and incoming.sender.is_unidentified:
            return True
        is_in_doubt = (stored.sender.is_unidentified and not stored.listed_as) or stored.id in self._doubtful
        return is_in_doubt and not stored.sender.ids and stored.origin == incoming.origin

    def _update(self, stored: HandIn, incoming: HandIn) -> HandIn:
        sender, was_imported = incoming.sender, stored.attempts[0].is_imported
        if stored.sender.late is False:  # Canvas marks all of a student's files late once their last one is.
            sender = replace(sender, late=False)
        is_the_same_name = id_key(sender.student) == id_key(stored.sender.student)
        says_less = sender.is_unidentified or (not sender.is_certain and (was_imported or stored.sender.is_certain))
        if says_less and not is_the_same_name:
            sender = stored.sender
        elif not is_the_same_name:
            stored.account, stored.listed_as = self._account_for(incoming, has_a_namesake=False), []
        if was_imported:
            if stored.attempts[0].version is None and incoming.attempts[0].refusal:
                incoming.attempts[0].version = None  # That is what its decision is bound to.
            stored.attempts, stored.origin, stored.upload_number = (
                incoming.attempts,
                incoming.origin,
                incoming.upload_number,
            )
        by_key = {attempt.key: attempt for attempt in incoming.attempts}
        for attempt in stored.attempts:
            attempt.files = by_key[attempt.key].files | attempt.files
        stored.sender, stored.place, stored.file_names = sender, incoming.place, incoming.file_names
        stored.ungraded_notebooks, stored.refused_files = incoming.ungraded_notebooks, incoming.refused_files
        self._claimed.add(stored.id)
        self._accounts_in_use.add(stored.account)
        return stored

    def _add(self, incoming: HandIn, *, has_a_namesake: bool) -> HandIn:
        incoming.account = self._account_for(incoming, has_a_namesake=has_a_namesake)
        incoming.id = max(self._book.hand_ins, default=0) + 1
        self._book.hand_ins[incoming.id] = incoming
        self._accounts_in_use.add(incoming.account)
        return incoming

    def _account_for(self, incoming: HandIn, *, has_a_namesake: bool) -> str:
        sender = incoming.sender
        if sender.is_certain:
            return self._accounts.setdefault(id_key(sender.student), sender.student)
        same_name = self._by_name.get(id_key(sender.student), [])
        if sender.is_unidentified:
            fitting = [old for old in same_name if (old.origin, old.place) == (incoming.origin, incoming.place)]
        elif has_a_namesake or len({old.account for old in same_name}) > 1:
            fitting = [old for old in same_name if old.place == incoming.place]
        else:
            fitting = same_name
        free = (old.account for old in fitting if old.account not in self._accounts_in_use)
        return next(free, None) or self._new_account(sender.student)

    def _new_account(self, name: str) -> str:
        account, number = name, 1
        while id_key(account) in self._accounts:
            number += 1
            account = f"{name}~{number}"
        self._accounts[id_key(account)] = account
        return account


def _holds_the_same(stored: HandIn, incoming: HandIn) -> bool:
    if (first := stored.attempts[0]).is_imported:
        return any(_is_the_imported_one(first, attempt) for attempt in incoming.attempts)
    times = stored.sender.submitted_at, incoming.sender.submitted_at
    is_another_time = (all(times) and times[0] != times[1]) or stored.upload_number != incoming.upload_number
    return not is_another_time and _keys(stored) == _keys(incoming)


def _is_the_imported_one(imported: Attempt, attempt: Attempt) -> bool:
    """Older results have no version for a notebook that got no score."""
    if imported.version:
        return imported.version == attempt.version
    name = imported.file.rpartition("/")[2]
    return name in attempt.file.split("/")


def _keys(hand_in: HandIn) -> set[str]:
    return {attempt.key for attempt in hand_in.attempts}


def _is_the_same(stored: HandIn, incoming: HandIn) -> bool:
    """The same name counts only where no other student shares it, or in the same place."""
    is_ambiguous = id_key(stored.account) != id_key(stored.sender.student) and not stored.sender.is_certain
    has_the_same_name = id_key(stored.sender.student) == id_key(incoming.sender.student)
    return has_the_same_name and (not is_ambiguous or stored.place == incoming.place)


def _lay_in_the_same_place(stored: HandIn, incoming: HandIn) -> bool:
    """The same file, read with another id pattern."""
    if stored.attempts[0].is_imported:
        return any(stored.attempts[0].file == attempt.file for attempt in incoming.attempts)
    return stored.place == incoming.place
