"""The students whom the grader is unsure about, one at a time with the evidence."""

import itertools
from collections.abc import Sequence
from typing import Any

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from grader.gradebook.decisions.choices import Choice, choices, offers
from grader.gradebook.decisions.editing import Clash, ConflictError, Edit, Seen
from grader.gradebook.standing import Standing
from grader.pipeline.classroom.class_results import files_to_supply
from grader.pipeline.classroom.submitted import files_of, links_of
from grader.review.doubt_questions import TIME_DOUBTS, question_of
from grader.review.form_input import InputError, as_points, comment_change, comment_to_show, what_was_seen
from grader.review.names import handle_of
from grader.review.saving import GENERAL, FormError, described, problem_of, save
from grader.review.visit import Visit, current_visit
from grader.scoring.decisions import Decision, Entries
from grader.storage import digest_of

pages = Blueprint("doubts", __name__, url_prefix="/doubts")

# Each keyboard shortcut means the same on every page, so that pressing one out of habit does no harm.
KEYS = {
    **dict.fromkeys(["give", "accept", "leave", "keep-grade", "restore", "stay-excused"], 1),
    **dict.fromkeys(["withhold", "zero", "accept-fall", "let-go", "unexcuse"], 2),
    **dict.fromkeys(["set-aside", "give-and-set-aside"], 3),
    "afresh": 4,
    "keep-marks": 5,
    **dict.fromkeys(["keep", "review-and-keep"], 6),
}
_FIRST_KEY_FOR_AN_ATTEMPT = 7


def groups(visit: Visit) -> dict[str, list[Standing]]:
    """Return the queue's students, grouped by their doubts.

    A review settles all of a student's doubts, so only students with exactly the same doubts go together.
    """
    return {key: list(group) for key, group in itertools.groupby(_in_order(visit), key=_group_of)}


def chosen(standing: Standing, seen: Seen, name: str) -> Entries:
    for choice in choices(standing):
        if choice.name == name:
            return dict(choice.changes)
    # It was on offer when the page was drawn, so something has changed since.
    raise ConflictError([Clash(standing.result.student, list(seen.decision.changes_to(standing.decision)))])


@pages.get("")
def listing() -> str:
    visit = current_visit()
    return visit.page("doubts", groups=groups(visit))


@pages.get("/of/<handle>")
def one(handle: str, problem: FormError | None = None) -> str:
    visit = current_visit()
    standing = visit.translated(visit.student(handle))
    queue, timed, offered = _in_order(visit), standing.counted_attempt, offers(standing)
    before, after = _neighbours(visit, standing, queue)
    shows_links = standing.result.status != "graded" or "notice-text-changed" in standing.doubts
    return visit.page(
        "doubt",
        standing=standing,
        offers=offered,
        question=question_of(standing.doubts, [choice.kind for choice, _ in offered], visit.words),
        keys=_keys_of([choice for choice, _ in offered]),
        decided=described(standing.decision.entries, standing, visit.words),
        lost=described(Decision.from_json(standing.confirmed.decision).entries, standing, visit.words)
        if standing.confirmed.is_decision_lost
        else [],
        files=list(files_of(timed.attempt)) if timed else [],
        is_the_time_in_doubt=any(code in TIME_DOUBTS for code in standing.doubts),
        lacking_files=list(files_to_supply([standing])),
        links=links_of(standing) if shows_links else [],
        before=before,
        after=after,
        group=[other for other in queue if _group_of(other) == _group_of(standing)],
        group_key=_group_of(standing),
        comment=comment_to_show("comment", standing),
        saved_comments=visit.view.decisions.saved_comments.get(GENERAL, []),
        problem=problem,
        typed=request.form,
    )


@pages.post("/of/<handle>")
def decide(handle: str) -> ResponseReturnValue:
    visit = current_visit()
    standing, seen, name = visit.student(handle), what_was_seen(), request.form["choice"]
    try:
        changes = _changes(visit, standing, seen, name)
        saved = save(visit, [Edit(standing.result.student, seen, changes, confirms=True)])
    except (ConflictError, InputError) as error:
        problem = problem_of(visit, error, lambda now: _changes(visit, now, seen, name) if now.doubts else {})
        return one(handle, problem), problem.status
    return go_on(visit, standing, saved=saved)


def go_on(visit: Visit, standing: Standing, **arguments: Any) -> ResponseReturnValue:
    """After a save, lead to the next doubt, unless this student still has one. `standing` is from before the save."""
    handle = handle_of(standing)
    is_settled = not visit.student(handle).doubts
    following = _neighbours(visit, standing, _in_order(visit))[1] if is_settled else standing
    target = url_for("doubts.one", handle=handle_of(following), of=handle, **arguments) if following else None
    return redirect(target or url_for("start", of=handle, **arguments), 303)


def _changes(visit: Visit, standing: Standing, seen: Seen, name: str) -> Entries:
    changes = _own_points(visit, standing) if name == "own" else chosen(standing, seen, name)
    if name == "afresh":  # The comment is in the box on this page, and what is in the box is saved.
        changes.pop("comment", None)
    typed = comment_change("comment", seen, visit.words)
    if name == "restore" and changes.get("comment"):  # The box did not show the lost comment.
        typed = {"comment": "\n".join(filter(None, [changes["comment"], typed.get("comment")]))}
    return changes | typed


def _keys_of(offered: Sequence[Choice]) -> dict[str, int]:
    picks = [choice.name for choice in offered if choice.attempt]
    return KEYS | {name: key for key, name in enumerate(picks, _FIRST_KEY_FOR_AN_ATTEMPT)}


def _group_of(standing: Standing) -> str:
    """For an answer in doubt, the same question and the same value too."""
    answers = sorted(
        (finding.criterion, finding.message)
        for finding in standing.result.findings_to_look_at
        if finding.code == "answer-unchecked"
    )
    return "+".join([*standing.doubts, *([digest_of(answers)[:8]] if answers else [])])


def _rank(visit: Visit, standing: Standing) -> tuple[str, str]:
    return _group_of(standing), visit.sort_key(standing)


def _in_order(visit: Visit) -> list[Standing]:
    return sorted(visit.view.queue, key=lambda standing: _rank(visit, standing))


def _neighbours(visit: Visit, standing: Standing, queue: Sequence[Standing]) -> tuple[Standing | None, Standing | None]:
    """Return the students before and after this one in the queue, which wraps around."""
    rank = _rank(visit, standing)
    around = [one for one in queue if _rank(visit, one) > rank] + [one for one in queue if _rank(visit, one) < rank]
    return (around[-1], around[0]) if around else (None, None)


def _own_points(visit: Visit, standing: Standing) -> Entries:
    """Return a review with the points that the instructor typed.

    Every criterion in doubt needs points: the review would otherwise settle it unseen.
    """
    words, changes, result = visit.words, Entries(reviewed=True), standing.result
    if standing.has_a_decision_in_doubt:
        raise ConflictError([Clash(result.student)])
    in_doubt = {part.id for part in result.criteria if part.is_in_doubt}
    for criterion in standing.record.terms.criteria:
        typed = request.form.get(f"points.{criterion.id}", "")
        if typed.strip() or criterion.id in in_doubt or result.status != "graded":
            changes[f"points.{criterion.id}"] = as_points(typed, criterion.points, words.of(criterion.title), words)
    return changes
