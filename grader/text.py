"""Text as people save and type it."""

import math
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from bs4 import UnicodeDammit

from grader.resources import LANGUAGES

Text = dict[str, str]
"""The same words by language code."""

LOG_COMMAND = re.compile(r"##(?=\w*\[)")
"""GitHub and Azure obey "##[error]" and "##vso[…]" anywhere in a line."""
PASTED_PICTURE = re.compile(r"(?<=;base64,)[A-Za-z0-9+/=]+")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_SMALL = 0.001
_GARBLED = {
    # Read as Japanese, an accented letter and the letter after it become one kanji: Ren馥 for Renée.
    # In EUC-JP's kana, every second byte becomes a half-width comma or dot.
    "cp932": r"[a-z][^\x00-\x7f\u3000（【]|[^\x00-\x7f\u3000][a-z]|\b[A-Z][\u7e00-\uf8ff]|[､･].[､･]",
    "cp1252": r"[^\x00-\x7f]{4}",
}


def decoded(content: bytes) -> tuple[str, str]:
    """The text and its encoding: whatever a byte order mark says, UTF-8, or Windows's Japanese or Western one."""
    if not content:  # The library would log that it cannot be decoded.
        return "", "utf-8"
    reading = UnicodeDammit(content, user_encodings=["utf-8", "cp932", "cp1252"])
    return reading.unicode_markup or "", reading.original_encoding or "utf-8"


def as_utf_8(content: bytes) -> bytes:
    """Without a byte order mark. It is the same object where nothing changes, since a data file may be large."""
    recoded = content if content.isascii() else decoded(content)[0].encode(errors="replace")
    return content if recoded == content else recoded


def may_be_garbled(text: str, encoding: str) -> bool:
    """The same bytes can be Western or East Asian text."""
    return encoding in _GARBLED and bool(re.search(_GARBLED[encoding], text))


def plain(text: str) -> str:
    """Without full-width letters and digits, invisible characters or surrounding space."""
    if text.isascii():
        return text.strip()
    return "".join(
        letter for letter in unicodedata.normalize("NFKC", text) if unicodedata.category(letter) != "Cf"
    ).strip()


@lru_cache(maxsize=2**14)
def squeezed(text: str) -> str:
    """Lower-case letters and digits only, for comparing names and headers."""
    return "".join(filter(str.isalnum, plain(text).casefold()))


def without_controls(text: str) -> str:
    """With a space for each line break, and for each character that steers a terminal or the direction of writing."""
    return _CONTROL.sub(" ", text)


def lines_without_controls(text: str) -> str:
    """The line breaks stay, each as a line feed."""
    return "\n".join(map(without_controls, text.splitlines()))


def as_number(text: str) -> float | None:
    """None for a word, and for "nan" and "inf"."""
    try:
        number = float(text)
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def number_text(value: float) -> str:
    return f"{value:.4f}".rstrip("0").rstrip(".")


def value_text(value: float | list[list[int]] | None) -> str:
    """A metric's value: a number, a matrix, or a question mark where it is unknown."""
    if value is None:
        return "?"
    if isinstance(value, list):
        return str(value)
    return f"{value:.3g}" if 0 < abs(value) < _SMALL else number_text(value)


def listing(names: Sequence[str], most: int) -> str:
    """The first few names, and an ellipsis if there are more."""
    return ", ".join([*names[:most], "…"] if len(names) > most else names)


def one_line(text: str) -> str:
    """Without line breaks, or anything that steers a terminal or a CI log."""
    return LOG_COMMAND.sub("## ", without_controls(text))


def in_every_language(text: str) -> Text:
    return dict.fromkeys(LANGUAGES, text)
