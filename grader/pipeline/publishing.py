"""Applies the decisions to the gradebook, saves it, and brings the files around it up to date."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from grader import output_names as names
from grader.errors import UsageError
from grader.gradebook import history
from grader.gradebook.decisions_file import read_decisions, start_decisions
from grader.gradebook.importing import has_unapplied_decisions
from grader.gradebook.standing import Standing
from grader.pipeline.class_results import class_results
from grader.pipeline.output_folder import OutputFolder
from grader.reporting.grade_tables import as_csv, as_xlsx, grade_rows
from grader.reporting.overview import overview_page
from grader.reporting.terminal import grade_text
from grader.results import ClassResults
from grader.scoring.decisions import Decisions
from grader.storage import digest_of, write_whole
from grader.text import listing
from grader.version import exact_version
from grader.words import Words

_MOST_NAMED = 10


def current_decisions(folder: OutputFolder) -> Decisions:
    assert folder.book.assignment
    criteria = folder.book.assignment.most_points
    if not folder.book.options.decisions:
        start_decisions(folder.decisions_file, criteria)
    return read_decisions(folder.decisions_file, criteria)


def decide_class(folder: OutputFolder, decisions: Decisions) -> list[Standing]:
    assert folder.book.assignment
    return history.standings(folder.book, folder.book.assignment, decisions, folder.store)


def refresh(folder: OutputFolder, by: str) -> ClassResults:
    """The results under the decisions as they now stand. It executes nothing."""
    book = folder.book
    assert book.assignment
    if book.assignment.lacks_its_rubric:
        _require_applied_decisions(folder)
        return class_results(book, [], Decisions()).with_reports_in(folder.path)
    decisions = current_decisions(folder)
    return publish(folder, decide_class(folder, decisions), decisions, by)


def _require_applied_decisions(folder: OutputFolder) -> None:
    if folder.decisions_file.exists() and has_unapplied_decisions(folder.book, current_decisions(folder)):
        raise UsageError(
            f"{folder.path} was graded by an earlier version, and {folder.decisions_file.name} may have changed since. "
            f"To apply it, first run: grader grade --out {folder.path} --rubric RUBRIC"
        )


def publish(folder: OutputFolder, standings: Sequence[Standing], decisions: Decisions, by: str) -> ClassResults:
    """The gradebook is saved first. If this is stopped after that, the next command writes the rest."""
    book, words = folder.book, Words(folder.book.options.lang)
    changed = []
    for standing in standings:
        before, result = standing.student.result, standing.result
        if before and grade_text(before, words) != grade_text(result, words):
            changed.append(f"{result.student}: {grade_text(before, words)} → {grade_text(result, words)}")
        history.write_down(standing, by)
    stale = stale_reports(folder, standings)
    # Until it is written, a report is known but not trusted.
    book.reports |= dict.fromkeys(stale, "")
    folder.store.save(book)
    results = class_results(book, standings, decisions)
    write_class_files(folder, results, class_files(folder, results, standings))
    unowned = set(book.reports) - {standing.result.report for standing in standings}
    remove_reports(folder, unowned)
    for report, standing in stale.items():
        write_whole(folder.path / report, report_of(standing))
        book.reports[report] = stamp_of(standing)
    if stale or unowned:
        folder.store.save_part(book, [])
    if changed:
        results.news.append(words.say("news-changed", count=len(changed), grades=listing(changed, _MOST_NAMED)))
    return results.with_reports_in(folder.path)


def write_class_files(folder: OutputFolder, results: ClassResults, files: Iterable[tuple[str, str | bytes]]) -> None:
    """Windows does not replace a file that is open in Excel. That holds up no other, and the results tell of it."""
    for name, content in files:
        try:
            write_whole(folder.path / name, content)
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
    """A report whose student is gone could be handed out by mistake."""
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

    return report_page(standing.result, standing.details, standing.words.of(standing.assignment.title), standing.words)


def stamp_of(standing: Standing) -> str:
    """A digest of all that the student's report is drawn from."""
    timed = standing.counted_attempt
    record = timed.attempt.record if timed else None
    parts = standing.result.model_dump_json(), record, standing.assignment.title, standing.words.lang, exact_version()
    return digest_of(parts)[:16]
