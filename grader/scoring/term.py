"""A student's total over several assignments."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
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
    """The maximum total, without the assignments that the student is excused from."""
    is_open: bool
    """Whether any grade waits for the instructor, which it can do without any points pending."""

    @property
    def final(self) -> float | None:
        return None if self.is_open else self.earned

    @property
    def percent(self) -> float | None:
        if self.is_open or not self.out_of:
            return None
        exact = 100 * Decimal(str(self.earned)) / Decimal(str(self.out_of))
        return float(exact.quantize(Decimal("0.1"), ROUND_HALF_UP))  # As a spreadsheet rounds.


def mark_of(result: Result | None, max_score: float) -> Mark:
    """Return a student's mark in one assignment.

    Missing work counts as 0. Work that arrived and has no score yet is all pending.
    """
    if result and result.excused and result.is_settled:
        return Mark("excused")
    if result is None or (result.status == "missing" and result.is_settled):
        return Mark("missing", max_score)
    if result.score is None or result.excused:
        return Mark("pending", result.max_score, pending=result.max_score)
    return Mark("final" if result.is_final else "pending", result.max_score, result.score, result.pending)


def term_total(marks: Sequence[Mark]) -> TermTotal:
    return TermTotal(
        earned=total([mark.earned for mark in marks]),
        pending=total([mark.pending for mark in marks]),
        out_of=total([mark.out_of for mark in marks]),
        is_open=any(mark.state == "pending" for mark in marks),
    )
