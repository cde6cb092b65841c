"""Decides the whole class, and writes down each grade that changes: when, why and by whom."""

from datetime import datetime

from grader.gradebook.contents import Assignment, Book, Change, Student
from grader.gradebook.decisions_file import decisions_by_student
from grader.gradebook.standing import Standing
from grader.gradebook.store import Store
from grader.output_names import report_names
from grader.results import Result
from grader.scoring.decisions import Decision, Decisions
from grader.storage import fingerprint
from grader.version import exact_version
from grader.words import Words

_WORTH_AN_ENTRY_BY_ITSELF = {"attempts", "decision", "id"}


def standings(book: Book, assignment: Assignment, decisions: Decisions, store: Store) -> list[Standing]:
    words, own = Words(book.options.lang), decisions_by_student(book.students, decisions)
    reports = report_names(student.identity.student for student in book.students)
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
        )
        for student, report in zip(book.students, reports, strict=True)
    ]


def write_down(standing: Standing, by: str) -> None:
    """Makes the standing the student's own. It lasts once the book is saved."""
    student, result, basis = standing.student, standing.result, _basis(standing)
    reasons = [name for name, value in basis.items() if student.basis.get(name, value) != value]
    if standing.given_binding and standing.binding != student.binding and "decision" not in reasons:
        reasons.append("decision")  # It was confirmed, without a change.
    if student.result is None or has_changed(student.result, result) or _WORTH_AN_ENTRY_BY_ITSELF.intersection(reasons):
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
            everyones_points=dict(standing.everyones_points),
            result=result,
        )
        student.history.append(standing.store.add_change(change))
    student.binding, student.next_binding, student.doubts = standing.binding, None, standing.record.doubts
    student.result, student.basis = result, basis


def has_changed(before: Result, after: Result) -> bool:
    return _grade(before) != _grade(after)


def had_this_decision(standing: Standing) -> bool:
    """Whether the student's decision is the one that their last result rested on."""
    return standing.student.basis.get("decision") == fingerprint(standing.decision.as_json())


def history_of(student: Student, store: Store) -> list[Change]:
    return [store.change(number) for number in student.history]


def _grade(result: Result) -> tuple[object, ...]:
    return result.status, result.score, result.pending, result.max_score, result.excused


def _basis(standing: Standing) -> dict[str, str]:
    """Each name here has its wording in the locales, as `reason-NAME`."""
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
