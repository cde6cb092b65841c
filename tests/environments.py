"""Virtual environments for tests. Linking the suite's own packages is far quicker than installing them again."""

import os
import shutil
import sys
import sysconfig
from pathlib import Path

from tests.processes import succeed

UV = [sys.executable, "-m", "uv"]


def _link_or_copy(source, target):
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)


def environment_without_the_grader(folder, python=sys.executable):
    """Returns its `bin` folder."""
    succeed(*UV, "venv", "--python", python, folder)
    own = Path(sysconfig.get_path("purelib"))
    left_out = shutil.ignore_patterns("*grader*", "_virtualenv*", "pip", "pip-*", "playwright", "mypy")
    packages = folder / own.relative_to(sys.prefix)
    shutil.copytree(own, packages, ignore=left_out, copy_function=_link_or_copy, dirs_exist_ok=True)
    return folder / "bin"


def install_alone(folder, package):
    succeed(*UV, "pip", "install", "--python", folder, "--no-deps", "--reinstall", package)
