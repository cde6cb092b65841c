"""Runs one notebook in a newly started Python, for systems without `fork`. Job in, events out."""

import os

from grader.execution.kernel.startup import start_session


def main() -> None:
    requests, events = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    session = start_session()
    session.watch()
    session.run(requests, events, sandbox=None)
