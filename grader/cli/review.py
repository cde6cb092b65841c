"""`grader open` and `grader review`."""

import importlib.util
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from grader import api
from grader.cli import options
from grader.errors import UsageError

if TYPE_CHECKING:
    from grader.review.server import Server


def _server_options(command: Callable[..., Any]) -> Callable[..., Any]:
    port = click.IntRange(0, 65535)
    for option in (
        options.by,
        click.option("--in-container", is_flag=True, hidden=True),  # For scripts/grader-in-docker.
        click.option("--no-browser", is_flag=True, help="Only print the address."),
        click.option("--port", type=port, default=0, metavar="N", help="[default: any that is free]"),
    ):
        command = option(command)
    return command


@click.command("open")
@click.argument("folder", metavar="[COURSE]", type=options.FOLDER, default=".")
@_server_options
def open_course(folder: Path, port: int, no_browser: bool, in_container: bool, by: str | None) -> None:
    """Set assignments, grade them and total the term in your browser.

    COURSE is a folder with one folder for each assignment, by default this one. It is made if need be.

    Only this machine can connect, and only with the address that is printed. Ctrl-C stops it.
    """
    _require_the_pages()
    from grader.review.course.app import course_server

    with course_server(folder, port, api.who(by), in_container=in_container) as server:
        _serve(server, opens_a_browser=not no_browser)


@click.command()
@click.argument("folder", metavar="[DIR]", type=options.FOLDER, default="grading")
@_server_options
def review(folder: Path, port: int, no_browser: bool, in_container: bool, by: str | None) -> None:
    """Decide, mark and export one assignment in your browser. DIR is the folder that `grade` wrote, by default grading.

    Only this machine can connect, and only with the address that is printed. Ctrl-C stops it.
    """
    _require_the_pages()
    from grader.review.server import review_server

    with review_server(folder, port, api.who(by), in_container=in_container) as server:
        _serve(server, opens_a_browser=not no_browser)


def _require_the_pages() -> None:
    if importlib.util.find_spec("grader.review") is None:
        raise UsageError("This is a student's kit, which has no review page. Install the whole grader for that.")


def _serve(server: "Server", *, opens_a_browser: bool) -> None:
    import webbrowser

    click.echo(server.url)
    click.echo("Anyone on this machine who has that address can change grades. Ctrl-C stops it.", err=True)
    if opens_a_browser:  # A browser that runs in the terminal does not return.
        threading.Thread(target=webbrowser.open, args=[server.url_for_one_use], daemon=True).start()
    server.run()
