"""grades.csv, for a spreadsheet."""

import csv
import io
from collections.abc import Sequence

from grader.analysis.observations import number_text
from grader.results import ClassResults
from grader.text import plain, without_controls


def grades_csv(results: ClassResults, criteria: Sequence[str]) -> bytes:
    """With a byte order mark, without which Japanese Excel reads UTF-8 as CP932."""
    text = io.StringIO()
    table = csv.writer(text)
    details = ("automatic_score", "late_penalty", "excused", "needs_review", "findings", "comment")
    table.writerow(map(_cell, ("student", "name", "status", "score", "max_score", *criteria, *details)))
    for it in results.students:
        points = {criterion.id: criterion.points for criterion in it.criteria if not criterion.is_pending}
        codes = " ".join(dict.fromkeys(finding.code for finding in it.findings))
        row = [it.student, it.name, it.status, it.score, it.max_score, *map(points.get, criteria)]
        row += [
            it.automatic_score,
            it.late_penalty or None,
            "yes" * it.excused,
            "yes" * it.needs_review,
            codes,
        ]
        table.writerow([*map(_cell, row), "\n".join(map(_cell, it.comment.splitlines()))])
    return text.getvalue().encode("utf-8-sig")


def _cell(value: str | float | None) -> str:
    if not isinstance(value, str):
        return "" if value is None else number_text(value)
    text = without_controls(value)
    return f"'{text}" if plain(text).startswith(("=", "+", "-", "@")) else text
