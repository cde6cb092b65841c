"""One person's change to one student's decision: whether it still fits, and what it makes of the student."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from grader.gradebook.history import fingerprint
from grader.gradebook.standing import Standing
from grader.scoring.decisions import Binding, Decision, Entries, is_a_ruling
from grader.views import Stored


class Seen(Stored):
    """What a person had before them. It comes back with their edit."""

    work: str
    """A digest of the attempts, the findings and the points at stake."""
    doubts: list[str]
    stored_decision: dict[str, Any]

    @classmethod
    def of(cls, standing: Standing) -> "Seen":
        record, versions = standing.record, [timed.attempt.version for timed in standing.attempts]
        findings = [[finding.id, finding.price.model_dump()] for finding in record.findings]
        work = [versions, standing.result.submission.version, findings, record.terms.model_dump()]
        return cls(work=fingerprint(work), doubts=standing.doubts, stored_decision=standing.decision.as_json())

    @property
    def decision(self) -> Decision:
        return Decision.from_json(self.stored_decision)


@dataclass(frozen=True)
class Edit:
    student: str
    seen: Seen
    changes: Entries
    confirms: bool = False
    """It makes the whole decision one about the notebook that counts now, even where no ruling changes."""


@dataclass(frozen=True)
class Clash:
    """Why an edit would overwrite, or rest on, something that its maker did not see."""

    student: str
    entries: Collection[str] = ()
    """Those that someone else changed. Without any, it is the student's work or its grading that changed."""


class ConflictError(Exception):
    """Nothing was saved."""

    def __init__(self, clashes: list[Clash]) -> None:
        super().__init__(", ".join(clash.student for clash in clashes))
        self.clashes = clashes


def clash_of(edit: Edit, standing: Standing) -> Clash | None:
    """Two people may mark two criteria of one student at once. Two rulings on one notebook always clash."""
    now, terms = Seen.of(standing), standing.record.terms
    theirs = edit.seen.decision.changes_to(standing.decision)
    is_ruling = _is_ruling(edit, standing)
    mine = edit.seen.decision.changed(edit.changes)
    clashing = [name for name in theirs if name in edit.changes and mine.entries.get(name) != theirs[name]]
    if is_ruling and mine.rulings(terms) != standing.decision.rulings(terms):
        clashing += [name for name in theirs if is_a_ruling(name, terms) and name not in clashing]
    if clashing:
        return Clash(edit.student, clashing)
    has_new_doubts = is_ruling and not set(now.doubts) <= set(edit.seen.doubts)
    return Clash(edit.student) if now.work != edit.seen.work or has_new_doubts else None


def edited(standing: Standing, edit: Edit) -> Standing:
    """A mark or a comment never passes an older ruling on to a notebook or a doubt that nobody has looked at."""
    changes = edit.changes
    if standing.binding and not _is_ruling(edit, standing):
        return _still_about(standing.binding, standing, standing.decision.changed(changes))
    picked = standing.numbered(changes.get("attempt"))
    if picked and standing.binding and picked.attempt.version != standing.binding.version:
        changes = dict.fromkeys(standing.decision.rulings(standing.record.terms)) | changes
    decision = standing.decision.changed({"notebook": None, **changes})
    return _still_about(standing.binding_of(decision, standing.result, standing.record.doubts), standing, decision)


def undone(standing: Standing, entry: int) -> Standing:
    """Without what that entry of the history changed. An older ruling stays about the notebook that it was about."""
    numbers = standing.student.history
    change = standing.store.change(entry)
    earlier = standing.store.change(numbers[numbers.index(entry) - 1]) if entry != numbers[0] else None
    then = Decision.from_json(change.decision)
    back, since = (
        then.changes_to(Decision.from_json(earlier.decision if earlier else {})),
        then.changes_to(standing.decision),
    )
    if clashing := [name for name, value in back.items() if since.get(name, value) != value]:
        raise ConflictError([Clash(standing.result.student, clashing)])
    binding = change.replaced_binding
    if binding is None and earlier and earlier.result.decision:  # Not every entry holds the whole binding.
        binding = Binding.model_validate(earlier.result.decision.model_dump())
    if binding is None or any(is_a_ruling(name, standing.record.terms) for name in since):
        binding = standing.binding
    return _still_about(binding, standing, standing.decision.changed(back))


def _is_ruling(edit: Edit, standing: Standing) -> bool:
    return edit.confirms or any(is_a_ruling(name, standing.record.terms) for name in edit.changes)


def _still_about(binding: Binding | None, standing: Standing, decision: Decision) -> Standing:
    renamed = binding.model_copy(update={"digest": decision.digest}) if binding else None
    return replace(standing, decision=decision, given_binding=renamed)
