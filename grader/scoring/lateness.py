"""Whether an attempt was late, and what that costs. Only what an LMS recorded is used, never a file's time."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from grader.results import Lateness
from grader.views import Stored


class Deadline(Stored):
    """A rubric's deadline, with its amounts in points."""

    at: datetime
    timezone: str
    penalty: float
    per_day: bool = False
    max_penalty: float | None = None

    def local(self, moment: datetime) -> datetime:
        zone = ZoneInfo(self.timezone)
        return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)

    def at_most_in_proportion(self, max_score: float, of: float) -> "Deadline":
        """Return the deadline with its penalties scaled down for work that was marked out of `max_score`.

        The amounts are meant for a full score of `of`, and are never scaled up.
        """
        if max_score >= of:
            return self
        cap = None if self.max_penalty is None else self.max_penalty * max_score / of
        return self.model_copy(update={"penalty": self.penalty * max_score / of, "max_penalty": cap})


@dataclass(frozen=True)
class Timing:
    """What an LMS says of when one attempt was handed in."""

    text: str | None = None
    """The time as the LMS wrote it."""
    moment: datetime | None = None
    """The parsed time, or None if the text is missing or could be misread."""
    is_marked_late: bool | None = None
    is_only_a_bound: bool = False
    """Whether the attempt may have come before this time.

    The time can then show that it was on time, but not that it was late.
    """
    extensions: tuple[datetime | None, ...] = ()
    """The student's own due dates in the LMS. None stands for one that could be misread."""


def due_date(timing: Timing, deadline: Deadline, extension: datetime | None) -> datetime:
    """The latest of the rubric's date, the instructor's extension and the LMS's. An extension never takes time away."""
    dates = filter(None, [deadline.at, extension, *timing.extensions])
    return max(map(deadline.local, dates))


def days_late(timing: Timing, deadline: Deadline, extension: datetime | None) -> int | None:
    """Return the number of days late, counting each day begun, or None if that is not known."""
    if timing.moment is None:
        if timing.is_marked_late is None or (timing.is_marked_late and extension):
            return None
        return int(timing.is_marked_late)
    # A deadline of 23:59 lasts to the end of that minute.
    handed_in = deadline.local(timing.moment).replace(second=0, microsecond=0)
    days = max(0, math.ceil((handed_in - due_date(timing, deadline, extension)) / timedelta(days=1)))
    is_in_doubt = timing.is_only_a_bound or (None in timing.extensions and not extension)
    return None if days and is_in_doubt else days


def penalty(days: int, deadline: Deadline) -> float:
    uncapped = _uncapped_penalty(days, deadline)
    return uncapped if deadline.max_penalty is None else min(uncapped, deadline.max_penalty)


def _uncapped_penalty(days: int, deadline: Deadline) -> float:
    return deadline.penalty * (days if deadline.per_day else min(days, 1))


def explained(days: int, timing: Timing, deadline: Deadline, extension: datetime | None) -> Lateness:
    style = "%Y-%m-%d %H:%M %Z"
    return Lateness(
        days=days,
        deadline=due_date(timing, deadline, extension).strftime(style),
        handed_in=deadline.local(timing.moment).strftime(style) if timing.moment else None,
        is_capped=penalty(days, deadline) < _uncapped_penalty(days, deadline),
    )
