"""Answers `input()` with what the student typed on Colab, which the cell's saved output echoes."""

import os

from grader.execution.job import Job
from grader.execution.kernel.channel import Channel
from grader.execution.kernel.shell.failures import NeedsInput


class InputReplay:
    def __init__(self, channel: Channel, job: Job) -> None:
        self._channel, self._job = channel, job
        self._read_up_to: dict[int, int] = {}
        self.given: list[str] = []

    def input(self, prompt: object = "") -> str:
        answer = self._saved_answer(str(prompt))
        if answer is None:
            return self.refuse()
        self._channel.note("replayed-input")
        self._channel.print("stdout", f"{prompt}{answer}\n")
        self.given.append(answer)
        return answer

    def refuse(self, *args: object, **options: object) -> str:
        self._channel.note("asked-input")
        raise NeedsInput("nobody can type an answer during grading")

    def _saved_answer(self, prompt: str) -> str | None:
        cell = self._channel.cell
        saved, printed = self._job.saved_run(cell).stdout, self._channel.cell_stdout()
        agreed = len(os.path.commonprefix([saved, printed]))  # noqa: RUF071 - these are texts, not paths
        start = max(self._read_up_to.get(cell, 0), agreed)
        if not prompt and agreed < len(printed):
            # Something else was printed this time, such as a random number. Only the line's number is left to go by.
            *lines, unfinished = printed.split("\n")
            start = max(start, sum(len(line) + 1 for line in saved.split("\n")[: len(lines)]) + len(unfinished))
        asked_at = saved.find(prompt, start)
        end = saved.find("\n", asked_at + len(prompt))
        if asked_at < 0 or end < 0:
            return None
        self._read_up_to[cell] = end + 1
        return saved[asked_at + len(prompt) : end]
