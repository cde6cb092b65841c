"""The order of a student's attempts, and the time of each, as far as they are known."""

from collections.abc import Sequence
from dataclasses import dataclass

from grader.gradebook.store.contents import Attempt, Book, HandIn, Student
from grader.lms.links import TEXT_SUFFIXES
from grader.lms.times import EARLIER, LATER, SAME, compare_times, parse_time
from grader.scoring.lateness import Timing


@dataclass(frozen=True)
class TimedAttempt:
    number: int
    attempt: Attempt
    hand_in: HandIn
    """The earliest hand-in that held the attempt."""
    is_latest: bool
    timing: Timing


def tie_sheet_times(book: Book, *, is_sheet_new: bool) -> None:
    """Give each student's latest hand-in the time from the roster.

    A sheet has one time for a student: that of their last hand-in. The time stays with the hand-in that it is tied to.
    """
    for student in book.students:
        hand_ins, time = book.hand_ins_of(student), student.identity.submitted_at
        last = latest(hand_ins)
        if not time or len(last) != 1 or last[0].sender.submitted_at:
            continue
        hand_in = last[0]
        is_newer = compare_times(time, hand_in.sheet_time) == LATER and time not in hand_in.replaced_times
        if any(compare_times(time, other.time) == SAME for other in hand_ins if other is not hand_in):
            # A sheet given with this download is about it, though perhaps out of date. A remembered one is not.
            if is_sheet_new and hand_in.run == book.runs and not hand_in.sheet_time:
                hand_in.sheet_time, hand_in.is_time_borrowed = time, True
        elif hand_in.is_time_borrowed or not is_newer:
            if hand_in.sheet_time not in (None, time, *hand_in.replaced_times):
                hand_in.replaced_times.append(hand_in.sheet_time or "")
            hand_in.sheet_time, hand_in.is_time_borrowed = time, False
        # Otherwise the newer time belongs to a return, or to a hand-in that has not been downloaded yet.


def note_returns(book: Book, *, is_sheet_new: bool) -> None:
    """Add a hand-in for each student who went back to an earlier notebook.

    An earlier notebook that comes again is usually just an old download. It counts as handed in again if this run's
    sheet has a newer time or, without times and upload numbers, if it lies at the latest hand-in's path.
    """
    for student in book.students:
        hand_ins, time = book.hand_ins_of(student), student.identity.submitted_at
        again, last = [one for one in hand_ins if book.runs in one.brought_by], latest(hand_ins)
        if len(again) != 1 or len(last) != 1 or again[0] is last[0] or last[0].sender.submitted_at:
            continue
        if time or last[0].time or last[0].upload_number:
            has_returned = is_sheet_new and compare_times(time, last[0].sheet_time) == LATER
        else:
            has_returned = (again[0].origin, again[0].place) == (last[0].origin, last[0].place)
        if has_returned:
            _add_return(book, again[0], time)


def _add_return(book: Book, earlier: HandIn, time: str | None) -> None:
    again = earlier.model_copy(deep=True)
    again.id, again.run, again.brought_by = max(book.hand_ins) + 1, book.runs, [book.runs]
    again.sheet_time, again.is_time_borrowed, again.is_a_return = time, False, True
    earlier.brought_by.remove(book.runs)
    book.hand_ins[again.id] = again
    for member in (member for member in book.students if earlier.id in member.hand_ins):
        member.hand_ins.append(again.id)


def untied_time(student: Student, hand_ins: Sequence[HandIn]) -> str | None:
    """The roster's time for the student, if no hand-in has it or a later one."""
    time = student.identity.submitted_at
    return None if any(compare_times(time, hand_in.time) in (SAME, EARLIER) for hand_in in hand_ins) else time


def latest(hand_ins: Sequence[HandIn]) -> list[HandIn]:
    """Return the hand-ins that no other is known to follow. There are several if the order is unknown."""
    return [one for one in hand_ins if not any(_is_later(other, one) for other in hand_ins)] or list(hand_ins)


def timed_attempts(student: Student, hand_ins: Sequence[HandIn]) -> list[TimedAttempt]:
    """Return the student's attempts with their times, in the order they came.

    A notebook that is handed in again is the same attempt, and keeps its first time.
    """
    holders: dict[str, list[HandIn]] = {}
    for hand_in in hand_ins:
        for attempt in hand_in.attempts:
            holders.setdefault(attempt.key, []).append(hand_in)
    first = {key: _earliest(holding) for key, holding in holders.items()}
    current = {attempt.key for hand_in in latest(hand_ins) for attempt in hand_in.attempts}
    timed = []
    for key, hand_in in first.items():
        new = [attempt for attempt in hand_in.attempts if first[attempt.key] is hand_in]
        timing = Timing(
            text=hand_in.time,
            moment=parse_time(hand_in.time),
            is_marked_late=hand_in.sender.late,
            # A sheet gives the time of the last change, which may have touched any one of several notebooks.
            is_only_a_bound=not hand_in.sender.submitted_at and sum(not attempt.refusal for attempt in new) > 1,
            extensions=tuple(map(parse_time, student.identity.due_dates)),
        )
        attempt = next(attempt for attempt in new if attempt.key == key)
        timed.append(TimedAttempt(student.attempt_numbers[key], attempt, hand_in, key in current, timing))
    return timed


def text_versions(attempts: Sequence[TimedAttempt]) -> list[str]:
    """The digests of the online texts and notes that have come. A new notebook beside the same text adds none."""
    first = {item for timed in attempts for item in timed.attempt.files.items()}
    later = [item for timed in attempts for item in timed.attempt.later_files.items()]
    return [digest for name, digest in [*sorted(first), *later] if name.casefold().endswith(TEXT_SUFFIXES)]


def _earliest(hand_ins: Sequence[HandIn]) -> HandIn:
    return next((one for one in hand_ins if not any(_is_later(one, other) for other in hand_ins)), hand_ins[0])


def _is_later(one: HandIn, other: HandIn) -> bool:
    """Return whether `one` came after `other`, by the LMS's times, else by upload numbers, else by run."""
    if (order := compare_times(one.time, other.time)) in (EARLIER, LATER):
        return order == LATER
    if one.upload_number and other.upload_number:
        return one.upload_number > other.upload_number
    return one.run > other.run
