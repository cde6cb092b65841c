"""Serves the review pages on this machine's loopback address."""

import contextlib
import gc
import logging
import secrets
import sys
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import waitress.server
from flask import Flask

from grader.errors import UsageError
from grader.pipeline.classroom.background_reports import BackgroundReports
from grader.pipeline.classroom.open_gradebook import OpenGradebook
from grader.reporting.pages import load_templates
from grader.review.app import LARGEST_REQUEST, create_app
from grader.review.guards import guarded
from grader.review.ticket import Ticket
from grader.review.visit import TEMPLATE_FOLDERS, AppState

_LOOPBACK = "127.0.0.1"
_THREADS = 8


@dataclass(frozen=True)
class Server:
    url: str
    url_for_one_use: str
    """A URL that redirects to `url` once. It is the one to put on a browser's command line."""
    run: Callable[[], None]
    """Serves requests until Ctrl-C."""


@contextlib.contextmanager
def review_server(folder: Path, port: int, by: str, *, in_container: bool = False) -> Iterator[Server]:
    """Open the folder's gradebook and yield a server for it."""
    with contextlib.closing(OpenGradebook(folder, by)) as gradebook:
        gradebook.view()  # A folder that cannot be reviewed is refused before anything listens.
        app_state = AppState(gradebook, BackgroundReports(gradebook, freeze_garbage_collection))
        with serving(create_app(app_state), port, LARGEST_REQUEST, in_container=in_container) as server:
            app_state.background_reports.start()
            try:
                yield server
            finally:
                app_state.background_reports.stop()


@contextlib.contextmanager
def serving(app: Flask, port: int, largest_request: int, *, in_container: bool) -> Iterator[Server]:
    """Listen for the app, behind its guards.

    A container's loopback cannot be published, so there it listens on all of the container's addresses.
    """
    token, ticket = secrets.token_urlsafe(24), Ticket()
    try:
        listener = waitress.server.create_server(
            guarded(app, token, ticket),
            host="0.0.0.0" if in_container else _LOOPBACK,
            port=port,
            threads=_THREADS,
            max_request_body_size=2 * largest_request,  # Up to here, the app explains the refusal.
        )
    except OSError as error:
        raise UsageError(f"Port {port} cannot be used: {error.strerror}. Choose another with --port.") from error
    assert isinstance(listener, waitress.server.BaseWSGIServer)
    with contextlib.closing(listener):
        sys.setswitchinterval(0.0005)  # A request need not wait long for the thread that writes reports.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        threading.Thread(target=load_templates, args=TEMPLATE_FOLDERS, daemon=True).start()
        address = f"http://{_LOOPBACK}:{listener.getsockname()[1]}"
        yield Server(f"{address}/{token}/", f"{address}/{ticket.secret}", listener.run)


def freeze_garbage_collection() -> None:
    """Exempt the objects now in memory from later garbage collections.

    Walking the results of 1,000 students would stop every request for a fifth of a second.
    """
    gc.collect()
    gc.freeze()
