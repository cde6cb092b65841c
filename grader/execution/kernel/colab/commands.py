"""Runs a notebook's `!command`. Installers are noted and skipped."""

import codecs
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator

from grader.execution.kernel.channel import Channel
from grader.execution.kernel.colab import windows
from grader.execution.kernel.colab.files import Files

_PIP_INSTALL = re.compile(r"\b(?:pip3?|conda|mamba)\s[^;&|\n]*?\binstall\b([^;&|\n]*)")
_INSTALLS = re.compile(r"\b(?:pip3?|conda|mamba|apt|apt-get)\s[^;&|\n]*?\b(?:un)?install\b")
_ONLY_AN_INSTALLER = re.compile(r"\s*(?:sudo\s+)?(?:\S*python\S*\s+-m\s+)?(?:pip3?|apt|apt-get|conda)\s[^;&|\n]*")
_ABSOLUTE_PATH = re.compile(r"(?<![\w/.:~-])/(?:My Drive|Colab Notebooks|[\w/.-])+")
_NOT_FOUND = re.compile(r"([\w.+-]+): (?:command )?not found")


class Commands:
    def __init__(self, channel: Channel, files: Files) -> None:
        self._channel, self._files = channel, files
        self.exit_code = 0
        self.installing_cell: int | None = None
        """The latest cell that ran an installer."""
        self.before_command: Callable[[str], None] = lambda command: None

    def output_of(self, command: str) -> Iterator[str]:
        self.exit_code = 0
        if _INSTALLS.search(command):
            self.installing_cell = self._channel.cell
        for arguments in _PIP_INSTALL.findall(command):
            for package in re.findall(r"(?<![\w-])[A-Za-z][\w.-]*", arguments):
                self._channel.note("installed", package)
            if "://" in arguments:  # A repository's address does not tell what its module is called.
                self._channel.note("installed", "*")
        self.before_command(command)
        if _ONLY_AN_INSTALLER.fullmatch(command):
            return
        shell = None
        if sys.platform == "win32":
            command, missing = windows.for_cmd(command, self._with_local_paths)
            for program in missing[:3]:
                self._channel.note("missing-program", program)
        else:
            command = self._with_local_paths(command)
            shell = "/bin/bash" if os.path.exists("/bin/bash") else None
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        process = subprocess.Popen(
            command, shell=True, executable=shell, bufsize=0,
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
        )  # fmt: skip
        assert process.stdout
        with process.stdout as pipe:
            while chunk := pipe.read(65536):
                text = decoder.decode(chunk)
                for program in _NOT_FOUND.findall(text[:1000])[:3]:
                    self._channel.note("missing-program", program)
                yield text
        self.exit_code = process.wait()

    def _with_local_paths(self, text: str) -> str:
        return _ABSOLUTE_PATH.sub(lambda path: self._in_scratch(path[0]), text)

    def _in_scratch(self, path: str) -> str:
        return self._files.file_or_folder(path) if "drive/" in path else self._files.local(path)
