"""Takes back what one entry of a student's history changed in their decision, and nothing that came after it."""

from dataclasses import replace

from grader.gradebook.decisions.editing import Clash, ConflictError, with_decision, with_grounds
from grader.gradebook.decisions.held_changes import after_an_edit, share_of
from grader.gradebook.standing import Standing
from grader.gradebook.store.contents import Change, Confirmed
from grader.results import DecisionSummary
from grader.scoring.decisions import Binding, Decision, Entries, is_a_ruling


def undone(standing: Standing, entry: int) -> Standing:
    numbers, store = standing.student.history, standing.store
    change = store.change(entry)
    earlier = store.change(numbers[numbers.index(entry) - 1]) if entry != numbers[0] else None
    after_the_entry = Decision.from_json(change.decision)
    reversal = after_the_entry.changes_to(Decision.from_json(earlier.decision if earlier else {}))
    later_changes = after_the_entry.changes_to(standing.decision)
    if any(later_changes.get(name, value) != value for name, value in reversal.items()):
        raise ConflictError([Clash(standing.result.student, list(later_changes))])
    old = _replaced_binding(change, earlier)
    binding = _binding_after_undoing(standing, change, old, reversal)
    if binding and old and standing.binding:
        # A mark that was given since keeps its grounds.
        binding = with_grounds(with_grounds(binding, later_changes, standing.binding.grounds), reversal, old.grounds)
    after = with_decision(standing, standing.decision.changed(reversal), binding)
    confirmed = _confirmed_after_undoing(standing, after, change, is_last=entry == numbers[-1])
    return replace(after, given_confirmed=confirmed)


def _confirmed_after_undoing(before: Standing, after: Standing, change: Change, *, is_last: bool) -> Confirmed:
    """Return what was confirmed before the entry, unless something has happened to the grade since."""
    old, now = change.replaced_confirmed, before.confirmed
    is_unedited_since = before.decision.as_json() == change.decision
    fits = old and (is_unedited_since or old.is_decision_lost or after.decision == before.decision)
    # An export since then must stay protected, so the old grade comes back only if it is no lower.
    if old and fits and is_last and (old.exported == now.exported or share_of(old) >= share_of(now)):
        return old.model_copy(update={"exported": now.exported, "awaits_a_sheet": now.awaits_a_sheet})
    return after_an_edit(now, before.result, after)


def _replaced_binding(change: Change, earlier: Change | None) -> Binding | None:
    """Return the binding from before this entry of the history.

    If the entry lacks it, it is rebuilt from the earlier result's summary, which errs towards asking again.
    """
    if change.replaced_binding is None and earlier and earlier.result.decision:
        return Binding.model_validate(earlier.result.decision.model_dump())
    return change.replaced_binding


def _binding_after_undoing(
    standing: Standing, change: Change, old: Binding | None, reversal: Entries
) -> Binding | None:
    """Return the binding after an undo.

    Restored entries and remaining ones must each stay bound to their own notebook, or ConflictError is raised.
    """
    current = standing.binding
    if old is None or current is None:
        return old or current
    if _subject(change.result.decision) == _subject(current):  # Nobody has decided anew since the entry.
        was_only_marking = reversal and not any(is_a_ruling(name, standing.record.terms) for name in reversal)
        return current if was_only_marking and _subject(old) == _subject(current) else old
    brings_something_back = any(value is not None for value in reversal.values())
    if brings_something_back and _subject(old) != _subject(current):
        raise ConflictError([Clash(standing.result.student, list(standing.decision.entries))])
    return current


def _subject(binding: Binding | DecisionSummary | None) -> tuple[str | None, list[str]] | None:
    return (binding.version, binding.doubts) if binding else None
