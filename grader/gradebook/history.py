"""Works out the class's standings, and keeps the history of each grade: when it changed, why and by whom."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache

from grader.gradebook.decisions.decisions_file import decisions_by_student
from grader.gradebook.decisions.held_changes import with_grade
from grader.gradebook.standing import Standing
from grader.gradebook.store.contents import Assignment, Book, Change, Student
from grader.gradebook.store.database import Store
from grader.gradebook.submissions.share_links import students_with_a_link
from grader.output_names import report_names
from grader.results import Result
from grader.scoring.decisions import Decision, Decisions
from grader.storage import fingerprint
from grader.version import exact_version
from grader.words import Words

_NO_DECISION = Decision()
_WORTH_AN_ENTRY_BY_ITSELF = {"attempts", "decision", "id"}
_TYPED, _REGRADES = ("decision", "everyone"), ("rubric", "conditions", "grader")


def standings(
    book: Book, assignment: Assignment, decisions: Decisions, store: Store, *, is_another_file: bool = False
) -> list[Standing]:
    words, own = Words(book.options.lang), decisions_by_student(book.students, decisions)
    reports = report_names(student.identity.student for student in book.students)
    everyone = decisions.everyone.digest
    with_a_link = students_with_a_link(book, store) if decisions.everyone.points_with_link else set()
    # The lines of a table whose header was deleted become part of the table above.
    lacks_a_table = any(one.confirmed.decision and one.identity.student not in own for one in book.students)
    has_other_points = any(one.basis.get("everyone", everyone) != everyone for one in book.students)
    is_file_in_doubt = is_another_file or lacks_a_table or has_other_points
    return [
        Standing(
            student,
            own.get(student.identity.student, _NO_DECISION),
            decisions.everyone,
            book,
            assignment,
            store,
            words,
            report,
            has_a_link=student.identity.student in with_a_link,
            has_a_table=student.identity.student in own,
            is_file_in_doubt=is_file_in_doubt,
        )
        for student, report in zip(book.students, reports, strict=True)
    ]


def as_they_stood(standings: Sequence[Standing], stored: Book | None) -> dict[str, Standing]:
    """Return the students under their present decisions, but as the stored class had them before this run."""
    if stored is None or stored.assignment is None or stored.assignment.lacks_its_rubric:
        return {}
    students = {student.identity.student: student for student in stored.students}
    pairs = ((one, students.get(one.student.result.student)) for one in standings if one.student.result)
    return {
        one.student.identity.student: replace(one, student=before, book=stored, assignment=stored.assignment)
        for one, before in pairs
        if before and before.confirmed == one.student.confirmed
    }


def confirm_typed_decisions(standings: Sequence[Standing], stored: Book | None) -> None:
    """Confirm decisions that were typed into the file since the last command.

    They are compared with the stored class, as it was before this run changed any grade.
    """
    edited = [
        one for one in standings if one.student.result and one.decision.as_json() != one.student.confirmed.decision
    ]
    earlier = as_they_stood(edited, stored)
    for standing in edited:
        student = standing.student
        if stored and stored.assignment and stored.assignment.lacks_its_rubric:
            # An imported grade includes its decision already.
            student.confirmed = student.confirmed.model_copy(update={"decision": standing.decision.as_json()})
        elif before := earlier.get(student.identity.student):
            student.confirmed = before.student.confirmed = before.confirmed


def update_student(standing: Standing, by: str, *, earlier: Standing | None = None, undoes: int | None = None) -> None:
    """Copy the standing into its `Student`, and add an entry to their history if something changed.

    `earlier` is the student under the same decisions, as they stood before this run. With it, a typed decision, a new
    rubric and a new attempt each get an entry of their own. All this lasts only once the book is saved.
    """
    student, basis = standing.student, _basis(standing)
    result, binding, confirmed = standing.result, standing.binding, standing.confirmed
    reasons = [name for name, value in basis.items() if student.basis.get(name, value) != value]
    if standing.given_binding and binding != student.binding and "decision" not in reasons:
        reasons.append("decision")  # It was confirmed, without a change.
    if standing.given_confirmed and student.result and not reasons:
        if student.result.unaccepted and not result.unaccepted:
            reasons.append("accepted")
        elif result.excused and confirmed.attempts != student.confirmed.attempts:
            reasons.append("decision")  # The excuse was kept, with new work in view.
    before, replaced = student.result, (student.binding, student.confirmed)
    for step, its_reasons in _steps(standing, reasons, earlier):
        if before is None or has_changed(before, step.result) or _WORTH_AN_ENTRY_BY_ITSELF.intersection(its_reasons):
            change = Change(
                at=datetime.now().astimezone(),
                by=by,
                run=standing.book.runs,
                grader=exact_version(),
                rubric=step.assignment.name,
                rubric_version=step.assignment.version,
                reasons=(its_reasons or ["rerun"]) if before else ["first"],
                decision=step.decision.as_json(),
                replaced_binding=replaced[0],
                replaced_confirmed=replaced[1],
                everyones_points=dict(step.everyones_points),
                undoes=undoes,
                result=step.result,
            )
            student.history.append(standing.store.add_change(change))
        before, replaced = step.result, (binding, step.confirmed)
    student.binding, student.next_binding, student.doubts = binding, None, standing.record.doubts
    student.result, student.basis, student.confirmed = result, basis, confirmed
    student.notice_summaries = [notice.summary for notice in result.notices]


def _steps(standing: Standing, reasons: list[str], earlier: Standing | None) -> Iterator[tuple[Standing, list[str]]]:
    """Yield the standing after each separate change, with the reasons that belong to it."""
    typed = [reason for reason in reasons if reason in _TYPED]
    if earlier and typed and (reasons := [reason for reason in reasons if reason not in typed]):
        yield earlier, typed
    reasons = reasons or typed
    regraded = [reason for reason in reasons if reason in _REGRADES]
    if earlier and regraded and "attempts" in reasons:
        known = [number for number in standing.student.hand_ins if number in earlier.student.hand_ins]
        yield replace(standing, student=standing.student.model_copy(update={"hand_ins": known})), regraded
        reasons = [reason for reason in reasons if reason not in regraded]
    yield standing, reasons


def is_up_to_date(standing: Standing) -> bool:
    """Whether the stored result rests on these decisions and this grader. All else changes only with the result."""
    basis = standing.student.basis
    is_the_same = (basis.get("everyone"), basis.get("grader")) == (standing.everyone.digest, _grader_digest())
    is_whole = standing.student.result is not None and standing.student.next_binding is None
    return is_the_same and is_whole and had_this_decision(standing)


@cache
def _grader_digest() -> str:
    return fingerprint(exact_version())


def note_export(book: Book, results: Iterable[Result], store: Store, *, is_a_sheet: bool) -> None:
    """Confirm the final grades among the results as exported, and save that.

    Call it before the exported file is written, so that no grade leaves unprotected.
    """
    final = {result.student: result for result in results if result.is_final and not result.excused}
    students = [student for student in book.students if student.identity.student in final]
    changed = []
    for student in students:
        before, student.confirmed = student.confirmed, with_grade(student.confirmed, final[student.identity.student])
        student.confirmed.exported = grade = student.confirmed.grade
        student.confirmed.awaits_a_sheet = not is_a_sheet and (before.awaits_a_sheet or before.exported != grade)
        changed += [student] if student.confirmed != before else []
    if changed:
        store.save_part(book, changed)


def has_changed(before: Result, after: Result) -> bool:
    return (before.grade, before.unaccepted) != (after.grade, after.unaccepted)


def had_this_decision(standing: Standing) -> bool:
    """Whether the student's decision is the one that their last result rested on."""
    return standing.student.basis.get("decision") == fingerprint(standing.decision.as_json())


def were_applied(decisions: Decisions, book: Book) -> bool:
    """Whether these are the decisions that the whole class's last results rested on."""
    own, everyone = decisions_by_student(book.students, decisions), decisions.everyone.digest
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
        "rubric": standing.assignment.version,
        "conditions": standing.book.conditions,
        "grader": exact_version(),
        "time": [
            identity.due_dates,
            sorted({f"{timed.timing.text} {timed.timing.is_marked_late}" for timed in attempts} - {"None None"}),
        ],
        "id": identity.student,
    }
    return {name: fingerprint(part) for name, part in parts.items()} | {"everyone": standing.everyone.digest}
