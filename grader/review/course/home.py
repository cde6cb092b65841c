"""The course's page: each assignment with what is left to do, and the roster."""

import contextlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from grader.errors import UsageError
from grader.lms.course_roster import lasting_identities
from grader.lms.identity import Identity
from grader.lms.roster import roster_among
from grader.review.course.current import RubricOnDisk, current_course
from grader.review.course.folders import ROSTER, SHEET_SUFFIXES, AssignmentFolder, roster_in
from grader.review.course.open_course import UNREADABLE, Progress
from grader.review.course.tasks import Grade, Status
from grader.review.course.uploads import safe_name
from grader.review.problems import worded_problem
from grader.review.saving import FormError
from grader.review.visit import current_reader
from grader.sheets import parse_sheets
from grader.storage import PRIVATE, write_whole
from grader.words import Words

pages = Blueprint("home", __name__)

_REPLACED = f"{ROSTER}-before"


@dataclass
class Card:
    assignment: AssignmentFolder
    job: Status | None
    title: str = ""
    progress: Progress | None = None
    problem: str = ""


@pages.get("/")
def page(problem: FormError | None = None) -> ResponseReturnValue:
    reader, course = current_reader(), current_course()
    cards = [_card(one, reader.words) for one in course.assignments()]
    cards += [Card(one, course.job_of(one).status) for one in course.being_made()]
    people, roster_problem = None, ""
    try:
        people = _people_in(path.read_bytes(), path.name) if (path := roster_in(course.path)) else None
    except UsageError as error:
        roster_problem = worded_problem(error, reader.words)
    before = _replaced_roster(course.path, request.args.get("replaced", ""))
    html = reader.page(
        "course", cards=cards, people=people, people_before=before, roster_problem=roster_problem, problem=problem
    )
    return html, problem.status if problem else 200


@pages.post("/roster")
def set_roster() -> ResponseReturnValue:
    reader, course, file = current_reader(), current_course(), request.files["roster"]
    name, content, words = safe_name(file.filename or ""), file.read(), reader.words
    try:
        _people_in(content, name)
    except UsageError as error:
        return page(FormError(422, worded_problem(error, words)))
    graded = list(course.views_of(course.assignments())) if "graded" in request.form else []
    if busy := [one.name for one in graded if course.job_of(one).is_in_the_way]:
        return page(FormError(409, words.say("course-roster.busy", assignments=busy)))
    suffix = Path(name).suffix.casefold()
    old, path = roster_in(course.path), course.path / f"{ROSTER}{suffix if suffix in SHEET_SUFFIXES else '.csv'}"
    if old:  # It may be the instructor's only copy.
        old.replace(old.with_name(f"{_REPLACED}{old.suffix}"))
    write_whole(path, content, PRIVATE)
    for assignment in graded:
        course.job_of(assignment).begin(Grade(by=reader.by, lang=words.lang, course_roster=path))
    return redirect(url_for(".page", replaced=old and old.suffix), 303)


def _replaced_roster(course: Path, suffix: str) -> list[Identity] | None:
    with contextlib.suppress(*UNREADABLE):
        if suffix in SHEET_SUFFIXES:
            return _people_in((course / f"{_REPLACED}{suffix}").read_bytes(), f"{ROSTER}{suffix}")
    return None


def _card(assignment: AssignmentFolder, words: Words) -> Card:
    course = current_course()
    card = Card(assignment, course.job_of(assignment).status)
    try:
        if view := course.view_of(assignment):
            card.title, card.progress = words.of(view.assignment.title), course.progress_of(assignment, view)
        else:
            card.title = words.of(RubricOnDisk.of(assignment, None).file.title)
    except UNREADABLE as error:
        card.problem = worded_problem(error, words)
    return card


@lru_cache(maxsize=2)
def _people_in(content: bytes, name: str) -> list[Identity]:
    return lasting_identities(roster_among(parse_sheets(content, name), name))
