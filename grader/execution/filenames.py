"""When two spellings name the same data file."""

import re
import unicodedata
from urllib.parse import unquote

_COPY_NUMBER = re.compile(r" ?\(\d+\)(?=\.\w+$|$)")


def name_key(path_or_url: str) -> str:
    """The file name alone, without folder, query, letter case or the " (1)" that a second upload gains."""
    if "://" in path_or_url:
        path_or_url = unquote(re.split(r"[?#]", path_or_url)[0])
    name = re.split(r"[/\\]", path_or_url)[-1]
    return _COPY_NUMBER.sub("", unicodedata.normalize("NFC", name)).casefold()
