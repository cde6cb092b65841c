"""Setting a new assignment: a built-in one, or one from the instructor's solution."""

import itertools
from functools import cache
from pathlib import Path

from flask import Blueprint, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from grader.part_kinds import FILE_SCORES
from grader.resources import RUBRICS
from grader.review.course.current import current_course
from grader.review.course.folders import AssignmentFolder, as_a_folder_name, assignments_in
from grader.review.course.tasks import Create
from grader.review.course.uploads import safe_name, saved, uploaded
from grader.review.form_input import InputError
from grader.review.saving import FormError
from grader.review.visit import current_reader
from grader.rubric.loading import read_rubric_file
from grader.rubric.schema import RubricFile
from grader.text import plain
from grader.words import Words

pages = Blueprint("creating", __name__, url_prefix="/new")

FREEDOMS = ("seed", "model", "columns")
_SAYS_NOTHING = ("solution", "answer", "answers", "untitled", "解答", "模範解答", "解答例")


@pages.get("")
def page(problem: FormError | None = None) -> ResponseReturnValue:
    html = current_reader().page(
        "new",
        built_in=built_in_rubrics(),
        freedoms=FREEDOMS,
        metrics=FILE_SCORES,
        problem=problem,
        typed=request.values,
    )
    return html, problem.status if problem else 200


@pages.post("")
def create() -> ResponseReturnValue:
    solutions, data, truths = uploaded("solution"), uploaded("data"), uploaded("truth")
    reader, form = current_reader(), request.form
    solutions += [file for file in data if not solutions and safe_name(file.filename or "").endswith(".ipynb")][:1]
    task = Create(by=reader.by, lang=reader.words.lang, built_in=form.get("built_in", ""))
    try:
        if not solutions and task.built_in not in built_in_rubrics():
            raise InputError(reader.words.say("creating.nothing"))
        usual = Path(safe_name(solutions[0].filename or "")).stem if solutions else task.built_in
        assignment = g.assignment = _new_folder(form.get("name", ""), usual, reader.words)
    except InputError as error:
        return page(FormError(422, str(error)))
    job = current_course().job_of(assignment)
    folder = job.new_upload_folder()
    task.data = [saved(file, folder / "data") for file in data if file not in solutions]
    if solutions:
        task.solution, task.free = saved(solutions[0], folder / "solution"), form.getlist("free")
        task.truth = saved(truths[0], folder / "truth") if truths else None
        if least := plain(form.get("pass_score", "")):
            task.pass_score = f"{form.get('metric', '')}={least}"
    job.begin(task)
    return redirect(url_for("job.page"), 303)


@cache
def built_in_rubrics() -> dict[str, RubricFile]:
    """Their folders are sorted as a course's are."""
    return {one.name: read_rubric_file(one.path / "rubric.toml") for one in assignments_in(RUBRICS)}


def _new_folder(typed: str, usual: str, words: Words) -> AssignmentFolder:
    """Without a typed name, the first that is free is taken."""
    course = current_course().path
    taken = {path.name.casefold() for path in course.iterdir()}
    if typed.strip():
        if (name := as_a_folder_name(typed)) is None:
            raise InputError(words.say("creating.bad-name"))
        if name.casefold() in taken:
            raise InputError(words.say("creating.name-taken", name=name))
        return AssignmentFolder(course, name)
    numbers = itertools.count(len(assignments_in(course)) + 1)
    own = as_a_folder_name(usual) if usual.casefold() not in _SAYS_NOTHING else None
    names = itertools.chain([own], (f"{words.say('creating.usual-name')}{number}" for number in numbers))
    return AssignmentFolder(course, next(name for name in names if name and name.casefold() not in taken))
