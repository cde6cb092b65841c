"""Reads what a person typed into a form."""

import re

from flask import abort, request
from pydantic import ValidationError

from grader.gradebook.editing import Seen
from grader.scoring.decisions import Decision, Entries
from grader.text import number_text, plain, without_controls
from grader.words import Words

LONGEST_TEXT = 5000
_NUMBER = re.compile(r"[+-]?(?:\d{1,6}(?:\.\d*)?|\.\d+)", re.ASCII)


class TypingError(Exception):
    """Its message is in the visitor's language."""


def tidy(text: str) -> str:
    return "\n".join(map(without_controls, text.splitlines())).strip()


def as_text(typed: str, words: Words) -> str | None:
    if len(text := tidy(typed)) > LONGEST_TEXT:
        raise TypingError(words.say("wrong.too-long", most=str(LONGEST_TEXT)))
    return text or None


def as_number(typed: str, what: str, words: Words) -> float:
    """Full-width digits count, and so do the marks that a Japanese keyboard gives for a point and a minus."""
    text = plain(typed).translate(str.maketrans("。ー−", ".--")).removesuffix("点")
    if not _NUMBER.fullmatch(text):
        raise TypingError(words.say("wrong.number", what=what))
    return round(float(text), 2)


def as_points(typed: str, most: float, what: str, words: Words) -> float:
    points = as_number(typed, what, words)
    if not 0 <= points <= most:
        raise TypingError(words.say("wrong.points", what=what, most=number_text(most)))
    return abs(points)


def comment_change(entry: str, seen: Seen, words: Words) -> Entries:
    """Empty unless the person changed the comment box."""
    before = seen.decision.entries.get(entry, "")
    typed = request.form.get("comment", before)
    return {} if tidy(typed) == tidy(before) else {entry: as_text(typed, words)}


def comment_to_show(entry: str, decision: Decision) -> str:
    """After a refusal, what the person wrote. A box that they left alone shows what someone else may have written."""
    if "comment" in request.form and tidy(request.form["comment"]) != tidy(
        what_was_seen().decision.entries.get(entry, "")
    ):
        return request.form["comment"]
    return str(decision.entries.get(entry, ""))


def what_was_seen(field: str = "seen") -> Seen:
    try:
        seen = Seen.model_validate_json(request.form.get(field, ""))
        _ = seen.decision
    except (ValidationError, ValueError, TypeError):
        abort(400)
    return seen
