"""Decisions about the whole class. Each is previewed, is one entry of the class's history, and can be undone."""

import json
from collections.abc import Iterator
from typing import Any

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from pydantic import ValidationError

from grader.gradebook.class_history import changes_to_undo, rubric_to_put_back
from grader.gradebook.decisions.decisions_file import require_fitting
from grader.gradebook.store.contents import ClassChange
from grader.pipeline.classroom.saved_options import rubric_path
from grader.records import Answer
from grader.reporting.plain_words import finding_name
from grader.reporting.plot_drawing import picture_html
from grader.reporting.tree_drawing import tree_svg
from grader.review import commonest
from grader.review.form_input import InputError, as_number, as_points, as_text
from grader.review.previews import preview_values
from grader.review.rubric_changes import changes_between
from grader.review.saving import FormError, local_time
from grader.review.visit import Visit, current_visit
from grader.scoring.decisions import ALL, Entries, Everyone
from grader.scoring.treatments import MODEL, mistake_name
from grader.text import number_text
from grader.views import TreePicture
from grader.words import Words

pages = Blueprint("whole_class", __name__, url_prefix="/whole-class")

_MOST_IN_THE_HISTORY = 30


@pages.get("")
def page(problem: FormError | None = None) -> ResponseReturnValue:
    visit = current_visit()
    standings = [one for one in visit.view.standings.values() if not one.result.excused]
    html = visit.page(
        "whole_class",
        mistakes=commonest.mistakes_of(standings),
        answers=commonest.answers_of(standings),
        models=commonest.models_of(standings),
        in_force=visit.view.decisions.everyone.entries,
        subject_of=lambda entry: _subject_of(entry, visit),
        described=lambda entry, value: _described(entry, value, visit),
        example_of=lambda shared: _example_of(shared, visit),
        picture_of=lambda answer: _picture_of(answer, visit.words),
        problem=problem,
        typed=request.form,
    )
    return html, problem.status if problem else 200


@pages.post("/preview")
def propose() -> ResponseReturnValue:
    """Lead to what a form would change. The preview has an address of its own, so that Back works."""
    visit, form, position = current_visit(), request.form, request.form.get("undo", type=int)
    try:
        if position is not None:
            history = visit.view.folder.book.class_history
            change = history[position] if 0 <= position < len(history) else abort(404)
            if not (changes := changes_to_undo(change, visit.view.decisions.everyone)):
                raise InputError(visit.words.say("class-history.cannot-undo"))
        else:
            changes = {form["remove"]: None} if "remove" in form else _typed_changes(visit)
        _require_usable(changes, visit)
        if _stands_already(changes, visit):
            raise InputError(visit.words.say("whole-class.no-change"))
    except InputError as error:
        return page(FormError(422, str(error)))
    return redirect(url_for(".preview", changes=json.dumps(changes, ensure_ascii=False), undoes=position), 303)


@pages.get("/preview")
def preview() -> ResponseReturnValue:
    visit = current_visit()
    changes = _sent_changes(visit)
    return redirect(url_for(".page"), 303) if _stands_already(changes, visit) else _preview_page(visit, changes)


@pages.post("")
def apply() -> ResponseReturnValue:
    visit, undoes = current_visit(), request.form.get("undoes", type=int)
    changes = _sent_changes(visit)
    if not visit.gradebook.change_everyone(changes, request.form["stamp"], visit.by, undoes):
        visit.refresh_view()
        if not _stands_already(changes, visit):  # It does after a second click on the button.
            return _preview_page(visit, changes, FormError(409, visit.words.say("whole-class.changed"))), 409
    visit.app_state.background_reports.update_soon()
    return redirect(url_for(".history", done=1), 303)


@pages.get("/history")
def history() -> str:
    visit = current_visit()
    book, everyone = visit.view.folder.book, visit.view.decisions.everyone
    rows = [
        (
            position,
            change,
            _lines_of(change, visit),
            changes_to_undo(change, everyone),
            rubric_to_put_back(change, book),
        )
        for position, change in list(enumerate(book.class_history))[: -_MOST_IN_THE_HISTORY - 1 : -1]
    ]
    return visit.page("class_history", rows=rows, entries=book.class_history, local_time=local_time)


