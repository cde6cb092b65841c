"""`grader new`, `grader validate` and `grader kit`."""

from pathlib import Path

import click

from grader.api import local_executor
from grader.cli import options
from grader.errors import ExitCode


@click.command()
@click.argument("name", type=options.FOLDER)
@click.option("--reference", type=options.EXISTING_FILE, required=True, help="Your solution notebook.")
@click.option(
    "--free",
    type=click.Choice(["seed", "model", "columns"]),
    multiple=True,
    help="What students may choose. The seed and the settings always are. Repeatable.",
)
@options.data
@options.limits
@options.no_sandbox
def new(
    name: Path,
    reference: Path,
    free: tuple[str, ...],
    data: tuple[Path, ...],
    limits: dict[str, float],
    no_sandbox: bool,
) -> None:
    """Write a rubric into the folder NAME, from what your solution does.

    Limits hold for your solution, and go into the rubric. Without them, it gets time limits that suit the solution.
    """
    with local_executor(not no_sandbox) as executor:
        from grader.authoring.new_rubric import write_rubric
        from grader.text import one_line

        path, account = write_rubric(name, reference, data, executor, free=free, limits=limits)
    click.echo(f"Wrote {path}. Read it through, then grade with --rubric {name}.")
    click.echo("\n".join(map(one_line, account)))


@click.command()
@click.argument("rubric")
@options.data
@options.no_sandbox
def validate(rubric: str, data: tuple[Path, ...], no_sandbox: bool) -> ExitCode:
    """Check a rubric, and that each of its reference solutions gets full marks."""
    with local_executor(not no_sandbox) as executor:
        from grader.authoring.validation import validate_rubric

        validation = validate_rubric(rubric, data, executor)
    click.echo("\n".join(validation.lines))
    return ExitCode.DONE if validation.is_valid else ExitCode.USAGE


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
    for is_in_kit, title in {True: "Checks that students can read", False: "Checks that only you run"}.items():
        if criteria := [name for name, is_packed in built.checks.items() if is_packed == is_in_kit]:
            click.echo(f"{title}: {', '.join(criteria)}")
    if built.url:
        click.echo(f"Students' install line: %pip install -q {built.url}")
