"""Which of a student's attempts counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from grader.results import AttemptSummary, Result, WhyItCounts


@dataclass(frozen=True)
class Contender:
    number: int
    result: Result
    """What the student gets if this attempt counts."""
    is_latest: bool = True
    """Whether no attempt is known to have come after it. Where the order is unknown, that holds for several."""
    is_named: bool = True
    """False for a notebook that came beside one with the assignment's name."""


def counted(contenders: Sequence[Contender], counts: Literal["latest", "best"], picked: int | None = None) -> Result:
    """The result of the attempt that counts, with all of them listed."""
    numbered = {contender.number: contender for contender in contenders}
    eligible = [number for number, contender in numbered.items() if counts == "best" or contender.is_latest]
    why: WhyItCounts = "best" if counts == "best" else "latest" if len(eligible) == 1 else "unordered"
    winner = max(eligible, key=lambda number: _ranking_key(numbered[number]))
    if picked in numbered:
        winner, why = picked, "picked"
    attempts = [_summary(number, contender.result, counts=number == winner) for number, contender in numbered.items()]
    return numbered[winner].result.model_copy(
        update={"attempts": attempts, "counts_because": why if len(attempts) > 1 else "only"}
    )


def _ranking_key(contender: Contender) -> tuple[float, float, bool, bool]:
    """Return the key by which attempts are ranked, the best highest.

    Pending points count, so that the grade waits for the instructor while an attempt could still turn out best. A
    notebook under another name may be mere scratch work, so only its earned points count.
    """
    result = contender.result
    earned = -1 if result.score is None else result.score
    possible = result.max_score if result.status == "error" else earned + result.pending
    return possible if contender.is_named else earned, earned, contender.is_named, contender.is_latest


def _summary(number: int, result: Result, *, counts: bool) -> AttemptSummary:
    submission = result.submission
    return AttemptSummary(
        number=number,
        file=submission.file or "",
        version=submission.version,
        status=result.status,
        score=result.score,
        pending=result.pending,
        submitted_at=submission.submitted_at,
        days_late=submission.days_late,
        counts=counts,
    )
