"""What an export wrote, and what the instructor must know before uploading it."""

from dataclasses import dataclass, field

from grader.results import Result
from grader.text import number_text
from grader.words import Words


@dataclass(frozen=True)
class FilledCell:
    old: str = ""
    new: str = ""

    @property
    def replaces_something(self) -> bool:
        return self.old.strip() not in ("", "-", self.new)


@dataclass
class Export:
    content: bytes = b""
    done: list[Result] = field(default_factory=list)
    column: str = ""
    """For a sheet: the header above the grades."""
    cells: list[tuple[FilledCell, FilledCell]] = field(default_factory=list)
    """For a sheet: the grade and the feedback of each of `done`."""
    left_out: list[tuple[str, str]] = field(default_factory=list)
    """Each student, and why."""
    advice: list[str] = field(default_factory=list)


def points_to_mark(result: Result) -> float:
    """Return the part of the result's `pending` that only waits for marking."""
    return min(result.pending, round(sum(part.pending for part in result.criteria if part.awaits_marking), 2))


def why_unsettled(result: Result, words: Words) -> str:
    if held := result.unaccepted:
        return words.say("left-out.unaccepted", change=words.change(held.before, held.after))
    reasons = []
    if result.pending and not result.excused:
        titles = [criterion.title for criterion in result.criteria if criterion.is_pending]
        reasons.append(words.say("left-out.pending", points=number_text(result.pending), criteria=titles))
    if result.score is None and not result.excused:
        reasons.append(words.say(f"status-{result.status}"))
    elif result.is_in_the_queue:
        reasons.append(words.say("left-out.doubt", doubts=[words.say(f"{code}.label") for code in result.doubt_codes]))
    return ("。" if words.lang == "ja" else "; ").join(reasons)
