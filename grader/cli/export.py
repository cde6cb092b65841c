"""`grader export`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.api import current_results
from grader.cli import options
from grader.errors import UsageError
from grader.results import ClassResults
from grader.storage import write_whole

if TYPE_CHECKING:
    from grader.lms.export import Export

_to = click.option("--to", type=options.FILE, help="The file to write.  [default: in RESULTS/export/]")


@click.group()
def export() -> None:
    """Prepare grades and reports for your LMS. Your latest decisions are applied first."""


@export.command()
@click.argument("sheet_file", metavar="SHEET", type=options.EXISTING_FILE)
@options.results
@click.option("--column", metavar="HEADER", help="The column that takes the grades, where it is not obvious.")
@click.option(
    "--out-of",
    type=click.FloatRange(0, 10**6, min_open=True),
    metavar="N",
    help="The LMS's full marks.  [default: the sheet's]",
)
@click.option("--no-feedback", is_flag=True, help="Leave the sheet's feedback column as it is.")
@_to
def sheet(
    sheet_file: Path, folder: Path, column: str | None, out_of: float | None, no_feedback: bool, to: Path | None
) -> None:
    """Fill in a copy of a Moodle worksheet, Canvas gradebook or manaba sheet."""
    from grader.lms.grade_sheet import filled_sheet
    from grader.lms.roster import read_roster
    from grader.scoring.figures import scaled

    to = to or folder / "export" / sheet_file.name
    if to.resolve() == sheet_file.resolve():
        raise UsageError(f"{sheet_file} would be overwritten. Name another file with --to.")
    results, roster = _results_in(folder), read_roster(sheet_file)
    filled = filled_sheet(results, roster, scaled, column_name=column, out_of=out_of, with_feedback=not no_feedback)
    _write(filled, to, "grades", "Left as they were")


@export.command()
@options.results
@_to
def moodle_feedback(folder: Path, to: Path | None) -> None:
    """Build the zip of feedback files that Moodle takes."""
    _export_reports(folder, to or folder / "export" / "moodle-feedback.zip", for_moodle=True)


@export.command()
@options.results
@_to
def reports(folder: Path, to: Path | None) -> None:
    """Build a zip of reports, named by student id."""
    _export_reports(folder, to or folder / "export" / "reports.zip", for_moodle=False)


def _export_reports(folder: Path, to: Path, *, for_moodle: bool) -> None:
    from grader.lms.report_zip import reports_zip

    _write(reports_zip(_results_in(folder), folder, for_moodle=for_moodle), to, "reports", "Without a report")


def _results_in(folder: Path) -> ClassResults:
    results = current_results(folder)
    for line in results.news:
        click.echo(line)
    return results


def _write(export: "Export", to: Path, what: str, left_out: str) -> None:
    from grader.text import one_line

    write_whole(to, export.content)
    lines = [f"Wrote {len(export.done)} {what} to {to}."]
    if export.left_out:
        lines += [f"{left_out} ({len(export.left_out)}):", *(f"  {student}: {why}" for student, why in export.left_out)]
    if unreviewed := [result.student for result in export.done if result.is_in_the_queue]:
        lines.append(f"Included, but still marked as needing a look: {', '.join(unreviewed)}")
    click.echo("\n".join(map(one_line, [*lines, *export.advice])))
