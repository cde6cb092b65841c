"""Says what kind of failure an exception is."""

import ast
import errno
import re
import sys
import urllib.error

from grader.execution.newer_syntax import unparse

OUTSIDE_CAUSES = ("input", "self-check", "package", "network", "file", "denied", "library", "unlike-colab")
"""The kinds of failure that may not happen on Colab. The rest of such a cell still runs."""

# A file that is absent or unlike the student's raises more than OSError. UsageError is an unknown `%magic`.
_ENVIRONMENT_ERRORS = {
    "ImportError", "SyntaxError", "AttributeError", "OSError", "UsageError",
    "UnicodeDecodeError", "BadZipFile", "ParserError", "EmptyDataError",
}  # fmt: skip


class NeedsInput(BaseException):
    """Raised when the notebook needs a person.

    It is not an Exception, so that it also ends a loop that asks again after any error.
    """


class SelfCheck(BaseException):
    """Raised by a self-check that was left in the notebook. Code that uses its result is then excused."""


class CellTimeout(KeyboardInterrupt):
    pass


class SessionEnded(BaseException):
    """Raised by `exit()`, which on Colab ends the session."""


def classify(error: BaseException) -> tuple[str, str]:
    """Return the failure's kind and its subject, such as the missing package, file or variable."""
    for error_type, kind in _PLAIN_KINDS:
        if isinstance(error, error_type):
            return kind, ""
    if isinstance(error, ImportError):
        return _classify_import(error)
    if isinstance(error, urllib.error.URLError):
        return "network", str(getattr(error.reason, "filename", None) or "")
    if isinstance(error, OSError):
        return _classify_os_error(error)
    return "error", (error.name or "") if isinstance(error, NameError) else ""


def may_come_from_the_environment(error: BaseException) -> bool:
    """Whether the same code could work with other versions, or other files."""
    if type(error).__name__ == "NotFittedError":  # It inherits from AttributeError, but is the notebook's own mistake.
        return False
    # Colab's IPython answers `%run` of a missing file with a bare Exception, and names no cause.
    cause = error.__context__ if type(error) is Exception else error.__cause__
    kinds = (kind for each in (error, cause) for kind in type(each).__mro__)
    return any(kind.__name__ in _ENVIRONMENT_ERRORS for kind in kinds)


_PLAIN_KINDS = (
    (NeedsInput, "input"),
    (SelfCheck, "self-check"),
    (CellTimeout, "timeout"),
    (MemoryError, "memory"),
    (SessionEnded, "crash"),
)


def _classify_import(error: ImportError) -> tuple[str, str]:
    # pandas wraps the error when an optional package, such as tabulate, is absent.
    root = error.__context__ if isinstance(error.__context__, ModuleNotFoundError) else error
    package = (root.name or "").partition(".")[0]
    if package == "google" or (isinstance(root, ModuleNotFoundError) and package not in sys.modules):
        return "package", package
    if asked_for := re.search(r"(?:install|update jupyter and) ([\w-]+)|^(\w+)>=[\d.]+ is required", str(error)):
        return "package", asked_for[1] or asked_for[2]
    return "error", ""


def _classify_os_error(error: OSError) -> tuple[str, str]:
    subject = str(error.filename or "")
    if isinstance(error, FileNotFoundError):
        return "file", subject
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EIO):
        return "machine", subject
    if error.errno == errno.EFBIG:
        return "disk", subject
    if error.errno == errno.ENOMEM:
        return "memory", subject
    if error.errno == errno.ENETUNREACH or type(error).__name__ == "gaierror":
        return "network", subject
    is_the_sandboxs = error.errno in (errno.EPERM, errno.EACCES, errno.ENOSYS, errno.EXDEV)
    return ("denied" if is_the_sandboxs else "error"), subject


def calls_in(code: str) -> list[str]:
    return sorted(set(re.findall(r"\b(\w{1,80})\s*\(", code)))[:200]


def source_of(statement: ast.stmt) -> str:
    """The statement as code. For a cell magic such as `%%time`, the code inside it."""
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(attr="run_cell_magic"), [_, _, ast.Constant(str(body))])):
            return body
    return unparse(statement)
