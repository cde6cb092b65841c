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
from typing import TYPE_CHECKING, NoReturn

from grader.execution.kernel.shell.warm_up import import_common_modules, rehearse
from grader.execution.kernel.startup import start_session
from grader.execution.programs import STANDINS
from grader.execution.sandbox import Sandbox
from grader.priority import lower_priority

if TYPE_CHECKING:
    from grader.execution.kernel.session import Session


def serve(control: socket.socket, root: Path, *, rehearses: bool) -> None:
    children: set[int] = set()
    try:
        gc.disable()  # Loading makes little garbage, and looking for it takes a tenth of the time.
        session = start_session()
        if rehearses:
            import_common_modules()
        session.watch()
        if rehearses:
            rehearse()
        if not (setup := control.recv(2**20)):
            return
        sandbox = _sandbox(root, **json.loads(setup))
        gc.enable()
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
                children.remove(int(request))
                reply = _end(int(request))
            control.send(str(reply).encode())
    finally:
        for child in children:
            _end(child)


def _sandbox(root: Path, confine: bool, hidden: list[str], abi: int | None) -> Sandbox | None:
    if not confine:
        return None
    from grader.execution.syscalls import common_rules

    common_rules()
    return Sandbox(map(Path, hidden), [root / "bin", STANDINS], abi)


def _become_notebook(session: "Session", pipes: list[int], sandbox: Sandbox | None, control: socket.socket) -> NoReturn:
    try:
        control.close()
        os.setsid()
        lower_priority()
        for pipe in pipes:
            os.set_inheritable(pipe, False)
        session.run(os.fdopen(pipes[0], "rb"), os.fdopen(pipes[1], "wb"), sandbox)
    except BaseException:
        traceback.print_exc(file=sys.__stderr__)
    finally:
        os._exit(1)


def _end(child: int) -> int:
    """Returns its exit status, or minus the signal that ended it."""
    os.kill(child, signal.SIGKILL)
    with contextlib.suppress(ProcessLookupError):
        os.killpg(child, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    descriptor, root, rehearsal = sys.argv[1:]
    with contextlib.suppress(ConnectionError, KeyboardInterrupt):
        serve(socket.socket(fileno=int(descriptor)), Path(root), rehearses=bool(rehearsal))
    shutil.rmtree(root, ignore_errors=True)  # After any other error, the grader still needs the log that is in it.
    os._exit(0)
