"""One student's result, from their stored attempts and the decision about them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from grader.gradebook.contents import Assignment, Book, Student
from grader.gradebook.store import Store
from grader.gradebook.timeline import TimedAttempt, timed_attempts, untied_time
from grader.lms.times import parse_time
from grader.observations import Observation
from grader.records import Record
from grader.results import Notice, Result, SubmissionSummary
from grader.scoring.attempts import Contender, counted
from grader.scoring.decide import Circumstances, decide
from grader.scoring.decisions import Binding, Decision
from grader.scoring.lateness import Timing, days_late
from grader.scoring.recording import record_without_score
from grader.words import Words

_FILES_NAMED = 5


@dataclass(frozen=True)
class Standing:
    """Reads the gradebook, and changes nothing in it."""

    student: Student
    decision: Decision
    everyones_points: Mapping[str, float]
    book: Book
    assignment: Assignment
    store: Store
    words: Words

    @cached_property
    def attempts(self) -> list[TimedAttempt]:
        return timed_attempts(self.student, self.book.hand_ins_of(self.student))

    @cached_property
    def result(self) -> Result:
        return self._decided(self.decision, self.binding)

    @property
    def counted_attempt(self) -> TimedAttempt | None:
        summary = self.result.counted_attempt
        return self.attempts[summary.number - 1] if summary else None

    @property
    def record(self) -> Record:
        """That of the attempt that counts."""
        return self._record_of(self.counted_attempt)

    @cached_property
    def binding(self) -> Binding | None:
        """A new or edited decision is about what the instructor last saw, not about what this run brought."""
        student, decision = self.student, self.decision
        if not decision.judges_the_notebook:
            return None
        if student.binding and student.binding.digest == decision.digest:
            return student.binding
        seen, doubts = student.result, student.doubts
        if seen is None or seen.status == "error":
            seen, doubts = self._decided(Decision(), None), []
        version = seen.submission.version
        if decision.attempt and decision.attempt <= len(self.attempts):
            version = self.attempts[decision.attempt - 1].attempt.version
        elif decision.notebook:
            version = None if decision.notebook == "-" else decision.notebook
        if seen is not student.result or version != seen.submission.version:
            named = next((timed for timed in self.attempts if timed.attempt.version == version), None)
            doubts = self._record_of(named).doubts
        return Binding(
            digest=decision.digest,
            version=version,
            doubts=doubts,
            losses=[finding.code for finding in seen.findings if finding.points],
            notices=[notice.code for notice in seen.notices],
            known_versions=[attempt.version for attempt in seen.attempts],
        )

    def _decided(self, decision: Decision, binding: Binding | None) -> Result:
        if not self.attempts:
            return self._of_attempt(None, decision, binding)
        contenders = [
            Contender(self._of_attempt(timed, decision, binding), timed.is_latest, timed.attempt.is_named)
            for timed in self.attempts
        ]
        result = counted(contenders, self.assignment.counts, decision.attempt)
        seen = binding.notices if binding and decision.reviewed and binding.version == result.submission.version else []
        for notice in self._about_other_attempts(result, decision, binding):
            notice.needs_review &= not decision.excused and notice.code not in seen
            result.notices.append(notice)
            result.needs_review |= notice.needs_review
        return result

    def _of_attempt(self, timed: TimedAttempt | None, decision: Decision, binding: Binding | None) -> Result:
        identity = self.student.identity
        submission = SubmissionSummary(ids=identity.ids, moodle_folder=identity.moodle_folder)
        if timed:
            beside = [other.file for other in timed.hand_in.attempts if other.notebook and other is not timed.attempt]
            submission.file, submission.version = timed.attempt.file, timed.attempt.version
            submission.other_notebooks = beside + timed.hand_in.ungraded_notebooks
            submission.submitted_at = timed.timing.text
        circumstances = Circumstances(
            student=identity.student,
            name=identity.name,
            words=self.words,
            submission=submission,
            timing=timed.timing if timed else Timing(),
            binding=binding,
            everyones_points=self.everyones_points,
            notices=[*self._about_the_student(), *self._about_arrival(timed), *self._about_time(timed)]
            if timed
            else [],
        )
        return decide(self._record_of(timed), decision, self.assignment.deadline, circumstances)

    def _record_of(self, timed: TimedAttempt | None) -> Record:
        if timed is None or timed.attempt.record is None:
            return record_without_score(self.assignment.terms, "missing", Observation("not-submitted"))
        return self.store.record(timed.attempt.record)

    def _about_the_student(self) -> Iterator[Notice]:
        student, hand_ins = self.student, self.book.hand_ins_of(self.student)
        if student.identity.is_unidentified and len(self.book.students) > 1:
            yield self.words.notice("unidentified")
        elif student.is_unlisted:
            yield self.words.notice("unlisted")
        if student.shares_its_id:
            yield self.words.notice("shared-id")
        if not student.identity.is_certain and len({hand_in.run for hand_in in hand_ins}) < len(hand_ins):
            yield self.words.notice("same-name", files=[timed.attempt.file for timed in self.attempts])

    def _about_arrival(self, timed: TimedAttempt) -> Iterator[Notice]:
        hand_in = timed.hand_in
        if hand_in.is_over_the_limit:
            yield self.words.notice("too-many-notebooks", files=hand_in.ungraded_notebooks[:_FILES_NAMED])
        if hand_in.refused_files and not timed.attempt.refusal:
            yield self.words.notice("refused", files=hand_in.refused_files[:_FILES_NAMED])
        offered = [
            {part.id: part.points for part in terms.criteria}
            for terms in (self._record_of(timed).terms, self.assignment.terms)
        ]
        if offered[0] != offered[1]:
            yield self.words.notice("not-regraded")

    def _about_time(self, timed: TimedAttempt) -> Iterator[Notice]:
        deadline = self.assignment.deadline
        if deadline is None or self.decision.waive_late_penalty:
            return
        hand_ins = self.book.hand_ins_of(self.student)
        if time := untied_time(self.student, hand_ins):
            timing = Timing(time, parse_time(time), extensions=timed.timing.extensions)
            if days_late(timing, deadline, self.decision.extension) != 0:
                yield self.words.notice("time-untied", time=time)
        elif timed.hand_in.is_time_borrowed:
            yield self.words.notice("time-borrowed", time=timed.timing.text or "")
        elif not timed.timing.text and timed.timing.is_marked_late is None and self._has_times:
            yield self.words.notice("time-unknown")

    @cached_property
    def _has_times(self) -> bool:
        return any(hand_in.time for hand_in in self.book.hand_ins.values())

    def _about_other_attempts(self, result: Result, decision: Decision, binding: Binding | None) -> Iterator[Notice]:
        notice, others = self.words.notice, [attempt for attempt in result.attempts if not attempt.counts]
        if decision.attempt and result.counts_because != "picked" and decision.attempt > len(result.attempts):
            yield notice("no-such-attempt", attempt=decision.attempt, count=len(result.attempts))
        elif decision.attempt:
            if binding and any(attempt.version not in binding.known_versions for attempt in others):
                yield notice("attempt-since-pick", attempt=decision.attempt)
        elif result.score is None:
            if scored := [attempt.number for attempt in others if attempt.score is not None]:
                yield notice("earlier-attempt-scored", attempt=scored[-1])
        elif result.score < result.max_score:
            rivals = [attempt for attempt in others if self.attempts[attempt.number - 1].is_latest]
            if unread := [attempt.file for attempt in rivals if attempt.score is None or attempt.pending]:
                yield notice("attempt-unchecked", files=unread[:_FILES_NAMED])
