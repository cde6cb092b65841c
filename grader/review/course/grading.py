"""Grading: a download is added, and the page then says whose work it held and what is lacking."""

import contextlib
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

from grader.errors import UsageError
from grader.gradebook.standing import Standing
from grader.gradebook.store.contents import HandIn
from grader.intake.data_formats import is_data
from grader.pipeline.classroom.class_results import files_to_supply
from grader.pipeline.classroom.open_gradebook import ClassView
from grader.resources import LANGUAGES
from grader.review.course.current import current_assignment, current_course, current_job, current_view
from grader.review.course.folders import SHEET_SUFFIXES, roster_in
from grader.review.course.tasks import Grade, TakeBack
from grader.review.course.uploads import manabas_sheet_in, safe_name, saved, uploaded
from grader.review.previews import preview_values
from grader.review.problems import worded_problem
from grader.review.saving import FormError
from grader.review.visit import current_reader
from grader.storage import PRIVATE, make_folder
from grader.text import plain, squeezed

pages = Blueprint("grading", __name__, url_prefix="/grading")

_LOOSE = "files"
_MOST_TO_ASSIGN = 100


@dataclass(frozen=True)
class Recognition:
    """The class, by whether the grader knows whose each hand-in is."""

    recognised: list[Standing]
    absent: list[Standing]
    unknown: list[tuple[Standing, HandIn]]
    """With the latest hand-in of each."""
    assigned: list[HandIn]

    @classmethod
    def of(cls, view: ClassView) -> "Recognition":
        book = view.folder.book
        found = cls([], [], [], list({one.account: one for one in book.hand_ins.values() if one.assigned_to}.values()))
        for standing in view.standings.values():
            student = standing.student
            own = [one for one in book.hand_ins_of(student) if not one.assigned_to]
            is_doubtful = student.identity.is_unidentified or student.is_unlisted or student.shares_its_id
            if own and is_doubtful:
                found.unknown.append((standing, own[-1]))
            else:
                (found.recognised if student.hand_ins else found.absent).append(standing)
        return found


@pages.get("")
def page(problem: FormError | None = None) -> ResponseReturnValue:
    reader, view, status = current_reader(), current_view(), current_job().status
    has_just_ended = status and status.state == "done" and "done" in request.args
    preview = status.preview if status and has_just_ended else None
    html = reader.page(
        "grading",
        view=view,
        has_a_roster=bool(view and view.folder.book.options.roster) or roster_in(current_course().path) is not None,
        recognition=view and Recognition.of(view),
        most_to_assign=_MOST_TO_ASSIGN,
        lacking_files=files_to_supply(view.queue) if view else {},
        lacking_packages=sorted({name for one in view.queue for name in one.record.lacking_packages}) if view else [],
        downloads=_downloads(view) if view else [],
        has_just_ended=has_just_ended,
        problem=problem,
        **(preview_values(reader, preview) if preview else {"preview": None}),
    )
    return html, problem.status if problem else 200


@pages.post("")
def add() -> ResponseReturnValue:
    files, sheets = uploaded("download"), uploaded("sheet")
    reader, task, view = current_reader(), _new_task(), current_view()
    folder = current_job().new_upload_folder()
    paths = [saved(file, folder / _LOOSE) for file in files]
    tables = [path for path in paths if path.suffix.casefold() in SHEET_SUFFIXES and path.suffix != ".txt"]
    if sheets:
        task.sheet = saved(sheets[0], folder / "sheet")
    elif len(tables) == 1:  # The LMS's sheet was dropped in with its download.
        task.sheet = tables[0].rename(folder / tables[0].name)
        paths.remove(tables[0])
    # Each zip is a download of its own. Notebooks that come loose are one, as in a folder.
    task.sources = (
        paths if all(path.suffix.casefold() == ".zip" for path in paths) or not paths[1:] else [folder / _LOOSE]
    )
    if not task.sources and not (view and task.sheet):
        return page(FormError(422, reader.words.say("grading-page.no-download")))
    for_export = current_course().sheets[current_assignment().name]
    with contextlib.suppress(UsageError):  # The job says what is wrong with it.
        for name, content in filter(None, map(manabas_sheet_in, paths)):
            for_export.add(content, name)
    try:
        if task.sheet:
            for_export.add(task.sheet.read_bytes(), task.sheet.name)
    except UsageError as error:
        return page(FormError(422, worded_problem(error, reader.words)))
    if view is None:
        task.feedback_lang = request.form["lang"] if request.form.get("lang") in LANGUAGES else task.lang
    return _begin(task)


@pages.post("/again")
def again() -> Response:
    return _begin(_new_task())


@pages.post("/assign")
def assign() -> ResponseReturnValue:
    view, task = current_view() or abort(404), _new_task()
    labels = _students_by_label(view)
    for number, hand_in in view.folder.book.hand_ins.items():
        typed = plain(request.form.get(f"hand-in-{number}", ""))
        if typed or (hand_in.assigned_to and request.form.get("take-back") == str(number)):
            task.assigned[number] = labels.get(squeezed(typed), typed)
    if not task.assigned:
        return page(FormError(422, current_reader().words.say("grading-page.nobody-chosen")))
    return _begin(task)


@pages.post("/supply")
def supply() -> ResponseReturnValue:
    """The file is kept under the name that the notebooks ask for, whatever the instructor calls it."""
    file = next(iter(uploaded("file")), None) or abort(400)
    view, task, folder = current_view() or abort(404), _new_task(), current_assignment().supplied
    wanted = request.form["name"]
    if wanted not in files_to_supply(view.queue):
        return page(FormError(409, current_reader().words.say("grading-page.not-lacking")))
    upload = saved(file, current_job().new_upload_folder())
    make_folder(folder, PRIVATE)
    path = upload.replace(folder / (safe_name(wanted) if Path(wanted).name == wanted else upload.name))
    # From a folder, a notebook gets only the tables that it names. Any other kind of file must be offered to all.
    task.more_data = [folder if is_data(path) else path]
    return _begin(task)


@pages.post("/take-back")
def take_back() -> Response:
    reader = current_reader()
    return _begin(TakeBack(by=reader.by, lang=reader.words.lang, run=request.form.get("run", 0, type=int)))


def _new_task() -> Grade:
    reader, view = current_reader(), current_view()
    has_its_own = view is not None and view.folder.book.options.roster is not None
    roster = None if has_its_own else roster_in(current_course().path)
    return Grade(by=reader.by, lang=reader.words.lang, course_roster=roster)


def _begin(task: Grade | TakeBack) -> Response:
    current_job().begin(task)
    return redirect(url_for("job.page"), 303)


def _downloads(view: ClassView) -> list[tuple[int, list[str], int]]:
    """Return each run that alone brought some hand-ins, the last first: its number, its files' names, and how many."""
    origins = defaultdict(list)
    for hand_in in view.folder.book.hand_ins.values():
        if hand_in.brought_by == [hand_in.run]:
            origins[hand_in.run].append(hand_in.origin)
    runs = sorted(origins.items(), reverse=True)
    return [(run, sorted({Path(origin).name for origin in own} - {_LOOSE}), len(own)) for run, own in runs]


def _students_by_label(view: ClassView) -> dict[str, str]:
    """Return the student's id for each way to name them: by id and name, or by a name that nobody shares."""
    people = [one.student.identity for one in view.standings.values() if not one.student.is_unlisted]
    holders = Counter(squeezed(one.name) for one in people)
    by_name = {squeezed(one.name): one.student for one in people if one.name and holders[squeezed(one.name)] == 1}
    return by_name | {squeezed(one.student + one.name): one.student for one in people}
