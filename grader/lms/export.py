"""What an export wrote, and what the instructor must know before uploading it."""

from collections.abc import Iterator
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


@dataclass(frozen=True)
class LeftOut:
    name: str
    """As the sheet has it, with the id."""
    why: str
    student: str | None = None
    """Their id in the results, if they are there."""


@dataclass
class Export:
    content: bytes = b""
    done: list[Result] = field(default_factory=list)
    column: str = ""
    """For a sheet: the header above the grades."""
    cells: list[tuple[FilledCell, FilledCell]] = field(default_factory=list)
    """For a sheet: the grade and the feedback of each of `done`."""
    left_out: list[LeftOut] = field(default_factory=list)
    warning: str = ""
    """A sign that this is the wrong sheet."""
    advice: list[str] = field(default_factory=list)
    terminal_advice: list[str] = field(default_factory=list)
    """It names options, so pages leave it out."""


def points_to_mark(result: Result) -> float:
    """Return the part of the result's `pending` that only waits for marking."""
    return min(result.pending, round(sum(part.pending for part in result.criteria if part.awaits_marking), 2))


def why_unsettled(result: Result, words: Words) -> str:
    """Return why the grade is not final. A resubmission comes first, since it is the cause of the rest."""
    reasons = [*_resubmission(result, words), *_what_is_open(result, words)]
    return ("。" if words.lang == "ja" else "; ").join(reasons)


def _resubmission(result: Result, words: Words) -> Iterator[str]:
    if "notice-changed" in result.doubt_codes or "notice-attempt-since-pick" in result.doubt_codes:
        yield words.say("left-out.resubmitted-after-a-decision")
        return
    old, new = result.unaccepted.differences.get("attempt", (0, 0)) if result.unaccepted else (0, 0)
    has_replaced_a_grade = new > old and result.counts_because != "picked"
    has_brought_a_doubt = result.counts_because == "latest" and result.findings_to_look_at
    if (attempt := result.counted_attempt) and (has_replaced_a_grade or has_brought_a_doubt):
        yield words.say("left-out.resubmitted", number=str(attempt.number))


def _what_is_open(result: Result, words: Words) -> Iterator[str]:
    if held := result.unaccepted:
        yield words.say("left-out.unaccepted", change=words.change(held.before, held.after))
        return
    if not result.excused:
        unmarked = points_to_mark(result)
        if pending := round(result.pending - unmarked, 2):
            titles = [criterion.title for criterion in result.criteria if criterion.is_in_doubt]
            yield words.say("left-out.pending", points=number_text(pending), criteria=titles)
        if unmarked:
            titles = [criterion.title for criterion in result.criteria if criterion.awaits_marking]
            yield words.say("left-out.unmarked", points=number_text(unmarked), criteria=titles)
    if result.score is None and not result.excused:
        yield words.say(f"status-{result.status}")
    elif codes := [code for code in result.doubt_codes if code not in ("notice-changed", "notice-attempt-since-pick")]:
        yield words.say("left-out.doubt", doubts=[words.say(f"{code}.label") for code in codes])
