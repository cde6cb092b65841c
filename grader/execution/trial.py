"""Tries the sandbox for real, against a file and a loopback server that are set up here."""

import contextlib
import os
import socket
import tempfile
from pathlib import Path

from grader.execution.executors import LocalExecutor
from grader.execution.job import Job

_NEEDED = {
    "load its libraries": "import seaborn, sklearn.svm, scipy.signal",
    "write and read its own folder": "open('/content/trial.txt', 'w').write('x'); open('trial.txt').read()",
    "draw a figure": "import matplotlib.pyplot as plt, matplotlib_fontja; plt.title('木'); plt.savefig('trial.png')",
    "start a program": "import subprocess, sys; subprocess.run([sys.executable, '-c', 'import numpy'], check=True)",
}


def try_the_sandbox() -> dict[str, str]:
    """Each attempt, and how it went. Capitals mark what should not be."""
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
        cells = [f"import os, socket\n{code}" for code in (_NEEDED | attempts).values()]
        evidence = executor.run(Job(list(enumerate(cells, 1))))
    failures, outcomes = {failure.cell: failure for failure in evidence.failures}, {}
    for cell, attempt in enumerate(_NEEDED | attempts, 1):
        failure = failures.get(cell)
        if attempt in _NEEDED:
            outcomes[attempt] = f"FAILED: {failure.name} {failure.message}" if failure else "works"
        else:
            outcomes[attempt] = "blocked" if failure and failure.kind == "denied" else "NOT BLOCKED"
    return outcomes
