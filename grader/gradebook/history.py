"""Works out the class's standings, and keeps the history of each grade: when it changed, why and by whom."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime

from grader.gradebook.decisions.decisions_file import decisions_by_student
from grader.gradebook.decisions.held_changes import with_grade
from grader.gradebook.standing import Standing
from grader.gradebook.store.contents import Assignment, Book, Change, Student
from grader.gradebook.store.database import Store
from grader.output_names import report_names
from grader.results import Result
from grader.scoring.decisions import Decision, Decisions
from grader.storage import fingerprint
from grader.version import exact_version
from grader.words import Words

_WORTH_AN_ENTRY_BY_ITSELF = {"attempts", "decision", "id"}


def standings(
    book: Book, assignment: Assignment, decisions: Decisions, store: Store, *, is_another_file: bool = False
) -> list[Standing]:
    words, own = Words(book.options.lang), decisions_by_student(book.students, decisions)
    reports = report_names(student.identity.student for student in book.students)
    everyone = fingerprint(decisions.everyone.points)
    # The lines of a table whose header was deleted become part of the table above.
    lacks_a_table = any(one.confirmed.decision and one.identity.student not in own for one in book.students)
    has_other_points = any(one.basis.get("everyone", everyone) != everyone for one in book.students)
    is_file_in_doubt = is_another_file or lacks_a_table or has_other_points
    return [
        Standing(
            student,
            own.get(student.identity.student, Decision()),
            decisions.everyone.points,
            book,
            assignment,
            store,
            words,
            report,
            has_a_table=student.identity.student in own,
            is_file_in_doubt=is_file_in_doubt,
        )
        for student, report in zip(book.students, reports, strict=True)
    ]


def confirm_typed_decisions(standings: Sequence[Standing], store: Store) -> None:
    """Confirm decisions that were typed into the file since the last command.

    They are compared with the stored class, as it was before this run changed any grade.
    """
    edited = [
        one for one in standings if one.student.result and one.decision.as_json() != one.student.confirmed.decision
    ]
    stored = store.load() if edited else None
    if stored is None or stored.assignment is None:
        return
    as_they_were = {student.identity.student: student for student in stored.students}
    for standing in edited:
        student = standing.student
        assert student.result
        if stored.assignment.lacks_its_rubric:  # An imported grade includes its decision already.
            student.confirmed = student.confirmed.model_copy(update={"decision": standing.decision.as_json()})
        elif (before := as_they_were.get(student.result.student)) and before.confirmed == student.confirmed:
            student.confirmed = replace(standing, student=before, book=stored, assignment=stored.assignment).confirmed


def update_student(standing: Standing, by: str) -> None:
    """Copy the standing into its `Student`, and add an entry to their history if something changed.

    This lasts only once the book is saved.
    """
    student, result, basis = standing.student, standing.result, _basis(standing)
    reasons = [name for name, value in basis.items() if student.basis.get(name, value) != value]
    if standing.given_binding and standing.binding != student.binding and "decision" not in reasons:
        reasons.append("decision")  # It was confirmed, without a change.
    before = student.result
    if standing.given_confirmed and before and not reasons:
        if before.unaccepted and not result.unaccepted:
            reasons.append("accepted")
        elif result.excused and standing.confirmed.attempts != student.confirmed.attempts:
            reasons.append("decision")  # The excuse was kept, with new work in view.
    if before is None or has_changed(before, result) or _WORTH_AN_ENTRY_BY_ITSELF.intersection(reasons):
        change = Change(
            at=datetime.now().astimezone(),
            by=by,
            run=standing.book.runs,
            grader=exact_version(),
            rubric=standing.assignment.name,
            rubric_version=standing.assignment.version,
            reasons=(reasons or ["rerun"]) if student.result else ["first"],
            decision=standing.decision.as_json(),
            replaced_binding=student.binding,
            replaced_confirmed=student.confirmed,
            everyones_points=dict(standing.everyones_points),
            result=result,
        )
        student.history.append(standing.store.add_change(change))
    student.binding, student.next_binding, student.doubts = standing.binding, None, standing.record.doubts
    student.result, student.basis, student.confirmed = result, basis, standing.confirmed


def note_export(book: Book, results: Iterable[Result], store: Store) -> None:
    """Confirm the final grades among the results as exported, and save that.

    Call it before the exported file is written, so that no grade leaves unprotected.
    """
    final = {result.student: result for result in results if result.is_final and not result.excused}
    students = [student for student in book.students if student.identity.student in final]
    for student in students:
        student.confirmed = with_grade(student.confirmed, final[student.identity.student])
        student.confirmed.exported = student.confirmed.grade
    store.save_part(book, students)


def has_changed(before: Result, after: Result) -> bool:
    return (before.grade, before.unaccepted) != (after.grade, after.unaccepted)


def had_this_decision(standing: Standing) -> bool:
    """Whether the student's decision is the one that their last result rested on."""
    return standing.student.basis.get("decision") == fingerprint(standing.decision.as_json())


def were_applied(decisions: Decisions, book: Book) -> bool:
    """Whether these are the decisions that the whole class's last results rested on."""
    own, everyone = decisions_by_student(book.students, decisions), fingerprint(decisions.everyone.points)
    return all(
        (student.basis.get("decision"), student.basis.get("everyone"))
        == (fingerprint(own.get(student.identity.student, Decision()).as_json()), everyone)
        for student in book.students
    )


def history_of(student: Student, store: Store) -> list[Change]:
    return [store.change(number) for number in student.history]


def _basis(standing: Standing) -> dict[str, str]:
    """Return a digest of each thing that the result rests on. Each name is worded in the locales as `reason-NAME`."""
    attempts, identity = standing.attempts, standing.student.identity
    parts = {
        "attempts": sorted(standing.student.hand_ins),
        "decision": standing.decision.as_json(),
        "everyone": standing.everyones_points,
        "rubric": standing.assignment.version,
        "conditions": standing.book.conditions,
        "grader": exact_version(),
        "time": [
            identity.due_dates,
            sorted({f"{timed.timing.text} {timed.timing.is_marked_late}" for timed in attempts} - {"None None"}),
        ],
        "id": identity.student,
    }
    return {name: fingerprint(part) for name, part in parts.items()}
