"""Watches one notebook from outside its process, and collects the evidence it streams."""

import contextlib
import dataclasses
import shutil
import tempfile
import threading
import time
from functools import cache
from pathlib import Path

import psutil
from pydantic import TypeAdapter, ValidationError

from grader.errors import GraderError
from grader.evidence import AnyEvent, ConsistencyCheck, Evidence, Failure, FailureKind, Progress
from grader.execution.job import EVIDENCE_BYTES, MEGABYTE, Job
from grader.execution.kernel.failures import calls_in
from grader.execution.launchers import Launcher, Process
from grader.execution.usage import exceeded_limit

_POLL_SECONDS = 0.1
_GRACE_SECONDS = 2.0
"""How long a cell may take to obey its own timeout before the process is killed."""
_STARTUP_SECONDS = 180
_MOST_ATTEMPTS = 4
_MOST_EVENTS = 100_000


@cache
def _event_reader() -> TypeAdapter[AnyEvent]:
    return TypeAdapter(AnyEvent)


def execute(job: Job, launcher: Launcher, root: Path) -> Evidence:
    """Run the job. A cell that kills the process is skipped in a new attempt, so it costs only itself."""
    fatal: dict[int, Failure] = {}
    seconds_left = job.limits.notebook_seconds
    while True:
        with tempfile.TemporaryDirectory(dir=root, ignore_cleanup_errors=True) as scratch:
            attempt = _Attempt(dataclasses.replace(job, skipped=list(fatal)), launcher, Path(scratch))
            failure = attempt.run(seconds_left)
        seconds_left -= attempt.seconds
        if failure is None:
            break
        fatal[failure.cell] = failure
        later = job.cells[[number for number, _ in job.cells].index(failure.cell) :]
        if len(later) == 1 or failure.kind == "notebook-timeout" or len(fatal) == _MOST_ATTEMPTS:
            calls = calls_in("\n".join(source for _, source in later))
            fatal[failure.cell] = failure.model_copy(update={"blocked_calls": calls})
            break
    events: list[AnyEvent] = []
    for event in attempt.events:
        events.append(event)
        if isinstance(event, Progress) and event.cell in attempt.job.skipped and event.cell in fatal:
            events.append(fatal.pop(event.cell))
    events += fatal.values()
    return Evidence(events=[event.model_copy(update={"step": step}) for step, event in enumerate(events)])


class _Attempt:
    def __init__(self, job: Job, launcher: Launcher, scratch: Path) -> None:
        self.job, self._launcher, self._scratch = job, launcher, scratch.resolve()
        self.events: list[AnyEvent] = []
        self.seconds = 0.0
        self._sources = dict(job.cells)
        self._cell = job.cells[0][0] if job.cells else 0
        self._started: float | None = None
        self._cell_started = time.monotonic()
        self._done = False
        self._stream_ended = threading.Event()

    def run(self, seconds: float) -> Failure | None:
        process = self._launcher.launch()
        reader = threading.Thread(target=self._exchange, args=(process,), daemon=True)
        reader.start()
        try:
            kind = self._watch(process, seconds)
        finally:
            process.end()
        reader.join(_GRACE_SECONDS)
        if self._started is None or self._launcher.closed:
            raise self._launcher.failure()
        if shutil.disk_usage(self._scratch).free < MEGABYTE:
            raise GraderError(f"the disk that holds {tempfile.gettempdir()} is full")
        self.seconds = time.monotonic() - self._started
        if self._done or not self._sources:
            return None
        return Failure(cell=self._cell, kind=kind, blocked_calls=calls_in(self._sources[self._cell]))

    def _watch(self, process: Process, seconds: float) -> FailureKind:
        while not self._stream_ended.wait(_POLL_SECONDS) and _is_alive(process.pid):
            now = time.monotonic()
            if self._started is None:
                if now - self._cell_started > _STARTUP_SECONDS:
                    break
            elif now - self._started > seconds:
                return "notebook-timeout"
            elif now - self._cell_started > self.job.limits.cell_seconds + _GRACE_SECONDS:
                return "timeout"
            elif kind := exceeded_limit(process.members(), self._scratch, self.job):
                return kind
        return "crash"

    def _exchange(self, process: Process) -> None:
        with contextlib.suppress(OSError, ValidationError), process.events:
            with process.requests:
                process.requests.write(f"{self._scratch}\n{self.job.to_json()}\n".encode())
            self._read(process)
        self._stream_ended.set()

    def _read(self, process: Process) -> None:
        """Stop at anything that the probe would not have sent; the attempt then counts as a crash."""
        room = EVIDENCE_BYTES + (self.job.limits.output_mb + 1) * MEGABYTE
        consistency = ConsistencyCheck()
        while room > 0 and len(self.events) < _MOST_EVENTS and (line := process.events.readline(room)):
            room -= len(line)
            event = _event_reader().validate_json(line)
            if self._started is None:
                self._started = self._cell_started = time.monotonic()
            elif isinstance(event, Progress) and event.event == "done":
                self._done = True
                return
            elif event.cell not in self._sources:
                return
            elif consistency.accepts(event):
                if isinstance(event, Progress):
                    self._cell, self._cell_started = event.cell, time.monotonic()
                self.events.append(event)


def _is_alive(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
