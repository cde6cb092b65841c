"""The programs that a notebook can start: the system's own, Graphviz, and stand-ins for those that need a network."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

STANDINS = Path(__file__).with_name("standins")
_IDLE = ("pip", "pip3", "apt", "apt-get", "conda", "mamba", "uv", "sudo", "grader", "gdown", "kaggle")
_GRAPHVIZ_ON_A_MAC = ("/opt/homebrew/bin", "/usr/local/bin", "/opt/local/bin")


def _system_folders() -> list[str]:
    python = str(Path(sys.executable).parent)
    if sys.platform == "win32":
        conda = os.path.join(sys.base_prefix, "Library", "bin")
        return [python, conda, os.path.join(os.environ["SYSTEMROOT"], "System32")]
    return [python, "/usr/local/bin", "/bin", "/usr/bin"]


def graphviz_folder() -> str | None:
    """On Linux it must be one of the system's, since a confined notebook can run nothing else."""
    folders = _system_folders()
    if sys.platform == "darwin":
        folders += [*os.get_exec_path(), *_GRAPHVIZ_ON_A_MAC]
    elif sys.platform == "win32":
        folders += [*os.get_exec_path(), os.path.join(os.environ.get("PROGRAMFILES", ""), "Graphviz", "bin")]
    dot = shutil.which("dot", path=os.pathsep.join(filter(os.path.isabs, folders)))
    return dot and os.path.dirname(dot)


def write_stand_ins(folder: Path) -> dict[str, str]:
    """Returns the environment variables by which they are found."""
    python, graphviz = [sys.executable, "-IS"], graphviz_folder()
    commands = {name: [*python, "-c", "pass"] for name in _IDLE}
    commands |= {name: [*python, str(STANDINS / "offline_download.py"), name] for name in ("wget", "curl")}
    if not graphviz:  # With its own folder on the path, for the module beside it.
        commands["dot"] = [sys.executable, "-ES", str(STANDINS / "placeholder_dot.py")]
    folder.mkdir()
    for name, command in commands.items():
        (folder / name).write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n', "utf-8")
        (folder / name).chmod(0o755)
    variables = {"PATH": os.pathsep.join(dict.fromkeys([str(folder), *_system_folders(), *filter(None, [graphviz])]))}
    if sys.platform == "win32":
        # A batch file is read in the console's code page, so paths, which may be in Japanese, come in variables.
        for number, (name, command) in enumerate(commands.items()):
            (folder / f"{name}.cmd").write_text(f"@%GRADER_STAND_IN_{number}% %*\n", "ascii")
            variables[f"GRADER_STAND_IN_{number}"] = subprocess.list2cmdline(command)
        variables["GRADER_STAND_INS"] = json.dumps(commands)
    return variables
