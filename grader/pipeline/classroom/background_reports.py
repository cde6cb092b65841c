"""Brings the reports, sheets and overview up to date after a desk's changes, without making anyone wait for it."""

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
_HEAD_START_SECONDS = 0.2
"""The page that follows a save comes first."""
_RETRY_SECONDS = 2
_LOOKING_SECONDS = 1
"""How often the decisions file is looked at, since an editor tells nobody."""
_SECONDS_BETWEEN_BACKUPS = 600


class BackgroundReports:
    """All is drawn while the folder is free, and it is held only for the writing."""

    def __init__(self, desk: OpenGradebook, after_each_round: Callable[[], None] = lambda: None) -> None:
        self._desk, self._after_each_round = desk, after_each_round
        self._one_at_a_time = threading.Lock()
        self._is_wanted, self._is_stopping = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._follow, daemon=True)
        self._written: ClassView | None = None
        self._outdated_files: list[str] = []
        self._backed_up_at = time.monotonic()
        self.problem = ""
        """Why the last try failed."""

    def start(self) -> None:
        self._try()
        self._thread.start()

    def soon(self) -> None:
        self._is_wanted.set()

    def stop(self) -> None:
        """Finishes what is outstanding."""
        self._is_stopping.set()
        self._is_wanted.set()
        self._thread.join()
        self._backed_up_at = -math.inf
        self._try()

    def now(self) -> ClassView:
        """Returns the view that the files now show."""
        with self._one_at_a_time:
            view = self._desk.view()
            self._write_down(view)
            self._write_reports(view)
            if view is not self._written or self._outdated_files:
                standings = list(view.standings.values())
                results = class_results(view.folder.book, standings, view.decisions)
                files = dict(class_files(view.folder, results, standings))
                with self._desk.writing() as current:
                    _require_the_same_book(view, current)
                    write_class_files(view.folder, results, files.items())
                self._outdated_files = results.outdated_files
            self._written = view
            return view

    def _follow(self) -> None:
        while True:
            was_asked = self._is_wanted.wait(_LOOKING_SECONDS)
            if self._is_stopping.wait(_HEAD_START_SECONDS):
                return
            if not was_asked and self._is_up_to_date():
                continue
            self._is_wanted.clear()
            start = time.monotonic()
            is_done = self._try()
            # In a large class, resting keeps most of the processor for the people who are marking.
            self._is_stopping.wait(3 * (time.monotonic() - start) if is_done else _RETRY_SECONDS)

    def _is_up_to_date(self) -> bool:
        with contextlib.suppress(Exception):  # The next try reports it.
            return self._desk.view() is self._written
        return False

    def _try(self) -> bool:
        try:
            self.now()
            self._desk.put_the_file_back()
            if time.monotonic() - self._backed_up_at > _SECONDS_BETWEEN_BACKUPS:
                self._desk.back_up()
                self._backed_up_at = time.monotonic()
        except BusyError:
            self.soon()
            return False
        except Exception as error:
            if (problem := with_next_step(error)) != self.problem:
                is_expected = isinstance(error, UsageError | GraderError | OSError)
                logging.getLogger("grader").warning("Reports are out of date: %s", problem, exc_info=not is_expected)
            self.problem = problem
            self.soon()
            return False
        self.problem = ", ".join(self._outdated_files)
        if self._outdated_files:
            self.soon()
            return False
        self._after_each_round()
        return True

    def _write_down(self, view: ClassView) -> None:
        """Results that no save wrote down: after an edit by hand, or an upgrade."""
        if unwritten := [standing for standing in view.standings.values() if _is_unwritten(standing)]:
            with self._desk.writing() as current:
                self._desk.write_down([one for one in unwritten if current.standings.get(one.result.student) is one])

    def _write_reports(self, view: ClassView) -> None:
        book = view.folder.book
        stale = iter(stale_reports(view.folder, list(view.standings.values())).items())
        while some := dict(itertools.islice(stale, _REPORTS_AT_ONCE)):
            pages = {report: report_of(standing) for report, standing in some.items()}
            with self._desk.writing() as current:
                _require_the_same_book(view, current)
                book.reports |= dict.fromkeys(some, "")  # Until it is written, a report is known but not trusted.
                self._desk.write_down([])
                for report, page in pages.items():
                    view.folder.write(view.folder.path / report, page)
                    book.reports[report] = stamp_of(some[report])
                self._desk.write_down([])


def _is_unwritten(standing: Standing) -> bool:
    stored, result = standing.student.result, standing.result
    return stored is not result and (stored is None or stored.model_dump_json() != result.model_dump_json())


def _require_the_same_book(view: ClassView, current: ClassView) -> None:
    if current.folder is not view.folder:
        raise BusyError("Another command changed the gradebook meanwhile.")
