"""Grades one submission. The batch, the self-check and CI all come through here."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from grader.errors import UnreadableError
from grader.execution.executors import Executor
from grader.execution.job import Limits
from grader.families.tree.references import Reference, compare
from grader.intake.own_files import offered_files
from grader.intake.submissions import Choice, Submission
from grader.notebook import Notebook
from grader.observations import Observation, unreadable, unsure
from grader.pipeline.assess import Assessment, assess
from grader.pipeline.running import Runner
from grader.pipeline.solutions import load_references
from grader.pipeline.summaries import metric_summaries, tree_summary
from grader.results import CriterionScore, Handed, Result, Status
from grader.rubric.loading import Rubric
from grader.scoring.points import Charge, Tally
from grader.words import Words

_log = logging.getLogger("grader")


@dataclass(frozen=True)
class Graded:
    """A result, with what its report and the class overview need besides."""

    result: Result
    choice: Choice | None = None
    assessment: Assessment | None = None
    reference: Reference | None = None


@dataclass(frozen=True)
class Grader:
    rubric: Rubric
    executor: Executor
    limits: Limits
    shared_files: Mapping[str, bytes]
    words: Words
    solutions_executor: Executor

    @cached_property
    def references(self) -> Sequence[Reference]:
        return load_references(self.rubric, self.shared_files, self.solutions_executor)

    def grade(self, submission: Submission) -> Graded:
        if not submission.uploads:
            return self._without_score(submission, "missing", Observation("not-submitted"))
        try:
            choice = submission.choose(self.rubric.assignment)
        except UnreadableError as error:
            return self._without_score(submission, "unreadable", unreadable(error))
        files = offered_files(choice.notebook, self.shared_files, submission.files_with(choice))
        assessment = assess(choice.notebook, files, self.rubric, Runner(self.executor, self.limits, self.rubric.task))
        return self._scored(submission, choice, assessment)

    def failed(self, submission: Submission, error: Exception) -> Graded:
        """The grader's own failure gives no score at all, never a zero."""
        _log.debug("grading %r failed", submission.identity.student, exc_info=error)
        graded = self._without_score(submission, "error", unsure("grader-error"))
        graded.result.notices.append(self.words.notice("error", True, error=f"{type(error).__name__}: {error}"[:500]))
        return graded

    def criteria(self, tally: Tally | None = None) -> list[CriterionScore]:
        return [
            CriterionScore(
                id=name,
                title=self.words.of(criterion.title),
                description=self.words.of(criterion.description),
                max_points=criterion.points,
                automatic=tally.points.get(name) if tally else None,
                pending=tally.pending(name) if tally and not criterion.manual else criterion.points,
            )
            for name, criterion in self.rubric.file.criteria.items()
            if criterion.points
        ]

    def _scored(self, submission: Submission, choice: Choice, assessment: Assessment) -> Graded:
        run, model, tally = assessment.run, assessment.model, assessment.tally
        verdict, reference = compare(model, self.references) if model else (None, None)
        result = self._result(submission, "graded", tally.charges, choice.notebook)
        result.criteria, result.automatic_score = self.criteria(tally), tally.total
        result.add_up()
        result.tree, result.metrics = tree_summary(model, run, verdict) if model else None, metric_summaries(run)
        result.submission.file, result.submission.version = choice.file.shown, choice.notebook.digest
        result.submission.other_notebooks = [other.shown for other in choice.others]
        return Graded(result, choice, assessment, reference)

    def _without_score(self, submission: Submission, status: Status, why: Observation) -> Graded:
        result = self._result(submission, status, [Charge(why)], None)
        result.submission.file = submission.uploads[0].item.shown if submission.uploads else None
        return Graded(result)

    def _result(
        self, submission: Submission, status: Status, charges: Sequence[Charge], notebook: Notebook | None
    ) -> Result:
        identity = submission.identity
        findings = [self.words.charged(it, notebook) for it in charges]
        return Result(
            student=identity.student,
            name=identity.name,
            status=status,
            max_score=self.rubric.file.max_score,
            pass_mark=self.rubric.file.pass_mark.of(self.rubric.file.max_score),
            needs_review=any(finding.needs_review for finding in findings),
            findings=findings,
            submission=Handed(
                ids=identity.ids, moodle_folder=identity.moodle_folder, submitted_at=identity.submitted_at
            ),
        )
