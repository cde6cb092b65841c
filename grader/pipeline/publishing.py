"""Applies the decisions to the gradebook, saves it, and brings the files around it up to date."""

import re
from collections.abc import Iterable, Sequence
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
from grader.results import ClassResults, Result
from grader.scoring.decisions import Decisions
from grader.storage import digest_of, write_whole
from grader.text import listing
from grader.version import exact_version
from grader.views import Details
from grader.words import Words

_UNSAFE_IN_A_FILE_NAME = re.compile(r'[\\/:*?"<>|\x00-\x1f]|^[. ]|[. ]$')
_LONGEST_NAME = 60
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
    for standing, report in zip(standings, _report_names(standing.result for standing in standings), strict=True):
        before, result = standing.student.result, standing.result
        result.report = report
        if before and grade_text(before, words) != grade_text(result, words):
            changed.append(f"{result.student}: {grade_text(before, words)} → {grade_text(result, words)}")
        history.write_down(standing, by)
    stamps = {standing.result.report: _stamp(standing) for standing in standings if standing.result.report}
    # Until it is written, a report is known but not trusted.
    book.reports = dict.fromkeys([*book.reports, *stamps], "") | {
        name: stamp for name, stamp in stamps.items() if book.reports.get(name) == stamp
    }
    folder.store.save(book)
    results = class_results(book, standings, decisions)
    write_class_files(folder, results, standings)
    remove_reports(folder, set(book.reports) - set(stamps))
    _write_reports(folder, standings)
    if book.reports != stamps:
        book.reports = stamps
        folder.store.save(book)
    if changed:
        results.news.append(words.say("news-changed", count=len(changed), grades=listing(changed, _MOST_NAMED)))
    return results.with_reports_in(folder.path)


def write_class_files(folder: OutputFolder, results: ClassResults, standings: Sequence[Standing]) -> None:
    assert folder.book.assignment
    terms = folder.book.assignment.terms
    answers = {one.result.student: answer for one in standings if (answer := one.record.answer)}
    rows = grade_rows(results, [criterion.id for criterion in terms.criteria])
    write_whole(folder.path / names.RESULTS, results.model_dump_json(indent=1) + "\n")
    write_whole(folder.path / names.OVERVIEW, overview_page(results, answers, terms.max_score, Words(results.lang)))
    write_whole(folder.path / names.GRADES_CSV, as_csv(rows))
    write_whole(folder.path / names.GRADES_XLSX, as_xlsx(rows))


def remove_reports(folder: OutputFolder, reports: Iterable[str]) -> None:
    """A report whose student is gone could be handed out by mistake."""
    for report in reports:
        (folder.path / names.REPORTS / Path(report).name).unlink(missing_ok=True)


def _write_reports(folder: OutputFolder, standings: Sequence[Standing]) -> None:
    for standing in standings:
        report, timed = standing.result.report, standing.counted_attempt
        if report and not (folder.book.reports[report] and (folder.path / report).exists()):
            from grader.reporting.report import report_page  # Brings in nbconvert, which is slow to import.

            details = folder.store.details(timed.attempt.record) if timed and timed.attempt.record else Details()
            title = standing.words.of(standing.assignment.title)
            write_whole(folder.path / report, report_page(standing.result, details, title, standing.words))


def _stamp(standing: Standing) -> str:
    timed = standing.counted_attempt
    record = timed.attempt.record if timed else None
    parts = standing.result.model_dump_json(), record, standing.assignment.title, standing.words.lang, exact_version()
    return digest_of(parts)[:16]


def _report_names(results: Iterable[Result]) -> list[str | None]:
    """Safe on every system, and distinct even where letter case is ignored. None for who handed nothing in."""
    taken, reports = set(), list[str | None]()
    for result in results:
        name = _UNSAFE_IN_A_FILE_NAME.sub("_", result.student[:_LONGEST_NAME])
        while name.casefold() in taken:
            name += "+"
        taken.add(name.casefold())
        reports.append(None if result.status == "missing" else f"{names.REPORTS}/{name}.html")
    return reports
