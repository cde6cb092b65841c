"""An assignment's rubric: what it checks, its form, a trial of one notebook, and what students are handed."""

import contextlib
import shutil
from typing import Any
from zoneinfo import available_timezones

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

from grader.errors import UsageError
from grader.gradebook.class_history import rubric_to_put_back
from grader.pipeline.classroom.saved_options import prices_in
from grader.review.course.current import RubricOnDisk, current_assignment, current_job, current_rubric
from grader.review.course.handout import handout_of
from grader.review.course.rubric_form import EXHIBITS, FREEDOMS, RubricForm, fields_of
from grader.review.course.tasks import SOLUTION_NOTES, Edit, Grade, Kit, SolutionNotes, Status, Try, Validate
from grader.review.course.uploads import saved, uploaded
from grader.review.exhibits import download
from grader.review.form_input import InputError
from grader.review.problems import worded_problem
from grader.review.rubric_changes import amount_text
from grader.review.saving import FormError
from grader.review.visit import current_reader
from grader.rubric.editing import with_settings
from grader.rubric.loading import read_rubric_file, read_with_bases
from grader.rubric.packing import what_is_checked
from grader.storage import replace_for_good

pages = Blueprint("rubric", __name__, url_prefix="/rubric")

_ZONES = sorted(zone for zone in available_timezones() if "/" in zone or zone == "UTC")


@pages.get("")
def page(problem: FormError | None = None, typed: dict[str, str] | None = None) -> ResponseReturnValue:
    reader, rubric = current_reader(), current_rubric()
    html = reader.page(
        "rubric",
        rubric=rubric,
        fields=fields_of(rubric.file, reader.words) | (typed or {}),
        notes=_solution_notes(),
        freedoms=FREEDOMS,
        exhibits=EXHIBITS,
        zones=_ZONES,
        amount_text=amount_text,
        problem=problem,
    )
    return html, problem.status if problem else 200


@pages.post("")
def edit() -> ResponseReturnValue:
    words, rubric = current_reader().words, current_rubric()
    if request.form["digest"] != rubric.digest:
        return page(FormError(409, words.say("problem.rubric-edited-meanwhile")))
    form = RubricForm(rubric, request.form, words)
    try:
        text = with_settings(rubric.path, rubric.text, form.settings())
    except (InputError, UsageError) as error:
        return page(FormError(422, worded_problem(error, words)), form.typed)
    if rubric.file == read_rubric_file(rubric.path, text):
        return _onwards(unchanged=1)
    return _propose(rubric, rubric.edit(text))


@pages.post("/undo")
def undo() -> ResponseReturnValue:
    rubric, position = current_rubric(), request.form.get("entry", -1, type=int)
    book = (rubric.view or abort(404)).folder.book
    change = book.class_history[position] if 0 <= position < len(book.class_history) else abort(404)
    if (earlier := rubric_to_put_back(change, book)) is None or rubric.was_edited_by_hand or not rubric.view:
        return page(FormError(409, current_reader().words.say("class-history.cannot-undo")))
    return _propose(rubric, rubric.edit(rubric.view.folder.store.file(earlier).decode(), position))


@pages.post("/try")
def try_a_notebook() -> Response:
    file = next(iter(uploaded("notebook")), None) or abort(400)
    rubric, job = current_rubric(), current_job()
    notebook = saved(file, job.new_upload_folder())
    job.begin(Try(by="", lang=_class_lang(rubric), rubric=rubric.in_use, data=rubric.data, notebook=notebook))
    return redirect(url_for("job.page"), 303)


@pages.post("/kit")
def kit() -> Response:
    """Files that were supplied for single students' notebooks stay out of it."""
    rubric, supplied = current_rubric(), current_assignment().supplied
    data = [path for path in rubric.data if not path.is_relative_to(supplied.resolve())]
    current_job().begin(Kit(by="", lang=_class_lang(rubric), rubric=rubric.in_use, data=data))
    return redirect(url_for("job.page"), 303)


@pages.get("/handout")
def handout() -> Response:
    rubric = current_rubric()
    return download(handout_of(rubric.file, rubric.in_use.parent, _class_lang(rubric)), rubric.file.notebook)


@pages.post("/remove")
def remove() -> Response:
    assignment = current_assignment()
    if not assignment.can_be_removed or current_job().is_in_the_way:
        abort(409)
    for folder in (assignment.path, assignment.work):
        shutil.rmtree(folder, ignore_errors=True)
    return redirect(url_for("home.page"), 303)


def _propose(rubric: RubricOnDisk, edit: Edit) -> Response:
    """Lead to the edit's preview or, while nobody is graded, make it.

    Other points or another deadline need no notebook, so their preview is there at once.
    """
    reader, job, view = current_reader(), current_job(), rubric.view
    checked = [what_is_checked(read_with_bases(edit.path, text)) for text in (rubric.text, edit.text)]
    checks_the_same = checked[0] == checked[1]
    if view is None and checks_the_same:
        job.require_room()
        replace_for_good(edit.path, edit.text.encode())
        return _onwards(done=1)
    if view is None:
        job.begin(Validate(by=reader.by, lang=reader.words.lang, rubric=edit.path, edit=edit))
        return redirect(url_for("job.page"), 303)
    status = None
    if checks_the_same and view.assignment.source == rubric.digest:
        prices = prices_in(read_rubric_file(edit.path, edit.text), view.folder.book)
        status = Status(state="preview", preview=view.preview_with_prices(prices))
    job.begin(Grade(by=reader.by, lang=reader.words.lang, edit=edit), status)
    return redirect(url_for("job.page"), 303)


def _onwards(**notice: Any) -> Response:
    return redirect(url_for("grading.page") if "then" in request.form else url_for(".page", **notice), 303)


def _class_lang(rubric: RubricOnDisk) -> str:
    return rubric.view.folder.book.options.lang if rubric.view else current_reader().words.lang


def _solution_notes() -> SolutionNotes:
    with contextlib.suppress(FileNotFoundError, ValueError):
        return SolutionNotes.model_validate_json((current_assignment().work / SOLUTION_NOTES).read_bytes())
    return SolutionNotes()
