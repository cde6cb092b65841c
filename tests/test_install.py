"""scripts/install.sh, with a uv that knows only the Pythons that a test names, and installs nothing."""

import os
import shutil
import subprocess

import pytest

from tests.files import make_tree
from tests.notebooks import ROOT

UV = """#!/bin/sh
echo "$*" >>calls
[ "$1" = venv ] || exit 0
for wanted in $PYTHONS; do
  case "$*" in *"--python $wanted .venv")
    mkdir -p .venv/bin; touch .venv/bin/grader; exec ln -s "$NEW" .venv/bin/python;; esac
done
exit 2"""


@pytest.fixture
def install(tmp_path):
    make_tree(tmp_path, {"bin/uv": UV, ".venv/bin/leftover": ""})
    for name in ("one", "other"):
        (tmp_path / "bin" / name).write_text(f'#!/bin/sh\n[ "$1" = -c ] || echo Python {name}')
    for program in (tmp_path / "bin").iterdir():
        program.chmod(0o755)
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")

    def run(pythons, **variables):
        """Returns the exit status, and each Python that was asked for."""
        (tmp_path / "calls").write_text("")
        variables |= {"PYTHONS": pythons, "PATH": f"{tmp_path / 'bin'}:{os.defpath}"}
        variables["NEW"] = str(tmp_path / "bin" / variables.get("PYTHON", "one"))
        done = subprocess.run(["sh", "scripts/install.sh", "."], cwd=tmp_path, env=variables, check=False)
        calls = (tmp_path / "calls").read_text().splitlines()
        return done.returncode, [call.split()[-2] for call in calls if call.startswith("venv")]

    return run


@pytest.mark.parametrize(
    ("pythons", "asked"),
    [
        ("3.13 3.14", ["3.13"]),
        (">=3.11,<3.14 3.14", ["3.13", ">=3.11,<3.14"]),
        ("3.14", ["3.13", ">=3.11,<3.14", "3.14"]),
    ],
)
def test_the_python_closest_to_colabs_replaces_a_leftover(install, tmp_path, pythons, asked):
    assert install(pythons) == (0, asked)
    assert not (tmp_path / ".venv/bin/leftover").exists()


def test_a_retry_after_a_failure_and_a_change_of_python(install, tmp_path):
    one, other = str(tmp_path / "bin/one"), str(tmp_path / "bin/other")
    assert install("")[0] == 1
    assert install(one, PYTHON="one") == (0, [one])
    assert install(one, PYTHON="mistyped") == (1, [])
    assert [install(one, PYTHON="one"), install("3.13")] == [(0, [])] * 2
    assert install(other, PYTHON="other") == (0, [other])


def test_the_demo_installs_no_development_tools_and_ends_in_the_browser():
    commands = subprocess.run(
        ["make", "--dry-run", "--no-print-directory", "demo"], cwd=ROOT, capture_output=True, text=True, check=True
    ).stdout
    assert ("install.sh ." in commands, "[dev]" in commands) == (True, False)
    assert commands.splitlines()[-1].endswith("grader open out/demo-course")
