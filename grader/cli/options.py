"""Options that several commands share."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from grader.execution.job import CELL_SECONDS, LONG_CELL_SECONDS, LONG_NOTEBOOK_SECONDS, NOTEBOOK_SECONDS, Limits
from grader.resources import LANGUAGES

EXISTING = click.Path(exists=True, path_type=Path)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)

rubric = click.option("--rubric", metavar="NAME|PATH", help="The assignment.  [default: chapter11, or a kit's own]")
data = click.option(
    "--data", type=EXISTING, multiple=True, help="A file or folder that notebooks may read. Repeatable."
)
lang = click.option(
    "--lang", type=click.Choice(LANGUAGES), default="ja", show_default=True, help="Language of feedback."
)
results = click.option(
    "--results", "folder", type=FOLDER, default="grading", show_default=True, help="The folder that `grade` wrote."
)
by = click.option("--by", metavar="NAME", help="Who the history names.  [default: $GRADER_USER, or your login]")
no_sandbox = click.option(
    "--no-sandbox", is_flag=True, help="Run notebooks unconfined. They can then read and change your files."
)

_SECONDS, _COUNT = click.FloatRange(0, 10**6, min_open=True), click.IntRange(1)
_LIMITS = {
    "cell_seconds": ("--cell-timeout", "SECONDS", _SECONDS, "Processor time for one cell."),
    "notebook_seconds": ("--notebook-timeout", "SECONDS", _SECONDS, "Processor time for one notebook."),
    "memory_mb": ("--max-memory", "MB", _COUNT, "Memory for one notebook."),
    "processes": ("--max-processes", "N", _COUNT, "Processes that one notebook may have at once."),
    "disk_mb": ("--max-disk", "MB", _COUNT, "What one notebook may write."),
    "output_mb": ("--max-output", "MB", _COUNT, "Output that is kept of one notebook."),
}
DEFAULT_LIMITS = vars(Limits()) | {
    "cell_seconds": f"{CELL_SECONDS} ({LONG_CELL_SECONDS} if it finished when saved)",
    "notebook_seconds": f"{NOTEBOOK_SECONDS} ({LONG_NOTEBOOK_SECONDS} if it finished when saved)",
}


def limits(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds an option per limit, and passes those that were given as `limits`."""

    @functools.wraps(command)
    def with_limits(**options: Any) -> Any:
        given = {name: value for name in _LIMITS if (value := options.pop(name)) is not None}
        return command(limits=given, **options)

    decorated: Callable[..., Any] = with_limits
    for name, (flag, metavar, kind, description) in reversed(_LIMITS.items()):
        description += f"  [default: the rubric's, or {DEFAULT_LIMITS[name]}]"
        decorated = click.option(flag, name, metavar=metavar, type=kind, help=description)(decorated)
    return decorated
