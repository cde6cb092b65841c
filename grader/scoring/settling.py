"""How a person's decision turns pending points into earned or lost ones."""

from collections.abc import Mapping

from grader.results import Result
from grader.scoring.points import Tally


def settle_doubts(result: Result, tally: Tally) -> None:
    """After a review, what could not be checked is given, and a suspected mistake stands."""
    for criterion in (criterion for criterion in result.criteria if criterion.is_in_doubt):
        if unchecked := tally.unchecked(criterion.id):
            criterion.manual = round(criterion.points + unchecked, 2)
        criterion.pending = 0
    for finding, charge in zip(result.findings, tally.charges, strict=True):
        if charge.observation.is_suspected:
            finding.points = finding.pending
        finding.pending = 0
    result.findings.sort(key=lambda finding: -finding.points)
    result.add_up()


def give_points(result: Result, points: Mapping[str, float]) -> None:
    """A person's points replace all that the grader found in a criterion."""
    for criterion in (criterion for criterion in result.criteria if criterion.id in points):
        criterion.manual, criterion.pending = points[criterion.id], 0
    in_doubt = sum(criterion.pending for criterion in result.criteria if criterion.is_in_doubt)
    for finding in result.findings:
        finding.pending = min(finding.pending, in_doubt)
    if result.criteria:
        result.add_up()
