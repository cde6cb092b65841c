"""Two ways to get a process for a notebook: forked from a warm one, or started afresh."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import psutil

from grader.errors import GraderError
from grader.execution import environment


@dataclass(frozen=True)
class Process:
    pid: int
    requests: IO[bytes]
    events: IO[bytes]
    members: Callable[[], list[int]]
    """The process and everything it started."""
    end: Callable[[], int]
    """Kills them. Returns the exit status, or minus the signal that ended the process."""


def can_fork() -> bool:
    # macOS has fork, but its system libraries are not safe to use after one.
    return sys.platform == "linux" and hasattr(os, "fork")


class Launcher(ABC):
    def __init__(self, root: Path) -> None:
        self._root = root
        self._variables = environment.prepare(root)
        self._log = root / "errors.log"
        self.closed = False

    @abstractmethod
    def launch(self) -> Process: ...

    @abstractmethod
    def close(self) -> None:
        """End every process that is still running."""

    def is_alive(self) -> bool:
        return True

    def failure(self) -> GraderError:
        log = self._log.read_text("utf-8", "replace").strip() if self._log.exists() else ""
        return GraderError(f"the process for a notebook could not be started or was killed\n{log[-2000:]}".strip())

    def _start(self, module: str, *arguments: str, **options: Any) -> "subprocess.Popen[bytes]":
        code = f"from grader.execution.kernel.{module} import main; main()"
        with self._log.open("ab") as log:
            return subprocess.Popen(
                [sys.executable, "-P", "-c", code, *arguments],
                env=self._variables, cwd=self._root, stderr=log, start_new_session=True, **options,
            )  # fmt: skip


class ForkLauncher(Launcher):
    def __init__(self, root: Path, *, confine: bool, hidden: Sequence[Path], rehearse: bool, abi: int | None) -> None:
        """`hidden` is read at the first launch, so that the libraries can load before it is complete."""
        super().__init__(root)
        self._lock, self._confine, self._hidden, self._abi = threading.Lock(), confine, hidden, abi
        self._is_set_up = False
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._server = self._start(
                "fork_server", str(theirs.fileno()), str(root), "rehearse" if rehearse else "",
                pass_fds=[theirs.fileno()], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
            )  # fmt: skip

    def launch(self) -> Process:
        (their_requests, requests), (events, their_events) = os.pipe(), os.pipe()
        with contextlib.ExitStack() as on_failure:
            pipes = on_failure.enter_context(open(requests, "wb")), on_failure.enter_context(open(events, "rb"))
            try:
                pid = self._ask("fork", their_requests, their_events)
            finally:
                os.close(their_requests)
                os.close(their_events)
            on_failure.pop_all()
        return Process(pid, *pipes, members=lambda: _group(pid), end=lambda: self._end(pid))

    def is_alive(self) -> bool:
        return self._server.poll() is None

    def close(self) -> None:
        self.closed = True
        self._control.shutdown(socket.SHUT_RDWR)
        if not self._is_set_up:  # It has no child to end, and may still be loading.
            self._server.kill()
        self._server.wait()
        self._control.close()

    def _end(self, pid: int) -> int:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(pid, signal.SIGKILL)
        return self._ask(str(pid))

    def _ask(self, request: str, *pipes: int) -> int:
        try:
            with self._lock:
                if not self._is_set_up:
                    self._is_set_up = True
                    hidden = [str(path.resolve()) for path in self._hidden]
                    self._control.send(
                        json.dumps({"confine": self._confine, "hidden": hidden, "abi": self._abi}).encode()
                    )
                socket.send_fds(self._control, [request.encode()], pipes)
                return int(self._control.recv(64))
        except (OSError, ValueError) as error:
            raise self.failure() from error


class FreshLauncher(Launcher):
    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self._running: set[subprocess.Popen[bytes]] = set()

    def launch(self) -> Process:
        if self.closed:
            raise self.failure()
        child = self._start("fresh", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._running.add(child)
        assert child.stdin
        assert child.stdout
        return Process(child.pid, child.stdin, child.stdout, lambda: _family(child.pid), lambda: self._end(child))

    def close(self) -> None:
        self.closed = True
        for child in list(self._running):
            self._end(child)

    def _end(self, child: "subprocess.Popen[bytes]") -> int:
        for pid in _family(child.pid) if child.returncode is None else []:
            with contextlib.suppress(psutil.Error):
                psutil.Process(pid).kill()
        self._running.discard(child)
        return child.wait()


def _group(leader: int) -> list[int]:
    members = []
    for pid in psutil.pids():
        with contextlib.suppress(OSError):
            if os.getpgid(pid) == leader:
                members.append(pid)
    return members


def _family(pid: int) -> list[int]:
    try:
        return [pid, *(child.pid for child in psutil.Process(pid).children(recursive=True))]
    except psutil.Error:
        return []
