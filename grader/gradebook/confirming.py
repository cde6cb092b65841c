"""A grade that a person decided, or that was exported, does not fall until a person accepts that.

Each student has a `Confirmed` grade and decision. A result that is lower, or that lacks the decision, is held: the
difference is pending, and the student is in the queue. The cause does not matter.
"""

from dataclasses import replace
from typing import TYPE_CHECKING

from grader.gradebook.contents import Confirmed
from grader.results import Grade, GradeChange, Result
from grader.scoring.decisions import Decision, Entries
from grader.scoring.tally import total

if TYPE_CHECKING:
    from grader.gradebook.standing import Standing

_ROUNDING = 0.011
"""A score and its pending points are each rounded to hundredths."""


def confirmed_now(standing: "Standing") -> Confirmed:
    """The stored one, after whatever was typed into the decisions file since."""
    stored, decision = standing.student.confirmed, standing.decision
    if decision.digest == Decision.from_json(stored.decision).digest:
        return _with_its_decision(stored, standing)
    if _has_lost_its_decision(standing, stored):
        return stored.model_copy(update={"is_decision_lost": True})
    return after_an_edit(stored, standing.student.result, standing, has_seen_both=False)


def after_an_edit(confirmed: Confirmed, before: Result | None, after: "Standing", *, has_seen_both: bool) -> Confirmed:
    """A person may lower the grade that they have before them. A fall from any other cause has to be shown to them."""
    if confirmed.is_decision_lost and not has_seen_both and lost_entries(confirmed, after.decision):
        return confirmed
    new, result = _with_its_decision(confirmed, after), after.unheld_result
    if not has_seen_both and after.decision.digest == Decision.from_json(confirmed.decision).digest:
        return new  # Only the private note changed, or a lost decision came back.
    # Before the first run nobody has seen any attempt. An excuse may well be for what arrived in place of a notebook.
    seen = before.attempts if before else [attempt for attempt in result.attempts if attempt.score is None]
    new.attempts = [attempt.number for attempt in seen]
    is_their_doing = has_seen_both or before is None or (not before.unaccepted and is_reached(confirmed, before))
    if is_reached(confirmed, result) or (is_their_doing and _falls(confirmed, result)):
        return with_grade(new, result, is_exported=False)
    return new


def accepted(standing: "Standing") -> "Standing":
    """As it stands once the instructor has accepted the held change. Its other doubts stay open."""
    confirmed = after_an_edit(standing.confirmed, standing.result, standing, has_seen_both=True)
    confirmed.attempts = standing.confirmed.attempts
    return replace(standing, given_confirmed=confirmed)


def with_grade(confirmed: Confirmed, result: Result, *, is_exported: bool) -> Confirmed:
    unmarked = {criterion.id: criterion.max_points for criterion in result.criteria if criterion.awaits_marking}
    return confirmed.model_copy(update={"grade": result.grade, "unmarked": unmarked, "is_exported": is_exported})


def held(standing: "Standing") -> Result:
    """The result, with the points between the confirmed grade and the new one pending."""
    result, confirmed, words = standing.unheld_result.model_copy(), standing.confirmed, standing.words
    before = None
    if confirmed.is_decision_lost:
        before = _grade_under(confirmed, standing)
    if _falls(confirmed, result):
        before = confirmed.grade
    notices = []
    if before:
        result.unaccepted = GradeChange(before=before, after=result.grade)
        code = "decision-lost" if confirmed.is_decision_lost else "grade-falls"
        notices.append(words.notice(code, before=words.grade(before), after=words.grade(result.grade)))
    if before and result.score is not None:
        lowest = result.score if before.score is None else min(result.score, before.score)
        if not _falls(confirmed, result):
            result.score, result.pending = lowest, total([result.score, result.pending, -lowest])
        else:
            result.pending = total([result.pending, shortfall(confirmed, result)])
    if result.excused and any(attempt.number not in confirmed.attempts for attempt in result.attempts):
        notices.append(words.notice("work-after-excuse"))
    if notices:
        result.notices, result.needs_review = [*result.notices, *notices], True
    return result


def is_reached(confirmed: Confirmed, result: Result) -> bool:
    """Whether the result has earned the confirmed grade. Criteria that were unmarked then may still be."""
    if not _has_a_score(confirmed):
        return True
    if result.score is None or result.excused:
        return False
    unmarked = sum(criterion.pending for criterion in result.criteria if criterion.id in confirmed.unmarked)
    return result.score + unmarked > _least_score(confirmed, result) - _ROUNDING


def shortfall(confirmed: Confirmed, result: Result) -> float:
    """The points that the result lacks, even if it gets all that are pending."""
    return total([_least_score(confirmed, result), -(result.score or 0), -result.pending])


def lost_entries(confirmed: Confirmed, decision: Decision) -> Entries:
    """What would bring the confirmed decision back."""
    changes = decision.changes_to(Decision.from_json(confirmed.decision))
    return {name: value for name, value in changes.items() if value is not None}


def _has_a_score(confirmed: Confirmed) -> bool:
    return bool(confirmed.grade and confirmed.grade.score and not confirmed.grade.excused)


def _falls(confirmed: Confirmed, result: Result) -> bool:
    """The grader's own failure is no fall: it leaves the student without a grade until it is mended."""
    if not _has_a_score(confirmed) or result.excused or result.status == "error":
        return False
    return shortfall(confirmed, result) > _ROUNDING


def _least_score(confirmed: Confirmed, result: Result) -> float:
    """The confirmed grade as a share of the present maximum, with whatever has been marked since."""
    grade = confirmed.grade
    assert grade
    assert grade.score is not None
    since = [criterion for criterion in result.criteria if criterion.id in confirmed.unmarked]
    out_of_then = grade.max_score - sum(confirmed.unmarked.values())
    out_of_now = result.max_score - sum(criterion.max_points for criterion in since)
    kept = grade.score * out_of_now / out_of_then if out_of_then > 0 else grade.score
    # A penalty or an adjustment that reaches 0 or the maximum can swallow a mark.
    highest = (grade.score + grade.pending) * result.max_score / grade.max_score
    return min(highest, kept + sum(criterion.points + criterion.pending for criterion in since))


def _with_its_decision(confirmed: Confirmed, standing: "Standing") -> Confirmed:
    changes = {"decision": standing.decision.as_json(), "binding": standing.binding, "is_decision_lost": False}
    return confirmed.model_copy(update=changes)


def _has_lost_its_decision(standing: "Standing", stored: Confirmed) -> bool:
    """Its table is gone, or is again what it once was, as when an editor saves an old copy of the file."""
    decision = standing.decision
    if stored.is_decision_lost and lost_entries(stored, decision):
        return True
    if not standing.has_a_table:
        return True
    earlier = (standing.store.change(number).decision for number in standing.student.history)
    is_an_old_one = bool(decision.entries) and decision.as_json() in earlier
    return is_an_old_one and _grade_under(stored, standing) != standing.unheld_result.grade


def _grade_under(confirmed: Confirmed, standing: "Standing") -> Grade:
    return standing.result_under(Decision.from_json(confirmed.decision), confirmed.binding).grade
