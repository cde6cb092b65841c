"""Applies the decisions to the gradebook, saves it, and brings the files around it up to date."""

import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from grader import output_names as names
from grader.errors import UsageError
from grader.gradebook import history
from grader.gradebook.class_history import note_everyone
from grader.gradebook.decisions.decisions_file import example_file, parse_decisions
from grader.gradebook.migrations.results_folder import has_unapplied_decisions
from grader.gradebook.standing import Standing
from grader.gradebook.store.backups import described
from grader.gradebook.submissions.timeline import text_versions
from grader.pipeline.classroom.class_results import about_unknown_decisions, class_results
from grader.pipeline.classroom.output_folder import OutputFolder
from grader.pipeline.classroom.recovery import (
    backup_with_lost_decisions,
    decisions_content,
    follow_a_move,
    last_decisions,
)
from grader.pipeline.classroom.submitted import own_colab_notebook
from grader.reporting.grade_tables import as_csv, as_xlsx, grade_rows
from grader.reporting.overview import overview_page
from grader.results import ClassResults, Result
from grader.scoring.decisions import Decisions
from grader.storage import digest_of, replace_for_good
from grader.text import listing, one_line
from grader.version import exact_version
from grader.words import Words

_MOST_NAMED = 10


def current_decisions(folder: OutputFolder) -> Decisions:
    """Read the decisions file. If it was deleted or emptied, it is first restored as it last was."""
    assert folder.book.assignment
    follow_a_move(folder)
    criteria, path = folder.book.assignment.most_points, folder.decisions_file
    if (content := decisions_content(folder)) is None:
        if content := last_decisions(folder):
            folder.news.append(Words(folder.book.options.lang).say("news-decisions-back", file=str(path)))
        if not folder.is_read_only and (content or not path.exists()):
            replace_for_good(path, content or example_file(criteria))
    return parse_decisions(content or b"", path, criteria)


def decide_class(folder: OutputFolder, decisions: Decisions, *, is_another_file: bool = False) -> list[Standing]:
    assert folder.book.assignment
    return history.standings(
        folder.book, folder.book.assignment, decisions, folder.store, is_another_file=is_another_file
    )


def refresh(folder: OutputFolder, by: str) -> ClassResults:
    """Apply the current decisions, update the folder's files and return the results. No notebook is run."""
    book = folder.book
    assert book.assignment
    if book.assignment.lacks_its_rubric:
        _require_applied_decisions(folder)
        return class_results(book, [], Decisions()).with_reports_in(folder.path)
    decisions = current_decisions(folder)
    results = publish(folder, decide_class(folder, decisions), decisions, by)
    results.news += about_unknown_decisions(book, decisions, Words(results.lang))
    return results


def _require_applied_decisions(folder: OutputFolder) -> None:
    if folder.decisions_file.exists() and has_unapplied_decisions(folder.book, current_decisions(folder)):
        raise UsageError(
            f"{folder.path} was graded by an earlier version, and {folder.decisions_file.name} may have changed since. "
            f"To apply it, first run: grader grade --out {folder.path} --rubric RUBRIC"
        )


def publish(
    folder: OutputFolder,
    standings: Sequence[Standing],
    decisions: Decisions,
    by: str,
    *,
    sweeps: bool = False,
    earlier: Mapping[str, Standing] | None = None,
) -> ClassResults:
    """Save the standings, write the reports and class files, and return the results.

    The gradebook is saved first. If this is stopped after that, the next command writes the rest.
    """
    book, news = folder.book, update_students(folder, standings, by, earlier)
    results = class_results(book, standings, decisions).with_reports_in(folder.path)
    results.news, stale = news, stale_reports(folder, standings)
    if folder.is_read_only:
        for standing in stale.values():
            standing.result.with_report(partial(str, report_of(standing)))  # Drawn now, while the store is open.
        results.news.append(Words(results.lang).say("news-read-only", folder=str(folder.path)))
        return results
    # An empty stamp keeps a report stale until it is written.
    book.reports |= dict.fromkeys(stale, "")
    folder.store.save(book, sweeps=sweeps)
    write_class_files(folder, results, class_files(folder, results, standings))
    unowned = set(book.reports) - {standing.result.report for standing in standings}
    remove_reports(folder, unowned)
    write_reports(folder, stale)
    if stale or unowned:
        folder.store.save_part(book, [])
    return results