def _typed_changes(visit: Visit) -> Entries:
    form, words = request.form, visit.words
    if "who" in form:
        criteria = {criterion.id: criterion for criterion in visit.view.assignment.terms.criteria}
        criterion = criteria.get(form["criterion"]) or abort(400)
        typed = form["points"].strip() or str(criterion.points)
        key = "points_with_link" if form["who"] == "link" else "points"
        points = as_points(typed, criterion.points, words.of(criterion.title), words)
        return {f"{key}.{criterion.id}": ALL if points == criterion.points else points}
    treatment: dict[str, Any] = {}
    if "waive" in form or form.get("cost", "").strip():
        cost = 0 if "waive" in form else abs(as_number(form["cost"], words.say("whole-class.cost"), words))
        treatment = {"cost": cost} | ({"criterion": form["criterion"]} if cost and form.get("criterion") else {})
    if comment := as_text(form.get("comment", ""), words):
        treatment["comment"] = comment
    return {form["entry"]: treatment or None}


def _sent_changes(visit: Visit) -> Entries:
    try:
        changes = dict(json.loads(request.values["changes"]))
    except (ValueError, TypeError):
        abort(400)
    _require_usable(changes, visit)
    return changes


def _require_usable(changes: Entries, visit: Visit) -> None:
    view = visit.view
    try:
        decisions = view.decisions.model_copy(update={"everyone": view.decisions.everyone.changed(changes)})
    except ValidationError:
        abort(400)
    require_fitting(decisions, view.folder.decisions_file, view.assignment.most_points)


def _stands_already(changes: Entries, visit: Visit) -> bool:
    now = visit.view.decisions.everyone
    return now.changed(changes).entries == now.entries


def _preview_page(visit: Visit, changes: Entries, problem: FormError | None = None) -> str:
    return visit.page(
        "class_preview",
        lines=[_described(entry, value, visit) for entry, value in changes.items()],
        changes=json.dumps(changes),
        undoes=request.values.get("undoes", type=int),
        problem=problem,
        **preview_values(visit, visit.view.with_everyone(changes)[1]),
    )


def _lines_of(change: ClassChange, visit: Visit) -> list[str]:
    if change.everyone:
        before, after = map(Everyone.model_validate, change.everyone)
        return [_described(entry, value, visit) for entry, value in before.changes_to(after).items()]
    folder = visit.view.folder
    if not change.rubric or not change.rubric[0]:
        return [visit.words.say("class-history.another-rubric")]
    old, new = (folder.store.file(digest or "").decode() for digest in change.rubric)
    return changes_between(rubric_path(folder), old, new, visit.words) or [visit.words.say("class-history.its-files")]


def _subject_of(entry: str, visit: Visit) -> str:
    """Return what an entry of the decisions about everyone is about."""
    words, (key, _, name) = visit.words, entry.partition(".")
    titles = {criterion.id: words.of(criterion.title) for criterion in visit.view.assignment.terms.criteria}
    if key == "mistakes":
        return finding_name(name, titles, words)
    if key == "answers":
        criterion, _, value = name.partition("=")
        if criterion == MODEL:
            return words.say("whole-class.a-model")
        return words.say("whole-class.an-answer", criterion=titles.get(criterion, criterion), value=value)
    return words.say(f"whole-class.{key}", criterion=titles.get(name, name))


def _described(entry: str, value: Any, visit: Visit) -> str:
    words = visit.words
    return f"{_subject_of(entry, visit)} → {' · '.join(_effects(value, words))}"


def _effects(value: Any, words: Words) -> Iterator[str]:
    if value is None:
        yield words.say("whole-class.as-the-rubric")
    elif value == ALL:
        yield words.say("whole-class.all-its-points")
    elif not isinstance(value, dict):
        yield words.say("review.points", points=number_text(value))
    else:
        if (cost := value.get("cost")) is not None:
            yield words.say("whole-class.costs" if cost else "whole-class.waived", points=number_text(cost))
        if "comment" in value:
            yield words.say("whole-class.commented", comment=value["comment"])


def _example_of(shared: commonest.Shared, visit: Visit) -> str:
    standing = visit.translated(shared.students[0])
    own = (one.message for one in standing.result.findings if f"mistakes.{mistake_name(one)}" == shared.entry)
    return visit.mask(standing)(next(own, ""))


def _picture_of(answer: Answer, words: Words) -> Markup:
    picture = answer.picture
    return tree_svg(picture, words) if isinstance(picture, TreePicture) else picture_html(picture, words, is_small=True)
