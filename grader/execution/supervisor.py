"""Watches one notebook from outside its process, holds it to its limits, and tells its troubles from the machine's."""

import contextlib
import dataclasses
import os
import re
import shutil
import signal
import tempfile
import time
from pathlib import Path

import psutil

from grader.errors import GraderError
from grader.evidence import AnyEvent, Evidence, Failure, FailureKind, Note, Progress
from grader.execution.clock import Clock
from grader.execution.event_stream import EventStream
from grader.execution.job import MEGABYTE, Job
from grader.execution.kernel.shell.failures import calls_in
from grader.execution.launchers import Launcher, Process
from grader.execution.usage import exceeded_limit

_POLL_SECONDS = 0.1
_GRACE_SECONDS = 2.0
"""How long a cell may take to obey its timeout before the process is killed."""
_STARTUP_SECONDS = 180
_DRAINING_SECONDS = 60
_MOST_ATTEMPTS = 4
_KILLS = {-getattr(signal, name) for name in ("SIGKILL", "SIGTERM", "SIGHUP", "SIGINT") if hasattr(signal, name)}
_MAY_KILL_ITSELF = re.compile(r"\bp?kill|raise_signal|terminate\(")
_TIMEOUTS = ("timeout", "notebook-timeout")


def execute(job: Job, launcher: Launcher, root: Path) -> Evidence:
    """Run the job. A cell that kills the process is skipped in a new attempt, so it costs only itself.

    Raises GraderError where the machine failed.
    """
    fatal: dict[int, Failure] = {}
    clock = Clock()
    while True:
        with tempfile.TemporaryDirectory(dir=root, ignore_cleanup_errors=True) as scratch:
            attempt = _Attempt(dataclasses.replace(job, skipped=list(fatal)), launcher, Path(scratch), clock)
            failure = attempt.run()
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
    timeouts = [event for event in events if isinstance(event, Failure) and event.kind in _TIMEOUTS]
    if timeouts and clock.was_disturbed:
        events.append(Note(cell=timeouts[0].cell, kind="busy-machine"))
    return Evidence(events=[event.model_copy(update={"step": step}) for step, event in enumerate(events)])


def load_could_explain(evidence: Evidence, job: Job) -> bool:
    """Whether the run met a limit that it might keep on a calm machine. Not so where the cell failed on Colab too.

    Time is counted on the processor, so another notebook on another core does not explain a timeout.
    """
    was_busy = bool(evidence.notes("busy-machine"))
    return any(
        failure.kind == "memory" or failure.name == "killed" or (failure.kind in _TIMEOUTS and was_busy)
        for failure in evidence.failures
        if not job.saved_run(failure.cell).error
    )


class _Attempt:
    def __init__(self, job: Job, launcher: Launcher, scratch: Path, clock: Clock) -> None:
        self.job, self._launcher, self._scratch, self._clock = job, launcher, scratch.resolve(), clock
        self.events: list[AnyEvent] = []
        self._disk_was_full = False

    def run(self) -> Failure | None:
        """The failure that ended the process early, if one did."""
        process = self._launcher.launch()
        stream = EventStream(process, self.job, self._scratch)
        stream.start()
        try:
            _await_start(stream)
            limit = self._watch(process, stream) if stream.has_started else None
            ended_by_itself = not limit and not stream.is_done and _ends_soon(process.pid)
        finally:
            status = process.end()
        stream.join(_DRAINING_SECONDS)
        self.events = stream.events
        if not stream.has_started or self._launcher.closed:
            raise self._launcher.failure()
        self._require_a_sound_disk(stream)
        if stream.is_done or not self.job.cells:
            return None
        was_killed, sources = ended_by_itself and status in _KILLS, dict(self.job.cells)
        if was_killed and not any(map(_MAY_KILL_ITSELF.search, sources.values())):
            raise GraderError(f"the notebook's process was killed from outside, by signal {-status}")
        return Failure(
            cell=stream.cell, kind=limit or "crash", name="killed" if was_killed else "",
            blocked_calls=calls_in(sources[stream.cell]),
        )  # fmt: skip

    def _watch(self, process: Process, stream: EventStream) -> FailureKind | None:
        clock, cell, notebook_seconds = self._clock, None, self.job.notebook_seconds
        clock.start([process.pid])
        while True:
            stream.join(_POLL_SECONDS)
            if not stream.is_alive() or not _is_alive(process.pid):
                return None
            members = process.members()
            clock.tick(members)
            self._look_at_the_disk()
            if stream.cell != cell:
                cell = stream.cell
                clock.next_cell()
            if clock.notebook.beyond(notebook_seconds) > 0:
                return "notebook-timeout"
            overtime = clock.cell.beyond(self.job.cell_seconds(stream.cell))
            if overtime > _GRACE_SECONDS:
                return "timeout"
            if overtime > 0 and hasattr(signal, "SIGALRM"):
                with contextlib.suppress(ProcessLookupError):
                    os.kill(process.pid, signal.SIGALRM)
            if kind := exceeded_limit(members, self._scratch, self.job):
                return kind

    def _look_at_the_disk(self) -> None:
        self._disk_was_full |= shutil.disk_usage(self._scratch).free < MEGABYTE

    def _require_a_sound_disk(self, stream: EventStream) -> None:
        self._look_at_the_disk()
        if self._disk_was_full or any(isinstance(it, Failure) and it.kind == "machine" for it in stream.events):
            raise GraderError(f"the disk that holds {tempfile.gettempdir()} is full or faulty")


def _await_start(stream: EventStream) -> None:
    # Counted in looks, not by the wall clock, which a pause would use up.
    for _ in range(int(_STARTUP_SECONDS / _POLL_SECONDS)):
        if stream.has_started or not stream.is_alive():
            return
        stream.join(_POLL_SECONDS)


def _ends_soon(pid: int) -> bool:
    """A process that is ending closes its pipes a moment before it is gone."""
    for _ in range(int(_GRACE_SECONDS / _POLL_SECONDS)):
        if not _is_alive(pid):
            return True
        time.sleep(_POLL_SECONDS)
    return False


def _is_alive(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
