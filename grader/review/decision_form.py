"""A whole decision as the fields of a form, and back. Only a field that was changed is read."""

from collections.abc import Mapping
from datetime import datetime

from werkzeug.datastructures import MultiDict

from grader.gradebook.standing import Standing
from grader.records import RecordedFinding
from grader.review.form_input import InputError, as_number, as_points, as_text, tidy
from grader.scoring.decisions import Decision, Entries, is_a_ruling, is_named_by
from grader.text import number_text
from grader.words import Words

Fields = dict[str, str]
_SWITCHES = ("reviewed", "excused", "waive_late_penalty")
_OVERRULE = "overrule."
_ON = "on"


def findings_to_rule_on(standing: Standing) -> list[RecordedFinding]:
    """Return the findings that cost points or could, one for each id."""
    findings = [found for found in standing.record.findings if any(found.price.costs.values()) or found.needs_review]
    return list({finding.id: finding for finding in findings}.values()) if standing.record.status == "graded" else []


def fields_of(decision: Decision, standing: Standing) -> Fields:
    adjustment, extension, deadline = decision.adjustment, decision.extension, standing.assignment.deadline
    if extension and deadline:
        extension = deadline.local(extension)
    fields = {
        "comment": decision.comment,
        "note": decision.note,
        "attempt": str(decision.attempt or ""),
        "extension": f"{extension:%Y-%m-%dT%H:%M}" if extension else "",
        "adjustment": number_text(adjustment.points) if adjustment else "",
        "reason": adjustment.reason if adjustment else "",
    }
    fields |= {name: _ON if getattr(decision, name) else "" for name in _SWITCHES}
    if decision.keep_grade:  # It can only be taken away here.
        fields["keep_grade"] = _ON
    for criterion in standing.record.terms.criteria:
        points = decision.points.get(criterion.id)
        fields[f"points.{criterion.id}"] = "" if points is None else number_text(points)
        fields[f"comments.{criterion.id}"] = decision.comments.get(criterion.id, "")
    for finding in findings_to_rule_on(standing):
        is_overruled = any(is_named_by(typed, finding) for typed in decision.overrule)
        fields[_OVERRULE + finding.id] = _ON if is_overruled else ""
    return fields


def changed_fields(before: Fields, form: "MultiDict[str, str]") -> Fields:
    """Return the fields whose value the form changed.

    A field that is not sent stays as it was. A checkbox is sent as an empty value, and then again if it is ticked.
    """
    sent = {name: form.getlist(name)[-1] for name in before if name in form}
    return {name: new for name, new in sent.items() if tidy(new) != tidy(before[name])}


def changes_of(before: Fields, changed: Fields, standing: Standing, words: Words) -> Entries:
    fields, changes = before | changed, Entries()
    criteria = {criterion.id: criterion for criterion in standing.record.terms.criteria}
    for name, typed in changed.items():
        key, _, criterion = name.partition(".")
        if key in _SWITCHES:
            changes[name] = bool(typed) or None
        elif key == "overrule":
            ticked = [field for field, value in fields.items() if field.startswith(_OVERRULE) and value]
            changes[key] = [field.removeprefix(_OVERRULE) for field in ticked] or None
        elif key in ("adjustment", "reason"):
            changes["adjustment"] = _adjustment(fields, words)
        elif not typed.strip() or key == "keep_grade":
            changes[name] = None
        elif key == "points":
            changes[name] = as_points(typed, criteria[criterion].points, words.of(criteria[criterion].title), words)
        elif key == "extension":
            changes[name] = _parse_extension(typed, words)
        elif key == "attempt":
            changes[name] = _attempt(typed, standing, words)
        else:
            changes[name] = as_text(typed, words)
    _refuse_rulings_on_unseen_work(changes, standing, words)
    return changes


def _refuse_rulings_on_unseen_work(changes: Entries, standing: Standing, words: Words) -> None:
    """Raise InputError for a ruling that would apply to another notebook than the one that the page shows."""
    rulings = [name for name in changes if is_a_ruling(name, standing.record.terms) and name != "attempt"]
    if rulings and "attempt" in changes:
        raise InputError(words.say("wrong.attempt-first"))
    if rulings and standing.has_an_outdated_decision:
        raise InputError(words.say("wrong.outdated"))


def _adjustment(fields: Mapping[str, str], words: Words) -> dict[str, object] | None:
    reason = as_text(fields["reason"], words)
    if not fields["adjustment"].strip() and not reason:
        return None
    if not reason or not fields["adjustment"].strip():
        raise InputError(words.say("wrong.adjustment"))
    return {"points": as_number(fields["adjustment"], words.say("entry.adjustment"), words), "reason": reason}


def _parse_extension(typed: str, words: Words) -> str:
    try:
        return datetime.strptime(typed[:16], "%Y-%m-%dT%H:%M").isoformat()
    except ValueError:
        raise InputError(words.say("wrong.time")) from None


def _attempt(typed: str, standing: Standing, words: Words) -> int:
    if typed not in [str(timed.number) for timed in standing.attempts]:
        raise InputError(words.say("wrong.attempt"))
    return int(typed)
