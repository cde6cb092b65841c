"""Whose results would change, and how, for the instructor to see before anything is stored."""

from collections.abc import Iterable, Mapping, Sequence

from grader.gradebook.decisions.held_changes import accepted, with_the_rise_confirmed
from grader.gradebook.standing import Standing
from grader.results import Grade, Result
from grader.scoring.tally import total
from grader.storage import fingerprint
from grader.views import Stored


class ResultChange(Stored):
    student: str
    name: str
    before: Grade | None
    after: Grade | None
    """Either is None while the student is not in the class."""
    is_held: bool = False
    """Whether a decided or exported grade would fall."""
    has_a_new_doubt: bool = False
    has_other_comments: bool = False

    @property
    def gain(self) -> float:
        """What the grade would gain, as a share of the maximum: what it can still reach or, failing that, has."""
        old, new = self.before, self.after
        if old is None or new is None:
            return 0
        reachable = [((one.score or 0) + one.pending) / one.max_score for one in (old, new)]
        earned = ((new.score or 0) - (old.score or 0)) / new.max_score if old.max_score == new.max_score else 0
        return round(reachable[1] - reachable[0], 6) or round(earned, 6)

    @property
    def is_worth_showing(self) -> bool:
        """Another maximum means nothing to a student without a score."""
        old, new = (
            one and (one if one.score is not None else (one.status, one.excused)) for one in (self.before, self.after)
        )
        return old != new or self.has_a_new_doubt or self.has_other_comments


class Preview(Stored):
    changes: list[ResultChange]
    unchanged: int

    @property
    def stamp(self) -> str:
        """A digest of what the instructor agrees to. A mark that a colleague gives meanwhile leaves it as it is."""
        return fingerprint([[one.student, one.is_held and one.model_dump(), *_difference(one)] for one in self.changes])


def preview_of(before: Mapping[str, Result], after: Iterable[Standing]) -> Preview:
    """`before` holds each student's result by their present id, and the results of any who would leave the class."""
    now = {standing.result.student: standing.result for standing in after}
    changes = [_change(before.get(student), now.get(student)) for student in sorted({*before, *now})]
    listed = [one for one in changes if one.is_worth_showing]
    return Preview(changes=listed, unchanged=len(changes) - len(listed))


def with_the_preview_accepted(standings: Sequence[Standing], preview: Preview) -> list[Standing]:
    """Each grade that the preview showed becomes the one to protect, so undoing a fall also undoes its acceptance."""
    steps = {change.student: accepted if change.is_held else with_the_rise_confirmed for change in preview.changes}
    return [step(one) if (step := steps.get(one.result.student)) else one for one in standings]


def _change(before: Result | None, after: Result | None) -> ResultChange:
    either = after or before
    assert either
    old, new = before or either, after or either
    return ResultChange(
        student=either.student,
        name=either.name,
        before=_grade(before),
        after=_grade(after),
        is_held=bool(new.unaccepted and not old.unaccepted),
        has_a_new_doubt=bool({*new.doubt_codes} - {*old.doubt_codes, "notice-grade-falls"}),
        has_other_comments=old.comments != new.comments,
    )


def _grade(result: Result | None) -> Grade | None:
    """The grade as it would be without any hold on it."""
    if result is None:
        return None
    return result.unaccepted.after if result.unaccepted else result.grade


def _difference(change: ResultChange) -> list[float | None]:
    old, new = change.before, change.after
    if old is None or new is None:
        return [None]
    return [total([new.score or 0, -(old.score or 0)]), total([new.pending, -old.pending]), new.max_score]
