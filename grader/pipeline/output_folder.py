"""The folder that `grade` writes to, with its gradebook. One command holds it at a time."""

import contextlib
import logging
import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from grader import output_names as names
from grader.errors import UsageError
from grader.gradebook.contents import Attempt, Book, Location
from grader.gradebook.importing import import_results
from grader.gradebook.store import Store
from grader.results import ClassResults
from grader.storage import remove_partial_files, write_whole

_WRITTEN = (names.OVERVIEW, names.GRADES_CSV, names.GRADES_XLSX, names.REPORTS, names.RESULTS)
_SOLUTIONS = "solutions"


@dataclass(frozen=True)
class OutputFolder:
    path: Path
    store: Store
    book: Book

    @property
    def workspace(self) -> Path:
        """Emptied before and after each command."""
        return self.path / names.CACHE / "unpacked"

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
        """None stands for the rubric's solutions."""
        return self.evidence / (attempt.key[:24] if attempt else _SOLUTIONS)

    def location_of(self, path: Path) -> Location:
        absolute = os.path.abspath(path)
        is_on_this_drive = Path(absolute).anchor == self.path.resolve().anchor
        relative = os.path.relpath(absolute, self.path.resolve()) if is_on_this_drive else absolute
        return Location(absolute=absolute, relative=relative)

    def find(self, location: Location) -> Path:
        """The path may no longer exist."""
        moved_along = Path(os.path.abspath(self.path.resolve() / location.relative))
        return moved_along if moved_along.exists() else Path(location.absolute)

    def unpack(self, digest: str, name: str) -> Path:
        """Writes a stored file into the workspace."""
        write_whole(self.workspace / name, self.store.file(digest))
        return self.workspace / name

    def sweep(self) -> None:
        """Erases the files, records and evidence that belong to no attempt."""
        self.store.sweep(self.book)
        wanted = {self.evidence_of(attempt) for attempt in (None, *self.book.attempts)}
        for path in set(self.evidence.glob("*")) - wanted:
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()


@contextlib.contextmanager
def claim(path: Path) -> Iterator[OutputFolder]:
    """Makes the folder if need be, and waits for any other command that holds it."""
    cache = path / names.CACHE
    if not cache.is_dir() and not (path / names.GRADEBOOK).exists() and not _holds_results(path):
        for name in _WRITTEN:
            if (path / name).exists():
                raise UsageError(f"{path / name} was not written by `grade`. Choose another folder with --out.")
    try:
        cache.mkdir(parents=True, exist_ok=True)
    except (PermissionError, NotADirectoryError, FileExistsError) as error:
        raise UsageError(f"{path} cannot be used as the output folder: {error.strerror}.") from error
    with _locked(path), contextlib.closing(Store(path / names.GRADEBOOK)) as store:
        book = store.load()
        if book is None and (path / names.RESULTS).exists():
            book = import_results(path, store)
            store.save(book)
        folder = OutputFolder(path, store, book or Book())
        remove_partial_files(path, path / names.REPORTS, *folder.evidence.glob("*/"))
        shutil.rmtree(folder.workspace, ignore_errors=True)
        folder.workspace.mkdir()
        try:
            yield folder
        finally:
            shutil.rmtree(folder.workspace, ignore_errors=True)


@contextlib.contextmanager
def claim_graded(path: Path) -> Iterator[OutputFolder]:
    """For the commands that come after `grade`."""
    complaint = f"{path} holds no grades. Run `grader grade` first, or name the folder that it wrote."
    if not (path / names.GRADEBOOK).exists() and not (path / names.RESULTS).exists():
        raise UsageError(complaint)
    with claim(path) as folder:
        if folder.book.assignment is None:
            raise UsageError(complaint)
        yield folder


def lock_of(folder: Path) -> BaseFileLock:
    """Whoever writes to the folder holds this."""
    return FileLock(folder / names.CACHE / "lock")


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    lock = lock_of(folder)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        logging.getLogger("grader").warning("Waiting for another run that is writing to %s.", folder)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _holds_results(path: Path) -> bool:
    with contextlib.suppress(UsageError):
        return bool(ClassResults.load(path))
    return False
