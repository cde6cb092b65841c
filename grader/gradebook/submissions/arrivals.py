"""Adds what a download holds to the gradebook. What is there already is recognised, and nothing is replaced."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime

from grader.gradebook.store.contents import Attempt, Book, HandIn
from grader.gradebook.submissions.accounts import Accounts
from grader.gradebook.submissions.namesakes import could_recur, looks_like_another_section, namesakes_among
from grader.lms.directory import are_strangers
from grader.lms.identity import id_key
from grader.lms.times import parse_time


def receive(book: Book, downloads: Sequence[Sequence[HandIn]]) -> None:
    first_id = max(book.hand_ins, default=0) + 1
    earlier, namesakes = list(book.hand_ins.values()), namesakes_among(downloads)
    for download in downloads:
        if looks_like_another_section(download, earlier):
            for incoming in download:
                incoming.may_be_someone_elses = could_recur(incoming.sender)
        _receive_download(book, download, namesakes)
    new = [book.hand_ins.pop(number) for number in list(book.hand_ins) if number >= first_id]
    for number, hand_in in enumerate(sorted(new, key=_when), first_id):
        hand_in.id = number
        book.hand_ins[number] = hand_in


def _when(hand_in: HandIn) -> tuple[str, int]:
    """So that attempts which come in one run are numbered in the LMS's order, where it gives one."""
    return (parse_time(hand_in.time) or datetime.min).isoformat(), hand_in.upload_number


def _receive_download(book: Book, download: Sequence[HandIn], in_other_downloads: Collection[str]) -> None:
    accounts, known = Accounts(book.hand_ins.values()), _recognised(book, download)
    for position, stored in known.items():
        _update(stored, download[position], accounts)
    bearers = Counter(id_key(incoming.sender.student) for incoming in download)
    for incoming in (incoming for position, incoming in enumerate(download) if position not in known):
        name = id_key(incoming.sender.student)
        incoming.account = accounts.account_for(
            incoming, has_a_namesake=bearers[name] > 1, has_one_elsewhere=name in in_other_downloads
        )
        _tell_versions_apart(incoming, [old for old in book.hand_ins.values() if old.account == incoming.account])
        incoming.id = max(book.hand_ins, default=0) + 1
        book.hand_ins[incoming.id] = incoming


def _recognised(book: Book, download: Sequence[HandIn]) -> dict[int, HandIn]:
    """By position in the download, the stored hand-in with the same work from the same person.

    Classmates' work can be identical, so the surest sign of the person is tried for everyone before the next.
    """
    by_content: dict[str | None, list[HandIn]] = defaultdict(list)
    for stored in reversed(book.hand_ins.values()):
        first = stored.attempts[0]
        by_content[first.version if first.is_imported else first.key].append(stored)
    known: dict[int, HandIn] = {}
    taken = set()
    for is_from_the_same_person in (_has_the_same_name, _lay_in_the_same_place, _was_renamed):
        for position, incoming in enumerate(download):
            keys = [None, *(key for attempt in incoming.attempts for key in (attempt.key, attempt.version))]
            for stored in (stored for key in keys for stored in by_content.get(key, ())):
                is_free = position not in known and stored.id not in taken
                if is_free and _holds_the_same(stored, incoming) and is_from_the_same_person(stored, incoming):
                    known[position] = stored
                    taken.add(stored.id)
    return known


