"""The names that each LMS gives to the files and folders of a download."""

import math
import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from grader.lms.identity import Identity

MANABA_LISTS = ("reportlist.xlsx", "reportlist.xls")

# Moodle's default group has a name and no number.
_MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
_CANVAS = re.compile(
    r"(?:(?P<early>LATE_)?anon_(?P<middle>LATE_)?(?P<anonymous>[A-Za-z0-9]+)|(?P<name>[^A-Z\s]*?)(?P<late>_LATE)?"
    r"_(?P<id>[1-9]\d*))_(?:(?P<upload>[1-9]\d*)_(?P<file>.+)|(?:\d+_)?(?:link|text)\.html)"
)
_MANABA = re.compile(r"(?P<id>[\w-]+)@(?P<other>[\w-]+|[\w.-]+(?=@))(?:@(?P<file>.+))?", re.ASCII)
_NUMBERED_FILE = re.compile(r"(?P<upload>[1-9]\d*)_(?P<file>.+)")
LATE_WORK = re.compile(
    r"(?<![a-z])(?:late|download|(?:re)?submission|resub)s?(?![a-z])|遅れ|遅延|遅刻|追加|再?提出[物分]?"
)
"""What instructors call a folder that adds to a class."""


@dataclass(frozen=True)
class LmsName:
    identity: Identity
    file_name: str = ""
    """The student's own name for the file, where the LMS put something in front of it."""
    upload_number: int = 0
    """Higher for a later upload, where the LMS says so."""


def is_named_by_an_lms(name: str) -> bool:
    """Return whether Moodle or manaba gave this name.

    Canvas's names are not tested: one alone looks like any name with numbers in it.
    """
    return bool(_MOODLE.fullmatch(name) or _MANABA.fullmatch(name))


def moodle_name(name: str) -> LmsName | None:
    if not (found := _MOODLE.fullmatch(name)) or not (number := found["id"] or found["name"]):
        return None
    ending = "_" if found["file"] == "" else ""  # Before Moodle 4.1.
    folder = moodle_folder(found["name"], found["id"]) + ending if found["id"] else ""
    identity = Identity(number, found["name"], {"moodle": number}, is_certain=True, moodle_folder=folder)
    return LmsName(identity, found["file"] or "")


def moodle_folder(name: str, participant: str) -> str:
    """The folder by which Moodle knows whose feedback a file is."""
    return f"{name.replace('_', ' ').replace('/', ' ')}_{participant}_assignsubmission_file"


def manaba_name(name: str, *, is_folder: bool) -> LmsName | None:
    found = _MANABA.fullmatch(name)
    if not found or not (is_folder or found["file"]):
        return None
    return LmsName(Identity(found["id"], ids={"login": found["other"]}, is_certain=True), found["file"] or "")


def canvas_names(names: Sequence[str], users: Collection[str] = ()) -> list[LmsName | None]:
    """Parse a folder's file names as Canvas's, with None for each that is not.

    A name such as taro_2026_12_work fits the pattern too, so all are None unless the names agree with each other.
    `users` are the Canvas user ids that the class is known to have.
    """
    readings = [canvas_readings(name) for name in names]
    uses = Counter(one.upload_number for own in readings for one in own)
    clear = [own[0].upload_number for own in readings if len(own) == 1 and own[0].upload_number]
    usual = statistics.median(clear) if clear else None

    def unlikeliness(reading: LmsName) -> tuple[bool, bool, int]:
        """Rank a reading, the likeliest first.

        Each upload has a number of its own, and those of one assignment are of about one size.
        """
        distance = round(abs(math.log10(reading.upload_number / usual))) if usual and reading.upload_number else 0
        return reading.identity.student not in users, uses[reading.upload_number] > 1, distance

    chosen = [min(own, key=unlikeliness, default=None) for own in readings]
    names_by_id = defaultdict(set)
    for one in filter(None, chosen):
        names_by_id[one.identity.student].add(one.identity.name)
    numbers = [one.upload_number for one in chosen if one and one.upload_number]
    if any(len(people) > 1 for people in names_by_id.values()) or len(set(numbers)) < len(numbers):
        return [None for _ in names]
    return chosen


def canvas_readings(name: str) -> list[LmsName]:
    """Return every way to read a file's name as Canvas's.

    There can be two: a student's name may end in a number, and a file's may start with one. Either gives three numbers
    in a row.
    """
    if not (found := _CANVAS.fullmatch(name)):
        return []
    user, late = found["id"] or f"anon_{found['anonymous']}", any(found.group("early", "middle", "late"))
    readings = [_from_canvas(user, found["name"] or "", found["file"] or "", found["upload"], late=late)]
    if found["id"] and not late and (rest := _NUMBERED_FILE.fullmatch(found["file"] or "")):
        readings.append(
            _from_canvas(found["upload"], f"{found['name']}_{user}", rest["file"], rest["upload"], late=False)
        )
    elif found["id"] and not late and re.fullmatch(r"(?:link|text)\.html", found["file"] or ""):
        readings.append(_from_canvas(found["upload"], f"{found['name']}_{user}", "", None, late=False))
    return readings


def _from_canvas(user: str, name: str, file: str, upload: str | None, *, late: bool) -> LmsName:
    return LmsName(Identity(user, name, {"canvas": user}, is_certain=True, late=late), file, int(upload or 0))
