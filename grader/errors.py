"""What can go wrong, and the exit status that each outcome gives."""

import errno
from collections.abc import Sequence
from enum import IntEnum
from pathlib import PurePath
from typing import Self

_OUT_OF_SPACE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
AFTER_A_FULL_DISK = (
    "The disk or your quota is full. No grade is lost: free some space, and do the same again. "
    "An output folder's .grader-cache and its oldest backups may be deleted."
)
WITHOUT_LOCKS = (
    "Its disk has no file locks, as on some network drives, so two commands could damage the gradebook. "
    "Copy the folder to a local disk, and work there."
)


class ExitCode(IntEnum):
    DONE = 0
    NOT_PASSED = 1
    USAGE = 2
    GRADER_FAILED = 3
    INTERRUPTED = 130


MessageDetail = str | int | PurePath | dict[str, str] | Sequence[str]
"""A page shows only a path's last part. A dict has the same words by language, and a `Message` is worded in turn."""


class Message(str):
    """An error or a warning as the terminal prints it, with what a page needs to word it in the visitor's language.

    `problem` names an attribute of `problem` in review/locales/*/problems.ftl, and `details` fill it in.
    An f-string or `+` gives a plain str, so add to its text with `with_text`.
    """

    problem: str
    details: dict[str, MessageDetail]

    def __new__(cls, text: str, problem: str = "", /, **details: MessageDetail) -> Self:
        message = super().__new__(cls, text)
        message.problem, message.details = problem, details
        return message


def message_of(problem: BaseException | str) -> Message | None:
    message = problem if isinstance(problem, str) else next(iter(problem.args), None)
    return message if isinstance(message, Message) else None


def with_text(problem: BaseException | str, text: str, /, **details: MessageDetail) -> str:
    """Return `text` for the terminal, with the page's wording of `problem` if it has one."""
    message = message_of(problem)
    return text if message is None else Message(text, message.problem, **(message.details | details))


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


def is_a_full_disk(error: Exception) -> bool:
    return isinstance(error, OSError) and error.errno in _OUT_OF_SPACE


def with_next_step(error: Exception) -> str:
    return f"{error}. {AFTER_A_FULL_DISK}" if is_a_full_disk(error) else str(error)


class UnreadableError(Exception):
    """A submission is not a usable notebook. `reason` picks the message that the student sees."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(f"{reason}: {detail}")
        self.reason = reason
        self.detail = detail
