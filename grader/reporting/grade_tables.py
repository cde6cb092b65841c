"""Tables for a spreadsheet. Text stays text in both formats."""

import csv
import io
from collections.abc import Sequence

from grader.results import ClassResults
from grader.sheets import as_plain_text
from grader.text import lines_without_controls, number_text, without_controls

Row = list[str | float | None]


def grade_rows(results: ClassResults, criteria: Sequence[str]) -> list[Row]:
    """The header, and a row for each student. New columns go last, so that those before them keep their places."""
    details = ("automatic_score", "late_penalty", "excused", "needs_review", "findings", "comment", "pending")
    added = ("adjustment", "kept_points")
    rows: list[Row] = [["student", "name", "status", "score", "max_score", *criteria, *details, *added]]
    for result in results.students:
        points = {criterion.id: criterion.points for criterion in result.criteria if not criterion.is_pending}
        row: Row = [
            result.student,
            without_controls(result.name),
            result.status,
            result.score if result.is_final else None,
            result.max_score,
            *map(points.get, criteria),
            None if result.has_doubts else result.automatic_score,
            result.late_penalty or None,
            "yes" if result.excused else None,
            "yes" if result.needs_review else None,
            " ".join(dict.fromkeys(finding.code for finding in result.findings if not finding.ruling)),
            "\n".join(result.comments),
            result.pending or None,
            result.adjustment or None,
            result.kept_points or None,
        ]
        rows.append(row)
    return rows


def as_csv(rows: Sequence[Row]) -> bytes:
    """With a byte order mark, without which Japanese Excel reads UTF-8 as CP932."""
    text = io.StringIO()
    csv.writer(text).writerows([_as_text(value) for value in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def as_xlsx(rows: Sequence[Row]) -> bytes:
    """An id is stored as text, so it keeps its leading zeros."""
    import openpyxl  # Slow to import, and a check never needs it.

    workbook, content = openpyxl.Workbook(), io.BytesIO()
    sheet = workbook.worksheets[0]
    for row_number, row in enumerate(rows, 1):
        for column, value in enumerate(row, 1):
            cell = sheet.cell(row_number, column, lines_without_controls(value) if isinstance(value, str) else value)
            if isinstance(value, str):
                cell.data_type, cell.number_format = "s", "@"
    sheet.freeze_panes = "C2"
    sheet.column_dimensions["A"].width = sheet.column_dimensions["B"].width = 18
    workbook.save(content)
    return content.getvalue()


def _as_text(value: str | float | None) -> str:
    if isinstance(value, str):
        return as_plain_text(lines_without_controls(value))
    return "" if value is None else number_text(value)
