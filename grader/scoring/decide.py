"""From one attempt's record and the instructor's decision to its result."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from grader.codes import Trait, has_trait
from grader.records import Record
from grader.results import DecisionSummary, Notice, Result, SubmissionSummary
from grader.scoring import lateness
from grader.scoring.decisions import Binding, Decision, Everyone, KeptGrade, is_named_by
from grader.scoring.figures import criteria_total, losses_in, possible_total
from grader.scoring.lateness import Deadline, Timing
from grader.scoring.settling import Judgement, Settlement, settle
from grader.scoring.tally import total
from grader.scoring.treatments import Treated, treated
from grader.text import number_text
from grader.words import Words


@dataclass(frozen=True)
class Circumstances:
    """All that bears on a result and is in neither the record nor the student's decision."""

    student: str
    words: Words
    name: str = ""
    submission: SubmissionSummary = field(default_factory=SubmissionSummary)
    timing: Timing = field(default_factory=Timing)
    binding: Binding | None = None
    everyone: Everyone = field(default_factory=Everyone)
    everyones_points: Mapping[str, float] = field(default_factory=dict)
    """Those of the points for everyone that this student gets."""
    notices: Sequence[Notice] = ()
    """Notices about how the attempt arrived."""

    @property
    def is_the_decided_notebook(self) -> bool:
        return self.binding is not None and self.binding.version == self.submission.version

    @property
    def arrived_after_the_decision(self) -> bool:
        binding = self.binding
        return binding is not None and self.submission.version not in (binding.version, *binding.known_versions)


def decide(record: Record, decision: Decision, deadline: Deadline | None, circumstances: Circumstances) -> Result:
    """Return the attempt's result. The function is pure: it reads nothing else, and changes no argument."""
    words = circumstances.words
    for_everyone = treated(record, circumstances.everyone)
    own = _judgement(record, decision, circumstances)
    overruled = [*own.overruled, *_with_what_followed(record, for_everyone.waived)]
    judgement = replace(own, overruled=overruled, costs=for_everyone.costs)
    settlement = settle(record, judgement, words.lang)
    result = _unscored_result(record, decision, circumstances, settlement)
    result.comment = _joined(for_everyone, "", decision.comment)
    is_graded_by_hand = bool(decision.points) and not any(part.awaits_marking for part in settlement.criteria)
    if record.status == "graded" or is_graded_by_hand:
        result.status, result.criteria = "graded", settlement.criteria
        result.automatic_score = settlement.automatic_score
        for criterion in result.criteria:
            criterion.comment = _joined(for_everyone, criterion.id, decision.comments.get(criterion.id, ""))
            criterion.answers = record.shown.get(criterion.id, [])
        if deadline:
            result.notices += _charge_lateness(result, decision, deadline, circumstances)
        _add_up(result, decision, decision.keep_grade if circumstances.is_the_decided_notebook else None)
    if record.error:
        result.notices.append(words.notice("error", error=record.error))
    _clear_what_was_seen(result, record, decision, circumstances)
    if not decision.excused:
        result.notices += _reminders(result, record, decision, circumstances, settlement)
    result.needs_review = any(finding.needs_review for finding in result.findings)
    result.needs_review |= any(notice.needs_review for notice in result.notices)
    return result


def with_pass_mark(result: Result, pass_mark: float) -> Result:
    """Set the result's pass mark and `mark_to_reach`, and return the result.

    Points that only the instructor can give are left out of the test, so the mark to reach shrinks in proportion.
    """
    unmarked = sum(criterion.max_points for criterion in result.criteria if criterion.awaits_marking)
    unmarked += sum(finding.pending for finding in result.findings if finding.code == "instructor-checks")
    result.pass_mark, result.mark_to_reach = pass_mark, round(pass_mark * (1 - unmarked / result.max_score), 2)
    return result


