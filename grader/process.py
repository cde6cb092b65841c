"""Sets up a process that runs one command or job, and ends it quickly."""

import contextlib
import gc
import logging
import os
import signal
from collections.abc import Iterator

_OBJECTS_BETWEEN_COLLECTIONS = 20_000


@contextlib.contextmanager
def own_process() -> Iterator[None]:
    """In this context, SIGTERM acts as Ctrl-C does, so that the work can tidy up."""
    logging.basicConfig(format="%(message)s")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # The other cores are for the notebooks.
    # Nearly all objects here are the libraries' own, and stay. Searching them for garbage takes half a second a class.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    yield
    gc.freeze()
