"""Lets a Colab notebook run on Windows: translates Linux paths and commands, and starts the stand-in programs."""

import genericpath
import json
import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Callable
from pathlib import PureWindowsPath
from typing import Any
from urllib.parse import unquote

_NEXT_COMMAND = {";": "&", "&&": "&&", "||": "||", "|": "|"}
_REDIRECTIONS = {">", ">>", "<"}
_ERRORS_ELSEWHERE = re.compile(r"2> ?(?:&1|/dev/null)")
_PLAIN_WORD = re.compile(r"[\w.:/\\*-]+")
_PARTS_OF_CMD = {"cd", "dir", "echo", "mkdir", "type"}


def install() -> None:
    # Windows' own versions of these bypass `os.stat`, where /content is redirected.
    for name in ("exists", "isdir", "isfile"):
        setattr(os.path, name, getattr(genericpath, name))
    stand_ins, start = json.loads(os.environ["GRADER_STAND_INS"]), subprocess.Popen.__init__

    def start_the_stand_in(self: Any, args: Any, *more: Any, **options: Any) -> None:
        """Start the stand-in for a program that has one. Without a shell, Windows finds only .exe files."""
        if isinstance(args, list | tuple) and args and (name := PureWindowsPath(args[0]).stem) in stand_ins:
            args = [*stand_ins[name], *args[1:]]
        start(self, args, *more, **options)

    subprocess.Popen.__init__ = start_the_stand_in  # type: ignore[method-assign]


def as_on_colab(path: str) -> str:
    """Return the path with forward slashes and without the drive letter, which Windows adds on resolving it."""
    return re.sub(r"^[A-Za-z]:", "", path).replace("\\", "/")


def for_cmd(script: str, locate: Callable[[str], str]) -> tuple[str, list[str]]:
    """Return a shell script as one line for cmd.exe, and the programs in it that this machine lacks."""
    parts: list[str] = []
    missing = []
    for line in _ERRORS_ELSEWHERE.sub("", script).replace("\\\n", " ").splitlines():
        words = shlex.shlex(line, posix=True, punctuation_chars=True)
        words.whitespace_split = True
        try:
            pieces = list(words)
        except ValueError:  # A quote is never closed, so it failed on Colab too.
            continue
        for word in [";", *pieces] if parts and pieces else pieces:
            starts_a_command = not parts or parts[-1] in _NEXT_COMMAND.values()
            if starts_a_command and word not in _PARTS_OF_CMD and not shutil.which(word):
                missing.append(word)
            parts.append(_NEXT_COMMAND.get(word) or (word if word in _REDIRECTIONS else _quoted(locate(word))))
    return " ".join(parts), missing


def _quoted(word: str) -> str:
    if word == "/dev/null":
        return "NUL"
    word = unquote(word) if "://" in word else word  # cmd.exe would take the %CD% of an address for a variable.
    return word if _PLAIN_WORD.fullmatch(word) else '"' + word.replace('"', '""') + '"'
