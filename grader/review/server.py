"""Serves the review pages on this machine's loopback address."""

import contextlib
import gc
import logging
import secrets
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import waitress.server

from grader.errors import UsageError
from grader.pipeline.desk import Desk
from grader.pipeline.follow_up import FollowUp
from grader.review.app import LARGEST_REQUEST, create_app
from grader.review.guards import guarded
from grader.review.visit import Office

_LOOPBACK = "127.0.0.1"
_THREADS = 8


@dataclass(frozen=True)
class Server:
    url: str
    run: Callable[[], None]
    """Returns after Ctrl-C."""


@contextlib.contextmanager
def review_server(folder: Path, port: int, by: str) -> Iterator[Server]:
    token = secrets.token_urlsafe(24)
    with contextlib.closing(Desk(folder, by)) as desk:
        desk.view()  # A folder that cannot be reviewed is refused before anything listens.
        office = Office(desk, FollowUp(desk))
        try:
            listener = waitress.server.create_server(
                guarded(create_app(office), token),
                host=_LOOPBACK,
                port=port,
                threads=_THREADS,
                max_request_body_size=LARGEST_REQUEST,
            )
        except OSError as error:
            raise UsageError(f"Port {port} cannot be used: {error.strerror}. Choose another with --port.") from error
        assert isinstance(listener, waitress.server.BaseWSGIServer)
        with contextlib.closing(listener):
            office.follow_up.start()
            _favour_requests()
            try:
                yield Server(f"http://{_LOOPBACK}:{listener.getsockname()[1]}/{token}/", listener.run)
            finally:
                office.follow_up.stop()


def _favour_requests() -> None:
    """A request waits neither for the thread that writes reports, nor for the collector to walk a whole class."""
    sys.setswitchinterval(0.0005)
    gc.freeze()
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
