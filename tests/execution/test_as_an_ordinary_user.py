"""Run as root, the suite repeats as nobody the tests whose outcome can depend on privilege."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest

from tests.environments import environment_without_the_grader, install_alone
from tests.notebooks import ROOT
from tests.processes import succeed

SYSTEM_PYTHON = Path(f"/usr/bin/python3.{sys.version_info.minor}")
"""Root's own Python may lie where nobody cannot go."""
REPEATED = "this-kernel or (only_its_cell and (shared-out or processes or many-files))"


@pytest.mark.installs
@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="the suite runs as an ordinary user already")
def test_the_guarantees_hold_without_root():
    with tempfile.TemporaryDirectory() as temporary:
        home = Path(temporary)
        programs = environment_without_the_grader(
            home / "venv", SYSTEM_PYTHON if SYSTEM_PYTHON.exists() else sys.executable
        )
        install_alone(home / "venv", ROOT)
        shutil.copytree(ROOT / "tests", home / "tests")
        shutil.chown(home, "nobody")
        printed = succeed(
            programs / "python", "-m", "pytest", "--basetemp=tmp", "-k", REPEATED, "tests/execution/test_sandbox.py",
            "tests/execution/test_limits.py", cwd=home, user="nobody", group=65534, extra_groups=[],
            env={"HOME": temporary, "PATH": os.defpath},
        )  # fmt: skip
    assert " passed" in printed
    assert "skipped" not in printed
