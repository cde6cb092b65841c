"""grades.csv, for a spreadsheet."""

import csv
import io
from collections.abc import Sequence

from grader.results import ClassResults
from grader.text import number_text, plain, without_controls


def grades_csv(results: ClassResults, criteria: Sequence[str]) -> bytes:
    """With a byte order mark, without which Japanese Excel reads UTF-8 as CP932."""
    text = io.StringIO()
    table = csv.writer(text)
    details = ("automatic_score", "late_penalty", "excused", "needs_review", "findings", "comment", "pending")
    table.writerow(map(_cell, ("student", "name", "status", "score", "max_score", *criteria, *details)))
    for result in results.students:
        points = {criterion.id: criterion.points for criterion in result.criteria if not criterion.is_pending}
        values: list[str | float | None] = [
            result.student,
            result.name,
            result.status,
            result.score if result.is_final else None,
            result.max_score,
            *map(points.get, criteria),
            None if result.has_doubts else result.automatic_score,
            result.late_penalty or None,
            "yes" if result.excused else "",
            "yes" if result.needs_review else "",
            " ".join(dict.fromkeys(finding.code for finding in result.findings)),
        ]
        comment = _not_a_formula("\n".join(map(without_controls, result.comment.splitlines())))
        table.writerow([*map(_cell, values), comment, _cell(result.pending or None)])
    return text.getvalue().encode("utf-8-sig")


def _cell(value: str | float | None) -> str:
    if not isinstance(value, str):
        return "" if value is None else number_text(value)
    return _not_a_formula(without_controls(value))


def _not_a_formula(text: str) -> str:
    return f"'{text}" if plain(text).startswith(("=", "+", "-", "@")) else text
