"""One person's edit of one student's decision: whether it conflicts with other changes, and the standing after it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

from grader.gradebook.decisions.held_changes import after_accepting, after_an_edit, changes_to_restore
from grader.gradebook.standing import Standing
from grader.results import GradeChange
from grader.scoring.decisions import Binding, Decision, Entries, Grounds, is_a_ruling
from grader.storage import fingerprint
from grader.views import Stored

_CHANGE_THE_SHOWN_SCORE = {"adjustment", "extension", "waive_late_penalty", "excused"}


class Seen(Stored):
    """What a page showed about a student. The form sends it back with the edit, so that conflicts are found."""

    work: str
    """A digest of the attempts, the findings and the points at stake."""
    doubts: list[str]
    stored_decision: dict[str, Any]
    unaccepted: GradeChange | None = None

    @classmethod
    def of(cls, standing: Standing) -> "Seen":
        record, versions = standing.record, [timed.attempt.version for timed in standing.attempts]
        findings = [[finding.id, finding.price.model_dump()] for finding in record.findings]
        texts = [grounds.texts for grounds in standing.grounds.values()]
        work = [versions, standing.result.submission.version, texts, findings, record.terms.model_dump()]
        return cls(
            work=fingerprint(work),
            doubts=standing.doubts,
            stored_decision=standing.decision.as_json(),
            unaccepted=standing.result.unaccepted,
        )

    @property
    def decision(self) -> Decision:
        return Decision.from_json(self.stored_decision)


@dataclass(frozen=True)
class Edit:
    student: str
    seen: Seen
    changes: Entries
    confirms: bool = False
    """Whether it was made with the doubts in view. If so, the whole decision is then about the attempt that counts."""


@dataclass(frozen=True)
class Clash:
    """A conflict: an edit would overwrite, or rest on, something that its author did not see."""

    student: str
    entries: Collection[str] = ()
    """The entries that someone else changed. If it is empty, the student's work or its grading changed."""


class ConflictError(Exception):
    """Raised when an edit clashes with a change that its author did not see. Nothing was saved."""

    def __init__(self, clashes: list[Clash]) -> None:
        super().__init__(", ".join(clash.student for clash in clashes))
        self.clashes = clashes


def clash_of(edit: Edit, standing: Standing) -> Clash | None:
    """Return how the edit conflicts with what changed since its page was drawn, or None.

    Two people may mark different criteria of one student at once. Different rulings on one notebook always clash.
    """
    now, terms = Seen.of(standing), standing.record.terms
    theirs, mine = edit.seen.decision.changes_to(standing.decision), edit.seen.decision.changed(edit.changes)
    if any(name in edit.changes and mine.entries.get(name) != value for name, value in theirs.items()):
        return Clash(edit.student, list(theirs))
    is_my_edit_a_ruling = edit.confirms or any(is_a_ruling(name, terms) for name in edit.changes)
    is_theirs_a_ruling = any(is_a_ruling(name, terms) for name in theirs)
    if is_my_edit_a_ruling and is_theirs_a_ruling and mine.rulings(terms) != standing.decision.rulings(terms):
        return Clash(edit.student, list(theirs))
    if edit.confirms and _CHANGE_THE_SHOWN_SCORE & theirs.keys():
        return Clash(edit.student, list(theirs))
    if now.work != edit.seen.work:
        return Clash(edit.student)
    if edit.confirms and now.unaccepted not in (None, edit.seen.unaccepted):
        return Clash(edit.student, list(theirs))
    return (
        Clash(edit.student, list(theirs))
        if is_my_edit_a_ruling and not set(now.doubts) <= set(edit.seen.doubts)
        else None
    )


def edited(standing: Standing, changes: Entries, *, confirms: bool) -> Standing:
    """Return the standing after an edit.

    `confirms` accepts a held change, unless the edit only restores the confirmed decision.
    """
    confirmed = standing.confirmed
    if _restores_confirmed_decision(changes, standing):
        after = with_decision(standing, standing.decision.changed(changes), confirmed.binding)
        confirmed, confirms = confirmed.model_copy(update={"is_decision_lost": False}), False
    else:
        after = _with_changes(standing, changes, confirms=confirms)
    confirming = after_accepting if confirms else after_an_edit
    return replace(after, given_confirmed=confirming(confirmed, standing.result, after))


def _restores_confirmed_decision(changes: Entries, standing: Standing) -> bool:
    """Return whether the changes restore the confirmed decision. The comment may differ, since more can be typed."""
    needed = changes_to_restore(standing.confirmed, standing.decision)
    is_done = (name in changes and (name == "comment" or changes[name] == value) for name, value in needed.items())
    return bool(needed) and all(is_done)


def _with_changes(standing: Standing, changes: Entries, *, confirms: bool) -> Standing:
    """Return the standing with the changed decision and its binding.

    An older ruling never passes to a notebook or a doubt that nobody has looked at. So the decision stays bound to the
    same notebook, unless the edit confirms it, reviews anew or picks an attempt.
    """
    old, is_outdated = standing.binding, standing.has_an_outdated_decision
    picked = standing.numbered(changes.get("attempt"))
    if picked and old and picked.attempt.version != old.version:
        changes = dict.fromkeys(about_one_notebook(standing)) | changes
    is_decided_anew = confirms or picked or (changes.get("reviewed") and not is_outdated)
    if old and not is_decided_anew:
        return with_decision(standing, standing.decision.changed(changes), with_grounds(old, changes, standing.grounds))
    decision = standing.decision.changed({"notebook": None, **changes})
    new = standing.binding_of(decision, standing.result, standing.record.doubts)
    has_seen_the_grounds = confirms and not picked and not is_outdated
    if new and old and not has_seen_the_grounds:
        new = with_grounds(new.model_copy(update={"grounds": old.grounds}), changes, standing.grounds)
    return with_decision(standing, decision, new)


def about_one_notebook(standing: Standing) -> list[str]:
    """Return the entries of the decision that apply to one attempt only: rulings, marks and their comments."""
    marks = [name for name in standing.decision.entries if name.startswith(("points.", "comments."))]
    return list(dict.fromkeys([*standing.decision.rulings(standing.record.terms), *marks]))


def with_grounds(binding: Binding, changes: Entries, grounds: Mapping[str, Grounds]) -> Binding:
    """Return the binding with `grounds` for the points among `changes`. Other points keep their old grounds."""
    kept = {name: old for name, old in binding.grounds.items() if f"points.{name}" not in changes}
    given = {name: new for name, new in grounds.items() if changes.get(f"points.{name}") is not None}
    return binding.model_copy(update={"grounds": kept | given})


def with_decision(standing: Standing, decision: Decision, binding: Binding | None) -> Standing:
    """Return the standing with this decision and binding, even if the binding was made for another decision."""
    renamed = binding.model_copy(update={"digest": decision.digest}) if binding else None
    return replace(standing, decision=decision, given_binding=renamed)
