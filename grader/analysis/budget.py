"""A limit on the processor time of one notebook's analysis, so that no notebook can stall a class."""

import contextlib
import time
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")

_check: ContextVar[Callable[[], None]] = ContextVar("check", default=lambda: None)


class OutOfTimeError(Exception):
    pass


@contextlib.contextmanager
def limited_to(seconds: float, is_stopped: Callable[[], bool]) -> Iterator[None]:
    """Inside, `metered` raises OutOfTimeError after this long, and InterruptedError once grading is stopped."""
    deadline, earliest = time.thread_time() + seconds, time.monotonic() + seconds

    def check() -> None:
        if is_stopped():
            raise InterruptedError("grading was stopped")
        # The wall clock is far quicker to read, and a thread's time cannot run ahead of it.
        if time.monotonic() > earliest and time.thread_time() > deadline:
            raise OutOfTimeError

    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)


def metered(items: Iterable[Item]) -> Iterator[Item]:
    """Every loop whose length a notebook decides goes through this."""
    for item in items:
        _check.get()()
        yield item
