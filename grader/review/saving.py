"""Passes edits to the `OpenGradebook`, and explains a refusal."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from flask import request

from grader.gradebook.decisions.editing import Clash, ConflictError, Edit
from grader.gradebook.history import had_this_decision
from grader.gradebook.standing import Standing
from grader.gradebook.store.contents import Assignment
from grader.reporting.plain_words import finding_name
from grader.review.form_input import InputError, as_text
from grader.review.visit import Visit
from grader.scoring.decisions import Entries
from grader.text import number_text
from grader.words import Words

GENERAL = "general"
"""The topic of saved comments that are about no one criterion."""


@dataclass(frozen=True)
class FormError:
    """Why nothing was saved."""

    status: int
    message: str
    details: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """What saving again would do to someone else's change."""


def save(visit: Visit, edits: Sequence[Edit], topic: str = GENERAL) -> str | None:
    """Save the edits, and return the `saved` argument for the next page's URL.

    The form's comment is also kept for reuse, if that was asked.
    """
    comment = as_text(request.form.get("comment", ""), visit.words)
    if comment and request.form.get("reuse"):
        visit.gradebook.change_saved_comments(topic, lambda saved: list(dict.fromkeys([*saved, comment])))
    return after_a_change(visit, visit.gradebook.save(edits, visit.by))


def after_a_change(visit: Visit, entries: Sequence[int]) -> str | None:
    visit.app_state.background_reports.update_soon()
    visit.refresh_view()
    return f"{entries[0]}-{entries[-1]}" if entries else None


def problem_of(
    visit: Visit, error: ConflictError | InputError, again: Callable[[Standing], Entries] | None = None
) -> FormError:
    """Explain a refusal. `again` gives the changes that the same form would make to a student as they now stand."""
    visit.refresh_view()
    if isinstance(error, InputError):
        return FormError(422, str(error))
    details = [line for clash in error.clashes for line in _explained(visit, clash)]
    warnings = [line for clash in error.clashes for line in _replacements(visit, clash, again)] if again else []
    return FormError(409, visit.words.say("conflict"), details, warnings)


def described(entries: Entries, standing: Standing, words: Words) -> list[str]:
    """A line for each entry of a decision."""
    lines, colon = [], words.say("review.colon")
    for name, value in entries.items():
        label = _entry_label(name, standing, words)
        lines.append(label if value is True else f"{label}{colon}{_value_text(name, value, standing, words)}")
    return lines


def titles_in(standing: Standing, words: Words) -> dict[str, str]:
    return {criterion.id: words.of(criterion.title) for criterion in standing.assignment.terms.criteria}


def local_time(moment: datetime, assignment: Assignment) -> str:
    """Format a time in the deadline's time zone, or in this machine's if there is no deadline."""
    deadline = assignment.deadline
    return f"{deadline.local(moment) if deadline else moment.astimezone():%Y-%m-%d %H:%M %Z}"


def _entry_label(name: str, standing: Standing, words: Words) -> str:
    key, _, criterion = name.partition(".")
    return words.say(f"entry.{key}", criterion=titles_in(standing, words).get(criterion, criterion))


def _value_text(name: str, value: Any, standing: Standing, words: Words) -> str:
    if value is None:
        return words.say("entry.removed")
    if name == "notebook":
        numbers = [timed.number for timed in standing.attempts if timed.attempt.version == value]
        return words.say("student.attempt", number=str(numbers[-1])) if numbers else words.say("entry.another-attempt")
    if name == "extension":
        moment, deadline = datetime.fromisoformat(value), standing.assignment.deadline
        return f"{deadline.local(moment) if deadline else moment:%Y-%m-%d %H:%M %Z}".strip()
    if isinstance(value, dict) and "adds" in value:
        return f"+{number_text(value['adds'])}"
    if isinstance(value, dict):
        return f"{value['points']:+g} ({value['reason']})"
    if isinstance(value, list):
        return ", ".join(finding_name(typed, titles_in(standing, words), words) for typed in value)
    return value if isinstance(value, str) else number_text(value)


def _replacements(visit: Visit, clash: Clash, again: Callable[[Standing], Entries]) -> Iterator[str]:
    """Yield a warning if saving again would overwrite what someone else has saved."""
    if (standing := visit.view.standings.get(clash.student)) is None:
        return
    try:
        mine = again(standing)
    except (ConflictError, InputError):  # It would be refused again.
        return
    words, theirs = visit.words, standing.decision.entries
    names = [name for name in clash.entries if name in mine and name in theirs and _loses(theirs[name], mine[name])]
    if names:
        kind = "replaces-mark" if any(name.startswith("points.") for name in names) else "replaces"
        what = [_entry_label(name, standing, words) for name in names]
        yield words.say(f"conflict.{kind}", student=visit.label(standing), what=what)


def _loses(old: Any, new: Any) -> bool:
    """Waiving one more deduction loses none of those that were waived."""
    return not set(old) <= set(new or ()) if isinstance(old, list) else bool(old != new)


def _explained(visit: Visit, clash: Clash) -> Iterator[str]:
    words, standing = visit.words, visit.view.standings.get(clash.student)
    if standing is None:
        yield words.say("conflict.gone")
    elif not clash.entries:
        yield words.say("conflict.work", student=visit.label(standing))
    else:
        if had_this_decision(standing):
            last = standing.store.change(standing.student.history[-1])
            yield words.say(
                "conflict.by",
                student=visit.label(standing),
                by=last.by or "-",
                at=local_time(last.at, standing.assignment),
            )
        else:
            yield words.say("conflict.by-hand", student=visit.label(standing))
        now = standing.decision.entries
        yield from map(
            visit.mask(standing), described({name: now.get(name) for name in clash.entries}, standing, words)
        )
