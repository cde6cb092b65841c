"""Routine marking: one manual criterion at a time, across the class."""

from dataclasses import dataclass
from typing import Any

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from grader.gradebook.decisions.editing import ConflictError, Edit
from grader.gradebook.standing import Standing
from grader.pipeline.classroom.submitted import files_of, links_of, online_texts
from grader.records import CriterionTerms
from grader.results import CriterionScore
from grader.review.doubts import go_on
from grader.review.form_input import InputError, as_points, comment_change, comment_to_show, what_was_seen
from grader.review.names import handle_of
from grader.review.saving import FormError, problem_of, save
from grader.review.visit import Visit, current_visit
from grader.scoring.decisions import Entries
from grader.scoring.levels import levels_of

pages = Blueprint("marking", __name__, url_prefix="/marking")


@dataclass(frozen=True)
class MarkingList:
    """Everyone who has work to mark for one criterion.

    Work without a score is marked under its doubt. A new attempt joins once the older decision is kept or dropped.
    """

    criterion: CriterionTerms
    marks: list[tuple[Standing, CriterionScore]]
    resubmitted: list[Standing]

    @property
    def unmarked(self) -> list[Standing]:
        return [standing for standing, mark in self.marks if mark.awaits_marking]

    @property
    def by_mark(self) -> dict[float | None, list[Standing]]:
        """The students grouped by their mark: the unmarked first, and then from the highest points down."""
        groups: dict[float | None, list[Standing]] = {}
        for standing, mark in sorted(self.marks, key=lambda pair: (not pair[1].awaits_marking, -pair[1].points)):
            groups.setdefault(mark.manual, []).append(standing)
        return groups

    def position_of(self, standing: Standing) -> int | None:
        ids = [other.result.student for other, _ in self.marks]
        return ids.index(standing.result.student) if standing.result.student in ids else None


def progress(visit: Visit) -> list[MarkingList]:
    return [_marking_list(visit, name) for name in visit.view.assignment.terms.manual_criteria]


@pages.get("")
def listing() -> str:
    visit = current_visit()
    return visit.page("marking", progress=progress(visit))


@pages.get("/<handle>/<path:criterion>")
def one(criterion: str, handle: str, problem: FormError | None = None) -> ResponseReturnValue:
    visit = current_visit()
    marking_list, standing = _marking_list(visit, criterion), visit.student(handle)
    position = marking_list.position_of(standing)
    if position is None:
        back = url_for("doubts.one" if standing.doubts else "students.one", handle=handle)
        return (visit.page("refused", problem=problem, back=back), problem.status) if problem else redirect(back, 303)
    shows_links, timed = "link" in marking_list.criterion.show, standing.counted_attempt
    team = {mate.result.student for mate in visit.view.teammates_of(standing)}
    page = visit.page(
        "mark",
        marking_list=marking_list,
        standing=standing,
        mark=marking_list.marks[position][1],
        position=position,
        via=_via(),
        levels=levels_of(marking_list.criterion),
        links=links_of(standing) if shows_links else None,
        texts=online_texts(standing) if marking_list.criterion.shows_online_text else {},
        files=list(files_of(timed.attempt)) if timed and standing.record.status != "graded" else [],
        teammates=[(mate, theirs) for mate, theirs in marking_list.marks if mate.result.student in team],
        comment=comment_to_show(f"comments.{criterion}", standing),
        saved_comments=visit.view.decisions.saved_comments.get(criterion, []),
        problem=problem,
        typed=request.form,
    )
    return page, problem.status if problem else 200


@pages.post("/<handle>/<path:criterion>")
def mark(criterion: str, handle: str) -> ResponseReturnValue:
    visit = current_visit()
    marking_list, standing, seen, words = (
        _marking_list(visit, criterion),
        visit.student(handle),
        what_was_seen(),
        visit.words,
    )
    changes = Entries()

    def again(now: Standing) -> Entries:
        listed = _marking_list(visit, criterion)
        return {} if None in (listed.position_of(standing), listed.position_of(now)) else changes

    try:
        typed = request.form["own" if request.form["points"] == "own" else "points"]
        points = as_points(typed, marking_list.criterion.points, words.of(marking_list.criterion.title), words)
        changes |= {f"points.{criterion}": points, **comment_change(f"comments.{criterion}", seen, words)}
        edits = [Edit(standing.result.student, seen, changes)]
        for mate in visit.students(request.form.getlist("teammate")):
            edits.append(Edit(mate.result.student, what_was_seen(f"seen-{handle_of(mate)}"), changes))
        saved = save(visit, edits, topic=criterion)
    except (ConflictError, InputError) as error:
        return one(criterion, handle, problem_of(visit, error, again))
    if via := _via():
        return go_on(visit, standing, saved=saved, criterion=criterion, via=via)
    arguments: dict[str, Any] = {"saved": saved, "of": handle, "criterion": criterion}
    if following := _following(
        visit, _marking_list(visit, criterion), standing, is_first_round=bool(marking_list.unmarked)
    ):
        return redirect(url_for(".one", handle=handle_of(following), **arguments), 303)
    return redirect(url_for("start", **arguments), 303)


def _via() -> str | None:
    """Return "doubt" if the mark is given from a doubt, and so leads back to the doubts."""
    return "doubt" if request.args.get("via") == "doubt" else None


def _marking_list(visit: Visit, name: str) -> MarkingList:
    criterion = visit.view.assignment.terms.manual_criteria.get(name) or abort(404)
    standings = sorted((one for one in visit.view.standings.values() if not one.result.excused), key=visit.sort_key)
    ready = [one for one in standings if not one.has_a_decision_in_doubt]
    marks = [(one, mark) for one in ready for mark in one.result.criteria if mark.id == name]
    return MarkingList(criterion, marks, [one for one in standings if one.has_an_outdated_decision])


def _following(visit: Visit, marking_list: MarkingList, standing: Standing, *, is_first_round: bool) -> Standing | None:
    """Return the next student to mark, or None.

    In the first round that is the next unmarked one, wrapping around. Once all are marked, it is simply the next.
    """
    candidates = marking_list.unmarked if is_first_round else [other for other, _ in marking_list.marks]
    later = [other for other in candidates if visit.sort_key(other) > visit.sort_key(standing)]
    return next(iter(later or marking_list.unmarked), None)
