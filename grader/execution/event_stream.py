"""Reads the events that a notebook's process sends. Student code runs there, so nothing is taken on trust."""

import contextlib
import threading
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from grader.evidence import AnyEvent, ConsistencyCheck, Note, Progress
from grader.execution.job import EVIDENCE_BYTES, MEGABYTE, Job
from grader.execution.launchers import Process

_MOST_EVENTS = 100_000


@cache
def _event_reader() -> TypeAdapter[AnyEvent]:
    return TypeAdapter(AnyEvent)


class EventStream(threading.Thread):
    """Hands the job to the process, and collects what comes back until the process is done or gone."""

    def __init__(self, process: Process, job: Job, scratch: Path) -> None:
        super().__init__(daemon=True)
        self._process, self._job, self._scratch = process, job, scratch
        self.events: list[AnyEvent] = []
        self.cell = job.cells[0][0] if job.cells else 0
        self.has_started = self.is_done = False

    def run(self) -> None:
        with contextlib.suppress(OSError), self._process.events:
            with self._process.requests:
                self._process.requests.write(f"{self._scratch}\n".encode())
                self._job.write(self._process.requests)
            self.has_started = bool(self._process.events.readline(MEGABYTE))
            self._read()

    def _read(self) -> None:
        room = EVIDENCE_BYTES + (self._job.limits.output_mb + 1) * MEGABYTE
        consistency, cells = ConsistencyCheck(), dict(self._job.cells)
        while room > 0 and len(self.events) < _MOST_EVENTS and (line := self._process.events.readline(room)):
            room -= len(line)
            event = _parsed(line)
            if isinstance(event, Progress) and event.event == "done":
                self.is_done = True
                return
            if event is None or event.cell not in cells or not consistency.accepts(event):
                # A line that a kill cut short is no fault of the probe's.
                self.events += [Note(cell=self.cell, kind="unrecorded")] if line.endswith(b"\n") else []
                continue
            if isinstance(event, Progress):
                self.cell = event.cell
            self.events.append(event)


def _parsed(line: bytes) -> AnyEvent | None:
    try:
        return _event_reader().validate_json(line)
    except ValidationError:
        return None
