"""Web addresses in what students type. Only http and https are recognised."""

import contextlib
import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from grader.text import PASTED_PICTURE

PAGE_SUFFIXES = (".html", ".htm", ".webloc")
TEXT_SUFFIXES = (*PAGE_SUFFIXES, ".txt", ".md", ".url", ".gdoc")
"""The suffixes of the files in which an LMS, or a student, puts a text or a link."""
SHARE_HOSTS = ("colab.research.google.com", "drive.google.com", "docs.google.com")
_LINK = re.compile(
    rf"(?:https?://|(?<![\w./@-])(?=(?:{'|'.join(map(re.escape, SHARE_HOSTS))})/))"
    r"(?:[\w\-.~:/?#@!$&*+,;=%]|\(\w{1,50}\)){4,2000}",
    re.ASCII | re.IGNORECASE,
)
_SHARED_FILE = re.compile(r"\.com/(?:drive/(?!folders|u/)|file/d/|open\?id=)([\w-]{10,100})", re.ASCII)
_PICTURE = re.compile(r"!\[[^\]\n]{0,100}\]\([^()\n]{0,500}\)|<img\b[^<>]*>")
_MOST_LINKS, _LONGEST_TEXT = 20, 20_000


def shortened(text: str) -> str:
    """Cut the text to the limit, after removing pasted pictures, each of which would fill it alone."""
    return PASTED_PICTURE.sub("", text)[:_LONGEST_TEXT]


def links_in_cell(source: str) -> list[str]:
    """Return a cell's links, without the addresses of its pictures."""
    return links_in(_PICTURE.sub("", shortened(source)))


def links_in(text: str) -> list[str]:
    """Return the first few distinct links in the text. A share link is recognised without its https:// too."""
    return list(dict.fromkeys(_all_links(text)))[:_MOST_LINKS]


def host_of(link: str) -> str:
    """Return the host that the link really leads to, whatever stands before an @."""
    with contextlib.suppress(ValueError):
        return urlsplit(link).hostname or ""
    return ""


def is_a_share_link(link: str) -> bool:
    return host_of(link) in SHARE_HOSTS


def colab_address(link: str) -> str:
    """Return where Colab opens the file that a share link leads to, or "" for any other link."""
    found = _SHARED_FILE.search(link) if host_of(link) in SHARE_HOSTS[:2] else None
    return f"https://{SHARE_HOSTS[0]}/drive/{found[1]}" if found else ""


def _all_links(text: str) -> Iterator[str]:
    for found in _LINK.findall(text):
        link = found.replace("&amp;", "&").rstrip(".,;:!?*")
        link = link if re.match("https?://", link, re.IGNORECASE) else f"https://{link}"
        if host_of(link):
            yield link
