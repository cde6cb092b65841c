"""`grader export`."""

import shlex
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from grader.api import who
from grader.cli import options
from grader.errors import UsageError
from grader.output_names import EXPORTS
from grader.results import ClassResults

if TYPE_CHECKING:
    from grader.lms.export import Export

_to = click.option("--to", type=options.FILE, help="The file to write.  [default: in RESULTS/export/]")
_not_final = click.option(
    "--not-final", is_flag=True, help="Also include the reports that are not final, which say so."
)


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

    if (to or folder / EXPORTS / sheet_file.name).resolve() == sheet_file.resolve():
        raise UsageError(f"{sheet_file} would be overwritten. Name another file with --to.")
    choices: dict[str, Any] = {"column_name": column, "out_of": out_of, "with_feedback": not no_feedback}
    fill = partial(filled_sheet, roster=read_roster(sheet_file), scale=scaled, **choices)
    _export(folder, fill, sheet_file.name, to, "grades", "Left as they were")


@export.command()
@options.results
@_not_final
@_to
def moodle_feedback(folder: Path, not_final: bool, to: Path | None) -> None:
    """Build the zip of feedback files that Moodle takes."""
    _export_reports(folder, "moodle-feedback.zip", to, for_moodle=True, with_unsettled=not_final)


@export.command()
@options.results
@_not_final
@_to
def reports(folder: Path, not_final: bool, to: Path | None) -> None:
    """Build a zip of reports, named by student id."""
    _export_reports(folder, "reports.zip", to, for_moodle=False, with_unsettled=not_final)


def _export_reports(folder: Path, name: str, to: Path | None, *, for_moodle: bool, with_unsettled: bool) -> None:
    from grader.lms.report_zip import reports_zip

    _export(
        folder,
        partial(reports_zip, for_moodle=for_moodle, with_unsettled=with_unsettled),
        name,
        to,
        "reports",
        "Left out",
    )


def _export(
    folder: Path, make: Callable[[ClassResults], "Export"], name: str, to: Path | None, what: str, left_out: str
) -> None:
    from grader.pipeline.commands import export as exporting
    from grader.text import one_line

    results, made, to = exporting.export(folder, make, name, to, who(None))
    is_anyone_unsettled = not all(result.is_settled for result in results.students)
    lines = [*results.news, f"Wrote {len(made.done)} {what} to {to}."]
    if replaced := list(_replacements(made)):
        lines += [f"Cells that had another value ({len(replaced)}):", *replaced]
    if made.left_out:
        lines += [f"{left_out} ({len(made.left_out)}):", *(f"  {one.name}: {one.why}" for one in made.left_out)]
    if is_anyone_unsettled:
        lines.append(f"To decide and mark those who are not final: grader review {shlex.quote(str(folder))}")
    if made.warning:
        lines.append(made.warning)
    click.echo("\n".join(map(one_line, [*lines, *made.advice, *made.terminal_advice])))


def _replacements(made: "Export") -> Iterator[str]:
    for result, (grade, feedback) in zip(made.done, made.cells, strict=False):
        student = f"{result.student} {result.name}".strip()
        if grade.replaces_something:
            yield f"  {student}: {grade.old} → {grade.new}"
        if feedback.replaces_something:
            yield f'  {student}, feedback: "{feedback.old}" → "{feedback.new}"'
