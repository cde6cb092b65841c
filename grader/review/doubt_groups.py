"""Students with the same doubts, decided together."""

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from grader.gradebook.decisions.choices import offers
from grader.gradebook.decisions.editing import ConflictError, Edit, Seen
from grader.gradebook.standing import Standing
from grader.review.doubt_questions import question_of
from grader.review.doubts import KEYS, chosen, groups
from grader.review.drafts import undone_addition
from grader.review.form_input import InputError, as_text, what_was_seen
from grader.review.names import handle_of
from grader.review.saving import GENERAL, FormError, problem_of, save
from grader.review.visit import Visit, current_visit
from grader.scoring.decisions import Entries

pages = Blueprint("doubt_groups", __name__, url_prefix="/doubts/alike")

_MOST_TOGETHER = 50


@pages.get("/<key>")
def group(key: str, problem: FormError | None = None) -> ResponseReturnValue:
    visit = current_visit()
    members = groups(visit).get(key, [])
    if not members and not problem:
        return redirect(url_for("doubts.listing"), 303)
    rows = []
    for standing in map(visit.translated, members[:_MOST_TOGETHER]):
        # Which attempt should count is a question about one student.
        rows.append((standing, {choice.kind: result for choice, result in offers(standing) if not choice.attempt}))
    kinds = sorted({kind for _, outcomes in rows for kind in outcomes}, key=lambda kind: (KEYS.get(kind, 9), kind))
    page = visit.page(
        "doubt_group",
        group_key=key,
        rows=rows,
        kinds=kinds,
        question=question_of(members[0].doubts, kinds, visit.words) if kinds else "",
        keys=KEYS,
        more=len(members) - len(rows),
        comment=request.form.get("comment", undone_addition(members[0]) if members else ""),
        saved_comments=visit.view.decisions.saved_comments.get(GENERAL, []),
        problem=problem,
        typed=request.form,
    )
    return page, problem.status if problem else 200


@pages.post("/<key>")
def decide(key: str) -> ResponseReturnValue:
    visit = current_visit()
    try:
        saved = save(visit, _edits(visit, request.form["choice"]))
    except (ConflictError, InputError) as error:
        return group(key, problem_of(visit, error, lambda now: _changes_again(visit, key, now)))
    if key in groups(visit):
        return redirect(url_for(".group", key=key, saved=saved), 303)
    return redirect(url_for("doubts.listing", saved=saved, alike=key), 303)


def _changes_again(visit: Visit, key: str, standing: Standing) -> Entries:
    if not any(member is standing for member in groups(visit).get(key, [])):
        return {}
    return chosen(standing, Seen.of(standing), request.form["choice"])


def _edits(visit: Visit, kind: str) -> list[Edit]:
    """Return an edit for each student who is ticked, and whose row showed a score for this choice."""
    comment, edits = as_text(request.form.get("comment", ""), visit.words), []
    for standing in visit.students(dict.fromkeys(request.form.getlist("student"))):
        if kind in request.form.get(f"offered-{handle_of(standing)}", "").split():
            seen = what_was_seen(f"seen-{handle_of(standing)}")
            changes = chosen(standing, seen, kind)
            if comment:
                changes["comment"] = f"{seen.decision.changed(changes).comment}\n{comment}".strip()
            edits.append(Edit(standing.result.student, seen, changes, confirms=True))
    if not edits:
        raise InputError(visit.words.say("wrong.nobody"))
    return edits
