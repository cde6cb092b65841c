"""What a report may claim of a criterion and of a model, so that it never contradicts its own findings."""

import re
from typing import Literal

from grader.codes import MISTAKE_BEHIND, Trait, has_trait
from grader.results import CriterionScore, Finding, Result
from grader.views import Details

State = Literal["met", "unmet", "pending", "noted", "waived"]
"""A noted criterion has all its points, but a finding keeps its description from being stated as a fact.

In a waived one, the instructor has waived every such finding.
"""

_OF_THE_MODEL = ("no-tree", "no-model", "wrong-settings", "data-altered")
# The ways in which a finding says that nothing is deducted, and what is left without it.
# Stored records hold these wordings for good.
_NOTHING_DEDUCTED = {
    r" Nothing is deducted(?: for that)?\.|(?<=。)(?:これについての)?減点は(?:していません|ありません)。": "",
    r", so nothing is deducted\.": ".",
    r"あるため、減点はしていません。": "あります。",
    r"したので、減点はありません。": "しました。",
}


def criterion_of(finding: Finding, details: Details) -> str | None:
    """The criterion under which the report shows it."""
    return finding.criterion or details.criteria_by_code.get(MISTAKE_BEHIND.get(finding.code, ""))


def state_of(result: Result, criterion: CriterionScore, details: Details) -> State:
    if criterion.is_pending:
        return "pending"
    if criterion.has_lost_points:
        return "unmet"
    if objections(result, criterion, details):
        return "noted"
    return "waived" if has_a_waived_finding(result, criterion, details) else "met"


def has_a_waived_finding(result: Result, criterion: CriterionScore, details: Details) -> bool:
    return any(one.ruling == "overruled" and criterion_of(one, details) == criterion.id for one in result.findings)


def objections(result: Result, criterion: CriterionScore, details: Details) -> list[int | None]:
    """The cell of each thing that speaks against its description, apart from what the instructor has ruled on."""
    own = (finding for finding in result.findings if criterion_of(finding, details) == criterion.id)
    cells = [finding.cell for finding in own if not finding.ruling and not _is_only_advice(finding)]
    is_about_running = criterion.id == details.criteria_by_code.get("cell-error")
    if cells or not is_about_running or has_a_waived_finding(result, criterion, details):
        return cells
    return [cell.number for cell in details.cells or () if any(output.kind == "error" for output in cell.outputs)]


def _is_only_advice(finding: Finding) -> bool:
    """Leaving out an attribute that the rubric does not require is no fault, nor is following an earlier answer."""
    return finding.code in ("missing-feature", "answer-follows") and not (finding.points or finding.pending)


def may_be_marked_down(result: Result) -> bool:
    """Whether a person may have taken points. That can be for a finding which the grader left free."""
    lost = [criterion for criterion in result.criteria if criterion.has_lost_points]
    return result.adjustment < 0 or any(result.decision or criterion.manual is not None for criterion in lost)


def without_reassurance(message: str) -> str:
    """A finding's message, without its word that nothing was deducted."""
    for reassurance, ending in _NOTHING_DEDUCTED.items():
        message = re.sub(reassurance, ending, message)
    return message


def is_about_the_model(code: str) -> bool:
    """Its data, settings or kind. So is any code not known to be about something else: that only holds back praise."""
    elsewhere = (Trait.ABOUT_THE_DRAWING, Trait.STOPS_A_CELL, Trait.BESIDE_THE_MODEL)
    return not any(has_trait(code, trait) for trait in elsewhere) and code not in MISTAKE_BEHIND


def model_faults(result: Result, name: str = "") -> list[Finding]:
    """What the model lost points for, or may yet. Without a name, what any did."""
    costly = (found for found in result.findings if found.points or found.pending)
    return [found for found in costly if is_about_the_model(found.code) and (not name or found.model == name)]


def verdict_label(verdict: str | None, *, has_faults: bool) -> str:
    """The id of the message that names a verdict in a word or two."""
    return f"verdict-{'faulted' if has_faults and verdict not in ('invalid', 'unverified') else verdict}.label"


def verdict_sentence(result: Result, details: Details, name: str = "") -> str | None:
    """The id of the message that opens the section on a model."""
    summary = next((model for model in result.models if model.name == name), result.tree)
    verdict = summary.verdict if summary else None
    if verdict in ("invalid", "unverified"):
        # Once the instructor has ruled on a finding, theirs is the last word on the model.
        if any(finding.ruling for finding in result.findings):
            return None
        return "verdict-unverified.model" if verdict == "unverified" and not details.tree else f"verdict-{verdict}"
    if faults := model_faults(result, name):
        return "verdict-faulted" if faults[0].points else "verdict-faulted.pending"
    of_the_model = {details.criteria_by_code.get(code) for code in _OF_THE_MODEL}
    if verdict is None or any(part.id in of_the_model and _was_marked_down(part) for part in result.criteria):
        return None
    if details.tree:
        return f"verdict-{verdict}" if details.tree.theirs else "verdict-alone"
    if not any(view.theirs for view in details.models if view.name == name):
        return "verdict-alone"
    return f"verdict-{verdict}" if verdict == "equivalent" else f"verdict-{verdict}.model"


def _was_marked_down(criterion: CriterionScore) -> bool:
    return criterion.manual is not None and criterion.has_lost_points
