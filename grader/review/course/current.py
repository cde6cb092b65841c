"""The course, the assignment and the rubric that a request is about."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from flask import current_app, g

from grader.errors import Message, UsageError
from grader.pipeline.classroom.open_gradebook import ClassView
from grader.pipeline.classroom.saved_options import rubric_path
from grader.review.course.folders import AssignmentFolder
from grader.review.course.jobs import Job
from grader.review.course.open_course import OpenCourse
from grader.review.course.tasks import Edit
from grader.rubric.editing import editable_text, is_built_in
from grader.rubric.loading import FILE_NAME, OWN_FOLDER, own_rubric, read_rubric_file, text_of
from grader.rubric.schema import RubricFile
from grader.storage import digest_of


def current_course() -> OpenCourse:
    course: OpenCourse = current_app.extensions["course"]
    return course


def current_assignment() -> AssignmentFolder:
    assignment: AssignmentFolder = g.assignment
    return assignment


def current_job() -> Job:
    return current_course().job_of(current_assignment())


def current_view() -> ClassView | None:
    return current_course().view_of(current_assignment())


def current_rubric() -> "RubricOnDisk":
    return RubricOnDisk.of(current_assignment(), current_view())


@dataclass(frozen=True)
class RubricOnDisk:
    """An assignment's rubric as its file now is, which may differ from what the class was graded with."""

    in_use: Path
    path: Path
    """Where an edit is written. For a built-in rubric, that is a new file which extends it."""
    text: str
    view: ClassView | None

    @classmethod
    def of(cls, assignment: AssignmentFolder, view: ClassView | None) -> "RubricOnDisk":
        found = rubric_path(view.folder) if view else own_rubric(assignment.path)
        if found is None or not found.is_file():
            raise UsageError(Message(f"{found} is gone.", "rubric-gone", file=str(found or FILE_NAME)))
        path = assignment.out / OWN_FOLDER / FILE_NAME if is_built_in(found) else found
        return cls(found, path, editable_text(found, text_of(found)), view)

    @cached_property
    def file(self) -> RubricFile:
        return read_rubric_file(self.path, self.text)

    @property
    def digest(self) -> str:
        return digest_of(self.text.encode())

    @property
    def data(self) -> list[Path]:
        """What the gradebook offers to notebooks, besides the rubric's own files."""
        found = map(self.view.folder.find, self.view.folder.book.options.data) if self.view else ()
        return [path for path in found if path.exists()]

    @property
    def was_edited_by_hand(self) -> bool:
        return self.view is not None and self.view.assignment.source not in (None, self.digest)

    def edit(self, text: str, undoes: int | None = None) -> Edit:
        return Edit(path=self.path, text=text, replaces=None if self.path != self.in_use else self.text, undoes=undoes)
