"""What only the instructor's run knows: how a submission arrived, whether it was late, and their own decisions."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass

from grader.intake.submissions import Choice, Submission
from grader.pipeline.grading import Graded, Grader
from grader.results import Decided, Notice, Result
from grader.scoring.decisions import Decision, Decisions
from grader.scoring.lateness import days_late, penalty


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
        reminders = list(self._give_points(result, decision))
        result.notices += self._charge_lateness(result, submission, decision)
        if self._has_changed_since(decision, result):
            reminders.append(self.grader.words.notice("changed", True, version=result.submission.version or "-"))
        elif decision.reviewed or decision.excused:
            result.needs_review = False
            result.notices = [notice.model_copy(update={"needs_review": False}) for notice in result.notices]
        result.notices += reminders
        result.needs_review |= any(notice.needs_review for notice in result.notices)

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
            criteria = self.grader.criteria({})
            if lacking := [criterion.id for criterion in criteria if criterion.id not in points]:
                yield self.grader.words.notice("incomplete-decision", True, criteria=lacking)
                return
            result.status, result.criteria = "graded", criteria
        for criterion in result.criteria:
            criterion.manual = points.get(criterion.id)
        if result.criteria:
            result.score = round(sum(criterion.points for criterion in result.criteria), 2)
        if (pending := [it.title for it in result.criteria if it.is_pending]) and not decision.excused:
            yield self.grader.words.notice("awaits-points", True, criteria=pending)

    def _charge_lateness(self, result: Result, submission: Submission, decision: Decision) -> Iterator[Notice]:
        deadline, identity = self.grader.rubric.file.deadline, submission.identity
        if deadline is None or result.score is None:
            return
        days = result.submission.days_late = days_late(identity, deadline, decision.extension)
        if days is None and (identity.submitted_at or identity.late):
            yield self.grader.words.notice("time-unclear", True, time=identity.submitted_at or "LATE")
        elif days:
            result.late_penalty = round(min(result.score, penalty(days, deadline, result.max_score)), 2)
            result.score = round(result.score - result.late_penalty, 2)
            if deadline.per_day and not identity.submitted_at:
                yield self.grader.words.notice("days-unknown", True)

    def _has_changed_since(self, decision: Decision, result: Result) -> bool:
        """A new or edited decision is about the notebook that the instructor last saw results for."""
        if not decision.judges_the_notebook:
            return False
        earlier = self.earlier.get(result.student, result)
        version = result.submission.version if earlier.status == "error" else earlier.submission.version
        if earlier.decision and earlier.decision.digest == decision.digest:
            version = earlier.decision.version
        result.decision = Decided(digest=decision.digest, version=decision.notebook or version)
        return result.status != "error" and result.decision.version != result.submission.version
