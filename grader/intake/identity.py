"""Who a file or folder belongs to, as far as its name says."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from grader.intake.items import Item
from grader.text import plain

_MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
_CANVAS = re.compile(
    r"(?:(?P<early>LATE_)?anon_(?P<middle>LATE_)?(?P<anonymous>[A-Za-z0-9]+)|(?P<name>[^_A-Z\s]*)(?P<late>_LATE)?"
    r"_(?P<id>[1-9]\d*))_(?:(?P<upload>[1-9]\d*)_(?P<file>.+)|(?:\d+_)?(?:link|text)\.html)"
)
_MANABA = re.compile(r"(?P<id>[\w-]+)@(?P<other>[\w-]+|[\w.-]+(?=@))(?:@(?P<file>.+))?", re.ASCII)
_COPY_WORDS = re.compile(r"^copy of |\s*のコピー|\s*-\s*(?:コピー|copy)|\s*\(\d+\)|[-_]\d{1,2}$|[ _]ipynb|_$")


@dataclass(frozen=True)
class Identity:
    student: str
    name: str = ""
    ids: dict[str, str] = field(default_factory=dict)
    """Other ids by kind: "moodle", "canvas", "login" or "email"."""
    is_certain: bool = False
    """An LMS, the id pattern or the roster says so; everything with this id is then one student's."""
    is_unidentified: bool = False
    late: bool | None = None
    submitted_at: str | None = None
    """As the LMS wrote it."""
    moodle_folder: str = ""


@dataclass(frozen=True)
class Upload:
    identity: Identity
    item: Item
    file_name: str = ""
    """The student's own name for the file, where the LMS put something in front of it."""
    number: int = 0
    """Higher for a later upload, where the LMS says so."""


def is_named_like(stem: str, assignment: str) -> bool:
    """Whether this is the assignment's own name, perhaps with the marks that copying or downloading adds."""
    return plain(stem).casefold() == assignment.casefold() or _bare(stem) == _bare(assignment)


def names_nobody(stem: str, assignment: str) -> bool:
    return is_named_like(stem, assignment) or bool(re.fullmatch(r"untitled\d*|無題.*", _bare(stem)))


def _bare(stem: str) -> str:
    return re.sub(r"[\s_-]", "", _COPY_WORDS.sub("", plain(stem).casefold()))


def is_named_by_an_lms(name: str) -> bool:
    """Canvas's names are not tested: one alone looks like any name with numbers in it."""
    return bool(_MOODLE.fullmatch(name) or _MANABA.fullmatch(name))


def lms_uploads(items: Sequence[Item]) -> list[Upload]:
    """The items of one folder that an LMS has named."""
    uploads = [upload for item in items if (upload := _moodle(item) or _manaba(item))]
    return uploads or _canvas(items)


def _moodle(item: Item) -> Upload | None:
    if not (found := _MOODLE.fullmatch(item.name)):
        return None
    folder = f"{found['name']}_{found['id']}_assignsubmission_file" + "_" * (found["file"] == "")
    identity = Identity(found["id"], found["name"], {"moodle": found["id"]}, is_certain=True, moodle_folder=folder)
    return Upload(identity, item, found["file"] or "")


def _manaba(item: Item) -> Upload | None:
    found = _MANABA.fullmatch(item.name if item.children is None or item.name.count("@") > 1 else item.stem)
    if not found or (item.children is None and not found["file"]):
        return None
    return Upload(Identity(found["id"], ids={"login": found["other"]}, is_certain=True), item, found["file"] or "")


def _canvas(items: Sequence[Item]) -> list[Upload]:
    """A name such as taro_2026_12_work fits the pattern too, so the folder as a whole must look like Canvas's."""
    matches = [(item, found) for item in items if (found := _CANVAS.fullmatch(item.name))]
    names_by_id = defaultdict(set)
    for _, found in matches:
        names_by_id[found["id"]].add(found["name"])
    numbers = [found["upload"] for _, found in matches if found["upload"]]
    is_consistent = all(len(names) == 1 for names in names_by_id.values()) and len(set(numbers)) == len(numbers)
    if not is_consistent or 2 * len(matches) <= sum(bool(item.notebooks()) for item in items):
        return []
    uploads = []
    for item, found in matches:
        user, late = found["id"] or f"anon_{found['anonymous']}", any(found.group("early", "middle", "late"))
        identity = Identity(user, found["name"] or "", {"canvas": user}, is_certain=True, late=late)
        uploads.append(Upload(identity, item, found["file"] or "", int(found["upload"] or 0)))
    return uploads
