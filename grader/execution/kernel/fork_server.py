"""The warm process: forks a child for each notebook, and cleans up if the grader goes away.

It is started with a clean environment and never reads a job, so a child inherits nobody's work.
"""

import contextlib
import gc
import json
import os
import shutil
import signal
import socket
import sys
import traceback
from pathlib import Path
from typing import NoReturn

from grader.execution.environment import STANDINS
from grader.execution.kernel.rehearsal import rehearse
from grader.execution.kernel.session import Session
from grader.execution.sandbox import Sandbox


def serve(control: socket.socket) -> None:
    setup = json.loads(control.recv(2**20))
    root = Path(setup["root"])
    children: set[int] = set()
    try:
        session = Session()
        if setup["rehearse"]:
            rehearse()
        session.watch()
        sandbox = None
        if setup["confine"]:
            sandbox = Sandbox(map(Path, setup["hidden"]), [root / "bin", STANDINS], setup["abi"])
            __import__("grader.execution.syscalls")
        gc.freeze()  # Keeps the collector from copying the libraries' pages into each child.
        while True:
            request, pipes, _, _ = socket.recv_fds(control, 64, 2)
            if not request:
                return
            if pipes:
                reply = os.fork() or _become_notebook(session, pipes, sandbox, control)
                children.add(reply)
                for pipe in pipes:
                    os.close(pipe)
            else:
                children.remove(reply := int(request))
                _end(reply)
            control.send(str(reply).encode())
    except ConnectionError:
        return
    finally:
        for child in children:
            _end(child)
        shutil.rmtree(root, ignore_errors=True)


def _become_notebook(session: Session, pipes: list[int], sandbox: Sandbox | None, control: socket.socket) -> NoReturn:
    try:
        control.close()
        os.setsid()
        for pipe in pipes:
            os.set_inheritable(pipe, False)
        session.run(os.fdopen(pipes[0], "rb"), os.fdopen(pipes[1], "wb"), sandbox)
    except BaseException:
        traceback.print_exc(file=sys.__stderr__)
    finally:
        os._exit(1)


def _end(child: int) -> None:
    os.kill(child, signal.SIGKILL)
    with contextlib.suppress(ProcessLookupError):
        os.killpg(child, signal.SIGKILL)
    os.waitpid(child, 0)


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    serve(socket.socket(fileno=int(sys.argv[1])))
    os._exit(0)
