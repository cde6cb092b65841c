"""The single-use address that the browser is started with, since every user of the machine can read a command line."""

import hmac
import os
import secrets
import threading
import time
from pathlib import Path
from wsgiref.types import WSGIEnvironment

_SECONDS = 120
"""How long a ticket is valid. It is enough for a browser's first start."""
_LINUX_SOCKETS = Path("/proc/net/tcp")
_LOCAL_ADDRESS, _OWNER = 1, 7
"""The positions of two columns in `/proc/net/tcp`."""


class Ticket:
    def __init__(self) -> None:
        self.secret = secrets.token_urlsafe(24)
        self._expires_at, self._unused = time.monotonic() + _SECONDS, threading.Lock()

    def is_named_by(self, given: str) -> bool:
        return hmac.compare_digest(given.encode(), self.secret.encode())

    def use(self, environ: WSGIEnvironment) -> bool:
        """Use the ticket up, and return whether it was still valid.

        Where the system tells who is connecting, another user's request is refused and does not use it up.
        """
        if time.monotonic() > self._expires_at or _is_from_another_user(int(environ.get("REMOTE_PORT") or 0)):
            return False
        return self._unused.acquire(blocking=False)


def _is_from_another_user(port: int) -> bool:
    """Return whether another user owns the socket on this local port.

    Root does not count, because under WSL the connections of the Windows browser come from root.
    """
    tables = [path for path in (_LINUX_SOCKETS, _LINUX_SOCKETS.with_name("tcp6")) if os.access(path, os.R_OK)]
    sockets = [line.split() for path in tables for line in path.read_text().splitlines()[1:]]
    return any(
        row[_LOCAL_ADDRESS].endswith(f":{port:04X}") and int(row[_OWNER]) not in (0, os.getuid()) for row in sockets
    )
