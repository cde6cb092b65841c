"""Creates the Flask app, and serves the pages that belong to no one task: the start, settings, undo and errors."""

from dataclasses import replace
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from flask import Flask, abort, redirect, request
from flask.typing import ResponseReturnValue
from werkzeug import Response
from werkzeug.exceptions import HTTPException

from grader.errors import BusyError, GraderError, UsageError
from grader.gradebook.decisions.editing import ConflictError
from grader.reporting.pages import TEMPLATES
from grader.review import class_table, copies, doubt_groups, doubts, exhibits, export, marking, students, whole_class
from grader.review.class_list import count_states
from grader.review.form_input import tidy
from grader.review.guards import with_safe_headers
from grader.review.problems import worded_problem
from grader.review.saving import after_a_change, problem_of
from grader.review.visit import (
    HERE,
    LANGUAGE_COOKIE,
    MARKER_COOKIE,
    NAMES_COOKIE,
    AppState,
    Visit,
    current_reader,
    current_visit,
    history_entries,
)
from grader.sheets import LARGEST_MB
from grader.text import one_line

LARGEST_REQUEST = (LARGEST_MB + 1) * 2**20
_A_YEAR = 365 * 24 * 3600
_LONGEST_SETTING = 60
_HTTP_FAILURES = {404: "not-found", 413: "too-large"}
_ASSETS = {
    "page.css": (TEMPLATES / "page.css", "text/css"),
    "review.css": (HERE / "static" / "review.css", "text/css"),
    "review.js": (HERE / "static" / "review.js", "text/javascript"),
    "forms.css": (HERE / "static" / "forms.css", "text/css"),
    "course.js": (HERE / "static" / "course.js", "text/javascript"),
}


def create_app(app_state: AppState) -> Flask:
    """Return the app for one gradebook."""
    app = app_with_pages_at("")
    app.extensions["new_reader"] = lambda: Visit(app_state)
    return app


def app_with_pages_at(prefix: str) -> Flask:
    """Return an app that has a gradebook's pages under `prefix`. The caller adds the extension `new_reader`."""
    app = Flask(__name__, static_folder=None)
    app.config.update(MAX_CONTENT_LENGTH=LARGEST_REQUEST, MAX_FORM_MEMORY_SIZE=LARGEST_REQUEST)
    for part in (doubts, doubt_groups, marking, students, class_table, whole_class, copies, export, exhibits):
        app.register_blueprint(part.pages, url_prefix=prefix + (part.pages.url_prefix or ""))
    app.get("/assets/<name>")(asset)
    app.post("/settings")(settings)
    app.get(f"{prefix}/")(start)
    app.post(f"{prefix}/undo")(undo)
    app.post(f"{prefix}/saved-comments/remove")(remove_saved_comment)
    app.post(f"{prefix}/edits-by-hand")(accept_edits_by_hand)
    for error in (UsageError, GraderError, OSError, HTTPException):
        app.register_error_handler(error, failure)
    app.after_request(with_safe_headers)
    return app


def start() -> str:
    visit = current_visit()
    counts = count_states(visit.view.standings.values())
    return visit.page("start", groups=doubts.groups(visit), progress=marking.progress(visit), counts=counts)


def asset(name: str) -> Response:
    path, mimetype = _ASSETS.get(name) or abort(404)
    # An asset's address holds the token, which changes at each start, so it can be cached for long.
    return Response(path.read_bytes(), mimetype=mimetype, headers={"Cache-Control": f"private, max-age={_A_YEAR}"})


def settings() -> Response:
    response = _go_back()
    for field, cookie in {"lang": LANGUAGE_COOKIE, "names": NAMES_COOKIE, "marker": MARKER_COOKIE}.items():
        if field in request.form:
            value = quote(one_line(request.form[field]).strip()[:_LONGEST_SETTING])
            response.set_cookie(cookie, value, max_age=_A_YEAR, httponly=True, samesite="Lax")
    return response


def undo() -> ResponseReturnValue:
    visit = current_visit()
    entries = history_entries(request.form["entries"]) or abort(400)
    only = visit.student(request.form["student"]).result.student if "student" in request.form else None
    try:
        saved = after_a_change(visit, visit.gradebook.undo(entries, visit.by, only))
    except ConflictError as error:
        problem = replace(problem_of(visit, error), message=visit.words.say("conflict.undo"))
        return visit.page("refused", problem=problem, back=_own_path(request.form.get("back", ""))), problem.status
    return _go_back(saved=saved, undone="1") if saved else _go_back()


def remove_saved_comment() -> Response:
    unwanted = tidy(request.form["comment"])
    gradebook = current_visit().gradebook
    gradebook.change_saved_comments(
        request.form["topic"], lambda saved: [one for one in saved if tidy(one) != unwanted]
    )
    return _go_back()


def accept_edits_by_hand() -> Response:
    visit = current_visit()
    visit.gradebook.accept_edits_by_hand()
    visit.app_state.background_reports.update_soon()
    return _go_back()


def failure(error: Exception) -> ResponseReturnValue:
    """Render an error page. It holds what was typed, so that the same request can be sent again."""
    reader = current_reader()
    if isinstance(error, HTTPException):
        kind, status, detail = _HTTP_FAILURES.get(error.code or 0, "other"), error.code or 500, error.name
    elif isinstance(error, BusyError):
        kind, status, detail = "busy", 503, ""
    else:
        kind, status, detail = (
            "other",
            409 if isinstance(error, UsageError) else 500,
            worded_problem(error, reader.words),
        )
    can_retry = status in (409, 500, 503) and not request.files
    return reader.page("failure", kind=kind, detail=detail, can_retry=can_retry), status


def _go_back(**arguments: str) -> Response:
    path, _, query = _own_path(request.form.get("back", "")).partition("?")
    kept = [(name, value) for name, value in parse_qsl(query) if name not in ("saved", "undone")]
    return redirect(f"{path}?{urlencode([*kept, *arguments.items()])}".removesuffix("?"), 303)


def _own_path(wanted: str) -> str:
    """Return `wanted` if it is one of this app's pages, or else the start page, so that no form redirects elsewhere."""
    start = f"{request.script_root}/"
    return wanted if wanted.startswith(start) and wanted.isprintable() and not urlsplit(wanted).netloc else start
