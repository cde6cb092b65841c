"""A course's folder: one folder for each assignment, the roster, and the pages' own work files."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from grader import output_names as names
from grader.gradebook.store.backups import newest_backup
from grader.gradebook.store.database import is_still_unsaved
from grader.rubric.loading import OWN_FOLDER, own_rubric

WORK, ROSTER = ".grader-work", "roster"
SHEET_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls")
_USUAL_OUTPUT = "grading"
_NAME = re.compile(r"\w(?:[\w .()（）・-]{0,58}[\w)）])?")


@dataclass(frozen=True)
class AssignmentFolder:
    course: Path
    name: str

    @property
    def path(self) -> Path:
        return self.course / self.name

    @property
    def out(self) -> Path:
        """The output folder: the assignment's own, or the one that `grade` wrote inside it when it was run there."""
        inner = self.path / _USUAL_OUTPUT
        return inner if (inner / names.GRADEBOOK).exists() and not (self.path / names.GRADEBOOK).exists() else self.path

    @property
    def work(self) -> Path:
        return self.course / WORK / self.name

    @property
    def supplied(self) -> Path:
        """The folder for files that students' notebooks turned out to need."""
        return self.out / "supplied"

    @property
    def is_graded(self) -> bool:
        """A first run that was stopped leaves a gradebook without grades."""
        if (self.out / names.RESULTS).exists() or newest_backup(self.out, names.GRADEBOOK):
            return True
        return (self.out / names.GRADEBOOK).exists() and not is_still_unsaved(self.out / names.GRADEBOOK)

    @property
    def exists(self) -> bool:
        return (self.out / names.GRADEBOOK).exists() or own_rubric(self.path) is not None or self.is_graded

    @property
    def can_be_removed(self) -> bool:
        """Only one that the pages made, and in which nothing was graded."""
        own = {OWN_FOLDER, names.GRADEBOOK, names.CACHE, names.DECISIONS}
        return self.exists and not self.is_graded and {path.name for path in self.path.iterdir()} <= own


def assignments_in(course: Path) -> list[AssignmentFolder]:
    """Return them in the order of their names, with week2 before week10."""
    folders = [AssignmentFolder(course, path.name) for path in course.iterdir()]
    return sorted(filter(is_an_assignment, folders), key=lambda one: _natural_key(one.name))


def as_a_folder_name(typed: str) -> str | None:
    """Return the name, or None unless it makes one ordinary folder on every system."""
    name = unicodedata.normalize("NFC", " ".join(typed.split()))
    return name if _NAME.fullmatch(name) and name.partition(".")[0].casefold() != ROSTER else None


def roster_in(course: Path) -> Path | None:
    return next((path for suffix in SHEET_SUFFIXES if (path := course / f"{ROSTER}{suffix}").is_file()), None)


def is_an_assignment(folder: AssignmentFolder) -> bool:
    """The name may come from an address, so it must be that of a folder right inside the course."""
    is_a_name = folder.name.isprintable() and not folder.name.startswith(".") and folder.path.name == folder.name
    try:
        return is_a_name and folder.path.is_dir() and folder.exists
    except OSError:
        return False


def _natural_key(name: str) -> list[tuple[str, int]]:
    return [("", int(part)) if part.isdecimal() else (part, 0) for part in re.findall(r"\d+|\D+", name.casefold())]
