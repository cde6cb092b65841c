"""Loads the libraries in the one order that works."""

import os
import site
import sys
from typing import TYPE_CHECKING

from grader.execution.kernel.files import Files

if TYPE_CHECKING:
    from grader.execution.kernel.session import Session


def start_session() -> "Session":
    files = Files(
        software=[sys.prefix, sys.base_prefix, site.getusersitepackages(), *filter(None, sys.path), *os.get_exec_path()]
    )
    files.install()
    # This brings in NumPy and pandas, which must find `open` already replaced.
    from grader.execution.kernel.session import Session

    return Session(files)
