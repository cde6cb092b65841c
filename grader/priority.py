"""Lets work in the background give way to the pages."""

import contextlib
import os
from pathlib import Path


def lower_priority(by: int = 0) -> None:
    """Call it in a process that has just begun a session.

    Linux divides the processor among sessions first, and each new one starts at normal priority.
    """
    if hasattr(os, "nice") and (niceness := os.nice(by)) > 0:
        with contextlib.suppress(OSError):
            Path("/proc/self/autogroup").write_text(str(niceness))
