"""A grade that a person decided, or that was exported, does not fall until a person accepts that.

Each student has a `Confirmed` grade and decision. A result that is lower, or that lacks the decision, is held: the
difference is pending, and the student is in the queue. The cause does not matter.
"""

from dataclasses import replace
from typing import TYPE_CHECKING

from grader.gradebook.contents import Confirmed
from grader.results import GradeChange, Result
from grader.scoring.decisions import Decision, Entries, KeptGrade
from grader.scoring.tally import total

if TYPE_CHECKING:
    from grader.gradebook.standing import Standing

_ROUNDING = 0.011
"""A score and its pending points are each rounded to hundredths."""
_ASK_WHAT_TO_DROP = {"changed", "decision-about-another", "work-after-excuse"}


def confirmed_now(standing: "Standing") -> Confirmed:
    """The stored one, after whatever was typed into the decisions file since.

    An editor shows no grades, so typing never takes one below what was exported.
    """
    stored, shown, result = standing.student.confirmed, standing.student.result, standing.unheld_result
    if not way_back(stored, standing.decision):
        return _with_its_decision(stored, standing)
    if stored.is_decision_lost or _has_lost_its_decision(standing, stored):
        return stored.model_copy(update={"is_decision_lost": True})
    is_below_the_export = _falls(Confirmed(grade=stored.exported), result)
    may_lower = not is_below_the_export and not standing.is_file_in_doubt and _is_at_the_grade(stored, shown)
    if not may_lower and _falls(stored, result) and not _falls(stored, _result_under(stored, standing)):
        return stored  # The edit itself is what is held, so it can still be taken back.
    return _after_a_decision(stored, shown, standing, may_lower=may_lower)


def after_an_edit(confirmed: Confirmed, before: Result, after: "Standing") -> Confirmed:
    """On a page, a person may lower the grade that they have before them. That accepts no fall from another cause."""
    if not way_back(confirmed, after.decision):
        return _with_its_decision(confirmed, after)
    if confirmed.is_decision_lost:
        return confirmed
    return _after_a_decision(confirmed, before, after, may_lower=_is_at_the_grade(confirmed, before))


def after_accepting(confirmed: Confirmed, before: Result, after: "Standing") -> Confirmed:
    """For a person who was shown the old grade and the new one."""
    return _after_a_decision(confirmed, before, after, may_lower=True)


def accepted(standing: "Standing") -> "Standing":
    """As it stands once the instructor has accepted the held change. Its other doubts stay open."""
    confirmed = after_accepting(standing.confirmed, standing.result, standing)
    confirmed.attempts = standing.confirmed.attempts
    return replace(standing, given_confirmed=confirmed)


def with_grade(confirmed: Confirmed, result: Result) -> Confirmed:
    unmarked = {criterion.id: criterion.max_points for criterion in result.criteria if criterion.awaits_marking}
    return confirmed.model_copy(update={"grade": result.grade, "unmarked": unmarked, "parts": result.parts})


def held(standing: "Standing") -> Result:
    """The result, with the points between the confirmed grade and the new one pending."""
    result, confirmed, words = standing.unheld_result.model_copy(), standing.confirmed, standing.words
    if _falls(confirmed, result):
        result.unaccepted = _change(confirmed, result)
        if result.score is not None:
            result.pending = total([result.pending, _shortfall(confirmed, result)])
    elif confirmed.is_decision_lost:
        with_the_decision = _result_under(confirmed, standing)
        result.unaccepted = _change(with_grade(confirmed, with_the_decision), result)
        if result.score is not None and with_the_decision.score is not None:
            rise = max(0, total([result.score, -with_the_decision.score]))
            result.score, result.pending = total([result.score, -rise]), total([result.pending, rise])
    notices = []
    if change := result.unaccepted:
        code = "decision-lost" if confirmed.is_decision_lost else "grade-falls"
        notices.append(words.notice(code, change=words.held_change(result, change)))
    if result.excused and any(attempt.number not in confirmed.attempts for attempt in result.attempts):
        notices.append(words.notice("work-after-excuse"))
    if notices:
        result.notices, result.needs_review = [*result.notices, *notices], True
    return result


def is_reached(confirmed: Confirmed, result: Result) -> bool:
    """Whether the result has earned the confirmed grade. Criteria that were unmarked then may still be."""
    if not share_of(confirmed):
        return True
    if result.score is None or result.excused:
        return False
    unmarked = sum(criterion.pending for criterion in result.criteria if criterion.id in confirmed.unmarked)
    return result.score + unmarked > _least_score(confirmed, result) - _ROUNDING


def share_of(confirmed: Confirmed) -> float:
    """Of the maximum. 0 where there is no score to protect."""
    grade = confirmed.grade
    return grade.score / grade.max_score if grade and grade.score and not grade.excused else 0


