"""Whether the sandbox works on this machine, and what to do if not. A small process enters it to find out."""

import functools
import importlib.util
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from grader.execution import sandbox

TRIAL = "from grader.execution.readiness import try_from_inside; try_from_inside()"
_LIBRARIES = ("colorsys", "numpy", "pandas", "sklearn", "matplotlib")
"""One module of Python's own, and those that every notebook needs."""
_WHERE_RULES_FAIL = "Landlock's rules have no effect under WSL2's /mnt/c, or in a folder that Docker Desktop shares."


def why_unavailable() -> str | None:
    """The cause and its mend, or None where notebooks can be confined."""
    if sys.platform != "linux" or not hasattr(os, "fork"):
        return "Confinement needs Linux. Use WSL2 on Windows, or the grader's Docker image on macOS."
    if not sandbox.landlock_abi():
        return (
            "This system does not offer Landlock. It takes Linux 5.13 or later with Landlock switched on, "
            "and in a container, a seccomp profile that allows it. A container shares its host's kernel."
        )
    return _outcome_of(TRIAL, tempfile.gettempdir())


@functools.cache
def _outcome_of(trial: str, temporary_folder: str) -> str | None:
    with tempfile.TemporaryDirectory(prefix="grader-", dir=temporary_folder) as scratch:
        # Like notebooks, it ignores PYTHONPATH.
        done = subprocess.run(
            [sys.executable, "-PE", "-c", trial, scratch], stdin=subprocess.DEVNULL, capture_output=True, check=False
        )
    last_line = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    return (last_line or "A process that entered the sandbox was killed.") if done.returncode else None


def try_from_inside() -> None:
    """Exits with the complaint, if there is one."""
    scratch = Path(sys.argv[1])
    libraries = [Path(spec.origin) for spec in map(importlib.util.find_spec, _LIBRARIES) if spec and spec.origin]
    try:
        import pyseccomp  # noqa: F401
    except (OSError, RuntimeError):
        sys.exit("Confinement needs the libseccomp library. On Debian and Ubuntu: apt install libseccomp2")
    try:
        sandbox.Sandbox(hidden=[], readable=[]).enter(scratch)
    except OSError as error:
        sys.exit(f"This system refuses Landlock or seccomp ({error}). In a container, use Docker's default profile.")
    try:
        for file in libraries:
            file.read_bytes()
    except OSError as error:
        sys.exit(
            f"A confined notebook could not load {os.path.realpath(error.filename)}. {_WHERE_RULES_FAIL} "
            "Install Python and the grader on Linux's own disk, such as in your home folder, and without symbolic "
            "links to packages elsewhere."
        )
    try:
        (scratch / "trial").write_bytes(b"")
        (scratch / "trial").read_bytes()
    except OSError:
        sys.exit(
            f"A confined notebook could not write its scratch folder in {scratch.parent}. {_WHERE_RULES_FAIL} "
            "Set TMPDIR to a folder on Linux's own disk, such as /tmp."
        )
