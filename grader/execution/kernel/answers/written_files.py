"""Sends the files that a cell wrote, such as a table of predictions."""

import fnmatch
import os
from collections.abc import Sequence

from grader.execution.job import MEGABYTE
from grader.execution.kernel.channel import Channel
from grader.execution.kernel.colab.files import Files
from grader.text import decoded

_LARGEST = 16 * MEGABYTE
_MOST_FILES = 10


class WrittenFiles:
    def __init__(self, channel: Channel, files: Files, patterns: Sequence[str]) -> None:
        self._channel, self._files, self._patterns = channel, files, patterns
        self._offered = set(self._found().values())
        self._sent: dict[str, tuple[int, ...]] = {}

    def send_new(self) -> None:
        for path, state in self._found().items():
            has_room = path in self._sent or len(self._sent) < _MOST_FILES
            if state not in self._offered and state != self._sent.get(path) and has_room:
                self._sent[path] = state
                text = decoded(self._files.content_of(path))[0] if state[-1] <= _LARGEST else ""
                self._channel.send("written-file", name=os.path.basename(path), text=text, is_cut=state[-1] > _LARGEST)

    def _found(self) -> dict[str, tuple[int, ...]]:
        """Anywhere in the scratch folder, since many write to their Drive. An offered file keeps its state in links."""
        paths = (
            os.path.join(folder, name)
            for folder, _, names in (os.walk(self._files.scratch) if self._patterns else ())
            for name in names
            if any(fnmatch.fnmatch(name.casefold(), pattern) for pattern in self._patterns)
        )
        states = {path: os.stat(path) for path in paths if os.path.isfile(path)}
        return {path: (state.st_ino, state.st_mtime_ns, state.st_size) for path, state in states.items()}
