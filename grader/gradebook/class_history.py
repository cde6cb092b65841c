"""Keeps the history of what was decided for the whole class, and of the rubric's edits."""

from datetime import datetime

from grader.gradebook.store.contents import Book, ClassChange
from grader.scoring.decisions import Entries, Everyone


def note_everyone(book: Book, everyone: Everyone, by: str, students: int, undoes: int | None = None) -> None:
    """Add an entry if the decisions about everyone differ from those that the stored results rest on."""
    before, book.everyone = book.everyone, everyone.as_json()
    if before is not None and before != book.everyone:
        pair = before, book.everyone
        book.class_history.append(ClassChange(at=_now(), by=by, everyone=pair, students=students, undoes=undoes))


def note_rubric(book: Book, before: str | None, by: str, students: int, undoes: int | None = None) -> None:
    assert book.assignment
    assert book.assignment.source
    pair = before, book.assignment.source
    book.class_history.append(ClassChange(at=_now(), by=by, rubric=pair, students=students, undoes=undoes))


def changes_to_undo(change: ClassChange, now: Everyone) -> Entries:
    """Return what takes back an entry about everyone. It is empty once any of that has been changed again."""
    if change.everyone is None:
        return {}
    before, after = map(Everyone.model_validate, change.everyone)
    reversal = after.changes_to(before)
    return reversal if reversal.keys().isdisjoint(after.changes_to(now)) else {}


def rubric_to_put_back(change: ClassChange, book: Book) -> str | None:
    """Return the digest of the file from before an edit of the rubric, unless the rubric was edited again since."""
    is_the_present_one = change.rubric and book.assignment and change.rubric[1] == book.assignment.source
    return change.rubric[0] if change.rubric and is_the_present_one else None


def _now() -> datetime:
    return datetime.now().astimezone()
