"""Loads the libraries in the one order that works."""

import os
import site
import sys
from typing import TYPE_CHECKING

from grader.execution.kernel.colab import windows
from grader.execution.kernel.colab.files import Files

if TYPE_CHECKING:
    from grader.execution.kernel.session import Session


def start_session() -> "Session":
    software = [sys.prefix, sys.base_prefix, site.getusersitepackages(), *filter(None, sys.path), *os.get_exec_path()]
    # Libraries resolve links, and the real folder may lie under /tmp or /root, which notebooks get their own of.
    files = Files(software=[*software, *map(os.path.realpath, software)])
    if sys.platform == "win32":
        windows.install()
    files.install()
    # This brings in NumPy and pandas, which must find `open` already replaced.
    from grader.execution.kernel.session import Session

    return Session(files)
