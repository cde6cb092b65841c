"""A job's page: its progress, its question or preview, or its outcome."""

from typing import Any

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

from grader.errors import UsageError
from grader.review.course.current import current_assignment, current_job, current_rubric, current_view
from grader.review.course.tasks import Create, Grade, Status, TakeBack, Task
from grader.review.exhibits import download, framed
from grader.review.previews import preview_values
from grader.review.rubric_changes import changes_between, points_that_stay
from grader.review.visit import current_reader

pages = Blueprint("job", __name__, url_prefix="/job")


@pages.get("")
def page() -> ResponseReturnValue:
    reader, job = current_reader(), current_job()
    task, status = job.task, job.status
    if task is None or status is None:
        return redirect(url_for("start"), 303)
    if status.state == "done" and not status.file_name:
        return redirect(_where_it_began(task, done=1), 303)
    values = preview_values(reader, status.preview) if status.preview else {}
    return reader.page("job", task=task, status=status, edits=_edits(task, status), **values)


@pages.post("/go-on")
def go_on() -> Response:
    """Answer the job's question, agree to its preview, or take it up where it was stopped."""
    job = current_job()
    task, status = job.task, job.status
    if task and status and status.state in ("stopped", "question", "preview"):
        if isinstance(task, Grade | TakeBack) and status.question and request.form.get("question"):
            task.agreed.append(status.question)
        if isinstance(task, Grade):
            task.same_assignment |= status.is_about_another_assignment and "question" in request.form
            task.stamp = request.form.get("stamp", task.stamp)
        job.go_on(task)
    return redirect(url_for(".page"), 303)


@pages.post("/stop")
def stop() -> Response:
    current_job().stop()
    return redirect(url_for(".page"), 303)


@pages.post("/discard")
def discard() -> Response:
    job = current_job()
    task, status = job.task, job.status
    if status and status.state != "running":  # A page that was left open must not end a colleague's newer job.
        job.discard()
    if not current_assignment().exists:
        free = task.free if isinstance(task, Create) else []
        return redirect(url_for("creating.page", name=current_assignment().name, free=free), 303)
    return redirect(_where_it_began(task), 303)


@pages.get("/result")
def result() -> Response:
    job = current_job()
    task, status = job.task, job.status
    if task is None or status is None or not status.file_name:
        abort(404)
    content = job.result.read_bytes()
    return framed(content.decode()) if task.kind == "try" else download(content, status.file_name)


def _where_it_began(task: Task | None, **arguments: Any) -> str:
    is_about_the_class = isinstance(task, TakeBack) or (isinstance(task, Grade) and task.edit is None)
    return url_for("grading.page" if is_about_the_class else "rubric.page", **arguments)


def _edits(task: Task, status: Status) -> list[str]:
    """Return what a preview's rubric changes."""
    if not isinstance(task, Grade) or status.state != "preview" or (view := current_view()) is None:
        return []
    try:
        rubric = current_rubric()
    except UsageError:
        return []
    before = view.folder.store.file(view.assignment.source).decode() if view.assignment.source else rubric.text
    after, words = task.edit.text if task.edit else rubric.text, current_reader().words
    staying = points_that_stay(rubric.path, before, after, view.decisions.everyone, words)
    return [*changes_between(rubric.path, before, after, words), *staying]
