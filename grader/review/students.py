"""One student's page: the report, every kind of decision, the attempts and the history."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from grader.gradebook.decisions.editing import ConflictError, Edit
from grader.gradebook.history import history_of
from grader.gradebook.standing import Standing
from grader.gradebook.store.contents import Change
from grader.pipeline.classroom.submitted import files_of, links_of
from grader.reporting.plain_words import finding_name
from grader.review.class_list import ClassList
from grader.review.decision_form import Fields, changed_fields, changes_of, fields_of, findings_to_rule_on
from grader.review.form_input import InputError, what_was_seen
from grader.review.names import handle_of
from grader.review.saving import GENERAL, FormError, described, local_time, problem_of, save, titles_in
from grader.review.visit import Visit, current_visit
from grader.scoring.decisions import Decision, Entries

pages = Blueprint("students", __name__, url_prefix="/students")

_NEIGHBOURS = ("previous", "next")


@dataclass(frozen=True)
class HistoryRow:
    number: int
    change: Change
    lines: list[str]
    """A line for each entry of the decision that it changed."""
    can_be_undone: bool
    undone: Change | None
    """The entry that this one took back."""


def _neighbours(listed: ClassList, standing: Standing) -> list[Standing | None]:
    """Return the students for Previous and Next: those that the address names, while they are in the list."""
    rows = {handle_of(row): row for row in listed.rows}
    usual = zip(_NEIGHBOURS, listed.neighbours(standing), strict=True)
    return [rows.get(request.args.get(name, ""), other) for name, other in usual]


@pages.get("/<handle>")
def one(handle: str, problem: FormError | None = None, typed: Fields | None = None) -> str:
    visit = current_visit()
    standing = visit.translated(visit.student(handle))
    listed = ClassList.asked_for(visit, request.args)
    before, after = _neighbours(listed, standing)
    return visit.page(
        "student",
        standing=standing,
        fields=fields_of(standing.decision, standing) | (typed or {}),
        findings=findings_to_rule_on(standing),
        name_of=lambda finding_id: finding_name(finding_id, titles_in(standing, visit.words), visit.words),
        history=list(_history(visit, standing))[::-1],
        links=links_of(standing),
        files_of=files_of,
        local_time=local_time,
        listed=listed,
        before=before,
        after=after,
        saved_comments=visit.view.decisions.saved_comments.get(GENERAL, []),
        problem=problem,
        typed=request.form,
    )


@pages.post("/<handle>")
def decide(handle: str) -> ResponseReturnValue:
    visit = current_visit()
    standing, seen = visit.student(handle), what_was_seen()
    before = fields_of(seen.decision, standing)
    changed = changed_fields(before, request.form)
    listed = ClassList.asked_for(visit, request.args)
    # A save can move the student to another row, so the neighbours from before it go into the address.
    around = zip(_NEIGHBOURS, _neighbours(listed, standing), strict=True) if "sort" in listed.arguments else ()
    place: dict[str, Any] = listed.arguments | {name: handle_of(other) for name, other in around if other}

    def again(now: Standing) -> Entries:
        fields = fields_of(now.decision, now)
        return changes_of(fields, {name: changed[name] for name in changed if name in fields}, now, visit.words)

    try:
        saved = save(visit, [Edit(standing.result.student, seen, changes_of(before, changed, standing, visit.words))])
    except (ConflictError, InputError) as error:
        problem = problem_of(visit, error, again)
        return one(handle, problem, changed), problem.status
    return redirect(url_for(".one", handle=handle, saved=saved, **place), 303)


@pages.get("/<handle>/attempts/<int:number>")
def attempt(handle: str, number: int) -> str:
    visit = current_visit()
    return visit.page("attempt", standing=visit.student(handle), number=number)


def _history(visit: Visit, standing: Standing) -> Iterator[HistoryRow]:
    """Yield the rows of the student's history. An entry can be undone while nothing that it set has changed since."""
    before, now = Decision(), standing.decision.entries
    changes = history_of(standing.student, standing.store)
    by_number = dict(zip(standing.student.history, changes, strict=True))
    for number, change in by_number.items():
        decision = Decision.from_json(change.decision)
        changed = before.changes_to(decision)
        still_holds = all(now.get(name) == value for name, value in changed.items())
        is_a_last_confirmation = change is changes[-1] and not {"decision", "accepted"}.isdisjoint(change.reasons)
        lines = described(changed, standing, visit.words)
        can_be_undone = still_holds and (bool(changed) or is_a_last_confirmation)
        yield HistoryRow(number, change, lines, can_be_undone, by_number.get(change.undoes or 0))
        before = decision
