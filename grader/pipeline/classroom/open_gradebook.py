"""A gradebook that stays open while people decide in it. Other commands may use the folder meanwhile."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from filelock import Timeout

from grader import output_names as names
from grader.errors import BusyError, Message, UsageError
from grader.gradebook import history
from grader.gradebook.class_history import note_everyone
from grader.gradebook.decisions.decisions_file import changed_tables, example_file, parse_decisions, require_fitting
from grader.gradebook.decisions.decisions_writing import with_decisions, with_everyone, with_saved_comments
from grader.gradebook.decisions.editing import Clash, ConflictError, Edit, clash_of, edited
from grader.gradebook.decisions.undoing import undone
from grader.gradebook.previews import Preview, preview_of, with_the_preview_accepted
from grader.gradebook.standing import Standing
from grader.gradebook.store.backups import newest_backup
from grader.gradebook.store.contents import Assignment
from grader.gradebook.store.database import FORMAT, damaged
from grader.pipeline.classroom.locking import (
    claim_graded,
    lock_of,
    open_store,
    require_writable,
    try_to_back_up,
)
from grader.pipeline.classroom.output_folder import OutputFolder
from grader.pipeline.classroom.publishing import decide_class
from grader.pipeline.classroom.recovery import decisions_content, follow_a_move, last_decisions
from grader.results import ClassResults, Result
from grader.scoring.decisions import Decisions, Entries
from grader.storage import replace_for_good
from grader.text import decoded

_LOCK_TIMEOUT_SECONDS = 6
"""How long a change waits for the folder's lock. It is enough for `grade` to add a late notebook."""
_SECONDS_TO_SAVE = 2


@dataclass(frozen=True)
class ClassView:
    """The class at one moment, under the decisions as they stood then."""

    folder: OutputFolder
    decisions: Decisions
    standings: dict[str, Standing]
    """Each student's standing, by their id."""
    edited_by_hand: frozenset[str] = frozenset()
    """The students whose decision has changed in the file, and not through an `OpenGradebook` or a command."""

    @property
    def assignment(self) -> Assignment:
        assert self.folder.book.assignment
        return self.folder.book.assignment

    @cached_property
    def queue(self) -> list[Standing]:
        return [standing for standing in self.standings.values() if standing.doubts]

    @cached_property
    def results(self) -> ClassResults:
        students = [standing.result for standing in self.standings.values()]
        return ClassResults(rubric=self.assignment.name, lang=self.folder.book.options.lang, students=students)

    def with_everyone(self, changes: Entries) -> tuple[list[Standing], Preview]:
        """Return the class, and its preview, under other decisions about everyone."""
        decisions = self.decisions.model_copy(update={"everyone": self.decisions.everyone.changed(changes)})
        standings = decide_class(self.folder, decisions)
        return standings, self._preview_of(standings)

    def preview_with_prices(self, prices: Mapping[str, Any]) -> Preview:
        """Return the preview of a rubric that checks the same, with these fields of the `Assignment` changed."""
        folder, assignment = self.folder, self.assignment.model_copy(update=prices)
        return self._preview_of(history.standings(folder.book, assignment, self.decisions, folder.store))

    def _preview_of(self, standings: Sequence[Standing]) -> Preview:
        return preview_of({student: standing.result for student, standing in self.standings.items()}, standings)

    def teammates_of(self, standing: Standing) -> list[Standing]:
        """Return the other students whose grade rests on the same hand-in."""
        if (timed := standing.counted_attempt) is None or not standing.student.identity.group:
            return []
        others = [other for other in self.standings.values() if other.student is not standing.student]
        return [one for one in others if one.counted_attempt and one.counted_attempt.attempt is timed.attempt]


