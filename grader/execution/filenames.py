"""When two spellings name the same data file."""

import os
import re
import unicodedata
from collections.abc import Iterable
from urllib.parse import unquote

TABLES = (".csv", ".tsv", ".xlsx", ".xls")
PLAIN_TEXT = (".txt", ".dat", ".data", "")
MAY_BE_TABLES = (*TABLES, *PLAIN_TEXT)
_COPY_NUMBER = re.compile(r" ?\(\d+\)(?=\.\w+$|$)")


def file_name(path_or_url: str) -> str:
    """The name alone, without folder or query."""
    if "://" in path_or_url:
        path_or_url = unquote(re.split(r"[?#]", path_or_url)[0])
    return unicodedata.normalize("NFC", re.split(r"[/\\]", path_or_url)[-1])


def extension(path_or_url: str) -> str:
    """In lower case, with its dot. Empty for a name without one."""
    return os.path.splitext(file_name(path_or_url))[1].casefold()


def original_name(path_or_url: str) -> str:
    """The name without the " (1)" that a second upload or download gains."""
    return _COPY_NUMBER.sub("", file_name(path_or_url))


def name_key(path_or_url: str) -> str:
    """The original name without letter case."""
    return original_name(path_or_url).casefold()


def closest_name(wanted: str, paths: Iterable[str]) -> str | None:
    """The first path whose name is spelled as wanted; failing that, the first with a looser likeness."""
    paths = list(paths)
    for spelling in (file_name, original_name, name_key):
        name = spelling(wanted)
        for path in paths:
            if spelling(path) == name:
                return path
    return None
