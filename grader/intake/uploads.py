"""A file or folder of a download, with whom it belongs to."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from grader.intake.items import Item
from grader.lms.identity import Identity
from grader.lms.names import LmsName, canvas_names, manaba_name, moodle_name


@dataclass(frozen=True)
class Upload:
    identity: Identity
    item: Item
    file_name: str = ""
    """The student's own name for the file, where the LMS put something in front of it."""
    number: int = 0
    """Higher for a later upload, where the LMS says so."""

    def own_name(self, file: Item) -> str:
        return self.file_name if file is self.item and self.file_name else file.name


def lms_uploads(items: Sequence[Item], canvas_users: Collection[str] = ()) -> list[Upload]:
    """The items of one folder that an LMS has named."""
    names = [moodle_name(item.name) or _manaba_name(item) for item in items]
    if not any(names):
        names = canvas_names([item.name for item in items], canvas_users)
        if 2 * sum(map(bool, names)) <= sum(bool(item.notebooks()) for item in items):
            return []  # Too few for Canvas to have named them.
    return [
        Upload(name.identity, item, name.file_name, name.upload_number)
        for item, name in zip(items, names, strict=True)
        if name
    ]


def _manaba_name(item: Item) -> LmsName | None:
    is_folder = item.children is not None
    return manaba_name(item.stem if is_folder and item.name.count("@") == 1 else item.name, is_folder=is_folder)
