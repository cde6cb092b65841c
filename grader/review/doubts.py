"""The students whom the grader is unsure about: one at a time with the evidence, or a group with one doubt at once."""

import itertools
from collections.abc import Sequence

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from grader.gradebook.editing import Clash, ConflictError, Edit, Seen, clash_of, edited
from grader.gradebook.standing import Standing
from grader.pipeline.submitted import files_of, links_of
from grader.results import Result
from grader.review.names import handle_of
from grader.review.saving import GENERAL, Problem, described, problem_of, save
from grader.review.typing_in import TypingError, as_points, as_text, tidy, what_was_seen
from grader.review.visit import Visit, current_visit
from grader.scoring.choices import Choice, choices, has_an_outdated_decision
from grader.scoring.decisions import Entries

pages = Blueprint("doubts", __name__, url_prefix="/doubts")

_MOST_TOGETHER = 50


def groups(visit: Visit) -> dict[str, list[Standing]]:
    """By their doubts. A review settles all of a student's doubts, so only those with the very same go together."""
    return {key: list(group) for key, group in itertools.groupby(_in_order(visit), key=_group_of)}


@pages.get("")
def listing() -> str:
    visit = current_visit()
    return visit.page("doubts", groups=groups(visit))


@pages.get("/of/<handle>")
def one(handle: str, problem: Problem | None = None) -> str:
    visit = current_visit()
    standing = visit.in_my_language(visit.student(handle))
    queue, timed = _in_order(visit), standing.counted_attempt
    before, after = _neighbours(visit, standing, queue)
    is_outdated = has_an_outdated_decision(standing.result)
    return visit.page(
        "doubt",
        standing=standing,
        offers=_offers(standing),
        decided=described(standing.decision.entries, standing, visit.words) if is_outdated else [],
        can_give_points=bool(standing.doubts) and not is_outdated,
        files=list(files_of(timed.attempt)) if timed else [],
        links=links_of(standing) if standing.result.status != "graded" else [],
        before=before,
        after=after,
        group=[other for other in queue if other.doubts == standing.doubts],
        group_key=_group_of(standing),
        saved_comments=visit.view.decisions.saved_comments.get(GENERAL, []),
        problem=problem,
        typed=request.form,
    )


@pages.post("/of/<handle>")
def decide_one(handle: str) -> ResponseReturnValue:
    visit = current_visit()
    standing, seen, name = visit.student(handle), what_was_seen(), request.form["choice"]
    try:
        changes = _own_points(visit, standing) if name == "own" else _chosen(standing, seen, name)
        if tidy(request.form.get("comment", seen.decision.comment)) != tidy(seen.decision.comment):
            changes |= {"comment": as_text(request.form["comment"], visit.words)}
        saved = save(visit, [Edit(standing.result.student, seen, changes, confirms=True)])
    except (ConflictError, TypingError) as error:
        problem = problem_of(visit, error)
        return one(handle, problem), problem.status
    is_settled = not visit.student(handle).doubts
    following = _neighbours(visit, standing, _in_order(visit))[1] if is_settled else standing
    target = url_for(".one", handle=handle_of(following), saved=saved, of=handle) if following else None
    return redirect(target or url_for("start", saved=saved, of=handle), 303)


@pages.get("/alike/<key>")
def group(key: str, problem: Problem | None = None) -> ResponseReturnValue:
    visit = current_visit()
    members = groups(visit).get(key, [])
    if not members and not problem:
        return redirect(url_for(".listing"), 303)
    shown = [visit.in_my_language(standing) for standing in members[:_MOST_TOGETHER]]
    rows = [(standing, {choice.name: result for choice, result in _offers(standing)}) for standing in shown]
    common = [choice for choice in _choices(shown[0]) if all(choice.name in row[1] for row in rows)] if rows else []
    page = visit.page(
        "doubt_group",
        key=key,
        rows=rows,
        common=common,
        more=len(members) - len(shown),
        saved_comments=visit.view.decisions.saved_comments.get(GENERAL, []),
        problem=problem,
        typed=request.form,
    )
    return page, problem.status if problem else 200


@pages.post("/alike/<key>")
def decide_group(key: str) -> ResponseReturnValue:
    visit = current_visit()
    try:
        comment, edits = as_text(request.form.get("comment", ""), visit.words), []
        for standing in visit.students(dict.fromkeys(request.form.getlist("student"))):
            seen = what_was_seen(f"seen-{handle_of(standing)}")
            changes = _chosen(standing, seen, request.form["choice"])
            if comment:
                changes |= {"comment": f"{seen.decision.comment}\n{comment}".strip()}
            edits.append(Edit(standing.result.student, seen, changes, confirms=True))
        if not edits:
            raise TypingError(visit.words.say("wrong.nobody"))
        saved = save(visit, edits)
    except (ConflictError, TypingError) as error:
        return group(key, problem_of(visit, error))
    return redirect(
        url_for(".group", key=key, saved=saved) if key in groups(visit) else url_for(".listing", saved=saved), 303
    )


def _group_of(standing: Standing) -> str:
    return "+".join(standing.doubts)


def _rank(visit: Visit, standing: Standing) -> tuple[str, str]:
    return _group_of(standing), visit.place_of(standing)


def _in_order(visit: Visit) -> list[Standing]:
    return sorted(visit.view.queue, key=lambda standing: _rank(visit, standing))


def _neighbours(visit: Visit, standing: Standing, queue: Sequence[Standing]) -> tuple[Standing | None, Standing | None]:
    """After the last comes the first."""
    rank = _rank(visit, standing)
    around = [one for one in queue if _rank(visit, one) > rank] + [one for one in queue if _rank(visit, one) < rank]
    return (around[-1], around[0]) if around else (None, None)


def _choices(standing: Standing) -> list[Choice]:
    return choices(standing.result, standing.record, standing.decision)


def _offers(standing: Standing) -> list[tuple[Choice, Result]]:
    """Each with the result that saving it would give."""
    student, seen = standing.result.student, Seen.of(standing)
    return [
        (choice, edited(standing, Edit(student, seen, choice.changes, confirms=True)).result)
        for choice in _choices(standing)
    ]


def _chosen(standing: Standing, seen: Seen, name: str) -> Entries:
    for choice in _choices(standing):
        if choice.name == name:
            return dict(choice.changes)
    # It was on offer when the page was drawn, so something has changed since.
    student = standing.result.student
    clash = clash_of(Edit(student, seen, {}, confirms=True), standing)
    raise ConflictError([clash or Clash(student, list(seen.decision.changes_to(standing.decision)))])


def _own_points(visit: Visit, standing: Standing) -> Entries:
    """Every criterion in doubt needs points: the review that goes with them would otherwise settle it unseen."""
    words, changes, result = visit.words, dict[str, object](reviewed=True), standing.result
    in_doubt = {part.id for part in result.criteria if part.is_in_doubt}
    for criterion in standing.record.terms.criteria:
        typed = request.form.get(f"points.{criterion.id}", "")
        if typed.strip() or criterion.id in in_doubt or result.status != "graded":
            changes[f"points.{criterion.id}"] = as_points(typed, criterion.points, words.of(criterion.title), words)
    return changes
