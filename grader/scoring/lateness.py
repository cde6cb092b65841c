"""Whether a submission was late, from what the LMS recorded. File times are never used."""

import math
import re
from datetime import datetime, timedelta

from dateutil import parser

from grader.intake.identity import Identity
from grader.rubric.schema import Deadline


def days_late(identity: Identity, deadline: Deadline, extension: datetime | None) -> int | None:
    """Each day begun counts. None when nothing says when it was handed in."""
    if submitted := _moment(identity.submitted_at or ""):
        moments = (it.replace(tzinfo=it.tzinfo or deadline.timezone) for it in (submitted, extension or deadline.at))
        submitted, due = moments
        # A deadline of 23:59 lasts to the end of that minute.
        return max(0, math.ceil((submitted.replace(second=0, microsecond=0) - due) / timedelta(days=1)))
    if identity.late is None or (identity.late and extension):
        return None
    return int(identity.late)


def penalty(days: int, deadline: Deadline, max_score: float) -> float:
    return deadline.penalty.of(max_score) * (days if deadline.per_day else min(days, 1))


def _moment(text: str) -> datetime | None:
    """Only a date that cannot be misread: the year first, or the month in words."""
    text = re.sub(r"(\d{4})年\s*(\d+)月\s*(\d+)日\s*(?:\(.*?\))?", r"\1-\2-\3 ", text)
    is_clear = re.match(r"\d{4}[-/]", text) or re.search(r"[A-Za-z]{3,}.*\d{4}", text)
    try:
        return parser.parse(text) if is_clear and ":" in text else None
    except (ValueError, OverflowError):
        return None