def _judgement(record: Record, decision: Decision, circumstances: Circumstances) -> Judgement:
    """Return the part of the decision that applies to this attempt.

    All of it holds for the notebook that it was about. Another attempt gets at most its points.
    """
    everyones, binding = circumstances.everyones_points, circumstances.binding
    if binding and circumstances.is_the_decided_notebook:
        is_reviewed = decision.reviewed and not _has_new_doubts(record, binding)
        return Judgement({**everyones, **decision.points}, _overruled(record, decision), is_reviewed)
    if circumstances.arrived_after_the_decision:
        return Judgement({**everyones, **decision.points}, outdated=decision.points)
    # The instructor knew this attempt, and decided about another. Only manual criteria's marks carry over.
    manual = record.terms.manual_criteria
    return Judgement({**everyones, **{name: points for name, points in decision.points.items() if name in manual}})


def _overruled(record: Record, decision: Decision) -> list[int]:
    named = [
        at for at, one in enumerate(record.findings) if any(is_named_by(typed, one) for typed in decision.overrule)
    ]
    return _with_what_followed(record, named)


def _joined(for_everyone: Treated, criterion: str, own_comment: str) -> str:
    return "\n".join(dict.fromkeys(filter(None, [*for_everyone.comments.get(criterion, ()), own_comment])))


def _with_what_followed(record: Record, named: list[int]) -> list[int]:
    """These findings, and those that are charged in place of a failure among them."""
    findings = dict(enumerate(record.findings))
    stopped = {findings[at].cell for at in named if has_trait(findings[at].code, Trait.STOPS_A_CELL)}
    followed = [at for at, one in findings.items() if one.cell in stopped and has_trait(one.code, Trait.HAS_A_CAUSE)]
    return named + followed


def _has_new_doubts(record: Record, binding: Binding) -> bool:
    """Return whether points depend on a doubt that the instructor had not seen.

    A finding that they saw as a loss is not new when it becomes a suspicion.
    """
    return any(
        finding.code not in binding.doubts
        and not (finding.price.doubt == "suspected" and finding.code in binding.losses)
        for finding in record.findings
        if finding.price.doubt and any(finding.price.costs.values())
    )


def _unscored_result(
    record: Record, decision: Decision, circumstances: Circumstances, settlement: Settlement
) -> Result:
    binding = circumstances.binding
    return Result(
        student=circumstances.student,
        name=circumstances.name,
        status=record.status,
        max_score=record.terms.max_score,
        pass_mark=record.terms.pass_mark,
        excused=decision.excused,
        findings=settlement.findings,
        tree=record.tree,
        model=next(iter(record.graded_models), None),
        models=record.graded_models,
        metrics=record.metrics,
        note=decision.note,
        notices=[notice.model_copy() for notice in circumstances.notices],
        submission=circumstances.submission.model_copy(),
        decision=DecisionSummary.model_validate(binding.model_dump()) if binding else None,
    )


def _charge_lateness(
    result: Result, decision: Decision, deadline: Deadline, circumstances: Circumstances
) -> Iterator[Notice]:
    timing, words = circumstances.timing, circumstances.words
    days = result.submission.days_late = lateness.days_late(timing, deadline, decision.extension)
    if days:
        result.lateness = lateness.explained(days, timing, deadline, decision.extension)
        result.lateness.is_waived = decision.waive_late_penalty
    if decision.waive_late_penalty:
        return
    if decision.extension and deadline.local(decision.extension) < deadline.local(deadline.at):
        yield words.notice("early-extension")
    if days:
        result.late_penalty = lateness.penalty(days, deadline)
        if deadline.per_day and timing.moment is None:
            yield words.notice("days-unknown")
    elif days is None and (timing.text or timing.is_marked_late):
        yield words.notice("time-untied" if timing.is_only_a_bound else "time-unclear", time=timing.text or "LATE")


