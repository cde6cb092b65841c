"""What an export wrote, and what the instructor must know before uploading it."""

from dataclasses import dataclass, field

from grader.results import Result


@dataclass
class Export:
    content: bytes = b""
    done: list[Result] = field(default_factory=list)
    left_out: list[tuple[str, str]] = field(default_factory=list)
    """Each student, and why."""
    advice: list[str] = field(default_factory=list)
