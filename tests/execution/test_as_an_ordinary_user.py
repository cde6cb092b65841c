"""Run as root, the suite repeats its sandbox and limit tests as nobody."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest

from tests.notebooks import ROOT
from tests.processes import succeed

SYSTEM_PYTHON = Path("/usr/bin/python3")
"""Root's own Python may lie where nobody cannot go."""


@pytest.mark.installs
@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="the suite runs as an ordinary user already")
def test_the_guarantees_hold_without_root():
    with tempfile.TemporaryDirectory() as temporary:
        home, uv = Path(temporary), [sys.executable, "-m", "uv"]
        succeed(*uv, "venv", "--python", SYSTEM_PYTHON, home / "venv")
        packages = ["--constraint", ROOT / "constraints.txt", ROOT, "pytest", "hypothesis"]
        succeed(
            *uv,
            "pip",
            "install",
            "--python",
            home / "venv",
            "--compile-bytecode",
            "--reinstall-package=grader",
            *packages,
        )
        shutil.copytree(ROOT / "tests", home / "tests")
        shutil.chown(home, "nobody")
        printed = succeed(
            home / "venv/bin/python", "-m", "pytest", "--basetemp=tmp", "tests/execution/test_sandbox.py",
            "tests/execution/test_limits.py", cwd=home, user="nobody", group=65534, extra_groups=[],
            env={"HOME": temporary, "PATH": os.defpath},
        )  # fmt: skip
    assert " passed" in printed
    assert "skipped" not in printed
