"""What the instructor should know of how a student's work arrived."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from grader.gradebook.store.contents import Book, Student
from grader.gradebook.submissions.timeline import TimedAttempt, latest, untied_time
from grader.lms.times import parse_time
from grader.results import Notice, Result
from grader.scoring.decisions import Binding, Decision
from grader.scoring.lateness import Deadline, Timing, days_late
from grader.words import Words

_FILES_NAMED = 5
_STUDENT_NUMBER = re.compile(r"\d{4}")


@dataclass(frozen=True)
class ArrivalNotices:
    student: Student
    attempts: Sequence[TimedAttempt]
    book: Book
    words: Words

    def about_the_student(self) -> Iterator[Notice]:
        student, hand_ins = self.student, self.book.hand_ins_of(self.student)
        if student.identity.is_unidentified and len(self.book.students) > 1:
            yield self.words.notice("unidentified")
        elif student.is_unlisted:
            yield self.words.notice("unlisted")
        if student.shares_its_id:
            yield self.words.notice("shared-id")
        may_be_namesakes = not student.identity.is_certain and not _STUDENT_NUMBER.search(student.identity.student)
        came_at_once = len({hand_in.run for hand_in in hand_ins}) < len(hand_ins)
        if may_be_namesakes and (came_at_once or any(hand_in.may_be_someone_elses for hand_in in hand_ins[1:])):
            yield self.words.notice("same-name", files=[timed.attempt.file for timed in self.attempts])
        if any(hand_in.is_a_return for hand_in in latest(hand_ins)):
            yield self.words.notice("went-back")

    def about_files(self, timed: TimedAttempt) -> Iterator[Notice]:
        hand_in = timed.hand_in
        if hand_in.is_over_the_limit:
            yield self.words.notice("too-many-notebooks", files=hand_in.ungraded_notebooks[:_FILES_NAMED])
        if hand_in.refused_files and not timed.attempt.refusal:
            yield self.words.notice("refused", files=hand_in.refused_files[:_FILES_NAMED])

    def about_time(self, timed: TimedAttempt, deadline: Deadline, decision: Decision) -> Iterator[Notice]:
        if time := untied_time(self.student, self.book.hand_ins_of(self.student)):
            timing = Timing(time, parse_time(time), extensions=timed.timing.extensions)
            if days_late(timing, deadline, decision.extension) != 0:
                yield self.words.notice("time-untied", time=time)
        elif timed.hand_in.is_time_borrowed:
            yield self.words.notice("time-borrowed", time=timed.timing.text or "")
        elif not timed.timing.text and timed.timing.is_marked_late is None and self._others_have_times():
            yield self.words.notice("time-unknown")

    def about_other_attempts(self, result: Result, decision: Decision, binding: Binding | None) -> Iterator[Notice]:
        notice, others = self.words.notice, [attempt for attempt in result.attempts if not attempt.counts]
        numbers = [attempt.number for attempt in result.attempts]
        if decision.attempt and decision.attempt not in numbers:
            yield notice("no-such-attempt", attempt=decision.attempt, numbers=list(map(str, numbers)))
        elif decision.attempt:
            if binding and any(attempt.version not in binding.known_versions for attempt in others):
                yield notice("attempt-since-pick", attempt=decision.attempt)
        elif result.score is None:
            if scored := [attempt.number for attempt in others if attempt.score is not None]:
                yield notice("earlier-attempt-scored", attempt=scored[-1])
        elif result.score < result.max_score:
            rivals = {timed.number for timed in self.attempts if timed.is_latest}
            unchecked = [
                one.file
                for one in others
                if one.number in rivals
                and (one.score is None or (one.pending and one.score + one.pending > result.score))
            ]
            if unchecked:
                yield notice("attempt-unchecked", files=unchecked[:_FILES_NAMED])

    def _others_have_times(self) -> bool:
        return any(hand_in.time for hand_in in self.book.hand_ins.values())
