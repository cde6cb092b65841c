"""The class as `results.json` gives it: each student's result, the copy hints, and notes on the whole."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from grader.execution.environment import COLAB_EXTRA
from grader.execution.filenames import file_name, name_key
from grader.gradebook.decisions.decisions_file import unused_tables
from grader.gradebook.standing import Standing
from grader.gradebook.store.contents import Book
from grader.gradebook.submissions.copy_hints import copy_hints
from grader.lms.directory import is_the_group
from grader.records import Trace
from grader.results import ClassResults, CopyHint
from grader.scoring.decisions import Decisions
from grader.words import Words

_MOST_NAMED = 10


def class_results(book: Book, standings: Sequence[Standing], decisions: Decisions) -> ClassResults:
    assert book.assignment
    words = Words(book.options.lang)
    return ClassResults(
        rubric=book.assignment.name,
        title=words.of(book.assignment.title),
        lang=words.lang,
        students=[one.result for one in standings] or [student.result for student in book.students if student.result],
        copy_hints=class_copy_hints(book, standings, words),
        notes=[*_about_files(book, standings, words), *_about_students(book, standings, decisions, words)],
        data_files=list(book.data_copies),
        withheld_files=len(book.withheld_files),
    )


def class_copy_hints(book: Book, standings: Sequence[Standing], words: Words) -> list[CopyHint]:
    with_notebooks = {standing.result.student for standing in standings if _has_traces(standing)}
    present = {student.identity.student for student in book.students}
    imported = [
        hint
        for hint in book.imported_copy_hints
        if present.issuperset(hint.students) and not with_notebooks.issuperset(hint.students)
    ]
    return [*copy_hints(traces_by_student(standings), words), *imported]


def traces_by_student(standings: Sequence[Standing]) -> dict[str, list[Trace]]:
    """Return each student's traces for the copy hints.

    A team counts once, under its first member, so that teammates never give each other a hint.
    """
    traces: dict[str, list[Trace]] = {}
    teams = set()
    for standing in filter(_has_traces, standings):
        identity, timed = standing.student.identity, standing.counted_attempt
        assert timed
        # Moodle's worksheet has a group column only for group work.
        is_in_a_team = identity.group and (
            "moodle" in identity.ids or is_the_group(timed.hand_in.sender, identity.group)
        )
        if not (is_in_a_team and identity.group in teams):
            traces[identity.student] = standing.record.traces
            teams.add(identity.group if is_in_a_team else "")
    return traces


def _has_traces(standing: Standing) -> bool:
    timed = standing.counted_attempt
    return timed is not None and not timed.attempt.is_imported and standing.record.status == "graded"


def files_to_supply(standings: Iterable[Standing]) -> dict[str, list[Standing]]:
    """Return the files that points are pending for, each with the students who wait for it, the commonest first."""
    waiting = defaultdict(list)
    for standing in (one for one in standings if one.result.has_doubts):
        for name in {file_name(one) or one for one in standing.record.files_to_supply}:
            waiting[name].append(standing)
    return dict(sorted(waiting.items(), key=lambda pair: (-len(pair[1]), pair[0])))


def _about_files(book: Book, standings: Sequence[Standing], words: Words) -> Iterator[str]:
    if ignored := book.ignored_files:
        yield words.say("note-ignored", count=len(ignored), files=ignored[:_MOST_NAMED])
    records = [standing.record for standing in standings]
    if packages := sorted({name for record in records for name in record.lacking_packages}):
        yield words.say("note-missing-here", names=packages[: 2 * _MOST_NAMED])
    if set(packages) & set(COLAB_EXTRA):
        yield words.say("colab-extra")
    wanted = {name_key(name) for record in records for name in record.lacking_files}
    if withheld := [name for name in book.withheld_files if name_key(name) in wanted]:
        yield words.say("note-withheld", files=withheld[:_MOST_NAMED])
    if absent := [name for name in files_to_supply(standings) if name not in withheld]:
        yield words.say("note-files-to-supply", files=absent[: 2 * _MOST_NAMED])


def about_unknown_decisions(book: Book, decisions: Decisions, words: Words) -> Iterator[str]:
    if unused := [name for name in unused_tables(book.students, decisions) if decisions.students[name].entries]:
        yield words.say("note-unknown-decisions", students=unused)


def _about_students(book: Book, standings: Sequence[Standing], decisions: Decisions, words: Words) -> Iterator[str]:
    yield from about_unknown_decisions(book, decisions, words)
    results = [standing.result for standing in standings]
    undated = sum(result.score is not None and result.submission.days_late is None for result in results)
    if book.assignment and book.assignment.deadline and undated:
        yield words.say("note-no-times", count=undated)
    if imported := sum(timed.attempt.is_imported for one in standings if (timed := one.counted_attempt)):
        yield words.say("note-imported", count=imported)
