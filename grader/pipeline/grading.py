"""Grades one notebook into a record. The class, the self-check and CI all come through here."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from grader.analysis.metrics.performance import performances
from grader.analysis.notebook.excerpts import excerpt
from grader.analysis.notebook.shown_cells import rerun_cells
from grader.analysis.notebook.traces import traces
from grader.codes import Trait, has_trait
from grader.errors import UnreadableError
from grader.execution.executors import Executor
from grader.execution.job import Limits
from grader.families.tree.references import Reference, compare
from grader.families.tree.view import tree_view
from grader.intake.own_files import offered_files
from grader.notebook import CellOutput, Notebook
from grader.observations import unreadable, unsure
from grader.pipeline.assess import Assessment, assess
from grader.pipeline.running import Runner
from grader.pipeline.solutions import load_references
from grader.pipeline.summaries import metric_summaries, tree_summary
from grader.records import Answer, Record, Terms
from grader.rubric.loading import Rubric
from grader.scoring.pricing import terms_of
from grader.scoring.recording import record_without_score, recorded
from grader.views import Details

_log = logging.getLogger("grader")
_LONGEST_ERROR = 500


@dataclass(frozen=True)
class Graded:
    record: Record
    details: Details
    is_repeatable: bool = True
    """Grading it again under the same conditions would give the same."""


@dataclass(frozen=True)
class Grader:
    rubric: Rubric
    limits: Limits
    shared_files: Mapping[str, bytes]
    solutions_executor: Executor

    @cached_property
    def references(self) -> Sequence[Reference]:
        return load_references(self.rubric, self.shared_files, self.solutions_executor)

    @cached_property
    def terms(self) -> Terms:
        return terms_of(self.rubric.file)

    def grade(
        self, notebook: Notebook, own_files: Mapping[str, Path], executor: Executor, *, shows_reference: bool = True
    ) -> Graded:
        files = offered_files(notebook, self.shared_files, own_files)
        assessment = assess(notebook, files, self.rubric, Runner(executor, self.limits, self.rubric.task))
        run, model = assessment.run, assessment.model
        verdict, reference = compare(model, self.references) if model else (None, None)
        details, answer = _details(assessment, self.rubric, reference if shows_reference else None), None
        if model and details.tree and details.tree.yours:
            answer = Answer(group=f"{model.signature} {model.is_valid_for_task}", picture=details.tree.yours)
        record = Record(
            status="graded",
            terms=self.terms,
            findings=[recorded(found, price, excerpt(found, notebook)) for found, price in assessment.priced],
            tree=tree_summary(model, run, verdict) if model else None,
            metrics=metric_summaries(run),
            answer=answer,
            traces=traces(notebook, self.rubric.task),
            lacking_files=_names_lacking(assessment, Trait.LACKS_A_FILE),
            lacking_packages=_names_lacking(assessment, Trait.LACKS_A_PACKAGE),
        )
        # An instructor's own check may depend on anything, and the other two on how busy the machine was.
        is_repeatable = not (self.rubric.checks or run.is_abridged or run.evidence.notes("busy-machine"))
        return Graded(record, details, is_repeatable)

    def refused(self, refusal: UnreadableError) -> Graded:
        return Graded(record_without_score(self.terms, "unreadable", unreadable(refusal)), Details())

    def failed(self, error: Exception) -> Graded:
        """The grader's own failure gives no score at all, never a zero."""
        _log.debug("grading failed", exc_info=error)
        described = f"{type(error).__name__}: {error}"[:_LONGEST_ERROR]
        record = record_without_score(self.terms, "error", unsure("grader-error"), described)
        return Graded(record, Details(), is_repeatable=False)


def _details(assessment: Assessment, rubric: Rubric, reference: Reference | None) -> Details:
    run, model = assessment.run, assessment.model
    theirs = reference.metrics if reference else {}
    outputs = [CellOutput(output.cell, output.kind, output.data) for output in run.evidence.outputs]
    redrawn = {found.cell for found in assessment.observations if found.code == "saved-tree"}
    return Details(
        tree=tree_view(model, reference, len(run.task_trees)) if model else None,
        performances=performances(model, run.evaluations, run.measurements, theirs) if model else [],
        lecture=run.lecture_steps if any(step.cell for step in run.lecture_steps) else [],
        cells=rerun_cells(run.notebook, outputs, redrawn),
        criteria_by_code={code: name for name, table in rubric.file.criteria.items() for code in table.deduct},
    )


def _names_lacking(assessment: Assessment, trait: Trait) -> list[str]:
    return [str(found.details["name"]) for found in assessment.observations if has_trait(found.code, trait)]
