"""Joins a run's options with those that the output folder remembers, and keeps copies of the files that they name."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from grader.errors import UsageError
from grader.gradebook.store.contents import Assignment, Book, DataCopy, Options, StoredRoster
from grader.gradebook.submissions.matching import with_what_was_known
from grader.intake.shared_files import Private, SharedFiles
from grader.intake.tables import read_table
from grader.lms.course_roster import lasting_identities
from grader.lms.identity import Identity
from grader.lms.roster import read_roster
from grader.output_names import DECISIONS
from grader.pipeline.classroom.output_folder import OutputFolder
from grader.pipeline.classroom.recovery import decisions_content, follow_a_move
from grader.resources import RUBRICS
from grader.rubric.editing import editable_text
from grader.rubric.loading import FILE_NAME, Rubric, RubricEdit, find_rubric, load_rubric, own_rubric, read_rubric_file
from grader.rubric.packing import as_one_folder, reference_files, what_is_checked
from grader.rubric.schema import RubricFile
from grader.scoring.decisions import ALL
from grader.scoring.pricing import deadline_of, deductions_of, terms_of
from grader.storage import digest_of
from grader.words import Words


@dataclass(frozen=True)
class Choices:
    """The options that the caller gave for this run. Any that is left out keeps its remembered value."""

    rubric: str | Path | None = None
    data: Sequence[Path] = ()
    roster: Path | None = None
    id_pattern: str | None = None
    decisions: Path | None = None
    lang: str | None = None
    limits: Mapping[str, float] = field(default_factory=dict)
    reset: bool = False
    more_data: Sequence[Path] = ()
    """Data to offer besides what the folder remembers."""
    course_roster: Path | None = None
    """A roster that serves every assignment. It is read before `roster`, and only for who is in the class."""
    rubric_edit: RubricEdit | None = None
    assigned: Mapping[int, str] = field(default_factory=dict)
    """The id of the student whom each of these hand-ins is given to."""


def update_options(folder: OutputFolder, choices: Choices) -> list[str]:
    """Changes `folder.book.options`, and returns what the instructor should be told."""
    book = folder.book
    if choices.reset:
        book.options = book.options.model_copy(update=Options().model_dump(exclude={"rubric", "built_in_rubric"}))
    options = book.options
    options.lang = Words(choices.lang or options.lang).lang
    options.id_pattern = choices.id_pattern or options.id_pattern
    options.limits = {**options.limits, **choices.limits}
    if choices.data:
        options.data = [folder.location_of(path) for path in choices.data]
    known = {folder.find(location).resolve() for location in options.data}
    options.data = [
        *options.data,
        *(folder.location_of(one) for one in choices.more_data if one.resolve() not in known),
    ]
    if choices.decisions:
        options.decisions = folder.location_of(choices.decisions)
    if choices.rubric_edit:
        options.built_in_rubric, options.rubric = None, folder.location_of(choices.rubric_edit.path)
    elif choices.rubric or not (options.rubric or options.built_in_rubric):
        path = find_rubric(choices.rubric or _rubric_of_an_import(book) or own_rubric(folder.path))
        is_built_in = path.parents[1] == RUBRICS
        options.built_in_rubric = path.parent.name if is_built_in else None
        options.rubric = None if is_built_in else folder.location_of(path)
    follow_a_move(folder)
    _require_the_decisions_of_an_import(folder)
    if choices.course_roster:
        _store_roster(folder, choices.course_roster, lasting_identities(read_roster(choices.course_roster)))
    return _update_roster(folder, choices.roster)


def _store_roster(folder: OutputFolder, path: Path, listed: Sequence[Identity]) -> None:
    options = folder.book.options
    people = with_what_was_known(listed, options.roster.people if options.roster else [])
    options.roster = StoredRoster(people=people, file=folder.location_of(path), digest=digest_of(path.read_bytes()))


def _update_roster(folder: OutputFolder, path: Path | None) -> list[str]:
    options = folder.book.options
    if path:
        _store_roster(folder, path, list(read_roster(path).students.values()))
    elif options.roster and (remembered := folder.roster_file) and remembered.is_file():
        # It is not read again unasked: by now it may be another assignment's worksheet.
        has_changed = digest_of(remembered.read_bytes()) != options.roster.digest
        return [Words(options.lang).say("news-roster-changed", file=remembered.name)] if has_changed else []
    return []


def _rubric_of_an_import(book: Book) -> Path | None:
    """Return the built-in rubric that an imported folder was graded with, or None for a new folder.

    Results from before the gradebook name their rubric, but do not say where it is. If no built-in one fits, UsageError
    asks for it.
    """
    if book.assignment is None:
        return None
    built_in = RUBRICS / book.assignment.name / FILE_NAME
    had_a_deadline = any(
        student.result and student.result.submission.days_late is not None for student in book.students
    )
    if not built_in.is_file() or had_a_deadline or not _has_the_points_of(built_in, book.assignment):
        raise UsageError(
            f"This folder was graded with the rubric {book.assignment.name!r} by an earlier version, which did not "
            "note where that is. Name it once with --rubric."
        )
    return built_in


def _has_the_points_of(path: Path, assignment: Assignment) -> bool:
    criteria = read_rubric_file(path).criteria
    return all(name in criteria and criteria[name].points == most for name, most in assignment.most_points.items())


def _require_the_decisions_of_an_import(folder: OutputFolder) -> None:
    """Raise UsageError if imported grades include decisions whose file is missing.

    Results from before the gradebook do not say what was decided, so the file cannot be restored.
    """
    book = folder.book
    had_decisions = any(student.result and (student.binding or student.result.excused) for student in book.students)
    if book.assignment and book.assignment.lacks_its_rubric and had_decisions and decisions_content(folder) is None:
        raise UsageError(
            f"These grades include decisions, but {folder.path} has no {DECISIONS}. Name it with --decisions."
        )


def rubric_path(folder: OutputFolder) -> Path:
    options = folder.book.options
    return folder.find(options.rubric) if options.rubric else RUBRICS / str(options.built_in_rubric) / FILE_NAME


def remembered_rubric(folder: OutputFolder, choices: Choices, private: Private) -> tuple[Rubric, list[str]]:
    """Load the rubric and data that the options name, and return the rubric with messages for the instructor.

    Files are read where they lie, so that edits count. The gradebook's copies stand in for any that are gone.
    """
    book, options, words = folder.book, folder.book.options, Words(folder.book.options.lang)
    path, news, copied = rubric_path(folder), [], []
    if not path.is_file() and book.assignment and not choices.rubric_edit:
        news.append(words.say("news-rubric-copy", file=str(path)))
        for name, digest in book.rubrics[book.assignment.version].items():
            folder.unpack(digest, f"rubric/{name}")
        path = folder.workspace / "rubric" / FILE_NAME
        copied += [name for name, copy in book.data_copies.items() if copy.is_the_rubrics]
    data = list(choices.data) or [found for found in map(folder.find, options.data) if found.exists()]
    if not choices.data and (gone := _data_that_is_gone(folder)):
        news.append(words.say("news-data-copy", files=gone))
        copied += gone
    return load_rubric(path, [*_unpacked_copies(folder, copied), *data], private, choices.rubric_edit), news


def _unpacked_copies(folder: OutputFolder, names: Sequence[str]) -> list[Path]:
    """Unpack the gradebook's copies of data files, and return the paths to load them from.

    A file that lay in a data folder lies in one again, so that it is still offered only on request.
    """
    given, paths = {location.absolute for location in folder.book.options.data}, []
    for name in names:
        copy = folder.book.data_copies[name]
        is_named = copy.is_the_rubrics or copy.location.absolute in given
        path = folder.unpack(copy.file, f"data/{name}" if is_named else f"data-folder/{name}")
        paths.append(path if is_named else path.parent)
    return list(dict.fromkeys(paths))


def _data_that_is_gone(folder: OutputFolder) -> list[str]:
    """Return the data files whose whole `--data` path is gone.

    A file that is missing from a folder does not count, since that is how an instructor withdraws it.
    """
    gone = [Path(location.absolute) for location in folder.book.options.data if not folder.find(location).exists()]
    return [
        name
        for name, copy in folder.book.data_copies.items()
        if not copy.is_the_rubrics and any(Path(copy.location.absolute).is_relative_to(path) for path in gone)
    ]


def describe_assignment(folder: OutputFolder, rubric: Rubric) -> Assignment:
    """Return the rubric as an `Assignment`, and store a copy of this version of it.

    The copy can justify a grade after the rubric's file has changed.
    """
    stored, packed = folder.book.assignment, as_one_folder(rubric, reference_files(rubric), {})
    others = {name: digest_of(content) for name, content in packed.items() if name != FILE_NAME}
    checks = digest_of([others, what_is_checked(tomllib.loads(packed[FILE_NAME].decode()))])[:16]
    if folder.workspace.resolve() in rubric.path.parents and stored:
        return stored.model_copy(update={"checks": stored.checks or checks, "deductions": deductions_of(rubric.file)})
    files = {name: folder.store.add_file(content) for name, content in packed.items()}
    version = digest_of(files)[:8]
    folder.book.rubrics[version] = files
    return Assignment(
        name=rubric.file.name,
        title=rubric.file.title,
        task=task_of(rubric),
        version=version,
        checks=checks,
        source=folder.store.add_file(editable_text(rubric.path, rubric.text).encode()),
        **prices_in(rubric.file, folder.book),
    )


def prices_in(rubric: RubricFile, book: Book) -> dict[str, Any]:
    """Return the fields of an `Assignment` that can change while its records stay."""
    # Points that were given out of a larger maximum stay valid, so that they can be scaled to the new one.
    given = [student.confirmed.decision.get("points", {}) for student in book.students]
    given += [(book.everyone or {}).get(key, {}) for key in ("points", "points_with_link")]
    return {
        "terms": terms_of(rubric),
        "most_points": {
            name: max([criterion.points, *(points[name] for points in given if points.get(name, ALL) != ALL)])
            for name, criterion in rubric.criteria.items()
        },
        "deadline": deadline_of(rubric),
        "counts": rubric.attempts.counts,
        "deductions": deductions_of(rubric),
    }


def task_of(rubric: Rubric) -> dict[str, str]:
    """Return the notebook name, data and target by which the assignment is told from others.

    The rubric's other keys are compared with the gradebook's copy of it.
    """
    table = rubric.file.data
    return {
        "notebook name": rubric.assignment.casefold(),
        "data": read_table(rubric.tables[table.file]).digest() if table else "",
        "target": (table.target or "") if table else "",
    }


def keep_data(folder: OutputFolder, shared: SharedFiles, contents: Mapping[str, bytes]) -> None:
    book, copies = folder.book, {}
    given_as_data = {folder.find(location).resolve() for location in book.options.data}
    for name, path in shared.paths.items():
        around = {path.resolve(), *path.resolve().parents}
        if folder.workspace.resolve() in around and name in book.data_copies:
            copies[name] = book.data_copies[name]
        else:
            file, location = folder.store.add_file(contents[name]), folder.location_of(path)
            copies[name] = DataCopy(file=file, location=location, is_the_rubrics=given_as_data.isdisjoint(around))
    book.data_copies, book.withheld_files = copies, shared.withheld
