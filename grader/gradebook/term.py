"""Follows each student through several assignments' results."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from grader.lms.directory import id_keys, name_forms
from grader.lms.identity import Identity
from grader.results import ClassResults, Result
from grader.scoring.term import Mark, TermTotal, mark_of, term_total
from grader.text import squeezed


@dataclass
class TermRow:
    student: str = ""
    name: str = ""
    results: dict[int, Result] = field(default_factory=dict)
    """The student's results, by the assignment's position in the term."""
    is_joined_by_name: bool = False
    known_marks: dict[int, Mark] = field(default_factory=dict, compare=False)
    """What `Term.marks` has worked out. A later term keeps those of the assignments that did not change."""


@dataclass(frozen=True)
class Term:
    names: list[str]
    """A distinct name for each assignment."""
    assignments: list[ClassResults]
    rows: list[TermRow]

    @cached_property
    def maxima(self) -> list[float]:
        return [max((result.max_score for result in results.students), default=0) for results in self.assignments]

    def marks(self, row: TermRow) -> list[Mark]:
        known = row.known_marks
        for position, maximum in enumerate(self.maxima):
            if position not in known:
                known[position] = mark_of(row.results.get(position), maximum)
        return [known[position] for position in range(len(self.names))]

    def total(self, row: TermRow) -> TermTotal:
        return term_total(self.marks(row))

    @property
    def incomplete_rows(self) -> list[TermRow]:
        """The rows that some assignment has no result for. One person may then have been split over two rows."""
        return [row for row in self.rows if len(row.results) < len(self.assignments)]


def join(names: Sequence[str], assignments: Sequence[ClassResults], earlier: Term | None = None) -> Term:
    """Join several assignments' results into one row for each student.

    Students are matched by id. A name is used only where one side has no lasting id, and no assignment has two students
    of that name. If an `earlier` term had the same people, its matches are kept.
    """
    if earlier and earlier.names == list(names) and all(map(_has_the_same_people, earlier.assignments, assignments)):
        return _with_other_results(earlier, assignments)
    shared_names: set[str] = set()
    for results in assignments:
        name_counts = Counter(squeezed(result.name) for result in results.students)
        shared = (result.name for result in results.students if name_counts[squeezed(result.name)] > 1)
        shared_names.update(*map(name_forms, shared))
    rows: list[TermRow] = []
    by_key: dict[tuple[str, str], TermRow] = {}
    for position, results in enumerate(assignments):
        for result in results.students:
            person = _lasting_identity(result)
            keys = [key for key in id_keys(person) if key[1]] if not person.is_unidentified else []
            name_keys = [("name", form) for form in sorted(name_forms(result.name)) if form not in shared_names]
            by_id = [by_key[key] for key in keys if key in by_key]
            by_name = [by_key[key] for key in name_keys if key in by_key]
            fitting = by_id + [row for row in by_name if not _have_different_ids(row, result)]
            row = next((row for row in fitting if position not in row.results), None)
            if row is None:
                rows.append(row := TermRow())
            row.is_joined_by_name |= bool(row.results) and not any(row is found for found in by_id)
            row.student, row.name = row.student or person.student, row.name or result.name
            row.results[position] = result
            by_key |= {key: by_key.get(key, row) for key in keys + name_keys}
    _fill_missing_ids(rows, names)
    return Term(list(names), list(assignments), sorted(rows, key=lambda row: (row.student, row.name)))


def _has_the_same_people(old: ClassResults, new: ClassResults) -> bool:
    def people(results: ClassResults) -> list[object]:
        return [(one.student, one.name, one.submission.ids, _is_unidentified(one)) for one in results.students]

    return old is new or people(old) == people(new)


def _with_other_results(term: Term, assignments: Sequence[ClassResults]) -> Term:
    rows = [replace(row, results=dict(row.results), known_marks=dict(row.known_marks)) for row in term.rows]
    for position, (old, new) in enumerate(zip(term.assignments, assignments, strict=True)):
        if old is new:
            continue
        by_id = {result.student: result for result in new.students}
        for row in rows:
            row.known_marks.pop(position, None)
            if position in row.results:
                row.results[position] = by_id[row.results[position].student]
    return Term(term.names, list(assignments), rows)


def _is_unidentified(result: Result) -> bool:
    return any(notice.code == "unidentified" for notice in result.notices)


def _fill_missing_ids(rows: Sequence[TermRow], names: Sequence[str]) -> None:
    """Give each row without a lasting id the student's email address, or else their participant number."""
    uses = Counter(number for row in rows for number in {result.student for result in row.results.values()})
    for row in (row for row in rows if not row.student):
        position, first = next(iter(row.results.items()))
        is_clear = uses[first.student] == 1 and all(result.student == first.student for result in row.results.values())
        emails = filter(None, (result.submission.ids.get("email") for result in row.results.values()))
        row.student = next(emails, first.student if is_clear else f"{names[position]}:{first.student}")


def _lasting_identity(result: Result) -> Identity:
    """Return the student's identity, with only the ids that hold across assignments.

    Moodle gives a student another participant number in every assignment, so that number is left out.
    """
    ids = dict(result.submission.ids)
    ids.pop("other", None)  # A column called ID beside the student number may only count the rows.
    is_a_participant_number = ids.pop("moodle", None) == result.student.partition("~")[0]
    return Identity(
        "" if is_a_participant_number else result.student, ids=ids, is_unidentified=_is_unidentified(result)
    )


def _have_different_ids(row: TermRow, result: Result) -> bool:
    """Return whether a row and a result that matched only by name both have an id of one kind, so are two people."""
    emails = [known.submission.ids.get("email") for known in row.results.values()]
    return bool(
        (row.student and _lasting_identity(result).student) or (any(emails) and result.submission.ids.get("email"))
    )
