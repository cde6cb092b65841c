"""What every task needs inside a job's process."""

import time
from pathlib import Path

from grader.errors import Message, UsageError
from grader.review.course.folders import AssignmentFolder
from grader.review.course.tasks import RESULT, STATUS, Edit, Status
from grader.review.problems import in_every_language
from grader.rubric.loading import text_of
from grader.storage import PRIVATE, write_whole

_SECONDS_BETWEEN_REPORTS = 0.2


class QuestionError(Exception):
    """The run cannot go on until the instructor has answered this warning."""


class Work:
    """Where a task is done, and how it tells the pages of its progress."""

    def __init__(self, assignment: AssignmentFolder, folder: Path) -> None:
        self.assignment, self.folder, self.result = assignment, folder, folder / RESULT
        self._reported_at = 0.0

    def report(self, status: Status) -> None:
        write_whole(self.folder / STATUS, status.model_dump_json(), PRIVATE)

    def step(self, message: str) -> None:
        self.report(Status(message=in_every_language(message)))

    def progress(self, done: int, total: int) -> None:
        if done == total:
            self.step(Message("Saving…", "step-saving"))
        elif time.monotonic() - self._reported_at > _SECONDS_BETWEEN_REPORTS:
            self._reported_at = time.monotonic()
            self.report(Status(done=done, total=total))


def require_unchanged(edit: Edit) -> None:
    """An edit must not replace one that was made in the file meanwhile."""
    if (text_of(edit.path) if edit.path.exists() else None) != edit.replaces:
        raise UsageError(Message(f"{edit.path} was edited meanwhile.", "rubric-edited-meanwhile"))
