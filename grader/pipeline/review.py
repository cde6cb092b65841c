"""What only the instructor's run knows: how a submission arrived, whether it was late, and their own decisions."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass

from grader.intake.submissions import Choice, Submission
from grader.pipeline.grading import Graded, Grader
from grader.results import Decided, Notice, Result
from grader.scoring.decisions import Decision, Decisions
from grader.scoring.lateness import days_late, penalty
from grader.scoring.points import Tally
from grader.scoring.settling import give_points, settle_doubts
from grader.text import number_text


@dataclass(frozen=True)
class Review:
    grader: Grader
    decisions: Decisions
    earlier: dict[str, Result]
    """The last run's results, by student."""

    def apply(self, submission: Submission, graded: Graded) -> None:
        result, decision = graded.result, self.decisions.about(graded.result.student)
        result.comment, result.excused = decision.comment, decision.excused
        result.notices += self._about_arrival(submission, graded.choice)
        result.decision = self._what_was_decided(decision, result)
        has_changed = (
            result.decision is not None
            and result.status != "error"
            and result.decision.version != result.submission.version
        )
        new_doubts = _new_doubts(result) if decision.reviewed and not has_changed else []
        if decision.reviewed and not has_changed and not new_doubts and graded.assessment:
            settle_doubts(result, graded.assessment.tally)
        reminders = list(self._give_points(result, decision))
        result.notices += self._charge_lateness(result, submission, decision)
        if has_changed:
            reminders.append(self.grader.words.notice("changed", True, version=result.submission.version or "-"))
        elif new_doubts and result.has_doubts and not decision.excused:
            labels = [self.grader.words.say(f"{code}.label") for code in new_doubts]
            reminders.append(self.grader.words.notice("new-doubts", True, doubts=labels))
        elif decision.reviewed or decision.excused:
            result.needs_review = False
            result.notices = [notice.model_copy(update={"needs_review": False}) for notice in result.notices]
        if result.has_doubts and not decision.excused and not decision.reviewed and graded.assessment:
            reminders.append(self._what_a_review_would_give(result, graded.assessment.tally))
        result.notices += reminders
        result.needs_review |= any(notice.needs_review for notice in result.notices)

    def _what_a_review_would_give(self, result: Result, tally: Tally) -> Notice:
        given = sum(tally.unchecked(criterion.id) for criterion in result.criteria if criterion.is_in_doubt)
        lost = sum(criterion.pending for criterion in result.criteria if criterion.is_in_doubt) - given
        outcome = "both" if given and lost else "given" if given else "lost"
        details = {"given": number_text(given), "lost": number_text(lost)}
        return self.grader.words.notice("pending", True, outcome=outcome, **details)

    def _about_arrival(self, submission: Submission, choice: Choice | None) -> Iterator[Notice]:
        notice = self.grader.words.notice
        if submission.identity.is_unidentified:
            yield notice("unidentified", True)
        elif submission.is_unlisted:
            yield notice("unlisted", True)
        if submission.shares_its_id:
            yield notice("shared-id", True)
        if choice and choice.others:
            paths = [file.shown for file in (choice.file, *choice.others)]
            file, *others = (path.removeprefix(f"{posixpath.commonpath(paths)}/") for path in paths)
            is_a_guess = choice.reason in ("readable", "longest")
            yield notice("several-notebooks", is_a_guess, file=file, others=others, reason=choice.reason)
        if choice and (refused := [it.shown for it in submission.files if it.refusal and it not in choice.others]):
            yield notice("refused", True, files=refused[:5])

    def _give_points(self, result: Result, decision: Decision) -> Iterator[Notice]:
        points = self.decisions.everyone.points | decision.points
        if result.status != "graded" and decision.points:
            criteria = self.grader.criteria()
            if lacking := [criterion.id for criterion in criteria if criterion.id not in points]:
                yield self.grader.words.notice("incomplete-decision", True, criteria=lacking)
                return
            result.status, result.criteria = "graded", criteria
        give_points(result, points)
        if (pending := [it.title for it in result.criteria if it.awaits_marking]) and not decision.excused:
            yield self.grader.words.notice("awaits-points", True, criteria=pending)

    def _charge_lateness(self, result: Result, submission: Submission, decision: Decision) -> Iterator[Notice]:
        deadline, identity = self.grader.rubric.file.deadline, submission.identity
        if deadline is None or result.score is None:
            return
        days = result.submission.days_late = days_late(identity, deadline, decision.extension)
        if days is None and (identity.submitted_at or identity.late):
            yield self.grader.words.notice("time-unclear", True, time=identity.submitted_at or "LATE")
        elif days:
            result.late_penalty = round(
                min(result.score + result.pending, penalty(days, deadline, result.max_score)), 2
            )
            result.add_up()
            if deadline.per_day and not identity.submitted_at:
                yield self.grader.words.notice("days-unknown", True)

    def _what_was_decided(self, decision: Decision, result: Result) -> Decided | None:
        """A new or edited decision is about the notebook and the doubts that the instructor last saw results for."""
        if not decision.judges_the_notebook:
            return None
        earlier = self.earlier.get(result.student, result)
        if earlier.decision and earlier.decision.digest == decision.digest:
            return earlier.decision
        seen = result if earlier.status == "error" else earlier
        version = decision.notebook or seen.submission.version
        seen = seen if version == seen.submission.version else result
        doubts = sorted({finding.code for finding in seen.findings if finding.needs_review})
        return Decided(digest=decision.digest, version=version, doubts=doubts)


def _new_doubts(result: Result) -> list[str]:
    """Those that points depend on, and that the instructor had not seen."""
    seen = result.decision.doubts if result.decision else []
    return sorted({finding.code for finding in result.findings if finding.pending} - set(seen))