def update_students(
    folder: OutputFolder, standings: Sequence[Standing], by: str, earlier: Mapping[str, Standing] | None = None
) -> list[str]:
    """Update each student from their standing, and return messages about changed grades and held changes."""
    words, changed = Words(folder.book.options.lang), []
    for standing in standings:
        before, result = standing.student.result, standing.result
        old = before and (before.unaccepted.before if before.unaccepted else before.grade)
        if old and not result.unaccepted and words.grade(old) != words.grade(result.grade):
            changed.append(f"{result.student}: {words.change(old, result.grade)}")
        history.update_student(standing, by, earlier=(earlier or {}).get(result.student))
    if standings:
        note_everyone(folder.book, standings[0].everyone, by, len(changed))
    news = [*folder.news]
    folder.news.clear()
    if changed:
        news.append(words.say("news-changed", count=len(changed), grades=listing(changed, _MOST_NAMED)))
    if held := held_changes([standing.result for standing in standings], words):
        where = shlex.quote(str(folder.path))
        news += [words.say("news-held", count=len(held)), *held, words.say("news-held.next", folder=where)]
    if backup := backup_with_lost_decisions(folder):
        news.append(words.say("news-held.backup", backup=described(backup)))
    return news


def held_changes(results: Iterable[Result], words: Words) -> list[str]:
    """Return a line for each held change. The list is never shortened, since it is what the instructor accepts."""
    lines = []
    for result in results:
        if held := result.unaccepted:
            is_lost = any(notice.code == "decision-lost" for notice in result.notices)
            why = f" ({words.say('notice-decision-lost.label')})" if is_lost else ""
            lines.append(f"  {one_line(result.student)}: {one_line(words.held_change(result, held))}{why}")
    return lines


def write_reports(folder: OutputFolder, stale: Mapping[str, Standing]) -> None:
    for report, standing in stale.items():
        folder.write(folder.path / report, report_of(standing))
        folder.book.reports[report] = stamp_of(standing)


def write_class_files(folder: OutputFolder, results: ClassResults, files: Iterable[tuple[str, str | bytes]]) -> None:
    """Write the class's files, and list any that cannot be replaced in `results.outdated_files`.

    Windows does not replace a file that is open in Excel. The other files are written all the same.
    """
    for name, content in files:
        try:
            folder.write(folder.path / name, content)
        except PermissionError:
            if not (folder.path / name).exists():
                raise
            results.outdated_files.append(name)
    if results.outdated_files:
        results.news.append(Words(results.lang).say("news-outdated", files=results.outdated_files))


def class_files(
    folder: OutputFolder, results: ClassResults, standings: Sequence[Standing]
) -> Iterator[tuple[str, str | bytes]]:
    assert folder.book.assignment
    terms = folder.book.assignment.terms
    answers = {one.result.student: one.record.answers for one in standings}
    rows = grade_rows(results, [criterion.id for criterion in terms.criteria])
    yield names.RESULTS, results.model_dump_json(indent=1) + "\n"
    yield names.OVERVIEW, overview_page(results, answers, terms.max_score, Words(results.lang))
    yield names.GRADES_CSV, as_csv(rows)
    yield names.GRADES_XLSX, as_xlsx(rows)


def remove_reports(folder: OutputFolder, reports: Iterable[str]) -> None:
    """Delete reports that no student owns any more, so that they are not handed out by mistake."""
    for report in reports:
        (folder.path / names.REPORTS / Path(report).name).unlink(missing_ok=True)
        folder.book.reports.pop(report, None)


def stale_reports(folder: OutputFolder, standings: Sequence[Standing]) -> dict[str, Standing]:
    present = {f"{names.REPORTS}/{path.name}" for path in (folder.path / names.REPORTS).glob("*")}
    return {
        report: standing
        for standing in standings
        if (report := standing.result.report)
        and (report not in present or folder.book.reports.get(report) != stamp_of(standing))
    }


def report_of(standing: Standing) -> str:
    from grader.reporting.report import report_page  # Brings in nbconvert, which is slow to import.

    title = standing.words.of(standing.assignment.title)
    return report_page(standing.result, standing.details, title, standing.words, own_colab_notebook(standing))


def stamp_of(standing: Standing) -> str:
    """A digest of all that the student's report is drawn from."""
    timed = standing.counted_attempt
    record = timed.attempt.record if timed else None
    parts = standing.result.model_dump_json(), record, standing.assignment.title, standing.words.lang, exact_version()
    return digest_of([parts, text_versions(standing.attempts), standing.student.identity.links])[:16]
