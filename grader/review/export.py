"""Export: the LMS's sheet is uploaded, previewed and downloaded filled in, with the feedback beside it."""

from collections.abc import Mapping
from pathlib import PurePosixPath

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from grader import output_names
from grader.errors import SheetError, UsageError
from grader.lms.columns import possible_columns
from grader.lms.export import Export, why_unsettled
from grader.lms.grade_sheet import filled_sheet
from grader.lms.report_zip import reports_zip
from grader.lms.roster import Roster
from grader.pipeline.classroom.open_gradebook import ClassView
from grader.results import ClassResults
from grader.review.exhibits import download
from grader.review.form_input import InputError, as_number
from grader.review.problems import worded_problem
from grader.review.saving import FormError
from grader.review.visit import Visit, current_visit
from grader.scoring.figures import scaled
from grader.sheets import LARGEST_MB
from grader.storage import digest_of

pages = Blueprint("export", __name__, url_prefix="/export")


@pages.get("")
def start(problem: FormError | None = None) -> ResponseReturnValue:
    visit = current_visit()
    not_final = sorted((one for one in visit.view.standings.values() if not one.result.is_settled), key=visit.sort_key)
    words, last = visit.words, visit.app_state.sheets.last
    page = visit.page(
        "export",
        not_final=[(one, why_unsettled(one.result, words)) for one in not_final],
        last=last and (last.key, last.roster.sheet.name, last.options),
        largest=LARGEST_MB,
        problem=problem,
    )
    return page, problem.status if problem else 200


@pages.post("/sheets")
def upload() -> ResponseReturnValue:
    visit = current_visit()
    file = request.files["sheet"]
    name = PurePosixPath((file.filename or "sheet.csv").replace("\\", "/")).name
    try:
        sheet = visit.app_state.sheets.add(file.read(), name)
    except UsageError as error:
        unreadable = visit.words.say("sheet-problem.unreadable")
        return start(FormError(422, unreadable, [worded_problem(error, visit.words)]))
    return redirect(url_for(".preview", key=sheet.key, **sheet.options), 303)


@pages.route("/sheets/<key>", methods=["GET", "POST"])
def preview(key: str) -> ResponseReturnValue:
    """Show the filled sheet. A POST downloads it, if it still holds what the preview showed."""
    visit = current_visit()
    words, sheet = visit.words, visit.app_state.sheets.get(key)
    if sheet is None:
        return start(FormError(404, words.say("sheet-problem.gone")))
    roster, is_wanted = sheet.roster, request.method == "POST"
    view = visit.app_state.background_reports.update_now() if is_wanted else visit.view
    export, problem, stamp = None, None, ""
    try:
        export = _filled(visit, view, roster, request.args)
        sheet.remember(request.args)
        stamp = digest_of([[result.student for result in export.done], repr(export.cells)])[:16]
    except SheetError as error:
        problem = FormError(422, words.say(f"sheet-problem.{error.problem}"))
    except InputError as error:
        problem = FormError(422, str(error))
    if export and is_wanted:
        if request.form.get("stamp") == stamp:
            visit.gradebook.note_export(view, export.done, is_a_sheet=True)
            return download(export.content, roster.sheet.name)
        problem = FormError(409, words.say("sheet-problem.changed"))
    page = visit.page(
        "export_sheet",
        name=roster.sheet.name,
        export=export,
        stamp=stamp,
        columns=possible_columns(roster),
        problem=problem,
    )
    return page, problem.status if problem and is_wanted else 200


@pages.post("/files")
def files() -> ResponseReturnValue:
    visit, name = current_visit(), request.form["file"]
    view = visit.app_state.background_reports.update_now()
    if name == output_names.GRADES_XLSX:
        content = (view.folder.path / name).read_bytes()
        visit.gradebook.note_export(view, _results(view).students, is_a_sheet=True)
        return download(content, name)
    for_moodle = name == "moodle-feedback.zip"
    results = _results(view).with_reports_in(view.folder.path)
    archive = reports_zip(results, for_moodle=for_moodle, with_unsettled="not_final" in request.form)
    visit.gradebook.note_export(view, archive.done, is_a_sheet=False)
    return download(archive.content, name if for_moodle else "reports.zip")


def _results(view: ClassView) -> ClassResults:
    students = [standing.result.model_copy() for standing in view.standings.values()]
    return ClassResults(rubric=view.assignment.name, lang=view.folder.book.options.lang, students=students)


def _filled(visit: Visit, view: ClassView, roster: Roster, options: Mapping[str, str]) -> Export:
    words, out_of = visit.words, None
    if options.get("out_of", "").strip():
        out_of = as_number(options["out_of"], words.say("export.out-of"), words)
        if out_of <= 0:
            raise InputError(words.say("sheet-problem.no-maximum"))
    return filled_sheet(
        _results(view),
        roster,
        scaled,
        column_name=options.get("column"),
        out_of=out_of,
        with_feedback=not options.get("no_feedback"),
        lang=words.lang,
    )
