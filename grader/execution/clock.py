"""The time that a notebook has used, which a busy or paused machine does not add to."""

import contextlib
import time
from dataclasses import dataclass

import psutil

WAITING_FACTOR = 4
"""A notebook may sleep or wait for this many times its limit of processor time."""
_LONGEST_TICK = 0.5
"""A longer gap between two looks is a pause of the machine."""
_SLOWED = 1.75
"""Above what the grader's own analysis causes, which puts three processes on two cores."""


@dataclass
class Used:
    processor: float = 0
    waiting: float = 0

    def beyond(self, limit: float) -> float:
        """By how many seconds the limit is exceeded. Negative within it."""
        return max(self.processor - limit, self.waiting - WAITING_FACTOR * limit)


class Clock:
    """One for a notebook, through all of its attempts."""

    def __init__(self) -> None:
        self.notebook, self.cell = Used(), Used()
        self._running = self._paused = 0.0
        self._looked_at, self._processor = time.monotonic(), 0.0

    @property
    def was_disturbed(self) -> bool:
        """The machine paused, or the notebook had to share its processor."""
        return self._paused > 1 or self._running > _SLOWED * self.notebook.processor + 1

    def start(self, pids: list[int]) -> None:
        self._looked_at, self._processor = time.monotonic(), _measure(pids)[0]

    def tick(self, pids: list[int]) -> None:
        now, (processor, is_running) = time.monotonic(), _measure(pids)
        elapsed = min(now - self._looked_at, _LONGEST_TICK)
        self._paused += now - self._looked_at - elapsed
        # Only Linux tells a sleeping process from one that is in line for the processor.
        is_running = is_running if psutil.LINUX else processor > self._processor
        self._running += elapsed if is_running else 0
        for used in (self.notebook, self.cell):
            used.processor += max(0, processor - self._processor)
            used.waiting += 0 if is_running else elapsed
        self._looked_at, self._processor = now, processor

    def next_cell(self) -> None:
        self.cell = Used()


def _measure(pids: list[int]) -> tuple[float, bool]:
    """The processor time so far, ended children's included, and whether any of them runs or is in line to."""
    seconds, is_running = 0.0, False
    for pid in pids:
        with contextlib.suppress(psutil.Error):
            process = psutil.Process(pid)
            seconds += sum(process.cpu_times()[:4])
            is_running |= process.status() == psutil.STATUS_RUNNING
    return seconds, is_running
