"""Reads what a person typed into a form."""

import re

from flask import abort, request

from grader.gradebook.decisions.editing import Seen
from grader.gradebook.standing import Standing
from grader.review.drafts import undone_comment
from grader.scoring.decisions import Entries
from grader.text import lines_without_controls, number_text, plain
from grader.words import Words

LONGEST_TEXT = 5000
_NUMBER = re.compile(r"[+-]?(?:\d{1,6}(?:\.\d*)?|\.\d+)", re.ASCII)


class InputError(Exception):
    """Raised for an invalid value in a form. Its message is in the visitor's language."""


def tidy(text: str) -> str:
    return lines_without_controls(text).strip()


def as_text(typed: str, words: Words) -> str | None:
    if len(text := tidy(typed)) > LONGEST_TEXT:
        raise InputError(words.say("wrong.too-long", most=str(LONGEST_TEXT)))
    return text or None


def as_number(typed: str, what: str, words: Words) -> float:
    """Parse a typed number, rounded to two decimals.

    Full-width digits count, and so do the marks that a Japanese keyboard gives for a point and a minus.
    """
    text = plain(typed).translate(str.maketrans("。ー−", ".--")).removesuffix("点")
    if not _NUMBER.fullmatch(text):
        raise InputError(words.say("wrong.number", what=what))
    return round(float(text), 2)


def as_points(typed: str, most: float, what: str, words: Words) -> float:
    points = as_number(typed, what, words)
    if not 0 <= points <= most:
        raise InputError(words.say("wrong.points", what=what, most=number_text(most)))
    return abs(points)


def comment_change(entry: str, seen: Seen, words: Words) -> Entries:
    """Return the change to this comment entry, which is empty unless the person edited the comment box."""
    return {entry: as_text(request.form["comment"], words)} if _has_changed_the_comment(entry, seen) else {}


def comment_to_show(entry: str, standing: Standing) -> str:
    """Return the text for the comment box.

    After a refusal or an undo, that is what the person wrote. Otherwise it is the stored comment.
    """
    if "comment" in request.form and _has_changed_the_comment(entry, what_was_seen()):
        return request.form["comment"]
    return undone_comment(entry, standing) or str(standing.decision.entries.get(entry, ""))


def _has_changed_the_comment(entry: str, seen: Seen) -> bool:
    before = seen.decision.entries.get(entry, "")
    return tidy(request.form.get("comment", before)) != tidy(before)


def what_was_seen(field: str = "seen") -> Seen:
    try:
        seen = Seen.model_validate_json(request.form.get(field, ""))
        _ = seen.decision
    except (ValueError, TypeError):
        abort(400)
    return seen
