"""One notebook on its own: checked against a rubric, or only inspected."""

import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from grader.analysis.budget import metered
from grader.codes import Trait, has_trait
from grader.errors import UsageError
from grader.families.tree.run import Run
from grader.intake.identity import Identity, Upload
from grader.intake.own_files import files_beside, files_in
from grader.intake.scanner import Scanner
from grader.intake.submissions import Submission
from grader.notebook import Notebook
from grader.observations import Observation, unsure
from grader.pipeline.grading import Graded, Grader
from grader.pipeline.running import Runner, out_of_order
from grader.pipeline.summaries import metric_summaries, tree_summary
from grader.results import Inspection, Result
from grader.words import Words


def check_path(path: Path, grader: Grader, *, for_student: bool, own_folder: Path | None = None) -> Result:
    """`own_folder` holds the notebook's data files, where they are not beside it."""
    if not path.exists():
        raise UsageError(f"{path} does not exist.")
    with tempfile.TemporaryDirectory(prefix="grader-") as workspace:
        item = Scanner(Path(workspace)).scan(path)
        submission = Submission(Identity(item.stem), [Upload(Identity(item.stem), item)])
        if own_folder:
            submission.files_beside = files_in(own_folder)
        elif item.is_notebook:
            submission.files_beside = files_beside(path.resolve(), grader.rubric.assignment)
        return _check(submission, grader, for_student=for_student)


def _check(submission: Submission, grader: Grader, *, for_student: bool) -> Result:
    try:
        graded = grader.grade(submission)
    except UsageError:
        raise
    except Exception as error:
        graded = grader.failed(submission, error)
    if for_student and not grader.rubric.file.feedback.show_reference_in_self_check:
        graded = replace(graded, reference=None)
    return graded.result.with_report(lambda: _report(graded, grader))


def _report(graded: Graded, grader: Grader) -> str:
    from grader.reporting.report import report_page  # Brings in nbconvert, which a plain check does not need.

    return report_page(graded, grader.rubric, grader.words)


def inspect(notebook: Notebook, files: Mapping[str, bytes], runner: Runner, words: Words) -> Inspection:
    run = plain = runner.top_to_bottom(notebook, files)
    rerun = runner.in_saved_order(notebook, files) if _troubles(plain) != (False, 0) else None
    reordering = []
    if rerun and _troubles(rerun) < _troubles(plain):
        run, reordering = rerun, [out_of_order(plain, rerun)]
    return runner.analysed(run, lambda run: _inspection(run, reordering, words))


def _inspection(run: Run, reordering: list[Observation], words: Words) -> Inspection:
    found = [*reordering, *run.observations_without_task(), *([unsure("too-much-to-check")] if run.is_abridged else [])]
    return Inspection(
        trees=[tree_summary(model, run) for model in metered(run.trees)],
        metrics=metric_summaries(run),
        findings=[words.finding(observation, run.notebook) for observation in found],
    )


def _troubles(run: Run) -> tuple[bool, int]:
    has_tree = any(fit.tree for fit in run.evidence.fits)
    return not has_tree, sum(has_trait(it.code, Trait.STOPS_A_CELL) for it in run.incidents.observations)
