"""The gradebook on disk: one SQLite file.

Files, records and history entries are added as they come, and mean nothing until the book refers to them. The book
itself is replaced in one transaction, so a run that is stopped changes no grade.
"""

import contextlib
import itertools
import sqlite3
import threading
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from grader.errors import AFTER_A_FULL_DISK, WITHOUT_LOCKS, BusyError, GraderError, Message, UsageError
from grader.gradebook.store.backups import described, made_at, newest_backup
from grader.gradebook.store.contents import Book, Change, HandIn, Student
from grader.output_names import GRADEBOOK
from grader.records import Record
from grader.storage import PRIVATE, digest_of, replacing
from grader.views import Details

FORMAT = 2
_BYTES_IN_ONE_WRITE = 4 * 2**20
_TABLES = f"""
BEGIN;
CREATE TABLE book (content TEXT NOT NULL);
CREATE TABLE hand_ins (id INTEGER PRIMARY KEY, content TEXT NOT NULL);
CREATE TABLE students (id TEXT PRIMARY KEY, content TEXT NOT NULL);
CREATE TABLE files (id TEXT PRIMARY KEY, compressed BLOB NOT NULL);
CREATE TABLE records (id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT, content TEXT NOT NULL, details BLOB NOT NULL);
CREATE INDEX records_by_key ON records (key);
CREATE TABLE history (id INTEGER PRIMARY KEY AUTOINCREMENT, content TEXT NOT NULL);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_NEXT_STEPS = {
    "SQLITE_FULL": AFTER_A_FULL_DISK,
    "SQLITE_IOERR_WRITE": AFTER_A_FULL_DISK,  # That is how SQLite reports a quota.
    "SQLITE_IOERR_LOCK": WITHOUT_LOCKS,
    "SQLITE_IOERR_RDLOCK": WITHOUT_LOCKS,
}


def damaged(path: Path, how: str = "damaged") -> UsageError:
    if backup := newest_backup(path.parent, GRADEBOOK):
        text = f"{path} is {how}. Copy {described(backup)} to that name, and run this again."
        return UsageError(Message(text, "gradebook-damaged", how=how, backup=backup, at=made_at(backup)))
    text = (
        f"{path} is {how}. It has no backup. Put back a copy of your own. Failing that, delete it: the grades are then "
        "taken from results.json, without their notebooks and history."
    )
    return UsageError(Message(text, "gradebook-no-backup", how=how))


def _compressed(content: bytes) -> bytes:
    """Compress with zlib, but only wrap content that holds PNG pictures.

    Those are compressed already: it would take a fifth of a notebook's analysis to save a quarter of the room.
    """
    return zlib.compress(content, zlib.Z_NO_COMPRESSION if b'"image/png"' in content else zlib.Z_BEST_SPEED)


class Store:
    """A connection to the gradebook's SQLite file. It is safe to share between threads."""

    def __init__(self, path: Path, *, is_a_draft: bool = False) -> None:
        """Open the file. A draft works on a temporary copy, so what is saved in it does not last."""
        self._path, self._lock = path, threading.RLock()
        self._records: dict[int, Record] = {}
        self._unsaved_files: dict[str, bytes] = {}
        if not is_a_draft and not path.exists():
            path.touch(PRIVATE)
        with self._explained_errors():
            self._database = sqlite3.connect("" if is_a_draft else path, check_same_thread=False)
        try:
            if is_a_draft and path.exists():
                with self._explained_errors(), contextlib.closing(_for_reading(path)) as original:
                    original.backup(self._database)
            self._prepare()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._database.close()

    def load(self) -> Book | None:
        """Return the saved book, or None if the gradebook has never been saved."""
        with self._lock, self._explained_errors(), self._database as database:
            database.execute("SAVEPOINT reading")  # Another process must not save between two of these tables.
            if not (saved := self._column("SELECT content FROM book")):
                return None
            book = Book.model_validate_json(saved[0])
            hand_ins = map(HandIn.model_validate_json, self._column("SELECT content FROM hand_ins ORDER BY id"))
            book.hand_ins = {hand_in.id: hand_in for hand_in in hand_ins}
            book.students = [
                *map(Student.model_validate_json, self._column("SELECT content FROM students ORDER BY id"))
            ]
        return book

    @property
    def format(self) -> int:
        """The number of the file's format. The next `save` replaces an earlier format with the current one."""
        return int(self._column("PRAGMA user_version")[0])

    @property
    def revision(self) -> int:
        """A number that changes with every save, by any process."""
        return int(self._column("SELECT max(rowid) FROM book")[0] or 0)

    def save(self, book: Book, *, sweeps: bool = False) -> None:
        """Save the whole book in one transaction.

        `sweeps` also erases all that the book does not refer to. SQLite overwrites that, so nothing stays in the file.
        """
        hand_ins = [(number, hand_in.model_dump_json()) for number, hand_in in book.hand_ins.items()]
        with self._transaction() as database:
            for table in ("hand_ins", "students"):
                database.execute(f"DELETE FROM {table}")
            database.execute(f"PRAGMA user_version = {FORMAT}")
            self._unsaved_files.clear()  # They have just been written, and a sweep may erase some.
            if sweeps:
                self._sweep(book)
            database.executemany("INSERT INTO hand_ins VALUES (?, ?)", hand_ins)
            self.save_part(book, book.students)

    def save_part(self, book: Book, students: Iterable[Student]) -> None:
        """Save the book's own fields and these students, but no hand-ins and no other students."""
        rows = [(student.identity.student, student.model_dump_json()) for student in students]
        with self._transaction() as database:
            content = book.model_dump_json(exclude={"hand_ins", "students"})
            revision = database.execute("INSERT INTO book VALUES (?)", [content]).lastrowid
            database.execute("DELETE FROM book WHERE rowid != ?", [revision])
            database.executemany("INSERT OR REPLACE INTO students VALUES (?, ?)", rows)

    def discard_unsaved(self) -> None:
        with self._lock, self._explained_errors():
            self._unsaved_files.clear()
            self._database.rollback()

    def add_file(self, content: bytes) -> str:
        """Keep a file, and return its digest.

        Files are written a few at a time, or with whatever is saved next, since others must wait during a write.
        """
        digest = digest_of(content)
        with self._lock:
            if digest not in self._unsaved_files and not self._column("SELECT 1 FROM files WHERE id = ?", digest):
                self._unsaved_files[digest] = _compressed(content)
            if sum(map(len, self._unsaved_files.values())) > _BYTES_IN_ONE_WRITE:
                with self._transaction():
                    pass
        return digest

    def file(self, digest: str) -> bytes:
        with self._explained_errors():
            unsaved = self._unsaved_files.get(digest)
            return zlib.decompress(unsaved or self._column("SELECT compressed FROM files WHERE id = ?", digest)[0])

    def add_record(self, record: Record, details: Details, key: str | None) -> int:
        """Store a record and return its number. If it has a key, `find_record` offers it for reuse."""
        row = key, record.model_dump_json(), _compressed(details.model_dump_json().encode())
        with self._transaction() as database:
            return database.execute("INSERT INTO records VALUES (NULL, ?, ?, ?)", row).lastrowid or 0

    def find_record(self, key: str) -> int | None:
        number: int | None = self._column("SELECT max(id) FROM records WHERE key = ?", key)[0]
        return number

    def record(self, number: int) -> Record:
        if number not in self._records:
            content = self._column("SELECT content FROM records WHERE id = ?", number)[0]
            self._records[number] = Record.model_validate_json(content)
        return self._records[number]

    def details(self, number: int) -> Details:
        compressed = self._column("SELECT details FROM records WHERE id = ?", number)[0]
        with self._explained_errors():
            return Details.model_validate_json(zlib.decompress(compressed))

    def add_change(self, change: Change) -> int:
        with self._lock, self._explained_errors():  # Committed with the book.
            cursor = self._database.execute("INSERT INTO history VALUES (NULL, ?)", [change.model_dump_json()])
            return cursor.lastrowid or 0

    def change(self, number: int) -> Change:
        return Change.model_validate_json(self._column("SELECT content FROM history WHERE id = ?", number)[0])

    def require_sound(self) -> None:
        if self._column("PRAGMA quick_check(1)") != ["ok"]:
            raise damaged(self._path)

    def holds_the_same_as(self, backup: Path) -> bool:
        with contextlib.suppress(sqlite3.DatabaseError), self._lock, contextlib.closing(_for_reading(backup)) as other:
            queries = [f"SELECT content FROM {table} ORDER BY 1" for table in ("book", "hand_ins", "students")]
            return all(self._column(query) == [row[0] for row in other.execute(query)] for query in queries)
        return False

    def copy_to(self, path: Path, mode: int) -> None:
        """Copy the saved gradebook to `path`.

        A damaged gradebook is refused, or its copies would in time replace every sound backup.
        """
        self.discard_unsaved()
        self.require_sound()
        with (
            self._lock,
            self._explained_errors(),
            replacing(path, mode) as partial,
            contextlib.closing(sqlite3.connect(partial)) as copy,
        ):
            copy.execute("PRAGMA journal_mode = OFF")
            self._database.backup(copy)

    def _sweep(self, book: Book) -> None:
        files = {copy.file for copy in book.data_copies.values()}
        files.update(file for rubric in book.rubrics.values() for file in rubric.values())
        edits = (change.rubric for change in book.class_history if change.rubric)
        files.update(filter(None, [book.assignment.source if book.assignment else None, *itertools.chain(*edits)]))
        for attempt in book.attempts:
            files.update(filter(None, [attempt.notebook, *attempt.files.values(), *attempt.later_files.values()]))
        self._keep_only("files", files)
        self._keep_only("records", [attempt.record for attempt in book.attempts])
        self._keep_only("history", [number for student in book.students for number in student.history])

    def _keep_only(self, table: str, wanted: Iterable[object]) -> None:
        unwanted = set(self._column(f"SELECT id FROM {table}")).difference(wanted)
        self._database.executemany(f"DELETE FROM {table} WHERE id = ?", [(key,) for key in unwanted])

    def _prepare(self) -> None:
        self._column("PRAGMA secure_delete = ON")
        if self.format > FORMAT:
            text = f"{self._path} was written by a newer grader. Upgrade this one to open it."
            raise UsageError(Message(text, "gradebook-newer"))
        if not self.format:
            with self._explained_errors():
                self._database.executescript(_TABLES)

    def _column(self, query: str, *values: object) -> list[Any]:
        with self._lock, self._explained_errors():
            return [row[0] for row in self._database.execute(query, values)]

    @contextlib.contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._explained_errors(), self._database:
            if self._unsaved_files:
                self._database.executemany("INSERT OR IGNORE INTO files VALUES (?, ?)", self._unsaved_files.items())
            yield self._database
            self._unsaved_files.clear()

    @contextlib.contextmanager
    def _explained_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise BusyError(f"{self._path} is held by another program.") from error
            next_step = _NEXT_STEPS.get(error.sqlite_errorname, "")
            raise GraderError(f"{self._path} could not be read or written: {error}. {next_step}".strip()) from error
        except (sqlite3.DatabaseError, ValueError, zlib.error) as error:
            raise damaged(self._path) from error


def is_still_unsaved(path: Path) -> bool:
    """Return whether the file is a gradebook whose first run has not ended. A damaged one is not."""
    with contextlib.suppress(sqlite3.DatabaseError), contextlib.closing(_for_reading(path)) as database:
        has_tables = database.execute("PRAGMA user_version").fetchone()[0]
        return not (has_tables and database.execute("SELECT count(*) FROM book").fetchone()[0])
    return False


def students_in(backup: Path) -> list[Student]:
    """Return the students in a backup, or an empty list if it is damaged."""
    with contextlib.suppress(sqlite3.DatabaseError, ValueError), contextlib.closing(_for_reading(backup)) as database:
        return [Student.model_validate_json(row[0]) for row in database.execute("SELECT content FROM students")]
    return []


def _for_reading(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)
