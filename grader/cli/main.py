"""The `grader` command."""

import io
import sys
import traceback

import click

from grader.cli.authoring import kit, new, validate
from grader.cli.check import check, inspect
from grader.cli.doctor import doctor
from grader.cli.export import export
from grader.cli.grade import grade
from grader.cli.gradebook import accept, forget, history, term
from grader.cli.review import open_course, review
from grader.errors import ExitCode, GraderError, UsageError, with_next_step
from grader.process import own_process


@click.group(
    commands=[
        open_course,
        grade,
        review,
        accept,
        export,
        history,
        forget,
        term,
        check,
        inspect,
        new,
        validate,
        kit,
        doctor,
    ]
)
@click.version_option(package_name="grader")
def cli() -> None:
    """Grade free-form scikit-learn notebooks. `grader open` does the whole job in your browser.

    Exit status: 0 done, 1 a check did not pass, 2 wrong usage or an unusable rubric, 3 the grader itself failed.
    """


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    with own_process():
        status = run(sys.argv[1:])
    sys.exit(status)


def run(arguments: list[str]) -> int:
    try:
        return int(cli.main(arguments, "grader", standalone_mode=False) or ExitCode.DONE)
    except click.ClickException as error:
        error.show()
        return ExitCode.USAGE
    except UsageError as error:
        click.echo(f"Error: {error}", err=True)
        return ExitCode.USAGE
    except (click.Abort, KeyboardInterrupt):
        click.echo("Stopped. The same command goes on from where this one ended.", err=True)
        return ExitCode.INTERRUPTED
    except (GraderError, OSError) as error:
        click.echo(f"The grader failed: {with_next_step(error)}", err=True)
    except Exception:
        traceback.print_exc()
    return ExitCode.GRADER_FAILED
