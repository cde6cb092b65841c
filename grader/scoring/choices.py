"""The decisions that an instructor is likely to make about a student in the queue."""

from collections.abc import Iterator
from dataclasses import dataclass

from grader.records import CriterionTerms, Level, Record
from grader.resources import LANGUAGES
from grader.results import Result
from grader.scoring.decisions import Decision, Entries, is_named_by
from grader.words import Words

_OUTDATED = {"changed", "decision-about-another"}
_ABOUT_ATTEMPTS = {"attempt-unchecked", "earlier-attempt-scored", "no-such-attempt", "attempt-since-pick", "went-back"}
_MOST_ATTEMPTS_OFFERED = 3
_USUAL_LEVELS = {"full": 1, "half": 0.5, "none": 0}


@dataclass(frozen=True)
class Choice:
    kind: str
    changes: Entries
    attempt: int | None = None
    """The one that it picks."""

    @property
    def name(self) -> str:
        return f"{self.kind}-{self.attempt}" if self.attempt else self.kind


def choices(result: Result, record: Record, decision: Decision) -> list[Choice]:
    """A decision about another notebook is dealt with first."""
    if not result.is_in_the_queue:
        return []
    notices = {notice.code for notice in result.notices_to_look_at}
    if has_an_outdated_decision(result):
        offered = [*_about_an_old_decision(result, record, decision)]
    elif result.status != "graded":
        offered = [*_without_a_score(result, record, decision)]
    else:
        offered = [*_about_findings(result, record, decision, notices)]
    if notices & (_OUTDATED | _ABOUT_ATTEMPTS):
        others = [attempt.number for attempt in result.attempts if not attempt.counts]
        offered += [Choice("pick", {"attempt": number}, number) for number in others[-_MOST_ATTEMPTS_OFFERED:]]
    return offered


def has_an_outdated_decision(result: Result) -> bool:
    """Whether it was made about another notebook than the one that counts."""
    return any(notice.code in _OUTDATED for notice in result.notices_to_look_at)


def levels_of(criterion: CriterionTerms) -> list[Level]:
    """The rubric's, or else all, half and none of the points."""
    return criterion.levels or [
        Level(
            title={lang: Words(lang).say(f"level-{name}") for lang in LANGUAGES},
            points=round(criterion.points * share, 2),
        )
        for name, share in _USUAL_LEVELS.items()
    ]


def _about_an_old_decision(result: Result, record: Record, decision: Decision) -> Iterator[Choice]:
    rulings = decision.rulings(record.terms)
    marks = [name for name in decision.entries if name.startswith(("points.", "comment", "adjustment"))]
    if rulings:
        yield Choice("drop-rulings", dict.fromkeys(rulings))
    yield Choice("keep", {"notebook": result.submission.version or "-"})
    if set(marks) - set(rulings):
        yield Choice("drop-all", dict.fromkeys([*rulings, *marks]))


def _without_a_score(result: Result, record: Record, decision: Decision) -> Iterator[Choice]:
    if not (decision.points or decision.adjustment):
        yield Choice("leave", {"reviewed": True})
    if result.status != "error":  # The grader's own failure never costs a point.
        lacking = [criterion.id for criterion in record.terms.criteria if criterion.id not in decision.points]
        yield Choice("zero", {"reviewed": True, **{f"points.{name}": 0 for name in lacking}})


def _about_findings(result: Result, record: Record, decision: Decision, notices: set[str]) -> Iterator[Choice]:
    overruled = [typed for typed in decision.overrule if any(is_named_by(typed, found) for found in record.findings)]
    review: Entries = {"reviewed": True, "overrule": overruled}
    if "no-such-attempt" in notices:
        review["attempt"] = None
    if "early-extension" in notices:
        review["extension"] = None
    unchecked = {finding.id for finding in record.findings if finding.price.doubt == "unchecked"}
    suspected = [finding.id for finding in result.findings if finding.pending and finding.id not in unchecked]
    deducted = [finding.id for finding in result.findings_to_look_at if finding.points]
    if result.has_doubts:
        yield Choice("give", review | {"overrule": [*overruled, *suspected]})
        # A review would give unchecked points, so withholding those takes points of the instructor's own.
        as_earned = {f"points.{part.id}": part.points for part in result.criteria if part.is_in_doubt}
        needs_points = any(finding.pending and finding.id in unchecked for finding in result.findings)
        yield Choice("withhold", review | as_earned if needs_points else review)
    else:
        yield Choice("accept", review)
    if deducted:
        kind = "give-and-set-aside" if result.has_doubts else "set-aside"
        yield Choice(kind, review | {"overrule": [*overruled, *suspected, *deducted]})
    if "days-unknown" in notices:
        yield Choice("waive", review | {"waive_late_penalty": True})
