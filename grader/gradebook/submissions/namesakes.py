"""Whether one name in two downloads is one student, where neither an LMS nor a student number says so."""

import itertools
import re
from collections.abc import Sequence
from pathlib import PurePath

from grader.gradebook.store.contents import HandIn
from grader.lms.identity import Identity, id_key
from grader.lms.names import LATE_WORK
from grader.text import plain

_COULD_RECUR = re.compile(r"\D+|\d{1,3}")
"""Matches ids that two sections could share: a family name, or a number in the class."""
_FEWEST_IN_A_SECTION = 2


def namesakes_among(downloads: Sequence[Sequence[HandIn]]) -> set[str]:
    """The names that two downloads of one run share, where those look like two sections."""
    names: set[str] = set()
    for one, other in itertools.combinations([download for download in downloads if download], 2):
        if not (_is_late_work(one[0]) or _is_late_work(other[0]) or _work_by_name(one) & _work_by_name(other)):
            names |= _recurring_names(one) & _recurring_names(other)
    return names


def looks_like_another_section(download: Sequence[HandIn], stored: Sequence[HandIn]) -> bool:
    """Return whether the download may be another section's.

    Late work can look the same, so this is only a doubt. Such a download comes from a new place, repeats no notebook,
    and either has many new names or replaces most of the class.
    """
    if len(download) < _FEWEST_IN_A_SECTION or _is_late_work(download[0]):
        return False
    if download[0].origin in {hand_in.origin for hand_in in stored} or _work_by_name(download) & _work_by_name(stored):
        return False
    known, new = ({id_key(hand_in.sender.student) for hand_in in hand_ins} for hand_ins in (stored, download))
    return 2 * len(new - known) >= len(new) or 2 * len(new & known) > len(known)


def could_recur(person: Identity) -> bool:
    return not person.is_certain and bool(_COULD_RECUR.fullmatch(plain(person.student)))


def _recurring_names(download: Sequence[HandIn]) -> set[str]:
    return {id_key(hand_in.sender.student) for hand_in in download if could_recur(hand_in.sender)}


def _work_by_name(download: Sequence[HandIn]) -> set[tuple[str, str]]:
    return {(id_key(one.sender.student), attempt.key) for one in download for attempt in one.attempts}


def _is_late_work(hand_in: HandIn) -> bool:
    """Return whether the name of the download or of a folder in it suggests late work.

    Words such as "download" and 提出物 do not count: they are used for a whole section too.
    """
    names = plain(f"{PurePath(hand_in.origin).name}/{PurePath(hand_in.place).parent}").casefold()
    return any(not re.fullmatch("downloads?|submissions?|提出.?", word) for word in LATE_WORK.findall(names))
