"""Opens an output folder for a command. A command that writes locks the folder, and backs it up at the end."""

import contextlib
import errno
import logging
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from grader import output_names as names
from grader.errors import WITHOUT_LOCKS, GraderError, Message, UsageError
from grader.gradebook.migrations.formats import count_as_exported, upgrade_from_format_1
from grader.gradebook.migrations.results_folder import import_results
from grader.gradebook.store.backups import newest_backup
from grader.gradebook.store.contents import Book
from grader.gradebook.store.database import FORMAT, Store, damaged
from grader.pipeline.classroom.output_folder import OutputFolder, mode_in
from grader.pipeline.classroom.recovery import back_up
from grader.results import ClassResults
from grader.storage import PRIVATE, make_folder, remove_partial_files

_WRITTEN = (names.OVERVIEW, names.GRADES_CSV, names.GRADES_XLSX, names.REPORTS, names.RESULTS)
_COMMAND_LOCK, _WRITE_LOCK = "command-lock", "lock"
"""A command holds the first throughout. It may let go of the second, which is all that a page needs to save."""
_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP)


@contextlib.contextmanager
def claim(path: Path, *, backs_up: bool = True) -> Iterator[OutputFolder]:
    """Lock and open the output folder, creating it if need be. This waits for any other command that holds it."""
    _require_no_other_files(path)
    require_writable(path)
    try:
        make_folder(path, PRIVATE)
    except (PermissionError, NotADirectoryError, FileExistsError) as error:
        raise UsageError(f"{path} cannot be used as the output folder: {error.strerror}.") from error
    with (
        _locked(path, _COMMAND_LOCK),
        _locked(path, _WRITE_LOCK) as lock,
        contextlib.closing(open_store(path)) as store,
    ):
        folder = OutputFolder(path, store, _current_book(path, store, makes_it_private=True), lock=lock)
        inner = (path / name for name in (names.REPORTS, names.EXPORTS, names.BACKUPS))
        remove_partial_files(path, *inner, *folder.evidence.glob("*/"))
        shutil.rmtree(folder.workspace, ignore_errors=True)
        folder.workspace.mkdir()
        try:
            yield folder
        finally:
            shutil.rmtree(folder.workspace, ignore_errors=True)
        if backs_up:
            try_to_back_up(folder)


def _require_no_other_files(path: Path) -> None:
    if not (path / names.CACHE).is_dir() and not (path / names.GRADEBOOK).exists() and not _holds_results(path):
        for name in (name for name in _WRITTEN if (path / name).exists()):
            text = f"{path / name} was not written by `grade`. Choose another folder with --out."
            raise UsageError(Message(text, "name-in-use", file=name))


@contextlib.contextmanager
def claim_graded(path: Path, *, may_be_read_only: bool = False) -> Iterator[OutputFolder]:
    """Open the folder as `claim` does, but raise UsageError unless `grade` has already written to it."""
    complaint = f"{path} holds no grades. Run `grader grade` first, or name the folder that it wrote."
    has_grades = any((path / name).exists() for name in (names.GRADEBOOK, names.RESULTS))
    if not has_grades and not newest_backup(path, names.GRADEBOOK):
        raise UsageError(complaint)
    with draft_of(path) if may_be_read_only and _is_read_only(path) else claim(path) as folder:
        if folder.book.assignment is None:
            raise UsageError(complaint)
        yield folder


def open_store(folder: Path, *, is_a_draft: bool = False) -> Store:
    """Open the folder's gradebook, unless backups or results show that it was emptied or deleted.

    SQLite would take such a file for a new gradebook.
    """
    path = folder / names.GRADEBOOK
    has_backups = newest_backup(folder, names.GRADEBOOK) is not None
    if path.exists() and not path.stat().st_size and (has_backups or (folder / names.RESULTS).exists()):
        raise damaged(path, "empty")
    if not path.exists() and has_backups:
        raise damaged(path, "gone")
    return Store(path, is_a_draft=is_a_draft)


def require_writable(path: Path) -> None:
    if _is_read_only(path):
        text = f"{path} is read-only. For this command, copy it to a place where you can write."
        raise UsageError(Message(text, "read-only", folder=path.name))


def try_to_back_up(folder: OutputFolder) -> None:
    """Back the folder up, and only warn if that fails, since the command's own work is already saved."""
    try:
        back_up(folder)
    except (GraderError, OSError) as error:
        logging.getLogger("grader").warning(
            "All is saved, but no backup could be made. Is the disk full? (%s)", error.__cause__ or error
        )


@contextlib.contextmanager
def draft_of(path: Path) -> Iterator[OutputFolder]:
    """Open a temporary copy of the folder's gradebook. Nothing is written to the folder, which need not exist."""
    _require_no_other_files(path)
    with (
        contextlib.closing(open_store(path, is_a_draft=True)) as store,
        tempfile.TemporaryDirectory(prefix="grader-") as scratch,
    ):
        book = _current_book(path, store, makes_it_private=False)
        yield OutputFolder(path, store, book, is_read_only=True, scratch=Path(scratch))


def _is_read_only(path: Path) -> bool:
    needed = (path, path / names.GRADEBOOK, path / names.CACHE)
    return any(one.exists() and not os.access(one, os.W_OK) for one in needed)


def _current_book(path: Path, store: Store, *, makes_it_private: bool) -> Book:
    """Load the book, and upgrade it if an earlier release wrote it.

    Those releases left their files open to every user, which `makes_it_private` corrects.
    """
    book = store.load()
    if book is None and (path / names.RESULTS).exists():
        book = import_results(path, store)
    elif book and store.format < FORMAT:
        upgrade_from_format_1(book, store)
    else:
        return book or Book()
    if any((path / names.EXPORTS).glob("*")):
        count_as_exported(book)
    for own in (path / name for name in (*names.ALL, names.CACHE) if makes_it_private):
        with contextlib.suppress(FileNotFoundError, PermissionError):  # It may belong to a colleague.
            own.chmod(own.stat().st_mode & ~(stat.S_IRWXG | stat.S_IRWXO))
    store.save(book)
    return book


def lock_of(folder: Path, seconds: float, name: str = _WRITE_LOCK) -> contextlib.AbstractContextManager[object]:
    """Take the lock that every writer to the folder holds, or raise Timeout after `seconds`.

    The lock is taken by this call, not on entering the context that it returns.
    """
    make_folder(folder / names.CACHE, mode_in(folder))
    try:
        return FileLock(folder / names.CACHE / name).acquire(timeout=seconds, poll_interval=0.01)
    except (OSError, NotImplementedError) as error:
        if isinstance(error, OSError) and error.errno not in _NO_LOCKS:
            raise
        raise GraderError(f"{folder} cannot be locked. {WITHOUT_LOCKS}") from error


@contextlib.contextmanager
def _locked(folder: Path, name: str) -> Iterator[BaseFileLock]:
    try:
        lock = lock_of(folder, 0, name)
    except Timeout:
        logging.getLogger("grader").warning("Waiting for another run that is writing to %s.", folder)
        lock = lock_of(folder, -1, name)
    with lock as held:
        assert isinstance(held, BaseFileLock)
        yield held


def _holds_results(path: Path) -> bool:
    with contextlib.suppress(UsageError):
        return bool(ClassResults.load(path))
    return False
