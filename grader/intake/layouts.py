"""Works out from the shape of a download which files are whose."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from grader.intake.items import Item
from grader.intake.notebook_names import names_nobody
from grader.intake.uploads import Upload, lms_uploads
from grader.lms.identity import Identity
from grader.lms.names import LATE_WORK
from grader.text import plain

# What a student might hand in instead of a notebook. Other loose files are the instructor's own.
_INSTEAD_OF_A_NOTEBOOK = {
    ".pdf", ".py", ".html", ".htm", ".txt", ".url", ".webloc", ".gdoc", ".doc", ".docx", ".rtf", ".pages",
    ".png", ".jpg", ".jpeg", ".heic", ".zip", ".rar", ".7z", ".gz", ".tar", ".lzh", "",
}  # fmt: skip
_NOBODYS = re.compile(r"(?i)readme|license|makefile|requirements|index")
_NOBODYS_FOLDER = re.compile(
    r"work|src|code|notebooks?|colab notebooks|my ?drive|content|ipynb|ノートブック|subs?|students?|all|class|20\d\d"
    r"|(?:week|wk|chapter|ch|hw|homework|assignment|lab|lesson|kadai|class|section|v|ver|課題|第)[ _-]?\d*回?",
    re.IGNORECASE,
)
_NOTEBOOKS_IN_A_SECTION = 4
_FOLDERS_IN_A_SECTION = 3

IsKnown = Callable[[str], bool]
"""Whether a file or folder name is the id of a student of the class."""


@dataclass
class Layout:
    assignment: str
    """The notebook's expected name, without its extension."""
    is_known: IsKnown
    canvas_users: Collection[str] = ()
    uploads: list[Upload] = field(default_factory=list)
    ignored: list[Item] = field(default_factory=list)

    def add_download(self, download: Item) -> None:
        self._add_class(download.children or [], may_be_wrapped=True)

    def add_students(self, items: Sequence[Item]) -> None:
        """Each is one student's, and was named by the instructor."""
        self._add_class(items, are_all_wanted=True)

    def _add_class(self, items: Sequence[Item], *, may_be_wrapped: bool = False, are_all_wanted: bool = False) -> None:
        from_lms = lms_uploads(items, self.canvas_users)
        self.uploads += from_lms
        claimed = {upload.item for upload in from_lms}
        rest = [item for item in items if item not in claimed]
        holders = [item for item in rest if item.notebooks()]
        has_one_holder = may_be_wrapped and not from_lms and len(holders) == 1
        wrapper = holders[0] if has_one_holder and self._is_wrapper(holders[0], rest) else None
        nested = self._student_in(holders[0]) if has_one_holder and not wrapper and len(rest) == 1 else None
        if nested:
            self.uploads.append(nested)
            return
        is_flat = 2 * sum(item.children is None for item in holders) > len(holders) or bool(from_lms or wrapper)
        for item in rest:
            if item.children is not None and (item is wrapper or self._is_section(item)):
                self._add_class(item.children, may_be_wrapped=True)
            elif are_all_wanted or _is_a_submission(item, is_flat):
                anonymous = self._names_nobody(item)
                self.uploads.append(Upload(Identity(item.stem or item.name, is_unidentified=anonymous), item))
            else:
                self.ignored.append(item)

    def _names_nobody(self, item: Item) -> bool:
        return names_nobody(item.stem, self.assignment)

    def _student_in(self, outer: Item) -> Upload | None:
        """Where a lone folder holds only another, as in subs/b2 or a1/work, either may be the student's.

        Returns None if the outer one surely is. Work whose folder is only guessed is unidentified, and joins no other.
        """
        nest = [outer]
        while not nest[-1].is_repository and len(inner := nest[-1].children or []) == 1 and inner[0].children:
            nest.append(inner[0])
        if len(nest) == 1:
            return None
        named = [one for one in nest if not self._names_nobody(one) and not _NOBODYS_FOLDER.fullmatch(plain(one.stem))]
        own_numbers = set(re.findall(r"\d+", self.assignment))
        like_ids = [one for one in named if set(re.findall(r"\d+", plain(one.stem))) - own_numbers]
        # A number makes an id of a1 in a1/ml, but not of report2 in tanaka/report2.
        sure = [one for one in nest if self.is_known(one.stem)] or (like_ids if like_ids == named[:1] else named)
        is_in_doubt = len(sure) != 1
        student = (like_ids or named or nest)[0] if is_in_doubt else sure[0]
        if student is outer and not is_in_doubt:
            return None
        return Upload(Identity(student.stem, is_unidentified=is_in_doubt), student)

    def _is_wrapper(self, item: Item, siblings: Sequence[Item]) -> bool:
        if item.children is None or item.is_repository:
            return False
        holds_a_student = any(self.is_known(child.stem) for child in item.children)
        if (holds_a_student and not self.is_known(item.stem)) or holds_late_work(item):
            return True
        others = [other for other in siblings if other is not item and _is_a_submission(other, is_flat=True)]
        if any(other.children or other.suffix == ".zip" for other in others):
            return False
        if others and sum(map(self._names_nobody, item.notebooks())) == 1:
            return False
        if len(item.notebooks()) > 1 or lms_uploads(item.children):
            return True
        folders = [child for child in item.children if child.children is not None]
        people = [folder for folder in folders if not folder.children or _is_a_submission(folder, is_flat=True)]
        return len(people) > 1 and not any(child.is_notebook for child in item.children)

    def _is_section(self, folder: Item) -> bool:
        """One of several folders that each hold a part of the class."""
        children = folder.children or []
        if folder.is_repository:
            return False
        if len({upload.identity.student for upload in lms_uploads(children)}) > 1:
            return True
        if notebooks := [child for child in children if child.is_notebook]:
            is_coursework = any(
                self._names_nobody(file) or file.stem.startswith(self.assignment[:5]) for file in notebooks
            )
            return len(notebooks) >= _NOTEBOOKS_IN_A_SECTION and not is_coursework
        holding = [child for child in children if any(map(self._names_nobody, child.notebooks()))]
        return len(holding) >= _FOLDERS_IN_A_SECTION


