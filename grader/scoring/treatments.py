"""Applies to one record what was decided for everyone who has a mistake, or who gave an answer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from grader.records import Answer, Record, RecordedFinding
from grader.results import AnswerSummary, Finding
from grader.scoring.decisions import Everyone, Treatment, is_named_by
from grader.storage import fingerprint

MODEL = "@model"
"""Stands where a criterion's id would, in the name of an answer that is the graded model."""


@dataclass
class Treated:
    waived: list[int] = field(default_factory=list)
    costs: dict[int, dict[str, float]] = field(default_factory=dict)
    """What findings cost in place of their price, by their position."""
    comments: dict[str, list[str]] = field(default_factory=dict)
    """By criterion, or under "" for the whole notebook."""


def treated(record: Record, everyone: Everyone) -> Treated:
    outcome, criteria = Treated(), {criterion.id for criterion in record.terms.criteria if not criterion.is_manual}
    for treatment, positions, criterion in _treatments(record, everyone) if record.status == "graded" else ():
        criterion = next((name for name in (criterion, treatment.criterion) if name in criteria), "")
        if treatment.comment:
            outcome.comments.setdefault(criterion, []).append(treatment.comment)
        if treatment.cost is None:
            continue
        # An answer is treated after its mistake, and is the narrower of the two.
        outcome.waived = [at for at in outcome.waived if at not in positions] + (
            positions if not treatment.cost else []
        )
        if treatment.cost and positions:
            first, *repeats = sorted(positions, key=lambda at: record.findings[at].price.doubt is not None)
            outcome.costs |= {at: {} for at in repeats}
            outcome.costs[first] = _shared_out(treatment.cost, record.findings[first], criterion)
    return outcome


def mistake_name(finding: Finding) -> str:
    """Return the name under which a finding is counted in the class. Each question has mistakes of its own."""
    in_its_criterion = f"{finding.code}:{finding.criterion}"
    return in_its_criterion if finding.id.partition("@")[0] == in_its_criterion else finding.code


def answer_name(criterion: str, parts: Sequence[AnswerSummary]) -> str:
    """Return a name such as `q2=0.83` for what a notebook shows in a criterion, or "" if that is no value."""
    value = " | ".join(part.value for part in parts if part.value)
    return f"{criterion}={value}" if value else ""


def model_name(answer: Answer) -> str:
    return f"{MODEL}={fingerprint(answer.group)}"


def _findings_on_the_answer(findings: Sequence[RecordedFinding], criterion: str) -> list[int]:
    return [
        at for at, one in enumerate(findings) if one.code.startswith("answer-") and one.price.criterion == criterion
    ]


def _treatments(record: Record, everyone: Everyone) -> Iterator[tuple[Treatment, list[int], str | None]]:
    """Yield each treatment that applies, with the positions of its findings and the criterion that they belong to."""
    for name, treatment in everyone.mistakes.items():
        if positions := [at for at, finding in enumerate(record.findings) if is_named_by(name, finding)]:
            yield treatment, positions, record.findings[positions[0]].price.criterion
    if not everyone.answers:
        return
    given = {answer_name(criterion, parts): criterion for criterion, parts in record.shown.items()}
    for name, criterion in (given | {model_name(answer): "" for answer in record.answers}).items():
        if name and name in everyone.answers:
            yield everyone.answers[name], _findings_on_the_answer(record.findings, criterion), criterion


def _shared_out(cost: float, finding: RecordedFinding, criterion: str) -> dict[str, float]:
    """Spread the cost over the criteria as the finding's own price is spread."""
    if not (usual := sum(finding.price.costs.values())):
        return {criterion: cost} if criterion else {}
    shares = {name: round(cost * part / usual, 2) for name, part in finding.price.costs.items()}
    largest = max(shares, key=shares.__getitem__)
    return shares | {largest: round(shares[largest] + cost - sum(shares.values()), 2)}
