"""Statistics and totals that are worked out from finished results."""

import statistics
from collections import Counter
from collections.abc import Sequence

from grader.results import Result
from grader.scoring.tally import total

_BANDS = 10


def mean(scores: Sequence[float]) -> float | None:
    return round(statistics.fmean(scores), 1) if scores else None


def median(scores: Sequence[float]) -> float | None:
    return statistics.median(scores) if scores else None


def bands(scores: Sequence[float], max_score: float) -> list[tuple[float, int]]:
    """Where each tenth of the full score starts, and how many scores lie in it. Full marks are a band of their own."""
    counts = Counter(int(score * _BANDS / max_score + 1e-9) for score in scores)
    return [(max_score * band / _BANDS, counts[band]) for band in range(_BANDS + 1)]


def criteria_total(result: Result) -> float:
    """The points earned before any late penalty or adjustment."""
    return total([criterion.points for criterion in result.criteria])


def possible_total(result: Result) -> float:
    """The criteria's total if every pending point were given."""
    return total([criteria_total(result), *(criterion.pending for criterion in result.criteria)])


def short_of_passing(result: Result) -> float:
    return total([result.mark_to_reach or 0, -(result.score or 0)])


def scaled(result: Result, maximum: float, decimals: int) -> float:
    """The score, for a sheet whose full marks are `maximum`."""
    return round((result.score or 0) * maximum / result.max_score, decimals)


def losses_in(result: Result, adjustment: float, *, pending_is_lost: bool = False) -> dict[str, float]:
    """What each criterion, lateness and the adjustment cost. A loss that grows lowers the share of the maximum.

    A smaller maximum lowers that share too, so the maximum is listed as a negative loss.
    """
    losses = {one.id: one.max_points - one.points - (0 if pending_is_lost else one.pending) for one in result.criteria}
    losses |= {"late_penalty": result.late_penalty, "adjustment": -adjustment, "max_score": -result.max_score}
    return {part: round(loss, 2) for part, loss in losses.items()}
