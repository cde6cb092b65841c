"""`grader new`, `grader validate` and `grader kit`."""

from pathlib import Path

import click

from grader.api import local_executor
from grader.cli import options
from grader.errors import ExitCode


@click.command()
@click.argument("name", type=options.FOLDER)
@click.option("--reference", type=options.EXISTING_FILE, required=True, help="Your solution notebook.")
@options.data
@options.no_sandbox
def new(name: Path, reference: Path, data: tuple[Path, ...], no_sandbox: bool) -> ExitCode:
    """Write a rubric into the folder NAME, from what your solution does."""
    with local_executor(not no_sandbox) as executor:
        from grader.authoring.new_rubric import write_rubric
        from grader.authoring.validation import validate_rubric
        from grader.rubric.loading import load_rubric
        from grader.text import one_line

        path, account = write_rubric(name, reference, data, executor)
        click.echo(f"Wrote {path}. Read it through, then grade with --rubric {name}.")
        click.echo("\n".join(map(one_line, account)))
        data_files = [file.name for file in load_rubric(path).named_files]
        click.echo(f"Data files, for every notebook and the kit: {', '.join(data_files)}")
        return _report(*validate_rubric(path, data, executor))


@click.command()
@click.argument("rubric")
@options.data
@options.no_sandbox
def validate(rubric: str, data: tuple[Path, ...], no_sandbox: bool) -> ExitCode:
    """Check a rubric, and that each of its reference solutions gets full marks."""
    with local_executor(not no_sandbox) as executor:
        from grader.authoring.validation import validate_rubric

        return _report(*validate_rubric(rubric, data, executor))


def _report(lines: list[str], is_valid: bool) -> ExitCode:
    click.echo("\n".join(lines))
    return ExitCode.DONE if is_valid else ExitCode.USAGE


@click.command()
@options.rubric
@click.option("--out", type=options.FOLDER, default="kit", show_default=True, help="A new folder for the kit.")
@click.option("--url", help="The web folder where you will put the package. It goes into the students' install line.")
@options.data
@options.no_sandbox
def kit(rubric: str | None, out: Path, url: str | None, data: tuple[Path, ...], no_sandbox: bool) -> None:
    """Build the student package and a starter repository. Neither holds solution code."""
    with local_executor(not no_sandbox) as executor:
        from grader.authoring.kit import build_kit
        from grader.rubric.loading import load_rubric

        built = build_kit(load_rubric(rubric, data), executor, out, url)
    click.echo(f"Student package:    {built.package}\nStarter repository: {built.starter}")
    click.echo(f"Data files in both: {', '.join(built.data_files)}")
    if built.url:
        click.echo(f"Students' install line: %pip install -q {built.url}")
