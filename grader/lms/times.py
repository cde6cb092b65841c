"""Dates as an LMS writes them."""

import re
from datetime import datetime

from dateutil import parser

EARLIER, SAME, LATER = "earlier", "same", "later"


def parse_time(text: str | None) -> datetime | None:
    """Parse a time, or return None unless its date is unambiguous: the year first, or the month in words."""
    text = re.sub(r"(\d{4})年\s*(\d+)月\s*(\d+)日\s*(?:\(.*?\))?", r"\1-\2-\3 ", text or "")
    is_clear = re.match(r"\d{4}[-/]", text) or re.search(r"[A-Za-z]{3,}.*\d{4}", text)
    try:
        return parser.parse(text) if is_clear and ":" in text else None
    except (ValueError, OverflowError):
        return None


def compare_times(first: str | None, second: str | None) -> str | None:
    """Return whether the first time is EARLIER, the SAME or LATER than the second, or None if that is unknown."""
    if first and first == second:
        return SAME
    one, other = parse_time(first), parse_time(second)
    if one is None or other is None or (one.tzinfo is None) != (other.tzinfo is None):
        return None
    return LATER if one > other else EARLIER if one < other else SAME
