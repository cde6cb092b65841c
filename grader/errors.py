"""What can go wrong, and the exit status that each outcome gives."""

from enum import IntEnum


class ExitCode(IntEnum):
    DONE = 0
    NOT_PASSED = 1
    USAGE = 2
    GRADER_FAILED = 3
    INTERRUPTED = 130


class UsageError(Exception):
    """The caller can mend this: a wrong option, rubric, roster or path."""


class GraderError(Exception):
    """The grader or its machine failed. Never a student's fault."""


class UnreadableError(Exception):
    """A submission is not a usable notebook. `reason` picks the message that the student sees."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(f"{reason}: {detail}")
        self.reason = reason
        self.detail = detail
