"""Joins a run's options with those that the output folder remembers, and keeps copies of the files that they name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from grader.errors import UsageError
from grader.gradebook.contents import Assignment, Book, DataCopy, Options
from grader.intake.shared_files import Private, SharedFiles
from grader.lms.roster import read_roster
from grader.output_names import DECISIONS
from grader.pipeline.output_folder import OutputFolder
from grader.resources import RUBRICS
from grader.rubric.loading import FILE_NAME, Rubric, find_rubric, load_rubric, read_rubric_file
from grader.rubric.packing import as_one_folder, reference_files
from grader.scoring.pricing import deadline_of, terms_of
from grader.sheets import read_sheets
from grader.storage import digest_of
from grader.words import Words


@dataclass(frozen=True)
class Choices:
    """What the caller said. What it left out is remembered."""

    rubric: str | Path | None = None
    data: Sequence[Path] = ()
    roster: Path | None = None
    id_pattern: str | None = None
    decisions: Path | None = None
    lang: str | None = None
    limits: Mapping[str, float] = field(default_factory=dict)
    reset: bool = False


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
    if choices.decisions:
        options.decisions = folder.location_of(choices.decisions)
    if choices.rubric or not (options.rubric or options.built_in_rubric):
        path = find_rubric(choices.rubric or _rubric_of_an_import(book))
        is_built_in = path.parents[1] == RUBRICS
        options.built_in_rubric = path.parent.name if is_built_in else None
        options.rubric = None if is_built_in else folder.location_of(path)
    _require_imported_decisions(folder)
    if choices.roster:
        options.roster = list(read_roster(choices.roster).students.values())
        options.roster_file = folder.location_of(choices.roster)
        options.roster_digest = digest_of(choices.roster.read_bytes())
    elif options.roster_file and (path := folder.find(options.roster_file)).is_file():
        # It is not read again unasked: by now it may be another assignment's worksheet.
        has_changed = digest_of(path.read_bytes()) != options.roster_digest
        return [Words(options.lang).say("news-roster-changed", file=path.name)] if has_changed else []
    return []


def _rubric_of_an_import(book: Book) -> Path | None:
    """Results from before the gradebook name their rubric, but do not say where it is."""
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


def _require_imported_decisions(folder: OutputFolder) -> None:
    book = folder.book
    is_imported = book.assignment is not None and book.assignment.task is None
    had_decisions = any(student.result and (student.binding or student.result.excused) for student in book.students)
    if is_imported and had_decisions and not book.options.decisions and not folder.decisions_file.exists():
        raise UsageError(
            f"These grades include decisions, but {folder.path} has no {DECISIONS}. Name it with --decisions."
        )


def remembered_rubric(folder: OutputFolder, choices: Choices, private: Private) -> tuple[Rubric, list[str]]:
    """Files are read where they lie, so that edits count. The gradebook's copies stand in for any that are gone."""
    book, options = folder.book, folder.book.options
    path = folder.find(options.rubric) if options.rubric else RUBRICS / str(options.built_in_rubric) / FILE_NAME
    gone: dict[int | None, Path] = {}
    if not path.is_file() and book.assignment:
        gone[None] = path
        for name, digest in book.rubrics[book.assignment.version].items():
            folder.unpack(digest, f"rubric/{name}")
        path = folder.workspace / "rubric" / FILE_NAME
    data = list(choices.data)
    for position, location in enumerate(() if choices.data else options.data):
        if (found := folder.find(location)).exists():
            data.append(found)
        else:
            gone[position] = found
    copies = [
        folder.unpack(copy.file, f"data/{name}") for name, copy in book.data_copies.items() if copy.option in gone
    ]
    news = [Words(options.lang).say("news-copy-used", file=str(missing)) for missing in gone.values()]
    return load_rubric(path, [*copies, *data], private), news


def describe_assignment(folder: OutputFolder, rubric: Rubric) -> Assignment:
    """Also keeps this version of the rubric, so that a grade can be justified after the file has changed."""
    if folder.workspace.resolve() in rubric.path.parents and folder.book.assignment:
        return folder.book.assignment
    packed = as_one_folder(rubric, reference_files(rubric), {})
    files = {name: folder.store.add_file(content) for name, content in packed.items()}
    version = digest_of(files)[:8]
    folder.book.rubrics[version] = files
    return Assignment(
        name=rubric.file.name,
        title=rubric.file.title,
        terms=terms_of(rubric.file),
        most_points={name: criterion.points for name, criterion in rubric.file.criteria.items()},
        deadline=deadline_of(rubric.file),
        counts=rubric.file.attempts.counts,
        task=task_of(rubric),
        version=version,
    )


def task_of(rubric: Rubric) -> dict[str, str]:
    """What students were asked to do, apart from its points and wording."""
    table = read_sheets(rubric.tables[rubric.file.data.file])[0].rows
    return {
        "notebook name": rubric.assignment.casefold(),
        "data": digest_of([[cell.strip() for cell in row] for row in table if any(row)]),
        "target": rubric.file.data.target,
        "requirements": digest_of([rubric.file.requires.settings, sorted(rubric.file.requires.metrics)]),
    }


def keep_data(folder: OutputFolder, shared: SharedFiles, contents: Mapping[str, bytes]) -> None:
    book = folder.book
    roots = [folder.find(location).resolve() for location in book.options.data]
    copies = {}
    for name, path in shared.paths.items():
        around = {path.resolve(), *path.resolve().parents}
        option = next((position for position, root in enumerate(roots) if root in around), None)
        if folder.workspace.resolve() in around and name in book.data_copies:
            option = book.data_copies[name].option
        copies[name] = DataCopy(file=folder.store.add_file(contents[name]), option=option)
    book.data_copies, book.withheld_files = copies, shared.withheld
