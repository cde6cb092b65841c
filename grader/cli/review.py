"""`grader review`."""

import importlib.util
import threading
from pathlib import Path

import click

from grader import api
from grader.cli import options
from grader.errors import UsageError


@click.command()
@click.argument("folder", metavar="[DIR]", type=options.FOLDER, default="grading")
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="[default: any that is free]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--in-container", is_flag=True, hidden=True)  # For scripts/grader-in-docker.
@options.by
def review(folder: Path, port: int, no_browser: bool, in_container: bool, by: str | None) -> None:
    """Decide doubts, mark and export in your browser. DIR is the folder that `grade` wrote, by default grading.

    Only this machine can connect, and only with the address that is printed. Ctrl-C stops it.
    """
    if importlib.util.find_spec("grader.review") is None:
        raise UsageError("This is a student's kit, which has no review page. Install the whole grader for that.")
    import webbrowser

    from grader.review.server import review_server

    with review_server(folder, port, api.who(by), in_container=in_container) as server:
        click.echo(server.url)
        click.echo("Anyone on this machine who has that address can change grades. Ctrl-C stops it.", err=True)
        if not no_browser:  # A browser that runs in the terminal does not return.
            threading.Thread(target=webbrowser.open, args=[server.url_for_one_use], daemon=True).start()
        server.run()
