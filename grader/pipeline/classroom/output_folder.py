"""The folder that `grade` writes to, with its gradebook."""

import contextlib
import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from filelock import BaseFileLock

from grader import output_names as names
from grader.gradebook.store.contents import Attempt, Book, Location
from grader.gradebook.store.database import Store
from grader.storage import PRIVATE, write_whole

_SOLUTIONS = "solutions"


@dataclass(frozen=True)
class OutputFolder:
    path: Path
    store: Store
    book: Book
    is_read_only: bool = False
    """Whether the folder cannot be written to. Its store is then a temporary copy."""
    news: list[str] = field(default_factory=list)
    """Messages about the folder itself that the instructor has not been shown yet."""
    lock: BaseFileLock | None = None
    """The lock for writing, which a command holds."""
    scratch: Path | None = None
    """A temporary folder that stands in for the workspace, where nothing may be written."""

    @contextlib.contextmanager
    def shared(self) -> Iterator[None]:
        """Let the review pages save meanwhile. They change the students and their decisions, and no hand-in."""
        if self.lock:
            self.lock.release()
        try:
            yield
        finally:
            if self.lock:
                self.lock.acquire()

    @property
    def mode(self) -> int:
        """The permissions for files that hold grades. They follow the gradebook's, so that a `chmod -R` lasts."""
        return PRIVATE if self.is_read_only else mode_in(self.path)

    def write(self, path: Path, content: bytes | str) -> None:
        write_whole(path, content, self.mode)

    @property
    def workspace(self) -> Path:
        """The folder for unpacked files, which is emptied before and after each command."""
        return self.scratch or self.path / names.CACHE / "unpacked"

    @property
    def evidence(self) -> Path:
        return self.path / names.CACHE / "evidence"

    @property
    def decisions_file(self) -> Path:
        elsewhere = self.book.options.decisions
        return self.find(elsewhere) if elsewhere else self.path / names.DECISIONS

    @property
    def roster_file(self) -> Path | None:
        roster = self.book.options.roster
        return self.find(roster.file) if roster and roster.file else None

    def evidence_of(self, attempt: Attempt | None) -> Path:
        """Return the folder of an attempt's cached evidence or, for None, that of the rubric's solutions."""
        return self.evidence / (attempt.key[:24] if attempt else _SOLUTIONS)

    def location_of(self, path: Path) -> Location:
        absolute = os.path.abspath(path)
        is_on_this_drive = Path(absolute).anchor == self.path.resolve().anchor
        relative = os.path.relpath(absolute, self.path.resolve()) if is_on_this_drive else absolute
        return Location(absolute=absolute, relative=relative)

    def find(self, location: Location) -> Path:
        """Return the path relative to the output folder if that exists, or else the absolute one, which may be gone."""
        moved = self.moved_along(location)
        return moved if moved.exists() else Path(location.absolute)

    def moved_along(self, location: Location) -> Path:
        return Path(os.path.abspath(self.path.resolve() / location.relative))

    def unpack(self, digest: str, name: str) -> Path:
        """Writes a stored file into the workspace."""
        write_whole(self.workspace / name, self.store.file(digest))
        return self.workspace / name

    def sweep_cache(self) -> None:
        """Erases the evidence that belongs to no attempt."""
        wanted = {self.evidence_of(attempt) for attempt in (None, *self.book.attempts)}
        for path in set(self.evidence.glob("*")) - wanted:
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()


def mode_in(folder: Path) -> int:
    gradebook = folder / names.GRADEBOOK
    return gradebook.stat().st_mode & 0o666 | PRIVATE if gradebook.exists() else PRIVATE
