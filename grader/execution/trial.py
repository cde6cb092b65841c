"""Tries the sandbox for real, against a file and a loopback server that are set up here."""

import contextlib
import os
import socket
import tempfile
from pathlib import Path

from grader.execution.executors import LocalExecutor
from grader.execution.job import Job


def try_the_sandbox() -> dict[str, bool]:
    """Each attempt, and whether it was blocked."""
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.create_server(("127.0.0.1", 0)) as server,
        contextlib.closing(LocalExecutor(confine=True)) as executor,
    ):
        file = Path(folder, "trial.txt")
        file.touch()
        # A path in bytes is not redirected into the scratch folder, so it is the sandbox that answers.
        path, address = os.fsencode(file), server.getsockname()
        attempts = {
            "read a file outside its folder": f"open({path!r}).read()",
            "write a file outside its folder": f"open({path!r}, 'w')",
            "read the grader's environment": f"open('/proc/{os.getpid()}/environ').read()",
            "connect over TCP": f"socket.create_connection({address!r})",
            "send over UDP": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'', {address!r})",
            "signal another process": f"os.kill({os.getpid()}, 0)",
        }
        evidence = executor.run(Job(list(enumerate((f"import os, socket\n{it}" for it in attempts.values()), 1))))
    denied = {failure.cell for failure in evidence.failures if failure.kind == "denied"}
    return {attempt: cell in denied for cell, attempt in enumerate(attempts, 1)}
