"""Brings a stored `results.json` of an earlier format up to the current one."""

from typing import Any


def upgraded(stored: dict[str, Any]) -> dict[str, Any]:
    if stored.get("format", 1) == 1:
        return stored | {"format": 2, "students": [_with_pending(student) for student in stored["students"]]}
    return stored


def _with_pending(student: dict[str, Any]) -> dict[str, Any]:
    """Format 1 counted unmarked and unchecked points as earned, and points in doubt as lost."""
    doubts = {finding["code"] for finding in student["findings"] if finding["needs_review"]}
    if student["decision"]:
        student["decision"]["doubts"] = sorted(doubts)
    open_doubts = doubts if student["needs_review"] else set()
    for criterion in student["criteria"]:
        if criterion["manual"] is not None:
            continue
        if criterion["automatic"] is None:
            criterion["pending"] = criterion["max_points"]
        elif "tree-unchecked" in open_doubts:  # The file does not say which criteria need the tree.
            criterion["pending"], criterion["automatic"] = criterion["automatic"], 0
        elif student["tree"] is None and open_doubts & {"no-tree", "saved-tree"}:
            criterion["pending"] = criterion["max_points"] - criterion["automatic"]
    if pending := sum(criterion.get("pending", 0) for criterion in student["criteria"]):
        earned = sum(
            (part["automatic"] or 0) if part["manual"] is None else part["manual"] for part in student["criteria"]
        )
        earned -= student["late_penalty"]
        student["score"], student["pending"] = round(max(0, earned), 2), round(pending + min(0, earned), 2)
    return student
