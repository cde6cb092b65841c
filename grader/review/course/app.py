"""Creates the app for a course: the review pages for each assignment, and the pages around them."""

import contextlib
import gc
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from flask import Flask, abort, g, redirect, request, url_for
from werkzeug import Response

from grader.resources import LANGUAGES
from grader.review.app import app_with_pages_at
from grader.review.course import creating, grading, home, job_pages, rubric_pages, term
from grader.review.course.folders import AssignmentFolder, is_an_assignment
from grader.review.course.jobs import JobInTheWayError
from grader.review.course.open_course import UNREADABLE, OpenCourse
from grader.review.course.uploads import LARGEST_UPLOAD, MOST_FILES
from grader.review.server import Server, freeze_garbage_collection, serving
from grader.review.visit import Reader, Visit

_PREFIX = "/assignments/<assignment>"


@contextlib.contextmanager
def course_server(folder: Path, port: int, by: str, *, in_container: bool = False) -> Iterator[Server]:
    with (
        contextlib.closing(OpenCourse(folder, by, freeze_garbage_collection)) as course,
        serving(create_course_app(course), port, LARGEST_UPLOAD, in_container=in_container) as server,
    ):
        gc.disable()  # Nearly all that is read now stays, and searching it for garbage takes a third of the time.
        course.start()
        gc.freeze()
        gc.enable()
        yield server


def create_course_app(course: OpenCourse) -> Flask:
    app = app_with_pages_at(_PREFIX)
    app.config.update(MAX_FORM_PARTS=MOST_FILES)
    app.extensions |= {"course": course, "new_reader": lambda: _new_reader(course)}
    for part in (home, creating, term):
        app.register_blueprint(part.pages)
    for part in (rubric_pages, grading, job_pages):
        app.register_blueprint(part.pages, url_prefix=_PREFIX + (part.pages.url_prefix or ""))
    app.register_error_handler(JobInTheWayError, _to_the_job)

    @app.url_value_preprocessor
    def find_the_assignment(endpoint: str | None, values: dict[str, Any] | None) -> None:
        if values and "assignment" in values:
            folder = AssignmentFolder(course.path, values.pop("assignment"))
            is_being_made = request.blueprint == "job" and folder in course.being_made()
            if not is_being_made and not is_an_assignment(folder):
                abort(404)
            g.assignment = folder

    @app.url_defaults
    def stay_in_the_assignment(endpoint: str, values: dict[str, Any]) -> None:
        if "assignment" in g and app.url_map.is_endpoint_expecting(endpoint, "assignment"):
            values.setdefault("assignment", g.assignment.name)

    return app


def _new_reader(course: OpenCourse) -> Reader:
    with contextlib.suppress(*UNREADABLE):  # The course's page says why, and so does each page that needs the grades.
        if "assignment" in g and (state := course.state_of(g.assignment)):
            course.keep_files_up_to_date(state)
            return Visit(state)
    return Reader(course.lang or request.accept_languages.best_match(LANGUAGES, LANGUAGES[0]), course.by)


def _to_the_job(error: JobInTheWayError) -> Response:
    return redirect(url_for("job.page", refused=1), 303)
