"""One student's result, from their stored attempts and the decision about them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from grader.gradebook.decisions import held_changes
from grader.gradebook.store.contents import Assignment, Book, Change, Confirmed, Student
from grader.gradebook.store.database import Store
from grader.gradebook.submissions.notices import ArrivalNotices
from grader.gradebook.submissions.timeline import TimedAttempt, text_versions, timed_attempts
from grader.observations import Observation
from grader.records import Record, Terms
from grader.results import Grade, Notice, Result, SubmissionSummary
from grader.scoring.attempts import Contender, counted
from grader.scoring.decide import Circumstances, decide
from grader.scoring.decisions import Binding, Decision, Everyone, Grounds
from grader.scoring.lateness import Timing
from grader.scoring.pricing import repriced
from grader.scoring.recording import record_without_score
from grader.storage import fingerprint
from grader.views import Details
from grader.words import Words


@dataclass(frozen=True)
class Standing:
    """One student's result, worked out from the gradebook and the decisions. It changes nothing in either."""

    student: Student
    decision: Decision
    everyone: Everyone
    book: Book
    assignment: Assignment
    store: Store
    words: Words
    report: str
    """Where the student's report goes, if they have one."""
    has_a_link: bool = False
    """Whether the student handed in a share link. It is looked up only where points depend on it."""
    has_a_table: bool = True
    """Whether the decisions file has a table for this student, even an empty one."""
    is_file_in_doubt: bool = False
    """Whether the decisions file changed beyond single students' tables.

    A new entry may then not be meant for this student.
    """
    given_binding: Binding | None = None
    given_confirmed: Confirmed | None = None
    """This and `given_binding` are set after an edit on a page, where it is known what the person saw."""

    @property
    def everyones_points(self) -> Mapping[str, float]:
        return self.everyone.points_for(self.assignment.terms, has_a_link=self.has_a_link)

    def take_the_stored_result(self) -> None:
        """Spare working the result out. Call it only if the stored one rests on all that this standing does."""
        result = self.__dict__["result"] = self.student.result
        for notice, summary in zip(result.notices if result else (), self.student.notice_summaries, strict=False):
            notice.summary = summary

    @cached_property
    def attempts(self) -> list[TimedAttempt]:
        return timed_attempts(self.student, self.book.hand_ins_of(self.student))

    @cached_property
    def result(self) -> Result:
        return held_changes.held(self)

    @cached_property
    def unheld_result(self) -> Result:
        """The result if every held change were accepted."""
        result = self.result_under(self.decision, self.binding)
        result.report = None if result.status == "missing" else self.report
        return result

    @cached_property
    def confirmed(self) -> Confirmed:
        return self.given_confirmed or held_changes.confirmed_now(self)

    @property
    def grade_at_stake(self) -> Grade | None:
        """The confirmed grade, if what is still open could end below it."""
        return None if held_changes.is_reached(self.confirmed, self.unheld_result) else self.confirmed.grade

    @cached_property
    def doubts(self) -> list[str]:
        return sorted(self.result.doubt_codes)

    @property
    def has_an_outdated_decision(self) -> bool:
        """Whether the decision was made about another notebook than the one that counts."""
        return "notice-changed" in self.doubts or "notice-decision-about-another" in self.doubts

    @property
    def has_a_decision_in_doubt(self) -> bool:
        """Whether the instructor must say what becomes of the decision, before any question about the notebook."""
        return self.has_an_outdated_decision or not {"notice-decision-lost", "notice-work-after-excuse"}.isdisjoint(
            self.doubts
        )

    @property
    def decided_attempt(self) -> TimedAttempt | None:
        """The attempt that the decision is about."""
        return self._with_version(self.binding.version) if self.binding else None

    @cached_property
    def grounds(self) -> dict[str, Grounds]:
        """The grounds that points in each criterion would have if they were given now."""
        texts = fingerprint([text_versions(self.attempts), self.student.identity.links])
        return {
            criterion.id: Grounds(most=criterion.points, texts=texts if criterion.shows_online_text else "")
            for criterion in self.record_of(self.attempts[-1] if self.attempts else None).terms.criteria
        }

    @property
    def change_before_last(self) -> Change | None:
        """The entry of the history that the newest one replaced."""
        history = self.student.history
        return self.store.change(history[-2]) if len(history) > 1 else None

    @property
    def details(self) -> Details:
        return self.details_of(self.counted_attempt)

    def details_of(self, timed: TimedAttempt | None) -> Details:
        return self.store.details(timed.attempt.record) if timed and timed.attempt.record else Details()

    @cached_property
    def counted_attempt(self) -> TimedAttempt | None:
        summary = self.result.counted_attempt
        return self.numbered(summary.number if summary else None)

    @cached_property
    def record(self) -> Record:
        """The record of the attempt that counts."""
        return self.record_of(self.counted_attempt)

    @cached_property
    def binding(self) -> Binding | None:
        """What the decision is about.

        A new or edited decision is bound to what the instructor last saw, not to what this run brought.
        """
        student, decision = self.student, self.decision
        lost = student.confirmed.binding if student.confirmed.is_decision_lost else None
        for known in (self.given_binding, student.binding, student.next_binding, lost):
            if known and known.digest == decision.digest and decision.judges_the_notebook:
                return known
        return self.binding_of(decision, student.result, student.doubts)

    def binding_of(self, decision: Decision, shown: Result | None, doubts: list[str]) -> Binding | None:
        """Return the binding for a decision that was made with the result `shown` in view."""
        if not decision.judges_the_notebook:
            return None
        seen = shown
        if seen is None or seen.status == "error":
            seen, doubts = self.result_under(Decision(), None), []
        version = seen.submission.version
        if picked := self.numbered(decision.attempt):
            version = picked.attempt.version
        elif decision.notebook:
            version = None if decision.notebook == "-" else decision.notebook
        if seen is not shown or version != seen.submission.version:
            doubts = self.record_of(self._with_version(version)).doubts
        return Binding(
            digest=decision.digest,
            version=version,
            doubts=doubts,
            losses=[finding.code for finding in seen.findings if finding.points],
            notices=[notice.code for notice in seen.notices],
            known_versions=[attempt.version for attempt in seen.attempts],
            grounds={name: now for name, now in self.grounds.items() if name in decision.points},
        )

    def result_under(self, decision: Decision, binding: Binding | None) -> Result:
        if not self.attempts:
            return self._of_attempt(None, decision, binding)
        contenders = [
            Contender(timed.number, self._of_attempt(timed, decision, binding), timed.is_latest, timed.attempt.is_named)
            for timed in self.attempts
        ]
        result = counted(contenders, self.assignment.counts, decision.attempt)
        seen = binding.notices if binding and decision.reviewed and binding.version == result.submission.version else []
        for notice in self._notices.about_other_attempts(result, decision, binding):
            notice.needs_review &= not decision.excused and notice.code not in seen
            result.notices.append(notice)
            result.needs_review |= notice.needs_review
        if binding and binding.version == result.submission.version and not decision.excused:
            for notice in self._notices_about_grounds(result, binding):
                result.notices.append(notice)
                result.needs_review = True
        return result

    def _notices_about_grounds(self, result: Result, binding: Binding) -> Iterator[Notice]:
        reworded, rescaled = [], []
        for criterion in result.criteria:
            then, now = binding.grounds.get(criterion.id), self.grounds.get(criterion.id)
            if then is None or now is None or criterion.manual is None:
                continue
            if then.most != now.most and criterion.points:
                rescaled.append(criterion.title)
            if then.texts and now.texts not in ("", then.texts) and criterion.has_lost_points:
                reworded.append(criterion.title)
        if reworded:
            yield self.words.notice("text-changed", criteria=reworded)
        if rescaled:
            yield self.words.notice("maximum-changed", criteria=rescaled)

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
            everyone=self.everyone,
            everyones_points=self.everyones_points,
            notices=list(self._notices_about(timed, decision)) if timed else [],
        )
        record, deadline = self.record_of(timed), self.assignment.deadline
        if deadline:  # An imported record may be out of fewer points than the rubric has now.
            deadline = deadline.at_most_in_proportion(record.terms.max_score, self.assignment.terms.max_score)
        return decide(record, decision, deadline, circumstances)

    def numbered(self, number: int | None) -> TimedAttempt | None:
        return next((timed for timed in self.attempts if timed.number == number), None)

    def _with_version(self, version: str | None) -> TimedAttempt | None:
        return next((timed for timed in self.attempts if timed.attempt.version == version), None)

    def record_of(self, timed: TimedAttempt | None) -> Record:
        if timed is None or timed.attempt.record is None:
            return record_without_score(self.assignment.terms, "missing", Observation("not-submitted"))
        if (number := timed.attempt.record) not in self._records:
            record, deductions = self.store.record(number), self.assignment.deductions
            keeps_its_prices = deductions is None or timed.attempt.is_imported
            self._records[number] = (
                record if keeps_its_prices else repriced(record, self.assignment.terms, deductions or {})
            )
        return self._records[number]

    @cached_property
    def _records(self) -> dict[int, Record]:
        return {}

    @cached_property
    def _notices(self) -> ArrivalNotices:
        return ArrivalNotices(self.student, self.attempts, self.book, self.words)

    def _notices_about(self, timed: TimedAttempt, decision: Decision) -> Iterator[Notice]:
        yield from self._notices.about_the_student()
        yield from self._notices.about_files(timed)
        if self.assignment.deadline and not decision.waive_late_penalty:
            yield from self._notices.about_time(timed, self.assignment.deadline, decision)
        if _points_in(self.record_of(timed).terms) != _points_in(self.assignment.terms):
            yield self.words.notice("not-regraded")


def _points_in(terms: Terms) -> dict[str, float]:
    return {criterion.id: criterion.points for criterion in terms.criteria}
