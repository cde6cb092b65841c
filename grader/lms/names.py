"""The names that each LMS gives to the files and folders of a download."""

import re
from collections import defaultdict
from collections.abc import Sequence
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


@dataclass(frozen=True)
class LmsName:
    identity: Identity
    file_name: str = ""
    """The student's own name for the file, where the LMS put something in front of it."""
    upload_number: int = 0
    """Higher for a later upload, where the LMS says so."""


def is_named_by_an_lms(name: str) -> bool:
    """Canvas's names are not tested: one alone looks like any name with numbers in it."""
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


def canvas_names(names: Sequence[str]) -> list[LmsName | None]:
    """A name such as taro_2026_12_work fits the pattern too, so the names of a folder must agree with each other."""
    matches = [_CANVAS.fullmatch(name) for name in names]
    names_by_id = defaultdict(set)
    for found in filter(None, matches):
        names_by_id[found["id"]].add(found["name"])
    numbers = [found["upload"] for found in matches if found and found["upload"]]
    if any(len(people) > 1 for people in names_by_id.values()) or len(set(numbers)) < len(numbers):
        return [None for _ in names]
    return [_from_canvas(found) if found else None for found in matches]


def _from_canvas(found: re.Match[str]) -> LmsName:
    user, late = found["id"] or f"anon_{found['anonymous']}", any(found.group("early", "middle", "late"))
    identity = Identity(user, found["name"] or "", {"canvas": user}, is_certain=True, late=late)
    return LmsName(identity, found["file"] or "", int(found["upload"] or 0))
