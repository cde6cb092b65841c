"""What a notebook's file name says about it."""

import re

from grader.text import plain

_COPY_WORDS = re.compile(r"^copy of |\s*のコピー|\s*-\s*(?:コピー|copy)|\s*\(\d+\)|[-_]\d{1,2}$|[ _]ipynb|_$")


def bare_name(stem: str) -> str:
    """Without separators, letter case, or the marks that copying and downloading add."""
    return re.sub(r"[\s_-]", "", _COPY_WORDS.sub("", plain(stem).casefold()))


def is_named_like(stem: str, assignment: str) -> bool:
    return plain(stem).casefold() == assignment.casefold() or bare_name(stem) == bare_name(assignment)


def holds_the_name(stem: str, assignment: str) -> bool:
    return is_named_like(stem, assignment) or assignment.casefold() in plain(stem).casefold()


def is_named_for_another_week(stem: str, assignment: str) -> bool:
    """As chapter10 is beside chapter11."""
    own, other = (re.fullmatch(r"(\D*)(\d+)\D*", bare_name(name)) for name in (assignment, stem))
    return bool(own and other and own[1] == other[1] and int(own[2]) != int(other[2]))


def names_nobody(stem: str, assignment: str) -> bool:
    return is_named_like(stem, assignment) or bool(re.fullmatch(r"untitled\d*|無題.*", bare_name(stem)))
