"""`grader grade`."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click

from grader.api import grade_class
from grader.cli import options
from grader.errors import ExitCode


@click.command()
@click.argument("submissions", nargs=-1, required=True, type=options.EXISTING)
@options.rubric
@click.option("--out", type=options.FOLDER, default="grading", show_default=True, help="Where results go.")
@click.option("--roster", type=options.EXISTING_FILE, help="The class list, or your LMS's grade sheet: CSV or xlsx.")
@click.option("--id-pattern", metavar="REGEX", help="Finds the student's id in a file or folder name.")
@click.option("--decisions", type=options.EXISTING_FILE, help="Your own decisions.  [default: OUT/decisions.toml]")
@options.data
@options.lang
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="Notebooks at a time.  [default: one per core]")
@click.option("--scheduler", metavar="ADDRESS", help="Run the notebooks on this Dask cluster.")
@click.option("--force", is_flag=True, help="Run every notebook again, changed or not.")
@options.no_sandbox
@options.limits
def grade(submissions: tuple[Path, ...], out: Path, no_sandbox: bool, **choices: Any) -> ExitCode:
    """Grade a class: folders, zips or notebooks."""
    with _progress_bar() as progress:
        results = grade_class(submissions, out=out, sandbox=not no_sandbox, progress=progress, **choices)
    from grader.reporting.terminal import class_summary
    from grader.words import Words

    words = Words(choices["lang"])
    click.echo("\n".join([*class_summary(results, words), f"{words.say('overview')}: {out / 'index.html'}"]))
    statuses = [result.status for result in results.students]
    nothing_worked = statuses.count("error") > 1 and "graded" not in statuses
    return ExitCode.GRADER_FAILED if nothing_worked else ExitCode.DONE


@contextlib.contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    from tqdm import tqdm

    with tqdm(desc="Grading", unit=" students", disable=None, leave=False) as bar:

        def show(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield show