def _update(stored: HandIn, incoming: HandIn, accounts: Accounts) -> None:
    """Takes over what the new download says, where that is not less than was known."""
    sender, was_imported = incoming.sender, stored.attempts[0].is_imported
    if stored.sender.late is False:  # Canvas marks all of a student's files late once their last one is.
        sender = replace(sender, late=False)
    if id_key(sender.student) != id_key(stored.sender.student):
        if sender.is_unidentified or (not sender.is_certain and (was_imported or stored.sender.is_certain)):
            sender = stored.sender
        else:
            stored.account, stored.listed_as = accounts.account_for(incoming), []
    accounts.mark_as_present(stored.account)
    if was_imported:
        _give_it_its_notebook(stored, incoming)
    by_key = {attempt.key: attempt for attempt in incoming.attempts}
    for attempt in stored.attempts:
        _add_files(attempt, by_key[attempt.key].files, incoming.run)
    stored.sender, stored.place, stored.file_names = sender, incoming.place, incoming.file_names
    stored.upload_names = sorted({*stored.upload_names, *incoming.upload_names})
    stored.ungraded_notebooks, stored.refused_files = incoming.ungraded_notebooks, incoming.refused_files
    stored.origin, stored.brought_by = incoming.origin, sorted({*stored.brought_by, incoming.run})


def _add_files(attempt: Attempt, files: dict[str, str], run: int) -> None:
    """A file that changed beside the same notebook, such as the text with its share link, is kept as well."""
    for name, digest in files.items():
        versions = [later for path, later in attempt.later_files.items() if path.partition("/")[2] == name]
        if digest != [attempt.files.setdefault(name, digest), *versions][-1]:
            attempt.later_files[f"run-{run}/{name}"] = digest


def _give_it_its_notebook(stored: HandIn, incoming: HandIn) -> None:
    imported = stored.attempts[0]
    real = next(attempt for attempt in incoming.attempts if _is_the_imported_one(imported, attempt))
    real.imported_key = imported.key
    if real.refusal:
        real.version = imported.version  # That is what its decision is bound to.
    stored.attempts, stored.upload_number = incoming.attempts, incoming.upload_number


def _tell_versions_apart(incoming: HandIn, earlier: Sequence[HandIn]) -> None:
    """A version names a notebook's cells. The same cells with other files beside them need a version of their own."""
    known = {attempt.key: attempt.version for hand_in in earlier for attempt in hand_in.attempts}
    for attempt in incoming.attempts:
        if attempt.key in known:
            attempt.version = known[attempt.key]
        elif attempt.version in known.values():
            attempt.version = attempt.key[:12]


def _holds_the_same(stored: HandIn, incoming: HandIn) -> bool:
    if (first := stored.attempts[0]).is_imported:
        return any(_is_the_imported_one(first, attempt) for attempt in incoming.attempts)
    times = stored.sender.submitted_at, incoming.sender.submitted_at
    is_another_time = (all(times) and times[0] != times[1]) or stored.upload_number != incoming.upload_number
    return not is_another_time and _keys(stored) == _keys(incoming)


def _is_the_imported_one(imported: Attempt, attempt: Attempt) -> bool:
    """Older results have no version for a notebook that got no score, so its name must do."""
    if imported.version:
        return imported.version == attempt.version
    has_the_name = imported.file.rpartition("/")[2] in attempt.file.split("/")
    return has_the_name and (attempt.refusal is not None or imported.refusal is None)


def _keys(hand_in: HandIn) -> set[str]:
    return {attempt.key for attempt in hand_in.attempts}


def _has_the_same_name(stored: HandIn, incoming: HandIn) -> bool:
    """The same name counts only where no other student shares it, or in the same place."""
    is_ambiguous = id_key(stored.account) != id_key(stored.sender.student) and not stored.sender.is_certain
    is_the_same = id_key(stored.sender.student) == id_key(incoming.sender.student)
    is_the_same &= not are_strangers(stored.sender, incoming.sender)
    return is_the_same and (not is_ambiguous or stored.place == incoming.place)


def _lay_in_the_same_place(stored: HandIn, incoming: HandIn) -> bool:
    """The same file, read with another id pattern."""
    if stored.attempts[0].is_imported:
        return any(stored.attempts[0].file == attempt.file for attempt in incoming.attempts)
    return stored.place == incoming.place


def _was_renamed(stored: HandIn, incoming: HandIn) -> bool:
    """A file that named no student was numbered anew by a browser, or renamed by the instructor where it lay."""
    if not stored.sender.is_unidentified:
        return False
    return incoming.sender.is_unidentified or (not stored.listed_as and stored.origin == incoming.origin)
