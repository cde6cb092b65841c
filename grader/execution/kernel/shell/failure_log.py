"""Reports each exception of the notebook, with the earlier failure that caused it and the calls that it blocks."""

import ast
import contextlib
from typing import Any

from grader.execution.job import Job
from grader.execution.kernel.channel import Channel
from grader.execution.kernel.colab.input_replay import InputReplay
from grader.execution.kernel.shell.clues import clues
from grader.execution.kernel.shell.consequences import Consequences, Origin
from grader.execution.kernel.shell.failures import OUTSIDE_CAUSES, classify, may_come_from_the_environment, source_of
from grader.execution.kernel.shell.randomness import Randomness
from grader.execution.kernel.shell.tracebacks import failing_library_call, failing_line

_MESSAGE_CHARACTERS = 600


class FailureLog:
    def __init__(self, channel: Channel, randomness: Randomness, job: Job, answers: InputReplay) -> None:
        self._channel, self._randomness, self._job, self._answers = channel, randomness, job, answers
        self._consequences = Consequences()
        self._missing_packages: dict[str, Origin] = {}
        self._stand_in: Origin | None = None
        """Set once the running statement has relied on a stand-in for a missing package."""

    def used_stand_in(self, package: str) -> None:
        if package not in self._missing_packages:
            self._missing_packages[package] = Origin(self._channel.cell, "package", is_stand_in=True)
            message = f"No module named {package!r}"
            self._channel.note("stood-in", package)
            self._channel.send("failure", kind="package", name="ModuleNotFoundError", message=message, subject=package)
        self._stand_in = self._missing_packages[package]

    def succeeded(self, statement: ast.stmt) -> None:
        stale = self._consequences.succeeded(statement)
        if stale and stale.is_excused and not stale.is_stand_in:
            self._channel.note("stale-value", str(stale.cell))
            if "fit" in self._consequences.calls_reached(source_of(statement)):
                self._channel.note("stale-data")
        if self._stand_in:
            self._consequences.failed(source_of(statement), self._stand_in)
        self._stand_in = None

    def skipped(self, source: str) -> None:
        self._consequences.failed(source, Origin(self._channel.cell, "crash", was_stopped=self._was_clean))

    def failed(self, error: BaseException, statements: list[str]) -> bool:
        """Report an exception, and return whether the rest of the cell should still run.

        `statements` are the one that failed and those after it.
        """
        name, line = type(error).__name__, self._shown(failing_line(error))
        message = self._shown(str(error.msg if isinstance(error, SyntaxError) else error))
        failed_on_colab = self._job.saved_run(self._channel.cell).error == name
        (kind, subject), call = classify(error), failing_library_call(error)
        earlier = self._earlier_cause(error, kind, statements[0], failed_on_colab)
        if kind == "error" and not earlier and not failed_on_colab:
            kind = self._kind_of_new_error(error, call)
        was_stopped = kind in ("timeout", "memory") and self._was_clean
        origin = earlier or Origin(self._channel.cell, kind, failed_on_colab, was_stopped=was_stopped)
        goes_on = origin.kind in OUTSIDE_CAUSES or (earlier is not None and earlier.was_stopped)
        blocked = statements[0] if goes_on else "\n".join(statements)
        self._consequences.failed(blocked, origin)
        self._stand_in = None
        if origin.kind != "self-check":
            self._channel.show("error", {"text/plain": f"{line}\n{name}: {message}".strip()})
        self._channel.send(
            "failure", kind=kind, name=name, message=message, line=line, subject=self._shown(subject),
            cause=earlier and earlier.cell, blocked_calls=self._consequences.calls_reached(blocked),
            after_chance=self._randomness.used, call=self._shown(call), **({} if earlier else self._clues(error)),
        )  # fmt: skip
        return goes_on

    def _clues(self, error: BaseException) -> dict[str, Any]:
        """Looking at the notebook's objects can run its code, which may fail again."""
        with contextlib.suppress(Exception):
            return clues(error)
        return {}

    def _earlier_cause(self, error: BaseException, kind: str, code: str, failed_on_colab: bool) -> Origin | None:
        if kind not in ("error", "file"):
            return None
        earlier = self._consequences.origin(error, code) or self._stand_in
        # The earlier failure did not happen on Colab, yet this cell failed there too, so it is not the cause.
        return None if earlier and earlier.is_excused and failed_on_colab else earlier

    def _kind_of_new_error(self, error: BaseException, library_call: str) -> str:
        if isinstance(error, ValueError) and any(repr(answer) in str(error) for answer in self._answers.given):
            return "input"  # The replayed text was not what the student typed, but other saved output.
        if self._was_clean and library_call:
            return "library"
        return "unlike-colab" if self._was_clean and may_come_from_the_environment(error) else "error"

    @property
    def _was_clean(self) -> bool:
        return self._job.saved_run(self._channel.cell).was_clean

    def _shown(self, text: str) -> str:
        return self._channel.without_paths(text)[:_MESSAGE_CHARACTERS]
