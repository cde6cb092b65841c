"""What an export wrote, and what the instructor must know before uploading it."""

from dataclasses import dataclass, field

from grader.results import Result


@dataclass
class Export:
    content: bytes = b""
    done: list[Result] = field(default_factory=list)
    column: str = ""
    """For a sheet: the header above the grades."""
    cells: list[tuple[str, str]] = field(default_factory=list)
    """For a sheet: the grade and the feedback that each of `done` got."""
    left_out: list[tuple[str, str]] = field(default_factory=list)
    """Each student, and why."""
    advice: list[str] = field(default_factory=list)