def grade_to_keep(standing: "Standing") -> KeptGrade:
    """What brings the student back to the confirmed grade, under the present maximum and adjustment."""
    old, result, adjustment = _as_kept_grade(standing.confirmed), standing.unheld_result, standing.decision.adjustment
    criteria = [criterion for criterion in result.criteria if criterion.id not in old.without]
    out_of = total([criterion.max_points for criterion in criteria]) or result.max_score
    points = max(0, total([old.points * out_of / old.out_of, -adjustment.points if adjustment else 0]))
    lacking = total([points, result.late_penalty, *(-criterion.points for criterion in criteria)])
    return KeptGrade(points=points, out_of=out_of, without=old.without, adds_at_most=max(0, lacking))


def _as_kept_grade(confirmed: Confirmed) -> KeptGrade:
    grade = confirmed.grade
    assert grade
    out_of = grade.max_score - sum(confirmed.unmarked.values())
    if out_of <= 0:  # Nothing was marked, so the score is an adjustment alone.
        return KeptGrade(points=grade.score or 0, out_of=grade.max_score)
    return KeptGrade(points=grade.score or 0, out_of=out_of, without=list(confirmed.unmarked))


def way_back(confirmed: Confirmed, decision: Decision) -> Entries:
    """The changes that would bring the confirmed decision back. Empty if only the private note differs."""
    if decision.as_json() == confirmed.decision:
        return {}
    changes = decision.changes_to(Decision.from_json(confirmed.decision))
    return {} if changes.keys() <= {"note"} else changes


def _after_a_decision(confirmed: Confirmed, before: Result | None, after: "Standing", *, may_lower: bool) -> Confirmed:
    new, result = _with_its_decision(confirmed, after), after.unheld_result
    # Before the first run, nobody has seen any attempt. An unreadable one is then no reason to question an excuse.
    seen = before.attempts if before else [attempt for attempt in result.attempts if attempt.score is None]
    new.attempts = [attempt.number for attempt in seen]
    # While pending points could still reach the confirmed grade, that one stays.
    is_the_new_grade = is_reached(confirmed, result) or (may_lower and _falls(confirmed, result))
    return with_grade(new, result) if is_the_new_grade else new


def _is_at_the_grade(confirmed: Confirmed, shown: Result | None) -> bool:
    return shown is None or (not shown.unaccepted and is_reached(confirmed, shown))


def _falls(confirmed: Confirmed, result: Result) -> bool:
    """The grader's own failure is no fall: it leaves the student without a grade until it is mended."""
    if not share_of(confirmed) or result.excused or result.status == "error":
        return False
    return _shortfall(confirmed, result) > _ROUNDING


def _shortfall(confirmed: Confirmed, result: Result) -> float:
    """The points that the result lacks, even if it gets all that are pending."""
    return total([_least_score(confirmed, result), -(result.score or 0), -result.pending])


def _least_score(confirmed: Confirmed, result: Result) -> float:
    grade = confirmed.grade
    assert grade
    # A score stays between 0 and the maximum, so a later mark does not always add all its points.
    highest = ((grade.score or 0) + grade.pending) * result.max_score / grade.max_score
    return min(highest, _as_kept_grade(confirmed).least_score(result, with_pending=True))


def _change(confirmed: Confirmed, result: Result) -> GradeChange:
    assert confirmed.grade
    old, new = confirmed.parts, result.parts
    differences = {name: (old[name], value) for name, value in new.items() if old.get(name, value) != value}
    return GradeChange(before=confirmed.grade, after=result.grade, differences=differences)


def _with_its_decision(confirmed: Confirmed, standing: "Standing") -> Confirmed:
    changes = {"decision": standing.decision.as_json(), "binding": standing.binding, "is_decision_lost": False}
    return confirmed.model_copy(update=changes)


def _has_lost_its_decision(standing: "Standing", stored: Confirmed) -> bool:
    """Its table is gone, or the grade changes with what looks like an old copy of the file, or another class's."""
    decision, shown = standing.decision, standing.student.result
    if not standing.has_a_table:
        return True
    if standing.is_file_in_doubt and Decision.from_json(stored.decision).entries.keys() - decision.entries.keys():
        looks_lost = True
    elif decision.entries:
        changes = map(standing.store.change, standing.student.history)
        looks_lost = any(one.decision == decision.as_json() and not one.result.unaccepted for one in changes)
    elif decision.model_fields_set:  # Somebody typed a value such as `excused = false`.
        looks_lost = False
    else:
        looks_lost = not (shown and any(notice.code in _ASK_WHAT_TO_DROP for notice in shown.notices))
    return looks_lost and _result_under(stored, standing).grade != standing.unheld_result.grade


def _result_under(confirmed: Confirmed, standing: "Standing") -> Result:
    return standing.result_under(Decision.from_json(confirmed.decision), confirmed.binding)
