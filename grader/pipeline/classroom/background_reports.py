"""Updates the reports, sheets and overview in a thread after an `OpenGradebook` changes, so that nobody waits."""

import contextlib
import itertools
import logging
import math
import threading
import time
from collections.abc import Callable

from grader.errors import BusyError, GraderError, UsageError, with_next_step
from grader.gradebook.standing import Standing
from grader.pipeline.classroom.class_results import class_results
from grader.pipeline.classroom.open_gradebook import ClassView, OpenGradebook
from grader.pipeline.classroom.publishing import class_files, report_of, stale_reports, stamp_of, write_class_files

_REPORTS_AT_ONCE = 25
_DELAY_SECONDS = 0.2
"""The delay before an update, which lets the page that follows a save be served first."""
_RETRY_SECONDS = 2
_POLL_SECONDS = 1
"""How often the decisions file is checked for edits by hand."""
_SECONDS_BETWEEN_BACKUPS = 600


class BackgroundReports:
    """Keeps the output folder's files up to date. It renders them without the folder's lock, and locks to write."""

    def __init__(self, gradebook: OpenGradebook, after_each_round: Callable[[], None] = lambda: None) -> None:
        self._gradebook, self._after_each_round = gradebook, after_each_round
        self._update_lock = threading.Lock()
        self._is_wanted, self._is_stopping = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._written: ClassView | None = None
        self._outdated_files: list[str] = []
        self._backed_up_at = time.monotonic()
        self.problem = ""
        """Why the last update failed, or "" if it did not."""

    def start(self, *, waits: bool = True) -> None:
        """`waits` brings the files up to date before it returns."""
        if waits:
            self._try_to_update()
        self._thread.start()

    @property
    def has_started(self) -> bool:
        return self._thread.ident is not None

    def update_soon(self) -> None:
        self._is_wanted.set()

    def stop(self) -> None:
        """Stop the thread, and finish any outstanding update and backup."""
        if not self.has_started:
            return
        self._is_stopping.set()
        self._is_wanted.set()
        self._thread.join()
        self._backed_up_at = -math.inf
        self._try_to_update()

    def update_now(self) -> ClassView:
        """Update the files in the calling thread, and return the view that they now show."""
        with self._update_lock:
            view = self._gradebook.view()
            self._save_changed_results(view)
            self._write_reports(view)
            if view is not self._written or self._outdated_files:
                standings = list(view.standings.values())
                results = class_results(view.folder.book, standings, view.decisions)
                files = dict(class_files(view.folder, results, standings))
                with self._gradebook.writing() as current:
                    _require_the_same_book(view, current)
                    write_class_files(view.folder, results, files.items())
                self._outdated_files = results.outdated_files
            self._written = view
            return view

    def _run(self) -> None:
        while True:
            was_asked = self._is_wanted.wait(_POLL_SECONDS)
            if self._is_stopping.wait(_DELAY_SECONDS):
                return
            if not was_asked and self._is_up_to_date():
                continue
            self._is_wanted.clear()
            start = time.monotonic()
            is_done = self._try_to_update()
            # In a large class, resting keeps most of the processor for the people who are marking.
            self._is_stopping.wait(3 * (time.monotonic() - start) if is_done else _RETRY_SECONDS)

    def _is_up_to_date(self) -> bool:
        with contextlib.suppress(Exception):  # The next try reports it.
            return self._gradebook.view() is self._written
        return False

    def _try_to_update(self) -> bool:
        try:
            self.update_now()
            self._gradebook.restore_decisions_file()
            if time.monotonic() - self._backed_up_at > _SECONDS_BETWEEN_BACKUPS:
                self._gradebook.back_up()
                self._backed_up_at = time.monotonic()
        except BusyError:
            self.update_soon()
            return False
        except Exception as error:
            if (problem := with_next_step(error)) != self.problem:
                is_expected = isinstance(error, UsageError | GraderError | OSError)
                logging.getLogger("grader").warning("Reports are out of date: %s", problem, exc_info=not is_expected)
            self.problem = problem
            self.update_soon()
            return False
        self.problem = ", ".join(self._outdated_files)
        if self._outdated_files:
            self.update_soon()
            return False
        self._after_each_round()
        return True

    def _save_changed_results(self, view: ClassView) -> None:
        """Save the results that differ from the stored ones, as after an edit by hand or an upgrade."""
        if unsaved := [standing for standing in view.standings.values() if _is_unsaved(standing)]:
            with self._gradebook.writing() as current:
                self._gradebook.save_standings(
                    [one for one in unsaved if current.standings.get(one.result.student) is one]
                )

    def _write_reports(self, view: ClassView) -> None:
        book = view.folder.book
        stale = iter(stale_reports(view.folder, list(view.standings.values())).items())
        while batch := dict(itertools.islice(stale, _REPORTS_AT_ONCE)):
            pages = {report: report_of(standing) for report, standing in batch.items()}
            with self._gradebook.writing() as current:
                _require_the_same_book(view, current)
                book.reports |= dict.fromkeys(batch, "")  # An empty stamp keeps a report stale until it is written.
                self._gradebook.save_standings([])
                for report, page in pages.items():
                    view.folder.write(view.folder.path / report, page)
                    book.reports[report] = stamp_of(batch[report])
                self._gradebook.save_standings([])


def _is_unsaved(standing: Standing) -> bool:
    stored, result = standing.student.result, standing.result
    return stored is not result and (stored is None or stored.model_dump_json() != result.model_dump_json())


def _require_the_same_book(view: ClassView, current: ClassView) -> None:
    if current.folder is not view.folder:
        raise BusyError("Another command changed the gradebook meanwhile.")
