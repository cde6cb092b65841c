"""Grades a class, and writes the reports, the overview and the gradebook."""

import errno
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field

from grader import results
from grader.analysis.notebook.traces import Traces, suspicious_pairs, traces
from grader.execution.environment import COLAB_EXTRA
from grader.execution.filenames import name_key
from grader.intake.collect import Collected
from grader.intake.shared_files import SharedFiles
from grader.intake.submissions import Submission
from grader.pipeline.grading import Graded, Grader
from grader.pipeline.output_folder import GRADES, OVERVIEW, REPORTS, OutputFolder
from grader.pipeline.review import Review
from grader.reporting.grade_tables import grades_csv
from grader.reporting.overview import ClassTree, class_tree, overview_page
from grader.reporting.report import report_page
from grader.results import ClassResults, Result
from grader.scoring.decisions import Decisions, same_student
from grader.storage import write_whole

Progress = Callable[[int, int], None]
"""Told how many students are done, and of how many."""

_UNSAFE_IN_A_FILE_NAME = re.compile(r'[\\/:*?"<>|\x00-\x1f]|^[. ]|[. ]$')
_LONGEST_NAME = 60


@dataclass(frozen=True)
class _Kept:
    """All that stays in memory of a student once their report is written."""

    result: Result
    traces: Traces | None = None
    tree: ClassTree | None = None
    missing_here: list[str] = field(default_factory=list)
    missing_files: list[str] = field(default_factory=list)


class Batch:
    def __init__(self, grader: Grader, folder: OutputFolder, decisions: Decisions) -> None:
        self._grader, self._folder, self._decisions = grader, folder, decisions
        earlier = {result.student: result for result in folder.earlier.students} if folder.earlier else {}
        self._review = Review(grader, decisions, earlier)

    def run(self, collected: Collected, shared: SharedFiles, progress: Progress) -> ClassResults:
        grader, folder = self._grader, self._folder
        _ = grader.references  # An unusable rubric stops the run here, before any student.
        kept = self._grade_all(collected.submissions, progress)
        pairs = suspicious_pairs({it.result.student: it.traces for it in kept if it.traces is not None})
        everyone = ClassResults(
            rubric=grader.rubric.file.name,
            students=[it.result for it in kept],
            copy_hints=[grader.words.copy_hint(pair) for pair in pairs],
            notes=self._notes(kept, collected.ignored, shared),
            data_files=list(shared.paths),
            withheld_files=len(shared.withheld),
        )
        trees = {it.result.student: it.tree for it in kept if it.tree}
        write_whole(folder.path / OVERVIEW, overview_page(everyone, trees, grader.rubric, grader.words))
        write_whole(folder.path / GRADES, grades_csv(everyone, [it.id for it in grader.criteria()]))
        write_whole(folder.path / results.FILE_NAME, everyone.model_dump_json(indent=1) + "\n")
        folder.remove_stale_reports(everyone)
        return everyone.with_reports_in(folder.path)

    def _grade_all(self, submissions: Sequence[Submission], progress: Progress) -> list[_Kept]:
        pool = ThreadPoolExecutor(self._grader.executor.parallelism)
        try:
            futures = [
                pool.submit(self._grade, *pair) for pair in zip(submissions, _report_names(submissions), strict=True)
            ]
            progress(0, len(futures))
            for done, future in enumerate(as_completed(futures), 1):
                future.result()
                progress(done, len(futures))
            return [future.result() for future in futures]
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            self._grader.executor.close()
            pool.shutdown()

    def _grade(self, submission: Submission, report: str) -> _Kept:
        try:
            return self._finish(submission, self._grader.grade(submission), report)
        except Exception as error:
            out_of_space = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
            if out_of_space or self._grader.executor.is_closed:
                raise
            return self._finish(submission, self._grader.failed(submission, error), report)

    def _finish(self, submission: Submission, graded: Graded, report: str) -> _Kept:
        grader, result, assessment = self._grader, graded.result, graded.assessment
        self._review.apply(submission, graded)
        if result.status != "missing":
            result.report = report
            write_whole(self._folder.path / report, report_page(graded, grader.rubric, grader.words))
        if assessment is None:
            return _Kept(result)
        found = [charge.observation for charge in assessment.tally.charges]
        files = [str(it.details["name"]) for it in found if it.code in ("missing-data", "needs-network")]
        missing = [str(it.details["name"]) for it in found if it.code == "missing-on-grader"]
        tree = class_tree(assessment.model) if assessment.model else None
        return _Kept(result, traces(assessment.run.notebook, grader.rubric.task), tree, missing, files)

    def _notes(self, kept: Sequence[_Kept], ignored: list[str], shared: SharedFiles) -> list[str]:
        say, students = self._grader.words.say, [it.result for it in kept]
        notes = [say("note-ignored", count=len(ignored), files=ignored[:10])] if ignored else []
        if missing := sorted({name for it in kept for name in it.missing_here}):
            notes.append(say("note-missing-here", names=missing[:20]))
        if set(missing) & set(COLAB_EXTRA):
            notes.append(say("colab-extra"))
        wanted = {name_key(name) for it in kept for name in it.missing_files}
        if withheld := [name for name in shared.withheld if name_key(name) in wanted]:
            notes.append(say("note-withheld", files=withheld[:10]))
        typed = self._decisions.students
        if strangers := [name for name in typed if not any(same_student(name, it.student) for it in students)]:
            notes.append(say("note-unknown-decisions", students=strangers))
        undated = [it for it in students if it.score is not None and it.submission.days_late is None]
        if self._grader.rubric.file.deadline and undated:
            notes.append(say("note-no-times", count=len(undated)))
        return notes


def _report_names(submissions: Sequence[Submission]) -> list[str]:
    """Safe on every system, and distinct even where letter case is ignored."""
    names: dict[str, str] = {}
    for submission in submissions:
        name = _UNSAFE_IN_A_FILE_NAME.sub("_", submission.identity.student[:_LONGEST_NAME])
        while name.casefold() in names:
            name += "+"
        names[name.casefold()] = f"{REPORTS}/{name}.html"
    return list(names.values())
