"""`grader grade`."""

import contextlib
import shlex
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click

from grader.api import grade_class
from grader.cli import options
from grader.cli.prompts import confirm
from grader.errors import ExitCode
from grader.resources import LANGUAGES


@click.command()
@click.argument("submissions", nargs=-1, type=options.EXISTING)
@click.option("--out", type=options.FOLDER, default="grading", show_default=True, help="One folder per assignment.")
@options.rubric
@click.option("--roster", type=options.EXISTING_FILE, help="The class list, or your LMS's grade sheet: CSV or Excel.")
@click.option("--id-pattern", metavar="REGEX", help="Finds the student's id in a file or folder name.")
@click.option("--decisions", type=options.EXISTING_FILE, help="Your own decisions.  [default: OUT/decisions.toml]")
@options.data
@click.option("--lang", type=click.Choice(LANGUAGES), help="Language of feedback.  [default: ja]")
@options.limits
@click.option("--reset", is_flag=True, help="Drop the remembered options, other than the rubric. Attempts stay.")
@click.option("--same-assignment", is_flag=True, help="Regrade with a rubric that looks like another assignment's.")
@click.option("--yes", is_flag=True, help="Take a download in even if it would lower most grades.")
@options.by
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="Notebooks at a time.  [default: one per core]")
@click.option("--scheduler", metavar="ADDRESS", help="Run the notebooks on this Dask cluster.")
@click.option("--force", is_flag=True, help="Run every notebook again, changed or not.")
@click.option("--dry-run", is_flag=True, help="Print whose results would change, and store nothing.")
@options.no_sandbox
def grade(submissions: tuple[Path, ...], out: Path, no_sandbox: bool, yes: bool, **choices: Any) -> ExitCode:
    """Add folders, zips or notebooks to a class, and grade it.

    The output folder keeps every attempt, and remembers the options from --rubric to the limits. Without SUBMISSIONS,
    the class is graded again as it stands, with your latest decisions and rubric.
    """
    with _progress_bar() as progress:
        results = grade_class(
            submissions, out=out, sandbox=not no_sandbox, yes=yes or _ask, progress=progress, **choices
        )
    if choices["dry_run"]:
        click.echo("\n".join(results.news))
        return ExitCode.DONE
    from grader.reporting.terminal import class_summary
    from grader.words import Words

    words = Words(results.lang)
    click.echo("\n".join([*class_summary(results, words), f"{words.say('overview')}: {out / 'index.html'}"]))
    if any(result.needs_review for result in results.students):
        click.echo(f"{words.say('queue.command')} grader review {shlex.quote(str(out))}")
    statuses = [result.status for result in results.students]
    nothing_worked = statuses.count("error") > 1 and "graded" not in statuses
    return ExitCode.GRADER_FAILED if nothing_worked or results.outdated_files else ExitCode.DONE


def _ask(warning: str) -> bool:
    return confirm(f"\n{warning}\nAdd them all the same?")


@contextlib.contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    from tqdm import tqdm

    with tqdm(desc="Grading", unit=" students", disable=None, leave=False) as bar:

        def show(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield show
