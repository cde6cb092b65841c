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
    for number, hand_in in enumerate(sorted(new, key=_lms_order), first_id):
        hand_in.id = number
        book.hand_ins[number] = hand_in


def _lms_order(hand_in: HandIn) -> tuple[str, int]:
    """Return a key that sorts the hand-ins of one run in the LMS's order, where the LMS gives one."""
    return (parse_time(hand_in.time) or datetime.min).isoformat(), hand_in.upload_number


def _receive_download(book: Book, download: Sequence[HandIn], in_other_downloads: Collection[str]) -> None:
    accounts, known = Accounts(book.hand_ins.values()), _recognised(book, download)
    for position, stored in known.items():
        _update(stored, download[position], accounts)
    name_counts = Counter(id_key(incoming.sender.student) for incoming in download)
    for incoming in (incoming for position, incoming in enumerate(download) if position not in known):
        name = id_key(incoming.sender.student)
        incoming.account = accounts.account_for(
            incoming, has_a_namesake=name_counts[name] > 1, has_one_elsewhere=name in in_other_downloads
        )
        _tell_versions_apart(incoming, [old for old in book.hand_ins.values() if old.account == incoming.account])
        incoming.id = max(book.hand_ins, default=0) + 1
        book.hand_ins[incoming.id] = incoming


def _recognised(book: Book, download: Sequence[HandIn]) -> dict[int, HandIn]:
    """Return the stored hand-ins that this download repeats, by their position in it.

    A repeat is the same work from the same person. Classmates' work can be identical, so the surest sign of the person
    is tried for everyone before the next.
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
    """Update a stored hand-in from a download that repeats it, without losing what was known."""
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
        _attach_notebook(stored, incoming)
    by_key = {attempt.key: attempt for attempt in incoming.attempts}
    for attempt in stored.attempts:
        _add_files(attempt, by_key[attempt.key].files, incoming.run)
    stored.sender, stored.place, stored.file_names = sender, incoming.place, incoming.file_names
    stored.upload_names = sorted({*stored.upload_names, *incoming.upload_names})
    stored.ungraded_notebooks, stored.refused_files = incoming.ungraded_notebooks, incoming.refused_files
    stored.origin, stored.brought_by = incoming.origin, sorted({*stored.brought_by, incoming.run})


def _add_files(attempt: Attempt, files: dict[str, str], run: int) -> None:
    """Add new files to an attempt.

    A file that changed beside the same notebook, such as the text with its share link, goes into `later_files`.
    """
    for name, digest in files.items():
        versions = [later for path, later in attempt.later_files.items() if path.partition("/")[2] == name]
        if digest != [attempt.files.setdefault(name, digest), *versions][-1]:
            attempt.later_files[f"run-{run}/{name}"] = digest


def _attach_notebook(stored: HandIn, incoming: HandIn) -> None:
    imported = stored.attempts[0]
    real = next(attempt for attempt in incoming.attempts if _is_the_imported_one(imported, attempt))
    real.imported_key = imported.key
    if real.refusal:
        real.version = imported.version  # That is what its decision is bound to.
    stored.attempts, stored.upload_number = incoming.attempts, incoming.upload_number


def _tell_versions_apart(incoming: HandIn, earlier: Sequence[HandIn]) -> None:
    """Give a new version to an attempt that has an earlier one's cells but other files beside them."""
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
    """Return whether `attempt` is the notebook behind an imported result.

    Older results have no version for a notebook that got no score, so its file name is compared instead.
    """
    if imported.version:
        return imported.version == attempt.version
    has_the_name = imported.file.rpartition("/")[2] in attempt.file.split("/")
    return has_the_name and (attempt.refusal is not None or imported.refusal is None)


def _keys(hand_in: HandIn) -> set[str]:
    return {attempt.key for attempt in hand_in.attempts}


def _has_the_same_name(stored: HandIn, incoming: HandIn) -> bool:
    """Return whether both senders have the same name. A name that students share counts only at the same path."""
    is_ambiguous = id_key(stored.account) != id_key(stored.sender.student) and not stored.sender.is_certain
    is_the_same = id_key(stored.sender.student) == id_key(incoming.sender.student)
    is_the_same &= not are_strangers(stored.sender, incoming.sender)
    return is_the_same and (not is_ambiguous or stored.place == incoming.place)


def _lay_in_the_same_place(stored: HandIn, incoming: HandIn) -> bool:
    """Return whether both came from the same path, as one file does when it is read with another id pattern."""
    if stored.attempts[0].is_imported:
        return any(stored.attempts[0].file == attempt.file for attempt in incoming.attempts)
    return stored.place == incoming.place


def _was_renamed(stored: HandIn, incoming: HandIn) -> bool:
    """Return whether a file that named no student may have come again under another name.

    A browser may have numbered it anew, or the instructor may have renamed it in the same download.
    """
    if not stored.sender.is_unidentified:
        return False
    return incoming.sender.is_unidentified or (not stored.listed_as and stored.origin == incoming.origin)
