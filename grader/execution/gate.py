"""Lets jobs run side by side, or one of them alone."""

import contextlib
import threading
from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(eq=False)
class Turn:
    had_company: bool = False
    """Another job ran during some of it."""


class Gate:
    def __init__(self, room: int) -> None:
        """`room` is how many may run together."""
        self._room = room
        self._changed = threading.Condition()
        self._running: list[Turn] = []
        self._wanting_to_be_alone = 0

    @contextlib.contextmanager
    def together(self) -> Iterator[Turn]:
        with self._changed:
            self._changed.wait_for(lambda: not self._wanting_to_be_alone and len(self._running) < self._room)
            turn = Turn(had_company=bool(self._running))
            for other in self._running:
                other.had_company = True
            self._running.append(turn)
        try:
            yield turn
        finally:
            with self._changed:
                self._running.remove(turn)
                self._changed.notify_all()

    @contextlib.contextmanager
    def alone(self) -> Iterator[None]:
        """Waits for the running jobs to end. No new one starts meanwhile."""
        with self._changed:
            self._wanting_to_be_alone += 1
            self._changed.wait_for(lambda: not self._running)
            self._running.append(Turn())
        try:
            yield
        finally:
            with self._changed:
                self._wanting_to_be_alone -= 1
                self._running.clear()
                self._changed.notify_all()
