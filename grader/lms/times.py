"""Dates as an LMS writes them."""

import re
from datetime import datetime

from dateutil import parser

EARLIER, SAME, LATER = "earlier", "same", "later"


def parse_time(text: str | None) -> datetime | None:
    """Only a date that cannot be misread: the year first, or the month in words."""
    text = re.sub(r"(\d{4})年\s*(\d+)月\s*(\d+)日\s*(?:\(.*?\))?", r"\1-\2-\3 ", text or "")
    is_clear = re.match(r"\d{4}[-/]", text) or re.search(r"[A-Za-z]{3,}.*\d{4}", text)
    try:
        return parser.parse(text) if is_clear and ":" in text else None
    except (ValueError, OverflowError):
        return None


def compare_times(first: str | None, second: str | None) -> str | None:
    """How the first stands to the second. None if that cannot be told."""
    if first and first == second:
        return SAME
    one, other = parse_time(first), parse_time(second)
    if one is None or other is None or (one.tzinfo is None) != (other.tzinfo is None):
        return None
    return LATER if one > other else EARLIER if one < other else SAME
