"""`grader export`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli import options
from grader.errors import UsageError
from grader.results import ClassResults
from grader.storage import write_whole

if TYPE_CHECKING:
    from grader.lms.grade_sheet import Export

_results = click.option(
    "--results", "folder", type=options.FOLDER, default="grading", show_default=True, help="What `grade` wrote."
)
_to = click.option("--to", type=options.FILE, help="The file to write.  [default: in RESULTS/export/]")


@click.group()
def export() -> None:
    """Prepare grades and reports for your LMS."""


@export.command()
@click.argument("sheet_file", metavar="SHEET", type=options.EXISTING_FILE)
@_results
@click.option("--column", metavar="HEADER", help="The column that takes the grades, where it is not obvious.")
@_to
def sheet(sheet_file: Path, folder: Path, column: str | None, to: Path | None) -> None:
    """Fill in a copy of a Moodle worksheet, Canvas gradebook or manaba sheet."""
    from grader.lms.grade_sheet import filled_sheet
    from grader.lms.roster import read_roster

    to = to or folder / "export" / sheet_file.name
    if to.resolve() == sheet_file.resolve():
        raise UsageError(f"{sheet_file} would be overwritten. Name another file with --to.")
    _write(filled_sheet(ClassResults.load(folder), read_roster(sheet_file), column), to, "grades", "Left as they were")


@export.command()
@_results
@_to
def moodle_feedback(folder: Path, to: Path | None) -> None:
    """Build the zip of feedback files that Moodle takes."""
    _export_reports(folder, to or folder / "export" / "moodle-feedback.zip", for_moodle=True)


@export.command()
@_results
@_to
def reports(folder: Path, to: Path | None) -> None:
    """Build a zip of reports, named by student id."""
    _export_reports(folder, to or folder / "export" / "reports.zip", for_moodle=False)


def _export_reports(folder: Path, to: Path, *, for_moodle: bool) -> None:
    from grader.lms.grade_sheet import reports_zip

    _write(reports_zip(ClassResults.load(folder), folder, for_moodle=for_moodle), to, "reports", "Without a report")


def _write(export: "Export", to: Path, what: str, left_out: str) -> None:
    from grader.words import one_line

    write_whole(to, export.content)
    lines = [f"Wrote {len(export.done)} {what} to {to}."]
    if export.left_out:
        lines += [f"{left_out} ({len(export.left_out)}):", *(f"  {student}: {why}" for student, why in export.left_out)]
    if unreviewed := [result.student for result in export.done if result.needs_review]:
        lines.append(f"Included, but still marked as needing a look: {', '.join(unreviewed)}")
    click.echo("\n".join(map(one_line, lines)))