def _add_up(result: Result, decision: Decision, kept: KeptGrade | None) -> None:
    """Set the result's score and pending points from its criteria.

    The late penalty comes first, then a kept grade, then the adjustment. The score stays from 0 to the maximum.
    """
    earned, possible = criteria_total(result), possible_total(result)
    asked_penalty, result.late_penalty = result.late_penalty, round(min(possible, result.late_penalty), 2)
    asked = decision.adjustment_points
    finals, unlimited, added = [], [], []
    for points, pending_is_lost in ((earned, True), (possible, False)):
        after_the_penalty = max(0, points - result.late_penalty)
        added.append(kept.points_to_add(losses_in(result, asked, pending_is_lost=pending_is_lost)) if kept else 0)
        finals.append(round(min(result.max_score, max(0, after_the_penalty + added[-1] + asked)), 2))
        unlimited.append(total([points, -asked_penalty, added[-1], asked]))
    result.score, result.pending, result.kept_points = finals[0], total([finals[1], -finals[0]]), added[0]
    result.adjustment, result.adjustment_reason = asked, decision.adjustment.reason if decision.adjustment else ""
    result.was_kept_in_range = unlimited != finals
    if not result.pending:  # Both are shown as far as they took effect, so that the report adds up.
        result.late_penalty = min(earned, result.late_penalty)
        result.adjustment = total([result.score, result.late_penalty, -earned, -result.kept_points])
    with_pass_mark(result, result.pass_mark)


def _clear_what_was_seen(result: Result, record: Record, decision: Decision, circumstances: Circumstances) -> None:
    """Clear `needs_review` on the findings and notices that the decision has dealt with.

    Settling every point in doubt, by points or by overruling, is as good as a review of the findings.
    """
    had_points_in_doubt = record.status != "graded" or any(finding.price.doubt for finding in record.findings)
    is_only_marked = decision.points.keys() <= record.terms.manual_criteria.keys() and record.status == "graded"
    settled_them = (
        (bool(decision.overrule) or not is_only_marked) and result.status == "graded" and not result.has_doubts
    )
    if decision.excused or (circumstances.is_the_decided_notebook and had_points_in_doubt and settled_them):
        for finding in result.findings:
            finding.needs_review = False
    seen = circumstances.binding.notices if circumstances.binding and decision.reviewed else []
    for notice in result.notices:
        if decision.excused or (notice.code in seen and circumstances.is_the_decided_notebook):
            notice.needs_review = False


def _reminders(
    result: Result, record: Record, decision: Decision, circumstances: Circumstances, settlement: Settlement
) -> Iterator[Notice]:
    """What the instructor has yet to do about this student."""
    words = circumstances.words
    unmarked = [criterion for criterion in settlement.criteria if criterion.awaits_marking]
    if result.status == "graded" and unmarked:
        yield words.notice("awaits-points", criteria=[criterion.title for criterion in unmarked])
    elif result.status != "graded" and (decision.points or decision.adjustment):
        yield words.notice(
            "incomplete-decision",
            criteria=[criterion.title for criterion in unmarked],
            ids=[criterion.id for criterion in unmarked],
        )
    if circumstances.arrived_after_the_decision:
        if record.status != "error":
            yield words.notice("changed", version=result.submission.version or "-")
        return
    used = decision.overrulings_in(record)
    unused = [typed for typed in decision.overrule if typed not in used]
    if unused and circumstances.is_the_decided_notebook:
        yield words.notice("nothing-to-overrule", typed=unused, findings=[found.id for found in result.findings] or "–")
    judged_notebooks = (
        decision.overrule
        or decision.keep_grade
        or any(part.id in decision.points and part.manual is None for part in result.criteria)
    )
    if not circumstances.is_the_decided_notebook and (judged_notebooks or (decision.reviewed and result.has_doubts)):
        yield words.notice("decision-about-another")
    elif result.has_doubts and decision.reviewed:
        codes = dict.fromkeys(finding.code for finding in result.findings if finding.pending)
        yield words.notice("new-doubts", doubts=[words.say(f"{code}.label") for code in codes])
    elif result.has_doubts:
        yield _what_a_review_would_give(result, settlement.unchecked, words)


def _what_a_review_would_give(result: Result, given: float, words: Words) -> Notice:
    lost = total([-given, *(criterion.pending for criterion in result.criteria if criterion.is_in_doubt)])
    outcome = "both" if given and lost else "given" if given else "lost"
    return words.notice("pending", outcome=outcome, given=number_text(given), lost=number_text(lost))
