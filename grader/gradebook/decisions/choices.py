"""The decisions that an instructor is likely to make about a student in the queue, each with its result."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from grader.gradebook.decisions.editing import about_one_notebook, edited
from grader.gradebook.decisions.held_changes import changes_to_restore, grade_to_keep, share_of
from grader.gradebook.standing import Standing
from grader.results import Result
from grader.scoring.decisions import Entries

_ABOUT_ATTEMPTS = {"attempt-unchecked", "earlier-attempt-scored", "no-such-attempt", "attempt-since-pick", "went-back"}
_MOST_ATTEMPTS_OFFERED = 3


@dataclass(frozen=True)
class Choice:
    kind: str
    changes: Entries
    attempt: int | None = None
    """The number of the attempt that this choice picks, if any."""

    @property
    def name(self) -> str:
        return f"{self.kind}-{self.attempt}" if self.attempt else self.kind


def offers(standing: Standing) -> list[tuple[Choice, Result]]:
    """Return the choices to offer, each with the result that it would give.

    A choice is left out if another attempt would then count, under a decision that was kept for this one.
    """
    outcomes = [(choice, edited(standing, choice.changes, confirms=True)) for choice in choices(standing)]
    version = standing.result.submission.version
    return [
        (choice, after.result)
        for choice, after in outcomes
        if (choice.kind == "restore" or not after.has_an_outdated_decision)
        and (choice.kind not in ("keep", "keep-marks") or after.result.submission.version == version)
    ]


def choices(standing: Standing) -> list[Choice]:
    """Return the likely decisions about the student's doubts.

    A decision that is lost, or about another notebook, is dealt with before the notebook's own doubts.
    """
    if not standing.doubts:
        return []
    result = standing.result
    notices = {notice.code for notice in result.notices_to_look_at}
    if "decision-lost" in notices:
        return [Choice("restore", changes_to_restore(standing.confirmed, standing.decision)), Choice("let-go", {})]
    if "work-after-excuse" in notices:
        return [Choice("stay-excused", {}), Choice("unexcuse", {"excused": None})]
    if standing.doubts == ["notice-grade-falls"]:
        return [*_about_a_fall(standing, {})]
    if standing.has_an_outdated_decision:
        offered = [*_about_an_old_decision(standing)]
    elif result.status != "graded":
        offered = [*_without_a_score(standing)]
    else:
        offered = [*_about_findings(standing, notices)]
    if standing.has_an_outdated_decision or notices & _ABOUT_ATTEMPTS:
        # Where the best counts, dropping the decision can bring back the attempt that it had marked down.
        may_be_displaced = standing.has_an_outdated_decision and result.counts_because == "best"
        needs_a_pick = may_be_displaced or "decision-about-another" in notices
        numbers = [one.number for one in result.attempts if not one.counts or needs_a_pick]
        offered += [Choice("pick", {"attempt": number}, number) for number in numbers[-_MOST_ATTEMPTS_OFFERED:]]
    return offered


def _about_a_fall(standing: Standing, review: Entries) -> Iterator[Choice]:
    if edit_taken_back := changes_to_restore(standing.confirmed, standing.decision):
        yield Choice("restore", edit_taken_back)
    elif standing.result.score is not None:
        yield Choice("keep-grade", _with_the_grade_kept(standing, review))
    yield Choice("accept-fall", review)


def _with_the_grade_kept(standing: Standing, changes: Entries) -> Entries:
    """Return the changes, with a `keep_grade` that makes up what the score would lack of the confirmed grade."""
    after = replace(edited(standing, changes, confirms=True), given_confirmed=standing.confirmed)
    kept = grade_to_keep(after)
    return changes | {"keep_grade": kept.model_dump() if kept.adds else None}


def _about_an_old_decision(standing: Standing) -> Iterator[Choice]:
    decision, binding = standing.decision, standing.binding
    rulings = decision.rulings(standing.record.terms)
    about_the_work = [*about_one_notebook(standing), *({"comment", "adjustment"} & decision.entries.keys())]
    yield Choice("afresh", dict.fromkeys(about_the_work))
    # What was given in place of a notebook, such as zeros for a PDF, says nothing about a real one.
    if not binding or standing.record_of(standing.decided_attempt).status != "graded":
        return
    if standing.record.status != "graded":
        return
    this_notebook = {"notebook": standing.result.submission.version}
    if about_the_work - rulings.keys():
        yield Choice("keep-marks", dict.fromkeys(rulings) | this_notebook)
    # A review means "give" for one doubt and "withhold" for another, so it is kept only for the same doubts.
    if rulings and (not decision.reviewed or set(standing.record.doubts) <= set(binding.doubts)):
        changes = this_notebook | {"overrule": standing.decision.overrulings_in(standing.record)}
        keeps_a_grade = decision.keep_grade and share_of(standing.confirmed)
        yield Choice("keep", _with_the_grade_kept(standing, changes) if keeps_a_grade else changes)


def _review(standing: Standing) -> Entries:
    """Return the entries of a review. It drops any overruling that names no finding, which would raise a doubt."""
    return {"reviewed": True, "overrule": standing.decision.overrulings_in(standing.record)}


def _without_a_score(standing: Standing) -> Iterator[Choice]:
    decision, review = standing.decision, _review(standing)
    if not (decision.points or decision.adjustment):
        yield Choice("leave", review)
    if standing.result.status != "error":  # The grader's own failure never costs a point.
        given = {*decision.points, *standing.everyones_points}
        lacking = [criterion.id for criterion in standing.record.terms.criteria if criterion.id not in given]
        yield Choice("zero", review | {f"points.{name}": 0 for name in lacking})


def _about_findings(standing: Standing, notices: set[str]) -> Iterator[Choice]:
    result, recorded = standing.result, standing.record.findings
    review = _review(standing)
    overruled = review["overrule"]
    if "no-such-attempt" in notices:
        review["attempt"] = None
    if "early-extension" in notices:
        review["extension"] = None
    unchecked = {finding.id for finding in recorded if finding.price.doubt == "unchecked"}
    suspected = [finding.id for finding in result.findings if finding.pending and finding.id not in unchecked]
    deducted = [finding.id for finding in result.findings_to_look_at if finding.points]
    if result.has_doubts:
        yield Choice("give", review | {"overrule": [*overruled, *suspected]})
        # A review would give unchecked points, so withholding those takes points of the instructor's own.
        as_earned = {f"points.{part.id}": part.points for part in result.criteria if part.is_in_doubt}
        needs_points = any(finding.pending and finding.id in unchecked for finding in result.findings)
        yield Choice("withhold", review | as_earned if needs_points else review)
    elif "grade-falls" in notices:
        yield from _about_a_fall(standing, review)
    else:
        yield Choice("accept", review)
    if deducted:
        kind = "give-and-set-aside" if result.has_doubts else "set-aside"
        yield Choice(kind, review | {"overrule": [*overruled, *suspected, *deducted]})
    if "grade-falls" in notices and result.has_doubts and not changes_to_restore(standing.confirmed, standing.decision):
        yield Choice("review-and-keep", _with_the_grade_kept(standing, review))
    if "maximum-changed" in notices and not result.has_doubts:
        yield Choice("rescale", review | _in_proportion(standing))
    if "days-unknown" in notices and not result.has_doubts:
        yield Choice("waive", review | {"waive_late_penalty": True})


def _in_proportion(standing: Standing) -> Entries:
    """Return the instructor's points, rescaled to the same share of each criterion's present maximum."""
    then = standing.binding.grounds if standing.binding else {}
    return {
        f"points.{name}": round(points * standing.grounds[name].most / then[name].most, 2)
        for name, points in standing.decision.points.items()
        if name in then and name in standing.grounds
    }
