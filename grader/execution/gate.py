"""Lets jobs run side by side, or one of them alone."""

import contextlib
import threading
from collections.abc import Iterator


class Gate:
    def __init__(self, room: int) -> None:
        """`room` is how many may run together."""
        self._room = room
        self._changed = threading.Condition()
        self._running = self._wanting_to_be_alone = 0

    @contextlib.contextmanager
    def together(self) -> Iterator[None]:
        with self._changed:
            self._changed.wait_for(lambda: not self._wanting_to_be_alone and self._running < self._room)
            self._running += 1
        try:
            yield
        finally:
            with self._changed:
                self._running -= 1
                self._changed.notify_all()

    @contextlib.contextmanager
    def alone(self) -> Iterator[None]:
        """Waits for the running jobs to end. No new one starts meanwhile."""
        with self._changed:
            self._wanting_to_be_alone += 1
            self._changed.wait_for(lambda: not self._running)
            self._running += 1
        try:
            yield
        finally:
            with self._changed:
                self._wanting_to_be_alone -= 1
                self._running -= 1
                self._changed.notify_all()
