"""A grade that a person decided, or that was exported, does not fall until a person accepts that.

Each student has a `Confirmed` grade and decision. A result that is lower, or that lacks the decision, is held: the
difference is pending, and the student is in the queue. The cause does not matter.
"""

import math
from dataclasses import replace
from typing import TYPE_CHECKING

from grader.gradebook.store.contents import Confirmed
from grader.results import GradeChange, Result
from grader.scoring.decisions import Decision, Entries, KeptGrade
from grader.scoring.figures import losses_in, possible_total
from grader.scoring.tally import total

if TYPE_CHECKING:
    from grader.gradebook.standing import Standing

_ROUNDING = 0.011
"""A score and its pending points are each rounded to hundredths."""
_ASK_WHAT_TO_DROP = {"changed", "decision-about-another", "work-after-excuse"}


def confirmed_now(standing: "Standing") -> Confirmed:
    """Return the stored `Confirmed`, updated for whatever was typed into the decisions file since."""
    stored, shown, result = standing.student.confirmed, standing.student.result, standing.unheld_result
    if not changes_to_restore(stored, standing.decision):
        return _with_its_decision(_with_the_export_regained(stored, result), standing)
    if stored.is_decision_lost or _has_lost_its_decision(standing, stored):
        return stored.model_copy(update={"is_decision_lost": True})
    may_lower = not standing.is_file_in_doubt and _may_an_edit_lower(stored, shown, result)
    if not may_lower and _falls(stored, result) and not _falls(stored, _result_under(stored, standing)):
        return stored  # The edit itself is what is held, so it can still be taken back.
    return _after_a_decision(stored, shown, standing, may_lower=may_lower)


def after_an_edit(confirmed: Confirmed, before: Result, after: "Standing") -> Confirmed:
    """Return what is confirmed after an edit on a page that does not show the new grade beforehand."""
    if not changes_to_restore(confirmed, after.decision):
        return _with_its_decision(confirmed, after)
    if confirmed.is_decision_lost:
        return confirmed
    may_lower = _may_an_edit_lower(confirmed, before, after.unheld_result)
    return _after_a_decision(confirmed, before, after, may_lower=may_lower)


def after_accepting(confirmed: Confirmed, before: Result, after: "Standing") -> Confirmed:
    """Return what is confirmed after a decision by a person who was shown the old grade and the new one."""
    return _after_a_decision(confirmed, before, after, may_lower=True)


def accepted(standing: "Standing") -> "Standing":
    """Return the standing once the instructor has accepted its held change. Its other doubts stay open."""
    confirmed = after_accepting(standing.confirmed, standing.result, standing)
    confirmed.attempts = standing.confirmed.attempts
    return replace(standing, given_confirmed=confirmed)


def with_the_rise_confirmed(standing: "Standing") -> "Standing":
    """Return the standing once the instructor has applied its new grade, which then replaces a lower confirmed one."""
    confirmed, result = standing.confirmed, standing.result
    if confirmed.grade is None or result.unaccepted or not is_reached(confirmed, result):
        return standing
    return replace(standing, given_confirmed=with_grade(confirmed, result))


def with_grade(confirmed: Confirmed, result: Result) -> Confirmed:
    unmarked = {criterion.id: criterion.max_points for criterion in result.criteria if criterion.awaits_marking}
    kept = Decision.from_json(confirmed.decision).keep_grade if result.kept_points else None
    made_up_for = kept.for_losses if kept else {}
    losses = {part: loss for part, loss in losses_in(result, result.adjustment).items() if part not in made_up_for}
    changes = {"grade": result.grade, "unmarked": unmarked, "parts": result.parts, "losses": losses}
    return confirmed.model_copy(update=changes | {"accepts_no_score": False})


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
    """Return whether the result has earned the confirmed grade.

    Criteria that were unmarked when the grade was confirmed may still be unmarked.
    """
    if not share_of(confirmed):
        return True
    if result.score is None or result.excused:
        return False
    unmarked = sum(criterion.pending for criterion in result.criteria if criterion.id in confirmed.unmarked)
    return result.score + unmarked > _least_score(confirmed, result) - _ROUNDING


def share_of(confirmed: Confirmed) -> float:
    """Return the confirmed score as a fraction of its maximum, or 0 if there is no score to protect."""
    grade = confirmed.grade
    return grade.score / grade.max_score if grade and grade.score and not grade.excused else 0


def grade_to_keep(standing: "Standing") -> KeptGrade:
    """Return the `KeptGrade` that brings the student back to the confirmed grade. It replaces any earlier one."""
    confirmed, result, adjustment = standing.confirmed, standing.unheld_result, standing.decision.adjustment_points
    lacking = total([_least_score(confirmed, result), -possible_total(result), result.late_penalty, -adjustment])
    grown = {
        part: loss
        for part, loss in losses_in(result, adjustment).items()
        if loss and loss > confirmed.losses.get(part, -math.inf) and part not in confirmed.unmarked
    }
    return KeptGrade(adds=max(0, lacking), for_losses=grown)


