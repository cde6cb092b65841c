"""One notebook on its own: checked against a rubric, or only inspected."""

import json
import math
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from grader.analysis.budget import metered
from grader.analysis.run import Run
from grader.codes import Trait, has_trait
from grader.errors import UnreadableError, UsageError
from grader.execution.environment import differ, library_versions
from grader.execution.executors import Executor
from grader.families.tree.model import TreeModel
from grader.intake.own_files import files_beside, files_in, files_named, named_without_class_lists
from grader.intake.scanner import Scanner
from grader.intake.submissions import MOST_NOTEBOOKS, Candidate, Submission
from grader.intake.uploads import Upload
from grader.lms.identity import Identity
from grader.notebook import Notebook
from grader.observations import Observation, unsure
from grader.pipeline.notebook.grading import Graded, Grader
from grader.pipeline.notebook.places import placed
from grader.pipeline.notebook.running import Runner, out_of_order
from grader.pipeline.notebook.solution_files import is_called_a_solution
from grader.pipeline.notebook.summaries import metric_summaries, model_summary, tree_summary
from grader.records import Record
from grader.resources import INSTRUCTORS_LIBRARIES
from grader.results import CheckSummary, Inspection, OtherFigure, Result, SubmissionSummary
from grader.scoring.attempts import Contender, counted
from grader.scoring.decide import Circumstances, decide
from grader.scoring.decisions import Decision
from grader.scoring.settling import as_finding
from grader.views import Details
from grader.words import Words


@dataclass(frozen=True)
class Checker:
    grader: Grader
    executor: Executor
    words: Words
    for_student: bool

    def check(self, path: Path, own_folder: Path | None = None) -> Result:
        """`own_folder` holds the notebook's data files, where they are not beside it."""
        if not path.exists():
            raise UsageError(f"{path} does not exist.")
        assignment = self.grader.rubric.assignment
        with tempfile.TemporaryDirectory(prefix="grader-") as workspace:
            item = Scanner(Path(workspace)).scan(path)
            submission = Submission(Identity(item.stem), [Upload(Identity(item.stem), item)])
            beside = files_in(own_folder) if own_folder else {}
            if item.is_notebook and not own_folder:
                beside = files_beside(path.resolve(), assignment)
            candidates = [one for one in submission.candidates(assignment) if not self._is_the_solution(one)]
            candidates = candidates[:MOST_NOTEBOOKS]
            graded = [self._grade(candidate, beside, submission.files_with(candidate.file)) for candidate in candidates]
        contenders = [
            Contender(number, self._result(submission, candidate, outcome.record), is_named=candidate.is_named)
            for number, (candidate, outcome) in enumerate(zip(candidates, graded, strict=True), 1)
        ]
        result = counted(contenders, "latest")
        result.check = self._summary()
        details = next(one.details for one, attempt in zip(graded, result.attempts, strict=True) if attempt.counts)
        return result.with_report(lambda: self._report(result, details))

    def _is_the_solution(self, candidate: Candidate) -> bool:
        """In the instructor's own folder, it lies beside the notebook that is to be checked."""
        if candidate.is_named or candidate.file.path is None:
            return False
        return self.grader.solution_files.include(candidate.file.name, candidate.file.path.read_bytes())

    def _summary(self) -> CheckSummary:
        file, words = self.grader.rubric.file, self.words
        theirs = json.loads(INSTRUCTORS_LIBRARIES.read_bytes()) if INSTRUCTORS_LIBRARIES.exists() else {}
        differing = [
            words.say("check-libraries.one", name=name, here=here, theirs=theirs[name])
            for name, here in (library_versions() if theirs else {}).items()
            if differ(here, theirs.get(name, here))
        ]
        remarks = [words.say("check-libraries", libraries=differing)] if differing else []
        return CheckSummary(rubric=file.name, title=words.of(file.title), remarks=remarks)

    def _grade(self, candidate: Candidate, beside: dict[str, Path], handed_in: dict[str, Path]) -> Graded:
        if candidate.notebook is None:
            return self.grader.refused(candidate.refusal or UnreadableError("not-notebook"))
        feedback = self.grader.rubric.file.feedback
        try:
            files = harmless_among(candidate.notebook, beside) | _without_solutions(
                files_named(candidate.notebook, handed_in)
            )
            return self.grader.grade(
                candidate.notebook,
                files,
                self.executor,
                shows_reference=not self.for_student or feedback.show_reference_in_self_check,
                offers_mends=not self.for_student or feedback.show_mends_in_self_check,
            )
        except UsageError:
            raise
        except Exception as error:
            return self.grader.failed(error)

    def _result(self, submission: Submission, candidate: Candidate, record: Record) -> Result:
        summary = SubmissionSummary(
            file=candidate.file.shown,
            version=candidate.notebook.digest if candidate.notebook else None,
            other_notebooks=[
                file.shown for file in submission.files if file.is_notebook and file is not candidate.file
            ],
        )
        result = decide(
            record, Decision(), None, Circumstances(submission.identity.student, self.words, submission=summary)
        )
        # The other notices tell the instructor what to decide.
        result.notices = [notice for notice in result.notices if record.error]
        result.needs_review = any(finding.needs_review for finding in result.findings)
        return result

    def _report(self, result: Result, details: Details) -> str:
        from grader.reporting.report import report_page  # Brings in nbconvert, which a plain check does not need.

        return report_page(result, details, self.words.of(self.grader.rubric.file.title), self.words)


def harmless_among(notebook: Notebook, beside: Mapping[str, Path]) -> dict[str, Path]:
    """The notebook may lie in the instructor's own folder."""
    return _without_solutions(named_without_class_lists(notebook, beside))


def _without_solutions(files: Mapping[str, Path]) -> dict[str, Path]:
    return {name: path for name, path in files.items() if not is_called_a_solution(name)}


def inspect(notebook: Notebook, files: Mapping[str, bytes], runner: Runner, words: Words) -> Inspection:
    run = plain = runner.top_to_bottom(notebook, files)
    rerun = runner.in_saved_order(notebook, files) if _troubles(plain) != (False, 0) else None
    reordering = []
    if rerun and _troubles(rerun) < _troubles(plain):
        run, reordering = rerun, [out_of_order(plain, rerun)]
    return runner.analysed(run, lambda run: _inspection(run, reordering, words))


def _inspection(run: Run, reordering: list[Observation], words: Words) -> Inspection:
    found = [*reordering, *run.observations_without_task(), *([unsure("too-much-to-check")] if run.is_abridged else [])]
    described = {one.model for one in run.cross_validated}
    models = [model for model in run.models.values() if not model.fit.stands_for_folds or model in described]
    return Inspection(
        models=[model_summary(model, run) for model in metered(models)],
        trees=[tree_summary(model, run) for model in metered(models) if isinstance(model, TreeModel)],
        metrics=metric_summaries(run),
        other_figures=[
            OtherFigure(function=scores.function, value=scores.values[0], cell=scores.cell)
            for scores in run.evidence.other_scores
            if scores.function and scores.values and math.isfinite(scores.values[0])
        ],
        findings=[as_finding(placed(one, run.notebook), words.lang) for one in found],
    )


def _troubles(run: Run) -> tuple[bool, int]:
    return not run.evidence.all_fits, sum(
        has_trait(found.code, Trait.STOPS_A_CELL) for found in run.incidents.observations
    )
