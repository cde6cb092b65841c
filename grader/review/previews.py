"""What a page needs to show a preview."""

from typing import Any

from flask import url_for

from grader.gradebook.previews import Preview, ResultChange
from grader.reporting.preview import grades_in, remarks_on, summary_of
from grader.review.names import handle_of
from grader.review.visit import Reader, Visit


def preview_values(reader: Reader, preview: Preview) -> dict[str, Any]:
    """The grades that fall come first, and among them those that were decided or exported."""
    words, view = reader.words, reader.readable_view

    def row(change: ResultChange) -> tuple[str, str, list[str], str, float]:
        standing = view.standings.get(change.student) if view else None
        label = reader.label(standing) if standing and isinstance(reader, Visit) else f"{change.student} {change.name}"
        address = url_for("students.one", handle=handle_of(standing)) if standing else ""
        return label, address, grades_in(change, words), remarks_on(change, words), change.gain

    changes = sorted(preview.changes, key=lambda change: (not change.is_held, change.gain >= 0))
    summary = summary_of(preview, words)
    compares_shares = any(one.before and one.after and one.before.max_score != one.after.max_score for one in changes)
    rows = [*map(row, changes)]
    return {"preview": preview, "preview_summary": summary, "preview_rows": rows, "compares_shares": compares_shares}
