"""A student's total over several assignments."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from grader.results import Result
from grader.scoring.tally import total

State = Literal["final", "pending", "missing", "excused"]


@dataclass(frozen=True)
class Mark:
    """One student in one assignment."""

    state: State
    out_of: float = 0
    earned: float = 0
    pending: float = 0


@dataclass(frozen=True)
class TermTotal:
    earned: float
    pending: float
    out_of: float
    """Without the assignments that the student is excused from."""

    @property
    def final(self) -> float | None:
        return None if self.pending else self.earned

    @property
    def percent(self) -> float | None:
        return round(100 * self.earned / self.out_of, 1) if self.out_of and not self.pending else None


def mark_of(result: Result | None, max_score: float) -> Mark:
    """Missing work counts as 0. Work that arrived and has no score yet is all pending."""
    if result and result.excused:
        return Mark("excused")
    if result is None or result.status == "missing":
        return Mark("missing", max_score)
    if result.score is None:
        return Mark("pending", result.max_score, pending=result.max_score)
    return Mark("pending" if result.pending else "final", result.max_score, result.score, result.pending)


def term_total(marks: Sequence[Mark]) -> TermTotal:
    return TermTotal(
        earned=total([mark.earned for mark in marks]),
        pending=total([mark.pending for mark in marks]),
        out_of=total([mark.out_of for mark in marks]),
    )
