"""Gives back the comment that an undo took out of a decision, so that it need not be typed again."""

from flask import request

from grader.gradebook.standing import Standing
from grader.review.visit import history_entries
from grader.scoring.decisions import Decision


def undone_comment(entry: str, standing: Standing) -> str | None:
    """Return the comment that this entry of the decision held before the undo that led to this page, if any."""
    before = standing.change_before_last if "undone" in request.args else None
    if before is None or standing.student.history[-1] not in history_entries(request.args.get("saved", "")):
        return None
    comment: str | None = Decision.from_json(before.decision).entries.get(entry)
    return comment if comment != standing.decision.entries.get(entry) else None


def undone_addition(standing: Standing) -> str:
    """Return the part of an undone comment that was added for a whole group of doubts."""
    return (undone_comment("comment", standing) or "").removeprefix(standing.decision.comment).strip()
