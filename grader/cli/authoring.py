"""`grader new`, `grader validate` and `grader kit`."""

from pathlib import Path

import click

from grader.api import local_executor
from grader.cli import options
from grader.errors import ExitCode
from grader.resources import LANGUAGES


@click.command()
@click.argument("name", type=options.FOLDER)
@click.option("--reference", type=options.EXISTING_FILE, required=True, help="Your solution notebook.")
@click.option(
    "--free",
    metavar="[qN:]seed|model|columns",
    multiple=True,
    help="What students may choose, everywhere or in one question. Repeatable.",
)
@click.option("--truth", type=options.EXISTING_FILE, help="The hidden labels for the file that your solution writes.")
@click.option("--pass-score", metavar="METRIC=VALUE", help="What that file must reach, such as accuracy=0.75.")
@options.data
@options.limits
@options.no_sandbox
def new(
    name: Path,
    reference: Path,
    free: tuple[str, ...],
    truth: Path | None,
    pass_score: str | None,
    data: tuple[Path, ...],
    limits: dict[str, float],
    no_sandbox: bool,
) -> None:
    """Write a rubric into the folder NAME, from what your solution does.

    Each numbered heading, such as "## Question 2" or "## 問2（20点）", becomes a criterion. Without those, its
    steps do, and students choose the seed and the settings.

    Limits hold for your solution, and go into the rubric. Without them, it gets time limits that suit the solution.
    """
    with local_executor(not no_sandbox) as executor:
        from grader.authoring.new_rubric import Choices, write_rubric
        from grader.text import one_line

        choices = Choices(data, free, limits, truth, pass_score)
        path, account = write_rubric(name, reference, choices, executor, lambda step: click.echo(step, err=True))
    click.echo(f"Wrote {path}. Read it through, then grade with --rubric {name}.")
    click.echo("\n".join(map(one_line, account)))


@click.command()
@click.argument("rubric")
@options.data
@options.no_sandbox
def validate(rubric: str, data: tuple[Path, ...], no_sandbox: bool) -> ExitCode:
    """Check a rubric, and that each of its reference solutions gets full marks.

    It also grades cut-down copies of the first solution, and lists what could be left out unnoticed.
    """
    with local_executor(not no_sandbox) as executor:
        from grader.authoring.validation import validate_rubric
        from grader.rubric.loading import load_rubric

        validation = validate_rubric(load_rubric(rubric, data), executor)
    click.echo("\n".join(validation.lines))
    return ExitCode.DONE if validation.is_valid else ExitCode.USAGE


@click.command()
@options.rubric
@click.option("--out", type=options.FOLDER, default="kit", show_default=True, help="A new folder for the kit.")
@click.option("--url", help="The web folder where you will put the package. It goes into the students' install line.")
@click.option(
    "--lang",
    type=click.Choice(LANGUAGES),
    default="ja",
    show_default=True,
    help="Language of the starter's README and checks.",
)
@options.data
@options.no_sandbox
def kit(rubric: str | None, out: Path, url: str | None, lang: str, data: tuple[Path, ...], no_sandbox: bool) -> None:
    """Build the student package and a starter repository. Neither holds solution code or answers."""
    with local_executor(not no_sandbox) as executor:
        from grader.authoring.kit import build_kit
        from grader.rubric.loading import load_rubric

        built = build_kit(load_rubric(rubric, data), executor, out, url, lang)
    click.echo(f"Student package:    {built.package}\nStarter repository: {built.starter}")
    click.echo(f"Data files in both: {', '.join(built.data_files) or 'none'}")
    for is_in_kit, title in {True: "Checks that students can read", False: "Checks that only you run"}.items():
        if criteria := [name for name, is_packed in built.checks.items() if is_packed == is_in_kit]:
            click.echo(f"{title}: {', '.join(criteria)}")
    if built.opened:
        click.echo(f"Answers that students can read, for practice: {', '.join(built.opened)}")
    if built.url:
        click.echo(f"Students' install line: %pip install -q {built.url}")