def holds_late_work(folder: Item) -> bool:
    """Whether it is called so. With more in its name, as a123_late has, it must also hold a folder with a notebook."""
    name = plain(folder.stem).casefold()
    if not LATE_WORK.search(name):
        return False
    has_no_other_words = not re.sub(r"[\d\W_]", "", LATE_WORK.sub("", name))
    return has_no_other_words or any(child.children and child.notebooks() for child in folder.children or ())


def _is_a_submission(item: Item, is_flat: bool) -> bool:
    if item.children is not None:
        return not is_flat or item.suffix == ".zip" or any(_is_a_submission(file, is_flat) for file in item.files())
    is_a_stand_in = item.suffix in _INSTEAD_OF_A_NOTEBOOK and not _NOBODYS.fullmatch(item.stem)
    return item.is_notebook or is_a_stand_in


def with_id_pattern(uploads: Sequence[Upload], pattern: re.Pattern[str]) -> Iterator[Upload]:
    """The id is the pattern's group `id`, its first group, or all that it matches."""
    for upload in uploads:
        names = (upload.item.name, *(file.name for file in upload.item.files()), upload.item.shown)
        found = next(filter(None, (pattern.search(plain(name)) or pattern.search(name) for name in names)), None)
        student = found and (found["id"] if "id" in pattern.groupindex else found[min(1, pattern.groups)])
        if student:
            identity = replace(upload.identity, student=student, is_certain=True, is_unidentified=False)
        else:
            identity = replace(upload.identity, is_unidentified=not upload.identity.is_certain)
        yield replace(upload, identity=identity)
