"""Streams events to the supervisor as they happen, one JSON line each, and caps output as it is produced."""

import io
import json
import os
import re
import threading
from typing import Any, BinaryIO

from grader.execution.job import EVIDENCE_BYTES, MEGABYTE, Limits

_CELL_TEXT_CHARACTERS = 100_000
_MOST_OUTPUTS = 20_000
_DIGIT = re.compile(r"\d")
_CAN_WAIT, _MOST_WAITING_BYTES = ("snapshot", "literals", "stage", "table"), 50_000
"""Each write wakes the supervisor. These events mean nothing without a later one, so they are written with it."""
_PICTURE_SHARE = 0.8
"""Pictures stop first, so that figures printed later can still be read."""


class Channel:
    """Discards everything until `connect`, so that the warm process can rehearse."""

    def __init__(self) -> None:
        self.cell = 0
        self.busy = False
        """An event is half written; raising a timeout now would corrupt the stream."""
        self.evidence_bytes = 0
        self._pipe: BinaryIO | None = None
        self._owner = 0
        self._lock = threading.RLock()
        self._paths: dict[str, str] = {}
        self._stdout: list[str] = []
        self._outputs = self._read = 0
        self._output_limit = self._output_bytes = self._cell_characters = 0
        self._pending_stream = "stdout"
        self._pending: list[str] = []
        self._notes: set[tuple[int, str, str]] = set()
        self._unwritten = bytearray()

    def connect(self, pipe: BinaryIO, limits: Limits, paths: dict[str, str]) -> None:
        """`paths` gives what to show in place of each folder of this machine."""
        self._pipe, self._owner = pipe, os.getpid()
        self._paths = dict(sorted(paths.items(), key=lambda pair: -len(pair[0])))
        self._output_limit = limits.output_mb * MEGABYTE
        self._output_bytes = self.evidence_bytes = 0
        self._pending.clear()
        self._notes.clear()
        self._unwritten.clear()

    def begin_cell(self, cell: int) -> None:
        self.flush()
        self.cell, self._cell_characters, self._read = cell, 0, 0
        self._stdout.clear()
        self.send("cell")

    def cell_stdout(self) -> str:
        return "".join(self._stdout)

    def unread_stdout(self) -> str:
        """What the cell has printed since this was last asked."""
        start, self._read = self._read, len(self._stdout)
        return "".join(self._stdout[start:])

    def without_paths(self, text: str) -> str:
        for path, shown in self._paths.items():
            text = text.replace(path, shown)
        return text

    def send(self, event: str, **fields: object) -> None:
        with self._lock:
            self.flush()
            self.evidence_bytes += self._write({"event": event, **fields})

    def send_aside(self, event: str, **fields: object) -> None:
        """Printed text goes on waiting, so that a label stays with the number that the next `print` gives."""
        with self._lock:
            self.evidence_bytes += self._write({"event": event, **fields})

    def note(self, kind: str, subject: str = "", **fields: str) -> None:
        if (self.cell, kind, subject) not in self._notes:
            self._notes.add((self.cell, kind, subject))
            self.send("note", kind=kind, subject=subject, **fields)

    def print(self, stream: str, text: str) -> None:
        with self._lock:
            room = _CELL_TEXT_CHARACTERS - self._cell_characters
            if stream != self._pending_stream:
                self.flush()
            if room > 0:
                self._pending_stream = stream
                self._pending.append(text[:room])
                self._stdout += [text[:room]] if stream == "stdout" else []
                self._cell_characters += len(text)
            if len(text) > room:
                self.note("output-capped")

    def show(self, kind: str, data: dict[str, str], fields: dict[str, Any] | None = None) -> None:
        with self._lock:
            self.flush()
            self._output(kind, data, self._output_limit * _PICTURE_SHARE, fields)

    def has_pending_digits(self) -> bool:
        return any(map(_DIGIT.search, self._pending[-100:]))

    def flush(self, fields: dict[str, Any] | None = None) -> None:
        """`fields` describe the values behind the text that is waiting."""
        with self._lock:
            if self._pending:
                text, self._pending = "".join(self._pending), []
                self._output(self._pending_stream, {"text/plain": text}, self._output_limit, fields)

    def _output(self, kind: str, data: dict[str, str], limit: float, fields: dict[str, Any] | None) -> None:
        self._outputs += 1
        if self._outputs > _MOST_OUTPUTS or self._output_bytes + sum(map(len, data.values())) > limit:
            self.note("output-capped")
        else:
            shown = {mime: self.without_paths(content) for mime, content in data.items()}
            described = fields if fields and self.evidence_bytes < EVIDENCE_BYTES // 2 else {}
            written = self._write({"event": "output", "kind": kind, "data": shown, **described})
            # The description is evidence, and takes no room from the notebook's output.
            own = (
                min(written, len(json.dumps(shown, ensure_ascii=False).encode(errors="replace")))
                if described
                else written
            )
            self._output_bytes, self.evidence_bytes = self._output_bytes + own, self.evidence_bytes + written - own

    def _write(self, fields: dict[str, object]) -> int:
        if self._pipe is None or os.getpid() != self._owner:
            return 0
        text = json.dumps({"cell": self.cell, **fields}, ensure_ascii=False, separators=(",", ":"))
        line = text.encode(errors="replace") + b"\n"
        self._unwritten += line
        if fields["event"] in _CAN_WAIT and len(self._unwritten) < _MOST_WAITING_BYTES:
            return len(line)
        self.busy = True
        try:
            self._pipe.write(self._unwritten)
            self._unwritten.clear()
            self._pipe.flush()
        finally:
            self.busy = False
        return len(line)


class Stream(io.TextIOBase):
    """The notebook's `sys.stdout` or `sys.stderr`."""

    encoding = "utf-8"

    def __init__(self, channel: Channel, name: str) -> None:
        self._channel, self.name = channel, name

    def writable(self) -> bool:
        return True

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self._channel.print(self.name, text)
        return len(text)
