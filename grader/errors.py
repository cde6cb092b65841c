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


class SheetError(UsageError):
    """A grade sheet cannot be filled in. `problem` picks the review page's message, which names no option."""

    def __init__(self, problem: str, message: str) -> None:
        super().__init__(message)
        self.problem = problem


class GraderError(Exception):
    """The grader or its machine failed. Never a student's fault."""


class BusyError(GraderError):
    """Another command is writing to the output folder. The same request may succeed later."""


class UnreadableError(Exception):
    """A submission is not a usable notebook. `reason` picks the message that the student sees."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(f"{reason}: {detail}")
        self.reason = reason
        self.detail = detail