def changes_to_restore(confirmed: Confirmed, decision: Decision) -> Entries:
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
    is_lowered = may_lower and _falls(confirmed, result)
    if is_lowered and result.score is None:
        return new.model_copy(update={"accepts_no_score": True})
    # While pending points could still reach the confirmed grade, that one stays.
    return with_grade(new, result) if is_lowered or is_reached(confirmed, result) else new


def _with_the_export_regained(confirmed: Confirmed, result: Result) -> Confirmed:
    """A fall that was accepted no longer counts once the student is back at the grade that was exported."""
    exported = Confirmed(grade=confirmed.exported)
    is_regained = share_of(exported) > share_of(confirmed) and is_reached(exported, result)
    return with_grade(confirmed, result) if is_regained else confirmed


def _may_an_edit_lower(confirmed: Confirmed, shown: Result | None, result: Result) -> bool:
    """Return whether an edit may lower the confirmed grade without being held.

    It may if the person was shown that grade, and the result is not below the exported one.
    """
    is_at_the_grade = shown is None or (not shown.unaccepted and is_reached(confirmed, shown))
    return is_at_the_grade and not _falls(Confirmed(grade=confirmed.exported), result)


def _falls(confirmed: Confirmed, result: Result) -> bool:
    """Return whether the result is below the confirmed grade, even with all its pending points.

    The grader's own failure does not count: it leaves the student without a grade until it is mended.
    """
    if not share_of(confirmed) or result.excused or result.status == "error":
        return False
    if result.score is None and confirmed.accepts_no_score:
        return False
    return _shortfall(confirmed, result) > _ROUNDING


def _shortfall(confirmed: Confirmed, result: Result) -> float:
    """The points that the result lacks, even if it gets all that are pending."""
    return total([_least_score(confirmed, result), -(result.score or 0), -result.pending])


def _least_score(confirmed: Confirmed, result: Result) -> float:
    """Return the lowest score that keeps the confirmed grade: the same share of the result's maximum.

    Criteria that were unmarked at confirmation add the points that they have, or can still get.
    """
    grade = confirmed.grade
    assert grade
    score, out_of = grade.score or 0, grade.max_score - sum(confirmed.unmarked.values())
    on_top = [criterion for criterion in result.criteria if criterion.id in confirmed.unmarked]
    if out_of <= 0:  # Nothing was marked, so the score is an adjustment alone.
        out_of, on_top = grade.max_score, []
    share = score * (result.max_score - sum(criterion.max_points for criterion in on_top)) / out_of
    # A score stays between 0 and the maximum, so a later mark does not always add all its points.
    highest = (score + grade.pending) * result.max_score / grade.max_score
    return min(highest, share + sum(criterion.points + criterion.pending for criterion in on_top))


def _change(confirmed: Confirmed, result: Result) -> GradeChange:
    assert confirmed.grade
    old, new = confirmed.parts, result.parts
    differences = {name: (old[name], value) for name, value in new.items() if old.get(name, value) != value}
    return GradeChange(before=confirmed.grade, after=result.grade, differences=differences)


def _with_its_decision(confirmed: Confirmed, standing: "Standing") -> Confirmed:
    changes = {"decision": standing.decision.as_json(), "binding": standing.binding, "is_decision_lost": False}
    return confirmed.model_copy(update=changes)


def _has_lost_its_decision(standing: "Standing", stored: Confirmed) -> bool:
    """Return whether the confirmed decision seems to have left the decisions file by accident.

    Either its table is gone, or the grade changes with what looks like an old copy of the file, or another class's.
    """
    decision, shown = standing.decision, standing.student.result
    if not standing.has_a_table:
        return True
    if standing.is_file_in_doubt and Decision.from_json(stored.decision).entries.keys() - decision.entries.keys():
        looks_lost = True
    elif decision.entries:
        changes = map(standing.store.change, reversed(standing.student.history))
        last_alike = next((one for one in changes if one.decision == decision.as_json()), None)
        looks_lost = last_alike is not None and not last_alike.result.unaccepted
    elif decision.model_fields_set:  # Somebody typed a value such as `excused = false`.
        looks_lost = False
    else:
        looks_lost = not (shown and any(notice.code in _ASK_WHAT_TO_DROP for notice in shown.notices))
    return looks_lost and _result_under(stored, standing).grade != standing.unheld_result.grade


def _result_under(confirmed: Confirmed, standing: "Standing") -> Result:
    return standing.result_under(Decision.from_json(confirmed.decision), confirmed.binding)
