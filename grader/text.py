"""Text as people save and type it."""

import re
import unicodedata

from bs4 import UnicodeDammit

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def decoded(content: bytes) -> tuple[str, str]:
    """The text and its encoding: whatever a byte order mark says, UTF-8, or Japanese Windows's CP932."""
    reading = UnicodeDammit(content, user_encodings=["utf-8", "cp932"])
    return reading.unicode_markup or "", reading.original_encoding or "utf-8"


def plain(text: str) -> str:
    """Without full-width letters and digits, invisible characters or surrounding space."""
    return "".join(it for it in unicodedata.normalize("NFKC", text) if unicodedata.category(it) != "Cf").strip()


def squeezed(text: str) -> str:
    """Lower-case letters and digits only, for comparing names and headers."""
    return "".join(filter(str.isalnum, plain(text).casefold()))


def without_controls(text: str) -> str:
    """With a space for each line break, and for each character that steers a terminal or the direction of writing."""
    return _CONTROL.sub(" ", text)
