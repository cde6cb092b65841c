"""`grader check` and `grader inspect`."""

import os
from pathlib import Path
from typing import Any

import click

from grader.api import grade_notebook, inspect_notebook
from grader.cli import options
from grader.errors import ExitCode, UnreadableError, UsageError
from grader.execution.executors import can_confine
from grader.results import Inspection, Result
from grader.storage import write_whole


@click.command()
@click.argument("notebook", type=options.EXISTING, metavar="NOTEBOOK|DIR")
@options.rubric
@click.option(
    "--format", "style", type=click.Choice(["text", "json", "junit", "github"]), default="text", show_default=True
)
@click.option("--min-score", type=click.FloatRange(0), metavar="N", help="The pass mark.  [default: the rubric's]")
@click.option("--report", type=options.FILE, metavar="FILE.html", help="Also write the HTML report.")
@options.data
@options.lang
@options.no_sandbox
@options.limits
def check(
    notebook: Path, style: str, min_score: float | None, report: Path | None, no_sandbox: bool, **choices: Any
) -> ExitCode:
    """Check one notebook, and exit with 1 if its earned points are below the pass mark."""
    if report and report.suffix.casefold() not in (".html", ".htm"):
        raise UsageError(f"--report names the page to write, so it must end in .html, unlike {report}.")
    if not no_sandbox and not can_confine():
        click.echo("This machine cannot confine notebooks. Check only your own work here.", err=True)
    result = grade_notebook(notebook, sandbox=False if no_sandbox else None, for_student=True, **choices)
    if min_score is not None:
        from grader.scoring.decide import with_pass_mark

        with_pass_mark(result, min_score)
    if report:
        write_whole(report, result.to_html())
        result.report = str(report)
    text = _formatted(result, style, notebook, choices["lang"])
    click.echo(text if style == "text" else text.encode())
    if result.status == "error":
        return ExitCode.GRADER_FAILED
    return ExitCode.DONE if result.passed else ExitCode.NOT_PASSED


def _formatted(result: Result, style: str, notebook: Path, lang: str) -> str:
    from grader.reporting import ci, terminal
    from grader.words import Words

    words = Words(lang)
    if style == "json":
        return ci.json_for_a_log(result.model_dump_json(indent=1))
    if style == "junit":
        return ci.junit_xml(result, words)
    if style == "text":
        return terminal.check_text(result, words)
    _append_to("GITHUB_STEP_SUMMARY", ci.github_summary(result, words))
    score = "" if result.score is None else f"{result.score:g}"
    outputs = {
        "score": score,
        "max-score": f"{result.max_score:g}",
        "passed": str(result.passed).lower(),
        "pending": f"{result.pending:g}",
    }
    _append_to("GITHUB_OUTPUT", "".join(f"{name}={value}\n" for name, value in outputs.items()))
    file = notebook / (result.submission.file or "").partition("/")[2]
    return ci.github_annotations(result, Path(os.path.relpath(file)).as_posix(), words)


def _append_to(variable: str, text: str) -> None:
    if path := os.environ.get(variable):
        with open(path, "a", encoding="utf-8") as file:
            file.write(text)


@click.command()
@click.argument("notebook", type=options.EXISTING_FILE)
@options.data
@click.option("--json", "as_json", is_flag=True, help="Print models, metrics and findings as JSON.")
@options.lang
@options.no_sandbox
@options.limits
def inspect(notebook: Path, as_json: bool, no_sandbox: bool, **choices: Any) -> ExitCode:
    """List a notebook's models, metrics and failures, without a rubric."""
    from grader.observations import unreadable
    from grader.reporting.ci import json_for_a_log
    from grader.reporting.terminal import inspection_text
    from grader.scoring.recording import recorded
    from grader.scoring.settling import as_finding
    from grader.words import Words

    words, status = Words(choices["lang"]), ExitCode.DONE
    try:
        inspection = inspect_notebook(notebook, sandbox=not no_sandbox, **choices)
    except UnreadableError as error:
        inspection = Inspection(
            models=[], trees=[], metrics=[], findings=[as_finding(recorded(unreadable(error)), words.lang)]
        )
        status = ExitCode.NOT_PASSED
    unjudged = {
        "models": {"__all__": {"name", "verdict"}},
        "trees": {"__all__": {"verdict"}},
        "findings": {"__all__": {"points", "pending", "model", "criterion", "by_criterion", "ruling"}},
    }
    as_data = json_for_a_log(inspection.model_dump_json(indent=1, exclude=unjudged)).encode()
    click.echo(as_data if as_json else inspection_text(inspection, words))
    return status