class OpenGradebook:
    """A gradebook that `review` reads and edits.

    It is safe to share between threads. Reading changes nothing. A change is on disk when its method returns.
    """

    def __init__(self, path: Path, by: str) -> None:
        """`by` is the name that the history gives for changes that were only found, such as edits by hand."""
        require_writable(path)
        if not (path / names.GRADEBOOK).is_file() and not newest_backup(path, names.GRADEBOOK):
            raise UsageError(f"{path} holds no gradebook. Run `grader grade` first, or name the folder that it wrote.")
        self.path, self.by = path, by
        self._store = open_store(path)
        self._inode = (path / names.GRADEBOOK).stat().st_ino
        if self._store.format < FORMAT:
            with claim_graded(path):  # That upgrades it.
                pass
        self._state_lock, self._writer_lock = threading.RLock(), threading.Lock()
        self._view: ClassView | None = None
        self._revision: int | None = None
        self._content: bytes | None = None
        self._last_content: bytes | None = None
        """The last content of the decisions file that was not blank."""
        self.has_restored_decisions_file = False

    @property
    def was_replaced(self) -> bool:
        file = self.path / names.GRADEBOOK
        return not file.is_file() or file.stat().st_ino != self._inode

    def close(self) -> None:
        self._store.close()

    def view(self) -> ClassView:
        """Return the class as it now stands. Raise UsageError while the decisions file is invalid."""
        with self._state_lock:
            folder = self._current_folder()
            content = decisions_content(folder)
            if self._view is None or content != self._content:
                self._view, self._content = self._build_view(folder, content), content
            return self._view

    def save(self, edits: Sequence[Edit], by: str) -> list[int]:
        """Save all the edits, or raise ConflictError and save none. Return the new entries of the history."""
        with self.writing() as view:
            clashes = [
                clash_of(edit, view.standings[edit.student]) if edit.student in view.standings else Clash(edit.student)
                for edit in edits
            ]
            if any(clashes):
                raise ConflictError(list(filter(None, clashes)))
            after = [edited(view.standings[edit.student], edit.changes, confirms=edit.confirms) for edit in edits]
            return self._commit(view, after, by)

    def undo(self, entries: range, by: str, only: str | None = None) -> list[int]:
        """Take back what these entries of the history changed in decisions, and return the new entries.

        Teammates can share an entry, so `only` can limit the undo to one student.
        """
        with self.writing() as view:
            restored, undone_entries = [], {}
            for student, standing in view.standings.items():
                own = [number for number in standing.student.history if number in entries]
                if own and only in (None, student):
                    restored.append(undone(standing, own[-1]))
                    undone_entries[student] = own[-1]
            return self._commit(view, restored, by, undone_entries)

    def change_everyone(self, changes: Entries, stamp: str, by: str, undoes: int | None = None) -> bool:
        """Change the decisions about everyone, and accept the grades that fall.

        Return False, and change nothing, unless the preview still has the `stamp` of the one that the person saw.
        """
        prepared = self.view()
        standings, preview = prepared.with_everyone(changes)  # This takes a while, so nobody is locked out yet.
        with self.writing() as view:
            if view is not prepared:
                standings, preview = view.with_everyone(changes)
            if preview.stamp != stamp:
                return False
            book, everyone = view.folder.book, view.decisions.everyone.changed(changes)
            self.save_standings([view.standings[student] for student in view.edited_by_hand])
            self._write_decisions(view, with_everyone(self._text(view), view.decisions, everyone)[0])
            for standing in with_the_preview_accepted(standings, preview):
                history.update_student(standing, by)
            note_everyone(book, everyone, by, len(preview.changes), undoes)
            self._store.save_part(book, book.students)
            self._revision = None
            return True

    def change_saved_comments(self, topic: str, change: Callable[[list[str]], list[str]]) -> None:
        with self.writing() as view:
            saved = view.decisions.saved_comments | {topic: change(view.decisions.saved_comments.get(topic, []))}
            text, decisions = with_saved_comments(self._text(view), view.decisions, saved)
            self._write_decisions(view, text)
            self._view = replace(view, decisions=decisions)

    def accept_edits_by_hand(self) -> None:
        with self.writing() as view:
            self.save_standings([view.standings[student] for student in view.edited_by_hand])
            self._view, self.has_restored_decisions_file = replace(view, edited_by_hand=frozenset()), False

    def note_export(self, view: ClassView, exported: Iterable[Result], *, is_a_sheet: bool) -> None:
        """Mark the results as exported.

        Raise BusyError if the class has changed since `view`, from which the export was made.
        """
        with self.writing() as current:
            if current is not view:
                raise BusyError("A grade changed just now.")
            history.note_export(view.folder.book, exported, self._store, is_a_sheet=is_a_sheet)
            self._revision = None  # Each standing rests on what was confirmed.

    def restore_decisions_file(self) -> None:
        """Write the decisions file again if it is deleted or blank.

        Raise BusyError while an editor may still be saving it.
        """
        if self._content is None and self._last_content:
            with self.writing() as view:
                file = view.folder.decisions_file
                if file.exists() and abs(time.time() - file.stat().st_mtime) < _SECONDS_TO_SAVE:
                    raise BusyError(f"{file} is being saved.")
                if self._content is None:
                    self._write_decisions(view, self._text(view))
                    self.has_restored_decisions_file = True

    def back_up(self) -> None:
        """It reads through a connection of its own, so that pages go on being drawn."""
        with self._folder_lock(), contextlib.closing(open_store(self.path)) as store:
            try_to_back_up(replace(self.view().folder, store=store))

    def save_standings(self, standings: Sequence[Standing]) -> None:
        """Save these standings and the book's own fields. Call it only inside `writing`."""
        assert self._view
        for standing in standings:
            history.update_student(standing, self.by)
        note_everyone(self._view.folder.book, self._view.decisions.everyone, self.by, len(standings))
        self._store.save_part(self._view.folder.book, [standing.student for standing in standings])

    @contextlib.contextmanager
    def writing(self) -> Iterator[ClassView]:
        """Holds the folder against every other writer. Raises BusyError if one of them keeps it."""
        with self._folder_lock(), self._state_lock:
            view = self.view()
            try:
                yield view
            except ConflictError:
                raise
            except BaseException:
                self._revision = None  # What is in memory may be ahead of the disk.
                self._store.discard_unsaved()
                raise
            if self._revision is not None:
                self._revision = self._store.revision

    @contextlib.contextmanager
    def _folder_lock(self) -> Iterator[None]:
        busy = BusyError(f"Another command is writing to {self.path}.")
        if not self._writer_lock.acquire(timeout=_LOCK_TIMEOUT_SECONDS):
            raise busy
        try:
            with lock_of(self.path, _LOCK_TIMEOUT_SECONDS):
                yield
        except Timeout:
            raise busy from None
        finally:
            self._writer_lock.release()

    def _commit(
        self, view: ClassView, proposed: Sequence[Standing], by: str, undoes: Mapping[str, int] | None = None
    ) -> list[int]:
        """Save the changed standings, and return the new entries of the history.

        The decisions file is authoritative. The bindings are saved before it and the results after it, so stopping at
        any step leaves either the old decisions or the new ones.
        """
        changed = [new for new in proposed if _differs(new, view.standings[new.result.student])]
        if not changed:
            return []
        by_student = {new.result.student: new.decision for new in changed}
        by_table = changed_tables(view.folder.book.students, view.decisions, by_student)
        text, decisions = with_decisions(self._text(view), view.decisions, by_table)
        require_fitting(decisions, view.folder.decisions_file, view.assignment.most_points)
        students = [new.student for new in changed]
        for new in changed:
            history.update_student(view.standings[new.result.student], self.by)
            new.student.next_binding = new.binding
        self._store.save_part(view.folder.book, students)
        self._write_decisions(view, text)
        for new in changed:
            history.update_student(new, by, undoes=(undoes or {}).get(new.result.student))
        self._store.save_part(view.folder.book, students)
        standings = view.standings | {new.result.student: new for new in changed}
        self._view = replace(view, decisions=decisions, standings=standings)
        return [student.history[-1] for student in students]

    def _text(self, view: ClassView) -> str:
        return decoded(self._last_content or example_file(view.assignment.most_points))[0]

    def _write_decisions(self, view: ClassView, text: str) -> None:
        if decisions_content(view.folder) != self._content:  # An editor takes no lock.
            raise BusyError(f"{view.folder.decisions_file} was saved by another program just now.")
        replace_for_good(view.folder.decisions_file, text.encode())
        self._content = self._last_content = text.encode()

    def _current_folder(self) -> OutputFolder:
        file = self.path / names.GRADEBOOK
        if self.was_replaced:
            raise UsageError(f"{file} was moved or replaced. Start `grader review` again.")
        if not file.stat().st_size:
            raise damaged(file, "empty")
        revision = self._store.revision
        if self._view and revision == self._revision:
            return self._view.folder
        book = self._store.load()
        if book is None or book.assignment is None:
            raise UsageError(f"{self.path} holds no grades yet. Run `grader grade` first.")
        if book.assignment.lacks_its_rubric:
            command = f"grader grade --out {self.path} --rubric RUBRIC"
            text = f"{self.path} was graded by an earlier version. First run: {command}"
            raise UsageError(Message(text, "graded-by-an-earlier-version"))
        folder = OutputFolder(self.path, self._store, book)
        follow_a_move(folder)
        self._revision, self._view = revision, None
        return folder

    def _build_view(self, folder: OutputFolder, content: bytes | None) -> ClassView:
        assert folder.book.assignment
        # A blank file is not put back here: an editor may be in the middle of saving it.
        content = content or (self._view and self._last_content) or last_decisions(folder)
        decisions = parse_decisions(content or b"", folder.decisions_file, folder.book.assignment.most_points)
        self._last_content = content
        known = self._view.standings if self._view else {}
        by_hand = set(self._view.edited_by_hand if self._view else ())
        standings = {}
        for new in decide_class(folder, decisions):
            student = new.student.identity.student
            old = known.get(student)
            is_as_before = old and (old.decision, old.everyone.digest) == (new.decision, new.everyone.digest)
            standings[student] = old if old and is_as_before else new
            if not is_as_before and history.is_up_to_date(new):
                new.take_the_stored_result()
            elif not is_as_before and _was_edited_by_hand(new):
                by_hand.add(student)
            _ = standings[student].doubts  # Compute and cache this now, before anything that it rests on can change.
        return ClassView(folder, decisions, standings, frozenset(by_hand))


def _differs(new: Standing, old: Standing) -> bool:
    return new.decision != old.decision or new.result != old.result


def _was_edited_by_hand(standing: Standing) -> bool:
    basis = standing.student.basis
    has_other_points = basis.get("everyone") != standing.everyone.digest
    return "decision" in basis and (has_other_points or not history.had_this_decision(standing))
