"""Text as people save and type it."""

import unicodedata

from bs4 import UnicodeDammit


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
