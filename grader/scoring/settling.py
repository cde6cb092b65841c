"""Works out each criterion and finding of a record, once the instructor's judgement is taken into account."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from grader.records import CriterionTerms, Record, RecordedFinding
from grader.results import CriterionScore, Finding, Mend
from grader.scoring.tally import Tally, tally, total


@dataclass(frozen=True)
class Judgement:
    """The part of a decision that applies to this very attempt."""

    points: Mapping[str, float] = field(default_factory=dict)
    overruled: Collection[int] = ()
    """The positions of the overruled findings among the record's findings."""
    is_reviewed: bool = False
    outdated: Collection[str] = ()
    """The criteria whose `points` were given for an earlier notebook. Where this one differs, the rest is pending."""
    costs: Mapping[int, dict[str, float]] = field(default_factory=dict)
    """What findings cost in place of their price, by their position."""


@dataclass(frozen=True)
class Settlement:
    criteria: list[CriterionScore]
    findings: list[Finding]
    """The findings, the costliest first."""
    automatic_score: float | None
    unchecked: float
    """The pending points that a review would give."""


def settle(record: Record, judgement: Judgement, lang: str) -> Settlement:
    """Return the record's criteria and findings under the judgement.

    In every criterion, the points, the pending points and the findings' costs never exceed the maximum.
    """
    prices = [finding.price for finding in record.findings]
    consequences = {position for position, price in enumerate(prices) if price.follows in judgement.overruled}
    overruled = {*judgement.overruled, *consequences}
    decided = [
        price.model_copy(update={"costs": judgement.costs[position]}) if position in judgement.costs else price
        for position, price in enumerate(prices)
    ]
    automatic, remaining = tally(prices, record.terms), tally(decided, record.terms, overruled)
    shown = sorted({*remaining.charges, *(overruled & automatic.charges.keys())})
    findings = {position: as_finding(record.findings[position], lang) for position in shown}
    criteria, unchecked = [], 0.0
    for terms in record.terms.criteria:
        criterion = _criterion(terms, automatic.points.get(terms.id) if record.status == "graded" else None, lang)
        if terms.id in judgement.points:
            _give_points(criterion, judgement, remaining, findings, is_manual=terms.is_manual)
            criterion.level = next(
                (level.title[lang] for level in terms.levels if level.points == criterion.manual), ""
            )
        elif criterion.automatic is not None:
            unchecked += _charge(criterion, judgement, remaining, findings)
        criteria.append(criterion)
    for position, finding in findings.items():
        charge = remaining.charges.get(position)
        was_costly = charge is not None and any(charge.taken.values())
        if position in overruled or (was_costly and not finding.points and not finding.pending):
            is_unchecked = prices[position].doubt == "unchecked"
            finding.ruling = "checked" if is_unchecked else "overruled"
        if judgement.is_reviewed or finding.ruling or (charge and charge.pending and not finding.pending):
            finding.needs_review = False
    ranked = sorted(findings.values(), key=lambda found: (-found.points, -found.pending, not found.needs_review))
    return Settlement(criteria, ranked, automatic.earned if record.status == "graded" else None, round(unchecked, 2))


def as_finding(recorded: RecordedFinding, lang: str) -> Finding:
    """Return a recorded finding as a `Finding` in one language, without any cost yet."""
    mend = recorded.mend
    return Finding(
        code=recorded.code,
        id=recorded.id,
        cell=recorded.cell,
        seen_in=recorded.seen_in,
        message=recorded.message[lang],
        hint=recorded.hint[lang],
        line=recorded.line,
        heading=recorded.heading,
        mend=Mend(cell=mend.cell, old=mend.old, new=mend.new) if mend else None,
        mended_score=mend.score if mend else None,
        model=recorded.model,
        criterion=recorded.price.criterion,
        needs_review=recorded.needs_review,
    )


def _criterion(terms: CriterionTerms, automatic: float | None, lang: str) -> CriterionScore:
    return CriterionScore(
        id=terms.id,
        title=terms.title[lang],
        description=terms.description[lang],
        max_points=terms.points,
        automatic=automatic,
        pending=terms.points if automatic is None else 0,
    )


def _charge(criterion: CriterionScore, judgement: Judgement, remaining: Tally, findings: dict[int, Finding]) -> float:
    """Applies the findings' costs, and returns the unchecked points that are left pending."""
    earned, unchecked = remaining.points[criterion.id], 0.0
    for position, charge in remaining.charges.items():
        cost, doubt = charge.taken.get(criterion.id, 0), charge.price.doubt
        if doubt and not judgement.is_reviewed:
            criterion.pending = total([criterion.pending, cost])
            findings[position].pending = total([findings[position].pending, cost])
            unchecked += cost if doubt == "unchecked" else 0
        elif doubt == "unchecked":
            earned = total([earned, cost])
        else:
            _add_loss(findings[position], criterion.id, cost)
    if earned != criterion.automatic:
        criterion.manual = earned
    return unchecked


def _give_points(
    criterion: CriterionScore, judgement: Judgement, remaining: Tally, findings: dict[int, Finding], *, is_manual: bool
) -> None:
    """Replace the grader's points in a criterion with the instructor's.

    The findings keep only as much of their cost as is still lost.
    """
    criterion.manual = round(min(judgement.points[criterion.id], criterion.max_points), 2)
    criterion.pending = 0
    if criterion.id in judgement.outdated and is_manual:
        criterion.pending = total([criterion.max_points, -criterion.manual])
    elif criterion.id in judgement.outdated and criterion.automatic is not None:
        in_doubt = [charge.taken.get(criterion.id, 0) for charge in remaining.charges.values() if charge.price.doubt]
        most = max(criterion.manual, total([criterion.automatic, *in_doubt]))
        criterion.manual = min(criterion.manual, criterion.automatic)
        criterion.pending = total([most, -criterion.manual])
    lost = total([criterion.max_points, -criterion.manual, -criterion.pending])
    for position, charge in remaining.charges.items():
        finding, cost = findings[position], charge.taken.get(criterion.id, 0)
        if charge.price.doubt and criterion.pending:
            finding.pending = total([finding.pending, min(cost, criterion.pending)])
        elif charge.price.doubt != "unchecked":
            _add_loss(finding, criterion.id, min(lost, cost))
            lost = max(0, total([lost, -cost]))


def _add_loss(finding: Finding, criterion: str, cost: float) -> None:
    if cost:
        finding.by_criterion[criterion] = round(cost, 2)
        finding.points = total(finding.by_criterion.values())
