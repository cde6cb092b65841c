"""A course that stays open: its gradebooks, their jobs, and what is left to do in each."""

import contextlib
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from grader import output_names as names
from grader.errors import GraderError, UsageError
from grader.gradebook.term import Term, join
from grader.pipeline.classroom.background_reports import BackgroundReports
from grader.pipeline.classroom.open_gradebook import ClassView, OpenGradebook
from grader.pipeline.classroom.saved_options import rubric_path
from grader.pipeline.commands.term import column_names
from grader.review.course.folders import WORK, AssignmentFolder, assignments_in
from grader.review.course.jobs import Job
from grader.review.uploaded_sheets import UploadedSheets
from grader.review.visit import AppState
from grader.storage import PRIVATE, make_folder

_POLL_SECONDS = 0.3
"""How often the gradebooks are checked for another command's changes, so that a page seldom has to read them."""
UNREADABLE = (UsageError, GraderError, OSError)


@dataclass(frozen=True)
class Progress:
    """How many students of an assignment are at each stage."""

    students: int
    doubts: int
    to_mark: int
    not_final: int
    to_export: int
    exported: int

    @classmethod
    def of(cls, view: ClassView) -> "Progress":
        standings = view.standings.values()
        final = [one for one in standings if one.result.is_final and not one.result.excused]
        exported = sum(
            (grade := one.student.confirmed.exported) is not None
            and not one.student.confirmed.awaits_a_sheet
            and (grade.score, grade.max_score) == (one.result.score, one.result.max_score)
            for one in final
        )
        return cls(
            students=len(standings),
            doubts=len(view.queue),
            to_mark=sum(one.result.awaits_marking for one in standings),
            not_final=sum(not one.result.is_settled for one in standings),
            to_export=len(final) - exported,
            exported=exported,
        )


class OpenCourse:
    """It is safe to share between threads."""

    def __init__(self, path: Path, by: str, after_each_round: Callable[[], None] = lambda: None) -> None:
        if (path / names.GRADEBOOK).exists():
            raise UsageError(
                f"{path} is one assignment's folder. Open the folder that holds it, or use `grader review`."
            )
        try:
            make_folder(path, PRIVATE)
        except OSError as error:
            raise UsageError(f"{path} cannot be used as a course's folder: {error.strerror}.") from error
        self.path, self.by, self._after_each_round = path.resolve(), by, after_each_round
        self._states: dict[str, AppState] = {}
        self._jobs: dict[str, Job] = {}
        self._progress: dict[str, tuple[ClassView, Progress]] = {}
        self._term: tuple[list[ClassView], Term] | None = None
        self._lock, self._is_closing = threading.RLock(), threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self.sheets: dict[str, UploadedSheets] = defaultdict(UploadedSheets)
        """By assignment. One can come with the first download, before there is a gradebook."""

    def start(self) -> None:
        self._read_changes()
        self._watcher.start()

    def close(self) -> None:
        """Stop the jobs, which can be taken up again later, and bring the files up to date."""
        self._is_closing.set()
        if self._watcher.ident:
            self._watcher.join()
        for job in self._jobs.values():
            job.stop()
        with contextlib.suppress(*UNREADABLE):  # The folder may have been moved meanwhile.
            self._read_changes()
        for job in (job for job in self._jobs.values() if (status := job.status) and status.state == "done"):
            job.discard()
        for name in list(self._states):
            self._close(name)

    @property
    def lang(self) -> str | None:
        """The language of the last assignment that was graded."""
        return next((state.lang for state in reversed(list(self._states.values())) if state.lang), None)

    def assignments(self) -> list[AssignmentFolder]:
        """A folder with only a rubric is left out if another folder has the grades for it."""
        folders = assignments_in(self.path)
        views = self.views_of(folders)
        in_use = {rubric_path(view.folder).resolve().parent for view in views.values()}
        return [one for one in folders if one in views or one.is_graded or one.path.resolve() not in in_use]

    def being_made(self) -> list[AssignmentFolder]:
        """Return the assignments that have a job and no folder yet."""
        with_work = (AssignmentFolder(self.path, path.parent.name) for path in sorted(self.path.glob(f"{WORK}/*/job")))
        return [one for one in with_work if not one.exists and self.job_of(one).status]

    def job_of(self, assignment: AssignmentFolder) -> Job:
        return self._jobs.setdefault(assignment.name, Job(assignment))

    def state_of(self, assignment: AssignmentFolder) -> AppState | None:
        """Return None for one that is not graded yet. Raise UsageError if its gradebook cannot be opened."""
        with self._lock:
            if (state := self._states.get(assignment.name)) and state.gradebook.was_replaced:
                self._close(assignment.name)
            if assignment.name not in self._states and assignment.is_graded:
                gradebook = OpenGradebook(assignment.out, self.by)
                reports = BackgroundReports(gradebook, self._after_each_round)
                self._states[assignment.name] = AppState(gradebook, reports, self.sheets[assignment.name])
            return self._states.get(assignment.name)

    def keep_files_up_to_date(self, state: AppState) -> None:
        """Drawing a class's files takes a while, so it begins only for an assignment that somebody works on."""
        with self._lock:
            if not state.background_reports.has_started:
                state.background_reports.start(waits=False)

    def view_of(self, assignment: AssignmentFolder) -> ClassView | None:
        if (state := self.state_of(assignment)) is None:
            return None
        view = state.gradebook.view()
        state.lang = view.folder.book.options.lang
        return view

    def views_of(self, assignments: Iterable[AssignmentFolder]) -> dict[AssignmentFolder, ClassView]:
        """Return the classes of those that are graded and can be read."""
        views = {}
        for assignment in assignments:
            with contextlib.suppress(*UNREADABLE):
                if view := self.view_of(assignment):
                    views[assignment] = view
        return views

    def progress_of(self, assignment: AssignmentFolder, view: ClassView) -> Progress:
        known = self._progress.get(assignment.name)
        if known is None or known[0] is not view:
            known = self._progress[assignment.name] = view, Progress.of(view)
        return known[1]

    def term_of(self, views: dict[AssignmentFolder, ClassView]) -> Term:
        known, now = self._term, list(views.values())
        if (
            known is None
            or len(known[0]) != len(now)
            or any(old is not new for old, new in zip(known[0], now, strict=True))
        ):
            results = [view.results for view in now]
            columns = column_names([one.out for one in views], [one.rubric for one in results]) if views else []
            known = self._term = now, join(columns, results, known[1] if known else None)
        return known[1]

    def _watch(self) -> None:
        while not self._is_closing.wait(_POLL_SECONDS):
            with contextlib.suppress(*UNREADABLE):  # A page says what is wrong.
                self._read_changes()

    def _read_changes(self) -> None:
        views = self.views_of(assignments_in(self.path))
        for assignment, view in views.items():
            self.progress_of(assignment, view)
            # A job leaves the reports to the pages.
            if (assignment.work / "job").exists() and (state := self.state_of(assignment)):
                self.keep_files_up_to_date(state)
        self.term_of(views)

    def _close(self, name: str) -> None:
        state = self._states.pop(name)
        state.background_reports.stop()
        state.gradebook.close()
